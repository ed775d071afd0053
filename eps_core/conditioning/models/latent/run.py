"""One run of the sampler: the arrays that it works on."""

import math
import threading

import numpy as np

from eps_core.base.lanes import WIDTH
from eps_core.conditioning.models.latent.kernels import layout
from eps_core.conditioning.models.latent.kernels.layout import Chains, Prior, Tally, Trials
from eps_core.conditioning.models.latent.kernels.sampler import advance
from eps_core.conditioning.models.latent.problem import Inference
from eps_core.conditioning.models.latent.tuning import proposals_for, tuning_for

_ALLOWANCE = 50_000_000  # work between looks at the stop flag: some hundredths of a second


class Setup:
    """What the runs of one inference share."""

    def __init__(self, inference: Inference) -> None:
        beliefs, blocks = inference.beliefs, inference.blocks
        self.prior = Prior(
            math.log(beliefs.latent_ratio), beliefs.max_latents, beliefs.link_probability,
            beliefs.weight_scale, beliefs.inhibitory_share, beliefs.latent_bias,
            beliefs.latent_bias_sd, math.exp(beliefs.stimulus_bias),
            np.array([block.persistence for block in blocks], float),
        )  # fmt: skip
        patterns = np.array([p for block in blocks for p, _ in block.counts], np.int64)
        self.trials = Trials(
            len(inference.stimuli),
            np.cumsum([0, *(len(block.counts) for block in blocks)], dtype=np.int64),
            patterns,
            np.cumsum([0, *np.bitwise_count(patterns).tolist()], dtype=np.int64),
            np.nonzero(patterns[:, None] >> np.arange(len(inference.stimuli)) & 1)[1].copy(),
            np.array([count for block in blocks for _, count in block.counts], float),
            np.exp(beliefs.stimulus_bias * np.bitwise_count(patterns).astype(float)),
        )
        self.probes = np.array(inference.queries, np.int64)
        tuning = tuning_for(inference)
        self.proposals = proposals_for(inference, self.trials, tuning)
        self.ladder, self.slack, self.patience = tuning.ladder, tuning.slack, tuning.patience


class Run:
    """Starts with no latents on every rung, and goes on a round at a time."""

    def __init__(self, setup: Setup, key: list[int]) -> None:
        self._setup = setup
        self.work = 0
        trials, most, rungs = setup.trials, setup.prior.max_latents, len(setup.ladder)
        blocks, slots = len(trials.first) - 1, 1 + rungs * (most + layout.SPARE_SLOTS)
        columns = trials.stimuli + 1 + np.diff(trials.first).max()
        factors = np.ones((slots, blocks, columns))
        factors[layout.NEVER_ON, :, trials.stimuli :] = 0
        all_off = -trials.stimuli * math.log1p(setup.prior.stimulus_odds)
        uncaused = np.sum(trials.counts * (np.log(trials.by_chance) + all_off))
        self._chains = Chains(
            random=np.random.SeedSequence(key).generate_state(1, np.uint64).astype(np.uint64),
            ladder=setup.ladder,
            slack=setup.slack,
            strain=np.zeros(rungs),
            chain_at=np.arange(rungs, dtype=np.int64),
            size=np.zeros(rungs, np.int64),
            log_likelihood=np.full(rungs, uncaused),
            slots=np.arange(1, slots, dtype=np.int64).reshape(rungs, -1),
            links=np.zeros(slots, np.int64),
            z=np.zeros((slots, trials.stimuli + 1, blocks)),
            factors=factors,
            chosen=np.zeros(max(most, 3), np.int64),
            table=np.ones((1 << max(most - 3, 0), columns)),
            sums=np.zeros(columns),
            lanes=np.zeros((1, WIDTH)),
            path=np.zeros(blocks),
        )

    def round(self, sweeps: int, samples: int, stop: threading.Event | None = None) -> Tally:
        """`sweeps` is even, so that odd and even exchanges keep alternating."""
        setup, most = self._setup, self._setup.prior.max_latents
        tally = Tally(
            predictions=np.zeros(len(setup.probes)),
            sizes=np.zeros(most + 1, np.int64),
            swaps=np.zeros(len(setup.ladder) - 1, np.int64),
            log_likelihood=np.zeros(1),
            sample_sizes=np.zeros(samples, np.int64),
            sample_odds=np.ones((samples, most, setup.trials.stimuli + 1)),
        )
        fixed = (setup.prior, setup.trials, setup.proposals, setup.probes, self._chains, tally)
        sweep = 0
        while sweep < sweeps and not (stop and stop.is_set()):
            sweep, work = advance(*fixed, sweep, sweeps, _ALLOWANCE)
            self.work += work
        return tally
