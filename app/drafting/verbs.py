"""Guess a verb, and its slots from what follows it. What it does is a gap, unless the rulebook can be read."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import permutations

from ...dsl.words import add_s, drop_s, ends_in_s, ing_forms
from .clues import Belief, Clues, Guess
from .sentences import DETERMINERS, Sentence
from .terms import Term, declaration
from .usual import is_usual, usual

_OPENING = r"^|:|then|may|can|you|must|[-–—;]|they|\[\w+\]"
_OBJECT = "|".join(("#", *sorted(DETERMINERS)))
_ENDS = r",|;|:|then|if|unless|until|instead|\(|equal|twice|at|for each|(this|next) turn"
_ARGUMENTS = ("to", "on", "onto", "into", "from", "for", "with")
_PARTICLES = ("back", "up", "out", "away")
# Within a trigger or a test, and before its comma.
_WATCHED = r"(when|whenever|after|if|before|while|time)(?! you do)( [^,:–—-]*)?"


def _clause_end(s: Sentence, start: int) -> int:
    def is_verb(at: int) -> bool:
        return s.word(at) not in DETERMINERS and (s.keys[at] in s.vocabulary.grammar.verbs or at in s.unknown)

    size = len(s.words)
    joints = (at for at in range(start, size - 1) if s.word(at) in ("and", "or", "to") and is_verb(at + 1))
    return min((*joints, *(at for at in range(start, size) if s.precedes(at - 1, _ENDS)), size))


def _slot(s: Sentence, verb: str, start: int, end: int, earlier: str, clues: Clues) -> str:
    cast, shape = clues.cast, s.shape[start:end]
    if (
        shape[0] == "#"
        and (not shape[1:] or s.is_unit(start + 1) or s.precedes(start, "turns?|rounds?"))
        and not shape[2:]
    ):
        return " ".join(["{M: number}" if "{N:" in earlier else "{N: number}", *s.words[start + 1 : end]])
    if "/" in shape[:4] and cast.unit:
        return f"{{{cast.unit}: new {cast.unit}}}"
    # "Equip an Ember Axe": a card that is named would not be found in play, and so the gap would never be reached.
    names = (s.vocabulary.nouns.get(s.keys[at:end]) for at in (start, start + (shape[0] in ("a", "an", "#"))))
    if not earlier and any(each and each.proper for each in names):
        return f"{{target: new {cast.card}}}"
    zones = map(s.vocabulary.keys, clues.compiled.program.zones)
    if earlier and any(s.keys[start:end][-len(keys) :] == keys for keys in zones):
        return "{pile: zone}"
    # Every use of the verb is to fit the one slot.
    others = (
        [("THING" if each in x.unknown else x.shape[each]) for each in range(at + 1, _clause_end(x, at + 1))]
        for x, at in clues.uses(verb)
    )
    is_card = "CARD" in shape and all({"PLAYER", "THING"}.isdisjoint(each) for each in (shape, *others))
    return f"{{{'other' if '{target' in earlier else 'target'}: {f'{cast.player} or ' * (not is_card)}{cast.card}}}"


def shapes(s: Sentence, at: int, clues: Clues) -> list[str]:
    """A preposition may start another slot, or belong to the last, as "from your deck" does."""
    end, found = _clause_end(s, at + 1), []
    breaks = [
        each
        for each in range(at + 1, end - 1)
        # "A unit from your discard pile" is one slot, or the unit would be looked for in play.
        if (s.word(each) in _ARGUMENTS and not (s.word(each) == "from" and s.follows(each, "CARD")))
        or (each == at + 1 and s.word(each) in _PARTICLES)
    ]
    for cuts in (breaks[:1] if breaks[:1] == [at + 1] or s.is_number(at + 1) else [], breaks[:1], breaks[:2]):
        parts: list[str] = []
        for start, stop in zip([at, *cuts], [*cuts, end], strict=True):
            slot = [_slot(s, s.word(at), start + 1, stop, " ".join(parts), clues)] if stop > start + 1 else []
            parts += [s.word(start), *slot] if start > at else slot
        found.append(" ".join([f"{{{clues.cast.player}}}", add_s(drop_s(s.word(at))), *parts]))
    # With no meaning, how long it lasts can only be more of its words.
    lasting = s.precedes(end - 1, r"(until|this turn|next turn)[a-z' ]*?(?=$| ,| then| and)")
    return [*dict.fromkeys((*found, *(f"{each} {lasting[0]}" for each in found[:1] if lasting)))][
        :: -1 if lasting else 1
    ]


def _state(verb: str, clues: Clues) -> str:
    """Its participle, if cards use that as an adjective."""
    forms = (*clues.compiled.words.lexicon.past_forms(verb)[1], *ing_forms(verb))
    forms = (*(each for each in forms if not re.fullmatch(usual()["synonyms"]["attached"], each)),)
    uses = ((form, s, at) for form in forms for s, at in clues.uses(form) if not s.follows(at, "when(ever)? [^,]*is"))
    return next((form for form, s, at in uses if s.is_noun(at + 1) or s.follows(at, "is|are|already|was")), "")


def _meanings(verb: str, shape: str, clues: Clues) -> Iterator[Term]:
    cast, entry = clues.cast, re.sub(r"\bX\b", "N", clues.book.meaning(verb))
    if f"new {cast.unit}" in shape and shape.count("{") == 2 and clues.knows("play area") and is_usual("makes", verb):
        yield Term(verb, "verb", f"Put the {cast.unit} into the {cast.player}'s play area.", shape)
    if verb == "fight" and shape == f"{{{cast.card}}} fights {{target: {cast.card}}}" and cast.attack and not entry:
        blows = (
            f"    The {x} deals damage equal to the {x}'s power to the {y}."
            for x, y in permutations((cast.card, "target"))
        )
        yield Term(verb, "verb", "\n".join(("At the same time:", *blows)), shape)
    if entry and "{target" not in shape and ("{N:" in shape) == bool(re.search(r"\bN\b", entry)):
        yield Term(verb, "verb", entry[0].upper() + entry[1:], shape)
    if "{target" in shape and (state := _state(verb, clues)):
        meaning = f'The target becomes {state}.\ngap: "say what it does to be {state}"'
        status = f"extend kind {cast.player}:\n    status {state}\n" * (f"{cast.player} or" in shape)
        both = (declaration(each, cast) for each in (Term(state, "status"), Term(verb, "verb", meaning, shape)))
        yield Term(verb, "text", status + "\n".join(both))
    yield Term(verb, "verb", "", shape)


def verbs(s: Sentence, at: int, clues: Clues) -> Iterator[Guess]:
    if re.search("[^e]ed$", s.word(at)) and len(s.word(at)) > 5:
        return
    is_third = ends_in_s(s.word(at)) and s.follows(at, "this|it|CARD|PLAYER|THING")
    opens = s.follows(at, _OPENING) and s.precedes(at, "|".join(("$", ",", "CARD", _OBJECT, *_ARGUMENTS, *_PARTICLES)))
    if s.tokens[at].sort != "word" or not (
        is_third or opens or (s.follows(at, ",|and|or|to") and s.precedes(at, _OBJECT))
    ):
        return
    # An event that nothing causes would leave its triggers idle, in silence.
    is_idle = s.follows(at, _WATCHED)
    # Its slots cannot be told until the words after it are known.
    is_early = any(at < each < _clause_end(s, at + 1) for each in s.unknown)
    # A game's own phrase would take the place of the idiom that other cards use.
    is_idiom = at in s.unknown and any(each.passes for each, _ in clues.uses(s.word(at)))
    belief = Belief.OFFERED if is_idle or is_early or is_idiom else Belief.LIKELY
    player, doer = (f"{{{each}}}" for each in (clues.cast.player, clues.cast.card))
    for shape in shapes(s, at, clues):
        # What such a verb is done to is not in play, so its gap would never be reached.
        if is_usual("fetches", drop_s(s.word(at))) and "new " not in shape:
            continue
        shape = shape.replace(player, doer, 1) if is_third and not s.follows(at, "PLAYER") else shape
        yield from (Guess(term, belief) for term in _meanings(drop_s(s.word(at)), shape, clues))
