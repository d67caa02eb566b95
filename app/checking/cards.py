"""One card looked at closely: each of its abilities at work, and the questions that it raises."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...compiler.lookup import look_up
from ...dsl.diagnostics import RulewrightError
from ..output.findings import working_on
from ..output.page import Page
from ..output.wording import count
from .checks import Checkable

if TYPE_CHECKING:
    from ...runtime.witness.examples import Example
    from ...runtime.witness.questions import Question

_WITH_ABILITIES = ("card", "kind", "rule", "action", "event")


def at_work(game: Checkable, name: str, sort: str) -> list[Example]:
    """`name` and `sort` are those of a block."""
    if sort not in _WITH_ABILITIES:
        return []
    from ...runtime.witness.examples import examples
    from ...runtime.witness.lint import new_search

    with working_on(f"an example of '{name}'"):
        return examples(new_search(game.compiled, game.machine, name), name)


def questions_of(game: Checkable, wanted: str) -> tuple[str, list[Question]]:
    """With the name that the card goes by."""
    from ...runtime.witness.lint import new_search
    from ...runtime.witness.questions import questions

    blocks = [block for block, _ in look_up(game.compiled, wanted) if block.sort in ("card", "rule")]
    if not blocks:
        raise RulewrightError(f"'{wanted}' is not a card or a rule. Give the name of one.")
    if not (block := blocks[0]).understood:
        raise RulewrightError(f"The text of {block.name} does not compile. 'rulewright check' says why.")
    with working_on(f"the questions about '{block.name}'"):
        return block.name, questions(new_search(game.compiled, game.machine, block.name), game.compiled, block.name)


def show_examples(page: Page, examples: Sequence[Example]) -> None:
    if examples:
        page.gap()
        page.say(("At work:", "bold"), lead="  ")
    for each in examples:
        page.say(each.text, lead=("  > ", "dim"))
        if not each.when:
            page.say(("No situation was found in which this changes anything.", "yellow"), lead="    ")
        rows = {"Given": each.given, "Before": each.before, "When": each.when, "After": each.after}
        for label, facts in {**rows, "Without it": each.without}.items():
            more = " (It can also end otherwise.)" * (label == "After" and each.varies)
            if facts:
                page.say(" ".join(facts) + more, lead=(f"    {label + ':':<12}", "dim"))


def show_questions(page: Page, name: str, questions: Sequence[Question]) -> None:
    for each in questions:
        page.gap()
        for line in each.ruling.splitlines():
            page.say((line, "bold" if line.startswith("ruling") else ""), wrap=False)
    page.gap()
    found = count(len(questions), "draft ruling") if questions else "no other card was found to bear on it"
    page.say(f"{name}: {found}.")
