"""The arrays that the sampler works on.

Every weight and every latent bias is a path z over blocks, whose prior is standard normal in each
block. The static model has one block. A latent lives in a slot: columns 0 to S − 1 are its links
to the S stimuli, and column S is its bias.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

MOVES_PER_SWEEP = 20
SPARE_SLOTS = 3  # a move proposes at most two new latents, and adjusts one more
# A cause turns the stimuli of some trials on. A contrast is too weak for that: it tips a shared
# cause towards one trial type or another, with links of both signs to where they differ.
CAUSE, CONTRAST = 0, 1
STRONG, RAISING, LOWERING = 0, 1, 2
OTHER_LINKED = 0.03  # the chance of a link outside the template
NEVER_ON = 0  # the slot of a latent with odds 0, which pads a network of fewer than three


class Prior(NamedTuple):
    log_latent_ratio: float
    max_latents: int
    link_probability: float
    weight_scale: float
    inhibitory_share: float
    latent_bias: float
    latent_bias_sd: float
    stimulus_odds: float  # exp(b)
    persistence: Floats  # [block]: the correlation of z with that of the block before


class Trials(NamedTuple):
    stimuli: int
    first: Integers  # [block + 1]: where each block's types of trial start
    pattern: Integers  # [type]: a bit for each stimulus that is on
    first_member: Integers  # [type + 1]: where each type starts in `members`
    members: Integers  # the stimuli that are on, type after type
    counts: Floats  # [type]
    by_chance: Floats  # [type]: exp(b) to the power of the number of stimuli on


class Proposals(NamedTuple):
    """Where to look for new latents. These change how fast the sampler mixes, not its target."""

    # Moves from the prior, from templates, of a link, of a weight, and then of a bias each take
    # the stretch of (0, 1) up to their number.
    moves: tuple[float, float, float, float]
    link_bonus: float  # see `latent_strain`
    causes: float  # the share of template latents that are causes, not contrasts
    offsetting: float  # the share of moves that another latent offsets
    z_per_weight: float  # the slope of z at a strong weight
    # The first axis is the family: CAUSE or CONTRAST.
    templates: Integers  # [family, draw]: patterns
    member_linked: Floats  # [family]: the chance of a link to a template's member
    link_chances: Floats  # [family, pattern]: h of a latent's set of links
    bias_z: Floats  # [family, pattern]: the centre of h for its bias
    bias_spread: Floats  # [family]
    # Weights are drawn from normal bumps in z: STRONG, RAISING or LOWERING.
    bump_z: Floats
    bump_spread: Floats
    step_range: float  # random-walk steps span this many factors of e


class Chains(NamedTuple):
    """One run: a chain for each rung of the ladder."""

    random: NDArray[np.uint64]  # [1]
    ladder: Floats  # [rung]: β, from 1 downwards
    slack: Floats  # [rung]: how far the prior on weights is widened; 0 on the first rung
    chain_at: Integers  # [rung]
    size: Integers  # [chain]: k
    log_likelihood: Floats  # [chain]
    strain: Floats  # [chain]: the sum of `latent_strain`
    slots: Integers  # [chain, place]: the first k are its latents, the rest spare
    links: Integers  # [slot]: a bit for each linked stimulus
    z: Floats  # [slot, column, block]
    factors: Floats  # [slot, block, column]: exp(w), exp(c), then a product for each type
    chosen: Integers  # scratch: the slots of the network being scored
    table: Floats  # scratch: [state of the latents after the third, column]
    sums: Floats  # scratch: [type in a block]
    lanes: Floats  # scratch: [1, lane]
    path: Floats  # scratch: [block]


class Probes(NamedTuple):
    on: Integers  # [probe]: a bit for each stimulus held on
    off: Integers
    target: Integers  # one bit


class Tally(NamedTuple):
    """What one round of sweeps saw at β = 1."""

    predictions: Floats  # [probe], summed over sweeps
    sizes: Integers  # [k]
    swaps: Integers  # [rung]: accepted with the next rung
    log_likelihood: Floats  # [1], summed
    sample_sizes: Integers  # [sample]
    sample_odds: Floats  # [sample, latent, column], in the last block
