"""Save what it takes to play one simulated game again, and play it again with its trace."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ...dsl.diagnostics import RulewrightError
from ...dsl.files import read_text
from ...runtime.play.judging import Mind
from ..loaded import LoadedGame
from ..output.saving import save_in_folder
from .readiness import need_playable, refuse_uncompiled, seated, unread_cards
from .state import state_lines
from .sweeping import read_sweep
from .tally import Table
from .versions import Version, with_value

# Goes up whenever the same seed may give another game.
ENGINE = 4
_OTHER_LUCK = (
    "This is not the game that was saved. The file holds only a seed, and the earlier release that saved it drew its "
    "luck differently. Run 'simulate' again to find a game that goes wrong in the same way."
)


@dataclass(frozen=True)
class SavedGame:
    """`rules` is a digest of the game's text, `reason` is why it was saved, and `engine` is ENGINE as it then was.

    `mind` is what the bots had learnt, so that they play alike after the rules are mended.
    """

    number: int
    seed: int
    bots: Sequence[str]
    max_turns: int
    options: Sequence[str]
    rules: str = ""
    reason: str = ""
    engine: int = ENGINE
    players: int | None = None
    skip_unread: bool = False
    sweep: str = ""
    mind: Mind | None = None


@dataclass(frozen=True)
class ReplayStep:
    text: str
    file: str
    line: int


@dataclass(frozen=True)
class Replay:
    number: int
    seed: int
    seats: dict[str, str]
    result: str
    stopped: str | None
    stuck: tuple[str, ...]
    trace: tuple[ReplayStep, ...]
    state: tuple[str, ...]
    warnings: tuple[str, ...]


def digest(*texts: str) -> str:
    return hashlib.sha256(ascii(texts).encode()).hexdigest()


def saved_game(version: Version, number: int, reason: str = "") -> SavedGame:
    table, rules = version.table, digest(*version.game.texts.values())
    more = table.players, bool(table.left_out), version.sweep, table.mind
    return SavedGame(number, table.seed, table.bots, table.max_turns, version.options, rules, reason, ENGINE, *more)


def save(folder: str, version: Version, number: int, reason: str) -> str:
    """The name depends on the contents, so a run that is repeated finds its files there already."""
    text = json.dumps(asdict(saved_game(version, number, reason)), indent=2) + "\n"
    title = re.sub(r"[^a-z0-9]+", "-", version.game.sources.title.lower())[:40].strip("-") or "game"
    path = Path(folder, f"{title}-{number}-{digest(text)[:8]}.json")
    if not (os.path.isfile(path) and read_text(path) == text):
        save_in_folder(path.parent, {path.name: text})
    return path.as_posix()


def _read_mind(data: Any) -> Mind:
    weights = {name: float(weight) for name, weight in data["weights"].items()}
    return Mind(int(data["budget"]), weights, tuple(map(float, data["clock"])), float(data["spread"]) or 1)


def read_saved(file: str) -> SavedGame:
    if not os.path.exists(file):
        raise RulewrightError(
            f"There is no file called '{file}'. Give a file that 'simulate' saved, or a game's number."
        )
    try:
        saved = SavedGame(**{"engine": 1} | json.loads(read_text(Path(file))))
        saved = replace(saved, mind=saved.mind and _read_mind(saved.mind))
    except (ValueError, TypeError, RecursionError, KeyError, AttributeError, OverflowError):
        saved = None
    if not (
        saved
        and all(type(each) is int for each in (saved.number, saved.seed, saved.max_turns))
        and type(saved.sweep) is str
        and (saved.players is None or (type(saved.players) is int and saved.players > 0))
        and min(saved.number, saved.max_turns) > 0
        and all(type(each) is list and all(type(name) is str for name in each) for each in (saved.bots, saved.options))
    ):
        raise RulewrightError(f"{file} is not a game that 'simulate' saved. Give one of those, or a game's number.")
    return saved


def replay(game: LoadedGame, saved: SavedGame) -> Replay:
    need_playable(game)
    if saved.sweep:
        swept = read_sweep(game, saved.sweep)
        if swept.values[1:]:
            raise RulewrightError(f"A replay is of one value of a sweep. Give it as '{swept.at(swept.values[0])}'.")
        game = with_value(game, swept, swept.values[0])
    left_out = tuple(unread_cards(game)) if saved.skip_unread else ()
    table = Table(saved.seed, seated(game, saved.bots), saved.max_turns, saved.players, left_out, saved.mind)
    played = table.play(Version(game, (), table).machine, saved.number, lambda run: None)
    kinds = [game.compiled.program.kinds[each] for each in dict.fromkeys(played.state.types.values())]
    refuse_uncompiled(game, [each.block for each in kinds if not each.block.understood and each.id not in left_out])
    is_changed = saved.rules not in ("", digest(*game.texts.values()))
    return Replay(
        saved.number,
        saved.seed,
        played.seats,
        table.result(played),
        played.stopped,
        played.stuck,
        tuple(ReplayStep(step.text, step.span.file, step.span.line) for step in played.trace),
        tuple(state_lines(played.state)),
        ("The rules have changed since this game was saved, so it may go differently.",) * is_changed
        + (_OTHER_LUCK,) * (saved.engine != ENGINE),
    )
