"""Guess keywords and labels: words that stand alone, that are given to a card, or that come before a colon."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

from ...compiler.english.phrases import PREPOSITIONS
from ...dsl.syntax import spell
from ...dsl.words import ends_in_s
from .clues import Belief, Clues, Guess
from .keywords import meanings
from .sentences import DETERMINERS, Sentence
from .terms import ON_PLAY, Term
from .usual import is_usual, timing_of, usual

_NO_NAME = DETERMINERS | PREPOSITIONS | {"not", "can", "only", "then", "and", "or", "is", "if", "may", "instead"}
_NO_NAME |= {
    "when",
    "whenever",
    "after",
    "while",
    "once",
    "unless",
    "i",
    "me",
    "my",
    "gains",
    "gets",
    "has",
    "gives",
    "grants",
}
_NO_NAME |= {"otherwise", "else", "also", "next", "finally", "afterwards", "heads", "tails", "again", "but", "however"}
# What starts text that says for itself when it applies.
_TIMED = "when|whenever|at the|after|while|once"
_ALWAYS = r"if this|(this|it)( CARD)? (can|takes?|has|deals?|gets?)|(your|other|enemy|all) .*(get|have|cost|can)"
_DOUBLING = ("first", "double")
_GIVEN = r"has|have|gains?|regains?|gets?|with|without|loses?|gives? .*(it|them|this|control|CARD|THING)"
_MOST_WORDS = 3


def _named(s: Sentence, start: int, end: int, sort: str) -> Term | None:
    """If the words between look like a name that is not declared: "Swift", "Armor 1", "First Strike" or an icon."""
    counts = end - start > 1 and s.is_number(end - 1)
    sign = "+ " * (counts and end - start > 2 and s.word(end - 2) == "+")
    end -= counts + bool(sign)
    tokens, is_icon = s.tokens[start:end], end - start == 1 and start in s.unknown
    name = spell(tokens)[:1].upper() + spell(tokens)[1:]
    is_words = all(each.sort == "word" for each in tokens) and "#" not in s.shape[start:end]
    is_short = 0 < len(tokens) <= _MOST_WORDS or (sort == "label" and timing_of(name))
    is_new = all(s.vocabulary.keys(each) != s.vocabulary.keys(name) for each in s.vocabulary.templates)
    shape = name + f" {sign}{{N: number}}" * counts
    return Term(name, sort, "", shape) if (is_words or is_icon) and is_short and is_new else None


def _pieces(s: Sentence, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The items of a list, less their remarks in brackets."""
    depth, stop = 0, None
    for at in range(start, end + 1):
        depth += {"(": 1, ")": -1}.get(s.word(at), 0)
        stop = at if stop is None and s.word(at) == "(" and not s.precedes(at, r"# \)") else stop
        if at == end or (not depth and s.word(at) in (",", ";", "&", "|")):
            yield start, at if stop is None else stop
            start, stop = at + 1, None


def _alone(s: Sentence, start: int, end: int, clues: Clues) -> Iterator[Guess]:
    for first, last in _pieces(s, start, end):
        if s.word(first) in _NO_NAME or last - first > _MOST_WORDS + 1:
            return
        if (term := _named(s, first, last, "keyword")) is None:
            continue
        is_verb = s.keys[first] in s.vocabulary.grammar.verbs and s.word(first) not in _DOUBLING
        is_on_unit = clues.is_on_unit(s)
        is_titled = all(s.is_capital(at) or s.is_number(at) or s.word(at) == "+" for at in range(first, last))
        is_plain = _NO_NAME.isdisjoint(s.words[first:last]) and not ends_in_s(term.word) and is_on_unit and not is_verb
        # "Scan 2", on a card that does not stay in play, is something to do.
        is_deed = "{N" in term.shape and (is_verb or (clues.cast.unit and not is_on_unit))
        # "Immune to spells", "Protection from Fire".
        is_ward = is_on_unit and first in s.unknown and last - first == 3 and s.word(first + 1) in ("to", "from")
        if is_deed or not (is_titled or is_plain or is_ward):
            return
        yield from meanings(term, clues, Belief.EVIDENT)


def _happening(s: Sentence, start: int, end: int) -> str:
    """ "Any unit dies:" and "Kills a unit:" are triggers without their "when"."""
    verbs = s.vocabulary.grammar.verbs
    told = [at for at in range(start, end) if s.keys[at] in verbs and ends_in_s(s.word(at)) and s.shape[at].islower()]
    if not told or end - start < 2 or any(start <= at < end for at in s.unknown) or s.precedes(start - 1, _TIMED):
        return ""
    said = re.sub("^any ", "a ", spell(s.tokens[start:end]).lower())
    return f"Whenever {'this ' * (told[0] == start)}{said}, ..."


def _label(s: Sentence, start: int, end: int, clues: Clues) -> Iterator[Guess]:
    if (timing := _happening(s, start, end)) and not timing_of(name := spell(s.tokens[start:end])):
        yield Guess(Term(name, "label", timing, name), Belief.EVIDENT)
    if (term := _named(s, start, end, "label")) is None:
        return
    if any(is_usual(each, s.word(start)) for each in ("costs", "not labels")) and term.word.lower() != "each turn":
        return
    if not timing_of(term.word) and end - start > 1 and timing_of(s.word(end - 1)) and s.is_capital(end - 1):
        # "Taunt Battlecry: ..."
        yield from (*_alone(s, start, end - 1, clues), *_label(s, end - 1, end, clues))
        return
    entry = clues.book.meaning(term.word).lower().rstrip(".")
    timings = [timing for timing, pattern in usual()["told timings"].items() if re.fullmatch(pattern, entry)]
    common = timing_of(term.word) if "{N" not in term.shape and "if" not in entry.split() else None
    # One card's name for its own ability adds nothing to it.
    is_own = len({each.block for each, _ in clues.uses(term.word)}) == 1 and "{N" not in term.shape and not entry
    is_own = is_own and not is_usual("traps", term.word)
    timings += filter(None, [common])
    # Under a bare label, "Your units get +1/+1" would hold for as long as the unit stayed in play.
    if any(clues.is_on_unit(each) for each, _ in clues.uses(term.word)):
        timings = [x for each in timings for x in (*[ON_PLAY] * (each == "..."), each)]
    # On a card that stays, [Main] is an ability to use. On any other, it only says when the card may be played.
    kinds = {y for x, _ in clues.uses(term.word) if (card := clues.card_of(x)) for y in card.ancestors}
    stay = any(x == clues.cast.unit or is_usual(y, x) for x in kinds for y in ("lasting", "gear", "worn", "leaders"))
    timings += ["..."] * (term.word.lower() == "[main]" and not stay)
    if is_own and not common and s.precedes(end, _TIMED if s.word(end) == ":" else f"{_TIMED}|{_ALWAYS}"):
        timings.append("...")
    for timing in (*timings, ""):
        yield Guess(Term(term.word, "label", timing, term.shape), Belief.EVIDENT)


def _starts_text(s: Sentence, at: int) -> bool:
    """After a dash. In a sheet with no capitals, a word that is not known comes before it."""
    is_sign = s.is_number(at) and s.tokens[at].span.column == s.tokens[at - 1].span.end
    if s.dash == at - 1 and (timing_of(spell(s.tokens[: at - 1])) or _happening(s, 0, at - 1)):
        return True
    return s.is_capital(at) or (s.unknown[:1] == [0] and at == 2 < len(s.words) and not is_sign)


def abilities(s: Sentence, clues: Clues) -> Iterator[Guess]:
    dashes = (at for at in range(1, _MOST_WORDS + 1) if s.word(at) in ("-", "–", "—") and _starts_text(s, at + 1))
    # The libraries read an arrow as "to".
    arrows = (
        at for at in range(1, _MOST_WORDS) if spell(s.written[at : at + 1]) == "→" and s.word(at) and not s.is_number(0)
    )
    colon = s.words.index(":") if ":" in s.words else next(chain(dashes, arrows), None)
    # A keyword may come before a label in brackets.
    at = next((at for at in (1, 2) if s.word(at)[:1] == "[" and timing_of(s.word(at))), 0)
    if s.tokens[at].sort in ("brackets", "braces") and (s.is_capital(1) or s.word(1) == "+" or timing_of(s.word(at))):
        yield from (*(_alone(s, 0, at, clues) if at else ()), *_label(s, at, at + 1, clues))
    elif colon is not None:
        *keywords, (start, _) = _pieces(s, 0, colon)
        firsts = (first for first, _ in keywords)
        if not any(is_usual("costs", s.word(x)) or is_usual("not labels", s.word(x)) or s.is_number(x) for x in firsts):
            yield from _alone(s, 0, start - 1, clues) if keywords else ()
            yield from _label(s, start, colon, clues)
    elif s.block.sort == "card" and not s.precedes(0, r"[^(]*, (then|and|or)"):
        yield from _alone(s, 0, len(s.words), clues)


def passives(s: Sentence) -> Iterator[Guess]:
    """A label such as "Always" has no place for a keyword or a bare bonus, which say as much without it."""
    is_bare = s.word(1) == ":" and s.precedes(1, r"[-+].*|\S+( \S+)?( \(.*|$)")
    if is_bare and (s.word(0) == "equip" or (timing_of(s.word(0)) or "").startswith("While")):
        yield Guess(Term(s.word(0), "text", f"words:\n    {s.tokens[0].text}: adds nothing"), Belief.EVIDENT)


def granted(s: Sentence, at: int, clues: Clues) -> Iterator[Guess]:
    """ "Give it Flying", "a Wolf with Armor 1"."""
    end = at + 1 + (s.is_capital(at + 1) and s.word(at + 1).isalpha() and s.word(at + 1) not in _NO_NAME)
    at -= s.word(at - 1) in _DOUBLING
    end += s.is_number(end) and not s.is_unit(end + 1)
    is_given, is_listed = s.follows(at, _GIVEN), s.follows(at, rf"({_GIVEN}|^\+) .*(and|,|or)")
    is_over = s.precedes(end - 1, r"$|,|and|or(?! more)|until|this|while|\(|for|if|as|gets?|have|has|gains?|can")
    if (is_given or is_listed) and is_over and (term := _named(s, at, end, "keyword")):
        is_counted = any(each.follows(place, "(?<!/ )#") for each, place in clues.uses(term.word))
        belief = Belief.LIKELY if s.is_capital(at) or is_given or s.follows(at, r"# (\w+ )?and") else Belief.OFFERED
        yield from () if is_counted else meanings(term, clues, belief)
