import math
import os
import subprocess
import sys
import time
from contextlib import closing

import pytest

from rulewright.app.system.processes import Child, ChildDiedError
from rulewright.dsl.diagnostics import Span, problem


@pytest.fixture
def child():
    with closing(Child()) as started:
        yield started


def test_results_and_errors_come_back_in_turn_and_printing_does_no_harm(child):
    printed, wrong, right = child.submit(os.write, 1, b"noise"), child.submit(math.sqrt, -1), child.submit(pow, 2, 5)
    assert (printed.result(), type(wrong.exception()), right.result()) == (5, ValueError, 32)


def test_a_result_that_cannot_be_read_is_an_error_and_not_a_hang(child):
    assert child.submit(problem, "syntax", "Odd.", Span("", 1, 1, 1)).exception()
    assert child.submit(open, os.devnull).exception()
    assert child.submit(abs, -1).result() == 1


def test_death_fails_every_job_that_is_waiting_or_comes_later(child):
    jobs = [child.submit(os._exit, 1), child.submit(abs, 1)]
    assert [type(each.exception()) for each in jobs] == [ChildDiedError] * 2
    assert isinstance(child.submit(abs, 1).exception(), ChildDiedError)


def test_closing_stops_a_job(child):
    job = child.submit(time.sleep, 10**6)
    child.close()
    assert isinstance(job.exception(), ChildDiedError)


def test_no_file_in_the_users_folder_is_taken_for_a_module(write, monkeypatch):
    monkeypatch.chdir(write("raise SystemExit", "queue.py").parent)
    monkeypatch.setattr(sys, "path", [each for each in sys.path if each])
    with closing(Child()) as child:
        assert child.submit(abs, -1).result() == 1


@pytest.mark.parametrize("may_fork", [False, True])
def test_children_end_with_a_parent_that_had_no_time_to_stop_them(may_fork):
    code = f"""if True:
        import os, time
        from rulewright.app.system.processes import Child
        for child in [Child({may_fork}), Child({may_fork})]:
            child.submit(abs, 1).result()
            child.submit(time.sleep, 10**6)
        os._exit(7)
    """
    # The pipes close only when the children have gone too.
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=300, check=False)
    assert (ran.returncode, ran.stderr) == (7, b"")
