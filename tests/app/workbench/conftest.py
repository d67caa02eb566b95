import re
import shutil
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from rulewright.app.workbench.bench import Bench
from rulewright.app.workbench.server import listening

YARD = Path(__file__).with_name("yard.rules")
PATIENCE = 60_000
FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
FLAGS += ["--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="session", autouse=True)
def private_drafts(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RULEWRIGHT_DRAFTS", str(folder := tmp_path_factory.mktemp("drafts")))
        yield folder


@contextmanager
def _serving(game, options=()):
    with closing(Bench(str(game), options)) as bench, listening(bench, 0) as server:
        # A loaded machine must not be taken for a runaway.
        bench.runner.seconds = bench.reader.seconds = 600
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.port}"
        finally:
            server.shutdown()


@pytest.fixture(autouse=True)
def no_drafts(private_drafts):
    yield
    shutil.rmtree(private_drafts, ignore_errors=True)


@pytest.fixture(scope="session")
def serving():
    return _serving


@pytest.fixture(scope="session")
def yard():
    return YARD


@pytest.fixture
def copy(tmp_path):
    return Path(shutil.copy(YARD, tmp_path))


@pytest.fixture(scope="session")
def runaway():
    """A question with far more outcomes than can be tried."""
    return {"given": "Ana is a hero.", "when": "Ana gains 1d1000 coins. Ana gains 1d1000 wounds. " * 4}


@pytest.fixture(scope="module")
def tab():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("the browser tests need Chromium on the PATH, as from 'apt-get install chromium'")
    playwright = pytest.importorskip("playwright.sync_api")
    playwright.expect.set_options(timeout=PATIENCE)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=path, args=FLAGS)
        made = browser.new_context(reduced_motion="reduce", permissions=["clipboard-read", "clipboard-write"])
        made.set_default_timeout(PATIENCE)
        yield made.new_page()
        browser.close()


@pytest.fixture(scope="module")
def faults(tab):
    """Script errors, alerts, breaches of the policy, and requests to elsewhere."""
    found = []
    tab.on("pageerror", found.append)
    tab.on("dialog", lambda alert: (found.append(alert.message), alert.dismiss()))
    tab.on("console", lambda said: re.search("Content Security Policy|Trusted", said.text) and found.append(said.text))
    tab.on("request", lambda sent: re.match(r"(blob:)?http://127\.0\.0\.1:", sent.url) or found.append(sent.url))
    return found


@pytest.fixture
def page(tab, faults, address):
    """The tests share a tab, since opening one is most of the cost of a test."""
    faults.clear()
    tab.set_viewport_size({"width": 1000, "height": 600})
    yield tab
    tab.unroute_all(behavior="ignoreErrors")
    tab.goto(f"{address}/static/icon.svg")
    tab.evaluate("localStorage.clear()")
    assert faults == []
