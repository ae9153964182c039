// Text to take elsewhere.

import { languageOf } from "../format.js";
import { html, useRef } from "../ui.js";
import { announce } from "./announcer.js";

export function Copyable({ title, text }) {
  const block = useRef();
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      announce("Copied.");
    } catch {
      // Over plain HTTP, a page of another machine has no clipboard.
      getSelection().selectAllChildren(block.current);
      announce("Selected. Copy it with the keyboard.");
    }
  }
  return html`
    <section class="copyable">
      <header><h2>${title}</h2><button class="plain" aria-label="Copy: ${title}" onClick=${copy}>Copy</button></header>
      <pre ref=${block} tabindex="0" lang=${languageOf(text)}>${text}</pre>
    </section>
  `;
}
