"""Fit a clause to one of the game's own verbs by the kinds of its things, whatever small words join them.

"I Endure a debuff" fits `{character} uses Endure on {effect}`, and "I attack" fits `{villager} attacks {minion}`.
"""

from __future__ import annotations

from collections.abc import Iterator

from ....compiler.model.program import NUMBER, Routine
from .cast import Cast
from .patterns import Thing, Word, Words, is_word, key, word_at
from .tongue import Tongue

# Before the name of an action, these verbs all say only that it is done.
_LIGHT = ("use", "make", "do", "perform", "play", "cast", "activate", "try", "pop", "attempt")
_ARTICLES = ("a", "an", "the", "and")
# What each word before a thing can stand for in a verb's header. "" is no word at all.
_LINKS = {
    "": ("", "on", "to"),
    "at": ("", "on", "against", "to"),
    "against": ("", "on", "against", "to"),
    "on": ("on", "against", "to"),
    "onto": ("on", "to"),
    "to": ("to",),
    "with": ("with",),
    "using": ("with",),
    "for": ("for",),
}


def fitted(words: Words, tongue: Tongue, cast: Cast) -> Iterator[Words]:
    if isinstance(subject := words[0], Thing) and words[1:]:
        for routine in tongue.program.routines.values():
            is_own = routine.wording[:1] == (0,) and subject.kind.id in routine.roles[0].type
            is_bidden = routine.sort == "procedure" and subject.is_person and isinstance(routine.wording[0], str)
            if (
                routine.block
                and (is_own or is_bidden)
                and (found := _fit(words, routine, tongue, cast))
                and found != words
            ):
                yield found


def _fit(words: Words, routine: Routine, tongue: Tongue, cast: Cast) -> Words | None:
    own = [each for each in routine.wording if isinstance(each, str) and each not in (*_ARTICLES, *_LINKS)]
    is_light = len(own) > 1 and routine.amount is None and is_word(own[0], "use", "make", "take")
    needed = {*map(key, own[is_light:])}
    rest = words[1 + (is_light and is_word(words[1], *_LIGHT, own[0])) :]
    units = {key(word) for role in routine.roles for word in role.unit.split()}
    heard, link = set[str](), ""
    slots: dict[int, Word] = {}
    for word in rest:
        # In "refill the villagers" the noun is part of the verb, and no one villager is meant.
        is_own = isinstance(word, Thing) and not word.kind.is_card and {*tongue.keys(word.kind.name)} <= needed
        if isinstance(word, Thing) and is_own:
            heard |= {*tongue.keys(word.kind.name)}
        elif isinstance(word, Thing) or word_at([word], 0).isdecimal():
            if not heard or (slot := _slot(routine, word, link, slots)) is None:
                return None
            slots[slot], link = word, ""
        elif word in _LINKS and not link:
            link = str(word)
        elif key(word) in needed | units:
            heard, link = heard | {key(word)}, ""
        elif word not in _ARTICLES:
            return None
    if link or not needed or not needed - units <= heard or not heard - units:
        return None
    wording = routine.wording[routine.wording[0] == 0 :]
    for at in (at for at in wording if isinstance(at, int) and at not in slots):
        if routine.roles[at].type == NUMBER or not (
            thing := cast.whichever(routine.roles[at].type, (words[0], *slots.values()))
        ):
            return None
        slots[at] = thing
    return (words[0], *(each if isinstance(each, str) else slots[each] for each in wording))


def _slot(routine: Routine, word: Word, link: str, taken: dict[int, Word]) -> int | None:
    """The one role that it could fill."""
    fits = []
    for at, slot in enumerate(routine.wording):
        if isinstance(slot, int) and at and slot not in taken:
            before = routine.wording[at - 1]
            its = before if before in _LINKS else ""
            if isinstance(word, Thing):
                fits += [slot] * (word.kind.id in routine.roles[slot].type and its in _LINKS[link])
            else:
                fits += [slot] * (routine.roles[slot].type == NUMBER and link in ("", "for") and its in ("", "for"))
    return fits[0] if len(fits) == 1 else None
