"""Each transcript in snapshots/ holds commands, run on the files beside it, and all that they print.

After changing a message on purpose, run with UPDATE_SNAPSHOTS=1 and read the difference.
"""

import os
import re
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "snapshots"


@pytest.mark.parametrize("transcript", sorted(FOLDER.glob("*.txt")), ids=lambda path: path.stem)
def test_transcript(transcript, typed, monkeypatch):
    monkeypatch.chdir(FOLDER)
    expected = transcript.read_text(encoding="utf-8")
    runs = [(command, typed(command)) for command in re.findall(r"^\$ (.*)$", expected, re.MULTILINE)]
    assert runs and all(ran.status in (0, 1, 2) for _, ran in runs), "a command crashed"
    actual = "\n".join(f"$ {command}\n{ran.out}{ran.err}(exit {ran.status})\n" for command, ran in runs)
    if os.environ.get("UPDATE_SNAPSHOTS"):
        transcript.write_text(actual, encoding="utf-8")
    else:
        assert actual == expected
