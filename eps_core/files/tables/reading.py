"""Tables that people bring: delimited text or xlsx, told apart by content.

`open_sheets` finds each table's header and first rows. `read_columns` keeps the columns asked for.
"""

import re
from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import filterfalse, islice
from operator import itemgetter, methodcaller
from pathlib import Path
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from eps_core.base import limits
from eps_core.base.jobs import Job, Progress
from eps_core.base.problems import InputError
from eps_core.files.tables import delimited, excel
from eps_core.files.tables.cells import Column, numbering, tidy
from eps_core.files.text import decoded, read_bytes, reading

_HEADER_WITHIN = 100  # rows
_HEAD_ROWS = 3000
_ROWS_AT_ONCE = 500  # small enough to stay in the processor's cache
_MOST_COLUMNS = 2000
_NUMERIC = re.compile(r"[-+\d.,:/% e]+")
_UNNAMED = re.compile(r"Column \d+|.* \(\d+\)")  # as `_distinct` names them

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
    encoding: str = ""  # such as "Windows-1252"; empty for UTF-8, ASCII and workbooks
    hidden_tabs: tuple[str, ...] = ()  # of its workbook; they are not read

    @property
    def name(self) -> str:
        return f"{self.path}, sheet {self.tab}" if self.tab else str(self.path)


def open_sheets(path: str | Path, known: Known) -> list[Sheet]:
    """The tables in a file. `known` says whether a cell is a column name that the caller uses."""
    path, encoding = Path(path), ""
    with reading(str(path)):
        data = read_bytes(path, limits.DATA_BYTES)
        if is_workbook := data.startswith(excel.STARTS):
            if not (book := excel.trimmed(data, limits.DATA_ROWS + _HEADER_WITHIN)):
                raise _too_many_rows()
            tabs = excel.tabs(book)
        else:
            text, encoding = decoded(data)
            data = text.encode()
            tabs = [("", True, partial(delimited.text_rows, data, _separator(data, known)))]
        shown = {tab: rows for tab, visible, rows in tabs if visible}
        found = [_sheet(path, tab * (len(shown) > 1), rows, known) for tab, rows in shown.items()]
        if not (sheets := [sheet for sheet in found if sheet]):
            raise InputError("The file is empty. Export the data again.")
        most = limits.DATA_ROWS + sum(map(any, sheets[0].above)) + 1
        if not is_workbook and delimited.has_more_rows(data, most):
            raise _too_many_rows()
    hidden = tuple(tab for tab, visible, _ in tabs if not visible)
    return [replace(sheet, encoding=encoding, hidden_tabs=hidden) for sheet in sheets]


def _too_many_rows() -> InputError:
    message = f"There are more rows than the limit of {limits.DATA_ROWS:,}."
    return InputError(f"{message} Import fewer participants at a time.")


def read_columns(sheet: Sheet, wanted: Iterable[int], rows_before: int = 0) -> "Job[Body]":
    values = {index: numbering() for index in wanted}
    codes, numbers = {index: array("i") for index in values}, array("i")
    body, last = Body(sheet.headers, sheet.header_row, values), sheet.header_row
    for number, row in enumerate(sheet.above, 1):
        body.left_out["above the header" if body.has_cells(number, row) else "empty"] += 1
    sizes = [len(",".join(row)) for row in sheet.head[:100]]  # roughly, for the progress bar
    expected = sheet.path.stat().st_size / (1 + fmean(sizes or [0]))
    with reading(sheet.name):
        rows = islice(sheet.rows(), sheet.header_row, None)
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            yield Progress(min(last / expected, 1), f"Reading {sheet.path.name}")
            kept, last = body.sift(batch, last + 1), last + len(batch)
            numbers.extend(kept)
            if rows_before + len(numbers) > limits.DATA_ROWS:
                raise _too_many_rows()
            for at, seen in values.items():
                codes[at].extend(map(seen.__getitem__, map(itemgetter(at), kept.values())))
    assert len(numbers) + body.left_out.total() + bool(sheet.header_row) == last, "a row is lost"
    body.columns = {i: Column(np.asarray(codes[i]), list(values[i])).renamed(tidy) for i in values}
    body.numbers = np.asarray(numbers)
    return body


class Body:
    """A table's rows, at its header's width and order. Each is in `numbers` or in `left_out`."""

    numbers: NDArray[np.int32]
    columns: dict[int, Column]

    def __init__(self, headers: Sequence[str], top: int, wanted: Collection[int] | None) -> None:
        """With no `wanted`, the rows are only being looked at, and nothing is refused."""
        self.headers, self.top, self.wanted, self.width = headers, top, wanted, len(headers)
        self.words = _words(filterfalse(_UNNAMED.fullmatch, headers))
        self.order: list[int] = []  # where the latest header has each column; -1 if nowhere
        self.left_out = Counter({"empty": 0, "repeating the header": 0})  # in the order reported
        self.captions: list[tuple[int, str, str]] = []  # rows of two cells, as "Participant;7"
        # Rows of one cell. They are kept too, since a person with no scores looks the same.
        self.titles: list[tuple[int, str]] = []

    def sift(self, rows: list[Row], first: int) -> dict[int, Row]:
        """The rows of data, by number. A look at them all spares most a look at each."""
        suspect = len(self.words & _words(set().union(*rows))) > min(2, len(self.words) // 2)
        if (
            not (suspect or self.order)
            and set(map(len, rows)) == {self.width}
            and max(map(methodcaller("count", ""), rows)) < self.width - 2
            and all(map(tidy, set(map(itemgetter(0), rows))))
        ):
            return dict(enumerate(rows, first))
        kept = {}
        for number, row in enumerate(rows, first):
            if not self.has_cells(number, row):
                self.left_out["empty"] += 1
            elif suspect and _repeats(self.words, row):
                self.left_out["repeating the header"] += 1
                self.follow(number, row)
            else:
                kept[number] = self.arranged(number, row)
        return kept

    def has_cells(self, number: int, row: Row) -> bool:
        """It also notes the titles and captions."""
        if len(row) - row.count("") > 2 and tidy(row[0]):
            return True
        cells = list(islice(filter(None, map(tidy, filter(None, row))), 3))
        if len(cells) == 1:
            self.titles.append((number, cells[0]))
            cells = re.split(r"\s*[:=;,]\s*", cells[0].lstrip("# "), maxsplit=1)
        if len(cells) == 2 and (self.width > 3 or number < self.top):
            self.captions.append((number, cells[0], cells[1]))
        return bool(cells)

    def follow(self, number: int, row: Row) -> None:
        """Read the rows below a repeated header by its names."""
        _fit(row, len(self.headers))
        names = _distinct(list(map(tidy, row)))
        places = {name.casefold(): at for at, name in enumerate(names)}
        order = [places.pop(name.casefold(), -1) for name in self.headers]
        lost = [self.headers[at] for at in self.wanted or () if order[at] < 0]
        # A column that is not read may change its name.
        extra = (at for at in places.values() if at >= len(order) or order[at] >= 0)
        new = [names[at] for at in extra if row[at].strip()]
        if self.wanted is not None and (lost or new):
            change = f'without "{lost[0]}"' if lost else f'with a new column, "{new[0]}"'
            raise InputError(
                f"Row {number} repeats the header {change}. Give every part the same columns, "
                "or save each part as a file of its own."
            )
        self.width, self.order = len(row), order * (order != list(range(len(row))))

    def arranged(self, number: int, row: Row) -> Row:
        _fit(row, self.width)
        if len(row) > self.width and self.wanted is not None:
            raise InputError(
                f"Row {number} has {len(row)} cells, and there are {self.width} columns. "
                f'Delete the last, "{row[-1][:40]}", or give its column a name. If a cell holds '
                "the separator, as a decimal comma or a list does, put it in quotation marks."
            )
        return [row[at] if at >= 0 else "" for at in self.order] or row[: self.width]


def _words(cells: Iterable[str]) -> set[str]:
    """The cells that are not numbers, in lower case. They are tidied as one text, for speed."""
    text = tidy("\ue000".join(filterfalse(_NUMERIC.fullmatch, cells)))
    return set(map(str.strip, text.casefold().split("\ue000"))) - {""}


def _repeats(words: set[str], row: Row) -> bool:
    """Whether the row holds most of a header's words, or little else, in any order."""
    same = len(words & _words(row))
    return 2 * same > len(words) or (same > 2 and 2 * same > sum(map(bool, row)))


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


def _separator(data: bytes, known: Known) -> str:
    def merit(separator: str) -> float:
        with suppress(InputError):
            lines = delimited.text_rows(data, separator, careful=False)
            rows = _tidied(islice(lines, _HEADER_WITHIN))
            best, found = _find_header(rows or [[]], known)
            # Any sentence splits at spaces, so there the rows must line up.
            widths = {len(row) for row in rows[best:] if row}
            return found if separator != " " else found / 4 if len(widths) == 1 else 0
        return -1

    return max(delimited.SEPARATORS, key=merit)


def _find_header(rows: list[Row], known: Known) -> tuple[int, float]:
    """Its index and merit. A header is a row of words, some known, that no other row has."""
    wordy = (words for row in rows if len(words := _words(row)) == sum(map(bool, row)))
    names = max(wordy, key=lambda words: sum(map(known, words)), default=set())
    if sum(map(known, names)) > 2:  # its repeats would hide it, or pass for it
        again = [at for at, row in enumerate(rows) if _repeats(names, row)][1:]
        rows = [[] if at in again else row for at, row in enumerate(rows)]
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
    headers = _distinct(names)
    kept = tuple(Body(headers, 0, None).sift(first[index + 1 :], 1).values())
    return Sheet(path, tab, headers, index + 1, tuple(first[: max(index, 0)]), kept, rows)


def _tidied(rows: Iterable[Row]) -> list[Row]:
    tidied = []
    for number, row in enumerate(rows, 1):
        if any(row[_MOST_COLUMNS:]):
            raise InputError(f"Row {number} runs past the limit of {_MOST_COLUMNS:,} columns.")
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
