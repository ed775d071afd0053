"""Rows of an Excel workbook, as text, with its error cells and percent signs."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from eps_core.base import limits
from eps_core.base.problems import InputError

STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # of .xlsx, and of .xls
_BLOCK = 1 << 22
_HELD_WHOLE = re.compile("strings|styles|theme|workbook", re.IGNORECASE)  # parts' names
# Only where the next one gives its own address, so that nothing moves.
_EMPTY_CELL = re.compile(rb'<c r="[^>]*+(?:(?<=/)>|></c>)(?=<c r=|</row>)')
_EMPTY_ROW = re.compile(rb'<row r="[^>]*+(?:(?<=/)>|></row>)(?=<row r=|</sheetData>)')
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')  # in a number format
_SAVE_AGAIN = "Open it in a spreadsheet program and save it as .xlsx or as CSV."


def trimmed(data: bytes, most: int) -> bytes | None:
    """The workbook without the cells that are only formatted; None if over `most` rows remain."""
    if not data.startswith(STARTS[0]):
        raise InputError(f"This is an old (.xls) or a locked workbook. {_SAVE_AGAIN}")
    packed = io.BytesIO()
    copy = zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with _explained(), copy, zipfile.ZipFile(io.BytesIO(data)) as book:
        # zipfile never unpacks more than a part's stated size.
        sizes = {part.filename: part.file_size for part in book.infolist()}
        held = sum(sizes[name] for name in filter(_HELD_WHOLE.search, sizes))
        for what, size, limit in (
            ("This workbook", sum(sizes.values()), limits.DATA_BYTES),
            ("This workbook's text and formatting", held, limits.WORKBOOK_TEXT_BYTES),
        ):
            if size > limit:
                over = f"{size / 1e6:,.0f} MB, over the limit of {limit / 1e6:,g} MB"
                raise InputError(f"{what} would unpack to {over}. Save the data as CSV.")
        for name in sizes:
            rows = 0
            with book.open(name) as source, copy.open(name, "w") as target:
                while block := source.read(_BLOCK):
                    if "worksheets/" in name:
                        if len(block) == _BLOCK and b"<" not in block:
                            raise InputError("A cell holds over 4 MB. Is it the right file?")
                        block = _EMPTY_ROW.sub(b"", _EMPTY_CELL.sub(b"", block))
                        # Where no size is stated, openpyxl reads the whole sheet to look for one.
                        block = block.replace(b"<sheetData>", b'<dimension ref="A1"/><sheetData>')
                        if (rows := rows + block.count(b"</c></row>")) > most:
                            return None
                    target.write(block)
    return packed.getvalue()


def tabs(data: bytes) -> list[tuple[str, bool, Callable[[], Iterator[list[str]]]]]:
    """Each sheet's name, whether it is visible, and what reads its rows."""
    from openpyxl import load_workbook

    # It warns of styles and extensions that it would lose on saving, and only values are read.
    warnings.filterwarnings("ignore", category=UserWarning, module=r"openpyxl\.")
    with _explained():
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    return [(s.title, s.sheet_state == "visible", partial(_rows, s)) for s in book.worksheets]


def _rows(sheet: Any) -> Iterator[list[str]]:
    with _explained():
        sheet.reset_dimensions()  # the stated size may be too small, or vast
        last = 0
        for number, row in enumerate(sheet.iter_rows(), 1):
            if row and any(cells := list(map(_text, row))):  # empty rows at the end are not rows
                yield from ([] for _ in range(last + 1, number))
                yield cells
                last = number


def _text(cell: Any) -> str:
    value = cell.value
    if type(value) not in (int, float):
        return "" if value is None else str(value)
    if "%" in (form := cell.number_format or ""):
        # A sign in quotation marks is only shown, and does not multiply.
        return f"{value * (100 if '%' in _LITERAL.sub('', form) else 1):.15g}%"
    return str(value) if isinstance(value, int) else f"{value:.15g}"


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # openpyxl lets a dozen kinds through for a damaged file
        raise InputError(f"This is not a workbook that can be read. {_SAVE_AGAIN}") from error
