// One memory: its words, its standing, and where it comes from.

import { clock, day, label, languageOf, period } from "../format.js";
import { useGet } from "../loading.js";
import { href } from "../router.js";
import { html, useState } from "../ui.js";
import { Loaded } from "./states.js";

const REACH = 2;

/** Somebody's words. `mark` is a part of them to point out. */
export function Words({ text, mark, as = "p", ...rest }) {
  const at = mark ? text.indexOf(mark) : -1;
  const parts = at < 0 ? text : [text.slice(0, at), html`<mark>${mark}</mark>`, text.slice(at + mark.length)];
  return html`<${as} class="words" dir="auto" lang=${languageOf(text)} ...${rest}>${parts}<//>`;
}

export const Badge = ({ name }) => html`<span class="badge" data-name=${name}>${label(name)}</span>`;

export const Disputed = (where) =>
  html`<a class="badge" data-name="disputed" href=${href("conflicts", where)}>Disputed</a>`;

// A person's own page lists only the conflicts about them.
const disputedIn = (memory, scope) =>
  scope.user_id && scope.user_id === memory.subject ? { user: scope.user_id } : { group: memory.group_id };

export const Standing = ({ memory, scope }) => html`
  ${memory.status && html`<${Badge} name=${memory.status} />`}
  ${memory.conflict_ids.length > 0 && html`<${Disputed} ...${disputedIn(memory, scope)} />`}
`;

export const Kind = ({ memory }) =>
  html`<span class="kind" data-kind=${memory.kind}>${memory.promise ? "promise" : memory.kind}</span>`;

export const Validity = ({ memory: { kind, start, end } }) =>
  kind === "foresight" && (start || end) && html`<span>${period(start, end)}</span>`;

/** A memory in a list. Its children are further buttons; `below` is what they open. */
export function Memory({ memory, scope, below, children }) {
  const [open, setOpen] = useState(false);
  return html`
    <div class="memory">
      ${memory.title && html`<${Words} as="strong" text=${memory.title} />`}
      <${Words} text=${memory.text} />
      <div class="meta">
        <${Kind} memory=${memory} />
        <${Validity} memory=${memory} />
        <span>${memory.group_id && memory.speaker ? `${memory.speaker}, ` : ""}${day(memory.time)}</span>
        <${Standing} memory=${memory} scope=${scope} />
        <span class="actions">
          ${
            memory.kind !== "note" &&
            html`<button class="plain" aria-expanded=${open} onClick=${() => setOpen(!open)}>Source</button>`
          }
          ${children}
        </span>
      </div>
      ${open && html`<${Source} memory=${memory} scope=${scope} />`} ${below}
    </div>
  `;
}

/** The message or note that a memory comes from, among its neighbours. */
export function Source({ memory, scope, reach = REACH }) {
  // Once, since a change may remove the memory.
  const around = useGet(`memories/${memory.id}/around`, { ...scope, reach }, { once: true });
  // The link names the message, which outlives what is made of it.
  const place = { at: memory.source_ids[0], claim: memory.quote && memory.id };
  const link = memory.group_id
    ? html`<a href=${href("conversations", { id: memory.group_id, ...place })}>Open in the conversation</a>`
    : html`<a href=${href("people", { id: memory.subject, tab: "notes" })}>Open the notes</a>`;
  return html`
    <div class="source">
      <${Loaded} from=${around}>
        ${(messages) => messages.map((message) => html`<${Message} message=${message} cited=${memory} dated />`)}
      <//>
      ${link}
    </div>
  `;
}

/** It stands out if `cited` comes from it. */
export function Message({ message, cited, dated }) {
  const isCited = cited?.source_ids.includes(message.id);
  const name = message.kind === "note" ? "Note" : message.speaker;
  return html`
    <div class="message" aria-current=${isCited}>
      <div class="meta">
        ${
          message.subject
            ? html`<a class="speaker" href=${href("people", { id: message.subject })}>${name}</a>`
            : html`<span class="speaker">${name}</span>`
        }
        <time datetime=${message.time}>${dated && `${day(message.time)}, `}${clock(message.time)}</time>
      </div>
      <${Words} text=${message.text} mark=${isCited && cited.quote} />
    </div>
  `;
}
