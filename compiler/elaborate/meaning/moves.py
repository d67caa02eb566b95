"""Effects on things themselves: moving, making, revealing, choosing, resolving, rolling, and the game's flow."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from ...english.matcher import Parse
from ...model import ir
from ...model.builtins import CREATE, FREE_OF_COST, MOVE, REVEAL, SHUFFLE, SWAPPED, builtin
from ...model.program import EFFECT, FACES, GAME, NUMBER, PART, SQUARE, Type
from ...model.staying import stays
from ...model.trees import is_random, sequence
from ...model.typesets import any_of
from ..leftovers import among_seen
from ..members import guard
from ..references import (
    Description,
    NounPhrase,
    actor,
    antecedent,
    candidates,
    chooser,
    doer,
    fix,
    group,
    hoist,
    noun_phrase,
    one,
    spread,
    thing,
)
from ..scope import Mention, NotMeantError, Scope, ambiguous, builder, has_word, mismatch
from .amounts import count_of
from .clauses import Outcome
from .handfuls import one_by_one, total
from .making import TOP, design, is_particular, is_plain, make, wanted_new
from .patterns import Moment, period_subject
from .places import hand_for, held_in, is_any_card, is_each_place, zones_named
from .rows import place_in_play
from .selectors import parts_except

_PICKS = ("a", "plain", "exactly", "most", "any")
_PLACING = ("put", "place", "add", "shuffle", "move", "attach", "return")
_POINTING = ("it", "them", "that", "thos", "the", "a")
_WORKED_OUT = ("copy_of", "with_numbers", "coming_with", "random")


def _move(items: ir.Expr, to: ir.Expr, end: ir.Expr = TOP) -> ir.Act:
    return ir.Act(MOVE, (items, to, ir.NOBODY, end))


def source_of(p: Parse, s: Scope) -> ir.Expr | None:
    """Who does it, if the clause says so and that is not simply whatever is resolving."""
    subject = doer(p, s)
    return subject.value if subject and s.subject and subject.value != ir.YOU and subject.type != GAME else None


@builder
def destination(p: Parse, s: Scope) -> tuple[ir.Expr, ir.Expr]:
    if p.arg and not any(zone.ordered for zone in zones_named(p["place"], s)):
        raise mismatch(p, f"'{p['place'].text}' is not ordered, so it has no {p.arg}.", "Write 'into'.")
    return s.value(p["place"]), ir.Const(p.arg or "top")


def _place_of(p: Parse) -> Parse | None:
    return p["destination"].inner().get("place") if p.get("destination") else p["place"]


def _said_within(p: Parse, s: Scope) -> Parse | None:
    """A zone out of play that follows "in", and so may also describe the words before it."""
    place = _place_of(p) if p.get("destination") and has_word(p["destination"], "in") else None
    return place if place and not is_each_place(place) and not any(z.active for z in zones_named(place, s)) else None


def _where_to(p: Parse, s: Scope, moved: ir.Expr = ir.NOBODY) -> tuple[ir.Expr, ir.Expr]:
    if p.get("destination") is None:
        return s.value(p["place"]), ir.Const(p.arg)
    s.draft.moved = moved
    to, end = s.build(p["destination"], *([] if _place_of(p) else [moved]))
    if p.get("arranged") and not isinstance(getattr(end, "value", None), str):
        raise NotMeantError
    return to, ir.Const(f"{end.value} {s.build(p['arranged'])}") if p.get("arranged") else end


def _moves(p: Parse, s: Scope, moved: ir.Expr, where: tuple[ir.Expr, ir.Expr] | None = None) -> list[ir.Act]:
    source, (to, end) = source_of(p, s), where or _where_to(p, s, moved)
    acts = [replace(_move(moved, to, end), source=source)]
    return [*acts, ir.Act(SHUFFLE, (to,), source=source)] if p.arg == "shuffled" else acts


def _find_unplaced(p: Parse, s: Scope, described: Description, is_picked: bool) -> None:
    """On a card, "put a card ..." is one of those just looked at, and else may as well be from a hand as from play."""
    if s.seen and s.is_plural(s.seen) and among_seen(p, s, described):
        return
    is_vague = is_any_card(described, s) and described.concrete and not described.ranks
    if is_vague and s.block.sort == "card" and (is_picked or not described.plural):
        raise ambiguous(p, f"'{p.text}' does not say where it is now.", "Add 'from ZONE', or 'in play'.")


@builder
def moving(p: Parse, s: Scope) -> list[ir.Act]:
    with s.setting(returning=has_word(p, "return")):
        acts: list[ir.Act] = s.build(p["placements"])
    return acts


def _keep_to_their_own(place: Parse, s: Scope, described: Description) -> None:
    """A unit that is to "return" to your hand is one of yours, unless the words say whose."""
    if described.tests or described.base or described.targeted or s.block.sort != "card" or not place.get("possessive"):
        return
    word = place["possessive"].text.lower()
    holder = s.you if word == "your" else doer(place, s) if word == "their" and s.subject else None
    # Where no such card stays in play, that is reported instead.
    is_piece = any(stays(s.program.kinds[each], (), s.program) is not False for each in sorted(described.type))
    if holder and is_piece and place.get("zone") and place["zone"].arg == "hand":
        described.tests.append(ir.Among(ir.Field(described.member.value, "#controller"), holder.value))


@builder
def put(p: Parse, s: Scope) -> list[ir.Act]:
    source_of(p, s)
    place = _place_of(p)
    want = held_in(place, s) if place else s.words.zoned
    if (
        place
        and any(part.phrase.builder in ("copy_of", "with_numbers") for part in p["things"].walk())
        and (new := wanted_new(p["things"], s, want, _said_within(p, s)))
    ):
        return _create(p, s, new)
    phrase = noun_phrase(p["things"], s, want)
    described = phrase.description
    is_loose = described and described.proper and described.base is None and not described.tests
    is_stowed = place and s.block.sort == "card" and not any(zone.active for zone in zones_named(place, s))
    is_stowed = p.arg == "shuffled" or (is_stowed and not (s.returning or s.seen))
    if is_stowed and described and is_loose and phrase.bound in ("a", "plain") and not described.targeted:
        if place and not any(part.phrase.builder == "related" for part in place.walk()):
            return _create(p, s, phrase)
        hint = "Say where it is from, or write 'create'; or declare 'to shuffle {card: new KIND} into {pile: zone}'."
        raise ambiguous(p["things"], f"'{p['things'].text}' could be one that is in play, or a new one.", hint)
    if described and is_loose and phrase.bound in ("a", "plain") and place and _is_never_in_play(described, s):
        return _create(p, s, phrase)
    if described and described.base is None and not s.returning and not (described.tests or described.proper):
        _find_unplaced(p["things"], s, described, phrase.bound in _PICKS)
    if s.returning and described and place and phrase.bound in ("a", "plain", "most"):
        _keep_to_their_own(place, s, described)
    if not is_each_place(place):
        return _moves(p, s, one(phrase, s).value)
    # "A card into each player's hand" is a card for each of them.
    where = _where_to(p, s)
    if described is None or phrase.bound in ("all", "bare", "the"):
        raise mismatch(p["things"], f"'{p['things'].text}' cannot go to several places.", "Write 'a ...' or 'N ...'.")
    described.tests.append(ir.Compare(">=", ir.Count(where[0]), ir.ONE))
    return _moves(p, s, one(phrase, s).value, where)


def _is_never_in_play(described: Description, s: Scope) -> bool:
    """A card's text that puts such a card somewhere, from nowhere, makes it."""
    if s.block.sort != "card" or s.returning or s.seen or described.concrete is None:
        return False
    return stays(s.program.kinds[described.concrete], (), s.program, will_stand=True) is False


@builder
def add_things(p: Parse, s: Scope) -> list[ir.Act]:
    """What is added to a zone is new, unless the words say where it is or it has been mentioned."""
    if (place := _place_of(p)) is None:
        raise NotMeantError
    source_of(p, s)
    if (new := wanted_new(p["things"], s, held_in(place, s))) is None:
        return put(p, s)
    if not all(
        part.description and (part.description.how or is_particular(part.description)) for part in new.parts or (new,)
    ):
        message = f"'{p['things'].text}' does not say where it comes from."
        raise mismatch(p["things"], message, "Add 'from ZONE', or write 'a random ...' for a new one.")
    return _create(p, s, new)


def _create(p: Parse, s: Scope, phrase: NounPhrase) -> list[ir.Act]:
    """New things in a zone, in one event if there is no more to say of them."""
    if not is_plain(phrase, s) or p.arg == "shuffled":
        where = _where_to(p, s) if is_each_place(_place_of(p)) else None
        return _moves(p, s, make(phrase, s).value, where)
    kind = design(phrase, s)
    to, end = _where_to(p, s)
    s.draft.made = Mention(ir.NOBODY, phrase.type, phrase.parse.text, plural=phrase.amount is not None)
    return [ir.Act(CREATE, (kind, phrase.amount or ir.ONE, to, end), source=source_of(p, s))]


@builder
def enter(p: Parse, s: Scope) -> list[ir.Act]:
    return [_move(actor(p, s, held_in(p["place"], s)).value, s.value(p["place"]))]


@builder
def shuffle(p: Parse, s: Scope) -> list[ir.Act]:
    source = source_of(p, s)
    if p.get("place") is None:
        if s.last_place is None or s.is_plural(s.last_place):
            raise mismatch(p, "No one ordered zone has been mentioned that 'it' could mean.", "Name the zone.")
        return [ir.Act(SHUFFLE, (s.last_place.value,), source=source)]
    if not any(zone.ordered for zone in zones_named(p["place"], s)):
        raise mismatch(p, f"'{p['place'].text}' is not ordered, so shuffling it does nothing.", "Declare it 'ordered'.")
    return [ir.Act(SHUFFLE, (s.value(p["place"]),), source=source)]


@builder
def swap(p: Parse, s: Scope) -> list[ir.Act]:
    source = source_of(p, s)
    sides = [p[role] for role in ("first", "things")]
    if all(side.inner().phrase.builder == "contents" for side in sides):
        here, there = (s.value(side.inner()["place"]) for side in sides)
        held = [hoist(Mention(ir.Contents(each), s.words.zoned, p.text, plural=True), s) for each in (here, there)]
        return [
            replace(_move(spread(things, s).value, to), source=source)
            for things, to in zip(held, (there, here), strict=True)
        ]
    return swapping(p, s, (noun_phrase(side, s, swappable(s)) for side in sides), source)


def _pieces(s: Scope) -> Type:
    return s.program.attributes[SQUARE].holders if SQUARE in s.program.attributes else frozenset()


def swappable(s: Scope) -> Type:
    return s.words.zoned | _pieces(s)


def swapping(p: Parse, s: Scope, sides: Iterable[NounPhrase], source: ir.Expr | None) -> list[ir.Act]:
    binds, pieces = len(s.draft.binds), _pieces(s)
    (first, one_said), (second, other_said) = ((one(side, s), side.parse) for side in sides)
    if {first.value, second.value} & {ir.Var(bind.var) for bind in s.draft.binds[binds:] if bind.each} and not any(
        side.tokens[0].text.lower() == "each" for side in (one_said, other_said)
    ):
        raise ambiguous(p, f"'{p.text}' does not say which takes the place of which.", "Swap two zones, or two things.")
    pairs = ((first.value, second.value), (second.value, first.value))
    # Cards in a row change places there, even if some cards are pieces.
    are_zoned = all(side.type <= s.words.zoned and not side.type <= pieces for side in (first, second))
    if first.type & pieces and second.type & pieces and not are_zoned:
        # Neither moves unless there are two.
        s.draft.binds.append(guard(ir.Compare("=", ir.Count(ir.Combine("union", *pairs[0])), ir.Const(2)), s))
        return [ir.Act(builtin("link", SQUARE), (this, ir.Attribute(that, SQUARE))) for this, that in pairs]
    moves = (_move(this, ir.Field(that, "#place"), ir.Field(that, "#slot")) for this, that in pairs)
    return [replace(move, source=source, tags=frozenset({SWAPPED})) for move in moves]


def turned_up(p: Parse, s: Scope, is_own: bool) -> Mention:
    """What is revealed, shown or looked at. With `is_own`, "a card" is one from the hand."""
    phrase = noun_phrase(p["things"], s, s.program.things)
    described, is_open = phrase.description, s.this and is_own and phrase.bound in _PICKS
    # What is in play can be seen already, unless words such as "face down" say otherwise.
    if is_open and described and described.base is None and not described.tests and (hand := hand_for(described, s)):
        described.base = ir.Contents(ir.Place(actor(p, s, hand.holders).value, hand.name))
    whole = fix(phrase, s)
    # Later words such as "the Gems" and "back" are about these.
    if phrase.description and phrase.description.base is not None:
        s.seen, s.seen_as = whole, s.last_noun
    return whole


@builder
def reveal(p: Parse, s: Scope) -> list[ir.Act]:
    source = source_of(p, s)
    return [ir.Act(REVEAL, (spread(turned_up(p, s, is_own=True), s).value,), source=source)]


@builder
def remove(p: Parse, s: Scope) -> list[ir.Act] | ir.Effect:
    source = source_of(p, s)
    if noun_phrase(p["things"], s.fork()).type == EFFECT:
        return dispel(p, s)
    return [replace(_move(thing(p["things"], s, s.program.things), ir.NOBODY), source=source)]


@builder
def dispel(p: Parse, s: Scope) -> ir.Effect:
    doer(p, s)
    if noun_phrase(p["things"], s.fork()).type != EFFECT:
        raise NotMeantError
    return ir.Dispel(group(p["things"], s, EFFECT).value)


def _made(phrase: NounPhrase, s: Scope) -> list[tuple[str, ir.Expr]]:
    """The kinds to make, with how many of each. "Each spell" is every printed spell, in all its copies."""
    p, description = phrase.parse, phrase.description
    if phrase.bound == "and":
        return [made for part in phrase.parts for made in _made(part, s)]
    if description is None or description.base or description.ranks:
        raise NotMeantError
    if description.tests or description.how:
        raise mismatch(
            p, f"'{p.text}' says more than what to create.", "Create it, then change it in a second sentence."
        )
    if phrase.bound == "all":
        cards = [kind for kind in s.program.kinds.values() if kind.is_card and kind.id in description.type]
        if cards:
            return [(card.id, ir.Const(card.copies)) for card in cards]
        message = f"No {description.word} has been declared yet, so '{p.text}' would create nothing."
        raise mismatch(p, message, f"Declare a card, as in '{description.word} NAME:', or give a number to create.")
    single = phrase.bound in ("bare", "the") and description.proper and not description.plural
    if description.concrete is None or not (single or phrase.bound in ("a", "plain", "exactly")):
        raise mismatch(
            p, f"'{p.text}' does not say what to create, or how many.", "Write 'a', or a number, and a name."
        )
    return [(description.concrete, phrase.amount or ir.ONE)]


def _is_put_somewhere(p: Parse, s: Scope) -> bool:
    """Whether later words of the line move it."""
    later = s.words.lexicon.keys([*s.said[p.start + len(p.tokens) :], *(x for each in s.rest for x in each)])
    return any(verb in _PLACING and what in _POINTING for verb, what in pairwise(later))


def _made_unplaced(p: Parse, s: Scope, new: NounPhrase | None) -> Outcome | None:
    """A new thing that would stay in play is made there, on its maker's side, unless the text says where."""
    phrase = new or wanted_new(p["things"], s.fork(), s.program.things)
    if phrase is None or s.block.sort != "card" or not phrase.type <= s.words.zoned:
        return None
    if _is_put_somewhere(p, s):
        make(new or wanted_new(p["things"], s, s.program.things) or phrase, s)
        return ir.NOTHING
    described = [part.description for part in phrase.parts or (phrase,)]
    kinds = [s.program.kinds[each.concrete] for each in described if each and each.concrete]
    is_piece = all(each and (each.numbers or each.copy_of) for each in described) or (
        len(kinds) == len(described) and all(stays(kind, (), s.program) for kind in kinds)
    )
    if not (is_piece and p.phrase.variant):
        raise mismatch(p, f"'{p.text}' does not say where.", "Add the zone, as in '... in your hand'.")
    made = make(new or wanted_new(p["things"], s, s.program.things) or phrase, s)
    return [_move(made.value, place_in_play(p, s, actor(p, s), made))]


@builder
def create(p: Parse, s: Scope) -> Outcome:
    source = source_of(p, s)
    place = _place_of(p) if p.get("destination") else None
    if p.get("destination") and place is None:
        raise NotMeantError
    want = held_in(place, s) if place else s.program.things
    is_worked_out = any(part.phrase.builder in _WORKED_OUT for part in p["things"].walk())
    new = wanted_new(p["things"], s, want, _said_within(p, s)) if is_worked_out else None
    if new and place:
        return _create(p, s, new)
    if place is None and (unplaced := _made_unplaced(p, s, new)) is not None:
        return unplaced
    with s.setting(this=None):
        phrase = new or noun_phrase(p["things"], s, want)
    if new and not is_plain(new, s):
        raise mismatch(
            p, f"'{p.text}' does not say where.", "Add the zone, or declare a verb with a '{new KIND}' slot."
        )
    made = [(design(new, s), new.amount or ir.ONE)] if new else [(ir.Const((k,)), n) for k, n in _made(phrase, s)]
    if place is None and phrase.type <= s.words.zoned and not (s.goes_on or s.rest):
        raise mismatch(p, f"'{p.text}' does not say where.", "Add the zone, as in '... in your hand'.")
    to, end = s.build(p["destination"]) if place else (ir.NOBODY, TOP)
    s.draft.made = Mention(ir.NOBODY, phrase.type, p["things"].text, plural=[count for _, count in made] != [ir.ONE])
    return [ir.Act(CREATE, (kind, count, to, end), source=source) for kind, count in made]


@builder
def choose(p: Parse, s: Scope) -> ir.Effect:
    doer(p, s)
    phrase = noun_phrase(p["things"], s)
    if phrase.known or phrase.bound == "all":
        raise mismatch(p, f"'{p['things'].text}' leaves nothing to choose.", "Write 'a ...' or 'one of ...'.")
    if phrase.description and not phrase.description.tests and s.seen and s.is_plural(s.seen):
        among_seen(p, s, phrase.description)
    fix(phrase, s)
    return ir.NOTHING


def _remember(p: Parse, s: Scope, value: ir.Expr, types: frozenset[str]) -> ir.Let:
    var, is_roll = s.fresh(), is_random(value)
    loops = frozenset(member.value for member in s.members.values())
    s.mention(Mention(ir.Var(var), types, p.text, within=loops, pool=value if is_roll else None), p)
    return ir.Let(var, replace(value, span=p.span))


@builder
def count_up(p: Parse, s: Scope) -> ir.Effect:
    doer(p, s)
    with s.drafting("plain"):
        number = s.value(p["amount"]) if p.get("amount") else count_of(p, s)
    return _remember(p, s, number, NUMBER)


@builder
def choose_number(p: Parse, s: Scope) -> ir.Effect:
    doer(p, s)
    return _remember(p, s, ir.ChosenNumber(s.value(p["low"]), s.value(p["high"]), chooser(s), "a number"), NUMBER)


@builder
def choose_unit(p: Parse, s: Scope) -> ir.Effect:
    """ "Choose might or speed"."""
    doer(p, s)
    words = [part for part in p["units"].walk() if part.phrase.category == "unit" and not part.parts]
    if any(has_word(part, "and") for part in p["units"].walk()) or not all(each.arg.attribute for each in words):
        raise NotMeantError
    s.chosen_unit = s.fresh(), tuple(each.tokens for each in words)
    options = ir.Const(tuple(each.text for each in words))
    return ir.Let(s.chosen_unit[0], ir.Pick(options, "choice", ir.ONE, ir.ONE, chooser(s), p.text, span=p.span))


@builder
def roll_number(p: Parse, s: Scope) -> ir.Effect:
    doer(p, s)
    amount = s.value(p["amount"])
    if not is_random(amount):
        raise NotMeantError
    dice, roll = one_by_one(amount, p, s), _remember(p, s, amount, NUMBER)
    return sequence([*dice, replace(roll, value=total(s.dice))]) if dice else roll


@builder
def roll(p: Parse, s: Scope) -> ir.Effect:
    doer(p, s)
    bound, amount = s.build(p["count"]) if p.get("count") else ("plain", p.get("amount"))
    if bound not in ("a", "plain") or (amount is None and s.words.lexicon.is_plural(p.tokens[-1])):
        raise mismatch(p, f"'{p.text}' does not say how many dice.", "Give a number.")
    count = s.value(amount) if amount else ir.ONE
    return _remember(p, s, ir.Roll(p["die"].arg, count), FACES)


@builder
def resolve(p: Parse, s: Scope) -> ir.Effect:
    who = doer(p, s)
    with s.setting(anywhere=False):
        phrase = noun_phrase(p["things"], s, s.program.things | PART)
    items = fix(phrase, s).value if phrase.type == PART else one(phrase, s).value
    if p.get("labels"):
        if phrase.type == PART:
            raise NotMeantError
        items = parts_except(items, s.build(p["labels"]))
    return ir.Resolve(items, who.value if who else ir.NOBODY)


@builder
def buy(p: Parse, s: Scope) -> ir.Effect:
    buyer = actor(p, s)
    if noun_phrase(p["things"], s.fork()).type != PART:
        raise NotMeantError
    phrase = noun_phrase(p["things"], s, PART)
    description: Description | None = phrase.description
    if description is None or phrase.bound not in ("a", "plain", "exactly", "most"):
        raise mismatch(p["things"], "A purchase needs a limit.", "Write 'up to N of ...'.")
    count = phrase.amount or ir.ONE
    parts = candidates(replace(phrase, bound="all", amount=None), s)
    least, free = ir.ZERO if phrase.bound == "most" else count, p.phrase.shown.endswith("free")
    return ir.Buy(parts, least, count, buyer.value, free)


@builder
def take_actions(p: Parse, s: Scope) -> ir.Effect:
    subjects = [each.roles[0].type for each in s.program.routines.values() if each.sort == "action"]
    if not subjects:
        raise mismatch(p, "This game has no actions.", "Declare one with 'action'.")
    subject = actor(p, s, any_of(subjects)).value
    bound, amount = s.build(p["count"]) if p.get("count") else (p.arg, p.get("amount"))
    bound = "a" if bound == "bare" and s.singly else bound
    take, count = ir.TakeAction(subject, span=p.span), s.value(amount) if amount else ir.ONE
    if bound in ("a", "plain", "exactly"):
        return take if count == ir.ONE else ir.Repeat(take, count)
    if bound not in ("most", "any"):
        raise NotMeantError
    # One more, until the subject stops or has had its share.
    stopped = s.fresh()
    again = ir.Attempt(take, subject, True, otherwise=ir.Let(stopped, ir.ONE), about="take an action", span=p.span)
    repeat = ir.Repeat(again, count if bound == "most" else None, ir.Compare("=", ir.Var(stopped), ir.ONE), span=p.span)
    return sequence([ir.Let(stopped, ir.ZERO), repeat])


@builder
def ending(p: Parse, s: Scope) -> list[ir.Act]:
    return [ir.Act(p.arg, (actor(p, s, s.program.things | GAME).value,))]


@builder
def edge(p: Parse, s: Scope) -> ir.Effect:
    when: Moment = s.build(p["moment"])
    if has_word(p["moment"], "each", "every", "any") or (when.which == "next" and (p.arg == "end" or not s.in_ruling)):
        raise NotMeantError
    if p.arg == "start" and when.subject and not when.whose:
        raise mismatch(p, f"'{p.text}' does not say whose.", f'Write "X\'s {when.period} starts".')
    return ir.Edge(when.period, p.arg, period_subject(when, s))


@builder
def nothing(p: Parse, s: Scope) -> ir.Effect:
    # "This does nothing" would take back the rest of its text.
    if s.subject and s.subject.parse and s.subject.parse.tokens[0].text.lower() in ("this", "it", "that"):
        raise NotMeantError
    return ir.NOTHING


@builder
def placements(p: Parse, s: Scope) -> list[ir.Act]:
    # "Each card in your hand and each ..." starts a list of things, and puts nothing into your hand.
    first = p["placement"]
    if (
        p.get("placements")
        and has_word(first["destination"], "in", "on")
        and not first["destination"].arg
        and first["things"].tokens[0].text.lower() in ("each", "all")
    ):
        raise NotMeantError
    return [act for part in p.parts.values() for act in s.build(part)]


@builder
def reroll(p: Parse, s: Scope) -> ir.Effect:
    doer(p, s)
    with s.setting(mentions=[m for m in s.mentions if m.pool is not None and m.type in (FACES, NUMBER)]):
        earlier = antecedent(p, s, FACES | NUMBER)
    assert isinstance(earlier.value, ir.Var) and earlier.pool
    s.mention(earlier, p)
    return ir.Let(earlier.value.name, earlier.pool)


@builder
def free(p: Parse, s: Scope) -> list[ir.Act]:
    acts = s.build(p["vp"])
    if not isinstance(acts, list) or any(s.program.routines[act.routine].sort != "action" for act in acts):
        raise NotMeantError
    return [replace(act, tags=act.tags | {FREE_OF_COST}) for act in acts]
