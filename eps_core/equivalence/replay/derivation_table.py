"""The paper's Table 8: how each comparison came by its probability."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from eps_core.base.problems import InputError
from eps_core.equivalence.models.parameters import ENHANCED, find_parameter
from eps_core.equivalence.replay.explanation import DERIVATIONS, Explanation, ask
from eps_core.equivalence.replay.participant import Replay

if TYPE_CHECKING:
    from pandas import DataFrame

DERIVATION_NAMES = {**find_parameter("derivation").choices, "enhanced": "Enhanced EPS"}


class Row(NamedTuple):
    label: str
    short: str  # as the heading of a narrow column
    meaning: str
    field: str  # of explanation.Option


_NORMALISED = Row("Normalised", "Norm.", "The probabilities, scaled to add up to 1.", "normalised")
_H = Row(
    "Equivalent h",
    "h",
    "The strengths that direct links would need to give the same chances, the weakest being 1 "
    "(Equations 11 and 12).",
    "h",
)
_CHANCE = Row(
    "Chance, with θ", "Chance", "The chance of being chosen, once guessing is mixed in.", "chance"
)
_PATH_ROWS = (
    Row(
        "Min-sum cost",
        "Cost",
        "The sum of −ln p along the path. The best path costs least.",
        "cost",
    ),
    Row("Probability", "Prob.", "The product of the probabilities of the path's links.", "weight"),
    _NORMALISED,
    _H,
    _CHANCE,
)
_ROWS = {
    "random-walk": (
        Row("Cost (−ln p)", "Cost", "The probability, as a cost. A walk has no one path.", "cost"),
        Row("Probability", "Prob.", "That the walk reaches this comparison first.", "weight"),
        _NORMALISED,
        _H,
        _CHANCE,
    ),
    "enhanced": (
        Row("Weight W", "W", "The link's weight in the enhanced network.", "weight"),
        Row(
            "Normalised", "Norm.", "W as a share of the sample's weights to this set.", "normalised"
        ),
        Row("Chance, with βt", "Chance", "The chance of being chosen, by softmax.", "chance"),
    ),
}


def rows_of(explanation: Explanation) -> tuple[Row, ...]:
    return _ROWS.get(explanation.derivation, _PATH_ROWS)


def cell_text(value: float) -> str:
    if not math.isfinite(value):
        return "–" if math.isnan(value) else "∞"
    if value >= 1e5 or 0 < value < 1e-3:
        return f"{value:.1e}".replace("e-0", "e-").replace("+0", "").replace("+", "")
    return f"{value:.{4 if 0 < value < 0.01 else 3 if value < 10 else 1}f}"


def ask_all(replay: Replay, t: int, sample: str, comparison_set: str) -> list[Explanation]:
    """A sample against a whole set, by every derivation. Enhanced EPS has only its own."""
    clips = replay.script.clips
    if comparison_set not in clips.sets:
        raise InputError(f"There is no set {comparison_set}. Choose from {', '.join(clips.sets)}.")
    comparisons = [clips.names[clip] for clip in clips.members(comparison_set)]
    derivations = (None,) if replay.settings["name"] == ENHANCED else DERIVATIONS
    return [ask(replay, t, sample, comparisons, derivation) for derivation in derivations]


def derivation_table(explanations: Iterable[Explanation]) -> "DataFrame":
    """A row for each derivation and comparison. What does not apply is empty."""
    import pandas as pd

    rows = [
        (
            one.derivation, one.sample, option.name, " ".join(option.path),
            option.cost if math.isfinite(option.cost) else math.nan,
            option.weight, option.normalised, option.h,
            math.nan if one.derivation == "enhanced" else one.theta, option.chance, one.steps,
        )
        for one in explanations
        for option in one.options
    ]  # fmt: skip
    names = "derivation sample comparison path cost probability normalised h theta chance steps"
    return pd.DataFrame(rows, columns=names.split())
