import shutil
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from rulewright.app.workbench.bench import Bench
from rulewright.app.workbench.server import listening

YARD = Path(__file__).with_name("yard.rules")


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
