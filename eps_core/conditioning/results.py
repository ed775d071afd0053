"""The results of a conditioning experiment, and their tables. Numbers in tables count from 1."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from eps_core.base.arrays import Array
from eps_core.base.problems import Problem
from eps_core.conditioning.design.experiment import ConditioningExperiment
from eps_core.conditioning.learning import Learning
from eps_core.conditioning.models.interface import Curve, Fitted
from eps_core.conditioning.training.notation import written

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False)
class ConditioningResults:
    experiment: ConditioningExperiment
    learning: Mapping[tuple[str, int], Learning]  # by model and group
    fits: Mapping[str, Fitted] = field(default_factory=dict)  # by model

    @property
    def finished(self) -> bool:
        return all(fit.finished for fit in self.fits.values())

    @cached_property
    def probes(self) -> list[str]:
        return list(self.experiment.all_probes())

    @cached_property
    def notes(self) -> list[Problem]:
        """What a reader must know: where runs disagree, or a model has hit a limit."""
        return [*(note for fit in self.fits.values() for note in fit.notes()), *self._rule_notes()]

    @cached_property
    def phase_ends(self) -> dict[tuple[int, int], Any]:
        """The posteriors found so far, by group and phase."""
        return {end: found for fit in self.fits.values() for end, found in fit.phase_ends.items()}

    def at_phase_ends(self, model: str, group: int) -> tuple[Array, Array]:
        """Values and half-widths, as [phase, probe]. NaN where sampling has not begun."""
        fit = self.fits.get(model)
        return fit.at_phase_ends(group) if fit else self.learning[model, group].at_phase_ends()

    def curve(self, model: str, group: int) -> Curve:
        fit = self.fits.get(model)
        return fit.curve(group) if fit else self.learning[model, group].curve()

    def prediction_rows(self) -> Iterator[tuple[Any, ...]]:
        for model, index, group in self._models_and_groups():
            values, halves = (numbers.tolist() for numbers in self.at_phase_ends(model, index))
            for phase, ends in enumerate(zip(values, halves, strict=True), 1):
                for row in zip(self.probes, *ends, strict=True):
                    yield model, group, phase, *row

    def predictions(self) -> "DataFrame":
        """predictions.csv: each probe at the end of each phase."""
        import pandas as pd

        columns = ["model", "group", "phase", "probe", "value", "ci"]
        return pd.DataFrame(self.prediction_rows(), columns=columns)

    def curves(self, only_group: int | None = None) -> "DataFrame":
        """curves.csv: each probe after each trial, counted through the group's phases."""
        import pandas as pd

        parts = []
        for model, group, name in self._models_and_groups():
            if only_group in (None, group):
                curve = self.curve(model, group)
                numbers = {"value": curve.values, "ci": curve.ci}
                parts.append(_by_trial(model, name, curve, {"probe": self.probes}, numbers))
        return pd.concat(parts, ignore_index=True)

    def associabilities(self) -> "DataFrame | None":
        """associabilities.csv: each unit's, after each trial. None if no model records any."""
        import pandas as pd

        parts = []
        for (model, group), learning in self.learning.items():
            network, whose = learning.network, self.experiment.groups[group].name
            cues = [written(unit) for unit in network.units for _ in network.outcomes]
            labels = {"cue": cues, "outcome": network.outcomes * len(network.units)}
            for name in network.rule.associabilities:
                named = {**labels, "associability": [name] * len(cues)}
                numbers = {"value": learning.recorded[name][1:]}
                parts.append(_by_trial(model, whose, learning.curve(), named, numbers))
        return pd.concat(parts, ignore_index=True) if parts else None

    def summary(self) -> "DataFrame":
        """Each probe at the end of training, with a column per model."""
        import pandas as pd

        models, rows = self.experiment.models, []
        for index, group in enumerate(self.experiment.groups):
            last = [self.at_phase_ends(model, index)[0][-1] for model in models]
            rows += [(group.name, *row) for row in zip(self.probes, *last, strict=True)]
        return pd.DataFrame(rows, columns=["group", "probe", *models])

    def tables(self) -> "dict[str, DataFrame]":
        tables = {"predictions": self.predictions(), "curves": self.curves()}
        if (recorded := self.associabilities()) is not None:
            tables["associabilities"] = recorded
        for fit in self.fits.values():
            tables |= fit.tables()
        return tables

    def _models_and_groups(self) -> Iterator[tuple[str, int, str]]:
        for model in self.experiment.models:
            for index, group in enumerate(self.experiment.groups):
                yield model, index, group.name

    def _rule_notes(self) -> Iterator[Problem]:
        experiment = self.experiment
        for rule in experiment.rules:
            groups = enumerate(experiment.groups)
            if names := [g.name for at, g in groups if self.learning[rule.key, at].overshoots]:
                message = (
                    f"{rule.name} overshoots in {names[0]}: β times the summed salience of a "
                    "compound is above 2, so its errors can grow. Lower α or β."
                )
                yield Problem("unstable", message, severity="warning")
        only_cues = set(experiment.cues()) - set(experiment.outcomes())
        for label, probe in experiment.all_probes().items():
            if self.learning and probe.target in only_cues:
                message = (
                    f"The error-driven models predict only outcomes, so they give 0 for {label}: "
                    f"{probe.target} never follows > in a trial."
                )
                yield Problem("cue-as-target", message, severity="note")
                break
        if any(np.diff(one.trials).max(initial=0) > 1 for one in self.learning.values()):
            message = "The curves of long groups keep evenly spaced trials. Every trial was run."
            yield Problem("thinned-curve", message, severity="note")


def _by_trial(
    model: str, group: str, curve: Curve, labels: dict[str, list[str]], numbers: dict[str, Array]
) -> "DataFrame":
    """A row for each point of the curve and each label."""
    import pandas as pd

    width = len(next(iter(labels.values())))
    columns = {
        "model": model,
        "group": group,
        "phase": np.repeat(np.array(curve.phases, int) + 1, width),
        "trial": np.repeat(np.array(curve.trials, int), width),
        **{name: pd.array(words * len(curve.trials), "str") for name, words in labels.items()},
        **{name: values.ravel() for name, values in numbers.items()},
    }
    return pd.DataFrame(columns)
