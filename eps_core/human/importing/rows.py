"""The rows of all the tables, one below the other, with a column for each role."""

import re
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from eps_core.base.arrays import Array
from eps_core.base.jobs import Job, part
from eps_core.base.wording import counted
from eps_core.files.tables.cells import Column
from eps_core.human.importing import cells
from eps_core.human.importing.columns import SIDE_BY_SIDE, file_labels, read_roles
from eps_core.human.importing.findings import Findings
from eps_core.human.importing.layout import Table
from eps_core.human.importing.mapping import Answers, Question
from eps_core.human.importing.roles import role_name

Mask = NDArray[np.bool_]
LABELS = ("participant", "group", "phase", "phase_name", "stage", "block")


@dataclass(frozen=True, eq=False)
class Rows:
    findings: Findings  # with the tables that they come from
    table: Array  # of each row
    number: Array  # of each row, in its table
    columns: dict[str, list[Column]]

    @property
    def tables(self) -> list[Table]:
        return self.findings.tables

    def __len__(self) -> int:
        return len(self.table)

    def __contains__(self, role: str) -> bool:
        return role in self.columns

    def __getitem__(self, role: str) -> Column:
        """All empty if no column has the role."""
        return self.columns[role][0] if role in self else Column.constant("", len(self))

    @property
    def phases(self) -> Column:
        """What the table calls each row's phase, which may be nothing."""
        return self["phase_name"].where(self["phase_name"].each(bool), self["phase"])

    @property
    def is_ours(self) -> bool:
        return all(table.known.name == "EPS Lab" for table in self.tables)

    @property
    def people(self) -> Array:
        """Participant 1 of one group is not participant 1 of another."""
        return numbered(self["group"].codes, self["participant"].codes)

    def source(self, row: int) -> str:
        return str(self.tables[self.table[row]].sheet.name)

    def has(self, role: str) -> Mask:
        """The rows whose table has a column for the role."""
        return np.array([role in table.columns for table in self.tables])[self.table]

    def take(self, rows: Array) -> Self:
        columns = {role: [c.take(rows) for c in held] for role, held in self.columns.items()}
        return replace(self, table=self.table[rows], number=self.number[rows], columns=columns)

    def without(self, marked: Mask, reason: str) -> Self:
        if not marked.any():
            return self
        self.findings.left_out[reason] += int(marked.sum())
        self.findings.places.setdefault(reason, self.places(marked))
        return self.take(~marked)

    def with_column(self, role: str, column: Column) -> Self:
        return replace(self, columns={**self.columns, role: [column]})

    def with_labels(self) -> Self:
        """One spelling for each participant, group and phase, filled down where it is left out."""
        rows = self
        for role in filter(rows.__contains__, LABELS):
            column = _one_spelling(rows[role])
            if role != "participant":  # a person may be called Nan
                column = column.renamed(lambda name: "" if name.lower() in ("nan", "n/a") else name)
            blank = column.each(lambda value: not value) & rows.has(role)
            owner = rows.table if role in ("participant", "group") else rows["participant"].codes
            above = np.maximum.accumulate(np.where(~blank | starts(owner), np.arange(len(rows)), 0))
            message = f"The {role_name(role)} is missing in {{}}, and was taken from the row above."
            rows.warn(blank & ~blank[above], "filled-down", message)
            garbled = column.each(re.compile("Ã[¡-¿]").search)  # é, read as two letters
            rows.warn(garbled, "garbled", "A name is garbled in {}. Does the file mix encodings?")
            if role == "participant":
                rows.refuse(blank[above], role, "it is empty. Say whose row this is.")
            rows = rows.with_column(role, column.take(above))
        return rows.with_column("group", rows["group"].renamed(lambda name: name or "All"))

    def header(self, role: str, row: int = 0) -> str:
        return " + ".join(self.tables[self.table[row]].headers.get(role, [role_name(role)]))

    def places(self, marked: Mask) -> str:
        """Such as "rows 7, 12 and 3 more", with the file's name if there are several."""
        rows = np.flatnonzero(marked)
        sheets = [self.tables[table].sheet for table in self.table[rows[:5]]]
        files = [f" of {s.tab or s.path.name}" * (len(self.tables) > 1) for s in sheets]
        names = [f"{self.number[row]}{file}" for row, file in zip(rows, files, strict=False)]
        more = f" and {len(rows) - 5:,} more" if len(rows) > 5 else ""
        return f"{'row' if len(rows) == 1 else 'rows'} {', '.join(names)}{more}"

    def warn(self, marked: Mask, code: str, message: str) -> None:
        """If any row is marked. The message's last {} stands for their places."""
        if marked.any():
            self.findings.warn(code, self.places(marked).join(message.rsplit("{}", 1)))

    def cell(self, row: int, role: str, slot: int = 0) -> str:
        """Such as 'Row 7, column "CA"'."""
        headers = self.tables[self.table[row]].headers.get(role, ())
        apart = role in SIDE_BY_SIDE and slot < len(headers)
        header = headers[slot] if apart else self.header(role, row)
        return f'Row {self.number[row]}, column "{header}"'

    def refuse(
        self, marked: Mask, role: str, cause: str, slot: int = 0, answers: Answers | None = None
    ) -> None:
        """If any row is marked, about the first. In the cause, {} stands for that row's cell."""
        if marked.any():
            row, others = int(marked.argmax()), int(marked.sum()) - 1
            cell = dict(enumerate(self.columns.get(role, ()))).get(slot, self[role])[row][:80]
            more = f" ({counted(others, 'more row')} like it.)" if others else ""
            text = self.cell(row, role, slot) + ": " + cause.replace("{}", f'"{cell}"', 1) + more
            raise Question(text, self.source(row), answers)


def read_rows(findings: Findings) -> Job[Rows]:
    numbers, parts, count = [], [], len(findings.tables)
    for index, label in enumerate(file_labels(findings.tables)):
        reading = read_roles(findings.tables[index], label, findings)
        own, held = yield from part(reading, index / count, (index + 1) / count)
        numbers.append(own)
        parts.append((held, Column.constant("", len(own))))
    columns: dict[str, list[Column]] = {}
    for role in dict.fromkeys(role for held, _ in parts for role in held):
        slots = max(len(held.get(role, ())) for held, _ in parts)
        padded = [held.get(role, []) + [blank] * slots for held, blank in parts]
        columns[role] = [Column.stacked([held[slot] for held in padded]) for slot in range(slots)]
    table_of = np.repeat(np.arange(count, dtype=np.int32), list(map(len, numbers)))
    return Rows(findings, table_of, np.concatenate(numbers), columns)


def starts(*keys: Array) -> Mask:
    """The rows at which any key changes, and the first row."""
    changes = np.any([key[1:] != key[:-1] for key in keys], axis=0)
    return np.append(True, changes)[: len(keys[0])]


def numbered(*keys: Array) -> Array:
    """A number from 0 for each combination of keys, in order of first appearance."""
    return np.asarray(pd.Series(keys[0]).groupby(list(keys), sort=False).ngroup())


def firsts(numbers: Array) -> Array:
    """The first row of each number that `numbered` gave."""
    return np.flatnonzero(starts(np.maximum.accumulate(numbers)))


def count_within(marked: Mask, numbers: Array) -> Array:
    """For each row, how many of those with its number have been marked so far."""
    return np.asarray(pd.Series(marked).groupby(numbers).cumsum())


def any_within(marked: Mask, numbers: Array) -> Mask:
    """For each row, whether any row with its number is marked."""
    return (np.bincount(numbers, marked) > 0)[numbers]


def _one_spelling(column: Column) -> Column:
    """Spellings that differ in letter case or a final period become the commonest of them."""
    column = column.renamed(cells.label)
    counts = pd.Series(np.bincount(column.codes, minlength=len(column.values)), column.values)
    usual = counts.groupby(lambda name: name.casefold().rstrip(".")).transform("idxmax")
    return column.renamed(usual.to_dict().__getitem__)
