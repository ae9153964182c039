// Numbers, days and names as a reader wants them.

const formatter = (options) => new Intl.DateTimeFormat("en-GB", { ...options, timeZone: "UTC" });
const DAY = formatter({ day: "numeric", month: "short", year: "numeric" });
const WEEKDAY = formatter({ weekday: "short", day: "numeric", month: "short", year: "numeric" });
const MONTH = formatter({ month: "short", year: "numeric" });
const IRREGULAR = { foresight: "foresight", person: "people", memory: "memories" };

// The API gives a time with its speaker's offset. It is shown as their clock read, whatever the reader's zone.
export const dateOf = (time) => new Date(time.slice(0, 10));
export const day = (time) => DAY.format(dateOf(time));
export const weekday = (time) => WEEKDAY.format(dateOf(time));
export const month = (time) => MONTH.format(dateOf(time));
export const clock = (time) => time.slice(11, 16);
export const moment = (time) => `${day(time)}, ${clock(time)}`;

export function period(start, end) {
  if (start && end) return DAY.formatRange(dateOf(start), dateOf(end));
  return start ? `from ${day(start)}` : end && `until ${day(end)}`;
}

export const number = (value) => value.toLocaleString("en");
export const plural = (noun, many = 2) => (many === 1 ? noun : (IRREGULAR[noun] ?? `${noun}s`));
export const count = (many, noun) => `${number(many)} ${plural(noun, many)}`;
export const label = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");

/** Chinese and Japanese share characters but draw them differently, and a screen reader needs the right voice. */
export function languageOf(text) {
  if (/[\p{Script=Hiragana}\p{Script=Katakana}]/u.test(text)) return "ja";
  return /\p{Script=Han}/u.test(text) ? "zh" : undefined;
}
