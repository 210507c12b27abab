// Sends messages, and listens to a topic beside that.
/** @import { Heard, Page } from "../types.js" */
import { address, request } from "../api.js";
import { composer } from "../compose.js";
import { fill, h } from "../dom.js";
import { counted, putMoment, size } from "../format.js";
import { List } from "../list.js";
import { messageView, preview } from "../message.js";
import { code, drawer, empty, failure, form, labelled, muted, submitButton, textInput } from "../parts.js";
import { successiveSignals } from "../poll.js";

const KEPT_PUBLICATIONS = 500;

/** @param {Response} response @returns {AsyncGenerator<Heard[]>} */
async function* batchesOf(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    yield lines.map((line) => JSON.parse(line));
  }
}

/** @param {AbortSignal} signal */
function listener(signal) {
  /** @type {List<Heard & {serial: number}>} */
  const list = new List({
    label: "Publications",
    kind: "heard-rows",
    columns: [{ title: "Put at" }, { title: "Topic" }, { title: "Size", numeric: true }, { title: "Content" }],
    key: (heard) => String(heard.serial),
    cells: ({ summary, topic = "" }) => (summary ? [putMoment(summary), code(topic), size(summary.length), preview(summary)] : []),
    open: ({ message }) => message && drawer("Publication", messageView(message)),
  });
  const [topic, toggle, state] = [textInput("dev/#", true), submitButton("Listen"), h("div", { class: "facts" })];
  const nextSignal = successiveSignals(signal);
  let listening = false;
  const setListening = (/** @type {boolean} */ on) => {
    listening = topic.readOnly = on;
    fill(toggle, on ? "Stop" : "Listen");
  };

  /** @param {Response} response */
  async function receive(response) {
    /** @type {(Heard & {serial: number})[]} */ const kept = [];
    let [received, skipped] = [0, 0];
    for await (const batch of batchesOf(response)) {
      for (const heard of batch) {
        if (heard.problem) throw new Error(heard.problem);
        skipped += heard.skipped ?? 0;
        if (heard.summary) kept.unshift({ ...heard, serial: ++received });
      }
      kept.splice(KEPT_PUBLICATIONS);
      list.show(kept, () => empty("subscriptions", "Waiting for a publication"));
      fill(
        state,
        h("span", { class: "state good" }, "Listening"),
        muted([counted(received + skipped, "publication"), skipped > 0 && `, of which ${skipped} came too fast to show`]),
      );
    }
    throw new Error("The queue manager ended the subscription.");
  }

  async function toggled() {
    const streamSignal = nextSignal();
    fill(state);
    if (listening) {
      setListening(false);
      return null;
    }
    const response = await request("POST", address("listen"), { topic: topic.value }, streamSignal);
    setListening(true);
    receive(response).catch((problem) => {
      if (streamSignal.aborted) return;
      setListening(false);
      fill(state, failure(problem));
    });
    return null;
  }

  const controls = form("compose", toggled, h("div", { class: "inline" }, labelled("Topic string, with # or + as wildcards", topic), toggle));
  list.show([], () => empty("subscriptions", "Watch publications arrive", "The subscription takes nothing from other subscribers, and ends when you leave."));
  return {
    element: h("section", { class: "card listener" }, h("h2", {}, "Listen"), controls, state, list.element),
    /** An address only fills in the topic, so that no link can subscribe. @param {string} text */
    offer(text) {
      if (listening) return;
      topic.value = text;
      toggle.focus();
    },
  };
}

/** @param {AbortSignal} signal @returns {Page} */
export function sendPage(signal) {
  const listen = listener(signal);
  const sender = h("section", { class: "card" }, h("h2", {}, "Put or publish"), composer(true));
  return {
    element: h("div", { class: "sheet" }, h("h1", {}, "Send"), h("div", { class: "pair" }, sender, listen.element)),
    show: (topic) => topic && listen.offer(topic),
  };
}
