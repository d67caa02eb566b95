"""Made-up games of two heroes, each with the faults that trying every state finds. It shares no code with the engine.

A table is two heroes. A piece of text is its English, what it does to a table, and the parts of a hero that it touches.
"""

from itertools import combinations, pairwise, permutations, product
from math import prod
from random import Random
from typing import Any, NamedTuple

COUNTERS = ("coin", "gem", "scar")
NAMES = ("Amber", "Birch", "Cedar", "Delta", "Ember")
DAWN = "At the start of each round, "
TOP, MOST_TABLES, LAPS = 6, 1500, 150
WORLD = """\
kind card
kind relic is a card
kind hero, 2 of them:
{counters}
    counter wound
    status cursed
    zone deck, of cards, ordered
    zone hand, of cards
    zone table, of relics, active
period round
event {{hero}} takes {{N: number}} damage: The hero gains N wounds.
event {{hero}} draws {{N: number}} cards: Put the top N cards of the hero's deck into the hero's hand.
action {{hero}} works: Nothing happens.
convention: an event counts only the cards that it moved
"""


class Text(NamedTuple):
    words: str
    run: Any
    parts: tuple


class Game:
    """`faults` are pairs of a code and the names of the texts at fault."""

    def __init__(self, seed):
        self.dice = dice = Random(seed)
        self.caps = {each: dice.choice([None, None, dice.randint(2, 6)]) for each in COUNTERS}
        self.family = FAMILIES[seed % len(FAMILIES)]
        # Any cap ends a loop, so most would be harmless.
        if self.family is loops and dice.random() < 0.7:
            self.caps = dict.fromkeys(COUNTERS)
        counters = (f"    counter {each}" + (f", at most {cap}" if cap else "") for each, cap in self.caps.items())
        self.lines, self.faults = [WORLD.format(counters="\n".join(counters))], set()
        # By hero and event, what follows from it.
        self.triggers = {}
        self.family(self)
        self.text = "\n".join(self.lines) + "\n"

    def tables(self, *texts, both=False):
        """Every way that the parts they touch can be, or a sample if that is very many."""
        parts = sorted({part for text in texts for part in text.parts})
        tops = {"cursed": 1, "deck": 2, "hand": 4} | {each: cap or TOP for each, cap in self.caps.items()}
        ranges = [range(tops[part] + 1) for part in parts] * (1 + both)
        rows = product(*ranges)
        if prod(map(len, ranges)) > MOST_TABLES:
            rows = ([*map(self.dice.choice, ranges)] for _ in range(MOST_TABLES))
        blank = dict.fromkeys((*tops, "wound"), 0)
        return [[blank | dict(zip(parts, row[at:], strict=False)) for at in (0, len(parts))] for row in rows]

    def change(self, table, who, part, value):
        old, table[who][part] = table[who][part], max(0, min(value, self.caps.get(part) or value))
        if table[who][part] > old and (trigger := self.triggers.get((who, part))):
            trigger.run(table, who)

    def test(self):
        unit, n = self.dice.choice(COUNTERS), self.dice.randint(1, 5)
        return self.dice.choice(
            [
                Text(f"you have {n} or more {unit}s", lambda hero: hero[unit] >= n, (unit,)),
                Text(f"you have at most {n} {unit}s", lambda hero: hero[unit] <= n, (unit,)),
                Text(f"you have exactly {n} {unit}s", lambda hero: hero[unit] == n, (unit,)),
                Text("you are cursed", lambda hero: hero["cursed"], ("cursed",)),
                Text("you are not cursed", lambda hero: not hero["cursed"], ("cursed",)),
                Text("you have 3 or more cards in your hand", lambda hero: hero["hand"] >= 3, ("hand",)),
            ]
        )

    def guard(self, sizes=(0, 1, 1, 2)):
        tests = [self.test() for _ in range(self.dice.choice(sizes))]
        words = f"if {' and '.join(each.words for each in tests)}, " if tests else ""
        return Text(words, lambda hero: all(x.run(hero) for x in tests), sum((each.parts for each in tests), ()))

    def kind_of_hero(self):
        unit, n = self.dice.choice(COUNTERS[:2]), self.dice.randint(1, 4)
        return self.dice.choice(
            [
                Text(f"hero with at least {n} {unit}s", lambda hero: hero[unit] >= n, (unit,)),
                Text(f"hero with at most {n} {unit}s", lambda hero: hero[unit] <= n, (unit,)),
                Text("cursed hero", lambda hero: hero["cursed"], ("cursed",)),
                Text("non-cursed hero", lambda hero: not hero["cursed"], ("cursed",)),
            ]
        )

    def effect(self, units=COUNTERS, is_plain=False):
        unit, other, n = self.dice.choice(units), self.dice.choice(COUNTERS), self.dice.randint(1, 3)

        def changing(words, part, new, *more, seat=0):
            return Text(words, lambda t, who: self.change(t, who ^ seat, part, new(t[who ^ seat])), (part, *more))

        def draw(table, who):
            if table[who]["deck"]:
                table[who]["deck"] -= 1
                self.change(table, who, "hand", table[who]["hand"] + 1)

        effects = [
            *[changing(f"gain {n} {unit}s", unit, lambda x: x[unit] + n)] * 2,
            changing(f"lose {n} {unit}s", unit, lambda x: x[unit] - n),
            changing(f"lose half your {unit}s, rounded down", unit, lambda x: x[unit] - x[unit] // 2),
            changing(f"gain {unit}s equal to your {other}s", unit, lambda x: x[unit] + x[other], other),
            changing(f"set your {unit}s to {n}", unit, lambda x: n),
            changing(f"each other hero loses {n} {unit}s", unit, lambda x: x[unit] - n, seat=1),
            changing("you become cursed", "cursed", lambda x: 1),
            changing("you stop being cursed", "cursed", lambda x: 0),
            Text("draw a card", draw, ("deck", "hand")),
        ]
        return self.dice.choice(effects[:6] if is_plain else effects)

    def guarded(self, guard, effect):
        return Text(
            guard.words + effect.words,
            lambda table, who: guard.run(table[who]) and effect.run(table, who),
            guard.parts + effect.parts,
        )

    def fault_if(self, is_so, code, *names):
        self.faults |= {(code, frozenset(names))} if is_so else set()


def copy(table):
    return [dict(hero) for hero in table]


def after(table, *steps):
    table = copy(table)
    for text, who in steps:
        text.run(table, who)
    return table


def triggers(game):
    """Relics that start a round, in either hero's hands, and perhaps one that answers them."""
    texts = {name: game.guarded(game.guard(), game.effect()) for name in NAMES[: game.dice.randint(2, 3)]}
    game.lines += [f"relic {name}: {DAWN}{text.words}." for name, text in texts.items()]
    heard = {"coin": "gain coins", "cursed": "become cursed", "hand": "draw cards"}
    part, third = game.dice.choice([*heard]), game.guarded(game.guard((0, 1)), game.effect(COUNTERS[1:], is_plain=True))
    has_third = game.dice.random() < 0.6
    game.lines += [f"relic Flint: Whenever you {heard[part]}, {third.words}."] * has_third
    for (name, one), (other_name, other) in combinations(texts.items(), 2):
        is_across = "other hero" in one.words + other.words
        tables = game.tables(one, other, *[third] * has_third, both=is_across)
        for seat, holders in product(
            range(1 + is_across), [(), (0, 1), (0,), (1,)][: 1 + has_third * (1 + 2 * is_across)]
        ):
            game.triggers = {(who, part): third for who in holders}
            steps = (one, 0), (other, seat)
            is_so = any(after(table, *steps) != after(table, *steps[::-1]) for table in tables)
            game.fault_if(is_so, "order-conflict", name, other_name)


def replacements(game):
    def replacement():
        n, guard, least = game.dice.randint(1, 3), game.guard((0, 0, 1)), game.dice.choice([1, 1, 2, 4])
        words, change = game.dice.choice(
            [
                (f"reduce that damage by {n}", lambda amount: max(0, amount - n)),
                (f"increase that damage by {n}", lambda amount: amount + n),
                ("double that damage", lambda amount: amount * 2),
                ("prevent that damage", lambda amount: 0),
            ]
        )
        lead = f"While{guard.words[2:]}if" if guard.words else "If"
        words = f"{lead} you would take {f'{least} or more ' * (least > 1)}damage, {words}."
        return Text(words, (lambda hero, amount: amount >= least and guard.run(hero), change), guard.parts)

    def taken(order, hero, amount):
        unused = [*order]
        while text := next((each for each in unused if each.run[0](hero, amount)), None):
            unused.remove(text)
            amount = text.run[1](amount)
        return amount

    texts = {name: replacement() for name in NAMES[: game.dice.randint(2, 3)]}
    game.lines += [f"relic {name}: {text.words}" for name, text in texts.items()]
    cases = [*product(game.tables(*texts.values()), range(1, 9))]
    for names in (each for size in (2, 3) for each in permutations(texts, size)):
        for at, pair in enumerate(pairwise(names)):
            orders = [[texts[x] for x in each] for each in (names, (*names[:at], *pair[::-1], *names[at + 2 :]))]
            is_so = any(taken(orders[0], table[0], n) != taken(orders[1], table[0], n) for table, n in cases)
            game.fault_if(is_so, "order-conflict", *pair)


def loops(game):
    def link(heard, given):
        guard, least, n = game.guard((0, 0, 1)), game.dice.choice([1, 1, 3]), game.dice.choice([0, 0, 1, 3])
        is_paid = bool(n) and game.dice.random() < 0.4
        words = f"Whenever you gain {f'{least} or more ' * (least > 1)}{heard}s, "
        words += "if you have 1 or more scars, lose 1 scar and " if is_paid else guard.words
        words += f"gain {n or 'that many'} {given}s."

        def run(hero, amount):
            if amount < least or not (hero["scar"] if is_paid else guard.run(hero)):
                return 0
            hero["scar"] -= is_paid
            return gain(hero, given, n or amount)

        return Text(words, run, ("scar", heard, *guard.parts))

    def gain(hero, unit, amount):
        old, hero[unit] = hero[unit], min(hero[unit] + amount, game.caps[unit] or hero[unit] + amount)
        return hero[unit] - old

    def is_endless(hero, first, amount):
        amount = gain(hero, COUNTERS[first], amount)
        return all(amount := links[(first + lap) % 2].run(hero, amount) for lap in range(LAPS))

    links = link("coin", "gem"), link("gem", "coin")
    game.lines += [f"relic {name}: {text.words}" for name, text in zip(NAMES, links, strict=False)]
    starts = product(game.tables(*links), (0, 1), (1, 3, 6))
    game.fault_if(any(is_endless(dict(table[0]), *start) for table, *start in starts), "trigger-loop", *NAMES[:2])


def targets(game):
    guard, sort, unit = game.guard(), game.kind_of_hero(), game.dice.choice(COUNTERS)
    is_ranked = "with" not in sort.words
    is_broken = is_ranked and game.dice.random() < 0.3
    rank = f" with the most {unit}s{', then at random,' * is_broken}" * is_ranked
    game.lines.append(f"relic Amber: {DAWN}{guard.words}the {sort.words}{rank} gains 1 wound.")
    for table in (x for x in game.tables(guard, sort, Text("", None, (unit,)), both=True) if guard.run(x[0])):
        ranks = [hero[unit] * is_ranked for hero in table if sort.run(hero)]
        game.fault_if(not ranks, "target-empty", "Amber")
        game.fault_if(ranks[1:] and ranks[0] == ranks[1] and not is_broken, "target-tie", "Amber")


def bans(game):
    aimed, banned = game.kind_of_hero(), [game.kind_of_hero() for _ in range(game.dice.randint(1, 3))]
    banned[0] = game.dice.choice([banned[0], banned[0], aimed])
    game.lines.append(f"relic Amber: {DAWN}each {aimed.words} takes 1 damage.")
    game.lines += [f"rule {name}: A {x.words} can't take damage." for name, x in zip(NAMES[1:], banned, strict=False)]
    heroes = [table[0] for table in game.tables(aimed, *banned) if aimed.run(table[0])]
    game.fault_if(heroes and all(any(x.run(hero) for x in banned) for hero in heroes), "target-forbidden", "Amber")


def permissions(game):
    guard, banned = game.guard((1, 2)), game.kind_of_hero()
    game.lines += [f"relic Amber: While{guard.words[2:]}you can work.", f"rule Birch: A {banned.words} can't work."]
    is_so = any(guard.run(table[0]) and banned.run(table[0]) for table in game.tables(guard, banned))
    game.fault_if(is_so, "permission-conflict", "Amber", "Birch")


def readings(game):
    sorts, unit = [game.kind_of_hero()], game.dice.choice(COUNTERS)
    sorts.append(game.dice.choice([sorts[0], game.kind_of_hero()]))
    amounts = game.dice.choice([(1, 1), (2, 2), (2, 3), (6, 7)])
    for label, sort, n in zip(("book", "card"), sorts, amounts, strict=True):
        game.lines.append(f"rule Amber [{label}]: {DAWN}each {sort.words} gains {n} {unit}s.")
    for hero, _ in game.tables(*sorts, Text("", None, (unit,))):
        ends = {
            min(hero[unit] + n * bool(x.run(hero)), game.caps[unit] or 99) for x, n in zip(sorts, amounts, strict=True)
        }
        game.fault_if(len(ends) > 1, "contradiction", "Amber")


def fractions(game):
    guard, unit, times, parts = game.guard(), game.dice.choice(COUNTERS), *game.dice.choices((2, 3, 4), k=2)
    amount = f"(your {unit}s times {times}) divided by {parts}"
    game.lines.append(f"relic Amber: {DAWN}{guard.words}gain wounds equal to {amount}.")
    heroes = (table[0] for table in game.tables(guard, Text("", None, (unit,))))
    game.fault_if(any(guard.run(x) and x[unit] * times % parts for x in heroes), "unstated-rounding", "Amber")


def points(game):
    guard, unit = game.guard((1, 2)), game.dice.choice(COUNTERS)
    game.lines.append(f"relic Amber: {DAWN}{guard.words[:-2]} and you have the most {unit}s, gain 1 wound.")
    game.fault_if(any(guard.run(table[0]) for table in game.tables(guard)), "open-point", "Amber")


def invariants(game):
    sort, unit, n = game.kind_of_hero(), game.dice.choice(COUNTERS), game.dice.randint(1, 2)
    text = game.guarded(game.guard(), game.effect((unit,)))
    game.lines += [f"invariant Birch: A {sort.words} has {n} or more {unit}s.", f"relic Amber: {DAWN}{text.words}."]

    def holds(table):
        return all(hero[unit] >= n for hero in table if sort.run(hero))

    tables = filter(holds, game.tables(sort, text, Text("", None, (unit,)), both=True))
    game.fault_if(not all(holds(after(table, (text, 0))) for table in tables), "broken-invariant", "Amber", "Birch")


FAMILIES = (
    triggers,
    replacements,
    loops,
    targets,
    triggers,
    bans,
    permissions,
    readings,
    fractions,
    points,
    invariants,
)
