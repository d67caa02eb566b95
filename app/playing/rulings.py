"""Write the game so far as a ruling, and make sure that it passes; and read such a ruling back."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from ...compiler.declare.blocks import Entry
from ...compiler.elaborate.rulings import compile_ruling
from ...compiler.model.program import LOST, THE_GAME, WON, Block, Ruling
from ...dsl.diagnostics import RulewrightError
from ...dsl.files import read_text
from ...dsl.parser import parse
from ...dsl.syntax import Line
from ...dsl.words import add_s, ends_in_s, printable
from ...runtime.engine.state import State
from ...runtime.engine.zones import contents, zone_at
from ...runtime.rulings.situations import title, value_fact
from ...runtime.rulings.verdicts import run_ruling
from ..loaded import LoadedGame
from .replays import digest
from .sitting import Sitting
from .state import readings

_STOPS = {"gap": "at a gap", "loop": "in a loop", "empty": "with no target"}
_FILE = "the saved game"
_PLAIN_NAME = re.compile(r"[\w' -]+")
_PLAYED = re.compile(rf"played with seed (-?[0-9]{{1,100}})(?: against ({_PLAIN_NAME.pattern}))?, stand")


def _plural(name: str, copies: int) -> str:
    return name if copies == 1 or not name[-1].isalpha() or " of " in name or ends_in_s(name) else add_s(name)


def _facts(state: State) -> Iterator[str]:
    """Who has won, what has changed or belongs to a thing at the table, and how full each zone is."""
    program = state.rules.program
    endings = [(thing, name) for thing, name in state.values if name in (WON, LOST)]
    for thing, name in endings:
        yield f"{'The players have' if thing == THE_GAME else f'{thing} has'} {'won' if name == WON else 'lost'}."
    if not endings:
        yield "The players have not won."
    for thing, attribute, value in readings(state):
        is_plain = attribute.sort == "counter" and thing not in state.where
        if (is_plain or (thing, attribute.name) in state.values) and not isinstance(value, Fraction):
            yield value_fact(program, thing, attribute.name, value)
    for place in state.zones:
        zone = zone_at(state, place)
        for kind, copies in Counter(state.types[each] for each in contents(state, place)).items():
            if zone and not zone.grid and program.kinds[kind].type == {kind}:
                name = _plural(title(program, kind), copies)
                yield f"There {'is' if copies == 1 else 'are'} exactly {copies} {name} in {place}."


def _compiled(game: LoadedGame, lines: Sequence[str]) -> Ruling:
    parsed = parse("\n".join(lines) + "\n", _FILE)
    block = Block("ruling", _FILE, parsed[0].span, lines=tuple(parsed))
    return compile_ruling(Entry(block, (), list(parsed)), game.compiled.words)


def as_ruling(game: LoadedGame, sitting: Sitting) -> str:
    """A fact that cannot be said, as of a thing with a very odd name, is left out."""
    position = sitting.now
    if position.stopped and position.stopped.status not in _STOPS:
        raise RulewrightError(
            f"A ruling cannot follow a game that stops because {position.stopped.reason}. Undo first."
        )
    if position.stopped:
        checks = [f"stops: {_STOPS[position.stopped.status]}"]
    else:
        facts = (f"then: {fact[0].upper()}{fact[1:]}" for fact in _facts(position.state))
        checks = [each for each in facts if printable(each) == each and not _compiled(game, ["playing:", each]).errors]
    lines = ["playing:", *(f"    {each}" for each in position.moves), *checks]
    result = run_ruling(_compiled(game, lines), game.machine)
    if result.status != "passed":
        raise RulewrightError(f"This game cannot be written as a ruling that passes. {result.reason}")
    rival = f" against {sitting.bot}" if sitting.bot and _PLAIN_NAME.fullmatch(sitting.bot) else ""
    question = f"How does game {digest(*lines)[:6]}, played with seed {sitting.seed}{rival}, stand?"
    return f'\nruling "{question}":\n' + "".join(f"    {each}\n" for each in lines)


class Saved(NamedTuple):
    moves: Sequence[Line]
    seed: int | None
    bot: str | None


def read_ruling(file: str) -> Saved:
    """The last ruling in the file that plays a game."""
    rulings = (top for top in parse(read_text(Path(file)), file) if top.text.lower().startswith("ruling"))
    games = [(top, line) for top in rulings for line in top.children if line.text.lower().rstrip(": ") == "playing"]
    if not games:
        raise RulewrightError(f"{file} has no ruling with 'playing:'. Give a file that 'save' wrote in 'play'.")
    top, playing = games[-1]
    said = _PLAYED.search(top.text)
    return Saved(playing.children, int(said[1]) if said else None, said[2] if said else None)
