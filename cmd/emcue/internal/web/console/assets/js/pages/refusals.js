// The latest refused calls and connections.
/** @import { Admission, Page, Refusal, Refusals } from "../types.js" */
import { get } from "../api.js";
import { directoryPage } from "../directory.js";
import { h, refresh } from "../dom.js";
import { counted, moment } from "../format.js";
import { badge, button, callout, code, empty, heading, muted, section } from "../parts.js";
import { poll } from "../poll.js";
import { fixView, need, walk } from "./explanation.js";
import { openQuestion } from "./question.js";

/** @typedef {Refusal | Admission} Item */

/** @param {AbortSignal} signal @returns {Promise<Item[]>} The newest first. */
async function load(signal) {
  /** @type {Refusals} */ const { refusals, connections } = await get("refusals", {}, signal);
  const distinct = new Map();
  for (const item of [...(refusals ?? []), ...(connections ?? [])]) if (!distinct.has(keyOf(item))) distinct.set(keyOf(item), item);
  return [...distinct.values()].sort((a, b) => Date.parse(b.time) - Date.parse(a.time));
}

/** Tells of the number of refused calls that would still be refused. @param {AbortSignal} signal @param {(standing: number) => void} tell */
export function watchRefusals(signal, tell) {
  const update = async () => tell((await load(signal)).filter((item) => "needs" in item && !item.allowedNow).length);
  poll(signal, 4000, update, () => tell(0));
}

/** @param {Item} item */
function keyOf(item) {
  const parts =
    "needs" in item
      ? [item.user, item.needs, item.objectType, item.object, item.topic]
      : [item.assertedUser, item.passwordUser, item.channel, item.address, item.kind];
  return [...parts, item.program].join(" ");
}

/** @param {Item} item */
const userOf = (item) => ("needs" in item ? item.user : item.passwordUser || item.assertedUser || "someone");

/** @param {Admission} a */
const wayIn = (a) => (a.address ? [a.channel && ["on ", code(a.channel), " "], "from ", code(a.address)] : "on this machine");

/** @param {Item} item */
function state(item) {
  if ("needs" in item) return item.allowedNow ? badge("fixed", "good") : badge("2035", "bad");
  return item.allowed ? badge("warned", "warn") : badge("not admitted", "bad");
}

/** @param {Item} item */
const occurrence = (item) => [item.program && [code(item.program), " · "], moment(new Date(item.time)), item.count > 1 && ` · ${counted(item.count, "time")}`];

/** @param {Refusal} r */
const callView = (r) => [
  r.allowedNow && callout("good", h("strong", {}, "This call would now be allowed. "), "Below is the check as it was."),
  walk(r),
  fixView(r.fix),
  section("Groups that counted", h("p", {}, r.groups?.length ? r.groups.map((group) => badge(group)) : muted("None."))),
];

/** @param {Admission} a */
const admissionView = (a) => [
  a.allowed && callout("warn", "It got in, because the rule has WARN(YES)."),
  section("Cause", h("p", {}, a.cause)),
  a.rule && section("The rule that decided", h("div", { class: "commands" }, h("pre", {}, a.rule))),
  a.subject && section("Certificate", code(a.subject)),
  fixView(a.fix),
];

/** @param {Item} item */
const headline = (item) => [code(userOf(item)), "needs" in item ? [" needs ", need(item)] : [" connecting ", wayIn(item)]];

/** @param {AbortSignal} signal @returns {Page} */
export function refusalsPage(signal) {
  const [facts, body] = [h("span", { class: "facts" }), h("div", { class: "stack" })];
  return directoryPage(signal, {
    list: {
      label: "Refusals",
      kind: "refusal-rows",
      rowHeight: 58,
      key: keyOf,
      cells: (item) => [h("div", {}, h("div", {}, headline(item)), h("small", {}, occurrence(item))), state(item)],
    },
    tools: button("Ask beforehand", openQuestion),
    load: () => load(signal),
    searched: keyOf,
    none: () => empty("refusals", "Nothing has been refused", "A call that fails with 2035 appears here, with its cause and its fix."),
    unchosen: (key) => key && empty("refusals", "This refusal is no longer remembered"),
    details(item, view) {
      // A program that keeps trying changes the count, which must not disturb someone copying the fix.
      refresh(view, keyOf(item), () => [heading([code(userOf(item)), "needs" in item ? " was refused" : [" connecting ", wayIn(item)]], facts), body]);
      refresh(facts, item, () => [state(item), muted(occurrence(item))]);
      refresh(body, { ...item, time: 0, count: 0, pid: 0 }, () => ("needs" in item ? callView(item) : admissionView(item)));
    },
  });
}
