"""Rows of an Excel workbook, as text."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from eps_core.base.problems import InputError

_FILLED_ROW = re.compile(rb"</c></row>")
_SAVE_AGAIN = "Open it in a spreadsheet program and save it as .xlsx or as CSV."


def is_workbook(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(4)
    if start == b"\xd0\xcf\x11\xe0":
        raise InputError(f"This is an old (.xls) or a locked workbook. {_SAVE_AGAIN}")
    return start == b"PK\x03\x04"


def sheet_names(path: Path) -> list[str]:
    with _opened(path) as book:
        return [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"]


def sheet_rows(path: Path, name: str) -> Iterator[list[str]]:
    with _opened(path) as book:
        sheet = book[name]
        sheet.reset_dimensions()  # some programs state a size that is too small
        for row in sheet.iter_rows():
            yield [_text(cell) for cell in row]


def has_longer_sheet(path: Path, most: int) -> bool:
    """Whether a sheet has over `most` filled rows. openpyxl would take minutes to tell."""
    with _explained(), zipfile.ZipFile(path) as archive:
        for entry in archive.infolist():
            if "worksheets/" in entry.filename and entry.file_size > 20 * most:
                rows, tail = 0, b""
                with archive.open(entry) as file:
                    while block := file.read(1 << 22):
                        rows += len(_FILLED_ROW.findall(tail + block))
                        tail = block[-9:]
                        if rows > most:
                            return True
    return False


def _text(cell: Any) -> str:
    value = cell.value
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return f"{100 * value:.15g}%" if "%" in (cell.number_format or "") else f"{value:.15g}"
    return str(value)


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    from openpyxl import load_workbook

    # It warns of styles and extensions that it would lose on saving, and only values are read.
    warnings.filterwarnings("ignore", category=UserWarning, module=r"openpyxl\.")
    # It is given an open file because it would judge a path by its suffix.
    with _explained(), path.open("rb") as file:
        yield load_workbook(file, read_only=True, data_only=True, keep_links=False)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl lets a dozen kinds through for a damaged file
        raise InputError(f"This is not a workbook that can be read. {_SAVE_AGAIN}") from error
