"""Answer a question in plain words: by the ruling that asks it, or by reading it, or else with the nearest rulings."""

from __future__ import annotations

from dataclasses import replace
from textwrap import indent
from typing import TYPE_CHECKING, Protocol

from ...compiler.declare.blocks import Entry
from ...dsl.diagnostics import RulewrightError
from ...dsl.parser import parse
from ...dsl.words import listed
from ...runtime.engine.wording import addressed
from ...runtime.rulings.verdicts import run_ruling
from ..output.results import Answer, Candidate
from .answers import answer
from .phrasing import changes_told
from .posing import FILE, INDENT

if TYPE_CHECKING:
    from ...compiler.build import Compiled
    from ...runtime.engine import Machine
    from .matching import Finder

_SOUND = ("passed", "not-executed")


class Game(Protocol):
    compiled: Compiled

    @property
    def finder(self) -> Finder: ...

    @property
    def machine(self) -> Machine: ...

    def run(self, entry: Entry) -> Answer: ...


def answer_question(question: str, game: Game) -> Answer:
    finder = game.finder
    # A question with numbers is better answered for those very numbers than by a ruling that is much like it.
    is_particular = any(map(str.isdigit, question)) and not finder.named(question)
    found = _by_reading(question, game) if is_particular else None
    if found and found.verdict:
        near = [(each, "") for each in finder.ranked(question)[:1]]
    else:
        entry, near = finder.find(question)
        if entry is not None:
            return game.run(entry)
        found = found or _by_reading(question, game)
    candidates = (
        Candidate(each.block.id or None, each.block.name, difference, None if found.verdict else _answer_of(each, game))
        for each, difference in near[: 1 if found.verdict else None]
    )
    return replace(found, candidates=tuple(candidates))


def _answer_of(entry: Entry, game: Game) -> str | None:
    ruling = game.compiled.ruling(entry)
    try:
        if ruling.answer:
            return ruling.answer if run_ruling(ruling, game.machine).status in _SOUND else None
        found = game.run(entry)
    except RulewrightError:
        return None
    return found.reply if found.ruling and found.ruling.status in _SOUND else None


def as_ruling(question: str, lines: str) -> str:
    title = " ".join(question.split()).translate(str.maketrans('"“”', "'''"))
    return f'ruling "{title}":\n{indent(lines, INDENT)}\n'


def _by_reading(question: str, game: Game) -> Answer:
    from .plain.patterns import things_in
    from .plain.probing import as_text, nearest_lines
    from .plain.reading import read
    from .plain.setting import DoubtError
    from .plain.solving import Solver
    from .plain.standards import Standards
    from .plain.tongue import Tongue

    standards = Standards(tongue := Tongue(game.compiled))
    reading = read(question, tongue, standards)
    me = reading.story.cast.me

    def to_asker(text: str) -> str:
        return addressed(text, me.name) if me else text

    why = "No ruling asks this question" if game.compiled.ruling_entries else "This game has no rulings"
    try:
        if reading.unread or not reading.asked:
            what = listed(f"'{each}'" for each in reading.unread)
            raise DoubtError(
                f"These words were not understood: {what}." if what else "It does not ask anything that can be run."
            )
        solution = Solver(reading, standards, game.machine).solve()
    except DoubtError as doubt:
        nearest = nearest_lines(reading, standards)
        return Answer(
            None,
            f"{why}, so nothing was run.",
            reply=f"No answer. {to_asker(str(doubt))}",
            understood_as=as_ruling(question, as_text(nearest)) if nearest else None,
            unread=tuple(reading.unread),
        )
    text = as_text(solution.lines)
    found = answer(game.compiled.question(text, FILE), parse(text, FILE), game.compiled, game.machine)
    reply = solution.reply or found.reply
    if not solution.reply and solution.value:
        about = [each.name for each in things_in(reading.asked.words)[:1]]
        reply = f"{solution.value.capitalize()}. {changes_told(found.outcomes, about, solution.assumed)}".strip()
    elif not solution.reply and found.verdict == "always":
        reply = changes_told(found.outcomes, (), solution.assumed) or reply
    return replace(
        found,
        reply=to_asker(reply),
        value=solution.value if solution.reply or solution.value else found.value,
        because=tuple(replace(step, text=to_asker(step.text)) for step in found.because),
        understood_as=as_ruling(question, text),
        assumed=tuple(solution.assumed),
    )
