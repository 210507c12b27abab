// Signs in, draws the frame, and shows the page that the address names.
/** @import { Page } from "./types.js" */
/** @import { IconName } from "./icons.js" */
import { get, server } from "./api.js";
import { depths } from "./depths.js";
import { fill, h, refresh, set } from "./dom.js";
import { icon } from "./icons.js";
import { listenForKeys, showKeys } from "./keys.js";
import { connectionsPage } from "./pages/connections.js";
import { mqscPage } from "./pages/mqsc.js";
import { queuesPage } from "./pages/queues.js";
import { refusalsPage, watchRefusals } from "./pages/refusals.js";
import { sendPage } from "./pages/send.js";
import { subscriptionsPage } from "./pages/subscriptions.js";
import { topicsPage } from "./pages/topics.js";
import { code, drawer, empty, failure, iconButton } from "./parts.js";
import { poll, successiveSignals } from "./poll.js";
import { currentRoute, href } from "./route.js";
import { brand, hasToken, signIn, signOut } from "./signin.js";
import { restoreTheme, switchTheme } from "./theme.js";

/** @typedef {{id: IconName, title: string, make: (signal: AbortSignal) => Page, restricted?: boolean}} Entry */

/** @type {[Entry, ...Entry[]]} */
const PAGES = [
  { id: "queues", title: "Queues", make: queuesPage },
  { id: "topics", title: "Topics", make: topicsPage, restricted: true },
  { id: "subscriptions", title: "Subscriptions", make: subscriptionsPage, restricted: true },
  { id: "connections", title: "Connections", make: connectionsPage },
  { id: "refusals", title: "Refusals", make: refusalsPage, restricted: true },
  { id: "send", title: "Send", make: sendPage },
  { id: "mqsc", title: "MQSC", make: mqscPage },
];

/** @param {string} title @returns {Page} */
function forAdministrators(title) {
  const notice = empty("refusals", "This page is for administrators", "They are the queue manager's owner and the members of the group ", code("mqm"), ".");
  return { element: h("div", { class: "sheet" }, h("h1", {}, title), notice), show() {} };
}

/** @param {HTMLElement} main @param {HTMLAnchorElement[]} links @param {AbortSignal} signal */
function followAddress(main, links, signal) {
  const nextSignal = successiveSignals(signal);
  /** @type {{entry: Entry, page: Page} | undefined} */ let shown;
  const follow = () => {
    const route = currentRoute();
    const entry = PAGES.find(({ id }) => id === route.page) ?? PAGES[0];
    if (shown?.entry !== entry) {
      const pageSignal = nextSignal();
      const lostFocus = main.contains(document.activeElement);
      for (const dialog of document.querySelectorAll("dialog")) dialog.close();
      shown = { entry, page: entry.restricted && !depths.administrator ? forAdministrators(entry.title) : entry.make(pageSignal) };
      fill(main, shown.page.element);
      if (lostFocus) main.focus();
      for (const [i, link] of links.entries()) set(link, { "aria-current": PAGES[i] === entry ? "page" : undefined });
      document.title = `${entry.title} · ${depths.queueManager} · emcue`;
    }
    shown.page.show(route.name);
  };
  addEventListener("hashchange", follow, { signal });
  follow();
}

/** @param {string} user @param {AbortSignal} signal */
function showConsole(user, signal) {
  const main = h("main", { tabindex: -1 });
  const [manager, outage, refusalCount] = [h("div", { class: "manager" }), h("div", { class: "outage" }), h("span", { class: "count" })];
  const links = PAGES.map(({ id, title }) => h("a", { href: href(id) }, icon(id), h("span", {}, title), id === "refusals" && refusalCount));
  const leave = () =>
    signOut().then(
      () => server.dispatchEvent(new Event("signedout")),
      (problem) => drawer("Sign out", failure(problem)),
    );
  const tools = [
    iconButton("theme", "Switch between light and dark", switchTheme),
    iconButton("keys", "Show the keys", showKeys),
    iconButton("leave", "Sign out", leave),
  ];
  fill(
    document.body,
    h("button", { type: "button", class: "button skip", click: () => main.focus() }, "Skip to the page"),
    h(
      "header",
      { class: "sidebar" },
      brand(),
      manager,
      h("nav", { "aria-label": "Pages" }, links),
      h("div", { class: "account" }, h("span", { title: user }, user), tools),
    ),
    main,
    outage,
  );

  const showState = (/** @type {Error | null} */ problem) => {
    refresh(manager, problem === null, () => [
      h("strong", {}, depths.queueManager),
      h("span", { class: problem ? "state bad" : "state good" }, problem ? "No answer" : "Running"),
    ]);
    refresh(outage, problem?.message ?? null, () => problem && failure(problem));
  };
  let begun = false;
  const sample = async () => {
    depths.record(await get("queues", {}, signal), Date.now());
    showState(null);
    if (begun) return;
    begun = true;
    followAddress(main, links, signal);
    if (depths.administrator) watchRefusals(signal, (standing) => fill(refusalCount, standing > 0 && String(standing)));
  };
  poll(signal, 1000, sample, showState);
  listenForKeys(
    PAGES.map(({ id }) => id),
    signal,
  );
}

restoreTheme();
// Loading afresh leaves nothing of one user's for the next.
addEventListener("hashchange", () => hasToken() && location.reload());
const session = new AbortController();
const user = await signIn();
server.addEventListener(
  "signedout",
  () => {
    session.abort();
    location.reload();
  },
  { once: true },
);
showConsole(user, session.signal);
