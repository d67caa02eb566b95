import pytest

from rulewright.runtime.engine import state
from rulewright.runtime.explore import graph
from rulewright.runtime.rulings import staging


@pytest.fixture(autouse=True)
def small_budgets(monkeypatch):
    """Random games often run without end, and the real budgets take seconds to find that out."""
    monkeypatch.setattr(staging, "STEPS_PER_QUESTION", 30_000)
    monkeypatch.setattr(state, "STEPS_PER_RUN", 4000)
    monkeypatch.setattr(graph, "STATES", 400)
