"""People's data in a study: what was read and how, but none of the logs' other columns."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from eps_core.base.jobs import Job
from eps_core.export.study.parts import notes_from, plain_notes, read_part, texts_from, write_part
from eps_core.files.archive import Reader, Writer
from eps_core.files.tables.reading import Sheet
from eps_core.human.data import HumanData
from eps_core.human.importing.findings import Findings
from eps_core.human.importing.layout import Part, Table
from eps_core.human.importing.mapping import MAPPING_FILE, mapping_text, parse_mapping


def write(data: HumanData, file: Writer, folder: str) -> Job[None]:
    found = data.findings
    # The mapping has the user's own choices. What was guessed is in `about`.
    file.text(folder + MAPPING_FILE, mapping_text(replace(found.own, groups=data.matches)))
    about = {
        "title": data.title,
        "criterion": data.criterion,
        "digest": data.digest,
        "files": list(map(_plain_table, found.tables)),
        "stimuli": found.stimuli,
        "keys": {key: at and int(at) for key, at in found.keys.items()},
        "phases": found.phases,
        "left_out": found.left_out,
        "places": found.places,
        "notes": plain_notes(found.notes),
    }
    trials = {} if data.trials is None else {"trials": data.trials}
    return write_part(file, folder, about, {"scores": data.scores, **trials})


def read(file: Reader, folder: str) -> HumanData:
    about, tables = read_part(file, folder)
    given = parse_mapping(file.text(folder + MAPPING_FILE))
    findings = Findings(
        given,
        list(map(_table_from, about["files"])),
        texts_from(about["stimuli"]),
        {key: at and int(at) for key, at in about["keys"].items()},
        texts_from(about["phases"]),
        Counter({reason: int(rows) for reason, rows in about["left_out"].items()}),
        list(notes_from(about["notes"])),
        from_study=True,
        places=texts_from(about["places"]),
    )
    read = str(about["title"]), tables["scores"], tables.get("trials"), findings
    data = HumanData(*read, float(about["criterion"]), given.groups, str(about["digest"]))
    data.overview()  # tables that are not people's data fail here, and not later in a view
    return data


def _plain_table(table: Table) -> dict[str, object]:
    """A file's folder may name its owner, so only its own name is kept."""
    sheet = table.sheet
    return {
        "name": sheet.path.name,
        "sheet": sheet.tab,
        "headers": sheet.headers,
        "header_row": sheet.header_row,
        "columns": table.columns,
        "loops": table.loops,
        "unused": list(table.unused.items()),
        "parts": [[index, *part] for index, part in table.parts.items()],
        "width": table.width,
        "known": mapping_text(table.known),
        "saved": table.saved,
        "titled": table.titled,
    }


def _table_from(plain: dict[str, Any]) -> Table:
    where = Path(str(plain["name"])), str(plain["sheet"])
    headers = tuple(map(str, plain["headers"]))
    sheet = Sheet(*where, headers, int(plain["header_row"]), (), (), lambda: iter(()))
    parts = {int(at): Part(int(of), str(shape), int(n)) for at, of, shape, n in plain["parts"]}
    return Table(
        sheet,
        plain["columns"],
        plain["loops"],
        unused={int(index): str(reason) for index, reason in plain["unused"]},
        parts=parts,
        width=int(plain["width"]),
        known=parse_mapping(str(plain["known"])),
        saved=bool(plain["saved"]),
        titled=list(map(str, plain["titled"])),
    )
