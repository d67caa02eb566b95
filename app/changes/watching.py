"""Check a game again whenever what it says changes.

A file event only prompts a fresh read of the game, and the check runs if that read differs from the last. So it does
not matter how an editor saves, and a change to any other file, the report's own included, starts nothing.
"""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import watchfiles

from ...dsl.diagnostics import RulewrightError
from ...dsl.sources import MANIFEST, Sources, read_game
from ..output.page import Page
from ..system.failures import BROKEN_PIPE, INTERRUPTED, guarded

# How long the files must be still, since a save may be several steps; and how often to look with no event.
_STILL_MS, _LOOK_MS = 100, 1000
_CLEAR = "\x1b[2J\x1b[H"
# A game's text, or why it cannot be read.
_State = Sources | str


def _read(game: str, options: Sequence[str]) -> _State:
    try:
        return read_game(game, options)
    except RulewrightError as error:
        return str(error)


def _stamps(state: _State) -> list[tuple[int, int, int]] | None:
    """None if the game is not whole, and so is worth reading again at every look."""
    if isinstance(state, str) or state.problems:
        return None
    try:
        return [(each.st_ino, each.st_size, each.st_mtime_ns) for each in map(os.stat, state.paths.values())]
    except OSError:
        return None


def _home(game: str, state: _State) -> tuple[Path, bool]:
    """The folder to watch, and whether the folders in it count too."""
    path = Path(game).resolve()
    if isinstance(state, Sources) and state.manifest:
        path = state.paths[state.manifest[0]]
    return (path, True) if path.is_dir() else (path.parent, path.name == MANIFEST)


def _next_state(game: str, options: Sequence[str], last: _State, home: tuple[Path, bool]) -> _State:
    while True:
        # The first look always reads, since a file may have changed before the watching began.
        stamps = None
        with suppress(OSError):
            for events in watchfiles.watch(
                home[0],
                recursive=home[1],
                step=_STILL_MS,
                rust_timeout=_LOOK_MS,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            ):
                now = _stamps(last)
                if (events or now is None or now != stamps) and (state := _read(game, options)) != last:
                    return state
                stamps = now
        # The folder is gone for now, or the system has no watches to spare.
        time.sleep(_LOOK_MS / 1000)
        if (state := _read(game, options)) != last:
            return state


def _tell(text: str) -> None:
    page = Page(sys.stderr)
    page.say((text, "dim"))
    page.write()


def watch(game: str, options: Sequence[str], check: Callable[[], int], as_json: bool) -> int:
    """Run `check` now and after each change, until interrupted."""
    state = _read(game, options)
    home = _home(game, state)
    # A wrong name or flag will not mend itself, but a broken file may.
    is_broken = isinstance(state, str) and os.path.exists(game) and isinstance(_read(game, ()), str)
    status = guarded(check, as_json) if is_broken else check()
    with suppress(KeyboardInterrupt):
        while status not in (INTERRUPTED, BROKEN_PIPE):
            _tell(f"Checked at {time.strftime('%X')}. Watching {game} for changes; press Ctrl+C to stop.")
            state = _next_state(game, options, state, home)
            if not as_json:
                print(_CLEAR if sys.stdout.isatty() else "\n", end="", flush=True)
            status = guarded(check, as_json)
    return BROKEN_PIPE if status == BROKEN_PIPE else INTERRUPTED
