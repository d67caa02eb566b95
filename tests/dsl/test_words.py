"""Which spellings are one word, and how a word is written back."""

from fractions import Fraction

import pytest

from rulewright.dsl.parser import parse
from rulewright.dsl.words import Lexicon, add_s, drop_s, listed, number_value, with_article

PAIRS = (
    "pearl/pearls box/boxes torch/torches ally/allies key/keys hero/heroes die/dice wolf/wolves class/classes "
    "bonus/bonuses status/statuses curse/curses axe/axes maze/mazes zombie/zombies cache/caches shoe/shoes tie/ties "
    "foe/foes spy/spies use/uses loaf/loaves staff/staffs gas/gases lens/lenses potato/potatoes "
    "swordsman/swordsmen werewolf/werewolves menu/menus ski/skis fly/flies go/goes do/does has/have is/are"
)
APART = "it/its a/as your/yours loss/lose rat/rate hat/has plan/plane is/was to/toe"
WRITTEN_BACK = "pearl/pearls box/boxes ally/allies key/keys hero/heroes die/dice bonus/bonuses"


def tokens(text):
    return parse(text, "f")[0].tokens


def keys(text, lexicon=None):
    lexicon = lexicon or Lexicon()
    return lexicon.keys(lexicon.expand(tokens(text)))


@pytest.mark.parametrize("pair", PAIRS.split())
def test_singular_and_plural_are_one_word(pair):
    one, many = pair.split("/")
    assert keys(one) == keys(many)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("PEARL", "pearl"),
        ("a", "an"),
        ("a", "one"),
        ("two", "2"),
        ("Twenty-one", "21"),
        ("can't", "cannot"),
        ("can’t", "can not"),
        ("doesn't", "do not"),
        ("it's", "it is"),
        ("when", "whenever"),
        ("captain's", "captains'"),
    ],
)
def test_spellings_that_make_no_difference(first, second):
    assert keys(first) == keys(second)


@pytest.mark.parametrize("pair", APART.split())
def test_different_words_stay_apart(pair):
    first, second = pair.split("/")
    assert keys(first) != keys(second)


@pytest.mark.parametrize("pair", WRITTEN_BACK.split())
def test_a_word_is_written_back_in_either_number(pair):
    one, many = pair.split("/")
    assert (add_s(one), add_s(many), drop_s(many), drop_s(one)) == (many, many, one, one)


@pytest.mark.parametrize(
    ("verb", "past", "participle"),
    [
        ("hauls", "hauled", "hauled"),
        ("bakes", "baked", "baked"),
        ("carries", "carried", "carried"),
        ("plays", "played", "played"),
        ("rigs", "rigged", "rigged"),
        ("suffers", "suffered", "suffered"),
        ("fishes", "fished", "fished"),
        ("takes", "took", "taken"),
        ("deals", "dealt", "dealt"),
    ],
)
def test_past_forms(verb, past, participle):
    pasts, participles = Lexicon().past_forms(verb)
    assert past in pasts
    assert participle in participles


@pytest.mark.parametrize(
    ("text", "value"), [("7", 7), ("0.1", Fraction(1, 10)), ("zero", 0), ("Ninety-nine", 99), ("pearl", None)]
)
def test_numbers_are_exact(text, value):
    assert number_value(tokens(text)[0]) == value


def test_a_declared_plural_joins_its_singular():
    assert keys("larvae") != keys("larva")
    assert keys("larvae", Lexicon(singulars={"larvae": "larva"})) == keys("larva")


def test_the_longest_synonym_is_taken_and_keeps_the_place_of_what_was_written():
    lexicon = Lexicon(synonyms={keys("hit"): tokens("blow"), keys("hit point"): tokens("vigour")})
    expanded = lexicon.expand(tokens("hit point hit"))
    assert [(token.text, token.span.column, token.span.end) for token in expanded] == [
        ("vigour", 1, 10),
        ("blow", 11, 14),
    ]


def test_lists_and_articles():
    assert [listed("abc"[:size]) for size in range(4)] == ["", "a", "a and b", "a, b and c"]
    assert (with_article("errand"), with_article("raider")) == ("an errand", "a raider")
    assert [*map(with_article, ("unit", "undead", "heir", "use"))] == ["a unit", "an undead", "an heir", "a use"]
