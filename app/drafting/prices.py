"""Guess what pays for cards: the currency that heads the costs, and the colours in a cost such as "2RR"."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...compiler.declare.prices import price_in
from ...dsl.tables.model import Table
from ...dsl.tables.values import ABSENT, bare_heading
from ...dsl.words import drop_s
from .clues import Belief, Clues, Guess
from .counters import icon_name
from .sentences import Sentence
from .terms import Term
from .usual import is_usual

_COLOURED = re.compile(r"(?:\{(?:\d+|[A-Z])\} ?)+|[\dX]* ?[A-Z]{0,6}")


def colours(table: Table, heading: str) -> list[str]:
    """The letters in a column of costs, if they are all written in numbers and letters."""
    if not (bare_heading(heading).endswith("cost") or is_usual("currencies", bare_heading(heading))):
        return []
    cells = [text for row in table.rows if (text := row.fields[heading].text).casefold() not in ("", *ABSENT)]
    return sorted({*re.findall("[A-WYZ]", "".join(cells))}) if all(map(_COLOURED.fullmatch, cells)) else []


def _costs(clues: Clues) -> list[tuple[Table, str]]:
    return [(table, x) for table in clues.sources.tables if (x := (table.settings.numbers or {}).get("cost"))]


def currency(clues: Clues) -> Iterator[Term]:
    """It heads the column of costs, or else is the one usual currency that the cards speak of."""
    resource = clues.compiled.program.attributes.get("resource")
    if not resource or resource.members:
        return
    costs = _costs(clues)
    headings = {re.sub(" ?(cost|to play)$", "", bare_heading(x) or icon_name(x)) for _, x in costs}
    # "Cost (Gems)".
    headings |= {y.lower() for _, x in costs for y in re.findall(r"(?i)^cost \((?:in )?([a-z]{3,})\)$", x)}
    named = {drop_s(each) for each in headings} - {"", "price", "play", "casting"}
    words = ((s, at, word) for s in clues.sentences for at, word in enumerate(s.words))
    spoken = {drop_s(x) for s, at, x in words if is_usual("currencies", x) and s.follows(at, "(?<!flip )(?<!toss )#")}
    found = named or spoken or {"mana"} & clues.spoken
    name = min(found) if len(found) == 1 else ""
    for sign in sorted({*"$€£¥"} & clues.spoken) if len(found) < 2 else ():
        yield Term(sign, "synonym", name := name or "money")
    is_new = name and clues.compiled.words.keys(name) not in clues.compiled.words.units
    yield from [Term(name, "resource")] if is_new else []
    if letters := sorted({letter for each in costs for letter in colours(*each)}):
        counters = {each: f"{each}-{name or 'mana'}" for each in letters}
        lines = [f"extend kind {clues.cast.player}:", *(f"    counter {x} is a resource" for x in counters.values())]
        lines += ["words:", "    {1} means 1 resource", *(f"    {{{x}}} means 1 {y}" for x, y in counters.items())]
        yield Term("{1}", "text", "\n".join(lines))


def is_price(s: Sentence, at: int, clues: Clues) -> bool:
    """ "2R" before a colon is written as it is in the column of costs."""
    if ":" not in s.words[at:] or not (found := re.fullmatch(r"\d*([A-Z]{1,4})", s.tokens[at].text)):
        return False
    return {*found[1]} <= {letter for each in _costs(clues) for letter in colours(*each)}


def prices(s: Sentence, at: int, clues: Clues) -> Iterator[Guess]:
    text = s.tokens[at].text
    if is_price(s, at, clues) and (price := price_in(text, s.vocabulary)):
        parts = {"resource": price.total - sum(price.parts.values()), **price.parts}
        meaning = " and ".join(f"{number} {name}" for name, number in parts.items() if number)
        yield Guess(Term(text, "synonym", meaning), Belief.EVIDENT)


def abilities_with_costs(s: Sentence) -> Iterator[Guess]:
    has_cost = ":" in s.words and (is_usual("costs", s.word(0)) or s.is_number(0))
    if (has_cost or s.precedes(-1, "once (per|each|a)|# / turn")) and not s.vocabulary.ability_label:
        yield Guess(Term("Ability", "library", "costs"))
