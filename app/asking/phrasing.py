"""Put an answer in a player's words."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from ...dsl.words import add_s, drop_s, ends_in_s, listed
from ...runtime.rulings.results import Dependency, Outcome, TraceStep
from ..output.wording import odds

if TYPE_CHECKING:
    from ...compiler.model.program import Program
    from ...runtime.engine import StoppedError
    from ...runtime.explore.graph import Vertex
    from ...runtime.rulings.verdicts import Trial

UNSETTLED = "Your rules don't settle this"
# What a thing has left, in some games, and in others the most that it can have.
VITAL = ("health", "HP", "life")
PRICES = ("cost", "price")
_FEW_STEPS, _FEW_CHANGES, _FEW_VALUES = 4, 3, 4
_PLUMBING = ("event ", "to ", "period ", "action ", "the situation", "{")
_CHANGE = re.compile(r"(?P<owner>.+?)'s (?P<noun>[^:]+): from (?P<old>-?[\d/]+|its base value) to (?P<new>-?[\d/]+)\.")


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def counted(program: Program, amount: Fraction, unit: str) -> str:
    noun = unit.strip()
    if noun and amount == 1 and ends_in_s(noun):
        noun = drop_s(noun)
    elif noun and amount != 1 and add_s(noun).lower() in program.spellings and noun in program.attributes:
        noun = add_s(noun) if program.attributes[noun].sort == "counter" else noun
    return f"{amount} {noun}".strip()


def chance(value: Fraction) -> str:
    return f"The chance is {odds(value)}." if 0 < value < 1 else f"It {'always' if value else 'never'} happens."


def possibly(most: Fraction, kinds: Collection[str]) -> str:
    if "chance" not in kinds or most == 1:
        return "with the right choices"
    return f"with a chance of {'up to ' * ('choice' in kinds)}{odds(most)}"


def unsettled(stop: StoppedError) -> str:
    lead = "This is too big to work out" if stop.status in ("budget", "depth") else UNSETTLED
    return f"{lead}: {stop.reason}."


def refusal(step: str) -> str:
    """From a trace's words for it."""
    reason = step.partition(" is refused: ")[2] or step
    return capital(reason.partition(" cannot be paid: ")[2] or reason)


def reason_for(dependencies: Sequence[Dependency]) -> str:
    """What an answer turns on, as the rest of a sentence that starts "It depends"."""
    leads = {"choice": "a choice: ", "chance": "chance: "}
    return " and on ".join(f"{leads.get(each.kind, '')}{each.what}" for each in dependencies[:2])


def is_open(dependencies: Sequence[Dependency]) -> bool:
    return any(each.kind not in ("choice", "chance") for each in dependencies)


def depending(
    trial: Trial,
    deciders: Sequence[Vertex],
    said: Mapping[Vertex, str],
    unit: str,
    bounds: tuple[Fraction, Fraction] | None = None,
) -> str:
    """`said` is the answer at each end."""
    reasons = [*dict.fromkeys(trial.dependency(each.decision) for each in deciders if each.decision)]
    values = sorted({*said.values()}, key=lambda each: (len(each), each))
    ways: dict[str, set[str]] = {}
    for vertex in deciders:
        for answer, _, target in vertex.edges:
            assert vertex.decision
            option = vertex.decision.options[answer[0]] if len(answer) == 1 else ""
            ways.setdefault(option, set()).update(said[end] for end in reached(target) if end.decision is None)
    decision = deciders[0].decision if len(reasons) == 1 else None
    if decision and ways.keys() == {"yes", "no"} and all(len(each) == 1 for each in ways.values()):
        who, deed = listed(decision.chooser), re.sub(r"^whether to '(.*)'$", r"\1", decision.what)
        deed = re.sub(r"\b(their|your)\b", f"{who}'s", deed).replace("yourself", who)
        return (
            capital(f"{min(ways['yes'])} {unit}".strip())
            + f" if {who} chooses to {deed}, {min(ways['no'])} if {who} does not."
        )
    span = f"from {values[0]} to {values[-1]}" if values[_FEW_VALUES:] else listed(values, "or")
    range_ = "" if {*values} == {"yes", "no"} else f"{span} {unit}".strip()
    if is_open(reasons):
        return f"{UNSETTLED}: it {f'is {range_}, depending' if range_ else 'depends'} on {reason_for(reasons)}."
    if bounds and bounds[0] == bounds[1]:
        return f"It depends on {reason_for(reasons)}. {chance(bounds[0])}"
    return (
        f"{capital(range_)}, depending on {reason_for(reasons)}." if range_ else f"It depends on {reason_for(reasons)}."
    )


def reached(vertex: Vertex) -> set[Vertex]:
    seen, waiting = {vertex}, [vertex]
    while waiting:
        further = {target for _, _, target in waiting.pop().edges} - seen
        seen |= further
        waiting += further
    return seen


def changes_told(outcomes: Sequence[Outcome], about: Sequence[str] = (), assumed: Sequence[str] = ()) -> str:
    """The first few changes that all the outcomes share; with `about`, only those to these things.

    A change from a number that was only `assumed` is left out.
    """
    common = set(outcomes[0].changes).intersection(*(each.changes for each in outcomes)) if outcomes else set()
    shared = [each for each in outcomes[0].changes if each in common] if common else []
    shared = [each for each in shared if not about or each.startswith(tuple(about))]

    def is_made_up(change: str) -> bool:
        found = _CHANGE.fullmatch(change)
        return found is not None and any(each.startswith(f"{found['owner']} has {found['old']} ") for each in assumed)

    shared = [each for each in shared if not is_made_up(each)]

    def told(change: str) -> str:
        if not (found := _CHANGE.fullmatch(change)):
            return change
        start = "" if found["old"] == "its base value" else f"from {found['old']} "
        return f"{found['owner']} goes {start}to {found['new']} {found['noun']}."

    return " ".join(map(told, sorted(shared, key=lambda each: " is now in " in each)[:_FEW_CHANGES]))


def citation(step: TraceStep) -> str:
    """The rule or card behind a step, and its source. The wording of an event's header would tell a player nothing."""
    return "; ".join(filter(None, (step.rule * (not step.rule.startswith(_PLUMBING)), step.source)))


def deciding_steps(outcomes: Sequence[Outcome]) -> tuple[TraceStep, ...]:
    """Of the first outcome. Those of a card or a rule go before those that only carry an action out."""
    outcome = outcomes[0]

    def weight(at: int) -> tuple[bool, ...]:
        step = outcome.trace[at]
        is_supposed = step.text.startswith("The rules do not settle") and outcome.holds is not None
        # A rule that triggers and then finds nothing to do decides nothing.
        is_empty = " triggers, because " in step.text and all(
            each.rule != step.rule or " triggers, because " in each.text for each in outcome.trace[at + 1 : at + 2]
        )
        is_idle = step.text.endswith(" resolves.") or " moves from " in step.text or is_supposed or is_empty
        is_end = " is refused: " in step.text or step.text.startswith("The run stops")
        is_plumbing = step.rule.startswith(_PLUMBING) and "attempted" not in step.text and " chooses " not in step.text
        return not is_end, is_idle, is_plumbing, not any(map(str.isdigit, step.text))

    kept = sorted(range(len(outcome.trace)), key=weight)[:_FEW_STEPS]
    return tuple(outcome.trace[at] for at in sorted(kept))
