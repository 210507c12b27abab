// Asks whether a user's call would be allowed, before it is made.
/** @import { Forecast } from "../types.js" */
import { get } from "../api.js";
import { h } from "../dom.js";
import { callout, code, drawer, form, labelled, select, submitButton, textInput } from "../parts.js";
import { fixView, walk } from "./explanation.js";

/** @type {Record<string, string>} */
const ACTIONS = { sub: "subscribe to", pub: "publish to", put: "put to", get: "get from" };

export function openQuestion() {
  const [user, action, target] = [textInput("alice", true), select(ACTIONS), textInput("Topic string or queue", true)];
  const answer = h("div", { class: "stack" });
  const ask = async () => {
    answer.replaceChildren();
    /** @type {Forecast} */
    const f = await get("forecast", { user: user.value.trim(), action: action.value, target: target.value });
    const call = [code(f.user), f.allowed ? " may " : " cannot ", ACTIONS[action.value], " ", code(f.target)];
    const steps = f.checks[0]?.administrator ? h("p", {}, "An administrator needs no grant.") : f.checks.map(walk);
    const obstacle = f.obstacle && callout("warn", `Whatever is granted, the call fails with ${f.obstacle.reason}: ${f.obstacle.text}`);
    answer.append(
      h(
        "div",
        { class: "stack" },
        obstacle,
        steps,
        fixView(f.fix, () => question.requestSubmit()),
      ),
    );
    return f.allowed ? callout("good", h("strong", {}, "Yes: "), call, ".") : callout("bad", h("strong", {}, "No: "), call, ` (reason ${f.reason}).`);
  };
  user.autofocus = true;
  const question = form(
    "compose",
    ask,
    h("div", { class: "across" }, labelled("User", user), labelled("Wants to", action), labelled("Target", target)),
    h("div", { class: "actions" }, submitButton("Ask")),
  );
  drawer("Would a call be allowed?", question, answer);
}
