"""How probable the model finds a person's choices. Given those, the network is determined."""

import numpy as np

from eps_core.base.arrays import Array
from eps_core.base.parameter import Settings
from eps_core.equivalence.engine.script import Script
from eps_core.equivalence.models.stepping import Learner
from eps_core.equivalence.models.table import model_of, with_defaults

LEAST_PROBABILITY = 1e-300  # so that an impossible choice costs much, but not infinitely much


class Likelihood:
    """Scores one Script under any settings. It keeps scratch space, so use one for each thread."""

    def __init__(self, script: Script) -> None:
        given = script.trials
        self._trials, self._clips = given.afresh(), script.clips
        self._learner: Learner | None = None
        scored = np.flatnonzero(script.is_trial)
        self._chosen = scored * given.shown.shape[1] + given.rows["choice"][scored]

    def chances(self, settings: Settings) -> Array:
        """(steps, comparisons) probabilities, laid out like `script.trials.shown`.

        Column 0 is the chance of a correct choice. The next call overwrites the array.
        """
        kernels = model_of(settings).kernels
        if self._learner is None or self._learner.kernels is not kernels:
            self._learner = Learner(kernels, self._clips, settings)
        self._learner.settings = with_defaults(settings)
        return self._learner.follow(self._trials, afresh=True)

    def log_probabilities(self, settings: Settings) -> Array:
        """Of each choice made, for the steps where `script.is_trial`."""
        chosen = self.chances(settings).ravel()[self._chosen]
        return np.asarray(np.log(np.maximum(chosen, LEAST_PROBABILITY)))

    def __call__(self, settings: Settings) -> float:
        return float(self.log_probabilities(settings).sum())
