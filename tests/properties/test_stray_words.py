"""Every word counts: a sentence with one more word is refused, or means something else."""

import re
from functools import cache, partial
from zlib import crc32

import pytest
from hypothesis import given
from hypothesis import strategies as st
from properties.games import SENTENCES, WORKSHOP, card_parts, compile_text, deriver, seeded, workshop

from rulewright.compiler.model.trees import meaning_of

# Where English itself says the same with the word as without it: the words, a pattern for the text with the added
# word as "_", and why.
SAME_MEANING = [
    ("then", r"(^|[.,:] |and )_", "steps already run in the order written"),
    ("you yourself", r"(^|[.,:] |and )_", "a command is addressed to you"),
    ("it he she they him her them this", r"(^|[.,:] |and )_", "it repeats the subject, or the verb needs none"),
    ("exactly", r"_ ", "a number of things to pick, gain or compare with is already exact"),
    ("only", r"_ (\d|an? )", "'only 1' is exactly 1"),
    ("more extra additional", r"(\d|\ban?|many) _ ", "what is gained or dealt is always on top of what there was"),
    ("another", r"_ (\d|that many)", "'another 2 coins' is '2 more coins'"),
    ("too", r"_( instead)?\.", "every step is in addition to those before it"),
    ("token counter", r"\w _", "tokens are what a counter counts"),
    ("piece thing card Trinket", r"\w _|_ \w", "the thing is of that kind anyway"),
    ("own", r"(your|their|its) _", "it only stresses the possessive"),
    ("your their its his her", r"lose \d _ ", "what one loses is one's own"),
    ("one", r"top _ ", "'the top card' is one card"),
    ("among", r"is _ ", "to be a thing of some kind is to be among those"),
    ("order", r"in turn _", "'in turn order' is 'in turn'"),
    ("so", r"do _,", "'if you do so' is 'if you do'"),
    ("next", r"(starts?|beginnings?) of .*_", "the only start still to come is the next one's"),
    ("all each every both", r"_ ", "a plural already means all of them, and a verb is said of each of its subjects"),
    ("the", r"_ ", "the same plural, period or name is meant with the article or without"),
    ("any", r"(take|takes|taken|gain|gains) _ ", "a noun with no number already matches any amount"),
    ("of", r"(all|of|half|each|\d) _ |_ of ", "'all of their' is 'all their'"),
    ("for", r"except _ |_ this (turn|round)", "'except for' is 'except', and 'for this turn' is 'this turn'"),
    ("in during", r"_ (this|each) (turn|round)", "'in this turn' is 'this turn'"),
    ("instead", r"(would .*_)|(_ .*instead)|(instead _)", "preventing and redirecting already replace the event"),
    ("either", r"_ .* or ", "it only announces the 'or'"),
    ("already", r"(have|has) _ ", "the perfect tense already looks back"),
    ("total", r"the _ ", "amounts of several events are summed"),
    ("coin", r"cost \d (less )?_", "coins are what a price is paid in"),
]


def pieces_of(text):
    return re.findall(r"[^\s.,:]+|[.,:]", text)


def with_word(text, at, word):
    pieces = pieces_of(text)
    return re.sub(r" ([.,:])", r"\1", " ".join([*pieces[:at], word, *pieces[at:]]))


def is_excused(text, at, word):
    gapped = with_word(text, at, "_")
    return any(word in words.split() and re.search(where, gapped, re.I) for words, where, _ in SAME_MEANING)


@cache
def meaning(text, compiled=workshop):
    parts = card_parts(text, compiled())
    return None if parts is None else meaning_of(parts)


def dropped(text, insertions, compiled=workshop):
    """The longer sentences that mean just what the text does."""
    assert meaning(text, compiled)
    longer = [with_word(text, at, word) for at, word in insertions if not is_excused(text, at, word)]
    return [each for each in longer if meaning(each, compiled) == meaning(text, compiled)]


def places(text):
    return range(len(pieces_of(text)))


def sentences(random):
    accepts = partial(card_parts, compiled=workshop())
    text = deriver().vary(random.choice(SENTENCES), "sentence", random, accepts, tries=3)
    # The words in quotation marks after "gap:" are free text.
    return text if "gap" not in text else random.choice(SENTENCES)


@seeded(25)
@given(st.randoms(use_true_random=True), st.from_regex(r"z[a-z]{2,6}q", fullmatch=True))
def test_an_unknown_word_is_never_accepted(random, word):
    text = sentences(random)
    longer = [with_word(text, at, word) for at in random.sample(places(text), 2)]
    # After "Let" or "where", a new word is part of a new name.
    assert [each for each in longer if meaning(each) and not re.search(r"(?i)\b(let|where)\b", each)] == []
    assert meaning(text) not in map(meaning, longer)


@pytest.mark.parametrize("text", SENTENCES)
def test_a_known_word_is_never_dropped(text):
    """A fixed share of every word in every place. A hash picks it, so that a new word moves no other."""
    words = sorted({word for word in deriver().spellings.values() if word.isalpha()})
    insertions = [(at, word) for at in places(text) for word in words]
    assert dropped(text, [each for each in insertions if crc32(f"{text}{each}".encode()) % 700 == 0]) == []


# Most words do not even parse where they land. These do, before a noun or a unit, and must then change the meaning.
NARROWING = {
    r"(?i)(player|beast|piece|card|trinket)s?('s)?$": ["random", "hurt"],
    r"harm$": ["fiery"],
    r"(round|turn)$": ["next"],
}


def narrowings(text):
    pieces = pieces_of(text)
    return [
        (at, word)
        for at, piece in enumerate(pieces)
        for pattern, words in NARROWING.items()
        for word in words
        if re.match(pattern, piece) and word not in pieces and not re.search(f"non-{word}", text)
    ]


@pytest.mark.parametrize("text", SENTENCES)
def test_a_word_that_narrows_is_never_dropped(text):
    assert dropped(text, narrowings(text)) == []


@seeded(25)
@given(st.randoms(use_true_random=True))
def test_a_word_that_narrows_is_never_dropped_from_a_derived_sentence(random):
    text = sentences(random)
    assert dropped(text, narrowings(text)) == []


def test_the_check_notices_a_word_that_makes_no_difference():
    @cache
    def careless():
        return compile_text(f"{WORKSHOP}\nwords:\n    hurt beast means beast\n")

    text = "Deal 2 harm to a beast."
    assert dropped(text, narrowings(text), careless) == ["Deal 2 harm to a hurt beast."]
