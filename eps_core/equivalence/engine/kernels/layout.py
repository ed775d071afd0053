"""The records and arrays that kernels work on. A clip's number is set × classes + class, from 0."""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np

Array = np.ndarray[Any, Any]
Record = Any  # one item of a structured array; kernels read its fields as attributes
# Without this, numba compiles a kernel again for each constant and integer width passed to it.
as_int = cast("Callable[[Any], int]", np.int64)


def _record(**fields: str) -> np.dtype[Any]:
    return np.dtype(list(fields.items()), align=True)


MAX_PRODUCT, BY_CATEGORY, TRELLIS, RANDOM_WALK, DIRECTED, SYMMETRIC = range(6)
NO_DECAY, LINEAR_DECAY, POWER_DECAY = range(3)

# One participant's parameters. Enhanced EPS is softmax with punished errors, resting at h = 0.
MODEL = _record(
    gamma="f8", k1="f8", k2="f8", k3="f8", k4="f8", theta="f8", theta_rate="f8", beta="f8",
    beta_test="f8", alpha="f8", rest="f8",
    derivation="u1", theta_decay="u1", softmax="?", punish="?", enhanced="?",
)  # fmt: skip

# What happens in a step. SILENT is a training trial without feedback; a PROBE takes no time.
FEEDBACK, SILENT, TEST, PROBE, DELAY, PRETRAIN = range(6)

TRIAL = _record(
    luck="f8",  # the uniform number that makes the choice; negative if the choice is given
    amount="f8",  # a delay's length or a pretrained link's h
    steps="f8",  # the random walk's expected steps, or NaN
    cell="u4", sample="u2", width="u1", kind="u1",
    choice="u1",  # a place in `shown`, so 0 is correct
    lane="i1",  # where it is being derived, or -1
    hops="i2",  # links from the sample to the nearest comparison
)  # fmt: skip


class Trials(NamedTuple):
    rows: Array  # TRIAL
    shown: Array  # (trials, most comparisons) uint16 clips, the answer first
    chances: Array  # the same shape: each one's probability of being chosen


STATE = _record(
    scale="f8",  # h = rest + gain × scale, so that forgetting is one multiplication
    stream="u8",
    classes="i8",
    ready="i8",  # trials before this one have their chances worked out
    groups="i8", cells="i8",
    indexed="?", ordered="?", spread="?",  # which derived arrays are up to date
    reporting="?",  # someone will read the chances of trials with feedback, so normalise them
    explain="?",  # derive direct trials too, and always in logs
)  # fmt: skip


class Memory(NamedTuple):
    """One participant's clip network, and indexes of it that are rebuilt when links are added."""

    state: Array  # STATE, one item
    gain: Array  # (clips, clips)
    linked: Array  # (clips, clips) bool, symmetric
    set_of: Array  # (clips,)
    first_link: Array  # (clips + 1,) links are numbered by source, then target
    links: Array  # LINK
    first_in_group: Array  # links that are normalised together are consecutive
    hops: Array  # (clips + sets, clips): fewest links between clips, then between sets
    queue: Array  # (clips,)
    stop: Array  # (1,) uint8, raised from another thread


LINK = _record(source="u2", target="u2", reverse="u4")
UNKNOWN, NO_ROUTE = -2, -1

# Rows of Work.clips come in blocks of one per clip.
WEIGHT, ABSORBS, LEAK, SETS_TO_GO = range(4)
# Rows of Work.lanes.
SCALE, STEPS = range(2)


class Work(NamedTuple):
    """Scratch space for derivations."""

    lanes: Array  # (2, WIDTH)
    clips: Array  # (4 × clips, WIDTH)
    cells: Array  # (clips², WIDTH): each link's probability, then what elimination adds
    cell_of: Array  # (clips, clips) int32, or -1
    later: Array  # (clips, clips + 2) uint16: by turn, the clip, a count, its remaining neighbours
    matrices: Array  # (4, clips, clips), for Enhanced EPS


# Work.matrices after enhancement: W, and its rows normalised over each set.
SPREAD, SHARES = 2, 3

TRAIN, TESTING, WAIT, GIVE_LINKS = range(4)
GO_ON, STOP = -1, -2

PHASE = _record(
    feedback="f8", amount="f8",
    criterion="f8",  # negative if there is none
    kind="i4", width="i4", corrections="i4",
    blocks="i4",  # the most that are given
    needed="i4", streak="i4",  # correct in a block or in a row, to pass; -1 if not the rule
    on_fail="i4",  # a phase, GO_ON or STOP
    max_cycles="i4",
    first_entry="i4", end_entry="i4", first_row="i4", end_row="i4",
    first_visit="i4", first_curve="i4", end_curve="i4",
    each_type="?",
)  # fmt: skip
# A line of a phase's trial table: `count` trials spread over consecutive cells.
ENTRY = _record(first_cell="i4", cells="i4", count="i4")
# One sample with its answer, in one phase. `row` is its test relation, or -1.
CELL = _record(first_foil="u4", row="i4", sample="u2", answer="u2", foils="u2")


class Plan(NamedTuple):
    """A group's protocol, as data."""

    phases: Array  # PHASE
    entries: Array  # ENTRY
    cells: Array  # CELL
    foils: Array  # uint16 clips
    row_types: Array  # a row is one relation in one test phase
    first_member: Array  # (scores + 1,) a score pools some rows
    members: Array
    first_probe: Array  # (rows + 1,) each row's probability is a weighted mean of probes
    probes: Array  # PROBE_SHARE


PROBE_SHARE = _record(share="f8", probe="i8")
ROW = _record(trials="f8", correct="f8", walks="f8", steps="f8", probability="f8")
VISITS = _record(count="i4", passed="?")
PERSON = _record(
    training_trials="i8", correction_trials="i8",
    failed_phase="i4", stopped_phase="i4",  # the training or test that ended it, or -1
    formed="?",
)  # fmt: skip

# Tally.measures has SCORE_COLUMNS for each score, then VISIT_COLUMNS for each phase and cycle.
CORRECT, PROBABILITY, MEAN_STEPS, SCORE_COLUMNS = range(4)
PASSED, BLOCKS, TRIALS, LAST_CORRECT, VISIT_COLUMNS = range(5)
CURVE_UNIT = 2**20  # curves add up whole numbers, so that their sums do not depend on the order


class Tally(NamedTuple):
    """What a chunk of participants leaves behind."""

    people: Array  # PERSON
    measures: Array  # (participants, columns), NaN where nothing was measured
    curves: Array  # (blocks, 3) int64: participants, Σ share, Σ share², in CURVE_UNIT
    choices: Array  # (cells, classes) int64
    networks: Array  # (participants or 0, clips, clips): h at the end of one phase, NaN if no link
    probe_sums: Array  # (probes or 0,) each probe's chance of a right answer, summed
    rows: Array  # ROW, scratch
    visits: Array  # VISITS, scratch
    order: Array  # uint32 scratch for shuffling


PLACE = _record(participant="i4", phase="i4", cycle="i4", block="i4", trial="i4", attempt="i4")


class Log(NamedTuple):
    """A window on the steps taken. Row 0 is scratch, so a log of one row records nothing."""

    position: Array  # (1,) the next step's row; below 1 before the window, and counts on past it
    places: Array  # PLACE
    trials: Trials
