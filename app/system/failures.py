"""End the program with a message and an exit status, whatever went wrong."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable, Sequence

from ...dsl.diagnostics import RulewrightError
from ..output.encoding import to_json
from ..output.results import Finding

UNUSABLE, INTERNAL, INTERRUPTED, BROKEN_PIPE = 2, 3, 130, 141
DEBUG = "RULEWRIGHT_DEBUG"


def _tell(message: str, as_json: bool, findings: Sequence[Finding] = ()) -> None:
    if as_json:
        print(to_json({"error": message, "findings": findings}), flush=True)
        return
    from ..checking.reports import show_findings
    from ..output.page import Page

    page = Page(sys.stderr)
    show_findings(page, findings)
    if findings:
        page.say((message.partition("\n")[0], "bold"))
    else:
        page.say(message, lead=("error: ", "bold red"))
    page.write()


def _abandon_output() -> None:
    """Python flushes standard output as it exits, and would complain again."""
    with contextlib.suppress(OSError, ValueError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _interrupted(as_json: bool) -> int:
    _tell("Interrupted before the work was done.", as_json)
    return INTERRUPTED


def _explained(work: Callable[[], int], as_json: bool) -> int:
    try:
        return work()
    except RulewrightError as error:
        _tell(str(error), as_json, getattr(error, "findings", ()))
        return UNUSABLE
    except KeyboardInterrupt:
        return _interrupted(as_json)
    except (RecursionError, MemoryError) as error:
        what = (
            "is nested too deeply to follow" if isinstance(error, RecursionError) else "needs more memory than there is"
        )
        _tell(f"This {what}. Try a smaller game or situation.", as_json)
        return UNUSABLE
    except OSError:
        raise
    except Exception as error:
        # Python 3.11 wraps an interrupt that comes while a class is being made.
        if isinstance(error.__cause__, KeyboardInterrupt):
            return _interrupted(as_json)
        if os.environ.get(DEBUG):
            raise
        fault = f"Rulewright itself went wrong ({type(error).__name__}: {error}). No file was changed."
        advice = f"Please report it with the game's text; set {DEBUG}=1 for the details."
        _tell(" ".join([fault, *getattr(error, "__notes__", ()), advice]), as_json)
        return INTERNAL


def guarded(work: Callable[[], int], as_json: bool) -> int:
    try:
        return _explained(work, as_json)
    except BrokenPipeError:
        _abandon_output()
        return BROKEN_PIPE
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        _abandon_output()
        with contextlib.suppress(OSError):
            _tell(f"The report could not be finished: {error}.", as_json=False)
        return UNUSABLE
