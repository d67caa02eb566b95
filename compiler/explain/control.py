"""Read back how steps are joined: if, may, for each, repeat and choose; and the effects that are not events."""

from __future__ import annotations

from functools import partial

from ...dsl.words import listed, with_article
from ..model import ir
from ..model.trees import find, rewrite, sequence, steps
from .acts import does
from .clauses import going_through
from .folds import ITSELF, Exchange, Meanwhile, Placed, TakeActions, TurnUp, WhileMoving
from .nouns import plural_of
from .things import describe, how_many, operand
from .views import ordering
from .words import Name, Reader, Step, joined, under, wording


@wording(ir.If)
def _if(node: ir.If, r: Reader) -> list[Step]:
    said = [under(f"if {r.say(node.test)}", r.steps(node.then))]
    if node.otherwise is None:
        return said
    return [*said, under("if not" if r.style.explicit else "otherwise", r.steps(node.otherwise))]


@wording(ir.ForEach)
def _for_each(node: ir.ForEach, r: Reader) -> list[Step]:
    order = ordering(node, r)
    head = f"for {going_through(ir.Var(node.var), node.items, r)}, one after another {order}"
    inner = r.steps(node.body)
    r.gathered(node.keeps)
    return [under(head, inner)]


@wording(ir.Repeat)
def _repeat(node: ir.Repeat, r: Reader) -> list[Step]:
    times = "" if node.times is None else f"{operand(node.times, r)} times"
    if isinstance(node.body, ir.TakeAction) and node.times and not node.until:
        return [Step(f"{does(node.body.subject, 'take', r)} {operand(node.times, r)} actions")]
    if node.at_least_once and node.until:
        first = under("do this at least once", r.steps(node.body))
        said = [first, Step(f"repeat this until {r.held(r.say(node.until))}" + (times and f", {times} in all at most"))]
    else:
        head = joined("repeat", times, f"until {r.say(node.until)}" if node.until else "")
        said = [under(head, r.steps(node.body))]
    r.gathered(node.keeps)
    return said


@wording(WhileMoving)
def _while_moving(node: WhileMoving, r: Reader) -> list[Step]:
    return [under(f"repeat until {r.held(r.say(node.until))}, or until nothing moves", r.steps(node.body))]


@wording(TurnUp)
def _turn_up(node: TurnUp, r: Reader) -> list[Step]:
    pile, sought, several = describe(node.pile, r), describe(node.hits, r), node.count != ir.ONE
    sought.where, seen = "", ir.Var(node.seen)
    sought.within = None
    subject = does(node.source, "reveal", r)
    words = f"{operand(node.count, r)} {sought.words(r, True)}" if several else with_article(sought.words(r))
    r.names[seen] = Name("those revealed", r.type_of(seen), True)
    note = r.introduce(ir.Var(node.found), r.type_of(node.hits), several)
    return [
        Step(
            joined(subject, pile.nominal(r, True), pile.where.replace("in", "from", 1), "until revealing", words, note)
        )
    ]


def _sequels(then: ir.Effect | None, otherwise: ir.Effect | None, r: Reader) -> list[Step]:
    return [under(head, r.steps(each)) for head, each in (("if so", then), ("if not", otherwise)) if each is not None]


@wording(ir.Attempt)
def _attempt(node: ir.Attempt, r: Reader) -> list[Step]:
    if node.chooser is None:
        head = "try to do all of this"
    else:
        who = r.players if node.chooser == ir.NOBODY else r.tight(node.chooser)
        head = f"{who} may do this" + ", in full or not at all" * node.whole
    inner = r.steps(node.effect)
    is_short = head == "you may do this" and len(inner) == 1 and not inner[0].inner and not r.style.explicit
    if is_short and inner[0].text.startswith("you "):
        return [Step(f"you may {inner[0].text.removeprefix('you ')}"), *_sequels(node.then, node.otherwise, r)]
    return [under(head, inner), *_sequels(node.then, node.otherwise, r)]


@wording(Exchange)
def _exchange(node: Exchange, r: Reader) -> list[Step]:
    return [under("only if it can be done in full", r.steps(node.price)), *_sequels(node.then, node.otherwise, r)]


@wording(Meanwhile)
def _meanwhile(node: Meanwhile, r: Reader) -> list[Step]:
    return [under("for the next step only", r.steps(node.rider)), under("meanwhile", r.steps(node.instruction))]


@wording(ir.Modes)
def _modes(node: ir.Modes, r: Reader) -> list[Step]:
    is_open = node.least != node.most and node.least != ir.ZERO
    count = f"{how_many(node.least, None if is_open else node.most, r)} of the following"
    head = f"choose {count} at random" if node.chooser is None else r.player(node.chooser, "choose", count)
    options = []
    for at, option in enumerate(node.options, 1):
        with r.scope():
            options.append(under(f"option {at}", r.steps(option)))
    return [under(head, options)]


@wording(ir.Resolve)
def _resolve(node: ir.Resolve, r: Reader) -> list[Step]:
    return [Step(f"{does(None if node.you == ir.NOBODY else node.you, 'resolve', r)} {r.tight(node.items)}")]


@wording(ir.Buy)
def _buy(node: ir.Buy, r: Reader) -> list[Step]:
    what = f"{how_many(node.least, node.most, r)} of {r.tight(node.parts)}"
    return [Step(joined(r.player(node.buyer, "buy", what), "for free" * node.free))]


@wording(ir.Follow)
def _follow(node: ir.Follow, r: Reader) -> list[Step]:
    return [Step(f"{does(node.subject, 'follow', r)} {node.policy}")]


@wording(ir.TakeAction)
def _take_action(node: ir.TakeAction, r: Reader) -> list[Step]:
    return [Step(f"{does(node.subject, 'take', r)} an action")]


@wording(TakeActions)
def _take_actions(node: TakeActions, r: Reader) -> list[Step]:
    count = how_many(ir.ZERO, node.most, r)
    return [Step(f"{does(node.subject, 'take', r)} {count} {'action' if node.most == ir.ONE else plural_of('action')}")]


@wording(ir.Edge)
def _edge(node: ir.Edge, r: Reader) -> list[Step]:
    return [Step(f"{r.of(node.subject, node.period) if node.subject else f'the {node.period}'} {node.edge}s")]


@wording(ir.Require)
def _require(node: ir.Require, r: Reader) -> list[Step]:
    return [under("requires", [Step(r.say(node.test))])]


@wording(ir.Payment)
def _payment(node: ir.Payment, r: Reader) -> list[Step]:
    return [under("this must be paid in full" if r.is_in_a_cost else "cost", r.steps(node.effect))]


@wording(ir.Adjust)
def _adjust(node: ir.Adjust, r: Reader) -> list[Step]:
    event = r.say(ir.Var(node.event))
    said = [f"{event} does not happen" + ", and the above takes its place" * node.instead] if node.cancel else []
    tags = f"makes it {listed(sorted(node.tags))}" if node.tags else ""
    match node.amount:
        case ir.Arithmetic("+" | "-" as op, ir.Field(ir.Var(node.event), "#amount"), change) if not tags:
            said.append(f"{'increase' if op == '+' else 'reduce'} that amount by {r.tight(change)}")
        case ir.Expr() as amount:
            said.append(
                joined(f"change that amount to {r.tight(amount)}", tags and f"and {tags.replace('makes', 'make')}")
            )
        case _ if tags:
            said.append(f"{event} becomes {listed(sorted(node.tags))}")
    return [*map(Step, said)]


@wording(ir.Redirect)
def _redirect(node: ir.Redirect, r: Reader) -> list[Step]:
    what = "it" if node.amount is None else f"{operand(node.amount, r)} of it"
    return [Step(f"redirect {what} to {r.whole(node.to)}")]


@wording(ir.Dispel)
def _dispel(node: ir.Dispel, r: Reader) -> list[Step]:
    return [Step(f"end {r.say(node.effects)}")]


@wording(ir.Strip)
def _strip(node: ir.Strip, r: Reader) -> list[Step]:
    given = "" if node.labels is None else f"that give {listed(sorted(node.labels), 'or') or 'text'}"
    return [Step(joined("clear all effects", given, "from", r.tight(node.items)))]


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
    return f'gap: "{node.reason}"'


@wording(ir.Part)
def _part(node: ir.Part, r: Reader) -> list[Step]:
    labels, effects = [each for each in node.labels if each != ITSELF], steps(node.effect)
    if is_mark(node) and not r.style.explicit:
        return [Step(node.about or labels[0])]
    limit = ""
    if ITSELF in node.labels and (spent := next(iter(find(Placed, node.effect)), None)):
        limit = f", once per {spent.lasting.duration.period or 'game'}"
        effects = steps(rewrite(node.effect, partial(_without, spent)))
    said = r.steps(node.cost, ir.Sequence(effects), *node.text)
    names = listed(f'"{each}"' for each in labels)
    return [under(joined("as its", names, f"text{limit}"), said)] if node.labels else said


def _without(step: ir.Node, node: ir.Node) -> ir.Node | None:
    if isinstance(node, ir.Sequence) and step in node.effects:
        return sequence(each for each in node.effects if each != step)
    return None


def is_mark(part: ir.Part) -> bool:
    """A keyword that has no text of its own."""
    return len(part.labels) == 1 and part.effect == ir.NOTHING and not part.text and not part.cost
