// Choosing whose memory a page reads.

import { get } from "../api.js";
import { number } from "../format.js";
import { useGet, useLoad } from "../loading.js";
import { adjust, here, href, scopeOf } from "../router.js";
import { html, useState } from "../ui.js";
import { Opener, SearchBox } from "./forms.js";
import { Empty, Loaded } from "./states.js";

const SHARED = "All shared conversations";
const OFFERED = 6;

export const nameOf = (found) => found.name ?? found.user_id ?? found.group_id;
export const findUser = async (user_id) => (await get("users", { user_id })).users[0];
export const findGroup = async (group_id) => (await get("groups", { group_id })).groups[0];

export const NothingYet = () => html`
  <${Empty} title="Nothing is remembered yet"><a href=${href("")}>Import a chat, or load a sample</a>.<//>
`;

/** Its child is a function of the scope. Where the URL names none, `suggest` gives one, which goes into the URL. */
export function Scoped({ params, suggest, children: show }) {
  const scope = scopeOf(params);
  return scope ? show(scope) : html`<${Suggestion} suggest=${suggest} />`;
}

function Suggestion({ suggest }) {
  const found = useLoad(async (signal) => {
    const choice = await suggest();
    if (choice && !signal.aborted) adjust(choice);
    return null;
  });
  return html`<${Loaded} from=${found}>${NothingYet}<//>`;
}

export function ScopePicker({ params: { user, group } }) {
  const named = useLoad(async () => (user ? findUser(user) : group && findGroup(group)), [user, group]);
  const name = named.data && !named.busy ? nameOf(named.data) : (user ?? group ?? SHARED);
  return html`
    <${Opener} class="scope" name=${html`<small>Memory of</small> <span>${name}</span>`} title="Whose memory?">
      ${(close) => html`<${Choices} close=${close} />`}
    <//>
  `;
}

function Choices({ close }) {
  const [search, setSearch] = useState("");
  function choice(name, params, id) {
    function choose() {
      close();
      location.hash = here({ user: null, group: null, shared: null, offset: null, ...params });
    }
    return html`<li><button onClick=${choose}>${name} ${id !== name && html`<small>${id}</small>`}</button></li>`;
  }
  return html`
    <${SearchBox} name="Find a person or conversation" value=${search} search=${setSearch} />
    <ul class="choices">${choice(SHARED, { shared: 1 })}</ul>
    <${Found} title="Conversations" path="groups" search=${search}>
      ${(group) => choice(nameOf(group), { group: group.group_id }, group.group_id)}
    <//>
    <${Found} title="People" path="users" search=${search}>
      ${(user) => choice(nameOf(user), { user: user.user_id }, user.user_id)}
    <//>
    <div class="buttons"><button onClick=${close}>Cancel</button></div>
  `;
}

function Found({ title, path, search, children: show }) {
  return html`
    <h3>${title}</h3>
    <${Loaded} from=${useGet(path, { search, limit: OFFERED })}>
      ${({ [path]: items, total }) => html`
        <ul class="choices">${items.map(show)}</ul>
        ${total === 0 && html`<p class="quiet">None found.</p>`}
        ${total > OFFERED && html`<p class="quiet">Type to search ${number(total - OFFERED)} more.</p>`}
      `}
    <//>
  `;
}
