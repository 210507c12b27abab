// The layout of most pages: a filtered list beside the details of one item.
/** @import { Child } from "./types.js" */
import { fill, h, refresh } from "./dom.js";
import { matcher, number } from "./format.js";
import { icon } from "./icons.js";
import { empty, failure } from "./parts.js";

/**
 * @param {string} title
 * @param {{element: HTMLElement, enter(): void}} list
 * @param {() => void} filtered Called when the filter changes.
 * @param {Child[]} tools
 */
export function split(title, list, filtered, ...tools) {
  const label = `Filter ${title.toLowerCase()}`;
  const keydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "ArrowDown" && event.key !== "Enter") return;
    event.preventDefault();
    list.enter();
  };
  const filter = h("input", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    "aria-keyshortcuts": "/",
    spellcheck: "false",
    input: filtered,
    keydown,
  });
  const count = h("span", { class: "count" });
  const trouble = h("div", { class: "trouble" });
  const details = h("section", { class: "details", "aria-label": "Details" });
  const top = h(
    "header",
    {},
    h("div", { class: "title" }, h("h1", {}, title), count, h("div", { class: "actions" }, tools)),
    h("div", { class: "filter" }, icon("search"), filter, h("kbd", { "aria-hidden": true }, "/")),
  );
  return {
    element: h("div", { class: `split ${title.toLowerCase()}` }, h("section", { class: "master", "aria-label": title }, top, trouble, list.element), details),
    details,
    typed: () => filter.value.trim(),
    matcher: () => matcher(filter.value),
    /** @param {number} shown @param {number} all */
    count: (shown, all) => fill(count, shown === all ? number(all) : `${number(shown)} of ${number(all)}`),
    /** @param {Error | null} problem */
    report: (problem) => refresh(trouble, problem?.message ?? null, () => problem && failure(problem)),
    /** What an empty list shows. @param {HTMLElement} unfiltered */
    vacancy: (unfiltered) =>
      filter.value.trim() ? empty("search", "Nothing matches", "A filter finds any part of a name, and * stands for anything.") : unfiltered,
  };
}
