// The gallery of a batch. It links to its fonts, which the browser loads as their rows come into view.

import { add, byId, kindOf, setText, worded } from "./shared.js";

/**
 * @type {{text: string, items: {name: string, summary: string, method: string, path: string[],
 *   notes: import("./shared.js").Note[], coverage: import("./shared.js").Coverage}[]}}
 */
const data = JSON.parse(byId("data").textContent);
const text = Object.assign(byId("text", HTMLTextAreaElement), { value: data.text });
/** A row names so many characters for each reason. */
const NAMED = 40;

data.items.forEach((item, index) => {
  const href = item.path.map(encodeURIComponent).join("/");
  const article = add(byId("rows"), "article");
  add(article, "a", { href, textContent: item.summary });
  add(article, "small", { textContent: ` ${item.name} · ${item.method}` });
  const line = add(article, "p", { className: "set" });
  line.style.setProperty("--blend", `blend${index}`);
  for (const note of item.notes) {
    const characters = [...note.characters];
    const more = characters.length > NAMED ? ` and ${characters.length - NAMED} more` : "";
    const textContent = `${worded(note)} · ${characters.slice(0, NAMED).join(" ")}${more}`;
    add(article, "div", { className: `aside ${kindOf(note)}`, textContent });
  }
  const set = () => setText(line, text.value, item.coverage);
  text.addEventListener("input", set);
  set();
  const font = new FontFace(`blend${index}`, `url("${href}")`);
  document.fonts.add(font);
  font.loaded.catch(() => {
    const textContent = `${item.path.join("/")} is missing, or this browser may not read it from here.`;
    line.replaceWith(Object.assign(document.createElement("p"), { className: "problem", textContent }));
  });
});
