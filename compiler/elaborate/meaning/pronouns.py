"""Words that point at a thing and do not describe it: you, this, it, that, and names."""

from __future__ import annotations

import re
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from itertools import pairwise, takewhile

from ....dsl.words import ends_in_s
from ...english.matcher import Parse
from ...english.vocabulary import Noun
from ...model import ir
from ...model.builtins import PLACE
from ...model.program import GAME, GAME_ITEM, NUMBER, Type
from ..calls import ready
from ..references import (
    NounPhrase,
    actor,
    antecedent,
    name_in_reach,
    persons_of,
)
from ..references import you as who_you_are
from ..rivals import check_not_out_of_play, of_the_same_clause, past_the_incidental, whose_number
from ..scope import Mention, NotMeantError, Scope, ambiguous, builder, has_word, mismatch

_PERSONAL = ("he", "she", "him", "her", "his")


def known(p: Parse, mention: Mention, antecedent: bool = True) -> NounPhrase:
    return NounPhrase(p, "known", known=mention, antecedent=antecedent)


@builder
def you(p: Parse, s: Scope) -> NounPhrase:
    return known(p, who_you_are(p, s), antecedent=False)


@builder
def this(p: Parse, s: Scope) -> NounPhrase:
    if s.this is None:
        raise mismatch(p, f"Nothing bears this text, so '{p.text}' means nothing here.", "Name the thing instead.")
    s.said_this = True
    if word := p.get("noun"):
        if not word.arg.type & s.this.type:
            raise mismatch(p, f"This is not {s.words.describe(word.arg.type)}.", "Write just 'this'.")
        s.last_noun = p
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
        return past_the_incidental(p, s, want, partial(antecedent, p, s, want, singular))


@builder
def pronoun(p: Parse, s: Scope) -> NounPhrase:
    near = {m.value for m in of_the_same_clause(p, s)}
    with s.setting(mentions=[m for m in s.mentions if m.value not in near]) if near else nullcontext():
        return _pronoun(p, s)


def _pronoun(p: Parse, s: Scope) -> NounPhrase:
    want, word = s.want or s.program.things, p.text.lower()
    # Where a thing would do, a pronoun is never an earlier clause's events.
    want = frozenset(each for each in want if not each.startswith("#event")) if _takes_both(want, s) else want
    fitting = [m for m in s.mentions if m.type & want]
    is_unmentioned = all(m.faint for m in fitting)
    if (p.arg == "singular" or word in _PERSONAL) and is_unmentioned and s.this and s.said_this and s.this.type & want:
        return known(p, s.this, antecedent=False)
    if word in ("it", "its") and s.this and s.said_this and s.this.type & want and _is_this(p, s, s.this, fitting):
        return known(p, s.this, antecedent=False)
    # A player is "he" or "she" and never "it", where that tells two things apart.
    persons = persons_of(s)
    people = [m for m in fitting if m.type <= persons]
    if p.arg == "singular" and s.this and _is_no_player(p, s, s.this.type & want - persons, fitting == people):
        return known(p, s.this, antecedent=False)
    if word in _PERSONAL and not people and s.this and s.this.type & want and _is_the_one_named(p, s, fitting):
        return known(p, s.this, antecedent=False)
    unlikely = people if p.arg == "singular" else [m for m in fitting if m not in people] if word in _PERSONAL else []
    if p.arg != "singular" and not unlikely:
        # Nor is the event that a text waits for ever "they".
        unlikely = [m for m in fitting if m.word == "the event"]
    if word in ("they", "their") and people:
        # One thing is "they" only if no player could be meant.
        unlikely += [m for m in fitting if m.type <= s.program.things - persons and not m.plural]
    likely = [m for m in fitting if m not in unlikely]
    is_tie = likely and unlikely and max(m.sentence for m in likely) >= max(m.sentence for m in unlikely)
    is_tie = is_tie or (likely and (word in _PERSONAL or (p.arg == "singular" and all(m.possessor for m in unlikely))))
    with s.setting(mentions=[m for m in s.mentions if m not in unlikely] if is_tie else s.mentions):
        mention = _earlier(p, s, want, p.arg == "singular")
    if s.block.sort == "card":
        mention = whose_number(p, s, mention)
        check_not_out_of_play(p, s, mention)
    # After "if any of them are units", "them" is all that are.
    if word == "them" and mention.loose and mention.type <= s.words.zoned and s.draft.mode == "effect":
        mention = replace(mention, loose=False, plural=True, value=ir.Combine("union", mention.value, ir.NOBODY))
    return known(p, mention, antecedent=mention.value != ir.THIS)


def _is_no_player(p: Parse, s: Scope, this: Type, are_players: bool) -> bool:
    """In "This moves toward a player. Then it pushes them", only this can be "it", since the player is "them"."""
    later = {token.text.lower() for token in s.said[p.start :]}
    is_told = not {"they", "them", "their", *_PERSONAL}.isdisjoint(later) or "player" in s.words.lexicon.keys(s.said)
    return bool(this and are_players and s.said_this and is_told)


def _takes_both(want: Type, s: Scope) -> bool:
    return not want <= s.program.things and bool(want & s.program.things)


def _is_this(p: Parse, s: Scope, this: Mention, fitting: list[Mention]) -> bool:
    """Whether "it" is this, though something else has been mentioned. Where it could be either, that is an error."""
    goes_on, rivals = _after_own_deed(p, s), [m for m in fitting if m.type & this.type]
    if any(word == "that" and (noun,) in s.words.nouns for word, noun in pairwise(goes_on)):
        return True
    if _goes_on_counting(s):
        return True
    # "While this has a charm, it has ...".
    before = " ".join(s.words_before(p))
    if re.fullmatch(r"(while|if|as long as) this( \w+)? have [^,]*,", before) and all(m.loose for m in rivals):
        return True
    is_tested = re.match(r"(then ,? ?)?if this( \w+)? (have|be) [^,]*,", before)
    if is_tested and fitting and fitting[-1].sentence < s.sentence:
        if re.search(r"this( \w+)? have no ", before):
            return True
        raise ambiguous(p, f"'{p.text}' could mean this or '{fitting[-1].word}'.", "Write 'this' or 'that KIND'.")
    # "Units that are slower than this can't block it".
    if rivals and all(_is_plural_about_this(m) for m in rivals) and p.text.lower() == "it":
        return True
    is_active = "+" in goes_on[:2] or goes_on[:1] in (("deal",), ("gain",)) or _is_a_reward(p, s, before)
    if rivals and (is_active or _follows_own_name(p, s) or _is_own_measure(p, s, rivals[-1])):
        raise ambiguous(p, f"'{p.text}' could mean this or '{rivals[-1].word}'.", "Write 'this' or 'that KIND'.")
    return False


def _is_a_reward(p: Parse, s: Scope, before: str) -> bool:
    """As in "When this blocks a unit, give it +1 speed" and "When a unit blocks this, it gets +1 speed"."""
    if "+" not in [token.text for token in s.said[p.start + 1 : p.start + 3]] or "friendly" in before:
        return False
    own = rf"(this( \w+)?|{re.escape(' '.join(s.words.keys(s.block.name)))})"
    return bool(re.fullmatch(rf"(when|after) ({own} [^,]*, (you may )?give|[^,]*(?<!than) {own} ,( give)?)", before))


def _goes_on_counting(s: Scope) -> bool:
    """As in "Put a charge on this. If it has 3 charges, destroy it"."""
    own = rf"(this( \w+)?|{re.escape(s.block.name)})"
    later = takewhile(lambda m: m.possessor or not m.type <= s.program.things, reversed(s.mentions))
    clause = next((m for m in later if re.search(rf"(?i)\b(on|from) {own}$|^{own} (gains|loses) ", m.word)), None)
    test = re.search(r"\bif it have ([^,]*),", " ".join(s.words.lexicon.keys(s.said)))
    units = {word for word in s.words.keys(clause.word) if (word,) in s.words.units} if clause else set()
    return bool(test and units & {*test[1].split()})


def _is_plural_about_this(mention: Mention) -> bool:
    words = mention.word.lower().split()
    return "this" in words[1:] and any(map(ends_in_s, words[: min(2, words.index("this"))]))


def _is_own_measure(p: Parse, s: Scope, rival: Mention) -> bool:
    """As in "this gives a unit coins equal to its power"."""
    keys, name = s.words_before(p), s.words.keys(s.block.name)
    if not rival.picked or {"and", "then"} & {*keys[max(rival.position, 0) :]}:
        return False
    rest = keys[keys[:1] in (("when",), ("after",)) :]
    return keys[-2:] in (("equal", "to"), ("x", "be")) and (rest[:1] == ("this",) or rest[: len(name)] == name)


def _follows_own_name(p: Parse, s: Scope) -> bool:
    """As in "ready Ogre and give it ...", on Ogre."""
    before = [token.text for token in s.said[: p.start]][-3:]
    return before[:1] == s.block.name.split()[-1:] and before[1:2] in (["and"], ["then"])


def _after_own_deed(p: Parse, s: Scope) -> tuple[str, ...]:
    """The words after "When this blocks a unit, it", where the pronoun may well be this."""
    keys, name = s.words.lexicon.keys(s.said), s.words.keys(s.block.name)
    is_own = keys[:1] in (("when",), ("after",)) and (keys[1] == "this" or keys[1 : len(name) + 1] == name)
    return keys[p.start + 1 :] if is_own and keys[p.start - 1] == "," and "," not in keys[: p.start - 1] else ()


def _is_the_one_named(p: Parse, s: Scope, rivals: list[Mention]) -> bool:
    """A card that names itself is "he" or "she" before something that is only described, unless that is nearer."""
    name, words = s.block.name.split()[-1], [token.text for token in s.said[: p.start]]
    if not s.said_this or name not in words:
        return False
    at = len(words) - words[::-1].index(name)
    nearer = [m for m in rivals if m.sentence == s.sentence and at <= m.position < p.start]
    if nearer and p.text.lower() not in ("he", "she"):
        raise ambiguous(p, f"'{p.text}' could mean {s.block.name} or '{nearer[-1].word}'.", "Say which.")
    return True


@builder
def reflexive(p: Parse, s: Scope) -> NounPhrase:
    if s.subject is None and s.this and p.text.lower() in ("itself", "himself", "herself"):
        return known(p, s.this, antecedent=False)
    if s.subject is None:
        raise mismatch(p, f"'{p.text}' has no subject to refer back to.", "Write 'this' or 'yourself'.")
    return known(p, actor(p, s), antecedent=False)


@builder
def that(p: Parse, s: Scope) -> NounPhrase:
    noun: Noun = p["noun"].arg
    types = noun.type
    if noun.sort == "define" and (definition := ready(p, s, s.program.definitions[noun.id])).block.understood:
        types = definition.type
    if adjective := p.get("adjective"):
        if adjective.phrase.builder != "of_kind" or adjective["noun"].arg.sort != "kind":
            raise NotMeantError
        types &= adjective["noun"].arg.type
    # "That Gem" is not "the other cards", though there may be Gems among those.
    exact = [m.sentence for m in s.mentions if has_word(p, "that") and m.type <= types and not s.is_plural(m)]
    likely = (m for m in s.mentions if not s.is_plural(m) or (m.type <= types and m.sentence > max(exact)))
    with s.setting(mentions=[*likely] if exact else s.mentions):
        mention = _earlier(p, s, types)
    if adjective and not mention.type <= types:
        raise NotMeantError
    is_of_each = mention.possessor and mention.word.lower().startswith(("each", "every")) and s.is_plural(mention)
    if is_of_each and has_word(p, "that") and s.draft.mode == "plain" and not s.running:
        raise mismatch(p, f"'{p.text}' is no one of '{mention.word}' in particular.", "Write 'its controller'.")
    return known(p, replace(mention, type=mention.type & types))


@builder
def that_target(p: Parse, s: Scope) -> NounPhrase:
    targets = [m for m in s.mentions if m.type <= s.program.things and "target" in m.word.lower().split()]
    if not targets or ("target",) in s.words.nouns:
        raise NotMeantError
    with s.setting(mentions=targets):
        return known(p, antecedent(p, s, s.want or s.program.things))


def _event(s: Scope) -> Mention:
    """That of the trigger or replacement that these words are in."""
    event = next((m for m in reversed(s.mentions) if m.settled and m.word == "the event"), None)
    if event is None:
        raise NotMeantError
    return event


def _slot_of_event(p: Parse, s: Scope) -> Mention | None:
    event = _event(s)
    routine, *others = (s.program.routines[name.removeprefix("#event ")] for name in event.type)
    for at, role in enumerate(() if others else routine.roles):
        if s.words.keys(role.name) == p["name"].arg:
            value = ir.Field(event.value, "#subject" if at == routine.subject else role.name)
            return Mention(value, role.type, p.text, settled=True)
    return None


@builder
def the_source(p: Parse, s: Scope) -> NounPhrase:
    if ("source",) in s.names:
        raise NotMeantError
    return known(p, Mention(ir.Field(_event(s).value, "#source"), s.program.things, p.text))


@builder
def named(p: Parse, s: Scope) -> NounPhrase:
    mention = name_in_reach(p["name"], s) or (_slot_of_event(p, s) if s.knows_slots and has_word(p, "the") else None)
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
