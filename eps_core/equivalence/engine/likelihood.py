"""How probable the model finds a person's choices. Given those, the network is determined."""

from collections.abc import Mapping

import numpy as np

from eps_core.base.parameter import Value
from eps_core.equivalence.engine.buffers import new_memory, new_work
from eps_core.equivalence.engine.kernels.layout import Array, Trials
from eps_core.equivalence.engine.kernels.step import follow
from eps_core.equivalence.engine.rows import model_rows
from eps_core.equivalence.engine.script import Script
from eps_core.equivalence.models.parameters import with_defaults

LEAST_PROBABILITY = 1e-300  # so that an impossible choice costs much, but not infinitely much


class Likelihood:
    """Scores one Script under any settings. It keeps scratch space, so use one for each thread."""

    def __init__(self, script: Script) -> None:
        given = script.trials
        self._trials = Trials(given.rows.copy(), given.shown, np.zeros_like(given.chances))
        self._memory, self._work = new_memory(script.clips), new_work(script.clips)
        scored = np.flatnonzero(script.is_trial)
        self._chosen = scored * given.shown.shape[1] + given.rows["choice"][scored]

    def chances(self, settings: Mapping[str, Value]) -> Array:
        """(steps, comparisons) probabilities, laid out like `script.trials.shown`.

        Column 0 is the chance of a correct choice. The next call overwrites the array.
        """
        follow(self._memory, self._work, model_rows(with_defaults(settings)), self._trials, True)
        return self._trials.chances

    def log_probabilities(self, settings: Mapping[str, Value]) -> Array:
        """Of each choice made, for the steps where `script.is_trial`."""
        chosen = self.chances(settings).ravel()[self._chosen]
        return np.asarray(np.log(np.maximum(chosen, LEAST_PROBABILITY)))

    def __call__(self, settings: Mapping[str, Value]) -> float:
        return float(self.log_probabilities(settings).sum())
