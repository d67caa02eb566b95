"""The two versions of a game that `diff` is given."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from ...dsl.diagnostics import RulewrightError
from ...dsl.sources import bundled_games, read_game
from ..loaded import LoadedGame
from .revisions import check_out, named_path


@dataclass(frozen=True)
class Version:
    """`label` is how it was named. One from git is read from a `copy`, which no message may speak of."""

    label: str
    game: LoadedGame
    copy: str = ""
    revision: str = ""

    def shown(self, text: str) -> str:
        return _shown(text, self.copy, self.revision)


def _shown(text: str, copy: str, revision: str) -> str:
    return text.replace(f"{copy}/", f"{revision}:").replace(copy, revision) if copy else text


def _is_game(name: str) -> bool:
    return not name.strip() or os.path.exists(name) or name in bundled_games()


def _revision(name: str, other: str) -> tuple[str, Path]:
    """A revision with no path of its own is of the game that the other argument names."""
    revision, colon, path = name.partition(":")
    if colon:
        return revision, named_path(path)
    if os.path.exists(other):
        return name, Path(other)
    return name, named_path(other.partition(":")[2]) if ":" in other else Path()


def _read(name: str, other: str, options: Sequence[str], scratch: Path) -> Version:
    place, copy, revision = name, "", ""
    if not _is_game(name):
        scratch.mkdir()
        revision, path = _revision(name, other)
        place, copy = check_out(revision, path, scratch).as_posix(), scratch.as_posix()
    try:
        sources = read_game(place) if place.strip() else None
        if sources and (known := [option for option in options if option in sources.options]):
            sources = read_game(place, known)
        return Version(name, LoadedGame(place, (), sources), copy, revision)
    except RulewrightError as error:
        raise RulewrightError(_shown(str(error), copy, revision)) from None


@contextmanager
def read_versions(old: str, new: str, options: Sequence[str]) -> Iterator[tuple[Version, Version]]:
    """An option is switched on in whichever of them has it."""
    with TemporaryDirectory(prefix="rulewright-") as folder:
        scratch = Path(folder).resolve()
        after = _read(new, old, options, scratch / "new")
        before = _read(old, new, options, scratch / "old")
        known = [*dict.fromkeys((*after.game.sources.options, *before.game.sources.options))]
        if unknown := [option for option in options if option not in known]:
            advice = f"Their options are: {', '.join(known)}." if known else "They have none."
            raise RulewrightError(f"Neither {old} nor {new} has an option '{unknown[0]}'. {advice}")
        yield before, after
