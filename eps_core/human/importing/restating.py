"""Columns that hold what a role needs in another form: errors, ticks, a flag, or a pair."""

import re

from eps_core.base.problems import InputError
from eps_core.files.tables.cells import Column
from eps_core.human.importing import cells
from eps_core.human.importing.findings import Findings, Table
from eps_core.human.importing.roles import counts_errors, flagged_stage
from eps_core.human.importing.stimuli import pair_in

Held = dict[str, list[Column]]


def restate(table: Table, held: Held, findings: Findings) -> None:
    """Replace such columns by what their roles usually hold."""
    columns, headers = table.layout.columns, table.headers
    if "sample" in columns and columns["sample"] == columns.get("answer"):
        pairs = held["sample"][0]
        held["sample"] = [pairs.renamed(lambda cell: (pair_in(cell) or (cell, cell))[0])]
        held["answer"] = [pairs.renamed(lambda cell: (pair_in(cell) or (cell, cell))[1])]
    if "stage" in columns and (stage := flagged_stage(headers["stage"][0])):
        names = {True: stage, False: "train" if stage == "test" else "test", None: ""}
        held["stage"] = [held["stage"][0].renamed(lambda c: names[cells.yes_or_no(c)] or c)]
    if "correct" not in columns:
        return
    if "+" in held["correct"][0].values:  # beside plus signs, a dash is an error and not a gap
        held["correct"] = [held["correct"][0].renamed(lambda c: re.sub("^[-−–—]$", "0", c))]
    for role in ("correct", "trials"):
        if role in columns and counts_errors(header := headers[role][0]):
            held[role] = [_from_errors(table, held, role)]
            findings.note("errors", f'"{header}" was read as errors.')


def _from_errors(table: Table, held: Held, role: str) -> Column:
    errors = held[role][0]
    if role == "trials":
        return _combined(held["correct"][0], errors, 1)
    if table.layout.is_log:
        flipped = {True: "0", False: "1", None: ""}
        return errors.renamed(lambda cell: flipped[cells.yes_or_no(cell)] or cell)
    if "trials" not in held:
        raise InputError(
            f'"{table.headers[role][0]}" counts errors, and no column says out of how many '
            "trials. Add one (--column trials=NAME).",
            table.sheet.name,
        )
    return _combined(held["trials"][0], errors, -1)


def _combined(counts: Column, errors: Column, sign: int) -> Column:
    """The counts plus or minus the errors, as "9/12" for a score. Other cells stay as they are."""

    def cell(count: str, wrong: str) -> str:
        whole, part = cells.number_in(count), cells.number_in(wrong)
        if part is None:
            return wrong
        if whole is None or part < 0 or part % 1 or "%" in wrong or whole + sign * part < 0:
            return f"{wrong} wrong of {count or '?'}"  # which is then refused, with its row
        return f"{whole + part:.15g}" if sign > 0 else f"{whole - part:.15g}/{whole:.15g}"

    return Column.of([cell(counts[row], errors[row]) for row in range(len(errors))])
