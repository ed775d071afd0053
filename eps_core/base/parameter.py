"""A row of the parameter table, which feeds sliders, validation, --set, sweeps, fits and help."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from statistics import median
from typing import Any, NamedTuple

from eps_core.base.numbers import parse_count, parse_number, show_number
from eps_core.base.problems import InputError, suggest

WIDEST_SPREAD = 1e6
_TIMES_OR_OVER = re.compile(r"[×x*]\s*/\s*÷?|[×x*]\s*÷", re.IGNORECASE)
_PEOPLE = re.compile(r"\s*people\b", re.IGNORECASE)


class Range(NamedTuple):
    """Individual differences: each participant draws a value uniformly between the two."""

    low: float
    high: float


# These two are not tuples, or LogNormal(1, 2) would equal Range(1, 2).
@dataclass(frozen=True)
class LogNormal:
    """Two thirds of people lie within median ×/÷ spread. Draws are held to the legal range."""

    median: float
    spread: float

    def __bool__(self) -> bool:
        """Like a number, it is false if everyone has 0."""
        return bool(self.median)


@dataclass(frozen=True)
class PerPerson:
    """A value for each of some real people. A participant takes one person's from every setting."""

    values: tuple[float, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", tuple(self.values))

    def __bool__(self) -> bool:
        return any(self.values)


Distribution = Range | LogNormal | PerPerson
Centred = LogNormal | PerPerson  # a slider or a sweep moves the median, and keeps the differences
Value = float | str | Distribution
Settings = Mapping[str, Value]


def middle(value: Value) -> float | str:
    """Where one value is needed, a distribution counts as its median."""
    if isinstance(value, LogNormal):
        return value.median
    if isinstance(value, PerPerson):
        return median(value.values)
    return (value.low + value.high) / 2 if isinstance(value, Range) else value


def number(value: Value) -> float:
    """A setting that is not a choice."""
    return float(middle(value))


def ends(value: Value) -> tuple[float, float]:
    """The lowest and highest of a setting. For a log-normal, of the middle two thirds."""
    if isinstance(value, LogNormal):
        return value.median / value.spread, value.median * value.spread
    if isinstance(value, PerPerson):
        return min(value.values), max(value.values)
    return value if isinstance(value, Range) else (float(value), float(value))


def model_first(setting: tuple[str, object]) -> bool:
    """Sorts the choice of model ahead of the settings given with it, which are then that one's."""
    return setting[0].strip().lower().removeprefix("model.") != "name"


class Need(NamedTuple):
    """A parameter has an effect only while the setting `key` is one of `values`, or else not 0."""

    key: str
    values: tuple[str, ...]
    reason: str

    def is_met_by(self, value: object) -> bool:
        return value in self.values if self.values else bool(value)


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
    stepwise: bool = False  # its effect changes in steps, so a fit finds no slope to follow
    may_vary: bool = False  # takes a Distribution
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
        value = _as_in_a_file(value)
        if not isinstance(value, list | tuple | Mapping):
            return self._number(value)
        if not self.may_vary:
            raise InputError(f"{self.label} takes one number.")
        if isinstance(value, Mapping):
            return self._from_table({str(key).lower(): item for key, item in value.items()})
        if len(value) != 2:
            raise InputError(f"{self.label} takes one number, or a range such as [0.1, 0.9].")
        low, high = (self._number(end) for end in value)
        if low > high:
            raise InputError(f"The range of {self.label} runs backwards. Put the lower end first.")
        return Range(low, high)

    def show(self, value: Value) -> str:
        if isinstance(value, Range):
            return f"{show_number(value.low)} to {show_number(value.high)}"
        if isinstance(value, LogNormal):
            return f"{show_number(value.median)} ×/÷ {show_number(value.spread)}"
        if isinstance(value, PerPerson):
            centre, low, high = (
                show_number(float(f"{x:.3g}")) for x in (number(value), *ends(value))
            )
            return f"{centre} ({low} to {high}, by person)"
        return self.choices.get(value, value) if isinstance(value, str) else show_number(value)

    def centred(self, value: Value, centre: float) -> Value:
        """Moved to another median. People move together: by a ratio if `log`, or else by a step."""
        if isinstance(value, LogNormal):
            return LogNormal(centre, value.spread)
        if not isinstance(value, PerPerson):
            return centre
        now, (low, high) = number(value), self.legal
        moved = (x * centre / now if self.log and now else x + centre - now for x in value.values)
        held = tuple(min(max(float(f"{x:.6g}"), low), high) for x in moved)
        return value if centre == now else PerPerson(held)

    def _from_table(self, table: Mapping[str, Any]) -> LogNormal | PerPerson:
        if table.keys() == {"median", "spread"}:
            if not 1 <= (spread := parse_number(table["spread"])) <= WIDEST_SPREAD:
                raise InputError(
                    f"The spread of {self.label} is a factor from 1 to {WIDEST_SPREAD:,.0f}, not "
                    f"{show_number(spread)}. At 2, most people have from half to twice the median."
                )
            return LogNormal(self._number(table["median"]), spread)
        if table.keys() != {"people"}:
            raise InputError(
                f"To let {self.label} differ between people, write "
                "{ median = 0.1, spread = 2 }, or { people = [0.1, 0.4, 0.2] }."
            )
        people = table["people"]
        listed = isinstance(people, Iterable) and not isinstance(people, str | Mapping)
        if not (values := tuple(map(self._number, people)) if listed else ()):
            raise InputError(f"List each person's {self.label}, such as [0.1, 0.4, 0.2].")
        return PerPerson(values)

    def _number(self, value: object) -> float:
        found = parse_count(value) if self.whole else parse_number(value)
        low, high = self.legal
        if not low <= found <= high:
            raise InputError(
                f"{self.label} must be from {show_number(low)} to {show_number(high)}, "
                f"not {found if self.whole else show_number(found)}."
            )
        return found


def _as_in_a_file(value: object) -> object:
    """A distribution as a list or a table. As text it is 1..2, 0.1x/2 or "people 1 4 2"."""
    if isinstance(value, Centred):
        return as_written(value)
    if not isinstance(value, str):
        return value
    if opening := _PEOPLE.match(value):
        words = [word.strip(",;") for word in value[opening.end() :].strip(" []").split()]
        if len(words) == 1 and "," in words[0]:  # two people, or a decimal comma?
            raise InputError('Put a space between the values, as in "people 0.2 0.9".')
        return {"people": words}
    if len(parts := _TIMES_OR_OVER.split(value)) == 2:
        return {"median": parts[0], "spread": parts[1]}
    return parts if len(parts := re.split(r"\.\.|–|\bto\b", value)) == 2 else value


def as_written(value: Value) -> float | str | list[float] | dict[str, Any]:
    """As a file holds it."""
    if isinstance(value, LogNormal):
        return {"median": value.median, "spread": value.spread}
    if isinstance(value, PerPerson):
        return {"people": list(value.values)}
    return list(value) if isinstance(value, Range) else value
