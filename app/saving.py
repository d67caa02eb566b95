"""Write a new file, or standard output. A file that is already there is never touched."""

from __future__ import annotations

import io
import os
import sys
from pathlib import Path

from ..dsl.diagnostics import RulewrightError


def _taken(name: str) -> RulewrightError:
    return RulewrightError(f"{name} already exists, and was left as it is. Give a new file's name, or remove it first.")


def need_new(name: str) -> None:
    """Refuse before the slow work rather than after it."""
    if not name.strip():
        raise RulewrightError("The file's name is empty. Give the name of a new file.")
    if os.path.lexists(name):
        raise _taken(name)
    if not os.path.isdir(Path(name).parent):
        raise RulewrightError(f"There is no folder {Path(name).parent} to put {Path(name).name} in. Make it first.")


def save_new(name: str, text: str) -> None:
    try:
        with open(name, "x", encoding="utf-8", errors="backslashreplace") as file:
            file.write(text)
    except FileExistsError:
        raise _taken(name) from None
    except OSError as error:
        raise RulewrightError(f"{name} cannot be written: {error.strerror}. Give another name or folder.") from None


def save_or_print(name: str | None, document: str) -> None:
    if name is not None:
        save_new(name, document)
        return
    # A document is UTF-8, whatever the terminal's encoding is.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    print(document, end="", flush=True)
