"""What a release stored still opens, and gives what it gave then. Each folder was made by the release of its name.

Those files are never edited. `sheet` is from `init`, `witnesses/saved.rules` from `check --save-witnesses`, each
`saved-*.rules` from `play`, and `replays` from `simulate`.
"""

import json
from pathlib import Path

import pytest
from compatibility.recording import commands, result

RELEASES = sorted(each.parent for each in Path(__file__).parent.glob("*/results.json"))


@pytest.mark.parametrize(
    ("release", "command"),
    [pytest.param(each, command, id=f"{each.name} {command}") for each in RELEASES for command in commands(each)],
)
def test_a_stored_file_gives_the_same_result(cli, monkeypatch, release, command):
    monkeypatch.chdir(release)
    then = json.loads(Path("results.json").read_text(encoding="utf-8"))[command]
    report = cli(*command.split(), "--format", "json").json
    # A replay holds only a seed, and luck is now drawn differently.
    if "--replay" in command:
        assert any("earlier release" in warning for warning in report["warnings"])
    else:
        assert result(command, report) == then
