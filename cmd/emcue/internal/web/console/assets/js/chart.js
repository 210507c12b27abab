// Charts of the last minutes.
import { fill, h, set, svg } from "./dom.js";
import { compact, moment } from "./format.js";

const SIDE = 1000;
const SPANS = [30, 60, 120, 180, 300, 600, 1800, 3600];

/** The least of 1, 2, 4, 6, 8 times a power of ten that is no less than n, so that its half is round too. @param {number} n */
function ceiling(n) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(n, 2)));
  return ([1, 2, 4, 6, 8].find((step) => step * unit >= Math.max(n, 2)) ?? 10) * unit;
}

/** @param {number} seconds */
const ago = (seconds) => (seconds < 60 || seconds % 60 ? `${seconds} s ago` : `${seconds / 60} min ago`);

/** @param {string} kind @param {[number, number][]} points */
function trace(kind, points) {
  const line = points.map(([x, y]) => `${x.toFixed(1)},${(SIDE - y).toFixed(1)}`).join(" ");
  return svg(
    "g",
    { class: kind },
    svg("polygon", { points: `${points[0]?.[0].toFixed(1) ?? SIDE},${SIDE} ${line} ${SIDE},${SIDE}` }),
    svg("polyline", { points: line }),
  );
}

/** @param {string} kind */
const canvas = (kind) => svg("svg", { class: kind, viewBox: `0 0 ${SIDE} ${SIDE}`, preserveAspectRatio: "none", "aria-hidden": true });

/** @param {number[]} values */
export function sparkline(values) {
  const top = 1.15 * Math.max(1, ...values);
  const element = canvas("sparkline");
  fill(
    element,
    trace(
      "depth",
      values.map((value, i) => [(SIDE * i) / Math.max(1, values.length - 1), (SIDE * value) / top]),
    ),
  );
  return element;
}

/** @typedef {{name: string, kind: "depth" | "puts" | "gets", values: number[]}} Line */

/** @param {string} title */
export function chart(title) {
  const [legend, scale, span, picture] = [h("div", { class: "legend" }), h("div", { class: "scale" }), h("div", { class: "span" }), canvas("lines")];
  /** @type {number[]} */ let times = [];
  /** @type {Line[]} */ let lines = [];
  /** Where the pointer is, from 0 to SIDE. @type {number | null} */ let pointer = null;
  const point = (/** @type {PointerEvent} */ event) => {
    const { left, width } = plot.getBoundingClientRect();
    pointer = event.type === "pointerleave" ? null : (SIDE * (event.clientX - left)) / width;
    draw();
  };
  const plot = h("div", { class: "plot", role: "img", pointermove: point, pointerleave: point }, picture);

  function draw() {
    const now = times.at(-1) ?? 0;
    const seconds = SPANS.find((each) => each * 1000 >= now - (times[0] ?? now) - 10_000) ?? Math.max(...SPANS);
    const xs = times.map((time) => SIDE - (now - time) / seconds);
    const highest = Math.max(0, ...lines.flatMap((line) => line.values));
    const top = ceiling(highest * 1.05);
    const under = pointer === null ? -1 : xs.findIndex((x) => x >= (pointer ?? 0));
    const marker = xs[under];
    fill(
      picture,
      lines.map((line) =>
        trace(
          line.kind,
          line.values.map((value, i) => [xs[i] ?? 0, (SIDE * value) / top]),
        ),
      ),
      marker !== undefined && svg("line", { x1: marker, x2: marker, y1: 0, y2: SIDE }),
    );
    fill(
      legend,
      marker !== undefined && moment(new Date(times[under] ?? 0)),
      lines.map((line) => h("span", { class: line.kind }, line.name, h("strong", {}, compact(line.values.at(under) ?? 0)))),
    );
    fill(
      scale,
      [top, top / 2, 0].map((value) => h("span", {}, compact(value))),
    );
    fill(
      span,
      [ago(seconds), ago(seconds / 2), "now"].map((text) => h("span", {}, text)),
    );
    set(plot, { "aria-label": `${title} since ${ago(seconds)}: at most ${compact(highest)}` });
  }

  for (const axis of [scale, span]) axis.ariaHidden = "true";
  return {
    element: h("figure", { class: "chart" }, h("figcaption", {}, h("h3", {}, title), legend), scale, plot, span),
    /** @param {number[]} newTimes @param {Line[]} newLines */
    show(newTimes, newLines) {
      [times, lines] = [newTimes, newLines];
      draw();
    },
  };
}
