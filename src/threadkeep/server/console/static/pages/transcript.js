// A page of a chat, cut into its MemCells, each beside what was made of it.

import { allMemories, get } from "../api.js";
import { weekday } from "../format.js";
import { useLoad } from "../loading.js";
import { Corrections } from "../parts/corrections.js";
import { Kind, Message, Standing, Validity, Words } from "../parts/memory.js";
import { Empty, Loaded } from "../parts/states.js";
import { href } from "../router.js";
import { html, useLayoutEffect, useRef, useState } from "../ui.js";

const PAGE = 60;
const LEAD = 8; // messages before one that a link points at

/** The page that shows the message `at`, starts `from` a message or `since` a time, or ends `before` a message. */
async function load(scope, { at, from, before, since }) {
  const first = { ...scope, kind: "message", order: "oldest", since, limit: 1 };
  const id = Number(at ?? from ?? before ?? (await get("memories", first)).memories[0]?.id);
  if (!id) return null;
  const around = await get(`memories/${id}/around`, { ...scope, reach: PAGE + 1 });
  const place = around.findIndex((message) => message.id === id);
  const start = Math.max(0, place - (before ? PAGE : at ? LEAD : 0));
  const messages = around.slice(start, start + PAGE);
  const ids = [...new Set(messages.map((message) => message.episode_id ?? 0))];
  const [episodes, claims] = await Promise.all([
    allMemories({ ...scope, kind: "episode", ids }),
    allMemories({
      ...scope,
      kind: ["fact", "foresight"],
      since: messages[0].time,
      until: messages.at(-1).time,
      order: "oldest",
    }),
  ]);
  const cells = [...Map.groupBy(messages, (message) => message.episode_id)].map(([episodeId, said]) => ({
    messages: said,
    episode: episodes.find((episode) => episode.id === episodeId),
    claims: claims.filter((claim) => said.some((message) => claim.source_ids.includes(message.id))),
  }));
  return { cells, anchor: around[place], earlier: start > 0 && messages[0].id, later: around[start + PAGE]?.id };
}

export function Transcript({ scope, params: { at, from, before, since, claim } }) {
  const position = { at, from, before, since };
  const found = useLoad(() => load(scope, position), position);
  const empty = html`<${Empty} title="No messages">Messages appear here once they are imported or sent.<//>`;
  return html`
    <${Loaded} key=${JSON.stringify(position)} from=${found}>
      ${(page) =>
        page ? html`<${Page} ...${page} position=${position} claimId=${Number(claim)} scope=${scope} />` : empty}
    <//>
  `;
}

function Page({ cells, anchor, earlier, later, position: { at, from, before, since }, claimId, scope }) {
  const element = useRef();
  useLayoutEffect(() => {
    if (!(at ?? from ?? before ?? since)) return;
    const cited = element.current.querySelector(".message[aria-current=true]");
    (cited ?? element.current).scrollIntoView({ block: cited ? "center" : before ? "end" : "start" });
    element.current.focus({ preventScroll: true });
  }, []);
  const link = (position) => href("conversations", { id: scope.group_id, ...position });
  const named = cells.flatMap((cell) => cell.claims).find((claim) => claim.id === claimId);
  const cited = at && (named ?? anchor);
  return html`
    <div class="transcript" ref=${element} tabindex="-1">
      ${earlier && html`<a class="turn" href=${link({ before: earlier })}>Earlier messages</a>`}
      ${cells.map((cell) => html`<${Cell} key=${cell.messages[0].id} ...${cell} cited=${cited} scope=${scope} />`)}
      ${later && html`<a class="turn" href=${link({ from: later })}>Later messages</a>`}
    </div>
  `;
}

function Cell({ messages, episode, claims, cited, scope }) {
  const [pointed, setPointed] = useState();
  const newDay = (message, n) => n > 0 && weekday(message.time) !== weekday(messages[n - 1].time);
  const claim = (memory) => html`
    <li key=${memory.id} onMouseEnter=${() => setPointed(memory)} onMouseLeave=${() => setPointed()}
      onFocusIn=${() => setPointed(memory)} onFocusOut=${() => setPointed()}>
      <${Words} text=${memory.text} />
      <div class="meta">
        <${Kind} memory=${memory} /><${Validity} memory=${memory} /><${Standing} memory=${memory} scope=${scope} />
        <span class="actions"><${Corrections} memory=${memory} scope=${scope} /></span>
      </div>
    </li>
  `;
  return html`
    <section class="cell">
      <header>
        <${Words} as="h2" text=${episode?.title ?? "Not yet in an episode"} />
        <span class="quiet">${weekday(messages[0].time)}</span>
      </header>
      <div class="said">
        ${messages.map(
          (message, n) => html`
            ${newDay(message, n) && html`<p class="new-day">${weekday(message.time)}</p>`}
            <${Message} message=${message} cited=${pointed ?? cited} />
          `,
        )}
      </div>
      <div class="made">
        ${
          episode
            ? html`<${Words} text=${episode.text} /><div class="meta"><${Kind} memory=${episode} /></div>`
            : html`<p class="quiet">A topic gets its episode when it ends, or when the chat falls quiet.</p>`
        }
        <ul>${claims.map(claim)}</ul>
      </div>
    </section>
  `;
}
