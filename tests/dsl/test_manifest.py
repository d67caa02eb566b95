"""Reading game.yaml."""

import json
from pathlib import Path

import jsonschema
import pytest

from rulewright.dsl import manifest
from rulewright.dsl.diagnostics import TextError


def read(text):
    return manifest.read_manifest(text, "game.yaml")


def faults(text):
    with pytest.raises(TextError) as raised:
        read(text)
    return raised.value.diagnostics


def test_the_schema_is_itself_valid():
    schema = json.loads(Path(manifest.__file__).with_name("manifest.schema.json").read_text(encoding="utf-8"))
    jsonschema.Draft202012Validator.check_schema(schema)


def test_files_and_options_are_read_with_their_places():
    found = read("title: Harbour\nrules:\n  - a.rules\n  - b.rules\noptions:\n  hard: {rules: [c.rules]}")
    assert found.title == "Harbour"
    assert [(each.pattern, each.span.line, each.span.column) for each in found.main.rules] == [
        ("a.rules", 3, 5),
        ("b.rules", 4, 5),
    ]
    assert [each.pattern for each in found.options["hard"].rules] == ["c.rules"]


@pytest.mark.parametrize("word", ["1830", "no", "null", "1.10", "2020-01-01"])
def test_what_yaml_would_convert_stays_text(word):
    found = read(f"title: {word}\nrules: [a.rules]\noptions:\n  {word}: {{rules: [b.rules]}}")
    assert (found.title, list(found.options)) == (word, [word])


def test_a_yaml_tag_builds_no_object():
    assert read("title: !!python/name:os.getcwd Harbour\nrules: [a.rules]").title == "Harbour"


WRONG = {
    "empty": ("", "schema", 1, "rules:"),
    "a list": ("- a.rules", "schema", 1, "key: value"),
    "no rules": ("title: Harbour", "schema", 1, "rules:"),
    "empty rules": ("title: Harbour\nrules: []", "schema", 2, "empty"),
    "rules as text": ("title: Harbour\nrules: a.rules", "schema", 2, "list"),
    "empty file name": ("rules:\n  - a.rules\n  - ''", "schema", 3, "empty"),
    "title as a list": ("rules: [a.rules]\ntitle: [a]", "schema", 2, "text"),
    "misspelt key": ("rules: [a.rules]\ntitel: Harbour", "schema", 2, "'title'"),
    "strange key": ("rules: [a.rules]\nzzz: 1", "schema", 2, "options"),
    "key twice": ("rules: [a.rules]\nrules: [b.rules]", "schema", 2, "twice"),
    "option with no rules": ("rules: [a.rules]\noptions:\n  hard: {description: x}", "schema", 3, "options.hard"),
    "option as a list": ("rules: [a.rules]\noptions:\n  hard: [b.rules]", "schema", 3, "options.hard"),
    "unclosed list": ("rules: [a.rules", "syntax", 1, "YAML"),
    "tabs and spaces": ("rules:\n\t- a.rules\n  - b.rules", "syntax", 2, "spaces"),
    "bare wildcard": ("title: x\nrules: [*.rules]", "syntax", 2, "*"),
    "colon in a title": ("title: Harbour: Dawn\nrules: [a.rules]", "syntax", 1, "colon"),
    "two documents": ("rules: [a.rules]\n---\nrules: [b.rules]", "syntax", 2, "YAML"),
    "control character": ("rules: [a\x07.rules]", "syntax", 1, "YAML"),
    "alias within itself": ("rules: &x [*x]", "syntax", 1, "alias"),
}


@pytest.mark.parametrize(("text", "code", "line", "words"), WRONG.values(), ids=WRONG)
def test_a_fault_has_its_place_and_a_way_forward(text, code, line, words):
    (fault,) = faults(text)
    assert (fault.code, fault.span.file, fault.span.line) == (code, "game.yaml", line)
    assert words in f"{fault.message} {fault.hint}"
    assert fault.hint


def test_all_schema_faults_come_at_once_in_order():
    assert [fault.span.line for fault in faults("titel: x\nrules: a\noptions: 3")] == [1, 2, 3]
