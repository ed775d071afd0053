"""A log's rows as trials. Rows that are alike share one record, so a long log is read quickly."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Self

import numpy as np

from eps_core.equivalence.stimuli import Stimulus
from eps_core.files.tables.cells import Column
from eps_core.human.importing import cells
from eps_core.human.importing.names import Names
from eps_core.human.importing.rows import Mask, Rows, firsts, numbered
from eps_core.human.importing.stimuli import bracketed, listed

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
