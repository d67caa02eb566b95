"""A ruling that passes, about one of the designer's own cards if any is understood."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from ...dsl.diagnostics import RulewrightError
from ..loaded import LoadedGame

_PLAYERS = "Ana is a player. Ben is a player."
_CARDS_TRIED = 8
Steps = list[tuple[str, str]]


def _trials(game: LoadedGame) -> Iterator[tuple[str, Steps]]:
    """Questions with their steps, the most telling first."""
    cards = [kind for kind in game.compiled.program.kinds.values() if kind.is_card and kind.block.understood]
    cards = [card for card in cards if re.fullmatch(r"[^\W\d_][\w' -]{0,40}", card.name)]
    texts = [(card.name, " ".join(part.about for part in card.parts).lower()) for card in cards]
    for name, text in islice(((name, text) for name, text in texts if re.match(r"(deal|draw) ", text)), _CARDS_TRIED):
        number = int(found[1]) if (found := re.match(r"\w+ (\d{1,2}) ", text)) else 1
        given, claims = f"{_PLAYERS} {name} is in Ana's hand.", [f"Ben has {20 - number} health."]
        if text.startswith("draw"):
            given += f" There are {number + 2} cards in Ana's deck."
            claims = [
                f"Ana has {size} card{'s' * (size != 1)} in her hand." for size in (number, number + 1, number - 1)
            ]
        for claim in claims:
            yield f"What does {name} do?", [("given", given), ("when", f"Ana plays {name}."), ("then", claim)]
    for name, _ in texts[:_CARDS_TRIED]:
        steps = [("given", f"{_PLAYERS} {name} is in Ana's hand."), ("when", f"Ana plays {name}.")]
        yield f"Where does {name} go when it is played?", [*steps, ("then", f"{name} is in Ana's play area.")]
    steps = [("given", f"{_PLAYERS} Ben has 5 health."), ("when", "Ben takes 3 damage.")]
    yield "What does damage do?", [*steps, ("then", "Ben has 2 health.")]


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
