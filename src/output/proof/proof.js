// The proof page. The first parent is on the left, so the slider's value is the second one's share.

import { add, byId, codeOf, decoded, download, glyphGrids, notesOn, waterfall, worded } from "./shared.js";

/** @typedef {{share: number, method: string, font: number, summary: string, command: string | null}} Stop */
/** @typedef {{bytes: string, file: string, family: string, command: string, notes: import("./shared.js").Note[]}} WebFont */
/**
 * @type {{parents: string[], fonts: WebFont[], stops: Stop[], coverage: import("./shared.js").Coverage,
 *   is_subset: boolean, is_variable: boolean, text: string}}
 */
const data = JSON.parse(byId("data").textContent);
const slider = byId("slider", HTMLInputElement);
const method = byId("method", HTMLSelectElement);
const text = byId("text", HTMLTextAreaElement);
const loupe = byId("loupe", HTMLDialogElement);
const quoted = (/** @type {string} */ words) => `"${words.replace(/["\\]/g, "\\$&")}"`;
const place = (/** @type {Stop} */ stop) => Math.round((1 - stop.share) * 1e4) / 100;
const stops = () => data.stops.filter((stop) => stop.method === method.value).toSorted((a, b) => b.share - a.share);
// The browser would bring back the controls' values on Back, but not what follows from them.
let current = data.stops[history.state?.stop] ?? data.stops[0];

/** @param {Stop} stop */
function show(stop) {
  current = stop;
  const font = data.fonts[stop.font];
  const axis = `"BLND" ${Math.round(stop.share * 1000) / 10}`;
  slider.value = String(place(stop));
  byId("summary").textContent = slider.ariaValueText = stop.summary;
  document.body.style.setProperty("--blend", `blend${stop.font}`);
  document.body.style.setProperty("--axes", axis);
  waterfall(byId("sizes"), [96, 60, 36, 24, 18, 14], text.value, data.coverage);
  // At either end the glyphs are a parent's own.
  const notes = stop.share === 0 || stop.share === 1 ? [] : font.notes;
  glyphGrids(byId("glyphs"), notes, data.coverage, (character) => {
    byId("large").textContent = character;
    byId("reasons").textContent = [codeOf(character), ...notesOn(notes, character).map(worded)].join("\n");
    loupe.showModal();
  });
  byId("download").textContent = `Download ${font.file}`;
  byId("command").textContent = font.command;
  byId("static-command").textContent = stop.command;
  const family = `  font-family: ${quoted(font.family)};\n`;
  const use = data.is_variable ? `\n.blend {\n${family}  font-variation-settings: ${axis};\n}` : "";
  byId("rule").textContent = `@font-face {\n${family}  src: url(${quoted(font.file)}) format("woff2");\n}${use}`;
}

data.fonts.forEach((font, index) => document.fonts.add(new FontFace(`blend${index}`, decoded(font.bytes))));
[byId("first").textContent, byId("second").textContent] = data.parents;
document.title = data.parents.join(" + ");
for (const name of new Set(data.stops.map((stop) => stop.method))) add(method, "option", { textContent: name });
method.value = current.method;
method.hidden = method.length < 2;
byId("subset").hidden = !data.is_subset;
byId("static").hidden = byId("judged").hidden = !data.is_variable;
const places = stops().map(place);
Object.assign(slider, { min: places[0], max: places.at(-1) });
for (const value of data.is_variable ? [] : places) add(byId("ticks"), "option", { value: String(value) });
text.value = history.state?.text ?? data.text;

const distance = (/** @type {Stop} */ stop) => Math.abs(place(stop) - slider.valueAsNumber);
const remember = () => history.replaceState({ stop: data.stops.indexOf(current), text: text.value }, "");
document.addEventListener("input", () => {
  show(stops().reduce((best, stop) => (distance(stop) < distance(best) ? stop : best)));
});
// Not at each input: browsers limit how often the history may change.
for (const event of ["change", "keyup", "pointerup"]) document.addEventListener(event, remember);
slider.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  event.preventDefault();
  show(stops()[stops().indexOf(current) + step] ?? current);
});
byId("download").addEventListener("click", () => download(data.fonts[current.font].file, data.fonts[current.font].bytes));
show(current);
