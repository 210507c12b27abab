// A table or tree of any length. Only the rows in view exist.
/** @import { Child } from "./types.js" */
/** @import { Attributes } from "./dom.js" */
import { fill, h, newId, refresh, set } from "./dom.js";

const SPARE_ROWS = 6;

/**
 * @template Item
 * @typedef {object} Options
 * @property {string} label
 * @property {string} kind The class that gives the columns their widths.
 * @property {{title: string, numeric?: boolean, sort?: () => void}[]} [columns] A list without them is a tree or a list box.
 * @property {boolean} [tree]
 * @property {number} [rowHeight]
 * @property {(item: Item) => string} key
 * @property {(item: Item) => Child[]} cells
 * @property {(item: Item) => Attributes} [attributes]
 * @property {(item: Item) => void} [select] Called when the user moves to an item.
 * @property {(item: Item, click?: MouseEvent) => void} [open] Called for a click, Enter or Space.
 * @property {(item: Item, key: string) => void} [sideways] Called for the left and right arrows.
 */

/** @template Item */
export class List {
  /** @type {Item[]} */ #items = [];
  /** @type {Map<string, HTMLElement>} */ #rows = new Map();
  /** @type {string | null} */ #selectedKey = null;
  #selected = -1;
  #revealOnceFound = false;
  #options;
  #height;
  #headings;
  #body = h("div", { class: "rows" });
  #notice = h("div");

  /** @param {Options<Item>} options */
  constructor(options) {
    this.#options = options;
    this.#height = options.rowHeight ?? 34;
    this.#headings = (options.columns ?? []).map(({ title, numeric, sort }) =>
      h("div", { role: "columnheader", class: numeric ? "numeric" : undefined }, sort ? h("button", { type: "button", click: sort }, title) : title),
    );
    set(this.#body, { role: options.columns ? "rowgroup" : "none" });
    const role = options.columns ? "grid" : options.tree ? "tree" : "listbox";
    this.viewport = h(
      "div",
      { class: "viewport", role, tabindex: 0, "aria-label": options.label, scroll: () => this.#draw(), keydown: (event) => this.#press(event) },
      options.columns && h("div", { class: "row headings", role: "row", "aria-rowindex": 1 }, this.#headings),
      this.#body,
    );
    this.element = h("div", { class: `list ${options.kind}` }, this.viewport, this.#notice);
    this.element.style.setProperty("--row", `${this.#height}px`);
    new ResizeObserver(() => this.#draw()).observe(this.viewport);
  }

  /** @param {Item[]} items @param {() => HTMLElement} whenEmpty */
  show(items, whenEmpty) {
    this.#items = items;
    this.#body.style.height = `${items.length * this.#height}px`;
    if (this.#options.columns) set(this.viewport, { "aria-rowcount": items.length + 1 });
    this.element.classList.toggle("vacant", items.length === 0);
    const notice = items.length === 0 ? whenEmpty() : null;
    refresh(this.#notice, notice?.textContent ?? null, () => notice);
    this.#locate();
  }

  /** Marks an item, which may not have arrived yet, and scrolls to it. @param {string | null} key */
  mark(key) {
    this.#selectedKey = key;
    this.#revealOnceFound = true;
    this.#locate();
  }

  /** @param {number} column @param {boolean} descending */
  markSorted(column, descending) {
    const order = descending ? "descending" : "ascending";
    for (const [i, heading] of this.#headings.entries()) set(heading, { "aria-sort": i === column ? order : undefined });
  }

  /** Takes the focus, and moves to the first item unless one is marked. */
  enter() {
    this.viewport.focus();
    if (this.#selected < 0) this.#moveTo(0);
  }

  #locate() {
    this.#selected = this.#selectedKey === null ? -1 : this.#items.findIndex((item) => this.#options.key(item) === this.#selectedKey);
    if (this.#revealOnceFound && this.#selected >= 0 && this.viewport.clientHeight > 0) {
      this.#revealOnceFound = false;
      const top = this.#selected * this.#height;
      const lowest = top + this.#height + this.#body.offsetTop - this.viewport.clientHeight;
      this.viewport.scrollTop = Math.min(top, Math.max(lowest, this.viewport.scrollTop));
    }
    this.#draw();
  }

  /** @param {number} index */
  #moveTo(index) {
    const item = this.#items[Math.max(0, Math.min(index, this.#items.length - 1))];
    if (item === undefined) return;
    this.mark(this.#options.key(item));
    this.#options.select?.(item);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.target !== this.viewport || event.altKey || event.ctrlKey || event.metaKey) return;
    const page = Math.max(1, Math.floor(this.viewport.clientHeight / this.#height) - 1);
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity }[event.key];
    const item = this.#items[this.#selected];
    if (step) this.#moveTo(this.#selected + step);
    else if (item === undefined) return;
    else if (event.key === "Enter" || event.key === " ") this.#options.open?.(item);
    else if (event.key === "ArrowLeft" || event.key === "ArrowRight") this.#options.sideways?.(item, event.key);
    else return;
    event.preventDefault();
  }

  /** @param {string} key */
  #newRow(key) {
    const click = (/** @type {MouseEvent} */ event) => {
      const index = this.#items.findIndex((item) => this.#options.key(item) === key);
      const item = this.#items[index];
      if (item === undefined) return;
      this.#moveTo(index);
      this.#options.open?.(item, event);
    };
    return h("div", { id: newId(), role: this.#options.columns ? "row" : this.#options.tree ? "treeitem" : "option", click });
  }

  // Rows are kept from one drawing to the next, or one could vanish between a button's press and its release.
  #draw() {
    const { scrollTop, clientHeight } = this.viewport;
    const first = Math.max(0, Math.floor(scrollTop / this.#height) - SPARE_ROWS);
    const end = Math.min(this.#items.length, Math.ceil((scrollTop + clientHeight) / this.#height) + SPARE_ROWS);
    const indexes = new Set(Array.from({ length: Math.max(0, end - first) }, (_, i) => first + i));
    if (this.#selected >= 0) indexes.add(this.#selected);
    const before = this.#rows;
    this.#rows = new Map();
    for (const index of [...indexes].sort((a, b) => a - b)) {
      const item = /** @type {Item} */ (this.#items[index]);
      const key = this.#options.key(item);
      this.#rows.set(key, this.#paint(before.get(key) ?? this.#newRow(key), item, index));
    }
    for (const [key, row] of before) if (!this.#rows.has(key)) row.remove();
    for (const [i, row] of [...this.#rows.values()].entries()) {
      if (this.#body.children[i] !== row) this.#body.insertBefore(row, this.#body.children[i] ?? null);
    }
    set(this.viewport, { "aria-activedescendant": this.#selectedKey === null ? undefined : this.#rows.get(this.#selectedKey)?.id });
  }

  /** @param {HTMLElement} row @param {Item} item @param {number} index */
  #paint(row, item, index) {
    const { columns, tree, cells, attributes } = this.#options;
    const place = columns ? { "aria-rowindex": index + 2 } : tree ? {} : { "aria-posinset": index + 1, "aria-setsize": this.#items.length };
    set(row, { class: "row", "aria-selected": index === this.#selected, ...place, ...attributes?.(item) });
    row.style.top = `${index * this.#height}px`;
    const fresh = h(
      "div",
      {},
      columns ? cells(item).map((cell, i) => h("div", { role: "gridcell", class: columns[i]?.numeric ? "numeric" : undefined }, cell)) : cells(item),
    );
    const content = [...fresh.childNodes];
    if (content.length !== row.childNodes.length || content.some((node, i) => !node.isEqualNode(row.childNodes[i] ?? null))) fill(row, content);
    return row;
  }
}
