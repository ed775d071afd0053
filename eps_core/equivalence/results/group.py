"""One group's results, as plain numbers. `results.py` makes the tables."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from eps_core.base.intervals import t95, wilson
from eps_core.equivalence.engine.kernels import layout
from eps_core.equivalence.engine.kernels.layout import Array
from eps_core.equivalence.engine.protocol import Protocol


class Estimate(NamedTuple):
    """A mean over n participants. What cannot be worked out is NaN."""

    mean: float
    sd: float
    n: int

    @property
    def ci(self) -> float:
        """Half the width of the 95% interval."""
        return t95(self.n - 1) * self.sd / math.sqrt(self.n) if self.n > 1 else math.nan

    @classmethod
    def of(cls, values: Array) -> "Estimate":
        known = values[~np.isnan(values)]
        mean = float(known.mean()) if len(known) else math.nan
        return cls(mean, float(known.std(ddof=1)) if len(known) > 1 else math.nan, len(known))


class Count(NamedTuple):
    n: int
    of: int

    @property
    def share(self) -> float:
        return self.n / self.of

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.n, self.of)


@dataclass(frozen=True, eq=False)
class GroupResults:
    name: str
    protocol: Protocol
    people: Array  # layout.PERSON
    shares: dict[str, Array]  # each participant's share correct by type, NaN if not tested
    drawn: dict[str, Array]  # their values of the ranged settings
    totals: Array  # as `add_up` leaves them
    curves: Array
    choices: Array

    @property
    def mastered(self) -> Count:
        return Count(int((self.people["failed_phase"] < 0).sum()), len(self.people))

    @property
    def formed(self) -> Count | None:
        """The yield. None if no test has a criterion."""
        if (self.protocol.plan.phases["criterion"] < 0).all():
            return None
        return Count(int(self.people["formed"].sum()), len(self.people))

    @property
    def training_trials(self) -> Estimate:
        """Trials to criterion, of those who mastered training."""
        masters = self.people[self.people["failed_phase"] < 0]
        return Estimate.of(masters["training_trials"].astype(float))

    def score(
        self, score: int, measure: Literal["correct", "probability", "steps"] = "correct"
    ) -> Estimate:
        """Of a `Bar.score`, an index into `protocol.scores.rows`, or one of `scores.types`."""
        offset = ("correct", "probability", "steps").index(measure)
        return self.column(score * layout.SCORE_COLUMNS + offset)

    def column(self, column: int) -> Estimate:
        count, first, offsets, squares = self.totals[column].tolist()
        if count == 0:
            return Estimate(math.nan, math.nan, 0)
        spread = max(0.0, squares - offsets * offsets / count)
        sd = math.sqrt(spread / (count - 1)) if count > 1 else math.nan
        return Estimate(first + offsets / count, sd, int(count))
