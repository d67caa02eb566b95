"""Each code on docs/checks.md has an example that gets that finding and no other, and a fix that leaves none."""

import re
from pathlib import Path

import pytest

import rulewright
from rulewright.compiler.checks.codes import CONFLICTS, DESIGN, ERRORS, PRINTED, WARNINGS

DOCS = Path(__file__).parent.parent.parent / "docs"
PAGE = (DOCS / "checks.md").read_text(encoding="utf-8")
SECTIONS = dict(re.findall(r"^### (\S+)\n(.*?)(?=^##)", PAGE, re.MULTILINE | re.DOTALL))


def test_every_code_is_documented():
    assert list(SECTIONS) == [code for code in WARNINGS if code not in PRINTED]
    spreadsheets = (DOCS / "spreadsheets.md").read_text(encoding="utf-8")
    assert all(f"(spreadsheets.md#{code})" in PAGE and f"\n### {code}\n" in spreadsheets for code in PRINTED)
    language = (DOCS / "language.md").read_text(encoding="utf-8")
    assert [code for code in ERRORS if f"| `{code}` |" not in language] == []


@pytest.mark.parametrize("code", [code for code in SECTIONS if code not in DESIGN])
def test_the_example_fails_and_its_fix_passes(code, tmp_path):
    def load(text):
        (tmp_path / "game.rules").write_text(text, encoding="utf-8")
        return rulewright.load(tmp_path / "game.rules")

    (_, example), (language, fix) = re.findall(r"^```(rules|diff) .*\n((?:.*\n)*?)```", SECTIONS[code], re.MULTILINE)
    (finding,) = (each for each in load(example).check().findings if each.severity != "note")
    assert (finding.code, finding.severity) == (code, "warning")
    if code in CONFLICTS:
        assert [each.status for each in load(f"{example}\n{finding.witness}").test().rulings] == ["passed"]
    old, new = ("".join(line[1:] for line in fix.splitlines(keepends=True) if line[0] == sign) for sign in "-+")
    report = load(example.replace(old, new) if language == "diff" else f"{example}\n{fix}").check()
    assert report.ok, report.findings
