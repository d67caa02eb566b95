"""Whatever a table or a manifest holds, it is read or refused, and nothing raises."""

import contextlib
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from properties.games import seeded
from sheets import HEADINGS, ROWS, delimited, folder, load, save

from rulewright.dsl.diagnostics import RulewrightError
from rulewright.dsl.sources import read_game

RANDOMS = st.randoms(use_true_random=True)
NOISE = [
    *"\",;\t|\n\r:-#*&!{}[]()<>=%\\'? \x00\x1b\u00a0\u2028²٣🔥",
    "<br>",
    "\\n",
    "- ",
    "<<: ",
    "*a",
    "&a ",
    "9" * 30,
    "\\ud800",
]
CELLS = [*HEADINGS, *(str(cell) for row in ROWS for cell in row), *NOISE, "", "", "", "X", "1,5", "num", "Timing", "ID"]
CELLS += [
    "Effect",
    "Notes",
    "Total",
    "=A1",
    "#REF!",
    "On play",
    "Choose one:",
    "3 gold",
    "a\nb",
    "A.\n\nb",
    "1e9",
    "Amount",
]
RULES = "kind player\nkind card:\n    number cost\n    counter charge\nkind spell is a card"


def spoilt(text, random):
    for _ in range(random.randint(1, 5)):
        at, other = random.randrange(len(text) + 1), random.randrange(len(text) + 1)
        text = text[:at] + random.choice([*NOISE, "", text[other : other + 20]]) + text[at + random.randrange(4) :]
    return text


def grid(random):
    def cell():
        return random.choice(CELLS) if random.random() < 0.8 else spoilt(random.choice(CELLS), random)

    rows = [[cell() for _ in range(random.randrange(7))] for _ in range(random.randrange(6))]
    return [[random.choice([each, each, cell()]) for each in HEADINGS], *rows]


def read(path):
    with contextlib.suppress(RulewrightError):
        assert all(each.hint and each.span.line > 0 for each in read_game(path).problems)


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


@seeded(250)
@given(st.sampled_from(["csv", "tsv", "yaml", "json"]), RANDOMS)
def test_spoilt_text(place, suffix, random):
    path = save(place / f"cards.{suffix}", [HEADINGS, *ROWS])
    text = delimited(grid(random)) if suffix == "csv" else path.read_text(encoding="utf-8")
    path.write_text(spoilt(text, random), encoding="utf-8")
    read(path)


@seeded(60)
@given(st.sampled_from(["xlsx", "ods"]), RANDOMS)
def test_spoilt_workbooks(place, suffix, random):
    whole = place / f"whole.{suffix}"
    with zipfile.ZipFile(whole if whole.exists() else save(whole, [HEADINGS, *ROWS])) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    name = random.choice(
        [name for name in parts if any(each in name for each in ("content", "sheet", "book", "Strings"))]
    )
    pieces = parts[name].split('"')
    pieces[random.randrange(1, len(pieces), 2)] = random.choice(["", "-1", "0", "A0", "ZZ9", "9" * 12, "s", "e", "x"])
    parts[name] = '"'.join(pieces) if random.random() < 0.8 else spoilt(parts[name], random)
    with zipfile.ZipFile(place / f"cards.{suffix}", "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    read(place / f"cards.{suffix}")


SETTINGS = [
    "",
    "",
    "extra: join",
    "newlines: wraps",
    "header: none",
    "header: 2",
    "name: '{A} {B}'",
    "text: [A, 'x: {B}']",
]
SETTINGS += [
    "numbers: {charge: D}",
    "kind: [B, spell]",
    "copies: A",
    "values: {X: (, '': 2}",
    "keep: [2, 3]",
    "name: none",
]


@seeded(40)
@given(RANDOMS)
def test_any_grid_compiles_and_each_finding_has_a_place(place, random):
    game = folder(place, delimited(grid(random)).replace("\0", ""), random.choice(SETTINGS), RULES)
    for finding in load(game).check(select=["near-duplicate", "text-mismatch"]).findings:
        assert finding.message
        assert finding.locations[0].line > 0


MANIFEST = (
    "title: A\nuse: []\nrules: [main.rules]\ncards:\n  - file: cards.csv\n    text: [Text]\n    numbers: {cost: Cost}\n"
)
MANIFEST += "    values: {X: 0}\n    newlines: stops\noptions:\n  more: {cards: [cards.csv]}\n"


@seeded(100)
@given(RANDOMS)
def test_spoilt_manifests(place, random):
    folder(place, delimited([HEADINGS, *ROWS]), "", RULES)
    (place / "game.yaml").write_text(spoilt(MANIFEST, random), encoding="utf-8")
    read(place)
