// Small pieces that several pages use.
/** @import { Attribute, Child } from "./types.js" */
/** @import { IconName } from "./icons.js" */
import { Problem } from "./api.js";
import { fill, h, newId, set } from "./dom.js";
import { isUnset } from "./format.js";
import { icon } from "./icons.js";
import { href } from "./route.js";

/** @typedef {"plain" | "accent" | "good" | "warn" | "bad"} Tone */

/** @param {string} text @param {Tone} tone */
export const badge = (text, tone = "plain") => h("span", { class: `badge ${tone}` }, text);

/** A name or other text of a user's, kept from reordering what is around it. @param {string} text */
export const code = (text) => h("code", {}, text);

/** @param {Child} text */
export const muted = (text) => h("span", { class: "muted" }, text);

/** @param {string} page @param {string} name */
export const link = (page, name, text = name) => h("a", { href: href(page, name) }, code(text));

/** @param {string} text @param {(event: Event) => unknown} click @param {{icon?: IconName, primary?: boolean}} style */
export const button = (text, click, style = {}) =>
  h("button", { type: "button", class: style.primary ? "button primary" : "button", click }, style.icon && icon(style.icon), text);

/** @param {IconName} name @param {string} label @param {() => unknown} click */
export const iconButton = (name, label, click) => h("button", { type: "button", class: "icon-button", "aria-label": label, title: label, click }, icon(name));

/** @param {IconName} picture @param {string} title @param {Child[]} advice */
export const empty = (picture, title, ...advice) => h("div", { class: "empty" }, icon(picture), h("strong", {}, title), h("p", {}, advice));

/** @param {Tone} tone @param {Child[]} content */
export const callout = (tone, ...content) =>
  h("div", { class: `callout ${tone}`, role: tone === "bad" ? "alert" : undefined }, icon(tone === "good" ? "check" : "warning"), h("div", {}, content));

/** @param {unknown} problem */
export function failure(problem) {
  const lines = (problem instanceof Error ? problem.message : String(problem)).split("\n");
  return callout(
    "bad",
    lines.map((line) => h("p", {}, line)),
    problem instanceof Problem && problem.action && h("p", { class: "muted" }, problem.action),
  );
}

/** @param {string} title @param {Child[]} content */
export const section = (title, ...content) => h("section", { class: "section" }, h("h3", {}, title), content);

/** @param {Child} title @param {Child} facts @param {Child[]} actions */
export const heading = (title, facts, ...actions) =>
  h("header", { class: "heading" }, h("div", {}, h("h2", {}, title), h("div", { class: "facts" }, facts)), h("div", { class: "actions" }, actions));

/** @param {[label: string, value: string, note?: Child][]} figures */
export const tiles = (figures) =>
  h(
    "dl",
    { class: "tiles" },
    figures.map(([label, value, note]) => h("div", {}, h("dt", {}, label), h("dd", {}, h("strong", {}, value), note && muted(note)))),
  );

/** @param {Attribute[]} attributes @param {(attribute: Attribute) => Child} [note] */
export const attributeGrid = (attributes, note) =>
  h(
    "dl",
    { class: "attributes" },
    attributes.map((a) => h("div", {}, h("dt", {}, a.keyword), h("dd", {}, isUnset(a.value) ? muted("–") : code(a.value), note?.(a)))),
  );

const MAX_TABLE_ROWS = 200;

/** A short table. @template Item @param {string[]} titles @param {Item[]} items @param {(item: Item) => Child[]} cells */
export function table(titles, items, cells) {
  const rows = items.slice(0, MAX_TABLE_ROWS).map((item) =>
    h(
      "tr",
      {},
      cells(item).map((cell) => h("td", {}, cell)),
    ),
  );
  return h(
    "div",
    { class: "table" },
    h(
      "table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          titles.map((title) => h("th", { scope: "col" }, title)),
        ),
      ),
      h("tbody", {}, rows),
    ),
    items.length > rows.length && h("p", { class: "muted" }, `The first ${rows.length} of ${items.length} are shown.`),
  );
}

/** @param {string} label @param {HTMLElement} control @param {string} [hint] */
export function labelled(label, control, hint) {
  control.id = newId();
  const note = hint ? h("small", { id: newId() }, hint) : undefined;
  set(control, { "aria-describedby": note?.id });
  return h("div", { class: "field" }, h("label", { for: control.id }, label), control, note);
}

/** @param {string} [placeholder] */
export const textInput = (placeholder, required = false) =>
  h("input", { type: "text", placeholder, required, autocomplete: "off", autocapitalize: "off", spellcheck: "false" });

/** @param {Record<string, string>} choices Texts by value. */
export const select = (choices) =>
  h(
    "select",
    {},
    Object.entries(choices).map(([value, text]) => h("option", { value }, text)),
  );

/**
 * A form that runs one submission at a time, and shows its outcome or its failure below.
 * @param {string} kind @param {() => Promise<Child>} submitted @param {Child[]} content
 */
export function form(kind, submitted, ...content) {
  const outcome = h("div", { class: "outcome", role: "status" });
  const submit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (element.ariaBusy === "true") return;
    element.ariaBusy = "true";
    fill(outcome);
    fill(outcome, await submitted().catch(failure));
    element.ariaBusy = "false";
  };
  const keydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    element.requestSubmit();
  };
  const element = h("form", { class: kind, submit, keydown }, content, outcome);
  return element;
}

/** @param {Child[]} content */
export const submitButton = (...content) => h("button", { type: "submit", class: "button primary" }, content);

/** Tabs that the arrow keys move through. @param {string} label @param {Record<string, (panel: HTMLElement) => void>} views */
export function tabs(label, views, first = "") {
  const panel = h("div", { role: "tabpanel", id: newId() });
  const names = Object.keys(views);
  const buttons = names.map((name, i) => h("button", { type: "button", role: "tab", id: newId(), "aria-controls": panel.id, click: () => choose(i) }, name));
  let chosen = 0;
  const choose = (/** @type {number} */ index) => {
    chosen = (index + names.length) % names.length;
    for (const [i, tab] of buttons.entries()) set(tab, { "aria-selected": i === chosen, tabindex: i === chosen ? 0 : -1 });
    set(panel, { "aria-labelledby": buttons[chosen]?.id });
    const content = h("div");
    fill(panel, content);
    Object.values(views)[chosen]?.(content);
  };
  const keydown = (/** @type {KeyboardEvent} */ event) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step || event.altKey) return;
    choose(chosen + step);
    buttons[chosen]?.focus();
  };
  choose(Math.max(0, names.indexOf(first)));
  return h("div", { class: "tabs" }, h("div", { role: "tablist", "aria-label": label, keydown }, buttons), panel);
}

/** @param {string} text */
export function copyButton(text) {
  const element = button(
    "Copy",
    async () => {
      const copied =
        (await navigator.clipboard?.writeText(text).then(
          () => true,
          () => false,
        )) || copyBySelection(text, element);
      fill(element, icon(copied ? "check" : "cross"), copied ? "Copied" : "Not allowed to copy");
      setTimeout(() => fill(element, icon("copy"), "Copy"), 2000);
    },
    { icon: "copy" },
  );
  element.ariaLive = "polite";
  return element;
}

/** Over plain HTTP, only a page on loopback has navigator.clipboard. @param {string} text @param {HTMLElement} near */
function copyBySelection(text, near) {
  const area = h("textarea", { class: "unseen" });
  area.value = text;
  near.after(area);
  area.select();
  const copied = document.execCommand("copy");
  area.remove();
  near.focus();
  return copied;
}

/** Opens a panel at the side, which Escape closes. @param {string} title @param {Child[]} content */
export function drawer(title, ...content) {
  const close = () => dialog.close();
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: "drawer", "aria-label": title, close: () => dialog.remove(), mousedown: (event) => event.target === dialog && close() },
    h("header", {}, h("h2", {}, title), iconButton("cross", "Close", close)),
    h("div", { class: "content", tabindex: -1 }, content),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
