"""The structures in a posterior, and how its networks respond to cues."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from eps_core.base.arrays import Array
from eps_core.conditioning.models.latent.posterior import Networks, Posterior
from eps_core.conditioning.models.latent.problem import Inference

STRONG = 2.0  # a structure is the set of links whose weights are larger than this


@dataclass(frozen=True, eq=False)
class Structure:
    """A set of signed strong links, whatever the order of the latents."""

    stimuli: tuple[str, ...]
    share: float  # of the posterior
    weights: Array  # [latent, stimulus]: the mean of each strong link, else 0
    biases: Array  # [latent], means
    networks: Networks  # its draws, with the latents in this order and any weak ones after

    def __str__(self) -> str:
        """Such as `[A US] [A B −US]`."""
        latents = (zip(self.stimuli, row, strict=True) for row in self.weights.tolist())
        words = (" ".join("−" * (w < 0) + name for name, w in links if w) for links in latents)
        return " ".join(f"[{word}]" for word in words) or "no causes"


class Response(NamedTuple):
    latents: Array  # the chance that each is active
    stimuli: Array  # the chance of each, were it left open: the prediction


def structures(posterior: Posterior, most: int = 10) -> list[Structure]:
    """The most probable first."""
    weights, biases, shares = posterior.networks
    stimuli = posterior.inference.stimuli
    strong = np.abs(weights) > STRONG
    # A number for each latent's links. Sorting by it puts latents of early stimuli first.
    digits = strong * np.where(weights > 0, 2, 1)
    codes = digits @ 3 ** np.arange(len(stimuli), dtype=np.int64)[::-1]
    order = np.argsort(-codes, axis=1, kind="stable")
    kinds, kind_of = np.unique(np.take_along_axis(codes, order, 1), axis=0, return_inverse=True)
    totals = np.bincount(kind_of.ravel(), shares)
    found = []
    for kind in np.argsort(-totals, kind="stable")[:most]:
        rows = np.flatnonzero(kind_of.ravel() == kind)
        latents, size = (rows[:, None], order[rows]), np.count_nonzero(kinds[kind])
        own = Networks(weights[latents], biases[latents], shares[rows] / totals[kind])
        mean = np.einsum("n,nls->ls", own.shares, (own.weights * strong[latents])[:, :size])
        mean_bias = own.shares @ own.biases[:, :size]
        found.append(Structure(stimuli, float(totals[kind]), mean, mean_bias, own))
    return found


def respond(networks: Networks, inference: Inference, on: Iterable[str]) -> Response:
    """With these stimuli on, other cues off and other reinforcers open: means over networks.

    Each stimulus is predicted from the others alone, as a probe with that target would.
    """
    shown = np.isin(inference.stimuli, list(on))
    held = shown | ~np.isin(inference.stimuli, list(inference.reinforcers))
    size = networks.biases.shape[1]
    states = (np.arange(1 << size)[:, None] >> np.arange(size) & 1).astype(float)
    latents, stimuli = np.zeros(size), np.zeros(len(shown))
    step = max(1, 200_000 // (len(states) * len(shown)))
    for start in range(0, len(networks.shares), step):
        weights, biases, shares = (array[start : start + step] for array in networks)
        drive = inference.beliefs.stimulus_bias + states @ weights  # [network, state, stimulus]
        log_on = -np.logaddexp(0, -drive)
        evidence = (log_on - drive * ~shown) * held
        joint = np.maximum(biases, -1e4) @ states.T + evidence.sum(axis=2)
        latents += shares @ _normalized(joint) @ states
        without_itself = _normalized(joint[:, :, None] - evidence)
        stimuli += shares @ (without_itself * np.exp(log_on)).sum(axis=1)
    return Response(latents, stimuli)


def _normalized(logs: Array) -> Array:
    """Chances over states, which run along axis 1."""
    chances = np.exp(logs - logs.max(axis=1, keepdims=True))
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))
