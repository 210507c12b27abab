// Runs MQSC, and keeps what it printed.
/** @import { Page, RanCommand } from "../types.js" */
import { runScript } from "../api.js";
import { h } from "../dom.js";
import { counted, size } from "../format.js";
import { icon } from "../icons.js";
import { callout, code, form, muted, submitButton } from "../parts.js";

const EXAMPLES = ["DISPLAY QMSTATUS ALL", "DISPLAY QLOCAL(*) WHERE(CURDEPTH GT 0)", "DISPLAY CHSTATUS(*)", "DEFINE QLOCAL(ORDERS) DEFPSIST(YES)"];
const KEPT_COMMANDS = 200;

// These outlast the page, but are never stored: a command may hold a secret.
const script = h("textarea", {
  rows: 5,
  spellcheck: "false",
  autocapitalize: "off",
  "aria-label": "MQSC commands",
  placeholder: "One command on each line. End a line with + to continue it.",
  required: true,
});
const transcript = h("div", { class: "transcript" });
/** @type {string[]} */ const earlier = [];
let recalled = 0;

/** @param {KeyboardEvent} event */
function recall(event) {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (
    !step ||
    script.value !== (earlier[recalled] ?? "") ||
    script.value.slice(...(step < 0 ? [0, script.selectionStart] : [script.selectionEnd])).includes("\n")
  )
    return;
  event.preventDefault();
  recalled = Math.max(0, Math.min(earlier.length, recalled + step));
  script.value = earlier[recalled] ?? "";
}
script.addEventListener("keydown", recall);

/** @param {RanCommand} ran */
const entry = ({ command, failed, response, omitted }) =>
  h(
    "article",
    { class: failed ? "card failed" : "card" },
    h("header", {}, h("span", { role: "img", "aria-label": failed ? "Failed" : "Done" }, icon(failed ? "cross" : "check")), code(command)),
    h("pre", { tabindex: 0 }, response.trimEnd()),
    omitted !== undefined && h("p", { class: "muted" }, `${size(omitted)} more were left out. Narrow the command, or use runmqsc.`),
  );

async function run() {
  const ran = await runScript(script.value);
  const failures = ran.filter(({ failed }) => failed);
  recalled = earlier.push(script.value);
  // What failed stays, to be corrected.
  if (failures.length === 0) script.value = "";
  else recalled--;
  const shown = ran.length > KEPT_COMMANDS && failures.length > 0 ? failures : ran;
  transcript.prepend(...shown.slice(0, KEPT_COMMANDS).map(entry));
  while (transcript.children.length > KEPT_COMMANDS) transcript.lastElementChild?.remove();
  const summary = `${counted(ran.length, "command")} read, ${failures.length || "none"} failed.`;
  return ran.length === 1 ? h("span", { class: "unseen" }, summary) : callout(failures.length > 0 ? "warn" : "good", summary);
}

/** @returns {Page} */
export function mqscPage() {
  const example = (/** @type {string} */ text) => {
    const click = () => {
      script.value = text;
      script.focus();
    };
    return h("button", { type: "button", class: "example", click }, code(text));
  };
  const keys = muted([h("kbd", {}, "Ctrl"), " ", h("kbd", {}, "Enter"), " runs, and ", h("kbd", {}, "↑"), " recalls"]);
  const editor = form("compose", run, script, h("div", { class: "actions" }, submitButton("Run"), keys));
  return {
    element: h("div", { class: "sheet narrow" }, h("h1", {}, "MQSC"), h("div", { class: "actions" }, EXAMPLES.map(example)), editor, transcript),
    show() {},
  };
}
