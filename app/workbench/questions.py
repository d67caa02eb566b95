"""Run a situation that was built row by row, and keep it so that its outcomes can be stepped through."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from ...dsl.diagnostics import RulewrightError
from ...dsl.parser import parse
from ...runtime.rulings.filming import FilmedTrial
from ...runtime.rulings.scenes import Thing
from ..asking.answers import NOTHING_HAPPENS, answer_from, shown_by, written_value
from ..asking.phrasing import citation
from ..asking.posing import FILE
from ..asking.situations import said, situations_in
from ..loaded import LoadedGame
from ..output.encoding import as_data
from ..output.findings import working_on
from ..output.results import Answer
from ..output.wording import odds
from .drafts import Draft, rows_of
from .jobs import Row


@dataclass(frozen=True)
class Share:
    """A stretch of the bar of odds. `sort` is "holds", "fails", "open", or "outcome" where nothing is claimed."""

    sort: str
    width: float
    label: str


def _shares(answer: Answer) -> list[Share]:
    if not answer.claim:
        chances = [each.probability for each in answer.outcomes if each.probability is not None]
        if answer.verdict != "depends" or len(chances) < len(answer.outcomes):
            return []
        parts = [("outcome", chance, f"Outcome {at}") for at, chance in enumerate(chances, 1)]
        parts.append(("open", 1 - sum(chances, Fraction(0)), "Other outcomes"))
    elif answer.verdict == "inconclusive" and not answer.bounds:
        return []
    else:
        exact = {"always": Fraction(1), "never": Fraction(0)}.get(answer.verdict or "", answer.probability)
        low, high = (exact, exact) if exact is not None else answer.bounds or (Fraction(0), Fraction(1))
        parts = [
            ("holds", low, "Holds"),
            ("open", high - low, "Not known" if answer.verdict == "inconclusive" else "Not up to chance alone"),
            ("fails", 1 - high, "Does not hold"),
        ]
    return [Share(sort, float(chance), f"{label}: {odds(chance)}") for sort, chance, label in parts if chance]


def in_words(game: LoadedGame, text: str) -> object:
    """The rows that a question in plain words comes to, with their `origin` if it was answered."""
    entries = game.compiled.ruling_entries
    found = game.ask(text, ())
    if ruling := found.ruling:
        entry = next(each for each in entries if each.block.span[:2] == (ruling.file, ruling.line))
        origin = {"sort": "ruling", "question": ruling.question, "source": ruling.source}
        return {"rows": rows_of(entry.lines), "origin": origin}
    rows = rows_of([line for top in parse(found.understood_as or "", FILE) for line in top.children])
    if found.verdict:
        told = {"reply": found.reply, "value": found.value, "assumed": found.assumed}
        return {"rows": rows, "origin": {"sort": "question", "question": text, **told}}
    places = {(entry.block.id or None, entry.block.name): at for at, entry in enumerate(entries)}
    candidates = [{**as_data(each), "at": places[each.id, each.question]} for each in found.candidates]
    return {"rows": rows, "reply": found.reply, "candidates": candidates}


class Question:
    def __init__(self, game: LoadedGame, rows: tuple[Row, ...]) -> None:
        self.game, self.rows = game, rows
        self.draft = Draft(((at, row) for at, row in enumerate(rows) if row.text.strip()), FILE)
        with working_on("the question"):
            self.ruling = game.compiled.question(self.draft.text, FILE)
        self.faults = self.draft.faults(self.ruling.errors)

    @cached_property
    def trial(self) -> FilmedTrial:
        if self.faults:
            raise RulewrightError(f"The question does not compile: {self.faults[0].message}")
        if not self.ruling.steps:
            prose = "This has only a written answer, so there is nothing to run."
            raise RulewrightError(prose if self.ruling.answer else "Say what there is, and what happens.")
        with working_on("the question"):
            return FilmedTrial(self.ruling, self.game.machine)

    @cached_property
    def answer(self) -> Answer:
        with working_on("the question"):
            found = answer_from(self.trial, ())
        if found.summary == NOTHING_HAPPENS:
            advice = "Nothing happens in this situation. Fill in When, or make a claim in Then."
            return replace(found, summary=advice, reply=advice)
        return found

    def reply(self) -> object:
        if self.faults:
            return {"faults": self.faults}
        answer = self.answer
        result = self.trial.result() if self.trial.checks else None
        named = situations_in(parse(self.draft.text, FILE), self.game.compiled)
        written = self.ruling.answer
        return {
            **as_data(answer),
            "because": [{"text": step.text, "citation": citation(step)} for step in answer.because],
            "situations": [{"name": name, "facts": " ".join(map(said, facts))} for name, facts in named.items()],
            "written": written and {"reply": written, "value": written_value(written)},
            "shown": shown_by(self.ruling),
            "faults": [],
            "outcomes": [
                {**as_data(each), "trace": len(each.trace), "odds": each.probability and odds(each.probability)}
                for each in answer.outcomes
            ],
            "shares": _shares(answer),
            "result": result and {"status": result.status, "reason": result.reason},
        }

    def film(self, at: int) -> object:
        """Most things are the same from step to step, so each scene gives its things by their place in one list."""
        if not 0 <= at < len(self.answer.outcomes):
            raise RulewrightError("That outcome is no longer there. Run the question again.")
        outcome = self.answer.outcomes[at]
        with working_on("the question"):
            film = self.trial.film(outcome)
        things: dict[Thing, int] = {}
        scenes = [
            {**as_data(scene), "things": [things.setdefault(each, len(things)) for each in scene.things]}
            for scene in film
        ]
        return {"trace": outcome.trace, "scenes": scenes, "things": [*things]}
