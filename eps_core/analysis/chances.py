"""The chance of a significant difference between two groups, for each n from 2 up.

Yield is compared by Fisher's exact test, summed over every outcome. Accuracy is compared by
Welch's t test, in studies that draw their participants from the simulated ones, so that ceilings,
skew and dropouts all count. Each n gives a chance for each of several supposed differences.
"""

from collections.abc import Iterator
from typing import Any

Pair = tuple[float, float]
STUDIES = 10_000  # so a chance has a standard error of at most 0.005


def fisher(yields: Pair, gaps: list[float], most: int, alpha: float) -> Iterator[list[float]]:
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


def welch(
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
