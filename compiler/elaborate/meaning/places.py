"""Zones, and whose they are."""

from __future__ import annotations

from ...english.matcher import Parse
from ...model import ir
from ...model.builtins import PLACE
from ...model.program import GAME, GAME_ITEM, Type, Zone
from ...model.trees import names_read
from ...model.typesets import any_of
from ..leftovers import in_reach
from ..references import Description, NounPhrase, actor, name_in_reach, one, thing, union
from ..scope import Mention, NotMeantError, Scope, builder, has_word, mismatch


def holder_of(p: Parse, s: Scope, holders: Type, name: str) -> ir.Expr:
    """Whose attribute or zone is meant: the possessor's, else the game's, else that of the thing being described."""
    if owner := p.get("possessive") or p.get("things"):
        if holders == GAME and owner.inner().phrase.builder == "you":
            return GAME_ITEM
        return thing(owner, s, holders)
    if s.holder and s.holder.type & holders and not (holders & GAME and has_word(p, "the")):
        return s.holder.value
    if holders & GAME:
        return GAME_ITEM
    # "Discard a card from hand" is the subject's own.
    # What is returned "to hand" goes to its owner's, which is a looser wording.
    earlier = [each.text.lower() for each in s.said[: p.start]]
    is_return = earlier[-1:] == ["to"] and "return" in earlier
    if p.get("zone") and not has_word(p, "the") and not is_return and s.draft.mode == "effect" and (s.subject or s.you):
        return actor(p, s, holders).value
    message = f"Each {s.words.kind_names(holders)[0]} has its own {name}, and '{p.text}' does not say whose."
    raise mismatch(p, message, f"Write 'your {name}', 'its {name}' or 'that ...'s {name}'.")


def zones_named(place: Parse, s: Scope) -> list[Zone]:
    if place.get("name"):
        s.value(place)
        return [zone for zones in s.program.zones.values() for zone in zones]
    return s.program.zones[place["zone"].arg]


def held_in(place: Parse, s: Scope) -> Type:
    return any_of(zone.holds for zone in zones_named(place, s))


def is_any_card(description: Description, s: Scope) -> bool:
    cards = s.words.nouns.get(("card",))
    return description.type >= (cards.type if cards else s.words.zoned)


def hand_for(description: Description, s: Scope) -> Zone | None:
    """The zone called hand, if such things can be in it and it is out of play."""
    zones = s.program.zones.get("hand", ())
    return next((each for each in zones if each.holds & description.type and not each.active), None)


def locate(place: Parse, s: Scope, description: Description) -> None:
    _check_holds(place, s, held_in(place, s), description)
    description.base = ir.Contents(s.value(place))


@builder
def place(p: Parse, s: Scope) -> ir.Expr:
    zones = s.program.zones[p["zone"].arg]
    holders = any_of(zone.holders for zone in zones)
    with s.setting(anywhere=False):
        found = ir.Place(holder_of(p, s, holders, zones[0].name), zones[0].name)
    loops = (m.value for m in s.members.values() if names_read(m.value) & names_read(found))
    s.last_zone = p, Mention(found, frozenset(), p.text, within=frozenset(loops))
    if any(zone.ordered for zone in zones):
        s.last_place = s.last_zone[1]
    return found


@builder
def each_place(p: Parse, s: Scope) -> ir.Expr:
    """ "Each deck" is each player's deck."""
    zones = s.program.zones[p["zone"].arg]
    holders = any_of(zone.holders for zone in zones)
    if holders & GAME or s.draft.mode != "effect":
        raise NotMeantError
    everyone = Description(holders, s.words.kind_names(holders)[0], s.fresh(), plural=True)
    with s.setting(anywhere=False):
        return ir.Place(one(NounPhrase(p, "all", everyone, possessor=True), s).value, zones[0].name)


@builder
def named_place(p: Parse, s: Scope) -> ir.Expr:
    mention = name_in_reach(p["name"], s)
    if mention is None or mention.type != PLACE:
        raise NotMeantError
    return mention.value


def trailing_place(p: Parse) -> Parse | None:
    end = p.start + len(p.tokens)
    places = (each for each in p.walk() if each.phrase.builder == "located" and each.start + len(each.tokens) == end)
    return next((each["place"] for each in places), None)


def _check_holds(p: Parse, s: Scope, holds: Type, description: Description) -> None:
    if not holds & description.type:
        message = f"'{p.text}' holds {s.words.describe(holds, plural=True)}, and never '{description.word}'."
        raise mismatch(p, message, "Name another zone, or declare this one to hold them.")
    if description.base is not None:
        raise NotMeantError


@builder
def located(p: Parse, s: Scope, description: Description) -> None:
    locate(p["place"], s, description)


@builder
def located_there(p: Parse, s: Scope, description: Description) -> None:
    """ "Reveal your hand. Discard each spell in it"."""
    if s.last_zone is None or not held_in(s.last_zone[0], s) & description.type or description.base is not None:
        raise NotMeantError
    description.base = ir.Contents(in_reach(p, s.last_zone[1], s))


@builder
def located_in_several(p: Parse, s: Scope, description: Description) -> None:
    if p.get("zones") is None:
        places = [(p[role], held_in(p[role], s)) for role in ("first", "second")]
        if p["second"].get("zone") and len(p["second"].tokens) == len(p["second"]["zone"].tokens):
            raise NotMeantError
        values = [s.value(each) for each, _ in places]
    else:
        words = [part for part in p["zones"].walk() if part.phrase.category == "zone"]
        zones = [s.program.zones[word.arg] for word in words]
        places = [(word, any_of(zone.holds for zone in named)) for word, named in zip(words, zones, strict=True)]
        with s.setting(anywhere=False):
            holder = thing(p["possessive"], s, any_of(zone.holders for zone in zones[0]))
        values = [ir.Place(GAME_ITEM if named[0].holders == GAME else holder, named[0].name) for named in zones]
        description.is_in_each = any(has_word(part, "and") and not has_word(part, "/") for part in p["zones"].walk())
    for word, holds in places:
        _check_holds(word, s, holds, description)
    description.base = union([ir.Contents(value) for value in values])


@builder
def located_in_any(p: Parse, s: Scope, description: Description) -> None:
    places: list[ir.Expr] = []
    for word in (part for part in p.walk() if part.phrase.category == "zone"):
        zones = s.program.zones[word.arg]
        holders = any_of(zone.holders for zone in zones)
        if holders & GAME or (p.phrase.variant and not s.words.lexicon.is_plural(word.tokens[-1])):
            raise NotMeantError
        _check_holds(word, s, any_of(zone.holds for zone in zones), description)
        places.append(ir.Place(ir.All(holders, False, s.words.kind_names(holders)[0]), zones[0].name))
    description.base = union([ir.Contents(each) for each in places])


@builder
def some_place(p: Parse, s: Scope) -> ir.Expr:
    """ "A discard pile" is anyone's, in what text waits for."""
    zones = s.program.zones[p["zone"].arg]
    holders = any_of(zone.holders for zone in zones)
    if holders & GAME or s.draft.mode != "claim":
        raise NotMeantError
    return ir.Place(ir.All(holders, False, s.words.kind_names(holders)[0]), zones[0].name)


@builder
def onto_it(p: Parse, s: Scope, moved: ir.Expr) -> tuple[ir.Expr, ir.Expr]:
    if s.last_place is None or s.is_plural(s.last_place):
        raise NotMeantError
    return s.last_place.value, ir.Const("top")


def is_each_place(place: Parse | None) -> bool:
    if place and place.phrase.builder == "each_place":
        return True
    owner = place and (place.get("possessive") or place.get("things"))
    return any(part.phrase.builder == "bound" and part.arg == "all" for part in (owner.walk() if owner else ()))


@builder
def located_or_in_play(p: Parse, s: Scope, description: Description) -> None:
    locate(p["place"], s, description)
    assert description.base
    description.base = union([description.base, ir.All(description.type, False, description.word)])
    description.is_in_each = has_word(p, "and") and not has_word(p, "/")


def where_this_is(p: Parse, s: Scope) -> list[ir.Expr]:
    """Text that says "this from your hand" works there, and only there, unless that is put off until later."""
    later = {id(each) for part in p.walk() if part.phrase.category == "timed" for each in part.walk()}
    parts = (x for x in p.walk() if x.phrase.builder == "known_there" and x.get("place") and id(x) not in later)
    places = [part["place"] for part in parts if part["reference"].phrase.builder == "this" and not s.running]
    with s.drafting("plain"):
        return [ir.Among(ir.THIS, ir.Contents(s.value(place))) for place in places[:1]]
