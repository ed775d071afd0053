"""Dealing a block of trials, and giving it to a participant."""

import math

from eps_core.base.arrays import Array, Record
from eps_core.base.compiled import as_int, inlined, kernel, short_loops, source_inlined
from eps_core.base.streams import below, uniform
from eps_core.equivalence.engine.kernels.layout import GIVE_LINKS, TESTING, TRAIN, Log, Plan, Tally
from eps_core.equivalence.models.stepping import Memory, is_right, is_withheld, step
from eps_core.equivalence.models.trials import DELAY, FEEDBACK, PRETRAIN, SILENT, TEST, Trials


@kernel
def deal(plan: Plan, phase: Record, random: Record, order: Array, block: Trials) -> int:
    """Fill `block` with exactly the phase's trials, shuffled, and return how many."""
    short_loops()
    size = 0
    for index in range(phase.first_entry, phase.end_entry):
        entry = plan.entries[index]
        each, spare = divmod(entry.count, entry.cells)
        for offset in range(entry.cells):
            extra = spare > 0 and below(random, entry.cells - offset) < spare
            spare -= extra
            for _ in range(each + extra):  # Fisher-Yates, inside out
                swap = below(random, size + 1)
                order[size] = order[swap]
                order[swap] = entry.first_cell + offset
                size += 1
    kind = DELAY
    if phase.kind == TRAIN or phase.kind == TESTING:
        kind = FEEDBACK if phase.kind == TRAIN else TEST
    elif phase.kind == GIVE_LINKS:
        kind = PRETRAIN
    shown = block.shown
    for t in range(size):
        trial, cell = block.rows[t], plan.cells[order[t]]
        width = as_int(cell.width)
        trial.cell, trial.sample = order[t], cell.sample
        trial.width, trial.partner = width, cell.partner
        trial.amount, trial.reading, trial.draw = phase.amount, math.nan, uniform(random)
        trial.kind = SILENT if phase.feedback < 1 and uniform(random) >= phase.feedback else kind
        shown[t, 0] = cell.answer
        if cell.foils < width:
            for foil in range(cell.foils):
                shown[t, 1 + foil] = plan.foils[cell.first_foil + foil]
            continue
        for foil in range(width - 1):  # Fisher-Yates, tracing each pick back through the swaps
            order[size + foil] = pick = foil + below(random, cell.foils - foil)
            for earlier in range(foil - 1, -1, -1):
                pick = earlier if pick == order[size + earlier] else pick
            shown[t, 1 + foil] = plan.foils[cell.first_foil + pick]
    return size


@inlined
def _record(log: Log, place: Record, block: Trials, t: int) -> None:
    row = log.position[0]
    log.position[0] = row + 1
    if 0 < row < len(log.places):
        log.places[row], log.trials.rows[row] = place, block.rows[t]
        for column in range(block.rows[t].width):
            log.trials.shown[row, column] = block.shown[t, column]
            log.trials.chances[row, column] = block.chances[t, column]


@inlined
def _count(row: Record, cell: Record, trial: Record, chosen: int) -> None:
    row.trials += 1
    row.correct += is_right(trial)
    if not math.isnan(trial.reading):
        row.readings += 1
        row.reading += trial.reading
    if trial.partner == 1:
        row.go += 1
        row.hits += not is_withheld(trial)
    elif trial.partner:
        row.no_go += 1
        row.false_alarms += not is_withheld(trial)
    if cell.old >= 0:
        row.changed += 1
        row.old += chosen == cell.old
        row.new += chosen == cell.new


@source_inlined
def give_block(
    memory: Memory,
    model: Record,
    plan: Plan,
    phase: Record,
    block: Trials,
    tally: Tally,
    log: Log,
    person: Record,
    streak: int,
) -> tuple[int, int, int]:
    """Returns the trials given, how many were right at the first try, and the streak so far."""
    random, place, logging = tally.random[0], log.places[0], len(log.places) > 1
    size = deal(plan, phase, random, tally.order, block)
    ready = correct = as_int(0)
    for t in range(size):
        trial, attempt = block.rows[t], 0
        while True:
            ready = step(memory, model, block, t, ready, size, logging)
            if logging:
                place.trial, place.attempt = t, attempt
                _record(log, place, block, t)
            if attempt == 0:
                right = is_right(trial)
                correct += right
                streak = streak + 1 if right else 0
            told_wrong = trial.kind == FEEDBACK and trial.choice != 0 and not is_withheld(trial)
            if attempt == phase.corrections or not told_wrong:
                break
            attempt += 1
            person.correction_trials += 1
            trial.draw = uniform(random)
        if trial.kind == TEST:
            cell, chosen = plan.cells[trial.cell], as_int(block.shown[t, trial.choice])
            _count(tally.rows[cell.row], cell, trial, chosen)
            tally.choices[trial.cell, chosen % tally.choices.shape[1]] += 1
        if streak == phase.streak:
            return t + 1, correct, streak
    return size, correct, streak
