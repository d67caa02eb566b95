"""Where text looks for a kind of card that never stays in play."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from ...dsl.diagnostics import problem
from ..english.vocabulary import Vocabulary
from ..model import ir
from ..model.builtins import MOVE
from ..model.program import GAME_ITEM, Kind
from ..model.staying import stays, ways_to_play
from ..model.trees import contains, find, rewrite

_ONE = ir.Var("%0")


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
