// Build pages from elements and text. Nothing is ever parsed as markup.

const SVG = "http://www.w3.org/2000/svg";

function build(element, classes, settings, children) {
  if (settings?.constructor !== Object) [settings, children] = [{}, [settings, ...children]];
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(settings)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/** el("p.note", {title: "…"}, "text", child). The settings may be left out. */
export function el(selector, settings, ...children) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag), classes, settings, children);
}

export function svg(selector, settings, ...children) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS(SVG, tag), classes, settings, children);
}

/** Replace an element's children. Lists are flattened, and whatever is false, null or "" is left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export function button(look, label, onclick, settings = {}) {
  return el(`button.${look}`, { type: "button", onclick, ...settings }, label);
}

export function copyButton(look, label, text) {
  const made = button(look, label, async () => {
    made.textContent = await navigator.clipboard.writeText(text()).then(
      () => "Copied",
      () => "The browser would not copy",
    );
    setTimeout(() => (made.textContent = label), 2500);
  });
  made.setAttribute("aria-live", "polite");
  return made;
}

const openDialogs = () => [...document.querySelectorAll("dialog[open]")];
let isSteppingBack = false;

/** While a dialog is open it has a place in the history, so that Back closes it and stays on the page. */
function followDialogs() {
  const isOpen = openDialogs().length > 0;
  if (isSteppingBack || isOpen === Boolean(history.state?.isDialog)) return;
  if (isOpen) return history.pushState({ isDialog: true }, "");
  isSteppingBack = true;
  history.back();
}

addEventListener("popstate", () => {
  if (!isSteppingBack) for (const each of openDialogs()) each.close();
  isSteppingBack = false;
  if (history.state?.isDialog) history.replaceState(null, "");
  followDialogs();
});
history.replaceState(null, "");

/** Go to an address within the page. An open dialog is closed, and gives up its place in the history. */
export function leaveFor(hash) {
  for (const each of openDialogs()) each.close();
  if (history.state?.isDialog) history.replaceState(null, "", hash);
  else if (location.hash !== hash) history.pushState(null, "", hash);
}

/** A modal dialog. `body` is for the caller to fill. */
export function dialog(look, label) {
  const body = el("div.dialog-body");
  const close = button("close", "×", () => element.close(), { "aria-label": "Close" });
  const onmousedown = (event) => event.target === element && element.close();
  const element = el(`dialog.${look}`, { "aria-label": label, onmousedown }, close, body);
  document.body.append(element);
  new MutationObserver(followDialogs).observe(element, { attributeFilter: ["open"] });
  return { element, body };
}

/** Text with each [start, end, title] marked. Positions count characters, as the server does, not UTF-16 units. */
export function marked(text, ranges) {
  const characters = [...text];
  const pieces = [];
  let done = 0;
  for (const [start, end, title] of [...ranges].sort((a, b) => a[0] - b[0])) {
    const from = Math.max(start, done);
    if (end <= from) continue;
    pieces.push(characters.slice(done, from).join(""), el("mark", { title }, characters.slice(from, end).join("")));
    done = end;
  }
  return [...pieces, characters.slice(done).join("")];
}

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const working = (text) => el("p.working", text);
export const empty = (title, text, action) => el("div.empty", el("h2", title), el("p", text), action);

export function failure(error, retry) {
  return el("div.notice.bad", { role: "alert" }, el("p", error.message), retry && button("plain", "Try again", retry));
}

const HUES = [222, 28, 165, 278, 195, 335, 85, 250, 45, 140, 305, 8];
const coloured = new Map();

/** Each kind keeps the colour that it is first given, so the first few are all unlike. */
export function hue(kind) {
  if (!coloured.has(kind)) coloured.set(kind, HUES[coloured.size % HUES.length]);
  return coloured.get(kind);
}

/** A long list, a few at a time. */
export function gradually(container, items, draw, step) {
  const more = button("plain.more", "", () => grow(true));
  let shown = 0;
  function grow(isAsked) {
    const added = items.slice(shown, (shown += step)).map(draw);
    more.before(...added);
    more.textContent = `Show more (${(items.length - shown).toLocaleString("en")} left)`;
    if (isAsked) (added[0].querySelector("button") ?? added[0]).focus();
    if (shown >= items.length) more.remove();
  }
  fill(container, more);
  grow(false);
  return container;
}
