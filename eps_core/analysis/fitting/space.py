"""The free parameters of a fit, each mapped onto 0 to 1 so that the search treats them alike."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from eps_core.base.numbers import show_number
from eps_core.base.parameter import Parameter, Settings, Value, middle
from eps_core.base.problems import InputError
from eps_core.equivalence.models.table import find_parameter, model_of

Bounds = Mapping[str, tuple[float, float]]


class Axis(NamedTuple):
    parameter: Parameter
    low: float
    high: float

    def value(self, place: float) -> float:
        if not 0 < place < 1:
            return self.low if place <= 0 else self.high
        if not self.parameter.log:
            return self.low + place * (self.high - self.low)
        # Even in ratios above the usual low end, and linear below it, so that 0 is reachable.
        knee = self.parameter.usual[0]
        value = (self.low + knee) * math.exp(place * self._span) - knee
        return min(max(value, self.low), self.high)

    def place(self, value: float) -> float:
        value = min(max(value, self.low), self.high)
        if not self.parameter.log:
            return (value - self.low) / (self.high - self.low)
        knee = self.parameter.usual[0]
        return math.log((value + knee) / (self.low + knee)) / self._span

    @property
    def _span(self) -> float:
        knee = self.parameter.usual[0]
        return math.log((self.high + knee) / (self.low + knee))


class Space(NamedTuple):
    fixed: Mapping[str, float | str]  # every setting; the search starts at the free ones'
    axes: tuple[Axis, ...]

    @property
    def start(self) -> list[float]:
        return [axis.place(float(self.fixed[axis.parameter.key])) for axis in self.axes]

    def settings(self, places: Iterable[float]) -> dict[str, Value]:
        pairs = zip(self.axes, places, strict=True)
        return {**self.fixed, **{axis.parameter.key: axis.value(place) for axis, place in pairs}}


def fittable(settings: Settings) -> list[Parameter]:
    return [row for row in model_of(settings).parameters if not row.choices]


def why_idle(parameter: Parameter, settings: Settings) -> str:
    """Empty if the parameter has an effect under these settings."""
    need = parameter.needs
    return need.reason if need and not need.is_met_by(settings[need.key]) else ""


def free_keys(words: str | Iterable[str], settings: Settings) -> list[str]:
    """Checked keys, from a list or from text such as "gamma,K1"."""
    listed = re.split("[;, ]", words) if isinstance(words, str) else words
    rows = fittable(settings)
    symbols = {row.symbol: row.key for row in rows}
    keys = []
    for word in filter(None, map(str.strip, listed)):
        row = find_parameter(symbols.get(word, word), model_of(settings))
        if row not in rows:
            cause = "is a choice, not a number" if row.choices else "belongs to another model"
            raise InputError(f'"{word}" {cause}. Fit any of: {", ".join(r.key for r in rows)}.')
        keys.append(row.key)
    if not keys:
        raise InputError(f"Name a parameter to fit: {', '.join(row.key for row in rows)}.")
    return list(dict.fromkeys(keys))


def space_of(settings: Settings, free: Iterable[str], bounds: Bounds) -> Space:
    """A range of individual differences counts as its middle."""
    fixed = {key: middle(value) for key, value in settings.items()}
    rows = {row.key: row for row in fittable(settings)}
    axes = []
    for row in (rows[key] for key in free if key in rows):
        widest = min(max(row.usual[1], 2 * float(fixed[row.key])), row.legal[1])
        low, high = bounds.get(row.key, (row.legal[0], widest))
        if not row.legal[0] <= low < high <= row.legal[1]:
            ends = " to ".join(map(show_number, row.legal))
            raise InputError(f"The bounds of {row.label} must rise, and lie within {ends}.")
        axes.append(Axis(row, low, high))
    return Space(fixed, tuple(axes))
