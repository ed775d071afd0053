"""exp and log for lanes, and arithmetic on probabilities held plainly or as their logs.

Each derivation is written once, with `plus` and `times`. It runs on plain probabilities, and again
with `logs` set if those underflowed.
"""

import math

from eps_core.base.arrays import Array
from eps_core.base.compiled import inlined, kernel
from eps_core.base.lanes import Lanes, exponent, larger, power_of_two

_LN2_HIGH, _LN2_LOW = 6.93147180369123816490e-01, 1.90821492927058770002e-10
_LOG2_E, _ROOT2 = 1 / math.log(2), math.sqrt(2)
_ROUNDER = 1.5 * 2.0**52  # adding it and taking it away rounds to a whole number
_EXP_SERIES = tuple(1 / math.factorial(power) for power in range(13))
_ATANH_SERIES = tuple(2 / power for power in range(21, 0, -2))


@inlined
def exp(x: Lanes) -> Lanes:
    """exp(x) to rounding, for x ≤ 700. Below -700, and for NaN, it gives exp(-700)."""
    bounded = larger(x, -700.0)
    twos = (bounded * _LOG2_E + _ROUNDER) - _ROUNDER
    r = (bounded - twos * _LN2_HIGH) - twos * _LN2_LOW
    # Taylor's series to r¹², in Estrin's order, whose terms do not wait for each other.
    c, r2 = _EXP_SERIES, r * r
    r4 = r2 * r2
    low = (r * c[3] + c[2]) * r2 + (r + 1.0)
    middle = (r * c[7] + c[6]) * r2 + (r * c[5] + c[4])
    high = (r2 * c[12] + (r * c[11] + c[10])) * r2 + (r * c[9] + c[8])
    return ((high * r4 + middle) * r4 + low) * power_of_two(twos)


@inlined
def exponentiate(chances: Array, t: int, width: int, beta: float) -> float:
    """Turn weights h into exp(βh) (Equation 3), scaled against overflow. Returns their sum."""
    top, total = chances[t, 0], 0.0
    for place in range(1, width):
        top = larger(top, chances[t, place])
    for place in range(width):
        below_top = chances[t, place] - top
        weight = 1.0 if below_top == 0 else exp(beta * below_top)
        chances[t, place] = weight
        total += weight
    return total


@kernel
def log(x: Lanes) -> Lanes:
    """log(x) to rounding, for positive x, as 2·atanh((m − 1)/(m + 1)) of its mantissa m."""
    twos = exponent(x * _ROOT2)
    mantissa = x * power_of_two(0.0 - twos)
    ratio = (mantissa - 1.0) / (mantissa + 1.0)
    square = ratio * ratio
    series = square * _ATANH_SERIES[0] + _ATANH_SERIES[1]
    for term in range(2, len(_ATANH_SERIES)):
        series = series * square + _ATANH_SERIES[term]
    return twos * _LN2_HIGH + (series * ratio + twos * _LN2_LOW)


@kernel
def _log_of_sum(a: Lanes, b: Lanes) -> Lanes:
    top = larger(a, b)
    return top + log(1.0 + exp(0.0 - larger(a - b, b - a)))


@inlined
def zero(logs: bool) -> float:
    return -math.inf if logs else 0.0


@inlined
def one(logs: bool) -> float:
    return 0.0 if logs else 1.0


@inlined
def plus(a: Lanes, b: Lanes, logs: bool) -> Lanes:
    return _log_of_sum(a, b) if logs else a + b


@inlined
def times(a: Lanes, b: Lanes, logs: bool) -> Lanes:
    return a + b if logs else a * b


@inlined
def inverse(a: Lanes, logs: bool) -> Lanes:
    """1/a, finite even for zero, so that zero times it stays zero."""
    return 0.0 - larger(a, -1e300) if logs else 1.0 / larger(a, 1e-305)
