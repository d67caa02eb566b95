"""Run on to the next decision that is really open, and tell what was decided."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from ...dsl.words import listed
from .. import engine
from ..engine import Answer, Decision, Done, Observer, State, StoppedError
from ..engine.decisions import MOST_OPTIONS, Items, RefusedError, UndecidedError
from ..engine.records import TraceStep
from ..engine.wording import names, sentence, who

Reached = Decision | Done | StoppedError
# Within a payment, a choice comes with the answers that can pay.
Open = tuple[Decision, Sequence[Answer] | None]


class Tracer(Observer):
    """Keeps a run's steps, and how things stood before anything was done."""

    wants_words = True

    def __init__(self) -> None:
        self.steps: list[TraceStep] = []
        self.before: State | None = None

    def told(self, state: State, step: TraceStep) -> None:
        self.steps.append(step)

    def began(self, state: State) -> None:
        self.before = self.before or engine.view(state)


def _may_pay(state: State, decision: Decision, answer: Answer, is_blind: bool) -> bool:
    try:
        return engine.is_viable(state, decision, decision.taken(answer))
    except UndecidedError as undecided:
        if is_blind and undecided.decision.kind == "chance":
            return True
        raise


def next_open(
    state: State, observer: Observer | None = None, is_blind: bool = False, reached: Reached | None = None
) -> Open | None:
    """None at the end; raises StoppedError short of it. One who `is_blind` cannot look at shuffled cards to choose."""
    while isinstance(decision := reached or engine.advance(state, observer), Decision):
        reached = None
        try:
            decision = engine.listed(decision)
            if (only := decision.only_answer()) is None:
                if decision.kind != "choice" or not state.context.guard:
                    return decision, None
                viable = [
                    x for x in islice(decision.answers(), MOST_OPTIONS + 1) if _may_pay(state, decision, x, is_blind)
                ]
                if len(viable) != 1:
                    return decision, viable or None
                only = viable[0]
        except UndecidedError as undecided:
            return undecided.decision, None
        except (RefusedError, RecursionError) as error:
            raise engine.stopped_by(state, error) from None
        engine.answer(state, decision, only)
    if isinstance(decision, StoppedError):
        raise decision
    return None


def answer_text(decision: Decision, answer: Answer) -> str:
    counts = Counter(answer).items()
    return listed(decision.label(decision.classes[at][0]) + f" (x{n})" * (n > 1) for at, n in counts) or "none"


def tell(state: State, decision: Decision, answer: Answer, observer: Observer, items: Items | None = None) -> None:
    """`items` are the very things that were taken, if they may not be the first of their options."""
    chosen = names(state, items) if items and decision.style == "things" else answer_text(decision, answer)
    if decision.kind == "choice":
        chooser = who(state, decision.chooser)
        text = f"{chooser} {'choose' if chooser == 'the players' else 'chooses'} {decision.what}: {chosen}"
    elif decision.kind == "chance":
        text = f"chance decides {decision.what}: {chosen}"
    else:
        text = f"the rules do not settle {decision.what}; suppose {chosen}"
    span = decision.parties[answer[0]][0].text.span if decision.parties else decision.span
    observer.told(state, TraceStep(sentence(text), span, decision.kind))


def give(state: State, decision: Decision, answer: Answer, observer: Observer | None = None) -> None:
    if observer and observer.wants_words:
        tell(state, decision, answer, observer)
    engine.answer(state, decision, answer)
