"""Show what `explain` read back."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..output.page import Page

if TYPE_CHECKING:
    from ...compiler.explanations import ExplainedAbility, Explanation


def _show_ability(page: Page, ability: ExplainedAbility) -> None:
    page.gap()
    if ability.inherited_from:
        page.say((f"From the kind {ability.inherited_from}:", "dim"), lead="  ")
    for line in ability.text.splitlines():
        page.say((line, "bold"), lead=("  > ", "dim"))
    if ability.status != "understood":
        style = "bold red" if ability.status == "not understood" else "bold"
        page.say((f"{ability.status.capitalize()}. ", style), ability.when, lead="    ")
    elif ability.when:
        page.say((ability.when, "dim"), lead="    ")
    for line in ability.lines:
        page.say(line.lstrip(), lead=" " * (4 + len(line) - len(line.lstrip())))


def show_explanation(page: Page, explanation: Explanation) -> None:
    for each in (explanation, *explanation.others):
        sort = each.kind if each.sort == "card" and each.kind else each.sort
        place = "; ".join(filter(None, (each.source, each.file and f"{each.file}:{each.line}")))
        page.gap()
        page.say(f"{sort} ", (each.name, "bold"), (f"  [{place}]" if place else "", "dim"))
        if each.sort == "kind" and each.kind:
            page.say(f"It is a kind of {each.kind}.", lead="  ")
        if each.basis != "stated":
            page.say((f"This is {each.basis}: the source does not state it.", "yellow"), lead="  ")
        for name, value in each.numbers:
            page.say(value, lead=f"  {name}: ")
        for note in each.notes:
            page.say(note, lead="  ")
        for ability in each.abilities:
            _show_ability(page, ability)
