import asyncio
import json
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from types import SimpleNamespace

import psutil
import pytest

import rulewright
from rulewright.app.loaded import LoadedGame
from rulewright.app.playing import commands, tally, workers
from rulewright.app.playing.settings import Settings
from rulewright.app.playing.simulation import simulate

SETTINGS = {"games": 24, "seed": 9, "bots": ["Steady", "random"], "budget": 0}
RANDOM = ("random",)


def children():
    return set(psutil.Process().children())


def test_processes_give_the_same_report_and_are_gone_afterwards(delve):
    game, others = rulewright.load(delve), children()
    assert game.simulate(jobs=3, **SETTINGS) == game.simulate(**SETTINGS)
    assert children() == others


def test_ctrl_c_stops_the_workers_and_keeps_what_they_had_sent(race):
    def press_ctrl_c(finished):
        raise KeyboardInterrupt

    others, settings = children(), Settings(10**6, 0, RANDOM, None, 100, 2, None, None)
    report = simulate(LoadedGame(race, ()), (), settings, press_ctrl_c)
    assert report.interrupted and report.games == sum(report.results.values()) == 1
    assert children() == others


@pytest.mark.parametrize("form", ["text", "json", "html"])
def test_a_dead_worker_costs_no_game_that_had_finished(race, cli, monkeypatch, form):
    others, counted = children(), []

    def kill_one(reached):
        counted.append(reached.done)
        if len(counted) == 3:
            (children() - others).pop().kill()

    monkeypatch.setattr(commands, "progress_bar", lambda: nullcontext(kill_one))
    ran = cli("simulate", race, "--bot", "random", "--games", 10**7, "--jobs", 2, "--format", form)
    assert (ran.status, children()) == (2, others) and "A worker process died" in ran.out
    if form == "json":
        assert (ran.json["games"], ran.json["interrupted"], ran.json["ok"]) == (counted[-1], True, False)
    else:
        assert f"{counted[-1]:,} games" in ran.out and "Interrupted" in ran.out


@pytest.mark.skipif(os.name != "posix", reason="it sends SIGTERM")
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_sigterm_reports_the_games_that_had_finished_even_if_it_comes_twice(race, tmp_path, jobs):
    code = """if True:
        import contextlib, signal
        from rulewright.app.cli import main
        from rulewright.app.playing import commands

        @contextlib.contextmanager
        def progress_bar():
            yield lambda finished: signal.raise_signal(signal.SIGTERM)
            signal.raise_signal(signal.SIGTERM)

        commands.progress_bar = progress_bar
        main()
    """
    arguments = ["simulate", race, "--bot=random", "--games", "9999999", "--jobs", jobs, "--output", "report.json"]
    ran = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, check=False)
    report = json.loads((tmp_path / "report.json").read_text())
    assert (ran.returncode, ran.stderr) == (128 + signal.SIGTERM, b"")
    assert (report["games"], report["interrupted"], report["failure"]) == (1, True, None)


@pytest.mark.parametrize(("platform", "started"), [("win32", 61), ("darwin", 100)])
def test_windows_gets_no_more_than_61_processes(race, monkeypatch, platform, started):
    game, threads = rulewright.load(race), []

    def thread(may_fork):
        threads.append(pool := ThreadPoolExecutor(1))
        return SimpleNamespace(submit=pool.submit, close=pool.shutdown)

    monkeypatch.setattr(workers, "Child", thread)
    monkeypatch.setattr(workers, "sys", SimpleNamespace(platform=platform))
    assert game.simulate(100, jobs=100, bots=RANDOM) == game.simulate(100, bots=RANDOM) and len(threads) == started


def test_the_hash_seed_makes_no_difference(root, cli):
    arguments = ["simulate", str(root / "tests/bench/deckbuilder"), "--games", "4", "--budget=0", "--format", "json"]
    command = [sys.executable, "-c", "from rulewright.app.cli import main; main()", *arguments, "--jobs", "2"]
    ran = subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "77"}, capture_output=True, check=True)
    assert json.loads(ran.stdout) == cli(*arguments).json


def test_a_worker_compiles_a_game_once(delve, monkeypatch):
    compiled, compile_game = [], tally.compile_game
    monkeypatch.setattr(tally, "compile_game", lambda sources: compiled.append(sources) or compile_game(sources))
    job = tally.Job(((LoadedGame(delve, ()).sources, tally.Table(0, RANDOM, 100)),))
    parts = tally.work_on(job, range(1, 3)) + tally.work_on(job, range(3, 5))
    assert parts == tally.work_on(job, range(1, 5)) and len(compiled) == 1


@pytest.fixture
def cluster():
    from distributed import LocalCluster

    no_dashboard = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None, scheduler_kwargs=no_dashboard
    ) as started:
        yield started


def test_a_cluster_gives_the_same_report_and_one_with_no_workers_says_so(cluster, duel, monkeypatch):
    game, address = rulewright.load(duel), cluster.scheduler_address
    asked = {"games": 8, "bots": ["search", "random"], "budget": 50, "players": 3, "sweep": "Jab: 1..2 hearts"}
    assert game.simulate(scheduler=address, **asked) == game.simulate(**asked)
    cluster.scale(0)
    cluster.sync(cluster._correct_state)
    monkeypatch.setattr(workers, "SECONDS_TO_CONNECT", 1)
    with pytest.raises(rulewright.RulewrightError, match="has no workers"):
        game.simulate(scheduler=address, bots=RANDOM)


@pytest.mark.parametrize("is_silent", [False, True])
def test_a_lost_cluster_costs_no_game_that_had_finished(cluster, race, monkeypatch, is_silent):
    counted = []

    async def never(**_):
        await asyncio.Event().wait()

    def close_it(reached):
        counted.append(reached.done)
        if len(counted) != 3:
            return
        monkeypatch.setattr(workers, "SECONDS_TO_CONNECT", 0.3)
        if is_silent:
            cluster.scheduler.handlers |= {"identity": never, "gather": never}
        else:
            cluster.close()

    settings = Settings(10**7, 0, RANDOM, None, 100, 1, cluster.scheduler_address, None)
    report = simulate(LoadedGame(race, ()), (), settings, close_it)
    assert (report.games, report.interrupted) == (counted[-1], True) and settings.scheduler in report.failure


def test_a_scheduler_that_does_not_answer_or_is_misspelt_is_reported(race, cli, monkeypatch):
    monkeypatch.setattr(workers, "SECONDS_TO_CONNECT", 1)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{silent.getsockname()[1]}", "nope://", "tcp://127.0.0.1:x", "127.0.0.1"):
            ran = cli("simulate", race, "--bot=random", "--scheduler", address)
            assert (ran.status, ran.out) == (2, "") and ran.err.startswith("error: No Dask scheduler answers")


def test_without_dask_the_extra_is_named(race, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    ran = cli("simulate", race, "--bot=random", "--scheduler", "anywhere")
    assert ran.status == 2 and "rulewright[cluster]" in ran.err
