"""What fighters need besides their text: their numbers as the libraries call them, and gaps for what is not told."""

from __future__ import annotations

import re
from collections.abc import Iterator
from statistics import median

from ...compiler.model.program import Kind
from ...dsl.tables.values import bare_heading
from ...dsl.words import add_s, with_article
from .clues import Clues, printed
from .keywords import FIGHTING
from .libraries import in_use
from .phrasebook import filled
from .terms import Term
from .usual import is_usual, usual

# A fighter with this much health is of a game in which the libraries' 20 for a player cannot be right.
_LARGE = 15


def number_on(card: Kind, name: str) -> int:
    found = re.search(rf"(?m)^{re.escape(name)}: ([0-9]+)$", printed(card))
    return int(found[1]) if found else 0


def _columns(clues: Clues) -> dict[str, str]:
    return {name: x for table in clues.sources.tables for name, x in (table.settings.numbers or {}).items()}


def _fights(clues: Clues) -> bool:
    return bool(clues.cast.unit) and any(each in FIGHTING for each in in_use(clues.sources))


def _power(clues: Clues) -> Iterator[Term]:
    """The libraries fight with a number called power."""
    power, cast = clues.compiled.program.attributes.get("power"), clues.cast
    if not power or power.span.file not in clues.sources.libraries or not cast.unit:
        return
    if cast.attack.lower() not in ("", "power"):
        armed = (x for x in clues.cards if number_on(x, cast.attack) and number_on(x, "health"))
        others = (x.parents[0] for x in armed if cast.unit not in x.ancestors and not is_usual("gear", x.parents[0]))
        for kind in dict.fromkeys((cast.unit, *others)):
            yield Term("power", "text", f"extend kind {kind}:\n    power: its {cast.attack}")
    elif _columns(clues) and "power" not in _columns(clues):
        yield Term("power", "text", f'extend kind {cast.unit}:\n    power: gap: "no column was taken for attack"')


def _headings(clues: Clues) -> Iterator[Term]:
    """ "+1 A" is of the column headed A, and "+1 dmg" of that headed Dmg. Elsewhere, those are other words."""
    for name, heading in _columns(clues).items():
        word = heading if len(heading) == 1 else bare_heading(heading)
        if word.lower() == name or name == "cost" or not (len(word) == 1 or word in ("damage", "dmg")):
            continue
        text = "\n".join(each.line.text for each in clues.sentences)
        for said in (word,) if len(word) == 1 else ("damage", "dmg"):
            leads = ["+{N}", "-{N}"] * bool(re.search(rf"(?i)[-+]\d+ {re.escape(said)}\b", text))
            leads += ["its"] * bool(re.search(rf"(?i)equal to its {re.escape(said)}\b", text))
            if lines := [f"    {lead} {said} means {lead} {name}" for lead in leads]:
                yield Term(said, "text", "\n".join(("words:", *lines)))


def _without_health(clues: Clues) -> Iterator[Term]:
    """The libraries would discard a fighter that has no health, and never let it be dealt damage."""
    if any(re.search("(?m)^health: ", printed(card)) for card in clues.cards):
        return
    unit, kinds = clues.cast.unit, {card.parents[0] for card in clues.cards}
    aims = ((s, at, s.precedes(at, r"to( \S+){0,3}? CARD")) for s, at in clues.uses("damage"))
    hurt = {s.singular(at + len(found[0].split())).lower() for s, at, found in aims if found}
    # A column of damage may be for spells.
    is_fighter = is_usual("units", unit) or (unit and clues.cast.attack not in ("damage", "dmg") and unit != "spell")
    for kind in [unit] if is_fighter else sorted(hurt & kinds):
        stays = f"extend define {{card}} stays in play:\n    The card is {with_article(kind)}."
        yield Term(f"{kind} in play", "text", stays)
        if hurt and "health" in clues.compiled.program.attributes:
            yield Term("health", "text", f'extend kind {kind}:\n    health: gap: "no column was taken for health"')


def _idle_numbers(clues: Clues) -> Iterator[Term]:
    """A number such as Speed or Armor, that only fighters have, bears on a fight in a way that is not told."""
    cast = clues.cast
    units = [each for each in clues.cards if cast.unit in each.ancestors]
    for name in sorted(_columns(clues).keys() - {"cost", "price", "health", cast.attack}) if units else ():
        own, others = (sum(bool(number_on(x, name)) for x in each) for each in (units, {*clues.cards} - {*units}))
        gap, fighter = f'gap: "say what {name} does"', with_article(cast.unit)
        if clues.is_ruled(name):
            continue
        if is_usual("defences", name) and own and "health" in clues.compiled.program.attributes:
            text = f"If {fighter} with 1 or more {name} would take damage, {gap}"
        elif _fights(clues) and own > 4 * others and not is_usual("scores", name):
            text = f"Whenever {fighter} attacks, {gap}"
        else:
            continue
        yield Term(f"{name} column", "text", f"rule The {name} column:\n    {text}")


def _idle_words(clues: Clues) -> Iterator[Term]:
    """So does a column such as Lane, which is not read."""
    headings = (x for table in clues.sources.tables for x in table.untaken if x not in _columns(clues).values())
    for name in (x.lower() for x in headings if is_usual("bearing on fights", x) and _fights(clues)):
        text = f'Whenever {with_article(clues.cast.unit)} attacks, gap: "say what {name} does"'
        yield Term(f"{name} column", "text", f"rule The {name} column:\n    {text}")


def _resting(clues: Clues) -> Iterator[Term]:
    """Otherwise, to exhaust an enemy would do nothing to it."""
    used, units = in_use(clues.sources), add_s(clues.cast.unit)
    if _fights(clues) and "exhaustion" in used and not clues.is_ruled("exhausted"):
        lines = (f"    Exhausted {units} can't {verb}." for verb in ("attack", "block"))
        yield Term("exhausted", "text", "\n".join(("rule Resting:", *lines)))


def customs(clues: Clues) -> Iterator[Term]:
    """What the libraries allow and few games do. A game with rules of its own has had its say."""
    blocks, used = [each.block for each in clues.compiled.program.rules], {*in_use(clues.sources)}
    if _fights(clues) and all(x.basis == "inferred" or x.span.file in clues.sources.libraries for x in blocks):
        for name, entry in usual()["customs"].items():
            is_wanted = entry.get("needs", "") in ("", *used) and entry.get("unless") not in used
            if is_wanted and all(each.name != name for each in blocks):
                yield Term(name, "text", filled(entry["text"], clues))


def _mortals(clues: Clues) -> Iterator[Term]:
    """A fighter whose text gives its health prints none, and so the libraries would not let it die or fight."""
    units = [each for each in clues.cards if clues.cast.unit in each.parents and clues.cast.unit != clues.cast.card]
    for card in units if any(number_on(each, "health") for each in units) else ():
        if not number_on(card, "health") and re.search(r"(?i)\bequals?\b|=", printed(card)):
            yield Term(card.name, "text", f'extend define {{card}} is mortal:\n    The card is a "{card.name}".')


def _large_numbers(clues: Clues) -> Iterator[Term]:
    healths = [number for card in clues.cards if (number := number_on(card, "health"))]
    own = (text for name, text in clues.sources.files.items() if name not in clues.sources.libraries)
    is_told = any(
        re.search(rf"kind {re.escape(clues.cast.player)}\b.*:(\n .*)*?\n +(number )?health\b", x) for x in own
    )
    if healths and median(healths) >= _LARGE and clues.sources.libraries and not is_told:
        player = with_article(clues.cast.player)
        text = f'If {player} would lose health, gap: "say how much health {player} starts with"'
        yield Term("starting health", "text", f"rule Starting health:\n    {text}")


FINDERS = (_power, _headings, _without_health, _idle_numbers, _idle_words, _resting, _mortals, _large_numbers)
