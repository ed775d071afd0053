import re
import warnings
import zipfile

import pytest
from openpyxl import Workbook, load_workbook

from eps_core.files.tables.excel import sheet_rows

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
        assert list(sheet_rows(path, "Sheet")) == [["A1", "2"]]
        warnings.warn("another's", stacklevel=1)
    assert [str(warning.message) for warning in seen] == ["another's"]
