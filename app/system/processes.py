"""A child process that runs functions in turn: the engine is not thread-safe, and a thread cannot be stopped.

A child is in a process group of its own, so Ctrl-C is its parent's to deal with. It ends when its parent does.
"""

from __future__ import annotations

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, NoReturn, TypeVar

_T = TypeVar("_T")
# It finds modules where its parent does, and not in the user's folder.
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import main; main()"


class ChildDiedError(Exception):
    def __init__(self) -> None:
        super().__init__("The work ended without an answer, perhaps for want of memory.")


class _Fork:
    """A copy of this process, with as much of `Popen` as a `Child` needs."""

    def __init__(self) -> None:
        (requests, to_child), (from_child, replies) = os.pipe(), os.pipe()
        self.pid = os.fork()
        if not self.pid:
            try:
                os.setpgid(0, 0)
                os.close(to_child)
                os.close(from_child)
                _serve(requests, replies)
            finally:
                os._exit(1)
        os.close(requests)
        os.close(replies)
        self.stdin, self.stdout = os.fdopen(to_child, "wb"), os.fdopen(from_child, "rb")

    def kill(self) -> None:
        os.kill(self.pid, signal.SIGKILL)

    def wait(self) -> None:
        os.waitpid(self.pid, 0)


def _start() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-c", _PROGRAM, *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        process_group=None if os.name == "nt" else 0,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


class Child:
    """If it `may_fork` and that is safe, it starts with all that this process has in memory."""

    def __init__(self, may_fork: bool = False) -> None:
        is_safe = sys.platform == "linux" and threading.active_count() == 1
        self._process = process = _Fork() if may_fork and is_safe else _start()
        assert process.stdin and process.stdout
        self.pid, self._requests, self._replies = process.pid, process.stdin, process.stdout
        self._waiting: SimpleQueue[Future[Any] | None] = SimpleQueue()
        # It starts with the first job, since a thread rules out forking other children.
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._is_closed = False

    def submit(self, function: Callable[..., _T], /, *arguments: object) -> Future[_T]:
        """The future has what the function returns or raises, or ChildDiedError."""
        request, future = pickle.dumps((function, arguments)), Future[_T]()
        future.set_running_or_notify_cancel()
        if self._is_closed:
            future.set_exception(ChildDiedError())
            return future
        self._waiting.put(future)
        if not self._listener.ident:
            self._listener.start()
        # The listener is the one to tell of a death.
        with suppress(OSError):
            _send(request, self._requests)
        return future

    def close(self) -> None:
        """Stop it at once, whatever it is doing."""
        if self._is_closed:
            return
        self._is_closed = True
        with suppress(OSError):
            self._process.kill()
            self._process.wait()
        with suppress(OSError):
            self._requests.close()
        self._waiting.put(None)
        if self._listener.is_alive():
            self._listener.join()
        self._replies.close()

    def _listen(self) -> None:
        while future := self._waiting.get():
            try:
                reply = pickle.load(self._replies)
            except (EOFError, OSError, ValueError, pickle.UnpicklingError):
                future.set_exception(ChildDiedError())
                continue
            try:
                result, failure = pickle.loads(reply)
                if failure:
                    raise result from RuntimeError(failure)
                future.set_result(result)
            except Exception as error:
                future.set_exception(error)


def _send(message: bytes, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _reply(request: bytes) -> bytes:
    try:
        function, arguments = pickle.loads(request)
        return pickle.dumps((function(*arguments), ""))
    except Exception as error:
        failure = traceback.format_exc()
        try:
            pickle.loads(reply := pickle.dumps((error, failure)))
        except Exception:
            return pickle.dumps((RuntimeError(f"{type(error).__name__}: {error}"), failure))
        return reply


def _serve(requests: int, replies: int) -> NoReturn:
    queue: SimpleQueue[bytes] = SimpleQueue()

    def receive() -> None:
        """The pipe closes when the parent ends, however it does."""
        with suppress(Exception), os.fdopen(requests, "rb") as pipe:
            while True:
                queue.put(pickle.load(pipe))
        os._exit(0)

    threading.Thread(target=receive, daemon=True).start()
    # Compiling and exploring make many objects and few cycles.
    gc.set_threshold(200_000, 20, 20)
    with suppress(OSError), os.fdopen(replies, "wb") as pipe:
        while True:
            _send(_reply(queue.get()), pipe)
    os._exit(0)


def main() -> NoReturn:
    # Nothing else may read or print through these pipes.
    pipes, nothing = (os.dup(0), os.dup(1)), os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    _serve(*pipes)
