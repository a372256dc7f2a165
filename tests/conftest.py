import sys

import pytest
from hypothesis import HealthCheck, settings

from tests.support.browser import browser, lab  # noqa: F401

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def small_budgets():
    """The learner behind "best" trains for a moment, and looks a short way ahead."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("gamelab.core.experiments.learning.BEST_EFFORT", 200_000)
        patch.setattr("gamelab.core.experiments.learning.TRAIN_EFFORT", 400_000)
        patch.setattr("gamelab.core.experiments.learning.CURVE_ROUNDS", (0,))
        patch.setattr("gamelab.core.experiments.learning.FEWEST_TESTS", 2)
        patch.setattr("gamelab.core.solvers.learner.SURVEYED_STEPS", 1_200)
        patch.setattr("gamelab.core.solvers.learner.ERROR_EFFORT", 50_000)
        patch.setattr("gamelab.core.solvers.learner.MOVE_EFFORTS", (2_000, 2_000))
        yield


@pytest.fixture(autouse=True)
def tidy(tmp_path, monkeypatch):
    """Each test works in an empty folder, its tables do not pause, and its figures are closed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("gamelab.ui.widgets.table.PAUSE", 0)
    yield
    if "matplotlib.pyplot" in sys.modules:
        sys.modules["matplotlib.pyplot"].close("all")
