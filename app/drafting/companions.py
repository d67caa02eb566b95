"""What no sentence asks for, and without which text that compiles would do nothing."""

from __future__ import annotations

from collections.abc import Iterator

from ...compiler.model.program import card_id
from ...dsl.tables.values import bare_heading
from ...dsl.words import add_s, drop_s, ends_in_s, with_article
from .clues import Belief, Clues, Guess
from .counters import TOKENS, icon_name
from .terms import Term
from .usual import is_usual


def _currency(clues: Clues) -> Iterator[Term]:
    """It heads the column of costs, or else is the one usual currency that the cards speak of."""
    resource = clues.compiled.program.attributes.get("resource")
    headings = {
        bare_heading(x) or icon_name(x)
        for table in clues.sources.tables
        if (x := (table.settings.numbers or {}).get("cost"))
    }
    named = {drop_s(each.removesuffix("cost").strip()) for each in headings} - {"", "price"}
    words = ((s, at, word) for s in clues.sentences for at, word in enumerate(s.words))
    spoken = {drop_s(word) for s, at, word in words if is_usual("currencies", word) and s.is_number(at - 1)}
    if resource and not resource.members and len(found := named or spoken) == 1:
        name = found.pop()
        if clues.compiled.words.keys(name) not in clues.compiled.words.units:
            yield Term(name, "resource")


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
    speaking, attaching = (
        {kinds[card_id(s.block.name)].parents[0]: s for s, _ in clues.uses(word) if card_id(s.block.name) in kinds}
        for word in (f"attached {piece}", "attach")
    )
    for kind in (each for each in speaking if each not in attaching and each not in (clues.cast.unit, clues.cast.card)):
        host = with_article(f"{'friendly ' * ('equip' in speaking[kind].line.text.lower())}{piece}")
        yield Term(kind, "text", f"extend kind {kind}:\n    Attach this to {host}.")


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
    finders = (_currency, _power, _attaching, _idle_counters, _mass_nouns)
    return (Guess(term, Belief.EVIDENT) for find in finders for term in find(clues))
