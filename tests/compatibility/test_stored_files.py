"""What a release stored still opens, and gives what it gave then. Each folder was made by the release of its name.

Those files are never edited. `sheet` is from `init`, `witnesses/saved.rules` from `check --save-witnesses`, each
`saved-*.rules` from `play`, and `replays` from `simulate`.
"""

import json
from pathlib import Path

import pytest
from compatibility.recording import commands, result

RELEASES = sorted(each.parent for each in Path(__file__).parent.glob("*/results.json"))
# Luck goes to other decisions once more of them are asked. These games must then say that they may go differently.
REPLAYS_THAT_DIFFER = ("replays/ferry-",)


@pytest.mark.parametrize(
    ("release", "command"),
    [pytest.param(each, command, id=f"{each.name} {command}") for each in RELEASES for command in commands(each)],
)
def test_a_stored_file_gives_the_same_result(cli, monkeypatch, release, command):
    monkeypatch.chdir(release)
    then = json.loads(Path("results.json").read_text(encoding="utf-8"))[command]
    report = cli(*command.split(), "--format", "json").json
    if any(name in command for name in REPLAYS_THAT_DIFFER):
        assert any("earlier release" in warning for warning in report["warnings"])
    else:
        assert result(command, report) == then
