// The topic tree.
/** @import { NodeDetails, Page, TopicNode } from "../types.js" */
import { get } from "../api.js";
import { openComposer } from "../compose.js";
import { fill, h, refresh } from "../dom.js";
import { counted } from "../format.js";
import { icon } from "../icons.js";
import { List } from "../list.js";
import { messageView } from "../message.js";
import { attributeGrid, badge, button, code, empty, failure, heading, link, muted, section, table } from "../parts.js";
import { poll, successiveSignals } from "../poll.js";
import { choose, href } from "../route.js";
import { split } from "../split.js";
import { correlIdBadge, subscriptionName } from "./subscriptions.js";

/** A tree of more nodes than this starts with its branches closed. */
const OPEN_IF_AT_MOST = 200;
const MAX_INDENT = 16;

/** @typedef {TopicNode & {parent?: Branch, children: number, place: number}} Branch */

/** Each node comes straight before those below it. @param {TopicNode[]} nodes */
function linked(nodes) {
  /** @type {Branch[]} */ const path = [];
  return nodes.map((node) => {
    const parent = path[node.depth - 1];
    /** @type {Branch} */ const branch = Object.assign(node, { parent, children: 0, place: parent ? ++parent.children : 1 });
    path[node.depth] = branch;
    return branch;
  });
}

/** What a node adds to its parent's string. @param {Branch} node */
const levelOf = ({ topic, parent }) => (parent?.topic ? topic.slice(parent.topic.length + 1) : topic);

/** @param {string} topic @param {NodeDetails} node @param {string | undefined} object The node's own. */
function nodeView(topic, node, object) {
  const actions = [
    h("a", { class: "button", href: href("send", topic ? `${topic}/#` : "#") }, icon("subscriptions"), "Listen"),
    topic && button("Publish", () => openComposer(true, topic), { icon: "send", primary: true }),
  ];
  const subscribers = table(["Subscription", "Topic string", "Delivers to", "CorrelId"], node.subscriptions, (s) => [
    h("a", { href: href("subscriptions", s.id) }, subscriptionName(s)),
    code(s.topic),
    link("queues", s.queue, s.managed ? "managed" : s.queue),
    correlIdBadge(s),
  ]);
  return [
    heading(
      topic ? code(topic) : "The root",
      object ? [muted("Topic object"), badge(object, "accent")] : muted(["No topic object here. The nearest is ", code(node.object), "."]),
      actions,
    ),
    section("Subscribers", node.subscriptions.length > 0 ? subscribers : muted("No subscription matches this topic.")),
    section("Retained publication", node.publication ? h("div", { class: "card" }, messageView(node.publication, null, false)) : muted("None.")),
    section(
      "Resolved attributes",
      attributeGrid(node.attributes, ({ from }) => from && from !== "SYSTEM.BASE.TOPIC" && badge(from === object ? "set here" : `from ${from}`, "accent")),
    ),
  ];
}

/** @param {AbortSignal} signal @returns {Page} */
export function topicsPage(signal) {
  /** @type {Branch[]} */ let nodes = [];
  /** What the user has opened or closed. @type {Map<string, boolean>} */ const opened = new Map();
  /** @type {string | undefined} */ let chosen;
  const isOpen = (/** @type {Branch} */ node) => page.typed() !== "" || (opened.get(node.topic) ?? (node.depth === 0 || nodes.length <= OPEN_IF_AT_MOST));
  const setOpen = (/** @type {Branch} */ node, /** @type {boolean} */ open) => {
    opened.set(node.topic, open);
    draw();
  };

  /** @type {List<Branch>} */
  const list = new List({
    label: "Topic tree",
    kind: "topic-rows",
    tree: true,
    rowHeight: 32,
    key: (node) => node.topic,
    attributes: (node) => ({
      class: node.object ? "row" : "row implied",
      "aria-level": node.depth + 1,
      "aria-posinset": node.place,
      "aria-setsize": node.parent?.children ?? 1,
      "aria-expanded": node.children > 0 ? isOpen(node) : undefined,
    }),
    cells: (node) => [
      Array.from({ length: Math.min(node.depth, MAX_INDENT) }, () => h("span", { class: "guide" })),
      h("span", { class: "twisty" }, node.children > 0 && icon("chevron")),
      node.depth === 0 || !levelOf(node) ? h("em", {}, node.depth === 0 ? "(root)" : "(empty level)") : code(levelOf(node)),
      node.object && h("span", { class: "object" }, node.object),
      h(
        "span",
        { class: "uses" },
        node.retained && badge("retained", "good"),
        node.publishers > 0 && badge(counted(node.publishers, "pub")),
        node.subscriptions.length > 0 && badge(counted(node.subscriptions.length, "sub"), "accent"),
      ),
    ],
    select: (node) => choose("topics", node.topic),
    open: (node, click) =>
      (!click || click.detail === 2 || (click.target instanceof Element && click.target.matches(".twisty"))) && setOpen(node, !isOpen(node)),
    sideways(node, key) {
      const opening = key === "ArrowRight";
      const next = opening ? node.children > 0 && nodes[nodes.indexOf(node) + 1] : node.parent;
      if (node.children > 0 && !page.typed() && isOpen(node) !== opening) setOpen(node, opening);
      else if (next) choose("topics", next.topic);
    },
  });
  const page = split("Topics", list, draw, muted([h("span", { class: "implied" }, "Grey"), " levels have no object"]));

  function matching() {
    const matches = page.matcher();
    /** @type {Set<Branch>} */ const kept = new Set();
    for (const node of nodes) {
      if (!matches(node.topic) && !matches(node.object ?? "")) continue;
      for (let /** @type {Branch | undefined} */ at = node; at && !kept.has(at); at = at.parent) kept.add(at);
    }
    return nodes.filter((node) => kept.has(node));
  }

  function unfolded() {
    let closedAt = Infinity;
    return nodes.filter((node) => {
      if (node.depth > closedAt) return false;
      closedAt = isOpen(node) ? Infinity : node.depth;
      return true;
    });
  }

  function draw() {
    const shown = page.typed() ? matching() : unfolded();
    list.show(shown, () => page.vacancy(h("div")));
    page.count(page.typed() ? shown.length : nodes.length, nodes.length);
  }

  const chosenNode = () => nodes.find((node) => node.topic === chosen);
  const nextSignal = successiveSignals(signal);
  function showChosen() {
    const [topic, nodeSignal, view] = [chosen ?? "", nextSignal(), h("div", { class: "stack" })];
    for (let above = chosenNode()?.parent; above; above = above.parent) opened.set(above.topic, true);
    draw();
    list.mark(topic);
    const update = async () => {
      /** @type {NodeDetails} */ const node = await get("topic", { topic }, nodeSignal);
      const object = chosenNode()?.object;
      // A publication's Expiry counts down, and alone is no reason to draw it again.
      const signature = JSON.stringify([node, object], (_, value) => (value?.name === "Expiry" ? undefined : value));
      refresh(view, signature, () => nodeView(topic, node, object));
    };
    fill(page.details, view);
    poll(nodeSignal, 2000, update, (problem) => refresh(view, problem.message, () => failure(problem)));
  }

  fill(page.details, empty("topics", "Reading the tree"));
  const update = async () => {
    const first = nodes.length === 0;
    nodes = linked((await get("topics", {}, signal)).nodes);
    page.report(null);
    if (first) showChosen();
    else draw();
  };
  poll(signal, 2000, update, page.report);
  return {
    element: page.element,
    show(topic) {
      if (topic === chosen) return;
      chosen = topic;
      if (nodes.length > 0) showChosen();
    },
  };
}
