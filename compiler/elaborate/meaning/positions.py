"""Positions in a pile or a row: "third from the top", "below this", swapping, reversing and moving along."""

from __future__ import annotations

from dataclasses import replace

from ...english.matcher import Parse
from ...english.vocabulary import Unit
from ...model import ir
from ...model.builtins import ARRANGE, MOVE, WORD
from ...model.program import FACING, SQUARE, TURN_ORDER, Type
from ...model.trees import combine, find, rewrite
from ...model.typesets import any_of
from ..references import Description, NounPhrase, actor, chooser, doer, fix, hoist, noun_phrase, one, thing
from ..scope import Mention, NotMeantError, Scope, builder, mismatch
from .amounts import Quantity, amount_in
from .clauses import finish
from .moves import source_of, swappable, swapping
from .piles import back
from .places import held_in, zones_named
from .pronouns import known
from .rows import EACH_OTHER, next_to
from .selectors import end_of, neighbour


def in_piles(s: Scope) -> Type:
    return any_of(zone.holds for zones in s.program.zones.values() for zone in zones if zone.ordered)


def _seated(s: Scope) -> Type:
    turns = s.program.attributes.get(TURN_ORDER)
    return turns.target if turns else s.program.seat_types()


def _pile(place: Parse, s: Scope) -> ir.Expr:
    if not any(zone.ordered for zone in zones_named(place, s)):
        raise mismatch(place, f"'{place.text}' is not ordered, so it has no positions.", "Declare it 'ordered'.")
    return s.value(place)


def _depth(p: Parse) -> tuple[int, str]:
    """How far it is from which end."""
    number = int(p["place-number"].inner().arg) if p.get("place-number") else 2
    return number, p.arg or p["from-end"].arg


def _at_end(items: ir.Expr, end: str, count: ir.Expr) -> ir.Expr:
    return ir.Pick(items, "top" if end == "top" else "bottom", ir.ZERO, count, ir.NOBODY)


def _from_end(p: Parse, s: Scope, end: str) -> NounPhrase:
    phrase: NounPhrase = end_of(replace(p, phrase=replace(p.phrase, arg=end)), s)
    return phrase


@builder
def nth_in_pile(p: Parse, s: Scope) -> NounPhrase:
    phrase = _nth(p, s, *_depth(p))
    if phrase.description and phrase.description.plural:
        raise NotMeantError
    return phrase


@builder
def two_in_pile(p: Parse, s: Scope) -> NounPhrase:
    numbers = (int(p[role].inner().arg) for role in ("place-number", "second"))
    return NounPhrase(p, "and", parts=tuple(_nth(p, s, number, "top") for number in numbers))


def _nth(p: Parse, s: Scope, number: int, end: str) -> NounPhrase:
    phrase = _from_end(p, s, end)
    described = phrase.description
    assert described and described.base
    if number > 1:
        passed = _from_end(p, s, end).description
        assert passed
        described.base = ir.Combine("without", described.base, _at_end(passed.items(), end, ir.Const(number - 1)))
    return phrase


@builder
def both_ends(p: Parse, s: Scope) -> NounPhrase:
    return NounPhrase(p, "and", parts=(_from_end(p, s, "top"), _from_end(p, s, "bottom")))


@builder
def is_nth(p: Parse, s: Scope) -> ir.Expr:
    number, end = _depth(p)
    with s.setting(anywhere=True):
        subject = actor(p, s, held_in(p["place"], s)).value
    pile = ir.Contents(_pile(p["place"], s))
    nearer = _at_end(pile, end, ir.Const(number - 1))
    return ir.Among(subject, _at_end(ir.Combine("without", pile, nearer), end, ir.ONE))


@builder
def position_in(p: Parse, s: Scope) -> ir.Expr:
    """It is 0 for a thing that is not in that zone."""
    item = thing(p.get("possessive") or p["things"], s, in_piles(s))
    position = ir.Field(item, "#position")
    if p.get("place") is None:
        return position
    return ir.Cases(((ir.Among(item, ir.Contents(_pile(p["place"], s))), position), (ir.TRUE, ir.ZERO)))


# Above and below


def _beside(side: Parse) -> Parse:
    return side.get("things") or side["possessive"]


def _landmark(side: Parse, s: Scope) -> ir.Expr:
    """What something is above or below. Those at the table have a left and a right of their own."""
    said = _beside(side)
    peek = noun_phrase(said, s.fork())
    is_zone = said.inner().get("place") is not None and not said.inner().get("nominal")
    is_seated = peek.type <= _seated(s) or _is_you(peek)
    if is_zone or is_seated or not peek.type & in_piles(s) or (peek.known and _is_piece(peek.type, s)):
        raise NotMeantError
    with s.setting(subject=None):
        return one(replace(noun_phrase(said, s, in_piles(s)), possessor=True), s).value


def _is_you(phrase: NounPhrase) -> bool:
    return phrase.known is not None and phrase.known.value == ir.YOU


def _is_piece(types: Type, s: Scope) -> bool:
    return SQUARE in s.program.attributes and types <= s.program.attributes[SQUARE].holders


def _along(p: Parse, s: Scope, landmark: ir.Expr, is_next: bool) -> ir.Expr:
    return ir.View(f"#{'next ' * is_next}{p['side'].arg}", (landmark,), in_piles(s))


@builder
def along_qualifier(p: Parse, s: Scope, description: Description) -> None:
    if not description.type & in_piles(s) or description.type <= _seated(s):
        raise NotMeantError
    # In "behind the last gem in the queue", it is that gem which is in the queue.
    following = s.said[p.start + len(p.tokens) :][:1]
    if s.words.lexicon.keys(following) == ("in",) and not noun_phrase(_beside(p["side"]), s.fork()).known:
        raise NotMeantError
    landmark, var = _landmark(p["side"], s), s.fresh()
    description.tests.append(ir.Among(description.member.value, _along(p, s, landmark, bool(p.get("directly")))))
    description.everywhere, description.pools_passed = True, frozenset(s.program.zones)
    is_next, ends = ir.Among(ir.Var(var), _along(p, s, landmark, True)), ("top", "bottom")
    nearest, farthest = ends if p["side"].arg == "below" else ends[::-1]
    description.picks = {
        "the": lambda items: ir.Filter(items, var, is_next),
        "first": lambda items: _at_end(items, nearest, ir.ONE),
        "last": lambda items: _at_end(items, farthest, ir.ONE),
    }


@builder
def several_along(p: Parse, s: Scope) -> NounPhrase:
    description: Description = s.build(p["nominal"])
    if description.base or not description.type & in_piles(s):
        raise NotMeantError
    description.base = _along(p, s, _landmark(p["side"], s), False)
    return NounPhrase(p, "top" if p["side"].arg == "below" else "bottom", description, s.value(p["amount"]))


@builder
def along_quality(p: Parse, s: Scope) -> ir.Expr:
    with s.setting(anywhere=True):
        subject = actor(p, s, in_piles(s)).value
        return ir.Among(subject, _along(p, s, _landmark(p["side"], s), bool(p.get("directly"))))


@builder
def at_the_table(p: Parse, s: Scope) -> NounPhrase:
    """Who sits to the left stays the same, whichever way the turns go."""
    phrase: NounPhrase = neighbour(p, s)
    assert phrase.known
    has_sides = phrase.type & in_piles(s) or (FACING in s.program.attributes and _is_piece(phrase.type, s))
    if has_sides and not phrase.type & _seated(s):
        raise NotMeantError
    if phrase.type <= s.words.zoned and not phrase.type & _seated(s):
        raise mismatch(p, f"'{p['nominal'].text}' is never in a row.", "Declare the zone that holds it as 'ordered'.")
    way = "#clockwise" if p.arg == "#next" else "#anticlockwise"

    def by_seat(node: ir.Node) -> ir.Node | None:
        return ir.View(way, (node.items,), phrase.type) if isinstance(node, ir.Field) and node.name == p.arg else None

    is_changeable = TURN_ORDER in s.program.attributes and phrase.type & _seated(s)
    return known(p, replace(phrase.known, value=rewrite(phrase.known.value, by_seat))) if is_changeable else phrase


# Where a thing is put. A position counts from 1 at the top, or from -1 at the bottom.


@builder
def nth_place(p: Parse, s: Scope, moved: ir.Expr = ir.NOBODY) -> tuple[ir.Expr, ir.Expr]:
    number, end = _depth(p)
    if p.get("place") and any(zone.slots for zone in zones_named(p["place"], s)):
        raise mismatch(p, f"'{p['place'].text}' has numbered slots.", "Name one, as in 'into slot 2'.")
    to = _pile(p["place"], s) if p.get("place") else back(p, s, moved)[0]
    return to, ir.Const(number if end == "top" else -number)


@builder
def under_the_top(p: Parse, s: Scope) -> tuple[ir.Expr, ir.Expr]:
    if not p["noun"].arg.type >= held_in(p["place"], s):
        raise NotMeantError
    return _pile(p["place"], s), ir.Arithmetic("+", s.value(p["amount"]) if p.get("amount") else ir.ONE, ir.ONE)


@builder
def place_beside(p: Parse, s: Scope, moved: ir.Expr) -> tuple[ir.Expr, ir.Expr]:
    said = _beside(p["side"]).inner()
    # "Below the top card of ..." has a phrase of its own.
    if said.arg == "top" and p["side"].arg == "below":
        raise NotMeantError
    landmark = _landmark(p["side"], s)
    return ir.Field(landmark, "#place"), ir.View(f"#position {p['side'].arg}", (landmark, moved))


@builder
def either_end(p: Parse, s: Scope) -> tuple[ir.Expr, ir.Expr]:
    choice = ir.Pick(ir.Const(("top", "bottom")), "choice", ir.ONE, ir.ONE, chooser(s), p.text, span=p.span)
    chosen = hoist(Mention(choice, WORD), s).value
    ends = tuple((ir.Among(chosen, ir.Const((end,))), ir.Const(end)) for end in ("top", "bottom"))
    return _pile(p["place"], s), ir.Cases(ends)


def picked_number(p: Parse, s: Scope, options: ir.Expr) -> ir.Expr:
    """Of one of some positions or slots. Several things are put there one at a time, each with a pick of its own."""
    if p.arg in ("choice", "random") and s.draft.mode != "effect":
        raise mismatch(p, f"'{p.text}' needs a choice, and nobody is choosing here.", "Name one, or 'the first' one.")
    if any(bind.each for bind in s.draft.binds):
        s.draft.times = s.draft.times or ir.ONE
    who = chooser(s) if p.arg == "choice" else ir.NOBODY
    return ir.View("#number of", (ir.Pick(options, p.arg, ir.ONE, ir.ONE, who, p.text, span=p.span),))


@builder
def any_place(p: Parse, s: Scope) -> tuple[ir.Expr, ir.Expr]:
    pile = _pile(p["place"], s)
    if any(zone.slots for zone in zones_named(p["place"], s)):
        raise mismatch(p, f"'{p['place'].text}' has numbered slots.", "Write 'into an empty slot of ...'.")
    return pile, picked_number(p, s, ir.View("#positions", (ir.Contents(pile), s.draft.moved), WORD))


# Changing the order


@builder
def swap_pair(p: Parse, s: Scope) -> list[ir.Act]:
    source = source_of(p, s)
    phrase = noun_phrase(p.get("things") or p["possessive"], s, swappable(s))
    if phrase.amount == ir.Const(2) and phrase.bound != "the":
        # "Two adjacent ones" are next to each other, and have a phrase of their own.
        with s.setting(mover=EACH_OTHER):
            noun_phrase(phrase.parse, s.fork(), swappable(s))
    return swapping(p, s, pair_of(replace(phrase, possessor=False), s), source)


@builder
def swap_neighbours(p: Parse, s: Scope) -> list[ir.Act]:
    source = source_of(p, s)
    description: Description = s.build(p["described"])
    if not description.plural or not description.type & swappable(s):
        raise NotMeantError
    items, each, other = description.items(), ir.Var(s.fresh()), ir.Var(s.fresh())

    def beside(item: ir.Expr) -> ir.Expr:
        return ir.Filter(items, other.name, next_to(p, s, Mention(other, description.type, description.word), item))

    def picked(pool: ir.Expr) -> NounPhrase:
        pick = ir.Pick(pool, "choice", ir.ONE, ir.ONE, chooser(s), description.word, span=p.span)
        return known(p, hoist(Mention(pick, description.type, settled=True), s), antecedent=False)

    first = picked(ir.Filter(items, each.name, ir.Compare(">=", ir.Count(beside(each)), ir.ONE)))
    assert first.known
    return swapping(p, s, (first, picked(beside(first.known.value))), source)


def pair_of(phrase: NounPhrase, s: Scope) -> tuple[NounPhrase, ...]:
    """The two things in "A and B", "two cards" or "them"."""
    if phrase.bound == "and" and len(phrase.parts) == 2:
        return phrase.parts
    is_definite = phrase.description and phrase.description.plural and phrase.bound == "the"
    if not (is_definite or (phrase.known and s.is_plural(phrase.known))) and phrase.amount != ir.Const(2):
        raise NotMeantError
    both = fix(phrase, s)
    pair = ir.View("#pair", (both.value,), both.type, span=phrase.parse.span)
    ends = (ir.Pick(pair, end, ir.ONE, ir.ONE, ir.NOBODY, phrase.parse.text) for end in ("first", "last"))
    return tuple(known(phrase.parse, Mention(end, both.type, settled=True), antecedent=False) for end in ends)


def _doer_or_this(p: Parse, s: Scope, want: Type) -> NounPhrase:
    """With no subject, a card in a row speaks of itself, unless a piece could be resolving it."""
    pieces = s.program.attributes[SQUARE].holders if SQUARE in s.program.attributes else frozenset()
    is_of_this = s.subject is None and s.this and s.this.type & in_piles(s) and not (s.you and s.you.type & pieces)
    return known(p, s.this if s.this and is_of_this else actor(p, s, want), antecedent=False)


@builder
def swap_places(p: Parse, s: Scope) -> list[ir.Act]:
    return swapping(p, s, (_doer_or_this(p, s, swappable(s)), noun_phrase(p["things"], s, swappable(s))), None)


@builder
def move_to_end(p: Parse, s: Scope) -> list[ir.Act]:
    """Of the zone that the words say it is in."""
    source, phrase = source_of(p, s), noun_phrase(p["things"], s, in_piles(s))
    places = find(ir.Place, phrase.description.base if phrase.description else None)
    if len({*places}) != 1 or not all(zone.ordered for zone in s.program.zones[places[0].zone]):
        raise NotMeantError
    return [ir.Act(MOVE, (one(phrase, s).value, places[0], ir.NOBODY, ir.Const(p.arg)), source=source)]


def _several_in_piles(p: Parse, s: Scope) -> Mention:
    phrase = noun_phrase(p, s, in_piles(s))
    where = phrase.known.pool if phrase.known else phrase.description.base if phrase.description else None
    zones = [zone for place in find(ir.Place, where) for zone in s.program.zones[place.zone]]
    if zones and not any(zone.ordered for zone in zones):
        raise mismatch(p, f"'{p.text}' are in no order.", f"Declare the zone '{zones[0].name}' as 'ordered'.")
    whole = fix(phrase, s)
    if not whole.plural:
        raise NotMeantError
    return whole


@builder
def rearrange_things(p: Parse, s: Scope) -> list[ir.Act]:
    source = source_of(p, s)
    # A whole zone is shuffled by the event that text can watch for.
    if p.arg == "shuffled" and p["things"].get("place") and not p["things"].get("nominal"):
        raise NotMeantError
    return [ir.Act(ARRANGE, (_several_in_piles(p["things"], s).value, ir.Const(p.arg)), source=source)]


@builder
def sort_pile(p: Parse, s: Scope) -> ir.Effect:
    """Each goes to the bottom in its turn, so only a whole zone can be sorted."""
    doer(p, s)
    start = len(s.mentions)
    with s.drafting("effect") as draft, s.setting(subject=None):
        phrase = noun_phrase(p["things"], s, in_piles(s))
        pile = phrase.description
        if not (pile and pile.plural and isinstance(pile.base, ir.Contents)) or phrase.amount or pile.tests:
            raise NotMeantError
        if s.fork().build(p["order"]).rank is None:
            raise NotMeantError
        zones = [zone for place in find(ir.Place, pile.base) for zone in s.program.zones[place.zone]]
        if not all(zone.ordered and not zone.slots and zone.holds <= pile.type for zone in zones):
            raise mismatch(
                p, f"'{p['things'].text}' cannot be sorted.", "Name all of an ordered zone that has no slots."
            )
        last = ir.Act(MOVE, (one(phrase, s).value, pile.base.places, ir.NOBODY, ir.Const("bottom")))
        return finish(p, s, draft, [last], start, ordering=p["order"])


def how_far(count: Parse, s: Scope, noun: str) -> ir.Expr:
    bound, amount = s.build(count)
    return amount_in(Quantity(count, Unit(noun), bound, amount), s)


def one_by_one(p: Parse, s: Scope, items: ir.Expr, way: str, to: str, *more: ir.Expr) -> ir.Effect:
    """Move things along their own zones, the foremost first, so that it makes room for the next."""
    item, there = ir.Var(s.fresh()), ir.Var(s.fresh())
    act = ir.Act(MOVE, (item, ir.Field(item, "#place"), ir.NOBODY, there), span=p.span)
    differs = combine("and", (ir.Not(ir.Compare("=", there, each)) for each in (ir.Field(item, "#slot"), ir.ZERO)))
    moving = ir.If(differs, ir.Batch((), (act,), s.fresh(), span=p.span), span=p.span)
    body = ir.Sequence((ir.Let(there.name, ir.View(to, (item, *more))), moving))
    return ir.ForEach(item.name, items, body, in_turn=True, way="turn" if way == "above" else "reverse", span=p.span)


@builder
def shift_along(p: Parse, s: Scope) -> ir.Effect:
    pile = ir.Contents(_pile(p["place"], s)) if p.get("place") else None
    if p.get("things"):
        doer(p, s)
    phrase = noun_phrase(p["things"], s, in_piles(s)) if p.get("things") else _doer_or_this(p, s, in_piles(s))
    if pile is None and (_is_piece(phrase.type, s) or phrase.type <= _seated(s) or _is_you(phrase)):
        raise NotMeantError
    items, var, way = fix(phrase, s, pile).value, s.fresh(), p["shift"]["along"].arg
    items = ir.Filter(items, var, ir.Among(ir.Var(var), pile)) if pile and phrase.known else items
    by = how_far(p["shift"]["count"], s, "place")
    by = ir.Arithmetic("*", ir.Const(-1), by) if way == "above" else by
    return one_by_one(p, s, items, way, "#shifted", by)
