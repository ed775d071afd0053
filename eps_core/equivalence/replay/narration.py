"""A trial in plain words, around the model's own account of it."""

import numpy as np

from eps_core.base.wording import brief, counted, listed
from eps_core.equivalence.design.experiment import Stimuli
from eps_core.equivalence.design.relations import classify
from eps_core.equivalence.design.wording import class_label
from eps_core.equivalence.replay.network import Network
from eps_core.equivalence.step import Step
from eps_core.equivalence.stimuli import Relation, Stimulus


def stimulus_meaning(name: str, stimuli: Stimuli) -> str:
    """The user's labels, such as "picture, dog"."""
    letter, number = Stimulus.parse(name)
    return ", ".join(filter(None, [stimuli.sets.get(letter), class_label(number, stimuli)]))


def relation_text(sample: str, comparison: str, network: Network) -> str:
    """Such as "GA is equivalence across 5 nodes", by what has been trained so far."""
    sets, classes = network.clips.sets, network.clips.classes
    taught = network.trained.reshape(len(sets), classes, len(sets), classes).any(axis=(1, 3))
    relation = Relation(Stimulus.parse(sample).letter, Stimulus.parse(comparison).letter)
    trained = frozenset(Relation(sets[a], sets[b]) for a, b in np.argwhere(taught))
    kinship = classify(relation, trained)
    if kinship.nodes:
        nodes = counted(kinship.nodes, "node")
        return f"{relation} was never trained: it is {kinship.type} across {nodes}."
    return {
        "baseline": f"{relation} is a trained relation.",
        "symmetry": f"{relation} is symmetry: only {relation.reversed} was trained.",
        "unrelated": f"No training connects {' with '.join(relation)}.",
    }[kinship.type]


def situation(step: Step, network: Network, method: str) -> str:
    if step.kind == "delay":
        return f"A delay as long as {counted(int(step.amount), 'trial')}."
    if step.kind == "pretrained":
        return f"{step.sample} and {step.answer} were related before the experiment."
    if step.kind == "feedback":
        again = "Correction trial. " if step.attempt > 1 else ""
        return f"{again}Which goes with {step.sample}? {method}"
    return f"{relation_text(step.sample, step.answer, network)} {method}"


def pretrained(step: Step, network: Network) -> str:
    number = network.clips.names.index
    weight = network.weights[number(step.sample), number(step.answer)]
    return f"Their link starts at {network.kind.symbol} = {brief(np.nan_to_num(weight))}."


def outcome(step: Step, consequence: str) -> str:
    verdict = "correct" if step.correct else f"wrong, it was {step.answer}"
    return f"Chose {step.choice}: {verdict}. {consequence}" if step.choice else consequence


def newly_met(before: Network, after: Network) -> list[str]:
    new = [after.clips.names[clip] for clip in np.flatnonzero(after.met & ~before.met)]
    return [f"New in memory: {listed(new)}."] if new else []
