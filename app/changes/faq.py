"""A game's rulings, run and set out as questions and answers. The JSON of `faq` has the same names."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePath, PurePosixPath
from typing import Literal

from ...compiler.declare.blocks import Entry
from ...dsl.words import listed
from ...runtime.rulings.results import Dependency, Outcome, Status, TraceStep
from ...runtime.rulings.verdicts import Trial, run_ruling
from ..asking.answers import shown_by
from ..asking.phrasing import deciding_steps
from ..asking.ranking import search_words
from ..asking.replies import FEW_OUTCOMES
from ..asking.situations import said, spelt_out
from ..loaded import LoadedGame
from ..output.findings import working_on
from ..output.wording import count, odds

Mark = Literal["executed", "inferred", "prose", "failed", "inconclusive"]
# Each mark's label, and what it tells a reader.
MARKS: dict[Mark, tuple[str, str]] = {
    "executed": (
        "Executed",
        "The example was run under the rules, and came out as shown. The author's answer was not checked.",
    ),
    "inferred": (
        "Rests on inferred text",
        "The example was run and came out as shown, but it uses text that the game's source does not state.",
    ),
    "prose": ("Prose, not executed", "A written answer. Nothing was run to check it."),
    "failed": ("Fails", "The rules do not bear this ruling out, so its answer is withheld."),
    "inconclusive": ("Inconclusive", "The rules do not settle this ruling, so its answer is withheld."),
}
_LABELS = {"then": "Then", "possibly": "Possibly", "refused": "Not allowed", "stops": "A run stops"}
_CLAIMS = ("chance", "average", *_LABELS)


@dataclass(frozen=True)
class Question:
    """`example` is the lines that were run, each as a label and its text. Claims that were not borne out are left out.

    `outcomes` are the first of `outcome_count`; if the ruling did not pass, they are a run that shows why.
    `open_points` are those that a ruling which passed turns on. `reply` is its `answer`, or else what it shows.
    `card` is the first that its question names.
    """

    id: str | None
    question: str
    section: str
    status: Status
    mark: Mark
    answer: str | None
    reason: str
    source: str
    rests_on: tuple[str, ...]
    example: tuple[tuple[str, str], ...]
    outcomes: tuple[Outcome, ...]
    outcome_count: int
    open_points: tuple[Dependency, ...] = ()
    reply: str = ""
    card: str | None = None

    @property
    def because(self) -> tuple[TraceStep, ...]:
        return deciding_steps(self.outcomes) if self.outcomes else ()

    @property
    def search_words(self) -> str:
        return " ".join(sorted(search_words(f"{self.question} {self.reply} {self.id or ''} {self.section}")))

    @property
    def doubts(self) -> list[str]:
        return [
            f"This depends on {each.what}, which the rules do not settle. "
            f"One of these lines would: {listed(map(repr, each.conventions), 'or')}."
            for each in self.open_points
        ]

    def heading(self, outcome: Outcome) -> str:
        if self.status != "passed":
            return "What happens instead" if self.status == "failed" else "How far it can be followed"
        if self.outcome_count == 1:
            return "What happens"
        number = next(at for at, each in enumerate(self.outcomes, 1) if each is outcome)
        chance = f", chance {odds(outcome.probability)}" if outcome.probability is not None else ""
        return f"Outcome {number} of {self.outcome_count:,}{chance}"


@dataclass(frozen=True)
class Faq:
    title: str
    options: tuple[str, ...]
    warnings: tuple[str, ...]
    rulings: tuple[Question, ...]
    glossary: dict[str, str]

    @property
    def ok(self) -> bool:
        return not self.warnings and all(each.status in ("passed", "not-executed") for each in self.rulings)

    @property
    def lead(self) -> str:
        options = f", with {', '.join(self.options)} switched on" if self.options else ""
        return f"{count(len(self.rulings), 'question')}{options}."

    @property
    def legend(self) -> list[tuple[Mark, int]]:
        found = Counter(each.mark for each in self.rulings)
        return [(mark, found[mark]) for mark in MARKS if found[mark]]

    @property
    def sections(self) -> dict[str, list[Question]]:
        """Each topic in the order of the files, and then each card by its name."""
        sections: dict[str, list[Question]] = {}
        for question in sorted(self.rulings, key=lambda each: (each.card or "").casefold()):
            sections.setdefault(question.card or question.section, []).append(question)
        return sections


def ending(outcome: Outcome) -> str:
    if outcome.stopped and not outcome.changes:
        return ""
    return " ".join(outcome.changes) or "Nothing has changed."


def _example(entry: Entry, game: LoadedGame, passed: bool) -> Iterator[tuple[str, str]]:
    for line in spelt_out(tuple(entry.lines), game.compiled):
        label, _, text = (line[1:-1] if line.startswith("(") else line).partition(":")
        field = label.lower().partition(" ")[0]
        if line.startswith("("):
            yield "Where", f"{label} means: {text.strip()}"
        elif passed or field not in _CLAIMS:
            yield _LABELS.get(field, label.strip().capitalize()), text.strip()


def _question(entry: Entry, game: LoadedGame, folder: str) -> Question:
    ruling = game.compiled.ruling(entry)
    trial = Trial(ruling, game.machine) if ruling.steps and not ruling.errors else None
    result = trial.result() if trial else run_ruling(ruling, game.machine)
    outcomes, total = tuple(filter(None, [result.counterexample])), int(bool(result.counterexample))
    mark: Mark
    points: tuple[Dependency, ...] = ()
    if result.status == "passed":
        assert trial
        answer = trial.answer()
        outcomes, total = answer.outcomes[:FEW_OUTCOMES], answer.outcome_count
        points = tuple(each for each in answer.depends_on if each.conventions)
        mark = "inferred" if result.rests_on else "executed"
    else:
        mark = "prose" if result.status == "not-executed" else result.status

    # A page that is published must not tell where its author keeps the files.
    def local(text: str) -> str:
        return text.replace(folder, "")

    def cited(outcome: Outcome) -> Outcome:
        trace = tuple(replace(step, text=local(step.text), file=local(step.file)) for step in outcome.trace)
        return replace(outcome, trace=trace, stopped=outcome.stopped and local(outcome.stopped))

    parts = PurePosixPath(local(result.file)).with_suffix("").parts
    section = ": ".join(re.sub(r"[-_]+", " ", part) for part in parts if part != "rulings") or "rulings"
    return Question(
        result.id,
        result.question,
        re.sub(r"\bfaq\b", "FAQ", section[0].upper() + section[1:], flags=re.IGNORECASE),
        result.status,
        mark,
        ruling.answer or None if result.status in ("passed", "not-executed") else None,
        local(result.reason),
        ruling.block.source,
        result.rests_on,
        tuple(_example(entry, game, result.status == "passed")) if trial else (),
        tuple(cited(each) for each in outcomes if each.trace or each.changes),
        total,
        points,
        ruling.answer or shown_by(ruling) if result.status in ("passed", "not-executed") else "",
        _card_in(result.question, game),
    )


def _card_in(question: str, game: LoadedGame) -> str | None:
    cards = (kind.name for kind in game.compiled.program.kinds.values() if kind.is_card and kind.name in question)
    found = {
        name: place.start() for name in cards if (place := re.search(rf"(?<!\w){re.escape(name)}(e?s)?\b", question))
    }
    return min(found, key=lambda name: (found[name], -len(name)), default=None)


def _glossary(game: LoadedGame) -> dict[str, str]:
    """Each keyword and label that has text, by its name with any slots."""
    found = {}
    for template in sorted(game.compiled.words.templates.values(), key=lambda each: each.name.casefold()):
        text = " ".join(map(said, template.lines)).strip(". ") and " ".join(map(said, template.lines))
        if text or template.block.reminders:
            name = " ".join([template.name, *(role.name for role in template.roles)])
            found[name] = " ".join(template.block.reminders) or text
    return found


def build_faq(game: LoadedGame, options: tuple[str, ...]) -> Faq:
    sources = game.sources
    home = PurePath(sources.manifest[0] if sources.manifest else game.name).parent
    questions = []
    for entry in game.compiled.ruling_entries:
        with working_on(f'the ruling "{entry.block.name}"'):
            questions.append(_question(entry, game, f"{home.as_posix()}/" if home.name else ""))
    return Faq(sources.title, options, game.warnings(), tuple(questions), _glossary(game))
