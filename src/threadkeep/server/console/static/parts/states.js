// What a view shows while it loads, when it fails, and when there is nothing.

import { html } from "../ui.js";

/** Its child is a function of the data that `useLoad` gave. */
export function Loaded({ from: { data, error, busy, reload }, children: show }) {
  if (error && !busy) return html`<${Failure} error=${error} retry=${reload} />`;
  if (data === undefined) return html`<p class="loading" aria-busy="true">Loading…</p>`;
  return html`<div class="loaded" aria-busy=${busy}>${show(data)}</div>`;
}

export const Failure = ({ error, retry }) =>
  error &&
  html`
    <div class="failure" role="alert">
      <p>${error.message}</p>
      ${
        error.problems?.length > 0 &&
        html`<ul>${error.problems.map(({ place, message }) => html`<li><code>${place}</code> ${message}</li>`)}</ul>`
      }
      ${retry && html`<button type="button" onClick=${retry}>Try again</button>`}
    </div>
  `;

export const Empty = ({ title, children }) => html`
  <div class="empty">${title && html`<p class="empty-title">${title}</p>`}<p>${children}</p></div>
`;

export const Warnings = ({ warnings }) =>
  warnings.length > 0 && html`<ul class="warnings">${warnings.map((warning) => html`<li>${warning}</li>`)}</ul>`;
