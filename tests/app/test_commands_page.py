"""docs/commands.md says what the program does."""

import doctest
import re
from pathlib import Path

import pytest

import rulewright

PAGE = Path(__file__).parent.parent.parent / "docs" / "commands.md"
TEXT = PAGE.read_text(encoding="utf-8")
SESSIONS = re.findall(r"```console\n\$ ((?:.*\\\n)*.*)\n((?:.*\n)*?)```", TEXT)


@pytest.mark.parametrize(("command", "expected"), SESSIONS, ids=range(len(SESSIONS)))
def test_a_command_prints_what_the_page_shows(command, expected, typed, root, monkeypatch):
    monkeypatch.chdir(root)
    printed = typed(command).out
    assert doctest.OutputChecker().check_output(expected, printed, doctest.ELLIPSIS), printed


def test_no_command_on_the_page_is_missed():
    assert len(SESSIONS) == TEXT.count("$ rulewright") > 0


def test_the_python_session(root, monkeypatch):
    monkeypatch.chdir(root)
    failed, attempted = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert attempted and not failed


def test_every_public_name_is_on_the_page():
    assert [name for name in rulewright.__all__ if not re.search(rf"`{name}[`(]", TEXT)] == []


def test_the_table_of_json_keys_is_exact(cli, skirmish, root):
    table = TEXT.partition("| Object | Keys |\n|---|---|\n")[2].partition("\n\n")[0]
    rows = (row.strip("| ").replace("`", "").split(" | ") for row in table.splitlines())
    documented = {name: keys.split(", ") for name, keys in rows}
    found = {}

    def note(name, value):
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, dict) and name in documented:
                found[name] = list(each)
                for key, inner in each.items():
                    note(key, inner)

    for name, arguments in [
        ("check", ["check", root / "tests/app/snapshots/misspelt.rules"]),
        ("test", ["test", skirmish]),
        ("ask", ["ask", skirmish, "How often does Firestorm down a Wolf?"]),
        ("ask", ["ask", skirmish, "How often does Firebolt down a Wolf?"]),
        ("explain", ["explain", skirmish, "Firestorm"]),
        ("an error", ["check", "no such game"]),
    ]:
        note(name, cli(*arguments, "--format", "json").json)
    assert found == documented
