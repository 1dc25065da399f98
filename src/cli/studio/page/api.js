// Requests to the studio's server, and what the page shows of their progress and failure.

import { byId, decoded } from "./shared.js";

/** @typedef {{file: string, hash: string | null, face: number, axes: [string, number][]}} Parent */
/** @typedef {{from?: number | null, share?: number | null, seed?: string | null}} Fix */
/**
 * @typedef {{parents: (Parent | null)[], lambda: number, mix: Record<string, number>, glyphs: Record<string, Fix>,
 *   settings: Record<string, string>}} Design
 */
/** @typedef {{path: string, advance: number, bounds: number[], nodes: number[][], handles: number[][][]}} Lettering */
/** @typedef {{parent: Parent, name: string, lettering: Lettering | null}} Card */
/** @typedef {import("./shared.js").Note} Note */
/**
 * @typedef {{bytes: string, features: string[], coverage: import("./shared.js").Coverage, notes: Note[],
 *   limited: string[], family: string, style: string, unlicensed: string[], reserved: string[]}} Shown
 */
/**
 * @typedef {{
 *   start: {parents: Parent[], traits: string[], shares: number[], methods: string[][]},
 *   installed: string[][], sample: Card, pick: Card, parent: Card, upload: Card, recipe: Design,
 *   preview: Shown, whole: Shown, glyph: {parents: (Lettering | null)[], blend: Lettering, notes: Note[]},
 *   progress: number, download: {file: string, bytes: string}}} Answers
 */

/**
 * @template {keyof Answers} R
 * @param {R} route @param {unknown} [body]
 * @returns {Promise<Answers[R]>}
 */
export async function ask(route, body) {
  const sent = fetch(route, { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) });
  const response = await sent.catch(() => {
    throw new Error("The studio does not answer. Your work is kept: run fontblend studio again.");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** Shows what went wrong, or with nothing clears it. @param {unknown} [error] */
export function complain(error) {
  byId("message").textContent = error instanceof Error ? error.message : "";
  byId("message").hidden = !error;
}

/**
 * Runs `work` one at a time. Calls that come meanwhile become a single one, so stale requests are never sent.
 * @param {() => Promise<void>} work
 */
export function latest(work) {
  let [isRunning, isWanted] = [false, false];
  const run = () => {
    isWanted = isRunning;
    if (isRunning) return;
    isRunning = true;
    work().catch((error) => isWanted || complain(error)).finally(() => {
      isRunning = false;
      if (isWanted) run();
    });
  };
  return run;
}

let longJobs = 0;

/** Shows the bar until `work` is done. @template T @param {Promise<T>} work */
export async function withProgress(work) {
  const bar = byId("progress", HTMLProgressElement);
  // Nothing is counted while the glyphs are being matched.
  const show = (/** @type {number} */ done) => (done ? (bar.value = done) : bar.removeAttribute("value"));
  const timer = setInterval(latest(async () => void show(await ask("progress"))), 300);
  show(0);
  bar.hidden = ++longJobs === 0;
  try {
    return await work;
  } finally {
    clearInterval(timer);
    bar.hidden = --longJobs === 0;
  }
}

/** @type {Map<string, FontFace>} */
const worn = new Map();

/** Loads a font under a family name, in place of the last one of that name. @param {string} family @param {Shown} shown */
export async function wear(family, shown) {
  const font = await new FontFace(family, decoded(shown.bytes)).load();
  const old = worn.get(family);
  document.fonts.add(font);
  if (old) document.fonts.delete(old);
  worn.set(family, font);
}

/**
 * An SVG of some paths, each under its class.
 * @param {number[]} box The left, the top, the width and the height.
 * @param {Record<string, string>} paths
 */
export function picture(box, paths) {
  const space = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(space, "svg");
  svg.setAttribute("viewBox", box.join(" "));
  for (const [name, d] of Object.entries(paths)) {
    const path = svg.appendChild(document.createElementNS(space, "path"));
    path.setAttribute("d", d);
    path.classList.add(name);
  }
  return svg;
}
