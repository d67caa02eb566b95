"""Read back the events that an effect brings about."""

from __future__ import annotations

from ...dsl.words import listed, with_article
from ..model import ir
from ..model.builtins import FACINGS, FREE_OF_COST, FROM_ELSEWHERE, LOOK, PLACE, SPENT, TAKEN, awaited
from ..model.program import BOX, FACING, GAME_ITEM, NUMBER, SQUARE, TURN_ORDER, Role, Routine
from .amounts import counted
from .events import verb_at, worded
from .nouns import plural_of
from .secrets import openly
from .things import describe, each_of, named_things, operand
from .views import placing, turning
from .words import Reader, enclosed, is_generated, joined, wording

_ARRANGED = {
    **{"choice": "in any order", "shuffled": "in a random order"},
    **{"same": "in the same order", "reversed": "in reverse order"},
}


def each(node: ir.Expr, r: Reader) -> str:
    """Things that an act is done to one by one."""
    if r.style.explicit and r.style.names:
        words = r.whole(node)
    elif r.is_plural(node) and not (node in r.names and r.names[node].later):
        words = r.held(each_of(node, r))
    else:
        words = r.tight(node)
    if not r.is_settled(node):
        r.mention(node, r.type_of(node))
    return words


def does(subject: ir.Expr | None, verb: str, r: Reader) -> str:
    """A subject and its verb, or with no subject, a command."""
    if subject is None:
        return verb
    if isinstance(subject, ir.InSecret):
        return r.clause(subject, verb)
    words = each(subject, r)
    return f"{words} {r.verb(verb, words == 'you')}"


def quantity(act: ir.Act, r: Reader) -> str:
    """What a gain or a loss is of."""
    routine, (holder, amount) = r.program.routines[act.routine], act.args
    have, is_loss = ir.Attribute(holder, routine.topic), routine.op == "lose"
    if is_loss and amount == have:
        return f"all {r.unit(routine.topic)}"
    return some(amount, routine.topic, holder, r, act.tags, have if is_loss else None)


def some(
    amount: ir.Expr, unit: str, subject: ir.Expr, r: Reader, tags: frozenset[str], have: ir.Expr | None = None
) -> str:
    match r.plain(amount):
        case ir.ChosenNumber(ir.ZERO, most, chooser) if chooser == subject and not r.style.explicit:
            if most == have:
                return f"any number of {r.unit(unit)}"
            if isinstance(most, ir.Arithmetic) and (most.op, most.right) == ("min", have):
                most, have = most.left, None
            if have is None and " " not in r.say(most):
                return f"up to {counted(most, unit, r, tags)}"
    return counted(amount, unit, r, tags)


def change_verb(act: ir.Act, r: Reader) -> str:
    return "spend" if SPENT in act.tags else r.program.routines[act.routine].op


@wording(ir.Act)
def _act(act: ir.Act, r: Reader) -> str:
    (act, manner), routine, source = openly(act), r.program.routines[act.routine], act.source
    # Who does a move, or a verb that has no subject of its own, is its source.
    is_doer = routine.op in ("move", "create", "reveal", "shuffle", "arrange") or routine.sort == "procedure"
    doer = source if is_doer and (source != ir.YOU or routine.name == LOOK) and TAKEN not in act.tags else None
    if routine.sort == "period":
        doing, after = does(act.args[0] if act.args else None, "take" if act.args else "play", r), awaited(act.tags)
        text = joined(doing, f"an extra {routine.name} after this {after}" if after else with_article(routine.name))
    elif routine.sort == "builtin":
        text = _builtin(act, routine, doer, r)
    else:
        doer = act.args[0] if routine.subject is not None else doer
        text = _declared(act, routine, doer, r)
    text = joined(text, *(face[1:] for face in FACINGS & act.tags), manner)
    if FREE_OF_COST in act.tags:
        text += " without paying its cost"
    if "#share" in act.tags and isinstance(act.args[-1], ir.Var):
        text += ", unless that is none"
    if FROM_ELSEWHERE in act.tags:
        text += ", from wherever it is"
    elif r.style.explicit and routine.sort == "action" and any(role.pool for role in routine.roles):
        text += ", from its usual place"
    if source is not None and not (is_doer and source == doer):
        text += f", with {r.whole(source)} as the source"
    return joined(text, r.say(act.duration) if act.duration else "")


def _declared(act: ir.Act, routine: Routine, doer: ir.Expr | None, r: Reader) -> str:
    verb = str(routine.wording[verb_at(routine)])
    subject = each(doer, r) if doer else ""
    slots = [
        subject if at == routine.subject else _argument(role, arg, act, doer or ir.YOU, r)
        for at, (role, arg) in enumerate(zip(routine.roles, act.args, strict=True))
    ]
    words = worded(routine, slots, r.verb(verb, subject == "you") if subject else verb)
    return words if routine.subject is not None else joined(subject, words)


def _argument(role: Role, value: ir.Expr, act: ir.Act, doer: ir.Expr, r: Reader) -> str:
    if role.unit:
        return some(value, role.unit, doer, r, frozenset(tag for tag in act.tags if not is_generated(tag)))
    if role.type in (NUMBER, PLACE):
        return operand(value, r) if role.type == NUMBER else r.say(value)
    return r.tight(value) if role.group else each(value, r)


def _builtin(act: ir.Act, routine: Routine, doer: ir.Expr | None, r: Reader) -> str:
    op, topic, (subject, *args) = routine.op, routine.topic, act.args
    match op:
        case "gain" | "lose":
            doing, what = does(subject, change_verb(act, r), r), quantity(act, r)
            # Nothing follows, so the amount needs no brackets.
            unit, equal, amount = what.partition(" equal to (")
            is_last = equal and enclosed(f"({amount}") == f"({amount}" and not (r.style.brackets or act.source)
            return f"{doing} {f'{unit} equal to {amount[:-1]}' if is_last else what}"
        case "link" if topic == SQUARE:
            if args[0] == ir.NOBODY:
                return f"remove {each(subject, r)} from the grid"
            if r.plain(subject) == ir.YOU:
                return f"you move onto {r.tight(args[0])}"
            return f"move {each(subject, r)} onto {r.tight(args[0])}"
        case "link" if topic == FACING:
            return f"turn {each(subject, r)} {turning(subject, args[0], r)}"
        case "link" if topic == TURN_ORDER:
            return f"set the turn order to {operand(args[0], r)}"
        case "arrange":
            verb = {"choice": "rearrange", "shuffled": "shuffle"}.get(r.say(args[0]), "reverse")
            return f"{does(doer, verb, r)} {r.tight(subject)}"
        case "link":
            return _link(subject, topic, args[0], r)
        case "set":
            return f"set {r.of(subject, r.unit(topic), each(subject, r))} to {r.tight(args[0])}"
        case "become" | "stop":
            return joined(does(subject, op, r), "being" * (op == "stop"), topic)
        case "move" if args[0] == ir.NOBODY:
            return f"{does(doer, 'remove', r)} {each(subject, r)} from the game"
        case "move" if TAKEN in act.tags and isinstance(args[0], ir.Place):
            return f"{does(args[0].holders, 'take', r)} control of {each(subject, r)}"
        case "move":
            return f"{does(doer, 'put', r)} {each(subject, r)} {destination(args[0], args[2], r)}"
        case "create":
            if args[1] == ir.NOBODY:
                where = "in no zone" * r.is_zoned(r.sorts.made_type(subject))
            else:
                where = "out of play" if args[1] == ir.Place(GAME_ITEM, BOX) else destination(args[1], args[2], r)
            return joined(does(doer, "create", r), design(subject, args[0], r), where.replace("into", "in", 1))
        case "reveal" if routine.name == LOOK:
            return f"{does(doer, 'look', r)} at {each(subject, r)}"
        case "reveal" if routine.name in FACINGS:
            return f"{does(doer, 'turn', r)} {each(subject, r)} {routine.name[1:]}"
        case "reveal":
            return f"{does(doer, op, r)} {each(subject, r)}"
        case "shuffle":
            return f"{does(doer, op, r)} {r.say(subject)}"
        case "win" | "defeat":
            verb = "win" if op == "win" else "lose"
            return r.player(subject, verb, "the game") if subject == GAME_ITEM else f"{does(subject, verb, r)} the game"
    return r.clause(subject, op, listed(r.tight(arg) for arg in args))


def _link(holder: ir.Expr, name: str, value: ir.Expr, r: Reader) -> str:
    now = ir.Attribute(holder, name)
    match value:
        case ir.Filter(items, _, ir.Not(ir.Among(_, leaver))) if items == now:
            return f"{does(leaver, 'stop', r)} being {r.say(now)}"
    return f"set {r.say(now) if holder == GAME_ITEM else r.of(holder, name, each(holder, r))} to {r.tight(value)}"


def design(kind: ir.Expr, count: ir.Expr, r: Reader) -> str:
    """So many new things of a kind."""
    several, number = count != ir.ONE, operand(count, r)
    match kind:
        case ir.Field(original, "#type"):
            return f"{f'{number} copies' if several else 'a copy'} of {r.whole(original)}"
        case ir.Pick(ir.Const(names)):
            return " or ".join(with_article(named_things((name,), r)) for name in names)
        case ir.Pick(cards, how, _, _, chooser):
            described = describe(cards, r)
            described.adjectives[:0] = ["random"] * (how == "random")
            who = "" if how == "random" else f"chosen by {r.players if chooser == ir.NOBODY else r.tight(chooser)}"
            words = joined(described.words(r, several), who)
        case _:
            words = plural_of(r.say(kind)) if several else r.say(kind)
    return f"{number} {words}" if several else with_article(words)


def destination(to: ir.Expr, end: ir.Expr, r: Reader) -> str:
    if not (isinstance(end, ir.Const) and isinstance(end.value, str)):
        return placing(to, end, r)
    side, _, order = str(end.value).partition(" ")
    if isinstance(to, ir.Field) and to.name == "#place":
        return joined(
            "back on top" if side == "top" else "back at the bottom", "of its own pile", _ARRANGED.get(order, "")
        )
    zones = r.program.zones.get(to.zone, []) if isinstance(to, ir.Place) else []
    top = "on top of" if any(zone.ordered and not zone.active for zone in zones) else "into"
    return joined({"top": top, "bottom": "at the bottom of"}.get(side, "into"), r.say(to), _ARRANGED.get(order, ""))
