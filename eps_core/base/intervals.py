"""95% intervals."""

import math
from bisect import bisect_left, bisect_right
from itertools import accumulate

Z95 = 1.959963984540054


def t95(freedom: int) -> float:
    """Student's t for a two-sided 95% interval."""
    if freedom < 30:
        from scipy.special import stdtrit

        return float(stdtrit(freedom, 0.975))
    # The Cornish-Fisher series is good to 1e-7 here, and spares every run the import of scipy.
    terms = (2.3722712303, 2.8224986157, 2.5558496795, 1.5895340534)
    return Z95 + sum(term / freedom ** (power + 1) for power, term in enumerate(terms))


def likely_counts(share: float, total: int) -> tuple[int, int]:
    """The least and the most successes among `total`, leaving out at most 2.5% at each end."""
    chances = [
        math.comb(total, k) * share**k * (1 - share) ** (total - k) for k in range(total + 1)
    ]
    below = list(accumulate(chances))
    return bisect_right(below, 0.025), bisect_left(below, 0.975)


def wilson(successes: int, total: int) -> tuple[float, float]:
    """Wilson's score interval for a share, which stays sensible at 0 of N and N of N."""
    if total == 0:
        return 0.0, 1.0
    share, z2 = successes / total, Z95**2 / total
    centre = (share + z2 / 2) / (1 + z2)
    half = math.sqrt(z2 * share * (1 - share) + z2**2 / 4) / (1 + z2)
    return (centre - half if successes else 0.0), (centre + half if successes < total else 1.0)
