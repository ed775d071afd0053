"""A conditioning experiment, as immutable data. Edit one with `dataclasses.replace`.

Trials and probes are kept as typed, so that a mistake can be shown in place and loses nothing.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Self

from eps_core.base.parameter import Parameter, Value
from eps_core.base.problems import InputError, Problem
from eps_core.conditioning.design.notation import US, Cell, Probe, Trial, parse_cell, parse_probe
from eps_core.conditioning.parameters import (
    ELEMENTAL,
    MODELS,
    TABLE,
    cue_salience,
    find_parameter,
)

ORDERS = {
    "interleaved": "Interleaved",
    "blocked": "Blocked, as written",
    "random": "Random",
    "miniblocks": "Miniblocks",
    "random-miniblocks": "Random in miniblocks",
}


@dataclass(frozen=True)
class Phase:
    trials: str = ""
    order: str | None = None  # None: the experiment's
    beta: float | None = None  # None: each error-driven model's own, as are the next two
    beta_absent: float | None = None
    lambda_: float | None = None
    delay: float = 0  # blocks of 10 trials that pass before this phase; only drift feels it

    @cached_property
    def cell(self) -> Cell:
        """Its trials. Text with a mistake, which validation reports, counts as none."""
        try:
            return parse_cell(self.trials)
        except InputError:
            return Cell()


@dataclass(frozen=True)
class Group:
    name: str = "All"
    phases: tuple[Phase, ...] = (Phase(),)
    model: Mapping[str, Value] = field(default_factory=dict)  # overrides the experiment's

    @property
    def size(self) -> int:
        return sum(phase.cell.size for phase in self.phases)

    def trial_types(self) -> list[Trial]:
        """Those given at least once, sorted."""
        cells = dict.fromkeys(phase.cell for phase in self.phases)
        return sorted({trial for cell in cells for count, trial in cell.trials if count})


@dataclass(frozen=True)
class ConditioningExperiment:
    kind: ClassVar[str] = "conditioning"

    title: str = "Untitled"
    description: str = ""
    citation: str = ""
    seed: int = 1
    models: tuple[str, ...] = tuple(MODELS)
    order: str = "interleaved"
    orders: int = 200  # how many random orders are averaged
    probes: tuple[str, ...] = ()  # none: every trained pattern of cues
    model: Mapping[str, Value] = field(default_factory=dict)  # only the keys that were given
    groups: tuple[Group, ...] = (Group(),)

    def order_of(self, phase: Phase) -> str:
        return phase.cell.order or phase.order or self.order

    def trial_types(self) -> list[Trial]:
        return list(self._trial_types)

    @cached_property
    def _trial_types(self) -> list[Trial]:
        return sorted({trial for group in self.groups for trial in group.trial_types()})

    def cues(self) -> list[str]:
        return sorted({cue for trial in self.trial_types() for cue in trial.cues})

    def outcomes(self) -> list[str]:
        """The reinforcers: whatever follows > or + in any group."""
        return sorted({outcome for trial in self.trial_types() for outcome in trial.outcomes})

    def all_probes(self) -> dict[str, Probe]:
        """By label: those listed, as typed, and those marked # among the trials."""
        return dict(self._probes)

    @cached_property
    def _probes(self) -> dict[str, Probe]:
        probes: dict[str, Probe] = {}
        for text in self.probes:
            with suppress(InputError):
                probes[text] = parse_probe(text)
        listed = set(probes.values())
        marked = (p for group in self.groups for phase in group.phases for p in phase.cell.probes)
        probes |= {str(probe): probe for probe in marked if probe not in listed}
        return probes or {str(probe): probe for probe in self._trained_probes()}

    def _trained_probes(self) -> Iterator[Probe]:
        outcomes = self.outcomes() or [US]
        for cues in sorted({t.cues for t in self.trial_types()}, key=lambda c: (len(c), c)):
            yield from (Probe(cues, outcome) for outcome in outcomes if outcome not in cues)

    def stimuli_of(self, group: int) -> list[str]:
        """What a group meets in training or in a probe: cues, then reinforcers."""
        trials, probes = self.groups[group].trial_types(), self.all_probes().values()
        names = {name for trial in trials for name in (*trial.cues, *trial.outcomes)}
        names |= {name for probe in probes for name in (*probe.cues, probe.target)}
        reinforcers = {US, *self.outcomes()}
        return sorted(names, key=lambda name: (name in reinforcers, name))

    # Both kinds of experiment have the four methods below. Group None is the shared settings.

    def settings(self, group: int | None = None) -> dict[str, Value]:
        """Every setting of all four models. A cue with no salience of its own has α."""
        given = self._given(group)
        return {row.key: given.get(row.key, row.default) for row in self._rows(group)}

    def parameters(self, group: int | None = None) -> tuple[Parameter, ...]:
        """The rows of the chosen models, model by model."""
        rows = self._rows(group)
        return tuple(row for model in self.models for row in rows if row.model == model)

    def parameter(self, key: str, group: int | None = None) -> Parameter:
        found = find_parameter(key, self.cues())
        return next(row for row in self._rows(group) if row.key == found.key)

    def with_setting(self, key: str, value: object, group: int | None = None) -> Self:
        """A copy with one model setting changed. The value may be text as people type it."""
        parameter = self.parameter(key, group)
        try:
            change = {parameter.key: parameter.parse(value)}
        except InputError as error:
            raise InputError(Problem("bad-value", str(error), ("model", parameter.key))) from None
        if group is None:
            return replace(self, model={**self.model, **change})
        changed = replace(self.groups[group], model={**self.groups[group].model, **change})
        return self.with_group(group, changed)

    def with_group(self, index: int, group: Group) -> Self:
        return replace(self, groups=(*self.groups[:index], group, *self.groups[index + 1 :]))

    def _given(self, group: int | None) -> dict[str, Value]:
        return {**self.model, **({} if group is None else self.groups[group].model)}

    def _rows(self, group: int | None) -> list[Parameter]:
        given, cues, rows = self._given(group), self.cues(), list(TABLE)
        for model in ELEMENTAL:
            alpha = given.get(f"{model}.alpha", find_parameter(f"{model}.alpha").default)
            if isinstance(alpha, int | float):
                rows += [cue_salience(model, cue, alpha) for cue in cues]
        return rows


def starter_experiment() -> ConditioningExperiment:
    """What New experiment opens on: simple acquisition, ready to be built on."""
    return ConditioningExperiment(groups=(Group("Group 1", (Phase("10A+"), Phase())),))
