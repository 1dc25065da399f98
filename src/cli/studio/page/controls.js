// The sliders, the features, the names, the licence and the downloads.

import { ask, complain, withProgress } from "./api.js";
import { add, byId, download } from "./shared.js";
import { changed, edit, hasParents, percent, place, rest, slides, travel, watch, work } from "./store.js";

/** The features that a designer may switch, and those of them that are on unless switched off. */
const FEATURES = new Map(Object.entries({
  kern: "Kerning", liga: "Ligatures", calt: "Contextual", dlig: "Rare ligatures", smcp: "Small caps", c2sc: "Caps to small",
  case: "Case forms", lnum: "Lining", onum: "Oldstyle", pnum: "Proportional", tnum: "Tabular", zero: "Slashed zero",
  frac: "Fractions", sups: "Superior", subs: "Subscript", sinf: "Inferior", ordn: "Ordinals",
}));
const USUAL = new Set(["kern", "liga", "calt"]);
/** The features that a shaper applies by itself. */
const AUTOMATIC = new Set(["ccmp", "locl", "mark", "mkmk", "rvrn", "numr", "dnom"]);

const lambda = byId("lambda", HTMLInputElement);
const permission = byId("allow-restricted", HTMLInputElement);
const downloads = byId("downloads").querySelectorAll("button");

/** An empty text leaves the option at its default. @param {string} key @param {string} text */
const set = (key, text) => edit(({ settings }) => (text ? (settings[key] = text) : delete settings[key]));

/** @param {import("./api.js").Answers["start"]} start */
export function addControls({ traits, shares, methods }) {
  for (const name of traits) {
    const row = add(byId("traits"), "div", { className: "trait" });
    add(row, "label", { textContent: name, htmlFor: name });
    const [max, min] = shares.map((share) => String(100 * rest(share)));
    const slider = add(row, "input", { id: name, type: "range", min, max });
    const reset = add(row, "button", { title: `Let the ${name} follow the blend` });
    slides(slider, (design, share) => (design.mix[name] = share));
    reset.addEventListener("click", () => {
      slider.focus();
      edit((design) => delete design.mix[name]);
    });
    watch(() => {
      const share = work.design.mix[name] ?? work.design.lambda;
      place(slider, share);
      reset.disabled = !(name in work.design.mix);
      reset.textContent = percent(share) + (reset.disabled ? "" : " ×");
    });
  }
  for (const [textContent, title] of methods) add(byId("method"), "option", { textContent, title });
  for (const key of ["method", "name", "style"]) {
    const field = key === "method" ? byId(key, HTMLSelectElement) : byId(key, HTMLInputElement);
    field.addEventListener("change", () => set(key, field.value.trim()));
    watch(() => (field.value = work.design.settings[key] ?? (key === "method" ? methods[0][0] : "")));
  }
}

/** Shows what only the whole font tells. @param {import("./api.js").Shown} whole */
export function describe({ family, style, features, unlicensed, reserved }) {
  byId("name", HTMLInputElement).placeholder = family;
  byId("style", HTMLInputElement).placeholder = style;
  const terms = unlicensed.length
    ? `Check the licence of ${unlicensed.join(" and ")} before you use or share this blend. Most commercial and system fonts forbid modification.`
    : "Both parents are under the SIL Open Font License, and so is the blend. You may use it, and share it with that licence, but not sell it on its own.";
  const names = reserved.length ? ` Choose another name before you share it: a parent reserves ${reserved.join(" and ")}.` : "";
  Object.assign(byId("licence"), { textContent: terms + names, className: unlicensed.length || names ? "problem" : "aside" });

  const list = byId("features");
  const offered = new Set(["kern", ...features].filter((tag) => !AUTOMATIC.has(tag)));
  const tags = [...new Set([...FEATURES.keys(), ...offered])].filter((tag) => offered.has(tag));
  if (list.dataset.tags === tags.join()) return;
  list.dataset.tags = tags.join();
  list.replaceChildren();
  for (const tag of tags) {
    const label = add(list, "label", { textContent: FEATURES.get(tag) ?? tag, title: tag });
    const box = add(label, "input", { type: "checkbox", checked: work.features[tag] ?? USUAL.has(tag) });
    box.addEventListener("change", () => {
      work.features[tag] = box.checked;
      changed();
    });
  }
}

slides(lambda, (design, share) => (design.lambda = share));
permission.addEventListener("change", () => set(permission.id, permission.checked ? "true" : ""));
for (const button of downloads) {
  button.addEventListener("click", () => {
    const made = withProgress(ask("download", { design: work.design, kind: button.value }));
    made.then(({ file, bytes }) => download(file, bytes), complain);
  });
}
byId("undo").addEventListener("click", () => travel("past"));
byId("redo").addEventListener("click", () => travel("future"));
document.addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.matches("textarea, [type=text], [type=search]");
  if (isTyping || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
  event.preventDefault();
  travel(event.shiftKey ? "future" : "past");
});
watch(() => {
  const { design, past, future, features } = work;
  place(lambda, design.lambda);
  [byId("share-0").textContent, byId("share-1").textContent] = [design.lambda, rest(design.lambda)].map(percent);
  permission.checked = permission.id in design.settings;
  byId("subset").textContent = design.settings.chars ? `The recipe keeps only ${design.settings.chars}.` : "";
  byId("undo", HTMLButtonElement).disabled = !past.length;
  byId("redo", HTMLButtonElement).disabled = !future.length;
  for (const button of downloads) button.disabled = !hasParents();
  const switches = Object.entries(features).map(([tag, isOn]) => `"${tag}" ${Number(isOn)}`);
  document.body.style.setProperty("--features", switches.join() || "normal");
});
