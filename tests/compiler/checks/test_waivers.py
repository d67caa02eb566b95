import pytest

import rulewright

GAME = """
kind hero:
    counter coin
    counter fame

period round

rule Wages:
    At the start of each round, each hero gains 2 coins.

rule Tax and tithe:
    At the start of each round, each hero loses half their coins, rounded down.

action {hero} boasts:
    The hero gains 1 fame.

"""
ORDER = "waive: order-conflict in Wages and Tax and tithe\n    reason: The banker decides (see p. 4): #1 rule!\n"


@pytest.fixture
def check(tmp_path):
    def run(text, **choice):
        (tmp_path / "game.rules").write_text(GAME + text, encoding="utf-8")
        return rulewright.load(tmp_path / "game.rules").check(**choice)

    return run


def codes(report):
    return sorted(finding.code for finding in report.findings)


def test_without_waivers_both_faults_are_found(check):
    report = check("")
    assert (codes(report), report.waived) == (["never-used", "order-conflict"], 0)


@pytest.mark.parametrize(
    "names", ["Wages and Tax and tithe", "tax and tithe, WAGES.", '"Tax and tithe" and “Wages”', "Wages"]
)
def test_a_waiver_takes_away_only_its_finding(check, names):
    report = check(f"waive: order-conflict in {names}\n    reason: On purpose.\n")
    assert (codes(report), report.waived) == (["never-used"], 1)


@pytest.mark.parametrize("name", ["fame", "hero boasts"])
def test_a_game_whose_findings_are_all_waived_is_ok(check, name):
    report = check(f"{ORDER}\nwaive:\n    never-used in {name}\n    source: Notes\n    reason: For an expansion.\n")
    assert (report.findings, report.waived, report.ok) == ((), 2, True)


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("waive: order-conflict in Wages", "syntax", "no reason"),
        ("waive: order-conflict in Wages\n    reason:", "syntax", "no reason"),
        ("waive: order-conflict\n    reason: All of them.", "syntax", "which finding"),
        ("waive:\n    reason: Why not.", "syntax", "which finding"),
        ("waive: order-conflict in Wages\n    never-used in fame\n    reason: Both.", "syntax", "one line"),
        ("waive: order-conflit in Wages\n    reason: So.", "unknown-word", "Did you mean 'order-conflict'?"),
        ("waive: order-conflict in Wagez\n    reason: So.", "unknown-word", "Did you mean 'Wages'?"),
        ("waive: order-conflict in Wages and Toll\n    reason: So.", "unknown-word", "Nothing is called 'Toll'."),
        ("waive: order-cycle in Wages\n    reason: So.", "type-mismatch", "cannot be waived"),
        ("waive: unused-waiver in Wages\n    reason: So.", "type-mismatch", "cannot be waived"),
    ],
)
def test_a_faulty_waiver_is_an_error_and_waives_nothing(check, text, code, words):
    report = check(text + "\n")
    error, *others = report.findings
    assert (error.code, error.severity, report.waived) == (code, "error", 0)
    assert words in f"{error.message} {error.hint}"
    assert sorted(each.code for each in others) == ["never-used", "order-conflict"]


def test_an_unknown_name_is_pointed_at(check):
    (place,) = check("waive: order-conflict in Wages and Toll\n    reason: So.\n").findings[0].locations
    assert place.text[place.column - 1 : place.end_column - 1] == "Toll"


@pytest.mark.parametrize(
    "text",
    [
        f"{ORDER}\norder: Wages, then Tax and tithe\n",
        "waive: trigger-loop in Wages\n    reason: Another code.\n",
        "waive: order-conflict in Wages and hero boasts\n    reason: Another pair.\n",
    ],
)
def test_a_waiver_that_matches_nothing_is_a_warning(check, text):
    report = check(text, select="unused-waiver")
    assert [(each.code, each.severity) for each in report.findings] == [("unused-waiver", "warning")]
    assert "unused-waiver" in codes(check(text))


def test_a_waiver_is_not_judged_if_its_check_did_not_run(check):
    assert codes(check(ORDER, ignore="order-conflict")) == ["never-used"]
    assert codes(check(ORDER, select="unused-waiver")) == []


def test_a_waiver_is_not_judged_if_its_rule_did_not_compile(check):
    report = check("rule Toll:\n    Zog.\n\nwaive: order-conflict in Wages and Toll\n    reason: So.\n")
    assert "unused-waiver" not in codes(report)
    assert report.unchecked == ("Toll",)
