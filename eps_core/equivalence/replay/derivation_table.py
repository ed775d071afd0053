"""The paper's Table 8: how each comparison came by its probability."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

from eps_core.equivalence.models.display import Explanation

if TYPE_CHECKING:
    from pandas import DataFrame


def cell_text(value: float) -> str:
    if not math.isfinite(value):
        return "–" if math.isnan(value) else "∞"
    if value >= 1e5 or 0 < value < 1e-3:
        return f"{value:.1e}".replace("e-0", "e-").replace("+0", "").replace("+", "")
    return f"{value:.{4 if 0 < value < 0.01 else 3 if value < 10 else 1}f}"


def derivation_table(explanations: Iterable[Explanation]) -> "DataFrame":
    """A row for each derivation and comparison. What does not apply is empty."""
    import pandas as pd

    rows = [
        (
            one.derivation, one.sample, option.name, " ".join(option.path),
            option.cost if math.isfinite(option.cost) else math.nan,
            option.weight, option.normalised, option.h, one.theta, option.chance, one.steps,
        )
        for one in explanations
        for option in one.options
    ]  # fmt: skip
    names = "derivation sample comparison path cost probability normalised h theta chance steps"
    return pd.DataFrame(rows, columns=names.split())
