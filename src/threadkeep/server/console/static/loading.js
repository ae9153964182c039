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
 * `pause` lets typing settle first.
 */
export function useLoad(load, inputs, pause = 0) {
  const [state, setState] = useState({});
  const [round, setRound] = useState(0);
  const reload = () => setRound((count) => count + 1);
  const wanted = JSON.stringify([inputs, round]);
  useEvent("changed", reload);
  useLayoutEffect(() => {
    const request = new AbortController();
    const settle = (result) => request.signal.aborted || setState({ ...result, wanted });
    const start = () => load(request.signal).then((data) => settle({ data }), (error) => settle({ error }));
    const timer = setTimeout(start, state.wanted ? pause : 0);
    return () => {
      clearTimeout(timer);
      request.abort();
    };
  }, [wanted]);
  return { data: state.data, error: state.error, busy: state.wanted !== wanted, reload };
}

export const useGet = (path, query, pause) => useLoad((signal) => get(path, query, signal), [path, query], pause);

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
