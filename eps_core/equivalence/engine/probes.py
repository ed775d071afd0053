"""The trials over which `probability` is averaged at the end of an experiment."""

import functools
import itertools
import math
import random
from collections.abc import Sequence

from eps_core.equivalence.models.trials import Probe

MOST_FOIL_SETS = 32


def probes_of_pair(
    sample: int, answer: int, pool: Sequence[int], foils: int, seed: int
) -> list[Probe]:
    """The pair with each of its foil sets: all of them up to 32, otherwise 32 seeded ones."""
    return [
        (sample, answer, *(pool[place] for place in places))
        for places in _foil_sets(len(pool), foils, seed)
    ]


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
