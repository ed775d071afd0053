"""The sigmoid belief network, summed exactly over the 2^k states of its latents.

P(x_i = 1) = σ(c_i) and P(y_j = 1 | x) = σ(b + Σ_i w_ij x_i). Tables over states are filled by
doubling, from cached exponentials. Indices are unsigned on hot paths, which spares a sign test.
"""

import math

import numpy as np
from numpy import uint64

from eps_core.base.compiled import inlined, kernel, short_loops
from eps_core.base.lanes import WIDTH, Lanes, everywhere, get, if_equal, put
from eps_core.conditioning.models.latent.kernels.layout import NEVER_ON, Chains, Prior, Trials

_IN_LANES = WIDTH.bit_length() - 1  # a lane for each state of this many latents
_IS_ON = (np.arange(WIDTH) >> np.arange(_IN_LANES)[:, None] & 1).astype(float)  # [latent, lane]


@inlined
def refresh_products(trials: Trials, chains: Chains, slot: int) -> None:
    """For each type of trial, what this latent multiplies P(x) P(y | x) by, before normalizing."""
    short_loops()
    stimuli = trials.stimuli
    for block in range(len(trials.first) - 1):
        row, first = chains.factors[slot, block], trials.first[block]
        for index in range(trials.first[block + 1] - first):
            product, kind = row[uint64(stimuli)], uint64(first + index)
            for member in range(trials.first_member[kind], trials.first_member[kind + uint64(1)]):
                product *= row[uint64(trials.members[uint64(member)])]
            row[uint64(stimuli + 1 + index)] = product


@inlined
def _eight_states(trials: Trials, chains: Chains, block: int, row: int,
                  types: int) -> float:  # fmt: skip
    """Add to each type's sum the 8 states of the first three latents, the others being as in `row`.

    Returns the denominators' sum, which shows an overflow.
    """
    short_loops()
    table, stimuli = chains.table, trials.stimuli
    first, second, third = (
        chains.factors[uint64(chains.chosen[0]), uint64(block)],
        chains.factors[uint64(chains.chosen[1]), uint64(block)],
        chains.factors[uint64(chains.chosen[2]), uint64(block)],
    )
    # d0 to d7 are Π_j (1 + exp(b + Σ_i w_ij x_i)), with the bits of their number as x.
    d0 = d1 = d2 = d3 = d4 = d5 = d6 = d7 = 1.0
    for stimulus in range(stimuli):
        column = uint64(stimulus)
        e0, a, b, c = table[uint64(row), column], first[column], second[column], third[column]
        e1, e2 = e0 * a, e0 * b
        e3 = e1 * b
        d0, d1, d2, d3 = d0 * (1 + e0), d1 * (1 + e1), d2 * (1 + e2), d3 * (1 + e3)
        d4, d5 = d4 * (1 + e0 * c), d5 * (1 + e1 * c)
        d6, d7 = d6 * (1 + e2 * c), d7 * (1 + e3 * c)
    r0, r1, r2, r3, r4, r5, r6, r7 = 1 / d0, 1 / d1, 1 / d2, 1 / d3, 1 / d4, 1 / d5, 1 / d6, 1 / d7
    for index in range(types):
        column = uint64(stimuli + 1 + index)
        a, b, c = first[column], second[column], third[column]
        inner = r0 + a * r1 + b * (r2 + a * r3) + c * (r4 + a * r5 + b * (r6 + a * r7))
        chains.sums[uint64(index)] += table[uint64(row), column] * inner
    return float(d0 + d1 + d2 + d3 + d4 + d5 + d6 + d7)


@inlined
def log_likelihood(prior: Prior, trials: Trials, chains: Chains, size: int) -> float:
    """Σ_types count · log Σ_x P(x) P(y | x), for the first `size` chosen latents."""
    short_loops()
    stimuli, table, factors, chosen = trials.stimuli, chains.table, chains.factors, chains.chosen
    for latent in range(size, 3):
        chosen[latent] = NEVER_ON
    total = 0.0
    for block in range(len(trials.first) - 1):
        first = trials.first[block]
        types = trials.first[block + 1] - first
        for stimulus in range(stimuli):
            table[0, uint64(stimulus)] = prior.stimulus_odds
        for index in range(types):
            table[0, uint64(stimuli + 1 + index)] = trials.by_chance[uint64(first + index)]
            chains.sums[uint64(index)] = 0.0
        normalizer, rows = 1.0, 1
        for latent in range(size):
            own = factors[uint64(chosen[latent]), uint64(block)]
            normalizer *= 1 + own[uint64(stimuli)]
            if latent >= 3:
                for row in range(rows):
                    for column in range(uint64(stimuli + 1 + types)):
                        table[uint64(rows + row), column] = table[uint64(row), column] * own[column]
                rows *= 2
        denominators = 0.0
        for row in range(rows):
            denominators += _eight_states(trials, chains, block, row, types)
        for index in range(types):
            chance = chains.sums[uint64(index)] / normalizer
            if not (denominators < 1e280 and chance <= 2):  # a product overflowed
                on = trials.pattern[first + index]
                chance = chance_of(prior, trials, chains, size, block, on, ~on)
            total += trials.counts[uint64(first + index)] * math.log(chance)
    return total


@inlined
def _odds_by_state(chains: Chains, size: int, block: int, column: int, row: int) -> Lanes:
    """Π_i factor_i^x_i, where the bits of row × 16 + lane are x."""
    short_loops()
    odds = everywhere(1.0)
    for latent in range(size):
        factor = chains.factors[uint64(chains.chosen[latent]), uint64(block), uint64(column)]
        if latent < _IN_LANES:
            odds = if_equal(get(_IS_ON, latent), 1.0, odds * factor, odds)
        elif row >> (latent - _IN_LANES) & 1:
            odds = odds * factor
    return odds


@kernel
def chance_of(
    prior: Prior, trials: Trials, chains: Chains, size: int, block: int, on: int, off: int
) -> float:
    """P(these stimuli on, those off), with the others summed out. Slower, but cannot overflow."""
    short_loops()
    sums, stimuli = everywhere(0.0), trials.stimuli
    for row in range(1 << max(size - _IN_LANES, 0)):
        chance = _odds_by_state(chains, size, block, stimuli, row)
        for stimulus in range(stimuli):
            if (on | off) >> stimulus & 1:
                odds = prior.stimulus_odds * _odds_by_state(chains, size, block, stimulus, row)
                share = 1.0 / (1.0 + odds)
                chance = chance * (odds * share if on >> stimulus & 1 else share)
        sums = sums + chance
    put(chains.lanes, 0, sums)
    total = 0.0
    for lane in range(min(1 << size, WIDTH)):
        total += chains.lanes[0, lane]
    for latent in range(size):
        total /= 1 + chains.factors[chains.chosen[latent], block, stimuli]
    return total
