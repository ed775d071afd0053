"""A row of the parameter table, which feeds sliders, validation, --set, sweeps, fits and help."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from eps_core.base.numbers import parse_count, parse_number, show_number
from eps_core.base.problems import InputError, suggest


class Range(NamedTuple):
    """Individual differences: each participant draws a value uniformly between the two."""

    low: float
    high: float


Value = float | str | Range
Settings = Mapping[str, Value]


def middle(value: Value) -> float | str:
    """Where one value is needed, a range counts as its middle."""
    return (value.low + value.high) / 2 if isinstance(value, Range) else value


def number(value: Value) -> float:
    """A setting that is not a choice."""
    return float(middle(value))


def model_first(setting: tuple[str, object]) -> bool:
    """Sorts the choice of model ahead of the settings given with it, which are then that one's."""
    return setting[0].strip().lower().removeprefix("model.") != "name"


class Need(NamedTuple):
    """A parameter has an effect only while the setting `key` is one of `values`."""

    key: str
    values: tuple[str, ...]
    reason: str


@dataclass(frozen=True)
class Parameter:
    model: str
    key: str  # as in --set: "gamma", or "pearce.beta" in a conditioning experiment
    symbol: str
    name: str
    help: str  # says what raising it does
    default: float | str
    legal: tuple[float, float] = (0.0, 1.0)
    usual: tuple[float, float] = (0.0, 1.0)  # what a slider, a sweep or a fit spans
    log: bool = False  # step through `usual` by ratios; a slider still reaches a legal zero
    whole: bool = False
    may_vary: bool = False  # takes a Range
    rare: bool = False  # folded away in the window
    choices: Mapping[str, str] = field(default_factory=dict)  # value → plain name
    needs: Need | None = None

    @property
    def label(self) -> str:
        return f"{self.symbol} {self.name}".strip()

    @property
    def full_key(self) -> str:
        """MODEL.KEY, by which an experiment holds it. Two models never share a setting."""
        return f"{self.model}.{self.key}" if self.model and "." not in self.key else self.key

    def parse(self, value: object) -> Value:
        """A legal value from what was typed or read, or an InputError that names the fix."""
        if self.choices:
            word = re.sub(r"[\s_]+", "-", str(value).strip().lower())
            if word not in self.choices:
                raise InputError(f'"{value}" is not a choice here. {suggest(word, self.choices)}')
            return word
        if isinstance(value, str) and len(ends := re.split(r"\.\.|–|\bto\b", value)) == 2:
            value = ends
        if not isinstance(value, list | tuple):
            return self._number(value)
        if not self.may_vary or len(value) != 2:
            also = ", or a range such as [0.1, 0.9]" if self.may_vary else ""
            raise InputError(f"{self.label} takes one number{also}.")
        low, high = (self._number(end) for end in value)
        if low > high:
            raise InputError(f"The range of {self.label} runs backwards. Put the lower end first.")
        return Range(low, high)

    def show(self, value: Value) -> str:
        if isinstance(value, Range):
            return f"{show_number(value.low)} to {show_number(value.high)}"
        return self.choices.get(value, value) if isinstance(value, str) else show_number(value)

    def _number(self, value: object) -> float:
        found = parse_count(value) if self.whole else parse_number(value)
        low, high = self.legal
        if not low <= found <= high:
            raise InputError(
                f"{self.label} must be from {show_number(low)} to {show_number(high)}, "
                f"not {found if self.whole else show_number(found)}."
            )
        return found
