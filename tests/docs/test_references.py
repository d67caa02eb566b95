"""What the README and the manual point at exists, and the figures that they give are those in the code."""

import importlib
import re
from pathlib import Path

import pytest

from rulewright.compiler.core.points import POINTS
from rulewright.dsl import limits

ROOT = Path(__file__).parent.parent.parent
PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in (ROOT / "docs").glob("*.md"))]


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def prose(name):
    return re.sub(r"^ *```.*?^ *```$", "", read(name), flags=re.MULTILINE | re.DOTALL)


def anchors(name):
    headings = re.findall(r"^#+ (.*)$", prose(name), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def figures(page):
    rows = re.findall(r"^\|.*\| ([\d,]+) \| `([\w.]+)` \|$", read(page), re.MULTILINE)
    assert rows
    return {name: int(figure.replace(",", "")) for figure, name in rows}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        file, _, anchor = link.partition("#")
        target = (ROOT / page).parent / file if file else ROOT / page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


def test_the_readme_links_every_page_and_bundled_game():
    games = [f"rulesets/{path.parent.name}/README.md" for path in ROOT.glob("rulesets/*/game.yaml")]
    assert [page for page in (*PAGES[1:], *games) if f"]({page})" not in read("README.md")] == []


def test_the_readmes_commands_are_those_that_are_tested():
    answering, testing = re.findall(r"^python3 .*$", read("README.md"), re.MULTILINE)
    assert f"\n$ {answering.rpartition(' && ')[2]}\n" in read("README.md")
    assert testing in read(".ci/run")


def test_the_readmes_card_is_a_real_one():
    (card,) = re.findall(r"^```text\n(.*?)^```", read("README.md"), re.MULTILINE | re.DOTALL)
    assert card in read("examples/skirmish.rules")


def test_the_input_limits_are_all_given():
    given = figures("docs/language.md") | figures("docs/spreadsheets.md")
    assert given == {name: value for name, value in vars(limits).items() if name.isupper()}


def test_the_budgets_are_the_runtimes():
    for name, figure in figures("docs/semantics.md").items():
        module, constant = name.rsplit(".", 1)
        assert getattr(importlib.import_module(f"rulewright.runtime.{module}"), constant) == figure, name


def test_the_open_points_are_the_engines():
    section = read("docs/semantics.md").partition("\n## Open points\n")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| (\w.*?) \| .* \| `(.*)` \| `(.*)` \|$", section, re.MULTILINE)
    assert [(what[0].lower() + what[1:], *ways) for what, *ways in rows] == [
        (point.what, *point.ways) for point in POINTS.values()
    ]


def test_the_changelog_gives_each_line_that_keeps_the_first_releases_meaning():
    changelog = read("CHANGELOG.md")
    assert [point.name for point in POINTS.values() if point.line(0) not in changelog] == []


def test_the_code_that_the_architecture_names_exists():
    page = read("docs/architecture.md")
    files = re.findall(r"`(\w+/[\w/.]*)`", page)
    assert files
    assert [file for file in files if not (ROOT / file).exists()] == []
    stages = re.findall(r"^\| \[([\w/]+)/\].*\| (`.*`) \|$", page, re.MULTILINE)
    assert stages
    for folder, starts in stages:
        for module, name in re.findall(r"`(\w+)\.(\w+)`", starts):
            assert hasattr(importlib.import_module(f"rulewright.{folder.replace('/', '.')}.{module}"), name)
    assert re.search(r"^ +(.* -> .*)$", page, re.MULTILINE)[1] in read("compiler/english/prelude.rules")
