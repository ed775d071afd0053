"""How long a sweep will take: from a short trial beforehand, and from its pace once it runs."""

import math
import time
from contextlib import closing, suppress

from eps_core import kinds
from eps_core.analysis.sweep.cells import Work
from eps_core.analysis.sweep.grid import Sweep, with_settings
from eps_core.base.jobs import Job, Progress, cores
from eps_core.base.problems import InputError
from eps_core.files.experiment.document import AnyExperiment

_TRIAL_CELLS = 5
_TRIAL_SECONDS = 0.4  # for each, after which the rest of it is extrapolated
_TRIAL_PARTICIPANTS = 200
_SETTLED_SECONDS = 0.4


class Pace:
    """Timed from the first sign of work, so that loading and compiling do not count."""

    def __init__(self, done: int, total: int) -> None:
        self.seconds_left: float | None = None
        self._done, self._total = done, total
        self._origin: tuple[float, float] | None = None

    def note(self, cells: float) -> None:
        now = time.monotonic()
        if self._origin is None:
            self._origin = (now, cells) if cells > self._done else None
            return
        seconds, gained = now - self._origin[0], cells - self._origin[1]
        if gained > 0 and (seconds >= _SETTLED_SECONDS or gained >= (self._total - self._done) / 4):
            self.seconds_left = max(0.0, self._total - cells) * seconds / gained


def estimate_seconds(sweep: Sweep, jobs: int | None = None) -> Job[float]:
    """For the whole sweep on this machine, from a few cells spread over its grid."""
    work, times = Work.of(sweep), []
    for turn, at in enumerate(sweep.spread(_TRIAL_CELLS)):
        seconds = 0.0
        with suppress(InputError):  # an invalid cell takes no time
            experiment = with_settings(work.experiment, sweep.settings_at(at))
            if kinds.of(experiment).has_participants:  # load the kernel, and plan the phases
                yield from _timed(kinds.with_participants(experiment, 1))
            few = min(everyone := kinds.participants(experiment), _TRIAL_PARTICIPANTS)
            seconds = everyone / few * (yield from _timed(kinds.with_participants(experiment, few)))
        times.append(seconds)
        yield Progress((turn + 1) / _TRIAL_CELLS)
    once = (yield from _timed(work.once)) if work.once else 0.0
    return (once + sweep.size * sum(times) / len(times)) / (jobs or cores())


def show_duration(seconds: float) -> str:
    """No more exact than an estimate deserves: "about 40 s", "about 2.5 h"."""
    if seconds < 1:
        return "under a second"
    units = (("s", 1, 90), ("min", 60, 90), ("h", 3600, 48), ("days", 86_400, math.inf))
    name, amount = next((n, seconds / size) for n, size, most in units if seconds / size < most)
    if amount >= 15:
        return f"about {5 * round(amount / 5):,} {name}"
    return f"about {round(amount) if name == 's' else round(2 * amount) / 2:g} {name}"


def _timed(experiment: AnyExperiment) -> Job[float]:
    """Seconds on one core. A long run is cut short, and judged by its progress."""
    start, pace = time.monotonic(), Pace(0, 1)
    with closing(kinds.simulate(experiment, 1)) as job:
        for progress in job:
            yield Progress(0.0)
            pace.note(progress.fraction)
            if pace.seconds_left and time.monotonic() - start > _TRIAL_SECONDS:
                return pace.seconds_left / (1 - progress.fraction)
    return time.monotonic() - start
