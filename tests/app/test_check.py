import json
import re

import pytest

import rulewright
from rulewright.dsl.diagnostics import Diagnostic, Span
from rulewright.runtime.witness import lint

PAY = """kind hero:
    counter coin

period round

rule Wages:
    source: Page 3
    At the start of each round, each hero gains 2 coins.

rule "Tax, 50%: {all} [x]":
    At the start of each round, each hero loses half their coins, rounded down.
"""
TAX = "Tax, 50%: {all} [x]"


@pytest.fixture
def faults(root):
    return root / "examples" / "faults.rules"


def codes(ran):
    return {finding["code"] for finding in ran.json["findings"]}


def test_a_conflict_has_its_rules_places_sources_and_witness(cli, write):
    game = write(PAY)
    ran = cli("check", game, "--format", "json")
    (finding,) = ran.json["findings"]
    assert (ran.status, finding["severity"], finding["status"]) == (1, "warning", "confirmed")
    assert finding["rules"] == ["Wages", TAX]
    places = [(each["rule"], each["source"], each["line"]) for each in finding["locations"]]
    assert places == [("Wages", "Page 3", 8), (TAX, "", 11)]
    shown = cli("check", game).out
    assert f"{game}:8:5  [Wages; Page 3]" in shown
    assert all(line in shown for line in (finding["hint"], *finding["witness"].splitlines()))


def test_the_summary_says_what_was_not_checked(cli, write):
    assert cli("check", write(PAY)).out.endswith("game: 1 warning; no rules text left unread.\n")
    ran = cli("check", write(PAY + "\nhero Bob:\n    Zog.\n\nrule Odd:\n    Zig.\n"), "--ignore", "flow")
    assert "0 of 1 card understood; 2 blocks not understood, and so not checked; 5 checks switched off." in ran.out


def test_notes_alone_do_not_fail(cli, write, monkeypatch):
    game = write(PAY + "\nwaive: target-tie in Wages\n    reason: Only one of the two.\n")
    span = Span(str(game), 8, 5, 9)
    note = Diagnostic("target-tie", "Maybe.", span, rules=("Wages", TAX), severity="note", status="possible")
    monkeypatch.setattr(lint, "lint", lambda *_: [note])
    ran = cli("check", game)
    assert (ran.status, ran.out.splitlines()[0]) == (0, "note[target-tie]: Maybe.")


def test_select_and_ignore(cli, faults):
    def found(*arguments):
        return codes(cli("check", faults, "--format", "json", *arguments))

    assert found("--select", "trigger-loop,target-tie", "--select", "never-produced") == {
        "trigger-loop",
        "target-tie",
        "never-produced",
    }
    assert found("--ignore", "order-conflict") == found() - {"order-conflict"} != found()
    assert found("--select", "flow", "--ignore", "never-used") == {"never-produced"}
    assert cli("check", faults, "--select", "errors").status == 0


def test_errors_are_reported_whatever_is_selected(cli, write):
    assert codes(cli("check", write(PAY + "\nhero Bob:\n    Zog.\n"), "--select", "flow", "--format", "json"))


@pytest.mark.parametrize(
    ("flag", "code", "words"),
    [
        ("--select", "order-conflit", "Did you mean 'order-conflict'?"),
        ("--ignore", "", "Give one of"),
        ("--ignore", "syntax", "cannot be ignored"),
    ],
)
def test_a_wrong_code_is_a_usage_error(cli, faults, flag, code, words):
    ran = cli("check", faults, flag, code)
    assert (ran.status, ran.out) == (2, "")
    assert words in ran.err


def test_only_a_check_for_conflicts_pays_for_the_search(cli, faults, monkeypatch):
    monkeypatch.setattr(lint, "lint", lambda *_: pytest.fail("the search ran"))
    assert cli("test", faults).status == cli("compile", faults).status == 0
    assert cli("ask", faults, "--given", "Ana is a hero.", "--when", "A round starts.").status == 0
    assert rulewright.load(faults).check(select="errors").ok
    assert not rulewright.load(faults).check(select="flow").ok


def test_saved_witnesses_pass_when_appended(cli, faults, write, tmp_path):
    saved = tmp_path / "witnesses.rules"
    findings = cli("check", faults, "--save-witnesses", saved, "--format", "json").json["findings"]
    rulings = rulewright.load(write(faults.read_text("utf-8") + "\n" + saved.read_text("utf-8"))).test().rulings
    assert [each.status for each in rulings] == ["passed" for each in findings if each["witness"]] != []


def test_witnesses_never_replace_a_file(cli, write, tmp_path):
    game = write(PAY)
    (tmp_path / "link").symlink_to(tmp_path / "nowhere")
    for target in (game, tmp_path, tmp_path / "link", tmp_path / "no" / "folder.rules", ""):
        assert cli("check", game, "--save-witnesses", target).status == 2
    assert game.read_text("utf-8") == PAY
    assert "was not written" in cli("check", game, "--select", "flow", "--save-witnesses", tmp_path / "new").out
    assert sorted(path.name for path in tmp_path.iterdir()) == ["game.rules", "link"]


def test_sarif(cli, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ran = cli("check", write(PAY, "my game.rules").name, "--format", "sarif")
    log = json.loads(ran.out)
    (run,) = log["runs"]
    (result,) = run["results"]
    assert (ran.status, log["version"], result["level"]) == (1, "2.1.0", "warning")
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "order-conflict"
    place = result["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("my%20game.rules", 8)
    assert result["relatedLocations"][0]["message"]["text"] == r"Tax, 50%: {{all}} \[x\]"


def test_github_annotations_are_one_line_each(cli, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    finding, summary = cli("check", write(PAY, "a,b.rules").name, "--format", "github").out.splitlines()
    assert re.match(r"::warning file=a%2Cb.rules,line=8,col=5,endColumn=\d+,title=order-conflict::Wages", finding)
    assert "50%25" in finding and "%0AWitness:%0Aruling" in finding
    assert summary.startswith("::notice title=Rulewright::a,b: 1 warning")
