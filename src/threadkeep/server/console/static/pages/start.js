// Getting history in: a file of your own, or a sample.

import { call } from "../api.js";
import { useAction } from "../loading.js";
import { Heading } from "../parts/navigation.js";
import { Failure } from "../parts/states.js";
import { html, useState } from "../ui.js";
import { Import } from "./importing.js";

const SAMPLES = [
  { file: "group_chat_en.json", scene: "group_chat", name: "A team's chat", about: "Five people build a ferry app." },
  {
    file: "assistant_chat_en.json",
    scene: "assistant",
    name: "A chat with an assistant",
    about: "One person's life and plans.",
  },
  {
    file: "group_chat_zh.json",
    scene: "group_chat",
    name: "A chat in Chinese",
    about: "Uses the larger, multilingual encoder.",
  },
];

export function Start() {
  const [chosen, setChosen] = useState();
  const sample = useAction(async ({ file, scene }) => {
    const content = await (await call("GET", `console/samples/${file}`)).blob();
    setChosen({ file: new File([content], file), sample: { scene } });
  });
  return html`
    <div class="narrow">
      <${Heading} title="Give it something to remember">
        Threadkeep keeps who said what and when, and finds the few lines that a question needs.
      <//>
      ${
        chosen
          ? html`<${Import} ...${chosen} close=${() => setChosen()} />`
          : html`
            <${Drop} choose=${(file) => file && setChosen({ file })} />
            <h2>Or load a sample</h2>
            <div class="samples">
              ${SAMPLES.map(
                (each) =>
                  html`<button onClick=${() => sample.run(each)}>${each.name} <small>${each.about}</small></button>`,
              )}
            </div>
            <${Failure} error=${sample.error} />
          `
      }
    </div>
  `;
}

function Drop({ choose }) {
  const [over, setOver] = useState(false);
  function onDragOver(event) {
    event.preventDefault();
    setOver(true);
  }
  function onDrop(event) {
    event.preventDefault();
    setOver(false);
    choose(event.dataTransfer.files[0]);
  }
  return html`
    <label class="drop" data-over=${over} onDragOver=${onDragOver} onDragLeave=${() => setOver(false)} onDrop=${onDrop}>
      <input class="unseen" type="file" onChange=${(event) => choose(event.target.files[0])} />
      <strong>Drop an export here, or <u>choose a file</u></strong>
      <span>
        ChatGPT, Claude, Slack, WhatsApp, Telegram, Discord, WebVTT, mem0, GroupChatFormat, JSONL or CSV, zipped or not.
      </span>
      <span>You will see a preview before anything is stored.</span>
    </label>
  `;
}
