"""Whole small games. Each file's name says what is wrong with it: a conflict's code, `dead`, or nothing if `live`."""

from pathlib import Path

import pytest

import rulewright
from rulewright.compiler.checks.codes import CONFLICTS


@pytest.mark.parametrize("path", sorted((Path(__file__).parent / "games").glob("*.rules")), ids=lambda each: each.stem)
def test_the_fault_in_its_name_is_warned_of(path):
    warnings = [each for each in rulewright.load(path).check().findings if each.severity != "note"]
    sort = path.name.partition(".")[0]
    if sort in CONFLICTS:
        assert [each.code for each in warnings if each.status == "confirmed"] == [sort]
    else:
        named = [each.rules[0] for each in warnings]
        assert named in ([["Dud"], ["Duck"]] if sort == "dead" else [[]])
