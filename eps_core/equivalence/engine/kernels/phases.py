"""Taking participants through a plan: phases, their rules, and what is measured."""

import math

import numpy as np

from eps_core.base.compiled import entry, inlined, kernel
from eps_core.base.lanes import is_raised
from eps_core.base.streams import branch
from eps_core.equivalence.engine.kernels.blocks import give_block
from eps_core.equivalence.engine.kernels.layout import (
    BLOCKS,
    CORRECT,
    CURVE_UNIT,
    LAST_CORRECT,
    MEAN_STEPS,
    PASSED,
    PROBABILITY,
    SCORE_COLUMNS,
    STOP,
    TESTING,
    TRAIN,
    TRIALS,
    VISIT_COLUMNS,
    Array,
    Log,
    Memory,
    Plan,
    Record,
    Tally,
    Trials,
    Work,
    as_int,
)
from eps_core.equivalence.models.eps.derivation import predict
from eps_core.equivalence.models.eps.memory import clear

_TYPES = 5
_ROUNDING = 1e-9  # 27 of 30 passes 0.9


@kernel
def _meets_criterion(phase: Record, rows: Array, row_types: Array) -> bool:
    for kind in range(_TYPES if phase.each_type else 1):
        trials = correct = 0.0
        for row in range(phase.first_row, phase.end_row):
            if row_types[row] == kind or not phase.each_type:
                trials += rows[row].trials
                correct += rows[row].correct
        if correct < phase.criterion * trials - _ROUNDING:
            return False
    return True


@inlined
def _empty_rows(rows: Array, first: int, end: int) -> None:
    for index in range(first, end):
        row = rows[index]
        row.trials = row.correct = row.walks = row.steps = 0.0
        row.probability = math.nan


@kernel
def _score(plan: Plan, rows: Array, chances: Array, probed: bool, measures: Array) -> None:
    """Pool one participant's rows into their scores, weighting each row by its trials."""
    for index in range(len(rows) if probed else 0):
        probability = 0.0
        for item in range(plan.first_probe[index], plan.first_probe[index + 1]):
            probability += plan.probes[item].share * chances[plan.probes[item].probe, 0]
        rows[index].probability = probability
    for score in range(len(plan.first_member) - 1):
        trials = correct = probability = walks = steps = 0.0
        for member in range(plan.first_member[score], plan.first_member[score + 1]):
            row = rows[plan.members[member]]
            trials += row.trials
            correct += row.correct
            probability += row.probability * row.trials
            walks += row.walks
            steps += row.steps
        column = score * SCORE_COLUMNS  # 0/0 is NaN: not measured
        measures[column + CORRECT] = correct / trials
        measures[column + PROBABILITY] = probability / trials
        measures[column + MEAN_STEPS] = steps / walks


@kernel
def _photograph(gain: Array, linked: Array, rest: float, scale: float, network: Array) -> None:
    for source in range(len(gain)):
        for target in range(len(gain)):
            weight = rest + gain[source, target] * scale
            network[source, target] = weight if linked[source, target] else math.nan


@entry
def simulate_chunk(
    plan: Plan,
    models: Array,
    stream: np.uint64,
    first_participant: int,
    memory: Memory,
    work: Work,
    block: Trials,
    probes: Trials,
    tally: Tally,
    log: Log,
    photo_phase: int,
) -> None:
    """Run one participant for each row of `models`. `tally.measures` must start as NaN."""
    state, place, visits = memory.state[0], log.places[0], tally.visits
    first_visit_column = (len(plan.first_member) - 1) * SCORE_COLUMNS
    for who in range(len(models)):
        model, person, measures = models[who], tally.people[who], tally.measures[who]
        clear(memory)
        _empty_rows(tally.rows, as_int(0), len(tally.rows))
        for index in range(len(visits)):
            visits[index].count, visits[index].passed = 0, False
        person.failed_phase = person.stopped_phase = -1
        place.participant = first_participant + who
        at = 0
        while at < len(plan.phases):
            phase, cycle = plan.phases[at], visits[at].count
            visits[at].count += 1
            state.stream = branch(branch(branch(stream, first_participant + who), at), cycle)
            place.phase, place.cycle = at, cycle
            _empty_rows(tally.rows, phase.first_row, phase.end_row)

            passed = phase.needed < 0 and phase.streak < 0
            blocks = trials = all_correct = streak = as_int(0)
            share = math.nan
            while blocks < phase.blocks:
                if is_raised(memory.stop):
                    return
                place.block = blocks
                size, correct, streak = give_block(
                    memory, work, model, plan, phase, block, tally, log, person, streak
                )
                share, point = correct / size, phase.first_curve + blocks
                if cycle == 0 and point < phase.end_curve:
                    whole = int(share * CURVE_UNIT + 0.5)
                    tally.curves[point, 0] += 1
                    tally.curves[point, 1] += whole
                    tally.curves[point, 2] += whole * whole
                blocks, trials, all_correct = blocks + 1, trials + size, all_correct + correct
                if 0 <= phase.needed <= correct or streak == phase.streak:
                    passed = True
                    break
            if phase.kind == TESTING:
                passed = _meets_criterion(phase, tally.rows, plan.row_types)
                share = all_correct / trials
            elif phase.kind == TRAIN:
                person.training_trials += trials

            visits[at].passed = passed
            column = first_visit_column + (phase.first_visit + cycle) * VISIT_COLUMNS
            measures[column + PASSED] = passed
            if not passed and phase.kind == TRAIN:
                person.failed_phase = at
                break
            measures[column + BLOCKS], measures[column + TRIALS] = blocks, trials
            measures[column + LAST_CORRECT] = share
            if at == photo_phase:
                _photograph(
                    memory.gain, memory.linked, model.rest, state.scale, tally.networks[who]
                )
            if not passed and phase.on_fail == STOP:
                person.stopped_phase = at
                break
            again = not passed and phase.on_fail >= 0 and cycle + 1 < phase.max_cycles
            at = phase.on_fail if again else at + 1

        mastered = person.failed_phase < 0
        person.formed = mastered
        for index in range(len(visits)):
            if plan.phases[index].criterion >= 0 and not visits[index].passed:
                person.formed = False
        probed = mastered and len(probes.rows) > 0
        if probed:
            predict(memory, work, model, probes, as_int(0), len(probes.rows))
            for probe in range(len(tally.probe_sums)):
                tally.probe_sums[probe] += probes.chances[probe, 0]
        _score(plan, tally.rows, probes.chances, probed, measures)


@entry
def add_up(measures: Array, totals: Array) -> None:
    """Add participants, in order, to each column's count, first value, and sums about that value.

    The order makes the totals independent of chunks; the shift keeps variances exact.
    """
    for who in range(len(measures)):
        for column in range(measures.shape[1]):
            value = measures[who, column]
            if not math.isnan(value):
                if totals[column, 0] == 0:
                    totals[column, 1] = value
                offset = value - totals[column, 1]
                totals[column, 0] += 1
                totals[column, 2] += offset
                totals[column, 3] += offset * offset
