"""Write an FAQ as Markdown or as one HTML file. Whatever the game says stays text in both."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from ...dsl.words import listed
from ..output.page import printable
from .faq import MARKS, Faq, Question, citation, ending

# Marks that start something anywhere; those that make a link or an emoji of a word; and those that start a block.
_MARKUP = re.compile(r"[\\`*_\[\]#|~$@{}]|:(?=\S)|(?<=www)\.|^[-+=]|^(\d+)[.)]", re.IGNORECASE)
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def _plain(text: str) -> str:
    escaped = _MARKUP.sub(lambda found: f"{found[1] or ''}\\{found[0][-1]}", printable(text).strip())
    return escaped.translate(_ENTITIES)


def _question(question: Question, level: int) -> Iterator[str]:
    yield f"{'#' * level} {_plain(question.question)}"
    notes = [f"**{MARKS[question.mark][0]}**", *map(_plain, filter(None, (question.id, question.source)))]
    yield " · ".join(notes)
    if question.answer:
        yield f"The author's answer, not checked: {_plain(question.answer)}"
    if question.reason:
        yield f"> **Do not rely on this ruling.** {_plain(question.reason)}"
    yield from map(_plain, question.doubts)
    if question.rests_on:
        yield f"Not stated by the source: {_plain(listed(question.rests_on))}."
    if question.example:
        yield "What was checked:" if question.status == "passed" else "What was run:"
        yield "\n".join(f"- **{_plain(label)}:** {_plain(text)}" for label, text in question.example)
    for outcome in question.outcomes:
        yield f"{question.heading(outcome)}:"
        yield "\n".join(
            f"{number}. {_plain(step.text)}" + (f" *({_plain(citation(step))})*" if citation(step) else "")
            for number, step in enumerate(outcome.trace, 1)
        )
        if ending(outcome):
            yield f"Result: {_plain(ending(outcome))}"


def as_markdown(faq: Faq) -> str:
    parts = [f"# {_plain(faq.title)}: questions and answers", _plain(faq.lead)]
    parts += [f"> **Warning:** {_plain(warning)}" for warning in faq.warnings]
    parts.append("\n".join(f"- **{MARKS[mark][0]}** ({number:,}): {MARKS[mark][1]}" for mark, number in faq.legend))
    sections = faq.sections
    for section, questions in sections.items():
        parts += [f"## {_plain(section)}"] * (len(sections) > 1)
        parts += [part for question in questions for part in _question(question, 2 + (len(sections) > 1))]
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
    return pages.get_template("faq.html").render(faq=faq, marks=MARKS, citation=citation, ending=ending, listed=listed)
