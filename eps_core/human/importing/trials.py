"""A log's rows as the table of trials that a simulation writes."""

from dataclasses import replace
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd

from eps_core.base.jobs import Job, Progress
from eps_core.base.problems import InputError
from eps_core.equivalence.design.relations import TYPES
from eps_core.equivalence.stimuli import Relation
from eps_core.files.tables.cells import Column
from eps_core.human.importing import cells
from eps_core.human.importing.choices import Choices, answered, comparison_texts, find_choices
from eps_core.human.importing.findings import Findings, some
from eps_core.human.importing.naming import PER_SET, Names, find_displays, name_for, name_stimuli
from eps_core.human.importing.rows import (
    Ints,
    Mask,
    Rows,
    count_within,
    firsts,
    numbered,
    starts,
    with_labels,
)
from eps_core.human.importing.stages import (
    NO_NODES,
    Stages,
    find_stages,
    given_stage,
    phase_labels,
    relation_types,
)
from eps_core.human.importing.stimuli import IGNORE

_SCORING = "Scoring the trials"
ALL = "All"  # the group of people who have none


def trials_of(rows: Rows, findings: Findings) -> Job[pd.DataFrame]:
    """A row for each trial, person by person, in the order taken."""
    names = Names(findings)
    labels = phase_labels(rows)
    ignored = {name for name in labels.values if given_stage(findings, name) == IGNORE}
    findings.phases.update(dict.fromkeys(ignored, IGNORE))
    if ignored:
        findings.leave_out("in ignored phases", int(labels.each(ignored.__contains__).sum()))
        rows = rows.take(~labels.each(ignored.__contains__))
    displays = find_displays(rows, names)
    del rows
    yield Progress(0.15, _SCORING)
    if len(displays.rows):
        displays = answered(name_stimuli(displays, names), findings)
    if not len(displays.rows):
        raise InputError(
            f"No trials are left. {findings.omissions()} Check the columns and the stimuli.",
            findings.tables[0].sheet.name,
        )
    yield Progress(0.3, _SCORING)
    displays = replace(displays, rows=with_labels(displays.rows, findings))
    displays = displays.take(_order(displays.rows, findings))
    yield Progress(0.5, _SCORING)
    choices = find_choices(displays, names)
    yield Progress(0.7, _SCORING)
    return _table(choices, findings)


def people(rows: Rows) -> Ints:
    """Participant 1 of one group is not participant 1 of another."""
    return numbered(rows["group"].codes, rows["participant"].codes)


def categories(column: Column) -> Any:
    column = Column.of(column.values).take(column.codes)  # without repeated or unused values
    return pd.Categorical.from_codes(column.codes, pd.Index(column.values, dtype="str"))


def _whole(column: Column) -> Ints | None:
    """The column as whole numbers, if every cell is one."""
    if all(column.values) and (joined := "".join(column.values)).isascii() and joined.isdigit():
        numbers = column.each(float, float)  # the usual case, and many times quicker
    else:
        numbers = column.each(cells.number_or_nan, float)
    whole = np.isfinite(numbers).all() and (numbers % 1 == 0).all() and abs(numbers).max() < 2e9
    return numbers.astype(np.int64) if whole else None


def _order(rows: Rows, findings: Findings) -> Ints:
    person = people(rows)
    order = np.argsort(person, kind="stable")
    sizes = np.bincount(person)
    if (stray := (sizes <= 2) & (np.median(sizes) >= 10)).any():
        who = some(f'"{rows["participant"][row]}"' for row in firsts(person)[stray][:50])
        message = f"Participant {who} has almost no trials ({rows.places(stray[person])}). "
        findings.warn("stray-person", message + "Is that a slip in the name?")
    files = numbered(person, rows.table)
    if len(joined := np.flatnonzero(np.bincount(person[firsts(files)]) > 1)):
        who = some(rows["participant"][row] for row in firsts(person)[joined[:50]])
        message = f"The files of {who} were joined as one person's sessions, in the order given."
        findings.warn("sessions", message)
    unsorted = _by_trial_number(rows, person, files) if "trial" in rows else None
    if unsorted is not None and (unsorted != order).any():
        findings.warn("sorted", f'Rows were put in the order of "{rows.header("trial")}".')
        return unsorted
    return order


def _by_trial_number(rows: Rows, person: Ints, files: Ints) -> Ints | None:
    """The order of a sheet that someone has sorted by another column, if its numbers show it."""
    if (trial := _whole(rows["trial"])) is None:
        return None
    if len(firsts(numbered(files, trial))) == len(rows):
        return np.lexsort((trial, files, person))
    # Numbers that start again may be names of trials. Trust them only if the samples are sorted.
    visit, sample = numbered(files, phase_labels(rows).codes), rows["sample"].codes
    runs = int(starts(visit, sample).sum())
    if 2 * runs > len(rows) or runs > len(firsts(numbered(visit, sample))):
        return None
    block = _whole(rows["block"])
    block = rows["block"].codes if block is None else block
    if len(firsts(numbered(visit, block, trial))) < len(rows):
        return None
    return np.lexsort((trial, block, visit, person))


def _table(choices: Choices, findings: Findings) -> pd.DataFrame:
    rows = choices.rows
    person, correct = people(rows), choices.choice == choices.answer
    pairs = (choices.sample // PER_SET).astype(np.int32) * PER_SET + choices.answer // PER_SET
    kinds, found = pd.factorize(pairs)
    names = [str(Relation(*(ascii_uppercase[n] for n in divmod(p, PER_SET)))) for p in found]
    relation = Column(kinds.astype(np.int32), names)
    stages = find_stages(rows, person, relation, correct, findings)
    kind, nodes = relation_types(person, relation, stages)
    if not stages.feedback.any():
        message = "No trial had feedback, so the log does not show what was trained."
        findings.warn("no-training", message)
    else:
        _warn_of_early_tests(rows, person, stages, findings)

    stage = Column(stages.test.astype(np.int32), ["Training", "Test"])
    labels = phase_labels(rows)
    labels = labels.where(labels.each(bool), stage)
    group = rows["group"].renamed(lambda name: name or ALL)
    phase = _phase_numbers(rows, group, labels)
    labels = labels.renamed(lambda name: f"Phase {name}" if name.isdigit() else name)
    attempt, repeat = _attempts(rows, person, choices.sample, findings)
    cycle = _whole(rows["cycle"]) if "cycle" in rows else None
    cycle = _cycles(person, phase) if cycle is None else cycle + (cycle.min() == 0)
    block, trial = _blocks(rows, numbered(person, phase, cycle), attempt, repeat)
    displays, texts = comparison_texts(choices.shown)

    def stimuli(numbers: Ints) -> Any:
        found = numbered(numbers)
        return categories(Column(found, [name_for(n) for n in numbers[firsts(found)].tolist()]))

    return pd.DataFrame(
        {
            "group": categories(group),
            "participant": categories(rows["participant"]),
            "phase": phase.astype(np.int32),
            "cycle": cycle.astype(np.int32),
            "block": block.astype(np.int32),
            "trial": trial.astype(np.int32),
            "attempt": attempt.astype(np.int32),
            "feedback": stages.feedback.astype(np.int8),
            "sample": stimuli(choices.sample),
            "comparisons": categories(Column(displays, texts)),
            "answer": stimuli(choices.answer),
            "choice": stimuli(choices.choice),
            "correct": correct.astype(np.int8),
            "phase_name": categories(labels),
            "phase_type": categories(Column(stage.codes, ["train", "test"])),
            "relation": categories(relation),
            "type": categories(Column(kind, TYPES)),
            "nodes": pd.arrays.IntegerArray(nodes, nodes == NO_NODES),
        },
        copy=False,
    )


def _warn_of_early_tests(rows: Rows, person: Ints, stages: Stages, findings: Findings) -> None:
    """Sorting by name puts "Test" before "Training", in a sheet or in a list of files."""
    untaught = count_within(stages.feedback, starts(person)) == 1
    untaught &= ~stages.feedback[firsts(person)][person]
    tests = stages.test & ~phase_labels(rows).each(cells.is_pretest)
    if tests.any() and untaught[tests].all():
        findings.warn(
            "tests-first",
            "Every test comes before any training, so all count as pretests. If they were taken "
            "after it, put the rows and the files in the order taken.",
        )


def _phase_numbers(rows: Rows, group: Column, labels: Column) -> Ints:
    given = _whole(rows["phase"]) if "phase" in rows else None
    if given is not None and given.min() >= 0:
        return np.asarray(given + (given.min() == 0))
    phases = numbered(group.codes, labels.codes)
    groups = pd.Series(group.codes[firsts(phases)])
    numbers: Ints = groups.groupby(groups).cumcount().to_numpy()[phases] + 1
    return numbers


def _attempts(rows: Rows, person: Ints, sample: Ints, findings: Findings) -> tuple[Ints, Ints]:
    """Each trial's attempt. A "Repeat" that counts repeated blocks is returned second instead."""
    column, ones = rows["attempt"], np.ones(len(rows), np.int64)
    numbers = column.each(lambda v: cells.number_in(v) or float(bool(cells.yes_or_no(v))), float)
    marked = numbers > min(numbers.min(), 1)
    if not marked.any():
        return ones, ones
    again = marked & ~starts(person, sample)
    if again.sum() < 0.8 * marked.sum():
        message = (
            f'"{rows.header("attempt")}" was read as counting repeated blocks, not corrections.'
        )
        findings.note("repeats", message)
        return ones, numbered(numbers)
    message = f"{int(again.sum()):,} correction trials teach the model, but are not scored."
    findings.note("corrections", message)
    return count_within(again, ~again), ones


def _cycles(person: Ints, phase: Ints) -> Ints:
    """Counts a person's returns to a phase. Phases that alternate trial by trial are one visit."""
    own = numbered(person, phase)
    runs = np.bincount(own, starts(own))
    scattered: Mask = ((runs > 3) & (np.bincount(own) < 3 * runs))[own]
    cycle = np.ones(len(own), np.int64)
    steady = own[~scattered]
    cycle[~scattered] = pd.Series(starts(steady)).groupby(steady).cumsum().to_numpy()
    return cycle


def _blocks(rows: Rows, visit: Ints, attempt: Ints, repeat: Ints) -> tuple[Ints, Ints]:
    """A block ends where the log's block changes, or where its trial number starts again."""
    order = np.argsort(visit, kind="stable")
    logged = _whole(rows["trial"]) if "trial" in rows else None
    first_try = attempt[order] == 1
    new = starts(visit[order], rows["block"].codes[order], repeat[order])
    # Numbers that go down as often as up name the trials, and do not count them.
    if logged is not None and (np.diff(logged[order]) < 0).sum() > 2 + 0.3 * len(order):
        logged = None
    if logged is not None:
        new[1:] |= (np.diff(logged[order]) < 0) & first_try[1:]
        new[1:] |= (np.diff(logged[order]) == 0) & first_try[1:] & (logged[order][1:] <= 1)
    block, trial = np.empty_like(visit), np.empty_like(visit)
    block[order] = count_within(new, starts(visit[order]))
    trial[order] = count_within(first_try, new)
    return block, trial
