// What the proof, the gallery and the studio share. Names and text only ever go into text nodes.

/** @typedef {{reason: string, damaged: boolean, characters: string}} Note */
/** @typedef {[number, number][]} Coverage The first and the last code point of each run of a font's characters. */

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 * @returns {T}
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof (kind ?? HTMLElement))) throw new TypeError(`the page has no ${id}`);
  return /** @type {T} */ (element);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {Element} parent
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} [properties]
 * @returns {HTMLElementTagNameMap[K]}
 */
export function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

/** @param {string} base64 */
export function decoded(base64) {
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
}

/** @param {string} file @param {string} base64 */
export function download(file, base64) {
  const href = URL.createObjectURL(new Blob([decoded(base64)], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: file }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Coverage} coverage @param {string} text */
export function covers(coverage, text) {
  const codes = Array.from(text.replace(/\s/g, ""), (character) => character.codePointAt(0) ?? 0);
  return codes.every((code) => coverage.some(([first, last]) => first <= code && code <= last));
}

const graphemes = new Intl.Segmenter();

/**
 * Sets text, and marks whatever the browser has to take from another font.
 * @param {Element} element @param {string} text @param {Coverage} coverage
 */
export function setText(element, text, coverage) {
  element.replaceChildren();
  for (const { segment } of graphemes.segment(text)) {
    if (covers(coverage, segment) || covers(coverage, segment.normalize())) element.append(segment);
    else add(element, "mark", { textContent: segment, title: "Not in this font" });
  }
  element.normalize();
}

/** @param {Element} parent @param {number[]} sizes @param {string} text @param {Coverage} coverage */
export function waterfall(parent, sizes, text, coverage) {
  parent.replaceChildren();
  for (const size of sizes) {
    add(parent, "small", { textContent: `${size} px` });
    const line = add(parent, "p", { className: "set" });
    line.style.fontSize = `${size}px`;
    setText(line, text, coverage);
  }
}

/** @param {Note} note */
export const kindOf = (note) => (note.damaged ? "doubtful" : "whole");

/** @param {Note} note */
export const worded = (note) => `${note.damaged ? "Worth a look" : "Built as in one parent"}: ${note.reason}`;

/** @param {Note[]} notes @param {string} character */
export const notesOn = (notes, character) => notes.filter((note) => note.characters.includes(character));

/** @param {string} character */
export const codeOf = (character) => `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;

/**
 * A grid for each remark, the damage first, and one of every character. Any of them stays open or shut as it was.
 * @param {Element} parent @param {Note[]} notes @param {Coverage} coverage
 * @param {(character: string, among: string[]) => void} choose
 */
export function glyphGrids(parent, notes, coverage, choose) {
  const wasOpen = new Map(Array.from(parent.querySelectorAll("details"), (each) => [each.dataset.title, each.open]));
  parent.replaceChildren();
  if (!notes.some((note) => note.damaged)) add(parent, "p", { className: "aside", textContent: "No glyph was found damaged." });
  /** @param {string} title @param {string} className @param {string[]} characters @param {boolean} open */
  const grid = (title, className, characters, open) => {
    const group = add(parent, "details", { className, open: wasOpen.get(title) ?? open });
    group.dataset.title = title;
    add(add(group, "summary", { textContent: `${title} ` }), "small", { textContent: String(characters.length) });
    const cells = add(group, "div", { className: "grid" });
    // A shut grid stays empty, since it may have thousands of cells.
    const fill = () => {
      for (const character of group.open && !cells.firstChild ? characters : []) {
        const own = notesOn(notes, character);
        const cell = add(cells, "button", { className: ["set", ...own.map(kindOf)].join(" "), textContent: character });
        cell.title = [codeOf(character), ...own.map(worded)].join("\n");
        cell.addEventListener("click", () => choose(character, characters));
      }
    };
    group.addEventListener("toggle", fill);
    fill();
  };
  const few = 100;
  for (const note of notes.toSorted((a, b) => Number(b.damaged) - Number(a.damaged))) {
    grid(worded(note), kindOf(note), [...note.characters], note.damaged || note.characters.length < few);
  }
  const codes = coverage.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, at) => first + at));
  const all = codes.map((code) => String.fromCodePoint(code)).filter((character) => character.trim());
  grid("All characters", "all", all, all.length < few);
}
