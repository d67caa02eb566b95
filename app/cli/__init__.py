"""The command line. Each module beside this one declares a few commands."""

import gc
import io
import sys
from collections.abc import Sequence
from itertools import pairwise

from ...dsl.diagnostics import RulewrightError
from ..failures import guarded
from . import asking, checking, editing, playing, publishing, serving, starting  # noqa: F401
from .program import app

_HELP_ORDER = "init check test ask explain graph diff faq simulate play serve lsp schema compile"
app.registered_commands.sort(
    key=lambda each: _HELP_ORDER.split().index(each.name or getattr(each.callback, "__name__", ""))
)


def _dispatch(arguments: list[str]) -> int:
    try:
        work = app(arguments or ["--help"], prog_name="rulewright", standalone_mode=False, obj=arguments)
    except Exception as error:
        # Where the class of usage errors lives depends on the version of typer.
        if not hasattr(error, "format_message"):
            raise
        command = getattr(getattr(error, "ctx", None), "command_path", "rulewright")
        message = error.format_message()
        stop = "" if message.endswith((".", "?")) else "."
        raise RulewrightError(f"{message}{stop} See '{command} --help'.") from None
    status: int = work() if callable(work) else work
    return status


def run(arguments: Sequence[str]) -> int:
    """Do what the arguments ask, and give the exit status."""
    as_json = ("--format", "json") in pairwise(arguments) or "--format=json" in arguments
    return guarded(lambda: _dispatch(list(arguments)), as_json)


def main() -> None:
    # Compiling and exploring make many objects and few cycles, so frequent collections are wasted work.
    gc.set_threshold(200_000, 20, 20)
    # Either is None if it was closed before the program began.
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    status = run(sys.argv[1:])
    # Otherwise the last collection takes a large game apart, object by object, just before the process ends.
    gc.freeze()
    sys.exit(status)
