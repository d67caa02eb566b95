"""What no sentence asks for, and without which text that compiles would do nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...compiler.model.program import card_id
from ...dsl.syntax import spell
from ...dsl.words import add_s, ends_in_s, with_article
from .clues import Belief, Clues, Guess
from .counters import TOKENS
from .prices import currency
from .terms import Term
from .usual import is_usual, usual


def _power(clues: Clues) -> Iterator[Term]:
    """The libraries fight with a number called power."""
    power, cast = clues.compiled.program.attributes.get("power"), clues.cast
    if power and power.span.file in clues.sources.libraries and cast.unit and cast.attack.lower() not in ("", "power"):
        yield Term("power", "text", f"extend kind {cast.unit}:\n    power: its {cast.attack}")


def _attaching(clues: Clues) -> Iterator[Term]:
    """A card that speaks of what it is attached to must come to be attached."""
    kinds, piece = clues.compiled.program.kinds, clues.cast.piece
    if "host" not in clues.compiled.program.attributes:
        return
    attaching = {s.block for word in ("attach", *usual()["equipping"].split("|")) for s, _ in clues.uses(word)}
    speaking = {s.block: s for s, _ in clues.uses(f"attached {piece}") if s.block not in attaching}
    for block, s in speaking.items():
        if (card := kinds.get(card_id(block.name))) and not clues.is_on_unit(s):
            kind = card.parents[0]
            is_friendly = re.search("(?i)equip|wear|wield", s.line.text) or is_usual("gear", kind)
            host = with_article(f"{'friendly ' * bool(is_friendly)}{piece}")
            for at, word in ((at, x) for at, x in enumerate(s.words) if s.precedes(at, r"CARD (gains|loses) #")):
                said = spell([each for each in s.written if each.span.column == s.tokens[at].span.column])
                verb, sign = s.word(at + 2), "+" if s.word(at + 2) == "gains" else "-"
                yield Term(f"{said} {piece} {verb}".lower(), "synonym", f"{word} {piece} has {sign}")
            # Others of its kind may stand by themselves.
            yield Term(block.name, "text", f'extend {kind} "{block.name}":\n    Attach this to {host}.')


def _unruled_kinds(clues: Clues) -> Iterator[Term]:
    """The libraries would take a weapon for a fighter, leave a trap in play to go off for ever, and discard a place."""
    kinds, unit = clues.compiled.program.kinds, clues.cast.unit
    for card in (each for each in kinds.values() if each.is_card and each.parents and unit not in each.ancestors):
        kind, text = card.parents[0], "\n".join(line.text for line in card.block.lines)
        is_gear, gap = any(is_usual("gear", each) for each in card.parents), '    As soon as this is in play, gap: "{}"'
        if is_usual("traps", kind) or (is_gear and re.search("(?m)^health: [1-9]", text)):
            yield Term(kind, "text", f"extend kind {kind}:\n" + gap.format(f"say how {with_article(kind)} is used"))
        elif is_gear and re.search(r"(?im)^(gives?|grants?|gains?|gets?)? ?[-+]\d", text):
            yield Term(card.name, "text", f'extend {kind} "{card.name}":\n' + gap.format("say who has its bonus"))
        for each in (x for x in card.parents if is_usual("lasting", x)):
            yield Term(each, "text", f"extend define {{card}} stays in play:\n    The card is {with_article(each)}.")


def _summoning(clues: Clues) -> Iterator[Term]:
    """ "Whenever you summon a Wolf" is about one that is played, too."""
    player, unit = clues.cast.player, clues.cast.unit
    for verb in usual()["summons"].split("|"):
        uses = (each for form in (verb, f"{verb}ed") for each in clues.uses(form))
        is_watched = any(s.follows(at, "(when|whenever|after|if) [^,:]*") for s, at in uses)
        if is_watched and f"{player} {add_s(verb)} {unit}" in clues.compiled.program.routines:
            text = f"When {with_article(player)} plays {with_article(unit)}, if that {unit} is in play, "
            yield Term(
                f"{verb} by playing", "text", f"rule Playing is to {verb}:\n    {text}that {player} {add_s(verb)} it."
            )


def _idle_counters(clues: Clues) -> Iterator[Term]:
    """Poison or armour does something that only the rulebook tells."""
    program, cast = clues.compiled.program, clues.cast
    for name, each in program.attributes.items():
        block, uses = program.block_at(each.span), clues.uses(name)
        is_drafted = each.sort == "counter" and block is not None and block.basis == "inferred"
        is_on_cards = cast.card in each.holders and not any(s.precedes(at, TOKENS) for s, at in uses)
        has_rule = any(s.block.sort not in ("card", "to") for s, _ in uses)
        if is_drafted and not has_rule and (is_on_cards or is_usual("conditions", name.split()[0])):
            holder = with_article(" or ".join(x for x in (cast.player, cast.card) if x in each.holders))
            text = f'As soon as {holder} has 1 or more {name}, gap: "say what {name} does"'
            yield Term(name, "text", f"rule {name}:\n    {text}")


def _mass_nouns(clues: Clues) -> Iterator[Term]:
    """ "Your crew" is all of them, in a game that also says "all crew"."""
    for s, at in clues.uses("your"):
        noun = s.word(at + 1)
        if s.precedes(at, "CARD(?! CARD)") and not ends_in_s(noun):
            bare = ((x, place) for x, place in clues.uses(noun) if x.word(place) == noun and not x.is_noun(place + 1))
            if is_usual("mass nouns", noun) or any(x.follows(place, r"all( \w+)?") for x, place in bare):
                yield Term(f"your {noun}", "synonym", f"your {add_s(noun)}")


def companions(clues: Clues) -> Iterator[Guess]:
    finders = (currency, _power, _attaching, _unruled_kinds, _summoning, _idle_counters, _mass_nouns)
    return (Guess(term, Belief.EVIDENT) for find in finders for term in find(clues))
