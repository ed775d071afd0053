"""What every fit does alike: it searches on a thread, simulates groups, and keeps notes."""

import threading
from concurrent.futures import CancelledError
from contextlib import closing
from dataclasses import replace
from typing import Generic, TypeVar

from eps_core.base.jobs import Job, Progress, cores, in_order
from eps_core.base.parameter import Settings
from eps_core.base.problems import Problem, Severity, refuse_errors
from eps_core.equivalence.design.experiment import Experiment
from eps_core.equivalence.design.validation import check
from eps_core.equivalence.engine.chunks import Cohort
from eps_core.equivalence.engine.group_results import GroupResults
from eps_core.equivalence.engine.group_run import simulate_group
from eps_core.files.experiment.populations import with_people

T = TypeVar("T")


class Fitter(Generic[T]):
    """scipy's search cannot yield, so `run` is on a thread that is told when to give up."""

    def __init__(self) -> None:
        self.notes: list[Problem] = []
        self.progress = Progress(0.0, "Fitting")
        self._cancelled = threading.Event()

    def run(self) -> T:
        raise NotImplementedError

    def job(self) -> Job[T]:
        with closing(in_order(type(self).run, [self], 1, self._cancelled.set)) as outcomes:
            for outcome in outcomes:
                if outcome is not None:
                    return outcome
                yield self.progress
        raise AssertionError("a task always has an outcome")

    def pulse(self) -> None:
        if self._cancelled.is_set():
            raise CancelledError

    def note(self, message: str, severity: Severity = "warning", code: str = "fit") -> None:
        self.notes.append(Problem(code, message, severity=severity))


def simulate_people(
    experiment: Experiment, group: int, settings: Settings, participants: int, jobs: int | None
) -> Job[GroupResults]:
    """One group under other settings, with the random numbers that a run would give it."""
    experiment = replace(with_people(experiment, settings, group), participants=participants)
    refuse_errors(check(experiment))
    return simulate_group(Cohort.of(experiment, group), jobs or cores())
