"""What an ability's own words say of when and where it can be used."""

from __future__ import annotations

from ...dsl.parser import parse_line
from ...dsl.syntax import Line, Tokens
from ...dsl.words import drop_s
from ..model import ir
from ..model.program import Routine
from ..model.trees import find
from .brackets import only_if
from .parts import as_parts
from .resolve import resolve, resolve_loosely
from .scope import Scope


def _said(text: str, line: Line) -> Tokens:
    return tuple(token._replace(span=line.span) for token in parse_line(text, line.span).tokens)


def provided(part: ir.Part, condition: str, line: Line, s: Scope) -> ir.Part:
    tokens = _said(condition, line)
    return as_parts(only_if([part], proviso_test(tokens, s), tokens), "")[-1]


def proviso_test(tokens: Tokens, s: Scope) -> ir.Expr:
    apart = s.fork()
    test: ir.Expr = resolve_loosely(tokens, "condition", apart, lambda p, twin: twin.test(p))
    s.fresh_names = apart.fresh_names
    return test


def zone_used_from(line: Line, s: Scope) -> str | None:
    """The pile in "Return this from your graveyard", or "Discard this from your hand"."""
    keys = s.words.keys(tuple(token for token in line.tokens if token.text != "("))
    selves = [("this",), *(("this", *noun) for noun in s.words.nouns if len(noun) == 1), s.words.keys(s.block.name)]
    for at in (at for at in range(1, len(keys)) if keys[at : at + 2] == ("from", "your")):
        before = (keys[: at - len(each)] for each in selves if keys[:at][-len(each) :] == each)
        # "Other than this" and "a copy of this" are not this.
        if any(each[-1:] not in (("than",), ("of",), ("except",), ("named",)) for each in before):
            zones = (name for name, each in s.program.zones.items() if not any(zone.active for zone in each))
            return next((x for x in zones if keys[at + 2 :][: len(s.words.keys(x))] == s.words.keys(x)), None)
    return None


def ways_to_use(s: Scope) -> list[Routine]:
    """The actions that buy a card's abilities."""
    label = s.words.ability_label
    actions = (each for each in s.program.routines.values() if each.sort == "action" and len(each.roles) == 2)
    return [x for x in actions if label and any(parts.label == label.name for parts in find(ir.Parts, x.opening))]


def leave_to_use(zone: str, line: Line, s: Scope) -> list[ir.Effect]:
    """Text that lets each action which uses such abilities take their card from that zone."""
    verbs = (drop_s(str(each.wording[1])) for each in ways_to_use(s) if find(ir.Place, each.roles[1].pool))
    return [
        resolve(_said(f"you may {verb} this from your {zone}", line), "sentence", s, variants=True) for verb in verbs
    ]
