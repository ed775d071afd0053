"""Rows of delimited text, held as UTF-8, whatever its separator and line ends."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from eps_core.base.problems import InputError

SEPARATORS = ",;\t| "
_LONGEST_LINE = 1 << 24  # read no further, since this much is already too many columns


def text_rows(data: bytes, separator: str, careful: bool = True) -> Iterator[list[str]]:
    """If `careful`, a stray quotation mark is refused, since it would swallow the rows below."""
    text = io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")
    lines = iter(partial(text.readline, _LONGEST_LINE), "")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    number = line = width = 0
    with suppress(csv.Error):
        for row in reader:
            spans, line = reader.line_num > line + 1, reader.line_num
            if spans and careful and any(_holds_rows(cell, separator, width) for cell in row):
                break
            number, width = number + 1, len(row) or width
            yield row
        else:
            return
    raise InputError(f"Row {number + 1} opens a quotation mark that it does not close. Remove it.")


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    lines = cell.splitlines()[1:]
    alike = sum(line.count(separator) == width - 1 for line in lines)
    return width > 2 and 2 * alike >= len(lines) > 0


def has_more_rows(data: bytes, most: int) -> bool:
    """Whether more than `most` rows hold something. Far quicker than parsing them."""
    bare = re.sub(rb'"[^"]*"', b"q", data).translate(None, SEPARATORS.encode())
    return len(bare.split(maxsplit=most)) > most
