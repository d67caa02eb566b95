"""The linter against a brute force that shares no code with the engine, on generated games.

For more games, with the figures: BRUTE_FORCE_GAMES=1000 pytest -s tests/compiler/checks/test_against_brute_force.py
Seeds count up from BRUTE_FORCE_SEED, or from 0.
"""

import os
from dataclasses import dataclass
from itertools import combinations, pairwise, permutations, product
from random import Random

import pytest
from support import compile_text, judge

from rulewright.runtime.engine import Machine
from rulewright.runtime.rulings.verdicts import run_ruling
from rulewright.runtime.witness.lint import lint, run_search

FIRST_SEED = int(os.environ.get("BRUTE_FORCE_SEED", "0"))
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("BRUTE_FORCE_GAMES", "15")))
COUNTERS = ("coin", "gem", "scar")
NAMES = ("Amber", "Birch", "Cedar", "Delta", "Ember", "Flint")
SMALL, WIDE = 6, 16

# Each operation is its English and its arithmetic.
EFFECTS = {
    "gain": ("{who} gains {n} {unit}s", lambda old, n, other: old + n),
    "lose": ("{who} loses {n} {unit}s", lambda old, n, other: old - n),
    "halve": ("{who} loses half their {unit}s, rounded down", lambda old, n, other: old - old // 2),
    "double": ("{who} gains {unit}s equal to their {unit}s", lambda old, n, other: old * 2),
    "copy": ("{who} gains {unit}s equal to their {other}s", lambda old, n, other: old + other),
    "set": ("set the {unit}s of {who} to {n}", lambda old, n, other: n),
}
CHANGES = {
    "reduce": ("reduce that damage by {n}", lambda amount, n: max(0, amount - n)),
    "increase": ("increase that damage by {n}", lambda amount, n: amount + n),
    "double": ("double that damage", lambda amount, n: amount * 2),
    "prevent": ("prevent that damage", lambda amount, n: 0),
}


@dataclass(frozen=True)
class Rule:
    name: str
    window: object  # "round", "damage", or the counter whose gain sets it off
    effect: tuple | None = None  # operation, counter, number, other counter
    threshold: tuple | None = None  # counter, "at least" or "at most", number
    change: tuple | None = None  # operation, number
    least: int = 1  # the smallest amount that it notices


@dataclass(frozen=True)
class Game:
    caps: tuple
    rules: tuple

    @property
    def is_about_damage(self):
        return self.rules[0].window == "damage"


def generate(seed):
    random = Random(seed)
    size = random.randint(2, 3)
    caps = tuple(random.choice([None, None, random.randint(2, 6)]) for _ in range(size))
    names, rules = iter(NAMES), []

    def effect(counters, operations=("gain", "gain", "gain", "lose", "halve", "double", "copy", "set")):
        counter = random.choice(counters)
        other = random.choice([each for each in range(size) if each != counter])
        return random.choice(operations), counter, random.randint(1, 3), other

    def threshold():
        drawn = random.randrange(size), random.choice(["at least", "at most"]), random.randint(1, 5)
        return drawn if random.random() < 0.35 else None

    is_about_damage = random.random() < 0.35
    for _ in range(random.randint(2, 4)):
        if is_about_damage:
            change = random.choice(["reduce", "reduce", "increase", "increase", "double", "prevent"])
            side = effect(range(size), ("gain", "lose")) if random.random() < 0.3 else None
            least = random.choice([1, 1, 1, 2, 4])
            rules.append(Rule(next(names), "damage", side, threshold(), (change, random.randint(1, 3)), least))
        else:
            rules.append(Rule(next(names), "round", effect(range(size)), threshold()))
    if not is_about_damage:
        for _ in range(random.choice([0, 1, 1, 2])):
            # A second-level trigger changes only later counters, so nothing loops.
            watched = random.randrange(size - 1)
            later = range(watched + 1, size)
            rules.append(Rule(next(names), watched, effect(later), least=random.choice([1, 1, 2])))
    return Game(caps, tuple(rules))


def sentence(rule):
    def doing(who):
        operation, counter, n, other = rule.effect
        return EFFECTS[operation][0].format(who=who, n=n, unit=COUNTERS[counter], other=COUNTERS[other])

    hero = "hero"
    if rule.threshold:
        counter, bound, n = rule.threshold
        hero += f" with {bound} {n} {COUNTERS[counter]}s"
    amount = f"{rule.least} or more " if rule.least > 1 else ""
    if rule.window == "round":
        return f"At the start of each round, {doing(f'each {hero}')}."
    if rule.window == "damage":
        side = f" and {doing('that hero')}" if rule.effect else ""
        return f"If a {hero} would take {amount}damage, {CHANGES[rule.change[0]][0].format(n=rule.change[1])}{side}."
    return f"Whenever a hero gains {amount}{COUNTERS[rule.window]}s, {doing('that hero')}."


def text_of(game):
    lines = ["kind hero, 1 to 1 of them:"]
    for unit, cap in zip(COUNTERS, game.caps, strict=False):
        lines.append(f"    counter {unit}" + (f", at most {cap}" if cap else ""))
    if game.is_about_damage:
        lines += ["    counter wound", "event {hero} takes {N: number} damage:", "    The hero gains N wounds."]
        lines += [f"action {{hero}} risks {{N: number from 1 to {SMALL}}} steps:", "    The hero takes N damage."]
    else:
        lines.append("period round")
    for rule in game.rules:
        lines += [f"rule {rule.name}:", f"    {sentence(rule)}"]
    return "\n".join(lines) + "\n"


# The brute force. One hero is enough, since no generated rule relates two. An order ranks each window's rules.


def holds(rule, state):
    if not rule.threshold:
        return True
    counter, bound, n = rule.threshold
    return state[counter] >= n if bound == "at least" else state[counter] <= n


def apply(game, order, state, effect):
    operation, counter, n, other = effect
    old, cap = state[counter], game.caps[counter]
    new = max(0, EFFECTS[operation][1](old, n, state[other]))
    state[counter] = min(new, cap) if cap else new
    gained = state[counter] - old
    for rule in order.get(counter, ()):
        if gained >= rule.least:
            apply(game, order, state, rule.effect)


def play(game, order, start, window, amount):
    state = list(start)
    if window == "round":
        for rule in order[window]:
            if holds(rule, state):
                apply(game, order, state, rule.effect)
    elif window == "damage":
        unused = list(order[window])
        while rule := next((each for each in unused if amount >= each.least and holds(each, state)), None):
            unused.remove(rule)
            amount = CHANGES[rule.change[0]][1](amount, rule.change[1])
            if rule.effect:
                apply(game, order, state, rule.effect)
        state.append(amount)
    else:
        apply(game, order, state, ("gain", window, amount, window))
    return tuple(state)


def orders(game):
    windows = {rule.window: [each for each in game.rules if each.window == rule.window] for rule in game.rules}
    return [dict(zip(windows, ranks, strict=True)) for ranks in product(*map(permutations, windows.values()))]


def states(game, top):
    return product(*(range((cap or top) + 1) for cap in game.caps))


def stimuli(game, top):
    return [("damage", n) for n in range(1, top + 1)] if game.is_about_damage else [("round", 0)]


def conflicts(game, top, causes):
    """Yields each pair of names that, changing places as neighbours in some order, change some final state."""
    every, swaps = orders(game), {}
    for index, order in enumerate(every):
        for window, ranked in order.items():
            for at, (first, second) in enumerate(pairwise(ranked)):
                if first.name < second.name:
                    swapped = {**order, window: (*ranked[:at], second, first, *ranked[at + 2 :])}
                    swaps.setdefault((first.name, second.name), []).append((index, every.index(swapped)))
    for start, cause in product(states(game, top), causes):
        ends = [play(game, order, start, *cause) for order in every]
        for pair in [pair for pair, both in swaps.items() if any(ends[one] != ends[two] for one, two in both)]:
            del swaps[pair]
            yield pair
        if not swaps:
            return


@dataclass
class Comparison:
    seed: int
    game: Game
    text: str
    findings: list
    expected: set
    shown: set

    def pairs(self, severity):
        found = [each for each in self.findings if (each.code, each.severity) == ("order-conflict", severity)]
        return {pair for each in found for pair in combinations(sorted(each.rules), 2)}


def shown_pairs(compiled, findings):
    """A finding that names more than two rules stands for only some of their pairs, so the search is asked which."""
    named = [each.rules for each in findings if (each.code, each.status) == ("order-conflict", "confirmed")]
    if all(len(rules) <= 2 for rules in named):
        return {tuple(sorted(rules)) for rules in named}
    found = run_search(compiled, Machine(compiled.program))[0].found.values()
    pairs = {tuple(sorted(each.block.name for each in evidence.abilities)) for evidence, _ in found}
    return {pair for pair in pairs if any(set(pair) <= set(rules) for rules in named)}


@pytest.fixture(scope="module")
def comparisons():
    made = []
    for seed in SEEDS:
        game = generate(seed)
        text = text_of(game)
        compiled = compile_text(text)
        assert not compiled.diagnostics(), text
        findings = lint(compiled, Machine(compiled.program))
        expected = set(conflicts(game, SMALL, stimuli(game, SMALL)))
        made.append(Comparison(seed, game, text, findings, expected, shown_pairs(compiled, findings)))
    return made


def test_the_brute_force_tells_a_conflict_from_none():
    wages, tax = Rule("Amber", "round", ("gain", 0, 2, 1)), Rule("Birch", "round", ("halve", 0, 1, 1))
    tips = Rule("Cedar", "round", ("gain", 0, 2, 1))
    game = Game((None, None), (wages, tax, tips))
    assert set(conflicts(game, SMALL, stimuli(game, SMALL))) == {("Amber", "Birch"), ("Birch", "Cedar")}


def test_the_engine_reaches_what_the_brute_force_reaches(comparisons):
    """Otherwise the two would be compared on different games."""
    for each in comparisons:
        game, random = each.game, Random(each.seed)
        start, (window, amount) = random.choice([*states(game, SMALL)]), random.choice(stimuli(game, SMALL))
        units = [*COUNTERS[: len(start)], "wound"]

        def facts(state, units=units):
            return " ".join(f"Ana has {n} {unit}s." for n, unit in zip(state, units, strict=False))

        ends = sorted({play(game, order, start, window, amount) for order in orders(game)})
        steps = [f"given: Ana is a hero. {facts(start)}"]
        steps.append(f"when: Ana takes {amount} damage." if amount else "when: A round starts.")
        steps += [f"possibly: {facts(end)}" for end in ends]
        assert judge(each.text, "\n".join(steps), world="").status == "passed", (each.seed, each.text, steps)


def test_every_witness_passes_when_appended(comparisons):
    witnessed = 0
    for each in comparisons:
        warnings = [one for one in each.findings if one.status == "confirmed"]
        assert all(one.witness for one in warnings), each.seed
        compiled = compile_text("\n".join([each.text, *(one.witness for one in warnings)]))
        assert not compiled.diagnostics(), each.seed
        results = [run_ruling(ruling, Machine(compiled.program)).status for ruling in compiled.rulings()]
        assert results == ["passed"] * len(warnings), each.seed
        witnessed += len(warnings)
    assert witnessed


def test_no_conflict_is_dropped_as_harmless(comparisons):
    dropped = {each.seed: each.expected - each.pairs("warning") - each.pairs("note") for each in comparisons}
    assert not {seed: pairs for seed, pairs in dropped.items() if pairs}


def test_a_game_without_a_conflict_gets_no_warning(comparisons):
    alarms = []
    for each in comparisons:
        if each.pairs("warning") and not each.expected:
            # A witness may start from any gain, whether or not the game gives it.
            gains = product({rule.window for rule in each.game.rules} - {"round", "damage"}, range(1, SMALL + 1))
            if not any(conflicts(each.game, WIDE, [*stimuli(each.game, WIDE), *gains])):
                alarms.append(each.seed)
    assert any(not each.expected for each in comparisons)
    assert not alarms


def test_nearly_every_conflict_is_confirmed(comparisons):
    total = sum(len(each.expected) for each in comparisons)
    confirmed = sum(len(each.expected & each.shown) for each in comparisons)
    quiet = sum(not each.expected for each in comparisons)
    print(f"\nconfirmed {confirmed} of {total} pairs; seeds {SEEDS[0]} to {SEEDS[-1]}; {quiet} games had no conflict")
    assert confirmed / total >= 0.95
