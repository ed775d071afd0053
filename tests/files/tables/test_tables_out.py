import csv
import io
import math

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from eps_core.base.jobs import finish
from eps_core.files.tables import tables_out

TABLE = pd.DataFrame(
    {
        "group": pd.array(['a, "b"; 1.5', "=1+1", None], "str"),
        "n": pd.array([1, None, 3], "Int64"),
        "share": [1.0, math.nan, 0.00001234567],
        "passed": [True, False, True],
    }
)


def test_csv(tmp_path):
    tables_out.write_csv(TABLE, tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes() == (
        b'group,n,share,passed\n"a, ""b""; 1.5",1,1.000000,1\n\'=1+1,,,0\n,3,0.0000123457,1\n'
    )


def test_semicolons_go_with_decimal_commas(tmp_path):
    tables_out.write_csv(TABLE.head(1), tmp_path / "a.csv", semicolons=True)
    expected = '\ufeffgroup;n;share;passed\n"a, ""b""; 1.5";1;1,000000;1\n'
    assert (tmp_path / "a.csv").read_text("utf-8") == expected


def test_parts_give_the_bytes_of_the_whole(tmp_path):
    tables_out.write_csv(TABLE, tmp_path / "whole.csv")
    tables_out.write_csv(iter([TABLE[:0], TABLE[:1], TABLE[1:]]), tmp_path / "parts.csv")
    assert (tmp_path / "parts.csv").read_bytes() == (tmp_path / "whole.csv").read_bytes()


def test_clipboard():
    text = tables_out.clipboard_text(TABLE[["n", "share"]].head(2), decimal_comma=True)
    assert text == "n\tshare\n1\t1,000000\n\t\n"


@given(st.text(min_size=1), st.floats(allow_nan=False))
def test_any_cell_reads_back(text, number):
    copied = tables_out.clipboard_text(pd.DataFrame({"a": [text], "b": [number]}))
    _, (a, b) = csv.reader(io.StringIO(copied, newline=""), delimiter="\t")
    assert a in (text, "'" + text)
    assert float(b) == pytest.approx(number, rel=1e-5, abs=0)


def test_workbook_keeps_text_as_text(tmp_path):
    finish(tables_out.workbook_job({"a/b": TABLE, "empty": TABLE[:0]}, tmp_path / "a.xlsx"))
    book = load_workbook(tmp_path / "a.xlsx")
    assert book.sheetnames == ["a b", "empty"]
    assert list(book["a b"].values)[1:3] == [('a, "b"; 1.5', 1, 1, 1), ("=1+1", None, None, 0)]
    assert book["a b"]["A3"].data_type == "s"


def test_a_long_table_continues_on_further_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(tables_out, "_SHEET_ROWS", 2)
    finish(tables_out.workbook_job({"a": TABLE}, tmp_path / "a.xlsx"))
    assert [sheet.max_row for sheet in load_workbook(tmp_path / "a.xlsx")] == [3, 2]


def test_a_stopped_workbook_leaves_nothing(tmp_path):
    job = tables_out.workbook_job({"a": TABLE}, tmp_path / "a.xlsx")
    next(job)
    job.close()
    assert list(tmp_path.iterdir()) == []
