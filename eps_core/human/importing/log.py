"""A log's rows as trials, and the names in them. Rows that are alike share one record."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Self

import numpy as np

from eps_core.base.wording import some
from eps_core.equivalence.stimuli import Stimulus
from eps_core.files.tables.cells import Column
from eps_core.human.importing import cells, stimuli
from eps_core.human.importing.rows import Mask, Rows, firsts, numbered
from eps_core.human.importing.stimuli import IGNORE, bracketed, listed, spelling, stem, stimulus_in

MOST_NAMES = 5000
# Ever fuller forms of a name: bare, with its suffix, with its folder, and with its capitals.
_FORMS: tuple[Callable[[str], str], ...] = (
    stem, lambda name: name.rpartition("/")[2].casefold(), str.casefold, str,
)  # fmt: skip
_SAID = ("sample", "answer", "choice", "correct")


@dataclass(eq=False, slots=True)
class Trial:
    count: int  # of rows
    table: int
    has: Collection[str]  # the roles that its table has columns for
    said: dict[str, str]  # role → cell
    samples: list[str]  # a sample may come with a sound
    names: list[str]  # of the comparisons; empty where the position is
    taught: bool  # unless the row plainly says otherwise
    sample: Stimulus = field(init=False)
    shown: list[Stimulus | None] = field(init=False)
    picked: dict[str, Stimulus | None] = field(init=False)  # the "answer" and the "choice"

    @property
    def mark(self) -> bool | None:
        """Whether the log itself calls the choice right."""
        return cells.right_or_wrong(self.said["correct"])

    @property
    def is_right(self) -> bool:
        return self.picked["choice"] == self.picked["answer"]

    @property
    def comparisons(self) -> list[Stimulus]:
        return list(filter(None, self.shown))

    def of_class(self, number: object) -> Stimulus | None:
        found = [one for one in self.comparisons if one.class_number == number]
        return found[0] if len(found) == 1 else None


class Names:
    def __init__(self, rows: Rows) -> None:
        self.twins = _twins(rows)
        self.key = cache(self._key)
        self.given = {self.key(name): code for name, code in rows.findings.given.stimuli.items()}
        self.meanings: dict[str, Stimulus | None] = {}
        self.first_class = 1  # in the log's names

    def _key(self, name: str) -> str:
        return self.twins.get(own := spelling(name)) or self.twins.get(own.casefold()) or stem(own)

    def meaning(self, name: str) -> Stimulus | None:
        """None if neither the mapping nor the name gives one."""
        if name in self.given:
            return None if self.given[name] == IGNORE else Stimulus.parse(self.given[name])
        found = stimulus_in(name)
        return found and Stimulus(found.letter, found.class_number + 1 - self.first_class)

    def within(self, cell: str, split: Callable[[str], list[str]]) -> list[str]:
        """A cell's names. One that the mapping gives is never taken apart."""
        return list(map(self.key, [cell] if cell.casefold() in self.given else split(cell)))

    def stimulus(self, cell: str) -> Stimulus | None:
        """None unless the cell names just one."""
        found = {self.meanings.get(k) or self.meaning(k) for k in map(self.key, bracketed(cell))}
        found.discard(None)
        return found.pop() if len(found) == 1 else None


def _twins(rows: Rows) -> dict[str, str]:
    """Names for the spellings that differ in folder, suffix or case alone, yet are two stimuli.

    They are if only one is a sound, if they are words that meet in a trial, or by the mapping.
    """
    samples, shown, answers = (rows.columns.get(r, []) for r in ("sample", "comparisons", "answer"))
    columns, given = samples + (shown or answers), rows.findings.given.stimuli
    items = {v: {*map(spelling, listed(v) + bracketed(v))} for c in columns for v in c.values}
    spellings: dict[str, set[str]] = {}
    for name in set().union(*items.values()):
        spellings.setdefault(stem(name), set()).add(name)
    alike = sorted(k for k in spellings if len(spellings[k]) > 1 and not stimuli.is_placeholder(k))
    different = firsts(numbered(*(c.codes for c in columns)))[:MOST_NAMES] if alike else ()
    trials = [set().union(*(items[column[row]] for column in columns)) for row in different]
    twins: dict[str, str] = {}
    for key in alike:
        own, is_word = spellings[key], not stimulus_in(key)
        by_kind = {bool(cells.PATTERNS["sound"].search(n.lower())): n for n in own if "." in n}
        by_code = {given[name]: name for name in sorted(own) if name in given}
        groups = [{*by_kind.values()}, {*by_code.values()}, *(own & t for t in trials if is_word)]
        form = next(f for f in _FORMS if all(len({*map(f, met)}) == len(met) for met in groups))
        if len({*map(form, own)}) < len(own) and is_word and key not in map(stem, given):
            message = f"{some(sorted(own), 3, ' and ')} were not all told apart. If they differ, "
            rows.findings.warn("shared-name", message + "give each its own set and class.")
        twins |= {name: form(name) for name in own if form is not stem}
        # A choice may be logged without its suffix. It is then the one that was a comparison.
        compared = {form(n) for c in shown or answers for v in c.values for n in items[v] & own}
        twins.setdefault(key, compared.pop() if len(compared) == 1 else key)
    return {name: name for name in twins.values()} | twins


@dataclass(frozen=True, eq=False)
class Log(Rows):
    names: Names

    @classmethod
    def of(cls, rows: Rows) -> Self:
        names = Names(rows)
        taught = rows["feedback"].each(lambda cell: cells.yes_or_no(cell) is not False)
        for stage in (rows.phases, rows["stage"]):
            taught &= stage.each(lambda name: cells.stage_named(name) != "test")
        held = {role: rows.columns.get(role, [rows[role]]) for role in (*_SAID, "comparisons")}
        # With no column of comparisons, only the answer and the choice tell what was shown.
        shown = rows.columns.get("comparisons") or held["answer"] + held["choice"]
        lists = any(len(table.columns.get("comparisons", ())) == 1 for table in rows.tables)
        split, within = listed if lists else bracketed, cache(names.within)
        kinds = numbered(rows.table, taught, *(c.codes for own in held.values() for c in own))
        trials = [
            Trial(
                count,
                table := int(rows.table[row]),
                rows.tables[table].columns,
                {role: held[role][0][row] for role in _SAID},
                [name for cell in held["sample"] for name in within(cell[row], bracketed)],
                [name for cell in shown for name in within(cell[row], split)],
                bool(taught[row]),
            )
            for row, count in zip(firsts(kinds).tolist(), np.bincount(kinds).tolist(), strict=True)
        ]
        columns = rows.columns | {"alike": [Column(kinds.astype(np.int32), trials)]}
        return cls(rows.findings, rows.table, rows.number, columns, names)

    @property
    def trials(self) -> Sequence[Trial]:
        """The different ones, in the order met."""
        return self["alike"].values

    @property
    def width(self) -> int:
        return max(len(trial.names) for trial in self.trials)

    @property
    def in_use(self) -> list[str]:
        """The names of the samples, and then of the comparisons."""
        samples = (name for trial in self.trials for name in trial.samples)
        return list(dict.fromkeys([*samples, *(n for t in self.trials for n in t.names if n)]))

    def where(self, test: Callable[[Trial], object]) -> Mask:
        return self["alike"].each(lambda trial: bool(test(trial)))

    def texts(self, write: Callable[[Trial], object]) -> Column:
        return self["alike"].renamed(lambda trial: str(write(trial) or ""))
