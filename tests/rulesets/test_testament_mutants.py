"""Testament's rulings have teeth: break the rules in one small way, and some ruling stops passing.

A seeded sample runs by default. Set MUTANTS to a larger number, or to all, and pass -s to list the survivors.
"""

import os
import random
import re
from dataclasses import replace
from typing import NamedTuple

from rulewright.compiler.build import compile_game
from rulewright.dsl.sources import read_game
from rulewright.runtime.engine import Machine
from rulewright.runtime.rulings.verdicts import Trial, run_ruling

SEED, SAMPLE = 2, 20
NOT_RULES = ("ruling", "situation", "words", "convention")
CITATION = re.compile(r"\s*(#|(source|basis|id|alias|tags|called|lasts|also):)")
DECLARATION = re.compile(r"\s*(number|counter|status|zone|link) |[\w ]+: (\d+|unknown\S+)$")
# These say that the book is silent, so no ruling could hold them to anything.
SILENCE = re.compile(r'unknown\(.*?\)|gap: ".*"')
SENTENCE = re.compile(r"[^\s.-][^.]*\.")
SWAPS = {"gain": "lose", "gains": "loses", "most": "least", "lowest": "highest", "fewest": "most"}
SWAPS = {after: before for before, after in SWAPS.items()} | SWAPS


class Mutant(NamedTuple):
    file: str
    line: int
    text: str
    block: tuple


def variants(text):
    """Every way to drop one sentence, add 1 to one number, or swap one word for its opposite."""
    visible = SILENCE.sub(lambda found: "_" * len(found[0]), text)
    if not DECLARATION.match(text):
        for found in SENTENCE.finditer(visible):
            yield text[: found.start()] + text[found.end() :]
    for found in re.finditer(r"\w+", visible):
        word = found[0].lower()
        if word.isdigit() or word in SWAPS:
            yield text[: found.start()] + (SWAPS.get(word) or str(int(word) + 1)) + text[found.end() :]
        elif word == "twice":
            yield text[: found.start()] + "3 times" + text[found.end() :]


def mutants_of(sources, program):
    for file, text in sources.files.items():
        starts = {block.span.line: block for block in program.blocks if block.span.file == file}
        block = None
        for number, line in enumerate(text.splitlines(), 1):
            block = starts.get(number, block)
            if block and block.sort not in NOT_RULES and not CITATION.match(line):
                changed = [""] if block.sort == "order" and number in starts else variants(line)
                yield from (Mutant(file, number, each, block.span) for each in changed)


def baseline(compiled):
    """Each executed ruling's place in the game and the blocks that it touches, the quickest ruling first."""
    machine, found = Machine(compiled.program), []
    for at, ruling in enumerate(compiled.rulings()):
        if ruling.steps:
            trial = Trial(ruling, machine)
            assert trial.result().status == "passed", ruling.question
            touched = {block.span for block in trial.consulted}
            found.append((len(trial.ends), at, touched))
    return [(at, touched) for _, at, touched in sorted(found)]


def is_caught(mutant, sources, rulings):
    """None if the mutant does not compile."""
    lines = sources.files[mutant.file].splitlines()
    lines[mutant.line - 1] = mutant.text
    compiled = compile_game(replace(sources, files=sources.files | {mutant.file: "\n".join(lines)}))
    if compiled.program.diagnostics:
        return None
    machine = Machine(compiled.program)
    # Leaving out the rulings that never reach the block can only lower the score.
    chosen = [at for at, touched in rulings if mutant.block in touched] or [at for at, _ in rulings]
    return any(run_ruling(compiled.ruling(compiled.ruling_entries[at]), machine).status != "passed" for at in chosen)


def test_a_line_is_mutated_in_each_of_the_ways():
    assert set(variants("Gain 2 coins. Rest.")) == {
        " Rest.",
        "Gain 2 coins. ",
        "lose 2 coins. Rest.",
        "Gain 3 coins. Rest.",
    }
    assert list(variants("    power: unknown(1..3)")) == []


def test_four_in_five_mutants_fail_a_ruling():
    sources = read_game("testament")
    compiled = compile_game(sources)
    rulings = baseline(compiled)
    mutants = list(mutants_of(sources, compiled.program))
    random.Random(SEED).shuffle(mutants)
    asked = os.environ.get("MUTANTS", SAMPLE)
    wanted = len(mutants) if asked == "all" else max(int(asked), SAMPLE)
    caught, survivors = 0, []
    for mutant in mutants:
        verdict = is_caught(mutant, sources, rulings)
        caught += verdict is True
        if verdict is False:
            survivors.append(f"{mutant.file}:{mutant.line}: {mutant.text.strip() or '(dropped)'}")
        if caught + len(survivors) == wanted:
            break
    tried = caught + len(survivors)
    report = "\n".join([f"{caught} of {tried} caught, from {len(mutants)} mutants", *sorted(survivors)])
    print(report)
    assert tried >= SAMPLE
    assert caught >= 0.8 * tried, report
