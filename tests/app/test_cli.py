import io
import json
import os
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest

import rulewright
from rulewright.app.cli import commands
from rulewright.app.output.page import Page

MARKET = Path(__file__).parent / "snapshots" / "market.rules"
ANA = ("--given", "Ana is a trader.")


def program(*arguments, stdout=subprocess.PIPE, **environment):
    command = [sys.executable, "-m", "rulewright", *map(str, arguments)]
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, env=os.environ | environment, check=False)


@pytest.fixture
def with_options(write):
    write("kind hero:\n  counter coin\nperiod day\n", "main.rules")
    for name, coins in (("wage", 1), ("bonus", 2)):
        write(f"rule {name}:\n  At the start of each day, each hero gains {coins} coins.\n", f"{name}.rules")
    options = "".join(f"  {name}: {{rules: [{name}.rules]}}\n" for name in ("wage", "bonus"))
    return write(f"title: Pay\nrules: [main.rules]\noptions:\n{options}", "game.yaml").parent


@pytest.mark.parametrize(("options", "coins"), [([], 0), (["bonus"], 2), (["wage", "bonus"], 3)])
def test_options_are_switched_on(cli, with_options, options, coins):
    parts = {"given": "Ana is a hero.", "when": "A day starts.", "then": f"Ana has {coins} coins."}
    flags = [*(f"--{name}={text}" for name, text in parts.items()), *(f"--with={each}" for each in options)]
    assert cli("ask", with_options, *flags, "--format=json").json["verdict"] == "always"
    assert rulewright.load(with_options, options).ask(**parts).verdict == "always"


def test_a_claim_between_two_whens_is_judged_between_them(cli):
    stages = ["--when", "Ana gains 1 coin.", "--then", "Ana has 1 coin."]
    stages += ["--when", "Ana gains 1 coin.", "--then", "Ana has 2 coins."]
    assert cli("ask", MARKET, *ANA, *stages, "--format", "json").json["verdict"] == "always"


def test_with_one_when_the_order_of_flags_is_free(cli):
    flags = ["--then", "Ana has 4 coins.", "--rolling", "4", "--all", "--when", "Ana gambles.", *ANA]
    assert cli("ask", "--format", "json", MARKET, *flags).json["verdict"] == "always"


def test_a_question_needs_no_quotation_marks(cli):
    assert cli("ask", MARKET, "who", "starts", "--format", "json").json["ruling"]["id"] == "M3"


def test_all_traces_every_outcome(cli):
    few, every = (cli("ask", MARKET, *ANA, "--when", "Ana gambles.", *more).out for more in (["--trace"], ["--all"]))
    assert (few.count("Result:"), every.count("Result:")) == (3, 6)


@pytest.mark.parametrize("game", ["skirmish", "delve", "faults"])
def test_the_command_offered_for_an_unmatched_question_works(cli, typed, root, game):
    missed = cli("ask", root / "examples" / f"{game}.rules", "Is there a tea break?", "--format", "json")
    assert (missed.status, missed.json["verdict"]) == (1, None)
    ran = typed(missed.json["example"] + " --format json")
    assert ran.status == 0
    assert ran.json["claim"] and ran.json["verdict"] in ("always", "depends")


@pytest.mark.parametrize("question", ["What does Lamp do?", "how does the lamp work"])
def test_a_question_about_all_that_a_card_does_is_sent_to_its_reading(cli, typed, question):
    missed = cli("ask", MARKET, question)
    (offered,) = (line.strip() for line in missed.out.splitlines() if "rulewright explain" in line)
    assert missed.status == 1
    assert typed(offered).out == cli("explain", MARKET, "Lamp").out
    assert "rulewright explain" not in cli("ask", MARKET, "What does Lamb do?").out


def test_compile_shows_one_name_or_all(cli):
    names = [
        [block["name"] for block in cli("compile", MARKET, *name, "--format=json").json["blocks"]]
        for name in ([], ["Lamp"])
    ]
    assert names[1] == ["Lamp"] and {"Lamp", "Tax"} < set(names[0])
    assert cli("compile", MARKET, "Lamp").out.startswith("card Lamp")


def test_compile_reports_what_did_not_compile(cli):
    ran = cli("compile", MARKET.with_name("misspelt.rules"))
    assert ran.status == 1 and "'coinz'" in ran.out


@pytest.mark.parametrize(
    "arguments",
    [
        ["check"],
        ["check", MARKET, "--nonsense"],
        ["chekc", MARKET],
        ["test", "no such game"],
        ["test", MARKET, "--with", "nothing"],
        ["ask", MARKET, "--given", "Ana is a tradr."],
        ["explain", MARKET, "--questions"],
        ["compile", MARKET, "Lump"],
    ],
    ids=lambda arguments: " ".join(Path(each).name for each in arguments),
)
def test_wrong_usage_is_told_in_either_format(cli, arguments):
    text, data = cli(*arguments), cli(*arguments, "--format", "json")
    assert (text.status, text.out) == (2, "") and text.err.startswith("error")
    assert data.status == 2 and data.json["error"]


def wrapped(cause):
    error = RuntimeError("Error calling __set_name__")
    error.__cause__ = cause
    return error


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize("module", ["rulewright.dsl.diagnostics", "rulewright.app.cli.playing", "typer", "lark"])
def test_ctrl_c_at_start_up_ends_in_a_message(module):
    code = f"""if True:
        import signal, sys
        signal.signal(signal.SIGINT, signal.default_int_handler)
        pressed = []
        def press(event, arguments):
            if event == "import" and arguments[0].startswith("{module}") and not pressed:
                pressed.append(True)
                signal.raise_signal(signal.SIGINT)
        sys.addaudithook(press)
        from rulewright.app.cli import main
        main()
    """
    ran = subprocess.run([sys.executable, "-c", code, "faq", MARKET], capture_output=True, check=False)
    assert (ran.returncode, ran.stdout, ran.stderr) == (130, b"", b"error: Interrupted before the work was done.\n")


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        (KeyboardInterrupt(), 130, "Interrupted"),
        (wrapped(KeyboardInterrupt()), 130, "Interrupted"),
        (RecursionError(), 2, "too deeply"),
        (MemoryError(), 2, "more memory"),
        (KeyError("x"), 3, "Rulewright itself went wrong (KeyError: 'x')"),
    ],
)
def test_any_failure_ends_in_a_message(cli, monkeypatch, error, status, words):
    def fail(*_):
        raise error

    monkeypatch.setattr(commands, "check", fail)
    text, data = cli("check", MARKET), cli("check", MARKET, "--format", "json")
    assert text.status == data.status == status
    assert words in text.err and words in data.json["error"]


def test_an_internal_fault_names_the_ruling_and_can_be_debugged(cli, monkeypatch):
    monkeypatch.setattr("rulewright.runtime.rulings.verdicts.run_ruling", lambda *_: 1 / 0)
    assert "market.rules:32" in cli("test", MARKET).err
    monkeypatch.setenv("RULEWRIGHT_DEBUG", "1")
    with pytest.raises(ZeroDivisionError):
        cli("test", MARKET)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes")
@pytest.mark.parametrize("form", ["text", "json"])
def test_a_closed_pipe_ends_quietly(form):
    reading, writing = os.pipe()
    os.close(reading)
    ran = program("test", MARKET, "--format", form, stdout=writing)
    os.close(writing)
    assert (ran.returncode, ran.stderr) == (141, b"")


def test_a_terminal_without_unicode_gets_escapes_with_the_marks_under_them():
    ran = program("check", MARKET.with_name("misspelt.rules"), PYTHONIOENCODING="ascii")
    assert (ran.returncode, ran.stderr) == (1, b"")
    lines = ran.stdout.decode("ascii").splitlines()
    line, marks = next(pair for pair in pairwise(lines) if pair[0].endswith(r"\u786c\u8ca8."))
    assert line[marks.index("^") : len(marks)] == r"\u786c\u8ca8"


@pytest.mark.parametrize("colour", [False, True])
def test_markup_and_control_codes_in_a_game_stay_text(cli, write, monkeypatch, colour):
    if colour:
        monkeypatch.setenv("FORCE_COLOR", "1")
    game = write('ruling "[red]A[/red] :smile: \x1b[2J\x07\u202e?":\n  id: R\n  answer: [link=x]B\x9b\n')
    for arguments in (["test", game], ["ask", game, "R"]):
        printed = cli(*arguments).out
        assert r"[red]A[/red] :smile: \x1b[2J\x07\u202e?" in printed
        assert not any(code in printed for code in ("\x1b[2J", "\x07", "\u202e", "\x9b"))
    assert json.loads(cli("ask", game, "R", "--format=json").out)["ruling"]["answer"] == "[link=x]B\x9b"


def test_a_long_line_is_cut_down_to_the_words_at_fault(cli, write):
    padding = "Gain 1 coin. " * 200
    printed = cli("check", write(f"kind hero:\n  counter coin\nhero Bob:\n  {padding}Gain 1 zog. {padding}")).out
    line, marks = (each for each in printed.splitlines() if " | " in each)
    assert len(line) < 140 and line[marks.index("^") : len(marks)] == "zog"


def test_a_terminal_wraps_under_the_start_of_a_step(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "34")
    page = Page(stream := io.StringIO())
    page.say("Ana loses 3 coins, and now has none at all.", lead="  1. ")
    page.write()
    assert stream.getvalue() == "  1. Ana loses 3 coins, and now\n     has none at all.\n"


@pytest.mark.parametrize("command", ["check", "test"])
def test_an_empty_file_is_pointed_out(cli, write, command):
    assert "is empty" in cli(command, write("# To do\n")).out


def test_help_does_not_load_the_compiler():
    ran = program("--help", PYTHONPROFILEIMPORTTIME="1")
    assert ran.returncode == 0 and b"explain" in ran.stdout
    assert b"rulewright.app.cli" in ran.stderr and b"rulewright.compiler" not in ran.stderr
