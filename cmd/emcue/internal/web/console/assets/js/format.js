// Numbers, times and identifiers as people read them.

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const brief = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

/** @param {number} n */
export const number = (n) => whole.format(n);

/** @param {number} n */
export const compact = (n) => (n >= 10 && n < 1000 ? number(n) : brief.format(n));

/** @param {number} n @param {string} noun */
export const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

/** @param {number} bytes */
export function size(bytes) {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 * 1024 ? `${(bytes / 1024).toFixed(1)} KiB` : `${(bytes / 1024 / 1024).toFixed(1)} MiB`;
}

/** Local time, with the date unless it is today's. @param {Date} date */
export function moment(date) {
  if (Number.isNaN(date.getTime())) return "–";
  const time = date.toLocaleTimeString("en-GB");
  return date.toDateString() === new Date().toDateString()
    ? time
    : `${date.toLocaleDateString("en-GB", { day: "numeric", month: "short" })} ${time.slice(0, 5)}`;
}

/** An MQMD's PutDate and PutTime are in UTC, and a sender may have left them blank. @param {{putDate: string, putTime: string}} message */
export function putMoment({ putDate, putTime }) {
  const digits = /^(\d{4})(\d\d)(\d\d) (\d\d)(\d\d)(\d\d)\d*$/;
  const given = `${putDate} ${putTime}`;
  return digits.test(given) ? moment(new Date(given.replace(digits, "$1-$2-$3T$4:$5:$6Z"))) : "–";
}

/** @param {string} hex */
export const bytesOf = (hex) => (hex.match(/../g) ?? []).map((pair) => Number.parseInt(pair, 16));

/** Blank text, or an identifier of zeros. @param {string} value */
export const isUnset = (value) => /^(?:0{48,})?$/.test(value);

/** The text in an identifier, or "" if it is not text. @param {string} hex */
export function textInId(hex) {
  const text = String.fromCharCode(...bytesOf(hex.replace(/(?:00)+$/, "")));
  return /^[ -~]+$/.test(text) ? text : "";
}

/** A test for what was typed in a filter: its parts between asterisks, in order and in any case. @param {string} typed */
export function matcher(typed) {
  const parts = typed.trim().toLowerCase().split("*");
  return (/** @type {string} */ text) => {
    const lower = text.toLowerCase();
    let at = 0;
    return parts.every((part) => {
      const found = lower.indexOf(part, at);
      at = found + part.length;
      return found >= 0;
    });
  };
}
