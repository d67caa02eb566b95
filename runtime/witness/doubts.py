"""Notes on undecided suspects: those neither confirmed nor cleared, and those that the budget did not reach."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...compiler.checks.causes import Unit, block_of
from ...compiler.checks.for_each import EACH
from ...compiler.checks.suspects import Lead, Suspect
from ...compiler.model.abilities import Ability
from ...dsl.diagnostics import Diagnostic
from ...dsl.words import listed
from .conflicts import Conflict
from .reporting import called, some
from .search import AMONG_ABILITIES, Search

_MOST_PLACES, _MOST_GROUPS = 3, 4
_DOUBTS = {
    "order-conflict": "whether order matters between {}",
    EACH: 'whether the order of a "for each" matters in {}',
    "trigger-loop": "whether there is always an end to {}",
    "target-tie": "whether 'the' can fit several things in {}",
    "target-empty": "whether 'the' can fit nothing in {}",
    "target-forbidden": 'whether a "can\'t" covers all that is aimed at in {}',
    "permission-conflict": "whether one thing can be both allowed and forbidden by {}",
    "contradiction": "whether the readings of {} can end differently",
    "unstated-rounding": "whether a fraction needs rounding in {}",
}
_TRY_IT = "To try a situation of your own, use 'rulewright ask' with --given and --when."
_SETTLE_FIRST = "Settle the warnings and check again: what is settled takes up none of the budget."


def undecided(search: Search, conflicts: Sequence[Conflict]) -> list[Suspect]:
    """Not those whose cause has a warning, nor the order of one card's copies."""
    warned = {cause for each in conflicts for cause in each.causes}
    suspects = (hunt.suspect for key, hunt in search.hunts.items() if search.is_open(key))
    return [x for x in suspects if x.code in _DOUBTS and not x.is_of_copies and search.cause_of(x) not in warned]


def doubt_notes(search: Search, left: Sequence[Lead], conflicts: Sequence[Conflict]) -> Iterator[Diagnostic]:
    open_ = undecided(search, conflicts)
    tried = {hunt.suspect for hunt in search.hunts.values() if hunt.tried}
    warned = {name for each in conflicts for name in each.names()}
    for code, doubt in _DOUBTS.items():
        if suspects := [each for each in open_ if each.code == code and each in tried]:
            message = f"{doubt.format(_groups(suspects))}. No situation that was tried showed a fault."
            units = [twin for each in suspects for unit in each.units for twin in search.likeness.twins(unit)]
            yield _note(code, message, _TRY_IT, units, suspects)
        missed = [unit for each in open_ if each.code == code and each not in tried for unit in each.units]
        missed += [x for lead in left if lead.code == code for x in lead.units if block_of(x).name not in warned]
        if units := [twin for unit in dict.fromkeys(missed) for twin in search.likeness.twins(unit)]:
            who = some(called(block_of(unit)) for unit in units)
            message = f"the search ran out of budget, so some suspects among {who} were not examined."
            yield _note(code, message, _SETTLE_FIRST, units, ())


def _groups(suspects: Sequence[Suspect]) -> str:
    """Each pair or loop is named by itself, so that texts which never meet are not named together."""
    if suspects[0].code not in AMONG_ABILITIES:
        blocks = (block_of(each.units[0]) for each in suspects)
        return some(block.name if suspects[0].code == "contradiction" else called(block) for block in blocks)
    names = ([*dict.fromkeys(called(block_of(unit)) for unit in each.units)] for each in suspects)
    is_order = suspects[0].code == "order-conflict"
    groups = [*dict.fromkeys(f"two uses of {x[0]}" if is_order and not x[1:] else listed(x) for x in names)]
    more = len(groups) - _MOST_GROUPS
    return "; ".join([*groups[:_MOST_GROUPS], f"and {more:,} more"] if more > 1 else groups)


def _note(code: str, message: str, hint: str, units: Sequence[Unit], suspects: Sequence[Suspect]) -> Diagnostic:
    spans = [each.span for each in suspects if each.span.file]
    spans = spans or [each.text.span if isinstance(each, Ability) else block_of(each).span for each in units]
    first, *related = dict.fromkeys(spans)
    names, places = tuple(dict.fromkeys(block_of(unit).name for unit in units)), tuple(related[: _MOST_PLACES - 1])
    return Diagnostic(
        code.replace(EACH, "order-conflict"),
        f"Undecided: {message}",
        first,
        hint,
        names,
        places,
        "note",
        "possible",
        None,
        code == "contradiction",
    )
