"""Running one group: chunks of participants over all cores, gathered in order."""

from collections.abc import Generator
from contextlib import closing

import numpy as np

from eps_core.base import compiled
from eps_core.base.arrays import Array
from eps_core.base.jobs import Job, Progress, in_order
from eps_core.equivalence.engine.chunks import Cohort
from eps_core.equivalence.engine.group_results import GroupResults
from eps_core.equivalence.engine.kernels import layout
from eps_core.equivalence.engine.kernels.phases import add_up, simulate_chunk
from eps_core.equivalence.models.record import Model


def needs_compiling(model: Model) -> bool:
    return compiled.needs_compiling(model.kernels.entry(simulate_chunk))


def _tallies(cohort: Cohort, threads: int) -> Generator[layout.Tally | None, None, None]:
    chunks = cohort.chunks(threads)
    if threads == 1 and cohort.is_brief(chunks[-1]):  # as in a sweep: a thread would cost more
        return (cohort.run(chunk) for chunk in chunks)
    return in_order(cohort.run, chunks, threads, cohort.abort)


def _worst(measures: Array, criteria: dict[int, float], gates: set[int]) -> Array:
    """Of the scores that a criterion judges, each participant's with the least to spare."""
    scores = measures[:, [score * layout.SCORE_COLUMNS for score in criteria]]
    levels = np.array(list(criteria.values()))
    excused = np.array([score in gates for score in criteria]) & (scores < levels - 1e-9)
    worst = np.where(np.isnan(scores), np.inf, scores - levels + 2 * excused).argmin(axis=1)
    return np.column_stack([scores[np.arange(len(scores)), worst], levels[worst]])


def simulate_group(cohort: Cohort, threads: int) -> Job[GroupResults]:
    experiment, protocol = cohort.experiment, cohort.protocol
    count = experiment.participants
    type_columns = [score * layout.SCORE_COLUMNS for score in protocol.scores.types.values()]
    people = np.empty(count, layout.PERSON)
    shares = np.empty((count, len(type_columns)))
    judged = np.full((count, 2), np.nan)
    totals = np.zeros((protocol.columns, 4))
    curves = choices = np.zeros((), np.int64)
    done = 0
    with closing(_tallies(cohort, threads)) as tallies:
        for tally in tallies:
            if tally is not None:
                rows = slice(done, done + len(tally.people))
                people[rows], shares[rows] = tally.people, tally.measures[:, type_columns]
                if criteria := protocol.scores.criteria:
                    judged[rows] = _worst(tally.measures, criteria, protocol.scores.gates)
                add_up(tally.measures, totals)
                curves, choices, done = curves + tally.curves, choices + tally.choices, rows.stop
            yield Progress((cohort.group + done / count) / len(experiment.groups), "Simulating")
    return GroupResults(
        name=experiment.groups[cohort.group].name,
        model=cohort.model,
        protocol=protocol,
        people=people,
        shares=dict(zip(protocol.scores.types, shares.T, strict=True)),
        judged=judged,
        drawn=cohort.drawn(range(count)),
        totals=totals,
        curves=curves,
        choices=choices,
    )
