"""Random numbers, and the prior as a transform of standard normal paths."""

import math

import numpy as np

from eps_core.base.arrays import Array
from eps_core.base.compiled import inlined, kernel, short_loops
from eps_core.base.streams import STRIDE, scramble
from eps_core.conditioning.models.latent.kernels.layout import Prior

_LARGEST_WEIGHT = 80.0  # far past saturation; keeps a product over 8 latents finite


@inlined
def uniform(random: Array) -> float:
    """On the open interval (0, 1), so that its log is finite."""
    random[0] += STRIDE
    return (float(np.int64(scramble(random[0]) >> np.uint64(12))) + 0.5) * 2.0**-52


@inlined
def below(random: Array, limit: int) -> int:
    return int(uniform(random) * limit)


@kernel
def normal(random: Array) -> float:
    """Marsaglia's polar method."""
    while True:
        x, y = 2 * uniform(random) - 1, 2 * uniform(random) - 1
        square = x * x + y * y
        if square < 1:
            return x * math.sqrt(-2 * math.log(square) / square)


@inlined
def over_prior(z: float, centre: float, spread: float) -> float:
    """A normal density at z, relative to the standard normal."""
    return math.exp(0.5 * (z * z - ((z - centre) / spread) ** 2)) / spread


@inlined
def weight_odds(prior: Prior, z: float) -> float:
    """exp(w) for w = F⁻¹(Φ(z)), F being the two-sided exponential prior."""
    tail = max(0.5 * math.erfc(abs(z) * math.sqrt(0.5)), 1e-300)
    lower, upper = (tail, 1 - tail) if z < 0 else (1 - tail, tail)
    share = prior.inhibitory_share
    weight = prior.weight_scale * math.log(lower / share if lower < share else (1 - share) / upper)
    return math.exp(min(max(weight, -_LARGEST_WEIGHT), _LARGEST_WEIGHT))


@inlined
def bias_odds(prior: Prior, z: float) -> float:
    return math.exp(prior.latent_bias + prior.latent_bias_sd * z)


@inlined
def grow_path(random: Array, persistence: Array, path: Array, anchor: int, z: float) -> None:
    """Fill a path outwards from one block: z' = ρ z + √(1 − ρ²) ε, which is reversible."""
    short_loops()
    path[anchor] = z
    for block in range(anchor + 1, len(path)):
        rho = persistence[block]
        path[block] = rho * path[block - 1] + math.sqrt(1 - rho * rho) * normal(random)
    for block in range(anchor, 0, -1):
        rho = persistence[block]
        path[block - 1] = rho * path[block] + math.sqrt(1 - rho * rho) * normal(random)
