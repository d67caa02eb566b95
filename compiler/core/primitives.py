"""Every primitive of the core, with the sort of value that it gives and the stored cells that it touches.

The verifier refuses anything that is not listed here, and footprints are derived from nothing else. A game's own
counters, numbers, statuses and links are cells too, under their own names.
"""

from __future__ import annotations

from typing import Literal, NamedTuple

Sort = Literal["number", "truth", "items", "any"]

# Stored cells. A zone's is `zone_cell(name)`, a routine's log is `log_cell(name)`, and ZONES stands for every zone.
WHERE, IN_PLAY, THINGS, ZONES = "#where", "#in play", "#things", "#zones"
INSTALLED, PERIODS, BOUGHT, USES, EVENT = "#installed", "#periods", "#bought", "#uses", "#event"
ABILITIES, OWNER, REMOVAL, RESULT, RULING = "#abilities", "#owner", "#removal", "#result", "#ruling"
NOTES = "#notes"
# Who sees what; and the reading that marks a chooser as secret, with its key once the answer is sure to be sealed.
SIGHT, IN_SECRET, SEALED = "#sight", "#in secret", "sealed"
# An access to this gets in the way of every other.
EVERYTHING = "*"
# Chance adds to this and choices read it: to choose after a roll is not to choose before it, though the ends are alike.
LUCK = "#luck"
# The names that the engine gives to text that it runs.
THIS_EVENT, THIS_TEXT, THIS_EFFECT, SEEN = "#event", "#live", "#effect", "#seen"
# The define that lists every move of its `actor`, legal or not.
MOVES = "#moves"


def zone_cell(name: str) -> str:
    return f"#zone {name}"


def log_cell(routine: str) -> str:
    return f"#log {routine}"


class Primitive(NamedTuple):
    """`takes` is the sort of each operand; the last may be repeated if it ends in "...". `cells` are what it reads."""

    gives: Sort
    takes: tuple[str, ...]
    cells: tuple[str, ...] = ()


def _each(names: str, gives: Sort, takes: str, *cells: str) -> dict[str, Primitive]:
    return dict.fromkeys(names.split(", "), Primitive(gives, tuple(takes.split()), cells))


OPS = {
    **_each("+, -, *, /, min, max", "number", "number number"),
    **_each("floor, ceiling, whole, natural", "number", "number"),
    **_each("=, <, <=, >, >=", "truth", "any any"),
    **_each("not", "truth", "any"),
    **_each("and, or", "truth", "any..."),
    **_each("count, symbols", "number", "items"),
    **_each("settled", "number", "any"),
    **_each("some", "truth", "items"),
    **_each("within", "truth", "items items"),
    **_each("union, without", "items", "items items"),
    **_each("concatenate", "items", "items..."),
    **_each("gather", "items", "items any"),
    **_each("first, last, enough", "items", "items number"),
    **_each("range", "items", "number number"),
    **_each("ways", "items", "number"),
    **_each("list", "items", "any..."),
    **_each("only", "any", "items"),
    # A thing's type never changes.
    **_each("of type", "items", "items"),
    **_each("is a", "truth", "items"),
}

FOLDS: dict[str, Sort] = {
    **dict.fromkeys(("sum", "max", "min", "distinct"), "number"),
    **dict.fromkeys(("every", "some"), "truth"),
    **dict.fromkeys(("most", "least", "concatenate", "list", "first"), "items"),
}

_ORDER = WHERE, ZONES, THINGS, "#turn order"
_GRID = "#square", "footprint", "#connections", IN_PLAY
VIEWS = {
    # Things and places
    **_each("#things, #new name", "items", "", THINGS),
    **_each("#things in play", "items", "", THINGS, IN_PLAY),
    **_each("#is in play", "truth", "items", WHERE),
    **_each("#type, #holder, #zone, #deed", "items", "items"),
    **_each("#contents", "items", "items", ZONES),
    **_each("#inside", "truth", "items items", ZONES),
    **_each("#place, #controller", "items", "items", WHERE),
    **_each("#owner", "items", "items", WHERE, OWNER),
    **_each("#removed", "number", "items", WHERE),
    **_each("#capacity, #printed", "number", "items"),
    **_each("#won, #lost, #over", "truth", "items", RESULT),
    # Order
    **_each("#top, #bottom", "items", "items number", ZONES),
    **_each("#in turn", "items", "items items", *_ORDER),
    **_each("#neighbours, #next, #previous", "items", "items", *_ORDER, IN_PLAY),
    **_each("#clockwise, #anticlockwise", "items", "items", *_ORDER, IN_PLAY),
    **_each("#position, #slot", "number", "items", *_ORDER),
    **_each("#above, #below, #next above, #next below, #vacant slots", "items", "items", WHERE, ZONES),
    **_each("#vacant beside, #vacant around", "items", "items", WHERE, ZONES),
    **_each("#slot number, #slid above, #slid below", "number", "items", WHERE, ZONES),
    **_each("#position above, #position below", "number", "items items", WHERE, ZONES),
    **_each("#shifted", "number", "items number", WHERE, ZONES),
    **_each("#reversed, #pair", "items", "items"),
    **_each("#led by, #ended by, #with first, #with last, #positions", "items", "items items"),
    **_each("#with moved", "items", "items items number"),
    **_each("#with swapped", "items", "items items items"),
    **_each("#place in", "number", "items items"),
    **_each("#number of", "number", "items"),
    # Boards
    **_each("#column, #row, #edge", "number", "items", *_GRID),
    **_each("#occupants, #space left", "items", "items", *_GRID),
    **_each("#turned", "items", "items items number", "#facing"),
    **_each("#direction, #line, #between, #step, #obstacles", "items", "items items", *_GRID),
    **_each("#movers, #steps, #steps forward, #steps back, #steps on the way", "items", "items...", *_GRID),
    # Text
    **_each("#parts", "items", "items", ABILITIES),
    **_each("#with a cost, #bearers", "items", "items"),
    **_each("#noted", "any", "items", NOTES),
    **_each("#astray", "number", "items", NOTES, WHERE),
    **_each("#standing", "number", "items"),
    **_each("#bought", "number", "items", BOUGHT),
    **_each("#effects", "items", "", INSTALLED),
    **_each("#targets, #source", "items", "items", INSTALLED),
    **_each("#temporary", "number", "items"),
    # Events
    **_each("#subject, #tags, #occasion", "items", "items"),
    **_each("#role", "any", "items"),
    **_each("#amount, #attempted, #prevented", "number", "items"),
    **_each("#permitted, #licensed, #legal", "truth", "items"),
    # Time, and the past
    **_each("#current, #marked, #owed, #under way", "items", "", PERIODS),
    **_each("#taken, #ended", "truth", "", PERIODS),
    **_each("#log", "items", "items", PERIODS),
    **_each("#then, #specimen", "any", "items"),
    **_each("#seen", "items", "items"),
    **_each("#left, #gone", "items", "items", WHERE),
    **_each("#as it was", "any", "items items", WHERE),
    # Hidden information
    **_each("#in sight", "truth", "items items", SIGHT, WHERE),
    **_each("#in secret", "items", "items"),
    **_each("#sealed by", "items", "items items"),
    **_each("#opened, #sealed number, #any of", "any", "any"),
    # What a run assumes, and how it stands
    **_each("#unknown, #reading", "number", ""),
    **_each("#is known", "truth", "any"),
    **_each("#mode", "truth", ""),
    **_each("#refusal", "any", ""),
    **_each("#cited", "any", "any"),
    **_each("#beyond", "items", "items"),
    **_each("#at random, #aimed", "items", "items items"),
}

# By op. The first ones are the bodies of the built-in events.
WRITES = {
    **_each("gain, lose, set", "any", "items number"),
    **_each("become, stop, shuffle, win, defeat, reveal", "any", "items"),
    **_each("link, choose", "any", "items items"),
    **_each("resolve", "any", "any..."),
    **_each("push", "any", "items..."),
    **_each("arrange", "any", "items any"),
    **_each("move", "any", "items items items any"),
    **_each("create", "any", "items number items any"),
    # The event that is being replaced
    **_each("adjust", "any", "any..."),
    **_each("redirect", "any", "items any..."),
    # What is kept for other text, lent toward a cost, or copied
    **_each("note", "any", "items any"),
    **_each("unaim", "any", "items"),
    **_each("lend", "any", "items number"),
    **_each("square up", "any", ""),
    **_each("imitate", "any", "items items"),
    # Text and time
    **_each("dispel, strip, open, close, owe, use, spend, buy", "any", "items"),
    **_each("finish, repay, forget", "any", ""),
    # A ruling's situation, and what it finds
    **_each("put", "any", "items items"),
    **_each("bring in, start, mix", "any", "items"),
    **_each("refuse", "any", "any any"),
    **_each("give", "any", "items any"),
    **_each("mark, steer", "any", "any"),
    **_each("lay out, verify, release", "any", ""),
}
