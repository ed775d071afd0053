"""Which column of a table has which role, and whether that is enough to read it."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from eps_core.base.wording import some
from eps_core.files.tables.reading import Sheet
from eps_core.human.importing.cells import mentions
from eps_core.human.importing.mapping import PART, TITLES, DataMapping, Question


class Part(NamedTuple):
    """A column that is cut from the cells of another."""

    source: int
    shape: str  # such as "SAMPLE_LEFT_RIGHT"
    place: int

    def of(self, cell: str) -> str:
        """Each item of a list is cut. One of another shape stays whole, in the first part."""
        joints = [re.escape(joint) for joint in PART.split(self.shape)[::2]]
        items = [cell] if "|" in self.shape else cell.split("|")
        parts = ((item, re.fullmatch("(.*)".join(joints), item)) for item in items)
        return "|".join(m[self.place + 1].strip() if m else x * (not self.place) for x, m in parts)


@dataclass
class Table:
    sheet: Sheet
    columns: dict[str, list[int]] = field(default_factory=dict)
    loops: dict[str, int] = field(default_factory=dict)  # PsychoPy's loops → their counters
    doubts: list[Question] = field(default_factory=list)  # which keep it from being used
    unused: dict[int, str] = field(default_factory=dict)  # column → why
    suspects: list[int] = field(default_factory=list)  # unused, though they look like data
    parts: dict[int, Part] = field(default_factory=dict)  # those added follow the file's own
    width: int = 0  # of the file's own columns
    known: DataMapping = field(default_factory=DataMapping)  # the layout that was recognised
    saved: bool = False  # whether that is one of the user's
    titled: list[str] = field(default_factory=list)  # the roles that title rows give
    maybe_people: str = ""  # an unused column that changes as a participant's name would

    @property
    def is_log(self) -> bool:
        return "sample" in self.columns

    @property
    def is_summary(self) -> bool:
        return not self.is_log and bool(self.columns.keys() & {"relation", "type", "scores"})

    @property
    def has_people_across(self) -> bool:
        """Whether a summary has a row for each relation or type, and a column for each person."""
        has = self.columns.keys()
        return "scores" in has and "participant" not in has and bool(has & {"relation", "type"})

    @property
    def headers(self) -> dict[str, tuple[str, ...]]:
        """Role → the names of its columns."""
        names = self.sheet.headers
        return {role: tuple(names[i] for i in at) for role, at in self.columns.items()}

    @property
    def description(self) -> str:
        kind = "trial log" if self.is_log else "summary"
        kind = kind if self.saved else f"{self.known.name} {kind}".strip()
        roles = [f"{role} = {' + '.join(names)}" for role, names in self.headers.items()]
        roles += [f"{role} = {TITLES}" for role in self.titled]
        if self.loops and "phase" not in self.headers:
            roles.append("phase = the loop whose counter is filled")
        roles += [f"cells are split as {shape}" for shape in dict.fromkeys(self.splits.values())]
        return f"Columns of the {kind}: {'; '.join(roles)}"

    @property
    def splits(self) -> dict[str, str]:
        return {self.sheet.headers[part.source]: part.shape for part in self.parts.values()}

    @property
    def leftovers(self) -> str:
        """The columns that were not read, by reason."""
        names: dict[str, list[str]] = {}
        for index, reason in self.unused.items():
            names.setdefault(reason, []).append(self.sheet.headers[index])
        reasons = "; ".join(f"{some(held, 200)} ({reason})" for reason, held in names.items())
        return f"Columns not used: {reasons}." if names else "Every column was used."


def why_unusable(table: Table) -> Question | None:
    """The first reason why the table cannot be read with this layout."""
    sheet, has = table.sheet, table.columns.keys()

    def missing(what: str, role: str, lead: str = "") -> Question:
        flags = " or ".join(f"--column {one}=NAME" for one in role.split())
        text = f"{lead}No column was recognised as {what}. Say which it is ({flags}). "
        text += f"The columns in row {sheet.header_row or 1} are: {some(sheet.headers, 25)}."
        return Question(text, sheet.name)

    scored = has & {"choice", "correct", "share", "percent", "scores"}
    if not scored and any(mentions("event", name) for name in sheet.headers):
        lead = "This looks like a list of events, not of trials. Import the file that has a "
        return missing("a trial's sample and choice", "sample", lead + "row for each trial. ")
    if table.doubts:
        return table.doubts[0]
    if not sheet.head:
        return Question("There is no data below the header. Export the data again.", sheet.name)
    if not (table.is_log or table.is_summary):
        return missing("a trial's sample, or as a summary's relation or type", "sample")
    if table.is_log and not scored:
        lead = "This looks like a list of planned trials, with no choices. Import the log "
        return missing("the choice", "choice", lead + "that the session wrote. ")
    if not scored:
        return missing("a trial's sample, or as a summary's score", "sample correct")
    if table.is_log and not has & {"choice", "answer", "comparisons"}:
        return missing("the comparisons", "comparisons")
    return None
