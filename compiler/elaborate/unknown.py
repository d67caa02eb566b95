"""Words that a game does not know. A spelling is offered only for a slip, and only if the sentence then compiles."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice, pairwise, product

from ...dsl.diagnostics import Diagnostic
from ...dsl.syntax import Token, Tokens
from ...dsl.words import number_value
from ..english.fragments import fragments
from ..english.hints import closest, commonness
from ..english.matcher import Chart
from ..english.phrases import Grammar, prelude
from .scope import Scope

_OR_A_TITLE = " If it only names the ability, declare 'convention: abilities have titles'."
_DECLARE = "Declare it (as a kind, counter, status, zone, event, keyword or synonym), or reword the text."
# What the word list gives to words that are hardly ever met, such as "cion".
_RAREST = 50
_MOST_GUESSES = 16
# Whether some tokens have exactly one meaning in the place where others had none.
Compiles = Callable[[Tokens, Scope], bool]


def whole_chart(tokens: Tokens, category: str, s: Scope) -> Chart:
    """With every phrase that may be tried here, so that reading is not said to stop at words that can be read."""
    later = [s.words.lexicon.keys([name]) for word, name in pairwise(tokens) if word.text.lower() == "where"]
    return Chart(s.words.grammar, s.words.lexicon, tokens, [*s.names, *later], category == "sentence")


@lru_cache(maxsize=4)
def _everyday(grammar: Grammar, size: int) -> frozenset[object]:
    """The words of the usual phrases. Others, such as "step", are known only where their own phrase stands."""
    explicit = set(prelude("explicit.rules"))
    usual = (phrase for phrase in grammar.phrases if not phrase.variant and phrase not in explicit)
    rare = {element for phrase in explicit for element in phrase.elements}
    return frozenset(grammar.spellings.keys() - rare | {element for phrase in usual for element in phrase.elements})


def _unknown_places(tokens: Tokens, category: str, s: Scope, names: dict[str, str]) -> Iterator[int]:
    grammar, keys = s.words.grammar, s.words.lexicon.keys(tokens)
    # The words that a sentence itself names are not unknown.
    is_naming = category == "fact" or keys[:1] == ("let",)
    start = keys.index("be") if is_naming and "be" in keys and keys[0] not in names else 0
    coined = {name for word, name in pairwise(keys) if word == "where"}
    everyday, parts = _everyday(grammar, len(grammar.phrases)), fragments(keys, grammar)
    for at in range(start, len(keys)):
        key = keys[at]
        if key in names or key in coined or not _is_word(tokens[at]) or (at in parts and is_naming):
            continue
        if key in grammar.spellings and at not in parts and (key in everyday or key == "a"):
            continue
        is_rare = at not in parts and (key in grammar.spellings or key in grammar.variant_words)
        if not (is_rare and _is_in_a_phrase(at, whole_chart(tokens, category, s), category)):
            yield at


def _is_in_a_phrase(at: int, chart: Chart, category: str) -> bool:
    pieces = (each for each in chart.pieces() if each[0] not in ("words", "names", "fact"))
    return any(start <= at < end for _, start, end in pieces) or chart.beginnings(category).reach > at + 1


def unknown_words(tokens: Tokens, category: str, s: Scope, compiles: Compiles) -> Iterator[Diagnostic]:
    names = {key: word for keys, name in s.names.items() for key, word in zip(keys, name.word.split(), strict=False)}
    keys, unknown = s.words.lexicon.keys(tokens), dict[str, int]()
    for at in _unknown_places(tokens, category, s, names):
        unknown.setdefault(keys[at], at)
    if not unknown:
        return
    situations = [word for block in s.words.situations.values() if category == "fact" for word in block.name.split()]
    guesses = {key: _guesses(tokens[at].text, [*names.values(), *situations], s) for key, at in unknown.items()}
    mended, parts = _mended(tokens, keys, guesses, s, compiles), fragments(keys, s.words.grammar)
    for key, at in unknown.items():
        token = tokens[at]
        if at in parts:
            message = f"This game knows the word '{token.text}' only as part of '{parts[at]}'."
            yield Diagnostic("unknown-word", message, token.span, "Write that in full, or declare this word too.")
        elif token.text in ("X", "Y") and not s.in_ruling:
            hint = f"Say what it is, after ', where {token.text} is'."
            yield Diagnostic("unknown-word", f"Nothing says what '{token.text}' is.", token.span, hint)
        else:
            hint = f"Did you mean '{mended[key]}'?" if key in mended else _how_to_declare(token, s)
            hint += _OR_A_TITLE * (not at and _may_be_a_title(tokens, s))
            yield Diagnostic("unknown-word", f"This game does not know the word '{token.text}'.", token.span, hint)


def _may_be_a_title(tokens: Tokens, s: Scope) -> bool:
    is_set_off = any(each.text in "-–—" or each.sort == "braces" for each in tokens[1:4])
    is_loud = tokens[0].text.isupper() and len(tokens[0].text) > 1 and len(tokens) > 2
    return s.block.sort == "card" and "titles" not in s.words.conventions.settled and (is_set_off or is_loud)


def _how_to_declare(token: Token, s: Scope) -> str:
    if s.in_ruling and token.text[0].isupper():
        return f"Introduce it first under 'given:', as in '{token.text} is a ...'."
    if token.sort in ("braces", "brackets"):
        return f"Declare it under 'words:', with a line that starts '{token.text} means'."
    return _DECLARE


def _guesses(word: str, names: list[str], s: Scope) -> list[str]:
    """A word of English is no slip for another, though it may be one for a name that the text itself gave."""
    grammar, key = s.words.grammar, word.casefold()
    # A sheet may have the same unknown word on a thousand cards.
    if key not in grammar.near:
        # A slip leaves the first or second letter as it was.
        known = (each for each in grammar.spellings.values() if each[:1].isalpha() and abs(len(each) - len(key)) < 5)
        near = closest(word, (each for each in known if {*each[:2].casefold()} & {*key[:2]}))
        grammar.near[key] = near if near and commonness(word) <= _RAREST else []
    return closest(word, [*grammar.near[key], *names])


def _mended(
    tokens: Tokens, keys: tuple[str, ...], guesses: dict[str, list[str]], s: Scope, compiles: Compiles
) -> dict[str, str]:
    """A spelling for every unknown word, with which the sentence compiles."""
    for words in islice(product(*guesses.values()), _MOST_GUESSES) if guesses else ():
        spelt = dict(zip(guesses, words, strict=True))
        pairs = zip(tokens, keys, strict=True)
        changed = [token._replace(text=spelt[key], sort="word") if key in spelt else token for token, key in pairs]
        if _is_declared(tuple(changed), s) or compiles(tuple(changed), s):
            return spelt
    return {}


def _is_declared(tokens: Tokens, s: Scope) -> bool:
    """Whether it is a situation, a field or a label, which are not read as sentences."""
    words, head = s.words, tokens[:-2] if tokens[-1].sort == "body" else ()
    if not head:
        return s.in_ruling and words.lexicon.keys(tokens) in words.situations
    is_field = words.lexicon.keys(head) in words.units and [each.sort for each in tokens[-1].lines[0].tokens] == [
        "number"
    ]
    return is_field or bool(Chart(words.grammar, words.lexicon, head, s.names).count("label"))


def _is_word(token: Token) -> bool:
    return token.sort in ("word", "symbol", "braces", "brackets", "ellipsis") and number_value(token) is None
