"""Share out a job's games: here, among local processes, or on a Dask cluster. Each yields tallies as they finish."""

from __future__ import annotations

import logging
import sys
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from importlib.metadata import version
from typing import Any

from ...dsl.diagnostics import RulewrightError
from ...runtime.engine import Machine
from ..system.processes import Child, ChildDiedError
from .tally import Job, Tally, keep_ready, tally_games, work_on

# How many games have just finished, and their tally.
Batches = Generator[tuple[int, Tally], None, None]
# A batch is long enough to be worth sending, and short enough that little is lost to Ctrl-C.
_SECONDS_A_BATCH = 0.25
SECONDS_TO_CONNECT = 10
# The most that Python's own pools start on Windows.
_MOST_ON_WINDOWS = 61
# Hands some games, by their numbers, to a worker.
_Sender = Callable[[range], Future[Tally]]


class WorkersLostError(RulewrightError):
    """No more games can be played, but those that have finished are sound."""


def in_this_process(job: Job, machines: Sequence[Machine], games: int) -> Batches:
    for number in range(1, games + 1):
        yield 1, tally_games(machines, job, range(number, number + 1))


def _shared_out(senders: Sequence[_Sender], games: int, check: Callable[[], None] = lambda: None) -> Batches:
    """There is a sender for each worker. `check` raises if there is no more point in waiting."""
    began, sent, finished, workers = time.monotonic(), 0, 0, len(senders)
    # Each has a second batch in hand, so that it never waits for one.
    idle = [*senders, *senders]
    running: dict[Future[Tally], tuple[_Sender, int]] = {}
    while finished < games:
        while sent < games and idle:
            timely = finished * _SECONDS_A_BATCH / workers / max(time.monotonic() - began, _SECONDS_A_BATCH)
            send, size = idle.pop(0), max(1, min(int(timely), (games - sent) // (4 * workers)))
            running[send(range(sent + 1, sent + size + 1))] = send, size
            sent += size
        done = wait(running, timeout=1, return_when=FIRST_COMPLETED).done
        if not done:
            check()
        # A failure comes last, so that it costs no batch that has finished.
        for future in sorted(done, key=lambda each: each.cancelled() or each.exception() is not None):
            tally, (send, size) = future.result(), running.pop(future)
            finished += size
            idle.append(send)
            yield size, tally


def in_processes(job: Job, machines: Sequence[Machine], games: int, jobs: int) -> Batches:
    # A forked worker starts with the game compiled. Where forking is not safe, each compiles it once.
    keep_ready(job, machines)
    jobs = min(jobs, games, _MOST_ON_WINDOWS if sys.platform == "win32" else jobs)
    try:
        with ExitStack() as stack:
            children = [stack.enter_context(closing(Child(may_fork=True))) for _ in range(jobs)]
            yield from _shared_out([partial(each.submit, work_on, job) for each in children], games)
    except (ChildDiedError, MemoryError):
        raise WorkersLostError("A worker process died, perhaps for want of memory. Try fewer jobs.") from None
    except OSError as error:
        raise WorkersLostError(f"A worker process could not be started: {error.strerror}. Try fewer jobs.") from None


def _connect(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm.addressing import get_address_host_port, resolve_address
    except ImportError:
        raise RulewrightError("A scheduler needs Dask. Install it with: pip install 'rulewright[cluster]'") from None
    connect: Any = Client
    try:
        # A client that is given a malformed address takes long to close, and complains as it does.
        get_address_host_port(resolve_address(address))
        return connect(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, RuntimeError, TypeError) as error:
        advice = "Give the address that 'dask scheduler' prints, such as tcp://127.0.0.1:8786."
        raise RulewrightError(f"No Dask scheduler answers at '{address}' ({error}). {advice}") from None


@contextmanager
def _client(address: str) -> Iterator[Any]:
    """One that has lost its scheduler logs tracebacks, and may fail to close. Neither is news."""
    loggers = [logging.getLogger(name) for name in ("distributed.client", "tornado.application")]
    with ExitStack() as stack:
        client = _connect(address)
        for logger in loggers:
            stack.callback(setattr, logger, "disabled", logger.disabled)
            logger.disabled = True
        try:
            yield client
        finally:
            with suppress(OSError):
                client.close(timeout=SECONDS_TO_CONNECT)


def try_cluster(address: str) -> None:
    with _client(address):
        pass


def on_cluster(job: Job, games: int, address: str) -> Batches:
    def need_workers() -> None:
        # Waiting for workers has no time limit if the scheduler itself is silent.
        client.sync(client.scheduler.identity, callback_timeout=3 * SECONDS_TO_CONNECT)
        try:
            client.wait_for_workers(1, timeout=SECONDS_TO_CONNECT)
        except TimeoutError:
            raise WorkersLostError(
                f"The scheduler at {address} has no workers. Start some with 'dask worker'."
            ) from None

    with _client(address) as client:
        from distributed import KilledWorker

        try:
            need_workers()
            # Another version may play a seed differently.
            wanted, found = version("rulewright"), client.run(version, "rulewright", on_error="return")
            if odd := [worker for worker, each in found.items() if each != wanted]:
                raise RulewrightError(f"The worker {odd[0]} does not have rulewright {wanted}. Install it there.")
            send = partial(client.get_executor().submit, work_on, job)
            yield from _shared_out([send] * len(found), games, need_workers)
        except RulewrightError:
            raise
        except Exception as error:
            # What a client raises once its scheduler has gone depends on the moment, and on Dask's version.
            if client.status == "running" and not isinstance(error, OSError | CancelledError | KilledWorker):
                raise
            why = str(error) if isinstance(error, KilledWorker) else "It stopped answering."
            raise WorkersLostError(f"The cluster at {address} failed part of the way through. {why}") from None
