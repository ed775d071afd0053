"""Rows of delimited text, streamed, whatever its encoding, separator and line ends."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from eps_core.base.problems import InputError
from eps_core.files.text import decode, encoding_of

SEPARATORS = ",;\t| "
_PIECE = 1 << 20
_LONGEST_LINE = 16 * _PIECE
_DECLARED = re.compile(r'\s*"?sep=(.)', re.IGNORECASE)
_QUOTE, _LF, _CR = b'"\n\r'


def declared_separator(path: Path) -> str | None:
    """What a first line such as `sep=;` asks for."""
    match = _DECLARED.match(decode(next(_pieces(path))))
    return match[1] if match and match[1] in SEPARATORS else None


def text_rows(path: Path, separator: str, careful: bool = True) -> Iterator[list[str]]:
    """If `careful`, a stray quotation mark is refused, since it would swallow the rows below."""
    lines = chain.from_iterable(io.StringIO(decode(piece), newline="") for piece in _pieces(path))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    number = line = 0
    above: list[str] = []
    try:
        for number, row in enumerate(reader, 1):
            line += 1
            if line != reader.line_num:
                line = reader.line_num
                if careful and any(_holds_rows(cell, separator, len(above)) for cell in row):
                    raise _stray_quote(number)
            above = row or above
            yield row
    except csv.Error:
        raise _stray_quote(number + 1) from None


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    lines = cell.splitlines()[1:]
    alike = sum(line.count(separator) == width - 1 for line in lines)
    return width > 2 and 2 * alike >= len(lines) > 0


def _stray_quote(row: int) -> InputError:
    return InputError(f"Row {row} opens a quotation mark that it does not close. Remove the mark.")


def has_more_rows(path: Path, most: int) -> bool:
    """Whether more than `most` rows hold something. Far quicker than parsing them."""
    if path.stat().st_size < 2 * most:
        return False
    rows = quotes = 0
    for piece in _pieces(path):
        data = np.frombuffer(b"\n" + piece.translate(None, SEPARATORS.encode()), np.uint8)
        breaks = (data == _LF) | (data == _CR)
        starts = np.flatnonzero(breaks[:-1] & ~breaks[1:]) + 1
        marks = np.flatnonzero(data == _QUOTE)
        rows += int(np.count_nonzero((quotes + np.searchsorted(marks, starts)) % 2 == 0))
        quotes += len(marks)
        if rows > most:
            return True
    return False


def _pieces(path: Path) -> Iterator[bytes]:
    """Whole lines, about a megabyte at a time, in an encoding of which ASCII is a part."""
    with path.open("rb") as file:
        block = file.read(_PIECE)
        wide = None
        # Many zero bytes mean UTF-16 or no text at all. A stray one in a cell is only dropped.
        if block.count(0) > len(block) // 20 or block.startswith((b"\xff\xfe", b"\xfe\xff")):
            wide = codecs.getincrementaldecoder(encoding_of(block))("replace")
        rest = b""
        while block:
            rest += (wide.decode(block).encode() if wide else block).replace(b"\0", b"")
            # A final CR waits, since it may be the first half of CRLF.
            cut = max(rest.rfind(b"\n"), rest.rfind(b"\r", 0, -1)) + 1
            if cut:
                yield rest[:cut]
                rest = rest[cut:]
            if len(rest) > _LONGEST_LINE:
                raise InputError("This is not a table: it has no rows. Is it the right file?")
            block = file.read(_PIECE)
        yield rest
