"""Find a game's files and read them as text. Nothing here writes."""

from __future__ import annotations

import codecs
import difflib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from . import limits
from .diagnostics import Diagnostic, RulewrightError, TextError
from .manifest import Listed, read_manifest

MANIFEST = "game.yaml"
BUNDLED = Path(__file__).parent.parent / "rulesets"


@dataclass(frozen=True)
class Sources:
    """A game's text, by file name. `problems` are the manifest's; with any, the game's text may be incomplete."""

    title: str
    files: dict[str, str]
    manifest: tuple[str, str] | None = None
    options: tuple[str, ...] = ()
    problems: tuple[Diagnostic, ...] = ()
    # Where each file that was read is, by the name that messages give it.
    paths: dict[str, Path] = field(default_factory=dict)


def bundled_games() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED.glob(f"*/{MANIFEST}"))


def read_text(path: Path) -> str:
    """UTF-8, UTF-16 or Windows-1252, whichever the bytes are."""
    try:
        if not path.is_file():
            raise RulewrightError(f"{path} is not an ordinary file. Give a .rules file or a game's folder.")
        with path.open("rb") as stream:
            data = stream.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise RulewrightError(f"{path} cannot be read: {error.strerror}. Check its permissions.") from None
    if len(data) > limits.FILE_BYTES:
        raise RulewrightError(f"{path} is over the limit of {limits.FILE_BYTES:,} bytes. Split it into several files.")
    encodings = ["utf-8-sig", "cp1252"]
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif b"\0" in data[:2]:
        encodings = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    for encoding in encodings:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text
    raise RulewrightError(f"{path} is not a text file. Save it as plain text in UTF-8.")


def read_game(game: str | Path, options: Sequence[str] = (), unsaved: Mapping[Path, str] | None = None) -> Sources:
    """`game` is a rules file, a folder with a manifest, or the name of a bundled game.

    `unsaved` is text to use in place of what is on disk, by resolved path.
    """
    paths: dict[str, Path] = {}

    def read(file: Path, name: str) -> str:
        paths[name] = file.resolve()
        return unsaved[paths[name]] if unsaved and paths[name] in unsaved else read_text(file)

    path, shown = _locate(game)
    if path.name == MANIFEST:
        path, shown = path.parent, shown.parent
    if not path.is_dir():
        _check_options(options, [], str(game))
        return Sources(path.stem, {shown.as_posix(): read(path, shown.as_posix())}, paths=paths)
    name = (shown / MANIFEST).as_posix()
    text = read(path / MANIFEST, name)
    try:
        manifest = read_manifest(text, name)
    except TextError as error:
        return Sources(path.resolve().name, {}, (name, text), problems=error.diagnostics, paths=paths)
    _check_options(options, list(manifest.options), str(game))
    files: dict[str, str] = {}
    problems: list[Diagnostic] = []
    chosen = [entry for option, entries in manifest.options.items() if option in options for entry in entries]
    optional = {file for entries in manifest.options.values() for entry in entries for file in _find(path, entry, [])}
    for entry in (*manifest.rules, *chosen):
        for file in _find(path, entry, problems):
            # A wildcard in the main list must not switch an option on.
            if entry in chosen or "*" not in entry.pattern or file not in optional:
                shown_as = (shown / file.relative_to(path.resolve())).as_posix()
                files[shown_as] = read(file, shown_as)
    title = manifest.title or path.resolve().name
    return Sources(title, files, (name, text), tuple(manifest.options), tuple(problems), paths)


def _locate(game: str | Path) -> tuple[Path, Path]:
    """The game's real path, and the path to show in messages."""
    path = Path(game)
    try:
        if path.is_file() or (path / MANIFEST).exists():
            return path, path
        is_folder = path.is_dir()
    except (OSError, ValueError):
        is_folder = False
    if str(game) in bundled_games():
        return BUNDLED / game, path
    if is_folder:
        raise RulewrightError(f"{game} has no {MANIFEST}. Add one with the line 'rules: [main.rules]', or name a file.")
    close = difflib.get_close_matches(str(game), bundled_games(), 1)
    advice = f"Did you mean '{close[0]}'?" if close else f"The bundled games are: {', '.join(bundled_games())}."
    raise RulewrightError(f"There is no file, folder or bundled game called '{game}'. {advice}")


def _check_options(wanted: Sequence[str], known: list[str], game: str) -> None:
    for option in wanted:
        if option not in known:
            advice = f"Its options are: {', '.join(known)}." if known else f"Options are declared in {MANIFEST}."
            raise RulewrightError(f"{game} has no option '{option}'. {advice}")


def _find(folder: Path, entry: Listed, problems: list[Diagnostic]) -> list[Path]:
    root = folder.resolve()
    pattern = entry.pattern.replace("\\", "/")
    outside = Path(pattern).is_absolute() or ".." in Path(pattern).parts
    try:
        found = [] if outside else sorted(root.glob(pattern)) if "*" in pattern else [root / pattern]
        files = [file.resolve() for file in found if file.is_file()]
    except (OSError, ValueError):
        files = []
    if outside or not all(file.is_relative_to(root) for file in files):
        message = f"'{entry.pattern}' leads outside the game's folder."
        problems.append(Diagnostic("schema", message, entry.span, "Move the file into the folder."))
        return []
    if not files:
        close = difflib.get_close_matches(pattern, [file.name for file in root.glob("*.rules")], 1)
        hint = f"Did you mean '{close[0]}'?" if close else "Paths start from the manifest's folder."
        problems.append(Diagnostic("schema", f"There is no file '{entry.pattern}'.", entry.span, hint))
    return files
