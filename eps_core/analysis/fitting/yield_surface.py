"""The binomial likelihood of yields, anywhere in a Space."""

import math
from collections.abc import Mapping

import numpy as np

from eps_core.analysis.fitting.evidence import Pulse
from eps_core.analysis.fitting.running import simulate_people
from eps_core.analysis.fitting.search import Interval, Point, best_point, spread, with_intervals
from eps_core.analysis.fitting.space import Space
from eps_core.analysis.fitting.surface import Surface
from eps_core.base.intervals import Z95
from eps_core.base.jobs import finish
from eps_core.base.parameter import Settings
from eps_core.equivalence.design.experiment import Experiment

Typed = Mapping[int, tuple[int, int]]  # group → how many formed classes, and of how many

_CHECKS = 2


class YieldSurface(Surface):
    """The yields of groups that share the free settings."""

    first_points, more_points = 10, 2

    def __init__(
        self, experiment: Experiment, typed: Typed, space: Space, jobs: int | None, pulse: Pulse
    ) -> None:
        super().__init__(space, experiment.participants, pulse)
        self._experiment, self._groups, self._jobs = experiment, list(typed), jobs
        self.formed, self.people = np.array(list(typed.values())).T

    def yields(self, settings: Settings) -> Point:
        moved = {axis.parameter.key: settings[axis.parameter.key] for axis in self.space.axes}
        experiment, shares = self._experiment, []
        for group in self._groups:
            own = experiment.settings(group) | moved
            job = simulate_people(experiment, group, own, experiment.participants, self._jobs)
            formed = finish(job, lambda _: self.pulse()).formed
            assert formed is not None
            shares.append(formed.share)
        return np.array(shares)

    def measure(self, settings: Settings) -> tuple[Point, float]:
        least = 0.5 / (self._participants + 1)
        return np.clip(self.yields(settings), least, 1 - least), math.nan

    def costs(self, shares: Point) -> Point:
        failed = self.people - self.formed
        costs: Point = -(np.log(shares) @ self.formed + np.log1p(-shares) @ failed)
        return costs

    def cost(self, point: Point) -> float:
        self.pulse()
        return float(self.costs(self.smooth(point[None]))[0])

    @property
    def reach(self) -> tuple[Point, Point]:
        """The lowest and highest yield of each group."""
        shares = np.array([shares for shares, _ in self.known.values()])
        return shares.min(axis=0), shares.max(axis=0)

    @property
    def only_bounds(self) -> bool:
        """Whether nobody formed classes, or everybody did. Then further is always better."""
        return self.formed.sum() in (0, self.people.sum())

    def search(self) -> tuple[Point, list[Interval]]:
        """The estimate and its intervals. The surface is made true at each, and searched again."""
        start = self.space.start
        for checks_left in reversed(range(_CHECKS + 1)):
            best = best_point(self.cost, start)
            best, intervals = with_intervals(self.cost, best, start, self._dispersion(best.point))
            point = self._nearest_likely(best.point) if self.only_bounds else best.point
            if checks_left:
                self.simulated(point)
                for axis, ends in enumerate(intervals):
                    for end in ends:
                        self.simulated(np.where(np.arange(len(point)) == axis, end, point))
                self.interpolate()
        return point, intervals

    def _dispersion(self, point: Point) -> float:
        """How much to widen the interval, for groups that disagree and the simulation's noise."""
        expected = self.people * (share := self.smooth(point[None])[0])
        squares = ((self.formed - expected) ** 2 / (expected * (1 - share) + 0.1)).sum()
        freedom = len(share) - len(point)
        scatter = max(1.0, squares / freedom) if freedom else 1.0
        if self.only_bounds:  # the limit is where such a result has one chance in twenty
            scatter = max(math.log(20) - self.cost(point), math.log(2)) / (Z95**2 / 2)
        return float(scatter * (1 + self.people.max() / self._participants))

    def _nearest_likely(self, best: Point) -> Point:
        """The least move that makes the yields as likely as not, or nearly as likely as can be."""
        start = np.array(self.space.start)
        points = np.vstack([start, best, spread(2000, len(start))])
        enough = max(math.log(2), self.cost(best) + 0.1)
        points = points[self.costs(self.smooth(points)) <= enough]
        return np.asarray(points[((points - start) ** 2).sum(axis=1).argmin()])
