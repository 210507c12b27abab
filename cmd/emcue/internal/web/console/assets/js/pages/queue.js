// One queue: its figures, charts, attributes and handles.
/** @import { Attribute, Child, Queue } from "../types.js" */
import { byKeyword, display } from "../api.js";
import { chart } from "../chart.js";
import { openComposer } from "../compose.js";
import { depths } from "../depths.js";
import { h, refresh } from "../dom.js";
import { compact, number } from "../format.js";
import { attributeGrid, badge, button, code, empty, failure, heading, link, muted, table, tabs, tiles } from "../parts.js";
import { poll, successiveSignals } from "../poll.js";
import { showMessages } from "./browser.js";

/** @type {Record<string, string>} */
export const TYPE_NAMES = { QALIAS: "alias", QREMOTE: "remote", QMODEL: "model" };
const NEARLY_FULL = 0.8;

/** @param {Queue} queue */
export const fullness = ({ depth = 0, maxDepth = 0 }) => (depth === 0 ? 0 : Math.min(1, depth / maxDepth));

/** @param {Queue} queue */
export function queueState(queue) {
  const share = fullness(queue);
  return [
    share >= NEARLY_FULL && (share === 1 ? badge("full", "bad") : badge(`${Math.floor(100 * share)}%`, "warn")),
    queue.putDisabled && badge("no put", "warn"),
    queue.getDisabled && badge("no get", "warn"),
  ];
}

/** @param {Queue} queue */
export function meter(queue) {
  const share = fullness(queue);
  const bar = h("span", { class: share === 1 ? "bad" : share >= NEARLY_FULL ? "warn" : "accent" });
  bar.style.width = `${100 * share}%`;
  return h("span", { class: "meter" }, h("span", {}, bar), share > 0 && share < 0.01 ? "<1%" : `${Math.floor(100 * share)}%`);
}

/** @param {() => Queue | undefined} current @param {AbortSignal} signal */
export function trafficCharts(current, signal) {
  const [depth, rates] = [chart("Depth"), chart("Messages a second")];
  depths.watch(signal, () => {
    const queue = current();
    if (!queue) return;
    depth.show(depths.times, [{ name: "Messages", kind: "depth", values: depths.depths(queue) }]);
    rates.show(depths.times, [
      { name: "In", kind: "puts", values: depths.rates(queue, "puts") },
      { name: "Out", kind: "gets", values: depths.rates(queue, "gets") },
    ]);
  });
  return h("div", { class: "charts" }, depth.element, rates.element);
}

/** @param {Queue} queue */
function figuresOf(queue) {
  const { depth = 0, maxDepth = 0, inputs = 0, outputs = 0, puts = 0, gets = 0 } = queue;
  /** @type {Parameters<typeof tiles>[0]} */
  const figures = [
    ["Depth", number(depth), `of ${maxDepth < 100_000 ? number(maxDepth) : compact(maxDepth)}`],
    ["Put since start", puts < 1e6 ? number(puts) : compact(puts)],
    ["Got since start", gets < 1e6 ? number(gets) : compact(gets)],
    ["Readers / writers", `${number(inputs)} / ${number(outputs)}`],
  ];
  return figures;
}

/** @param {Attribute[][]} handles */
function handleTable(handles) {
  if (handles.length === 0) return empty("connections", "No program has this queue open");
  return table(["Program", "User", "From", "Open for"], handles.map(byKeyword), (handle) => [
    code(handle.APPLTAG ?? ""),
    code(handle.USERID ?? ""),
    handle.CHANNEL ? code(`${handle.CHANNEL} ${handle.CONNAME}`) : `process ${handle.PID}`,
    [
      handle.INPUT !== "NO" && badge(`input, ${handle.INPUT?.toLowerCase()}`, "accent"),
      ["OUTPUT", "BROWSE", "INQUIRE", "SET"].map((use) => handle[use] === "YES" && badge(use.toLowerCase())),
    ],
  ]);
}

/** The tab stays as it is while the user moves from queue to queue. */
let lastTab = "";

/** @param {string} name @param {Queue | undefined} queue @param {AbortSignal} signal */
function queueTabs(name, queue, signal) {
  const nextSignal = successiveSignals(signal);
  const displaying = (/** @type {string} */ what, /** @type {(objects: Attribute[][]) => Child} */ build) => (/** @type {HTMLElement} */ panel) => {
    const tabSignal = nextSignal();
    const update = async () => {
      const objects = await display(what, name, tabSignal);
      refresh(panel, objects, () => build(objects));
    };
    poll(tabSignal, 2000, update, (problem) => refresh(panel, problem.message, () => failure(problem)));
  };
  /** @type {Record<string, (panel: HTMLElement) => void>} */
  const views = {};
  // Opening a model would make a queue.
  if (!queue?.type) views.Messages = (panel) => showMessages(panel, name, nextSignal());
  views.Attributes = displaying("queue", (objects) => attributeGrid(objects[0] ?? []));
  if (!queue?.type) views.Handles = displaying("handles", handleTable);
  const element = tabs("About the queue", views, lastTab);
  signal.addEventListener("abort", () => {
    if (!queue?.type) lastTab = element.querySelector("[role=tab][aria-selected=true]")?.textContent ?? "";
  });
  return element;
}

/** @param {string} name @param {AbortSignal} signal */
export function queueDetails(name, signal) {
  const [element, facts, figures] = [h("div", { class: "stack" }), h("span", { class: "facts" }), h("div")];
  const nextSignal = successiveSignals(signal);
  const current = () => depths.byName.get(name);
  const build = (/** @type {Queue | undefined} */ queue) => {
    const partSignal = nextSignal();
    if (!queue) return empty("search", "No such queue", code(name), " does not exist, or you lack ", code("dsp"), " on it.");
    const put = queue.type !== "QMODEL" && button("Put a message", () => openComposer(false, name), { icon: "send", primary: true });
    return [heading(code(name), facts, put), !queue.type && [figures, trafficCharts(current, partSignal)], queueTabs(name, queue, partSignal)];
  };
  depths.watch(signal, () => {
    const queue = current();
    refresh(element, queue ? (queue.type ?? "") : null, () => build(queue));
    if (!queue) return;
    const { type, target = "", uncommitted = 0 } = queue;
    refresh(figures, queue, () => tiles(figuresOf(queue)));
    refresh(facts, queue, () => [
      badge(type ? (TYPE_NAMES[type] ?? type) : "local"),
      target && muted(["leads to ", type === "QALIAS" && depths.byName.has(target) ? link("queues", target) : code(target)]),
      queueState(queue),
      uncommitted > 0 && badge(`${number(uncommitted)} uncommitted`, "warn"),
    ]);
  });
  return element;
}
