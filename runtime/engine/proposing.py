"""Work out the event that some arguments make, and the lasting effect that some text makes."""

from __future__ import annotations

from typing import Any

from ...compiler.core import nodes as c
from ...compiler.model.builtins import MOVE, PLACE, SPENT, WORD
from ...compiler.model.program import NUMBER, Role
from .decisions import Items
from .records import GONE, Context, Env, Event, Installed
from .rules import Rules, Value
from .source import Source
from .state import State
from .zones import controller_of


def installing(rules: Rules, node: c.Install) -> Value:
    kept = [(name, rules.values[each]) for name, each in node.kept.items()]
    starts, lasting = rules.values[node.starts], node.lasting
    subject = rules.values[node.subject] if node.subject else None

    def made(state: State, env: Env, **given: Any) -> Installed:
        count, depth = starts(state, env), state.depth(lasting.period) if lasting.period else 0
        names = tuple([(name, given.get(name) or value(state, env)) for name, value in kept])
        whose = subject(state, env) if subject else None
        source, owner = state.context[:2]
        return Installed(lasting, names, source, owner, count, whose, depth, lasting.dormant and count > 0)

    return made


def _fitting(state: State, node: c.Propose, role: Role, things: Items) -> Items:
    """Those that the slot is for. Nothing but a move happens to a thing that has left the game."""
    routine, context, found = node.routine, state.context, []
    is_subject = routine.sort != "procedure" and routine.subject is not None and role is routine.roles[routine.subject]
    for thing in things:
        if is_subject and state.where.get(thing) is GONE and routine.op != "move":
            if context.strict:
                raise state.refuse(f"{thing} has left the game", node.span)
        elif state.types.get(thing) in role.type:
            found.append(thing)
        elif context.strict or (context.insist and routine.sort == "action"):
            reason = f"{thing} has no {routine.topic}" if routine.topic else f"'{routine.name}' is not for {thing}"
            raise state.refuse(reason, node.span)
    return tuple(found)


def _is_payer(state: State, thing: str, context: Context) -> bool:
    """What a cost takes from a rival is not something that the rival spends."""
    holder = controller_of(state, thing)
    if holder in context.owner or holder in context.source:
        return True
    return state.types[holder] not in map(state.types.get, context.owner)


def _filling(source: Source, node: c.Propose, slot: str, role: Role) -> list[str]:
    """What leaves in a slot only the things that it is for, and gives up if it needs some and has none."""
    routine = node.routine
    is_moved_to = routine.name == MOVE and role.name == "to" and not isinstance(node.args["to"], c.Const)
    is_loose = (
        routine.op in ("create", "start", "end", "choose", "resolve") or role.group or role.type in (WORD, NUMBER)
    )
    if is_loose and not is_moved_to:
        return []
    if role.type == PLACE:
        return [f"if not {slot}: return ()"]
    fitting = source.call(_fitting, "state", source.constant(node), source.constant(role), slot)
    if routine.op == "move":
        fits = f"{slot} and {source.members(role.type)}.issuperset({slot})"
    else:
        fits = f"len({slot}) == 1 and state.types.get({slot}[0]) in {source.constant(role.type)}"
        fits += f" and state.where.get({slot}[0]) is not {source.constant(GONE)}"
    return [f"if not ({fits}) and not ({slot} := {fitting}): return ()"]


def proposing(rules: Rules, node: c.Propose) -> Value:
    source, routine = Source(rules), node.routine
    known, slots = source.constant, [f"a{at}" for at in range(len(routine.roles))]
    lines, fields = ["context = state.stack[-1].context"], {"source": "context.source", "owner": "context.owner"}
    if node.you:
        lines.append(f"you = {source.value(node.you)}")
    if node.source:
        lines += [f"origin = you = {source.value(node.source)}", "if not origin: return ()"]
    # Amounts come last, since nothing is worked out for one that has nothing to go to.
    for slot, role in sorted(zip(slots, routine.roles, strict=True), key=lambda each: each[1].type == NUMBER):
        lines += [f"{slot} = {source.value(node.args[role.name])}", *_filling(source, node, slot, role)]
    if block := rules.block_at(node.span):
        lines.append(f"state.fired[{known(block)}] = None")
    if routine.amount is not None:
        fields["attempted"] = slots[routine.amount]
        lines += [f"if not {slots[routine.amount]}: return ()"] * ("#share" in node.tags)
    if routine.op == "move":
        slots[1] += "[:1]"
    if node.source or routine.sort == "action":
        lines += ["origin = a0[:1]"] * (routine.sort == "action")
        fields |= {"source": "origin", "owner": f"({source.call(controller_of, 'state', 'origin[0]')},)"}
    tags = f"context.cause | {known(node.tags)}" if node.tags else "context.cause"
    if routine.op == "lose":
        is_spent = f"context.paying and {source.call(_is_payer, 'state', 'a0[0]', 'context')}"
        tags = f"({tags} | {known({SPENT})} if {is_spent} else {tags})"
    fields |= {"you": "you"} if node.you or node.source else {}
    fields |= {"args": f"({''.join(f'{each}, ' for each in slots)})", "tags": tags, "applied": "context.applied"}
    event = source.record(Event, routine=known(routine), span=known(node.span), **fields)
    if node.held:
        held = source.call(_held, "state", "env", event, known(installing(rules, node.held)))
    made: Value = source.function(*lines, f"return {held}" if node.held else f"return ({event},)")
    return made


def _held(state: State, env: Env, event: Event, hold: Any) -> Items:
    return tuple(event.with_arg(0, x)._replace(held=hold(state, env, **{"#held": x})) for x in zip(event.args[0]))
