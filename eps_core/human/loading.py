"""From a lab's files to `HumanData`."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from eps_core.base.jobs import Job, Progress, part
from eps_core.base.problems import InputError
from eps_core.base.wording import counted
from eps_core.files.atomic import MANIFEST
from eps_core.files.tables.reading import open_sheets
from eps_core.human.data import HumanData
from eps_core.human.importing.findings import Findings
from eps_core.human.importing.guessing import guess_table
from eps_core.human.importing.known import saved
from eps_core.human.importing.layout import Table, why_unusable
from eps_core.human.importing.mapping import DataMapping
from eps_core.human.importing.roles import role_named
from eps_core.human.importing.rows import read_rows
from eps_core.human.importing.summary import scores_of
from eps_core.human.importing.trials import trials_of
from eps_core.human.scores import scores_of_trials

SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".data", ".iqdat", ".xlsx", ".xlsm", ".xls", ".ods")

Paths = str | Path | Iterable[str | Path]


class Reading(NamedTuple):
    """An attempt at an import: the data, or else the error and what was found before it."""

    findings: Findings
    data: HumanData | None = None
    error: InputError | None = None


def import_data(paths: Paths, mapping: DataMapping | None = None) -> Job[HumanData]:
    """Read trial logs or summaries: a file, several, or a folder of them."""
    return _import(paths, Findings(mapping or DataMapping()))


def try_import(paths: Paths, mapping: DataMapping) -> Job[Reading]:
    findings = Findings(mapping)
    try:
        return Reading(findings, (yield from _import(paths, findings)))
    except InputError as error:
        return Reading(findings, error=error.with_traceback(None))


def files_in(paths: Paths) -> list[Path]:
    """Each file once. A folder's files come in natural order."""
    files: dict[Path, Path] = {}
    for path in map(Path, [paths] if isinstance(paths, str | Path) else paths):
        try:
            found = _in_folder(path) if path.is_dir() else [path]
            files.update((file.resolve(), file) for file in found)
        except (OSError, ValueError, RuntimeError):
            raise InputError("This cannot be read. Check its name.", str(path)) from None
    if not files:
        raise InputError("Name at least one file.")
    return list(files.values())


def _in_folder(folder: Path) -> list[Path]:
    for name in ("trials.csv", "scores.csv"):
        if (folder / MANIFEST).exists() and (folder / name).is_file():
            return [folder / name]  # a folder of our own results holds other tables too
    files = [file for file in folder.iterdir() if file.suffix.lower() in SUFFIXES]
    files = [file for file in files if not file.name.startswith((".", "~$"))]
    if not files:
        raise InputError(f"This folder has no data files ({', '.join(SUFFIXES)}).", str(folder))
    return sorted(files, key=_natural)


def _natural(file: Path) -> str:
    """Sorts p2 before p10, and a person's pretest and training before their test."""
    name = re.sub(r"\d+", lambda number: number[0].zfill(20), file.name.lower())
    return re.sub(r"train|trein|baseline", "#", re.sub(r"pre[-_ ]?test", "!", name))


def _import(paths: Paths, findings: Findings) -> Job[HumanData]:
    files = files_in(paths)
    layouts = [] if findings.own.headers else saved()  # a whole mapping has been chosen
    for index, file in enumerate(files):
        yield Progress(0.1 * index / len(files), f"Opening {file.name}")
        findings.add(_tables_in(file, findings, layouts))
    for table in findings.tables:
        if reason := why_unusable(table):
            raise reason
    logs = [table for table in findings.tables if table.is_log]
    if others := [table for table in findings.tables if logs and not table.is_log]:
        message = f"This is a summary, and {logs[0].sheet.path.name} is a trial log."
        raise InputError(f"{message} Import them apart.", others[0].sheet.name)
    title = files[0].name if len(files) == 1 else counted(len(files), "file")
    reading = part(read_rows(findings), 0.1, 0.65)
    if logs:
        trials = yield from part(trials_of((yield from reading)), 0.65, 1, "Scoring the trials")
        scores = scores_of_trials(trials)
    else:
        scores, trials = scores_of((yield from reading)), None
    hashes = pd.util.hash_pandas_object(scores if trials is None else trials, index=False)
    digest = hashlib.sha256(hashes.to_numpy().tobytes()).hexdigest()[:20]
    return HumanData(title, scores, trials, findings, matches=findings.given.groups, digest=digest)


def _tables_in(file: Path, findings: Findings, layouts: list[DataMapping]) -> list[Table]:
    """Of a workbook's sheets, the trial logs, or else the summaries, or else the first."""
    sheets = open_sheets(file, lambda cell: len(cell) > 1 and bool(role_named(cell)))
    tables = [guess_table(sheet, findings.own, layouts) for sheet in sheets]
    usable = [table for table in tables if not why_unusable(table)]
    logs = [table for table in tables if table.is_log and table.sheet.head]
    # A log that is in doubt is asked about. Only one with no choices at all is passed over.
    taken = [table for table in logs if table.columns.keys() & {"choice", "correct"}]
    chosen = (taken if any(table in usable for table in logs) else usable) or logs or tables[:1]
    if own := [table for table in chosen if table.sheet.tab == "scores"]:
        chosen = own  # our workbook says the same again in its other sheets
    for table in (table for table in tables if table not in chosen):
        doubt = why_unusable(table)
        reason = doubt.text.partition(". ")[0] if doubt else "It is a summary beside fuller data"
        message = f'The sheet "{table.sheet.tab}" of {file.name} was not read. {reason}.'
        findings.warn("sheets", message)
    return chosen
