"""Find a game's files and read them as text. Nothing here writes."""

from __future__ import annotations

import difflib
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from .diagnostics import Diagnostic, RulewrightError, TextError
from .files import decoded, guessed_letters, read_bytes
from .libraries import brought_in, find_libraries, starters, used_in
from .manifest import Contents, Listed, Manifest, read_manifest
from .tables.model import SUFFIXES, WORKBOOKS, Paste, Settings, Table
from .tables.pastes import passed_over, pastes_in

MANIFEST = "game.yaml"
BUNDLED = Path(__file__).parent.parent / "rulesets"
# The declarations that are made up for a sheet that is read with no game around it. They are in no file.
GUESSED = "(guessed words)"
_OTHER_SHEETS = (".xls", ".xlsb", ".numbers", ".fods", ".gsheet")
_RULES = re.compile(r"^(kind [\w ]+(, [\w ]+ of them)?:?|use:.*)\r?$", re.MULTILINE)


@dataclass(frozen=True)
class Sources:
    """A game's text, by file name. With any `problems`, in the manifest or a table, it may be incomplete."""

    title: str
    files: dict[str, str]
    manifest: tuple[str, str] | None = None
    options: tuple[str, ...] = ()
    problems: tuple[Diagnostic, ...] = ()
    # Where each file that was read is, by the name that messages give it.
    paths: dict[str, Path] = field(default_factory=dict)
    tables: tuple[Table, ...] = ()
    # Which of `files` come with Rulewright.
    libraries: tuple[str, ...] = ()
    # Of input that was passed over, or read by a guess.
    warnings: tuple[Diagnostic, ...] = ()


def bundled_games() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED.glob(f"*/{MANIFEST}"))


def read_game(
    game: str | Path,
    options: Sequence[str] = (),
    unsaved: Mapping[Path, str] | None = None,
    manifests: Callable[[str, str], Manifest] = read_manifest,
) -> Sources:
    """`game` is a rules file, a card table, a folder with a manifest, or the name of a bundled game.

    `unsaved` is text to use in place of what is on disk, by resolved path.
    """
    reader = _Reader(unsaved or {})
    path, shown = _locate(game)
    if path.name == MANIFEST:
        path, shown = path.parent, shown.parent
    if path.is_dir():
        return reader.folder(path, shown, options, str(game), manifests)
    _check_options(options, [], str(game))
    name, suffix = shown.as_posix(), path.suffix.lower()
    if suffix in _OTHER_SHEETS or (suffix in SUFFIXES and not (suffix == ".txt" and _RULES.search(reader.text(path)))):
        return read_sheet(path, reader.unsaved)
    reader.files[name] = reader.text(path, name)
    return reader.sources(path.stem, ())


def read_sheet(path: Path, unsaved: Mapping[Path, str]) -> Sources:
    """A card table with no game around it: it gets the common libraries, and the kinds and numbers that it implies."""
    from .tables.starter import with_vocabulary

    reader = _Reader(unsaved)
    reader.table(path, path.as_posix(), Settings())
    found = reader.sources(path.stem, starters())
    tables, words = with_vocabulary(found.tables, found.files.values())
    return replace(found, files=found.files | {GUESSED: words}, tables=tuple(tables))


class _Reader:
    def __init__(self, unsaved: Mapping[Path, str]) -> None:
        self.unsaved = unsaved
        self.files: dict[str, str] = {}
        self.paths: dict[str, Path] = {}
        self.tables: list[Table] = []
        self.problems: list[Diagnostic] = []
        self.warnings: list[Diagnostic] = []
        self.unnamed: dict[tuple[str, ...], str] = {}

    def text(self, file: Path, name: str = "", sheet: Settings | None = None) -> str:
        path = file.resolve()
        self.paths |= {name: path} if name else {}
        if path in self.unsaved:
            return self.unsaved[path]
        stated, is_sheet = sheet.encoding if sheet else None, sheet is not None
        text, encoding = decoded(file, stated, is_sheet=is_sheet)
        if name and not stated:
            self.warnings += guessed_letters(text, encoding, name, is_sheet=is_sheet)
        return text

    def sources(self, title: str, use: Sequence[Listed]) -> Sources:
        wanted = [*use, *(each for name, text in self.files.items() for each in used_in(text, name))]
        printed = (row.printed for table in self.tables for row in table.rows)
        wanted += brought_in(self.files.values(), printed) if wanted else ()
        libraries = {}
        for path in find_libraries(wanted, self.problems):
            name = f"libraries/{path.name}"
            name = f"rulewright/{name}" if name in self.paths else name
            libraries[name] = self.text(path, name)
        return Sources(
            title,
            libraries | self.files,
            problems=tuple(self.problems),
            paths=self.paths,
            tables=tuple(self.tables),
            libraries=tuple(libraries),
            warnings=(*self.warnings, *(each for table in self.tables for each in table.warnings)),
        )

    def table(self, file: Path, name: str, settings: Settings) -> None:
        from .tables.reading import read_tables

        if file.suffix.lower() not in SUFFIXES:
            raise RulewrightError(f"{name} is in a format that cannot be read. Save it as XLSX, ODS or CSV.")
        self.paths[name] = file.resolve()
        content = read_bytes(file) if file.suffix.lower() in WORKBOOKS else self.text(file, name, settings)
        try:
            self.tables += read_tables(content, name, settings, self.unnamed, self.problems)
        except TextError as error:
            self.problems += error.diagnostics

    def folder(
        self, path: Path, shown: Path, options: Sequence[str], game: str, manifests: Callable[[str, str], Manifest]
    ) -> Sources:
        name, root = (shown / MANIFEST).as_posix(), path.resolve()
        text = self.text(path / MANIFEST, name)
        try:
            manifest = manifests(text, name)
        except TextError as error:
            return Sources(root.name, {}, (name, text), problems=error.diagnostics, paths=self.paths)
        _check_options(options, list(manifest.options), game)
        chosen = [contents for option, contents in manifest.options.items() if option in options]
        extras = (entry for each in manifest.options.values() for entry in (*each.rules, *(c[0] for c in each.cards)))
        optional = {file for entry in extras for file in _find(path, entry, [])} | {root / MANIFEST}

        def found(entry: Listed, contents: Contents) -> Iterator[tuple[Path, str]]:
            for file in _find(path, entry, self.problems):
                # A wildcard in the main list must not switch an option on.
                if contents is not manifest.main or "*" not in entry.pattern or file not in optional:
                    yield file, (shown / file.relative_to(root)).as_posix()

        pastes: list[Paste] = []
        for contents in (manifest.main, *chosen):
            for entry in contents.rules:
                for file, shown_as in found(entry, contents):
                    if file.suffix.lower() in SUFFIXES and file.suffix.lower() != ".txt":
                        message = f"'{entry.pattern}' is a table, not a file of rules."
                        self.problems.append(Diagnostic("schema", message, entry.span, "List it under 'cards:'."))
                    else:
                        self.files[shown_as] = self.text(file, shown_as)
                        pastes += pastes_in(self.files[shown_as], shown_as, self.warnings)
            for entry, settings in contents.cards:
                for file, shown_as in found(entry, contents):
                    own = tuple(each for each in pastes if root / each.file == file)
                    self.listed_table(file, shown_as, entry, replace(settings, pastes=own))
        states = {each.span: each for each in (*pastes, *(each for table in self.tables for each in table.pastes))}
        idle = optional - {*self.paths.values()}
        self.warnings += (
            passed_over(x) for x in states.values() if x.state in ("", "passed") and root / x.file not in idle
        )
        # A tab that one item passes over may be another's, in an option too.
        items = [item for each in (manifest.main, *manifest.options.values()) for item in each.cards]
        claimed = {
            (file, tab.strip().casefold())
            for entry, settings in items
            for file in _find(path, entry, [])
            for tab in (*(settings.tab or ()), *settings.unused)
        } | {(self.paths[each.file], each.tab.strip().casefold()) for each in self.tables if each.headings}
        self.tables = [
            each
            for each in self.tables
            if each.headings or (self.paths[each.file], each.tab.strip().casefold()) not in claimed
        ]
        use = [entry for contents in (manifest.main, *chosen) for entry in contents.use]
        return replace(
            self.sources(manifest.title or root.name, use), manifest=(name, text), options=(*manifest.options,)
        )

    def listed_table(self, file: Path, name: str, entry: Listed, settings: Settings) -> None:
        """A file may be listed once for each of its tabs, but no row may be read twice."""
        earlier = [table for table in self.tables if table.file == name and table.rows]
        if earlier and "*" in entry.pattern:
            return
        start = len(self.tables)
        self.table(file, name, settings)
        if {table.tab for table in earlier} & {table.tab for table in self.tables[start:] if table.rows}:
            del self.tables[start:]
            hint = "List it once, or give each item its own 'tab:'."
            self.problems.append(Diagnostic("schema", f"'{entry.pattern}' is listed twice.", entry.span, hint))


def _locate(game: str | Path) -> tuple[Path, Path]:
    """The game's real path, and the path to show in messages."""
    path = Path(game)
    try:
        if path.is_file() or (path / MANIFEST).exists():
            return path, path
        is_folder = path.is_dir()
    except (OSError, ValueError):
        is_folder = False
    is_bundled = str(game) in bundled_games()
    if is_bundled and not os.path.lexists(path):
        return BUNDLED / game, path
    if is_folder or is_bundled:
        advice = "Add one with the line 'rules: [main.rules]', or name a file."
        advice += " For the bundled game of that name, run this from another folder." * is_bundled
        raise RulewrightError(f"{game} has no {MANIFEST}. {advice}")
    close = difflib.get_close_matches(str(game), bundled_games(), 1)
    advice = f"Did you mean '{close[0]}'?" if close else f"The bundled games are: {', '.join(bundled_games())}."
    raise RulewrightError(f"There is no file, folder or bundled game called '{game}'. {advice}")


def _check_options(wanted: Sequence[str], known: list[str], game: str) -> None:
    for option in wanted:
        if option not in known:
            advice = f"Its options are: {', '.join(known)}." if known else f"Options are declared in {MANIFEST}."
            raise RulewrightError(f"{game} has no option '{option}'. {advice}")


def _matches(root: Path, pattern: str) -> list[Path]:
    """Hidden files and an office program's lock files are passed over, unless the pattern spells out their mark."""
    # Python's versions differ over "**" at the end of a pattern, and within a name.
    parts = [part if part == "**" else re.sub(r"\*+", "*", part) for part in Path(pattern).parts]
    parts += ["*"] * (parts[-1] == "**")
    marks = tuple(mark for mark in (".", "~$") if not any(part.startswith(mark) for part in parts))
    found = root.glob("/".join(parts))
    return sorted(each for each in found if not any(part.startswith(marks) for part in each.relative_to(root).parts))


def _find(folder: Path, entry: Listed, problems: list[Diagnostic]) -> list[Path]:
    root = folder.resolve()
    pattern = entry.pattern.replace("\\", "/")
    outside = Path(pattern).is_absolute() or ".." in Path(pattern).parts
    try:
        found = [] if outside else _matches(root, pattern) if "*" in pattern else [root / pattern]
        files = [file.resolve() for file in found if file.is_file()]
    except (OSError, ValueError, RuntimeError):
        files = []
    if outside or not all(file.is_relative_to(root) for file in files):
        message = f"'{entry.pattern}' leads outside the game's folder."
        problems.append(Diagnostic("schema", message, entry.span, "Move the file into the folder."))
        return []
    if not files:
        close = difflib.get_close_matches(pattern, [file.name for file in root.glob("*.*")], 1)
        hint = f"Did you mean '{close[0]}'?" if close else "Paths start from the manifest's folder."
        problems.append(Diagnostic("schema", f"There is no file '{entry.pattern}'.", entry.span, hint))
    return files
