// The queues as they are now, and what the page has seen of them lately.
/** @import { Depths, Queue } from "./types.js" */

const KEPT_SAMPLES = 180;
/** A rate is averaged over this many samples, since one alone jumps about. */
const RATE_SAMPLES = 3;

/** @typedef {{depth: number[], puts: number[], gets: number[]}} Series Each array ends at the latest time. */

/** @param {Queue} q */
const sampleOf = ({ depth = 0, puts = 0, gets = 0 }) => ({ depth, puts, gets });
const MEASURES = /** @type {const} */ (["depth", "puts", "gets"]);

/** Sends "update" after each sample. */
class History extends EventTarget {
  queueManager = "";
  administrator = false;
  /** @type {Queue[]} */ queues = [];
  /** @type {Map<string, Queue>} */ byName = new Map();
  /** The whole queue manager, as a queue with no name. @type {Queue} */ total = { name: "" };
  /** @type {number[]} */ times = [];
  /** Only a queue that has changed has a series, so idle ones cost nothing. @type {Map<string, Series>} */ #series = new Map();

  /** @param {Depths} answer @param {number} time */
  record(answer, time) {
    const total = { name: "", ...sampleOf(this.total), depth: 0 };
    const byName = new Map();
    if (this.times.push(time) > KEPT_SAMPLES) this.times.shift();
    for (const queue of answer.queues) {
      const [now, before] = [sampleOf(queue), sampleOf(this.byName.get(queue.name) ?? queue)];
      total.depth += now.depth;
      total.puts += Math.max(0, now.puts - before.puts);
      total.gets += Math.max(0, now.gets - before.gets);
      this.#extend(queue.name, before, now);
      byName.set(queue.name, queue);
    }
    this.#extend("", this.times.length > 1 ? sampleOf(this.total) : total, total);
    for (const name of this.#series.keys()) if (name && !byName.has(name)) this.#series.delete(name);
    Object.assign(this, { queueManager: answer.queueManager, administrator: answer.administrator, queues: answer.queues, byName, total });
    this.dispatchEvent(new Event("update"));
  }

  /** @param {string} name @param {ReturnType<typeof sampleOf>} before @param {ReturnType<typeof sampleOf>} now */
  #extend(name, before, now) {
    let series = this.#series.get(name);
    if (!series) {
      if (MEASURES.every((measure) => before[measure] === now[measure])) return;
      series = { depth: [before.depth], puts: [before.puts], gets: [before.gets] };
      this.#series.set(name, series);
    }
    for (const measure of MEASURES) if (series[measure].push(now[measure]) > KEPT_SAMPLES) series[measure].shift();
  }

  /** @param {Queue} queue @param {keyof Series} measure @param {number} index Into `times`. */
  #at(queue, measure, index) {
    const values = this.#series.get(queue.name)?.[measure];
    return values?.[Math.max(0, index - (this.times.length - values.length))] ?? queue[measure] ?? 0;
  }

  /** One for each of `times`. @param {Queue} queue */
  depths(queue) {
    return this.times.map((_, i) => this.#at(queue, "depth", i));
  }

  /** Messages a second. A count that went down, at a restart, gives 0. @param {Queue} queue @param {"puts" | "gets"} measure */
  rate(queue, measure, index = this.times.length - 1) {
    const from = Math.max(0, index - RATE_SAMPLES);
    const seconds = ((this.times[index] ?? 0) - (this.times[from] ?? 0)) / 1000;
    return seconds > 0 ? Math.max(0, this.#at(queue, measure, index) - this.#at(queue, measure, from)) / seconds : 0;
  }

  /** One for each of `times`. The first has nothing before it, and repeats the second. @param {Queue} queue @param {"puts" | "gets"} measure */
  rates(queue, measure) {
    return this.times.map((_, i) => this.rate(queue, measure, Math.max(1, i)));
  }

  /** @param {Queue} queue */
  hasMoved(queue) {
    return this.#series.has(queue.name);
  }

  /** Calls `draw` now and after each sample. @param {AbortSignal} signal @param {() => void} draw */
  watch(signal, draw) {
    this.addEventListener("update", draw, { signal });
    draw();
  }
}

export const depths = new History();
