"""Write a new file, or standard output. A file that is already there is never touched, and a failure leaves nothing."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from ...dsl.diagnostics import RulewrightError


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


def _remove(path: str | Path) -> None:
    """A folder goes only if it is empty."""
    with suppress(OSError):
        (os.rmdir if os.path.isdir(path) else os.unlink)(path)


def _write(name: str, text: str, undo: ExitStack) -> None:
    try:
        with open(name, "x", encoding="utf-8", errors="backslashreplace") as file:
            undo.callback(_remove, name)
            file.write(text)
    except FileExistsError:
        raise _taken(name) from None
    except OSError as error:
        advice = "Nothing was saved. Mend that, or give another name or folder."
        raise RulewrightError(f"{name} cannot be written: {error.strerror}. {advice}") from None


def save_new(name: str, text: str) -> None:
    with ExitStack() as undo:
        _write(name, text, undo)
        undo.pop_all()


def save_in_folder(folder: Path, texts: Mapping[str, str]) -> None:
    """All of the files or none. The folder is made if need be, and is then gone again after a failure."""
    with ExitStack() as undo:
        for each in (*reversed(folder.parents), folder):
            if not os.path.lexists(each) and not os.path.exists(os.path.realpath(each)):
                undo.callback(_remove, each)
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise RulewrightError(f"The folder {folder} cannot be made: {error.strerror}. Give another.") from None
        for name, text in texts.items():
            _write(str(folder / name), text, undo)
        undo.pop_all()


def save_or_print(name: str | None, document: str) -> None:
    if name is not None:
        save_new(name, document)
        return
    # A document is UTF-8, whatever the terminal's encoding is.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    print(document, end="", flush=True)
