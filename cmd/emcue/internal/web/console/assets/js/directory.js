// A page that polls for a list of items, and shows the chosen one beside it.
/** @import { Child, Page } from "./types.js" */
/** @import { Options } from "./list.js" */
import { h, refresh } from "./dom.js";
import { List } from "./list.js";
import { failure } from "./parts.js";
import { poll, successiveSignals } from "./poll.js";
import { choose } from "./route.js";
import { split } from "./split.js";

/**
 * @template Item
 * @typedef {object} Directory
 * @property {Options<Item>} list Its label is the page's title.
 * @property {() => Promise<Item[]>} load
 * @property {(item: Item) => string} searched The text that the filter looks in.
 * @property {() => HTMLElement} none Shown if there are no items.
 * @property {(name: string) => Child} unchosen Shown if the address names no item.
 * @property {(item: Item, view: HTMLElement, signal: AbortSignal) => Promise<void> | void} details Called again at each poll.
 * @property {Child} [tools]
 */

/** @template Item @param {AbortSignal} signal @param {Directory<Item>} directory @returns {Page} */
export function directoryPage(signal, directory) {
  const { label, key } = directory.list;
  /** @type {Item[] | undefined} */ let items;
  /** @type {string | undefined} */ let chosen;
  const list = new List({ ...directory.list, select: (item) => choose(label.toLowerCase(), key(item)) });
  const page = split(label, list, draw, directory.tools);
  const view = h("div", { class: "stack" });
  const nextSignal = successiveSignals(signal);
  page.details.append(view);

  function draw() {
    if (!items) return;
    const matches = page.matcher();
    const shown = items.filter((item) => matches(directory.searched(item)));
    list.show(shown, () => page.vacancy(directory.none()));
    page.count(shown.length, items.length);
  }

  async function showChosen() {
    if (!items) return;
    const [name, itemSignal] = [chosen ?? "", nextSignal()];
    // With no name in the address, the first item is shown, and stays when newer ones arrive.
    const item = name ? items.find((each) => key(each) === name) : items[0];
    if (item === undefined) return refresh(view, { name }, () => directory.unchosen(name));
    if (!name) return choose(label.toLowerCase(), key(item));
    try {
      await directory.details(item, view, itemSignal);
    } catch (problem) {
      if (!itemSignal.aborted) refresh(view, String(problem), () => failure(problem));
    }
  }

  const update = async () => {
    items = await directory.load();
    page.report(null);
    draw();
    await showChosen();
  };
  poll(signal, 2000, update, page.report);
  return {
    element: page.element,
    show(name) {
      chosen = name;
      list.mark(name || null);
      showChosen();
    },
  };
}
