"""The names that `import rulewright` offers."""

from ..dsl.diagnostics import RulewrightError
from ..runtime.rulings.results import Dependency, Outcome, RulingResult, TraceStep
from .game import Game, load
from .playing.results import SimulationReport
from .results import (
    Answer,
    Candidate,
    CardCount,
    CheckReport,
    Finding,
    Location,
    Match,
    RulingsReport,
)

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
