// The frame around every page, and which page a URL means.

import { call, savedKey } from "./api.js";
import { useEvent, useLoad } from "./loading.js";
import { Ask } from "./pages/ask.js";
import { Conflicts } from "./pages/conflicts.js";
import { Conversation } from "./pages/conversation.js";
import { Conversations, People } from "./pages/directories.js";
import { Person } from "./pages/person.js";
import { Start } from "./pages/start.js";
import { Status } from "./pages/status.js";
import { Project, SignIn } from "./parts/access.js";
import { Announcer } from "./parts/announcer.js";
import { Heading } from "./parts/navigation.js";
import { Empty, Loaded } from "./parts/states.js";
import { href, useRoute } from "./router.js";
import { html, render, useLayoutEffect, useRef, useState } from "./ui.js";

const PAGES = new Map([
  ["", { name: "Start", View: Start }],
  ["ask", { name: "Ask", View: Ask }],
  ["conversations", { name: "Conversations", View: Conversations, One: Conversation }],
  ["people", { name: "People", View: People, One: Person }],
  ["conflicts", { name: "Conflicts", View: Conflicts }],
  ["status", { name: "Status", View: Status }],
]);

function App() {
  const { page, params } = useRoute();
  const [refused, setRefused] = useState(false);
  useEvent("refused", () => setRefused(true));
  const lacksKey = useLoad(async () => !savedKey() && (await (await call("GET", "console/access")).json()).needs_key);

  const { View = Missing, One } = PAGES.get(page) ?? {};
  const Page = (params.id && One) || View;
  const place = JSON.stringify([params.project, page, params.id]);
  const main = useRef();
  const arrive = () => main.current.contains(document.activeElement) || main.current.focus({ preventScroll: true });
  const first = useRef(place);
  useLayoutEffect(() => {
    if (first.current === place) return;
    first.current = null;
    scrollTo(0, 0);
    arrive();
  }, [place]);

  const link = ([path, { name }]) => html`<a href=${href(path)} aria-current=${path === page && "page"}>${name}</a>`;
  return html`
    <button class="skip" onClick=${arrive}>Skip to the page</button>
    <header class="masthead">
      <a class="wordmark" href=${href("")}><img src="console/icon.svg" alt="" />Threadkeep</a>
      <nav aria-label="Pages">${[...PAGES].map(link)}</nav>
      <${Project} name=${params.project} />
    </header>
    <main ref=${main} tabindex="-1">
      <${Loaded} from=${{ ...lacksKey, busy: false }}>
        ${(lacking) => (lacking || refused ? html`<${SignIn} />` : html`<${Page} key=${place} params=${params} />`)}
      <//>
    </main>
    <${Announcer} />
  `;
}

const Missing = () => html`
  <${Heading} title="No such page" />
  <${Empty}>The link may be cut short. Go to the <a href=${href("")}>start</a>.<//>
`;

render(html`<${App} />`, document.getElementById("app"));
