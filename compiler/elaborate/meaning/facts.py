"""A ruling's `given:`: conditions, turned into the set-up that makes them true."""

from __future__ import annotations

from ...english.matcher import Parse
from ...model import ir
from ...model.program import CONNECTIONS, GAME_ITEM, SQUARE, TURN_ORDER
from ...model.trees import renamed, sequence, steps, substitute
from ..references import Description, name_in_reach, noun_phrase
from ..scope import Mention, NotMeantError, Scope, builder, mismatch
from .places import zones_named
from .secrets import arranged

_NOT_NAMES = (
    "the",
    "a",
    "each",
    "every",
    "all",
    "no",
    "there",
    "it",
    "they",
    "he",
    "she",
    "its",
    "their",
    "his",
    "her",
)


def _create(name: str, kind: str, p: Parse, s: Scope) -> ir.Effect:
    thing = ir.Const((name,))
    s.names[s.words.keys(name)] = Mention(thing, frozenset({kind}), name)
    return ir.Setup("create", thing, kind, span=p.span)


def _named_cards(p: Parse, s: Scope) -> list[ir.Effect]:
    """A card's name, used with no article, brings that card in under its own name."""
    created, attributes = [], s.program.attributes
    for part in p.walk():
        head = part.get("described") or part.get("nominal")
        if (
            part.phrase.builder != "determined"
            or part.arg not in ("bare", "the")
            or part.get("possessive")
            or head is None
        ):
            continue
        noun = head.inner()["noun"].arg if head.inner().phrase.builder == "noun" else None
        is_laid_out = noun and CONNECTIONS in attributes and noun.type <= attributes[CONNECTIONS].holders
        if noun and noun.proper and noun.sort == "kind" and not (is_laid_out or name_in_reach(head, s)):
            description: Description = s.fork().build(head)
            if not description.plural:
                created.append(_create(head.text.strip('"'), noun.id, part, s))
    return created


@builder
def fact(p: Parse, s: Scope) -> ir.Effect:
    return sequence([*_named_cards(p, s), establish(s.test(p["condition"]), p, s)])


@builder
def names(p: Parse, s: Scope) -> list[Parse]:
    keys = s.words.lexicon.keys(p["words"].tokens)
    if (
        (keys[0] in _NOT_NAMES and (keys[1:] or keys != ("a",)))
        or {"and", "be", "have"} & set(keys)
        or keys[0].isdigit()
    ):
        word, after = p["words"].text, s.words.lexicon.keys(s.said[p.start + 1 : p.start + 3])
        if keys[0].isdigit() and word.isalpha() and s.said[p.start + 1].text == "is" and after == ("be", "a"):
            raise mismatch(p["words"], f"'{word}' is a number, so it cannot be a name.", "Call it something else.")
        raise NotMeantError
    return [p["words"], *(s.build(p["names"]) if p.get("names") else [])]


@builder
def introduce(p: Parse, s: Scope) -> ir.Effect:
    named: list[Parse] = s.build(p["names"])
    if any(s.words.lexicon.keys(name.tokens) in s.names for name in named):
        raise NotMeantError
    effects = [
        each for part in p["single"].walk() if part.phrase.category == "qualifier" for each in _named_cards(part, s)
    ]
    for name in named:
        # The words after "is" may speak of the new thing itself: "Ana is a player with a card in her hand".
        peek = noun_phrase(p["single"], s.fork())
        description = peek.description
        if (
            description is None
            or (peek.bound not in ("a", "bare", "plain") and not peek.parse.get("possessive"))
            or peek.amount not in (None, ir.ONE)
        ):
            raise NotMeantError
        own = s.words.nouns.get(s.words.lexicon.keys(name.tokens))
        if own and own.sort == "kind" and own.type != description.type and own.type & description.type:
            raise NotMeantError
        if description.concrete is None:
            raise mismatch(
                p["single"], f"'{p['single'].text}' does not say which kind it is.", "Name one kind or card."
            )
        if s.words.keys(name.text) in s.names:
            raise mismatch(name, f"'{name.text}' is named twice.", "Give each thing its own name.")
        effects.append(_create(name.text, description.concrete, name, s))
        with s.drafting("plain"), s.setting(mentions=list(s.mentions)):
            description = noun_phrase(p["single"], s).description
        assert description
        thing = s.names[s.words.keys(name.text)]
        effects.append(establish(ir.Among(thing.value, description.items(anywhere=True)), p, s))
        s.mention(thing, name)
    return sequence(effects)


@builder
def shuffled(p: Parse, s: Scope) -> ir.Effect:
    if not any(zone.ordered for zone in zones_named(p["place"], s)):
        raise mismatch(p, f"'{p['place'].text}' is not ordered, so it cannot be shuffled.", "Declare it 'ordered'.")
    return sequence([*_named_cards(p, s), ir.Setup("shuffle", s.value(p["place"]), span=p.span)])


def establish(test: ir.Expr, p: Parse, s: Scope) -> ir.Effect:
    """What cannot be set directly is required instead: it must hold once the rest is set up."""
    span, attributes = p.span, s.program.attributes
    match test:
        case ir.Const(True):
            return ir.NOTHING
        case ir.Call(name, args) if not isinstance(meant := s.program.definitions[name].value, ir.Cases | ir.Gap):
            return establish(substitute(renamed(meant, s.fresh()), dict(args)), p, s)
        case ir.Sight():
            return arranged(test, p, s)
        case ir.Logic("and", tests):
            return sequence(establish(each, p, s) for each in tests)
        case ir.Quantified("the", items, var, inner):
            if isinstance(items, ir.Attribute) and isinstance(inner, ir.Among) and inner.items == ir.Var(var):
                return sequence([establish(ir.Among(inner.group, items), p, s), ir.Let(var, items)])
            return sequence([ir.Let(var, items, span=span), establish(inner, p, s)])
        case ir.Quantified("every", items, var, inner):
            some = ir.Require(ir.Compare(">=", ir.Count(items), ir.ONE), p.text, span=span)
            return sequence(
                [
                    ir.If(ir.Not(some.test), some),
                    ir.ForEach(var, items, establish(inner, p, s), in_turn=True, span=span),
                ]
            )
        case ir.Quantified("some", items, var, inner):
            return _anonymous(items, var, inner, p, s)
        case ir.Compare("=", ir.Count(ir.Filter(items, var, inner)), ir.Const(count)) if count:
            return ir.Repeat(_anonymous(items, var, inner, p, s), ir.Const(count), span=span)
        case ir.Compare(op, ir.Attribute(holder, name), value) if op == "=" or (op, value) == (">=", ir.ONE):
            if not attributes[name].members:
                return ir.Setup("set", holder, name, value, span=span)
            if value != ir.ZERO:
                raise mismatch(
                    p, f"'{name}' is a family of counters.", f"Say which, as in '{attributes[name].members[0]}'."
                )
        case ir.Compare("=", ir.Distance(piece, square, None), ir.Const(0)):
            return ir.Setup("set", piece, SQUARE, square, span=span)
        case ir.Compare("=", ir.View("#slot number" as name, (item,)), number):
            return ir.Setup("set", item, name, number, span=span)
        case ir.Compare("=", ir.View("#in turn"), order):
            return ir.Setup("set", GAME_ITEM, TURN_ORDER, order, span=span)
        case ir.Compare("=", ir.View("#place in", (item, order)), ir.ONE):
            return ir.Setup("set", GAME_ITEM, TURN_ORDER, ir.View("#led by", (order, item)), span=span)
        case ir.Among(item, ir.Pick(ir.All(types) as everyone, "first")) if (
            TURN_ORDER in attributes and types == attributes[TURN_ORDER].target
        ):
            return ir.Setup("set", GAME_ITEM, TURN_ORDER, ir.View("#in turn", (everyone, item)), span=span)
        case ir.Attribute(holder, name) if name in attributes:
            return ir.Setup("set", holder, name, ir.ONE, span=span)
        case ir.Not(ir.Attribute(holder, name)) if name in attributes:
            return ir.Setup("set", holder, name, ir.ZERO, span=span)
        case ir.Compare(">=", ir.Count(ir.Current(period)), ir.Const(1)) if not s.program.periods[period]:
            return ir.Setup("start", ir.NOBODY, period, span=span)
        case ir.Among(ir.Current(period), subject) | ir.Among(subject, ir.Current(period)):
            return ir.Setup("start", subject, period, span=span)
        case ir.Among(ir.Field(item, "#controller" | "#owner" as relation), whose):
            return ir.Setup("put", item, relation[1:], whose, span=span)
        case ir.Among(item, ir.Contents(place)):
            return ir.Setup("put", item, "bottom", place, span=span)
        case ir.Among(item, ir.Pick(ir.Contents(place), "top" | "bottom" as end)):
            return sequence([ir.Setup("put", item, end, place, span=span), ir.Require(test, p.text, span=span)])
        case ir.Among(item, ir.Filter(items, var, inner)):
            return sequence([establish(ir.Among(item, items), p, s), establish(substitute(inner, {var: item}), p, s)])
        case ir.Among(item, ir.Attribute(holder, name)):
            linked = ir.Combine("union", ir.Attribute(holder, name), item) if attributes[name].plural else item
            return ir.Setup("set", holder, name, linked, span=span)
        case ir.Among(ir.Attribute(holder, name), ir.Const() as target) if not attributes[name].plural:
            return ir.Setup("set", holder, name, target, span=span)
        case ir.Among(ir.Const(), ir.All(types, True)) if any(
            m.value == test.items and m.type <= types for m in s.names.values()
        ):
            return ir.NOTHING
    return ir.Require(test, p.text, span=span)


def _anonymous(items: ir.Expr, var: str, test: ir.Expr, p: Parse, s: Scope) -> ir.Effect:
    head = items
    while isinstance(head, ir.Filter):
        tests = head.test.tests if isinstance(head.test, ir.Logic) else (head.test,)
        typed = [each.group for each in tests if isinstance(each, ir.Among) and isinstance(each.group, ir.All)]
        head = typed[0] if typed else head.items
    kinds = [kind for kind in s.program.kinds.values() if isinstance(head, ir.All) and kind.type == head.types]
    if not kinds:
        raise mismatch(p, f"'{p.text}' does not say which kind of thing to bring in.", "Name one kind or card.")
    described = ir.Among(ir.Var(var), items)
    made = ir.Setup("create", ir.Var(var), kinds[0].id, span=p.span)
    facts = [each for each in steps(establish(ir.Logic("and", (described, test)), p, s)) if not _is_obvious(each, var)]
    return sequence([made, *facts])


def _is_obvious(effect: ir.Effect, var: str) -> bool:
    test = effect.test if isinstance(effect, ir.Require) else None
    return isinstance(test, ir.Among) and test.items == ir.Var(var) and isinstance(test.group, ir.All)
