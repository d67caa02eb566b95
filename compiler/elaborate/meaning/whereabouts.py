"""Where a description looks, when its words imply a zone without naming one."""

from __future__ import annotations

from ...core.points import HOLDING
from ...english.matcher import Parse
from ...model import ir
from ...model.program import GAME
from ...model.staying import never_stays
from ...model.trees import find, names_read
from ..references import Description, check_placed
from ..scope import Scope, has_word
from .places import hand_for, is_any_card


def _zone_needed(test: ir.Expr, thing: ir.Expr, s: Scope) -> str | None:
    match test:
        case ir.Among(items, ir.Contents(ir.Place(_, zone))) if items == thing:
            return zone
        case ir.Among(items, ir.Pick(group) | ir.Filter(group) | ir.Extreme(group)) if items == thing:
            return _zone_needed(ir.Among(items, group), thing, s)
        case ir.Quantified("the" | "some", _, _, inner):
            return _zone_needed(inner, thing, s)
        case ir.Logic("and", tests):
            return next(filter(None, (_zone_needed(each, thing, s) for each in tests)), None)
        case ir.Call(name, args):
            slots = (ir.Var(slot) for slot, value in args if value == thing)
            return next((_zone_needed(s.program.definitions[name].value, slot, s) for slot in slots), None)
    return None


def _is_out_of_play(test: ir.Expr, thing: ir.Expr, s: Scope) -> bool:
    """Whether it says that they are in any of several zones, that they are not in play, or that they have gone."""
    match test:
        case ir.Logic("or", tests):
            return all(_zone_needed(each, thing, s) or _is_out_of_play(each, thing, s) for each in tests)
        case ir.Logic("and", tests):
            return any(_is_out_of_play(each, thing, s) for each in tests)
        case ir.Among(items, ir.Combine("union", left, right)):
            return _is_out_of_play(ir.Logic("or", (ir.Among(items, left), ir.Among(items, right))), thing, s)
        case ir.Not(ir.Among(items, ir.All(types, False))):
            return items == thing and types == s.program.things
    return False


def look_where_it_says(test: ir.Expr, s: Scope, description: Description) -> None:
    """A test that only things in a zone out of play can pass would find nothing in play."""
    zone = _zone_needed(test, description.member.value, s)
    if zone and not any(each.active for each in s.program.zones[zone]):
        description.zone, description.everywhere = zone, True
    elif _is_out_of_play(test, description.member.value, s):
        description.everywhere = True
    elif _is_anothers(test, s) or {each.name for each in find(ir.Attribute, test)} & {x.name for x in s.words.joinings}:
        description.pools_passed = own_piles(s)


def own_piles(s: Scope) -> frozenset[str]:
    zones = (zone for zones in s.program.zones.values() for zone in zones)
    return frozenset(zone.name for zone in zones if not zone.active and zone.holders != GAME)


def _is_anothers(test: ir.Expr, s: Scope) -> bool:
    """Whether a define such as "enemy" asks that someone other than you controls it."""
    bodies = [test]
    for body in bodies:
        bodies += [s.program.definitions[each.name].value for each in find(ir.Call, body)]
    is_held = any(each.name == "#controller" for each in find(ir.Field, *bodies[1:]))
    return is_held and any("you" in names_read(each) for each in find(ir.Not, *bodies[1:]))


def look_where_held(p: Parse, s: Scope, description: Description, holders: ir.Expr) -> None:
    """In a game with hands, what one holds may be what is in one's hand."""
    if s.in_ruling or description.base is not None or not hand_for(description, s):
        return
    is_vague = is_any_card(description, s) and not (description.tests[1:] or description.zone)
    if (
        is_vague
        and s.block.sort == "card"
        and not has_word(p, "control", "controlled", "own", "hold", "held", "holding")
    ):
        description.vague = None if "have" in s.words.conventions.settled else p
        check_placed(description)
    if has_word(p, "hold", "held", "holding"):
        ways = ir.All(description.type, False, description.word), ir.Contents(ir.Place(holders, "hand"))
        description.base = ir.Either(HOLDING.name, ways, span=p.span)


def look_where_it_shows(s: Scope, description: Description) -> None:
    """Nobody can tell which card of another's hand is "their relic", so it is one in play."""
    hand = hand_for(description, s)
    is_unseen = hand and hand.sight in ("private", "hidden") and not s.seen and s.block.sort == "card"
    if is_unseen and not is_any_card(description, s) and not never_stays(description.type, s.program):
        description.pools_passed = own_piles(s)
