// Keeps what is shown current.
import { Problem, server } from "./api.js";

/** A big answer is asked for less often, so that the console takes at most this share of the time. */
const BUSY_SHARE = 1 / 8;
const LONGEST_PAUSE = 10_000;

/**
 * Calls `update` until `signal` ends: now, then periodically while the page is visible, and after each change that this page makes.
 * It stops at a refusal, since each repeat would be logged.
 * @param {AbortSignal} signal @param {number} period @param {() => Promise<void>} update @param {(problem: Error) => void} failed
 */
export async function poll(signal, period, update, failed) {
  let stale = false;
  let tookBefore = 0;
  let wake = () => {};
  const hurry = () => {
    stale = true;
    wake();
  };
  server.addEventListener("changed", hurry, { signal });
  document.addEventListener("visibilitychange", hurry, { signal });
  while (!signal.aborted) {
    const began = performance.now();
    stale = false;
    try {
      await update();
    } catch (problem) {
      if (signal.aborted) return;
      failed(/** @type {Error} */ (problem));
      if (problem instanceof Problem && problem.status === 403) return;
    }
    const took = performance.now() - began;
    // One slow answer is no reason to slow down.
    const pause = Math.min(LONGEST_PAUSE, Math.max(period, Math.min(took, tookBefore) / BUSY_SHARE));
    tookBefore = took;
    if (stale && !document.hidden) continue;
    do {
      await new Promise((resolve) => {
        wake = () => resolve(null);
        setTimeout(wake, pause);
      });
    } while (document.hidden && !signal.aborted);
  }
}

/** Returns a function that gives a new signal each time, and ends the one before. @param {AbortSignal} parent */
export function successiveSignals(parent) {
  let current = new AbortController();
  parent.addEventListener("abort", () => current.abort());
  return () => {
    if (parent.aborted) return parent;
    current.abort();
    current = new AbortController();
    return current.signal;
  };
}
