"""From the names in a log's cells to stimuli: which rows are trials, and what each showed."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from string import ascii_uppercase

import numpy as np

from eps_core.base import limits
from eps_core.base.arrays import Array
from eps_core.equivalence.stimuli import Stimulus
from eps_core.files.tables.cells import Column, Numbering
from eps_core.human.importing import cells
from eps_core.human.importing.findings import Findings, some
from eps_core.human.importing.rows import Mask, Rows, firsts, numbered
from eps_core.human.importing.stimuli import (
    IGNORE,
    bracketed,
    from_structure,
    is_placeholder,
    listed,
    stem,
    stimulus_in,
)

NONE = -1
PER_SET = 1000  # a stimulus is numbered set × PER_SET + class
_MOST_NAMES = 5000
_HOW_TO_NAME = 'Give its set and class (--stimulus "{name}=A1"), or ignore it ("{name}=ignore").'


def number_of(stimulus: Stimulus | None) -> int:
    if stimulus is None:
        return NONE
    return ascii_uppercase.index(stimulus.letter) * PER_SET + stimulus.class_number


def name_for(number: int) -> str:
    letter, class_number = divmod(number, PER_SET)
    return str(Stimulus(ascii_uppercase[letter], class_number))


def present(*arrays: Array) -> Array:
    """The distinct numbers in them, in order and without NONE."""
    return np.setdiff1d(np.concatenate([np.unique(array) for array in arrays]), [NONE])


def written(stimuli: Array) -> Column:
    """Each row of a matrix of stimuli, as "B2 B1 B3"."""
    numbers = numbered(*stimuli.T)
    codes = {number: name_for(number) for number in present(stimuli).tolist()}
    rows = (row.tolist() for row in stimuli[firsts(numbers)])
    return Column(numbers, [" ".join(codes[n] for n in row if n != NONE) for row in rows])


@dataclass(frozen=True, eq=False)
class Displays:
    """What each row showed. The matrices hold names' numbers, and after naming, stimuli."""

    rows: Rows
    samples: Array  # (rows, slots): a sample may come with a placeholder or a sound
    shown: Array  # (rows, positions), NONE where a position is empty

    def take(self, kept: Array) -> "Displays":
        return Displays(self.rows.take(kept), self.samples[kept], self.shown[kept])

    def without(self, marked: Mask, reason: str) -> "Displays":
        self.rows.findings.leave_out(reason, marked.sum())
        return self.take(~marked) if marked.any() else self


class Names:
    """The distinct names of a log, and the stimulus that each stands for."""

    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        self.given = findings.given.stimuli
        self.numbers = Numbering()
        self.meanings: dict[str, Stimulus | None] = {}
        self.first_class = 1  # in the log's names

    def meaning(self, name: str) -> Stimulus | None:
        """None if neither the mapping nor the name gives one."""
        if name in self.given:
            return None if self.given[name] == IGNORE else Stimulus.parse(self.given[name])
        if not (found := stimulus_in(name)):
            return None
        return Stimulus(found.letter, min(found.class_number + 1 - self.first_class, PER_SET - 1))

    def number(self, name: str) -> int:
        key = stem(name)
        if self.given.get(key) == IGNORE:
            self.findings.stimuli[key] = IGNORE
            return NONE
        return NONE if key not in self.given and is_placeholder(name) else self.numbers[key]

    def matrix(self, rows: Rows, role: str, split: Callable[[str], list[str]]) -> Array:
        number, parts = cache(self.number), []
        for slot, column in enumerate(rows.columns.get(role, [rows[role]])):
            lists: list[list[int]] = []
            for value in column.values:
                items = split(value) if value.casefold() not in self.given else [value]
                lists.append([number(item) for item in items])
                if len(items) > limits.CLASSES or len(self.numbers) > _MOST_NAMES:
                    cause = (
                        f"there are more stimuli than the limits of {limits.CLASSES} in a trial "
                        f"and {limits.STIMULI} in all. Is it the right column?"
                    )
                    raise rows.refusal(column.each(value.__eq__), role, cause, slot)
            table = np.full((len(lists), max([1, *map(len, lists)])), NONE, np.int16)
            for index, numbers in enumerate(lists):
                table[index, : len(numbers)] = numbers
            parts.append(table[column.codes])
        return np.hstack(parts)

    def known(self, column: Column) -> Array:
        """Each cell's name, if the samples or comparisons have it."""
        return column.each(lambda cell: self.numbers.get(stem(only(cell)), NONE), np.int16)

    def stimulus(self, cell: str) -> int:
        """NONE unless the cell names one stimulus."""
        keys = [stem(item) for item in bracketed(cell)]
        found = {self.meanings.get(key) or self.meaning(key) for key in keys} - {None}
        return number_of(found.pop()) if len(found) == 1 else NONE


def only(cell: str) -> str:
    """The last item of a list such as `['left']`, which PsychoPy writes for keys and clicks."""
    return cells.label((bracketed(cell) or [""])[-1])


def find_displays(rows: Rows, names: Names) -> Displays:
    """Leave out the rows that are not trials of arbitrary matching."""
    columns = len(rows.columns.get("comparisons", ()))
    lists = any(len(table.layout.columns.get("comparisons", ())) == 1 for table in rows.tables)
    samples = names.matrix(rows, "sample", bracketed)
    shown = names.matrix(rows, "comparisons", listed if lists or not columns else bracketed)
    if not columns:  # only the answer and the choice tell what was shown
        shown = np.hstack([names.matrix(rows, role, bracketed) for role in ("answer", "choice")])
    nothing_shown = (shown == NONE).all(axis=1) & (rows.has("comparisons") | (columns == 0))
    unanswered = rows["choice"].each(cells.is_no_response) & rows["correct"].each(cells.is_blank)
    named = np.array([bool(stimulus_in(name)) for name in names.numbers] + [False])
    gap = nothing_shown & named[samples].any(axis=1) & ~unanswered & (columns > 0)
    rows.warn(gap, "no-comparisons", "There is a sample but no comparisons in {}.")
    idle = nothing_shown | (samples == NONE).all(axis=1)
    lost = idle & ~nothing_shown & rows["sample"].each(cells.is_blank)
    lost &= ~rows["choice"].each(cells.is_no_response)
    rows.warn(lost, "no-sample", "There is a choice but no sample in {}.")
    return Displays(rows, samples, shown).without(idle, "not a trial (no sample or no comparisons)")


def name_stimuli(displays: Displays, names: Names) -> Displays:
    """The same displays, as stimuli, with one sample each."""
    findings = names.findings
    displays = _without_identity(_without_fillers(displays, names))
    texts = list(names.numbers)
    in_use = [texts[number] for number in present(displays.samples, displays.shown)]
    if any(found.class_number == 0 for found in map(names.meaning, in_use) if found):
        names.first_class = 0
        findings.note("class-zero", "The log counts classes from 0, so each was raised by 1.")
    names.meanings = {name: names.meaning(name) for name in in_use}
    sets = {found.letter for found in names.meanings.values() if found}
    if len(sets) < 2 and not any(names.given.get(name) for name in in_use) and in_use:
        names.meanings = _named_by_structure(displays, names, texts) or names.meanings
    codes = sorted((str(found or ""), name) for name, found in names.meanings.items())
    findings.stimuli.update((name, code) for code, name in codes)

    table = [number_of(names.meanings.get(name)) for name in texts]
    lookup = np.array([*table, NONE], np.int16)
    samples, shown = lookup[displays.samples], lookup[displays.shown]
    # Practice with other stimuli is left out, but only where it is clearly apart from the rest.
    foreign = (samples == NONE).all(axis=1) & (shown == NONE).all(axis=1)
    if foreign.any() and 2 * foreign.sum() < len(foreign):
        others = present(displays.samples[foreign], displays.shown[foreign])
        listing = some(texts[number] for number in others)
        findings.warn("other-stimuli", f"Trials with only {listing} were left out: those names "
                      "give no set and class. Name them to keep the trials.")  # fmt: skip
        displays = displays.without(foreign, "with other stimuli")
        samples, shown = samples[~foreign], shown[~foreign]
    _refuse_unknown(displays, samples, shown, texts)
    sample = samples.max(axis=1)
    cause = (
        "the sample is two stimuli at once, and the model takes one. Use one column "
        '(--column sample=NAME), or ignore one stimulus (--stimulus "NAME=ignore").'
    )
    two = ((samples != NONE) & (samples != sample[:, None])).any(axis=1)
    displays.rows.refuse(two, "sample", cause)
    _warn_of_shared_codes(names, findings)
    named = _sample_apart(Displays(displays.rows, sample[:, None], shown))
    same_set = (named.shown == NONE) | (named.shown // PER_SET == named.samples // PER_SET)
    identity = same_set.all(axis=1) & (named.shown != NONE).any(axis=1)
    return named.without(identity, "identity matching")


def _without_fillers(displays: Displays, names: Names) -> Displays:
    """A picture that is shown twice in a trial, and never chosen, fills the empty positions."""
    if "comparisons" not in displays.rows:
        return displays
    ordered, texts = np.sort(displays.shown, axis=1), list(names.numbers)
    twice = np.unique(ordered[:, 1:][ordered[:, 1:] == ordered[:, :-1]]).tolist()
    real = {NONE, *np.unique(displays.samples), *np.unique(names.known(displays.rows["choice"]))}
    fillers = [n for n in twice if n not in real and not names.meaning(texts[n])]
    names.findings.stimuli.update((texts[number], IGNORE) for number in fillers)
    return replace(displays, shown=np.where(np.isin(displays.shown, fillers), NONE, displays.shown))


def _without_identity(displays: Displays) -> Displays:
    """Identity matching is often done with stimuli that have no set or class."""
    sample = displays.samples.max(axis=1, keepdims=True)
    among = (displays.shown == sample).any(axis=1)
    if among.all():  # then the sample's own position is listed with those of the comparisons
        return displays
    return displays.without(among, "identity matching")


def _sample_apart(displays: Displays) -> Displays:
    """Some programs list the sample among the positions on the screen."""
    shown, sample = displays.shown, displays.samples
    alone = ((shown // PER_SET == sample // PER_SET) & (shown != NONE)).sum(axis=1) == 1
    alone &= (shown != NONE).sum(axis=1) > 2
    return replace(displays, shown=np.where((shown == sample) & alone[:, None], NONE, shown))


def _named_by_structure(
    displays: Displays, names: Names, texts: list[str]
) -> dict[str, Stimulus | None]:
    rows = displays.rows
    answer = names.known(rows["answer"])
    right = rows["correct"].each(lambda cell: cells.right_or_wrong(cell) is True)
    answer = np.where((answer == NONE) & right, names.known(rows["choice"]), answer)
    sure = np.flatnonzero((answer != NONE) & ((displays.samples != NONE).sum(axis=1) == 1))
    sample = displays.samples.max(axis=1)
    distinct = sure[firsts(numbered(sample[sure], answer[sure], *displays.shown[sure].T))]
    found = from_structure(
        (int(sample[row]), int(answer[row]), tuple(set(displays.shown[row].tolist()) - {NONE}))
        for row in distinct
    )
    if {texts[number] for number in found} != names.meanings.keys():
        return {}
    names.findings.note(
        "named-by-structure",
        "The stimuli's names give no set and class, so these were worked out from which stimuli "
        "appear together and which answers are right. Sets are lettered as they first appear.",
    )
    return {texts[number]: stimulus for number, stimulus in found.items()}


def _refuse_unknown(displays: Displays, samples: Array, shown: Array, texts: list[str]) -> None:
    rows = displays.rows
    strange = (shown == NONE) & (displays.shown != NONE)
    for role, marked, held in (
        ("sample", (samples == NONE).all(axis=1), displays.samples),
        ("comparisons", strange.any(axis=1), np.where(strange, displays.shown, NONE)),
    ):
        if marked.any():
            row = held[np.argmax(marked)]
            slot = int(np.argmax(row != NONE))
            name = texts[row[slot]][:80]
            if role not in rows:
                role = "answer" if slot == 0 else "choice"
            cause = f'"{name}" is not a name like A1. {_HOW_TO_NAME.format(name=name)}'
            slot = slot if slot < len(rows.columns.get(role, ())) else 0
            raise rows.refusal(marked, role, cause, slot)


def _warn_of_shared_codes(names: Names, findings: Findings) -> None:
    spellings: dict[Stimulus, list[str]] = {}
    for name, stimulus in names.meanings.items():
        if stimulus and name not in names.given:
            spellings.setdefault(stimulus, []).append(name)
    if shared := [f"{some(held, 3, ' and ')} as {c}" for c, held in spellings.items() if held[1:]]:
        message = f"Different names were read as one stimulus: {some(shared, 3, '; ')}. "
        findings.warn("shared-code", message + "If they differ, give each its own set and class.")
