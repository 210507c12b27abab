// Connected programs, and what each has open.
/** @import { Attribute, Page } from "../types.js" */
import { byKeyword, display } from "../api.js";
import { directoryPage } from "../directory.js";
import { refresh } from "../dom.js";
import { attributeGrid, badge, code, empty, heading, link, muted, section, table } from "../parts.js";

/** @typedef {ReturnType<typeof byKeyword>} Status */

/** @param {Status} c */
const origin = (c) => (c.CHANNEL ? code(`${c.CHANNEL} ${c.CONNAME}`) : muted(`process ${c.PID}`));

/** @param {Status} c */
const isSystem = (c) => c.APPLTYPE === "SYSTEM";

/** @param {Status} handle */
function handleCells({ OBJTYPE = "", OBJNAME = "", TOPICSTR = "", SUBID = "", SUBNAME = "", OPENOPTS = "", HSTATE }) {
  const subscribed = /[^0]/.test(SUBID);
  let name = OBJTYPE === "QUEUE" ? link("queues", OBJNAME) : TOPICSTR ? link("topics", TOPICSTR) : code(OBJNAME);
  if (subscribed) name = link("subscriptions", SUBID, SUBNAME || TOPICSTR);
  const options = OPENOPTS.split(", ").map((option) => option && badge(option.replace("MQOO_", "")));
  return [subscribed ? "subscription" : OBJTYPE.toLowerCase(), [name, " ", HSTATE === "ACTIVE" && badge("waiting", "good")], options];
}

/** @param {Attribute[][]} objects The connection, and then its handles. */
function connectionView([own, ...handles]) {
  if (!own) return ended();
  const c = byKeyword(own);
  return [
    heading(code(c.APPLTAG ?? ""), [
      badge(c.CHANNEL ? (isSystem(c) ? "channel" : "client") : "local"),
      c.UOWSTATE === "ACTIVE" && badge("in a unit of work", "warn"),
      muted(["as ", code(c.USERID ?? ""), ", from ", origin(c)]),
    ]),
    section("Open handles", handles.length > 0 ? table(["Type", "Name", "Options"], handles.map(byKeyword), handleCells) : muted("None.")),
    section("Attributes", attributeGrid(own)),
  ];
}

const ended = () => empty("connections", "This connection has ended");

/** @param {AbortSignal} signal @returns {Page} */
export function connectionsPage(signal) {
  // Each of the console's own requests is a connection for a moment.
  const isProgram = (/** @type {Status} */ c) => c.APPLTAG !== "emcue web" || Boolean(c.CHANNEL);
  return directoryPage(signal, {
    list: {
      label: "Connections",
      kind: "connection-rows",
      columns: [{ title: "Program" }, { title: "User" }, { title: "From" }],
      key: (/** @type {Status} */ c) => c.CONN ?? "",
      cells: (c) => [
        [code(c.APPLTAG ?? ""), isSystem(c) && badge("system"), c.UOWSTATE === "ACTIVE" && badge("in a unit", "warn")],
        code(c.USERID ?? ""),
        origin(c),
      ],
    },
    load: async () =>
      (await display("connections", "*", signal))
        .map(byKeyword)
        .filter(isProgram)
        .sort((a, b) => Number(isSystem(a)) - Number(isSystem(b))),
    searched: (c) => Object.values(c).join(" "),
    none: () => empty("connections", "No program is connected", "The web server's own connections are left out."),
    unchosen: (id) => id && ended(),
    async details(c, view, itemSignal) {
      const objects = await display("connection", c.CONN ?? "", itemSignal);
      refresh(view, objects, () => connectionView(objects));
    },
  });
}
