"""Text to lines, sentences and tokens."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulewright.dsl import limits
from rulewright.dsl.parser import parse, parse_inside
from rulewright.dsl.syntax import spell


def line(text):
    (only,) = parse(text, "f")
    return only


def outline(lines):
    return [(each.text, outline(each.children)) if each.children else each.text for each in lines]


def errors(text):
    return [each.error for top in parse(text, "f") for each in top.walk() if each.error]


TOKENS = {
    "2d6 d20 3D4": "dice:2d6 dice:d20 dice:3D4",
    "d6x 2nd": "word:d6x word:2nd",
    "12 0.25": "number:12 number:0.25",
    "1d4+1": "dice:1d4 symbol:+ number:1",
    "Mara's": "word:Mara possessive:'s",
    "Mara’s": "word:Mara possessive:'s",
    "captains'": "word:captains possessive:'",
    "can't O'Neil": "word:can't word:O'Neil",
    "non-moored": "non:non- word:moored",
    "one-eyed": "word:one-eyed",
    "speed-1": "word:speed symbol:- number:1",
    "−1": "symbol:- number:1",
    "unknown(2..5)": "word:unknown open:( number:2 range:.. number:5 close:)",
    "{N: number} [R]": "braces:{N: number} brackets:[R]",
    'has "A. B."': 'word:has string:"A. B."',
    "has “A”": 'word:has string:"A"',
    "then ... …": "word:then ellipsis:... ellipsis:…",
    "Épée 龍 🐝": "word:Épée word:龍 symbol:🐝",
    "a\u00a0b": "word:a word:b",
}


@pytest.mark.parametrize(("text", "expected"), TOKENS.items())
def test_tokens(text, expected):
    assert " ".join(f"{token.sort}:{token.text}" for token in line(text).tokens) == expected


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Gain 1. Lose 2! Rest", ["Gain 1", "Lose 2", "Rest"]),
        ("Gain 0.5 pearls.", ["Gain 0.5 pearls"]),
        ('Have "Gain 1. Lose 2." now.', ['Have "Gain 1. Lose 2." now']),
        ("Gain half (rounded up).", ["Gain half (rounded up)"]),
    ],
)
def test_sentences(text, sentences):
    assert [spell(each) for each in line(text).sentences] == sentences


@pytest.mark.parametrize("text", ["Gain 1. (It is free.) Lose 2.", "Gain 1 (It is free.) Lose 2."])
def test_a_sentence_in_parentheses_is_a_reminder(text):
    assert line(text).reminders == ("(It is free.)",)
    assert [spell(each) for each in line(text).sentences] == ["Gain 1", "Lose 2"]


@pytest.mark.parametrize(
    ("text", "bullet"), [("- Rest.", True), ("* Rest.", True), ("• Rest.", True), ("-1 x.", False)]
)
def test_a_bullet_needs_a_space_after_it(text, bullet):
    assert line(text).bullet is bullet


def test_a_line_with_no_full_stop_is_open():
    assert (line("Gain 1.").closed, line("Gain 1,").closed) == (True, False)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("indent", ["    ", "\t", "  "])
def test_indentation_nests_lines_whatever_the_line_ending_and_the_indent(newline, indent):
    text = newline.join(["a:", f"{indent}b:", f"{indent * 2}c", "", "# note", f"{indent}d", "e"])
    lines = parse(text, "f")
    assert outline(lines) == [("a:", [("b:", ["c"]), "d"]), "e"]
    assert lines[1].span.line == 7


def test_a_tab_lines_up_with_four_spaces():
    assert outline(parse("a:\n\tb\n    c", "f")) == [("a:", ["b", "c"])]
    assert errors("a:\n\tb\n    c") == []


def test_a_comment_is_a_whole_line():
    assert spell(line("Gain 1 # more").tokens) == "Gain 1 # more"


def test_columns_count_characters_from_one():
    tokens = line("a:\n    “é” can’t").children[0].tokens
    assert [token.span for token in tokens] == [("f", 2, 5, 8), ("f", 2, 9, 14)]


def test_text_within_quotes_keeps_its_columns():
    assert [token.span.column for token in parse_inside(line('has "a bc"').tokens[1]).tokens] == [6, 8]


@pytest.mark.parametrize("field", ["source", "id", "answer", "Source"])
def test_a_raw_field_may_hold_anything(field):
    raw = line(f'{field}: p. 4 ("odd {{')
    assert (raw.error, raw.tokens[-1].text) == (None, 'p. 4 ("odd {')


def test_lines_under_a_raw_field_are_raw():
    assert errors('answer: Yes\n    (see "the\n      note') == []


def test_a_question_may_hold_quotes_and_colons():
    assert line('ruling "Is "a: b" (odd?":').tokens[1].text == '"Is "a: b" (odd?"'


def test_a_line_splits_at_its_first_colon():
    head, rest = line("Dawn 2: Calm: Rest. Fish.").split()
    assert (spell(head), rest.text, rest.span.column) == ("Dawn 2", "Calm: Rest. Fish.", 9)
    assert line("Rest. Dawn: Fish.").split() is None


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ('a "b', 3, "never closed"),
        ("a (b", 3, "never closed"),
        ("a {b", 3, "never closed"),
        ("a [b", 3, "never closed"),
        ("a b)", 4, "closes nothing"),
        ("a b]", 4, "closes nothing"),
        (". a", 1, "cannot start"),
    ],
)
def test_a_line_that_does_not_parse_marks_the_character(text, column, message):
    (error,) = errors(text)
    assert (error.code, error.span.column) == ("syntax", column)
    assert message in error.message


def test_a_fault_stays_within_its_line():
    text = 'a:\n    b "c\n    d\ne (\nf'
    assert [error.span.line for error in errors(text)] == [2, 4]
    assert outline(parse(text, "f")) == [("a:", ['b "c', "d"]), "e (", "f"]


def test_a_line_out_of_step_with_its_neighbours_is_a_fault():
    assert [(error.code, error.span.line) for error in errors("a:\n    b\n  c")] == [("syntax", 3)]


@pytest.mark.parametrize(
    ("make", "most"),
    [
        (lambda size: "a" * size, limits.LINE_CHARACTERS),
        (lambda size: "9" * size, limits.NUMBER_DIGITS),
        (lambda size: "a " + "(" * size + "b" + ")" * size, limits.NESTING),
        (lambda size: "\n".join(" " * depth + "a:" for depth in range(size)), limits.NESTING),
    ],
    ids=["line", "digits", "brackets", "blocks"],
)
def test_a_limit_admits_its_own_size_and_no_more(make, most):
    assert errors(make(most)) == []
    assert [error.code for error in errors(make(most + 1))] == ["limit"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text(alphabet="ab1d s'\"(){}[].:,-#\t\n…é", max_size=40))
def test_any_text_parses_and_each_token_is_where_it_says(text):
    rows = text.split("\n")
    for top in parse(text, "f"):
        for each in top.walk():
            for token in each.tokens:
                assert rows[token.span.line - 1][token.span.column - 1 : token.span.end - 1] == token.text
