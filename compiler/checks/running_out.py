"""Prove that a cycle of triggers comes to an end, since each lap uses up something that nothing gives back."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ..model import ir
from ..model.abilities import Ability, is_done_to_this
from ..model.builtins import CREATE, MOVE, builtin
from ..model.trees import steps
from ..model.typesets import any_of
from .causes import Causes
from .usage import conjuncts

_MOST_TEXTS = 60


def must_end(causes: Causes, cycle: Sequence[Ability]) -> bool:
    return _runs_out_of_things(causes, cycle) or _runs_dry(causes, cycle)


def _nodes(causes: Causes, text: Ability) -> list[ir.Node]:
    return [node for unit in causes.within(text) for node in causes.nodes(unit)]


def _runs_out_of_things(causes: Causes, cycle: Sequence[Ability]) -> bool:
    """Whether each lap takes a thing out of play, and only cards that leave with it bring others in."""
    survey: Any = vars(causes.footprints.book)["survey"]
    bearers = any_of(each.kind.type for each in cycle if each.kind)

    def removes(act: ir.Act) -> bool:
        return bool(survey.destinations(act) == {False})

    def is_last_word(ability: Ability) -> bool:
        text = ability.text
        if not (ability.kind and isinstance(text, ir.Trigger) and is_done_to_this(text.pattern.test, is_move=True)):
            return False
        acts = (node for node in causes.nodes(ability) if isinstance(node, ir.Act))
        is_repeated = any(act.routine in text.pattern.routines and ir.THIS in act.args for act in acts)
        return not is_repeated and all(name != MOVE and removes(ir.Act(name, ())) for name in text.pattern.routines)

    def takes_one(ability: Ability) -> bool:
        binds = ability.text.binds if isinstance(ability.text, ir.Watch) else ()
        taken = [ir.Var(each.var) for each in binds if survey.is_from_play(each.value)]
        acts = (act for step in steps(getattr(ability.text, "effect", ir.NOTHING)) for act in getattr(step, "acts", ()))
        return any(act.args[:1] and act.args[0] in taken and removes(act) for act in acts)

    def renews(ability: Ability) -> bool:
        nodes = _nodes(causes, ability)
        if any(isinstance(each, ir.Resolve | ir.TakeAction | ir.Adjust | ir.Redirect) for each in nodes):
            return True
        acts = [each for each in nodes if isinstance(each, ir.Act)]
        made = [each.args[0] for each in acts if each.routine == CREATE]
        if not made:
            return any(each.routine == MOVE and True in survey.destinations(each) for each in acts)
        # What it moves into play can only be what it has made, unless it names this or looks in a zone.
        own = causes.nodes(ability)
        fetches = any(
            isinstance(each, ir.Contents) or (isinstance(each, ir.Act) and ir.THIS in each.args) for each in own
        )
        is_other = all(isinstance(each, ir.Const) and bearers.isdisjoint(each.value) for each in made)
        return fetches or not (is_other and is_last_word(ability))

    return any(takes_one(each) or is_last_word(each) for each in cycle) and not any(map(renews, cycle))


def _latches(causes: Causes, ability: Ability) -> Iterator[str]:
    """The statuses that a thing must newly get for each time that the text applies to it."""
    text, routines = ability.text, causes.program.routines
    if isinstance(text, ir.Trigger) and len(text.pattern.routines) == 1 and not text.pattern.attempts:
        yield from (routines[name].topic for name in text.pattern.routines if routines[name].op == "become")
    elif isinstance(text, ir.Watch) and len(text.binds) == 1 and isinstance(items := text.binds[0].value, ir.Filter):
        denied = (each.test for each in conjuncts(items.test) if isinstance(each, ir.Not))
        lacked = {each.name for each in denied if isinstance(each, ir.Attribute)}
        acts = (act for step in steps(text.effect) for act in getattr(step, "acts", ()))
        given = (routines[each.routine] for each in acts if each.args[:1] == (ir.Var(text.binds[0].var),))
        yield from (each.topic for each in given if each.op == "become" and each.topic in lacked)


def _least(pattern: ir.Pattern) -> int:
    bounds = (each for each in conjuncts(pattern.test) if isinstance(each, ir.Compare) and each.op == ">=")
    amount = ir.Field(ir.Var(pattern.var), "#amount")
    return max(
        [pattern.minimum, *(x.right.value for x in bounds if x.left == amount and isinstance(x.right, ir.Const))]
    )


def _runs_dry(causes: Causes, cycle: Sequence[Ability]) -> bool:
    """Whether one of them waits for a status, or a gain, that nothing which follows from them can go on giving."""
    texts, routines = [*cycle], causes.program.routines
    for text in texts:
        texts += [each for each in dict.fromkeys(x for x, _ in causes.set_off(text)) if each not in texts]
        if len(texts) > _MOST_TEXTS:
            return False
    nodes = [node for text in texts for node in _nodes(causes, text)]
    acts, events = [x for x in nodes if isinstance(x, ir.Act)], {name for x in texts for name in causes.events(x)}
    if any(isinstance(each, ir.Resolve | ir.TakeAction) for each in nodes):
        return False
    if any(each.routine == CREATE or each.duration for each in acts):
        return False
    is_changed = any(isinstance(each, ir.Adjust | ir.Lasting) for each in nodes)
    # Several small gains can add up to one occasion only within a batch.
    is_crowded = any(
        isinstance(x, ir.Watch | ir.Together) or getattr(x, "each", False) or getattr(x, "acts", ())[1:] for x in nodes
    )

    def is_dry(pattern: ir.Pattern) -> bool:
        routine = routines[min(pattern.routines)]
        if routine.op != "gain" or len(pattern.routines) > 1 or pattern.attempts or pattern.minimum < 1:
            return False
        attribute, loss = causes.program.attributes[routine.topic], builtin("lose", routine.topic)
        is_capped = attribute.sort == "counter" and all(isinstance(x.high, ir.Const) for x in attribute.slots.values())
        if is_capped and loss not in events:
            return True
        gains = (each for each in acts if routines[each.routine].topic == routine.topic and each.routine != loss)
        return not (is_changed or (pattern.by_batch and is_crowded)) and all(
            x.routine == routine.name and isinstance(x.args[1], ir.Const) and x.args[1].value < _least(pattern)
            for x in gains
        )

    if any(builtin("stop", name) not in events for each in cycle for name in _latches(causes, each)):
        return True
    return any(is_dry(x.text.pattern) for x in cycle if isinstance(x.text, ir.Trigger) and x.text.pattern.routines)
