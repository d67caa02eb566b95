"""What replacements can make of an event: how large it can get, and whether it is sure to come to nothing."""

from __future__ import annotations

from math import ceil, inf
from typing import Any

from ..core import nodes as c
from ..core.book import Book, Text
from ..model import ir
from ..model.program import Routine, Type
from .limits import Limits, Range, is_of_the_rules
from .ranges import Reader, rounded
from .spreads import Deed, Things

_MOST_FACTORS = 20


def copies_of(text: Text, limits: Limits, bearers: Type | None = None) -> float:
    if text.lasting or text.granted or (text.kind and (limits.copies_text or not limits.is_counting)):
        return inf
    return limits.population(bearers or text.kind.type) if text.kind else 1


def _hooks(book: Book, routine: Routine, *stages: str) -> list[tuple[Text, c.Hook]]:
    texts = (text for stage in stages for text in book.index.get((stage, routine.name), ()))
    return [(text, hook) for text in texts if isinstance(hook := book.standing(text), c.Hook)]


def _changes(hook: c.Hook) -> list[c.Write]:
    return [each for each in c.walk(hook.body) if isinstance(each, c.Write) and each.op in ("adjust", "redirect")]


def can_be_stopped(book: Book, routine: Routine) -> bool:
    """Or be changed."""
    return ("permit", routine.name) in book.index or any(_changes(x) for _, x in _hooks(book, routine, "replace"))


def redirects(book: Book) -> bool:
    """A library's keyword that no card has does not."""
    texts = (text for topic, its in book.index.items() if topic[0] in ("replace", "before", "respond") for text in its)
    nodes = (node for text in texts for node in c.walk(book.standing(text)))
    is_written = bool(vars(book)["survey"].nodes[ir.Redirect])
    return is_written and any(isinstance(each, c.Write) and each.op == "redirect" for each in nodes)


def largest(reader: Reader, routine: Routine, amount: Any) -> float:
    """Each copy of a replacement applies once, and it is worst if all that add go before all that multiply."""
    if not isinstance(amount, Range):
        return inf
    most, added, factor = amount.high, 0.0, 1.0
    for text, hook in _hooks(reader.book, routine, "replace", "before"):
        env = {"this": Things(text.kind.type, 1, 1)} if text.kind else {}
        repeats = hook.pattern.by == "unit" or any(isinstance(x, c.Loop | c.Each) for x in c.walk(hook.body))
        copies = inf if repeats else copies_of(text, reader.limits)
        for write in (each for each in _changes(hook) if each.operands[1:]):
            if write.op == "redirect":
                return inf
            op, by = _change(write)
            high = -reader.number(by, env).low if op == "-" else reader.number(by, env).high
            if op in "+-":
                added += high * copies if high > 0 else 0
            elif len(hook.pattern.routines) > 1 or repeats:
                # A mixed gain is changed as a whole, and all of the change may go to one counter.
                return inf
            elif op == "*":
                factor *= inf if high > 1 and copies > _MOST_FACTORS else max(1, high) ** copies
            else:
                most = max(most, high)
    return rounded(ceil, (most + added) * factor if most + added > 0 else 0)


def _change(write: c.Write) -> tuple[str, c.Expr]:
    """What it does to the event's amount, and by how much."""
    node = write.operands[1]
    if write.key[1] == "times":
        return "*", node
    while isinstance(node, c.Op) and node.op in ("natural", "whole"):
        node = node.operands[0]
    match node:
        case c.Op("+" | "-" | "*" as op, (c.Read("#amount", (c.Var(name),)), by)) if name == write.key[0]:
            return op, by
    return "=", write.operands[1]


def preventer(reader: Reader, deed: Deed) -> str:
    """The rule, if any, that always leaves nothing of it."""
    routine, reason = deed.routine, reader.reason
    texts = () if reader.limits.is_open else reader.book.index.get(("replace", routine.name), ())
    hooks = _hooks(reader.book, routine, "replace") if any(map(is_of_the_rules, texts)) else []
    if routine.amount is not None:
        deed = deed._replace(args={**deed.args, "#amount": deed.args.get(routine.roles[routine.amount].name)})
    for text, hook in (each for each in hooks if is_of_the_rules(each[0])):
        env = {hook.pattern.var: deed}
        match hook.body:
            case c.Seq((c.Write(_, "adjust", (_, *amount), (_, how, cancels, *_)),)) if not (
                hook.limit or hook.pattern.minimum > 1 or hook.pattern.by != "event"
            ):
                is_all = cancels or (
                    how == "amount" and not hooks[1:] and [reader.number(x, env).high for x in amount] == [0]
                )
                is_sure = (
                    isinstance(hook.conditions, c.Const) and reader.narrowed(hook.pattern.test, env, False) is None
                )
                reader.reason = reason
                if is_all and is_sure and all(map(_only_adjusts, (each for _, each in hooks))):
                    return text.block.name
    return ""


def canceller(reader: Reader, deed: Deed) -> str:
    """The rule, if any, that always does something else in its place, of which no other text hears."""
    hooks, reason = [] if reader.limits.is_open else _hooks(reader.book, deed.routine, "replace"), reader.reason
    if len(hooks) != 1 or not is_of_the_rules(hooks[0][0]):
        return ""
    (text, hook), pattern = hooks[0], hooks[0][1].pattern
    steps = [hook.body]
    for step in steps:
        steps += step.steps if isinstance(step, c.Seq) else ()
    cancels = any(isinstance(each, c.Write) and each.op == "adjust" and each.key[2] for each in steps)
    others = [each.routine for each in c.walk(hook.body) if isinstance(each, c.Propose)]
    # It applies only once to an event and to all that comes of that.
    is_last = not any(
        x.sort != "builtin" or x is deed.routine or ("after", x.name) in reader.book.index for x in others
    )
    is_plain = (
        isinstance(hook.conditions, c.Const) and not hook.limit and pattern.minimum <= 1 and pattern.by == "event"
    )
    is_sure = cancels and is_last and is_plain and reader.narrowed(pattern.test, {pattern.var: deed}, False) is None
    reader.reason = reason
    return text.block.name if is_sure else ""


def exact_tags(book: Book) -> frozenset[str]:
    """Those that an event has only if the text that raises it says so."""
    routines, nodes = book.program.routines, vars(book)["survey"].nodes
    tagged = [each for each in routines.values() if each.sort == "event" and each.tags]
    if any(hook.instead for each in tagged for _, hook in _hooks(book, each, "replace")):
        return frozenset()

    def is_passed_on(routine: Routine) -> bool:
        return is_passed_on(routines[routine.alias.routine]) if routine.alias else routine.sort != "event"

    passed = (act.tags for act in nodes[ir.Act] if act.tags and is_passed_on(routines[act.routine]))
    declared = frozenset(tag for each in tagged for tag in each.tags if tag[0] != "#" and tag != "redirected")
    return declared.difference(*passed, *(each.tags for each in nodes[ir.Adjust]))


def _only_adjusts(hook: c.Hook) -> bool:
    acts = (each for each in c.walk(hook.body) if isinstance(each, c.Write | c.Raise | c.Call | c.Install))
    return all(isinstance(each, c.Write) and each.op == "adjust" and not each.key[3] for each in acts)
