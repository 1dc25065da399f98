// Starts the page, and keeps its samples in step with the design: the text on screen at once, the whole font in a lull.

import { ask, complain, latest, wear, withProgress } from "./api.js";
import { addControls, describe } from "./controls.js";
import { inspect } from "./inspector.js";
import "./kept.js";
import "./parents.js";
import { byId, covers, glyphGrids, setText, waterfall } from "./shared.js";
import { blank, changed, edit, hasParents, watch, work } from "./store.js";

/** The whole font is drawn once the design has stood still for so many milliseconds. */
const LULL = 400;
const views = byId("views").querySelectorAll("input");

/** The last whole font, with its design as JSON. */
let whole = /** @type {{design: string, repertoire: string, shown: import("./api.js").Shown} | undefined} */ (undefined);
let previewed = "";
let timer = 0;

/** What decides which characters a design has. @param {import("./api.js").Design} design */
const repertoire = ({ parents, settings }) => JSON.stringify([parents, settings.chars, settings.scripts]);
const isWholeCurrent = () => whole?.design === JSON.stringify(work.design);

/** @param {string} family @param {import("./api.js").Shown} shown @param {{headline: string, paragraph: string}} texts */
function setSamples(family, { coverage, limited }, { headline, paragraph }) {
  byId("view-text").style.setProperty("--blend", family);
  setText(byId("headline"), headline, coverage);
  setText(byId("paragraph"), paragraph, coverage);
  waterfall(byId("sizes"), [72, 48, 32, 24, 18, 14, 12], headline, coverage);
  byId("limited").textContent = limited.length ? `Stopped short, to keep the letters sound: ${limited.join(", ")}.` : "";
}

const drawText = latest(async () => {
  const { design, headline, paragraph } = work;
  if (!hasParents() || work.view !== "text") return;
  if (whole && isWholeCurrent()) return setSamples("whole", whole.shown, work);
  // Asked for by name, a character may be drawn that the whole font leaves out.
  const known = whole?.repertoire === repertoire(design) ? whole.shown.coverage : null;
  const text = [...new Set((headline + paragraph).normalize())].filter((each) => !known || covers(known, each)).join("");
  const order = JSON.stringify([design, headline, paragraph]);
  if (order === previewed && byId("view-text").style.getPropertyValue("--blend") === "preview") return;
  const shown = await ask("preview", { design, text });
  await wear("preview", shown);
  previewed = order;
  setSamples("preview", shown, { headline, paragraph });
});

const drawWhole = latest(async () => {
  const { design } = work;
  if (!hasParents() || isWholeCurrent()) return;
  const shown = await withProgress(ask("whole", { design }));
  if (JSON.stringify(design) !== JSON.stringify(work.design)) return;
  await wear("whole", shown);
  whole = { design: JSON.stringify(design), repertoire: repertoire(design), shown };
  describe(shown);
  glyphGrids(byId("glyphs"), shown.notes, shown.coverage, inspect);
  const doubtful = new Set(shown.notes.flatMap((note) => (note.damaged ? [...note.characters] : [])));
  byId("doubts").textContent = String(doubtful.size || "");
  showFreshness();
  drawText();
});

function showFreshness() {
  for (const id of ["glyphs", "licence"]) byId(id).ariaBusy = String(!isWholeCurrent());
}

watch(() => {
  byId("welcome").hidden = hasParents();
  byId("stage").hidden = !hasParents();
  for (const view of views) {
    view.checked = view.value === work.view;
    byId(`view-${view.value}`).hidden = !view.checked;
  }
  showFreshness();
  drawText();
  clearTimeout(timer);
  timer = setTimeout(drawWhole, LULL);
});
for (const view of views) {
  view.addEventListener("change", () => {
    work.view = view.value;
    changed();
  });
}
for (const [key, field] of /** @type {const} */ ([
  ["headline", byId("headline-text", HTMLInputElement)],
  ["paragraph", byId("paragraph-text", HTMLTextAreaElement)],
])) {
  field.value = work[key];
  field.addEventListener("input", () => {
    work[key] = field.value;
    changed();
  });
}

try {
  const start = await ask("start");
  addControls(start);
  // Parents from the command line count once, and not again at each reload. Undo leads back to earlier work.
  const isNew = work.run !== location.pathname;
  const differ = start.parents.some((parent, side) => parent.hash !== work.design.parents[side]?.hash);
  work.run = location.pathname;
  edit((design) => isNew && differ && Object.assign(design, blank(), { parents: start.parents }));
} catch (error) {
  complain(error);
}
