// Draws how an authority check was decided, and its fix.
/** @import { AuthorityRecord, Check, Child, Explanation, Fix } from "../types.js" */
import { runScript } from "../api.js";
import { fill, h } from "../dom.js";
import { icon } from "../icons.js";
import { badge, callout, code, copyButton, form, muted, section, submitButton, tabs } from "../parts.js";

/** A topic string can have thousands of levels. Below this many, only those with an object are drawn. */
const MAX_LEVELS = 12;

/** @param {Explanation} e @returns {Child} */
export function need(e) {
  if (!e.needs?.length) return "to be an administrator";
  const kind = e.objectType === "qmgr" ? "queue manager" : e.objectType;
  return [h("strong", {}, e.needs.join(" and ")), e.object ? [` on the ${kind} `, code(e.object)] : [" on the topic ", code(e.topic ?? "")]];
}

/** @param {AuthorityRecord} r @param {string} object */
const recordLine = (r, object) =>
  h(
    "li",
    {},
    `${r.entityType} `,
    code(r.entity),
    " has ",
    h("strong", {}, r.authorities?.join(" ") || "none"),
    r.profile !== object && r.objectType !== "qmgr" && [" through ", code(r.profile)],
    r.hiddenBy && [", hidden by ", code(r.hiddenBy)],
  );

/** @param {Child} place @param {Check | undefined} check @param {Child} otherwise @param {number} depth */
function step(place, check, otherwise, depth) {
  const verdict = check && (check.grants ? "grants" : "refuses");
  const records = check?.records?.length
    ? h(
        "ul",
        {},
        check.records.map((record) => recordLine(record, check.object)),
      )
    : muted("no record for this user");
  const element = h(
    "li",
    { class: verdict ?? "implied" },
    h(
      "div",
      { class: "place" },
      h("span", { class: "dot", role: verdict && "img", "aria-label": verdict }, check && icon(check.grants ? "check" : "cross")),
      h("div", {}, place),
    ),
    h("div", { class: "finding" }, check ? records : otherwise),
  );
  element.style.setProperty("--depth", String(Math.min(depth, MAX_LEVELS)));
  return element;
}

/** From the root down to the topic string. The check went the other way. @param {Explanation} e */
function topicSteps({ topic = "", checked, allowed }) {
  const checks = new Map((checked ?? []).map((check) => [check.topic ?? "", check]));
  const levels = [topic];
  for (let at = topic; at !== ""; levels.push(at)) at = at.slice(0, Math.max(0, at.lastIndexOf("/")));
  const grantedAt = allowed ? (checked?.at(-1)?.topic ?? "").length : 0;
  return levels
    .reverse()
    .filter((level, i) => i < MAX_LEVELS || level === topic || checks.has(level))
    .map((level, depth, drawn) => {
      const [check, above] = [checks.get(level), drawn[depth - 1]];
      const name = level === "" ? h("em", {}, "(root)") : code(above ? level.slice(above.length + 1) : level);
      const place = [name, check && h("span", { class: "object" }, check.object), level === topic && badge("starts here")];
      return step(place, check, level.length < grantedAt ? "not reached" : "no topic object", depth);
    });
}

/** @param {Explanation} e */
export function walk(e) {
  const onTopic = !e.object && Boolean(e.needs?.length);
  const steps = onTopic ? topicSteps(e) : (e.checked ?? []).map((check) => step(code(check.object), check, null, 0));
  const lacks = !e.allowed && e.missing?.length !== e.needs?.length && e.missing?.join(" and ");
  return [
    h(
      "div",
      { class: "card walk" },
      h("header", {}, h("div", {}, "Needs ", need(e)), e.allowed ? badge("granted", "good") : badge(lacks ? `lacks ${lacks}` : "refused", "bad")),
      steps.length > 0 && h("ol", { "aria-label": onTopic ? "The walk up the topic tree, from its top" : "What was checked" }, steps),
      onTopic && h("footer", { class: "muted" }, "The check walks up from the topic string, and stops at the first topic object that grants."),
    ),
    e.mistakes?.map(({ text }) => callout("warn", h("strong", {}, "Likely mistake: "), text)),
  ];
}

/** @param {Fix | undefined} fix @param {() => void} [applied] */
export function fixView(fix, applied) {
  if (!fix) return null;
  const warning = fix.warning && callout("warn", fix.warning);
  const script = fix.mqsc?.join("\n");
  if (!script) return warning;
  const commands = (/** @type {string} */ text) => (/** @type {HTMLElement} */ panel) =>
    fill(
      panel,
      h(
        "div",
        { class: "commands" },
        h(
          "div",
          {},
          text.split("\n").map((line) => h("pre", {}, line)),
        ),
        copyButton(`${text}\n`),
      ),
    );
  const apply = async () => {
    const failed = (await runScript(script, true)).find((ran) => ran.failed);
    if (failed) throw new Error(`${failed.command}\n${failed.response}`);
    applied?.();
    return callout("good", "The fix has been applied.");
  };
  return section(
    "The narrowest fix",
    warning,
    tabs("The fix in", { MQSC: commands(script), ...(fix.shell?.length ? { Shell: commands(fix.shell.join("\n")) } : {}) }),
    form(
      "apply",
      apply,
      h(
        "div",
        { class: "actions" },
        submitButton(icon("check"), "Apply the fix"),
        fix.opens && muted(["It opens ", code(fix.opens), " and the topics below it."]),
      ),
    ),
  );
}
