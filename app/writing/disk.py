"""Change several files at once: all of them or none, and only if they are still as they were read."""

from __future__ import annotations

import os
import shutil
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from ...dsl.diagnostics import RulewrightError
from ...dsl.files import read_bytes


class Write(NamedTuple):
    """None stands for no file."""

    path: Path
    before: bytes | None
    after: bytes | None

    @property
    def undone(self) -> Write:
        return Write(self.path, self.after, self.before)


class ChangedError(RulewrightError):
    """Something is no longer as it was read."""


def held_open(path: Path) -> Path | None:
    """The lock file of a spreadsheet program that has this file open, and would write over a change to it."""
    locks = (path.with_name(name) for name in (f".~lock.{path.name}#", f"~${path.name}"))
    return next(filter(os.path.lexists, locks), None)


def _check(root: Path, write: Write) -> None:
    path = write.path
    if path.resolve() != path or not path.is_relative_to(root):
        raise RulewrightError(f"{path} leads outside the game's folder, or is a link, so nothing was written.")
    if (read_bytes(path) if os.path.lexists(path) else None) != write.before:
        raise ChangedError(f"{path.name} has been changed by something else, so nothing was written.")
    if lock := held_open(path):
        raise ChangedError(f"{path.name} is open in a spreadsheet program ({lock.name}), so nothing was written.")
    if write.before is not None and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
        raise RulewrightError(f"{path.name} is read-only, so nothing was written. Make it writable, and save again.")


def _staged(path: Path, data: bytes, cleanup: ExitStack) -> Path:
    """The name starts with a dot, so that no wildcard takes it in."""
    staged = path.with_name(f".rulewright-{uuid4().hex}")
    cleanup.callback(staged.unlink, missing_ok=True)
    with staged.open("xb") as file:
        if path.exists():
            shutil.copymode(path, staged)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    return staged


def write_whole(path: Path, data: bytes) -> None:
    """A reader finds the old bytes or the new, whenever it looks."""
    with ExitStack() as cleanup:
        os.replace(_staged(path, data, cleanup), path)


def _put(staged: Path | None, path: Path) -> None:
    if staged is None:
        path.unlink()
    else:
        os.replace(staged, path)


def new_folders(writes: Sequence[Write]) -> list[Path]:
    return sorted({folder for write in writes for folder in write.path.parents if not folder.exists()})


def remove_if_empty(folders: Sequence[Path]) -> None:
    for folder in reversed(folders):
        with suppress(OSError):
            folder.rmdir()


def commit(root: Path, writes: Sequence[Write]) -> None:
    """Both the new bytes and the old are put on the disk first, so that going on and going back are only renames."""
    path = root
    try:
        with ExitStack() as cleanup:
            for write in writes:
                _check(root, write)
            cleanup.callback(remove_if_empty, new_folders(writes))
            moves = []
            for path, before, after in writes:
                path.parent.mkdir(parents=True, exist_ok=True)
                moves.append([None if data is None else _staged(path, data, cleanup) for data in (before, after)])
            with ExitStack() as rollback:
                for write, (old, new) in zip(writes, moves, strict=True):
                    path = write.path
                    _check(root, write)
                    _put(new, path)
                    rollback.callback(_put, old, path)
                rollback.pop_all()
    except OSError as error:
        why = error.strerror or error
        raise RulewrightError(
            f"{path.name} cannot be written: {why}. No file was changed. Mend that, and try again."
        ) from None
