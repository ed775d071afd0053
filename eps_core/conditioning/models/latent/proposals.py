"""Where the sampler looks for new latents: templates made from the types of trial."""

import itertools
import math
from statistics import NormalDist

import numpy as np

from eps_core.conditioning.models.latent.kernels.layout import (
    OTHER_LINKED,
    Floats,
    Proposals,
    Trials,
)
from eps_core.conditioning.models.latent.problem import Beliefs, Inference
from eps_core.conditioning.models.latent.tuning import Tuning

_MEMBER_LINKED = (0.95, 0.85)  # for a cause, and for a contrast


def proposals_for(inference: Inference, trials: Trials, tuning: Tuning) -> Proposals:
    beliefs, patterns = inference.beliefs, 1 << trials.stimuli
    seen = sorted(set(trials.pattern.tolist()) - {0}) or [patterns - 1]
    pairs = list(itertools.combinations(seen, 2))
    unions = sorted({a | b for a, b in pairs} - set(seen))
    # About half of the causes are the trial types themselves, however many unions they make.
    causes = seen * max(1, len(unions) // len(seen)) + unions
    contrasts = sorted({a ^ b for a, b in pairs}, key=int.bit_count)[: len(causes)] or seen
    templates = np.array([causes, np.resize(contrasts, len(causes))], np.int64)
    link_chances = [
        _over_each_stimulus(
            np.bincount(family, minlength=patterns) / len(family),
            [[1 - OTHER_LINKED, 1 - member], [OTHER_LINKED, member]],
        )
        for family, member in zip(templates, _MEMBER_LINKED, strict=True)
    ]

    # A cause is about as common as the trials that hold all of its stimuli.
    counts = np.bincount(trials.pattern, trials.counts, minlength=patterns).astype(float)
    holding, floor = _over_each_stimulus(counts, [[1, 1], [0, 1]]), 1 + 0.02 * counts.sum()
    bias = np.log((holding + floor) / (counts.sum() - holding + floor))
    bias_z = np.clip((bias - beliefs.latent_bias) / beliefs.latent_bias_sd, -6, 6)

    weights = (max(2.5 - beliefs.stimulus_bias, 2.5), 3.5, -5.5 if beliefs.inhibitory_share else 2)
    bumps = np.array(
        [[_z_of(beliefs, weight + step) for step in (-1.5, 0, 1.5)] for weight in weights]
    )
    return Proposals(
        moves=tuning.moves,
        link_bonus=tuning.link_bonus,
        causes=0.6 if inference.wide else 1.0,
        offsetting=0.5 if inference.wide else 0.0,
        z_per_weight=float(bumps[0, 2] - bumps[0, 0]) / 3,
        templates=templates,
        member_linked=np.array(_MEMBER_LINKED),
        link_chances=np.array(link_chances),
        bias_z=np.array([bias_z, np.zeros(patterns)]),
        bias_spread=np.array([min(0.6 / beliefs.latent_bias_sd, 2.0), 1.0]),
        bump_z=bumps[:, 1].copy(),
        bump_spread=(bumps[:, 2] - bumps[:, 0]) * 0.7,
        step_range=2 + 0.5 * math.log1p(inference.real_trials / 100),
    )


def _z_of(beliefs: Beliefs, weight: float) -> float:
    """The inverse of the kernels' `weight_odds`."""
    side = beliefs.inhibitory_share if weight < 0 else 1 - beliefs.inhibitory_share
    z = NormalDist().inv_cdf(max(side * math.exp(-abs(weight) / beliefs.weight_scale), 1e-300))
    return z if weight < 0 else -z


def _over_each_stimulus(by_pattern: Floats, matrix: list[list[float]]) -> Floats:
    """out[m] = Σ_t by_pattern[t] Π_j matrix[bit j of m][bit j of t]."""
    for bit in range(len(by_pattern).bit_length() - 1):
        by_pattern = np.einsum("mt,htl->hml", matrix, by_pattern.reshape(-1, 2, 1 << bit)).ravel()
    return by_pattern
