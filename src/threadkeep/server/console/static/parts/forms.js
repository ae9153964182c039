// Fields, forms and dialogs.

import { useAction } from "../loading.js";
import { html, useId, useLayoutEffect, useRef, useState } from "../ui.js";
import { Failure } from "./states.js";

const TYPING_MS = 120;

export const Field = ({ name, hint, children }) => html`
  <label class="field"><span>${name} ${hint && html`<small>${hint}</small>`}</span>${children}</label>
`;

/** `options` maps each value to its name. */
export const Select = ({ options, ...rest }) => html`
  <select ...${rest}>
    ${Object.entries(options).map(([value, name]) => html`<option value=${value}>${name}</option>`)}
  </select>
`;

/** Calls `search` at each pause in the typing. */
export function SearchBox({ name, value = "", search, focused, ...rest }) {
  const box = useRef();
  const timer = useRef();
  function onInput() {
    clearTimeout(timer.current);
    timer.current = setTimeout(() => {
      timer.current = null;
      search(box.current.value);
    }, TYPING_MS);
  }
  useLayoutEffect(() => {
    if (!timer.current && box.current.value !== value) box.current.value = value;
  }, [value]);
  useLayoutEffect(() => {
    if (focused) box.current.focus();
    return () => clearTimeout(timer.current);
  }, []);
  return html`
    <input ref=${box} type="search" aria-label=${name} placeholder=${name} maxlength="512" onInput=${onInput}
      ...${rest} />
  `;
}

/** `submit` gets the values of the named fields. What it throws is shown. */
export function Form({ submit, verb, danger, ready = true, cancel, children }) {
  const action = useAction(async (form) => {
    await submit(Object.fromEntries(new FormData(form)));
    form.reset();
  });
  function onSubmit(event) {
    event.preventDefault();
    action.run(event.target);
  }
  return html`
    <form class="form" onSubmit=${onSubmit} aria-busy=${action.busy}>
      ${children}
      <${Failure} error=${action.error} />
      <div class="buttons">
        <button class=${danger ? "danger" : "primary"} disabled=${!ready}>${verb}</button>
        ${cancel && html`<button type="button" onClick=${cancel}>Cancel</button>`}
      </div>
    </form>
  `;
}

/** A button that opens a dialog. Its child is a function of what closes the dialog. */
export function Opener({ name, title, children: content, ...rest }) {
  const [open, setOpen] = useState(false);
  return html`
    <button type="button" aria-haspopup="dialog" onClick=${() => setOpen(true)} ...${rest}>${name}</button>
    ${open && html`<${Dialog} title=${title} content=${content} onClose=${() => setOpen(false)} />`}
  `;
}

function Dialog({ title, content, onClose }) {
  const dialog = useRef();
  const id = useId();
  useLayoutEffect(() => dialog.current.showModal(), []);
  return html`
    <dialog ref=${dialog} aria-labelledby=${id} closedby="any" onClose=${onClose}>
      <h2 id=${id}>${title}</h2>
      ${content(() => dialog.current?.close())}
    </dialog>
  `;
}
