// One end user: all that is remembered of them, and what can be done about it.

import { count, day } from "../format.js";
import { useLoad } from "../loading.js";
import { Claims } from "../parts/corrections.js";
import { Badge, Memory } from "../parts/memory.js";
import { Heading, Paged, Tabs } from "../parts/navigation.js";
import { findUser, nameOf } from "../parts/scope.js";
import { Empty, Loaded } from "../parts/states.js";
import { href } from "../router.js";
import { html } from "../ui.js";
import { Foresight } from "./foresight.js";
import { Notes } from "./notes.js";
import { Privacy } from "./privacy.js";
import { Profile } from "./profile.js";

export function Person({ params }) {
  const found = useLoad(async () => (await findUser(params.id)) ?? null);
  const scope = { user_id: params.id };
  const ask = html`<a class="button" href=${href("ask", { user: params.id })}>Ask their memory</a>`;
  const show = (user) => html`
    <${Heading} title=${nameOf(user)} aside=${ask}>
      <code>${user.user_id}</code> · ${count(user.groups, "conversation")}
      ${
        user.conflicts > 0 &&
        html` · <a href=${href("conflicts", { user: params.id })}>${count(user.conflicts, "open conflict")}</a>`
      }
    <//>
    <${Tabs} tabs=${{ Profile, Facts, Foresight, Changes, Notes, Privacy }} params=${params} scope=${scope} />
  `;
  const missing = html`
    <${Heading} title="No such person" />
    <${Empty}>They may be erased, or in another project. See <a href=${href("people")}>everyone</a>.<//>
  `;
  return html`<${Loaded} from=${found}>${(user) => (user ? show(user) : missing)}<//>`;
}

const Facts = ({ scope }) => html`
  <${Paged} path="memories" query=${{ ...scope, subject: scope.user_id, kind: "fact" }}
    empty=${html`<${Empty} title="No facts yet">
      They are drawn from this person's messages and notes. Add a note to see one.
    <//>`}>
    ${(claims) => html`<${Claims} claims=${claims} scope=${scope} />`}
  <//>
`;

function Changes({ scope }) {
  const show = ({ change, before, after }) => html`
    <section class="topic" key=${`${before.id} ${after.id}`}>
      <h2>${day(after.time)} <${Badge} name=${change} /></h2>
      <div class="sides">
        <div><h3>Before</h3><${Memory} memory=${before} scope=${scope} /></div>
        <div><h3>After</h3><${Memory} memory=${after} scope=${scope} /></div>
      </div>
    </section>
  `;
  return html`
    <${Paged} path="changes" query=${{ ...scope, subject: scope.user_id }}
      empty=${html`<${Empty} title="Nothing has changed">
        A plan that is moved, cancelled or done shows here, as does a contradicted fact.
      <//>`}>
      ${(changes) => changes.map(show)}
    <//>
  `;
}
