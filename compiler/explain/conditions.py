"""Read back conditions, as sentences and as what follows a noun."""

from __future__ import annotations

import re
from typing import NamedTuple

from ...dsl.words import add_s, drop_s, ends_in_s, with_article
from ..model import ir
from ..model.program import GAME_ITEM, LOST, NUMBER, OVER, WON
from ..model.trees import find
from .space import position
from .things import any_of, defined_noun, describe, each_of, filled, is_description
from .words import RELATIONS, Described, Name, Reader, enclosed, inline, is_generated, joined, tight, wording

_PLACING = re.compile(r"(in|on|from|adjacent to|overlapping|owned by|controlled by|put on) ")
_RESULTS = {WON: "a winner", LOST: "a loser", OVER: "over"}
_FLAGS = {"#removed": "removed from the game", "#bought": "bought", "#temporary": "temporary"}


class Predicate(NamedTuple):
    """Something said of one subject. With `adjective`, it can also stand before a noun."""

    subject: ir.Expr
    verb: str
    rest: str
    adjective: bool = False


def conjuncts(test: ir.Expr) -> tuple[ir.Expr, ...]:
    return test.tests if isinstance(test, ir.Logic) and test.op == "and" else () if test == ir.TRUE else (test,)


def bounded(op: str, amount: ir.Expr, unit: str, r: Reader) -> str:
    """ "At least 2 points", or "at least as many points as X" where the amount is long."""
    text = r.tight(amount)
    if op == "=" and amount == ir.ZERO:
        return f"no {r.unit(unit)}" if unit else "0"
    if unit and (" " in text or isinstance(amount, ir.Call)):
        noun = r.unit(unit)
        if op == "=":
            return f"{noun} equal to {text}"
        many, fewer = ("many", "fewer") if ends_in_s(noun) else ("much", "less")
        if op in ("<", ">"):
            return f"{'more' if op == '>' else fewer} {noun} than {text}"
        return f"{RELATIONS[op]} as {many} {noun} as {text}"
    return f"{RELATIONS[op]} {text} {r.unit(unit, amount == ir.ONE)}"


def sources(test: ir.Expr) -> tuple[ir.Expr, ir.Expr] | None:
    """For the test that "from X" becomes: what is tested, and X."""
    match test:
        case ir.Logic("or", (ir.Among(ir.Field(item, "#source"), group), second)):
            if second == ir.Among(ir.Field(item, "#controller"), group):
                return item, group
    return None


def _is_status(name: str, r: Reader) -> bool:
    return name in _RESULTS or (name in r.program.attributes and r.program.attributes[name].sort == "status")


def predicate(test: ir.Expr, r: Reader) -> Predicate | None:
    if test in r.names:
        return None
    if found := sources(test):
        return Predicate(found[0], "be", f"from {tight(any_of(found[1], r))}")
    if where := position(test, r):
        return Predicate(where[0], "be", where[1], where[1] == "occupied")
    match test:
        case ir.Attribute(items, name) if _is_status(name, r):
            return Predicate(items, "be", _RESULTS.get(name, name), name not in _RESULTS)
        case ir.Call(name, args) if (definition := r.program.definitions[name]).sort == "condition":
            first = definition.roles[0] if definition.roles else None
            if first and first.type != NUMBER and name.startswith(f"{first.name} ") and first.name in dict(args):
                verb, _, rest = filled(test, r, skip=1).partition(" ")
                return Predicate(dict(args)[first.name], drop_s(verb), rest, verb == "is" and " " not in rest)
        case ir.Compare(">=", ir.Field(items, name), ir.ONE) if name in _FLAGS:
            return Predicate(items, "be", _FLAGS[name], name != "#removed")
        case ir.Compare(op, ir.Attribute(items, name), amount) if not r.is_plural(items) or items == ir.YOU:
            return Predicate(items, "have", bounded(op, amount, name, r))
        case ir.Among(ir.Const((str(tag),)), ir.Field(items, "#tags")):
            return Predicate(items, "be", tag.removeprefix("#"), not is_generated(tag))
        case ir.Among(targets, ir.Field(items, "#targets")):
            return Predicate(items, "be", f"put on {r.tight(targets)}")
        case ir.Among(ir.Field(items, "#owner" | "#controller" as name) as whose, group) if whose not in r.names:
            verb = "owned" if name == "#owner" else "controlled"
            return Predicate(items, "be", f"{verb} by {tight(any_of(group, r))}")
        case ir.Among(items, ir.Field(others, "#neighbours")):
            return Predicate(items, "be", f"adjacent to {tight(any_of(others, r))}")
        case ir.Among(items, ir.Contents(places)):
            return Predicate(items, "be", f"in {r.tight(places)}")
        case ir.Among(items, ir.All(types, False)) if types >= r.program.things:
            return Predicate(items, "be", "in play")
        case ir.Among(items, group):
            return Predicate(items, "be", tight(any_of(group, r)))
    return None


def qualify(described: Described, var: str, test: ir.Expr, r: Reader) -> None:
    """Add to a description that each of its things, as `var`, passes the test."""
    member = ir.Var(var)
    with r.scope(member):
        for each in conjuncts(test):
            r.call(member, "the", f"{r.noun(described.type)} in question", described.type)
            _qualify(described, member, each, r)


def _is_sort(group: ir.Expr, r: Reader) -> bool:
    return is_description(group, r) or bool(defined_noun(group, r))


def _narrows(described: Described, group: ir.Expr, r: Reader) -> bool:
    return bool(defined_noun(group, r)) and not described.noun and r.type_of(group) <= described.type


def _qualify(described: Described, member: ir.Var, test: ir.Expr, r: Reader) -> None:
    inner = test.test if isinstance(test, ir.Not) else test
    denied = inner is not test
    match inner:
        case ir.Among(items, ir.All(types, True)) if items == member and not denied:
            described.type = described.type & types or types
            return
        case ir.Among(items, group) if items == member and not denied and _narrows(described, group, r):
            described.type, described.noun = r.type_of(group), defined_noun(group, r)
            return
        case ir.Among(items, group) if items == member and denied and not _is_sort(group, r):
            described.add(f"other than {r.tight(group)}")
            return
        case ir.Possible() if not denied:
            described.add(f"for which {r.say(test)}")
            return
    said = predicate(inner, r)
    if said is None or said.subject != member:
        described.add(f"for which {enclosed(r.say(test))}")
    elif said.adjective:
        described.adjectives.append(("non-" if denied else "") + said.rest)
    elif said.verb == "have" and not denied:
        described.add(f"with {said.rest}")
    elif said.verb == "be" and not denied and _PLACING.match(said.rest):
        described.add(said.rest)
    else:
        mood = "not" if denied else ""
        described.add(*(f"that {r.verb(said.verb, plural, mood)} {said.rest}" for plural in (False, True)))


def claim(test: ir.Expr, r: Reader, denied: bool = False) -> str:
    mood = "not" if denied else ""
    if said := predicate(test, r):
        return r.clause(said.subject, said.verb, said.rest, mood)
    be = "is not" if denied else "is"
    match test:
        case _ if test in r.names:
            pass
        case ir.Compare(">=", ir.Count(ir.Current(period)), ir.ONE):
            return f"{with_article(period)} {be} running"
        case ir.Compare(">=", ir.Count(ir.UnderWay(pattern)), ir.ONE):
            with r.scope(r.focus):
                return f"[{r.say(pattern)}] {be} under way"
        case ir.Compare("=", ir.Rounded(ir.Arithmetic("/", value, ir.Const(2)) as half, "down"), same) if same == half:
            return f"{r.tight(value)} is {'odd' if denied else 'even'}"
        case ir.Compare("=", ir.Count(items), ir.ZERO):
            return claim(ir.Compare(">=", ir.Count(items), ir.ONE), r, not denied)
        case ir.Compare(">=", ir.Count(items), ir.ONE) if is_description(items, r):
            said_so = None if denied else r.happened(items)
            return said_so or f"there is {'no' if denied else 'at least 1'} {describe(items, r).words(r)}"
        case ir.Compare(">=", ir.Count(items), ir.ONE):
            return r.clause(items, "exist", mood=mood)
        case ir.Compare(op, left, right):
            return f"{r.tight(left)} {be} {RELATIONS[op]} {r.tight(right)}"
        case ir.Quantified("some", items, var, inner) if denied:
            return _exists("no", items, var, inner, r)
        case ir.Possible(effect):
            with r.scope(r.focus):
                return f"[{inline(r.steps(effect))}] {'cannot' if denied else 'can'} be done in full"
    return f"it is not so that {enclosed(r.say(test))}"


def _exists(word: str, items: ir.Expr, var: str, test: ir.Expr, r: Reader) -> str:
    described = describe(ir.Filter(items, var, test), r).words(r)
    return f"there is {with_article(described) if word == 'a' else f'no {described}'}"


@wording(ir.Attribute)
def _attribute(node: ir.Attribute, r: Reader) -> str:
    if _is_status(node.name, r):
        return claim(node, r)
    attribute = r.program.attributes.get(node.name)
    if attribute and attribute.sort == "link":
        return f"the {node.name}" if node.items == GAME_ITEM else r.of(node.items, node.name.removeprefix("#"))
    noun = r.unit(node.name) if attribute and attribute.sort == "counter" else node.name
    return r.of(node.items, f"total {noun}" if r.is_plural(node.items) and node.items != ir.YOU else noun)


@wording(ir.Compare, ir.Among, ir.Possible)
def _simple(node: ir.Expr, r: Reader) -> str:
    return claim(node, r)


@wording(ir.Not)
def _not(node: ir.Not, r: Reader) -> str:
    return claim(node.test, r, denied=True)


@wording(ir.Logic)
def _logic(node: ir.Logic, r: Reader) -> str:
    if sources(node):
        return claim(node, r)
    match node:
        case ir.Logic("or", (ir.Among(_, ir.YOU), ir.Among(ir.YOU, ir.THIS))):
            return "it is you who does so, or nobody holds this"
        # To be among some things is already to exist.
        case ir.Logic("and", (ir.Compare(">=", ir.Count(items), ir.ONE), ir.Among(same, _) as among)) if same == items:
            return r.say(among)
    return f" {node.op} ".join(tight(r.say(test)) for test in node.tests) or r.say(ir.Const(node.op == "and"))


@wording(ir.Quantified)
def _quantified(node: ir.Quantified, r: Reader) -> str:
    member, types = ir.Var(node.var), r.type_of(node.items)
    mentions = sum(each == member for each in find(ir.Var, node.test))
    subject = r.say(node.items) if node.op == "the" else each_of(node.items, r, node.op)
    later = r.uses[node.var] > mentions
    note = ""
    if node.op == "the" and node.test == ir.TRUE:
        text = f"{tight(subject)} exists"
    elif mentions == 1 and not find(ir.Quantified, node.test) and not isinstance(node.test, ir.Logic):
        r.names[member] = Name(tight(subject), types)
        text = r.say(node.test)
    elif node.op == "some":
        text = _exists("a", node.items, node.var, node.test, r)
    else:
        note = r.call_member(node.var, node.items)
        text = joined("for", subject, note) + f", {enclosed(r.say(node.test))}"
    if not later:
        r.names.pop(member, None)
    elif types != NUMBER and not note:
        note = r.call_member(node.var, node.items)
        return joined(text, note and f"(call that one {note.removeprefix('(call it ')}")
    return text


@wording(ir.Call)
def _call(node: ir.Call, r: Reader) -> str:
    if noun := defined_noun(node, r):
        return f"the {add_s(noun)}"
    return claim(node, r) if predicate(node, r) else filled(node, r)
