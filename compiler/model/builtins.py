"""The events that every game has: one routine for each counter, number, status, link and period, and a few more."""

from __future__ import annotations

from .program import GAME, NUMBER, SQUARE, Program, Role, Routine, Type

MOVE, CREATE, REVEAL, SHUFFLE, CHOOSE, WIN, LOSE = "#move", "#create", "#reveal", "#shuffle", "#choose", "#win", "#lose"
TARGET = "#target"
# Like revealing, these only change who sees a thing. The last two are also tags, on what moves things with that face.
LOOK, FACE_DOWN, FACE_UP = "#look", "#face down", "#face up"
FACINGS = frozenset({FACE_DOWN, FACE_UP})
SHOWINGS = {REVEAL: "revealed", LOOK: "looked at", FACE_DOWN: "turned face down", FACE_UP: "turned face up"}
# The name under which a new turn order is put together.
LINEUP = "#lineup"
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
# Things change places within their zone; a piece has been pushed or pulled, as its steps are tagged too.
ARRANGE, PUSH, PUSHED, PULLED = "#arrange", "#push", "#pushed", "#pulled"
# A piece that goes straight is stopped by another.
BUMP = "#bump"
# The tag on each step of a longer move; and on the `PUSH` that tells of its end, whether or not it was forced.
STEP, LANDED = "#step", "#landed"
# The tags on the two moves of a swap, each of which makes room for the other; and on a period that is an extra one.
SWAPPED, EXTRA = "#swapped", "#extra"


def builtin(op: str, topic: str) -> str:
    """The routine's name for gain, lose, set, become, stop, link, start or end."""
    return f"#{op} {topic}"


def caused_by(routine: str) -> str:
    """The tag on every event in a routine's body."""
    return f"#cause {routine}"


def due_after(period: str) -> str:
    """The tag on a period that is not taken until the running one of that name is over."""
    return f"#after {period}"


def awaited(tags: frozenset[str]) -> str | None:
    return next((tag.removeprefix(due_after("")) for tag in tags if tag.startswith(due_after(""))), None)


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
    # An empty `to` is out of the game, and an empty `from` is newly made. `end` is "top", "bottom" or "shuffled";
    # or a slot, or a position from 1 at the top or from -1 at the bottom.
    places = Role("to", PLACE, group=True), Role("from", PLACE, group=True), Role("end", WORD)
    add(MOVE, "move", "", Role("subject", things), *places)
    add(CREATE, "create", "", Role("type", WORD), Role("count", NUMBER), *places[::2])
    for name in SHOWINGS:
        add(name, "reveal", "", Role("subject", things))
    add(SHUFFLE, "shuffle", "", Role("subject", PLACE))
    add(ARRANGE, "arrange", "", Role("subject", things, group=True), Role("how", WORD))
    if SQUARE in program.attributes:
        pieces = program.attributes[SQUARE].holders
        add(PUSH, "push", "", Role("subject", pieces))
        add(BUMP, "push", "", Role("subject", pieces), Role("obstacle", pieces))
    for name in (CHOOSE, TARGET):
        add(name, "choose", "", Role("subject", anyone), Role("chosen", things))
    add(RESOLVE, "resolve", "", Role("subject", things), Role("times", NUMBER))
    add(RESOLVED, "resolve", "", Role("subject", things))
    add(WIN, "win", "", Role("subject", anyone))
    add(LOSE, "defeat", "", Role("subject", anyone))
