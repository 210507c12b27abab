// Starts a throwaway queue manager and a headless Chromium for the tests of one file.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const PATIENCE = 60_000;
const FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

export function launchChromium() {
  const onPath = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  const executablePath = process.env.CHROMIUM || onPath.find(existsSync);
  assert.ok(executablePath, "install chromium, or give its path in CHROMIUM");
  return chromium.launch({ executablePath, args: FLAGS, chromiumSandbox: process.getuid() !== 0 });
}

export async function startQueueManager() {
  const program = process.env.EMCUE;
  assert.ok(program, "run these tests with make test-console, or give the emcue program's path in EMCUE");
  const data = mkdtempSync(join(tmpdir(), "emcue-console-"));
  const env = { ...process.env, EMCUE_DATA: data };
  // The queue manager lasts as long as its command, which lasts until this process closes its input or dies.
  const server = spawn(
    program,
    ["run", "--name", "QM1", "--http", "127.0.0.1:0", "--", "sh", "-c", 'echo "$EMCUE_HTTP_URL $EMCUE_HTTP_TOKEN $EMCUE_DATA"; cat'],
    { env },
  );
  const exited = once(server, "exit");
  let log = "";
  server.stderr.on("data", (text) => {
    log += text;
  });
  const [line] = await Promise.race([once(createInterface(server.stdout), "line"), exited.then(() => [""])]);
  const [, url, token, home] = line.match(/^(\S+) (\S+) (.+)$/) ?? assert.fail(`emcue did not start: ${log}`);

  /** Calls the console's API as the owner. */
  async function api(name, body) {
    const headers = { Authorization: `Bearer ${token}`, "ibm-mq-rest-csrf-token": "", "Content-Type": "application/json" };
    const response = await fetch(`${url}/console/api/${name}`, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) });
    const answer = await response.json();
    assert.ok(response.ok, JSON.stringify(answer));
    return answer;
  }
  return {
    url,
    home,
    pid: server.pid,
    link: `${url}/#token=${token}`,
    api,
    async mqsc(script) {
      const { commands } = await api("mqsc", { script });
      assert.deepEqual(
        commands.filter(({ failed }) => failed),
        [],
      );
      return commands.map(({ response }) => response).join("");
    },
    addUser: (name, password) => execFileSync(program, ["user", "add", name], { env: { ...env, EMCUE_DATA: home }, input: `${password}\n` }),
    async stop() {
      server.stdin.end();
      await exited;
      rmSync(data, { recursive: true });
    },
  };
}

/** Opens an address with no cookies. The test fails if a script throws, breaks the page's policy or opens an alert. */
export async function visit(test, browser, address, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1360, height: 860 }, reducedMotion: "reduce", ...options });
  context.setDefaultTimeout(PATIENCE);
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()));
  page.on("dialog", (dialog) => {
    faults.push(`an alert: ${dialog.message()}`);
    dialog.dismiss();
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(address);
  return page;
}
