// Talk to the server.

// The server lets a newer request overtake an older one only if both are from one tab.
const TAB = crypto.randomUUID();
const headers = { "Content-Type": "application/json", "X-Tab": TAB };
addEventListener("pagehide", () =>
  fetch("/api/stop", { method: "POST", headers, body: "{}", keepalive: true }).catch(() => {}),
);

export async function call(name, body = {}, signal = undefined) {
  let response, result;
  try {
    response = await fetch(`/api/${name}`, { method: "POST", headers, body: JSON.stringify(body), signal });
    result = await response.json();
  } catch {
    throw new Error("The workbench is not running. Start it again with “rulewright serve”.");
  }
  if (!response.ok) throw Object.assign(new Error(result.error), { status: response.status });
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
