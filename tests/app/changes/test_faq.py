import re
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

GAME = """\
kind player:
    counter coin
    zone hand, of cards
kind card
action {player} uses {card}: Resolve the card.

card Purse:
    source: Cards, page 2
    Gain 2 coins.
card Guess:
    basis: inferred
    Gain 1d2 coins.
card Torn: gap: "it is torn"
"""
RULING = """
ruling "{question}":
    answer: {answer}
    given: Ana is a player. {card} is in Ana's hand.
    when: Ana uses {card}.
    {claim}
"""
SOUND = (
    GAME
    + RULING.format(question="Purse?", answer="Two of them.", card="Purse", claim="then: Ana has 2 coins.")
    + RULING.format(question="Guess?", answer="Half the time.", card="Guess", claim="chance 1/2: Ana has 2 coins.")
    + 'ruling "Who deals?":\n    answer: The eldest.\n'
)
FAULTY = (
    SOUND
    + RULING.format(question="Wrong?", answer="Untrue one.", card="Purse", claim="then: Ana has 7 coins.")
    + RULING.format(question="Torn?", answer="Untrue two.", card="Torn", claim="then: Ana has 8 coins.")
    + RULING.format(question="Typo?", answer="Untrue three.", card="Purse", claim="then: Ana has 9 cions.")
)


class Read(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def page(cli, write):
    def read(text, form):
        out = cli("faq", write(text), "--format", form).out
        return Read(out if form == "html" else MarkdownIt().enable(["table", "strikethrough"]).render(out))

    return read


def test_each_answer_is_marked(cli, write):
    ran = cli("faq", write(FAULTY), "--format", "json")
    assert ran.status == 1
    assert [(each["mark"], each["answer"]) for each in ran.json["rulings"]] == [
        ("executed", "Two of them."),
        ("inferred", "Half the time."),
        ("prose", "The eldest."),
        ("failed", None),
        ("inconclusive", None),
        ("failed", None),
    ]


@pytest.mark.parametrize("form", ["markdown", "html"])
def test_a_page_has_answers_and_traces_but_no_false_answer(page, form, tmp_path):
    text = page(FAULTY, form).text
    for shown in (
        "Two of them.",
        "Ana gains 2 coins",
        "Cards, page 2",
        "Not stated by the source: Guess",
        "Chance 1/2",
    ):
        assert shown in text
    assert text.count("Do not rely on this ruling.") == 3
    assert "Untrue" not in text and "8 coins" not in text and text.count("7 coins") == text.count("7 coins' is not so")
    assert str(tmp_path) not in text


@pytest.mark.parametrize("form", ["markdown", "html"])
@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script> <img src=x> &amp;",
        "# [a](b) ![c](d) *e* `f` ~~g~~ \\ |",
        "1. <http://x.example>",
        "---",
    ],
)
def test_the_games_text_stays_text(page, form, text):
    ruling = RULING.format(question=text, answer=text, card="Purse", claim=f"then: Ana has 2 coins.\n    id: {text}")
    plain = RULING.format(question="q", answer="a", card="Purse", claim="then: Ana has 2 coins.\n    id: i")
    read = page(GAME.replace("Cards, page 2", text) + ruling, form)
    assert read.tags == page(GAME + plain, form).tags
    assert read.text.count(text) >= 4


def test_the_html_needs_no_other_file(page):
    read = page(SOUND, "html")
    assert not read.tags & {"link", "img"}
    assert all(value.startswith("#") for name, value in read.attributes if name in ("href", "src"))


def test_a_file_is_written_by_its_suffix_and_never_replaced(cli, write, tmp_path):
    game, file = write(SOUND), tmp_path / "faq.html"
    assert cli("faq", game, "--output", file).status == 0
    written = file.read_text(encoding="utf-8")
    assert written.startswith("<!DOCTYPE html>")
    assert cli("faq", game, "--output", file, "--format", "markdown").status == 2
    assert file.read_text(encoding="utf-8") == written
    assert "give --format" in cli("faq", game, "--output", tmp_path / "faq.pdf").err


def test_answers_are_grouped_by_card_with_a_glossary_and_the_rest_folded_away(cli, write):
    game = write(SOUND + "keyword Rich {N: number}: Gain N coins.\n")
    text = cli("faq", game).out
    assert re.findall(r"^## (.*)", text, re.MULTILINE) == ["Game", "Guess", "Purse", "Glossary"]
    assert "- **Rich N:** Gain N coins." in text
    assert "Ana" not in re.sub(r"(?s)<details>.*?</details>", "", text)
