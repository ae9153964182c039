// One import: its preview, its progress and its outcome.

import { post } from "../api.js";
import { count, number } from "../format.js";
import { useAction, useLoad } from "../loading.js";
import { Field, Select } from "../parts/forms.js";
import { Failure, Warnings } from "../parts/states.js";
import { href } from "../router.js";
import { html, useLayoutEffect, useState } from "../ui.js";

const POLL_SECONDS = 0.5;
const MAX_NAMED_GROUPS = 10_000;
const SCENES = {
  "": "As the export says",
  group_chat: "People talking together",
  assistant: "A person and an assistant",
};
const DATE_ORDERS = {
  "": "As the export shows",
  dmy: "Day, month, year",
  mdy: "Month, day, year",
  ymd: "Year, month, day",
};

const upload = (file, options, signal) => post("imports", file, { query: { ...options, filename: file.name }, signal });

/** A sample comes with its options, and needs no preview. */
export function Import({ file, sample, close }) {
  const [options, setOptions] = useState(sample);
  return html`
    <section class="card">
      <h2>${file.name}</h2>
      ${
        options
          ? html`<${Progress} file=${file} options=${options} close=${close} />`
          : html`<${Preview} file=${file} accept=${setOptions} close=${close} />`
      }
    </section>
  `;
}

function Preview({ file, accept, close }) {
  const [options, setOptions] = useState({});
  const { data, error, busy } = useLoad((signal) => upload(file, { ...options, validate_only: true }, signal), options);
  const verdict = error ? html`<${Failure} error=${error} />` : html`<${Found} ...${data} />`;
  const bound = (name) => ({ onChange: (event) => setOptions({ ...options, [name]: event.target.value.trim() }) });
  return html`
    <div aria-live="polite" aria-busy=${busy}>
      ${busy ? html`<p class="quiet">Reading it…</p>` : verdict}
    </div>
    <div class="fields">
      <${Field} name="Kind of chat" hint="--scene"><${Select} options=${SCENES} ...${bound("scene")} /><//>
      <${Field} name="Your id, in a personal export" hint="--user"><input ...${bound("user")} /><//>
      <${Field} name="Time zone" hint="--timezone"><input placeholder="Europe/Berlin" ...${bound("timezone")} /><//>
      <${Field} name="Order of dates" hint="--date-order">
        <${Select} options=${DATE_ORDERS} ...${bound("date_order")} />
      <//>
      <${Field} name="Id for the conversation" hint="--group"><input ...${bound("group_id")} /><//>
    </div>
    <div class="buttons">
      <button class="primary" disabled=${busy || !data} onClick=${() => accept(options)}>Import</button>
      <button onClick=${close}>Cancel</button>
    </div>
  `;
}

function Found({ found, group_ids, left_out, warnings }) {
  const reasons = Object.entries(left_out).map(([reason, many]) => `${number(many)} ${reason}`);
  const held = group_ids.length
    ? `${count(found, "message")} in ${count(group_ids.length, "conversation")}`
    : count(found, "note");
  return html`
    <p class="outcome">Found ${held}.</p>
    ${reasons.length > 0 && html`<p class="quiet">Left out: ${reasons.join(", ")}.</p>`}
    <${Warnings} warnings=${warnings} />
  `;
}

function Progress({ file, options, close }) {
  const [summary, setSummary] = useState();
  const [backlog, setBacklog] = useState({});
  const work = useAction(async () => {
    const stored = summary ?? (await upload(file, options));
    setSummary(stored);
    // Naming no group means the whole project.
    const group_ids = stored.group_ids.length <= MAX_NAMED_GROUPS ? stored.group_ids : [];
    for (let left = {}; !left.done; setBacklog(left)) left = await post("flush", { group_ids, seconds: POLL_SECONDS });
  });
  useLayoutEffect(() => void work.run(), []);

  if (work.error)
    return html`<${Failure} error=${work.error} retry=${work.run} /><button onClick=${close}>Back</button>`;
  if (backlog.done) return html`<${Outcome} ...${summary} close=${close} />`;
  if (!summary) return html`<${Field} name="Storing…"><progress /><//>`;
  const total = summary.added + summary.edited;
  const read = Math.max(0, total - (backlog.unread ?? total));
  return html`
    <${Field} name="Extracting memories: ${number(read)} of ${number(total)}">
      <progress max=${total} value=${read} />
    <//>
    <p class="quiet">
      Everything is stored, and the server carries on if you leave. The first import downloads an encoder.
    </p>
  `;
}

function Outcome({ added, skipped, erased, edited, masked, warnings, group_ids, close }) {
  const [group] = group_ids;
  const notes = [
    [skipped - erased, "already stored"],
    [erased, "skipped because they were once erased"],
    [edited, "edited"],
    [masked, "secrets masked"],
  ].filter(([many]) => many);
  const next = group
    ? html`
        <a class="button primary" href=${href("conversations", { id: group_ids.length === 1 ? group : null })}>
          Read it
        </a>
        <a class="button" href=${href("ask", { group })}>Ask a question</a>
      `
    : html`<a class="button primary" href=${href("people")}>See the people</a>`;
  return html`
    <p class="outcome" role="alert">Imported ${count(added, group ? "message" : "note")}.</p>
    ${
      notes.length > 0 &&
      html`<p class="quiet">${notes.map(([many, what]) => `${number(many)} ${what}`).join(", ")}.</p>`
    }
    <${Warnings} warnings=${warnings} />
    <div class="buttons">${next}<button onClick=${close}>Import another</button></div>
  `;
}
