// One conversation: the chat, what was decided, and who owes what.

import { count } from "../format.js";
import { useLoad } from "../loading.js";
import { Claims } from "../parts/corrections.js";
import { Heading, Paged, Tabs } from "../parts/navigation.js";
import { findGroup, nameOf } from "../parts/scope.js";
import { Empty, Loaded } from "../parts/states.js";
import { href } from "../router.js";
import { html } from "../ui.js";
import { Timeline } from "./timeline.js";
import { Transcript } from "./transcript.js";

const NAMED = 8;

export function Conversation({ params }) {
  const found = useLoad(async () => (await findGroup(params.id)) ?? null);
  const ask = html`<a class="button" href=${href("ask", { group: params.id })}>Ask about it</a>`;
  const show = (group) => html`
    <${Heading} title=${nameOf(group)} aside=${ask}>
      ${count(group.messages, "message")} · <${Members} participants=${group.participants} />
    <//>
    ${
      group.error &&
      html`<p class="failure">Extraction failed: ${group.error} <a href=${href("status")}>Retry it</a></p>`
    }
    <${Tabs} tabs=${{ Chat, Decisions, Promises }} params=${params} scope=${{ group_id: params.id }} group=${group} />
  `;
  const missing = html`
    <${Heading} title="No such conversation" />
    <${Empty}>It may be deleted, or in another project. See <a href=${href("conversations")}>all conversations</a>.<//>
  `;
  return html`<${Loaded} from=${found}>${(group) => (group ? show(group) : missing)}<//>`;
}

function Members({ participants }) {
  const member = ({ id, name, assistant }) =>
    assistant ? (name ?? id) : html`<a href=${href("people", { id })}>${name ?? id}</a>`;
  const rest = participants.length - NAMED;
  const named = participants.slice(0, NAMED).map((each, n) => [n > 0 && ", ", member(each)]);
  return [named, rest > 0 && ` and ${rest} more`];
}

const Chat = (props) => html`<${Timeline} ...${props} /><${Transcript} ...${props} />`;

const Decisions = ({ scope }) => html`
  <${Paged} path="memories" query=${{ ...scope, kind: ["fact", "foresight"], category: "decision" }}
    empty=${html`<${Empty} title="No decisions found">
      What a group agrees, or a person chooses, will be listed here.
    <//>`}>
    ${(claims) => html`<${Claims} claims=${claims} scope=${scope} />`}
  <//>
`;

function Promises({ scope, group }) {
  const names = new Map(group.participants.map(({ id, name }) => [id, name ?? id]));
  const byOwner = (promises) => [
    ...Map.groupBy(promises, ({ subject }) => names.get(subject) ?? subject ?? "The group"),
  ];
  return html`
    <${Paged} path="memories" query=${{ ...scope, kind: "foresight", promise: true }}
      empty=${html`<${Empty} title="Nobody owes anything">
        When someone says that they will do something, it is listed here.
      <//>`}>
      ${(promises) =>
        byOwner(promises).map(
          ([name, claims]) =>
            html`<section class="topic"><h2>${name}</h2><${Claims} claims=${claims} scope=${scope} /></section>`,
        )}
    <//>
  `;
}
