"""The one place that switches on the kind of experiment. Each kind is imported when first used."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, TypeAlias

from eps_core.base.jobs import Job, finish
from eps_core.base.problems import Problem
from eps_core.equivalence.design.experiment import Experiment
from eps_core.files.experiment.document import AnyExperiment

if TYPE_CHECKING:
    import pandas as pd

    from eps_core.conditioning.results import ConditioningResults
    from eps_core.equivalence.results.run import Results
    from eps_core.figures.chart import Chart

AnyResults: TypeAlias = "Results | ConditioningResults"


def check(experiment: AnyExperiment) -> list[Problem]:
    if isinstance(experiment, Experiment):
        from eps_core.equivalence.design import validation as equivalence

        return equivalence.check(experiment)
    from eps_core.conditioning.design import validation as conditioning

    return conditioning.check(experiment)


def simulate(experiment: AnyExperiment, jobs: int | None = None) -> Job[AnyResults]:
    """The engine is imported at the job's first step, on the thread that runs it."""
    if isinstance(experiment, Experiment):
        from eps_core.equivalence.results import simulation as equivalence

        return (yield from equivalence.simulate(experiment, jobs))
    from eps_core.conditioning import simulation as conditioning

    return (yield from conditioning.simulate(experiment, jobs))


def needs_compiling(experiment: AnyExperiment) -> bool:
    """Whether the next run will first spend seconds compiling. This imports numba."""
    if isinstance(experiment, Experiment):
        from eps_core.equivalence.results import simulation as equivalence

        return equivalence.needs_compiling()
    from eps_core.conditioning import simulation as conditioning

    return conditioning.needs_compiling(experiment)


def tables(results: AnyResults) -> "dict[str, pd.DataFrame]":
    """Every table, by the name of its CSV file."""
    from eps_core.equivalence.results.run import Results

    if not isinstance(results, Results):
        return results.tables()
    return {
        "relations": results.relations(),
        "phases": results.phases(),
        "participants": results.participants(),
        "learning_curves": results.learning_curves(),
        "choices": results.choices(),
    }


def trial_log(experiment: AnyExperiment) -> "Iterator[tuple[float, pd.DataFrame]]":
    """Batches of trials.csv, each with the share that is done. Conditioning has curves instead."""
    if isinstance(experiment, Experiment):
        from eps_core.equivalence.engine.trial_log import trial_batches

        yield from trial_batches(experiment)


def charts(results: AnyResults) -> "list[Chart]":
    return finish(charts_job(results))


def charts_job(results: AnyResults) -> "Job[list[Chart]]":
    """Some charts need a simulation of their own, which can be stopped."""
    from eps_core.equivalence.results.run import Results

    if isinstance(results, Results):
        from eps_core.equivalence.results.selection import Selection
        from eps_core.human.published import published_yields
        from eps_core.views.equivalence import contents

        found = yield from contents(
            Selection(results, published=published_yields(results.experiment))
        )
        return [content.chart for _, content in found if content.chart]
    from eps_core.views import conditioning as catalogue

    return catalogue.charts(results)


def methods_text(experiment: AnyExperiment) -> str:
    if isinstance(experiment, Experiment):
        from eps_core.equivalence.design import methods as equivalence

        return equivalence.methods_text(experiment)
    from eps_core.conditioning.design import methods as conditioning

    return conditioning.methods_text(experiment)
