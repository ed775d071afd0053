"""Every row, column and sheet of a log is used, or is listed with the reason."""

import random
import re
from pathlib import Path

import pytest
from openpyxl import Workbook

from eps_core.base.jobs import finish
from eps_core.base.problems import InputError
from eps_core.human.loading import import_data

CASES = Path(__file__).parent / "cases"
SPOILERS = ("", "#DIV/0!", "oops", "?", "N/A")
GOOD = "phase,sample,left,right,choice,RT\n" + "".join(
    f"train,A{n},B1,B2,B{n},900\n" for n in (1, 2, 1, 2)
)


def messages(data):
    warned = [note.message for note in data.findings.notes if note.severity == "warning"]
    return " ".join([*warned, data.findings.omissions()])


def names_row(text, number):
    lists = re.findall(r"[Rr]ows? (\d+(?:, \d+)*)", text)
    return any(str(number) in numbers.split(", ") for numbers in lists)


def assert_accounted_for(data, rows):
    findings = data.findings
    assert len(data.trials) + findings.left_out.total() == rows
    layout = findings.tables[0]
    used = {index for at in (*layout.columns.values(), layout.loops.values()) for index in at}
    used |= {part.source for part in layout.parts.values()}
    assert sorted([*used, *layout.unused]) == list(range(len(layout.sheet.headers)))


@pytest.mark.parametrize(
    ("name", "separator"),
    [("norsk_a.csv", ";"), ("sdl_a.data", "\t"), ("mouse_a.csv", ","), ("words_side_a.csv", ","),
     ("inquisit_a.iqdat", "\t"), ("sound_b.csv", ",")],
)  # fmt: skip
def test_a_spoiled_cell_changes_only_itself_or_is_named(read, name, separator):
    text = (CASES / name).read_text(encoding="utf-8")
    table = [line.split(separator) for line in text.splitlines()]
    good, chance = read(text), random.Random(0)
    layout = good.findings.tables[0]
    for column in range(len(table[0])):
        if column in layout.unused and chance.random() < 0.8:
            continue
        row, spoiler = chance.randrange(1, len(table)), chance.choice(SPOILERS)
        spoiled = [list(cells) for cells in table]
        spoiled[row][column] = spoiler
        case = f"row {row + 1}, {table[0][column]} = {spoiler!r}"
        try:
            data = read("\n".join(map(separator.join, spoiled)))
        except InputError as error:
            assert names_row(str(error), row + 1), case
            continue
        assert_accounted_for(data, len(table) - 1)
        assert data.findings.tables[0].columns == layout.columns, case
        if not names_row(messages(data), row + 1):
            assert data.digest == good.digest, case


def test_unused_columns_are_listed_and_one_with_stimuli_is_a_warning(read):
    assert "Columns not used: RT (given no role)." in read(GOOD).findings.account()
    assert not re.search("column", messages(read(GOOD)))
    third = GOOD.replace("RT", "extra").replace("B1,900", "B1,B3").replace("900", "B4")
    assert 'The column "extra" was not used: it holds stimuli' in messages(read(third))


def test_rows_left_out_are_named(read):
    data = read(GOOD + "train,A1,B1,B2,timeout,900\n")
    assert "1 with no response (time-outs) (row 6)" in data.findings.omissions()


def test_a_sheet_that_is_not_read_is_named_with_the_reason(tmp_path):
    book = Workbook()
    for name, text in (("Log", GOOD), ("Plan", "sample,left,right\nA1,B1,B2\nA2,B1,B2")):
        sheet = book.create_sheet(name)
        for line in text.splitlines():
            sheet.append(line.split(","))
    book.create_sheet("Pilot").sheet_state = "hidden"
    book.save(tmp_path / "book.xlsx")
    said = " ".join(finish(import_data(tmp_path / "book.xlsx")).findings.account())
    assert 'The hidden sheet "Pilot"' in said
    assert re.search('"Plan" of book.xlsx was not read.*planned trials', said)


def test_a_persons_name_is_text_and_another_encoding_is_reported(read):
    rows = [f"{name},train,A1,B1" for name in ("Nan", "NA", "José")]
    data = read("\n".join(["participant,phase,sample,choice", *rows]).encode("utf-16"))
    assert [person.name for person in data.people] == ["Nan", "NA", "José"]
    assert any("read as UTF-16" in line for line in data.findings.account())


def test_one_name_in_another_encoding_is_a_warning(read):
    rows = "José,train,A1,B1\n" * 20
    data = read(f"participant,phase,sample,choice\n{rows}".encode() + rows.encode("cp1252"))
    assert "garbled in rows 2, 3" in messages(data)
