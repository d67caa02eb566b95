"""What produces, reads and consumes each counter, number, status, link, zone and kind of thing.

A vertex is a `Resource` or a `Block`, and has the attributes `sort` and `label`. An edge from a block to a resource
means that the block produces it; an edge from a resource to a block, that the block reads or consumes it. An edge has
`verbs` (which of the three), `span`, and `direct`, which is false if it all happens in the events, actions, phrases
and defines that the block uses. Rulings, situations and policies are no part of the game, and are left out.
"""

from __future__ import annotations

from collections import defaultdict

import networkx as nx

from ...dsl.diagnostics import Span
from ..model import ir
from ..model.program import GAME, OVER, Block, Kind, Program, Type
from .usage import Resource, Usage, Use, Verb, leaves, usage_of

__all__ = ["Resource", "is_endless", "reach", "resource_graph", "widest_kinds"]


def widest_kinds(program: Program, types: Type) -> list[Kind]:
    """The fewest kinds and cards that make up these types."""
    kinds = (program.kinds[each] for each in sorted(types - GAME) if each in program.kinds)
    return [kind for kind in kinds if not any(parent in types for parent in kind.parents)]


def is_endless(until: ir.Expr) -> bool:
    return isinstance(until, ir.Attribute) and until.name == OVER


def resource_graph(program: Program) -> nx.DiGraph[Resource | Block]:
    usage = usage_of(program)
    direct: dict[Block, dict[tuple[Verb, Resource], Span]] = defaultdict(dict)
    uses = [
        use for use in usage.uses if use.resource.sort == "zone" or use.resource in leaves(program, use.resource[1])
    ]
    for types, site in usage.made:
        uses += [Use("produces", Resource("kind", kind.name), site, types) for kind in widest_kinds(program, types)]
    for types, sites in usage.named.items():
        for kind in widest_kinds(program, types):
            uses += [use._replace(resource=Resource("kind", kind.name)) for use in sites.values()]
    for use in uses:
        direct[use.site.block].setdefault((use.verb, use.resource), use.site.span)

    graph: nx.DiGraph[Resource | Block] = nx.DiGraph()
    declared = [each for name in program.attributes for each in leaves(program, name)]
    for resource in (*declared, *(Resource("zone", name) for name in program.zones), *(use.resource for use in uses)):
        graph.add_node(resource, sort=resource.sort, label=resource.name)
    followed: dict[Block, dict[tuple[Verb, Resource], Span]] = {}
    for block in program.blocks:
        found = dict(direct.get(block, {}))
        for called in usage.calls.get(block, ()):
            if called not in followed:
                reached = reach(usage, [called], periods=False)
                followed[called] = {key: span for each in reached for key, span in direct.get(each, {}).items()}
            found = followed[called] | found
        for (verb, resource), span in found.items():
            graph.add_node(block, sort=block.sort, label=block.title)
            ends: tuple[Resource | Block, Resource | Block] = (
                (block, resource) if verb == "produces" else (resource, block)
            )
            edge = graph.get_edge_data(*ends) or {"verbs": frozenset(), "span": span, "direct": False}
            is_direct = edge["direct"] or (verb, resource) in direct.get(block, {})
            graph.add_edge(*ends, verbs=edge["verbs"] | {verb}, span=edge["span"], direct=is_direct)
    return graph


def reach(usage: Usage, start: list[Block], periods: bool = True) -> dict[Block, None]:
    """These blocks and all that they use. A period leads to most of a game, so periods can be left out."""
    found: dict[Block, None] = {}
    pending = list(start)
    while pending:
        block = pending.pop()
        if block not in found and (periods or block.sort != "period"):
            found[block] = None
            pending += usage.calls.get(block, ())
    return found
