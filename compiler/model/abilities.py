"""Every piece of standing text in a game, wherever it is written, with what makes it live."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from ...dsl.diagnostics import Span
from . import ir
from .builtins import MOVE
from .program import JUST_BEFORE, Block, Kind, Orders, Program
from .trees import changed, children

Topic = tuple[str, str]
WATCH, BLANK, GRANT = ("watch", ""), ("blank", ""), ("grant", "")
# What an `order:` can call all the changes of one sort.
LAYERS = {"=": "#settings", "+": "#bonuses", "*": "#multipliers"}


@dataclass(frozen=True, eq=False)
class Ability:
    """Standing text. It is printed on a `kind`, made by a `lasting` effect, `granted` by other text, or a rule's.

    `conditions` are the tests of each "while" around it.
    """

    text: ir.Standing
    block: Block
    part: ir.Part | None = None
    conditions: tuple[ir.Expr, ...] = ()
    kind: Kind | None = None
    lasting: ir.Lasting | None = None
    granted: Ability | None = None
    # What an `order:` or `override:` can call it.
    names: frozenset[str] = frozenset()

    @property
    def title(self) -> str:
        labels = [label for label in (self.part.labels if self.part else ()) if label != self.block.name]
        return f"{labels[0]} ({self.block.title})" if labels else self.block.title

    @cached_property
    def anywhere(self) -> bool:
        """Text about playing, buying or moving its own bearer would be idle if it worked only in an active zone."""
        text = self.text
        if any(map(_says_where, self.conditions)):
            return True
        if not isinstance(text, ir.Trigger | ir.Replacement | ir.Permission):
            return isinstance(text, ir.Modifier) and text.anywhere
        return _says_where(text.pattern.test) or is_done_to_this(text.pattern.test, text.pattern.routines == {MOVE})

    def topics(self) -> list[Topic]:
        text = self.text
        if isinstance(text, ir.Trigger | ir.Replacement | ir.Permission):
            sort = "after" if isinstance(text, ir.Trigger) and text.after else type(text).__name__.lower()
            return [(sort, routine) for routine in sorted(text.pattern.routines)]
        if isinstance(text, ir.Modifier):
            return [("modifier", text.name)]
        return [WATCH if isinstance(text, ir.Watch) else BLANK if isinstance(text, ir.Blank) else GRANT]


def is_done_to_this(test: ir.Expr, is_move: bool) -> bool:
    match test:
        case ir.Among(ir.Field(_, role), ir.THIS | ir.Filter(ir.THIS)):
            return not role.startswith("#") or (role == "#subject" and is_move)
        case ir.Logic(op, tests):
            return (any if op == "and" else all)(is_done_to_this(each, is_move) for each in tests)
    return False


def _says_where(test: ir.Expr) -> bool:
    """Whether the test needs the bearer to be in a named zone, as "while this is in your hand" does."""
    match test:
        case ir.Among(ir.THIS, ir.Contents()) | ir.Quantified("the", ir.Filter(ir.THIS, _, ir.Among(_, ir.Contents()))):
            return True
    return isinstance(test, ir.Logic) and test.op == "and" and any(map(_says_where, test.tests))


def held_status(status: str, duration: ir.Duration, span: Span) -> ir.Lasting:
    """ "Becomes X until ..." is a lasting effect on the thing that the name "#held" stands for. So is a loan."""
    if not status:
        return ir.Lasting((), duration, ("#held",), about="is borrowed", span=span)
    holds = ir.Modifier(ir.Var("#held"), "#one", status, "=", ir.ONE, span=span)
    return ir.Lasting((holds,), duration, ("#held",), about=f"is {status}", span=span)


def texts(program: Program) -> Iterator[tuple[Block, Kind | None, ir.Node]]:
    """All the IR of a game, by block."""
    for rule in program.rules:
        yield from ((rule.block, None, part) for part in rule.parts)
    for kind in program.kinds.values():
        yield from ((kind.block, kind, part) for part in kind.parts)
    for routine in program.routines.values():
        if routine.block:
            yield from ((routine.block, None, node) for node in (routine.opening, routine.body))
    for definition in program.definitions.values():
        yield definition.block, None, definition.value


def abilities_in(program: Program, written: Iterable[tuple[Block, Kind | None, ir.Node]]) -> Iterator[Ability]:
    for block, kind, node in written:
        kinds = (program.kinds[each].name for each in kind.ancestors) if kind else ()
        found = _within(node, Ability(ir.Standing(), block, kind=kind, names=frozenset({block.name, *kinds})))
        yield from (_last_unless_ordered(each, program.orders) for each in found)


def _last_unless_ordered(ability: Ability, orders: Orders) -> Ability:
    if not (isinstance(ability.text, ir.Replacement) and ability.text.is_last):
        return ability
    is_ordered = ability.names & {*orders.first, *(earlier for earlier, _ in orders.before)}
    return ability if is_ordered else changed(ability, names=ability.names | {JUST_BEFORE})


def standing_in_play(block: Block, parts: Iterable[ir.Part]) -> int:
    """How much of some text works only while its bearer is in play."""
    own = (each for part in parts for text in part.text for each in _within(text, Ability(ir.Standing(), block)))
    return sum(not (each.anywhere or each.lasting or each.granted) for each in own)


def _within(node: ir.Node, outer: Ability) -> Iterator[Ability]:
    if isinstance(node, ir.Act):
        return
    if isinstance(node, ir.Part):
        outer = changed(outer, part=node, names=outer.names | set(node.labels))
    elif isinstance(node, ir.While):
        outer = changed(outer, conditions=(*outer.conditions, node.test))
    elif isinstance(node, ir.Lasting):
        outer = changed(outer, conditions=(), kind=None, granted=None, lasting=node)
    elif isinstance(node, ir.Standing):
        if isinstance(node, ir.Modifier):
            outer = changed(outer, names=outer.names | {LAYERS[node.op]})
        yield (ability := changed(outer, text=node))
        if isinstance(node, ir.Grant):
            outer = changed(outer, conditions=(), kind=None, lasting=None, granted=ability)
    for child in children(node):
        yield from _within(child, outer)
