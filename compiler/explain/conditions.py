"""Read back conditions, as sentences and as what follows a noun."""

from __future__ import annotations

import re

from ...dsl.words import drop_s, with_article
from ..core.points import TIED
from ..model import ir
from ..model.builtins import PLACE
from ..model.program import GAME_ITEM, LOST, NUMBER, OVER, SQUARE, WON
from ..model.trees import combine, walk
from .amounts import number_of
from .folds import conjuncts
from .secrets import sight
from .space import position
from .things import (
    any_of,
    belongings,
    called,
    convention,
    defined_noun,
    describe,
    each_of,
    either,
    filled,
    is_description,
    kinds_of,
    looks_for_itself,
    measure,
)
from .tidy_values import existing, reads
from .words import RELATIONS, Described, Predicate, Reader, Step, enclosed, is_generated, joined, tight, wording

_PLACING = re.compile(r"(on|occupied by|adjacent to|within|controlled by|owned by|in (column|row)) ")
_FLAGS = {"#removed": "removed from the game", "#bought": "bought", "#temporary": "temporary"}


def bounded(op: str, amount: ir.Expr, unit: str, r: Reader) -> str:
    """ "At least 2 points", or "points equal to X" where the amount is long."""
    text = r.tight(amount)
    if op == "=" and amount == ir.ZERO:
        return f"no {r.unit(unit)}" if unit else "0"
    if unit and " " in text:
        relation = {"=": "equal to", "<=": "of at most", ">=": "of at least", ">": "greater than"}.get(op, "less than")
        return f"{r.unit(unit)} {relation} {text}"
    return joined("fewer than" if op == "<" else RELATIONS[op], text, r.unit(unit, amount == ir.ONE))


def sources(test: ir.Expr) -> tuple[ir.Expr, ir.Expr] | None:
    """For the test that "from X" becomes: what is tested, and X."""
    match test:
        case ir.Logic("or", (ir.Among(ir.Field(item, "#source"), group), ir.Among(owner, same))):
            return (item, group) if (owner, same) == (ir.Field(item, "#controller"), group) else None
    return None


def _is_status(name: str, r: Reader) -> bool:
    return name in (WON, LOST, OVER) or (name in r.program.attributes and r.program.attributes[name].sort == "status")


def _owned_unit(node: ir.Expr, r: Reader) -> tuple[ir.Expr, str] | None:
    """For an amount that one thing has: that thing, and the noun."""
    match node:
        case ir.Attribute(holder, name) if not r.is_plural(holder):
            return holder, name
        case ir.Call(name, ((slot, holder), *_)) if name.startswith(f"{slot}'s ") and not r.is_plural(holder):
            return (holder, name.removeprefix(f"{slot}'s ")) if len(r.program.definitions[name].roles) == 1 else None
    return None


def _so_many(op: str, count: int, described: Described, r: Reader) -> str:
    if (op, count) == (">=", 1):
        return with_article(described.words(r))
    bound = "no" if (op, count) == ("=", 0) else f"{'fewer than' if op == '<' else RELATIONS[op]} {count}"
    return f"{bound} {described.words(r, plural=count != 1)}"


def predicate(test: ir.Expr, r: Reader, member: ir.Expr | None = None) -> Predicate | None:
    """Some tests have words of their own after the noun that describes their subject, if that is the `member`."""
    if test in r.names:
        return None
    if (found := sources(test)) and found[0] == member:
        return Predicate(found[0], "be", "", qualifier=f"from {r.held(any_of(found[1], r))}")
    if where := position(test, r):
        is_qualifier = bool(_PLACING.match(where[1])) or getattr(getattr(test, "group", None), "name", "") == "#line"
        return Predicate(where[0], "be", where[1], where[1] == "occupied", where[1] * is_qualifier)
    match test:
        case ir.Attribute(items, "#won" | "#lost" as name):
            return Predicate(items, "have", name[1:])
        case ir.Sight():
            return sight(test, r)
        case ir.Attribute(items, name) if _is_status(name, r):
            return Predicate(items, "be", name.removeprefix("#"), True)
        case ir.Call(name, args) if (definition := r.program.definitions[name]).sort == "condition":
            first = definition.roles[0] if definition.roles else None
            if first and first.type not in (NUMBER, PLACE) and name.startswith(f"{first.name} "):
                verb, _, rest = filled(test, r, skip=1).partition(" ")
                return Predicate(dict(args)[first.name], drop_s(verb), rest, verb == "is" and " " not in rest)
        case ir.Compare(">=", ir.Field(items, name), ir.ONE) if name in _FLAGS:
            return Predicate(items, "be", _FLAGS[name], name != "#removed")
        case ir.Compare(">=", ir.Printed(items, ir.STANDING), ir.ONE):
            return Predicate(items, "have", "standing text")
        case ir.Compare(">=", ir.Count(ir.Parts(items, str(label))), ir.ONE):
            return Predicate(items, "have", label)
        case ir.Compare(op, ir.Printed(items, name), amount) if not r.is_plural(items):
            return Predicate(items, "have", f"a printed {name} of {RELATIONS[op]} {r.tight(amount)}")
        case ir.Compare(op, ir.Count(items), ir.Const(int(n))) if (had := belongings(items, r)) and had[0] == member:
            return Predicate(had[0], "have" if had[1].where else "control", _so_many(op, n, had[1], r))
        case ir.Compare(op, left, amount) if owned := _owned_unit(left, r):
            return Predicate(owned[0], "have", bounded(op, amount, owned[1], r))
        case ir.Either(TIED.name, (ir.Among(items, ir.Extreme(_, var, amount, most)), _)):
            return Predicate(items, "have", f"the {'most' if most else 'least'} {measure(var, amount, r)}")
        case ir.Among(items, group):
            return _membership(items, group, r, member)
    return None


def _membership(items: ir.Expr, group: ir.Expr, r: Reader, member: ir.Expr | None) -> Predicate | None:
    match items, group:
        case ir.Const((str(tag),)), ir.Field(event, "#tags"):
            return None if is_generated(tag) else Predicate(event, "be", tag, True)
        case _, ir.Field(effect, "#targets") if effect == member:
            return Predicate(effect, "be", "", qualifier=f"on {r.whole(items)}")
        case ir.Field(thing, "#controller"), ir.Combine("union", holder, same) if same == thing and thing == member:
            return Predicate(thing, "be", "", qualifier=f"that {r.tight(holder)} or nobody controls")
        case ir.Field(thing, "#owner" | "#controller" as name), _ if items not in r.names and thing == member:
            verb = "own" if name == "#owner" else "control"
            who = r.closed(any_of(group, r, matching=False))
            by = "owned by" if name == "#owner" else "controlled by"
            return Predicate(thing, "be", "", qualifier=f"that you {verb}" if who == "you" else f"{by} {who}")
        case ir.Field(thing, "#type"), ir.Field(other, "#type"):
            return Predicate(thing, "have", f"the same name as {r.whole(other)}")
        case ir.Field(thing, "#type"), ir.Var():
            return Predicate(thing, "have", "that name")
        case ir.Attribute(thing, name), ir.Attribute(other, same) if name == same and not r.is_plural(thing):
            return Predicate(thing, "have", f"the same {name} as {r.whole(other)}")
        case _, ir.Field(others, "#neighbours") if items == member:
            return Predicate(items, "be", "", qualifier=f"next to {r.closed(any_of(others, r, matching=False))}")
        case _, ir.Contents(places):
            return Predicate(items, "be", f"in {r.say(places)}")
        case _, ir.Pick(ir.Contents(places), "top" | "bottom" as end, ir.ZERO, ir.ONE):
            return Predicate(items, "be", f"{'on top' if end == 'top' else 'at the bottom'} of {r.say(places)}")
        case _, ir.All(types, False) if types >= r.program.things:
            return Predicate(items, "be", "in play")
        case (ir.Current(), _) | (_, ir.Place()) | (_, ir.Const((str(),))) if group != GAME_ITEM:
            return None
    words = r.closed(any_of(group, r)) if items == member else r.held(any_of(group, r))
    return Predicate(
        items, "be", f"among {words}" if r.is_plural(group) and words[:2] not in ("a ", "an", "(a") else words
    )


def _subject_alone(test: ir.Expr, member: ir.Var, r: Reader) -> Predicate | None:
    """A test that speaks of the member only as its subject, or the denial of one."""
    inner = test.test if isinstance(test, ir.Not) else test
    with r.scope(member), r.claiming():
        said = predicate(inner, r, member) or r.did(inner)
    return said if said and said.subject == member and "in question" not in said.rest + said.qualifier else None


def _verb_phrase(said: Predicate, test: ir.Expr, plural: bool, r: Reader) -> str:
    if not isinstance(test, ir.Not):
        return joined(r.verb(said.verb, plural), said.rest) if said.verb else said.rest
    if said.rest in ("won", "lost"):
        return f"{r.verb('have', plural)} not {said.rest}"
    return joined(r.verb(said.verb, plural, "not"), said.rest)


def qualify(described: Described, var: str, test: ir.Expr, r: Reader) -> None:
    """Add to a description that each of its things, as `var`, passes the test."""
    member, tests = ir.Var(var), conjuncts(test)
    clauses: list[tuple[str, str]] = []
    others: list[ir.Expr] = []
    for each in tests:
        if _is_implied(each, tests, r) or _narrows(described, member, each, r):
            continue
        said, denied = _subject_alone(each, member, r), isinstance(each, ir.Not)
        if said is None or (denied and not (said.rest and said.verb)):
            others.append(each)
        elif said.adjective and described.noun != "occasion":
            described.adjectives.append("non-" * denied + said.rest)
        elif r.style.explicit and said.rest:
            others.append(each)
        elif said.qualifier and not denied:
            described.add(said.qualifier)
        elif said.verb == "have" and said.rest not in ("won", "lost") and not said.rest.startswith("the "):
            described.add(f"{'without' if denied else 'with'} {said.rest}")
        else:
            clauses.append((_verb_phrase(said, each, False, r), _verb_phrase(said, each, True, r)))
    if clauses:
        described.add(*(f"that {' and '.join(forms)}" for forms in zip(*clauses, strict=True)))
    if others:
        with r.scope(member):
            described.add(f"for which {enclosed(r.say(combine('and', others)))}")


def _narrows(described: Described, member: ir.Var, test: ir.Expr, r: Reader) -> bool:
    """Whether the noun can say it, or a few words that follow the noun."""
    match test:
        case ir.Among(items, ir.All(types, True)) if items == member and r.sorts.overlap(described.type, types) is None:
            described.adjectives.append(r.noun(types))
            return True
        case ir.Among(items, ir.All(types, True) as group) if items == member:
            described.noun = described.noun or (kinds_of(group, r) if types <= described.type else "")
            described.type = described.type & types or types
            return True
        case ir.Among(items, ir.Call(name) as group) if items == member and (noun := defined_noun(group, r)):
            if (whose := dict(group.args).get("you", r.you)) != r.you:
                described.add(f"as seen by {r.tight(whose)}")
            types, within = r.type_of(group), described.within or r.program.things
            if described.noun or described.type != types & within or looks_for_itself(name, r):
                described.adjectives.append(noun)
                described.within = within & types
            else:
                described.noun = noun
            return True
        case ir.Not(ir.Among(items, group)) if items == member and not reads(group)[member.name]:
            if is_description(group, r) or defined_noun(group, r) or isinstance(group, ir.Field | ir.Pick):
                return False
            with r.claiming():
                described.excepted.append(r.tight(group))
            return True
        case ir.Not(ir.Among(ir.Field(items, "#owner" | "#controller" as name), ir.YOU)) if items == member:
            described.add(f"that you do not {'own' if name == '#owner' else 'control'}")
            return True
    return False


def _is_implied(test: ir.Expr, tests: tuple[ir.Expr, ...], r: Reader) -> bool:
    """That a thing exists goes without saying beside a test that works it out."""
    if isinstance(test, ir.Compare) and test.right == ir.Const(ir.FAR):
        return any(isinstance(x, ir.Compare) and x.op[0] == ">" and x.left == test.left for x in tests)
    items = existing(test)
    if items is None or r.style.explicit or r.is_plural(items):
        return False
    name = r.names.get(items)
    is_asked = name.is_pronoun and isinstance(items, ir.Var) if name else not r.is_settled(items)
    return is_asked and any(items in walk(other) for other in tests if other is not test)


def claim(test: ir.Expr, r: Reader, denied: bool = False, known: frozenset[ir.Expr] = frozenset()) -> str:
    """`known` are the things that a test beside this one says that there are."""
    with r.claiming():
        if test not in r.names and (words := _claim(test, r, denied, known)):
            return words
        return f"it is not so that {enclosed(r.say(test))}" if denied else r.say(test)


def _claim(test: ir.Expr, r: Reader, denied: bool, known: frozenset[ir.Expr]) -> str:
    be = "is not" if denied else "is"
    if (said := predicate(test, r) or r.did(test)) and said.rest:
        subject = said.subject
        # "Its owner is not ..." would also say that it has one.
        is_assumed = isinstance(subject, ir.Field) and not r.is_settled(subject) and subject not in known
        if denied and (is_assumed or not said.verb):
            return ""
        words = _verb_phrase(said, ir.Not(test) if denied else test, r.plain(subject) == ir.YOU, r)
        return f"{r.whole(subject)} {words}"
    match test:
        case ir.Either(point, (ir.FALSE, ir.TRUE)):
            return convention(point, not denied)
        case ir.Among(ir.Current(period), whose):
            words = r.held(any_of(whose, r, matching=False))
            return f"it {be} {r.of(whose, period, words)}"
        case ir.Among(ir.Var(), ir.Const((str(option),))):
            return f'the choice {"was not" if denied else "was"} "{option}"'
        case ir.Among(items, ir.Place() as place):
            return f"{r.whole(items)} {be} the zone {r.say(place)}"
        case ir.Among(ir.Const((str(tag),)), ir.Field(event, "#tags")):
            return f'{r.tight(event)} {be} tagged "{tag.removeprefix("#")}"'
        case ir.Compare(">=", ir.Count(items), ir.ONE):
            return _existence(items, r, denied)
        case ir.Compare(">=", ir.Count(ir.Contents(place)), ir.Field(same, "#capacity")) if same == place:
            return f"{r.say(place)} {be} full"
        case ir.Compare("=", ir.Rounded(ir.Arithmetic("/", value, ir.Const(2)) as half, "down"), same) if same == half:
            return f"{r.tight(value)} is {'odd' if denied else 'even'}"
        case ir.Compare(op, left, right):
            return f"{r.tight(left)} {be} {RELATIONS[op]} {r.tight(right)}"
        case ir.Possible(effect):
            with r.scope(), r.claiming(False):
                return f"it {be} possible that ({_in_a_row(r.steps(effect))})"
    return ""


def _in_a_row(steps: list[Step]) -> str:
    return ", then ".join(f"{each.text}, {_in_a_row([*each.inner])}" if each.inner else each.text for each in steps)


def _existence(items: ir.Expr, r: Reader, denied: bool) -> str:
    if words := r.happened(items, denied):
        return words
    match items:
        case ir.Current(period):
            return f"{f'no {period}' if denied else with_article(period)} is under way"
        case ir.Contents(place) if not r.is_plural(place):
            return f"{r.say(place)} is {'' if denied else 'not '}empty"
    with r.scope():
        if is_description(items, r):
            described = describe(items, r).words(r)
            return f"there is {f'no {described}' if denied else with_article(described)}"
        with r.claiming(r.is_claiming and not r.style.explicit):
            return r.clause(items, "exist", mood="not" * denied)


@wording(ir.Attribute)
def _attribute(node: ir.Attribute, r: Reader) -> str:
    if _is_status(node.name, r):
        return claim(node, r)
    if r.type_of(node) == NUMBER:
        return number_of(node, r)
    if node.name == SQUARE:
        return r.say(ir.Pick(node, "the", ir.ZERO, ir.ONE, ir.NOBODY))
    return f"the {node.name}" if node.items == GAME_ITEM else r.of(node.items, node.name.removeprefix("#"))


@wording(ir.Compare, ir.Among, ir.Sight, ir.Possible)
def _simple(node: ir.Expr, r: Reader) -> str:
    with r.claiming():
        return _claim(node, r, False, frozenset())


@wording(ir.Either)
def _either(node: ir.Either, r: Reader) -> str:
    return _simple(node, r) or either(node, r)


@wording(ir.Not)
def _not(node: ir.Not, r: Reader) -> str:
    return claim(node.test, r, denied=True)


@wording(ir.Logic)
def _logic(node: ir.Logic, r: Reader) -> str:
    tests = [each for each in node.tests if node.op == "or" or not _is_implied(each, node.tests, r)]
    known = frozenset(items for each in node.tests if node.op == "and" and (items := existing(each)))
    said = []
    while tests:
        match tests:
            case (ir.Compare(">=", value, low), ir.Compare("<=", same, high), *tests_left) if (same, node.op) == (
                value,
                "and",
            ):
                with r.claiming():
                    said.append(f"{r.tight(value)} is from {r.tight(low)} to {r.tight(high)}")
            case (test, *tests_left):
                said.append(claim(test.test, r, True, known) if isinstance(test, ir.Not) else r.say(test))
        tests = tests_left
    return f" {node.op} ".join(map(r.held if said[1:] else str, said))


@wording(ir.Quantified)
def _quantified(node: ir.Quantified, r: Reader) -> str:
    member, types = ir.Var(node.var), r.type_of(node.items)
    with r.claiming():
        if node.op == "every":
            subject = r.held(each_of(node.items, r))
            said = None if r.style.explicit else _subject_alone(node.test, member, r)
            if said and said.rest and said.verb:
                return f"{subject} {_verb_phrase(said, node.test, False, r)}"
            with r.scope(member):
                return f"{subject} is such that {enclosed(r.say(node.test))}"
        return bound_claim(member, node.items, node.op == "some", node.test, types, r)


def bound_claim(member: ir.Var, items: ir.Expr, is_any: bool, test: ir.Expr, types: frozenset[str], r: Reader) -> str:
    """A test of one or any of some things, which later words may speak of."""
    with r.scope():
        words = with_article(describe(items, r).words(r)) if is_any else r.say(items)
    if test == ir.TRUE and is_any:
        note = r.introduce(member, types)
        return joined("there is", tight(words) if note else words, note)
    with r.scope(member):
        said = None if r.style.explicit else _subject_alone(test, member, r)
        rest = _verb_phrase(said, test, False, r) if said and said.rest and said.verb else ""
    if not rest and not r.style.explicit and reads(test)[member.name] == 1 and not isinstance(test, ir.Logic | ir.Not):
        r.introduce_in_place(member, words, types)
        return r.say(test)
    note = r.introduce(member, types)
    if not rest:
        name = r.names.pop(member)
        r.in_question.append(member)
        rest = f"is such that {enclosed(r.say(test))}"
        r.in_question.pop()
        r.names[member] = name
    return joined(r.held(words), note, rest)


@wording(ir.Call)
def _call(node: ir.Call, r: Reader) -> str:
    is_test = r.program.definitions[node.name].sort == "condition"
    with r.claiming(is_test or r.is_claiming):
        return (is_test and _simple(node, r)) or called(node, r)
