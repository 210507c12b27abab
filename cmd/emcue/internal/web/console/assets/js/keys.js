// The keys that work on every page.
import { h } from "./dom.js";
import { drawer, table } from "./parts.js";
import { href } from "./route.js";

const HELP = {
  "/": "Filter the list",
  "1 … 7": "Go to a page",
  "↑ ↓ Home End": "Move in a list",
  "← →": "Close or open a branch, or change tab",
  Enter: "Open a message",
  "Ctrl Enter": "Send a form, or run MQSC",
  Esc: "Close a panel",
  "?": "Show these keys",
};

export const showKeys = () =>
  drawer(
    "Keys",
    table(["Key", "Does"], Object.entries(HELP), ([keys, does]) => [keys.split(" ").map((key) => [key === "…" ? key : h("kbd", {}, key), " "]), does]),
  );

/** @param {string[]} pages @param {AbortSignal} signal */
export function listenForKeys(pages, signal) {
  const press = (/** @type {KeyboardEvent} */ event) => {
    const typing = event.target instanceof Element && event.target.closest("input:not([type=checkbox]), textarea, select, dialog");
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    const page = /^[1-9]$/.test(event.key) && pages[Number(event.key) - 1];
    const field = document.querySelector("main input[type=search], main input[type=text], main textarea");
    if (page) location.hash = href(page);
    else if (event.key === "?") showKeys();
    else if (event.key === "/" && (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) {
      field.focus();
      field.select();
    } else return;
    event.preventDefault();
  };
  document.addEventListener("keydown", press, { signal });
}
