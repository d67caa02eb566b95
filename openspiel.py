"""Any game of Rulewright's as a `pyspiel.Game`. It needs the `openspiel` extra."""

from rulewright.dsl.diagnostics import RulewrightError

try:
    import pyspiel  # noqa: F401
except ImportError as error:
    raise RulewrightError("This needs OpenSpiel. Install it with: pip install 'rulewright[openspiel]'") from error

from rulewright.app.openspiel.game import load

__all__ = ["load"]
