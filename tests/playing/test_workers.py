import json
import multiprocessing
import os
import socket
import subprocess
import sys

import pytest

import rulewright
from rulewright.app.loaded import LoadedGame
from rulewright.app.playing import tally, workers
from rulewright.app.playing.simulation import Settings, simulate

SETTINGS = {"games": 24, "seed": 9, "bots": ["Steady", "random"]}


def test_processes_give_the_same_report_and_are_gone_afterwards(delve):
    game, others = rulewright.load(delve), set(multiprocessing.active_children())
    assert game.simulate(jobs=3, **SETTINGS) == game.simulate(**SETTINGS)
    assert set(multiprocessing.active_children()) == others


def test_ctrl_c_stops_the_workers_and_keeps_what_they_had_sent(race):
    def press_ctrl_c(finished):
        raise KeyboardInterrupt

    others, settings = set(multiprocessing.active_children()), Settings(10**6, 0, (), None, 100, 2, None, None)
    report = simulate(LoadedGame(race, ()), (), settings, press_ctrl_c)
    assert report.interrupted and report.games == sum(report.results.values()) == 1
    assert set(multiprocessing.active_children()) == others


def test_the_hash_seed_makes_no_difference(root, cli):
    arguments = ["simulate", str(root / "tests/bench/deckbuilder"), "--games", "4", "--format", "json"]
    command = [sys.executable, "-c", "from rulewright.app.cli import main; main()", *arguments, "--jobs", "2"]
    ran = subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "77"}, capture_output=True, check=True)
    assert json.loads(ran.stdout) == cli(*arguments).json


def test_a_worker_compiles_a_game_once(delve, monkeypatch):
    compiled, compile_game = [], tally.compile_game
    monkeypatch.setattr(tally, "compile_game", lambda sources: compiled.append(sources) or compile_game(sources))
    job = tally.Job((LoadedGame(delve, ()).sources,), tally.Table(0, ("random",), 100))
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


def test_a_cluster_gives_the_same_report_and_one_with_no_workers_says_so(cluster, race, monkeypatch):
    game, address = rulewright.load(race), cluster.scheduler_address
    assert game.simulate(40, versus="head-start", scheduler=address) == game.simulate(40, versus="head-start")
    cluster.scale(0)
    cluster.sync(cluster._correct_state)
    monkeypatch.setattr(workers, "SECONDS_TO_CONNECT", 1)
    with pytest.raises(rulewright.RulewrightError, match="has no workers"):
        game.simulate(scheduler=address)


def test_a_scheduler_that_does_not_answer_or_is_misspelt_is_reported(race, cli, monkeypatch):
    monkeypatch.setattr(workers, "SECONDS_TO_CONNECT", 1)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{silent.getsockname()[1]}", "nope://", "tcp://127.0.0.1:x", "127.0.0.1"):
            ran = cli("simulate", race, "--scheduler", address)
            assert (ran.status, ran.out) == (2, "") and ran.err.startswith("error: No Dask scheduler answers")


def test_without_dask_the_extra_is_named(race, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    ran = cli("simulate", race, "--scheduler", "anywhere")
    assert ran.status == 2 and "rulewright[cluster]" in ran.err
