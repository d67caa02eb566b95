// How the game's card tables were read, and the words that hold most cards back.

import { button, count, el } from "./dom.js";

const MOST_WORDS = 24;
const MOST_SKIPPED = 50;

export function unknownWords(words, choose) {
  const chip = ({ word, blocks }) => button("chip", [word, " ", el("span.size", blocks)], () => choose(word));
  return el(
    "section.panel",
    el("h2", "Words that the game does not know ", el("span.quiet", "with how many cards have each")),
    el("div.chips", words.slice(0, MOST_WORDS).map(chip)),
  );
}

export function tableReading(table) {
  const { file, tab, rows, skipped_rows: skipped } = table;
  const columns = {
    Name: [table.name],
    Kind: table.kind,
    Copies: [table.copies],
    Numbers: Object.values(table.numbers),
    Text: table.text,
    "Not read": table.unread,
  };
  const fact = ([name, headings]) => headings[0] && el("div", el("dt", name), el("dd", headings.join(", ")));
  const skip = ({ row, why, text }) => el("li", `Row ${row} was skipped: ${why} `, el("span.quiet", text));
  const title = `${file}${tab ? `, tab ${tab}` : ""}: ${count(rows, "row")} read as cards`;
  return el(
    "details.panel.reading",
    el("summary", title, skipped.length > 0 && `, ${skipped.length.toLocaleString("en")} skipped`),
    el("dl.facts", Object.entries(columns).map(fact)),
    el(
      "ul",
      table.remarks.map((remark) => el("li", remark)),
      skipped.slice(0, MOST_SKIPPED).map(skip),
    ),
  );
}
