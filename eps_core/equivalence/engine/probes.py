"""The trials over which `probability` is averaged at the end of an experiment."""

import functools
import itertools
import math
import random
from collections.abc import Iterable, Sequence

import numpy as np

from eps_core.equivalence.engine.buffers import new_trials
from eps_core.equivalence.engine.kernels.layout import PROBE, Trials

MOST_FOIL_SETS = 32
Probe = tuple[int, ...]  # clips: the sample, the answer, then the foils


def probes_of_pair(
    sample: int, answer: int, pool: Sequence[int], foils: int, seed: int
) -> list[Probe]:
    """The pair with each of its foil sets: all of them up to 32, otherwise 32 seeded ones."""
    return [
        (sample, answer, *(pool[place] for place in places))
        for places in _foil_sets(len(pool), foils, seed)
    ]


def as_trials(probes: Iterable[Probe], kind: int = PROBE) -> Trials:
    listed = list(probes)
    width = max((len(probe) for probe in listed), default=2) - 1
    trials = new_trials(len(listed), width)
    if listed:
        table = np.array([probe + (0,) * (width + 1 - len(probe)) for probe in listed])
        trials.rows["sample"], trials.shown[:] = table[:, 0], table[:, 1:]
        trials.rows["width"] = [len(probe) - 1 for probe in listed]
        trials.rows["kind"], trials.rows["luck"] = kind, -1
    return trials


@functools.lru_cache(maxsize=256)
def _foil_sets(pool: int, foils: int, seed: int) -> list[tuple[int, ...]]:
    if math.comb(pool, foils) <= MOST_FOIL_SETS:
        return list(itertools.combinations(range(pool), foils))
    # Only `random()` is promised to stay the same across Python versions.
    draw = random.Random(seed).random
    chosen: set[tuple[int, ...]] = set()
    while len(chosen) < MOST_FOIL_SETS:
        chosen.add(tuple(sorted(sorted(range(pool), key=lambda _: draw())[:foils])))
    return sorted(chosen)
