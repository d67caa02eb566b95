"""Every guess that one sentence gives rise to, the likeliest for each word first."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .abilities import abilities, granted, passives
from .clues import Belief, Clues, Guess
from .counters import TOKENS, counted
from .keywords import FIGHTING, fighting_library
from .libraries import declaring
from .nouns import families, nouns, places, states
from .phrasebook import usual_phrases, usual_words
from .prices import abilities_with_costs, is_price, prices
from .sentences import Sentence
from .synonyms import dying, exhausting, measures, spellings, tokens, told
from .terms import Term
from .usual import is_usual
from .verbs import verbs

# The file that guesses are tried in.
DRAFTS = "(drafts)"
TERSE = Term("small words", "text", "convention: cards leave out small words")


def _libraries(s: Sentence, at: int, clues: Clues) -> Iterator[Guess]:
    """A game that uses no library has its own players and cards, which one might clash with."""
    belief = Belief.EVIDENT if clues.sources.libraries else Belief.OFFERED
    names = declaring(s.word(at), clues.sources, clues.spoken) if not s.precedes(at - 1, f"{TOKENS} of") else []
    names = [x for x in names if x not in FIGHTING or not clues.cast.unit or x == fighting_library(clues)]
    return (Guess(Term(s.word(at), "library", name), belief) for name in names)


def _conventions(s: Sentence, clues: Clues) -> Iterator[str]:
    cast, hints = clues.cast, " ".join(each.hint for each in s.errors)
    if re.search(r"# / ([-+] )?#", " ".join(s.shape)) and cast.unit and cast.attack:
        yield from [f"a 1/1 {cast.unit} has 1 {cast.attack} and 1 health"] * (not s.vocabulary.conventions.pairs)
    if "convention: has N" in hints:
        yield "has N means at least N"
    if "convention: have means" in hints and cast.unit:
        yield "have means in play"
    if "convention: 1-3" in hints:
        yield "1-3 means at random"
    if "convention: gain means" in hints:
        # A card's bonus has a sign, and what a player gains has none. Where the sheet has both, the designer is asked.
        asked = (each for each in clues.sentences if any("convention: gain means" in x.hint for x in each.errors))
        signs = {"+" in each.words for each in asked}
        yield from ["gain means this gains" if True in signs else "gain means you gain"] * (len(signs) == 1)


def _in_another_sense(s: Sentence, at: int, clues: Clues) -> Iterator[Guess]:
    """Of a word that the game knows, in a sentence that fails although it has no other."""
    words = s.vocabulary
    blocks = [getattr(each.arg, "block", None) for each in words.grammar.verbs.get(s.keys[at], ())]
    is_name = (
        not blocks
        and not s.precedes(at, r"$|:|,|\(|#(?! \w)")
        and s.keys[at : at + 1] in map(words.keys, words.templates)
    )
    yield from _libraries(s, at, clues)
    yield from usual_words(s, at, clues) if is_name else ()
    # A verb whose meaning is a gap may be used in more ways than were seen at first.
    # A keyword with nothing after it but how long it lasts is being given.
    if (is_name and not s.precedes(at, r"$|,|and|this (turn|round)|until")) or (
        blocks and all(x and any("gap:" in line.text for line in x.lines) for x in blocks)
    ):
        yield from verbs(s, at, clues)
    if at and s.is_capital(at) and not s.is_noun(at) and not s.is_unit(at):
        yield from (*counted(s, at, clues), *granted(s, at, clues))


_GUESSERS = (told, measures, usual_words, dying, _libraries, counted, granted, places, spellings, states, verbs, nouns)


def guesses_in(s: Sentence, clues: Clues) -> Iterator[Guess]:
    if s.block.span.file == DRAFTS:
        # A meaning that was taken from a reminder or the rulebook is not worth drafting more words for.
        # A column may have made a number of a word that the libraries have as a verb.
        verbs_too = [at for at, key in enumerate(s.keys) if s.errors and key == clues.cast.attack]
        yield from (guess for at in (*s.unknown, *verbs_too) for guess in _libraries(s, at, clues))
        return
    if paid := [at for at in s.unknown if is_price(s, at, clues)]:
        yield from (guess for at in paid for guess in prices(s, at, clues))
        return
    # "Cant attack" is no keyword, and the "Bow" of "Bow: ..." may be a cost.
    plain = [x for at in s.unknown[:1] if not at for x in usual_words(s, at, clues) if x.term.meaning == "can not"]
    plain += passives(s)
    if plain := plain or [x for at in s.unknown if not is_usual("costs", s.word(at)) for x in exhausting(s, at, clues)]:
        yield from plain
        return
    named = [*abilities(s, clues)]
    names = {word for guess in named for word in guess.term.word.lower().split()}
    yield from usual_phrases(s, clues)
    yield from abilities_with_costs(s)
    for at in s.unknown:
        if s.word(at) in names and s.words.index(s.word(at)) == at:
            # A keyword such as Fast means too many things to bring in a library by itself.
            belief = Belief.EVIDENT if named[0].term.sort == "label" else Belief.OFFERED
            found = _libraries(s, at, clues) if names == {s.word(at)} else ()
            yield from (Guess(each.term, min(each.belief, belief)) for each in found)
            continue
        guesses = [guess for guesser in _GUESSERS for guess in guesser(s, at, clues)]
        # If "knock out" is known for what it is, "knock" needs no meaning of its own.
        is_part = any(" " in each.term.word and each.belief == Belief.EVIDENT for each in guesses)
        yield from (x if " " in x.term.word or not is_part else Guess(x.term, Belief.OFFERED) for x in guesses)
    yield from named
    for way in _conventions(s, clues):
        yield Guess(Term(way.split(" means")[0], "text", f"convention: {way}"), Belief.EVIDENT)
    if s.errors and not s.unknown and not named:
        yield Guess(TERSE)
    for at in range(len(s.words)):
        yield from (*tokens(s, at), *families(s, at, clues))
        yield from _in_another_sense(s, at, clues) if s.errors and not s.unknown and not named else ()
