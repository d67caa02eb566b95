"""Whatever the text, the compiler and the runner give diagnostics and verdicts, and never raise."""

import re
from functools import partial

from hypothesis import given
from hypothesis import strategies as st
from properties.games import (
    GRID_SENTENCES,
    ROOT,
    RULING_LINES,
    SENTENCES,
    SITUATION,
    card_parts,
    compile_text,
    deriver,
    exercise,
    probe_game,
    seeded,
    workshop,
)

from rulewright.compiler.explain.readback import read_back
from rulewright.runtime.engine import Machine
from rulewright.runtime.rulings.verdicts import Trial

RANDOMS = st.randoms(use_true_random=True)
VERDICTS = {"always", "never", "depends", "inconclusive"}
NOISE = [*"{}[]():,.\"'-+/%|#=\t", "...", "    ", "\n", "0", "9" * 20, "1d0", "é", "\u202e", "\x00", "unknown(5..1)"]


def mutated(text, random):
    """Drop, repeat, swap or spoil a few words or lines."""
    for _ in range(random.randint(1, 4)):
        pieces = text.splitlines(keepends=True) if random.random() < 0.3 else re.findall(r"\w+|\s+|.", text)
        at, other = random.randrange(len(pieces)), random.randrange(len(pieces))
        this, that = pieces[at], pieces[other]
        pieces[at] = random.choice(["", this * 2, that, f"{this} {that}", this + random.choice(NOISE)])
        text = "".join(pieces)
    return text


def check_located(faults, text):
    for fault in faults:
        assert fault.message
        assert 1 <= fault.span.line <= text.count("\n") + 1


@seeded(12)
@given(st.sampled_from(["delve", "faults", "skirmish"]), RANDOMS)
def test_mutated_samples(name, random):
    sample = (ROOT / "examples" / f"{name}.rules").read_text(encoding="utf-8")
    rules, *rulings = re.split(r"\n(?=ruling )", re.sub(r"(?m)^#.*\n", "", sample))
    text = mutated("\n".join([rules, *random.sample(rulings, min(2, len(rulings)))]), random)
    faults, statuses = exercise(text)
    check_located(faults, text)
    assert set(statuses) <= {"passed", "failed", "inconclusive", "not-executed"}


def salad(random):
    words = sorted(set(deriver().spellings.values()))
    return " ".join(random.choice(words if random.random() < 0.9 else NOISE) for _ in range(random.randint(1, 9)))


@seeded(12)
@given(RANDOMS)
def test_word_salad_in_every_sort_of_block(random):
    starts = ["kind", "card", "rule", "event {piece}", "to", "action {piece}", "define", "keyword", "label", "die"]
    starts += ["period", "counter", "number", "zone", "link", "grid", "situation", "policy", "ruling"]
    settings = ["order", "override", "prefer", "words", "convention"]
    fields = ["", "", "", "given: ", "when: ", "then: ", "cost: ", "requires: ", "tags: ", "by: ", "might: "]
    blocks = [f"{start} {salad(random)}:" for start in random.sample(starts, 8)] + [f"{random.choice(settings)}:"]
    blocks += [f"{start} Name {letter}:" for start, letter in zip(random.sample(starts, 8), "BCDEFGHJ", strict=True)]
    text = "kind piece:\n    number might = 1\nkind card\n"
    text += "".join(f"{head}\n    {random.choice(fields)}{salad(random)}.\n" for head in blocks)
    faults, _ = exercise(text)
    assert faults
    check_located(faults, text)


def derived_text(random, grid):
    sample = random.choice(GRID_SENTENCES if grid else SENTENCES)
    return deriver(grid).vary(sample, "sentence", random, partial(card_parts, compiled=workshop(grid)))


@seeded(20)
@given(st.sampled_from([False, False, False, True]), RANDOMS)
def test_derived_card_text_reads_back_and_runs(grid, random):
    compiled = compile_text(probe_game(derived_text(random, grid), grid))
    assert compiled.diagnostics() == []
    said = read_back(compiled.program.kinds['"Probe"'].parts, compiled.program)
    assert not re.search(r"[%#]\w|frozenset", said)
    assert Trial(compiled.rulings()[0], Machine(compiled.program)).answer().verdict in VERDICTS


@seeded(12)
@given(st.sampled_from(sorted(RULING_LINES)), RANDOMS)
def test_derived_ruling_lines_run(field, random):
    def question(line):
        return workshop().question(f"given: {SITUATION}\n{field}: {line}\nthen: Ana has 3 coins.", "question")

    category, samples = RULING_LINES[field]
    ruling = question(deriver().vary(random.choice(samples), category, random, lambda line: not question(line).errors))
    assert ruling.errors == ()
    assert Trial(ruling, Machine(workshop().program)).answer().verdict in VERDICTS
