"""What an import decided, left out and doubts. It is kept when the import fails, to be mended."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from pathlib import Path

from eps_core.base.problems import Problem, Severity
from eps_core.base.wording import counted, some
from eps_core.human.importing.layout import Table
from eps_core.human.importing.mapping import DataMapping


@dataclass
class Findings:
    own: DataMapping  # what the user has said about these files
    tables: list[Table] = field(default_factory=list)
    stimuli: dict[str, str] = field(default_factory=dict)  # an empty code is still unknown
    keys: dict[str, int | None] = field(default_factory=dict)
    phases: dict[str, str] = field(default_factory=dict)
    left_out: Counter[str] = field(default_factory=Counter)  # reason → rows
    notes: list[Problem] = field(default_factory=list)
    from_study: bool = False  # which keeps the files' names and headers, and not the files
    places: dict[str, str] = field(default_factory=dict)  # reason → the first rows left out for it
    rows: int = 0  # in all the tables, whether used or left out

    @cached_property
    def given(self) -> DataMapping:
        """With what the recognised layouts say. It is asked for once the tables are known."""
        return reduce(DataMapping.over, (table.known for table in self.tables), self.own)

    @property
    def files(self) -> list[Path]:
        """Those that can be read again."""
        return [] if self.from_study else list(dict.fromkeys(t.sheet.path for t in self.tables))

    def add(self, tables: list[Table]) -> None:
        self.tables += tables
        for table in tables:
            sheet = table.sheet
            for index in sorted(table.unused.keys() & table.suspects):
                message = f'The column "{sheet.headers[index]}" was not used: '
                self.warn("unused-column", f"{message}{table.unused[index]}.")
            if table.saved:
                self.note("saved-mapping", f'Your saved mapping "{table.known.name}" was used.')
            if sheet.encoding:
                self.note("encoding", f"{sheet.path.name} was read as {sheet.encoding} text.")
            for tab in sheet.hidden_tabs:
                self.note("hidden", f'The hidden sheet "{tab}" of {sheet.path.name} was not read.')

    def note(self, code: str, message: str, severity: Severity = "note") -> None:
        if (problem := Problem(code, message, (), severity)) not in self.notes:
            self.notes.append(problem)

    def warn(self, code: str, message: str) -> None:
        self.note(code, message, "warning")

    @property
    def is_sure(self) -> bool:
        """Whether every layout is a known one, and nothing is in doubt."""
        doubts = any(note.severity == "warning" for note in self.notes)
        return not doubts and all(table.known.name for table in self.tables)

    @property
    def mapping(self) -> DataMapping:
        """What was given and what was guessed, to save and use again."""
        stimuli = {name: code for name, code in self.stimuli.items() if code}
        keys = {key: at for key, at in self.keys.items() if at is not None}
        return self.lasting.over(DataMapping({}, stimuli, keys, self.phases))

    @property
    def lasting(self) -> DataMapping:
        """For files yet to come. What was worked out from trials may differ between people."""
        if not self.tables:
            return self.own
        first, held = self.tables[0], [table.headers for table in self.tables]
        columns = {r: at for r, at in held[0].items() if all(h.get(r) == at for h in held)}
        columns |= {r: () for r, at in self.given.columns.items() if not at} | {**self.own.columns}
        headers = first.sheet.headers[: first.width or None] * bool(first.sheet.header_row)
        cut = [table.splits for table in self.tables]
        splits = {h: to for h, to in first.splits.items() if all(h in own for own in cut)}
        return replace(self.given, columns=columns, splits=splits, name="", headers=headers)

    def account(self) -> list[str]:
        """All that the reader should check: how files were read, rows left out, and the notes."""
        lines = list(dict.fromkeys(x for t in self.tables for x in (t.description, t.leftovers)))
        renamed = {name: code for name, code in self.stimuli.items() if name != code.lower()}
        for title, pairs in (("Stimuli", renamed), ("Keys", self.keys), ("Phases", self.phases)):
            if pairs:
                shown = (f"{name} = {value}" for name, value in pairs.items())
                lines.append(f"{title}: {some(shown, 40, '; ')}")
        notes = (f"{note.severity.capitalize()}: {note.message}" for note in self.notes)
        return [*lines, self.omissions(), *notes]

    def omissions(self) -> str:
        where = {reason: f" ({places})" for reason, places in self.places.items()}
        reasons = "; ".join(f"{n:,} {why}{where.get(why, '')}" for why, n in self.left_out.items())
        rows = counted(self.left_out.total(), "row")
        return f"Left out {rows}: {reasons}." if reasons else "No rows were left out."
