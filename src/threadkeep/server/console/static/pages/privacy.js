// Exporting and erasing a person.

import { call, post } from "../api.js";
import { useAction } from "../loading.js";
import { announce } from "../parts/announcer.js";
import { Preview, Reason } from "../parts/corrections.js";
import { Field, Form, Opener } from "../parts/forms.js";
import { Failure } from "../parts/states.js";
import { href } from "../router.js";
import { html, useState } from "../ui.js";

async function download(scope) {
  const url = URL.createObjectURL(await (await call("GET", "v1/export", { query: scope })).blob());
  Object.assign(document.createElement("a"), { href: url, download: `${scope.user_id}.json` }).click();
  URL.revokeObjectURL(url);
}

export function Privacy({ scope }) {
  const exporting = useAction(() => download(scope));
  return html`
    <section class="topic">
      <h2>Export</h2>
      <div class="form">
        <p>Everything that is kept of this person, as one JSON file.</p>
        <div class="buttons"><button aria-busy=${exporting.busy} onClick=${exporting.run}>Download</button></div>
        <${Failure} error=${exporting.error} />
      </div>
    </section>
    <section class="topic">
      <h2>Erase</h2>
      <div class="form">
        <p>
          Removes their notes, their private conversations, their messages in shared ones, and every claim about them.
          Other people's messages stay as they were said.
        </p>
        <div class="buttons">
          <${Opener} name="Preview erasure" title="Erase ${scope.user_id}?">
            ${(close) => html`
              <${Preview} path="erase" request=${scope}><${Confirmation} scope=${scope} close=${close} /><//>
            `}
          <//>
        </div>
      </div>
    </section>
  `;
}

function Confirmation({ scope, close }) {
  const [typed, setTyped] = useState("");
  async function erase({ reason }) {
    await post("erase", { ...scope, reason: reason || null });
    location.replace(href("people"));
    announce("Erased. The audit trail has the receipt.");
  }
  return html`
    <${Form} verb="Erase for good" danger ready=${typed === scope.user_id} submit=${erase} cancel=${close}>
      <${Field} name=${html`To confirm, type <code>${scope.user_id}</code>`}>
        <input autocomplete="off" autocapitalize="off" onInput=${(event) => setTyped(event.target.value)} />
      <//>
      <${Reason} />
    <//>
  `;
}
