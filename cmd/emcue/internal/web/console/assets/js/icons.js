// Line icons on a grid of 20.
import { svg } from "./dom.js";

const PATHS = {
  queues: "M3 4h14v4H3zM3 12h14v4H3zM7 4v4M11 4v4M7 12v4",
  topics: "M3 3h6v4H3zM12 8h5v3.5h-5zM12 14h5v3.5h-5zM6 7v8.75h6M6 9.75h6",
  subscriptions: "M4 4a12 12 0 0 1 12 12M4 9.5A6.5 6.5 0 0 1 10.5 16M4.5 15v1",
  connections: "M7 2.5v4M13 2.5v4M4.5 6.5h11v3a5.5 5.5 0 0 1-11 0zM10 15v3",
  refusals: "M10 2.5l6.5 2.5v5c0 3.5-2.7 6.3-6.5 7.5C6.2 16.3 3.5 13.5 3.5 10V5zM10 6.5v4M10 13.2v.1",
  send: "M17.5 2.5l-5 15-3.5-6.5L2.5 7.5zM17.5 2.5L9 11",
  mqsc: "M2.5 3.5h15v13h-15zM6 8l2.5 2L6 12M10.5 12.5H14",
  search: "M9 3.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11zM13 13l4 4",
  chevron: "M8 5l5 5-5 5",
  check: "M4.5 10.5l3.5 3.5 7.5-8",
  cross: "M5.5 5.5l9 9M14.5 5.5l-9 9",
  copy: "M7 7h10v10H7zM13 7V3H3v10h4",
  theme: "M10 3a7 7 0 1 0 7 7 5.5 5.5 0 0 1-7-7z",
  keys: "M2 5h16v10H2zM5.5 8.2v.1M8.5 8.2v.1M11.5 8.2v.1M14.5 8.2v.1M6.5 12h7",
  leave: "M8 3.5H3.5v13H8M13 6.5l3.5 3.5-3.5 3.5M16.5 10H8",
  warning: "M10 3l8 13.5H2zM10 8.5v3.5M10 14.2v.1",
  inbox: "M2.5 11l2.5-7h10l2.5 7v5h-15zM2.5 11H7l1 2h4l1-2h4.5",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export const icon = (name) => svg("svg", { class: "icon", viewBox: "0 0 20 20", "aria-hidden": true }, svg("path", { d: PATHS[name] }));
