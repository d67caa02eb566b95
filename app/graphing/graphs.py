"""What goes into each picture of `rulewright graph`. Warnings are marked; notes and waived findings are not."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import networkx

from ...compiler.checks.causes import Causes, Unit, block_of
from ...compiler.checks.codes import CONFLICTS, FLOW
from ...compiler.checks.resources import Resource, resource_graph
from ...compiler.lookup import declarations, look_up
from ...compiler.model import ir
from ...compiler.model.abilities import Ability
from ...compiler.model.program import JUST_BEFORE, Block, Program, Routine
from ...dsl.diagnostics import RulewrightError
from ..checking.checks import check
from ..loaded import LoadedGame
from ..output.results import CheckReport, Finding
from ..output.wording import count as counted
from .drawing import Arrow, Box, Picture

_BUILT_IN = {
    "gain": "{} gained",
    "lose": "{} lost",
    "set": "{} set",
    "become": "becomes {}",
    "stop": "stops being {}",
    "start": "{} starts",
    "end": "{} ends",
    "move": "something moves",
}
_TIEBREAKS = {"choice": "as the players choose", "seat": "by seat", "position": "by position"}
_MOST_LISTED = 12


@dataclass
class _Scene:
    """`focus` is the names that the picture is drawn around; none for the whole game."""

    program: Program
    findings: Sequence[Finding]
    focus: Collection[str]
    picture: Picture

    def faults(self, name: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.code for each in self.findings if name in each.rules))

    def rule(self, name: str, title: str = "") -> Hashable:
        self.picture.boxes[title or name] = Box(title or name, "box", self.faults(name), name in self.focus)
        return title or name

    def keep_near(self, steps: int) -> None:
        """Drop all that is more than so many arrows before or after the focus."""
        picture = self.picture
        graph: networkx.DiGraph[Hashable] = networkx.DiGraph([arrow[:2] for arrow in picture.arrows])
        graph.add_nodes_from(picture.boxes)
        centres = [key for key, box in picture.boxes.items() if box.is_focus]
        after, before = (
            {key for each in centres for key in networkx.single_source_shortest_path_length(way, each, steps - 1)}
            for way in (graph, graph.reverse())
        )
        picture.arrows = [arrow for arrow in picture.arrows if arrow.start in after or arrow.end in before]
        kept = {*centres, *(end for arrow in picture.arrows for end in arrow[:2])}
        picture.boxes = {key: box for key, box in picture.boxes.items() if key in kept}


def _event_name(routine: Routine) -> str:
    if routine.sort != "builtin":
        return routine.name
    return _BUILT_IN.get(routine.op, f"{routine.op} {{}}").format(routine.topic.lstrip("#")).strip()


def _triggers(scene: _Scene) -> None:
    """Arrows pass through events, so that m causes and n listeners take m + n arrows rather than m times n."""
    causes, picture, routines = Causes(scene.program), scene.picture, scene.program.routines
    reacting = [each for each in causes.abilities if isinstance(each.text, ir.Trigger | ir.Replacement | ir.Watch)]
    plain = [each for each in causes.units if not isinstance(each, Ability) and block_of(each).name in scene.focus]
    links: dict[tuple[Hashable, Hashable], None] = {}
    names: dict[Hashable, str] = {}

    def rule(unit: Unit) -> Hashable:
        key = scene.rule(block_of(unit).name, block_of(unit).title)
        names[key] = block_of(unit).name
        return key

    def event(name: str) -> Hashable:
        label = _event_name(routines[name])
        picture.boxes["event", name] = Box(label, "oval", is_focus=name in scene.focus)
        return "event", name

    for ability in reacting:
        listener = rule(ability)
        links |= {(event(name), listener): None for _, name in ability.topics() if name}
    for unit in (*reacting, *plain):
        cause = rule(unit)
        heard = [*causes.set_off(unit)]
        declared = [each for each in {name: routines[name] for _, name in heard}.values() if each.sort == "event"]
        direct = {*causes.direct_events(causes.nodes(unit))}
        for other, name in heard:
            # In the whole picture, what an event's body does is drawn once, from that event.
            is_inner = not scene.focus and name not in direct and routines[name].sort == "builtin"
            starts = [event(each.name) for each in declared if is_inner and name in causes.events(each)]
            links |= {(start, event(name)): None for start in starts or [cause]}
            links[event(name), rule(other)] = None
    if scene.focus:
        # An "as soon as" rule may wait for what only actions and cards do.
        for ability in (each for each in reacting if each.block.name in scene.focus):
            awaited = (name for unit in causes.units for other, name in causes.set_off(unit) if other is ability)
            links |= {(event(name), rule(ability)): None for name in awaited}
    graph: networkx.DiGraph[Hashable] = networkx.DiGraph([*links])
    looping: set[tuple[Hashable, Hashable]] = set()
    for finding in (each for each in scene.findings if each.code == "trigger-loop"):
        part = graph.subgraph(key for key in graph if key not in names or names[key] in finding.rules)
        for cycle in networkx.strongly_connected_components(part):
            looping.update(part.subgraph(cycle).edges)
    picture.arrows = [Arrow(*link, is_fault=link in looping) for link in links]
    if scene.focus:
        scene.keep_near(2)


def _orders(scene: _Scene) -> None:
    orders, picture, numbers = scene.program.orders, scene.picture, count()

    def gather(box: Box, names: Sequence[str]) -> None:
        picture.boxes[key := next(numbers)] = box
        picture.arrows += (Arrow(scene.rule(name), key, "", bool(box.faults), has_head=False) for name in names)

    # What follows from "first" and "last" is drawn once, as a box.
    chained = {
        (one, other)
        for one, other in orders.before
        if (one in orders.first) == (other in orders.first) and (one in orders.last) == (other in orders.last)
    }
    for pairs, label in ((chained, "then"), (orders.beats, "beats")):
        graph: networkx.DiGraph[str] = networkx.DiGraph(sorted(pairs))
        for first, second in sorted(networkx.transitive_reduction(graph).edges):
            picture.arrows.append(Arrow(scene.rule(first), scene.rule(second), label))
    for word, names in (("first", orders.first), ("last", orders.last - {JUST_BEFORE})):
        if names:
            gather(Box(word, "oval"), sorted(names))
    for tiebreak in orders.tiebreaks:
        lead = "" if tiebreak.names else "all others: "
        gather(Box(lead + _TIEBREAKS[tiebreak.how], "oval"), sorted(tiebreak.names))
    for finding in scene.findings:
        if finding.rules[2:]:
            gather(Box("unsettled", "oval", (finding.code,)), finding.rules)
        else:
            one, other = scene.rule(finding.rules[0]), scene.rule(finding.rules[-1])
            picture.arrows.append(Arrow(one, other, "unsettled", is_fault=True, has_head=False))
    if scene.focus:
        near = {arrow.end for arrow in picture.arrows if arrow.start in scene.focus and isinstance(arrow.end, int)}
        picture.arrows = [each for each in picture.arrows if each.end in near or {*each[:2]} & {*scene.focus}]
        kept = {end for arrow in picture.arrows for end in arrow[:2]}
        picture.boxes = {key: box for key, box in picture.boxes.items() if key in kept}


def _resources(scene: _Scene) -> None:
    """A row for each resource. One box for each rule would tie every row to every other."""
    graph, picture = resource_graph(scene.program), scene.picture
    # Graphviz stacks rows from the bottom up.
    for resource in sorted((each for each in graph if isinstance(each, Resource)), reverse=True):
        users: dict[str, dict[str, Block]] = {"produces": {}, "consumes": {}, "reads": {}}
        for start, end, edge in (*graph.in_edges(resource, data=True), *graph.out_edges(resource, data=True)):
            block = start if isinstance(start, Block) else end
            if isinstance(block, Block) and (edge["direct"] or block.name in scene.focus):
                for verb in edge["verbs"]:
                    users[verb][block.title] = block
        names = {resource.name, *(block.name for blocks in users.values() for block in blocks.values())}
        faults = scene.faults(resource.name)
        if (scene.focus and names.isdisjoint(scene.focus)) or (resource.sort == "kind" and not (faults or scene.focus)):
            continue
        picture.boxes[resource] = Box(
            f"{resource.name} ({resource.sort})", "oval", faults, resource.name in scene.focus
        )
        for verb, blocks in users.items():
            centres = [title for title, block in blocks.items() if block.name in scene.focus]
            others = [title for title in blocks if title not in centres]
            if resource.name not in scene.focus and others[_MOST_LISTED + 1 :]:
                others[_MOST_LISTED:] = [f"and {len(others) - _MOST_LISTED} more"]
            for is_focus, titles in ((True, centres), (False, others)):
                if titles:
                    key = resource, verb, is_focus
                    picture.boxes[key] = Box("; ".join(titles), "list", is_focus=is_focus)
                    label = {"produces": "", "consumes": "consumed by", "reads": "read by"}[verb]
                    arrow = Arrow(key, resource, label) if verb == "produces" else Arrow(resource, key, label)
                    picture.arrows.append(arrow)
    drawn = {key.name for key in picture.boxes if isinstance(key, Resource)}
    for finding in scene.findings:
        # It is about an event, an ending or a card's text, which have no row.
        if drawn.isdisjoint(finding.rules) and (not scene.focus or {*scene.focus} & {*finding.rules}):
            picture.boxes[finding] = Box(finding.message, "list", (finding.code,))


class _Kind(NamedTuple):
    draw: Callable[[_Scene], None]
    codes: Collection[str]
    legend: str


_KINDS = {
    "triggers": _Kind(
        _triggers,
        (*CONFLICTS, "never-fires"),
        "A rule (square) can cause an event (round), which can set off rules and other events.",
    ),
    "orders": _Kind(
        _orders, ("order-conflict", "permission-conflict"), "Arrows are stated orders and overrides, and they chain."
    ),
    "resources": _Kind(
        _resources, FLOW, "Each resource (round) has what produces it on its left, and what uses it on its right."
    ),
}


def _focus(game: LoadedGame, name: str) -> list[str]:
    program = game.compiled.program
    if resources := [each for each in (*program.attributes, *program.zones) if each.casefold() == name.casefold()]:
        named = (block.name for block, _ in declarations(game.compiled) if block.name.casefold() == name.casefold())
        return [*dict.fromkeys([*resources, *named])]
    try:
        return [*dict.fromkeys(block.name for block, _ in look_up(game.compiled, name))]
    except RulewrightError as error:
        raise RulewrightError(str(error).replace(" to read back.", " to draw around.")) from None


def picture_of(game: LoadedGame, kind: str, around: str | None) -> Picture:
    draw, codes, legend = _KINDS[kind]
    focus = [] if around is None else _focus(game, around)
    title = f"{game.sources.title}: {kind}" + (f" around {focus[0]}" if focus else "")
    report = check(game, set(codes))
    picture = Picture(title, f"{legend} Red marks a warning.")
    if report.unchecked:
        picture.legend += f" Incomplete: {counted(len(report.unchecked), 'block')} not understood."
    draw(
        _Scene(game.compiled.program, [each for each in report.findings if each.severity == "warning"], focus, picture)
    )
    if not picture.boxes:
        picture.boxes[None] = Box("There is nothing to draw.", "list")
    return picture


def picture_around(game: LoadedGame, finding: Finding, report: CheckReport) -> Picture:
    """The picture that best shows one of a report's findings. It has no title, and no check is run."""
    is_about_order = finding.code in ("order-conflict", "permission-conflict")
    kind = "resources" if finding.code in FLOW and finding.code != "never-fires" else "triggers"
    for draw, codes, legend in (_KINDS[each] for each in (kind, "orders" if is_about_order else "resources")):
        picture = Picture("", f"{legend} Red marks a warning.")
        marked = [each for each in report.findings if each.severity == "warning" and each.code in codes]
        draw(_Scene(game.compiled.program, marked, finding.rules[:6] or ("",), picture))
        if picture.arrows:
            break
    return picture
