"""Maximum likelihood in the unit cube, with profile-likelihood intervals."""

import math
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import differential_evolution, minimize

from eps_core.base.arrays import Array
from eps_core.base.intervals import Z95

Point = Array
Cost = Callable[[Point], float]  # minus the log-likelihood

STARTS = 5
_SCREENED = 24  # points for each parameter, of which the best become starts
_CLOSE_ENOUGH = 0.01  # in the root of twice the rise, which is 1.96 at an interval's end
_BETTER = 0.01  # a gain in log-likelihood that is worth a new search
_NEGLIGIBLE = 1e-4
_SCANNED = np.linspace(0, 1, 41)


class Optimum(NamedTuple):
    point: Point
    cost: float


class Interval(NamedTuple):
    low: float
    high: float


def spread(count: int, size: int, first: int = 0) -> Point:
    """Points that fill the cube evenly and are the same every time: Roberts's R sequence."""
    ratio = 2.0
    for _ in range(40):
        ratio = (1 + ratio) ** (1 / (size + 1))
    steps = ratio ** -np.arange(1.0, size + 1)
    return np.asarray((0.5 + np.outer(np.arange(first, first + count), steps)) % 1, float)


def best_point(cost: Cost, start: Sequence[float], stepwise: Sequence[int] = ()) -> Optimum:
    """From `start`, and from the best of an even spread that lie apart from each other."""
    first = np.array(start, float)
    if not len(first):
        return Optimum(first, cost(first))
    starts = [first]
    for point in sorted(spread(_SCREENED * len(first), len(first)), key=cost):
        if len(starts) < STARTS and all(abs(point - other).max() > 0.15 for other in starts[1:]):
            starts.append(point)
    if stepwise:  # its steps shift with the other parameters, so slopes lead to ledges
        cube = [(0, 1)] * len(first)
        starts.append(differential_evolution(cost, cube, maxiter=40, tol=0, polish=False, seed=0).x)
    best = min((_descend(cost, point, stepwise) for point in starts), key=lambda found: found.cost)
    return _settled(cost, best, first)


def with_intervals(
    cost: Cost,
    best: Optimum,
    start: Sequence[float],
    dispersion: float = 1.0,
    stepwise: Sequence[int] = (),
) -> tuple[Optimum, list[Interval]]:
    """95% intervals. Tracing a profile can find a better optimum, and then it all starts again."""
    for tries_left in (2, 1, 0):
        profile = _Profile(cost, best, dispersion, stepwise)
        axes = range(len(best.point))
        intervals = [Interval(profile.end(axis, 0.0), profile.end(axis, 1.0)) for axis in axes]
        if profile.lowest.cost > best.cost - _BETTER or not tries_left:
            break
        best = _settled(
            cost, _descend(cost, profile.lowest.point, stepwise), np.array(start, float)
        )
    return best, intervals


def _descend(cost: Cost, start: Point, stepwise: Sequence[int], fixed: int = -1) -> Optimum:
    """Down the slope, by turns with a scan of each axis that has none."""
    smooth = [axis for axis in range(len(start)) if axis != fixed and axis not in stepwise]
    found = _slide(cost, start, smooth, fixed < 0)
    while True:
        best = found
        for axis, place in product(set(stepwise) - {fixed}, _SCANNED):
            point = best.point.copy()
            point[axis] = place
            if (here := cost(point)) < best.cost - _NEGLIGIBLE:
                best = Optimum(point, here)
        if best is found:
            return found
        found = min(best, _slide(cost, best.point, smooth, fixed < 0), key=lambda each: each.cost)


def _slide(cost: Cost, start: Point, moving: list[int], precisely: bool) -> Optimum:
    if not moving:
        return Optimum(start, cost(start))

    def with_slope(values: Point) -> tuple[float, Point]:
        point = start.copy()
        point[moving] = values
        here, slope = cost(point), np.empty(len(moving))
        for at, axis in enumerate(moving):
            step = 1e-7 if values[at] < 0.5 else -1e-7
            point[axis] += step
            slope[at] = (cost(point) - here) / step
            point[axis] = values[at]
        return here, slope

    options = {"ftol": 1e-10 if precisely else 1e-8, "gtol": 1e-3, "maxfun": 200}
    found: Any = minimize(
        with_slope, start[moving], jac=True, method="L-BFGS-B", bounds=[(0, 1)] * len(moving),
        options=options,
    )  # fmt: skip
    point = start.copy()
    point[moving] = found.x
    return Optimum(point, cost(point))


def _settled(cost: Cost, best: Optimum, start: Point) -> Optimum:
    """A parameter that makes no difference keeps its value. One near a bound is put on it."""
    for axis in range(len(start)):
        moved = [best.point.copy() for _ in range(3)]
        for point, place in zip(moved, (0.0, 1.0, start[axis]), strict=True):
            point[axis] = place
        tried = (Optimum(point, cost(point)) for point in moved)
        fine = [found for found in tried if found.cost < best.cost + _NEGLIGIBLE]
        if len(fine) == 3:
            best = fine[2]
        elif fine and fine[0].point[axis] in (0.0, 1.0):
            best = fine[0]
    return best


class _Profile:
    def __init__(
        self, cost: Cost, best: Optimum, dispersion: float, stepwise: Sequence[int]
    ) -> None:
        self.stepwise = stepwise
        self.cost, self.best, self.lowest, self.dispersion = cost, best, best, dispersion

    def end(self, axis: int, bound: float) -> float:
        """Walk towards a bound until the fit is worse than chance allows, then home in on that."""
        centre = self.best.point[axis]
        inside, outside = (self.best, 0.0), None
        distance, room = 0.04, abs(bound - centre)
        while outside is None:
            if inside[0].point[axis] == bound:
                return bound
            place = bound if distance >= room else centre + math.copysign(distance, bound - centre)
            found = self._at(axis, place, inside[0].point)
            if found[1] >= Z95:
                outside = found
            else:
                inside = found
                distance *= min(max(1.05 * Z95 / max(found[1], 1e-9), 1.3), 3.0)
        for turn in range(20):
            near, far = inside[0].point[axis], outside[0].point[axis]
            share = (Z95 - inside[1]) / (outside[1] - inside[1])
            place = near + (far - near) * (0.5 if turn % 3 == 2 else share)
            found = self._at(axis, place, inside[0].point)
            if abs(found[1] - Z95) < _CLOSE_ENOUGH or abs(far - near) < 1e-6:
                break
            inside, outside = (found, outside) if found[1] < Z95 else (inside, found)
        return float(place)

    def _at(self, axis: int, place: float, near: Point) -> tuple[Optimum, float]:
        start = near.copy()
        start[axis] = place
        # Where a log scale flattens out, the search could not find its way back from the edge.
        eased = np.clip(start, 0.1, 0.95)
        eased[axis] = place
        found = _descend(self.cost, start, self.stepwise, axis)
        if self._rise(found) >= Z95 - _CLOSE_ENOUGH and (eased != start).any():
            again = _descend(self.cost, eased, self.stepwise, axis)
            found = min(found, again, key=lambda other: other.cost)
        if found.cost < self.lowest.cost:
            self.lowest = found
        return found, self._rise(found)

    def _rise(self, found: Optimum) -> float:
        return math.sqrt(2 * max(found.cost - self.best.cost, 0) / self.dispersion)
