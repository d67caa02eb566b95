"""The engine knows no game, and a ruleset holds no program."""

import re

import pytest
from properties.games import ROOT

from rulewright.dsl.words import stem

# The bundled games' own terms. "Spell" and "frame" are left out: the engine spells words and has stack frames.
CONCEPTS = """
    aggro attack boss buff cooldown damage debuff defiance dragon empower essence heal health hero hp minion mob monster
    shield skill skull soul stagger stealth stun surge testament threat tomb villager wound
"""
# English that the engine must inflect, which no game makes it act on.
INFLECTIONS = {("dsl/words.py", "hero")}


def concepts_in(text):
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", text)
    forms = {stem(each) for word in words for each in (word, re.sub(r"(ed|ing)$", "", word), word.removesuffix("d"))}
    return {concept for concept in CONCEPTS.split() if stem(concept) in forms}


def files(folder):
    return sorted(path for path in (ROOT / folder).rglob("*") if path.is_file() and "__pycache__" not in path.parts)


@pytest.mark.parametrize("folder", ["dsl", "compiler", "runtime"])
def test_the_engine_names_no_concept_of_a_game(folder):
    assert files(folder)
    found = {
        (path.relative_to(ROOT).as_posix(), concept)
        for path in files(folder)
        for concept in concepts_in(f"{path.name} {path.read_text(encoding='utf-8')}")
    }
    assert found - INFLECTIONS == set()


@pytest.mark.parametrize("text", ["deal_damage(x)", "class ShieldRule:", "# Heroes go first", "MAX_HP", "is wounded"])
def test_a_concept_is_found_however_it_is_written(text):
    assert concepts_in(text)


def test_rulesets_hold_only_data():
    assert {path.suffix for path in files("rulesets")} - {".md", ".csv", ".yaml"} == {".rules"}
