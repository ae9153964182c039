// The state of a request, for components.

import { events, get } from "./api.js";
import { useLayoutEffect, useRef, useState } from "./ui.js";

export function useEvent(name, listener) {
  useLayoutEffect(() => {
    events.addEventListener(name, listener);
    return () => events.removeEventListener(name, listener);
  }, []);
}

/**
 * Runs `load` whenever `inputs` differ or something has changed. The last data stays until the next arrives.
 * What is loaded `once` ignores changes.
 */
export function useLoad(load, inputs, { once = false } = {}) {
  const [state, setState] = useState({});
  const [round, setRound] = useState(0);
  const reload = () => setRound((count) => count + 1);
  const wanted = JSON.stringify([inputs, round]);
  useEvent("changed", () => once || reload());
  useLayoutEffect(() => {
    const request = new AbortController();
    const settle = (result) => request.signal.aborted || setState({ ...result, wanted });
    load(request.signal).then(
      (data) => settle({ data }),
      (error) => settle({ error }),
    );
    return () => request.abort();
  }, [wanted]);
  return { data: state.data, error: state.error, busy: state.wanted !== wanted, reload };
}

export const useGet = (path, query, options) => useLoad((signal) => get(path, query, signal), [path, query], options);

/** Wraps what a button or form does, so that it runs once at a time and its error can be shown. */
export function useAction(action) {
  const [state, setState] = useState({});
  const running = useRef(false);
  async function run(...values) {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    try {
      await action(...values);
      setState({});
    } catch (error) {
      setState({ error });
    } finally {
      running.current = false;
    }
  }
  return { ...state, run };
}
