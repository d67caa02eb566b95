"""The game's own words, inflected: a noun for a type, a unit after a number, a verb for its subject."""

from __future__ import annotations

import re
from functools import cached_property
from itertools import combinations

from ...dsl.words import Lexicon, add_s, drop_s, ends_in_s, listed, third_person
from ..model.builtins import PLACE
from ..model.program import EFFECT, FACES, GAME, GAME_ID, NUMBER, PART, Kind, Program, Type, event_id

_ENGINE_NOUNS = {NUMBER: "number", FACES: "roll", PART: "line of text", EFFECT: "effect", PLACE: "zone", GAME: "game"}
_IRREGULAR = {"be": ("is", "are"), "have": ("has", "have"), "do": ("does", "do"), "go": ("goes", "go")}
_PLAIN_NAME = re.compile(r"[^\W\d][\w' -]*")


def plural_of(noun: str) -> str:
    if noun.startswith(("line of", "copy of")):
        head, _, rest = noun.partition(" ")
        return f"{add_s(head)} {rest}"
    return noun if noun.endswith('"') else add_s(noun)


def name_of(kind: Kind) -> str:
    return f'"{kind.name}"' if kind.is_card and not _PLAIN_NAME.fullmatch(kind.name) else kind.name


class Nouns:
    def __init__(self, program: Program, lexicon: Lexicon | None = None) -> None:
        self.program, self.lexicon = program, lexicon or Lexicon()

    @cached_property
    def _kinds(self) -> list[Kind]:
        """Those that are neither cards nor the likes of "1/1 Boar", narrowest first."""
        kinds = (kind for kind in reversed(self.program.kinds.values()) if not kind.is_card and kind.id != GAME_ID)
        kinds = (kind for kind in kinds if not kind.name[0].isdigit())
        return sorted(kinds, key=lambda kind: len(kind.type))

    def has_kind(self, name: str) -> bool:
        return any(kind.name.lower() == name for kind in self._kinds)

    def noun(self, types: Type, plural: bool = False, within: Type | None = None) -> str:
        """The noun for just these types, among things that are known to be `within` those."""
        nouns = self._nouns(types, within or self.program.things)
        return listed(map(plural_of, nouns) if plural else nouns, "or")

    def _nouns(self, types: Type, within: Type) -> list[str]:
        kinds = self.program.kinds
        if types in _ENGINE_NOUNS:
            return [_ENGINE_NOUNS[types]]
        if types and all(each.startswith(event_id("")) for each in types):
            return ["occasion"]
        types, within = types - GAME, within - GAME
        if len(types) == 1 and (only := kinds.get(min(types))) and only.is_card:
            return [name_of(only)]
        if kind := next((kind for kind in self._kinds if kind.type & within == types), None):
            return [kind.name]
        if types >= within or not types:
            return ["thing"]
        tops = [kind for kind in kinds.values() if kind.id in types and types.isdisjoint(kind.parents)]
        if any(kind.is_card for kind in tops):
            for one, other in combinations((kind for kind in self._kinds if types <= kind.type), 2):
                if one.type & other.type & within == types:
                    return [f"{one.name} {other.name}"]
        return [*map(name_of, tops)]

    def common_noun(self, types: Type) -> str:
        """One noun that is true of them all."""
        if not types & self.program.things or (len(types) == 1 and min(types).startswith('"')):
            return self.noun(types)
        things = types & self.program.things
        return next((kind.name for kind in self._kinds if things <= kind.type), "thing")

    @cached_property
    def _uncounted(self) -> set[str]:
        """Numbers, and nouns that a header leaves without an -s after a number slot."""
        declared = (routine for routine in self.program.routines.values() if routine.block)
        numbers = {name for name, attribute in self.program.attributes.items() if attribute.sort == "number"}
        return numbers | {role.unit for routine in declared for role in routine.roles}

    def unit(self, unit: str, one: bool = False) -> str:
        """A noun that is counted takes an -s only if the game's own text gives it one."""
        head, _, last = unit.rpartition(" ")
        if not last or ends_in_s(last):
            return f"{head} {drop_s(last) if one else last}".strip()
        if unit in self._uncounted:
            return unit
        return f"{head} {add_s(last) if not one and add_s(last).lower() in self.program.spellings else last}".strip()

    def past(self, verb: str, participle: bool = False) -> str:
        forms = self.lexicon.past_forms(verb)[participle]
        # Only a short verb doubles its last letter.
        return forms[-1] if len(re.findall("[aeiou]+", verb)) == 1 else forms[0]

    def verb(self, verb: str, plural: bool, mood: str = "") -> str:
        """`mood` is "not", "past", "done", "tries", or a word such as "would" that goes before the verb."""
        base = "be" if verb == "are" else drop_s(verb)
        if mood in ("past", "done"):
            return "were" if base == "be" and plural and mood == "past" else self.past(base, mood == "done")
        if mood == "not" and base == "can":
            return "cannot"
        if mood == "not":
            return f"{self.verb(base, plural)} not" if base == "be" else f"{self.verb('do', plural)} not {base}"
        if mood:
            return f"{self.verb('try', plural)} to {base}" if mood == "tries" else f"{mood} {base}"
        return base if base == "can" else _IRREGULAR.get(base, (third_person(base), base))[plural]
