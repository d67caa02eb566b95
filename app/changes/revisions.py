"""Copy a game out of a git revision. Only git's objects are read: never its index, nor the work tree."""

from __future__ import annotations

import mimetypes
import os
import subprocess
from contextlib import suppress
from pathlib import Path, PurePosixPath

from ...dsl import limits
from ...dsl.diagnostics import RulewrightError
from ...dsl.sources import MANIFEST

_LINK = "120000"
# A game's folder often holds its art too.
_NEVER_READ = ("image/", "audio/", "video/", "font/", "application/pdf")


def _git(folder: Path, *arguments: str, given: bytes = b"") -> bytes:
    command = ["git", "--literal-pathspecs", "-C", str(folder), *arguments]
    try:
        done = subprocess.run(command, input=given, capture_output=True, check=False)
    except (OSError, ValueError) as error:
        raise RulewrightError(f"git could not be run: {error}") from None
    if done.returncode:
        raise RulewrightError(f"git says: {done.stderr.decode(errors='replace').strip().partition(chr(10))[0]}")
    return done.stdout


def _locate(path: Path) -> tuple[Path, PurePosixPath]:
    """The repository that a path is in, and the path from its top. The path itself may be gone."""
    real = path.resolve()
    folder = next(each for each in (real, *real.parents) if os.path.isdir(each))
    top = Path(os.fsdecode(_git(folder, "rev-parse", "--show-toplevel").rstrip(b"\r\n"))).resolve()
    return top, PurePosixPath(real.relative_to(top).as_posix())


def _entries(top: Path, tree: str, inside: PurePosixPath) -> list[tuple[str, str, PurePosixPath]]:
    """The mode, object and path of each file that the game could read."""
    entries = []
    for row in filter(None, _git(top, "ls-tree", "-r", "-l", "-z", tree, "--", str(inside)).split(b"\0")):
        facts, _, name = row.partition(b"\t")
        mode, sort, blob, size = facts.decode().split()
        path = PurePosixPath(os.fsdecode(name))
        is_art = (mimetypes.guess_type(path.name)[0] or "").startswith(_NEVER_READ)
        is_plain = not path.is_absolute() and ".." not in path.parts and "\\" not in str(path)
        if sort == "blob" and is_plain and not is_art and size.isdigit() and int(size) <= limits.FILE_BYTES:
            entries.append((mode, blob, path))
    return entries


def check_out(revision: str, path: Path, into: Path) -> Path:
    """Write the game at `path`, as it was at a revision, under the empty folder `into`, and say where it is."""
    try:
        top, inside = _locate(path.parent if path.name == MANIFEST else path)
    except RulewrightError as error:
        raise RulewrightError(
            f"There is no file, folder or bundled game called '{revision}', and it cannot be read as a revision"
            f" of {path} ({error}). Give two games, or a revision and a game that is kept in git."
        ) from None
    try:
        tree = _git(top, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{tree}}").decode()
    except RulewrightError:
        raise RulewrightError(
            f"There is no file, folder, bundled game or git revision called '{revision}'. 'git log' lists revisions."
        ) from None
    entries = _entries(top, tree.strip(), inside)
    if not any(name in (inside, inside / MANIFEST) for _, _, name in entries):
        raise RulewrightError(
            f"{revision} has no game at '{inside}'. Name the game as in 'diff {revision} GAME',"
            f" or if it has moved, give its old path as '{revision}:PATH'."
        )
    # Links are made last, so that nothing is written through one.
    entries.sort(key=lambda entry: entry[0] == _LINK)
    stream = _git(top, "cat-file", "--batch", given="".join(f"{blob}\n" for _, blob, _ in entries).encode())
    at = 0
    for mode, _, name in entries:
        start = stream.index(b"\n", at) + 1
        at = start + int(stream[at:start].split()[2]) + 1
        target, data = into / name, stream[start : at - 1]
        if not target.resolve().is_relative_to(into.resolve()):
            continue
        target.parent.mkdir(parents=True, exist_ok=True)
        if mode != _LINK:
            target.write_bytes(data)
            continue
        # If a link cannot be made and the game needs it, reading the game says so.
        with suppress(OSError, ValueError):
            target.symlink_to(os.fsdecode(data))
    return into / inside


def named_path(path: str) -> Path:
    """The PATH of `REVISION:PATH`. As in git it starts from the repository's top, unless it is here or starts './'."""
    if path.startswith(("./", "../")) or (path and os.path.exists(path)):
        return Path(path)
    with suppress(RulewrightError):
        return _locate(Path())[0] / path
    return Path(path)
