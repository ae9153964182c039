// Headings, tabs and pages of a list.

import { languageOf, number } from "../format.js";
import { useGet } from "../loading.js";
import { here, href, route } from "../router.js";
import { html, useEffect } from "../ui.js";
import { Loaded } from "./states.js";

const PAGE = 50;

export function Heading({ title, aside, children }) {
  useEffect(() => void (document.title = `${title} · Threadkeep`), [title]);
  return html`
    <div class="heading">
      <div>
        <h1 lang=${languageOf(title)}>${title}</h1>
        ${children && html`<p>${children}</p>`}
      </div>
      ${aside}
    </div>
  `;
}

/** The tabs of one conversation or person. `tabs` maps each name to its view; the first is the default. */
export function Tabs({ tabs, params, ...given }) {
  const names = Object.keys(tabs);
  const chosen = names.find((name) => name.toLowerCase() === params.tab) ?? names[0];
  const link = (name) => href(route().page, { id: params.id, tab: name === names[0] ? null : name.toLowerCase() });
  return html`
    <nav class="tabs" aria-label="Views">
      ${names.map((name) => html`<a href=${link(name)} aria-current=${name === chosen && "page"}>${name}</a>`)}
    </nav>
    <${tabs[chosen]} params=${params} ...${given} />
  `;
}

/** One page of a list route, at the URL's `offset`. Its child is a function of the items. */
export function Paged({ path, query, empty, children: show }) {
  const offset = Number(route().params.offset) || 0;
  const page = useGet(path, { ...query, limit: PAGE, offset });
  return html`
    <${Loaded} from=${page}>
      ${({ [path]: items, total }) =>
        total ? html`${show(items)}<${Pager} offset=${offset} total=${total} />` : empty}
    <//>
  `;
}

function Pager({ offset, total }) {
  if (!offset && total <= PAGE) return null;
  const link = (name, to) =>
    html`<a href=${here({ offset: to > 0 ? to : null })} onClick=${() => scrollTo(0, 0)}>${name}</a>`;
  const last = Math.min(offset + PAGE, total);
  return html`
    <nav class="pager" aria-label="Pages of the list">
      <span>${offset < total && `${number(offset + 1)}–${number(last)} of ${number(total)}`}</span>
      ${offset > 0 && link("Previous", Math.min(offset, total) - PAGE)}
      ${last < total && link("Next", last)}
    </nav>
  `;
}
