"""Which game a file belongs to."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ...dsl.diagnostics import RulewrightError, TextError
from ...dsl.files import read_text
from ...dsl.manifest import read_manifest
from ...dsl.sources import MANIFEST, read_game


class Home(NamedTuple):
    """A game's folder or its one file, and the options to switch on."""

    path: Path
    options: tuple[str, ...] = ()


def listed_home(file: Path, unsaved: Mapping[Path, str], *, or_unreadable: bool = True) -> Home | None:
    """The nearest game that lists the file.

    A manifest that cannot be read is taken to list it, since one file of a game, read alone, would be all errors.
    """
    for folder in file.parents:
        if not os.path.isfile(manifest := folder / MANIFEST):
            continue
        try:
            read_manifest(unsaved.get(manifest) or read_text(manifest), MANIFEST)
            sources = read_game(folder, (), unsaved)
        except (RulewrightError, TextError):
            return Home(folder) if or_unreadable else None
        if file in sources.paths.values():
            return Home(folder)
        for option in sources.options:
            try:
                if file in read_game(folder, (option,), unsaved).paths.values():
                    return Home(folder, (option,))
            except RulewrightError:
                continue
    return None
