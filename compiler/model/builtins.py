"""The events that every game has: one routine for each counter, number, status, link and period, and a few more."""

from __future__ import annotations

from .program import GAME, NUMBER, Program, Role, Routine, Type

MOVE, CREATE, REVEAL, SHUFFLE, CHOOSE, WIN, LOSE = "#move", "#create", "#reveal", "#shuffle", "#choose", "#win", "#lose"
TARGET = "#target"
# Like revealing, these only change who sees a thing. The last two are also tags, on what moves things with that face.
LOOK, FACE_DOWN, FACE_UP = "#look", "#face down", "#face up"
FACINGS = frozenset({FACE_DOWN, FACE_UP})
SHOWINGS = {REVEAL: "revealed", LOOK: "looked at", FACE_DOWN: "turned face down", FACE_UP: "turned face up"}
# A card is about to resolve so many times, which text may stop or change; and it has resolved once.
RESOLVE, RESOLVED = "#resolve", "#resolved"
# What is noted on a card: its targets, the X of its cost, and that an optional cost was paid too.
TARGETS, PAID_X, PAID_EXTRA = "#targets chosen", "#paid for X", "#paid extra"
# On an action or a card: that it is cancelled, or need not be paid for.
CANCELLED, WAIVED = "#cancelled", "#waived"
# On a card: that it is being played in answer to an event, or cannot be cancelled.
ANSWERING, SURE = "#answering", "#sure to resolve"
# How the names begin of the status of being of a kind, and of the number of extra times that abilities are set off.
KIND, ECHO = "#kind ", "#echo "
PLACE: Type = frozenset({"#place"})
WORD: Type = frozenset({"#word"})
# The two halves of moving tokens. The gain follows the loss, and is cut by as much as that fell short.
LEAVING, ARRIVING = "#leaving", "#arriving"
REDIRECTED, FREE_OF_COST = "redirected", "#free"
# On an action that text has said to take with things that are not where its slots look.
FROM_ELSEWHERE = "#from elsewhere"
# The tag on a loss that is said to be spent or paid, or that is part of a cost.
SPENT = "#spent"
# The tag on a move that only changes who controls a thing.
TAKEN = "#taken"
# In a policy's line, the name of what it is "targeting".
AIM = "things to target"


def builtin(op: str, topic: str) -> str:
    """The routine's name for gain, lose, set, become, stop, link, start or end."""
    return f"#{op} {topic}"


def caused_by(routine: str) -> str:
    """The tag on every event in a routine's body."""
    return f"#cause {routine}"


def add_builtins(program: Program) -> None:
    things = program.things
    anyone = things | GAME

    def add(name: str, op: str, topic: str, *roles: Role) -> None:
        amount = next((index for index, role in enumerate(roles) if role.type == NUMBER and op != "set"), None)
        program.routines[name] = Routine(name, "builtin", roles, subject=0, amount=amount, op=op, topic=topic)

    for name, attribute in program.attributes.items():
        holder = Role("subject", attribute.holders)
        if attribute.sort == "status":
            for op in ("become", "stop"):
                add(builtin(op, name), op, name, holder)
        elif attribute.sort == "link":
            add(builtin("link", name), "link", name, holder, Role("target", attribute.target, group=True))
        else:
            for op in ("gain", "lose", "set"):
                add(builtin(op, name), op, name, holder, Role("amount", NUMBER, unit=name))
    for period in program.periods:
        for op in ("start", "end"):
            add(builtin(op, period), op, period, Role("subject", anyone))
    # An empty `to` is out of the game, and an empty `from` is newly made. `end` is "top", "bottom" or "shuffled".
    places = Role("to", PLACE, group=True), Role("from", PLACE, group=True), Role("end", WORD)
    add(MOVE, "move", "", Role("subject", things), *places)
    add(CREATE, "create", "", Role("type", WORD), Role("count", NUMBER), *places[::2])
    for name in SHOWINGS:
        add(name, "reveal", "", Role("subject", things))
    add(SHUFFLE, "shuffle", "", Role("subject", PLACE))
    for name in (CHOOSE, TARGET):
        add(name, "choose", "", Role("subject", anyone), Role("chosen", things))
    add(RESOLVE, "resolve", "", Role("subject", things), Role("times", NUMBER))
    add(RESOLVED, "resolve", "", Role("subject", things))
    add(WIN, "win", "", Role("subject", anyone))
    add(LOSE, "defeat", "", Role("subject", anyone))
