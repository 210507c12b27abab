// The console as a user meets it. Each test has objects of its own on one queue manager.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, before, test } from "node:test";
import { launchChromium, startQueueManager, visit } from "./harness.js";

let qm;
let browser;
before(async () => {
  [qm, browser] = await Promise.all([startQueueManager(), launchChromium()]);
});
after(() => Promise.all([qm?.stop(), browser?.close()]));

const goTo = (page, title) => page.getByRole("navigation").getByRole("link", { name: title }).click();
const button = (within, name) => within.getByRole("button", { name, exact: true });
const row = (page, list, text) => page.getByRole("grid", { name: list }).getByRole("row").filter({ hasText: text });
const shows = (within, text) => within.getByText(text).first().waitFor();

async function publish(page, topic, body) {
  await page.getByLabel("Name or topic string").fill(topic);
  await page.getByLabel("Body").fill(body);
  await button(page, "Publish").click();
}

test("a publication is seen to arrive, at a listener and on a subscriber's queue", async (t) => {
  await qm.mqsc("DEFINE QLOCAL(PRICES)\nDEFINE SUB(CACHE) TOPICSTR('price/#') DEST(PRICES)");
  const watcher = await visit(t, browser, qm.link);
  await row(watcher, "Queues", "PRICES").click();
  await shows(watcher, "No messages");
  assert.doesNotMatch(watcher.url(), /token/);

  const sender = await visit(t, browser, qm.link);
  await goTo(sender, "Send");
  await sender.getByLabel("as wildcards").fill("price/+");
  await button(sender, "Listen").click();
  await shows(sender, "Waiting for a publication");
  await sender.getByText("Descriptor and properties").click();
  await sender.getByLabel("Properties").fill("grower=Ann");
  await sender.getByLabel("Retain").check();
  await publish(sender, "price/apples", '{"pence":12345678901234567890}');
  await row(sender, "Publications", /price\/apples.*pence/).waitFor();

  await row(watcher, "Messages", "pence").click();
  const message = watcher.getByRole("dialog");
  await shows(message, "MQMT_DATAGRAM");
  assert.equal(await message.locator("pre").textContent(), '{\n  "pence": 12345678901234567890\n}');
  assert.match(await message.textContent(), /growerAnnstring/);
  await message.getByLabel("in an MQRFH2").check();
  await shows(message, "NameValueCCSID");
  await watcher.keyboard.press("Escape");
  await watcher.getByRole("img", { name: /^Depth since .*: at most 1$/ }).waitFor();

  await goTo(watcher, "Topics");
  const [withObject, without] = [/SYSTEM\.BASE\.TOPIC/, /^apples/].map((name) => watcher.getByRole("treeitem", { name }));
  await without.click();
  await shows(watcher.getByLabel("Details"), "12345678901234567890");
  const colour = (node) => node.evaluate((element) => getComputedStyle(element).color);
  assert.notEqual(await colour(without), await colour(withObject));
  await watcher.getByRole("link", { name: "CACHE" }).click();
  await shows(watcher, "The queue manager chose it");

  await button(sender, "Stop").click();
  await watcher.waitForFunction(() => !document.querySelector(".rows").textContent.includes("price/+"));
  await goTo(watcher, "Connections");
  await shows(watcher.getByLabel("Details"), "SYSTEM.ADMIN.COMMAND.QUEUE");
  await shows(watcher.getByLabel("Details"), /^INPUT_\w+$/);
});

test("a refusal shows its walk, and its fix lets the call succeed", async (t) => {
  qm.addUser("alice", "a long password");
  await qm.mqsc(`DEFINE TOPIC(SPORT) TOPICSTR('sport')
    SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('alice') AUTHADD(CONNECT)
    SET AUTHREC PROFILE(SPORT) OBJTYPE(TOPIC) PRINCIPAL('alice') AUTHADD(SUB)`);
  const alice = await visit(t, browser, `${qm.url}/#/refusals`);
  await alice.getByLabel("User").fill("alice");
  await alice.getByLabel("Password").fill("a long password");
  await alice.keyboard.press("Enter");
  await shows(alice, "This page is for administrators");
  await goTo(alice, "Send");
  await publish(alice, "sport/tennis/results", "6-4");
  await shows(alice.getByRole("alert"), "2035");

  const owner = await visit(t, browser, qm.link, { permissions: ["clipboard-read", "clipboard-write"] });
  await goTo(owner, "Refusals");
  await owner.getByRole("option", { name: /alice needs pub/ }).click();
  await button(owner, "Copy").click();
  assert.deepEqual(await owner.locator(".walk > ol > li").allTextContents(), [
    "(root)SYSTEM.BASE.TOPICno record for this user",
    "sportSPORTprincipal alice has sub",
    "tennisno topic object",
    "resultsstarts hereno topic object",
  ]);
  await button(owner, "Copied").waitFor();
  const [{ fix }, ...others] = (await qm.api("refusals")).refusals;
  assert.equal(await owner.evaluate(() => navigator.clipboard.readText()), `${fix.mqsc.join("\n")}\n`);
  assert.deepEqual(others, [], "the page itself must not be refused anything");
  await button(owner, "Apply the fix").click();
  await shows(owner, "This call would now be allowed");

  await button(alice, "Publish").click();
  await shows(alice.getByRole("status"), "Published to");

  await button(owner, "Ask beforehand").click();
  await owner.getByLabel("User", { exact: true }).fill("alice");
  await owner.getByLabel("Wants to").selectOption("pub");
  await owner.getByLabel("Target").fill("sport/golf");
  await button(owner, "Ask").click();
  await shows(owner.getByRole("dialog").getByRole("alert"), "alice cannot publish to sport/golf");

  await button(alice, "Sign out").click();
  await button(alice, "Sign in").waitFor();
});

test("a message that has gone is said to have, with nothing left to choose", async (t) => {
  await qm.mqsc("DEFINE QLOCAL(BRIEF)");
  await qm.api("send", { to: "BRIEF", body: "soon gone" });
  const page = await visit(t, browser, qm.link);
  await row(page, "Queues", "BRIEF").click();
  await row(page, "Messages", "soon gone").click();
  await shows(page.getByRole("dialog"), "MQMT_DATAGRAM");
  await qm.mqsc("CLEAR QLOCAL(BRIEF)");
  await page.getByLabel("in an MQRFH2").click();
  await shows(page.getByRole("dialog"), "no longer on the queue");
  assert.equal(await page.getByLabel("in an MQRFH2").count(), 0);
});

test("markup, escapes and bidi controls stay text", async (t) => {
  const markup = "<img src=x onerror=alert(1)><script>alert(2)</script>";
  const text = `${markup}\x1b[2J\u202eab`;
  const spelled = `${markup}\\x1B[2J\\u{202E}ab`;
  const hex = (value) => `X'${Buffer.from(value).toString("hex")}'`;
  await qm.mqsc(`DEFINE QLOCAL(ODD) DESCR(${hex(text)})\nDEFINE SUB(${hex(text)}) TOPICSTR(${hex(`odd/${text}`)}) DEST(ODD)`);
  await qm.api("send", { publish: true, retain: true, to: `odd/${text}`, body: text, properties: [["note", text]] });
  const page = await visit(t, browser, qm.link);
  const staysText = async (within, expected = spelled) => {
    await shows(within, expected);
    assert.equal(await page.locator("body :is(script, img:not(.brand img))").count(), 0);
    for (const control of "\x1b\u202e") assert.ok(!(await page.locator("body").textContent()).includes(control));
  };

  await row(page, "Queues", "ODD").click();
  await staysText(row(page, "Messages", "MQSTR"));
  await row(page, "Messages", "MQSTR").click();
  await staysText(page.getByRole("dialog").locator("pre"));
  await staysText(page.getByRole("dialog").locator("dl").first());
  await page.keyboard.press("Escape");
  await page.getByRole("tab", { name: "Attributes" }).click();
  await staysText(page.getByRole("tabpanel"));
  await goTo(page, "Subscriptions");
  await row(page, "Subscriptions", "onerror").click();
  await staysText(page.getByLabel("Details").getByRole("heading", { level: 2 }));
  await page.getByLabel("Details").getByRole("link", { name: "odd/" }).click();
  await staysText(page.getByLabel("Details").locator("pre"));
  await goTo(page, "MQSC");
  await page.getByLabel("MQSC commands").fill("DISPLAY QLOCAL(ODD) DESCR");
  await button(page, "Run").click();
  await staysText(page.getByRole("article"), markup);
  await page.goto(`${qm.url}/#/queues/${encodeURIComponent(text)}`);
  await staysText(page.getByLabel("Details"));
});

test("everything can be done by keyboard", async (t) => {
  await qm.mqsc("DEFINE QLOCAL(KEYS.A)\nDEFINE QLOCAL(KEYS.B)\nDEFINE TOPIC(LEAF) TOPICSTR('zz/twig/leaf')");
  const page = await visit(t, browser, qm.link);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const tabTo = async (target) => {
    await target.waitFor();
    for (let presses = 0; !(await target.evaluate((element) => element === document.activeElement)); presses++) {
      assert.ok(presses < 20, "Tab does not reach it");
      await press("Tab");
    }
    assert.equal(await target.evaluate((element) => getComputedStyle(element).outlineStyle), "solid");
  };
  const current = () => page.evaluate(() => document.getElementById(document.activeElement.getAttribute("aria-activedescendant")).textContent);

  await page.getByRole("grid", { name: "Queues" }).waitFor();
  await press("/");
  await page.keyboard.type("keys.");
  await press("ArrowDown", "ArrowDown");
  assert.match(await current(), /^KEYS\.B/);
  await tabTo(button(page, "Put a message"));
  await press("Enter");
  await page.keyboard.type("typed 1 / ?");
  await press("Control+Enter");
  await shows(page.getByRole("dialog"), "Put to KEYS.B");
  await press("Escape");
  await row(page, "Messages", "typed 1 / ?").waitFor();
  await tabTo(page.getByRole("grid", { name: "Messages" }));
  await press("ArrowDown", "Enter");
  await shows(page.getByRole("dialog"), "Message descriptor");
  await press("Escape", "2");

  await page.getByRole("treeitem", { name: "leaf" }).waitFor();
  await press("/", "ArrowDown", "End", "ArrowLeft", "ArrowLeft");
  await page.getByRole("treeitem", { name: "twig", expanded: false, selected: true }).waitFor();
  assert.equal(await page.getByRole("treeitem", { name: "leaf" }).count(), 0);
  await press("ArrowRight", "ArrowRight");
  assert.equal(await current(), "leafLEAF");

  await press("7");
  await page.getByLabel("MQSC commands").waitFor();
  await press("/");
  await page.keyboard.type("dis ql(KEYS.B) curdepth");
  await press("Control+Enter");
  await shows(page, "CURDEPTH(1)");
  await press("ArrowUp");
  assert.equal(await page.getByLabel("MQSC commands").inputValue(), "dis ql(KEYS.B) curdepth");
});

test("light and dark follow the system until the user chooses, and a narrow window needs no sideways scrolling", async (t) => {
  const page = await visit(t, browser, qm.link, { colorScheme: "dark", viewport: { width: 380, height: 800 } });
  const isDark = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)) < 128);
  for (const title of ["Queues", "Topics", "Subscriptions", "Connections", "Refusals", "Send", "MQSC"]) {
    await goTo(page, title);
    await page.getByRole("heading", { name: title, level: 1 }).waitFor();
    assert.ok(await page.getByRole("main").evaluate((main) => main.scrollWidth <= window.innerWidth), title);
  }
  assert.equal(await isDark(), true);
  await button(page, "Switch between light and dark").click();
  await page.reload();
  await page.getByRole("navigation").waitFor();
  assert.equal(await isDark(), false);
});

test("a page from another origin can do nothing, though the owner is signed in", async (t) => {
  // Another port of the same host is the hardest case, since the browser sends it the same cookies.
  const other = createServer((_, response) => response.setHeader("Content-Type", "text/html").end("<title>other</title><body>")).listen(0, "127.0.0.1");
  t.after(() => other.close().closeAllConnections());
  await once(other, "listening");
  const own = await visit(t, browser, qm.link);
  await own.getByRole("navigation").waitFor();
  const otherSite = await own.context().newPage();
  await otherSite.goto(`http://127.0.0.1:${other.address().port}/`);

  const attempt = async ([url, queue]) => {
    const body = JSON.stringify({ script: `DEFINE QLOCAL(${queue})` });
    const headers = { "ibm-mq-rest-csrf-token": "", "Content-Type": "application/json" };
    const status = (path, options) =>
      fetch(`${url}/console/api/${path}`, { credentials: "include", ...options }).then(
        (response) => response.status,
        () => 0,
      );
    return [await status("queues"), await status("mqsc", { method: "POST", body, headers }), await status("mqsc", { method: "POST", body, mode: "no-cors" })];
  };
  assert.deepEqual(await own.evaluate(attempt, [qm.url, "BY.OWNER"]), [200, 200, 400]);
  assert.deepEqual(await otherSite.evaluate(attempt, [qm.url, "BY.STRANGER"]), [0, 0, 0]);

  await otherSite.evaluate((src) => new Promise((onload) => document.body.append(Object.assign(document.createElement("iframe"), { src, onload }))), qm.url);
  assert.match(otherSite.frames()[1].url(), /^chrome-error:/);
  const answered = otherSite.waitForResponse(`${qm.url}/console/api/mqsc`);
  await otherSite.evaluate((action) => {
    const form = Object.assign(document.createElement("form"), { action, method: "post", enctype: "text/plain" });
    form.append(Object.assign(document.createElement("input"), { name: '{"script":"DEFINE QLOCAL(BY.FORM)\\n*', value: '"}' }));
    document.body.append(form);
    form.submit();
  }, `${qm.url}/console/api/mqsc`);
  assert.equal((await answered).status(), 403);
  assert.deepEqual((await qm.mqsc("DISPLAY QLOCAL(BY.*)")).match(/BY\.\w+/g), ["BY.OWNER"]);
});

test("with 10,000 queues, 10,000 topics and a big message, only what is in view is drawn", async (t) => {
  const big = await startQueueManager();
  const page = await visit(t, browser, "about:blank");
  t.after(() => big.stop());
  const numbers = Array.from({ length: 10_000 }, (_, i) => String(i).padStart(4, "0"));
  await big.mqsc(numbers.map((n) => `DEF QL(Q.${n})\nDEF TOPIC(T.${n}) TOPICSTR('t/${n.slice(0, 1)}/${n}')`).join("\n"));
  await big.api("send", { to: "Q.7777", body: "x".repeat(4_000_000) });
  const staysSmall = async () => assert.ok((await page.locator("body *").count()) < 1500);

  await page.goto(big.link);
  await row(page, "Queues", "Q.0000").click();
  await page.keyboard.press("End");
  await page.getByRole("heading", { name: "Q.9999" }).waitFor();
  await staysSmall();
  await page.getByLabel("Filter queues").fill("q.*777");
  await shows(page, /^19 of 10,0\d\d$/);
  await page.getByLabel("Filter queues").fill("");
  await button(page, "Depth").click();
  await page.getByRole("grid", { name: "Queues" }).press("Home");
  await row(page, "Messages", "3.8 MiB").click();
  await shows(page, "The first 64.0 KiB of 3.8 MiB are shown.");

  await page.goto(`${big.url}/#/topics/${encodeURIComponent("t/9/9876")}`);
  await page.getByRole("treeitem", { name: "T.9876", selected: true }).waitFor();
  await page.getByLabel("Filter topics").fill("t/");
  await shows(page, /^10,012 of /);
  await staysSmall();
});
