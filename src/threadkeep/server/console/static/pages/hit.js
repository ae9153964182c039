// One hit, and why it ranks where it does.

import { label } from "../format.js";
import { Memory } from "../parts/memory.js";
import { html, useState } from "../ui.js";

const MATCHES = { keyword_match: "Words in common", cosine: "Closeness in meaning" };
const NEGLIGIBLE = 0.005;

export function Hit({ hit, scope }) {
  const [why, setWhy] = useState(false);
  return html`
    <li>
      <span class="score"><span class="unseen">Score </span>${hit.score.toFixed(2)}</span>
      <${Memory} memory=${hit} scope=${scope} below=${why && html`<${Explanation} values=${hit.explanation} />`}>
        <button class="plain" aria-expanded=${why} onClick=${() => setWhy(!why)}>Why</button>
      <//>
    </li>
  `;
}

function Explanation({ values }) {
  const all = Object.entries(values);
  const isSignal = (name) => name.startsWith("by_");
  const signals = all.filter(([name, value]) => isSignal(name) && Math.abs(value) > NEGLIGIBLE);
  return html`
    <div class="explanation">
      <${Bars} title="The score is the sum of" rows=${all.filter(([name]) => !isSignal(name) && !MATCHES[name])} />
      <${Bars} title="How it matches" rows=${all.filter(([name]) => MATCHES[name])} />
      <${Bars} title="What raised or lowered its relevance" rows=${signals.sort((a, b) => b[1] - a[1])} />
    </div>
  `;
}

function Bars({ title, rows }) {
  const longest = Math.max(1, ...rows.map(([, value]) => Math.abs(value)));
  const row = ([name, value]) => html`
    <tr>
      <th scope="row">${MATCHES[name] ?? label(name.replace(/^by_/, ""))}</th>
      <td>
        <span class="bar" data-negative=${value < 0} style=${{ width: `${(100 * Math.abs(value)) / longest}%` }} />
      </td>
      <td class="figure">${value.toFixed(2)}</td>
    </tr>
  `;
  return rows.length > 0 && html`<table><caption>${title}</caption><tbody>${rows.map(row)}</tbody></table>`;
}
