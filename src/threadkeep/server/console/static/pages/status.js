// What the project holds, and how its extraction is doing.

import { post } from "../api.js";
import { count, label, number, plural } from "../format.js";
import { useAction, useGet } from "../loading.js";
import { done } from "../parts/announcer.js";
import { Heading } from "../parts/navigation.js";
import { Failure, Loaded } from "../parts/states.js";
import { href } from "../router.js";
import { html, useEffect } from "../ui.js";

const REFRESH_MS = 5000;
const RETRY_SECONDS = 5;

export function Status() {
  const status = useGet("status");
  useEffect(() => {
    const timer = !status.busy && !status.error && setInterval(() => document.hidden || status.reload(), REFRESH_MS);
    return () => clearInterval(timer);
  }, [status.busy]);
  return html`<${Heading} title="Status" /><${Loaded} from=${{ ...status, busy: false }}>${Report}<//>`;
}

const Section = ({ title, children }) => html`<section class="topic"><h2>${title}</h2><div>${children}</div></section>`;

const Figures = ({ figures }) => html`
  <dl class="figures">
    ${figures.map(([name, value]) => html`<div><dt>${label(name)}</dt><dd>${number(value)}</dd></div>`)}
  </dl>
`;

function Report({ groups, memories, queue: { oldest_seconds, ...jobs }, failed_jobs, encoders, enrichment, latency }) {
  const failed = (job) => html`<${FailedJob} key=${job.group_id ?? job.user_id} ...${job} />`;
  const encoder = ({ name, spaces }) => html`
    <p><code>${name ?? "A former encoder"}</code> <span class="quiet">encodes ${count(spaces, "space")}</span></p>
  `;
  const held = [["conversations", groups], ...Object.entries(memories).map(([kind, many]) => [plural(kind), many])];
  return html`
    <${Section} title="Remembered"><${Figures} figures=${held} /><//>
    <${Section} title="Queue">
      <${Figures} figures=${Object.entries(jobs)} />
      ${
        jobs.ready > 0 &&
        html`<p class="quiet">The oldest has waited ${count(Math.round(oldest_seconds), "second")}.</p>`
      }
    <//>
    <${Section} title="Failed jobs">
      ${failed_jobs.length ? html`<ul class="list">${failed_jobs.map(failed)}</ul>` : html`<p class="quiet">None.</p>`}
    <//>
    <${Section} title="Models">
      ${encoders.map(encoder)}
      <${Llm} ...${enrichment} />
    <//>
    <${Section} title="Latency"><${Latency} routes=${latency} /><//>
  `;
}

function FailedJob({ group_id, user_id, cause, parked }) {
  const retry = useAction(async () => {
    const backlog = await post("flush", { group_id, user_id, seconds: RETRY_SECONDS });
    done(backlog.done ? "Extracted." : "It is running again.");
  });
  return html`
    <li aria-busy=${retry.busy}>
      <a href=${href(group_id ? "conversations" : "people", { id: group_id ?? user_id })}>
        ${group_id ?? `Notes of ${user_id}`}
      </a>
      <p>${cause}</p>
      <div class="meta">
        ${parked ? "It will not be tried again by itself." : "It will be tried again by itself."}
        <span class="actions"><button onClick=${retry.run}>Retry now</button></span>
      </div>
      <${Failure} error=${retry.error} />
    </li>
  `;
}

function Llm({ model, waiting, errors, today }) {
  if (!model) return html`<p class="quiet">No LLM is configured, and none is needed.</p>`;
  const use = `made ${count(today.calls, "call")} today, with ${number(waiting)} waiting`;
  return html`
    <p><code>${model}</code> <span class="quiet">${use}</span></p>
    ${Object.entries(errors).map(([cause, many]) => html`<p class="failure">${number(many)} failed: ${cause}</p>`)}
  `;
}

function Latency({ routes }) {
  if (!routes.length) return html`<p class="quiet">No requests yet.</p>`;
  const row = ({ route, requests, p50_ms, p95_ms }) => html`
    <tr>
      <td><code>${route}</code></td>
      ${[requests, p50_ms.toFixed(1), p95_ms.toFixed(1)].map((value) => html`<td class="figure">${value}</td>`)}
    </tr>
  `;
  return html`
    <table class="table">
      <thead>
        <tr>
          <th>Route</th>
          ${["Requests", "p50, ms", "p95, ms"].map((name) => html`<th class="figure">${name}</th>`)}
        </tr>
      </thead>
      <tbody>${routes.map(row)}</tbody>
    </table>
  `;
}
