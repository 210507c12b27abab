// The list of queues.
/** @import { Page, Queue } from "../types.js" */
import { sparkline } from "../chart.js";
import { depths } from "../depths.js";
import { fill, h } from "../dom.js";
import { compact, number } from "../format.js";
import { List } from "../list.js";
import { badge, code, empty, muted } from "../parts.js";
import { successiveSignals } from "../poll.js";
import { choose } from "../route.js";
import { split } from "../split.js";
import { overview } from "./overview.js";
import { queueDetails, queueState, TYPE_NAMES } from "./queue.js";

/** What each column sorts by. Names arrive in order. @type {((queue: Queue) => number)[]} */
const MEASURES = [() => 0, () => 0, (q) => q.depth ?? -1, (q) => depths.rate(q, "puts"), (q) => depths.rate(q, "gets")];

/** @param {Queue} queue */
function cells(queue) {
  const rate = (/** @type {"puts" | "gets"} */ measure) => {
    const value = depths.rate(queue, measure);
    return value > 0 ? compact(value) : h("span", { class: "faint" }, "0");
  };
  const name = [code(queue.name), queue.type && badge(TYPE_NAMES[queue.type] ?? queue.type), queueState(queue)];
  if (queue.type) return [name, "", "", "", ""];
  const depth = queue.depth ? h("strong", {}, number(queue.depth)) : h("span", { class: "faint" }, "0");
  return [name, depths.hasMoved(queue) && sparkline(depths.depths(queue).slice(-40)), depth, rate("puts"), rate("gets")];
}

/** @param {AbortSignal} signal @returns {Page} */
export function queuesPage(signal) {
  let order = { column: 0, reversed: false };
  const sortBy = (/** @type {number} */ column) => () => {
    order = { column, reversed: order.column === column && !order.reversed };
    draw();
  };
  /** @type {List<Queue>} */
  const list = new List({
    label: "Queues",
    kind: "queue-rows",
    columns: [
      { title: "Name", sort: sortBy(0) },
      { title: "Trend" },
      { title: "Depth", numeric: true, sort: sortBy(2) },
      { title: "In/s", numeric: true, sort: sortBy(3) },
      { title: "Out/s", numeric: true, sort: sortBy(4) },
    ],
    key: (queue) => queue.name,
    cells,
    select: (queue) => choose("queues", queue.name),
  });
  const system = h("input", { type: "checkbox", change: draw });
  const page = split("Queues", list, draw, h("label", { class: "check" }, system, muted("System queues")));

  function draw() {
    const withSystem = system.checked || /^system/i.test(page.typed());
    const listed = depths.queues.filter((queue) => withSystem || !queue.name.startsWith("SYSTEM."));
    const matches = page.matcher();
    let queues = listed.filter((queue) => matches(queue.name));
    const measure = MEASURES[order.column];
    if (measure && order.column > 0) {
      queues = queues
        .map((queue) => ({ queue, value: measure(queue) }))
        .sort((a, b) => b.value - a.value)
        .map(({ queue }) => queue);
    }
    list.markSorted(order.column, order.column > 0 !== order.reversed);
    list.show(order.reversed ? queues.reverse() : queues, () =>
      page.vacancy(
        depths.administrator
          ? empty("queues", "No queues yet", "Make one on the MQSC page with ", code("DEFINE QLOCAL(ORDERS)"), ".")
          : empty("queues", "No queues to show", "A queue is listed if you have ", code("dsp"), " on it."),
      ),
    );
    page.count(queues.length, listed.length);
  }
  depths.watch(signal, draw);

  const nextSignal = successiveSignals(signal);
  /** @type {string | undefined} */ let shown;
  return {
    element: page.element,
    show(name) {
      if (name === shown) return;
      shown = name;
      list.mark(name || null);
      fill(page.details, name ? queueDetails(name, nextSignal()) : overview(nextSignal()));
    },
  };
}
