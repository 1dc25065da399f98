// Choosing the parents: by dropping files, from the installed fonts, or through a recipe.

import { ask, complain, latest, picture } from "./api.js";
import { add, byId } from "./shared.js";
import { edit, rest, watch, work } from "./store.js";

/** @typedef {import("./api.js").Parent} Parent */

const buttons = [byId("parent-0"), byId("parent-1")];
const picker = byId("picker", HTMLDialogElement);
const files = byId("files", HTMLInputElement);
/** The side that a font is being chosen for. @type {number | undefined} */
let choosing;
/** The parent that each button shows, as JSON; or nothing, while the server lacks its file. */
const shown = ["", ""];

/** @param {HTMLElement} button @param {import("./api.js").Card} card */
function letter(button, { name, lettering }) {
  button.ariaLabel = name;
  if (!lettering) return button.replaceChildren(name);
  const [left, right] = [Math.min(0, lettering.bounds[0]), Math.max(lettering.advance, lettering.bounds[2])];
  button.replaceChildren(picture([left, -1000, right - left, 1350], { ink: lettering.path }));
}

/** @param {Parent | null} parent @param {number} side */
async function show(parent, side) {
  if (shown[side] === JSON.stringify(parent)) return;
  shown[side] = "";
  buttons[side].ariaLabel = null;
  buttons[side].textContent = parent?.file ?? `Choose the ${["first", "second"][side]} font…`;
  if (!parent) return;
  letter(buttons[side], await ask("parent", parent));
  shown[side] = JSON.stringify(parent);
}

const showParents = latest(async () => {
  const failure = (await Promise.allSettled(work.design.parents.map(show))).find((each) => each.status === "rejected");
  if (failure) throw failure.reason;
});

/** Opens a recipe and fonts. If any is bad, the design stays as it was. @param {File[]} given @param {number} [side] */
async function open(given, side) {
  const recipes = given.filter((file) => /\.toml$/i.test(file.name));
  const fonts = given.filter((file) => !recipes.includes(file));
  if (recipes.length > 1 || fonts.length > 2) throw new Error("Drop at most two fonts and one recipe.");
  const recipe = recipes.length ? await ask("recipe", await recipes[0].text()) : null;
  const cards = await Promise.all(fonts.map((file) => ask("upload", new Blob([file.name, "\0", file]))));
  edit((design) => {
    const { parents } = Object.assign(design, recipe);
    const lacking = [0, 1].filter((at) => recipe || !shown[at]);
    cards.forEach(({ parent }, index) => {
      const isMeant = (/** @type {Parent | null} */ own) => (own?.hash ? own.hash === parent.hash : own?.file === parent.file);
      const awaited = lacking.filter((at) => isMeant(parents[at]));
      // A recipe's parent keeps its face and its axes.
      for (const at of awaited) Object.assign(parents[at] ?? {}, { file: parent.file, hash: parent.hash });
      if (!awaited.length) parents[cards.length === 2 ? index : (side ?? lacking[0] ?? 1)] = parent;
    });
  });
}

async function listInstalled() {
  const list = byId("installed");
  const installed = await ask("installed");
  /** @type {Map<Element, () => void>} */
  const samplers = new Map();
  // There may be thousands, so each is drawn as it comes into view.
  const observer = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      observer.unobserve(target);
      samplers.get(target)?.();
    }
  });
  list.replaceChildren(installed.length ? "" : "No installed font was found.");
  installed.forEach((names, index) => {
    const button = add(list, "button", { textContent: names[1], title: names.join(", ") });
    const refuse = (/** @type {Error} */ error) => {
      button.disabled = true;
      add(button, "small", { textContent: ` ${error.message}` });
    };
    samplers.set(button, () => ask("sample", index).then((card) => letter(button, card), refuse));
    observer.observe(button);
    button.addEventListener("click", () => {
      const side = choosing ?? 0;
      picker.close();
      ask("pick", index).then((card) => edit((design) => (design.parents[side] = card.parent)), complain);
    });
  });
}

buttons.forEach((button, side) =>
  button.addEventListener("click", () => {
    choosing = side;
    picker.showModal();
    if (!byId("installed").firstChild) listInstalled().catch(complain);
  }),
);
byId("search").addEventListener("input", () => {
  const words = byId("search", HTMLInputElement).value.toLowerCase().split(" ");
  for (const button of byId("installed").querySelectorAll("button")) {
    button.hidden = !words.every((word) => button.title.toLowerCase().includes(word));
  }
});
byId("browse").addEventListener("click", () => {
  picker.close();
  files.click();
});
byId("open").addEventListener("click", () => {
  choosing = undefined;
  files.click();
});
files.addEventListener("change", () => {
  open([...(files.files ?? [])], choosing).catch(complain);
  files.value = "";
});
for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type !== "drop") return;
    const side = buttons.findIndex((button) => event.composedPath().includes(button));
    picker.close();
    open([...event.dataTransfer.files], side < 0 ? undefined : side).catch(complain);
  });
}
// The letters stay as they are: each share goes with its parent.
byId("swap").addEventListener("click", () =>
  edit((design) => {
    design.parents.reverse();
    design.lambda = rest(design.lambda);
    for (const [name, share] of Object.entries(design.mix)) design.mix[name] = rest(share);
    for (const fix of Object.values(design.glyphs)) {
      for (const key of /** @type {const} */ (["from", "share"])) {
        const value = fix[key];
        if (typeof value === "number") fix[key] = rest(value);
      }
    }
  }),
);
watch(showParents);
