"""Rescorla-Wagner, added elements and Pearce, trial by trial.

All three are one delta rule over units: V = Σ a_u w_u and Δw_u = e_u β (λ − V). They differ in
which units exist, how a pattern activates them (a), and how much each then learns (e).
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from eps_core.base.intervals import Z95
from eps_core.base.jobs import Job, Progress
from eps_core.base.parameter import Value
from eps_core.conditioning.design.experiment import ConditioningExperiment, Phase
from eps_core.conditioning.design.notation import Probe, Trial
from eps_core.conditioning.design.order import is_random, sequences
from eps_core.conditioning.parameters import ADDED_ELEMENTS, PEARCE

Floats = NDArray[np.float64]
Pattern = tuple[str, ...]

CURVE_POINTS = 2000  # a longer group is recorded at evenly spaced trials, and at each phase's end
_RECORDED_NUMBERS = 1_000_000
_HELD_WEIGHTS = 1_000_000  # random orders are run in batches of this many weights
_WORK_BETWEEN_YIELDS = 4_000_000


@dataclass(frozen=True)
class Units:
    """A model's representation of one group's stimuli."""

    model: str
    patterns: tuple[Pattern, ...]  # what each unit stands for
    exact: bool = False  # a compound's unit is on only in that very compound

    @property
    def cues(self) -> list[str]:
        return sorted({cue for pattern in self.patterns for cue in pattern})

    def activation(self, cues: Iterable[str]) -> Floats:
        present = set(cues)
        shared = np.array([len(present.intersection(unit)) for unit in self.patterns], float)
        sizes = np.array([len(unit) for unit in self.patterns], float)
        if self.model == PEARCE:
            return np.asarray(shared**2 / (sizes * max(len(present), 1)))
        fits = (sizes == 1) | (sizes == len(present)) | (not self.exact)
        return np.where((shared == sizes) & fits, 1.0, 0.0)


@dataclass(frozen=True, eq=False)
class Learning:
    """One group under one model. Point 0 is before any trial."""

    units: Units
    outcomes: tuple[str, ...]
    trials: NDArray[np.int64]  # [point]: trials given so far
    weights: Floats  # [point, unit, outcome], the mean over orders
    values: Floats  # [point, probe]
    ci: Floats  # [point, probe]: 95% half-width over random orders; 0 for a fixed order
    unstable: bool  # some trial corrects its error more than twice over


def units_of(model: str, trials: Iterable[Trial], settings: Mapping[str, Value]) -> Units:
    trained = {trial.cues for trial in trials}
    patterns = trained if model == PEARCE else {(cue,) for cues in trained for cue in cues}
    if model == ADDED_ELEMENTS:
        patterns |= trained
    ordered = tuple(sorted(patterns, key=lambda pattern: (len(pattern), pattern)))
    return Units(model, ordered, settings.get(f"{model}.configural") == "exact")


def learn(experiment: ConditioningExperiment, group: int, model: str) -> Job[Learning]:
    rule = _Rule(experiment, group, model)
    probes = list(experiment.all_probes().values())
    orders = experiment.orders if is_random(experiment, group) else 1
    phases = experiment.groups[group].phases
    plan = [
        (phase, sequences(experiment, group, number, orders))
        for number, phase in enumerate(phases)
        if phase.cell.size
    ]
    shape = (len(rule.units.patterns), len(rule.outcomes))
    size = max(1, shape[0] * shape[1])
    recorded = _recorded_trials(phases, min(CURVE_POINTS, max(50, _RECORDED_NUMBERS // size)))
    point_of = {trial: point for point, trial in enumerate(recorded)}
    readout = rule.readout(probes)
    weight_sums = np.zeros((len(recorded), *shape))
    sums, squares = np.zeros((2, len(recorded), len(probes)))
    batch, work, gain = max(1, _HELD_WEIGHTS // size), 0, 0.0

    for first in range(0, orders, batch):
        weights = np.zeros((min(batch, orders - first), *shape))
        exists = np.zeros(weights.shape[:2])
        given = 0
        for phase, rows in plan:
            tables = rule.tables(phase)
            gain = max(gain, _gain(*(table[np.unique(rows[0])] for table in tables)))
            for shown in rows[first : first + batch].T:
                given += 1
                # Rates above the stable limit overflow. The results say so.
                with np.errstate(over="ignore", invalid="ignore"):
                    _trial(weights, exists, *(table[shown] for table in tables))
                    if point := point_of.get(given):
                        values = np.einsum("ok,kp->op", weights.reshape(len(weights), -1), readout)
                        weight_sums[point] += weights.sum(axis=0)
                        sums[point] += values.sum(axis=0)
                        squares[point] += (values**2).sum(axis=0)
                        work += weights.size * len(probes) // 10
                if (work := work + weights.size + 2000) > _WORK_BETWEEN_YIELDS:
                    work = 0
                    yield Progress((first + len(weights) * given / recorded[-1]) / orders)

    with np.errstate(over="ignore", invalid="ignore"):
        means = sums / orders
        variance = np.maximum(squares / orders - means**2, 0) / max(orders - 1, 1)
    ci = Z95 * np.sqrt(variance) if orders > 1 else np.zeros_like(means)
    return Learning(
        rule.units, rule.outcomes, np.array(recorded), weight_sums / orders, means, ci, gain > 2
    )


def _trial(
    weights: Floats, exists: Floats, own: Floats, active: Floats, eligible: Floats,
    supported: Floats, beta: Floats,
) -> None:  # fmt: skip
    """One trial in every order at once. Shapes: [order, unit, outcome] and parts of it."""
    np.maximum(exists, own, out=exists)
    error = supported - np.einsum("ou,our->or", active, weights)
    weights += (eligible * exists)[:, :, None] * (beta * error)[:, None, :]


def _gain(
    _own: Floats, active: Floats, eligible: Floats, _supported: Floats, beta: Floats
) -> float:
    """The largest share of its own error that any of these trials corrects."""
    return float(((active * eligible).sum(axis=1)[:, None] * beta).max(initial=0))


def _recorded_trials(phases: Iterable[Phase], most: int) -> list[int]:
    ends = np.cumsum([0, *(phase.cell.size for phase in phases)]).tolist()
    return sorted({*ends, *range(0, ends[-1], max(1, -(-ends[-1] // most)))})


class _Rule:
    def __init__(self, experiment: ConditioningExperiment, group: int, model: str) -> None:
        self._model, self._settings = model, experiment.settings(group)
        trials = experiment.groups[group].trial_types()
        self.units = units_of(model, trials, self._settings)
        self.outcomes = tuple(sorted({name for trial in trials for name in trial.outcomes}))

    def _setting(self, name: str, override: float | None = None) -> float:
        return float(str(self._settings[f"{self._model}.{name}"])) if override is None else override

    def readout(self, probes: list[Probe]) -> Floats:
        """[unit × outcome, probe]. A target that is never an outcome is predicted as 0."""
        table = np.zeros((len(self.units.patterns), len(self.outcomes), len(probes)))
        for index, probe in enumerate(probes):
            if probe.target in self.outcomes:
                table[:, self.outcomes.index(probe.target), index] = self.units.activation(
                    probe.cues
                )
        return table.reshape(-1, len(probes))

    def tables(self, phase: Phase) -> tuple[Floats, ...]:
        """The arguments of `_trial`, for each of the phase's trials as written."""
        trials, patterns = [trial for _, trial in phase.cell.trials], self.units.patterns
        active = np.array([self.units.activation(trial.cues) for trial in trials])
        own = np.array([[unit == trial.cues for unit in patterns] for trial in trials], float)
        if self._model == PEARCE:
            eligible = own
        else:
            names = [unit[0] if len(unit) == 1 else "configural" for unit in patterns]
            eligible = active * [self._setting(f"alpha_{name}") for name in names]
            own = np.maximum(own, [len(unit) == 1 for unit in patterns])
        occurs = np.array([[name in t.outcomes for name in self.outcomes] for t in trials], bool)
        doubling = np.array([[1.0 + trial.doubled] for trial in trials])
        present = doubling * self._setting("beta", phase.beta)
        beta = np.where(occurs, present, self._setting("beta_absent", phase.beta_absent))
        return own, active, eligible, occurs * self._setting("lambda", phase.lambda_), beta
