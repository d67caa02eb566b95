import pytest

from rulewright.runtime import explore, run, staging


@pytest.fixture(autouse=True)
def small_budgets(monkeypatch):
    """Random games often run without end, and the real budgets take seconds to find that out."""
    monkeypatch.setattr(staging, "STEPS_PER_QUESTION", 30_000)
    monkeypatch.setattr(run, "STEPS_PER_RUN", 4000)
    monkeypatch.setattr(explore, "STATES", 400)
