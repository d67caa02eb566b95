"""Every cell that a run touches is in the footprint that was derived for it."""

from random import Random

import pytest
from properties.random_games import game_text
from properties.test_random_games import seeds
from support import compile_text

from rulewright.compiler.core import footprints
from rulewright.compiler.core.nodes import Within, walk
from rulewright.compiler.core.primitives import EVERYTHING, INSTALLED, OWNER, THINGS, WHERE, zone_cell
from rulewright.runtime import engine
from rulewright.runtime.engine import settling
from rulewright.runtime.engine.loops import Recording

RUNS = 6


class Watcher(engine.Observer):
    """Notes what is read from the start of the last `when` line, and how things stood then."""

    def __init__(self):
        self.before, self.values, self.zones = None, set(), set()

    def began(self, state):
        self.before, self.values, self.zones = state.apart(), set(), set()
        state.values, state.zones = Recording(state.values, self.values), Recording(state.zones, self.zones)

    def read(self):
        return {name for _, name in self.values if name[0] != "#"} | {zone_cell(zone) for _, zone in self.zones}

    def written(self, state):
        def changed(table):
            old, new = getattr(self.before, table), getattr(state, table)
            return {key for key in {*old, *new} if dict.get(old, key) != dict.get(new, key)}

        # Looking at a shuffled zone settles its order, and changes nothing that anyone knew.
        refilled = {x for x in changed("zones") if {*self.before.zones.get(x, ())} != {*dict.get(state.zones, x, ())}}
        cells = {name for _, name in changed("values")} | {zone_cell(zone) for _, zone in refilled}
        tables = {"types": THINGS, "installed": INSTALLED, "owners": OWNER}
        cells |= {cell for table, cell in tables.items() if changed(table)}
        return cells | ({WHERE} if changed("where") & self.before.types.keys() else set())


@pytest.fixture(autouse=True)
def unrecorded_scans(monkeypatch):
    """Reading an "as soon as" rule again is harmless. What matters is what it does if it has come true."""
    scan = settling._scan

    def unrecorded(state, context):
        logs = [table.reads for table in (state.values, state.zones) if isinstance(table, Recording)]
        kept = [*map(set, logs)]
        try:
            return scan(state, context)
        finally:
            for log, earlier in zip(logs, kept, strict=True):
                log &= earlier

    monkeypatch.setattr(settling, "_scan", unrecorded)


def run(machine, lines, luck):
    state, watcher = engine.start(machine, engine.Session({}, 20_000), lines), Watcher()
    while isinstance(decision := engine.advance(state, watcher), engine.Decision):
        # Whoever lists the options is no part of the text.
        kept = set(watcher.values), set(watcher.zones)
        decision = engine.listed(decision)
        engine.answer(state, decision, luck.choice([*decision.answers()] or [()]))
        watcher.values &= kept[0]
        watcher.zones &= kept[1]
    return (watcher.read(), watcher.written(state)) if watcher.before else (set(), set())


def check(seed):
    """How many cells were found in a footprint that does not simply claim everything."""
    text = game_text(seed).replace("when: A round starts. ", "when: A round starts.\n    when: ")
    luck, count = Random(seed), 0
    compiled = compile_text(text)
    machine = engine.Machine(compiled.program)
    for ruling in compiled.rulings():
        *_, deed = lines = [step for step in ruling.steps if step.sort in ("given", "when")]
        lowered = [each for each in walk(machine.book.ruling(lines)) if isinstance(each, Within)]
        footprint = machine.footprints.of_node(lowered[-1])
        for _ in range(0 if any(each.key == EVERYTHING for each in footprint) else RUNS):
            read, written = run(machine, lines, luck)
            assert written - {each.key for each in footprint if each.mode != "read"} == set(), (deed.text, text)
            assert read - {each.key for each in footprint} == set(), (deed.text, text)
            count += len(read | written)
    return count


def test_every_cell_that_a_run_touches_is_in_its_footprint():
    assert sum(check(seed + 3000) for seed in seeds(40)) > 1000


@pytest.mark.parametrize("forgotten", ["_change", "_attribute", "_arrive"])
def test_that_check_notices_a_primitive_that_leaves_no_footprint(monkeypatch, forgotten):
    monkeypatch.setattr(footprints._Reader, forgotten, lambda *_: None)
    with pytest.raises(AssertionError):
        for seed in range(40):
            check(seed + 3000)
