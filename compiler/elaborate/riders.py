"""Sentences that say how the instruction before them goes, and so are in force while it runs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..model import ir
from ..model.abilities import is_done_to_this
from ..model.program import EFFECT
from ..model.trees import find, leading_lets, names_needed, names_read, names_set, sequence, steps
from .parts import standing_if
from .routes import bodies, destinations
from .scope import Scope

_Waiting = ir.Trigger | ir.Replacement | ir.Permission


def with_rider(effects: Sequence[ir.Effect], rider: ir.Effect, s: Scope) -> list[ir.Effect] | None:
    """The sentences so far, with the next one put before the instruction that it is about, if it is about one."""
    if s.this is None:
        return None
    for at in reversed(range(len(effects))):
        instruction = effects[at]
        if isinstance(instruction, ir.Standing) or (isinstance(instruction, ir.Part) and instruction.cost):
            return None
        inner = instruction.effect if isinstance(instruction, ir.Part) else instruction
        lets, core = leading_lets(inner)
        if names_needed(rider) & names_set(core, *effects[at + 1 :]):
            return None
        if riding := _riding(rider, core, isinstance(instruction, ir.Part), s):
            whole = sequence([*lets, riding])
            if isinstance(instruction, ir.Part):
                whole = replace(instruction, effect=whole)
            return [*effects[:at], whole, *effects[at + 1 :]]
    return None


def _riding(rider: ir.Effect, instruction: ir.Effect, is_keyword: bool, s: Scope) -> ir.Effect | None:
    text = [each for top in steps(rider) for each in standing_if(top)]
    lasting = find(ir.Lasting, rider)[:1] if _only_installs(rider) else []
    if not (lasting or (text and all(isinstance(each, ir.Replacement | ir.Permission | ir.While) for each in text))):
        return None
    raised = {act.routine for body in bodies(instruction, s) for act in find(ir.Act, body)}
    in_keywords = find(ir.Act, *find(ir.Part, instruction))
    said = set() if is_keyword else {act.routine for act in find(ir.Act, instruction) if act not in in_keywords}
    waiting = [node for node in find(ir.Standing, rider) if isinstance(node, _Waiting)]
    if any(_undoes(each, instruction, s) for each in waiting):
        return None
    heard = [each for each in waiting if each.pattern.routines & raised]
    is_on_target = any(isinstance(each, ir.Replacement) and _is_on_target(each, instruction) for each in waiting)
    if not lasting:
        # "Draw a card. You can't draw cards" is about later draws, and so is such text on a card that stays.
        is_about_it = any(
            not each.pattern.routines & said or (isinstance(each, ir.Replacement) and "this" in names_read(each))
            for each in heard
            if not is_done_to_this(each.pattern.test, is_move=False)
        )
        if not is_on_target and (not is_about_it or (s.stays and not s.running)):
            return None
        standing = tuple(each for each in text if isinstance(each, ir.Standing))
        about = "for this instruction"
        return during(ir.Lasting(standing, ir.Duration(), about=about, span=standing[0].span), instruction, s)
    (made,) = lasting
    if made.duration.period and made.duration.period in {s.program.routines[name].lasts for name in raised}:
        return during(rider, instruction, s)
    if made.duration == ir.Duration() and is_on_target and heard and not made.once:
        return during(rider, instruction, s)
    # What a card that does not stay gains can only be for what it does.
    is_own = made.targets == ("this",) and not s.stays and bool(heard or (s.stays is False and not waiting and raised))
    # What a rule does about the instruction, as when it removes a thing, would come before the next sentence.
    return (
        sequence([rider, instruction]) if (is_own and (heard or not s.rest)) or (is_on_target and not heard) else None
    )


def _undoes(text: _Waiting, instruction: ir.Effect, s: Scope) -> bool:
    """Whether it waits for a thing to leave where the instruction puts it."""
    tests, zones = find(ir.Among, text.pattern.test), destinations(instruction, s)
    origins = find(ir.Place, *(each.group for each in tests if getattr(each.items, "name", "") == "from"))
    is_leaving = any(each.items == ir.Const(("#out of play",)) for each in tests)
    is_put_in_play = any(zone.active for name in zones for zone in s.program.zones[name])
    return any(each.zone in zones for each in origins) or (is_leaving and is_put_in_play)


def _only_installs(effect: ir.Effect) -> bool:
    if isinstance(effect, ir.If):
        return effect.otherwise is None and _only_installs(effect.then)
    return all(isinstance(each, ir.Lasting | ir.Let) for each in steps(effect))


def _is_on_target(text: ir.Replacement, instruction: ir.Effect) -> bool:
    """Whether it waits for something to happen to what the instruction is done to."""
    return any(name.startswith("%") for name in names_needed(text.pattern) & names_read(*find(ir.Act, instruction)))


def during(rider: ir.Effect, instruction: ir.Effect, s: Scope) -> ir.Effect:
    effects, before, own = ir.All(EFFECT, noun="effect"), s.fresh(), s.fresh()
    new = ir.Combine("without", effects, ir.Var(before))
    return sequence([ir.Let(before, effects), rider, ir.Let(own, new), instruction, ir.Dispel(ir.Var(own))])
