import gc
import json
import shlex
from pathlib import Path
from typing import NamedTuple

import pytest

from rulewright.app.cli import run

ROOT = Path(__file__).parent.parent
SLOWEST = ("test_testament_mutants.py", "test_books.py", "test_browser.py", "test_against_brute_force.py")


def pytest_configure():
    # As on the command line.
    gc.set_threshold(200_000, 20, 20)


def pytest_collection_modifyitems(items):
    """The slowest files start first, so that the workers finish together."""
    items.sort(key=lambda item: item.path.name not in SLOWEST)


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.err == ""
        return json.loads(self.out)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RULEWRIGHT_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def skirmish():
    return str(ROOT / "examples" / "skirmish.rules")


@pytest.fixture
def cli(capsys, monkeypatch):
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE", "RULEWRIGHT_DEBUG"):
        monkeypatch.delenv(name, raising=False)

    def invoke(*arguments):
        status = run([str(each) for each in arguments])
        return Ran(status, *capsys.readouterr())

    return invoke


@pytest.fixture
def typed(cli):
    """Run a command as it would be typed into a shell."""

    def invoke(command):
        program, *arguments = shlex.split(command.replace("\\\n", " "))
        assert program == "rulewright"
        return cli(*arguments)

    return invoke


@pytest.fixture
def write(tmp_path):
    def make(text, name="game.rules"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return make
