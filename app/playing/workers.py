"""Share out a job's games: here, among local processes, or on a Dask cluster. Each yields tallies as they finish."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from importlib.metadata import version
from typing import Any

from ...dsl.diagnostics import RulewrightError
from ...runtime.machine import Machine
from .tally import Job, Tally, keep_ready, tally_games, work_on

# How many games have just finished, and their tally.
Batches = Generator[tuple[int, Tally], None, None]
# A batch is long enough to be worth sending, and short enough that little is lost to Ctrl-C.
_SECONDS_A_BATCH = 0.25
SECONDS_TO_CONNECT = 10


def in_this_process(job: Job, machines: Sequence[Machine], games: int) -> Batches:
    for number in range(1, games + 1):
        yield 1, tally_games(machines, job.table, range(number, number + 1))


def _shared_out(executor: Executor, job: Job, games: int, workers: int, check: Callable[[], None]) -> Batches:
    """`check` raises if there is no more point in waiting."""
    began, sent, finished = time.monotonic(), 0, 0
    running: dict[Future[Tally], int] = {}
    while finished < games:
        while sent < games and len(running) < 2 * workers:
            timely = finished * _SECONDS_A_BATCH / workers / max(time.monotonic() - began, _SECONDS_A_BATCH)
            size = max(1, min(int(timely), (games - sent) // (4 * workers)))
            running[executor.submit(work_on, job, range(sent + 1, sent + size + 1))] = size
            sent += size
        done = wait(running, timeout=1, return_when=FIRST_COMPLETED).done
        if not done:
            check()
        for future in done:
            tally = future.result()
            finished += running[future]
            yield running.pop(future), tally


def _start_worker() -> None:
    """Ctrl-C is the parent's to deal with, and a worker does not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


def in_processes(job: Job, machines: Sequence[Machine], games: int, jobs: int) -> Batches:
    # A forked worker starts with the game compiled. Where forking is not safe, each compiles it once.
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    keep_ready(job, machines)
    others, jobs = set(multiprocessing.active_children()), min(jobs, games)
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("fork" if can_fork else "spawn"), _start_worker)
    try:
        yield from _shared_out(pool, job, games, jobs, lambda: None)
    except (BrokenExecutor, OSError) as error:
        raise RulewrightError(f"A worker process failed ({error}). Try fewer jobs.") from None
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        pool.shutdown()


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


def on_cluster(job: Job, games: int, address: str) -> Batches:
    def need_workers() -> None:
        try:
            client.wait_for_workers(1, timeout=SECONDS_TO_CONNECT)
        except TimeoutError:
            raise RulewrightError(
                f"The scheduler at {address} has no workers. Start some with 'dask worker'."
            ) from None

    with _connect(address) as client:
        from distributed import KilledWorker

        try:
            need_workers()
            # Another version may play a seed differently.
            wanted, found = version("rulewright"), client.run(version, "rulewright", on_error="return")
            if odd := [worker for worker, each in found.items() if each != wanted]:
                raise RulewrightError(f"The worker {odd[0]} does not have rulewright {wanted}. Install it there.")
            yield from _shared_out(client.get_executor(), job, games, len(found), need_workers)
        except (OSError, CancelledError, KilledWorker) as error:
            raise RulewrightError(f"The cluster at {address} failed part of the way through: {error}") from None
