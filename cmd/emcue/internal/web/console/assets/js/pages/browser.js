// The messages on a queue, a page at a time. Nothing here removes one.
/** @import { Message, Summary } from "../types.js" */
import { address, get } from "../api.js";
import { depths } from "../depths.js";
import { fill, h, refresh } from "../dom.js";
import { number, putMoment, size } from "../format.js";
import { List } from "../list.js";
import { messageView, preview } from "../message.js";
import { button, code, drawer, empty, failure, muted } from "../parts.js";
import { poll, successiveSignals } from "../poll.js";

const PAGE_LENGTH = 100;

/** @param {string} queue @param {string} token */
function openMessage(queue, token) {
  const content = h("div");
  const asHeader = h("input", { type: "checkbox", change: load });
  const choice = h("label", { class: "check" }, asHeader, "Show properties in an MQRFH2, as an older program gets them");
  /** @type {typeof failure} */
  const fail = (problem) => {
    choice.remove();
    return failure(problem);
  };
  async function load() {
    const query = { queue, token, properties: asHeader.checked ? "rfh2" : "" };
    const download = h("a", { class: "button", href: address("data", query), download: "message.bin" }, "Download");
    fill(content, await get("message", query).then((/** @type {Message} */ message) => messageView(message, download), fail));
  }
  drawer(`Message on ${queue}`, content, choice);
  load();
}

/** @param {HTMLElement} panel @param {string} queue @param {AbortSignal} signal */
export function showMessages(panel, queue, signal) {
  /** @type {List<Summary & {place: number}>} */
  const list = new List({
    label: "Messages",
    kind: "message-rows",
    columns: [{ title: "#", numeric: true }, { title: "Put at" }, { title: "Format" }, { title: "Size", numeric: true }, { title: "Content" }],
    key: (message) => message.token,
    cells: (m) => [muted(number(m.place)), putMoment(m), m.kind ? code(m.kind) : muted("none"), size(m.length), preview(m)],
    open: (message) => openMessage(queue, message.token),
  });
  const [trouble, pager] = [h("div"), h("div", { class: "pager" })];
  const nextSignal = successiveSignals(signal);
  fill(panel, trouble, list.element, pager);

  /** @param {number} skip */
  function turnTo(skip) {
    const pageSignal = nextSignal();
    let browsedAt = "";
    const update = async () => {
      // A browse reads each message, so it is repeated only when the queue has changed.
      const state = JSON.stringify(depths.byName.get(queue));
      if (state === browsedAt) return;
      /** @type {{messages: Summary[], more: boolean}} */
      const { messages, more } = await get("messages", { queue, skip: String(skip) }, pageSignal);
      browsedAt = state;
      if (messages.length === 0 && skip > 0) return turnTo(0);
      refresh(trouble, null, () => null);
      list.element.hidden = false;
      list.show(
        messages.map((message, i) => ({ ...message, place: skip + i + 1 })),
        () => empty("inbox", "No messages", "They appear here as they arrive, until a program gets them."),
      );
      refresh(
        pager,
        [skip, messages.length, more],
        () =>
          (more || skip > 0) && [
            muted(`${number(skip + 1)} to ${number(skip + messages.length)}`),
            skip > 0 && button("Previous", () => turnTo(skip - PAGE_LENGTH)),
            more && button("Next", () => turnTo(skip + PAGE_LENGTH)),
          ],
      );
    };
    list.viewport.scrollTop = 0;
    poll(pageSignal, 500, update, (problem) => {
      list.element.hidden = true;
      refresh(trouble, problem.message, () => [
        failure(problem),
        h(
          "p",
          {},
          button("Try again", () => turnTo(0)),
        ),
      ]);
    });
  }
  turnTo(0);
}
