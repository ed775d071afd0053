"""Reversible-jump MCMC with exchange moves.

The chain on a rung targets prior × L^β × exp(slack × strain). The last factor widens the prior on
weights as the data fade; without it, hot rungs hold only the smallest networks, and runs miss
whole modes. On the first rung β is 1 and slack is 0, which is the posterior itself.
"""

import math

from eps_core.base.arrays import Array
from eps_core.base.compiled import entry, inlined, short_loops
from eps_core.conditioning.models.latent.kernels import layout, moves, network
from eps_core.conditioning.models.latent.kernels.draws import below, uniform
from eps_core.conditioning.models.latent.kernels.layout import (
    Chains,
    Prior,
    Proposals,
    Tally,
    Trials,
)

_WORK_OF_A_MOVE = 400  # a unit of work is about a nanosecond
# How many latents a template move takes out and puts in. Each has its reverse among them.
_EXCHANGES = ((0, 1), (1, 0), (1, 1), (1, 2), (2, 1), (2, 2))


@inlined
def _move(prior: Prior, trials: Trials, proposals: Proposals, chains: Chains, rung: int) -> int:
    """Propose one change, and accept it with chance min(1, ratio × (L'/L)^β). Returns its work."""
    short_loops()
    random, chain = chains.random, chains.chain_at[rung]
    slots, size = chains.slots[chain], chains.size[chain]
    kind, anchor = uniform(random), below(random, len(chains.path))
    from_prior, from_template, toggle, weight = proposals.moves
    removed, added = 1, 1
    if kind < from_template:
        removed, added = _EXCHANGES[below(random, 2 if kind < from_prior else len(_EXCHANGES))]
    kept = size - removed
    if kept < 0 or kept + added > prior.max_latents:
        return 0
    for index in range(removed):
        moves.swap(slots, below(random, size - index), size - 1 - index)

    if kind < from_template:
        ratio, templated = (added - removed) * prior.log_latent_ratio, kind >= from_prior
        for place in range(size, size + added):
            moves.draw_latent(prior, trials, proposals, chains, slots[place], anchor, templated)
        for place in range(kept, size + added if templated else kept):
            slot = slots[place]
            term = moves.log_prior_over_template(prior, trials, proposals, chains, slot, anchor)
            ratio += term if place >= size else -term
    else:
        slot = slots[size]
        moves.copy_latent(trials, chains, slots[kept], slot)
        if kind < toggle:
            ratio = moves.toggle_link(prior, trials, proposals, chains, slot, anchor)
        else:
            ratio = moves.nudge(prior, trials, proposals, chains, slot, anchor, kind >= weight)
    if ratio == moves.IMPOSSIBLE:
        return 0
    if kept and kind < weight and uniform(random) < proposals.offsetting:
        ratio += moves.offset(prior, trials, proposals, chains, slots, kept, size, added, anchor)
        kept, added = kept - 1, added + 1

    strain = 0.0
    for place in range(kept, size + added):
        term = moves.latent_strain(trials, proposals, chains, slots[place])
        strain += term if place >= size else -term
    ratio += chains.slack[rung] * strain
    for place in range(kept):
        chains.chosen[place] = slots[place]
    for index in range(added):
        network.refresh_products(trials, chains, slots[size + index])
        chains.chosen[kept + index] = slots[size + index]
    proposed = network.log_likelihood(prior, trials, chains, kept + added)
    ratio += chains.ladder[rung] * (proposed - chains.log_likelihood[chain])
    if ratio >= 0 or (ratio > -37 and uniform(random) < math.exp(ratio)):  # e^−37 is below any draw
        for index in range(added):
            moves.swap(slots, kept + index, size + index)
        chains.size[chain], chains.log_likelihood[chain] = kept + added, proposed
        chains.strain[chain] += strain
    columns = trials.stimuli * len(chains.path) + len(trials.counts)
    return int(columns * (1 << max(kept + added, 3)) // 2 + _WORK_OF_A_MOVE * len(chains.path))


@inlined
def _exchange(chains: Chains, tally: Tally, sweep: int) -> None:
    """Neighbors swap with ratio (L_b/L_a)^(β_a − β_b), and its like for the strain.

    Even and odd pairs take turns.
    """
    short_loops()
    scores, strain, at = chains.log_likelihood, chains.strain, chains.chain_at
    for rung in range(sweep % 2, len(at) - 1, 2):
        cold, hot = at[rung], at[rung + 1]
        ratio = (chains.ladder[rung] - chains.ladder[rung + 1]) * (scores[hot] - scores[cold])
        ratio += (chains.slack[rung] - chains.slack[rung + 1]) * (strain[hot] - strain[cold])
        if math.log(uniform(chains.random)) < ratio:
            moves.swap(at, rung, rung + 1)
            tally.swaps[rung] += 1


@inlined
def _record(prior: Prior, trials: Trials, probes: Array, chains: Chains, tally: Tally,
            sample: int) -> int:  # fmt: skip
    """Add the network at β = 1 to the tally, predicting from its last block. Returns its work."""
    short_loops()
    chain, last = chains.chain_at[0], len(chains.path) - 1
    size = chains.size[chain]
    tally.sizes[size] += 1
    tally.log_likelihood[0] += chains.log_likelihood[chain]
    tally.sample_sizes[sample] = size
    for latent in range(size):
        slot = chains.chosen[latent] = chains.slots[chain, latent]
        for column in range(trials.stimuli + 1):
            tally.sample_odds[sample, latent, column] = chains.factors[slot, last, column]
    for probe in range(len(probes)):
        on, off, target = probes[probe, 0], probes[probe, 1], probes[probe, 2]  # a `Query`
        present = network.chance_of(prior, trials, chains, size, last, on | target, off)
        absent = network.chance_of(prior, trials, chains, size, last, on, off | target)
        tally.predictions[probe] += present / max(present + absent, 1e-320)
    return int(len(probes) * trials.stimuli * (3 + size) << max(size - 3, 1))


@entry
def advance(prior: Prior, trials: Trials, proposals: Proposals, probes: Array, chains: Chains,
            tally: Tally, sweep: int, sweeps: int, allowance: int) -> tuple[int, int]:  # fmt: skip
    """Go on with a round of `sweeps` until it ends or the allowance of work is spent.

    Returns the next sweep and the work done. How a round is cut up does not change its draws.
    """
    short_loops()
    work = 0
    while sweep < sweeps and work < allowance:
        for rung in range(len(chains.ladder)):
            for _ in range(layout.MOVES_PER_SWEEP):
                work += _move(prior, trials, proposals, chains, rung)
        _exchange(chains, tally, sweep)
        sample = sweep * len(tally.sample_sizes) // sweeps
        work += _record(prior, trials, probes, chains, tally, sample)
        sweep += 1
    return sweep, work
