"""Write an FAQ as Markdown or as one HTML file. Whatever the game says stays text in both."""

from __future__ import annotations

import base64
import hashlib
import html
import re
from collections.abc import Iterator
from pathlib import Path

from ...dsl.words import listed
from ..asking.phrasing import citation
from ..output.page import printable
from .faq import MARKS, Faq, Question, ending

# Marks that start something anywhere; those that make a link or an emoji of a word; and those that start a block.
_MARKUP = re.compile(r"[\\`*_\[\]#|~$@{}]|:(?=\S)|(?<=www)\.|^[-+=]|^(\d+)[.)]", re.IGNORECASE)
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def _plain(text: str) -> str:
    escaped = _MARKUP.sub(lambda found: f"{found[1] or ''}\\{found[0][-1]}", printable(text).strip())
    return escaped.translate(_ENTITIES)


def _question(question: Question, level: int) -> Iterator[str]:
    yield f"{'#' * level} {_plain(question.question)}"
    yield _plain(question.reply)
    if question.reason:
        yield f"> **Do not rely on this ruling.** {_plain(question.reason)}"
    yield from map(_plain, question.doubts)
    notes = " · ".join(filter(None, (MARKS[question.mark][0], question.id, question.source)))
    if not question.example:
        yield f"*{_plain(notes)}*"
        return
    yield f"<details><summary>{html.escape(printable(notes))}</summary>"
    if question.rests_on:
        yield f"Not stated by the source: {_plain(listed(question.rests_on))}."
    yield "What was checked:" if question.status == "passed" else "What was run:"
    yield "\n".join(f"- **{_plain(label)}:** {_plain(text)}" for label, text in question.example if label != "Where")
    yield "\n".join(
        f"{number}. {_plain(step.text)}" + (f" *({_plain(citation(step))})*" if citation(step) else "")
        for number, step in enumerate(question.because, 1)
    )
    yield "</details>"


def as_markdown(faq: Faq) -> str:
    parts = [f"# {_plain(faq.title)}: questions and answers", _plain(faq.lead)]
    parts += [f"> **Warning:** {_plain(warning)}" for warning in faq.warnings]
    sections = faq.sections
    for section, questions in sections.items():
        parts += [f"## {_plain(section)}"] * (len(sections) > 1)
        parts += [part for question in questions for part in _question(question, 2 + (len(sections) > 1))]
    if faq.glossary:
        parts += [
            "## Glossary",
            "\n".join(f"- **{_plain(name)}:** {_plain(text)}" for name, text in faq.glossary.items()),
        ]
    parts += ["---", "\n".join(f"- **{MARKS[mark][0]}** ({number:,}): {MARKS[mark][1]}" for mark, number in faq.legend)]
    return "\n\n".join(filter(None, parts)) + "\n"


def as_html(faq: Faq) -> str:
    import jinja2

    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        finalize=lambda value: printable(value) if isinstance(value, str) else value,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    # The page's policy lets this one script run, and no other.
    script = Path(__file__).with_name("faq.js").read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    helpers = {"marks": MARKS, "citation": citation, "ending": ending, "listed": listed}
    return (
        pages.get_template("faq.html")
        .render(faq=faq, digest=digest, **helpers)
        .replace("<script></script>", f"<script>{script}</script>")
    )
