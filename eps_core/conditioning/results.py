"""The results of a conditioning experiment, and their tables. Numbers in tables count from 1."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from eps_core.base.problems import Problem
from eps_core.conditioning.design.experiment import ConditioningExperiment
from eps_core.conditioning.learning import Floats, Learning
from eps_core.conditioning.models.latent.posterior import Posterior
from eps_core.conditioning.models.latent.problem import Point
from eps_core.conditioning.models.latent.structures import structures
from eps_core.conditioning.notes import notes_on
from eps_core.conditioning.parameters import LATENT

if TYPE_CHECKING:
    from pandas import DataFrame


class Curve(NamedTuple):
    """Every probe through one group's training, under one model."""

    phases: list[int]  # [point], from 0
    trials: list[int]  # [point]: given so far
    values: Floats  # [point, probe]
    ci: Floats  # 95% half-widths; 0 where nothing is random


@dataclass(frozen=True, eq=False)
class ConditioningResults:
    experiment: ConditioningExperiment
    learning: Mapping[tuple[str, int], Learning]  # by model and group
    posteriors: Mapping[Point, Posterior] = field(default_factory=dict)
    finished: bool = True  # False while the latent-variable model is sampling

    @cached_property
    def probes(self) -> list[str]:
        return list(self.experiment.all_probes())

    @cached_property
    def notes(self) -> list[Problem]:
        """What a reader must know: where runs disagree, or a model has hit a limit."""
        return list(notes_on(self.experiment, self.learning, self.posteriors, self.finished))

    @cached_property
    def phase_ends(self) -> dict[tuple[int, int], Posterior]:
        """By group and phase."""
        return {(p.group, p.phase): found for p, found in self.posteriors.items() if p.ends_phase}

    def trials_by_phase(self, group: int) -> list[int]:
        """How many trials have been given at the end of each phase."""
        return self._trials_by_phase[group]

    @cached_property
    def _trials_by_phase(self) -> list[list[int]]:
        groups = self.experiment.groups
        return [list(accumulate(phase.cell.size for phase in group.phases)) for group in groups]

    def at_phase_ends(self, model: str, group: int) -> tuple[Floats, Floats]:
        """Values and half-widths, as [phase, probe]. NaN where sampling has not begun."""
        ends = self.trials_by_phase(group)
        if model != LATENT:
            learning = self.learning[model, group]
            points = learning.trials.searchsorted(ends)
            return learning.values.take(points, axis=0), learning.ci.take(points, axis=0)
        values, ci = np.full((2, len(ends), len(self.probes)), np.nan)
        for phase in range(len(ends)):
            if posterior := self.phase_ends.get((group, phase)):
                values[phase], ci[phase] = posterior.values, posterior.ci
        return values, ci

    def curve(self, model: str, group: int) -> Curve:
        if model != LATENT:
            learning = self.learning[model, group]
            phases = np.searchsorted(self.trials_by_phase(group), learning.trials[1:]).tolist()
            return Curve(phases, learning.trials[1:].tolist(), learning.values[1:], learning.ci[1:])
        fits = {p: found for p, found in self.posteriors.items() if p.group == group}
        shape = (len(fits), len(self.probes))
        return Curve(
            [point.phase for point in fits],
            [point.trial for point in fits],
            np.reshape([found.values for found in fits.values()], shape),
            np.reshape([found.ci for found in fits.values()], shape),
        )

    def predictions(self) -> "DataFrame":
        """predictions.csv: each probe at the end of each phase."""
        rows = (
            (model, name, phase + 1, *row)
            for model, group, name in self._models_and_groups()
            for phase, ends in enumerate(zip(*self.at_phase_ends(model, group), strict=True))
            for row in zip(self.probes, *ends, strict=True)
        )
        return _table(rows, "model group phase probe value ci")

    def curves(self, only_group: int | None = None) -> "DataFrame":
        """curves.csv: each probe after each trial, counted through the group's phases."""
        import pandas as pd

        parts, width = [], len(self.probes)
        for model, group, name in self._models_and_groups():
            if only_group not in (None, group):
                continue
            curve = self.curve(model, group)
            columns = {
                "model": model,
                "group": name,
                "phase": np.repeat(np.array(curve.phases, int) + 1, width),
                "trial": np.repeat(np.array(curve.trials, int), width),
                "probe": pd.array(self.probes * len(curve.trials), "str"),
                "value": curve.values.ravel(),
                "ci": curve.ci.ravel(),
            }
            parts.append(pd.DataFrame(columns))
        return pd.concat(parts, ignore_index=True)

    def structures(self) -> "DataFrame":
        """structures.csv: the most probable sets of strong links."""
        rows = (
            (*place, rank, str(structure), len(structure.biases), structure.share)
            for place, posterior in self._named_ends()
            for rank, structure in enumerate(structures(posterior), 1)
        )
        return _table(rows, "group phase rank structure latents share")

    def latents(self) -> "DataFrame":
        """latents.csv: the posterior over the number of latents, weakly linked ones included."""
        rows = (
            (*place, size, share)
            for place, posterior in self._named_ends()
            for size, share in enumerate(posterior.sizes)
        )
        return _table(rows, "group phase latents share")

    def sampling(self) -> "DataFrame":
        """sampling.csv: how well the runs agree on each prediction."""
        rows = (
            (*place, probe, value, error, runs.min(), runs.max(), len(runs), found.sweeps)
            for place, found in self._named_ends()
            for probe, value, error, runs in zip(
                self.probes, found.values, found.errors, found.by_run.T, strict=True
            )
        )
        return _table(rows, "group phase probe value error lowest highest runs sweeps")

    def summary(self) -> "DataFrame":
        """Each probe at the end of training, with a column per model."""
        models, rows = self.experiment.models, []
        for index, group in enumerate(self.experiment.groups):
            last = [self.at_phase_ends(model, index)[0][-1] for model in models]
            rows += [(group.name, *row) for row in zip(self.probes, *last, strict=True)]
        return _table(rows, " ".join(["group", "probe", *models]))

    def tables(self) -> "dict[str, DataFrame]":
        makers: list[Callable[[], DataFrame]] = [self.predictions, self.curves]
        if LATENT in self.experiment.models:
            makers += [self.structures, self.latents, self.sampling]
        return {make.__name__: make() for make in makers}

    def _models_and_groups(self) -> Iterator[tuple[str, int, str]]:
        for model in self.experiment.models:
            for index, group in enumerate(self.experiment.groups):
                yield model, index, group.name

    def _named_ends(self) -> Iterator[tuple[tuple[str, int], Posterior]]:
        for (group, phase), posterior in self.phase_ends.items():
            yield (self.experiment.groups[group].name, phase + 1), posterior


def _table(rows: Iterable[tuple[Any, ...]], columns: str) -> "DataFrame":
    import pandas as pd

    return pd.DataFrame(list(rows), columns=columns.split())
