import datetime
import io
import re
import warnings
import zipfile

import pytest
from openpyxl import Workbook, load_workbook

from eps_core.base import limits
from eps_core.base.problems import InputError
from eps_core.files.tables.excel import tabs, trimmed
from eps_core.files.tables.reading import open_sheets

VALIDATION = b'<extLst><ext uri="{CCE6A557-97BC-4b89-ADB6-D9C93CAAB3DF}"/></extLst></worksheet>'


def test_parts_that_openpyxl_does_not_know_are_passed_over_quietly(tmp_path):
    book, path = Workbook(), tmp_path / "odd.xlsx"
    book.active.append(["A1", 2])
    book.save(tmp_path / "plain.xlsx")
    with zipfile.ZipFile(tmp_path / "plain.xlsx") as plain, zipfile.ZipFile(path, "w") as odd:
        for name in plain.namelist():
            part = re.sub(rb"<cellStyles.*</cellStyles>", b"", plain.read(name))
            odd.writestr(name, part.replace(b"</worksheet>", VALIDATION))
    with pytest.warns(UserWarning, match="default style|extension") as told:
        load_workbook(path)
    assert len(told) == 2
    with warnings.catch_warnings(record=True, action="always") as seen:
        assert list(tabs(path.read_bytes())[0][-1]()) == [["A1", "2"]]
        warnings.warn("another's", stacklevel=1)
    assert [str(warning.message) for warning in seen] == ["another's"]


def saved(book, more=""):
    """With `more` after its sheet's rows."""
    plain, changed = io.BytesIO(), io.BytesIO()
    book.save(plain)
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(changed, "w") as target:
        for name in source.namelist():
            end = b"</sheetData>"
            target.writestr(name, source.read(name).replace(end, more.encode() + end))
    return changed.getvalue()


@pytest.fixture
def book():
    book = Workbook()
    book.active.append(["name", "score"])
    return book


def rows_of(data):
    return list(tabs(trimmed(data, 100))[0][-1]())


@pytest.mark.parametrize(
    ("value", "form", "text"),
    [
        ("#DIV/0!", "0%", "#DIV/0!"),
        (0.07, "0.0%", "7%"),
        (1, "0%", "100%"),
        (95, '0"%"', "95%"),
        (95, r"0\%", "95%"),
        (3.0, "0.00", "3"),
        (0.1 + 0.2, "General", "0.3"),
        (1234567890123456, "0", "1234567890123456"),
        (False, "General", "False"),
        (datetime.datetime(2024, 1, 2, 3, 4), "d/m/yy h:mm", "2024-01-02 03:04:00"),
    ],
)
def test_cells_are_read_as_text(book, value, form, text):
    book.active.cell(2, 2, value).number_format = form
    assert rows_of(saved(book))[1] == ["", text]


def test_rows_that_are_only_formatted_are_dropped_before_parsing(book):
    row = '<row r="{0}" ht="9"><c r="A{0}" s="0"/><c r="XFD{0}" s="0"></c></row>'
    data = saved(book, "".join(map(row.format, range(2, 5000))))
    assert rows_of(data) == [["name", "score"]]


def test_empty_rows_keep_the_numbers_of_those_below_and_are_not_counted_at_the_end(book):
    more = '<row r="4"><c><v>7</v></c></row><row><c s="0"/></row>'
    assert rows_of(saved(book, more))[1:] == [[], [], ["7"]]


def test_dropping_empty_cells_moves_none_that_has_no_address(book):
    more = '<row r="3"/><row><c r="B4"/><c><v>7</v></c></row>'
    assert rows_of(saved(book, more))[3] == ["", "", "7"]


def test_a_far_cell_fills_no_grid(book):
    book.active["XFD5000"] = "x"
    assert sum(map(len, rows_of(saved(book)))) == 2 + 16384


@pytest.mark.parametrize("limit", ["DATA_BYTES", "WORKBOOK_TEXT_BYTES"])
def test_the_unpacked_size_is_checked_first(book, monkeypatch, limit):
    data = saved(book)
    monkeypatch.setattr(limits, limit, 5000)
    with pytest.raises(InputError, match=r"would unpack to .* limit of 0\.005 MB"):
        trimmed(data, 100)


def test_a_vast_cell_is_refused(book):
    with pytest.raises(InputError, match="A cell holds over 4 MB"):
        trimmed(saved(book, f"<row><c><v>{'1' * 9_000_000}</v></c></row>"), 100)


def test_hidden_sheets_are_named(book, tmp_path):
    book.create_sheet("Pilot").sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    [sheet] = open_sheets(tmp_path / "a.xlsx", bool)
    assert sheet.hidden_tabs == ("Pilot",)
