// The key and the project.

import { savedKey, saveKey } from "../api.js";
import { href } from "../router.js";
import { html } from "../ui.js";
import { Field, Form, Opener } from "./forms.js";
import { Heading } from "./navigation.js";

// Starting afresh leaves nothing on the screen that the last key could read.
function switchKey(key) {
  saveKey(key);
  location.reload();
}

export const SignIn = () => html`
  <div class="narrow">
    <${Heading} title="This server needs a key">
      Paste an API key, or make one with <code>threadkeep keys create</code>. It is kept until you close this tab.
    <//>
    <${Form} verb="Open" submit=${({ key }) => switchKey(key.trim())}>
      <${Field} name="API key"><input name="key" type="password" autocomplete="off" required autofocus /><//>
      ${savedKey() && html`<p class="failure" role="alert">The last key was refused. Is it mistyped, or revoked?</p>`}
    <//>
  </div>
`;

export function Project({ name }) {
  function choose({ project }, close) {
    close();
    location.hash = href("", { project });
  }
  return html`
    <div class="access">
      <${Opener} class="plain" name=${name ? `Project: ${name}` : "Project"} title="Switch project">
        ${(close) => html`
          <${Form} verb="Switch" cancel=${close} submit=${(values) => choose(values, close)}>
            <${Field} name="Project" hint="leave it blank for the default, or the one that the key is pinned to">
              <input name="project" defaultValue=${name} maxlength="512" />
            <//>
          <//>
        `}
      <//>
      ${savedKey() && html`<button class="plain" onClick=${() => switchKey(null)}>Sign out</button>`}
    </div>
  `;
}
