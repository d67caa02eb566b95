"""Save what it takes to play one simulated game again, and play it again with its trace."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from ...dsl.diagnostics import RulewrightError
from ...dsl.files import read_text
from ..loaded import LoadedGame
from ..output.saving import save_in_folder
from .readiness import need_playable, refuse_uncompiled, seated
from .state import state_lines
from .tally import Table

# Goes up whenever the same seed may give another game.
ENGINE = 3
_OTHER_LUCK = (
    "This is not the game that was saved. The file holds only a seed, and the earlier release that saved it drew its "
    "luck differently. Run 'simulate' again to find a game that goes wrong in the same way."
)


@dataclass(frozen=True)
class SavedGame:
    """`rules` is a digest of the game's text, `reason` is why it was saved, and `engine` is ENGINE as it then was."""

    number: int
    seed: int
    bots: Sequence[str]
    max_turns: int
    options: Sequence[str]
    rules: str = ""
    reason: str = ""
    engine: int = ENGINE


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


def save(folder: str, game: LoadedGame, options: Sequence[str], table: Table, number: int, reason: str) -> str:
    """The name depends on the contents, so a run that is repeated finds its files there already."""
    saved = SavedGame(number, table.seed, table.bots, table.max_turns, options, digest(*game.texts.values()), reason)
    text = json.dumps(asdict(saved), indent=2) + "\n"
    title = re.sub(r"[^a-z0-9]+", "-", game.sources.title.lower())[:40].strip("-") or "game"
    path = Path(folder, f"{title}-{number}-{digest(text)[:8]}.json")
    if not (os.path.isfile(path) and read_text(path) == text):
        save_in_folder(path.parent, {path.name: text})
    return path.as_posix()


def read_saved(file: str) -> SavedGame:
    if not os.path.exists(file):
        raise RulewrightError(
            f"There is no file called '{file}'. Give a file that 'simulate' saved, or a game's number."
        )
    try:
        saved = SavedGame(**{"engine": 1} | json.loads(read_text(Path(file))))
    except (ValueError, TypeError, RecursionError):
        saved = None
    if not (
        saved
        and all(type(each) is int for each in (saved.number, saved.seed, saved.max_turns))
        and min(saved.number, saved.max_turns) > 0
        and all(type(each) is list and all(type(name) is str for name in each) for each in (saved.bots, saved.options))
    ):
        raise RulewrightError(f"{file} is not a game that 'simulate' saved. Give one of those, or a game's number.")
    return saved


def replay(game: LoadedGame, saved: SavedGame) -> Replay:
    need_playable(game)
    table = Table(saved.seed, seated(game, saved.bots), saved.max_turns)
    played = table.play(game.machine, saved.number, lambda run: None)
    kinds = [game.compiled.program.kinds[each] for each in dict.fromkeys(played.state.types.values())]
    refuse_uncompiled(game, [each.block for each in kinds if not each.block.understood])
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
