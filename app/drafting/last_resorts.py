"""When nothing else is left to guess, give an unknown word or clause its part of speech, and a gap for its meaning."""

from __future__ import annotations

from collections.abc import Iterator, Set
from itertools import pairwise

from ...dsl.syntax import Tokens, spell
from ...dsl.words import with_article
from .clues import Clues, Guess
from .counters import MAKING
from .sentences import Sentence
from .terms import Term, card_gap, declaration

_LEADS_A_NOUN = "an?|the|each|all|every|another|any|target|other|your|enemy|friendly|random|number of|per"
_TRIGGERS = ("when", "whenever", "after")
_LONGEST_CLAUSE = 12


def parts_of_speech(s: Sentence, clues: Clues) -> Iterator[Guess]:
    """A card that is being made has no description to fit, and what follows "your" may well be a pile or a number."""
    card = clues.cast.card
    for at in (each for each in s.unknown if s.tokens[each].sort == "word"):
        word = s.tokens[at].text
        if s.follows(at, rf"{MAKING} (#|an?)( # / #)?( \w+)?|# / #( \w+)?"):
            continue
        is_before_noun = s.precedes(at, "((other|enemy|friendly) )?(CARD|THING)") and not s.follows(at, "^|:|,|then")
        if is_before_noun or (s.follows(at, "(if|while|that) [^,]*(is|are)( not)?") and s.precedes(at, "$|,")):
            yield Guess(Term(word, "quality"))
        elif s.follows(at, _LEADS_A_NOUN) and (not s.follows(at, "your|the") or s.singular(at) != word):
            name = s.singular(at)
            quality = Term(f"{name}-like", "quality", f'gap: "say which cards count as {with_article(name)}"')
            noun = f"define {name}: {with_article(card)} that is {quality.word}"
            yield Guess(Term(name, "text", f"{declaration(quality, clues.cast)}\n{noun}"))


def _clauses(s: Sentence) -> Iterator[tuple[int, Tokens]]:
    tokens, verbs = s.written, s.vocabulary.grammar.verbs
    words, keys = [each.text.lower() for each in tokens], s.vocabulary.lexicon.keys(tokens)
    strange = {s.word(at) for at in s.unknown}
    joints = [
        at
        for at, word in enumerate(words[:-1])
        if word in (",", ";", ":", "then")
        or (word == "and" and (keys[at + 1] in verbs or words[at + 1] in strange) and words[at + 2 :])
        or (word == "may" and words[at - 1 : at] == ["you"])
    ]
    yield from ((a + 1, tokens[a + 1 : b]) for a, b in pairwise((-1, *joints, len(tokens))) if b > a + 1)


def clauses(s: Sentence, clues: Clues, doubted: Set[str]) -> Iterator[Guess]:
    """One with a word that is unknown, or whose draft has not helped. It is never all of a card's text."""
    strange = doubted | {s.word(at) for at in s.unknown}
    is_alone = sum(each.block is s.block for each in clues.sentences) == 1
    if (card := clues.card_of(s)) is None:
        return
    for start, tokens in _clauses(s):
        words = [each.text.lower() for each in tokens]
        is_trigger = words[0] in _TRIGGERS
        errors = [x for x in s.errors if tokens[0].span.column <= x.span.column < tokens[-1].span.end]
        is_head = [each.text for each in s.written[start + len(tokens) :][:1]] == [":"]
        is_strange = not strange.isdisjoint(words) or any("is a player, but" in x.message for x in errors)
        if not errors or not is_strange or is_head or len(tokens) > _LONGEST_CLAUSE:
            continue
        said = spell(tokens[is_trigger or words[0] == "if" :])
        said = said[:1].lower() + said[1:]
        if '"' in said or (is_alone and len(tokens) == len(s.written)):
            continue
        if is_trigger:
            # Nothing causes it, so the card itself must say that something is missing.
            yield Guess(Term(said, "text", f"event {said}\n{card_gap(card, f'say when {said}')}"))
        elif words[0] == "if":
            yield Guess(Term(said, "text", f'define {said}:\n    gap: "say when {said}"'))
        elif (start and s.word(0) != "while") or clues.is_spent(card):
            yield Guess(Term(said, "text", f'to {said}:\n    gap: "say what this means: {said}"'))
