// Claims that can't both be current, and deciding between them.

import { get, post } from "../api.js";
import { day, number } from "../format.js";
import { useAction, useGet } from "../loading.js";
import { done } from "../parts/announcer.js";
import { Badge, Source, Words } from "../parts/memory.js";
import { Heading, Paged } from "../parts/navigation.js";
import { nameOf, only, Scoped, ScopePicker } from "../parts/scope.js";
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
      When two claims can't both be current, both stay until someone decides. Each person's notes are under their own name.
    <//>
  `;
  const list = (scope) => html`
    <${Paged} key=${JSON.stringify([scope, status])} path="conflicts" query=${{ ...scope, status }} empty=${empty}>
      ${(conflicts) => conflicts.map((conflict) => html`<${Conflict} key=${conflict.id} conflict=${conflict} scope=${scope} />`)}
    <//>
  `;
  return html`
    <${Heading} title="Conflicts" aside=${scopeOf(params) && html`<${ScopePicker} params=${params} />`}><${Waiting} /><//>
    <nav class="tabs" aria-label="Views">${tab("Open", null)}${tab("Resolved", "resolved")}</nav>
    <${Scoped} params=${params} suggest=${suggest}>${list}<//>
  `;
}

function Waiting() {
  const { data } = useGet("users", { disputed: true, limit: WAITING });
  if (!data?.total) return "Both sides stay until you decide.";
  const link = (user, n) => [n > 0 && ", ", html`<a href=${href("conflicts", only({ user: user.user_id }))}>${nameOf(user)}</a> (${user.conflicts})`];
  return html`Waiting for a decision: ${data.users.map(link)}${data.total > WAITING && ` and ${number(data.total - WAITING)} more`}`;
}

function Conflict({ conflict, scope }) {
  const isOpen = conflict.status === "open";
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
      ${isOpen
        ? button("This one is true", "resolve", { winner_id: memory.id }, "Resolved. The other side is retired.")
        : html`<${Badge} name=${conflict.retired_ids.includes(memory.id) ? "retired" : "kept"} />`}
    </div>
  `;
  return html`
    <section class="card conflict" aria-busy=${decide.busy}>
      <header>
        <h2>About ${conflict.subject ? html`<a href=${href("people", { id: conflict.subject })}>${conflict.subject}</a>` : "what the group decided"}</h2>
        ${isOpen
          ? button(conflict.sides.length > 2 ? "Keep all" : "Keep both", "resolve", { keep_both: true }, "Resolved. Nothing is retired.")
          : html`<span class="quiet">Resolved ${day(conflict.resolved_at)}</span>${button("Reopen", "reopen", {}, "Reopened.")}`}
      </header>
      <div class="sides">${conflict.sides.map(side).reverse()}</div>
      ${conflict.note && html`<${Words} as="blockquote" text=${conflict.note} />`}
      <${Failure} error=${decide.error} />
    </section>
  `;
}
