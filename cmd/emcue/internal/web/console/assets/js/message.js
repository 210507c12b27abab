// Shows a decoded message.
/** @import { Body, Child, Field, Message, Summary } from "./types.js" */
import { fill, h } from "./dom.js";
import { bytesOf, isUnset, size } from "./format.js";
import { badge, callout, code, copyButton, muted, tabs } from "./parts.js";

const MAX_DUMPED_BYTES = 16 * 1024;
const MAX_JSON_INDENT = 20;

/** @param {number[]} bytes */
function hexDump(bytes) {
  const lines = [];
  for (let at = 0; at < Math.min(bytes.length, MAX_DUMPED_BYTES); at += 16) {
    const row = bytes.slice(at, at + 16);
    const pairs = row.map((byte) => byte.toString(16).toUpperCase().padStart(2, "0")).join(" ");
    lines.push(
      `${at.toString(16).padStart(6, "0")}  ${pairs.padEnd(47)}  ${row.map((byte) => (byte >= 32 && byte < 127 ? String.fromCharCode(byte) : "·")).join("")}`,
    );
  }
  return lines.join("\n");
}

/** Indents JSON by its tokens, since parsing would round big numbers and drop repeated keys. Gives "" for other text. @param {string} text */
function indentedJSON(text) {
  try {
    if (typeof JSON.parse(text) !== "object") return "";
  } catch {
    return "";
  }
  let depth = 0;
  const newLine = () => `\n${"  ".repeat(Math.min(depth, MAX_JSON_INDENT))}`;
  return text.replace(/"(?:[^"\\]|\\.)*"|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/g, (token) => {
    if (token === "{" || token === "[") depth++;
    if (token === "}" || token === "]") depth--;
    if (token === "{" || token === "[" || token === ",") return token + newLine();
    if (token === "}" || token === "]") return newLine() + token;
    return token === ":" ? ": " : token.trim();
  });
}

/** @param {Body} body @param {Child} extra */
function bodyView(body, extra) {
  const block = (/** @type {string} */ text, kind = "body") => h("pre", { class: kind, tabindex: 0 }, text);
  const shown = body.hex ? Math.min(body.shown, MAX_DUMPED_BYTES) : body.shown;
  const { text = "", hex = "" } = body;
  const json = indentedJSON(text);
  const facts = [body.format || "no format", !hex && `CCSID ${body.ccsid}`, size(body.length)].filter(Boolean).join(" · ");
  return h(
    "section",
    { class: "section" },
    h("header", {}, h("h3", {}, "Body"), muted(facts), h("div", { class: "actions" }, body.length > 0 && copyButton(text || hex), extra)),
    json && tabs("Body as", { JSON: (panel) => fill(panel, block(json)), Text: (panel) => fill(panel, block(text)) }),
    !json && body.length > 0 && (hex ? block(hexDump(bytesOf(hex)), "body dump") : block(text)),
    shown < body.length && h("p", { class: "muted" }, `The first ${size(shown)} of ${size(body.length)} are shown.`),
  );
}

/** @param {Field[]} fields @returns {HTMLElement} */
function fieldList(fields) {
  return h(
    "dl",
    { class: "fields" },
    fields.map(({ name, value, meaning, members }) => {
      const content = members ? fieldList(members) : [isUnset(value) ? muted("–") : code(value), meaning && h("span", { class: "meaning" }, meaning)];
      return h("div", { class: members && "group" }, h("dt", {}, name), h("dd", {}, content));
    }),
  );
}

/** The body comes first and the MQMD last, in the order in which people look. @param {Message} message @param {Child} [actions] */
export function messageView({ sections, body, problems = [] }, actions, descriptorOpen = true) {
  const ordered = [...sections.slice(1), ...sections.slice(0, 1)];
  return h(
    "div",
    { class: "message" },
    problems.map((problem) => callout("warn", problem)),
    body ? bodyView(body, actions) : actions && h("div", { class: "actions" }, actions),
    ordered.map(({ name, title, fields }) =>
      h("details", { open: descriptorOpen || name !== "MQMD" }, h("summary", {}, title, name.startsWith("MQ") && badge(name)), fieldList(fields)),
    ),
  );
}

/** One line for a list. @param {Summary} summary */
export function preview({ note, preview: text, binary, length }) {
  const line = binary ? text.replace(/../g, "$& ") : text.replace(/[ \t\r\n]+/g, " ");
  return [note && badge(note, "bad"), length === 0 ? muted("empty") : h("code", { class: binary ? "muted" : undefined }, line)];
}
