"""Read back expressions that give things."""

from __future__ import annotations

from dataclasses import replace

from ...dsl.words import listed, with_article
from ..core.points import POINTS
from ..model import ir
from ..model.builtins import PLACE
from ..model.program import EFFECT, GAME_ITEM, NUMBER, SQUARE
from ..model.trees import combine, contains, find, substitute
from .folds import Leading, conjuncts
from .nouns import name_of, plural_of
from .tidy_values import set_aside
from .words import Described, Reader, enclosed, is_generated, joined, ordinal, tight, wording

# What is called otherwise than the engine calls it.
_FIELDS = {"#type": "name", "to": "destination", "from": "origin", "#place": "zone"}


def describe(node: ir.Expr, r: Reader, matching: bool = False) -> Described:
    """When things are only matched against it, a description that holds anywhere need not say so."""
    node = r.plain(node)
    types = r.type_of(node)
    if node in r.names:
        return Described(types, where=f"among {r.tight(node)}", within=types)
    if events := r.describe_events(node):
        return events
    match node:
        case ir.All() if types == EFFECT:
            return Described(types, adjectives=["lasting"])
        case ir.All(_, True):
            return Described(types, kinds_of(node, r), where="" if matching else "in or out of play")
        case ir.All():
            return Described(
                types, kinds_of(node, r), where="in play" * (matching or r.is_zoned(types) or r.style.explicit)
            )
        case ir.Contents(ir.Place(ir.All(holders, False), zone)) if all(
            each.holders == holders for each in r.program.zones[zone]
        ):
            return Described(types, where=f"in any {zone}", within=types)
        case ir.Contents(places):
            return Described(types, where=f"in {r.say(places)}", within=types)
        case ir.Combine("union", ir.Contents(one), ir.Contents(other)) if not r.style.explicit:
            return Described(types, where=f"in {r.say(one)} or {r.say(other)}", within=types)
        case ir.Catalogue(_, var, test):
            described = Described(types)
            r.qualify(described, var, test)
            return described
        case ir.Filter(ir.Field(ir.History(ir.Pattern(test=ir.TRUE))), var, test) if (
            contains(test, ir.History) and not r.style.explicit
        ):
            # "Units that died this turn" are looked for among those events anyway.
            described = Described(types)
            r.qualify(described, var, test)
            return described
        case ir.Filter(items, var, test):
            described = _as_base(items, r) if isinstance(items, ir.Extreme) else describe(items, r, matching)
            r.qualify(described, var, test)
            return described
        case ir.Extreme(items, var, amount, most):
            described = describe(_less(items, ir.Compare("<", amount, ir.Const(ir.FAR)), var), r)
            described.ranks.append(_rank(var, amount, most, r))
            return described
        case ir.Call(name) if (noun := defined_noun(node, r)) and looks_for_itself(name, r):
            return Described(types, noun)
    return _as_base(node, r)


def kinds_of(node: ir.All, r: Reader) -> str:
    """ "Wolf spell" stays so, though there may be just one such card."""
    nouns = [] if r.style.explicit else [r.noun(each) for each in node.each_of]
    return "" if any(" or " in each for each in nouns) else " ".join(nouns)


def _as_base(node: ir.Expr, r: Reader) -> Described:
    words = r.say(node)
    is_short = words.count(" ") < 3 and not r.style.brackets
    return Described(r.type_of(node), where=f"among {words if is_short else enclosed(words)}", within=r.type_of(node))


def _rank(var: str, amount: ir.Expr, most: bool, r: Reader) -> str:
    if isinstance(amount, ir.Distance) and (amount.start, amount.through, amount.lenient) == (ir.Var(var), None, True):
        goal = region(amount.goal, r, amount.start)
        return f"{'farthest from' if most else 'nearest to'} {goal}"
    if isinstance(amount, ir.Distance) and amount.goal == ir.Var(var) and amount.lenient and has_one_way_paths(r):
        return f"{'farthest from' if most else 'nearest to'} {region(amount.start, r, amount.goal)}"
    return f"with the {'most' if most else 'least'} {measure(var, amount, r)}"


def has_one_way_paths(r: Reader) -> bool:
    """Then how near a thing is counts the steps that lead to it."""
    return any(zone.grid and zone.grid.one_way for zones in r.program.zones.values() for zone in zones)


def region(goal: ir.Expr, r: Reader, start: ir.Expr) -> str:
    """What a distance is measured to. "A tower" is never the one that it is measured from."""
    others = goal if r.style.explicit else _less(goal, ir.Not(ir.Among(ir.Var("#it"), start)), "#it")
    return r.closed(any_of(others, r, matching=False))


def _less(items: ir.Expr, test: ir.Expr, var: str) -> ir.Expr:
    """A description without a test of `var` that goes without saying."""
    if not isinstance(items, ir.Filter):
        return items
    tests = set_aside(items.test, substitute(test, {var: ir.Var(items.var)}))
    return replace(items, test=combine("and", tests)) if tests else items.items


def is_description(node: ir.Expr, r: Reader) -> bool:
    node = r.plain(node)
    if node in r.names or (r.routines(r.type_of(node)) and not isinstance(node, ir.All)):
        return False
    is_past = isinstance(node, ir.Field) and r.describe_events(node) is not None
    is_one = _if_there(node, r) or _host(node, r)
    return is_past or (isinstance(node, ir.All | ir.Contents | ir.Filter | ir.Extreme) and not is_one)


def defined_noun(node: ir.Expr, r: Reader) -> str:
    if not isinstance(node, ir.Call) or node.name.lower().startswith(("the ", "your ")):
        return ""
    definition = r.program.definitions[node.name]
    is_noun = definition.sort == "things" and not definition.roles
    return node.name.removeprefix("a ").removeprefix("an ") if is_noun else ""


def looks_for_itself(name: str, r: Reader) -> bool:
    """Whether a defined noun says where its things are, and is not only a test of them."""
    return contains(r.program.definitions[name].value, ir.Contents, ir.Pick)


def any_of(node: ir.Expr, r: Reader, matching: bool = True) -> str:
    """What something must be, to be among these."""
    node = r.plain(node)
    if is_description(node, r):
        return with_article(describe(node, r, matching).words(r))
    if isinstance(node, ir.Combine) and node.right != ir.NOBODY:
        return f"{r.held(any_of(node.left, r, matching))} or {any_of(node.right, r, matching)}"
    if noun := defined_noun(node, r):
        return with_article(noun)
    with r.claiming():
        return r.say(node)


def each_of(node: ir.Expr, r: Reader, word: str = "each") -> str:
    if is_description(node, r) or (defined_noun(node, r) and isinstance(node, ir.Call)):
        return f"{word} {describe(node, r).words(r)}"
    if isinstance(node, ir.Combine) and node.op == "union" and node.right != ir.NOBODY:
        return f"{r.held(each_of(node.left, r, word))} and {each_of(node.right, r, word)}"
    return f"{word} of {r.tight(node)}" if r.is_plural(node) else r.say(node)


def belongings(items: ir.Expr, r: Reader) -> tuple[ir.Expr, Described] | None:
    """For all of a sort that someone controls, or has in a zone: who that is, and the sort."""
    if r.style.explicit or items in r.names:
        return None
    match items:
        case ir.Contents(ir.Place(ir.Var() as holder, zone)):
            return holder, Described(r.type_of(items), where=f"in {zone}")
        case ir.Filter(
            ir.All(types, False), var, ir.Among(ir.Field(ir.Var(same), "#controller"), ir.Var() as holder)
        ) if same == var:
            return holder, Described(types)
    return None


def measure(var: str, amount: ir.Expr, r: Reader) -> str:
    """An amount that each of some things has."""
    member = ir.Var(var)
    match amount:
        case ir.Attribute(holder, name) if holder == member:
            return r.unit(name) if r.type_of(amount) == NUMBER else name
        case ir.Field(holder, "#type" | "#column" | "#row" as name) if holder == member:
            return _FIELDS.get(name, name.removeprefix("#"))
        case ir.Call(name, ((slot, holder), *_)) if holder == member and name.startswith(f"{slot}'s "):
            if len(r.program.definitions[name].roles) == 1:
                return name.removeprefix(f"{slot}'s ")
    if isinstance(amount, ir.Count) and (had := belongings(amount.items, r)) and had[0] == member:
        return had[1].words(r, plural=True)
    with r.scope(member), r.claiming(False):
        return f"value of {enclosed(r.say(amount))}"


def how_many(least: ir.Expr, most: ir.Expr | None, r: Reader) -> str:
    if most is None:
        return "any number of" if least == ir.ZERO else f"{operand(least, r)} or more"
    return operand(most, r) if least == most else f"up to {operand(most, r)}"


def picked(node: ir.Pick, r: Reader) -> str:
    """How many of what, with no word of how they are picked."""
    described = describe(node.items, r).words(r, node.most != ir.ONE)
    count = "the" if node.promised else how_many(node.least, node.most, r)
    if node.targeted:
        return joined(count * (count != "1"), "target", described)
    return with_article(described) if count == "1" else f"{count} {described}"


def operand(node: ir.Expr, r: Reader) -> str:
    text = r.say(node)
    return enclosed(text) if " " in text else text


@wording(ir.Var)
def _var(node: ir.Var, r: Reader) -> str:
    if is_generated(node.name):
        return "what was mentioned earlier"
    return node.name if node.name in ("you", "this") or len(node.name) == 1 else f"the {node.name}"


def named_things(names: tuple[str, ...], r: Reader) -> str:
    kinds = r.program.kinds
    said = (name_of(kinds[each]) if each in kinds else each.removeprefix("#") for each in names)
    return listed(said) or "none at all"


def _if_there(node: ir.Expr, r: Reader) -> str:
    """For one thing, if it is in some place: the words for that place."""
    match node:
        case ir.Filter(ir.THIS, var, ir.Among(ir.Var(same), ir.Contents(place))) if same == var:
            return r.say(place)
        case ir.Filter(ir.THIS, var, ir.Among(ir.Var(same), ir.All(types, False))) if same == var:
            return "play" * (types == r.program.things)
    return ""


def _host(node: ir.Expr, r: Reader) -> str:
    """ "The attached unit"."""
    match node:
        case ir.Filter(ir.Attribute(ir.THIS, name), var, ir.Among(ir.Var(same), ir.All(types, True))) if same == var:
            link = r.program.attributes.get(name)
            return f"the {link.called} {r.noun(types)}" if link and link.called and not r.style.explicit else ""
    return ""


@wording(ir.All, ir.Contents, ir.Filter, ir.Extreme, ir.Catalogue)
def all_of(node: ir.Expr, r: Reader) -> str:
    if host := _host(node, r):
        return host
    if place := _if_there(node, r):
        return f"{r.say(ir.THIS)} from {place}"
    if (events := r.describe_events(node)) and events.noun == "occasion":
        return f"the {events.words(r, plural=True)}"
    return f"all {describe(node, r).words(r, plural=True)}"


@wording(ir.Parts)
def _parts(node: ir.Parts, r: Reader) -> str:
    return joined("the", node.label or "", "text of", r.whole(node.items))


@wording(ir.Place)
def _place(node: ir.Place, r: Reader) -> str:
    return f"the {node.zone}" if node.holders == GAME_ITEM else r.of(node.holders, node.zone)


def field_of(node: ir.Field, r: Reader) -> str:
    """Things that the engine records of other things, or of events."""
    noun = _FIELDS.get(node.name, node.name.removeprefix("#"))
    if node.name in ("#owner", "#controller") and r.type_of(node.items) & (r.sorts.zoned | EFFECT):
        return r.of(node.items, noun)
    if node.name == "#neighbours" and not r.style.explicit and (words := r.of(node.items, "neighbours"))[-1] == "s":
        return words
    return f'the "{noun}" of {r.tight(node.items)}'


@wording(ir.Pick)
def _pick(node: ir.Pick, r: Reader) -> str:
    items = r.plain(node.items)
    if node.how == "choice":
        who = r.players if node.chooser == ir.NOBODY else r.tight(node.chooser)
        if isinstance(items, ir.Extreme):
            return f"{picked(node, r)}, with ties broken as {r.player(node.chooser, 'choose')}"
        return f"{picked(node, r)} chosen by {who}"
    if node.how == "random":
        return picked(node, r) + (
            ", with ties broken at random" if isinstance(items, ir.Extreme) else " picked at random"
        )
    if node.how == "the" and (name := r.names.get(items)) and name.is_pronoun and not name.plural:
        return r.say(items)
    base = items.items if isinstance(items, ir.Filter) else items
    if node.how == "the" and isinstance(items, ir.Extreme) and any(x.name == "#line" for x in find(ir.View, items)):
        return f"the {'last' if items.most else 'first'} {describe(items.items, r).words(r)}"
    if node.how == "first" and isinstance(base, ir.Field) and base.name in ("#next", "#previous"):
        described = Described(r.type_of(items))
        if isinstance(items, ir.Filter):
            r.qualify(described, items.var, items.test)
        return f"the {described.words(r)} {'after' if base.name == '#next' else 'before'} {r.whole(base.items)}"
    text = _definite(node, items, r)
    if r.is_claiming and node.how == "the" and node.least != ir.ZERO:
        return f"{tight(text)} (there must be one)"
    is_implied = r.is_claiming and node.how == "the" and not r.style.explicit
    return f"{tight(text)} (if any)" if node.least == ir.ZERO and not is_implied else text


def _definite(node: ir.Pick, items: ir.Expr, r: Reader) -> str:
    if node.how == "the" and isinstance(items, ir.Attribute) and items.name == SQUARE:
        return r.of(items.items, r.common_noun(r.type_of(items)))
    described, several = describe(items, r), node.most != ir.ONE
    count = operand(node.most, r) if several and node.most else ""
    if node.how in ("top", "bottom"):
        if not several and (passed := _passed_over(node, items)):
            nearer = describe(passed.items, r)
            place = ordinal(int(getattr(passed.most, "value", 0)) + 1)
            return joined("the", place, nearer.nominal(r), "from the", node.how, nearer.where.replace("in", "of", 1))
        if described.qualifiers or described.excepted or described.where in ("in play", "in or out of play"):
            return joined("the", node.how, count, r.noun(described.type, several), "among", enclosed(r.say(items)))
        return joined("the", node.how, count, described.nominal(r, several), described.where.replace("in", "of", 1))
    if node.how == "the" and not r.style.explicit:
        if (whose := _whose(items, r)) and not (words := r.of(whose, described.nominal(r))).count(" of "):
            return words
        if isinstance(items, ir.Current):
            return f"the active {described.nominal(r)}"
    return joined("the", "" if node.how == "the" else node.how, count, described.words(r, several))


def _passed_over(node: ir.Pick, items: ir.Expr) -> ir.Pick | None:
    """For "the third from the top": the two before it."""
    tests = conjuncts(items.test) if isinstance(items, ir.Filter) else ()
    for test in tests:
        match test:
            case ir.Not(ir.Among(_, ir.Pick(pile, node.how, ir.ZERO, ir.Const()) as passed)):
                return passed if len(tests) == 1 + isinstance(pile, ir.Filter) else None
    return None


def _whose(items: ir.Expr, r: Reader) -> ir.Expr | None:
    """For "their rival", where a define says who is yours."""
    match items:
        case ir.Filter(ir.All(types), _, ir.Among(_, ir.Call(_, (("you", whose),)) as defined)):
            return whose if defined_noun(defined, r) and not r.is_zoned(types) else None
    return None


@wording(Leading)
def _leading(node: Leading, r: Reader) -> str:
    ranked = describe(ir.Extreme(node.items, node.var, node.amount, node.most), r)
    return f"the {operand(node.count, r)} {ranked.words(r, plural=True)}"


@wording(ir.Share)
def _share(node: ir.Share, r: Reader) -> str:
    return f"the shares when {r.player(node.chooser, 'divide', operand(node.total, r))} among {r.tight(node.items)}"


@wording(ir.Combine)
def _combine(node: ir.Combine, r: Reader) -> str:
    if node.right == ir.NOBODY:
        return f"the distinct ones among {r.tight(node.left)}"
    if node.op == "without":
        return f"{r.tight(node.left)} other than {r.tight(node.right)}"
    return (
        f"{r.tight(node.left)} and {r.say(node.right) if isinstance(node.right, ir.Combine) else r.tight(node.right)}"
    )


@wording(ir.Current)
def _current(node: ir.Current, r: Reader) -> str:
    return f"the one whose {node.period} it is"


def filled(node: ir.Call, r: Reader, skip: int = 0) -> str:
    """A define's name is its header, with each slot under its own name. `skip` leaves out the first slots."""
    definition, args = r.program.definitions[node.name], dict(node.args)
    text, rest = "", definition.block.name.replace("'s", " 's")
    for at, role in enumerate(definition.roles):
        before, found, rest = f" {rest} ".partition(f" {role.name} ")
        text += before
        if found and role.name in args and at >= skip:
            value = args[role.name]
            words = r.say(value) if role.type == PLACE else r.tight(value) if role.group else r.whole(value)
            text += f" {operand(value, r) if role.type == NUMBER else words} "
    words = " ".join(f"{text} {rest}".split())
    return f" {words} ".replace(" you 's ", " your ").replace(" 's", "'s").strip()


def called(node: ir.Call, r: Reader) -> str:
    noun = defined_noun(node, r)
    return f"all {plural_of(noun)}" if noun else filled(node, r)


def convention(point: str, way: int) -> str:
    return f'by convention "{POINTS[point].ways[way]}"'


@wording(ir.Cases)
def _cases(node: ir.Cases, r: Reader) -> str:
    match node.cases:
        case (
            (ir.Among(source, ir.All(types, True)), ir.Field(event, "#source")),
            (ir.TRUE, ir.Field(_, "#controller")),
        ):
            if source == ir.Field(event, "#source"):
                return f"the {r.noun(types)} behind {r.tight(event)}"
    said = []
    for test, value in node.cases:
        with r.scope(), r.claiming(False):
            words = r.tight(value)
            said.append(words if test == ir.TRUE else f"{words} if {tight(r.say(test))}")
    return ", or else ".join(said) if r.type_of(node) == NUMBER else enclosed(", or else ".join(said))


def either(node: ir.Either, r: Reader) -> str:
    first, second = node.ways
    with r.claiming(False):
        return f"({r.tight(second)} if {convention(node.point, 1)}, or else {r.tight(first)})"
