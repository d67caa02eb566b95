"""Give a run of tokens its one meaning, or say why it has none or several."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from itertools import accumulate, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

from ...dsl import limits
from ...dsl.diagnostics import TextError, problem
from ...dsl.syntax import Tokens, span_of
from ...dsl.words import number_value
from ..english.matcher import Chart, Parse
from ..english.phrases import REWORDED
from ..english.vocabulary import Noun
from ..model.program import Definition
from ..model.trees import meaning_of
from .failures import UnreadError, no_phrase
from .scope import NotMeantError, Scope, has_word

Meaning = Callable[[Parse, Scope], Any]
# Set by a caller that wants to know which phrase each word was taken for.
chosen_parses: ContextVar[list[Parse] | None] = ContextVar("chosen_parses", default=None)
_SHORT = {("a",), ("the",)}


class _Reading(NamedTuple):
    parse: Parse
    scope: Scope
    meaning: Any


def chart_for(tokens: Tokens, s: Scope, variants: bool = False) -> Chart:
    if len(tokens) > limits.SENTENCE_TOKENS:
        message = f"This sentence has more than {limits.SENTENCE_TOKENS} words."
        raise problem("limit", message, span_of(tokens), "Split it into several sentences.")
    # "..., where X is ..." names X before it says what it is.
    later = [s.words.lexicon.keys([name]) for word, name in pairwise(tokens) if word.text.lower() == "where"]
    later += _aliases(tokens, s)
    slots = [each for each in s.words.slot_names if s.knows_slots and each not in s.words.nouns and each not in s.names]
    return Chart(s.words.grammar, s.words.lexicon, tokens, [*s.names, *later, *slots], variants)


def _aliases(tokens: Tokens, s: Scope) -> list[tuple[str, ...]]:
    """The names in "(call it NAME)"."""
    words = [token.text for token in tokens]
    starts = (at + 2 for at, word in enumerate(words) if word == "call" and ")" in words[at + 3 :])
    return [s.words.lexicon.keys(tokens[at : words.index(")", at + 1)]) for at in starts]


def resolve(
    tokens: Tokens,
    category: str,
    s: Scope,
    meaning: Meaning = lambda p, s: s.build(p),
    variants: bool = False,
    is_expanded: bool = False,
) -> Any:
    """The meaning of the tokens as a phrase of this category. `s` learns what they mention."""
    written, tokens = tokens, tokens if is_expanded else s.words.lexicon.expand(tokens)
    chart = chart_for(tokens, s, variants)
    chosen = _chosen(chart, category, s, meaning)
    if chosen is None and variants:
        # Why not has been worked out already, without them.
        raise problem("no-phrase", "This cannot be read.", span_of(tokens))
    if chosen is None:
        raise no_phrase(written, category, s, chart, partial(compiles, category=category, meaning=meaning))
    chosen.scope.said = s.said
    s.adopt(chosen.scope)
    if (kept := chosen_parses.get()) is not None:
        kept.append(chosen.parse)
    return chosen.meaning


def resolve_loosely(tokens: Tokens, category: str, s: Scope, meaning: Meaning = lambda p, s: s.build(p)) -> Any:
    """In looser English, if it has no meaning as it stands."""
    try:
        return resolve(tokens, category, s, meaning)
    except TextError as error:
        if isinstance(error, UnreadError) or error.diagnostics[0].code != "ambiguous-text":
            with suppress(TextError):
                return resolve(tokens, category, s, meaning, variants=True)
        raise


def compiles(tokens: Tokens, s: Scope, category: str, meaning: Meaning = lambda p, s: s.build(p)) -> bool:
    """Whether tokens that are already in the game's own words have exactly one meaning."""
    for variants in (False, True)[: 1 + (category == "sentence")]:
        try:
            if _chosen(chart_for(tokens, s, variants), category, s, meaning):
                return True
        except TextError as error:
            if not isinstance(error, UnreadError) and error.diagnostics[0].code != "type-mismatch":
                break
    return False


def _chosen(chart: Chart, category: str, s: Scope, meaning: Meaning) -> _Reading | None:
    tokens = chart.tokens
    if chart.count(category) > limits.PARSES:
        message = "This sentence can be read in too many ways to check them all."
        raise problem("limit", message, span_of(tokens), "Split it, or name a part of it with 'Let' or 'define'.")
    readings: list[_Reading] = []
    failures: list[tuple[Parse, int, TextError]] = []
    parses = chart.parses(category)
    parses = [*filter(_names_are_meant, parses)] if _SHORT & s.words.nouns.keys() else parses
    # The plainest readings are the ones that count, so looser ones need be tried only if those all fail.
    ranked = sorted(((_looseness(x) if chart.has_variants else (0, 0), x) for x in parses), key=itemgetter(0))
    plainest, dead_ends = None, set[tuple[Parse, ...]]()
    for looseness, parse in ranked:
        if readings and looseness != plainest:
            break
        plainest, claims = looseness, _joined_claims(parse)
        if not dead_ends.isdisjoint(accumulate(zip(claims))):
            continue
        twin = s.fork()
        twin.said = tokens
        try:
            readings.append(_Reading(parse, twin, meaning(parse, twin)))
        except NotMeantError as error:
            # Claims are read from the left, so any parse that starts with the same ones fails at the same place.
            dead_ends.update(each for each in accumulate(zip(claims)) if error.parse in {*each[-1].walk()})
        except TextError as error:
            failures.append((parse, twin.progress, error))
    if not readings:
        if not failures:
            return None
        raise max(failures, key=lambda failure: (len(_own_words(failure[0])), failure[1]))[2]
    return _single(readings, tokens, s) if len(readings) > 1 else readings[0]


def _joined_claims(parse: Parse) -> tuple[Parse, ...]:
    """Those of a sentence that is nothing but "A and B and C"."""
    while parse.phrase.builder in ("same", "case") and len(parse.parts) == len(parse.phrase.elements) == 1:
        (parse,) = parse.parts.values()
    if parse.phrase.builder != "logic":
        return ()
    return parse["left"], *(_joined_claims(parse["right"]) or (parse["right"],))


def _single(readings: list[_Reading], tokens: Tokens, s: Scope) -> _Reading:
    # A card called "It" or "Random Card" must not take over those words wherever else they stand.
    fewest = min(_unmarked_names(reading.parse) for reading in readings)
    readings = [each for each in readings if _unmarked_names(each.parse) == fewest]
    readings = [each for each in readings if not any(map(_tests_both_steps, each.parse.walk()))] or readings
    for is_less_likely in _LESS_LIKELY:
        if not readings[1:]:
            break
        counts = [sum(is_less_likely(part, s) for part in each.parse.walk()) for each in readings]
        fewest = min(counts)
        readings = [each for each, count in zip(readings, counts, strict=True) if count == fewest]
    # "Gain 2 Might" is the counter, though "2 Might" may be a keyword too.
    if any(part.phrase.builder == "change" for each in readings for part in each.parse.walk()):
        readings = [x for x in readings if not any(map(_grants_an_amount, x.parse.walk()))] or readings
    # "Scout 2" is the keyword, even where it could be two of the cards just seen.
    if any(_uses(each.parse, "keyword") for each in readings):
        readings = [each for each in readings if not _uses(each.parse, "some")] or readings
    # A game's own phrase beats core English in the same words, and a capital marks a card's name.
    covered = [_own_words(reading.parse) for reading in readings]
    readings = [each for each, own in zip(readings, covered, strict=True) if not any(own < other for other in covered)]
    best = max(_capitals(reading.parse) for reading in readings)
    distinct: dict[str, _Reading] = {
        meaning_of((each.meaning, each.scope.draft.lets, each.scope.draft.binds)): each
        for each in reversed(readings)
        if _capitals(each.parse) == best
    }
    # A define that did not compile may be anything, and that is already reported.
    faulty = any(
        isinstance(part.arg, Definition) and not part.arg.block.understood for part in readings[0].parse.walk()
    )
    if len(distinct) == 1 or faulty:
        return next(iter(distinct.values()))
    options = [[*each.scope.draft.lets, *each.scope.draft.binds, each.meaning] for each in distinct.values()]
    from .ambiguity import ambiguity  # Slow to import, and seldom needed.

    raise ambiguity(tokens, options, s, resolve)


def _looseness(parse: Parse) -> tuple[int, int]:
    """A rewording is less loose than any other variant."""
    variants = (part.phrase for part in parse.walk() if part.phrase.variant)
    return _unmarked_names(parse), sum(1 if phrase.builder == REWORDED else 2 for phrase in variants)


def _tests_both_steps(p: Parse) -> bool:
    """In "do A, then do B unless C", the test is for B alone."""
    steps = p["effects"].inner() if p.phrase.builder in ("provided", "unless_paid") else None
    if steps is None or steps.phrase.builder != "chain" or has_word(p, ","):
        return False
    return has_word(steps, "then") or steps.phrase.shown == "{step} , and {effects}"


def _splits_he_or_she(p: Parse, s: Scope) -> bool:
    return p.phrase.builder == "pronoun" and p.text.lower() in ("she", "her")


def _holds_what_a_link_names(p: Parse, s: Scope) -> bool:
    """ "Your location" is the link, though there is a kind of that name too."""
    if p.phrase.builder != "determined" or not p.get("possessive"):
        return False
    noun = (p.get("described") or p["nominal"]).text
    return any(each.sort == "link" and each.name.lower() == noun.lower() for each in s.program.attributes.values())


def _leaves_out_a_slot(p: Parse, s: Scope) -> bool:
    """In "play a card at a site", the verb takes "at a site" if it can."""
    return p.phrase.builder == "describe" and len(p.parts) + bool(p.phrase.gap) + 1 < len(p.arg.roles)


def _reaches_over_a_count(p: Parse, s: Scope) -> bool:
    """In "a unit with less power than the number of Wolves you control", you control the Wolves."""
    if p.phrase.builder != "qualified" or not p.get("qualifier") or p["qualifier"].phrase.builder != "owned":
        return False
    counts = (x for x in p.walk() if x.phrase.builder in ("count_of", "among") or _compares_with_any(x))
    return any(x.start + len(x.tokens) == p["qualifier"].start for x in counts)


def _compares_with_any(p: Parse) -> bool:
    is_compared = p.phrase.builder in ("has_more", "has_same") or p.phrase.shown.startswith("share a")
    return is_compared and p["things"].get("count") is not None


def _cuts_a_denial_short(p: Parse, s: Scope) -> bool:
    """ "A unit that is not a Wolf or an Elf" is neither, and so are "units other than Wolves and Elves"."""
    longest = {"either": 2, "both": 1}.get(p.phrase.builder, 0)
    if not longest or not p.get("first") or p["things"].tokens[longest:]:
        return False
    denials = (x for x in p["first"].walk() if x.phrase.builder in ("denied", "excluding"))
    return any(x.tokens[-1] is p["first"].tokens[-1] for x in denials)


def _places_a_name(p: Parse, s: Scope) -> bool:
    """In "a unit other than Ogre from your hand", it is the unit that is there."""
    described = p["things"].inner().get("described") if p.phrase.builder == "excluding" else None
    name = described.get("described") if described and described.get("qualifier") else None
    return name is not None and any(isinstance(x.arg, Noun) and x.arg.proper for x in name.walk())


def _bans_only_the_status(p: Parse, s: Scope) -> bool:
    """ "Can't be stunned" forbids the game's verb, where it has both that and the status."""
    return p.phrase.builder == "permission" and p.get("adjective") is not None


_LESS_LIKELY = (
    _splits_he_or_she,
    _holds_what_a_link_names,
    _leaves_out_a_slot,
    _reaches_over_a_count,
    _cuts_a_denial_short,
    _places_a_name,
    _bans_only_the_status,
)


def _grants_an_amount(p: Parse) -> bool:
    return p.phrase.builder == "grant" and p.tokens[0].sort == "number"


def _uses(parse: Parse, category: str) -> bool:
    return any(part.phrase.category == category for part in parse.walk())


def _own_words(parse: Parse) -> frozenset[int]:
    def indices(part: Parse) -> range:
        return range(part.start, part.start + len(part.tokens))

    own = [part for part in parse.walk() if part.phrase.own]
    return frozenset().union(*[set(indices(part)).difference(*map(indices, part.parts.values())) for part in own])


def _unmarked_names(parse: Parse) -> int:
    """How many cards it names in words that no capital marks as a name."""
    named = (part for part in parse.walk() if isinstance(part.arg, Noun) and part.arg.proper)
    openers = ("it", "you", "they", "this", "that", "each", "all", "another")
    return sum(
        not part.tokens[0].text[0].isupper()
        or (not part.start and (part.tokens[0].text.lower() in openers or number_value(part.tokens[0]) is not None))
        for part in named
    )


def _capitals(parse: Parse) -> int:
    named = [part for part in parse.walk() if isinstance(part.arg, Noun) and part.arg.proper]
    return sum(-1 if part.tokens[0].text[0].islower() else bool(part.start) for part in named)


def _names_are_meant(parse: Parse) -> bool:
    """A card called "A" or "One" is named only by that very spelling."""
    short = (part for part in parse.walk() if isinstance(part.arg, Noun) and part.phrase.elements in _SHORT)
    return all(part.text == part.phrase.shown for part in short)
