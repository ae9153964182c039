// A person's notes: adding, editing and forgetting them.

import { patch, post } from "../api.js";
import { done } from "../parts/announcer.js";
import { Change, Forget } from "../parts/corrections.js";
import { Field, Form } from "../parts/forms.js";
import { Memory } from "../parts/memory.js";
import { Paged } from "../parts/navigation.js";
import { Empty } from "../parts/states.js";
import { html } from "../ui.js";

function outcomeOf({ status, memory, masked, warnings }) {
  if (status !== "created") return status === "erased" ? "Not added: it was once erased." : "That is already noted.";
  const conflict = memory?.conflict_ids.length > 0 && "It conflicts with something that is remembered.";
  return ["Note added.", conflict, masked > 0 && "A secret in it was masked.", ...warnings].filter(Boolean).join(" ");
}

export function Notes({ scope }) {
  const note = (each) => html`<${Note} key=${each.id} note=${each} scope=${scope} />`;
  const add = async ({ text }) => done(outcomeOf(await post("notes", { ...scope, text })));
  return html`
    <${Form} verb="Add note" submit=${add}>
      <${Field} name="New note"><textarea name="text" placeholder="I am allergic to peanuts." required /><//>
    <//>
    <${Paged} path="memories" query=${{ ...scope, kind: "note" }}
      empty=${html`<${Empty} title="No notes yet">
        A note is private to this person, and never shows in a group's memory.
      <//>`}>
      ${(notes) => html`<ul class="list">${notes.map(note)}</ul>`}
    <//>
  `;
}

function Note({ note, scope }) {
  async function edit({ text }) {
    await patch(`notes/${note.id}`, { text }, { query: scope });
    return "Note changed.";
  }
  return html`
    <li>
      <${Memory} memory=${note} scope=${scope}>
        <${Change} memory=${note} verb="Edit" title="Edit this note" submit=${edit}>
          <${Field} name="New text"><textarea name="text" defaultValue=${note.text} required autofocus /><//>
        <//>
        <${Forget} memory=${note} scope=${scope} />
      <//>
    </li>
  `;
}
