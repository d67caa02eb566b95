"""Rulewright compiles a tabletop game's rules and card text, and answers questions by running them.

The names in `__all__` are the whole public API.
"""

# These imports are absolute because pytest imports this file by its path.
from rulewright.app.game import Game, load
from rulewright.app.playing.results import SimulationReport
from rulewright.app.results import (
    Answer,
    Candidate,
    CardCount,
    CheckReport,
    Finding,
    Location,
    Match,
    RulingsReport,
)
from rulewright.dsl.diagnostics import RulewrightError
from rulewright.runtime.results import Dependency, Outcome, RulingResult, TraceStep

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
