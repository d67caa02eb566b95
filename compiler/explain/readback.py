"""Read IR back as English. The words come from the IR alone, so they show what the text was taken to mean.

Square brackets hold the steps that an "if", "may" or "for each" governs, and round ones group words within a step.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from typing import Protocol, runtime_checkable

from ...dsl.words import listed, with_article
from ..model import ir
from ..model.program import GAME_ITEM, NUMBER, Program
from ..model.trees import children, find, is_random, walk
from .conditions import qualify
from .events import describe_events, happened, happening, name_result
from .idioms import mixed, shares_of, sought, transferred, turned_up, while_moving
from .things import (
    dice_rolled,
    each_of,
    how_many,
    is_description,
    measure,
    number_range,
    operand,
    picked,
    sharing,
)
from .words import Described, Name, Reader, Step, inline, is_generated, joined, ordinal, tight, wording


class WholeReader(Reader):
    def qualify(self, described: Described, var: str, test: ir.Expr) -> None:
        qualify(described, var, test, self)

    def describe_events(self, node: ir.Expr) -> Described | None:
        return describe_events(node, self)

    def happened(self, events: ir.Expr) -> str:
        return happened(events, self)


@runtime_checkable
class _Unfinished(Protocol):
    """A meaning that is not yet IR, such as a description."""

    def as_node(self) -> ir.Node: ...


def read_back(meaning: object, program: Program, names: Mapping[ir.Expr, str] | None = None) -> str:
    """Any node, description, or list of those, on one line. `names` are the words for what earlier text named."""
    nodes = list(_nodes(meaning))
    r = WholeReader(program, nodes)
    r.names |= {value: Name(f"'{text}'") for value, text in (names or {}).items() if text and _is_unnamed(value)}
    return inline(r.steps(*nodes)) if nodes else str(meaning)


def _is_unnamed(value: ir.Expr) -> bool:
    return isinstance(value, ir.Var) and is_generated(value.name)


def _nodes(meaning: object) -> Iterator[ir.Node]:
    if isinstance(meaning, ir.Node):
        yield meaning
    elif isinstance(meaning, _Unfinished):
        yield meaning.as_node()
    elif isinstance(meaning, list | tuple):
        # A define's case that always holds has nothing to say.
        for each in meaning:
            yield from (node for node in _nodes(each) if node != ir.TRUE)


def under(text: str, inner: Iterable[Step]) -> Step:
    return Step(text, tuple(inner) or (Step("nothing happens"),))


@wording(ir.Node)
def _unworded(node: ir.Node, r: Reader) -> list[Step]:
    """A wrapper of the compiler's own reads as what it holds. Any other node still shows all that it says."""
    inner = list(children(node))
    if len(inner) == 1 and isinstance(node, ir.Effect) and type(node).__module__ != ir.__name__:
        return [under("the sentence before becomes", r.steps(*inner))]
    title = re.sub(r"(?<=.)(?=[A-Z])", " ", type(node).__name__).lower()
    values = [getattr(node, each.name) for each in fields(node) if each.compare] if is_dataclass(node) else []
    plain = [str(value) for value in values if isinstance(value, str | int) and not is_generated(str(value))]
    return [Step(joined(title, *plain), tuple(r.steps(*inner)))]


# Naming


@wording(ir.Sequence)
def _sequence(node: ir.Sequence, r: Reader) -> list[Step]:
    said: list[Step] = []
    for at, effect in enumerate(node.effects):
        following = node.effects[at + 1] if node.effects[at + 1 :] else ir.NOTHING
        if isinstance(effect, ir.Let) and (pile := turned_up(following)) and pile[0] == ir.Var(effect.var):
            types = r.type_of(pile[1])
            r.call(pile[0], "the", f"{r.noun(types, plural=True)} turned up", types, plural=True)
        elif isinstance(effect, ir.Let) and (search := sought(following)) and search[1] == ir.Var(effect.var):
            continue
        elif isinstance(effect, ir.Let) and _reads_in_place(effect, node.effects[at + 1 :], r):
            r.names[ir.Var(effect.var)] = Name("", r.type_of(effect.value), value=effect.value)
        elif not _is_stop_flag(effect, node.effects[at + 1 :]):
            said += r.steps(effect)
    r.forget(node)
    return said


def _reads_in_place(let: ir.Let, rest: Sequence[ir.Effect], r: Reader) -> bool:
    """A value that is used once, at once and with no choice in it, needs no name."""
    user = next((each for each in rest if not isinstance(each, ir.Let)), None)
    if not is_generated(let.var) or _is_stop_flag(let, rest):
        return False
    if isinstance(let.value, ir.Const) or (isinstance(let.value, ir.Share) and _is_mix(user, let)):
        return True
    if r.uses[let.var] != 1 or _is_decided(let.value):
        return False
    if rest and isinstance(rest[0], ir.Let) and rest[0].value == ir.Var(let.var):
        return True
    read = user.items if isinstance(user, ir.ForEach | ir.Resolve) else user
    return isinstance(user, ir.Batch | ir.ForEach | ir.Resolve) and ir.Var(let.var) in walk(read)


def _is_mix(user: ir.Effect | None, let: ir.Let) -> bool:
    """Whether the clause says this sharing itself, as "in any mix"."""
    among_counters = isinstance(let.value, ir.Share) and isinstance(let.value.items, ir.Const)
    return among_counters and isinstance(user, ir.Batch) and shares_of(user.acts) == ir.Var(let.var)


def _is_decided(value: ir.Expr) -> bool:
    chosen = any(pick.how == "choice" for pick in find(ir.Pick, value))
    return chosen or is_random(value) or any(isinstance(each, ir.Share | ir.ChosenNumber) for each in walk(value))


def _is_stop_flag(effect: ir.Effect, rest: Sequence[ir.Effect]) -> bool:
    return isinstance(effect, ir.Let) and any(_stop_flag(each) == effect.var for each in rest[:1])


def _stop_flag(effect: ir.Effect) -> str | None:
    """The name by which "up to N times" remembers that its chooser has stopped."""
    match effect:
        case ir.Repeat(ir.Attempt(otherwise=ir.Let(var, ir.ONE)), _, ir.Compare("=", ir.Var(name), ir.ONE)):
            return var if var == name and is_generated(var) else None
    return None


@wording(ir.Let)
def _let(node: ir.Let | ir.Bind, r: Reader) -> list[Step]:
    value, var = r.plain(node.value), ir.Var(node.var)
    types, plural = r.type_of(value), r.is_plural(value)
    noun = r.noun(types, plural)
    if var == ir.YOU:
        return [Step('whoever does that is "you"')]
    if not is_generated(node.var):
        text = r.say(value)
        r.names[var] = Name(node.var if len(node.var) == 1 else f"the {node.var}", types, plural)
        return [Step(f'let "{r.names[var].text}" be {text}')]
    match value:
        case ir.Pick(_, "choice"):
            text, noun = r.player(value.chooser, "choose", picked(value, r)), f"chosen {noun}"
        case ir.Pick(_, "random"):
            text, noun = f"chance picks {picked(value, r)}", f"picked {noun}"
        case ir.ChosenNumber():
            text, noun = r.player(value.chooser, "choose", number_range(value, r)), "chosen number"
        case ir.Share():
            text, noun, plural = sharing(value, r), "shares", True
        case ir.Roll():
            text, noun, plural = f"roll {dice_rolled(value, r)}", "roll", False
        case _ if types == NUMBER and is_random(value):
            text, noun = f"roll {r.say(value)}", "roll"
        case _:
            text = r.say(value)
            r.call(var, "those" if plural else "that", noun, types, plural)
            return [Step(f'let "{r.say(var)}" be {text}')]
    return [Step(joined(text, r.call(var, "the", noun, types, plural)))]


# Clauses


def _guard(bind: ir.Bind) -> ir.Expr | None:
    return bind.value.test if isinstance(bind.value, ir.Filter) and bind.value.items == GAME_ITEM else None


@wording(ir.Bind)
def _bind(node: ir.Bind, r: Reader) -> list[Step]:
    return _members((node,), (), r)


def _is_single(value: ir.Expr, r: Reader) -> bool:
    return not r.is_plural(value) and (value in r.names or isinstance(value, ir.Pick) or value == ir.THIS)


def _members(binds: Sequence[ir.Bind], acts: Sequence[ir.Act], r: Reader) -> list[Step]:
    if not binds:
        said = [whole] if (whole := mixed(acts, r) or transferred(acts, r)) else [r.say(act) for act in acts]
        return [under("at the same time", map(Step, said))] if said[1:] else [*map(Step, said)]
    bind, *rest = binds
    if test := _guard(bind):
        return [under(f"if {r.say(test)}", _members(rest, acts, r))]
    if not bind.each:
        return [*_let(bind, r), *_members(rest, acts, r)]
    group, member = each_of(bind.value, r), ir.Var(bind.var)
    if _is_single(r.plain(bind.value), r):
        r.names[member] = Name("", r.type_of(bind.value), value=bind.value)
        return _members(rest, acts, r)
    if not rest and len(acts) == 1 and member in acts[0].args and find(ir.Var, *acts).count(member) == 1:
        r.names[member] = Name(tight(group), r.type_of(bind.value))
        return [Step(f"{r.say(acts[0])}, all at once")]
    head = joined("for", group, r.call_member(bind.var, bind.value))
    inner = _members(rest, acts, r)
    r.names[member] = Name("", r.type_of(bind.value), value=bind.value)
    return [under(f"{head}, all at once", inner)]


@wording(ir.Batch)
def _batch(node: ir.Batch, r: Reader) -> list[Step]:
    said = _members(node.binds, node.acts, r)
    note = name_result(node.result, node.acts, r) if r.uses[node.result] else ""
    return [*said[:-1], said[-1]._replace(text=joined(said[-1].text, note))] if said else []


@wording(ir.Together)
def _together(node: ir.Together, r: Reader) -> list[Step]:
    return [under("at the same time", r.steps(*node.batches))]


# Control


@wording(ir.If)
def _if(node: ir.If, r: Reader) -> list[Step]:
    match node:
        case ir.If(ir.Possible(effect), ir.Attempt(tried, None, True, otherwise=None), None) if effect == tried:
            return r.steps(node.then)
    said = [under(f"if {r.say(node.test)}", r.steps(node.then))]
    return [*said, under("otherwise", r.steps(node.otherwise))] if node.otherwise else said


@wording(ir.ForEach)
def _for_each(node: ir.ForEach, r: Reader) -> list[Step]:
    order = "in no stated order"
    if node.in_turn:
        order = joined("in turn", f"starting with {r.tight(node.first)}" if node.first else "")
    elif node.rank is not None:
        rank, side = node.rank, "lowest"
        if isinstance(rank, ir.Arithmetic) and (rank.op, rank.left) == ("*", ir.Const(-1)):
            rank, side = rank.right, "highest"
        order = f"with the {side} {measure(node.items, node.var, rank, r)} first"
    elif node.chooser is not None:
        order = f"in the order that {r.player(node.chooser, 'choose')}"
    head = joined("for", each_of(node.items, r), r.call_member(node.var, node.items))
    inner = r.steps(node.body)
    del r.names[ir.Var(node.var)]
    return [under(f"{head}, one at a time {order}", inner)]


@wording(ir.Repeat)
def _repeat(node: ir.Repeat, r: Reader) -> list[Step]:
    times = "" if node.times is None else "once" if node.times == ir.ONE else f"{operand(node.times, r)} times"
    if _stop_flag(node) and isinstance(node.body, ir.Attempt):
        often = f"up to {times}" if times else "any number of times"
        return [under(f"{often}, until {r.player(node.body.chooser or ir.NOBODY, 'stop')}", r.steps(node.body.effect))]
    if pile := turned_up(node):
        assert isinstance(node.until, ir.Logic)
        until = f"until {r.tight(node.until.tests[0])} or none is left"
        return [Step(f"reveal {r.tight(pile[1])} one at a time from the top, {until}")]
    if search := sought(node):
        once, hits, latest, enough = search
        inner, found = r.steps(once), r.happened(latest)
        r.call(hits, "the", "events sought", r.type_of(latest), plural=True)
        head = f"repeat until {r.tight(enough)} (tested after each time) or nothing more moves"
        return [under(head, [*inner, Step(f"if {found}, that is one of {r.say(hits)}")])]
    if going := while_moving(node):
        head = f"repeat until {r.tight(going[1])} (tested before each time) or nothing more moves"
        return [under(head, r.steps(going[0]))]
    # A test that comes last may speak of what the body names.
    inner = r.steps(node.body)
    if node.times == ir.ONE and not node.until:
        return inner
    until = f"until {r.tight(node.until)}" if node.until else ""
    tested = f"(tested {'after' if node.at_least_once else 'before'} each time)" if until else ""
    return [under(joined("repeat", times, until, tested), inner)]


@wording(ir.Attempt)
def _attempt(node: ir.Attempt, r: Reader) -> list[Step]:
    head = "try this" if node.chooser is None else r.player(node.chooser, "choose", "whether to do this")
    said = [under(f"{head}, in full or not at all" if node.whole else head, r.steps(node.effect))]
    if node.then:
        said.append(under("if that is done", r.steps(node.then)))
    if node.otherwise:
        said.append(under("if that is not done", r.steps(node.otherwise)))
    return said


@wording(ir.Modes)
def _modes(node: ir.Modes, r: Reader) -> list[Step]:
    count = f"{how_many(node.least, node.most, r)} of these"
    head = f"chance picks {count}" if node.chooser is None else r.player(node.chooser, "choose", count)
    return [under(head, [under(f"option {at}", r.steps(each)) for at, each in enumerate(node.options, 1)])]


@wording(ir.Resolve)
def _resolve(node: ir.Resolve, r: Reader) -> list[Step]:
    you = (
        "" if node.you == ir.YOU else f', with {"nobody" if node.you == ir.NOBODY else r.tight(node.you)} as its "you"'
    )
    return [Step(f"resolve {r.tight(node.items)}{you}")]


@wording(ir.Buy)
def _buy(node: ir.Buy, r: Reader) -> list[Step]:
    what = f"{how_many(node.least, node.most, r)} of {r.tight(node.parts)}"
    terms = "for free" if node.free else "paying each one's cost"
    return [Step(f"{r.player(node.buyer, 'buy', what)}, {terms} (the same one may be bought again)")]


@wording(ir.TakeAction)
def _take_action(node: ir.TakeAction, r: Reader) -> list[Step]:
    return [Step(r.player(node.subject, "take", "any one legal action"))]


@wording(ir.Edge)
def _edge(node: ir.Edge, r: Reader) -> list[Step]:
    unowned = with_article(node.period) if node.edge == "start" else f"the {node.period}"
    return [Step(f"{r.of(node.subject, node.period) if node.subject else unowned} {node.edge}s")]


@wording(ir.Require)
def _require(node: ir.Require, r: Reader) -> list[Step]:
    return [Step(f"it is required that {r.say(node.test)}")]


@wording(ir.Payment)
def _payment(node: ir.Payment, r: Reader) -> list[Step]:
    return [under("as a cost, paid in full or refused", r.steps(node.effect))]


@wording(ir.Adjust)
def _adjust(node: ir.Adjust, r: Reader) -> list[Step]:
    said = []
    if node.cancel:
        said.append("that event does not happen" + (", and this takes its place" if node.instead else ""))
    match node.amount:
        case ir.Arithmetic("+" | "-" as op, ir.Field(ir.Var(node.event), "#amount"), change):
            said.append(f"{'increase' if op == '+' else 'reduce'} that amount by {r.tight(change)}")
        case ir.Expr() as amount:
            said.append(f"change that amount to {r.say(amount)}")
    if node.tags:
        said.append(f"that event becomes {listed(sorted(node.tags))}")
    return [Step(" and ".join(said) or "that event goes ahead")]


@wording(ir.Redirect)
def _redirect(node: ir.Redirect, r: Reader) -> list[Step]:
    what = "that event" if node.amount is None else f"{r.tight(node.amount)} of that amount"
    return [Step(f"redirect {what} to {r.tight(node.to)}")]


@wording(ir.Lasting)
def _lasting(node: ir.Lasting, r: Reader) -> list[Step]:
    duration = r.say(node.duration)
    if node.once:
        duration = joined(
            "only the next time that it applies", "" if node.duration == ir.Duration() else f"({duration})"
        )
    elif not node.duration.dormant:
        duration = f"from now {duration}".replace("now for", "now, for")
    return [under(duration, r.steps(*node.text))]


@wording(ir.Dispel)
def _dispel(node: ir.Dispel, r: Reader) -> list[Step]:
    return [Step(f"end {r.say(node.effects)}")]


@wording(ir.Strip)
def _strip(node: ir.Strip, r: Reader) -> list[Step]:
    given = "" if node.labels is None else f"that gives {listed(sorted(node.labels), 'or') or 'text'}"
    return [Step(joined("take each lasting effect", given, "off", r.tight(node.items)))]


@wording(ir.Setup)
def _setup(node: ir.Setup, r: Reader) -> list[Step]:
    items, value = r.tight(node.items), r.tight(node.value) if node.value else ""
    kind = r.program.kinds.get(node.name)
    said = {
        "create": f"{items} is a new {kind.name if kind else node.name}",
        "set": f"{r.of(node.items, node.name.removeprefix('#'))} is {value}",
        "put": joined(items, "is in", value, node.name and f"({node.name})"),
        "shuffle": f"{items} is shuffled",
        "start": f"{r.of(node.items, node.name)} has started",
    }
    return [Step(f"to begin with, {said.get(node.op) or joined(node.op, items, node.name, value)}")]


@wording(ir.Gap)
def _gap(node: ir.Gap, r: Reader) -> str:
    return f'a gap ("{node.reason}"), which makes a run inconclusive'


def part_steps(part: ir.Part, r: Reader) -> list[Step]:
    cost, said = r.steps(part.cost), r.steps(part.effect, *part.text)
    r.forget(part)
    return [*cost, under("for each time it is bought", said)] if part.cost else said


@wording(ir.Part)
def _part(node: ir.Part, r: Reader) -> list[Step]:
    return [under(f"as {listed(node.labels)}", part_steps(node, r))] if node.labels else part_steps(node, r)


# Standing text


@wording(ir.Limit)
def _limit(node: ir.Limit, r: Reader) -> str:
    if node.op == "nth":
        apart = "".join(f", and apart for {r.say(each)}" for each in node.apart)
        return f"only the {ordinal(node.count)} such event of each {node.period}, counted from its start{apart}"
    return f"at most {'once' if node.count == 1 else f'{node.count} times'} per {node.period} for each copy"


def _reaction(head: str, node: ir.Trigger | ir.Replacement | ir.Watch, r: Reader) -> list[Step]:
    return [under(f"{head} ({r.say(node.limit)})" if node.limit else head, r.steps(node.effect))]


@wording(ir.Trigger)
def _trigger(node: ir.Trigger, r: Reader) -> list[Step]:
    with r.scope():
        head = f"whenever {happening(node.pattern, r, '', node.effect)}"
        if any(r.program.routines[name].sort == "action" for name in node.pattern.routines):
            head += ", once that action is done" if node.after else ", once that action is paid for"
        return _reaction(head, node, r)


@wording(ir.Replacement)
def _replacement(node: ir.Replacement, r: Reader) -> list[Step]:
    with r.scope():
        return _reaction(f"if {happening(node.pattern, r, 'would', node.effect)}, before it happens", node, r)


@wording(ir.Watch)
def _watch(node: ir.Watch, r: Reader) -> list[Step]:
    with r.scope():
        groups = [joined(each_of(bind.value, r), r.call_member(bind.var, bind.value)) for bind in node.binds]
        test = "there is one" if node.test == ir.TRUE else r.say(node.test)
        return _reaction(joined(f"for {listed(groups)}," if groups else "", "as soon as", test), node, r)


def _bearers(items: ir.Expr, r: Reader) -> Name:
    if is_description(items, r) or (r.is_plural(items) and items != ir.YOU):
        return Name(tight(each_of(items, r)), r.type_of(items))
    return Name(r.tight(items), r.type_of(items), items == ir.YOU)


@wording(ir.Modifier)
def _modifier(node: ir.Modifier, r: Reader) -> list[Step]:
    bearers, member, amount = _bearers(node.items, r), ir.Var(node.var), node.amount
    attribute = r.program.attributes.get(node.name)
    with r.scope(member):
        r.call_member(node.var, node.items)
        if attribute and attribute.sort == "status":
            verb, rest = "be", node.name if amount != ir.ZERO else f"not {node.name}"
        elif node.op == "+" and isinstance(amount, ir.Arithmetic) and (amount.op, amount.left) == ("-", ir.ZERO):
            verb, rest = "have", f"-{operand(amount.right, r)} {node.name}"
        elif node.op == "+":
            sign = "" if r.say(amount).startswith("-") else "+"
            verb, rest = "have", f"{sign}{operand(amount, r)} {node.name}"
        else:
            verb, rest = "have", f"{node.name} {'multiplied by' if node.op == '*' else 'set to'} {r.tight(amount)}"
    rest += "" if node.floor is None else f", which takes it no lower than {node.floor}"
    where = ", wherever it is" if node.anywhere else ""
    return [Step(f"{bearers.text} {r.verb(verb, bearers.plural)} {rest}{where}")]


@wording(ir.Permission)
def _permission(node: ir.Permission, r: Reader) -> list[Step]:
    with r.scope():
        return [Step(happening(node.pattern, r, "can" if node.allowed else "cannot"))]


@wording(ir.Blank)
def _blank(node: ir.Blank, r: Reader) -> list[Step]:
    bearers, labels = _bearers(node.items, r), listed(sorted(node.labels))
    lost = joined("text", labels and f"except the {labels} parts") if node.keep else f"{labels} parts"
    spared = ", but for any that an effect gives" if node.spares_gifts else ""
    return [Step(f"{bearers.text} {r.verb('have', bearers.plural)} no {lost}{spared}")]


@wording(ir.Grant)
def _grant(node: ir.Grant, r: Reader) -> list[Step]:
    bearers = _bearers(node.items, r)
    with r.scope():
        r.names = {ir.THIS: Name("this", bearers.type)}
        inner = r.steps(*node.parts)
    return [under(f'{bearers.text} {r.verb("have", bearers.plural)} this text (as its "this")', inner)]


@wording(ir.While)
def _while(node: ir.While, r: Reader) -> list[Step]:
    return [under(f"while {r.say(node.test)}", r.steps(*node.text))]
