"""What a simulation gives anywhere in a Space, with common random numbers.

Every simulation uses the same seed, so that predictions differ by their parameters alone. Even
so they move in small steps, which would trap a search. So a smooth surface is laid through them,
the search runs on that, and more are simulated wherever the data's likelihood is high.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.interpolate import RBFInterpolator
from scipy.special import expit, logit

from eps_core.analysis.fitting.evidence import Pulse
from eps_core.analysis.fitting.search import Point, spread
from eps_core.analysis.fitting.space import Space
from eps_core.base.parameter import Settings

Costs = Callable[[Point], Point]  # minus the log-likelihood of some data, for each row of shares

_ROUNDS = 3
_CANDIDATES = 4000
_PLAUSIBLE = 4.0  # log-likelihood below the best, which takes in the whole 95% interval


class Surface:
    first_points = 24  # times the number of parameters to the power of 1.5
    more_points = 12  # in each round, for each parameter

    def __init__(self, space: Space, participants: int, pulse: Pulse) -> None:
        self.space, self.pulse, self._participants = space, pulse, participants
        self.known: dict[tuple[float, ...], tuple[Point, float]] = {}
        self._smooth: Any = None

    def measure(self, settings: Settings) -> tuple[Point, float]:
        """Shares that are never quite 0 or 1, and the share who mastered training."""
        raise NotImplementedError

    def simulated(self, point: Point) -> tuple[Point, float]:
        key = tuple(point.tolist())
        if key not in self.known:
            self.known[key] = self.measure(self.space.settings(key))
        return self.known[key]

    def smooth(self, points: Point) -> Point:
        least = 0.1 / self._participants
        return np.asarray(np.clip(expit(self._smooth(points)), least, 1 - least))

    def lay(self, wanted: Sequence[Costs], advance: Callable[[float], object]) -> None:
        """Simulate all over, then where any of these data are likely. `advance` gets 0 to 1."""
        for turn in range(_ROUNDS + 1):
            points = self._more(wanted, turn - 1) if turn else self._first()
            start, width = (3 + turn, 1) if turn else (0, 4)
            for index, point in enumerate(points):
                advance((start + width * index / len(points)) / (4 + _ROUNDS))
                self.simulated(point)
            self.interpolate()

    def interpolate(self) -> None:
        shares = np.array([shares for shares, _ in self.known.values()])
        self._smooth = RBFInterpolator(np.array(list(self.known)), logit(shares), smoothing=1e-4)

    def _first(self) -> Point:
        size = len(self.space.axes)
        inner = spread(int(self.first_points * size**1.5), size)
        # Stretched and clipped, so that some lie on the bounds.
        return np.vstack([self.space.start, np.clip(1.2 * inner - 0.1, 0, 1)])

    def _more(self, data: Sequence[Costs], turn: int) -> Point:
        """Where someone's likelihood is high, as far as can be from what is simulated already."""
        size = len(self.space.axes)
        known = np.array(list(self.known))
        wide = 1.1 * spread(_CANDIDATES, size, (turn + 1) * _CANDIDATES) - 0.05
        around = known[-self.more_points * size :].repeat(40, axis=0)
        around += 0.3 / (turn + 1) * (spread(len(around), size) - 0.5)
        candidates = np.clip(np.vstack([wide, around]), 0, 1)
        shares, wanted = self.smooth(candidates), np.zeros(len(candidates), bool)
        for each in data:
            self.pulse()
            costs = each(shares)
            wanted |= costs <= max(costs.min() + _PLAUSIBLE, np.partition(costs, 30)[30])
        candidates = candidates[wanted]
        gaps = np.full(len(candidates), np.inf)
        chosen: list[Point] = []
        for point in known:
            gaps = np.minimum(gaps, ((candidates - point) ** 2).sum(axis=1))
        while len(chosen) < self.more_points * size and gaps.max() > 1e-5:
            chosen.append(candidates[gaps.argmax()])
            gaps = np.minimum(gaps, ((candidates - chosen[-1]) ** 2).sum(axis=1))
        return np.array(chosen).reshape(-1, size)
