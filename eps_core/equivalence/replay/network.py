"""A memory network at one moment, for one participant or as the mean of a group."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eps_core.base.arrays import Array
from eps_core.equivalence.models.display import Weight
from eps_core.equivalence.stimuli import Clips


@dataclass(frozen=True, eq=False)
class Network:
    """Matrices run from source clip to target clip, in the order of `clips.names`."""

    clips: Clips
    kind: Weight
    weights: Array  # NaN where there is no link
    p: Array  # each link's share of all of its clip's links; 0 where there is no link
    trained: Array  # bool: taught in this direction
    met: Array  # bool, for each clip
    participants: int = 1

    @cached_property
    def link_kinds(self) -> Array:
        """Of each link there is or might be: "trained", "symmetry" or "derived"."""
        return np.select([self.trained, self.trained.T], ["trained", "symmetry"], "derived")
