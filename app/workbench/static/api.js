// Talk to the server.

export async function call(name, body = {}, signal = undefined) {
  let response, result;
  try {
    const headers = { "Content-Type": "application/json" };
    response = await fetch(`/api/${name}`, { method: "POST", headers, body: JSON.stringify(body), signal });
    result = await response.json();
  } catch {
    throw new Error("The workbench is not running. Start it again with “rulewright serve”.");
  }
  if (!response.ok) throw new Error(result.error);
  return result;
}

/** Work of which only the newest matters. Older work is never heard from again, so it cannot overwrite anything. */
export class Latest {
  #controller = new AbortController();
  #timer;

  cancel() {
    clearTimeout(this.#timer);
    this.#controller.abort();
  }

  /** `work` gets its own `call`. It begins after `delay` milliseconds, unless newer work comes first. */
  start(work, onError, delay = 0) {
    this.cancel();
    const { signal } = (this.#controller = new AbortController());
    const ownCall = (name, body) => call(name, body, signal).finally(() => signal.throwIfAborted());
    this.#timer = setTimeout(() => work(ownCall).catch((error) => signal.aborted || onError(error)), delay);
  }
}
