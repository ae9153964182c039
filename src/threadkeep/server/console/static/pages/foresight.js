// A person's plans, promises and passing states, on one time axis.

import { dateOf, day } from "../format.js";
import { Claim } from "../parts/corrections.js";
import { Paged } from "../parts/navigation.js";
import { Empty } from "../parts/states.js";
import { html } from "../ui.js";

const DAY_MS = 86_400_000;

export const Foresight = ({ scope }) => html`
  <${Paged} path="memories" query=${{ ...scope, subject: scope.user_id, kind: "foresight" }}
    empty=${html`<${Empty} title="No foresight yet">
      Add a note with a plan, such as “I fly to Lisbon next Friday”, to see one.
    <//>`}>
    ${(claims) => html`<${Axis} claims=${claims} scope=${scope} />`}
  <//>
`;

const startOf = (claim) => +dateOf(claim.start ?? claim.time);
const endOf = (claim) => (claim.end ? +dateOf(claim.end) : startOf(claim)) + DAY_MS;

function Axis({ claims, scope }) {
  if (!claims.length) return null;
  const [first, last] = [Math.min(...claims.map(startOf)), Math.max(...claims.map(endOf))];
  const share = (time) => `${(100 * (time - first)) / (last - first)}%`;
  const named = (time) => html`<span>${day(new Date(time).toISOString())}</span>`;
  const lengthOf = (claim) => (claim.end ? endOf(claim) : last) - startOf(claim);
  const now = Date.now();
  const hasToday = first < now && now < last;
  const row = (claim) => html`
    <li key=${claim.id}>
      <${Claim} memory=${claim} scope=${scope} />
      <div class="track" aria-hidden="true">
        <span class="span" data-status=${claim.status} data-endless=${!claim.end}
          style=${{ left: share(startOf(claim)), width: share(first + lengthOf(claim)) }} />
        ${hasToday && html`<span class="today" style=${{ left: share(now) }} />`}
      </div>
    </li>
  `;
  return html`
    <div class="axis" aria-hidden="true">
      <div>
        ${named(first)}${named((first + last) / 2)}${named(last - DAY_MS)}
        ${hasToday && html`<span class="today-name" style=${{ left: share(now) }}>Today</span>`}
      </div>
    </div>
    <ul class="list plans">${claims.toSorted((a, b) => startOf(b) - startOf(a)).map(row)}</ul>
  `;
}
