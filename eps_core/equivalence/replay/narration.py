"""A trial in plain words."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from eps_core.base.numbers import show_number
from eps_core.base.parameter import Value
from eps_core.base.wording import counted, listed, percent
from eps_core.equivalence.design.experiment import Stimuli
from eps_core.equivalence.design.relations import classify
from eps_core.equivalence.design.wording import class_label
from eps_core.equivalence.engine.script import Step
from eps_core.equivalence.models.parameters import ENHANCED
from eps_core.equivalence.replay.explanation import Explanation
from eps_core.equivalence.replay.network import Network
from eps_core.equivalence.replay.participant import LinkChange
from eps_core.equivalence.stimuli import Relation

BEGINNING = (
    "Memory is empty. Each stimulus will get a clip when it is first met, and feedback will "
    "strengthen the links between clips."
)
_METHODS = {
    "max-product": "The model follows the most probable path to each comparison.",
    "by-category": "The model follows the most probable path to each comparison, set by set.",
    "trellis": "The model follows the best path to each comparison, never turning back.",
    "random-walk": "The model wanders along the links until it reaches a comparison.",
    "enhanced": "The model reads its answer from the enhanced network.",
}


def figure(number: float) -> str:
    """A weight, with the digits that matter: 1, 3.2, 4.19, 127.5."""
    if math.isnan(number):
        return "–"
    size = abs(number)
    if size >= 1e6 or 0 < size < 0.01:
        text = f"{number:.2g}" if math.isfinite(number) else "∞"
    else:
        text = f"{number:.{1 if size >= 100 else 2}f}".rstrip("0").rstrip(".")
    return text.replace("-", "−")


def signed(number: float) -> str:
    return figure(number) if number < 0 else f"+{figure(number)}"


def stimulus_meaning(name: str, stimuli: Stimuli) -> str:
    """The user's labels, such as "picture, dog"."""
    labels = [stimuli.sets.get(name[0]), class_label(int(name[1:]), stimuli)]
    return ", ".join(filter(None, labels))


def update_text(change: LinkChange) -> str:
    """Such as "A1→B1: 3.2 + K1 = 4.2"."""
    sign = "−" if math.copysign(1, change.amount) < 0 else "+"
    sum_text = f"{figure(change.before)} {sign} {change.symbol} = {figure(change.after)}"
    return f"{change.source}→{change.target}: {sum_text}"


def relation_text(sample: str, comparison: str, network: Network) -> str:
    """Such as "GA is equivalence across 5 nodes", by what has been trained so far."""
    sets, classes = network.clips.sets, network.clips.classes
    taught = network.trained.reshape(len(sets), classes, len(sets), classes).any(axis=(1, 3))
    relation = Relation(sample[0], comparison[0])
    trained = frozenset(Relation(sets[a], sets[b]) for a, b in np.argwhere(taught))
    kinship = classify(relation, trained)
    if kinship.nodes:
        nodes = counted(kinship.nodes, "node")
        return f"{relation} was never trained: it is {kinship.type} across {nodes}."
    return {
        "baseline": f"{relation} is a trained relation.",
        "symmetry": f"{relation} is symmetry: only {relation.reversed} was trained.",
        "unrelated": f"No training connects {relation[0]} with {relation[1]}.",
    }[kinship.type]


def method_text(explanation: Explanation | None) -> str:
    if explanation is None:
        return "The sample has a link to each comparison, and their strengths set the chances."
    if not any(math.isfinite(option.cost) for option in explanation.options):
        return "No links lead to the comparisons, so the choice is a guess."
    return _METHODS[explanation.derivation]


def situation(step: Step, network: Network, explanation: Explanation | None) -> str:
    if step.kind == "delay":
        return f"A delay as long as {counted(int(step.amount), 'trial')}."
    if step.kind == "pretrained":
        return f"{step.sample} and {step.answer} were related before the experiment."
    if step.kind == "feedback":
        again = "Correction trial. " if step.attempt > 1 else ""
        return (
            f"{again}Which goes with {step.sample}? The stronger a link, the likelier that choice."
        )
    return f"{relation_text(step.sample, step.answer, network)} {method_text(explanation)}"


def outcome(step: Step, changes: Sequence[LinkChange]) -> str:
    if step.kind == "delay":
        return "Nothing is learned, and every link fades."
    if step.kind == "pretrained":
        return f"Their link starts at h = {figure(step.amount)}."
    verdict = "correct" if step.correct else f"wrong, it was {step.answer}"
    return f"Chose {step.choice}: {verdict}. {_consequence(step, changes)}"


def _consequence(step: Step, changes: Sequence[LinkChange]) -> str:
    if step.kind != "feedback":
        return "No feedback is given, so nothing is learned."
    forward, back = changes[0].amount, changes[1].amount
    if not forward and not back:
        return "With these settings that teaches nothing."
    verb = "weaken" if min(forward, back) < 0 else "grow"
    if step.correct or verb == "weaken":
        if forward and back:
            return f"That link {verb}s, and so does the symmetry link back."
        return f"That link {verb}s." if forward else f"Only the symmetry link back {verb}s."
    if not forward:
        return "Only the symmetry links from the others grow."
    return "Links to the comparisons not chosen grow" + (", both ways." if back else ".")


def notes(step: Step, before: Network, after: Network, settings: Mapping[str, Value]) -> list[str]:
    """What else happened in memory."""
    lines = []
    if new := [after.clips.names[clip] for clip in np.flatnonzero(after.met & ~before.met)]:
        lines.append(f"New in memory: {listed(new)}.")
    if step.kind == "feedback" and (np.isnan(before.h) & ~np.isnan(after.h)).any():
        lines.append("New links start at h = 1.")
    gamma = settings["gamma"]
    forgets = step.kind in ("feedback", "delay") or (
        step.kind != "pretrained" and settings["name"] != ENHANCED
    )
    if forgets and isinstance(gamma, int | float) and gamma:
        share = show_number(float(f"{100 * gamma:.3g}"))
        when = "Before the update" if step.kind == "feedback" else "On each trial"
        lines.append(f"{when}, every link forgets {share}% of what it has learned (γ).")
    return lines


def derivation_notes(explanation: Explanation) -> list[str]:
    """The effect of θ, and the length of a walk."""
    if explanation.derivation == "enhanced" or explanation.between is None:
        return []
    lines = []
    if not math.isnan(steps := explanation.steps):
        lines.append(
            f"Expected steps of the walk: {'over 1e15' if steps >= 1e15 else figure(steps)}."
        )
    theta = explanation.theta
    if explanation.direct:
        lines.append("Every comparison has its own link, so those set the chances, without θ.")
    elif theta == 1:
        lines.append("θ is 1, so no guessing is mixed in.")
    else:
        lines.append(
            f"At {counted(explanation.between, 'node')} θ′ is {figure(theta)}: "
            f"{percent(1 - theta, 0)} of such choices are guesses."
        )
    return lines
