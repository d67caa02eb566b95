"""Noun phrases that describe things, and pick among them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from ....dsl.syntax import spell
from ....dsl.words import listed, stem
from ...declare.pairs import is_pair
from ...english.matcher import Parse
from ...english.vocabulary import Noun
from ...model import ir
from ...model.program import EFFECT, GAME, NUMBER, PART, SQUARE, Attribute, Routine
from ...model.trees import find, rewrite, substitute, walk
from ...model.typesets import any_of
from ..absence import has_gone, was_never_there
from ..leftovers import among_seen, left_of, picked, rest_of
from ..references import (
    Comparison,
    Description,
    NounPhrase,
    actor,
    antecedent,
    candidates,
    group,
    name_in_reach,
    noun_phrase,
    picked_first,
    thing,
)
from ..references import you as who_you_are
from ..routes import takes_out_of_play
from ..scope import Mention, NotMeantError, Scope, ambiguous, builder, has_word, mismatch
from .nouns import spelt_as_declared
from .places import held_in, holder_of, locate, zones_named
from .pronouns import known
from .whereabouts import look_where_it_shows


@builder
def bound(p: Parse, s: Scope) -> tuple[str, Parse | None]:
    return p.arg, p.get("amount")


def _counted(p: Parse, s: Scope, description: Description) -> NounPhrase:
    how, amount = s.build(p["count"])
    # "Two 1/1 Boars" are not two times 1.
    if amount and any(is_pair(amount.tokens[at:]) for at in range(len(amount.tokens) - 2)):
        raise NotMeantError
    value = s.value(amount) if amount else None
    # More than any other is more than all of them.
    if s.after_than and s.draft.mode == "claim" and p["count"].text.lower() == "any":
        how = "all"
    if p["count"].text.lower() == "any" and description.plural and s.draft.mode == "effect":
        if p.get("things") and re.search(r"\b(a|an|1|one) [\w ]+ (from|on)$", spell(s.said[: p.start])):
            return NounPhrase(p, "a", replace(description, plural=False))
        if p.get("things") and "may" in [token.text for token in s.said[: p.start]]:
            return NounPhrase(p, "any", description)
        raise ambiguous(p, f"'{p.text}' could be all of them, or some.", "Write 'all', or 'any number of'.")
    if how == "plain" and value == ir.ONE and s.draft.mode != "claim":
        how, value = "a", None
    return NounPhrase(p, how, description, value)


@builder
def determined(p: Parse, s: Scope) -> NounPhrase:
    phrase = _determined(p, s)
    return picked_first(phrase, s) if has_word(p, "target") else phrase


def _of_any(owner: Parse, s: Scope, description: Description) -> bool:
    """ "An opponent's unit" is any unit of any opponent."""
    head = owner.inner()
    is_any = head.arg == "another" or (head.get("count") is not None and head["count"].arg == "a")
    if not is_any or description.plural or description.label is not None or not description.type & s.words.zoned:
        return False
    holders = any_of(zone.holders for zones in s.program.zones.values() for zone in zones)
    whose = noun_phrase(owner, s, holders)
    if whose.description is None or whose.description.how or whose.description.targeted:
        return False
    description.whose = candidates(whose, s)
    description.tests.append(ir.Among(ir.Field(description.member.value, "#controller"), description.whose))
    description.owner = Mention(ir.NOBODY, whose.type, head.text, possessor=True)
    look_where_it_shows(s, description)
    return True


def _determined(p: Parse, s: Scope) -> NounPhrase:
    head = p.get("described") or p["nominal"]
    plain_noun = head.inner().phrase.builder == "noun"
    if p.arg in ("the", "bare") and plain_noun and not p.get("possessive"):
        if (name := name_in_reach(head, s)) and (p.arg == "the" or name.word[0].isupper() or s.in_ruling):
            if name.type == NUMBER:
                raise NotMeantError
            return known(p, name)
        if earlier := _the_same(p, head.inner(), s):
            return earlier
    if p.arg in ("first", "last") and _is_end_of_pile(head.inner(), s):
        raise NotMeantError
    if p.arg == "the" and head.inner().phrase.shown == "copy":
        made = (m for m in reversed(s.mentions) if "copy" in s.words.keys(m.word) and m.type <= s.program.things)
        if copies := next(made, None):
            return known(p, replace(copies, possessor=False))
    if p.arg == "the" and (others_left := _the_others(p, head, s)):
        return others_left
    if p.arg == "the" and (earlier := _the_one_dealt_with(p, head.inner(), s)):
        return earlier
    if p.arg == "the" and not plain_noun and (earlier := _the_one_so_called(p, head, s)):
        return earlier
    description: Description = s.build(head)
    if p.arg == "the" and not plain_noun and (earlier := _the_same_sort(p, description, s)):
        return earlier
    description.targeted = has_word(p, "target") or stem(description.word.lower()) == "target"
    if has_word(p, "target") and s.you:
        description.chooser = s.you.value
    if p.arg == "the" and description.plural and not description.ranks:
        among_seen(p, s, description)
    if p.arg == "the" and description.earlier and not description.plural and not description.ranks:
        return known(p, Mention(description.items(), description.type, p.text, picked=True, pool=description.base))
    if (zone := s.shared_place) and p.get("count") and description.base is None and description.type & held_in(zone, s):
        if not s.in_ruling:
            message = f"It is not clear whether '{p.text}' is also in '{zone.text}'."
            raise ambiguous(p, message, "Say where each is, or write 'in play'.")
        locate(zone, s, description)
    if p.get("count"):
        return _counted(p, s, description)
    if owner := p.get("possessive"):
        # "Your discarded cards" may be all that ever were, and not only those just now.
        if head.inner().phrase.builder == "dealt_with" and head.inner()["verb"].phrase.builder != "deed_reveal":
            raise NotMeantError
        if not (description.ranks or has_word(p, "all")) and _of_any(owner, s, description):
            return NounPhrase(p, "a", description)
        possess(owner, s, description)
        if description.tests == [ir.Among(description.member.value, ir.YOU)] and not description.plural:
            return known(p, Mention(ir.YOU, description.type, p.text))
        if has_word(p, "all"):
            return NounPhrase(p, "all", description)
        is_any = has_word(owner.inner(), "target") and not (description.plural or description.ranks)
        return NounPhrase(p, "a" if is_any and description.type & s.words.zoned else "the", description)
    # A new one is another anyway.
    if p.arg == "another" and not (s.making and (description.proper or description.copy_of or description.numbers)):
        description.tests.insert(0, others(p, s, description.member))
    if p.arg == "bare" and description.proper and not description.plural and s.in_ruling and not description.base:
        description.base = ir.All(description.type, anywhere=True, noun=description.word)
    return NounPhrase(p, "a" if p.arg == "another" else p.arg, description)


def _is_end_of_pile(described: Parse, s: Scope) -> bool:
    """ "The first card in your deck" is its top one, which has a phrase of its own."""
    where = described.get("qualifier")
    if where is None or where.phrase.builder != "located" or described["described"].phrase.builder == "qualified":
        return False
    return any(zone.ordered for zone in zones_named(where["place"], s))


def _the_others(p: Parse, head: Parse, s: Scope) -> NounPhrase | None:
    """ "The other cards", once some have been picked out of a group, are the rest of that."""
    first = head.inner()
    if not first.get("adjective") or first["adjective"].phrase.builder != "other" or not (left := rest_of(p, s)):
        return None
    with s.setting(mentions=[]):
        description: Description = (
            s.build(first["nominal"]) if first.get("nominal") else Description(left.type, p.text, s.fresh())
        )
    if not description.type & left.type or not (description.base is None or description.earlier):
        return None
    description.base, description.earlier = left.value, True
    several = s.words.lexicon.is_plural(p.tokens[-1])
    return known(p, Mention(description.items(), description.type & left.type, p.text, several, pool=left.value))


def _the_same(p: Parse, head: Parse, s: Scope) -> NounPhrase | None:
    """A card's own name is "this", and "the KIND" is the one just spoken of, if there is one."""
    noun: Noun = head["noun"].arg
    if s.words.lexicon.is_plural(head.tokens[-1]) and not (noun.proper and spelt_as_declared(head, noun, s)):
        return None
    if noun.proper and s.this and s.this.type == noun.type and noun.sort == "kind":
        s.said_this = True
        return known(p, s.this, antecedent=False)
    earlier = [m for m in s.mentions if m.type <= noun.type and not s.is_plural(m)]
    if p.arg == "the" and earlier and not s.in_ruling:
        with s.setting(mentions=earlier):
            return known(p, antecedent(p, s, noun.type))
    return None


def _the_one_dealt_with(p: Parse, head: Parse, s: Scope) -> NounPhrase | None:
    """ "The destroyed unit" is the one that was picked for that, and so can be read as it last was."""
    if head.phrase.builder != "dealt_with" or head["verb"].parts or not isinstance(head["verb"].arg, Routine):
        return None
    done = [m for m in s.mentions if m.done == head["verb"].arg.name and not s.is_plural(m)]
    description: Description = s.fork().build(head["nominal"])
    is_it = len(done) == 1 and not (description.plural or description.tests) and done[0].type <= description.type
    return (
        known(p, replace(done[0], faint=False))
        if is_it and takes_out_of_play(done[0].done, s) and done[0].pool is None
        else None
    )


def _the_one_so_called(p: Parse, head: Parse, s: Scope) -> NounPhrase | None:
    """After "Choose a dazed unit", "the dazed unit" is that one."""
    said = s.words.lexicon.keys(head.tokens)
    alike = {m.value: m for m in s.mentions if m.picked and not s.is_plural(m) and s.words.keys(m.word)[1:] == said}
    return known(p, replace(*alike.values(), possessor=False)) if len(alike) == 1 and not s.in_ruling else None


def _the_same_sort(p: Parse, description: Description, s: Scope) -> NounPhrase | None:
    """ "The Gem card" is the one just spoken of, as "the Gem" is."""
    if description.plural or description.tests or description.base or description.ranks or description.how:
        return None
    earlier = [m for m in s.mentions if m.type <= description.type and not s.is_plural(m)]
    if not earlier or s.in_ruling:
        return None
    with s.setting(mentions=earlier):
        return known(p, antecedent(p, s, description.type))


def possess(owner: Parse, s: Scope, description: Description) -> None:
    if description.label is not None:
        description.base = ir.Parts(thing(owner, s, s.program.things), description.label)
        return
    standing = s.program.attributes.get(SQUARE)
    if standing and description.type <= standing.target and not description.plural:
        description.base = ir.Attribute(thing(owner, s, standing.holders), SQUARE)
        return
    if not description.type & (s.words.zoned | EFFECT):
        if _possess_unzoned(owner, s, description):
            return
        message = f"No zone holds {s.words.describe(description.type, plural=True)}, so nobody owns one."
        raise mismatch(owner, message, "Declare a zone for them, or a link.")
    holders = [zone.holders for zones in s.program.zones.values() for zone in zones if zone.holds & description.type]
    want = any_of(holders) if holders else None
    description.whose = thing(owner, s, want)
    if owner.get("owner") and not (s.subject and s.subject.parse):
        look_where_it_shows(s, description)
    description.tests.append(ir.Among(ir.Field(description.member.value, "#controller"), description.whose))


def _possess_unzoned(owner: Parse, s: Scope, description: Description) -> bool:
    """ "Their rival", where a define says who is yours. And one's own thing of one's own kind is oneself."""
    # The game's own "{player}'s rival" comes first.
    if ("'s", *s.words.keys(description.word)) in s.words.possessed:
        raise NotMeantError
    whose = noun_phrase(owner, s.fork(), description.type if owner.inner().phrase.builder == "pronoun" else None)
    if not whose.type & description.type:
        return False
    holder = thing(owner, s, description.type)

    def theirs(node: ir.Node) -> ir.Node | None:
        if not isinstance(node, ir.Call):
            return None
        return replace(node, args=tuple((name, holder if name == "you" else arg) for name, arg in node.args))

    if any("you" in dict(call.args) for call in find(ir.Call, *description.tests)):
        description.tests[:] = [rewrite(test, theirs) for test in description.tests]
    elif ir.YOU in walk(*description.tests):
        description.tests[:] = [substitute(test, {"you": holder}) for test in description.tests]
    else:
        description.tests.append(ir.Among(description.member.value, holder))
    return True


def _is_everyone(group: Mention, member: Mention, s: Scope) -> bool:
    """After "each player" or "each other player", "other" is not the few who are left."""
    keys, noun = s.words.keys(group.word), s.words.keys(member.word)
    is_whole = s.is_plural(group) and group.word.lower().split()[:1] in (["each"], ["all"], ["every"], ["other"])
    return is_whole and (keys[1:] == noun or s.words.keys("other")[0] in keys[:2])


def _whereabouts(place: Mention, s: Scope) -> ir.Expr | None:
    """ "Another location" is not that of the piece which is spoken of, or else that of this or you."""
    links = [x for x in s.program.attributes.values() if x.sort == "link" and not x.plural and place.type <= x.target]
    links = [each for each in links if each.name == SQUARE or each.name in s.words.kind_names(place.type)]
    if len(links) != 1 or (s.this and s.this.type & place.type):
        return None
    said = (s.members.get(m.value, m) for m in reversed(s.mentions) if m.sentence == s.sentence and m.picked)
    piece = next((m for m in (s.mover, *said, s.this, s.you) if m and m.type & links[0].holders), None)
    return ir.Attribute(piece.value, links[0].name) if piece else None


def _this_as_well(p: Parse, s: Scope, member: Mention, last: Mention) -> list[Mention]:
    """After "an enemy unit" or a card that was drawn, "your other units" can only be those other than this."""
    assert s.this
    words, said = s.words.lexicon.keys(s.said), s.words.keys(last.word)
    phrase = " ".join(words[max(p.start - 1, 0) : p.start + 5])
    is_own = re.search(r"^your other|(other|^) ?(friendly|allied) |other( \w+){1,2} you control", phrase)
    if was_never_there(last, s) or (is_own and not {"enemy", "opposing", "opponent"}.isdisjoint(said)):
        return [s.this, last]
    is_gone, is_met = has_gone(last, s), last.settled and not last.picked
    is_made = bool(last.done) and any(role.new for role in s.program.routines[last.done].roles)
    is_vague = is_met and (
        (said[-1:] == ("card",) and member.type < last.type) or (is_own and words[:2] == ("when", "this"))
    )
    is_one_more = words[p.start] == "another" and not is_own
    if is_one_more or not (is_gone or is_made or is_vague):
        return [last]
    if "other" not in s.words.conventions.settled:
        hint = "Write 'other than this' or 'other than it', or declare 'convention: other means other than this'."
        raise ambiguous(p, f"'{p.text}' could be other than this, or other than '{last.word}'.", hint)
    return [s.this, last] if is_gone else [s.this]


def others(p: Parse, s: Scope, member: Mention) -> ir.Expr:
    """Not the last thing of that kind mentioned, or else neither this nor you."""
    earlier = [m for m in s.mentions if m.type & member.type and m.value != member.value and not m.faint]
    earlier = [m for m in earlier if m.sentence < s.sentence or m.position < p.start]
    earlier = [m for m in earlier if m.sentence == s.sentence or not s.in_ruling]
    earlier = [m for m in earlier if not _is_everyone(m, member, s)]
    # What a gear is attached to is hardly one of the "other gears".
    is_kin = s.this is not None and s.this.type <= member.type and s.words.joinings
    earlier = [m for m in earlier if not (is_kin and m.type >= s.words.zoned and m.word.lower().startswith("attached"))]
    if s.measured_from and (reference := noun_phrase(s.measured_from, s.fork()).known) and reference.type & member.type:
        earlier = [reference]
    # A label's own words know nothing of the card's text before it.
    if s.expanding and s.program.block_at(p.span) is s.words.templates[s.expanding[-1]].block:
        earlier = [m for m in earlier if m.sentence > s.expanded_at]
    if not earlier and (there := _whereabouts(member, s)):
        return ir.Not(ir.Among(member.value, there))
    is_piece = s.this is not None and s.this.type <= member.type & s.words.zoned
    if is_piece and s.draft.mode == "claim" and earlier and earlier[-1].sentence < s.sentence and not s.in_ruling:
        message = f"'{p.text}' could be other than this, or other than '{earlier[-1].word}'."
        raise ambiguous(p, message, "Write 'other than this', or 'other than it'.")
    holder = None if is_piece and "other" in s.words.conventions.settled else s.you
    excluded = earlier[-1:] or [m for m in (s.this, holder) if m and m.type & member.type]
    if is_piece and earlier and s.block.sort == "card" and not s.measured_from:
        excluded = _this_as_well(p, s, member, earlier[-1])
    # In "Tip a Wolf: Ready another Wolf", on a card that is no Wolf.
    excluded = excluded or [m for m in s.mentions if s.expanding and m.faint and m.done and m.type <= member.type][-1:]
    if not excluded and s.this and s.this.type | member.type <= s.words.zoned:
        # "Your other Wolves", on a card that is no Wolf, are all of them.
        excluded = [s.this]
    if not excluded:
        raise mismatch(p, f"'{p.text}' is other than nothing: none has been mentioned.", "Leave 'other' out.")
    values = [s.members.get(m.value, m).value for m in excluded]
    return ir.Not(ir.Among(member.value, ir.Combine("union", *values) if values[1:] else values[0]))


@builder
def partitive(p: Parse, s: Scope) -> NounPhrase:
    if p.get("things") is None:
        groups = [m for m in s.mentions if s.is_plural(m) and m.value not in picked(s)]
        if p["count"].arg in ("a", "none") or p.tokens[0].text == "(":
            raise NotMeantError
        if s.slot and not any(m.type & s.slot and not m.possessor for m in groups):
            # "Draw 2 cards, then discard 1".
            if s.last_unit and s.words.lexicon.keys(s.last_unit.tokens) not in s.words.nouns:
                raise NotMeantError
            # After "more units than you", "one" is no card at all.
            if not s.last_unit and s.last_noun and s.last_noun["noun"].arg.type < s.slot:
                raise NotMeantError
            word = s.last_unit.text if s.last_unit else s.words.kind_names(s.slot)[0]
            return _counted(p, s, Description(s.slot, word, s.fresh(), True))
        with s.setting(mentions=groups):
            if not s.mentions:
                raise NotMeantError
            them = antecedent(p, s, s.want or s.program.things)
        if s.slot and them.picked and not s.seen and "hand" in s.words.lexicon.keys(s.said[them.position : p.start]):
            raise ambiguous(p, f"'{p.text}' could be of '{them.word}', or of the hand.", "Add 'of them', or 'card'.")
        return _counted(p, s, Description(them.type, them.word, s.fresh(), True, base=left_of(them.value, s)))
    is_them = p["things"].text.lower() == "them"
    # After "one of them", "them" is still the group, less that one.
    groups = [m for m in s.mentions if m.value not in picked(s) or m.plural]
    groups = [m for m in groups if s.is_plural(m) or m.loose] or groups
    with s.setting(mentions=groups if is_them else s.mentions):
        whole = noun_phrase(p["things"], s, s.want)
    inner = whole.description
    # "One of your units and a relic" is two picks.
    if whole.bound == "and" and any(part.bound in ("a", "plain") for part in whole.parts[1:]):
        raise NotMeantError
    if whole.known and is_them and p["count"].text.lower() == "all" and not p.get("qualifier") and not picked(s):
        return whole
    if inner and p["things"].tokens[0].text.lower() in ("each", "every"):
        raise NotMeantError
    if inner and inner.plural and whole.bound in ("the", "bare") and not inner.ranks:
        return _counted(p, s, inner)
    if inner and whole.bound in ("the", "bare") and not inner.plural:
        raise NotMeantError
    if whole.known and not (s.is_plural(whole.known) or (is_them and whole.known.loose)):
        raise NotMeantError
    items = group(p["things"], s, s.want).value if whole.amount else candidates(whole, s)
    items = left_of(items, s) if is_them else items
    if whole.amount:
        s.mentions[-1] = replace(s.mentions[-1], possessor=True)
    label = "" if whole.type == PART else None
    description = Description(whole.type, p["things"].text, s.fresh(), True, base=items, label=label)
    if p.get("qualifier"):
        s.build(p["qualifier"], description)
    return _counted(p, s, description)


@builder
def linked(p: Parse, s: Scope) -> NounPhrase:
    link: Attribute = p["link"].arg
    if p.get("possessive") is None and p.get("things") is None and name_in_reach(p["link"], s):
        raise NotMeantError
    holder = holder_of(p, s, link.holders, link.name)
    return known(p, Mention(ir.Attribute(holder, link.name), link.target, p.text, plural=link.plural))


@builder
def related(p: Parse, s: Scope) -> NounPhrase:
    events = frozenset(f"#event {name}" for name in s.program.routines)
    want = events | EFFECT if p.arg == "#source" else s.words.zoned | EFFECT
    phrase = noun_phrase(p.get("possessive") or p["things"], s, want)
    value = thing(phrase.parse, s, want)
    types = s.program.things
    if p.arg != "#source" and phrase.type <= s.words.zoned:
        zones = [zone for zones in s.program.zones.values() for zone in zones if zone.holds & phrase.type]
        types = any_of(zone.holders for zone in zones) - GAME or phrase.type
    return known(p, Mention(ir.Field(value, p.arg, span=p.span), types, p.text))


@builder
def end_of(p: Parse, s: Scope) -> NounPhrase:
    description: Description = s.build(p["nominal"])
    amount = s.value(p["amount"]) if p.get("amount") else None
    if not any(zone.ordered for zone in zones_named(p["place"], s)):
        message = f"'{p['place'].text}' is not ordered, so it has no {p.arg}."
        raise mismatch(p, message, "Declare the zone as 'ordered', or pick 'a' card or 'a random' one.")
    locate(p["place"], s, description)
    return NounPhrase(p, p.arg, description, amount)


@builder
def neighbour(p: Parse, s: Scope) -> NounPhrase:
    description: Description = s.build(p["nominal"])
    if description.how:
        raise NotMeantError
    origin = p.get("things") or p.get("possessive")
    subject = s.subject.mention if s.subject else None
    if origin:
        start = thing(origin, s, description.type)
    else:
        start = (actor(p, s) if subject and subject.type & description.type else who_you_are(p, s)).value
    # The ring runs all the way round, so "the next non-X player" skips those that do not fit.
    description.base = ir.Field(start, p.arg)
    first = ir.Pick(description.items(), "first", ir.ONE, ir.ONE, ir.NOBODY, p.text)
    return known(p, Mention(first, description.type, p.text))


@builder
def rest(p: Parse, s: Scope) -> NounPhrase:
    if p.get("numeral") and p["numeral"].arg == 1:
        raise NotMeantError
    if (left := rest_of(p, s)) is None:
        message = f"Nothing has been picked out of a group, so '{p.text}' means nothing."
        raise mismatch(p, message, "Pick first, as in 'Reveal the top 3 cards of ... Put one of them ...'.")
    return known(p, left)


@builder
def each_other(p: Parse, s: Scope) -> NounPhrase:
    """For each of several who do something, the rest of them."""
    doers = s.subject.mention if s.subject else None
    if doers is None or doers.value not in s.members:
        raise NotMeantError
    others = ir.Combine("without", doers.value, s.members[doers.value].value)
    return known(p, Mention(others, doers.type, p.text, plural=True), antecedent=False)


@builder
def active(p: Parse, s: Scope) -> NounPhrase:
    description: Description = s.build(p["nominal"])
    periods = [name for name, subject in s.program.periods.items() if subject & description.type]
    periods = [name for name in periods if name in s.program.routines] or periods
    periods = [name for name in periods if name not in s.program.families] or periods
    if len(periods) != 1:
        message = f"'{p.text}' needs one period that belongs to such a thing; there is {listed(periods) or 'none'}."
        raise mismatch(p, message, "Declare 'period turn, of a ...', or name the thing.")
    description.base = ir.Current(periods[0])
    return NounPhrase(p, "the", description)


def parts_except(bearers: ir.Expr, labels: Iterable[str]) -> ir.Expr:
    parts: ir.Expr = ir.Parts(bearers, None)
    for label in sorted(labels):
        parts = ir.Combine("without", parts, ir.Parts(bearers, label))
    return parts


@builder
def text_of(p: Parse, s: Scope) -> NounPhrase:
    if p.get("noun") and p["noun"].arg.sort != "label":
        raise NotMeantError
    bearers = thing(p.get("possessive") or p["things"], s, s.program.things)
    parts = (
        ir.Parts(bearers, p["noun"].arg.id)
        if p.get("noun")
        else parts_except(bearers, s.build(p["labels"]) if p.get("labels") else ())
    )
    return known(p, Mention(parts, PART, p.text, plural=True), antecedent=False)


@builder
def quoted_text_of(p: Parse, s: Scope) -> NounPhrase:
    if (word := s.words.nouns.get(s.words.keys(p["string"].text[1:-1]))) is None:
        raise NotMeantError
    name = replace(p["string"], phrase=replace(p["string"].phrase, arg=word))
    return text_of(replace(p, parts={**p.parts, "noun": name}), s)


@builder
def contents(p: Parse, s: Scope) -> NounPhrase:
    place = p["place"]
    word = place.get("zone")
    if word and (s.words.keys(word.arg) in s.words.nouns or len(place.tokens) == len(word.tokens)):
        raise NotMeantError
    description = Description(held_in(place, s), place.text, s.fresh(), plural=True, base=ir.Contents(s.value(place)))
    return NounPhrase(p, "all", description)


@builder
def including_you(p: Parse, s: Scope) -> NounPhrase:
    phrase: NounPhrase = s.build(p["things"])
    described = phrase.description
    if phrase.bound != "all" or described is None or described.tests or not who_you_are(p, s).type & described.type:
        raise NotMeantError
    return phrase


@builder
def as_many(p: Parse, s: Scope) -> NounPhrase:
    description: Description = s.build(p["described"])
    if not description.plural or s.draft.mode != "effect":
        raise NotMeantError
    return NounPhrase(p, "plain", description, s.value(p["amount"]))


@builder
def leading(p: Parse, s: Scope) -> NounPhrase:
    """ "The 2 with the most": those who are surely among them, and a tie for the last places."""
    description: Description = s.build(p["described"])
    if len(description.ranks) != 1 or description.how or not description.plural:
        raise NotMeantError
    count, (amount, most) = s.value(p["amount"]), description.ranks[0]
    field, rival = replace(description, ranks=[]).items(s.anywhere), ir.Var(s.fresh())

    # A second copy, whose own names do not disturb those of the first.
    rivals_field = replace(s.build(p["described"]), ranks=[]).items(s.anywhere)

    def placed(op: Comparison, limit: Comparison) -> ir.Expr:
        theirs = substitute(amount, {description.var: rival})
        ahead = ir.Compare(op, *((theirs, amount) if most else (amount, theirs)))
        rivals = ir.Filter(rivals_field, rival.name, ahead)
        return ir.Filter(field, description.var, ir.Compare(limit, ir.Count(rivals), count))

    sure = placed(">=", "<=")
    room = ir.Arithmetic("-", count, ir.Count(sure))
    tied = ir.Pick(ir.Combine("without", placed(">", "<"), sure), "the", room, room, ir.NOBODY, p.text, span=p.span)
    return known(p, Mention(ir.Combine("union", sure, tied), description.type, p.text, plural=True))


@builder
def terse(p: Parse, s: Scope) -> NounPhrase:
    """ "Opponent loses 2". A card might mean itself or its holder by a bare noun, so it must be neither."""
    description: Description = s.fork().build(p["described"])
    holders = [zone.holders for zones in s.program.zones.values() for zone in zones if not description.is_defined]
    own = [*holders, *([s.this.type] if s.this else [])]
    if description.plural or description.proper or s.in_ruling or p["described"].inner().phrase.builder != "noun":
        raise NotMeantError
    if description.type & s.words.zoned or any(description.type & each for each in own):
        raise NotMeantError
    if any(m.type <= description.type and not s.is_plural(m) for m in s.mentions):
        return known(p, antecedent(p, s, description.type, singular=True))
    return NounPhrase(p, "a", s.build(p["described"]))


@builder
def any_further(p: Parse, s: Scope) -> NounPhrase:
    """In a ban that starts now, "more cards" are any."""
    description: Description = s.build(p["described"])
    if not (s.forbidding and s.lasting and description.plural):
        raise NotMeantError
    return NounPhrase(p, "bare", description)


@builder
def end_singly(p: Parse, s: Scope) -> NounPhrase:
    if not s.singly:
        raise NotMeantError
    return end_of(p, s)
