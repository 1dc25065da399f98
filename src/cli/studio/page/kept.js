// A few blends, kept to compare.

import { ask, complain, latest, wear } from "./api.js";
import { add, byId, setText } from "./shared.js";
import { changed, edit, hasParents, percent, rest, watch, work } from "./store.js";

const MOST = 8;
const list = byId("view-kept");
/** What the list shows, as JSON. */
let listed = "";

/** @param {import("./api.js").Design} design */
function summary({ parents, lambda, mix, glyphs, settings }) {
  const blend = `${percent(lambda)} ${parents[0]?.file} + ${percent(rest(lambda))} ${parents[1]?.file}`;
  const traits = Object.entries(mix).map(([name, share]) => `${name} ${percent(share)}`);
  const fixed = Object.keys(glyphs).join(" ");
  return [settings.name, blend, ...traits, settings.method, fixed && `choices for ${fixed}`].filter(Boolean).join(" · ");
}

/** @param {import("./api.js").Design} design @param {number} index */
async function row(design, index) {
  const article = add(list, "article");
  const line = add(article, "p", { className: "set" });
  const bar = add(article, "div", { className: "row" });
  add(bar, "small", { textContent: summary(design) });
  add(bar, "button", { textContent: "Use" }).addEventListener("click", () => {
    work.view = "text";
    edit((own) => Object.assign(own, structuredClone(design)));
  });
  add(bar, "button", { textContent: "Remove" }).addEventListener("click", () => {
    work.kept = work.kept.filter((other) => other !== design);
    changed();
  });
  try {
    const shown = await ask("preview", { design, text: work.headline });
    await wear(`kept${index}`, shown);
    line.style.setProperty("--blend", `kept${index}`);
    setText(line, work.headline, shown.coverage);
  } catch (error) {
    // A missing parent may yet be dropped in.
    listed = "";
    Object.assign(line, { className: "problem", textContent: error instanceof Error ? error.message : "" });
  }
}

const show = latest(async () => {
  const wanted = JSON.stringify([work.kept, work.headline]);
  if (work.view !== "kept" || wanted === listed) return;
  listed = wanted;
  list.replaceChildren();
  if (!work.kept.length) add(list, "p", { className: "aside", textContent: "Keep a blend, and it stands here beside the others." });
  await Promise.all(work.kept.map(row));
});

byId("keep").addEventListener("click", () => {
  if (work.kept.some((design) => JSON.stringify(design) === JSON.stringify(work.design))) return;
  if (work.kept.length >= MOST) return complain(new Error(`${MOST} blends are kept already; remove one first.`));
  work.kept.push(work.design);
  changed();
});
watch(() => {
  byId("count").textContent = String(work.kept.length || "");
  byId("keep", HTMLButtonElement).disabled = !hasParents();
  show();
});
