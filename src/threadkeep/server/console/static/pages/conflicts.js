// Claims that can't both be current, and deciding between them.

import { get, post } from "../api.js";
import { day, number } from "../format.js";
import { useAction, useGet } from "../loading.js";
import { done } from "../parts/announcer.js";
import { Badge, Source, Words } from "../parts/memory.js";
import { Heading, Paged } from "../parts/navigation.js";
import { nameOf, Scoped, ScopePicker } from "../parts/scope.js";
import { Empty, Failure } from "../parts/states.js";
import { here, href, scopeOf } from "../router.js";
import { html } from "../ui.js";

const WAITING = 12;

async function suggest() {
  const [user] = (await get("users", { disputed: true, limit: 1 })).users;
  return user ? { user: user.user_id } : { shared: 1 };
}

export function Conflicts({ params }) {
  const status = params.status === "resolved" ? "resolved" : "open";
  const tab = (name, value) => html`
    <a href=${here({ status: value, offset: null })} aria-current=${status === (value ?? "open") && "page"}>${name}</a>
  `;
  const empty = html`
    <${Empty} title="No ${status} conflicts here">
      When two claims can't both be current, both stay until someone decides.
      A conflict with a note is listed only under its person.
    <//>
  `;
  const list = (scope) => html`
    <${Paged} key=${JSON.stringify([scope, status])} path="conflicts" query=${{ ...scope, status }} empty=${empty}>
      ${(conflicts) =>
        conflicts.map((conflict) => html`<${Conflict} key=${conflict.id} conflict=${conflict} scope=${scope} />`)}
    <//>
  `;
  return html`
    <${Heading} title="Conflicts" aside=${scopeOf(params) && html`<${ScopePicker} params=${params} />`}>
      <${Waiting} />
    <//>
    <nav class="tabs" aria-label="Views">${tab("Open", null)}${tab("Resolved", "resolved")}</nav>
    <${Scoped} params=${params} suggest=${suggest}>${list}<//>
  `;
}

function Waiting() {
  const { users = [], total = 0 } = useGet("users", { disputed: true, limit: WAITING }).data ?? {};
  const shared = useGet("conflicts", { all_groups: true, limit: 1 }).data?.total;
  const link = (name, choice, many) => html`<a href=${href("conflicts", choice)}>${name}</a> (${number(many)})`;
  const places = [
    shared && link("shared conversations", { shared: 1 }, shared),
    ...users.map((user) => link(nameOf(user), { user: user.user_id }, user.conflicts)),
    total > WAITING && `and ${number(total - WAITING)} more`,
  ].filter(Boolean);
  if (!places.length) return "Both sides stay until you decide.";
  return html`Waiting for a decision: ${places.map((place, n) => [n > 0 && ", ", place])}`;
}

function Conflict({ conflict, scope }) {
  const isOpen = conflict.status === "open";
  const person = html`<a href=${href("people", { id: conflict.subject })}>${conflict.subject}</a>`;
  const decide = useAction(async (verb, choice, outcome) => {
    await post(`conflicts/${conflict.id}/${verb}`, { ...scope, ...choice });
    done(outcome);
  });
  const button = (name, ...decision) => html`<button onClick=${() => decide.run(...decision)}>${name}</button>`;
  const side = (memory, n) => html`
    <div key=${memory.id}>
      <h3>${n ? "Earlier" : "Latest"} · ${day(memory.time)}</h3>
      <${Words} text=${memory.text} />
      <${Source} memory=${memory} scope=${scope} reach=${0} />
      ${
        isOpen
          ? button("This one is true", "resolve", { winner_id: memory.id }, "Resolved. What contradicts it is retired.")
          : html`<${Badge} name=${conflict.retired_ids.includes(memory.id) ? "retired" : "kept"} />`
      }
    </div>
  `;
  return html`
    <section class="card conflict" aria-busy=${decide.busy}>
      <header>
        <h2>About ${conflict.subject ? person : "what the group decided"}</h2>
        ${
          isOpen
            ? button(
                conflict.sides.length > 2 ? "Keep all" : "Keep both",
                "resolve",
                { keep_both: true },
                "Resolved. Nothing is retired.",
              )
            : html`<span class="quiet">Resolved ${day(conflict.resolved_at)}</span>
                ${button("Reopen", "reopen", {}, "Reopened.")}`
        }
      </header>
      <div class="sides">${conflict.sides.map(side).reverse()}</div>
      ${conflict.note && html`<${Words} as="blockquote" text=${conflict.note} />`}
      <${Failure} error=${decide.error} />
    </section>
  `;
}
