"""Notes on undecided suspects: those neither confirmed nor cleared, and those that the budget did not reach."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from ...compiler.checks.causes import Unit, block_of
from ...compiler.checks.codes import CONFLICTS
from ...compiler.checks.suspects import Lead, Suspect
from ...compiler.model import ir
from ...compiler.model.abilities import Ability
from ...dsl.diagnostics import Diagnostic, Span
from .conflicts import Conflict
from .reporting import called, some
from .search import Search

_MOST_PLACES = 3
_POSSIBLE = {
    "order-conflict": "{} may be due together {}, in no stated order. No situation that was tried made that matter.",
    "trigger-loop": "{} might be set off again and again without end. No situation that was tried did that.",
    "target-tie": "In {}, 'the' might fit several things. No situation that was tried made that matter.",
    "target-empty": "In {}, 'the' might fit nothing. No situation that was tried came to that.",
    "target-forbidden": 'In {}, a "can\'t" might cover all that is aimed at. No situation that was tried showed it.',
    "permission-conflict": "{} might allow and forbid the same thing. No situation that was tried showed it.",
    "contradiction": "The readings of {} might end differently. No situation that was tried made them.",
    "unstated-rounding": "In {}, a fraction might need rounding. No situation that was tried made that matter.",
}
_RUNS_ON = "{} might be set off again and again without end. A run that was tried ran out of steps, but never repeated."
_TWICE = "{} may be due twice at once, in no stated order. No situation that was tried made that matter."
_TRY_IT = "This may be a real conflict. To try a situation of your own, use 'rulewright ask' with --given and --when."
_BETWEEN_TWO = ("order-conflict", "permission-conflict")
_BUILT_IN = {
    "start": "at the start of the {}",
    "end": "at the end of the {}",
    "gain": "on a gain of {}",
    "lose": "on a loss of {}",
    "become": "when something becomes {}",
    "stop": "when something stops being {}",
    "move": "when something is moved",
}


def doubt_notes(search: Search, left: Sequence[Lead], conflicts: Sequence[Conflict]) -> Iterator[Diagnostic]:
    hunts = [hunt for key, hunt in search.hunts.items() if search.is_open(key)]
    for code in CONFLICTS:
        windows: dict[str, list[Suspect]] = {}
        for suspect in (hunt.suspect for hunt in hunts if hunt.tried and hunt.suspect.code == code):
            is_pair = code == "order-conflict" and len(set(map(block_of, suspect.units))) > 1
            windows.setdefault(_window(search, suspect) if is_pair else "", []).append(suspect)
        cases = (case for each in conflicts for case in each.cases if case.evidence.code == code in _BETWEEN_TWO)
        shown = [[{each.block.name for each in side} for side in case.sides] for case in cases]
        for window, suspects in ((name, group) for name, each in windows.items() for group in _apart(each, shown)):
            units = _with_twins(search, (unit for each in suspects for unit in each.units))
            who = some(block_of(unit).name if code == "contradiction" else called(block_of(unit)) for unit in units)
            message = (_TWICE if code == "order-conflict" and not window else _POSSIBLE[code]).format(who, window)
            if code == "trigger-loop" and any(hunt.runs_on for hunt in hunts if hunt.suspect in suspects):
                message = _RUNS_ON.format(who)
            yield _note(code, message, _TRY_IT, units, [each.span for each in suspects if each.span.file])
        missed = [unit for hunt in hunts if not hunt.tried and hunt.suspect.code == code for unit in hunt.suspect.units]
        if units := _with_twins(
            search, (*missed, *(unit for lead in left if lead.code == code for unit in lead.units))
        ):
            who = some(called(block_of(unit)) for unit in units)
            message = (
                f"The search ran out of budget, so some suspects among {who} were not examined. They are not cleared."
            )
            hint = "Settle the warnings and check again: what is settled takes up none of the budget."
            yield _note(code, message, hint, units, [])


def _apart(suspects: Sequence[Suspect], shown: Sequence[Sequence[set[str]]]) -> list[list[Suspect]]:
    """In groups that name no two sides of a conflict that was `shown`. Such a pair is decided, and is left out."""

    def is_shown(names: set[str]) -> bool:
        return any(len(names & set[str]().union(*sides)) > 1 and all(names & each for each in sides) for sides in shown)

    groups: list[tuple[set[str], list[Suspect]]] = []
    for suspect in suspects:
        names = {block_of(unit).name for unit in suspect.units}
        if is_shown(names) or [names, names] in shown:
            continue
        if not (group := next((each for each in groups if not is_shown(each[0] | names)), None)):
            groups.append(group := (set(), []))
        group[0].update(names)
        group[1].append(suspect)
    return [members for _, members in groups]


def _with_twins(search: Search, units: Iterable[Unit]) -> list[Unit]:
    firsts = dict.fromkeys(units)
    return [*dict.fromkeys((*firsts, *(twin for unit in firsts for twin in search.likeness.twins(unit))))]


def _window(search: Search, suspect: Suspect) -> str:
    text = suspect.units[0].text if isinstance(suspect.units[0], Ability) else None
    if isinstance(text, ir.Modifier):
        return f"in working out {text.name}"
    if not isinstance(text, ir.Trigger | ir.Replacement):
        return "after one change"
    routine = search.causes.program.routines[(suspect.events or sorted(text.pattern.routines))[0]]
    if routine.sort == "builtin":
        return _BUILT_IN.get(routine.op, "on one event").format(routine.topic)
    return f"{'before' if isinstance(text, ir.Replacement) else 'after'} '{routine.name}'"


def _note(code: str, message: str, hint: str, units: Sequence[Unit], spans: Sequence[Span]) -> Diagnostic:
    spans = spans or [each.text.span if isinstance(each, Ability) else block_of(each).span for each in units]
    first, *related = dict.fromkeys(spans)
    names = tuple(dict.fromkeys(block_of(unit).name for unit in units))
    return Diagnostic(
        code, f"Undecided: {message}", first, hint, names, tuple(related[: _MOST_PLACES - 1]), "note", "possible"
    )
