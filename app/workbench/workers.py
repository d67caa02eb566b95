"""Give a child process one job at a time, within a time limit, and let a newer job overtake an older."""

from __future__ import annotations

import os
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import wait
from http import HTTPStatus
from time import monotonic
from typing import TYPE_CHECKING, Any

from ...dsl.diagnostics import RulewrightError
from ..system.failures import DEBUG
from ..system.processes import Child, ChildDiedError
from ..writing.disk import ChangedError
from .jobs import Edition, JobError

if TYPE_CHECKING:
    from .desk import Desk

_TICK = 0.05


def _overtaken() -> JobError:
    return JobError("This was stopped to make way for a newer request.", HTTPStatus.CONFLICT)


def as_job_error(error: RulewrightError) -> JobError:
    is_stale = isinstance(error, ChangedError)
    return JobError(str(error), HTTPStatus.PRECONDITION_FAILED if is_stale else HTTPStatus.UNPROCESSABLE_ENTITY)


class Worker:
    """A job may take `seconds`, and may wait twice that for its turn.

    A newer job on the same topic drops one that is waiting. One that is running gets `patience` more seconds, since
    stopping it loses the compiled game.
    """

    def __init__(self, seconds: float, patience: float) -> None:
        self.seconds, self._patience = seconds, patience
        self._turn = threading.Lock()
        self._newest: dict[str, object] = {}
        self._child: Child | None = None
        self._version = ""
        self._is_closed = False

    def overtake(self, topic: str) -> object:
        self._newest[topic] = ticket = object()
        return ticket

    def do(self, edition: Edition, job: str, *arguments: object, topic: str = "") -> Any:
        """What the method of `Desk` called `job` returns. A job with no topic is never overtaken."""
        ticket, deadline = self.overtake(topic), monotonic() + 2 * self.seconds

        def is_stale() -> bool:
            return bool(topic) and self._newest[topic] is not ticket

        if not self._wait(lambda: self._turn.acquire(timeout=_TICK), deadline, is_stale, 0):
            raise self._why(is_stale())
        try:
            if is_stale():
                raise _overtaken()
            if self._is_closed:
                raise self._why(is_stale=False)
            self._child, deadline = self._child or Child(), monotonic() + self.seconds
            reply = self._child.submit(_attempt, None if edition.version == self._version else edition, job, arguments)
            self._version = edition.version
            if not self._wait(lambda: bool(wait([reply], _TICK).done), deadline, is_stale, self._patience):
                self._stop()
                raise self._why(is_stale())
            return reply.result()
        except (ChildDiedError, OSError) as error:
            self._stop()
            raise JobError(f"{error} Try again, or try less.", HTTPStatus.SERVICE_UNAVAILABLE) from None
        finally:
            self._turn.release()

    def close(self) -> None:
        self._is_closed = True
        with self._turn:
            self._stop()

    def _wait(
        self, is_ready: Callable[[], bool], deadline: float, is_stale: Callable[[], bool], patience: float
    ) -> bool:
        while not is_ready():
            if is_stale():
                deadline = min(deadline, monotonic() + patience)
            if self._is_closed or monotonic() >= deadline:
                return False
        return True

    def _why(self, is_stale: bool) -> JobError:
        if self._is_closed:
            return JobError("The workbench is closing.", HTTPStatus.SERVICE_UNAVAILABLE)
        message = f"This was stopped after {self.seconds:g} seconds. The command line has no such limit."
        return _overtaken() if is_stale else JobError(message, HTTPStatus.SERVICE_UNAVAILABLE)

    def _stop(self) -> None:
        if self._child:
            self._child.close()
        self._child, self._version = None, ""


# In a child: the desk of the last edition that it was sent.
_desk: Desk


def _attempt(edition: Edition | None, job: str, arguments: tuple[object, ...]) -> object:
    from .desk import Desk

    global _desk
    if edition:
        _desk = Desk(edition)
    try:
        return getattr(_desk, job)(*arguments)
    except RulewrightError as error:
        raise as_job_error(error) from None
    except (RecursionError, MemoryError):
        message = "This is too big or too deeply nested to follow. Try less."
        raise JobError(message, HTTPStatus.UNPROCESSABLE_ENTITY) from None
    except Exception as error:
        if os.environ.get(DEBUG):
            traceback.print_exc()
        fault = (
            f"Rulewright itself went wrong ({type(error).__name__}: {error}). Please report it with the game's text."
        )
        raise JobError(fault, HTTPStatus.INTERNAL_SERVER_ERROR) from None
