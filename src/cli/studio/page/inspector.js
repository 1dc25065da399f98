// One glyph, large between its parents, and what can be chosen for it.

import { ask, latest, picture } from "./api.js";
import { add, byId, codeOf, notesOn, worded } from "./shared.js";
import { edit, hasParents, place, slides, watch, work } from "./store.js";

const from = byId("from", HTMLSelectElement);
const share = byId("share", HTMLInputElement);
/** The methods whose drawings start from noise. */
const SEEDED = new Set([undefined, "condition", "noise", "image"]);
/** The space around a glyph, in thousandths of an em. */
const MARGIN = 70;

let character = "";
/** The characters that Previous and Next go through. @type {string[]} */
let among = [];

/** An accented letter is built on its base, so choices are made for that. */
const base = () => [...character.normalize("NFD")][0];

/** @param {import("./api.js").Design} design @param {import("./api.js").Fix} choice */
const fix = (design, choice) => (design.glyphs[base()] = { ...design.glyphs[base()], ...choice });

const draw = latest(async () => {
  const text = character;
  const { parents, blend, notes } = await ask("glyph", { design: work.design, text });
  const all = [parents[0], blend, parents[1]];
  // One frame for all three, so that their proportions can be compared.
  const edges = all.flatMap((each) => (each ? [each.bounds] : []));
  const top = Math.min(-750, ...edges.map((edge) => edge[1])) - MARGIN;
  const height = Math.max(200, ...edges.map((edge) => edge[3])) + MARGIN - top;
  const width = Math.max(height, ...edges.map((edge) => edge[2] - edge[0] + 2 * MARGIN));
  byId("trio").replaceChildren();
  for (const each of all) {
    const cell = add(byId("trio"), "div", { className: each === blend ? "own" : "" });
    if (!each) {
      cell.append("Not in this parent");
      continue;
    }
    const left = (each.bounds[0] + each.bounds[2] - width) / 2;
    const metrics = `M${left},0h${width}M0,${top}v${height}M${each.advance},${top}v${height}`;
    const handles = each.handles.map((handle) => `M${handle.join("L")}`).join("");
    const nodes = each.nodes.map((node) => `M${node}h0`).join("");
    cell.append(picture([left, top, width, height], { metrics, ink: each.path, ...(each === blend && { handles, nodes }) }));
  }
  const own = notesOn(notes, text);
  const follows = base() === text ? "" : `, built on ${base()}`;
  byId("reasons").textContent = [`${text} ${codeOf(text)}${follows}`, ...own.map(worded)].join(" · ");
  const isDrawn = own.some((note) => !note.damaged) && SEEDED.has(work.design.settings.method);
  byId("redraw", HTMLButtonElement).disabled = !isDrawn;
});

function show() {
  byId("inspector").hidden = !character;
  if (!character || work.view !== "glyphs" || !hasParents()) return;
  const own = work.design.glyphs[base()];
  from.value = String(own?.from ?? "");
  place(share, own?.share ?? work.design.lambda);
  draw();
}

/** @param {string} chosen @param {string[]} neighbours */
export function inspect(chosen, neighbours) {
  [character, among] = [chosen, neighbours];
  show();
  byId("inspector").focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** @param {number} by */
function step(by) {
  character = among.at((among.indexOf(character) + by) % among.length) ?? character;
  show();
}

byId("previous").addEventListener("click", () => step(-1));
byId("next").addEventListener("click", () => step(1));
from.addEventListener("change", () => edit((design) => fix(design, { from: from.value ? Number(from.value) : null })));
slides(share, (design, value) => fix(design, { share: value }));
byId("redraw").addEventListener("click", () =>
  edit((design) => {
    const last = BigInt(design.glyphs[base()]?.seed ?? design.settings.seed ?? 0);
    fix(design, { seed: String(BigInt.asUintN(64, last + 1n)) });
  }),
);
byId("unfix").addEventListener("click", () => edit((design) => delete design.glyphs[base()]));
watch(show);
