"""What the conditioning charts share."""

import math

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from eps_core.conditioning.design.experiment import ConditioningExperiment

# More than these cannot be read in one chart. Its title says so, and the tables hold them all.
MOST_GROUPS = 12
MOST_PROBES = 16


def value_label(experiment: ConditioningExperiment) -> str:
    if not experiment.samplers:
        return "Associative strength"
    return "Strength or probability" if experiment.rules else "Probability"


def value_limits(*values: ArrayLike) -> tuple[float, float]:
    """At least 0 to 1, in steps, so that the axis holds still while a slider moves."""
    numbers = np.concatenate([np.ravel(part) for part in values])
    numbers = numbers[np.abs(numbers) < 1e12]
    low, high = numbers.min(initial=0), numbers.max(initial=1)
    step = 0.25 * 10 ** max(0, math.floor(math.log10(max(high, -low) / 2)) + 1)
    bottom, top = -step * math.ceil(-low / step - 1e-3), step * math.ceil(high / step - 1e-3)
    return bottom, top + 0.07 * (top - bottom)


def omissions(groups: int, probes: int) -> str:
    """For a title."""
    cut = [f"{MOST_GROUPS} groups"] * (groups > MOST_GROUPS)
    cut += [f"{MOST_PROBES} probes"] * (probes > MOST_PROBES)
    return f" (first {' and '.join(cut)})" if cut else ""


def moment(experiment: ConditioningExperiment, group: int, phase: int) -> str:
    """For a title: "Control, after phase 2", less whatever goes without saying."""
    groups = experiment.groups
    words = [groups[group].name] * (len(groups) > 1)
    words += [f"after phase {phase + 1}"] * (len(groups[group].phases) > 1)
    return (": " if len(groups) > 1 else " ") + ", ".join(words) if words else ""


def is_strip(figure: Figure) -> bool:
    """Whether it is too low for two rows of panels."""
    return figure.get_figwidth() > 3.3 * figure.get_figheight()
