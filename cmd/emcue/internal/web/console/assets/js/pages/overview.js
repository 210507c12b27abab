// The whole queue manager, shown while no queue is chosen.
/** @import { Queue } from "../types.js" */
import { depths } from "../depths.js";
import { h, refresh } from "../dom.js";
import { compact, number } from "../format.js";
import { empty, heading, link, muted, section, table, tiles } from "../parts.js";
import { fullness, meter, queueState, trafficCharts } from "./queue.js";

const FULLEST_SHOWN = 8;

/** @param {Queue} queue */
const holdsWork = (queue) => queue.depth && (!queue.name.startsWith("SYSTEM.") || /^SYSTEM\.(MANAGED|DEAD)\./.test(queue.name));

/** @param {AbortSignal} signal */
export function overview(signal) {
  const [figures, fullest] = [h("div"), h("div")];
  depths.watch(signal, () => {
    const { total, queues } = depths;
    const waiting = queues.filter(holdsWork);
    /** @type {Parameters<typeof tiles>[0]} */
    const shown = [
      ["Messages", number(total.depth ?? 0)],
      ["In", compact(depths.rate(total, "puts")), "a second"],
      ["Out", compact(depths.rate(total, "gets")), "a second"],
      ["Unread backlogs", number(waiting.filter((queue) => !queue.inputs).length)],
    ];
    refresh(figures, shown, () => tiles(shown));
    const top = waiting.sort((a, b) => fullness(b) - fullness(a)).slice(0, FULLEST_SHOWN);
    refresh(fullest, top, () =>
      top.length === 0
        ? empty("inbox", "Nothing is waiting", "Queues that hold messages appear here, the fullest first.")
        : table(["Queue", "Depth", "Share of MAXDEPTH", "Readers"], top, (q) => [
            [link("queues", q.name), " ", queueState(q)],
            number(q.depth ?? 0),
            meter(q),
            q.inputs ? number(q.inputs) : muted("none"),
          ]),
    );
  });
  return [
    heading("Overview", muted(`All the queues of ${depths.queueManager}`)),
    figures,
    trafficCharts(() => depths.total, signal),
    section("Fullest queues", fullest),
  ];
}
