// Keep an end user's preferences, and read them back when a session starts.
//
// All of its types are inferred, so Node runs it with no compiler. In this folder, with a server running:
//
//   MS_KEY=... node --input-type=module < memorysync.ts

import { connect } from "./memorysync-client.mjs";

const baseUrl = process.env.MS_URL ?? "http://127.0.0.1:8001";
const apiKey = process.env.MS_KEY ?? "none"; // a server that has no keys yet takes any
const ms = connect({ baseUrl, apiKey, projectId: "helpdesk" });
const user = "noor@example.com";

// With no X-End-User-ID header, `metadata.user_id` says whose memory this is.
await ms.memory.add({
  text: "Noor likes short answers and keeps the editor in dark mode.",
  source: "settings-page",
  tags: ["persona", "ui"],
  importance: 0.8,
  metadata: { user_id: user },
});
await ms.memory.add({ text: "Noor reset her password.", tags: ["event"], metadata: { user_id: user } });

// A plain fetch works too. The header is the better way to name the end user, since nothing in a body overrides it.
const response = await fetch(`${baseUrl}/memory/add`, {
  method: "POST",
  headers: { Authorization: `Bearer ${apiKey}`, "X-Project-ID": "helpdesk", "X-End-User-ID": user },
  body: JSON.stringify({ text: "Noor is allergic to sesame.", tags: ["persona"], importance: 1 }),
});
if (!response.ok) throw new Error(await response.text());

// Ask once for each session, and keep the answer in your prompt builder.
const persona = await ms.memory.query({
  query: "what this person is like",
  k: 8,
  filters: { tags: ["persona"] },
  weights: { semantic: 0.3, importance: 0.5, recency: 0.2 },
  sessionId: user,
});
for (const memory of persona.memories) console.log(memory.text);
