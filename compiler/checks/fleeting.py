"""Standing text on a card that is in play only while it is being played, and so never hears what it waits for."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from ..core import nodes as c
from ..core.book import Book, Text
from ..model import ir
from ..model.builtins import MOVE
from ..model.program import Kind, Routine
from ..model.staying import stays, ways_to_play
from ..model.trees import contains, find
from .possible import Walker
from .replaced import can_be_stopped
from .spreads import Deed, Things
from .tally import AN_ACTION, is_counted

_GROUPS = ("#things", "#things in play", "#contents", "#log")


def is_fleeting(walker: Walker, text: Text, card: Kind) -> bool:
    tally, book, program = walker.limits.tally, walker.book, walker.program
    if not (tally and card.is_card and text.home == "play" and isinstance(hook := book.standing(text), c.Hook)):
        return False
    heard = [program.routines[name] for name in hook.pattern.routines]
    ways = {way for way, types in walker.bringing.items() if way and card.id in types}
    is_passing = (
        bool(heard and ways)
        and card.id not in walker.bringing.get(None, ())
        and not (walker.cuts or can_be_stopped(book, program.routines[MOVE]))
        and hook.stage != "permit"
        and all(map(is_counted, heard))
        and ways <= {way for way, role, _ in ways_to_play(program) if card.id in role.type}
        and stays(card, card.parts, program) is False
    )
    if not is_passing:
        return False
    if not any(tally.most([*heard, AN_ACTION], way) for way in ways):
        return True
    # What pays for the card comes before it is in play.
    return ways.isdisjoint(heard) and _is_quiet(walker, card, ways)


def _is_quiet(walker: Walker, card: Kind, ways: set[Routine]) -> bool:
    """Whether playing it only moves it about, and that sets off no trigger and no "as soon as" rule."""
    book, one = walker.book, Things(card.type, 1, 1)
    is_only_moved = all(
        act.routine == MOVE and isinstance(act.args[0], ir.Var) and act.args[0].name in (x.name for x in way.roles)
        for way in ways
        for act in find(ir.Act, way.body)
    ) and not any(way.lasts or contains(way.body, ir.TakeAction, ir.Lasting) for way in ways)
    if not is_only_moved or any(part.runs or part.has_cost for part in book.parts(card.id)):
        return False
    for text in book.texts:
        node, is_own = book.standing(text), text.kind is not None and card.id in text.kind.type
        if isinstance(node, c.Hook):
            heard = [walker.program.routines[name] for name in node.pattern.routines]
            deeds = (Deed(x, {"subject": one}) for x in heard if x.op in ("move", "resolve"))
            is_set_off = any(walker.narrowed(node.pattern.test, {node.pattern.var: x}, True) for x in deeds)
            is_set_off = is_set_off and _could_matter(node)
        elif isinstance(node, c.Watch):
            is_set_off = any(x.cell in _GROUPS for x in _reads(book, node.test, node.conditions)) or any(
                (its := walker.things(bind.value, {})) is None
                or card.id in its.types
                or any(x.cell in _GROUPS for x in _reads(book, getattr(bind.value, "test", c.TRUE)))
                for bind in node.binds
            )
        else:
            is_set_off = is_own
        if is_set_off:
            return False
    return True


def _could_matter(hook: c.Hook) -> bool:
    """Tidying up the card itself as it leaves play does not."""
    events = [each for each in c.walk(hook.body) if isinstance(each, c.Propose | c.Call | c.Install)]
    return not all(
        isinstance(x, c.Propose) and x.routine.op == "stop" and getattr(x.args["subject"], "cell", "") == "#subject"
        for x in events
    )


def _reads(book: Book, *roots: c.Node, seen: set[Hashable] | None = None) -> Iterator[c.Read]:
    """Through defines, and through the modifiers and bans that bear on them."""
    seen = set() if seen is None else seen
    for node in c.walk(*roots):
        further: list[c.Node] = []
        if isinstance(node, c.Apply) and node.define in book.program.definitions:
            further = [book.define(node.define, "member" in node.args).body]
        elif isinstance(node, c.Read | c.Propose):
            topic = ("modify", node.cell) if isinstance(node, c.Read) else ("permit", node.routine.name)
            further = [book.standing(each) for each in book.index.get(topic, ())]
        yield from [node] if isinstance(node, c.Read) else ()
        further = [each for each in further if each not in seen]
        seen.update(further)
        yield from _reads(book, *further, seen=seen) if further else ()
