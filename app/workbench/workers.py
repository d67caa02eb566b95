"""A process that does one job at a time. The engine is not thread-safe, and only a process can be stopped for sure."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from time import monotonic
from typing import Any

from ...dsl.diagnostics import RulewrightError
from ..failures import DEBUG
from .jobs import Edition, JobError

_TICK = 0.05


def _overtaken() -> JobError:
    return JobError("This was stopped to make way for a newer request.", HTTPStatus.CONFLICT)


class Worker:
    """A job may take `seconds`, waiting included.

    A newer job on the same topic drops one that is waiting. One that is running gets `patience` more seconds, since
    stopping it loses the compiled game.
    """

    def __init__(self, seconds: float, patience: float) -> None:
        self.seconds, self._patience = seconds, patience
        self._turn, self._life = threading.Lock(), threading.Lock()
        self._newest: dict[str, object] = {}
        self._running: tuple[BaseProcess, Connection] | None = None
        self._version = ""
        self._is_closed = False

    def overtake(self, topic: str) -> object:
        self._newest[topic] = ticket = object()
        return ticket

    def do(self, edition: Edition, job: str, *arguments: object, topic: str = "") -> Any:
        """What the method of `Desk` called `job` returns. A job with no topic is never overtaken."""
        ticket, deadline = self.overtake(topic), monotonic() + self.seconds

        def is_stale() -> bool:
            return bool(topic) and self._newest[topic] is not ticket

        if not self._wait(lambda: self._turn.acquire(timeout=_TICK), deadline, is_stale, 0):
            raise self._why(is_stale())
        try:
            if is_stale():
                raise _overtaken()
            pipe = self._pipe()
            pipe.send((None if edition.version == self._version else edition, job, arguments))
            self._version = edition.version
            if not self._wait(lambda: pipe.poll(_TICK), deadline, is_stale, self._patience):
                self._stop()
                raise self._why(is_stale())
            result = pipe.recv()
        except (EOFError, OSError):
            self._stop()
            message = "The work ended without an answer, perhaps for want of memory. Try again, or try less."
            raise JobError(message, HTTPStatus.SERVICE_UNAVAILABLE) from None
        finally:
            self._turn.release()
        if isinstance(result, JobError):
            raise result
        return result

    def close(self) -> None:
        with self._life:
            self._is_closed = True
            if self._running:
                self._running[0].kill()
        with self._turn:
            self._stop()

    @staticmethod
    def _wait(is_ready: Callable[[], bool], deadline: float, is_stale: Callable[[], bool], patience: float) -> bool:
        while not is_ready():
            if is_stale():
                deadline = min(deadline, monotonic() + patience)
            if monotonic() >= deadline:
                return False
        return True

    def _why(self, is_stale: bool) -> JobError:
        message = f"This was stopped after {self.seconds:g} seconds. The command line has no such limit."
        return _overtaken() if is_stale else JobError(message, HTTPStatus.SERVICE_UNAVAILABLE)

    def _pipe(self) -> Connection:
        with self._life:
            if self._is_closed:
                raise JobError("The workbench is closing.", HTTPStatus.SERVICE_UNAVAILABLE)
            if self._running is None:
                # Forking a process that has threads is not safe.
                context = multiprocessing.get_context("spawn")
                ours, theirs = context.Pipe()
                process = context.Process(target=_work, args=(theirs,), daemon=True)
                process.start()
                theirs.close()
                self._running = process, ours
            return self._running[1]

    def _stop(self) -> None:
        with self._life:
            if self._running:
                process, pipe = self._running
                process.kill()
                process.join()
                pipe.close()
            self._running, self._version = None, ""


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _work(pipe: Connection) -> None:
    # Ctrl+C reaches every process of the terminal, and the server is the one to act on it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.set_threshold(200_000, 20, 20)
    from .desk import Desk

    with suppress(EOFError, OSError):
        while True:
            edition, job, arguments = pipe.recv()
            if edition:
                desk = Desk(edition)
            pipe.send(_attempt(getattr(desk, job), arguments))


def _attempt(job: Callable[..., object], arguments: tuple[object, ...]) -> object:
    try:
        return job(*arguments)
    except RulewrightError as error:
        return JobError(str(error), HTTPStatus.UNPROCESSABLE_ENTITY)
    except (RecursionError, MemoryError):
        return JobError("This is too big or too deeply nested to follow. Try less.", HTTPStatus.UNPROCESSABLE_ENTITY)
    except Exception as error:
        if os.environ.get(DEBUG):
            raise
        fault = (
            f"Rulewright itself went wrong ({type(error).__name__}: {error}). Please report it with the game's text."
        )
        return JobError(fault, HTTPStatus.INTERNAL_SERVER_ERROR)
