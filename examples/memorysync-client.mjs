// `ms.memory.add` and `ms.memory.query` for Node 20, Deno or Bun, with no dependencies. Copy it into your project.

/**
 * @typedef {{ id: number, text: string, tags: string[], importance: number, score: number | null }} Memory
 * @typedef {{ status: "skipped", reason: string, memory_ids: number[] }} Skipped
 * @typedef {{ text: string, source?: string, tags?: string[], importance?: number, metadata?: object,
 *   sessionId?: string }} Note
 * @typedef {{ query: string, k?: number, filters?: object, sessionId?: string,
 *   weights?: { semantic?: number, importance?: number, recency?: number } }} Query
 */

/** @param {{ baseUrl: string, apiKey: string, projectId?: string, endUserId?: string }} options */
export function connect({ baseUrl, apiKey, projectId, endUserId }) {
  const headers = {
    "Content-Type": "application/json",
    Authorization: `Bearer ${apiKey}`,
    ...(projectId && { "X-Project-ID": asUtf8(projectId) }),
    ...(endUserId && { "X-End-User-ID": asUtf8(endUserId) }),
  };

  /** @param {string} path @param {object} body */
  async function post(path, body) {
    const response = await fetch(new URL(path, baseUrl), { method: "POST", headers, body: JSON.stringify(body) });
    const answer = await response.json();
    if (!response.ok) throw new Error(`${answer.error.code}: ${answer.error.message}`);
    return answer;
  }

  return {
    memory: {
      /** @type {(note: Note) => Promise<Memory | Skipped>} */
      add: (note) => post("/memory/add", note),
      /** @type {(query: Query) => Promise<{ memories: Memory[], context: string | null }>} */
      query: (query) => post("/memory/query", query),
    },
  };
}

/** `fetch` sends each character of a header as one byte, and the server reads those bytes as UTF-8.
 * @param {string} id */
function asUtf8(id) {
  return String.fromCharCode(...new TextEncoder().encode(id));
}
