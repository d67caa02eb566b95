"""A ruling that passes, about one of the designer's own cards if any is understood."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from ...compiler.model.program import Kind
from ...dsl.diagnostics import RulewrightError
from ..editing.texts import number_in
from ..loaded import LoadedGame

_PLAYERS = "Ana is a player. Ben is a player."
_CARDS_TRIED = 8
Steps = list[tuple[str, str]]


def _playing(card: Kind, game: LoadedGame, *facts: str) -> Steps:
    """Ana has just what it costs."""
    numbers = dict(found for line in card.block.lines if (found := number_in(line, game.compiled)))
    resource = game.compiled.program.attributes.get("resource")
    if resource and numbers.get("cost", "0") != "0":
        facts += (f"Ana has {numbers['cost']} {(*resource.members, 'resources')[0]}.",)
    return [
        ("given", " ".join([_PLAYERS, f"{card.name} is in Ana's hand.", *facts])),
        ("when", f"Ana plays {card.name}."),
    ]


def _trials(game: LoadedGame) -> Iterator[tuple[str, Steps]]:
    """Questions with their steps, the most telling first."""
    cards = [kind for kind in game.compiled.program.kinds.values() if kind.is_card and kind.block.understood]
    cards = [card for card in cards if re.fullmatch(r"[^\W\d_][\w' -]{0,40}", card.name)]
    texts = ((card, " ".join(part.about for part in card.parts).lower()) for card in cards)
    effects = (
        (card, found) for card, text in texts if (found := re.match(r"(deal|draw|gain) (\d\d?|an?) (\w+)", text))
    )
    for card, (verb, amount, noun) in islice(((card, found.groups()) for card, found in effects), _CARDS_TRIED):
        number = int(amount) if amount.isdigit() else 1
        claims = {
            "deal": f"Ben has {20 - number} health.",
            "draw": f"Ana has {number} card{'s' * (number != 1)} in her hand.",
            "gain": f"Ana has {number} {noun}.",
        }
        deck = [f"There are {number + 2} cards in Ana's deck."] * (verb == "draw")
        yield f"What does {card.name} do?", [*_playing(card, game, *deck), ("then", claims[verb])]
    for card in sorted(cards, key=lambda each: len(each.parts))[:_CARDS_TRIED]:
        for zone in ("play area", "discard pile"):
            claim = f"{card.name} is in Ana's {zone}."
            yield f"Where does {card.name} go when it is played?", [*_playing(card, game), ("then", claim)]
    steps = [("given", f"{_PLAYERS} There are 3 cards in Ana's deck."), ("when", "Ana draws a card.")]
    yield "What does drawing a card do?", [*steps, ("then", "Ana has 1 card in her hand.")]


def first_ruling(game: LoadedGame) -> tuple[str, str] | None:
    """Its question and its text."""
    for question, steps in _trials(game):
        try:
            is_true = game.ask(None, steps).verdict == "always"
        except RulewrightError:
            continue
        if is_true:
            return question, "".join([f'ruling "{question}":\n', *(f"    {field}: {text}\n" for field, text in steps)])
    return None
