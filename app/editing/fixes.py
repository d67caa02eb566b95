"""Edits that do what a finding's hint says: reword some text, or add the line that settles a conflict or an idiom."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from ...compiler.core.points import POINTS
from ...compiler.declare.lexicon import CONVENTIONS
from ..output.results import Finding, Location

_SPELLING = re.compile(r"(?:Did you mean '|Use one spelling, or declare '.+ means )(.+)'(?:\?| under)")
_REWORDING = re.compile(r"(?:In (.+), )?change “(.+)” to “(.+)”")
_SETTLING = re.compile(r"(?:such as|the line): (order|override|prefer): (.+)")
_IDIOMS = {
    "has N means at least N": "“Has 2” means 2 or more",
    "has N means exactly N": "“Has 2” means exactly 2",
    "gain means this gains": "“Gain”, with nobody named, is about the card",
    "gain means you gain": "“Gain”, with nobody named, is about its player",
    "have means in play": "What you “have” is what you have in play",
    "have means in any zone": "What you “have” may be anywhere, such as in your deck",
    "1-3 means at random": "“1-3” is a number picked at random",
}


@dataclass(frozen=True)
class Fix:
    """Add the block `text`, or put `text` in the place of `wrong`. `says` is what that means, in plain words."""

    says: str
    text: str
    wrong: str = ""


def _at(place: Location, start: int, wrong: str) -> Location:
    return replace(place, column=start + 1, end_column=start + 1 + len(wrong))


def respelling(finding: Finding) -> tuple[Fix, Location] | None:
    """The fix, and just the letters that it is for."""
    better = _SPELLING.search(finding.hint)
    if not better or not finding.locations:
        return None
    place = finding.locations[0]
    marked = place.text[place.column - 1 : place.end_column - 1]
    # A finding may mark more than the word that it quotes.
    quoted = [word for word in re.findall(r"(?<!\w)'(.+?)'(?!\w)", finding.message) if word in marked]
    if not (wrong := quoted[0] if quoted else marked if " " not in marked else ""):
        return None
    word = better[1][0].upper() + better[1][1:] if wrong[0].isupper() and finding.code != "schema" else better[1]
    return Fix(f"Change '{wrong}' to '{word}'", word, wrong), _at(place, place.column - 1 + marked.rindex(wrong), wrong)


def rewordings(finding: Finding) -> Iterator[tuple[Fix, Location]]:
    """Every change to the text itself, each with the letters that it is for."""
    yield from filter(None, [respelling(finding)])
    for rule, old, new in _REWORDING.findall(finding.hint):
        places = (each for each in finding.locations if old in each.text and rule in ("", each.rule))
        for place in islice(places, 1):
            start = max(place.text.find(old, place.column - 1), place.text.index(old))
            for text in dict.fromkeys((new, re.sub("rounded down$", "rounded up", new))):
                yield Fix(f"Change “{old}” to “{text}”", text, old), _at(place, start, old)


def conventions(lines: Sequence[str]) -> list[Fix]:
    ways = (line.removeprefix("convention: ") for line in lines)
    return [Fix(_IDIOMS.get(way, way[0].upper() + way[1:]), f"convention: {way}") for way in ways]


def settlements(finding: Finding) -> Iterator[Fix]:
    """The hint gives one way round, and the designer may want the other."""
    yield from conventions([line for point in POINTS.values() for line in point.lines if line in finding.hint])
    topics = {way.partition(" means ")[0] for way in CONVENTIONS if f"'convention: {way}'" in finding.hint}
    yield from conventions([way for way in _IDIOMS if way.partition(" means ")[0] in topics])
    for kind in re.findall(r"Declare 'kind ([\w -]+) is a card'", finding.hint):
        yield Fix(f"“{kind}” is a kind of card", f"kind {kind} is a card")
    for one, other in re.findall(r"declare '(.+) means (.+)' under 'words:'", finding.hint):
        yield Fix(f"“{one}” is another name for “{other}”", f"words: {one} means {other}")
    for sort, said in _SETTLING.findall(finding.hint):
        for name in finding.rules:
            if re.search(r"[.!:(]", name) and f'"{name}"' not in said:
                said = said.replace(name, f'"{name}"')
        joint, verb = (", then ", "goes before") if sort == "order" else (" beats ", "beats")
        sides = said.split(joint)
        # A longer chain follows orders that are stated already.
        if len(sides) != 2:
            yield Fix(f"{said} holds" if sort == "prefer" else f"They go in this order: {said}", f"{sort}: {said}")
            continue
        yield from (Fix(f"{one} {verb} {other}", f"{sort}: {one}{joint}{other}") for one, other in (sides, sides[::-1]))
        if sort == "order":
            yield Fix("The players choose which goes first", f"order: {' and '.join(sides)} as the players choose")
