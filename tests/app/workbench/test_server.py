"""The command, its guards, and the bounds on its work. Every request goes to a server that the test made."""

import http.client
import json
import re
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from importlib import import_module
from urllib.parse import urlsplit

import psutil
import pytest

from rulewright.app.workbench import server
from rulewright.app.workbench.bench import Bench
from rulewright.app.workbench.jobs import JobError, Row
from rulewright.app.workbench.routes import MOST_BYTES
from rulewright.app.workbench.workers import Worker

JSON = {"Content-Type": "application/json"}
EASY = (Row("given", "Ana is a hero."), Row("then", "Ana has no coins."))


@pytest.fixture(scope="module")
def address(serving, yard):
    with serving(yard) as served:
        yield served


def fetch(address, path, body=None, headers=JSON):
    with closing(http.client.HTTPConnection(urlsplit(address).netloc, timeout=300)) as connection:
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode(), response.headers


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "game.example"},
        {"Host": "localhost.game.example"},
        {"Host": "127.0.0.1:80@game.example"},
        {"Origin": "http://game.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_another_site_is_refused(address, headers):
    for path, body in (("/api/card", '{"id": "Gamble"}'), ("/static/main.js", None)):
        status, text, sent = fetch(address, path, body, JSON | headers)
        assert (status, "Gain" in text, sent["Access-Control-Allow-Origin"]) == (403, False, None)


@pytest.mark.parametrize("name", ["save", "undo", "keep", "rulebook"])
def test_only_its_own_page_may_write(address, name):
    own, body = {"Origin": address, "Sec-Fetch-Site": "same-origin"}, '{"ticket": "1", "drafts": {}}'
    for lacking in own:
        assert fetch(address, f"/api/{name}", body, JSON | {key: own[key] for key in own if key != lacking})[0] == 403
    if name in ("save", "undo"):
        assert fetch(address, f"/api/{name}", body, JSON | own)[0] == 412


def test_its_own_pages_are_answered_by_either_name(address):
    for host in (urlsplit(address).netloc, "localhost:9000"):
        headers = JSON | {"Host": host, "Origin": f"http://{host}", "Sec-Fetch-Site": "same-origin"}
        status, text, _ = fetch(address, "/api/card", '{"id": "Gamble"}', headers)
        assert (status, json.loads(text)["text"]) == (200, "price: 1\nGain 1d4 coins.")


def test_a_link_from_elsewhere_opens_the_page_which_has_a_strict_policy(address):
    status, text, headers = fetch(address, "/", headers={"Sec-Fetch-Site": "cross-site"})
    policy = headers["Content-Security-Policy"]
    assert status == 200 and "Gamble" not in text
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert not re.search(r"unsafe|http|\*", policy)


@pytest.mark.parametrize("path", ["/static/../routes.py", "/static/%2e%2e/routes.py", "/static/", "/yard.rules"])
def test_no_file_but_its_own_pages_is_served(address, path):
    assert fetch(address, path)[0] == 404


@pytest.mark.parametrize(
    ("path", "body", "headers", "status", "message"),
    [
        ("/api/overview", None, JSON, 405, "not allowed"),
        ("/api/overview", "{}", {"Content-Type": "text/plain"}, 415, "application/json"),
        ("/api/_game", "{}", JSON, 404, "not found"),
        ("/api/card", "{", JSON, 400, "could not understand"),
        ("/api/card", "[]", JSON, 400, "JSON object"),
        ("/api/card", "[" * 50_000, JSON, 400, "JSON object"),
        ("/api/card", '{"id": 1}', JSON, 400, "'id'"),
        ("/api/card", '{"id": "../yard.rules"}', JSON, 422, "no card or rule called"),
        ("/api/ask", '{"rows": [1]}', JSON, 400, "'field'"),
        ("/api/graph", '{"finding": 99}', JSON, 404, "being checked"),
        ("/api/card", "", JSON | {"Content-Length": str(MOST_BYTES + 1)}, 413, "too much text"),
    ],
    ids=range(11),
)
def test_a_wrong_request_gets_a_message(address, path, body, headers, status, message):
    got, text, _ = fetch(address, path, body, headers)
    assert got == status and message in json.loads(text)["error"]


def test_a_port_that_is_taken_is_reported(cli, yard):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        ran = cli("serve", yard, "--port", port, "--no-browser")
    assert ran.status == 2 and f"Port {port} cannot be used: another program is using it." in ran.err


def test_a_game_or_option_that_is_not_there_is_reported(cli, yard):
    for arguments, message in ([["no-such-game"], "There is no file"], [[yard, "--with", "x"], "no option 'x'"]):
        ran = cli("serve", *arguments, "--no-browser")
        assert ran.status == 2 and message in ran.err


def test_another_port_stands_in_for_the_usual_one_and_the_browser_is_opened(cli, yard, monkeypatch):
    opened, is_open, bound = [], threading.Event(), []

    def interrupt(self):
        bound.append(self.socket.getsockname())
        assert is_open.wait(300)
        raise KeyboardInterrupt

    monkeypatch.setattr(server.webbrowser, "open", lambda address: (opened.append(address), is_open.set()))
    monkeypatch.setattr(server.BaseWSGIServer, "serve_forever", interrupt)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr(server, "USUAL_PORT", taken.getsockname()[1])
        ran = cli("serve", yard)
    ((host, port),) = bound
    assert (ran.status, host, opened) == (0, "127.0.0.1", [f"http://127.0.0.1:{port}/"])
    assert f"Port {server.USUAL_PORT} is taken" in ran.out and opened[0] in ran.out


@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGINT")
def test_the_command_serves_until_interrupted_and_writes_nothing(copy):
    command = [sys.executable, "-m", "rulewright", "serve", copy.name, "--port", "0", "--no-browser"]
    before = copy.read_bytes()
    with subprocess.Popen(
        command,
        cwd=copy.parent,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A test run that was started in the background ignores SIGINT, and would pass that on.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as running:
        try:
            address = re.search(r"http://\S+", running.stdout.readline())[0]
            assert "Does a Gamble pay?" in fetch(address, "/api/overview", "{}")[1]
            running.send_signal(signal.SIGINT)
            # The pipes close only when the workers have gone too.
            _, errors = running.communicate(timeout=300)
        finally:
            running.kill()
    assert (running.returncode, errors) == (0, "")
    assert ([*copy.parent.iterdir()], copy.read_bytes()) == ([copy], before)


def test_a_new_file_that_a_wildcard_takes_in_is_noticed_and_an_unchanged_one_is_no_news(write, monkeypatch):
    monkeypatch.setattr(Bench, "_make_reports", lambda *_: None)
    main = write("kind card\n", "a.rules")
    write("rules: ['*.rules']\n", "game.yaml")
    with closing(Bench(str(main.parent), ())) as bench:
        first = bench.status()["version"]
        write("kind card\n", "a.rules")
        assert bench.status()["version"] == first
        write("card Ace\n", "b.rules")
        assert bench.status()["version"] != first
        assert "card Ace\n" in bench.edition.sources.files.values()


def test_a_worker_recovers_from_a_time_limit_a_newer_job_and_its_own_death(yard, runaway):
    edition, endless = Bench(str(yard), ()).edition, tuple(Row(*each) for each in runaway.items())
    others = set(psutil.Process().children())

    def answering():
        assert worker.do(edition, "ask", EASY, None, topic="ask")["verdict"] == "always"
        (process,) = set(psutil.Process().children()) - others
        return process

    with closing(Worker(600, patience=0)) as worker, ThreadPoolExecutor() as pool:
        first, worker.seconds = answering(), 0.2
        with pytest.raises(JobError, match=r"stopped after 0\.2 seconds"):
            worker.do(edition, "ask", endless, None)
        assert not first.is_running()

        worker.seconds = 600
        jobs = [pool.submit(worker.do, edition, "ask", endless, None, topic="ask") for _ in range(2)]
        overtaken = next(as_completed(jobs))
        second = answering()
        assert overtaken.exception().status == 409 and all(job.exception().status == 409 for job in jobs)

        second.kill()
        with pytest.raises(JobError, match="ended without an answer"):
            answering()
        assert answering() is not second
    assert set(psutil.Process().children()) <= others


def test_the_limits_in_the_manual_are_those_in_the_code(root):
    rows = re.findall(r"\| ([\d,]+) \| `(\w+)\.(\w+)` \|", (root / "docs" / "workbench.md").read_text(encoding="utf-8"))
    assert len(rows) == 6
    for figure, module, name in rows:
        assert f"{getattr(import_module(f'rulewright.app.workbench.{module}'), name):,}" == figure
