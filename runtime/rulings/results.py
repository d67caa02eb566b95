"""What running a ruling gives."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

Verdict = Literal["always", "never", "depends", "inconclusive"]
Status = Literal["passed", "failed", "inconclusive", "not-executed"]


@dataclass(frozen=True)
class TraceStep:
    """One sentence of what happened. `rule` is the block that made it happen, and `source` that block's citation."""

    text: str
    rule: str
    source: str
    file: str
    line: int


@dataclass(frozen=True)
class Outcome:
    """One way that things can end. `holds` is None if nothing was asked, or if the run `stopped` short."""

    holds: bool | None
    changes: tuple[str, ...]
    trace: tuple[TraceStep, ...]
    probability: Fraction | None = None
    stopped: str | None = None


@dataclass(frozen=True)
class Dependency:
    """A decision that the answer turns on. `kind` is choice, chance, order, tie, unknown or reading.

    For an open point, `conventions` are the lines that would each settle it.
    """

    kind: str
    what: str
    conventions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Answer:
    """`claim` is what the verdict is about, and `summary` says both in a sentence.

    `probability` is given only if chance alone decides; otherwise `bounds` may hold the least and most it can be.
    `outcomes` lists the first of `outcome_count` distinct ends.
    """

    verdict: Verdict
    summary: str
    claim: str
    probability: Fraction | None
    bounds: tuple[Fraction, Fraction] | None
    depends_on: tuple[Dependency, ...]
    rests_on: tuple[str, ...]
    outcomes: tuple[Outcome, ...]
    outcome_count: int


@dataclass(frozen=True)
class RulingResult:
    """`reason` says why it did not pass, and `counterexample` is a run that shows it."""

    id: str | None
    question: str
    status: Status
    rules_fired: tuple[str, ...]
    rests_on: tuple[str, ...]
    file: str
    line: int
    reason: str = ""
    counterexample: Outcome | None = None
