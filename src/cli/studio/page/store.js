// The designer's work, with its history. It is kept in the browser, since the server writes nothing.

import { complain } from "./api.js";

/** @typedef {import("./api.js").Design} Design */

const KEY = "fontblend-studio-1";
const STEPS = 200;

function stored() {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? "{}");
  } catch {
    return {};
  }
}

/** @returns {Design} */
export const blank = () => ({ parents: [null, null], lambda: 0.5, mix: {}, glyphs: {}, settings: {} });

const fresh = {
  design: blank(),
  past: /** @type {Design[]} */ ([]),
  future: /** @type {Design[]} */ ([]),
  kept: /** @type {Design[]} */ ([]),
  features: /** @type {Record<string, boolean>} */ ({}),
  headline: "Hamburgefonstiv",
  paragraph:
    "A typeface is a system of small agreements: how a stem meets a bowl, where a stroke grows thin, how much white " +
    "lies between one letter and the next. Quiet figures, 1234567890, should fit just as well.",
  view: "text",
  /** The address under which the work was last open. */
  run: "",
};

/** @type {typeof fresh} */
export const work = { ...fresh, ...stored() };
/** The design before the drag that is under way, if any. */
let settled = work.design;
/** @type {(() => void)[]} */
const watchers = [];

/** @param {() => void} watcher */
export const watch = (watcher) => watchers.push(watcher);

export const hasParents = () => work.design.parents.every(Boolean);

/** Stores the work, and shows it. */
export function changed() {
  complain();
  try {
    localStorage.setItem(KEY, JSON.stringify({ ...work, design: settled }));
  } catch {
    complain(new Error("This browser does not keep your work. Download the recipe before you leave."));
  }
  for (const watcher of watchers) watcher();
}

/**
 * Changes a copy of the design. A whole drag is one step to undo.
 * @param {(design: Design) => unknown} change @param {boolean} [isDragging]
 */
export function edit(change, isDragging = false) {
  work.design = structuredClone(work.design);
  change(work.design);
  if (!isDragging && JSON.stringify(settled) !== JSON.stringify(work.design)) {
    [work.past, work.future, settled] = [[...work.past, settled].slice(-STEPS), [], work.design];
  }
  changed();
}

/** Undoes or redoes. @param {"past" | "future"} towards */
export function travel(towards) {
  const design = work[towards].pop();
  if (!design) return;
  work[towards === "past" ? "future" : "past"].push(settled);
  work.design = settled = design;
  changed();
}

/** The other parent's share, without the noise of floating point. @param {number} share */
export const rest = (share) => Math.round((1 - share) * 1e4) / 1e4;

/** @param {number} share */
export const percent = (share) => `${Math.round(share * 1000) / 10}%`;

/**
 * Makes a slider edit a share. The first parent is on the left, so its value is the second one's percentage.
 * @param {HTMLInputElement} slider @param {(design: Design, share: number) => unknown} change
 */
export function slides(slider, change) {
  for (const type of ["input", "change"]) {
    const share = () => rest(Math.round(slider.valueAsNumber) / 100);
    slider.addEventListener(type, () => edit((design) => change(design, share()), type === "input"));
  }
}

/** @param {HTMLInputElement} slider @param {number} share */
export function place(slider, share) {
  slider.value = String(100 * rest(share));
  slider.ariaValueText = `${percent(share)} of the first font`;
}
