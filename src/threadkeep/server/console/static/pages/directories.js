// The lists of conversations and of people.

import { number } from "../format.js";
import { SearchBox } from "../parts/forms.js";
import { Badge, Words } from "../parts/memory.js";
import { Heading, Paged } from "../parts/navigation.js";
import { nameOf, NothingYet } from "../parts/scope.js";
import { Empty } from "../parts/states.js";
import { adjust, href } from "../router.js";
import { html } from "../ui.js";

function Directory({ title, path, params: { search = "" }, columns, children: row }) {
  const find = (text) => adjust({ search: text, offset: null });
  const box = html`<${SearchBox} name="Search by name or id" value=${search} search=${find} />`;
  const empty = search
    ? html`<${Empty} title="None found">Try a shorter part of the name or id.<//>`
    : html`<${NothingYet} />`;
  return html`
    <${Heading} title=${title} aside=${box} />
    <${Paged} path=${path} query=${{ search }} empty=${empty}>
      ${(items) => html`
        <table class="table">
          <thead><tr>${columns.map((name, n) => html`<th class=${n > 0 && "figure"}>${name}</th>`)}</tr></thead>
          <tbody>${items.map(row)}</tbody>
        </table>
      `}
    <//>
  `;
}

const Name = ({ page, id, name, children }) => html`
  <td class="name">
    <${Words} as="a" href=${href(page, { id })} text=${name} /> ${id !== name && html`<small>${id}</small>`} ${children}
  </td>
`;

export const Conversations = ({ params }) => html`
  <${Directory} title="Conversations" path="groups" params=${params} columns=${["Name", "Messages", "Pending"]}>
    ${(group) => html`
      <tr>
        <${Name} page="conversations" id=${group.group_id} name=${nameOf(group)}>
          ${group.scene === "assistant" && html`<${Badge} name="assistant" />`}
          ${group.error && html`<${Badge} name="failed" />`}
        <//>
        <td class="figure">${number(group.messages)}</td>
        <td class="figure">${group.pending ? number(group.pending) : "–"}</td>
      </tr>
    `}
  <//>
`;

export const People = ({ params }) => html`
  <${Directory} title="People" path="users" params=${params} columns=${["Name", "Conversations", "Conflicts"]}>
    ${(user) => html`
      <tr>
        <${Name} page="people" id=${user.user_id} name=${nameOf(user)} />
        <td class="figure">${number(user.groups)}</td>
        <td class="figure">
          ${
            user.conflicts
              ? html`<a href=${href("conflicts", { user: user.user_id })}>${number(user.conflicts)} open</a>`
              : "–"
          }
        </td>
      </tr>
    `}
  <//>
`;
