// Subscriptions, and who chooses the CorrelId of each.
/** @import { Attribute, Page, Subscription } from "../types.js" */
import { byKeyword, display, get } from "../api.js";
import { depths } from "../depths.js";
import { directoryPage } from "../directory.js";
import { h, refresh } from "../dom.js";
import { number, textInId } from "../format.js";
import { attributeGrid, badge, code, empty, heading, link, muted, section, tiles } from "../parts.js";

const PATTERNS = {
  generated: ["generated", "The queue manager chose it, and every message of this subscription carries it. The publisher's CorrelId is lost."],
  subscriber: ["subscriber's", "The subscriber chose it, with MQSO_SET_CORREL_ID or DESTCORL, and every message of this subscription carries it."],
  publisher: ["publisher's", "The subscription's CorrelId is MQCI_NONE, so each message keeps the one that its publisher gave it."],
};

/** @param {Subscription} s */
export const correlIdBadge = (s) => badge(PATTERNS[s.correlIdPattern][0] ?? "", s.correlIdPattern === "generated" ? "plain" : "accent");

/** @param {Subscription} s */
export const subscriptionName = (s) => (s.name ? code(s.name) : h("em", {}, `(${s.program})`));

/** @param {Subscription} s @param {Attribute[]} definition @param {Attribute[]} status @param {number} waiting */
function subscriptionView(s, definition, status, waiting) {
  const { NUMMSGS, LMSGTIME, LMSGDATE } = byKeyword(status);
  const stem = s.topic.split("/");
  const wildcard = stem.findIndex((level) => level === "#" || level === "+");
  const text = textInId(s.correlId ?? "");
  return [
    heading(s.name ? code(s.name) : "Unnamed subscription", [
      badge(s.durable ? "durable" : "not durable"),
      s.open && badge("open", "good"),
      muted(["made by ", code(s.program || "DEFINE SUB"), " as ", code(s.user)]),
    ]),
    h(
      "dl",
      { class: "flow card" },
      h("div", {}, h("dt", {}, "Topic string"), h("dd", {}, link("topics", stem.slice(0, wildcard < 0 ? undefined : wildcard).join("/"), s.topic))),
      h("div", {}, h("dt", {}, s.managed ? "Managed queue" : "Queue"), h("dd", {}, link("queues", s.queue))),
    ),
    tiles([
      ["Delivered", number(Number(NUMMSGS ?? 0))],
      ["On the queue", number(waiting)],
      ["Last message", LMSGTIME || "–", LMSGDATE],
    ]),
    section(
      "CorrelId",
      h("p", {}, correlIdBadge(s), " ", PATTERNS[s.correlIdPattern][1]),
      s.correlId && h("p", {}, code(s.correlId), text && h("span", { class: "meaning" }, text)),
    ),
    section("Attributes", attributeGrid(definition)),
  ];
}

/** @param {AbortSignal} signal @returns {Page} */
export const subscriptionsPage = (signal) =>
  directoryPage(signal, {
    list: {
      label: "Subscriptions",
      kind: "subscription-rows",
      columns: [{ title: "Name" }, { title: "Topic string" }, { title: "CorrelId" }],
      key: (/** @type {Subscription} */ s) => s.id,
      cells: (s) => [subscriptionName(s), code(s.topic), correlIdBadge(s)],
    },
    load: async () => (await get("subscriptions", {}, signal)).subscriptions,
    searched: (s) => [s.name, s.topic, s.queue, s.user, s.program, s.correlIdPattern].join(" "),
    none: () => empty("subscriptions", "No subscriptions", "A program makes one with MQSUB, and an administrator with ", code("DEFINE SUB"), "."),
    unchosen: (id) => id && empty("subscriptions", "This subscription has ended"),
    async details(s, view, itemSignal) {
      const [[definition = []], [status = []]] = await Promise.all([display("subscription", s.id, itemSignal), display("delivery", s.id, itemSignal)]);
      const waiting = depths.byName.get(s.queue)?.depth ?? 0;
      refresh(view, [s, definition, status, waiting], () => subscriptionView(s, definition, status, waiting));
    },
  });
