"""A matching-to-sample experiment, as immutable data. Edit one with `dataclasses.replace`."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal, Self

from eps_core.base.parameter import Parameter, Value
from eps_core.base.problems import InputError, Problem
from eps_core.equivalence.design.phase import Phase
from eps_core.equivalence.models.parameters import find_parameter, parameters_of, with_defaults

Grouping = Literal["phase", "relation", "type", "nodes"]


@dataclass(frozen=True)
class Stimuli:
    classes: int = 3
    comparisons: int = 3
    # Letter → label, which may be empty. Sets that the phases use need not be listed.
    sets: Mapping[str, str] = field(default_factory=dict)
    class_labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Group:
    name: str = "All"
    model: Mapping[str, Value] = field(default_factory=dict)  # overrides the experiment's
    phases: tuple[Phase, ...] | None = None  # None: the experiment's


@dataclass(frozen=True)
class Template:
    """The answers to New experiment, from which the phases were made."""

    classes: int = 3
    members: int = 3
    comparisons: int = 3
    structure: str = "linear-series"  # one-to-many, many-to-one
    order: str = "serialized"  # cumulative, concurrent
    protocol: str = "simultaneous"  # simple-to-complex, complex-to-simple
    mastery: float = 0.9
    trials: int = 30  # in a training block
    thinning: bool = False


@dataclass(frozen=True)
class Printed:
    """Values that a publication prints for an example, by bar label or in phase order."""

    correct: Mapping[str, float] = field(default_factory=dict)
    steps: Mapping[str, float] = field(default_factory=dict)
    blocks: tuple[float, ...] = ()
    mastery: tuple[float, ...] = ()


@dataclass(frozen=True)
class Experiment:
    kind: ClassVar[str] = "equivalence"

    title: str = "Untitled"
    description: str = ""
    citation: str = ""
    participants: int = 1000  # in each group
    seed: int = 1
    stimuli: Stimuli = Stimuli()
    model: Mapping[str, Value] = field(default_factory=dict)  # only the keys that were given
    phases: tuple[Phase, ...] = ()
    groups: tuple[Group, ...] = (Group(),)
    template: Template | None = None
    grouping: Grouping = "phase"  # of the bar chart that it opens on
    printed: Printed | None = None  # shown only while the experiment equals a shipped example

    def phases_of(self, group: int | None) -> tuple[Phase, ...]:
        own = None if group is None else self.groups[group].phases
        return self.phases if own is None else own

    def sets_of(self, group: int | None) -> list[str]:
        """The letters of the sets that a group's phases use, in order."""
        phases = self.phases_of(group)
        return sorted({letter for p in phases for trial in p.trials for letter in trial.relation})

    # Both kinds of experiment have the four methods below. Group None is the shared settings.

    def settings(self, group: int | None = None) -> dict[str, Value]:
        own = {} if group is None else self.groups[group].model
        return with_defaults({**self.model, **own})

    def parameters(self, group: int | None = None) -> tuple[Parameter, ...]:
        return parameters_of(str(self.settings(group)["name"]))

    def parameter(self, key: str, group: int | None = None) -> Parameter:
        return find_parameter(key, str(self.settings(group)["name"]))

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
        return replace(self, groups=(*self.groups[:group], changed, *self.groups[group + 1 :]))
