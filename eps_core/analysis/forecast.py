"""What a simulated yield says about a real study, and how far to trust it."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from eps_core.analysis.likeness import likeness
from eps_core.base.intervals import likely_counts
from eps_core.base.problems import Problem
from eps_core.base.wording import counted, listed
from eps_core.equivalence.design.experiment import Experiment
from eps_core.files.experiment.populations import Who, who_takes_part
from eps_core.human.published import published_yields

if TYPE_CHECKING:
    from pandas import DataFrame

    from eps_core.equivalence.results.run import Results

NO_PREDICTION = "With the paper's kind of settings, the yield is not a prediction about people."
_MOST_TOLD = 4


class Forecast(NamedTuple):
    """What a study of `size` people would see, if the simulated yield were theirs."""

    who: Who
    share: float
    size: int
    low: int
    high: int

    def __str__(self) -> str:
        return f"{self.study} {self.expected}"

    @property
    def study(self) -> str:
        return f"In a study of {self.size}, expect"

    @property
    def expected(self) -> str:
        return str(self.low) + f" to {self.high}" * (self.low < self.high)

    @property
    def error(self) -> float | None:
        """The scorecard's, which was measured on the population as it is shipped."""
        population = self.who.population
        return population.left_out_error if population and self.who.kind == "population" else None


def predicts_yield(experiment: Experiment, group: int) -> bool:
    """Whether the group has a yield, and its participants stand for people."""
    tests = (phase for phase in experiment.phases_of(group) if phase.type == "test")
    judged = any(test.criterion is not None for test in tests)
    return judged and who_takes_part(experiment, group).kind != "paper"


def predicts_yields(experiment: Experiment) -> bool:
    return any(predicts_yield(experiment, at) for at in range(len(experiment.groups)))


def forecast(experiment: Experiment, group: int, share: float, size: int) -> Forecast | None:
    if not predicts_yield(experiment, group):
        return None
    return Forecast(who_takes_part(experiment, group), share, size, *likely_counts(share, size))


def forecasts(results: "Results") -> list[Forecast | None]:
    """For each group."""
    experiment = results.experiment
    return [
        group.formed and forecast(experiment, at, group.formed.share, experiment.study_size)
        for at, group in enumerate(results.groups)
    ]


def forecast_tables(results: "Results") -> "dict[str, DataFrame]":
    """forecast.csv, if any yield is a prediction."""
    import pandas as pd

    rows = [
        (group.name, found.share, found.size, found.low, found.high, found.error)
        for group, found in zip(results.groups, forecasts(results), strict=True)
        if found
    ]
    table = pd.DataFrame(rows, columns=["group", "yield", "study_size", "low", "high", "error"])
    return {"forecast": table.astype({"error": float})} if rows else {}


def notes(results: "Results") -> list[object]:
    """All that is to be read beside a run's yields."""
    experiment = results.experiment
    judged = [at for at, group in enumerate(results.groups) if group.formed]
    found = [trust(experiment, judged), *cautions(experiment, judged), *results.notes]
    return list(filter(None, found))


def trust(experiment: Experiment, groups: Sequence[int]) -> str:
    """Whose yields these are, and how far off they may be."""
    named: dict[str, list[str]] = {}
    calibrated = any(found.calibrated for found in published_yields(experiment))
    for at in groups:
        sentence = _trust(who_takes_part(experiment, at), calibrated)
        named.setdefault(sentence, []).append(experiment.groups[at].name)
    if len(named) == 1:
        return next(iter(named))
    return " ".join(f"{_few(names)}: {sentence}" for sentence, names in named.items())


def _trust(who: Who, calibrated: bool) -> str:
    if who.kind == "fitted":
        return (
            f"The settings are those of {counted(who.people, 'participant')}. For a design that "
            "they were fitted in, this is a fit, not a prediction. Otherwise its error is unknown."
        )
    if who.population is None:
        return NO_PREDICTION
    own = f"{who.population.title} is EPS Lab's own, not the EPS authors'."
    points = f"{who.population.left_out_error * 100:.0f} points"
    if who.kind == "adjusted":
        changed = f"You have changed it, so its usual error of {points} may not hold."
        return f"{own} {changed} A yield that you fitted it to is no prediction."
    error = f"For published studies that it was not fitted to, it was off by {points} on average."
    if calibrated:
        return f"{own} It was fitted to this study, so this is no prediction. {error}"
    return f"{own} {error}"


def cautions(experiment: Experiment, groups: Sequence[int]) -> Iterator[Problem]:
    """For the groups of a calibrated population whose design it was not calibrated on."""
    named: dict[Problem, list[str]] = {}
    for at in groups:
        if who_takes_part(experiment, at).population and predicts_yield(experiment, at):
            beyond, nearest = likeness(experiment, at)
            if beyond:
                text = f"Unlike any calibrated study, this design has {_few(beyond)}."
                found = Problem("uncalibrated", f"{text} The error may be larger.", (), "warning")
            elif nearest:
                text = f"No calibrated study had just this design. The nearest had {_few(nearest)}."
                found = Problem("uncalibrated", text, (), "note")
            else:
                continue
            named.setdefault(found, []).append(experiment.groups[at].name)
    for found, names in named.items():
        prefix = f"{_few(names)}: " if len(names) < len(groups) else ""
        yield Problem(found.code, prefix + found.message, (), found.severity)


def _few(items: list[str]) -> str:
    rest = len(items) - _MOST_TOLD
    return listed([*items[:_MOST_TOLD], f"{rest} more"] if rest > 1 else items)
