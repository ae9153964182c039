// Rejecting, correcting and forgetting one memory.

import { post } from "../api.js";
import { count } from "../format.js";
import { useLoad } from "../loading.js";
import { html } from "../ui.js";
import { done } from "./announcer.js";
import { Field, Form, Opener } from "./forms.js";
import { Memory, Words } from "./memory.js";
import { Loaded } from "./states.js";

/** A button whose dialog quotes a memory and changes it. `submit` returns what to announce. */
export function Change({ memory, verb, title, submit, danger, children }) {
  async function finish(values, close) {
    const outcome = await submit(values);
    close();
    done(outcome);
  }
  return html`
    <${Opener} class="plain" name=${verb} title=${title}>
      ${(close) => html`
        <${Form} verb=${verb} danger=${danger} cancel=${close} submit=${(values) => finish(values, close)}>
          <${Words} as="blockquote" text=${memory.text} />
          ${children}
        <//>
      `}
    <//>
  `;
}

export function Corrections({ memory, scope }) {
  async function reject() {
    const receipt = await post("reject", { ...scope, memory_ids: [memory.id] });
    return receipt.memory_ids.length ? "Rejected." : "Nothing was rejected: it is gone, or is someone else's.";
  }
  async function correct({ text }) {
    await post(`memories/${memory.id}/correct`, { ...scope, text });
    return "Corrected.";
  }
  return html`
    ${
      memory.subject &&
      html`<${Change} memory=${memory} verb="Correct" title="Correct this ${memory.kind}" submit=${correct}>
      <${Field} name="What is true instead" hint="kept as a note"><textarea name="text" required autofocus /><//>
    <//>`
    }
    <${Change} memory=${memory} verb="Reject" title="Reject this ${memory.kind}?" submit=${reject} danger>
      <p>The words that it was drawn from stay, and will never yield it again.</p>
    <//>
  `;
}

/** A fact or foresight in a list, with what can be done about it. */
export const Claim = (props) => html`<${Memory} ...${props}><${Corrections} ...${props} /><//>`;

export const Claims = ({ claims, scope }) => html`
  <ul class="list">
    ${claims.map((memory) => html`<li key=${memory.id}><${Claim} memory=${memory} scope=${scope} /></li>`)}
  </ul>
`;

export function Forget({ memory, scope }) {
  const request = { ...scope, memory_ids: [memory.id] };
  const sensitive = memory.tags.includes("pii");
  async function forget({ reason }) {
    await post("forget", { ...request, reason: reason || null });
    return "Forgotten.";
  }
  return html`
    <${Change} memory=${memory} verb="Forget" title="Forget this ${memory.kind}?" submit=${forget} danger>
      <${Preview} path="forget" request=${request} />
      <${Reason} required=${sensitive} />
    <//>
  `;
}

export const Reason = ({ required }) => html`
  <${Field} name="Reason" hint=${required ? "required, since it is tagged pii" : "optional, kept in the audit trail"}>
    <input name="reason" maxlength="2000" required=${required} />
  <//>
`;

/** What a removal would take, from a dry run. Its children appear only once that is known. */
export function Preview({ path, request, children }) {
  const receipt = useLoad(() => post(path, { ...request, dry_run: true }), [path, request], { once: true });
  const listed = (removed) => Object.entries(removed).filter(([, many]) => many);
  return html`
    <${Loaded} from=${receipt}>
      ${({ removed }) => html`
        <p>This can't be undone. It removes, down to the bytes:</p>
        <ul class="removed">
          ${listed(removed).map(([kind, many]) => html`<li>${count(many, kind.replaceAll("_", " "))}</li>`)}
        </ul>
        ${children}
      `}
    <//>
  `;
}
