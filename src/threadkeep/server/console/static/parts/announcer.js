// A line that says what has just happened, on the screen and to a screen reader.

import { changed, events } from "../api.js";
import { useEvent } from "../loading.js";
import { html, useEffect, useState } from "../ui.js";

const SHOWN_MS = 5000;

export const announce = (text) => events.dispatchEvent(new CustomEvent("announced", { detail: { text } }));

/** Say that something was changed, and load every view again. */
export function done(text) {
  announce(text);
  changed();
}

export function Announcer() {
  const [news, setNews] = useState();
  useEvent("announced", (event) => setNews(event.detail));
  useEffect(() => {
    const timer = setTimeout(setNews, SHOWN_MS);
    return () => clearTimeout(timer);
  }, [news]);
  return html`<div class="announcer" role="status">${news && html`<p>${news.text}</p>`}</div>`;
}
