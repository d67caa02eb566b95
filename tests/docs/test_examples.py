"""Run the examples in the README and the manual. Each page is followed from the top, in a folder of its own.

```rules file=NAME     adds its lines to that file; with `wrong`, the page itself shows the errors
```yaml file=NAME      the same, for a manifest
```diff file=NAME      puts its + lines in the place of its - lines
```console             each `$ rulewright ...` must print what follows it; `| head -N` is understood
<!-- as: SORT -->      the code in the last column of the next table must compile as that sort of text

At the end of a page, each game that it wrote must compile and pass its rulings.
After changing a message or a bundled game on purpose, run with UPDATE_SNAPSHOTS=1 and read the difference.
"""

import os
import re
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

import rulewright
from rulewright.app.cli import run

ROOT = Path(__file__).parent.parent.parent
# The page of commands has tests of its own.
PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md") if page.stem != "commands")]
FENCE = re.compile(r"^```(\w*)(.*)\n((?:.*\n)*?)```$", re.MULTILINE)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)$", re.MULTILINE)
TABLE = re.compile(r"^(?:<!-- as: (.*) -->\n\n?)?(\|.*)\n\|[-| ]+\n((?:\|.*\n)+)", re.MULTILINE)
# What each sort of table example is set in, to make a block of the reference's game.
FRAMES = {
    "effect": "spell Example {n}:\n    {text}",
    "selector": "spell Example {n}:\n    Reveal {text}.",
    "amount": "spell Example {n}:\n    Gain coins equal to {text}.",
    "condition": "spell Example {n}:\n    If {text}, gain 1 coin.",
    "standing": "relic Example {n}:\n    {text}",
    "unit": "unit Example {n}:\n    {text}",
    "replacement": "relic Example {n}:\n    If you would take damage, {text}.",
    "duration": "spell Example {n}:\n    You have +1 power {text}.",
    "fact": 'ruling "Example {n}?":\n    given: Ana is a player. Ben is a player. {text}\n    then: Ana is a player.',
    "slot": "to try{n} {text}:\n    Nothing happens.",
    "attribute": "kind sample{n} is a fighter:\n    {text}",
    "declaration": "{text}",
}


class Block(NamedTuple):
    language: str
    file: str | None
    wrong: bool
    text: str
    span: tuple[int, int]


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(text):
    for fence in FENCE.finditer(text):
        file = re.search(r"file=(\S+)", fence[2])
        yield Block(fence[1], file and file[1], "wrong" in fence[2].split(), fence[3], fence.span(3))


def write(block):
    path = Path(block.file)
    path.parent.mkdir(exist_ok=True)
    before = path.read_text(encoding="utf-8") if path.exists() else ""
    if block.language == "diff":
        lines = block.text.splitlines(keepends=True)
        old, new = ("".join(line[1:] for line in lines if line[0] in (sign, " ")) for sign in "-+")
        assert before.count(old) == 1
        after = before.replace(old, new)
    else:
        after = f"{before}\n{block.text}" if before else block.text
    path.write_text(after, encoding="utf-8")


def transcript(block, capsys):
    commands = COMMAND.findall(block.text)
    assert commands
    parts = []
    for command in commands:
        typed, _, head = command.partition(" | head -")
        program, *arguments = shlex.split(typed.replace("\\\n", " "))
        assert Path(program).name == "rulewright"
        # So that a refresh cannot write a crash or a misuse into the page.
        assert run(arguments) in (0, 1), capsys.readouterr().err
        lines = "".join(capsys.readouterr()).splitlines(keepends=True)
        parts.append(f"$ {command}\n{''.join(lines[: int(head)] if head else lines)}")
    return "\n".join(parts)


def errors(report):
    return [f"{each.locations[0].text.strip()}  <- {each.message}" for each in report.findings]


def assert_sound(game):
    report = rulewright.load(game).test()
    assert report.ok, "\n".join(
        errors(report) or [f"{each.question} {each.reason}" for each in report.rulings if each.reason]
    )
    return report


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE", "RULEWRIGHT_DEBUG"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize("page", PAGES)
def test_commands_print_what_the_page_shows(page, capsys):
    shown = read(page)
    if page == "README.md":
        shutil.copytree(ROOT / "examples", "examples")
    actual, copied = "", 0
    for block in blocks(shown):
        if block.file:
            write(block)
        elif block.language == "console":
            actual += shown[copied : block.span[0]] + transcript(block, capsys)
            copied = block.span[1]
        else:
            assert block.language in ("sh", "text"), "this block is run by nothing"
    actual += shown[copied:]
    if os.environ.get("UPDATE_SNAPSHOTS"):
        (ROOT / page).write_text(actual, encoding="utf-8")
    else:
        assert actual == shown


@pytest.mark.parametrize("page", ["docs/tutorial.md", "docs/language.md", "docs/cards.md", "docs/mechanisms.md"])
def test_the_games_that_a_page_writes_pass_their_rulings(page):
    written = [block for block in blocks(read(page)) if block.file]
    for block in written:
        write(block)
    wrong = {block.file for block in written if block.wrong}
    for game in wrong:
        assert not rulewright.load(game).check(select="errors").ok
    games = {Path(block.file).parts[0] for block in written} - wrong
    assert games
    for game in games:
        assert assert_sound(game).rulings


def test_the_rulings_behind_the_semantics_pass():
    report = assert_sound(ROOT / "docs" / "semantics.rules")
    assert {each.status for each in report.rulings} == {"passed"}


def example_tables(page):
    return [table for table in TABLE.finditer(read(page)) if table[2].endswith("| Examples |")]


@pytest.mark.parametrize(
    ("page", "game"),
    [("docs/language.md", "keep.rules"), ("docs/cards.md", "set.rules"), ("docs/mechanisms.md", "siege.rules")],
)
def test_table_examples_compile_in_the_pages_game(page, game):
    for block in blocks(read(page)):
        if block.file == game:
            write(block)
    examples = []
    for table in example_tables(page):
        assert table[1] in FRAMES, f"no sort is marked above {table[0][:200]}"
        for row in table[3].splitlines():
            found = re.findall(r"`([^`]+)`", re.split(r"(?<!\\)\|", row)[-2])
            assert found, row
            examples += [(table[1], text.replace("\\|", "|")) for text in found]
    assert examples
    text = "\n".join(FRAMES[sort].format(n=n, text=text) for n, (sort, text) in enumerate(examples))
    write(Block("rules", game, False, text, (0, 0)))
    report = rulewright.load(game).check(select="errors")
    assert report.ok, "\n".join(errors(report))
