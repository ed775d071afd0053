"""What a fit needs from one person's data, or from a group's, whichever form they take."""

from collections.abc import Callable
from typing import Protocol

import pandas as pd

from eps_core.analysis.fitting.search import Point

# Called often during a search. It raises when the fit has been cancelled.
Pulse = Callable[[], None]


class Evidence(Protocol):
    trials: int
    guessing: float  # the log-likelihood of choosing at random
    stepwise: list[int]  # the axes along which `cost` has no slope

    def cost(self, point: Point) -> float:
        """Minus the log-likelihood, quick enough for a search."""

    def log_likelihood(self, point: Point) -> float: ...

    def dispersion(self, point: Point) -> float:
        """How many times more the scores scatter than their likelihood assumes."""

    def predictions(self, point: Point) -> pd.DataFrame:
        """Columns: part ("train" or "test"), label, trials, observed, predicted, variance."""

    def remarks(self, point: Point) -> list[str]: ...
