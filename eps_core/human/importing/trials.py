"""A log's rows as the table of trials that a simulation writes."""

import numpy as np
import pandas as pd

from eps_core.base.arrays import Array
from eps_core.base.jobs import Job, Progress
from eps_core.base.problems import InputError
from eps_core.base.wording import some
from eps_core.equivalence.design.relations import TYPES
from eps_core.equivalence.stimuli import RESPONSES
from eps_core.files.tables.cells import Column
from eps_core.human.importing import cells
from eps_core.human.importing.choices import answered, find_choices
from eps_core.human.importing.log import Log
from eps_core.human.importing.naming import name_stimuli, only_trials
from eps_core.human.importing.roles import role_name
from eps_core.human.importing.rows import LABELS, Rows, count_within, firsts, numbered, starts
from eps_core.human.importing.stages import find_stages, kinships
from eps_core.human.importing.stimuli import IGNORE


def trials_of(rows: Rows) -> Job[pd.DataFrame]:
    """A row for each trial, person by person, in the order taken."""
    findings, labels = rows.findings, rows.phases
    ignored = {name: IGNORE for name in labels.values if findings.given.stage_of(name) == IGNORE}
    findings.phases.update(ignored)
    rows = rows.without(labels.each(ignored.__contains__), "in ignored phases")
    compounds = rows["answer"].each(lambda cell: cells.squeezed(cell) == "nogo")
    rows.refuse(compounds, "answer", "{} is of a go/no-go trial. Only matching can be imported.")
    responses = rows["answer"].each(lambda cell: cell[:1] == RESPONSES) & rows.is_ours
    log = Log.of(rows.without(responses, "of transfer of function"))
    del rows
    for index, step in enumerate((only_trials, name_stimuli, answered), 1):
        yield Progress(index / 10)
        if not len(log := step(log)):
            message = f"No trials are left. {findings.omissions()} Check the columns and stimuli."
            raise InputError(message, findings.tables[0].sheet.name)
    assert len(log) + findings.left_out.total() == findings.rows, "a row is lost"
    log = _without_slips(log.with_labels())
    log = log.take(_order(log))
    yield Progress(0.5)
    find_choices(log)
    yield Progress(0.7)
    return _table(log)


def _whole(rows: Rows, role: str) -> Array | None:
    """The role's column as whole numbers, if there is one and every cell is such."""
    numbers = rows[role].each(cells.number_in, float)
    whole = np.isfinite(numbers).all() and (numbers % 1 == 0).all() and abs(numbers).max() < 2e9
    return numbers.astype(np.int64) if whole else None


def _without_slips(rows: Log) -> Log:
    """Names the cells that are unlike the rest of their column. A number's gap is filled."""
    for role in () if rows.is_ours else filter(rows.__contains__, LABELS):
        column, sizes = rows[role], np.bincount(rows[role].codes)
        few, many = (2, 10) if role == "participant" else (1, 4)
        # A last block or a test may well be one trial, though hardly in the midst of another.
        usual = column.each(str.isdigit if role == "block" else cells.stage_named)
        midst = np.roll(column.codes, 1) == np.roll(column.codes, -1)
        midst[[0, -1]] = False
        odd = (sizes <= few)[column.codes] & (sizes.max() >= many) & (midst | ~usual)
        name = f'{role_name(role)} "{some(column.take(odd).values)}"'
        rows.warn(odd, f"stray-{role}", f"The {name} has almost no trials ({{}}). Is that a slip?")
    for role in ("trial", "cycle"):
        odd = rows[role].each(lambda cell: not cell.isdigit() and cells.number_in(cell) is None)
        if 0 < odd.mean() < 0.2:
            message = "is not a number in {}, so it was taken from the row above."
            rows.warn(odd, "odd-cell", f'"{rows.header(role)}" {message}')
            above = np.maximum.accumulate(np.where(odd, np.argmin(odd), np.arange(len(rows))))
            rows = rows.with_column(role, rows[role].take(above))
    return rows


def _order(rows: Rows) -> Array:
    person, findings = rows.people, rows.findings
    order = np.argsort(person, kind="stable")
    files = numbered(person, rows.table)
    if len(joined := np.flatnonzero(np.bincount(person[firsts(files)]) > 1)):
        who = some(rows["participant"][row] for row in firsts(person)[joined[:50]])
        message = f"The files of {who} were joined as one person's sessions, in the order given."
        findings.warn("sessions", message)
    if (trial := _whole(rows, "trial")) is not None and (keys := _sort_keys(rows, trial, files)):
        as_logged, order = order, np.lexsort((*keys, person))
        message = f'Rows were put in the order of "{rows.header("trial")}", which moved {{}}.'
        rows.warn((order != as_logged)[np.argsort(as_logged)], "sorted", message)
    return order


def _sort_keys(rows: Rows, trial: Array, files: Array) -> list[Array]:
    """What restores a sheet that someone has sorted by another column, if its numbers show it."""
    if len(firsts(numbered(files, trial))) == len(rows):
        return [trial, files]
    # Numbers that start again may be names of trials. Trust them only if the samples are sorted.
    visit, sample = numbered(files, rows.phases.codes), rows["sample"].codes
    runs = int(starts(visit, sample).sum())
    if 2 * runs > len(rows) or runs > len(firsts(numbered(visit, sample))):
        return []
    block = _whole(rows, "block")
    block = rows["block"].codes if block is None else block
    return [trial, block, visit] if len(firsts(numbered(visit, block, trial))) == len(rows) else []


def _table(log: Log) -> pd.DataFrame:
    person, sample = log.people, log.texts(lambda t: t.sample)
    correct = log.where(lambda t: t.is_right)
    relation = log.texts(lambda t: t.sample.letter + str(t.picked["answer"])[0])
    test, feedback = find_stages(log, person, relation, correct)
    kinship = kinships(person, relation, test, feedback)
    _warn_of_untaught(log, person, test, feedback)
    stage = Column(test.astype(np.int32), ["Training", "Test"])
    labels = log.phases.where(log.phases.each(bool), stage)
    phase = _phase_numbers(log, labels)
    attempt, repeat = _attempts(log, person, sample.codes)
    cycle = _whole(log, "cycle")
    cycle = _cycles(person, phase) if cycle is None else cycle + (cycle.min() == 0)
    block, trial = _blocks(log, numbered(person, phase, cycle), attempt, repeat)
    counts = {"phase": phase, "cycle": cycle, "block": block, "trial": trial, "attempt": attempt}
    columns = {
        "group": log["group"].categories(),
        "participant": log["participant"].categories(),
        **{name: numbers.astype(np.int32) for name, numbers in counts.items()},
        "feedback": feedback.astype(np.int8),
        "sample": sample.categories(),
        "comparisons": log.texts(lambda t: " ".join(map(str, t.comparisons))).categories(),
        "answer": log.texts(lambda t: t.picked["answer"]).categories(),
        "choice": log.texts(lambda t: t.picked["choice"]).categories(),
        "correct": correct.astype(np.int8),
        "phase_name": labels.renamed(lambda name: "Phase " * name.isdigit() + name).categories(),
        "phase_type": Column(stage.codes, ["train", "test"]).categories(),
        "relation": relation.categories(),
        "type": Column(kinship.each(lambda k: TYPES.index(k.type), np.int8), TYPES).categories(),
        "nodes": pd.array([k.nodes for k in kinship.values], "Int8")[kinship.codes],
    }
    return pd.DataFrame(columns, copy=False)


def _warn_of_untaught(rows: Rows, person: Array, test: Array, feedback: Array) -> None:
    """Sorting by name puts "Test" before "Training", in a sheet or in a list of files."""
    untaught = count_within(feedback, person) == 0
    tests = test & ~rows.phases.each(lambda name: cells.mentions("pretest", name))
    if not feedback.any():
        message = "No trial had feedback, so the log does not show what was trained."
        rows.findings.warn("no-training", message)
    elif tests.any() and untaught[tests].all():
        message = "Every test comes before any training, so all count as pretests. If they were "
        message += "taken after it, put the rows and the files in the order taken."
        rows.findings.warn("tests-first", message)


def _phase_numbers(rows: Rows, labels: Column) -> Array:
    if (given := _whole(rows, "phase")) is not None and given.min() >= 0:
        return np.asarray(given + (given.min() == 0))
    phases = numbered(rows["group"].codes, labels.codes)
    return count_within(np.ones(phases.max() + 1, bool), rows["group"].codes[firsts(phases)])[
        phases
    ]


def _attempts(rows: Rows, person: Array, sample: Array) -> tuple[Array, Array]:
    """Each trial's attempt. A "Repeat" that counts repeated blocks is returned second instead."""
    column, ones = rows["attempt"], np.ones(len(rows), np.int64)
    numbers = column.each(lambda v: cells.number_in(v) or float(bool(cells.yes_or_no(v))), float)
    odd = column.each(lambda v: cells.number_in(v) is None and cells.yes_or_no(v) is None)
    odd &= ~column.each(cells.is_blank) | (odd.mean() < 0.2)  # where most are, a gap is a first try
    message = "is not a number, yes or no in {}, so that was taken for a first try."
    rows.warn(odd, "odd-cell", f'"{rows.header("attempt")}" {message}')
    numbers[odd] = numbers[~odd].min(initial=1)
    marked = numbers > min(numbers.min(), 1)
    if not marked.any():
        return ones, ones
    again = marked & ~starts(person, sample)
    if again.sum() < 0.8 * marked.sum():
        reading = "was read as counting repeated blocks, not corrections."
        rows.findings.note("repeats", f'"{rows.header("attempt")}" {reading}')
        return ones, numbered(numbers)
    message = f"{int(again.sum()):,} correction trials teach the model, but are not scored."
    rows.findings.note("corrections", message)
    return count_within(again, np.cumsum(~again)) + 1, ones


def _cycles(person: Array, phase: Array) -> Array:
    """Counts a person's returns to a phase. Phases that alternate trial by trial are one visit."""
    own = numbered(person, phase)
    runs = np.bincount(own, starts(own))
    scattered = ((runs > 3) & (np.bincount(own) < 3 * runs))[own]
    cycle = np.ones(len(own), np.int64)
    cycle[~scattered] = count_within(starts(own[~scattered]), own[~scattered])
    return cycle


def _blocks(rows: Rows, visit: Array, attempt: Array, repeat: Array) -> tuple[Array, Array]:
    """A block ends where the log's block changes, or where its trial number starts again."""
    logged, first_try = _whole(rows, "trial"), attempt == 1
    new = pd.Series(numbered(rows["block"].codes, repeat)).groupby(visit).diff().to_numpy() != 0
    if logged is not None:
        steps = pd.Series(logged).groupby(visit).diff().to_numpy()
        # Numbers that go down as often as up name the trials, and do not count them.
        if (steps < 0).sum() <= 2 + 0.3 * np.isfinite(steps).sum():
            new |= first_try & ((steps < 0) | ((steps == 0) & (logged <= 1)))
    block = count_within(new, visit)
    return block, count_within(first_try | new, numbered(visit, block))
