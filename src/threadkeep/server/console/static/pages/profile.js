// What is currently true of a person, with the evidence for each line.

import { count, day, label, period } from "../format.js";
import { useGet } from "../loading.js";
import { Copyable } from "../parts/copying.js";
import { Corrections } from "../parts/corrections.js";
import { Disputed, Source, Words } from "../parts/memory.js";
import { Empty, Loaded } from "../parts/states.js";
import { here } from "../router.js";
import { html, useState } from "../ui.js";

const MAX_TOKENS = 2000;
const HEADINGS = {
  allergy: "Allergies",
  "opt-out": "Opt-outs",
  identity: "About",
  decision: "Decisions",
  occupation: "Work and study",
  work_responsibility: "Responsibilities",
  preference: "Preferences",
  working_habit_preference: "Ways of working",
  state: "For now",
  people: "Family, friends and pets",
  projects_participated: "Projects",
  hard_skills: "Skills",
  user_goal: "Goals",
  habit: "Habits",
};

export function Profile({ scope }) {
  const section = ([aspect, entries]) => html`
    <section class="topic" key=${aspect}>
      <h2>${HEADINGS[aspect] ?? label(aspect)}</h2>
      <ul class="list">
        ${entries.map((entry) => html`<${Entry} key=${entry.text} entry=${entry} scope=${scope} />`)}
      </ul>
    </section>
  `;
  const show = ({ entries, context }) => html`
    <div class="split">
      <div>${[...Map.groupBy(entries, (entry) => entry.aspect)].map(section)}</div>
      <div class="side"><${Copyable} title="Profile for a prompt" text=${context} /></div>
    </div>
  `;
  const empty = html`
    <${Empty} title="No profile yet">
      It is folded from what a person says of themselves. <a href=${here({ tab: "notes" })}>Add a note</a> to begin one.
    <//>
  `;
  const profile = useGet("profile", { ...scope, max_tokens: MAX_TOKENS });
  return html`<${Loaded} from=${profile}>${(found) => (found.entries.length ? show(found) : empty)}<//>`;
}

function Entry({ entry, scope }) {
  const [open, setOpen] = useState(false);
  const [first, last] = [day(entry.first_seen), day(entry.last_seen)];
  const said = html`
    ${entry.end && html`<span>${period(entry.start, entry.end)}</span>`}
    <span>${first === last ? `Said ${last}` : `First said ${first}, last ${last}`}</span>
    ${entry.message_ids.length > 1 && html`<span>${count(entry.message_ids.length, "message")}</span>`}
    ${entry.conflict_ids.length > 0 && html`<${Disputed} user=${scope.user_id} />`}
    <span class="actions">
      <button class="plain" aria-expanded=${open} onClick=${() => setOpen(!open)}>Evidence</button>
    </span>
  `;
  return html`
    <li>
      <${Words} text=${entry.text} />
      <div class="meta">${entry.memory_ids.length ? said : "From a conversation's list of members"}</div>
      ${open && html`<${Evidence} ids=${entry.memory_ids} scope=${scope} />`}
    </li>
  `;
}

function Evidence({ ids, scope }) {
  const claim = (memory) => html`
    <div key=${memory.id}>
      <${Source} memory=${memory} scope=${scope} reach=${0} />
      <div class="meta">Drawn wrongly? <${Corrections} memory=${memory} scope=${scope} /></div>
    </div>
  `;
  return html`<${Loaded} from=${useGet("memories", { ...scope, ids })}>${({ memories }) => memories.map(claim)}<//>`;
}
