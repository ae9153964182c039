// Recall, as the question is typed.

import { curl, get, post } from "../api.js";
import { count, label } from "../format.js";
import { useLoad } from "../loading.js";
import { Copyable } from "../parts/copying.js";
import { Field, SearchBox, Select } from "../parts/forms.js";
import { Heading } from "../parts/navigation.js";
import { Scoped, ScopePicker } from "../parts/scope.js";
import { Empty, Loaded, Warnings } from "../parts/states.js";
import { adjust, scopeOf } from "../router.js";
import { html } from "../ui.js";
import { Hit } from "./hit.js";

const STRATEGIES = { "": "Hybrid", keyword: "Keyword", vector: "Vector", rrf: "Rank fusion", agentic: "Agentic" };
const KINDS = { "": "Messages and notes", "fact,foresight": "Facts and foresight", episode: "Episodes" };
const WEIGHTS = { semantic: 1, importance: 0, recency: 0 };

async function suggest() {
  const [group] = (await get("groups", { limit: 1 })).groups;
  if (group) return { group: group.group_id };
  const [user] = (await get("users", { limit: 1 })).users;
  return user && { user: user.user_id };
}

export const Ask = ({ params }) => html`
  <${Heading} title="Ask" aside=${scopeOf(params) && html`<${ScopePicker} params=${params} />`} />
  <${Scoped} params=${params} suggest=${suggest}>${(scope) => html`<${Question} params=${params} scope=${scope} />`}<//>
`;

const weightsOf = (params) =>
  Object.fromEntries(Object.entries(WEIGHTS).map(([name, usual]) => [name, Number(params[name] ?? usual)]));
const isWeighted = (params) => Object.keys(WEIGHTS).some((name) => name in params);

function requestOf(params, scope) {
  const endOfDay = params.date && `${params.date}T23:59:59Z`;
  return {
    query: params.q,
    ...scope,
    strategy: params.strategy,
    kinds: params.kinds?.split(","),
    weights: isWeighted(params) ? weightsOf(params) : undefined,
    now: endOfDay,
    as_of: endOfDay,
  };
}

function Question({ params, scope }) {
  // The first recall in a scope loads its index, which is slow for a large one. Let that happen during the typing.
  useLoad(async () => params.q || post("recall", { ...scope, query: "ready", k: 1 }), scope, { once: true });
  const bound = (name) => ({ value: params[name] ?? "", onInput: (event) => adjust({ [name]: event.target.value }) });
  const weights = weightsOf(params);
  const reset = () => adjust({ semantic: null, importance: null, recency: null });
  return html`
    <${SearchBox} class="question" name="Question" placeholder="What was decided, and why?" maxlength="20000" focused
      value=${params.q} search=${(q) => adjust({ q })} />
    <div class="controls">
      <${Field} name="Find"><${Select} options=${KINDS} ...${bound("kinds")} /><//>
      <${Field} name="Strategy"><${Select} options=${STRATEGIES} ...${bound("strategy")} /><//>
      <${Field} name="As of">
        <input type="date" min="1900-01-01" max="2200-12-31" defaultValue=${params.date}
          onInput=${({ target }) => adjust({ date: target.validity.valid ? target.value : null })} />
      <//>
      ${Object.keys(WEIGHTS).map(
        (name) => html`
          <${Field} name=${label(name)} hint=${isWeighted(params) ? weights[name].toFixed(1) : "auto"}>
            <input type="range" min=${name === "semantic" ? 0.1 : 0} max="1" step="0.1"
              ...${bound(name)} value=${weights[name]} />
          <//>
        `,
      )}
      ${isWeighted(params) && html`<button class="plain" onClick=${reset}>Reset weights</button>`}
    </div>
    ${
      params.q?.trim()
        ? html`<${Answer} key=${JSON.stringify(scope)} request=${requestOf(params, scope)} scope=${scope} />`
        : html`<${Empty}>Type a question. Hits appear as you type, each with the message that it comes from.<//>`
    }
  `;
}

function Answer({ request, scope }) {
  const recall = useLoad((signal) => post("recall", { ...request, explain: true }, { signal }), request);
  const hit = (each) => html`<${Hit} key=${each.id} hit=${each} scope=${scope} />`;
  const show = ({ hits, context, warnings }) => html`
    <${Warnings} warnings=${warnings} />
    <p class="unseen" aria-live="polite">${count(hits.length, "hit")}</p>
    <div class="split">
      ${
        hits.length
          ? html`<ol class="list hits" aria-label="Hits">${hits.map(hit)}</ol>`
          : html`<${Empty} title="Nothing found">Try other words, another strategy or a later date.<//>`
      }
      <div class="side">
        ${hits.length > 0 && html`<${Copyable} title="Context for a prompt" text=${context} />`}
        <${Copyable} title="The same with curl" text=${curl("recall", request)} />
      </div>
    </div>
  `;
  return html`<${Loaded} from=${recall}>${show}<//>`;
}
