"""Tables that people bring: delimited text or xlsx, told apart by content.

`open_sheets` finds each table's header and first rows. `read_columns` then streams the whole
table and keeps only the columns asked for, so that memory does not grow with a log's width.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import compress, count, islice
from operator import itemgetter, methodcaller
from pathlib import Path
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from eps_core.base import limits
from eps_core.base.jobs import Job, Progress
from eps_core.base.problems import InputError
from eps_core.files.tables import delimited, excel
from eps_core.files.tables.cells import Column, Numbering, tidy
from eps_core.files.text import reading

_HEADER_WITHIN = 100  # rows
_HEAD_ROWS = 3000
_ROWS_AT_ONCE = 500  # small enough to stay in the processor's cache
_MOST_COLUMNS = 2000
_NUMERIC = re.compile(r"[-+\d.,:/% e]+")

Row = list[str]
Known = Callable[[str], bool]


@dataclass(frozen=True, eq=False)
class Sheet:
    path: Path
    tab: str  # its name in a workbook of several; otherwise empty
    headers: tuple[str, ...]  # all different
    header_row: int  # rows count from 1, as in a spreadsheet; 0 if there is no header
    above: tuple[Row, ...]
    head: tuple[Row, ...]  # the first rows below the header, tidied and of its width
    rows: Callable[[], Iterator[Row]]

    @property
    def name(self) -> str:
        return f"{self.path}, sheet {self.tab}" if self.tab else str(self.path)


@dataclass(frozen=True, eq=False)
class Body:
    columns: dict[int, Column]
    numbers: NDArray[np.int32]  # of the rows
    left_out: Counter[str]  # reason → rows
    captions: list[tuple[int, str, str]]  # rows of just two cells, such as "Participant;7"


def open_sheets(path: str | Path, known: Known) -> list[Sheet]:
    """The tables in a file. `known` says whether a cell is a column name that the caller uses."""
    path = Path(path)
    with reading(str(path)):
        if excel.is_workbook(path):
            if excel.has_longer_sheet(path, limits.DATA_ROWS + _HEADER_WITHIN):
                raise too_many_rows()
            tabs = excel.sheet_names(path)
            found = [
                _sheet(path, tab * (len(tabs) > 1), partial(excel.sheet_rows, path, tab), known)
                for tab in tabs
            ]
        else:
            rows = partial(delimited.text_rows, path, _separator(path, known))
            found = [_sheet(path, "", rows, known)]
            above = sum(map(any, found[0].above)) + 1 if found[0] else 0
            if delimited.has_more_rows(path, limits.DATA_ROWS + above):
                raise too_many_rows()
        if sheets := [sheet for sheet in found if sheet]:
            return sheets
        raise InputError("The file is empty. Export the data again.")


def too_many_rows(source: str = "") -> InputError:
    message = f"There are more rows than the limit of {limits.DATA_ROWS:,}."
    return InputError(f"{message} Import fewer participants at a time.", source)


def read_columns(sheet: Sheet, wanted: Iterable[int]) -> Job[Body]:
    values = {index: Numbering() for index in wanted}
    codes = {index: [np.empty(0, np.int32)] for index in values}
    numbers = [np.empty(0, np.int32)]
    sieve, total = _Sieve(sheet), 0
    sizes = [len(",".join(row)) for row in sheet.head[:100]]  # roughly, for the progress bar
    expected = sheet.path.stat().st_size / (1 + fmean(sizes or [0]))
    with reading(sheet.name):
        rows, first = islice(sheet.rows(), sheet.header_row, None), sheet.header_row + 1
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            yield Progress(min(total / expected, 1), f"Reading {sheet.path.name}")
            kept, cells = np.arange(first, first + len(batch), dtype=np.int32), batch
            if not sieve.keeps_all(batch):
                marks = [sieve.keeps(number, row) for number, row in enumerate(batch, first)]
                kept, cells = kept[marks], list(compress(batch, marks))
            first += len(batch)
            if (total := total + len(kept)) > limits.DATA_ROWS:
                raise too_many_rows()
            numbers.append(kept)
            for index, seen in values.items():
                found = map(seen.__getitem__, map(itemgetter(index), cells))
                codes[index].append(np.fromiter(found, np.int32, len(cells)))
    columns = {
        index: Column(np.concatenate(codes[index]), list(seen)).renamed(tidy)
        for index, seen in values.items()
    }
    return Body(columns, np.concatenate(numbers), sieve.left_out, sieve.captions)


class _Sieve:
    """Brings rows to the header's width, and counts those that are not data."""

    def __init__(self, sheet: Sheet) -> None:
        self.width = len(sheet.headers)
        self.names = [header.casefold() for header in sheet.headers]
        self.first = sheet.headers[0]
        self.left_out = Counter({"empty": 0, "repeating the header": 0})  # in the order reported
        self.captions = list(filter(None, map(_caption, count(1), sheet.above)))

    def keeps_all(self, rows: list[Row]) -> bool:
        """A quick look, which spares most rows the closer one of `keeps`."""
        return (
            set(map(len, rows)) == {self.width}
            and max(map(methodcaller("count", ""), rows)) < self.width - 2
            and all(c.strip() and self.first not in c for c in set(map(itemgetter(0), rows)))
        )

    def keeps(self, number: int, row: Row) -> bool:
        blanks = row.count("")
        if len(row) - blanks <= 2 or not row[0].strip():
            if not any(map(tidy, row)):
                self.left_out["empty"] += 1
                return False
            if self.width > 3 and (caption := _caption(number, row)):
                self.captions.append(caption)
        if len(row) != self.width:
            _fit(row, self.width)
            if len(row) > self.width:
                raise InputError(
                    f"Row {number} has {len(row)} cells, and there are {self.width} columns. "
                    "A cell may hold the separator, as a decimal comma or a list does. "
                    "Put that cell in quotation marks, or give the extra column a name."
                )
        if self.first in row[0]:
            same = sum(a.strip().casefold() == b for a, b in zip(row, self.names, strict=True))
            if 2 * same > self.width:
                self.left_out["repeating the header"] += 1
                return False
        return True


def _fit(row: Row, width: int) -> None:
    """Pad a short row. Shorten a long one by its empty cells and its unquoted [lists]."""
    index = 0
    while len(row) > width and index < len(row) - 1:
        if row[index].startswith("[") and "]" not in row[index] and "]" in "".join(row[index:]):
            row[index : index + 2] = [f"{row[index]},{row[index + 1]}"]
        else:
            index += 1
    while len(row) > width and not row[-1].strip():
        row.pop()
    row.extend([""] * (width - len(row)))


def _caption(number: int, row: Row) -> tuple[int, str, str] | None:
    cells = [cell for cell in map(tidy, row) if cell]
    if len(cells) == 1:
        cells = re.split(r"\s*[:=;,]\s*", cells[0].lstrip("# "), maxsplit=1)
    return (number, cells[0], cells[1]) if len(cells) == 2 else None


def _separator(path: Path, known: Known) -> str:
    def merit(separator: str) -> float:
        try:
            lines = delimited.text_rows(path, separator, careful=False)
            rows = _tidied(islice(lines, _HEADER_WITHIN))
        except InputError:
            return -1
        if not rows:
            return 0
        best, found = _find_header(rows, known)
        if separator == " ":  # any sentence splits at spaces, so the rows must line up
            widths = {len(row) for row in rows[best:] if row}
            return found / 4 if len(widths) == 1 else 0
        return found

    declared = delimited.declared_separator(path)
    # A spreadsheet that saves the file again keeps the line, and may change the separator.
    return max(dict.fromkeys((declared or "") + delimited.SEPARATORS), key=merit)


def _find_header(rows: list[Row], known: Known) -> tuple[int, float]:
    """Its index and merit. A header is a row of words, some known, that no other row has."""
    counts = Counter(pair for row in set(map(tuple, rows)) for pair in enumerate(row))
    merits = []
    for row in rows:
        words = {cell for column, cell in enumerate(row) if cell and counts[column, cell] == 1}
        words = {word for word in words if not _NUMERIC.fullmatch(word)}
        merit = len(words) + 3 * sum(map(known, words))
        merits.append(merit if len(words) > 1 else merit / 10)
    best = merits.index(max(merits))
    # In a short table a row of data can outdo a header of unknown names, but it comes later.
    widths = [sum(map(bool, row)) for row in rows]
    rivals = (at for at in range(best) if widths[at] >= widths[best])
    index = next((at for at in rivals if merits[at] >= 0.7 * merits[best]), best)
    return index, merits[index]


def _sheet(path: Path, tab: str, rows: Callable[[], Iterator[Row]], known: Known) -> Sheet | None:
    first = _tidied(islice(rows(), _HEAD_ROWS))
    if not any(map(any, first)):
        return None
    index, merit = _find_header(first[:_HEADER_WITHIN], known)
    names = first[index]
    widest = max(sum(map(bool, row)) for row in first[:_HEADER_WITHIN])
    if not any(map(known, names)) and merit < 0.7 * widest:
        index, names = -1, [""] * max(map(len, first))
    head = [row for row in first[index + 1 :] if any(row)]
    for row in head:
        _fit(row, len(names))
    headers = _distinct(names)
    kept = tuple(row[: len(names)] for row in head if row != names)
    return Sheet(path, tab, headers, index + 1, tuple(first[: max(index, 0)]), kept, rows)


def _tidied(rows: Iterable[Row]) -> list[Row]:
    tidied = []
    for row in rows:
        if any(row[_MOST_COLUMNS:]):
            raise InputError(f"There are over {_MOST_COLUMNS:,} columns. Is it the right file?")
        tidied.append([cell and tidy(cell) for cell in row[:_MOST_COLUMNS]])
    return tidied


def _distinct(names: Row) -> tuple[str, ...]:
    headers: dict[str, str] = {}
    for number, name in enumerate(names, 1):
        header = name or f"Column {number}"
        while header.casefold() in headers:
            header += f" ({number})"
        headers[header.casefold()] = header
    return tuple(headers.values())
