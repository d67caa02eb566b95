"""The jobs that a worker does for one edition of a game. Each returns what `to_json` can write."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

from ...dsl.diagnostics import RulewrightError
from ...dsl.parser import parse
from ...dsl.sources import Sources
from ..asking.starters import starter
from ..checking.cards import at_work, questions_of
from ..drafting.rulebook import Rulebook
from ..drafting.sheets import drafted
from ..editing.completion import SORTS, Completer
from ..loaded import LoadedGame
from ..output.findings import to_findings, working_on
from ..output.results import CheckReport, RulingsReport
from ..writing.plans import plan
from .catalogue import Catalogue
from .drafts import rows_of
from .jobs import Card, Change, Edition, Plan, Row, Term
from .questions import Question, in_words
from .teaching import Teacher
from .tryouts import Tryout, proof

_MOST_COMPLETIONS = 30
# A larger graph is slow to lay out and no use to look at, so it is only listed.
MOST_BOXES = 80


class Desk:
    """It keeps the last card and question, since the next job is often about the same."""

    def __init__(self, edition: Edition) -> None:
        self._edition = edition
        self._tryout: Tryout | None = None
        self._question: Question | None = None
        self._teacher: Teacher | None = None
        self._completer: tuple[LoadedGame, Completer] | None = None

    @cached_property
    def _game(self) -> LoadedGame:
        return LoadedGame(self._edition.name, self._edition.options, self._edition.sources)

    @cached_property
    def _catalogue(self) -> Catalogue:
        return Catalogue(self._game)

    def _trying(self, card: Card) -> Tryout:
        if self._tryout is None or self._tryout.card != card:
            self._tryout = Tryout(self._game, card)
        return self._tryout

    def _with(self, card: Card | None) -> LoadedGame:
        return self._trying(card).game if card else self._game

    def _asking(self, rows: tuple[Row, ...], card: Card | None) -> Question:
        game = self._with(card)
        if self._question is None or self._question.rows != rows or self._question.game is not game:
            self._question = Question(game, rows)
        return self._question

    def _teaching(self, card: Card | None) -> Teacher:
        game = self._with(card)
        if self._teacher is None or self._teacher.game is not game:
            self._teacher = Teacher(game, self._edition.rulebook)
        return self._teacher

    def draft(self) -> Sources:
        return drafted(self._edition.sources, Rulebook(self._edition.rulebook))

    def words(self, card: Card | None) -> object:
        return self._teaching(card).words()

    def lesson(self, word: str, was: str, card: Card | None) -> object:
        return self._teaching(card).lesson(word, was)

    def trial(self, term: Term, was: str, card: Card | None) -> object:
        return self._teaching(card).trial(term, was)

    def draft_rest(self) -> str:
        return self._teaching(None).rest()

    def check(self) -> CheckReport:
        return self._game.check()

    def test(self) -> RulingsReport:
        return self._game.test()

    def overview(self) -> object:
        game, program = self._game, self._game.compiled.program
        errors = sorted(dict.fromkeys(program.diagnostics), key=lambda each: each.span)
        return {
            **self._catalogue.contents(),
            "errors": to_findings(errors, game.texts, program, game.sources.tables),
            "rulings": [
                {"id": block.id, "question": block.name, "source": block.source, "rows": rows_of(entry.lines)}
                for entry in game.compiled.ruling_entries
                for block in [entry.block]
            ],
        }

    def cards(self, group: str, words: str, kind: str, only: str, start: int, warned: set[str]) -> object:
        return self._catalogue.search(group, words, kind, only, start, warned)

    def card(self, key: str) -> object:
        return self._catalogue.detail(key)

    def at_work(self, name: str, sort: str) -> object:
        return at_work(self._game, name, sort)

    def questions(self, name: str) -> object:
        return questions_of(self._game, name)[1]

    def example(self) -> object:
        rows = tuple(Row(*part) for part in starter(self._game.compiled, ()))
        if Question(self._game, rows).faults:
            raise RulewrightError("The game has no ruling or counter yet to make an example from.")
        return rows

    def rows(self, witness: str) -> object:
        return rows_of([line for top in parse(witness, "witness") for line in top.children])

    def complete(self, text: str, sort: str, earlier: str, card: Card | None) -> object:
        """`text` ends at the cursor. Each completion replaces the `typed` words before that."""
        game = self._with(card)
        if self._completer is None or self._completer[0] is not game:
            self._completer = game, Completer(game.compiled)
        found = self._completer[1].complete(text, len(text), sort, earlier, _MOST_COMPLETIONS) if sort in SORTS else ()
        return [{"text": it.text, "typed": text[it.start :], "kind": it.kind, "detail": it.detail} for it in found]

    def plan(self, changes: list[Change]) -> Plan:
        return plan(self._game, self._edition.options, changes)

    def proof_card(self, card: Card) -> object:
        with working_on("the card"):
            return proof(self._game, card)

    def try_card(self, card: Card) -> object:
        return self._trying(card).reading()

    def conflicts(self, card: Card) -> object:
        return self._trying(card).conflicts()

    def proof_question(self, rows: tuple[Row, ...], card: Card | None) -> object:
        return self._asking(rows, card).faults

    def ask(self, rows: tuple[Row, ...], card: Card | None) -> object:
        return self._asking(rows, card).reply()

    def question(self, text: str, card: Card | None) -> object:
        return in_words(self._with(card), text)

    def search(self, words: str) -> object:
        return [*map(self._game.compiled.ruling_entries.index, self._game.finder.ranked(words))]

    def film(self, rows: tuple[Row, ...], card: Card | None, outcome: int) -> object:
        return self._asking(rows, card).film(outcome)

    def ruling(self, rows: tuple[Row, ...], card: Card | None) -> object:
        from .rulings import as_ruling

        entries = self._game.compiled.ruling_entries
        return as_ruling(self._asking(rows, card), [rows_of(entry.lines) for entry in entries])

    def graph(self, report: CheckReport) -> object:
        """Around the report's one finding."""
        from ..graphing.drawing import to_svg
        from ..graphing.graphs import picture_around

        picture = picture_around(self._game, report.findings[0], report)
        boxes = picture.boxes
        return {
            "svg": to_svg(replace(picture, legend="")) if len(boxes) <= MOST_BOXES else None,
            "legend": picture.legend,
            "boxes": [box.text for box in boxes.values()],
            "arrows": [
                [boxes[each.start].text, each.label, each.has_head, boxes[each.end].text] for each in picture.arrows
            ],
        }
