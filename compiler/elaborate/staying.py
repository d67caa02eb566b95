"""Whether a card stays in play once it has been played, as far as the game's own verbs show."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from ...dsl.diagnostics import problem
from ..english.vocabulary import Vocabulary
from ..model import ir
from ..model.abilities import standing_in_play
from ..model.builtins import MOVE
from ..model.program import GAME_ITEM, Kind, Program, Role, Routine
from ..model.trees import contains, find, rewrite, substitute

_COMPARISONS = {"=": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_CARD, _ONE, _DEEPEST = ir.Var("#card"), ir.Var("%0"), 6
# A way of playing: the verb, its slot for the card, and its body with that slot called "#card".
Playing = tuple[Routine, Role, ir.Effect]


@lru_cache(maxsize=1)
def ways_to_play(program: Program) -> list[Playing]:
    """The verbs that both move a card and resolve it."""
    found = []
    for routine in (each for each in program.routines.values() if each.block):
        for role in routine.roles:
            is_resolved = any(each.items == ir.Var(role.name) for each in find(ir.Resolve, routine.body))
            if is_resolved and any(act.routine == MOVE for act in find(ir.Act, routine.body)):
                found.append((routine, role, substitute(routine.body, {role.name: _CARD})))
    return found


@lru_cache(maxsize=64)
def _called(program: Program, name: str, args: tuple[tuple[str, ir.Expr], ...]) -> ir.Expr:
    return substitute(program.definitions[name].value, dict(args))


@dataclass
class _Trial:
    """Follows one card through a verb. None stands for what cannot be told."""

    program: Program
    kind: Kind
    has_standing_text: bool
    labels: frozenset[str]

    def zone_after(self, effect: ir.Effect | None, zone: str | None, depth: int = 0) -> str | None:
        match effect:
            case ir.Sequence(effects):
                for each in effects:
                    zone = self.zone_after(each, zone, depth)
            case ir.If(test, then, otherwise):
                truth = self.value(test, zone)
                branches = (then, otherwise) if truth is None else (then if truth else otherwise,)
                first, *others = (self.zone_after(each, zone, depth) for each in branches)
                return first if all(each == first for each in others) else None
            case ir.Batch(_, acts):
                for act in acts:
                    zone = self._zone_after_act(act, zone, depth)
            case ir.Effect() if any(act.routine == MOVE and act.args[0] == _CARD for act in find(ir.Act, effect)):
                return None
        return zone

    def _zone_after_act(self, act: ir.Act, zone: str | None, depth: int) -> str | None:
        routine = self.program.routines[act.routine]
        if act.routine == MOVE and act.args[0] == _CARD:
            return act.args[1].zone if isinstance(act.args[1], ir.Place) else "" if act.args[1] == ir.NOBODY else None
        if not routine.block or _CARD not in act.args or depth > _DEEPEST:
            return zone
        slot = routine.roles[act.args.index(_CARD)].name
        return self.zone_after(substitute(routine.body, {slot: _CARD}), zone, depth + 1)

    def value(self, node: ir.Expr, zone: str | None) -> int | None:
        match node:
            case ir.Const(int() as value):
                return value
            case ir.Not(test):
                return None if (truth := self.value(test, zone)) is None else not truth
            case ir.Logic(op, tests):
                truths, decisive = [self.value(each, zone) for each in tests], op == "or"
                return decisive if decisive in truths else None if None in truths else not decisive
            case ir.Compare(op, left, right):
                first, second = self.value(left, zone), self.value(right, zone)
                return None if first is None or second is None else bool(_COMPARISONS[op](first, second))
            case ir.Among(items, ir.All(types, True)) if items == _CARD:
                return self.kind.id in types
            case ir.Among(items, ir.Contents(ir.Place(_, name))) if items == _CARD and zone is not None:
                return zone == name
            case ir.Call(name, args):
                return self.value(_called(self.program, name, args), zone)
            case ir.Count(ir.Attribute(items)) if items == _CARD:
                return 0
            case ir.Quantified("some", ir.Parts(items, label), _, ir.TRUE) | ir.Count(ir.Parts(items, label)) if (
                items == _CARD
            ):
                return label in self.labels
            case ir.Printed(items, ir.STANDING) if items == _CARD:
                return self.has_standing_text
            case ir.Printed(items, name) | ir.Attribute(items, name) if items == _CARD:
                slot = self.program.attributes[name].slots.get(self.kind.id)
                return self.value(slot.base, zone) if slot and slot.base else None
        return None


def stays(kind: Kind, parts: Sequence[ir.Part], program: Program, will_stand: bool = False) -> bool | None:
    """None if nothing plays it, or if that depends on how the game stands."""
    has_standing_text = will_stand or bool(standing_in_play(kind.block, parts))
    trial = _Trial(program, kind, has_standing_text, frozenset(label for part in parts for label in part.labels))
    zones = (trial.zone_after(body, None) for _, role, body in ways_to_play(program) if kind.id in role.type)
    answers = {None if name is None else any(zone.active for zone in program.zones.get(name, ())) for name in zones}
    return answers.pop() if len(answers) == 1 else None


def look_where_they_are(words: Vocabulary) -> None:
    """ "Choose a spell" looks where spells are played from, if no spell ever stays in play."""
    program = words.program
    ways = ways_to_play(program)
    cards = [each for each in program.kinds.values() if each.is_card and each.parts]
    for kind in (each for each in program.kinds.values() if not each.is_card):
        sources = [(verb, role) for verb, role, _ in ways if kind.type <= role.type and kind.type != role.type]
        printed = [program.kinds[each] for each in kind.type if program.kinds[each].parts]
        if len(sources) != 1 or not printed or len(places := find(ir.Place, sources[0][1].pool)) != 1:
            continue
        if any(stays(card, card.parts, program) is not False for card in printed):
            continue
        place = places[0] if places[0].holders == GAME_ITEM else replace(places[0], holders=ir.YOU)
        word = kind.name.lower()
        for card in (each for each in cards if any(word in part.about.lower() for part in each.parts)):
            change = partial(_looking_in, place, kind)
            card.parts = tuple(replace(part, effect=rewrite(part.effect, change)) for part in card.parts)
            for pick in _idle_picks(card, place):
                message = f"No {kind.name} stays in play, and '{pick.about}' does not say where else it is."
                words.report(card.block, problem("ambiguous-text", message, pick.span, "Add 'from ZONE'."))


def _idle_picks(card: Kind, place: ir.Place) -> list[ir.Pick]:
    """Those that would be taken from a zone only to be put into it."""
    put = [act.args[0] for act in find(ir.Act, *card.parts) if act.routine == MOVE and act.args[1] == place]
    lets = (let for let in find(ir.Let, *card.parts) if ir.Var(let.var) in put and isinstance(let.value, ir.Pick))
    return [find(ir.Pick, let)[0] for let in lets if _ONE in find(ir.Var, let)]


def _looking_in(place: ir.Place, kind: Kind, node: ir.Node) -> ir.Node | None:
    if isinstance(node, ir.Standing):
        return node
    if not isinstance(node, ir.Pick) or node.targeted or node.how not in ("choice", "random"):
        return None
    items = node.items.items if isinstance(node.items, ir.Filter) else node.items
    is_named = isinstance(items, ir.All) and not items.anywhere and kind.name.lower() in items.noun.lower()
    # "In play" and "you control" say where to look.
    is_placed = items is not node.items and contains(getattr(node.items, "test", None), ir.All, ir.Field)
    if not isinstance(items, ir.All) or not is_named or is_placed or not kind.type <= items.types:
        return None
    there = ir.Filter(ir.Contents(place), _ONE.name, ir.Among(_ONE, replace(items, anywhere=True)))
    return rewrite(node, lambda each: there if each is items else None)
