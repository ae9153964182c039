// A conversation month by month: messages a day, and the longest topics.

import { count, month as monthName } from "../format.js";
import { useGet } from "../loading.js";
import { Words } from "../parts/memory.js";
import { Loaded } from "../parts/states.js";
import { href } from "../router.js";
import { html } from "../ui.js";

const HEIGHT = 20;

export function Timeline({ scope }) {
  function show({ months }) {
    const busiest = Math.max(...months.map(({ days }) => Math.max(...days)));
    const month = (each) => html`<${Month} ...${each} busiest=${busiest} id=${scope.group_id} />`;
    return html`<ol>${months.map(month)}</ol>`;
  }
  const activity = useGet("activity", scope);
  return html`<nav class="timeline" aria-label="Timeline"><${Loaded} from=${activity}>${show}<//></nav>`;
}

function Month({ month, first_time, days, topics, busiest, id }) {
  const bars = days.map((many, n) => (many ? `M${n + 0.5} ${HEIGHT}v${-Math.max(1, (HEIGHT * many) / busiest)}` : ""));
  const link = (since) => href("conversations", { id, since });
  const total = days.reduce((sum, many) => sum + many);
  return html`
    <li>
      <a class="month" href=${link(first_time)}>
        <svg viewBox="0 0 ${days.length} ${HEIGHT}" preserveAspectRatio="none" aria-hidden="true">
          <path d=${bars.join("")} />
        </svg>
        <strong>${monthName(month)}</strong> <small>${count(total, "message")}</small>
      </a>
      ${topics.map(
        (topic) => html`<${Words} as="a" text=${topic.title} title=${topic.title} href=${link(topic.first_time)} />`,
      )}
    </li>
  `;
}
