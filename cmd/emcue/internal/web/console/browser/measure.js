// Prints what the page costs with few queues and with 10,000, as CPU time, which a busy machine disturbs least.
import { readFileSync } from "node:fs";
import { launchChromium, startQueueManager, visit } from "./harness.js";

const ROUNDS = 20;
const browser = await launchChromium();

async function measure(count) {
  const qm = await startQueueManager();
  const endings = [];
  await qm.mqsc(Array.from({ length: count }, (_, i) => `DEFINE QLOCAL(APP.ORDERS.${i})`).join("\n"));
  const page = await visit({ after: (ending) => endings.push(ending) }, browser, qm.link);
  await page.getByRole("row").nth(1).waitFor();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () => (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
  const cost = async (action) => {
    const before = await busy();
    await page.evaluate(action, ROUNDS);
    return Math.round((1000 * ((await busy()) - before)) / ROUNDS);
  };
  // Fields 14 and 15 are the process's CPU time, in ticks of 10 ms.
  const serverTime = () =>
    readFileSync(`/proc/${qm.pid}/stat`, "utf8")
      .split(" ")
      .slice(13, 15)
      .reduce((sum, ticks) => sum + 10 * ticks, 0);
  const serverBefore = serverTime();
  const costs = {
    "refresh ms": await cost(async (rounds) => {
      const [{ get }, { depths }] = await Promise.all([import("/console/assets/js/api.js"), import("/console/assets/js/depths.js")]);
      for (let i = 0; i < rounds; i++) depths.record(await get("queues"), Date.now());
    }),
    "its server ms": (serverTime() - serverBefore) / ROUNDS,
    "filter ms": await cost(async (rounds) => {
      const filter = document.querySelector("[type=search]");
      for (let i = 1; i <= rounds; i++) {
        filter.value = i % 2 ? "1" : "";
        filter.dispatchEvent(new Event("input"));
        await new Promise(requestAnimationFrame);
      }
    }),
    "scroll ms": await cost(async (rounds) => {
      const viewport = document.querySelector(".viewport");
      for (let i = 1; i <= rounds; i++) {
        viewport.scrollTop = (i % 2) * viewport.scrollHeight;
        await new Promise(requestAnimationFrame);
      }
    }),
    elements: await page.locator("body *").count(),
  };
  for (const ending of [...endings, qm.stop]) await ending();
  return costs;
}

console.table({ "100 queues": await measure(100), "10,000 queues": await measure(10_000) });
await browser.close();
