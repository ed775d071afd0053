"""How many participants? The chance that a study finds the difference between two groups.

The simulated participants stand for the population. Yield is compared by Fisher's exact test,
summed over every outcome. Accuracy is compared by Welch's t test, in studies that draw their
participants from the simulated ones, so that ceilings, skew and dropouts all count.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from eps_core.base.jobs import Job, Progress
from eps_core.base.problems import InputError, suggest

if TYPE_CHECKING:
    from pandas import DataFrame

    from eps_core.equivalence.engine.group_results import GroupResults

Pair = tuple[float, float]
YIELD = "yield"
AIM = 0.8
MOST_PER_GROUP = 500
STUDIES = 10_000  # so a chance has a standard error of at most 0.005
CAVEAT = (
    "This holds only as far as the model does. Real people may differ more, or show another "
    "effect, so do not plan a study on it alone."
)


@dataclass(frozen=True, eq=False)
class PowerCurve:
    measure: str  # "yield", or a type of relation
    names: tuple[str, str]
    values: Pair
    gap: Pair  # the 95% interval of the first value less the second
    alpha: float
    table: "DataFrame"  # n, power, low, high; the last two are for the ends of `gap`

    @property
    def needed(self) -> int | None:
        """The n from which the chance stays at the aim. An exact test's curve has teeth."""
        short = self.table["n"][self.table["power"] < AIM]
        n = int(short.max()) + 1 if len(short) else int(self.table["n"].min())
        return n if n <= self.table["n"].max() else None

    @property
    def answer(self) -> str:
        if self.needed is not None:
            return f"{self.needed} per group give an {AIM:.0%} chance of finding the difference."
        n, power = self.table["n"].iloc[-1], self.table["power"].iloc[-1]
        return f"Even {n} per group give only a {power:.0%} chance of finding a difference."

    @property
    def basis(self) -> str:
        test = "Fisher's exact test" if self.measure == YIELD else "Welch's t test"
        (one, other), (first, second) = self.names, self.values
        return (
            f"{measure_name(self.measure)}: {first:.3f} ({one}) against {second:.3f} ({other}). "
            f"{test}, two-sided, at p < {self.alpha:g}."
        )

    @property
    def doubt(self) -> str:
        if not self.gap[0] <= 0 <= self.gap[1]:
            return ""
        return (
            "The simulation itself cannot tell these groups apart, so there may be nothing to "
            "find. Simulate more participants to settle that."
        )


def measure_name(measure: str) -> str:
    words = measure.capitalize().replace("_stage", " under answer key ")
    return words if measure == YIELD else f"Accuracy in {words.lower()}"


def shared_measures(first: "GroupResults", second: "GroupResults") -> list[str]:
    judged = first.formed is not None and second.formed is not None
    return [YIELD] * judged + [kind for kind in first.shares if kind in second.shares]


def power_curve(
    first: "GroupResults",
    second: "GroupResults",
    measure: str = YIELD,
    most: int = 100,
    alpha: float = 0.05,
) -> Job[PowerCurve]:
    """For each n from 2 to `most` per group, counting those who go on to fail training."""
    import pandas as pd

    from eps_core.analysis.comparison import difference_of_shares

    _check(shared_measures(first, second), measure, most, alpha)
    if measure == YIELD and first.formed and second.formed:
        values = first.formed.share, second.formed.share
        one, other = (group.people["formed"].astype(float) for group in (first, second))
        gap = difference_of_shares(other, one, paired=False)[3:]
        chances = _fisher(values, _gaps(values, gap), most, alpha)
    else:
        values, gap = _mean_gap(first, second, measure)
        shares = (first.shares[measure], second.shares[measure])
        shifts = [each - (values[0] - values[1]) for each in _gaps(values, gap)]
        chances = _welch(shares, shifts, most, alpha)
    rows = []
    for n, (power, *others) in enumerate(chances, 2):
        rows.append((n, power, min(power, *others), max(power, *others)))
        yield Progress(n / most, "Working out the chances")
    table = pd.DataFrame(rows, columns=["n", "power", "low", "high"])
    return PowerCurve(measure, (first.name, second.name), values, gap, alpha, table)


def _check(known: list[str], measure: str, most: int, alpha: float) -> None:
    if not 2 <= most <= MOST_PER_GROUP:
        raise InputError(f"A study has from 2 to {MOST_PER_GROUP} participants per group here.")
    if not 0 < alpha < 1:
        raise InputError("The significance level must be between 0 and 1, such as 0.05.")
    if not known:
        raise InputError("These groups share no type of test. Give both a test phase.")
    if measure == YIELD and YIELD not in known:
        raise InputError("Yield needs a test with a criterion in both groups. Add one.")
    if measure not in known:
        raise InputError(
            f'"{measure[:60]}" is not tested in both groups. {suggest(measure, known)}'
        )


def _gaps(values: Pair, gap: Pair) -> list[float]:
    """The simulated difference, then the least and the greatest that it may really be."""
    least = 0.0 if gap[0] <= 0 <= gap[1] else min(gap, key=abs)
    return [values[0] - values[1], least, max(gap, key=abs)]


def _mean_gap(first: "GroupResults", second: "GroupResults", measure: str) -> tuple[Pair, Pair]:
    one, other = (group.score(group.protocol.scores.types[measure]) for group in (first, second))
    for group, estimate in ((first, one), (second, other)):
        if estimate.n < 2:
            raise InputError(
                f"Fewer than two participants of {group.name} reached this test, so their accuracy "
                "is unknown. Compare yield, or make training easier."
            )
    difference, half = one.mean - other.mean, math.hypot(one.ci, other.ci)
    return (one.mean, other.mean), (difference - half, difference + half)


def _fisher(yields: Pair, gaps: list[float], most: int, alpha: float) -> Iterator[list[float]]:
    import numpy as np
    from scipy.special import gammaln, xlog1py, xlogy

    def log_ways(n: int) -> Any:
        k = np.arange(n + 1)
        return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)

    middle = sum(yields) / 2
    firsts = [min(max(middle + gap / 2, gap, 0), 1 + gap, 1) for gap in gaps]
    pairs = np.clip([(p, p - gap) for p, gap in zip(firsts, gaps, strict=True)], 0, 1)[..., None]
    for n in range(2, most + 1):
        k, ways = np.arange(n + 1), log_ways(n)
        total = k[:, None] + k
        # Given their total, the first group's count is hypergeometric and symmetric, so the
        # two-sided p is twice its lower tail.
        by_total = np.zeros((n + 1, 2 * n + 1))
        by_total[k[:, None], total] = np.exp(ways[:, None] + ways - log_ways(2 * n)[total])
        fewer = 2 * by_total.cumsum(axis=0)[k[:, None], total] < alpha * (1 - 1e-9)
        significant = fewer | fewer.T
        counts = np.exp(ways + xlogy(k, pairs) + xlog1py(n - k, -pairs))
        yield [min(1.0, float(np.einsum("a,ab,b->", a, significant, b))) for a, b in counts]


def _welch(
    shares: tuple[Any, Any], shifts: list[float], most: int, alpha: float
) -> Iterator[list[float]]:
    """Every study gains a participant per group at each step, which keeps the curve smooth."""
    import numpy as np
    from scipy.special import stdtrit

    inverses = np.linspace(1e-9, 1, 2001)  # of the degrees of freedom
    critical = stdtrit(1 / inverses, 1 - alpha / 2)
    random = np.random.default_rng(0)
    count, total, squares = np.zeros((3, 2, STUDIES))
    for n in range(1, most + 1):
        drawn = np.array([random.choice(group, STUDIES) for group in shares])
        count += ~np.isnan(drawn)
        total, squares = total + np.nan_to_num(drawn), squares + np.nan_to_num(drawn) ** 2
        if n < 2:
            continue
        with np.errstate(all="ignore"):
            errors = np.maximum(squares - total**2 / count, 1e-12) / (count - 1) / count
            error = errors.sum(axis=0)
            inverse = (errors**2 / (count - 1)).sum(axis=0) / error**2
            bound = np.interp(inverse, inverses, critical) * np.sqrt(error)
            difference = total[0] / count[0] - total[1] / count[1]
        testable = (count >= 2).all(axis=0)
        yield [float((testable & (np.abs(difference + shift) > bound)).mean()) for shift in shifts]
