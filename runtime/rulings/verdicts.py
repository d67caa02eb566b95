"""Run a ruling in every way that it can go, and say whether it holds."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from fractions import Fraction

from ...compiler.model.program import Ruling, Step
from ...dsl.words import listed
from ..engine import Machine
from ..engine.decisions import Decision
from ..engine.wording import addressed, sentence
from ..explore.graph import STATES, Graph, Vertex
from ..explore.odds import Odds, Score
from .changes import changes
from .points import Ways, advice, as_shown, passing_ways, points_met
from .reliance import words_rested_on
from .results import Answer, Dependency, Outcome, RulingResult, Status, TraceStep, Verdict
from .staging import checks, stage
from .telling import Teller

MOST_OUTCOMES = 40
_LONGEST_TRACE, _MOST_ORDERS_PASSED = 400, 12
_ANY_CHANCE = Fraction(0), Fraction(1)
_REASONS = {"choice": "a choice: {}", "chance": "chance: {}"}
_UNCITED = ("ruling", "question", "situation")
# An option in a keyword is labelled as it is written, with the name of a slot where its number goes.
_SLOT = re.compile(r"(?<= )N (?=\w)")
Truth = Callable[[Vertex], bool | None]


def _truth(indices: Sequence[int]) -> Truth:
    """Whether these checks all hold at an end; None if it stopped before that was known."""

    def truth(end: Vertex) -> bool | None:
        found = [end.marks[at] for at in indices if at < len(end.marks)]
        return (
            False if not all(found) else True if len(found) == len(indices) and (indices or not end.stopped) else None
        )

    return truth


def _scores(truth: Truth) -> tuple[Score, Score]:
    """An end that stopped short counts against a claim for its lower bound, and for it for its upper."""
    return lambda end: int(truth(end) is True), lambda end: int(truth(end) is not False)


def _all_hold(graph: Graph) -> bool:
    return all(all(end.marks) and not end.stopped for end in graph.ends)


def show_odds(value: Fraction) -> str:
    return str(value) if value.denominator < 10**9 else f"about {float(value):.6g}"


def _between(low: Fraction, high: Fraction) -> str:
    if low == high:
        return show_odds(low)
    if f"{float(low):.6g}" == f"{float(high):.6g}":
        return f"about {float(low):.6g}"
    return f"between {show_odds(low)} and {show_odds(high)}"


class Trial:
    """One ruling, explored. Without `prune`, every order is tried and like things are separate options."""

    def __init__(
        self, ruling: Ruling, machine: Machine, merge: bool = True, states: int = STATES, prune: bool = True
    ) -> None:
        self.ruling, self.program, self.checks = ruling, machine.program, checks(ruling)
        self._machine, self._settings = machine, (merge, states, prune)
        # Answers that are written down fit the decisions in one order only.
        is_scripted = any(step.choices or step.rolls or step.moves is not None for step in ruling.steps)

        def explored(**ways: int) -> Graph:
            start = stage(ruling, machine)
            vars(start.session).update(ways, prune=prune, keeps_odds=not is_scripted)
            return Graph(start, merge, states)

        self.graph = graph = explored()
        if graph.start.session.could_be_by_die and any(
            end.stopped and end.stopped.status == "script" for end in graph.ends
        ):
            self.graph = explored(by_die=True)
        # The release that saved a game may not have asked about the orders and open points that follow its last move.
        is_saved = all(step.sort == "then" or step.moves is not None for step in ruling.steps)
        for passes in range(1, _MOST_ORDERS_PASSED) if is_saved else ():
            if _all_hold(graph) or not graph.start.session.could_play_on:
                break
            graph = explored(passes=passes)
            self.graph = graph if _all_hold(graph) else self.graph
        self.odds = Odds(self.graph)
        self.ends, self._points = self.graph.ends, points_met(self.graph)
        if self._points:
            self.graph.looks = lambda end: (end.marks, self._looks(end), end.stopped and end.stopped.reason)
        session = self.graph.start.session
        self.consulted = session.consulted | session.fired
        self.fired = tuple(dict.fromkeys(block.name for block in session.fired if block.sort not in _UNCITED))
        doubtful = (
            block for block in self.consulted if block.basis != "stated" and block.sort not in ("ruling", "question")
        )
        words = words_rested_on(self.program, self.consulted)
        self.rests_on = tuple(sorted({block.title for block in doubtful} | words))

    def _looks(self, end: Vertex) -> Hashable:
        """An open point does not split an outcome in two that would read the same."""
        return as_shown(end, with_numbers=not self.checks) if self._points else end.state

    def bounds(self, truth: Truth) -> tuple[Fraction, Fraction]:
        return self.odds.bounds(*_scores(truth))

    def outcome(self, end: Vertex, holds: bool | None, probability: Fraction | None = None) -> Outcome:
        state = self.graph.replay(end, tracer := Teller())
        steps = []

        def plain(text: str) -> str:
            """A situation may call someone "I"."""
            return addressed(text, "I", "I") if "I" in state.types else text

        for text, span, sort in tracer.steps:
            text = plain(_SLOT.sub("", text) if sort == "choice" else text)
            block = self.program.block_at(span) or self.ruling.block
            rule = "the situation" if block.sort in _UNCITED else block.title
            rule = f"{block.sort} {rule}" if block.sort in ("event", "action", "to", "period") else rule
            place = span if span.file else block.span
            steps.append(TraceStep(text, rule, "" if block.sort in _UNCITED else block.source, place.file, place.line))
        if len(steps) > _LONGEST_TRACE:
            first = steps[_LONGEST_TRACE - 20]
            skipped = TraceStep(
                f"({len(steps) - _LONGEST_TRACE:,} steps are left out here.)", "", "", first.file, first.line
            )
            steps[_LONGEST_TRACE - 20 : -20] = [skipped]
        stopped = end.stopped.reason if end.stopped else None
        return Outcome(
            holds, tuple(map(plain, changes(state, tracer.before or state))), tuple(steps), probability, stopped
        )

    def status(self) -> tuple[Status, str, Vertex | None]:
        """With the reason for it, and an end that shows that."""
        judged = [self._judge(at, step) for at, step in enumerate(self.checks)]
        if fault := next(
            (end for end in self.ends if end.stopped and end.stopped.status in ("illegal", "script", "situation")), None
        ):
            assert fault.stopped
            judged.insert(0, ("failed", fault.stopped.reason, fault))
        passed: tuple[Status, str, Vertex | None] = ("passed", "", None)
        return next((each for worst in ("failed", "inconclusive") for each in judged if each[0] == worst), passed)

    def _passes_with(self, ways: Ways) -> bool:
        settled = replace(self.ruling, settled=self.ruling.settled | ways)
        return Trial(settled, self._machine, *self._settings).status()[0] == "passed"

    def result(self) -> RulingResult:
        status, reason, end = self.status()
        block = self.ruling.block
        shown = self.outcome(end, False if status == "failed" else None) if end else None
        reason = sentence(reason) if reason else ""
        is_cut_off = any(each.stopped and each.stopped.status == "budget" for each in self.ends)
        if reason and not is_cut_off and (ways := passing_ways(self._points, self._passes_with)):
            reason += f" {advice(ways)}"
        return RulingResult(
            block.id or None,
            self.ruling.question,
            status,
            self.fired,
            self.rests_on,
            block.span.file,
            block.span.line,
            reason,
            shown,
        )

    def _judge(self, at: int, step: Step) -> tuple[Status, str, Vertex | None]:
        unfinished = next((end for end in self.ends if len(end.marks) <= at), None)
        if step.sort == "stops" and step.expected:
            stopped = {end.stopped.status for end in self.ends if end.stopped}
            stopped.update(vertex.decision.kind for vertex in self.graph.vertices if vertex.decision)
            if step.expected.value in stopped:
                return "passed", "", None
            if not stopped & {"budget", "depth"}:
                return "failed", f"no run stops {step.text}", self.ends[0]
        undecided: tuple[Status, str, Vertex | None] = ("passed", "", None)
        if unfinished and unfinished.stopped:
            undecided = ("inconclusive", unfinished.stopped.reason, unfinished)
        reached = [end for end in self.ends if len(end.marks) > at]
        if step.sort in ("then", "refused"):
            wrong = next((end for end in reached if not end.marks[at]), None)
            how = "not always" if any(end.marks[at] for end in reached) else "not"
            return (
                ("failed", f"'{step.text}' is {how} {'refused' if step.sort == 'refused' else 'so'}", wrong)
                if wrong
                else undecided
            )
        if step.sort == "stops":
            return undecided
        if step.sort == "possibly":
            if any(end.marks[at] for end in reached):
                return "passed", "", None
            return undecided if unfinished else ("failed", f"'{step.text}' is never so", reached[0])
        assert step.expected
        if step.sort == "average" and unfinished:
            return undecided
        low, high = (
            self.bounds(_truth([at])) if step.sort == "chance" else self.odds.bounds(*[lambda end: end.marks[at]] * 2)
        )
        if low == high == step.expected.value:
            return "passed", "", None
        if unfinished and low <= step.expected.value <= high:
            return "inconclusive", f"{undecided[1]}; the chance is {_between(low, high)}", unfinished
        return "failed", f"the {step.sort} of '{step.text}' is {_between(low, high)}, not {step.expected.value}", None

    def _headline(self) -> list[int]:
        """The checks that a question is about: a chance if it has one, else all that must hold, else what may."""
        for sorts in (("chance",), ("then", "refused"), ("possibly",)):
            if found := [at for at, step in enumerate(self.checks) if step.sort in sorts]:
                return found if "then" in sorts else found[:1]
        return []

    def _claim(self, indices: list[int]) -> str:
        """Claims about different moments would contradict each other in one plain list."""
        wanted, moments = {id(self.checks[at]) for at in indices}, [list[str]()]
        for step in self.ruling.steps:
            if id(step) in wanted:
                moments[-1].append(f"'{step.text}' is refused" if step.sort == "refused" else step.text)
            elif step.sort == "when":
                moments.append([])
        return "; later, ".join("; ".join(claims) for claims in moments if claims)

    def answer(self) -> Answer:
        indices = self._headline()
        claim = self._claim(indices)
        is_so = _truth(indices)

        def truth(end: Vertex) -> bool | None:
            return False if end.stopped and end.stopped.status == "illegal" else is_so(end)

        groups: dict[Hashable, list[Vertex]] = {}
        for end in self.ends:
            # Runs that were cut off are one outcome, wherever each had got to.
            cut = end.stopped and end.stopped.status in ("depth", "budget")
            key = truth(end), None if cut else self._looks(end), end.stopped and end.stopped.reason
            groups.setdefault(key, []).append(end)
        shown = self._to_show([*groups.values()], truth)
        outcomes = tuple(
            self.outcome(ends[0], truth(ends[0]) if indices or ends[0].stopped else None, self._chance_of(ends))
            for ends in shown
        )
        found = {truth(end) for end in self.ends}
        stops = [end.stopped for end in self.ends if end.stopped and truth(end) is None]
        varies = {True, False} <= found or (not indices and sum(truth(ends[0]) is True for ends in groups.values()) > 1)
        low, high = self.bounds(truth) if indices and len(found) > 1 else _ANY_CHANCE
        deciding = self._deciding(truth, shown, bool(indices)) if len(groups) > 1 else ()
        verdict: Verdict = "always" if True in found else "never"
        if stops and not (varies and all(stop.status == "depth" for stop in stops)):
            verdict = "inconclusive"
        elif varies:
            verdict = "depends"
        by_chance = verdict == "depends" and low == high and all(each.kind == "chance" for each in deciding)
        bounds = (low, high) if not by_chance and (low, high) != _ANY_CHANCE else None
        summary = self._summary(verdict, claim, deciding, (low, high), [stop.reason for stop in stops], len(groups))
        if cut_off := {end for end in self.ends if end.stopped and end.stopped.status == "depth"}:
            most = show_odds(self.bounds(cut_off.__contains__)[1])
            summary += f" The runs that were cut off have a chance of at most {most}."
        return Answer(
            verdict, summary, claim, low if by_chance else None, bounds, deciding, self.rests_on, outcomes, len(groups)
        )

    def _to_show(self, groups: list[list[Vertex]], truth: Truth) -> list[list[Vertex]]:
        """One of each sort first, so that none is crowded out."""
        firsts = {truth(ends[0]): ends for ends in reversed(groups)}
        leading = [firsts[sort] for sort in (True, False, None) if sort in firsts]
        limit = MOST_OUTCOMES if len(self.graph.vertices) < 5000 else 6
        return [*leading, *(ends for ends in groups if not any(ends is each for each in leading))][:limit]

    def _chance_of(self, ends: list[Vertex]) -> Fraction | None:
        chance = self.odds.chance_of(set(ends))
        return None if chance == 1 else chance

    def _deciding(self, truth: Truth, shown: list[list[Vertex]], asked: bool) -> tuple[Dependency, ...]:
        truths: list[Truth] = [truth] if asked else [set(ends).__contains__ for ends in shown]
        found: dict[Hashable, Dependency] = {}
        for test in truths:
            deciding = (each.decision for each in self.odds.deciding(*_scores(test)) if each.decision)
            for decision in {(each.kind, each.what, each.span): each for each in deciding}.values():
                dependency = self.dependency(decision)
                found.setdefault(decision.point or dependency, dependency)
        # A summary names only the first few, and these are what the author can settle.
        return tuple(sorted(found.values(), key=lambda each: not each.conventions))

    def dependency(self, decision: Decision) -> Dependency:
        return Dependency(decision.kind, self._what(decision), decision.point.lines if decision.point else ())

    def _what(self, decision: Decision) -> str:
        if decision.kind == "reading" and decision.options[0].endswith("]"):
            return f"{decision.what}: {listed(decision.options, 'or')}"
        block = self.program.block_at(decision.span)
        what = _SLOT.sub("", decision.what)
        cited = block and block.sort not in _UNCITED and block.name not in what
        return f"{what} ({block.title})" if block and cited else what

    def _summary(
        self,
        verdict: Verdict,
        claim: str,
        deciding: Sequence[Dependency],
        bounds: tuple[Fraction, Fraction],
        stops: list[str],
        count: int,
    ) -> str:
        odds = f" The chance is {_between(*bounds)}." if bounds != _ANY_CHANCE else ""
        if verdict == "inconclusive":
            return f"Inconclusive: {'; '.join([*dict.fromkeys(stops)][:3])}.{odds}"
        if verdict == "depends":
            reasons = [
                _REASONS.get(each.kind, "{}, which the rules do not settle").format(each.what) for each in deciding
            ]
            more = f"; and {len(reasons) - 3} more" if reasons[3:] else ""
            lead = f"Whether {claim} depends" if claim else f"There are {count} outcomes. Which one depends"
            return f"{lead} on {'; '.join(reasons[:3])}{more}.{odds}"
        illegal = [end.stopped.reason for end in self.ends if end.stopped and end.stopped.status == "illegal"]
        if verdict == "never" and illegal:
            return sentence(f"Never: {illegal[0]}")
        return sentence(f"{verdict.title()}: {claim}") if claim else "Always the same outcome."


def run_ruling(ruling: Ruling, machine: Machine) -> RulingResult:
    block = ruling.block
    if ruling.steps and not ruling.errors:
        return Trial(ruling, machine).result()
    status: Status = "failed" if ruling.errors else "not-executed"
    reason = f"It does not compile: {ruling.errors[0].message}" if ruling.errors else ""
    return RulingResult(block.id or None, ruling.question, status, (), (), block.span.file, block.span.line, reason)
