"""What the runs of one inference have found. Their spread is its error."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from eps_core.base.arrays import Array
from eps_core.conditioning.models.latent.problem import Inference

DISAGREEMENT = 0.05  # runs further apart than this have not converged
_AT_CAP = 0.01  # the share of samples with the most latents allowed, above which the cap matters
# Student's t at 97.5%, by degrees of freedom from 1. Past the table, the last value serves.
# `intervals.t95` would load scipy, and so hold up the first estimate.
_T95 = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228, 2.201, 2.179, 2.160,
        2.145, 2.131, 2.120, 2.110, 2.101, 2.093, 2.086)  # fmt: skip


class Networks(NamedTuple):
    """Weighted draws from the posterior. Rows past a network's size are latents never on."""

    weights: Array  # [network, latent, stimulus]; 0 where there is no link
    biases: Array  # [network, latent]; −inf past its size
    shares: Array  # [network], summing to 1


class Round(NamedTuple):
    """One stretch of sweeps of every run."""

    sweeps: int
    predictions: Array  # [run, probe], means
    log_likelihood: Array  # [run], means
    sizes: Array  # [k], shares
    swap_rates: Array  # [rung]
    sample_sizes: Array  # [sample]; emptied once the round counts as burn-in
    sample_odds: Array  # [sample, latent, column]: exp(w), then exp(c)


@dataclass(frozen=True, eq=False)
class Posterior:
    inference: Inference
    ladder: Array
    rounds: tuple[Round, ...]
    burn_in: int  # rounds that are left out
    finished: bool = False

    @property
    def kept(self) -> tuple[Round, ...]:
        return self.rounds[self.burn_in :]

    @property
    def sweeps(self) -> int:
        """Of each run, burn-in included."""
        return sum(stretch.sweeps for stretch in self.rounds)

    def _mean(self, by_round: Sequence[Array]) -> Array:
        sweeps = [stretch.sweeps for stretch in self.kept]
        return np.asarray(np.average(by_round, axis=0, weights=sweeps))

    @cached_property
    def by_run(self) -> Array:
        """[run, probe]"""
        return self._mean([stretch.predictions for stretch in self.kept])

    @property
    def values(self) -> Array:
        return np.asarray(self.by_run.mean(axis=0))

    @property
    def errors(self) -> Array:
        """The Monte Carlo standard error of each value, from the spread of the runs."""
        return np.asarray(self.by_run.std(axis=0, ddof=1) / math.sqrt(len(self.by_run)))

    @property
    def ci(self) -> Array:
        return self.errors * _T95[min(len(self.by_run) - 1, len(_T95)) - 1]

    @property
    def spread(self) -> Array:
        """For each probe, how far apart the highest and lowest runs are."""
        return np.asarray(np.ptp(self.by_run, axis=0))

    @property
    def errors_within(self) -> Array:
        """A second estimate, from how rounds differ. A few runs can agree by chance."""
        sweeps = np.array([stretch.sweeps for stretch in self.kept], float)
        means = np.array([stretch.predictions for stretch in self.kept])
        squares = np.einsum("r,rnp->p", sweeps, (means - self.values) ** 2)
        batches = means.shape[0] * means.shape[1]
        return np.asarray(np.sqrt(squares / (batches - 1) / (sweeps.sum() * means.shape[1])))

    @property
    def sizes(self) -> Array:
        """P(k), from k = 0 to the cap."""
        return self._mean([stretch.sizes for stretch in self.kept])

    @property
    def reaches_cap(self) -> bool:
        return bool(self.sizes[-1] > _AT_CAP)

    @property
    def swap_rates(self) -> Array:
        return self._mean([stretch.swap_rates for stretch in self.kept])

    @cached_property
    def networks(self) -> Networks:
        sizes = np.concatenate([stretch.sample_sizes for stretch in self.kept])
        logs = np.log(np.concatenate([stretch.sample_odds for stretch in self.kept]))
        logs = logs[:, : max(1, sizes.max())]
        real = np.arange(logs.shape[1]) < sizes[:, None]
        shares = np.concatenate([np.full(len(r.sample_sizes), r.sweeps) for r in self.kept])
        weights = logs[:, :, :-1] * real[:, :, None]
        biases = np.where(real, logs[:, :, -1], -np.inf)
        return Networks(weights, biases, shares / shares.sum())
