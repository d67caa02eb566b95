"""Properties of a compiled card that show a likely misreading, whatever its words were."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ...compiler.model import ir
from ...compiler.model.program import Kind
from ...compiler.model.trees import find, walk
from .clues import Clues

_OWN, _THEIRS = 1, -1
_SIDES = {"subject is friendly": _OWN, "ally": _OWN, "enemy": _THEIRS, "opponent": _THEIRS}
_IN_VIEW = (
    r"(?is)\b(choose|pick|target|attack(s|ed)|block\w*|hit|hurt|damaged|takes|enemy|opponent)\b.*\d (damage|dmg)(?! to)"
)
_CHOSEN = r"(?i)\b(choose|choice|pick|target|look|reveals?|you (like|want)|this turn)\b"
_KEPT = r"(?i)\b(permanent\w*|gains?|grants?|counters?|heals?|restores?)\b"
_LEAVING = r"#move|destroy|kill| dies| sacrifices | discards "
_HELPS, _HARMS = r"#gain (?!cost)|\bheals?\b|\brestores?\b| draws ", r"#lose (?!cost)|damage|^destroy|^kill| discards "


class _Deed(NamedTuple):
    """`worth` is 1 if it helps the thing that it is done to, -1 if it harms it, and 0 if that is not known."""

    name: str
    thing: ir.Expr
    worth: int


class _Text:
    def __init__(self, card: Kind, clues: Clues) -> None:
        self.parts, self.program = card.parts, clues.compiled.program
        self.values = {x.var: x.value for x in walk(*card.parts) if isinstance(x, ir.Let | ir.Bind)}

    def source(self, thing: ir.Expr) -> ir.Expr:
        """What a name was given to."""
        while isinstance(thing, ir.Var) and self.values.get(thing.name, thing) != thing:
            thing = self.values[thing.name]
        return thing

    def side(self, thing: ir.Expr) -> int:
        if (thing := self.source(thing)) in (ir.YOU, ir.THIS):
            return _OWN
        sides = {_SIDES[each.name] for each in find(ir.Call, thing) if each.name in _SIDES}
        return min(sides) if len(sides) == 1 and not find(ir.Combine, thing) else 0

    def deeds(self, *nodes: ir.Node) -> Iterator[_Deed]:
        for each in walk(*nodes):
            if isinstance(each, ir.Act) and each.args:
                routine = self.program.routines.get(each.routine)
                at = next((at for at, x in enumerate(routine.roles if routine else ()) if "#number" not in x.type), 0)
                worth = 1 if re.search(_HELPS, each.routine) else -bool(re.search(_HARMS, each.routine))
                yield _Deed(
                    each.routine, each.args[-1 if re.search(" (sacrifices|tributes) ", each.routine) else at], worth
                )
            elif isinstance(each, ir.Modifier):
                is_plain = each.op == "+" and each.name != "cost" and isinstance(each.amount, ir.Const)
                size = getattr(each.amount, "value", 0) if is_plain else 0
                yield _Deed(f"#gain {each.name}", each.items, (size > 0) - (size < 0))
            elif isinstance(each, ir.Grant):
                yield _Deed("#grant", each.items, 0)
            elif isinstance(each, ir.Permission | ir.Blank | ir.Adjust | ir.Redirect):
                yield _Deed("", ir.NOBODY, 0)


@lru_cache(maxsize=1)
def _unread_numbers(clues: Clues) -> set[str]:
    """Those that were drafted, and that no text looks at."""
    program = clues.compiled.program
    texts = [x for kind in program.kinds.values() for x in kind.parts] + [x for y in program.rules for x in y.parts]
    steps = [x for each in program.routines.values() for x in (each.opening, each.body)]
    read = {each.name for each in find(ir.Attribute, *texts, *steps)} | {clues.cast.attack}
    blocks = {x: program.block_at(each.span) for x, each in program.attributes.items() if each.sort == "number"}
    return {name for name, block in blocks.items() if block and block.basis == "inferred"} - read


def _in_triggers(text: _Text, said: str) -> Iterator[str]:
    for trigger in find(ir.Trigger, *text.parts):
        subject = ir.Field(ir.Var(trigger.pattern.var), "#subject")
        is_own = ir.Among(subject, ir.THIS) in walk(trigger.pattern)
        for deed in text.deeds(trigger.effect):
            thing, is_bonus = text.source(deed.thing), deed.worth > 0 and " draws " not in deed.name
            is_dead = "card dies" in trigger.pattern.routines and thing == (ir.THIS if is_own else subject)
            if is_bonus and is_dead and not any(x.name == "#move" for x in text.deeds(trigger.effect)):
                yield "say who has its bonus, as the card that has died cannot"
            is_fight = is_own and any(re.search(" (attacks|blocks) ", x) for x in trigger.pattern.routines)
            if (
                is_fight
                and is_bonus
                and thing == ir.THIS
                and not find(ir.Lasting, trigger)
                and not re.search(_KEPT, said)
            ):
                yield "say how long that bonus lasts"
            # "When this hits a unit, it gets +1" would help the unit that was hit.
            is_met = (
                isinstance(thing, ir.Field) and ir.THIS in walk(trigger.pattern) and not find(ir.Not, trigger.pattern)
            )
            if is_bonus and is_met and not is_own and re.search(r"\bit\b", said):
                yield "say which card 'it' is"


def _is_every_turn(text: _Text, said: str) -> bool:
    """ "At end of turn" may leave out "your". It makes no odds to a card that then leaves."""
    standing = (x for part in text.parts for x in part.text if isinstance(x, ir.Trigger))
    timed = [x for x in standing if any("turn" in name for name in x.pattern.routines)]
    deeds = (deed for each in timed for deed in text.deeds(each.effect))
    leaves = any(text.source(x.thing) == ir.THIS and re.search(_LEAVING, x.name) for x in deeds)
    return bool(timed and not leaves and re.search(r"(?i)\bat (the )?(start|beginning|end) of (the )?turn\b", said))


def _in_play(items: ir.Expr) -> frozenset[str]:
    """The types that it is picked from, if it is looked for in play and by its kind alone."""
    if isinstance(items, ir.Filter) and isinstance(items.test, ir.Among) and isinstance(items.test.group, ir.All):
        return _in_play(items.items) & items.test.group.types
    if isinstance(items, ir.Filter) and isinstance(items.test, ir.Compare):
        return _in_play(items.items)
    return items.types if isinstance(items, ir.All) and not items.anywhere else frozenset()


def _in_picks(text: _Text, said: str, clues: Clues) -> Iterator[str]:
    for pick in find(ir.Pick, *text.parts):
        sought = [each for each in clues.cards if each.id in _in_play(pick.items)]
        if sought and pick.how == "the":
            yield f"say which is meant by {pick.about}"
        if sought and all(clues.is_spent(x) and not clues.stays(x) for x in sought):
            yield f"say where it finds {pick.about}, as none stays in play"
        if pick.how != "choice" or pick.chooser != ir.YOU:
            continue
        hands = (x for x in find(ir.Place, pick) if x.zone == "hand" and text.side(x.holders) == _THEIRS)
        if any(hands) and not re.search(_CHOSEN, said):
            yield "say whether that is chosen or random"
        # "Reanimate 4" may be of a cost, and not of four cards.
        if re.fullmatch(r"[\d( )]+", pick.about) and pick.least != ir.ONE and not re.search(r"(?i)discard|keep", said):
            yield f"say what {pick.about.strip('( )')} is the number of"


def _in_deeds(text: _Text, said: str, is_fighter: bool, clues: Clues) -> Iterator[str]:
    deeds = [*text.deeds(*text.parts)]
    if not is_fighter and deeds and all(x.worth * text.side(x.thing) < 0 for x in deeds):
        yield "say whom it is for, since as it is read it only does its own player harm"
    for deed in deeds:
        if (name := deed.name.partition(" ")[2]) in _unread_numbers(clues) and deed.name.startswith("#"):
            yield f"say what {name} does"
        if deed.name == "#grant" and text.source(deed.thing) == ir.YOU:
            yield "say what it is that its player gains"
        # The target may be one that the card has already spoken of.
        if deed.name == "deal N damage" and (re.search(_IN_VIEW, said) or any("damage to" in x.name for x in deeds)):
            yield "say what it deals damage to"
    for batch in find(ir.Batch, *text.parts):
        changes = {(x.routine[:5], x.routine[5:]) for x in batch.acts if x.args and text.source(x.args[0]) == ir.YOU}
        if any(("#lose", name) in changes for way, name in changes if way == "#gain"):
            yield "say who gives and who takes"
    for act in find(ir.Act, *(each.effect for each in text.parts)):
        if re.search(r" (summon|play)s ", act.routine) and ir.THIS in act.args:
            yield "say what is needed to play it"


def picks_from_past(card: Kind, said: str) -> bool:
    """In many games, "a unit that died this game" is a random one."""
    picks = (x for x in find(ir.Pick, *card.parts) if x.how == "choice" and find(ir.History, x))
    return any(picks) and not re.search(_CHOSEN, said)


def oddities(card: Kind, said: str, clues: Clues) -> Iterator[str]:
    """What to ask of a card in a game of fighters. `said` is its text."""
    if clues.cast.unit:
        text = _Text(card, clues)
        yield from _in_triggers(text, said)
        yield from ["say whether that is each turn or only yours"] * _is_every_turn(text, said)
        yield from _in_deeds(text, said, clues.cast.unit in card.ancestors, clues)
        yield from _in_picks(text, said, clues)
