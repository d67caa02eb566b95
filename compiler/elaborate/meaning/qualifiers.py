"""Adjectives, and the words after a noun that narrow it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise

from ....dsl.words import with_article
from ...core.points import TIED
from ...english.matcher import Parse
from ...english.vocabulary import Noun
from ...model import ir
from ...model.program import EFFECT, GAME, PART, Attribute, Type, event_id
from ...model.trees import combine, find, negate, rewrite
from ..calls import call
from ..references import Description, NounPhrase, about, candidates, fix, group, noun_phrase, one, thing
from ..routes import takes_out_of_play
from ..scope import Mention, NotMeantError, Scope, ambiguous, builder, has_word, mismatch
from .amounts import unit_value
from .selectors import others
from .whereabouts import look_where_held, look_where_it_says, own_piles

_NOUN_PHRASES = ("things", "single", "reference")
_UPON = ("on", "in", "under", "beneath", "underneath")


def adjective_type(p: Parse, s: Scope) -> Type:
    """What an adjective can be said of."""
    match p.phrase.builder:
        case "negated":
            return adjective_type(p["adjective"], s) if p["adjective"].phrase.builder != "of_kind" else s.program.things
        case "either_adjective":
            return adjective_type(p["left"], s) | adjective_type(p["right"], s)
        case "status_word":
            return frozenset(p.arg.holders)
        case "defined_adjective":
            return frozenset(p.arg.roles[0].type)
        case "flagged" | "unflagged" | "is_effect":
            return PART if p.arg == "#bought" else EFFECT
        case "tagged_event":
            return frozenset(event_id(name) for name, each in s.program.routines.items() if p["tag"].arg in each.tags)
    return s.program.things


@builder
def status_word(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    return ir.Attribute(subject.value, p.arg.name)


@builder
def negated(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    if p["adjective"].phrase.builder in ("negated", "other"):
        raise NotMeantError
    # A set may happen to have no card of both kinds.
    word = p["adjective"].get("noun")
    if word and word.arg.sort == "kind" and not word.arg.type & subject.type and word.arg.type <= s.words.zoned:
        return ir.TRUE
    return ir.Not(s.value(p["adjective"], subject))


@builder
def either_adjective(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    if p["left"].phrase.builder in ("either_adjective", "other", "negated"):
        raise NotMeantError
    return combine("or", (s.value(p["left"], subject), s.value(p["right"], subject)))


@builder
def other(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    return others(p, s, subject)


@builder
def different(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    return others(p, s, subject)


@builder
def random(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    raise NotMeantError


@builder
def extreme(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    raise NotMeantError


@builder
def flagged(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    return ir.Compare(">=", ir.Field(subject.value, p.arg), ir.ONE)


@builder
def unflagged(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    return ir.Not(flagged(p, s, subject))


@builder
def tagged_event(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    return ir.Among(ir.Const((p["tag"].arg,)), ir.Field(subject.value, "#tags"))


@builder
def of_kind(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    word: Noun = p["noun"].arg
    if s.words.is_adjective(p["noun"].tokens):
        raise NotMeantError
    if word.sort == "label":
        if s.words.nouns[s.words.lexicon.keys(p["noun"].tokens)].sort == "kind":
            raise NotMeantError
        return ir.Compare(">=", ir.Count(ir.Parts(subject.value, word.id)), ir.ONE)
    if word.sort == "define":
        definition = s.program.definitions[word.id]
        members = call(p, s, definition, {}, "things")
        # "Your opponents units" lacks an apostrophe: no unit is an opponent.
        if definition.block.understood and not definition.type & subject.type:
            raise NotMeantError
        return ir.Among(subject.value, members)
    if word.sort != "kind" or not word.type & subject.type:
        raise NotMeantError
    return ir.Among(subject.value, ir.All(word.type, True, p.text))


@builder
def modified(p: Parse, s: Scope) -> Description:
    return modify(p, s, s.build(p["nominal"]))


def modify(p: Parse, s: Scope, description: Description) -> Description:
    adjective = p["adjective"]
    sort = adjective.phrase.builder
    if sort == "of_kind" and s.words.is_adjective(adjective.tokens):
        raise NotMeantError
    if sort == "different" and description.plural:
        if s.draft.mode == "claim":
            raise ambiguous(p, f"'{p.text}' could be any, or only those of different names.", "Leave 'different' out.")
        description.is_varied = True
        return description
    if sort == "different" and s.draft.mode == "effect" and s.subject and s.subject.draft.members:
        hint = "Leave 'different' out, or choose them first."
        raise mismatch(p, f"'{p.text}' sets each one's pick apart from the others', which are made at once.", hint)
    if sort == "extreme":
        if description.ranks:
            raise NotMeantError
        description.ranks.append((unit_value(adjective["unit"], s, description.member), adjective.arg == "most"))
        return description
    if has_word(p, ",") and (sort == "of_kind" or p["nominal"].phrase.builder != "modified"):
        raise NotMeantError
    # "A red, blue or green spell" is one list.
    if has_word(p, ",") and p["nominal"]["adjective"].phrase.builder == "either_adjective":
        raise NotMeantError
    if sort == "random":
        return at_random(p, s, description)
    if sort == "of_kind" and adjective["noun"].arg.sort == "kind":
        word: Noun = adjective["noun"].arg
        both = word.type & description.type
        is_name = word.proper or word.id.lower().endswith(adjective.tokens[-1].text.lower())
        if both == description.type or s.words.lexicon.is_plural(adjective.tokens[-1]) > is_name:
            raise NotMeantError
        if not both and not (word.proper or description.proper) and word.type | description.type <= s.words.zoned:
            hint = f"If every {adjective.text} is one, declare 'kind {word.id} is {with_article(description.word)}'."
            raise mismatch(p, f"No card is both {with_article(word.id)} and {with_article(description.word)}.", hint)
        if not both:
            raise NotMeantError
        concrete = next((kind.id for kind in s.program.kinds.values() if kind.type == both), None)
        each_of = (word.type, *(description.each_of or (description.type,)))
        return replace(description, type=both, word=p.text, concrete=concrete, proper=word.proper, each_of=each_of)
    description.tests.insert(0, _said_of(adjective, s, description))
    return description


def _said_of(adjective: Parse, s: Scope, description: Description) -> ir.Expr:
    holders = adjective_type(adjective, s)
    if not holders & description.type:
        if adjective.phrase.builder in ("of_kind", "flagged", "unflagged", "is_effect"):
            raise NotMeantError
        message = f"'{adjective.text}' is said of {s.words.describe(holders, plural=True)}, not '{description.word}'."
        raise mismatch(adjective, message, "Declare it for this kind too, or leave it out.")
    test = s.value(adjective, description.member)
    look_where_it_says(test, s, description)
    return test


@builder
def qualified(p: Parse, s: Scope) -> Description:
    qualifier = p.get("qualifier") or p["ranking"]
    spatial = qualifier.get("nearness") or (qualifier if qualifier.phrase.builder == "nearest" else None)
    with s.setting(measured_from=spatial.get("things") if spatial else s.measured_from):
        description: Description = s.build(p["described"])
    count = s.program.kinds[description.concrete].count if description.concrete else None
    head = p["described"].inner()
    # In "cards you have played", nobody has them.
    if head.get("qualifier") and has_word(head["qualifier"], "have") and qualifier.phrase.builder == "with_past":
        raise NotMeantError
    # In "a unit with a charge on it", it is the charge that is on something.
    is_on_it = qualifier.tokens[-1].text in ("it", "them") and qualifier.text.split()[-2:-1] in (["on"], ["to"])
    is_had = head.get("qualifier") and any(part.phrase.category == "holding" for part in head["qualifier"].walk())
    if is_on_it and is_had and (len(qualifier.tokens) == 2 or qualifier.phrase.builder == "joined_to"):
        raise NotMeantError
    # In "a copy of a card in your hand", it is the card that is in your hand.
    if (
        head.phrase.builder == "copy_of"
        and head.get("things")
        and head["things"].inner().get("described")
        and head["things"].inner().arg != "bare"
    ):
        raise NotMeantError
    # In "with less than the number of cards in your hand", it is those cards that are there.
    counted = (part["things"] for part in head.walk() if part.phrase.builder == "count_of" and part.get("things"))
    is_counted_last = any(each.tokens[-1] is head.tokens[-1] and len(each.tokens) == 1 for each in counted)
    if is_counted_last and not has_word(qualifier, "from"):
        raise NotMeantError
    # Within another description, a rank after the only one of a kind belongs to that other.
    if p.get("ranking") and (description.ranks or (count == (1, 1) and (s.holder or s.measured_from))):
        raise NotMeantError
    s.build(qualifier, description)
    return description


def _bare_pronouns(p: Parse) -> Iterator[Parse]:
    """Those that are part of no longer noun phrase."""
    for part in p.parts.values():
        if part.phrase.category not in (*_NOUN_PHRASES, "possessive", "place") or part.phrase.builder == "unlisted":
            yield from _bare_pronouns(part)
        elif part.phrase.category in _NOUN_PHRASES and part.inner().phrase.builder == "pronoun":
            yield part


def _speaks_of_another(p: Parse, s: Scope) -> bool:
    """ "That pushed it" and "with cost equal to its cost" are not said of a thing and itself."""
    words = s.words.lexicon.keys(p.tokens)
    compared = ((word, after in (*words[:at], "total", "combined")) for at, (word, after) in enumerate(pairwise(words)))
    if any(word in ("its", "their") and is_compared for word, is_compared in compared):
        return True
    places = (each.start - p.start for each in _bare_pronouns(p))
    return any(not (words[at - 1] in _UPON and {"with", "without", "have"} & {*words[:at]}) for at in places)


@contextmanager
def describing(p: Parse, s: Scope, description: Description, is_of_another: bool = False) -> Iterator[None]:
    """Within a qualifier, "its" may be the thing described, and nothing mentioned there is in reach afterwards."""
    member = replace(description.member, sentence=s.sentence, position=p.start - 1, possessor=True)
    mentions = [*s.mentions] if is_of_another or _speaks_of_another(p, s) else [*s.mentions, member]
    with s.setting(mentions=mentions, holder=description.member, anywhere=False), s.drafting("plain"):
        yield


def _narrow(p: Parse, s: Scope, description: Description, build: Callable[[], ir.Expr]) -> Description:
    with describing(p, s, description):
        test = about(description.member, s, build)
    # "Each" of those who have the most allows for a tie, and "the" one leaves a tie to be broken.
    test = rewrite(test, lambda n: n.ways[0] if isinstance(n, ir.Either) and n.point == TIED.name else None)
    description.tests.append(negate(test) if p.arg == "not" else test)
    look_where_it_says(description.tests[-1], s, description)
    return description


@builder
def in_play(p: Parse, s: Scope, description: Description) -> None:
    if description.base is not None:
        raise NotMeantError
    description.base = description.every(False)


@builder
def anywhere(p: Parse, s: Scope, description: Description) -> None:
    if description.base is not None:
        raise NotMeantError
    description.base = description.every(True)


@builder
def among(p: Parse, s: Scope, description: Description) -> None:
    is_from = not has_word(p, "among")
    if description.base is not None or (
        is_from and (p["things"].text.lower() != "them" or not description.type <= s.program.things)
    ):
        raise NotMeantError
    with s.setting(mentions=list(s.mentions)):
        description.base = group(p["things"], s, description.type).value


@builder
def put_on(p: Parse, s: Scope, description: Description) -> None:
    if description.type != EFFECT:
        raise NotMeantError
    description.tests.append(ir.Among(thing(p["things"], s), ir.Field(description.member.value, "#targets")))


def comes_from(item: ir.Expr, sources: ir.Expr) -> ir.Expr:
    return ir.Logic("or", tuple(ir.Among(ir.Field(item, field), sources) for field in ("#source", "#controller")))


@builder
def from_source(p: Parse, s: Scope, description: Description) -> None:
    if description.type & s.program.things or description.type == PART:
        raise NotMeantError
    sources = candidates(noun_phrase(p["things"], s), s, anywhere=True)
    description.tests.append(comes_from(description.member.value, sources))


@builder
def holding(p: Parse, s: Scope, description: Description) -> None:
    # What a new thing is "with" is given to it.
    is_gift = s.making and bool(description.numbers or description.proper or description.copy_of)
    if is_gift or p["holdings"].inner().phrase.builder == "has_most":
        raise NotMeantError
    _narrow(p, s, description, lambda: s.value(p["holdings"]))


@builder
def relative_clause(p: Parse, s: Scope, description: Description) -> None:
    _narrow(p, s, description, lambda: s.value(p["predicate"]))
    past, member = p["predicate"].inner(), description.member.value
    if past.phrase.builder not in ("has_done", "was_done") or past.arg or description.base is not None:
        return
    # What an event took out of play is found among those events, even if it has left the game.
    for log in find(ir.History, description.tests[-1]) if description.type & s.words.zoned else ():
        tests = (each for each in find(ir.Among, log.pattern.test) if each.group == member)
        roles = [each.items for each in tests if isinstance(each.items, ir.Field) and each.items.name != "#source"]
        if (
            roles
            and roles[0].name != "#controller"
            and any(takes_out_of_play(name, s) for name in log.pattern.routines)
        ):
            events = replace(log, pattern=replace(log.pattern, var=s.fresh(), test=ir.TRUE))
            description.base = replace(roles[0], items=events)


@builder
def whose(p: Parse, s: Scope, description: Description) -> None:
    amount = unit_value(p["unit"], s, description.member)
    with s.setting(compared=p["unit"]):
        _narrow(p, s, description, lambda: s.value(p["comparison"], amount))


@builder
def whose_link(p: Parse, s: Scope, description: Description) -> None:
    link: Attribute = p["link"].arg
    if not link.holders & description.type:
        raise mismatch(p["link"], f"'{description.word}' has no {link.name}.", "Declare the link for this kind.")
    linked = ir.Attribute(description.member.value, link.name)
    _narrow(p, s, description, lambda: ir.Among(thing(p["things"], s, link.target), linked))


@builder
def owned(p: Parse, s: Scope, description: Description) -> None:
    if p.start == description.open_end or (has_word(p, "have") and not description.type & s.words.zoned):
        raise NotMeantError
    if (
        has_word(p, "have", "own", "owned")
        and description.type & s.words.zoned
        and not (s.in_ruling or description.zone)
    ):
        means = s.words.conventions.settled.get("have")
        description.vague, description.everywhere = None if means else p, means == "anywhere"
    if not description.type & (s.words.zoned | EFFECT):
        raise mismatch(p, f"No zone holds '{description.word}', so nobody owns one.", "Declare a zone for them.")
    phrase, word = noun_phrase(p["things"], s), p["things"].tokens[0].text.lower()
    if phrase.bound == "bare" and phrase.description and not (phrase.description.plural or phrase.description.proper):
        # In "a unit that player controls", "that" goes with "player".
        raise NotMeantError
    # "Target player" is one player, and "a card each player controls" is one for each.
    is_picked = word == "target" or (word == "each" and not description.plural and not p.arg)
    owners = one(phrase, s).value if is_picked else candidates(phrase, s)
    test = ir.Among(whose_thing(p, description.member.value), owners)
    if phrase.bound == "a" and not (p.arg or is_picked or description.plural or has_word(p, "own", "owned")):
        description.owner = Mention(ir.NOBODY, phrase.type, p["things"].text, possessor=True, faint=True)
    if not p.arg and not has_word(p, "own", "owned"):
        look_where_held(p, s, description, owners)
    if has_word(p, "control", "controlled"):
        description.pools_passed = own_piles(s)
    description.tests.append(ir.Not(test) if p.arg else test)


def whose_thing(p: Parse, things: ir.Expr) -> ir.Expr:
    """Its owner if the phrase speaks of owning, and else its controller."""
    return ir.Field(things, "#owner" if has_word(p, "own", "owned") else "#controller", span=p.span)


def as_owned(measure: ir.Expr, p: Parse) -> ir.Expr:
    """After "owns more", things are counted for their owner."""
    match measure:
        case ir.Count(ir.Filter(items, var, test)):
            held = ir.Field(ir.Var(var), "#controller")
            test = rewrite(test, lambda node: whose_thing(p, held.items) if node == held else None)
            return ir.Count(ir.Filter(items, var, test))
    return measure


def _is_spared_by_choice(p: Parse, phrase: NounPhrase, s: Scope) -> bool:
    """ "All units except one of yours" spares one, where "a unit other than a Wolf" only says of what sort."""
    if s.draft.mode != "effect" or phrase.description is None or phrase.bound not in ("a", "plain", "most"):
        return False
    is_counted = phrase.parse.tokens[0].text.lower() not in ("a", "an", "any") or phrase.description.how is not None
    return is_counted or (has_word(p, "except") and "all" in s.words_before(p))


@builder
def excluding(p: Parse, s: Scope, description: Description) -> None:
    binds = len(s.draft.binds)
    phrase = noun_phrase(p["things"], s, description.type)
    if _is_spared_by_choice(p, phrase, s):
        spared_ones = fix(replace(phrase, possessor=True), s).value
        description.tests.append(ir.Not(ir.Among(description.member.value, spared_ones)))
        return
    excluded = candidates(phrase, s, anywhere=True)
    # "Except each player's best" spares all of those, and is not done once for each player.
    if s.draft.binds[binds:]:
        bind = s.draft.binds.pop()
        if not bind.each or s.draft.binds[binds:]:
            raise mismatch(p, f"'{p.text}' picks what is excepted.", "Choose it first, in its own sentence.")
        spared = ir.Filter(bind.value, bind.var, ir.Among(description.member.value, excluded))
        description.tests.append(ir.Compare("=", ir.Count(spared), ir.ZERO))
        del s.draft.members[bind.value]
        return
    description.tests.append(ir.Not(ir.Among(description.member.value, excluded)))


@builder
def at_random(p: Parse, s: Scope, description: Description) -> Description:
    if description.how:
        raise NotMeantError
    description.how = "random"
    return description


@builder
def chosen_by(p: Parse, s: Scope, description: Description) -> None:
    if description.how:
        raise NotMeantError
    who = p.get("possessive") or p["things"]
    description.how, description.chooser = "choice", thing(who, s, s.program.things | GAME)


@builder
def postposed(p: Parse, s: Scope, description: Description) -> None:
    test = _said_of(p["adjective"], s, description)
    description.tests.append(negate(test) if has_word(p, "not") else test)


@builder
def is_effect(p: Parse, s: Scope, subject: Mention) -> ir.Expr:
    return ir.TRUE


def link_named_for(types: Type, holders: Type, s: Scope) -> Attribute | None:
    links = [each for each in s.program.attributes.values() if each.sort == "link" and each.holders & holders]
    named = [each for each in links if types <= each.target and each.name in s.words.kind_names(each.target)]
    return named[0] if len(named) == 1 else None


@builder
def of_link(p: Parse, s: Scope, description: Description) -> None:
    """ "Of that guild" and "at your site", where a link is named for its kind."""
    peek = noun_phrase(p["things"], s.fork())
    if (link := link_named_for(peek.type, description.type, s)) is None:
        raise NotMeantError
    # "The weakest unit at each site" is one for each.
    is_picked = peek.bound == "all" and not (description.plural or p.arg) and "each" not in s.words_before(p)[-3:]
    if is_picked or (peek.description and peek.description.targeted):
        wanted = one(noun_phrase(p["things"], s, link.target), s).value
    else:
        with s.drafting("plain"), s.setting(mentions=list(s.mentions)):
            wanted = candidates(noun_phrase(p["things"], s, link.target), s)
    test = ir.Among(ir.Attribute(description.member.value, link.name), wanted)
    description.tests.append(ir.Not(test) if p.arg else test)


@builder
def at_that_place(p: Parse, s: Scope, description: Description) -> None:
    """ "There", after such a thing has been picked."""
    for place in (m for m in reversed(s.mentions) if not s.is_plural(m)):
        if link := link_named_for(place.type, description.type, s):
            there = s.members.get(place.value, place).value
            description.tests.append(ir.Among(ir.Attribute(description.member.value, link.name), there))
            return
    raise NotMeantError


@builder
def of_that_name(p: Parse, s: Scope, description: Description) -> None:
    if not p["noun"].arg.proper:
        raise NotMeantError
    description.tests.append(of_kind(p, s, description.member))


@builder
def of_different_names(p: Parse, s: Scope, description: Description) -> None:
    """Only a pick from a pile is kept to one of each name."""
    piles = s.program.zones[s.searched["zone"].arg] if s.searched and s.searched.get("zone") else []
    piles = piles or [zone for place in find(ir.Place, description.base) for zone in s.program.zones[place.zone]]
    if s.draft.mode != "effect" or not description.plural or not piles or any(zone.active for zone in piles):
        raise NotMeantError
    description.is_varied = True


@builder
def budgeted(p: Parse, s: Scope, description: Description) -> None:
    number = unit_value(p["unit"], s, description.member)
    if not isinstance(number, ir.Attribute) or description.budget:
        raise NotMeantError
    with s.drafting("plain"), s.setting(mentions=list(s.mentions)):
        description.budget = number.name, s.value(p["ceiling"]["amount"])
