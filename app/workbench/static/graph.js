// The graph around a finding. It is drawn when it comes into view, and is an image, so nothing in it can run.

import { call } from "./api.js";
import { el, failure, fill, working } from "./dom.js";

const MOST_LISTED = 200;
// One at a time, so that the rest of the workbench is not kept waiting.
let queue = Promise.resolve();

function picture(text) {
  const address = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
  const image = el("img", { src: address, alt: "The graph around this finding. Its arrows are listed below." });
  image.addEventListener("load", () => {
    // Past this it scrolls, since its words would be too small to read.
    image.style.minWidth = `${image.naturalWidth * 0.55}px`;
    image.style.width = `${image.naturalWidth * 0.8}px`;
    URL.revokeObjectURL(address);
  });
  return el("div.picture", { tabindex: 0, role: "group", "aria-label": "Graph" }, image);
}

function drawn({ svg, legend, boxes, arrows }) {
  const arrow = ([from, label, hasHead, to]) => `${from} ${hasHead ? "→" : "—"} ${to}${label && ` (${label})`}`;
  const lines = arrows.length ? arrows.map(arrow) : boxes;
  if (lines.length > MOST_LISTED) lines.splice(MOST_LISTED, Infinity, `And ${lines.length - MOST_LISTED} more.`);
  return [
    svg ? picture(svg) : el("p", "This graph is too large to draw here. “rulewright graph” draws any size."),
    el("p.quiet", legend),
    el(
      "details",
      el("summary", "As a list"),
      el(
        "ul",
        lines.map((line) => el("li", line)),
      ),
    ),
  ];
}

/** `at` is the finding's place in the report. */
export function graphAround(at) {
  const body = el("div", working("Drawing…"));
  const element = el("section.graph", el("h4", "The graph around it"), body);
  let isInView = false;
  let isDone = false;

  async function draw() {
    if (isDone || !isInView) return;
    isDone = true;
    fill(body, await call("graph", { finding: at }).then(drawn, failure));
  }

  new IntersectionObserver((entries) => {
    isInView = entries.at(-1).isIntersecting;
    queue = queue.then(draw);
  }).observe(element);
  return element;
}
