"""Put into words a way in which a card took part, from the card's side: "attacks", "attacked", "added to the roll"."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile

from ...compiler.english.phrases import PREPOSITIONS
from ...compiler.model.program import NUMBER, Program, Routine
from ...dsl.words import Lexicon, stem
from ...runtime.play.uses import NO_SLOT, Way

_Wording = Sequence[str | int]
_PARTICLES = "out", "up", "down", "off", "away", "back"


def _participle(verb: str, lexicon: Lexicon) -> str:
    forms = lexicon.past_forms(verb)[1]
    # Only a short verb doubles its last letter.
    return forms[-1] if len(re.findall("[aeiou]+", verb)) == 1 else forms[0]


def _up_to_a_slot(wording: _Wording) -> list[str]:
    """With no word left hanging before that slot."""
    words = [*map(str, takewhile(lambda each: isinstance(each, str), wording))]
    is_hanging = 0 < len(words) < len(wording) and stem(words[-1]) in PREPOSITIONS
    return words[:-1] if is_hanging else words


def _phrase(routine: Routine, slot: int, lexicon: Lexicon) -> list[str]:
    wording = [each for each in routine.wording if isinstance(each, str) or routine.roles[each].type != NUMBER]
    place, verb = wording.index(slot), int(routine.subject is not None)
    before, after = wording[verb + 1 : place], _up_to_a_slot(wording[place + 1 :])
    if place == 0:
        return ["its", *after[1:]] if after[:1] == ["'s"] else after
    named = [each if isinstance(each, str) else routine.roles[each].name for each in wording[:place]]
    if not isinstance(word := wording[verb], str) or word.lower() in ("is", "has", "can", "'s", "the", "a"):
        return [*named, "it", *after]
    done = _participle(word, lexicon)
    if all(isinstance(each, str) for each in before) and len(before) < 2:
        return [done, *named[verb + 1 :], *after]
    *thing, link = named[verb + 1 :]
    if isinstance(before[0], str) and stem(before[0]) in {*PREPOSITIONS, *_PARTICLES}:
        return [done, *thing, link, "it"]
    return [*thing, done, link, "it"] if stem(link) in PREPOSITIONS else [*thing, link, done, "to it"]


def worded(way: Way, program: Program, lexicon: Lexicon) -> str:
    if way.slot == NO_SLOT:
        return way.name
    return " ".join(_phrase(program.routines[way.name], way.slot, lexicon)) or way.name
