"""The free parameters of a fit, each mapped onto 0 to 1 so that the search treats them alike."""

import math
import re
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from eps_core.base.numbers import show_number
from eps_core.base.parameter import Parameter, Range, Settings, Value, ends, number
from eps_core.base.problems import InputError
from eps_core.equivalence.models.table import find_parameter, model_of

Bounds = Mapping[str, tuple[float, float]]
Free = str | Iterable[str] | None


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
    """Of a free setting in which people differ, the search moves the centre."""

    fixed: Settings  # every setting; the search starts at the free ones'
    axes: tuple[Axis, ...]

    @property
    def start(self) -> list[float]:
        return [axis.place(number(self.fixed[axis.parameter.key])) for axis in self.axes]

    @property
    def stepwise(self) -> list[int]:
        return [at for at, axis in enumerate(self.axes) if axis.parameter.stepwise]

    def settings(self, places: Iterable[float]) -> dict[str, Value]:
        settings = dict(self.fixed)
        for axis, place in zip(self.axes, places, strict=True):
            row = axis.parameter
            settings[row.key] = recentred(row, settings[row.key], axis.value(place))
        return settings


def recentred(row: Parameter, value: Value, centre: float) -> Value:
    """With its spread kept. A range narrows where it would pass a limit."""
    if not isinstance(value, Range):
        return row.centred(value, centre)
    now, (least, most) = number(value), row.legal
    half = (value.high - now) * (centre / now if row.log and now else 1)
    half = min(half, centre - least, most - centre)
    return Range(*(min(max(float(f"{centre + way * half:.6g}"), least), most) for way in (-1, 1)))


def fittable(settings: Settings) -> list[Parameter]:
    return [row for row in model_of(settings).parameters if not row.choices]


def why_idle(parameter: Parameter, settings: Settings, free: Collection[str] = ()) -> str:
    """Empty if the parameter has an effect under these settings, or may once `free` ones move."""
    need = parameter.needs
    idle = need and need.key not in free and not need.is_met_by(settings[need.key])
    return need.reason if need and idle else ""


def varied(settings: Settings) -> list[Parameter]:
    """The settings in which people differ. First is the one that takes up most of its slider."""

    def width(row: Parameter) -> float:
        low, high = ends(settings[row.key])
        slider = Axis(row, row.legal[0], max(row.usual[1], high))
        return 0 if why_idle(row, settings) else slider.place(high) - slider.place(low)

    return sorted(filter(width, fittable(settings)), key=width, reverse=True)


def usual_free(settings: Settings) -> list[str]:
    """What people differ in, the widest first, and what else tells passers from failers."""
    model = model_of(settings)
    keys = model.usual_free(settings) or (*model.scale, *model.roles)
    own = [row for row in fittable(settings) if row.key in keys and not why_idle(row, settings)]
    return list(dict.fromkeys(row.key for row in varied(settings) + own if not row.stepwise))


def free_keys(words: Free, settings: Settings) -> list[str]:
    """Checked keys, from a list or from text such as "gamma,K1". None is the usual ones."""
    if words is None:
        return usual_free(settings)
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
    rows = {row.key: row for row in fittable(settings)}
    axes = []
    for row in (rows[key] for key in free if key in rows):
        widest = min(max(row.usual[1], 2 * number(settings[row.key])), row.legal[1])
        low, high = bounds.get(row.key, (row.legal[0], widest))
        if not row.legal[0] <= low < high <= row.legal[1]:
            ends = " to ".join(map(show_number, row.legal))
            raise InputError(f"The bounds of {row.label} must rise, and lie within {ends}.")
        axes.append(Axis(row, low, high))
    return Space(settings, tuple(axes))
