"""Reword a clause by table talk until the game's grammar reads it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain
from typing import TypeVar

from ....compiler.model import ir
from ....compiler.model.program import GAME
from ....compiler.model.trees import contains, find, steps
from ....dsl.words import third_person
from ..phrasing import VITAL
from .frames import fitted
from .patterns import (
    Pattern,
    Thing,
    Words,
    common_talk,
    is_word,
    key,
    loosened,
    rewordings,
    split_at,
    things_in,
    word_at,
)
from .said import IN_PLAY, SOMEWHERE, Answered, Deed, Fact, Put, Said, UnreadError, spoken_of
from .story import Story

_T = TypeVar("_T")
_AIMING = ("on", "at", "against", "targeting")
_DOINGS = "cost deal do give draw kill hit hurt pay destroy finish stack"
_MOST_TRIED, _DEEPEST = 1500, 9
TELLING, ASKING = ("surely", "told", "clause"), ("asked", "question")


class Listener(Story):
    """A story that is told in words."""

    # The game's word for health, if that is what the question goes on to ask about.
    vitality: Words = ()
    is_asking = False
    _tried = 0
    # The wordings that led to the one being read, so that table talk cannot go round in a circle.
    _path: tuple[Words, ...] = ()
    _open: tuple[tuple[Words, Sequence[str]], ...] = ()
    _failed: set[Words] = set()  # noqa: RUF012 - each search has its own

    def search(self, words: Words, sections: Sequence[str], read: Callable[[Words], _T | None]) -> _T | None:
        """The first rewording that can be read. The game's talk goes before all else, and so does the first section."""
        if len(self._open) > _DEEPEST or (words, sections) in self._open:
            return None
        outer = self._open, self._failed, self._tried
        self._open, self._failed, self._tried = (*self._open, (words, sections)), set(), 0
        try:
            return self._search(words, sections, read, ())
        finally:
            self._open, self._failed, self._tried = outer[0], outer[1], (outer[2] + self._tried) * bool(outer[0])

    def _search(
        self, words: Words, sections: Sequence[str], read: Callable[[Words], _T | None], path: tuple[Words, ...]
    ) -> _T | None:
        self._tried += 1
        here = tuple(key(word) or word for word in words)
        if not words or self._tried > _MOST_TRIED or len(path) > _DEEPEST or path.count(here) > 1:
            return None
        if here in self._failed:
            return None
        found = self._reworded(words, sections, read, path, here)
        self._failed |= {here} if found is None and here not in path else set()
        return found

    def _reworded(
        self,
        words: Words,
        sections: Sequence[str],
        read: Callable[[Words], _T | None],
        path: tuple[Words, ...],
        here: Words,
    ) -> _T | None:
        def first(options: Iterable[Words]) -> _T | None:
            found = (self._search(each, sections, read, (*path, here)) for each in options)
            return next((each for each in found if each is not None), None)

        def reworded(patterns: Iterable[Pattern]) -> list[Words]:
            found = dict.fromkeys(rewordings(patterns, words, self.tongue.ends))
            # Only what is told can be several clauses.
            return [each for each in found if sections == TELLING or ";" not in each]

        talk = common_talk()
        if ";" in words:
            return self._all(split_at(words, ";"), (*path, here))  # type: ignore[return-value]
        if (filled := self._filled(words)) != words:
            return first([filled]) if filled else None
        # A verb's header may have a pronoun of its own, as "applies its aura" does.
        pronouns = (at + 1 for at, word in enumerate(words) if is_word(word, "it", "its", "them"))
        if at := next((at for at in pronouns if words[at - 1 : at + 1] not in self.tongue.pairs), 0):
            patterns = chain(self.tongue.talk, *(talk[name] for name in sections))
            literal = (each for each in patterns if {"it", "its", "them"} & each.words)
            if (meant := first(reworded(literal))) is not None:
                return meant
            is_time = is_word(words[0], "it") and key(words[-1]) in map(key, self.tongue.program.periods)
            if not is_time or "this" in words:
                return self._pronoun(words, at - 1, lambda each: first([each]))
        own = [] if here in path else reworded(self.tongue.talk)
        # A line that is meant for a part of a question may happen to fit the whole.
        if own and ((meant := first(own)) is not None or sections != ASKING):
            return meant
        if here not in path and (own := reworded(talk[sections[0]])):
            return first(own)
        self._path = (*path, here)
        if (direct := read(words)) is not None or here in path:
            return direct
        common = (each for name in sections[1:] for each in reworded(talk[name]))
        frames = fitted(words, self.tongue, self.cast) if sections == TELLING else ()
        return first(chain(common, frames, loosened(talk["loosely"], words, self.tongue.ends)))

    def _pronoun(self, words: Words, at: int, read: Callable[[Words], _T | None]) -> _T | None:
        """It is the one thing that fits, of the latest clauses that have any."""
        word, own, last = word_at(words, at).lower(), things_in(words), self.stages[-1].deed if self.stages else None
        verb = words[at + 1] if words[at + 1 :] else ""
        is_own = word == "its" and at == 2 and own[:1] == [words[0]] and not own[0].is_person
        if is_own and is_word(words[1], "keep", "lose", "take", "use", "have"):
            return read((*words[:at], words[0], "'s", *words[at + 1 :]))
        played = [each for each in last.roles.values() if not each.is_person][:1] if last else []
        # A card that has been played and is gone may have done something, but nothing more happens to it.
        is_doer = is_word(verb, *_DOINGS.split()) or words[at - 1 :] == ("with", "it")
        is_replayed = not verb and is_word(words[at - 1], "play", "cast", "use", "afford", "trash")
        gone = [each for stage in self.stages for each in stage.deed.roles.values() if self.is_fleeting(each)]
        gone = [] if is_doer or is_replayed or is_word(verb, "be") else gone
        latest = [each for each in reversed(self.heard) if any(not it.is_person for it in things_in(each))]
        # A question looks back over more than the last clause, and must not take the nearer of two for the likelier.
        latest[:2] = [sum(latest[:2], ())] if self.is_asking else latest[:2]
        for heard in (tuple(played) * is_doer, words[:at], *latest):
            alike = things_in(each for each in heard if isinstance(each, tuple) and len({it.kind for it in each}) == 1)
            # One of a list is not "it", if anything else could be.
            single = [
                each for each in heard if isinstance(each, Thing) and not each.is_person and each not in (*own, *gone)
            ]
            alike = [each for each in things_in(heard) if each not in single] if single else alike
            others = (*own, *gone, *alike * (word != "them"))
            things = [each for each in things_in(heard) if not each.is_person and each not in others]
            if word == "them":
                if things[1:]:
                    return read((*words[:at], tuple(things), *words[at + 1 :]))
                continue
            tried = {each: (*words[:at], each, *["'s"] * (word == "its"), *words[at + 1 :]) for each in things}
            if found := {each: meant for each, option in tried.items() if (meant := read(option)) is not None}:
                likeliest = self._likeliest([*found], heard)
                return found[likeliest] if likeliest else None
        standard = [each for each in self.cast.things if each.is_standard and each.kind.is_card][:1]
        return read((*words[:at], *standard, *words[at + 1 :])) if standard and word == "it" else None

    def _likeliest(self, things: list[Thing], heard: Words) -> Thing | None:
        """What the last deed was aimed at, or all that it was done with; or after "my Cub has a Collar", the Cub."""
        last = self.stages[-1].deed if self.stages else None
        involved = [each for each in things if last and each in last.roles.values()]
        is_sole = len(involved) == 1 and last and not any(each.effect != ir.NOTHING for each in involved[0].kind.parts)
        holder = things_in(heard[:1]) if is_word(word_at(heard, 1), "have", "wear", "carry", "be") else []
        ranked = (last and last.aim, *involved[: bool(is_sole)], *holder, *things[: len(things) == 1])
        return next((each for each in ranked if each in things), None)

    def _filled(self, words: Words) -> Words | None:
        """With the words that only table talk uses put in: "someone", "X's owner", "units"."""
        for at, word in enumerate(words):
            found: Words | None = None
            if word == "anyone_alike":
                found = () if self.cast.persons[1:] else ("someone",)
            elif word == "someone":
                found = tuple(filter(None, [self.actor()]))
            elif word == "owner" and words[at - 1 : at] == ("'s",) and (things := things_in(words[at - 2 : at - 1])):
                owner = things[0].owner or self._side(things[0], words)
                return (*words[: at - 2], owner, *words[at + 1 :]) if owner else None
            elif words[at : at + 2] == ("the", "opponent"):
                other = self.cast.other_than(next(iter(things_in(words[:1])), self.actor()))
                return (*words[:at], other, *words[at + 2 :]) if other else None
            elif standard := [each for each in self.cast.things if each.is_standard and self._names(each, words, at)]:
                return (*words[:at], standard[0], *words[at + len(standard[0].name.split()) :])
            elif word == "rival" and (things := things_in(words)):
                side = things[-1] if things[-1].is_person else things[-1].owner or self.cast.other_than(self.actor())
                found = tuple(filter(None, [self.cast.other_than(side)]))
            elif (
                word == "the"
                and word_at(words, end := max(self.tongue.ends("adjective", words, at + 1), default=-1)) == "1"
            ):
                # "The stunned one".
                fits = [it.words[0] for it in self.facts if it.words[1:] == ("is", *words[at + 1 : end])]
                return (*words[:at], *fits, *words[end + 1 :]) if len(fits) == 1 else None
            elif word == "that_number":
                # "My power is 1. What is it now?"
                told = [
                    it.words[:-2] for it in self.facts if it.words[-2:-1] == ("is",) and str(it.words[-1]).isdecimal()
                ]
                is_sole = len(told) == 1 and not any(stage.deed.aim for stage in self.stages)
                found = told[0] if is_sole and any(it[:2] == told[0][:2] for it in self.heard) else ()
            elif word == "whichever" and (kind := self.tongue.nouns.get((key(word_at(words, at + 1)),))):
                thing = self.cast.whichever(kind.type, is_new_fine=True)
                return (*words[:at], thing, *words[at + 2 :]) if thing else None
            elif word == "those_units":
                spans = ((it, at) for it in self.heard[-1:] for at in range(len(it)))
                nouns = {it[at:end] for it, at in spans for end in self.tongue.ends("unit", it, at)}
                found = nouns.pop() if len(nouns) == 1 else ()
            elif word == "that_many":
                numbers = [it for stage in self.stages[-1:] for it in stage.deed.words if str(it).isdecimal()]
                found = (*numbers,) * (len(numbers) == 1)
            elif word == "less_one" and word_at(words, at - 1).isdecimal():
                return (*words[: at - 1], str(int(word_at(words, at - 1)) - 1), *words[at + 1 :])
            elif word == "noted":
                found = self.noted
            elif word == "those_before" and (things := things_in(words)):
                before = self.cast.things[: self.cast.things.index(things[-1]) + 1]
                rest = words[at + 1 : words.index("as")]
                alike = tuple(it for it in before if not it.is_person and self.tongue.meaning("fact", (it, *rest)))
                return (alike, *rest) if alike else None
            elif word == "vitality":
                found = self.vitality
            elif word == "holder":
                found = self._holder(words[words.index("some") + 1 :])
            elif word in ("units", "holdings"):
                found = self._units(self._holdings(words) if word == "holdings" else self.heard, word == "holdings")
            if found is not None:
                return (*words[:at], *found, *words[at + 1 :]) if found else None
        return words

    @staticmethod
    def _names(thing: Thing, words: Words, at: int) -> bool:
        return words[at : at + len(name := tuple(thing.name.split()))] == name

    def _side(self, thing: Thing, words: Words) -> Thing | None:
        """Whose a thing is taken to be that acts on another's."""
        others = [each if each.is_person else each.owner for each in things_in(words) if each is not thing]
        theirs = next(filter(None, others), None)
        return self.cast.other_than(theirs) if theirs and not self.is_fleeting(thing) else self.actor()

    def _holder(self, unit: Words) -> Words:
        """Whose amount is asked for: the one that was said to have some, or else the only one that could."""
        keys = {*map(key, unit)}
        told = {each for fact in self.facts if keys <= {*map(key, fact.words)} for each in things_in(fact.words[:1])}
        able = [each for each in self.cast.things if self.tongue.meaning("amount", (each, "'s", *unit)) is not None]
        is_mine = not told and all(each.is_person for each in able) and len(self.cast.persons) < 2
        return (*told,) if len(told) == 1 else tuple(filter(None, [self.actor()])) * (is_mine or not able)

    def _holdings(self, words: Words) -> list[Words]:
        """A counter that someone has some of is likelier to be meant than one that they lack, or than a number."""
        facts = [each for each in self.facts if things_in(each.words[:1]) == things_in(words)[:1]]

        def is_held(fact: Fact) -> bool:
            attributes = (self.tongue.program.attributes.get(each.name) for each in find(ir.Setup, fact.effect))
            kept = (
                each.sort == "counter" or (is_word(each.name, *VITAL) and "has" in fact.words)
                for each in attributes
                if each
            )
            return "no" not in fact.words and (any(kept) or contains(fact.effect, ir.Place))

        return [each.words for each in [*filter(is_held, facts)] or facts]

    def _units(self, clauses: list[Words], are_held: bool) -> Words:
        """The noun that a bare number leaves out: the last one said, or the only one that anyone has."""
        found = []
        for words in clauses:
            for at in (at + 1 for at, word in enumerate(words) if word == "no" or word_at([word], 0).isdecimal()):
                ends = [*self.tongue.ends("unit", words, at)]
                found.append(words[at : ends[0]] if ends else words[at : at + 1])
        return () if not found or (are_held and len({tuple(map(key, each)) for each in found}) > 1) else found[-1]

    def read(self, words: Words) -> list[Said] | None:
        return self.search(words, TELLING, self.direct)

    def direct(self, words: Words) -> list[Said] | None:
        tongue, first = self.tongue, words[0]
        if words == ("nothing",):
            return []
        if first in ("rolling", "choosing", "declining", "intending", "noting", "opening") and not any(
            isinstance(each, tuple) for each in words
        ):
            return [Answered(str(first), words[1:])]
        if first == "provided":
            return None if tongue.meaning("condition", words[1:]) is None else [Answered("provided", words[1:])]
        if first == "printed":
            told = self._search(words[1:], TELLING, self.direct, self._path) or []
            return [told[0]._replace(is_printed=True)] if len(told) == 1 and isinstance(told[0], Fact) else None
        if first == "seating":
            return [Answered("seating", words[1:])] if words[1:] in [(each,) for each in "123456"] else None
        if words[-1] == "times" and (count := word_at(words, len(words) - 2)) in (*"23456",):
            return self._all([words[:-2]] * int(count), self._path)
        if at := next((at + 1 for at, word in enumerate(words) if isinstance(word, tuple)), 0):
            members = ((*words[: at - 1], each, *words[at:]) for each in things_in(words[at - 1 : at]))
            return self._all(members, self._path)
        if first in ("not", "thereby"):
            inner = self._search(words[1:], TELLING, self.direct, self._path)
            if not inner or not isinstance(last := inner[-1], Deed):
                return None
            # "I do not use 2 shields" might leave it open whether I use 1.
            if first == "not" and any(word_at(words, at).isdecimal() for at in range(len(words))):
                return None
            return [last._replace(denied=first == "not", entailed=True)]
        if words[-2:] == ("is", "bare"):
            # The game's grammar would count the cards that are still to be played.
            place = tongue.meaning("fact", (*words[:-1], "empty"))
            return place and [Fact((), place)]
        if isinstance(first, Thing) and is_word(word_at(words, 1), "have") and self._is_printed(first, words[2:]):
            return []
        if put := self._put(words):
            return [put]
        verb = next((at for at, word in enumerate(words) if at and tongue.is_verb(word)), 0)
        if not verb or "some" in words:
            return None
        stating = next((at for at, word in enumerate(words) if is_word(word, "be", "have")), 0)
        if stating and (stating == verb or "'s" in words[:stating] or not things_in(words[:1])):
            words = (*words[:stating], "is" if is_word(words[stating], "be") else "has", *words[stating + 1 :])
            # To have a thing is for it to be somewhere, which table talk says.
            if words[stating] == "has" and spoken_of(words[stating:]):
                return None
            effect = tongue.meaning("fact", words)
            if effect is None or contains(effect, ir.History) or self._makes_things(effect, words):
                return None
            return [Fact(words, effect)]
        # To get revived is to revive, with all that the game has come of it, and not only to have a status.
        if is_word(words[verb], "become", "get") and len(words) == 3 and tongue.is_verb(words[2]):
            return [deed] if (deed := self.deed((first, words[2]), 1) or self.deed(words, verb)) else None
        deed = self.deed(words, verb)
        return deed and [deed]

    def _all(self, clauses: Iterable[Words], path: tuple[Words, ...]) -> list[Said] | None:
        found = [self._search(each, TELLING, self.direct, path) for each in clauses]
        return None if None in found else [said for each in found for said in each or ()]

    @staticmethod
    def _makes_things(effect: ir.Effect, words: Words) -> bool:
        """The game's grammar may take the name "Mob" for the kind, and bring in one more."""
        named = [each.value for each in find(ir.Const, effect)]
        is_made = any(each.op == "create" and isinstance(each.items, ir.Const) for each in find(ir.Setup, effect))
        return is_made or any((each.name,) not in named for each in things_in(words))

    def _is_printed(self, thing: Thing, keyword: Words) -> bool:
        labels = (label for part in self.tongue.text_of(thing.kind) for label in part.labels)
        return tuple(map(key, keyword)) in map(self.tongue.keys, labels)

    def _put(self, words: Words) -> Put | None:
        match words:
            case (Thing(is_person=True) as holder, str(verb), Thing(is_person=False) as thing) if is_word(verb, "have"):
                return Put(thing, holder, SOMEWHERE) if self.resting_zone(thing) else None
            case (Thing(is_person=False) as thing, "is", "only"):
                # To say where it is says that nothing else is there.
                resting = self.resting_zone(thing) if thing.owner else None
                return Put(thing, thing.owner, resting.name if resting else IN_PLAY)
            case (Thing(is_person=False) as thing, "is", "in", "play"):
                return Put(thing, None, IN_PLAY)
            case (Thing(is_person=False) as thing, "is", "in" | "atop" as where, *place):
                owners = things_in(place[:1]) if place[1:2] == ["'s"] else []
                place = place[2:] if owners else place[is_word(place[0], "the", "a") :] if place else place
                said = tuple(map(key, place))
                holders = frozenset(each.kind.id for each in owners or self.cast.persons) | GAME
                names = {each.name for each in self.tongue.zones_for(thing.kind, holders)}
                # "The display" is the one display that could hold it.
                fits = [each for each in names if self.tongue.keys(each) == said]
                fits = fits or [each for each in names if self.tongue.keys(each)[-1:] == said]
                if len(fits) == 1:
                    return Put(thing, next(iter(owners), None), fits[0], where == "atop")
        return None

    def deed(self, words: Words, verb: int) -> Deed | None:
        tongue = self.tongue
        base = tongue.verbs[key(words[verb])]
        words = (*words[:verb], base if is_word(words[verb - 1], "players") else third_person(base), *words[verb + 1 :])
        aim = None
        if (effect := tongue.meaning("sentence", words)) is None:
            if len(words) < 4 or words[-2] not in _AIMING or not isinstance(target := words[-1], Thing):
                return None
            aim = target
            words, effect = words[:-2], tongue.meaning("sentence", words[:-2])
            if effect is None or all(each.is_person for each in things_in(words[verb:])):
                return None
        acts = find(ir.Act, effect)
        if not acts:
            return Deed(words, effect, None, {}) if all(isinstance(each, ir.Edge) for each in steps(effect)) else None
        if acts[1:] or contains(effect, ir.Lasting, ir.Attempt, ir.If):
            return None
        routine, named = tongue.program.routines[acts[0].routine], {(each.name,): each for each in things_in(words)}
        args = zip(routine.roles, acts[0].args, strict=False)
        roles = {role.name: named[arg.value] for role, arg in args if isinstance(arg, ir.Const) and arg.value in named}
        if routine.sort == "action" and not {*spoken_of(words)} <= {*roles.values()}:
            return None
        texts = tongue.reached(*(part for thing in roles.values() for part in thing.kind.parts))
        return Deed(words, effect, routine, roles, aim, is_picked=bool(find(ir.Pick, *texts) or find(ir.Share, *texts)))

    def tell(self, options: Iterable[Words], is_past: bool = False, is_late: bool = False) -> None:
        """Takes in the first of a clause's options that can be read."""
        words, found = next(((each, said) for each in options if (said := self.read(each)) is not None), ((), None))
        if found is None:
            raise UnreadError
        # In "I cast Spark and it hits Ben", the card is not played again.
        played = {
            stage.deed.words[1:3]
            for stage in self.stages
            if any(map(self.is_fleeting, things_in(stage.deed.words[2:3])))
        }
        is_by_card = words[0] == "it" or any(not each.is_person for each in things_in(words[:1]))
        if is_by_card and any(isinstance(each, Deed) and each.words[1:3] in played for each in found):
            raise UnreadError
        self.heard.append(words)
        for each in found:
            is_choice = (
                each.field in ("choosing", "declining")
                if isinstance(each, Answered)
                else isinstance(each, Deed) and each.denied
            )
            if is_choice and (self.intended or self.rolls):
                self.imply_deed()
            self.take(each, is_past, is_late)

    def imply_deed(self) -> None:
        """ "It needs 3 and I rolled 2" is about an attack that has been made."""
        with suppress(UnreadError):
            if not self.stages:
                self.tell([self.intended or ("someone", "attacks", "it")])
