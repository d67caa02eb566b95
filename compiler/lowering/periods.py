"""The start and the end of a period, as core."""

from __future__ import annotations

from ...dsl.diagnostics import Span
from ..core import nodes as c
from ..core.primitives import PERIODS
from ..model import ir
from ..model.builtins import builtin
from .shorthand import all_of, literal, mode, negated, op, read, seq, when
from .survey import Survey


def _edge(survey: Survey, edge: str, period: str, subject: c.Expr, is_told: bool, span: Span) -> c.Statement:
    event = c.Propose(survey.program.routines[builtin(edge, period)], {"subject": subject}, span=span)
    return seq(c.Note("{}", (event,), span=span) if is_told else None, c.Raise(event, stage="after", span=span))


def opening(survey: Survey, period: str, subject: c.Expr, taken: bool, span: Span) -> c.Statement:
    """An action that is also a period has said what it is doing already."""
    is_told = not taken or period in survey.program.routines
    begun = c.Write(PERIODS, "open", (subject,), (period, taken), span=span)
    return seq(begun, _edge(survey, "start", period, subject, is_told, span))


def closing(survey: Survey, period: str, subject: c.Expr, taken: bool, span: Span) -> c.Statement:
    """Periods that were marked as started within this one end first, and any that a card has earned come next."""
    inner = read("#marked", key=(period, taken))
    end_inner = c.Loop(c.NOTHING, inner, c.Call("unit", op("only", inner), {"subject": c.NOBODY}, span=span))
    ending = c.Write(PERIODS, "finish", span=span) if period == "game" else None
    told = _edge(survey, "end", period, subject, not taken or period in survey.program.routines, span)
    closed = c.Write(PERIODS, "close", (subject,), (period, taken), span=span)
    owed = read("#owed", key=period)
    repaid = seq(
        c.Let("%owed", owed), c.Write(PERIODS, "repay", (), period, span=span), c.Raise(c.Var("%owed"), span=span)
    )
    extra = c.Loop(c.NOTHING, owed, repaid) if period in survey.given_periods else None
    return seq(end_inner, ending, told, closed, extra)


def game_over(survey: Survey, span: Span) -> c.Statement:
    finished = c.Write(PERIODS, "close", (c.NOBODY,), ("game", None), span=span)
    return seq(c.Write(PERIODS, "finish", span=span), _edge(survey, "end", "game", c.NOBODY, True, span), finished)


def marked(node: ir.Edge, subject: c.Expr) -> c.Statement:
    """Start or end a period without running its body. Ending one that is being taken cuts it short."""
    period, span, subject = node.period, node.span, op("first", subject, c.ONE)
    running, whose, is_taken = (
        read("#current", key=(period, True)),
        read("#current", key=(period, False)),
        read("#taken", key=period),
    )

    def call(what: str, subject: c.Expr) -> c.Statement:
        return c.Call("unit", c.Const((what, period)), {"subject": subject}, span=span)

    if node.edge == "start":
        # A period that was only marked as started is over once the next of its name starts.
        return seq(c.If(all_of(running, negated(is_taken)), call("close", c.NOBODY)), call("open", subject))
    is_anothers = all_of(running, subject, negated(op("=", whose, subject)))
    illegal = c.Stop("illegal", f"it is {{}}'s {literal(period)} that is running", (whose,), span=span)
    ended = when(negated(read("#ended")) if period == "game" else c.TRUE, call("close", subject))
    return c.If(is_anothers, c.If(mode("when"), illegal), c.If(is_taken, c.Stop("cut", period, span=span), ended))
