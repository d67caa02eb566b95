"""The names that `import rulewright` offers."""

from ...dsl.diagnostics import RulewrightError
from ...runtime.rulings.results import Dependency, Outcome, RulingResult, TraceStep
from ..output.results import (
    Answer,
    Candidate,
    CardCount,
    CheckReport,
    Finding,
    Location,
    Match,
    RulingsReport,
)
from ..playing.results import SimulationReport
from .game import Game, load

__all__ = [
    "Answer",
    "Candidate",
    "CardCount",
    "CheckReport",
    "Dependency",
    "Finding",
    "Game",
    "Location",
    "Match",
    "Outcome",
    "RulewrightError",
    "RulingResult",
    "RulingsReport",
    "SimulationReport",
    "TraceStep",
    "load",
]
