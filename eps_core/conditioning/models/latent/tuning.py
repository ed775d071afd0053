"""The ladder and the mix of moves. They change how fast the sampler mixes, not its target."""

import math
from typing import NamedTuple

import numpy as np

from eps_core.conditioning.models.latent.kernels.layout import Floats
from eps_core.conditioning.models.latent.problem import Inference

_MANY_TYPES = 6
_HOTTEST_TRIALS = 25  # the hottest rung weighs the data as about this many trials
_FEWEST_RUNGS, _MOST_RUNGS = 6, 32


class Tuning(NamedTuple):
    """All but the last field go to `Chains` and `Proposals`."""

    ladder: Floats
    slack: Floats
    moves: tuple[float, float, float, float]
    link_bonus: float
    patience: int = 1  # multiplies the fewest sweeps after which runs that agree may stop


def tuning_for(inference: Inference) -> Tuning:
    types = len({pattern for block in inference.blocks for pattern, _ in block.counts} - {0})
    trials = max(inference.real_trials, 1)
    if inference.wide and types >= _MANY_TYPES:
        # Such networks have too many links to be proposed whole, and hot rungs would shed them.
        # So links are kept cheap there, and structures change a link at a time. That is slow:
        # young runs often agree only because none has yet found the larger structures.
        ladder = _ladder(min(0.3, _HOTTEST_TRIALS / trials), 1.2)
        return Tuning(ladder, 1 - ladder, (0.05, 0.12, 0.5, 0.88), 2.0, patience=3)
    # With more types of trial, too little of each is left on a very hot rung to be of any use.
    coolest = min(0.4, max(0.2, 0.045 * types))
    ladder = _ladder(min(coolest, max(_HOTTEST_TRIALS, 4 * types) / trials), 1.3)
    return Tuning(ladder, (1 - ladder**0.75) * inference.wide, (0.06, 0.36, 0.56, 0.86), 0.0)


def _ladder(hottest: float, ratio: float) -> Floats:
    """Geometric, from 1 down to where so little of the data is left that structures come and go."""
    rungs = 1 + math.ceil(-math.log(hottest) / math.log(ratio))
    return np.geomspace(1, hottest, min(max(rungs, _FEWEST_RUNGS), _MOST_RUNGS))
