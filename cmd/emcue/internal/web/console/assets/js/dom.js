// Builds elements. Every string becomes a text node, so no data can become markup.
/** @import { Child } from "./types.js" */

// Characters that are invisible or that reorder their neighbours. Prose keeps its line ends, tabs and joiners.
const HIDDEN = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]+/gu;
const HIDDEN_IN_PROSE = /(?:(?![\n\t\u200c]|\u200d|\r\n)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}])+/gu;
const MAX_MARKED_RUNS = 500;
const NAMED_ESCAPES = new Map(Object.entries({ "\n": "\\n", "\r": "\\r", "\t": "\\t" }));

/** @param {string} run */
function spell(run) {
  return Array.from(run, (character) => {
    const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
    return NAMED_ESCAPES.get(character) ?? (code.length <= 2 ? `\\x${code.padStart(2, "0")}` : `\\u{${code}}`);
  }).join("");
}

/** Spells out hidden characters, where only a string can go. @param {string} text */
export const visible = (text) => text.replace(HIDDEN, spell);

/** @param {Element} parent @param {string} text */
function appendText(parent, text) {
  const hidden = parent.tagName === "PRE" ? HIDDEN_IN_PROSE : HIDDEN;
  let at = 0;
  let runs = 0;
  for (const match of text.matchAll(hidden)) {
    if (++runs > MAX_MARKED_RUNS) break;
    parent.append(text.slice(at, match.index), h("span", { class: "escape" }, spell(match[0])));
    at = match.index + match[0].length;
  }
  parent.append(text.slice(at).replace(hidden, spell));
}

/** @param {Element} parent @param {Child} child */
function append(parent, child) {
  if (Array.isArray(child)) for (const each of child) append(parent, each);
  else if (typeof child === "string") child && appendText(parent, child);
  else if (child) parent.append(child);
}

/** Replaces an element's content. @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  parent.replaceChildren();
  append(parent, children);
}

/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/** @param {Element} element @param {Attributes} attributes A function listens for the event of its name. */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value === undefined || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
    else element.setAttribute(name, visible(String(value)));
  }
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  set(element, attributes);
  append(element, children);
  return element;
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  set(element, attributes);
  append(element, children);
  return element;
}

/** @type {WeakMap<Element, string>} */
const shownData = new WeakMap();

/**
 * Rebuilds an element's content only if its data has changed, so that polling disturbs neither focus nor selected text.
 * @param {Element} element @param {unknown} data @param {() => Child} build
 */
export function refresh(element, data, build) {
  const key = JSON.stringify(data);
  if (shownData.get(element) === key) return;
  shownData.set(element, key);
  const controls = () => Array.from(element.querySelectorAll("a, button, summary, [tabindex]"));
  const focused = document.activeElement ? controls().indexOf(document.activeElement) : -1;
  fill(element, build());
  const successor = controls()[focused];
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}

let lastId = 0;
export const newId = () => `id${++lastId}`;
