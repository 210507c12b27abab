// The form that puts or publishes a message.
import { post } from "./api.js";
import { fill, h, set } from "./dom.js";
import { icon } from "./icons.js";
import { callout, code, drawer, form, labelled, muted, select, submitButton, textInput } from "./parts.js";

/** @param {string} text One name=value on each line. */
function propertiesIn(text) {
  return text
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => {
      const equals = line.indexOf("=");
      if (equals < 0) throw new Error(`The property "${line}" has no value. Write name=value.`);
      return [line.slice(0, equals).trim(), line.slice(equals + 1)];
    });
}

/** @param {HTMLInputElement} input */
const numberIn = (input) => (input.value === "" ? undefined : input.valueAsNumber);

/** @param {boolean} publish */
export function composer(publish, destination = "") {
  const kind = select({ queue: "Queue", topic: "Topic" });
  const to = textInput(undefined, true);
  const body = h("textarea", { rows: 7, spellcheck: "false" });
  const retain = h("input", { type: "checkbox" });
  const retainLabel = h("label", { class: "check" }, retain, "Retain");
  const persistence = select({ "": "The default", yes: "Persistent", no: "Not persistent" });
  const priority = h("input", { type: "number", min: 0, max: 9, placeholder: "The default" });
  const expiry = h("input", { type: "number", min: 1, max: 200_000_000, placeholder: "Never" });
  const [correlId, replyTo] = [textInput("Text, or 48 hex digits"), textInput()];
  const properties = h("textarea", { rows: 3, spellcheck: "false", placeholder: "region=north" });
  const submit = submitButton();

  const publishing = () => kind.value === "topic";
  function adapt() {
    retainLabel.hidden = !publishing();
    set(to, { placeholder: publishing() ? "dev/prices/apples" : "DEV.QUEUE.1" });
    fill(submit, icon("send"), publishing() ? "Publish" : "Put");
  }
  kind.value = publish ? "topic" : "queue";
  kind.addEventListener("change", adapt);
  to.value = destination;
  set(body, { autofocus: destination !== "" });
  adapt();

  async function send() {
    const message = {
      publish: publishing(),
      to: publishing() ? to.value : to.value.trim(),
      body: body.value,
      retain: retain.checked,
      persistent: persistence.value === "" ? undefined : persistence.value === "yes",
      priority: numberIn(priority),
      expirySeconds: numberIn(expiry),
      correlId: correlId.value,
      replyTo: replyTo.value.trim(),
      properties: propertiesIn(properties.value),
    };
    /** @type {{msgId: string, unheard: boolean, warning?: string}} */
    const { msgId, unheard, warning } = await post("send", message);
    const done = [message.publish ? "Published to " : "Put to ", code(message.to), "."];
    if (unheard)
      return callout(
        message.retain ? "good" : "warn",
        done,
        message.retain ? " It is retained for later subscribers." : " No subscription matched, so nobody got it.",
      );
    return callout(warning ? "warn" : "good", h("p", {}, done, " ", warning), !message.publish && h("p", {}, muted(["MsgId ", code(msgId)])));
  }

  return form(
    "compose",
    send,
    h("div", { class: "destination" }, labelled("Send to", kind), labelled("Name or topic string", to)),
    labelled("Body", body, "Sent as MQSTR, in UTF-8."),
    h(
      "details",
      {},
      h("summary", {}, "Descriptor and properties"),
      h("div", { class: "across" }, labelled("Persistence", persistence), labelled("Priority", priority), labelled("Expiry in seconds", expiry)),
      h("div", { class: "across" }, labelled("CorrelId", correlId), labelled("Reply-to queue", replyTo)),
      labelled("Properties", properties, "One name=value on each line. Values are strings."),
    ),
    h("div", { class: "actions" }, submit, retainLabel, muted([h("kbd", {}, "Ctrl"), " ", h("kbd", {}, "Enter")])),
  );
}

/** @param {boolean} publish @param {string} destination */
export const openComposer = (publish, destination) => drawer(publish ? "Publish a message" : "Put a message", composer(publish, destination));
