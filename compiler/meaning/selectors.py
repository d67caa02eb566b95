"""Noun phrases and places."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from ...dsl.words import listed
from .. import ir
from ..builtins import PLACE
from ..calls import defined_noun
from ..matcher import Parse
from ..program import EFFECT, GAME, GAME_ITEM, NUMBER, PART, SQUARE, Attribute, Type, Zone
from ..references import Description, NounPhrase, actor, antecedent, candidates, group, noun_phrase, thing
from ..references import you as who_you_are
from ..scope import Mention, NotMeantError, Scope, ambiguous, builder, has_word, mismatch
from ..trees import names_read
from ..typesets import any_of
from ..vocabulary import Noun


def known(p: Parse, mention: Mention, antecedent: bool = True) -> NounPhrase:
    return NounPhrase(p, "known", known=mention, antecedent=antecedent)


def name_in_reach(p: Parse, s: Scope) -> Mention | None:
    """The slot, `Let` or situation name that these words spell. "The players" is not the slot called "player"."""
    mention = s.names.get(s.words.lexicon.keys(p.tokens))
    is_plural = s.words.lexicon.is_plural
    if mention and is_plural(p.tokens[-1]) and not is_plural(s.words.tokens(mention.word)[-1]):
        return None
    # A thing called Guard does not hide the word "guard", nor one called A the word "a".
    is_word = p.tokens[0].text.islower() and s.words.lexicon.key(p.tokens[0]) in s.words.grammar.spellings
    return None if mention and mention.word[0].isupper() and is_word else mention


@builder
def you(p: Parse, s: Scope) -> NounPhrase:
    return known(p, who_you_are(p, s), antecedent=False)


@builder
def this(p: Parse, s: Scope) -> NounPhrase:
    if s.this is None:
        raise mismatch(p, f"Nothing bears this text, so '{p.text}' means nothing here.", "Name the thing instead.")
    if word := p.get("noun"):
        if not word.arg.type & s.this.type:
            raise mismatch(p, f"This is not {s.words.describe(word.arg.type)}.", "Write just 'this'.")
        return known(p, replace(s.this, type=s.this.type & word.arg.type), antecedent=False)
    return known(p, s.this, antecedent=False)


def _earlier(p: Parse, s: Scope, want: Type, singular: bool = False) -> Mention:
    """An object is not its clause's own subject if there is anything else for it to be: that would be "itself"."""
    subject = s.subject.mention if s.subject and p.phrase.category == "reference" else None
    others = [m for m in s.mentions if not (subject and (m.origin or m.value) == (subject.origin or subject.value))]
    rivals = [
        m for m in others if m.type & want and (m.position < p.start if m.sentence == s.sentence else p is s.object)
    ]
    with s.setting(mentions=others if rivals else s.mentions):
        return antecedent(p, s, want, singular)


@builder
def pronoun(p: Parse, s: Scope) -> NounPhrase:
    return known(p, _earlier(p, s, s.want or s.program.things, p.arg == "singular"))


@builder
def reflexive(p: Parse, s: Scope) -> NounPhrase:
    if s.subject is None:
        raise mismatch(p, f"'{p.text}' has no subject to refer back to.", "Write 'this' or 'yourself'.")
    return known(p, actor(p, s), antecedent=False)


@builder
def that(p: Parse, s: Scope) -> NounPhrase:
    noun: Noun = p["noun"].arg
    mention = _earlier(p, s, noun.type)
    return known(p, replace(mention, type=mention.type & noun.type))


@builder
def named(p: Parse, s: Scope) -> NounPhrase:
    mention = name_in_reach(p["name"], s)
    if (
        mention is None
        or mention.type in (NUMBER, PLACE)
        or not (has_word(p, "the") or mention.word[0].isupper() or s.in_ruling)
    ):
        raise NotMeantError
    return known(p, mention)


@builder
def game(p: Parse, s: Scope) -> NounPhrase:
    return known(p, Mention(GAME_ITEM, GAME, "the game"), antecedent=False)


@builder
def players(p: Parse, s: Scope) -> NounPhrase:
    if ("player",) in s.words.nouns or not s.words.lexicon.is_plural(p.tokens[-1]):
        raise NotMeantError
    return known(p, Mention(GAME_ITEM, GAME, "the players"), antecedent=False)


@builder
def bound(p: Parse, s: Scope) -> tuple[str, Parse | None]:
    return p.arg, p.get("amount")


def _counted(p: Parse, s: Scope, description: Description) -> NounPhrase:
    how, amount = s.build(p["count"])
    value = s.value(amount) if amount else None
    # More than any other is more than all of them.
    if s.after_than and s.draft.mode == "claim" and p["count"].text.lower() == "any":
        how = "all"
    if how == "plain" and value == ir.ONE and s.draft.mode != "claim":
        how, value = "a", None
    return NounPhrase(p, how, description, value)


@builder
def determined(p: Parse, s: Scope) -> NounPhrase:
    head = p.get("described") or p["nominal"]
    plain_noun = head.inner().phrase.builder == "noun"
    if p.arg in ("the", "bare") and plain_noun and not p.get("possessive"):
        if (name := name_in_reach(head, s)) and (p.arg == "the" or name.word[0].isupper() or s.in_ruling):
            if name.type == NUMBER:
                raise NotMeantError
            return known(p, name)
        if earlier := _the_same(p, head.inner(), s):
            return earlier
    description: Description = s.build(head)
    if (zone := s.shared_place) and p.get("count") and description.base is None and description.type & held_in(zone, s):
        if not s.in_ruling:
            message = f"It is not clear whether '{p.text}' is also in '{zone.text}'."
            raise ambiguous(p, message, "Say where each is, or write 'in play'.")
        locate(zone, s, description)
    if p.get("count"):
        return _counted(p, s, description)
    if owner := p.get("possessive"):
        _possess(owner, s, description)
        return NounPhrase(p, "the", description)
    if p.arg == "another":
        description.tests.insert(0, others(p, s, description.member))
    if p.arg == "bare" and description.proper and not description.plural and s.in_ruling and not description.base:
        description.base = ir.All(description.type, anywhere=True, noun=description.word)
    return NounPhrase(p, "a" if p.arg == "another" else p.arg, description)


def _the_same(p: Parse, head: Parse, s: Scope) -> NounPhrase | None:
    """A card's own name is "this", and "the KIND" is the one just spoken of, if there is one."""
    noun: Noun = head["noun"].arg
    if s.words.lexicon.is_plural(head.tokens[-1]) and not (noun.proper and _spelt_as_declared(head, noun, s)):
        return None
    if noun.proper and s.this and s.this.type == noun.type and noun.sort == "kind":
        return known(p, s.this, antecedent=False)
    earlier = [m for m in s.mentions if m.type <= noun.type and not s.is_plural(m)]
    if p.arg == "the" and earlier and not s.in_ruling:
        with s.setting(mentions=earlier):
            return known(p, antecedent(p, s, noun.type))
    return None


def _spelt_as_declared(head: Parse, noun: Noun, s: Scope) -> bool:
    return noun.id.strip('"').lower().endswith(head.tokens[-1].text.lower())


def _possess(owner: Parse, s: Scope, description: Description) -> None:
    if description.label is not None:
        description.base = ir.Parts(thing(owner, s, s.program.things), description.label)
        return
    standing = s.program.attributes.get(SQUARE)
    if standing and description.type <= standing.target and not description.plural:
        description.base = ir.Attribute(thing(owner, s, standing.holders), SQUARE)
        return
    if not description.type & (s.words.zoned | EFFECT):
        message = f"No zone holds {s.words.describe(description.type, plural=True)}, so nobody owns one."
        raise mismatch(owner, message, "Declare a zone for them, or a link.")
    holders = [zone.holders for zones in s.program.zones.values() for zone in zones if zone.holds & description.type]
    want = any_of(holders) if holders else None
    description.tests.append(ir.Among(ir.Field(description.member.value, "#owner"), thing(owner, s, want)))


def others(p: Parse, s: Scope, member: Mention) -> ir.Expr:
    """Not the last thing of that kind mentioned, or else neither this nor you."""
    earlier = [m for m in s.mentions if m.type & member.type and m.value != member.value]
    earlier = [m for m in earlier if m.sentence < s.sentence or m.position < p.start]
    earlier = [m for m in earlier if m.sentence == s.sentence or not s.in_ruling]
    if s.measured_from and (reference := noun_phrase(s.measured_from, s.fork()).known) and reference.type & member.type:
        earlier = [reference]
    excluded = earlier[-1:] or [m for m in (s.this, s.you) if m and m.type & member.type]
    if not excluded:
        raise mismatch(p, f"'{p.text}' is other than nothing: none has been mentioned.", "Leave 'other' out.")
    values = [s.members.get(m.value, m).value for m in excluded]
    return ir.Not(ir.Among(member.value, ir.Combine("union", *values) if values[1:] else values[0]))


@builder
def partitive(p: Parse, s: Scope) -> NounPhrase:
    if p.get("things") is None:
        with s.setting(mentions=[m for m in s.mentions if s.is_plural(m) and m.value not in _picked(s)]):
            if p["count"].arg in ("a", "none") or not s.mentions:
                raise NotMeantError
            them = antecedent(p, s, s.want or s.program.things)
        return _counted(p, s, Description(them.type, them.word, s.fresh(), True, base=_left_of(them.value, s)))
    whole = noun_phrase(p["things"], s, s.want)
    inner = whole.description
    if inner and inner.plural and whole.bound in ("the", "bare") and not inner.ranks:
        return _counted(p, s, inner)
    if inner and whole.bound in ("the", "bare") and not inner.plural:
        raise NotMeantError
    if whole.known and not s.is_plural(whole.known):
        raise NotMeantError
    items = group(p["things"], s, s.want).value if whole.amount else candidates(whole, s)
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
    message = f"Each {s.words.kind_names(holders)[0]} has its own {name}, and '{p.text}' does not say whose."
    raise mismatch(p, message, f"Write 'your {name}', 'its {name}' or 'that ...'s {name}'.")


@builder
def related(p: Parse, s: Scope) -> NounPhrase:
    events = frozenset(f"#event {name}" for name in s.program.routines)
    want = events | EFFECT if p.arg == "#source" else s.words.zoned | EFFECT
    phrase = noun_phrase(p.get("possessive") or p["things"], s, want)
    value = thing(phrase.parse, s, want)
    types = s.program.things
    if p.arg == "#owner" and phrase.type <= s.words.zoned:
        zones = [zone for zones in s.program.zones.values() for zone in zones if zone.holds & phrase.type]
        types = any_of(zone.holders for zone in zones) - GAME or phrase.type
    return known(p, Mention(ir.Field(value, p.arg), types, p.text))


@builder
def end_of(p: Parse, s: Scope) -> NounPhrase:
    description: Description = s.build(p["nominal"])
    amount = s.value(p["amount"]) if p.get("amount") else None
    if not any(zone.ordered for zone in zones_named(p["place"], s)):
        message = f"'{p['place'].text}' is not ordered, so it has no {p.arg}."
        raise mismatch(p, message, "Declare the zone as 'ordered', or pick 'a' card or 'a random' one.")
    locate(p["place"], s, description)
    return NounPhrase(p, p.arg, description, amount)


def zones_named(place: Parse, s: Scope) -> list[Zone]:
    if place.get("name"):
        s.value(place)
        return [zone for zones in s.program.zones.values() for zone in zones]
    return s.program.zones[place["zone"].arg]


def held_in(place: Parse, s: Scope) -> Type:
    return any_of(zone.holds for zone in zones_named(place, s))


def locate(place: Parse, s: Scope, description: Description) -> None:
    holds = held_in(place, s)
    if not holds & description.type:
        message = f"'{place.text}' holds {s.words.describe(holds, plural=True)}, and never '{description.word}'."
        raise mismatch(place, message, "Name another zone, or declare this one to hold them.")
    if description.base is not None:
        raise NotMeantError
    description.base = ir.Contents(s.value(place))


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


def _picked(s: Scope) -> dict[ir.Expr, ir.Expr]:
    """What has been picked out of a group, each with that group."""
    return {
        m.value: _whole(m.pool)
        for m in s.mentions
        if m.pool is not None and m.type <= s.program.things and not isinstance(m.pool, ir.Contents)
    }


def _whole(group: ir.Expr) -> ir.Expr:
    return _whole(group.left) if isinstance(group, ir.Combine) and group.op == "without" else group


def _left_of(group: ir.Expr, s: Scope) -> ir.Expr:
    left = group
    for taken, pool in _picked(s).items():
        left = ir.Combine("without", left, taken) if pool == group else left
    return left


@builder
def rest(p: Parse, s: Scope) -> NounPhrase:
    if not (picked := _picked(s)):
        message = f"Nothing has been picked out of a group, so '{p.text}' means nothing."
        raise mismatch(p, message, "Pick first, as in 'Reveal the top 3 cards of ... Put one of them ...'.")
    last = next(m for m in reversed(s.mentions) if m.value in picked)
    return known(p, Mention(_left_of(picked[last.value], s), last.type, p.text, plural=True))


@builder
def active(p: Parse, s: Scope) -> NounPhrase:
    description: Description = s.build(p["nominal"])
    periods = [name for name, subject in s.program.periods.items() if subject & description.type]
    periods = [name for name in periods if name in s.program.routines] or periods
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
def contents(p: Parse, s: Scope) -> NounPhrase:
    place = p["place"]
    word = place.get("zone")
    if word and (s.words.keys(word.arg) in s.words.nouns or len(place.tokens) == len(word.tokens)):
        raise NotMeantError
    description = Description(held_in(place, s), place.text, s.fresh(), plural=True, base=ir.Contents(s.value(place)))
    return NounPhrase(p, "all", description)


@builder
def unlisted(p: Parse, s: Scope) -> NounPhrase:
    if p["things"].phrase.builder in ("both", "either"):
        raise NotMeantError
    phrase: NounPhrase = s.build(p["things"])
    return phrase


def _listed(p: Parse, s: Scope, joiner: str) -> NounPhrase:
    with s.setting(shared_place=trailing_place(p["things"])):
        first = s.build(p["first"])
    others = s.build(p["things"])
    last = others.description
    # In "a knight or squire", the "a" is for both.
    if (
        joiner == "or"
        and others.bound == "bare"
        and last
        and first.description
        and (not last.proper or first.bound != "bare")
    ):
        raise NotMeantError
    if (others.parts and others.bound != joiner) or (has_word(p, ",") and not has_word(p, "and") and not others.parts):
        raise NotMeantError
    return NounPhrase(p, joiner, parts=(first, *(others.parts or (others,))))


@builder
def both(p: Parse, s: Scope) -> NounPhrase:
    return _listed(p, s, "and")


@builder
def either(p: Parse, s: Scope) -> NounPhrase:
    return _listed(p, s, "or")


@builder
def noun(p: Parse, s: Scope) -> Description:
    word: Noun = p["noun"].arg
    plural = s.words.lexicon.is_plural(p.tokens[-1]) and not (word.proper and _spelt_as_declared(p, word, s))
    description = Description(word.type, p.text, s.fresh(), plural, proper=word.proper)
    if word.sort == "kind" and word.id in s.program.kinds:
        description.concrete = word.id
        description.word = s.program.kinds[word.id].name
    elif word.sort == "label":
        description.label = word.id
        description.plural = s.words.lexicon.is_plural(p.tokens[-1])
        description.base = ir.Parts(ir.THIS, word.id) if s.this else None
    elif word.sort == "define":
        defined_noun(p, s, s.program.definitions[word.id], description)
    return description


@builder
def either_noun(p: Parse, s: Scope) -> Description:
    first: Noun = p["noun"].arg
    others: Description = s.build(p["nominal"])
    if others.tests or others.base or first.sort != "kind":
        raise NotMeantError
    return replace(others, type=first.type | others.type, word=p.text, concrete=None, proper=False)


@builder
def place(p: Parse, s: Scope) -> ir.Expr:
    zones = s.program.zones[p["zone"].arg]
    holders = any_of(zone.holders for zone in zones)
    with s.setting(anywhere=False):
        found = ir.Place(holder_of(p, s, holders, zones[0].name), zones[0].name)
    if any(zone.ordered for zone in zones):
        loops = (m.value for m in s.members.values() if names_read(m.value) & names_read(found))
        s.last_place = Mention(found, frozenset(), p.text, within=frozenset(loops))
    return found


@builder
def other_kinds(p: Parse, s: Scope) -> Description:
    """ "Non-fire spells", where the kind is "fire spell"."""
    word: Noun = p["noun"].arg
    tails = (s.words.lexicon.keys(p["noun"].tokens[at:]) for at in range(1, len(p["noun"].tokens)))
    wider = next((s.words.nouns[tail] for tail in tails if tail in s.words.nouns), None)
    wider = wider or s.words.nouns[("thing",)]
    if word.sort != "kind" or not word.type < wider.type:
        raise NotMeantError
    description = Description(wider.type, p.text, s.fresh(), s.words.lexicon.is_plural(p.tokens[-1]), wider.id or None)
    description.tests.append(ir.Not(ir.Among(description.member.value, ir.All(word.type, True, p["noun"].text))))
    return description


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
