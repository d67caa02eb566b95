"""The start and the end of a period, as core."""

from __future__ import annotations

from ...dsl.diagnostics import Span
from ..core import nodes as c
from ..core.primitives import PERIODS, RULING
from ..model import ir
from ..model.builtins import builtin
from .shorthand import all_of, concatenated, literal, mode, negated, op, read, seq, when
from .survey import Survey


def _with_family(survey: Survey, period: str) -> list[str]:
    """A draw phase is a phase too."""
    return [period, *filter(None, [survey.program.families.get(period)])]


def _edge(survey: Survey, edge: str, period: str, subject: c.Expr, is_told: bool, span: Span) -> c.Statement:
    routines = (survey.program.routines[builtin(edge, name)] for name in _with_family(survey, period))
    events = [c.Propose(routine, {"subject": subject}, span=span) for routine in routines]
    told = c.Note("{}", (events[0],), span=span) if is_told else None
    return seq(told, c.Raise(concatenated(*events), stage="after", span=span))


def opening(survey: Survey, period: str, subject: c.Expr, taken: bool, span: Span) -> c.Statement:
    """An action that is also a period has said what it is doing already."""
    is_told = not taken or period in survey.program.routines
    begun = (c.Write(PERIODS, "open", (subject,), (x, taken), span=span) for x in _with_family(survey, period)[::-1])
    return seq(*begun, _edge(survey, "start", period, subject, is_told, span))


def closing(survey: Survey, period: str, subject: c.Expr, taken: bool, span: Span) -> c.Statement:
    """Periods that were marked as started within this one end first, and any that a card has earned come next."""
    inner = read("#marked", key=(period, taken))
    end_inner = c.Loop(c.NOTHING, inner, c.Call("unit", op("only", inner), {"subject": c.NOBODY}, span=span))
    ending = c.Write(PERIODS, "finish", span=span) if period == "game" else None
    told = _edge(survey, "end", period, subject, not taken or period in survey.program.routines, span)
    names = _with_family(survey, period)
    closed = (c.Write(PERIODS, "close", (subject,), (name, taken), span=span) for name in names)
    rest = seq(ending, told, *closed, *(_extras(name, span) for name in names if name in survey.given_periods))
    if period in survey.program.families.values():
        # The end of a draw phase has ended the phase already.
        rest = c.If(all_of(_is_running(period), negated(read("#taken", key=period))), rest)
    return seq(end_inner, rest)


def _is_running(period: str) -> c.Expr:
    return read("#current", key=(period, True))


def _extras(period: str, span: Span) -> c.Statement:
    owed = read("#owed", key=period)
    repaid = seq(
        c.Let("%owed", owed), c.Write(PERIODS, "repay", (), period, span=span), c.Raise(c.Var("%owed"), span=span)
    )
    return c.Loop(c.NOTHING, owed, repaid)


def _implied(survey: Survey, period: str, subject: c.Expr, span: Span, inner: tuple[str, ...] = ()) -> c.Statement:
    """Someone's draw phase is within their turn, if it is only a turn that takes one."""
    outer, *others = survey.takers.get(period, set()) - {"game", period, *inner} or [""]
    if not outer or others:
        return c.NOTHING
    whose = subject if survey.program.periods[outer] else c.NOBODY
    is_due = all_of(negated(_is_running(outer)), subject if survey.program.periods[outer] else c.TRUE)
    return c.If(is_due, given(survey, outer, whose, span, (*inner, period)))


def given(survey: Survey, period: str, subject: c.Expr, span: Span, inner: tuple[str, ...] = ()) -> c.Statement:
    """It is running, and nothing has heard it start."""
    own, *family = (c.Write(RULING, "start", (subject,), name, span=span) for name in _with_family(survey, period))
    general = (c.If(negated(_is_running(each.key)), each) for each in family)
    return seq(_implied(survey, period, subject, span, inner), *general, own)


def game_over(survey: Survey, span: Span) -> c.Statement:
    finished = c.Write(PERIODS, "close", (c.NOBODY,), ("game", None), span=span)
    return seq(c.Write(PERIODS, "finish", span=span), _edge(survey, "end", "game", c.NOBODY, True, span), finished)


def marked(survey: Survey, node: ir.Edge, subject: c.Expr) -> c.Statement:
    """Start or end a period without running its body. Ending one that is being taken cuts it short."""
    period, span, subject = node.period, node.span, op("first", subject, c.ONE)
    running, whose, is_taken = (
        read("#current", key=(period, True)),
        read("#current", key=(period, False)),
        read("#taken", key=period),
    )

    def call(what: str, subject: c.Expr, period: str = period) -> c.Statement:
        return c.Call("unit", c.Const((what, period)), {"subject": subject}, span=span)

    if node.edge == "start":
        # A period that was only marked as started is over once the next of its name starts.
        name = _with_family(survey, period)[-1]
        last = c.If(all_of(_is_running(name), negated(read("#taken", key=name))), call("close", c.NOBODY, name))
        return seq(last, _implied(survey, period, subject, span), call("open", subject))
    cut: c.Statement = c.Stop("cut", period, span=span)
    for member in (name for name, family in survey.program.families.items() if family == period):
        cut = c.If(read("#taken", key=member), c.Stop("cut", member, span=span), cut)
    is_anothers = all_of(running, subject, negated(op("=", whose, subject)))
    illegal = c.Stop("illegal", f"it is {{}}'s {literal(period)} that is running", (whose,), span=span)
    ended = when(negated(read("#ended")) if period == "game" else c.TRUE, call("close", subject))
    return c.If(is_anothers, c.If(mode("when"), illegal), c.If(is_taken, cut, ended))
