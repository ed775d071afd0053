"""The chain behind a derived choice, in plain words."""

import math
from itertools import pairwise

from eps_core.base.parameter import number
from eps_core.base.wording import brief, counted, listed, percent
from eps_core.equivalence.models.eps.chains import DIRECT_AT
from eps_core.equivalence.models.stepping import Learner

REMEMBERED = "It has been worked out often enough to be direct, so no chain is needed."


def tell_chain(learner: Learner, sample: int, comparisons: list[int]) -> list[str]:
    """Of the question that the learner has just been asked."""
    chains, names, settings = learner.memory.chains, learner.clips.names, learner.settings
    state = chains.state[0]
    if state["remembered"]:
        direct = (clip for clip in comparisons if chains.practice[sample, clip] >= DIRECT_AT)
        links = [f"{names[sample]}→{names[clip]}" for clip in direct]
        return [f"The direct link {listed(links)} sets the chances, without guessing."]
    strain, load = number(settings["strain"]), float(state["load"])
    if math.isinf(load):
        return ["The strongest links lead elsewhere, so the chain is lost."] * bool(strain)
    chain, notes = _chain(learner, sample, comparisons[0]), []
    if strain:
        notes.append(
            f"The chain {'→'.join(names[clip] for clip in chain)} has "
            f"{listed(_burdens(learner, chain))}. Its load is {brief(load)}, and at a strain of "
            f"{strain:.2g} it is held {percent(math.exp(-strain * load), 0)} of the time; "
            "otherwise the choice is a guess."
        )
    if settings["rehearsal"]:
        done = percent(float(chains.practice[sample, chain[-1]]), 0)
        notes.append(f"{names[sample]}→{names[chain[-1]]} is {done} of the way to being direct.")
    return notes


def _chain(learner: Learner, sample: int, comparison: int) -> list[int]:
    stops, classes = learner.memory.chains.reached[sample], learner.clips.classes
    chain, at = [], comparison // classes
    while at != sample // classes:
        chain.append(int(stops[at]["clip"]))
        at = int(stops[at]["before"])
    return [sample, *reversed(chain)]


def _burdens(learner: Learner, chain: list[int]) -> list[str]:
    chains, clips = learner.memory.chains, learner.clips
    untaught = [(a, b) for a, b in pairwise(chain) if not chains.taught[a, b // clips.classes]]
    rehearsed = sum(chains.practice[link] >= DIRECT_AT for link in untaught)
    known = [clips.names[clip] for clip in chain[1:] if chains.meaningful[clip]]
    bypassed = len(chain) - 1 - int(chains.state[0]["steps"])
    burdens = [counted(len(chain) - 2, "node") + f" ({bypassed} bypassed)" * bool(bypassed)]
    if untaught:
        eased = f" ({rehearsed} well rehearsed)" if rehearsed else ""
        burdens.append(f"{counted(len(untaught), 'link')} against the trained direction{eased}")
    if known and learner.settings["meaning"]:
        burdens.append(f"help from meaningful {listed(known)}")
    return burdens
