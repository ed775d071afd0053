"""Running an experiment, group by group."""

from eps_core.base.jobs import Job, cores
from eps_core.base.problems import refuse_errors
from eps_core.equivalence.design.experiment import Experiment
from eps_core.equivalence.design.validation import check
from eps_core.equivalence.engine import group_run
from eps_core.equivalence.engine.chunks import Cohort
from eps_core.equivalence.results.run import Results


def needs_compiling(experiment: Experiment) -> bool:
    return any(map(group_run.needs_compiling, experiment.models_in_use))


def simulate(experiment: Experiment, jobs: int | None = None) -> Job[Results]:
    """The results do not depend on `jobs`, the number of threads (all cores if None)."""
    refuse_errors(check(experiment))
    groups = []
    for group in range(len(experiment.groups)):
        cohort = Cohort.of(experiment, group)
        groups.append((yield from group_run.simulate_group(cohort, jobs or cores())))
    return Results(experiment, tuple(groups))
