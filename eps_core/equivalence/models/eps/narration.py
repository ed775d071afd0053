"""A step of projective simulation, in plain words."""

import math
from collections.abc import Sequence

import numpy as np

from eps_core.base.arrays import Array
from eps_core.base.numbers import show_number
from eps_core.base.wording import brief
from eps_core.equivalence.models.display import Account, LinkChange, weights_in
from eps_core.equivalence.step import Step
from eps_core.equivalence.stimuli import Clips

BEGINNING = (
    "Memory is empty. Each stimulus will get a clip when it is first met, and feedback will "
    "strengthen the links between clips."
)
DIRECT = "The sample has a link to each comparison, and their strengths set the chances."
UNTAUGHT = "No feedback is given, so nothing is learned."
Gain = tuple[str, float]  # a symbol, and what it adds to a link


def tell_feedback(
    step: Step, clips: Clips, before: Array, after: Array, gamma: float,
    targets: Sequence[str], gains: tuple[Gain, Gain],
) -> Account:  # fmt: skip
    """`gains` go to the link from the sample to each target, and to the link back."""
    number = clips.names.index
    changes = [
        LinkChange(a, b, float(after[number(a), number(b)]) - amount, symbol, amount)
        for target in targets
        for (a, b), (symbol, amount) in zip(
            ((step.sample, target), (target, step.sample)), gains, strict=True
        )
    ]
    is_new = (np.isnan(before) & ~np.isnan(after)).any()
    return Account(
        _consequence(step, gains[0][1], gains[1][1]),
        "The stronger a link, the likelier that choice.",
        # A choice with feedback comes before the trial's forgetting.
        weights_in(step, clips, np.nan_to_num(before, nan=1.0)),
        changes,
        [*["New links start at h = 1."] * bool(is_new), *forgetting("Before the update", gamma)],
    )


def tell_delay(gamma: float) -> Account:
    notes = forgetting("On each trial", gamma)
    return Account("Nothing is learned, and every link fades.", weights={}, notes=notes)


def rehearsed(step: Step, before: float, after: float) -> str:
    """Of a choice without feedback, given the weights of its link."""
    if math.isnan(before) and not math.isnan(after):
        return (
            f"{step.sample}→{step.choice} has been worked out often enough, and becomes a direct "
            f"link with h = {brief(after)}."
        )
    return "No feedback is given. Only what is worked out from memory is rehearsed."


def forgetting(when: str, gamma: float) -> list[str]:
    share = show_number(float(f"{100 * gamma:.3g}"))
    return [f"{when}, every link forgets {share}% of what it has learned (γ)."] if gamma else []


def _consequence(step: Step, forward: float, back: float) -> str:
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
