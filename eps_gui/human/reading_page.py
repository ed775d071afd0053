"""How the files were read, to check and to mend."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd
from PySide6.QtWidgets import QWidget

from eps_core.base.problems import InputError, Problem
from eps_core.human.importing.findings import Findings
from eps_core.human.importing.known import remember, saved_path
from eps_core.human.importing.layout import Table
from eps_core.human.importing.mapping import (
    TITLES,
    Change,
    DataMapping,
    Question,
    read_mapping,
    write_mapping,
)
from eps_core.human.importing.roles import ROLES
from eps_gui import theme
from eps_gui.human.column_picker import ColumnPicker
from eps_gui.human.name_table import NameTable
from eps_gui.human.question_box import QuestionBox, without_flags
from eps_gui.human.session import Session
from eps_gui.human.split_dialog import ask_split
from eps_gui.runner import Lane
from eps_gui.widgets.buttons import button
from eps_gui.widgets.exporting import save_file
from eps_gui.widgets.file_dialogs import ask_open_path, ask_save_path
from eps_gui.widgets.labels import ElidedLabel, Label
from eps_gui.widgets.layouts import column, row, scrolling
from eps_gui.widgets.message_line import MessageLine
from eps_gui.widgets.tab import Tab
from eps_gui.widgets.table_view import TableView

_FILTER = "Mappings (*.toml)"
_FROM_STUDY = (
    "The study keeps what was read, and not the logs. To read them another way, import them again."
)
_PREVIEW_ROWS = 100
_PREVIEW_COLUMNS = 120


class ReadingPage(Tab):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(session.workspace, parent)
        self._session = session
        self.messages = MessageLine(most=7)
        self.columns = ColumnPicker()
        self.question = QuestionBox()
        self.unused = Label(role="muted", wrap=True)
        self.caption = ElidedLabel(role="heading")
        self.preview = TableView(self.workspace, "The first rows of the file")
        self.stimuli = NameTable(
            "Stimulus", "Read as", 'Type a set and a class, such as A1, or "ignore".', ["ignore"]
        )
        self.keys = NameTable(
            "Key", "Position", 'Type which comparison it chooses, from 1, or "ignore".', ["ignore"]
        )
        self.phases = NameTable(
            "Phase", "Read as", 'Type "train", "test" or "ignore".', ["train", "test", "ignore"]
        )
        tip = "Keep these choices. Files with the same headers will then be read this way."
        self.save_button = button("Save mapping…", self._save, tip)
        self.load_button = button("Use mapping…", self._load, "Read the files with saved choices.")
        self.reset_button = button(
            "Guess again", lambda: session.set_mapping(DataMapping()), "Forget your choices."
        )
        tip = "Take apart cells that hold several things, such as A1_B2_B1."
        self.split_button = button("Split a column…", self._split, tip)
        tip = "Stop using the saved mapping for files with these headers."
        self.forget_button = button("Forget saved mapping", self._forget, tip)
        self._names = QWidget()
        self._table: Table | None = None
        self._lay_out()
        self.question.answered.connect(self._answer)
        self.columns.picked.connect(self._pick)
        self.stimuli.edited.connect(partial(self._name, DataMapping.with_stimulus))
        self.keys.edited.connect(partial(self._name, DataMapping.with_key))
        self.phases.edited.connect(partial(self._name, DataMapping.with_phase))
        self.follow(session.changed)

    def _lay_out(self) -> None:
        column(self.columns, self.unused, (None, 1), on=(inside := QWidget()), gap=theme.GAP)
        scroll = scrolling(inside)
        scroll.setFixedWidth(self.fontMetrics().horizontalAdvance("Training or test") + 220)
        tables = (self.stimuli, self.keys, self.phases)
        for table in tables:
            table.setMaximumWidth(340)
        row(*((table, 1) for table in tables), None, on=self._names)
        actions = row(
            self.split_button,
            None,
            self.forget_button,
            self.reset_button,
            self.load_button,
            self.save_button,
        )
        left = column(Label("Columns", "heading"), scroll)
        right = column(self.question, self.caption, (self.preview, 3), (self._names, 2), actions)
        column(self.messages, (row(left, (right, 1)), 1), on=self, gap=theme.GAP)

    def refresh(self) -> None:
        session = self._session
        if session.busy and session.reading:
            return  # what is shown stays, so that the next cell can be typed meanwhile
        findings = session.reading.findings if session.reading else Findings(session.mapping)
        error = session.reading and session.reading.error
        problems = []
        asked = error if isinstance(error, Question) and error.answers else None
        self.question.show_question(asked)
        if error and not asked:
            text = f"{Path(error.source).name}: {error.problems[0]}".removeprefix(": ")
            problems.append(Problem("refused", without_flags(text)))
        problems += [
            Problem(n.code, without_flags(n.message), (), n.severity) for n in findings.notes
        ]
        if session.data:
            problems.append(Problem("left-out", findings.omissions(), (), "note"))
        if findings.from_study:
            problems.append(Problem("from-study", _FROM_STUDY, (), "note"))
        self.messages.show_problems(problems)
        faulty = [t for t in findings.tables if error and t.sheet.name == error.source]
        self._show_table(next(iter(faulty + findings.tables), None), len(findings.tables))
        given = findings.own
        self.stimuli.show_names({**findings.stimuli, **given.stimuli})
        keys = {**findings.keys, **given.keys}
        self.keys.show_names({key: "ignore" if at == 0 else at for key, at in keys.items()})
        self.phases.show_names({**findings.phases, **given.phases})
        self.save_button.setEnabled(bool(findings.tables))
        self.reset_button.setEnabled(given != DataMapping() and not findings.from_study)
        self.load_button.setEnabled(not findings.from_study)
        tables = (self.stimuli, self.keys, self.phases)
        for names in tables:
            names.set_editable(not findings.from_study)
        self._names.setVisible(not all(names.isHidden() for names in tables))

    def _show_table(self, table: Table | None, count: int) -> None:
        self._table, live = table, table is not None and bool(self._session.paths)
        self.columns.setEnabled(live)
        self.split_button.setEnabled(live)
        self.forget_button.setVisible(bool(live and table and table.saved))
        self.unused.setText(table.leftovers if table else "")
        if table is None:
            self.caption.setText("")
            self.columns.show_columns((), {}, {}, False)
            self.preview.set_table(None)
            return
        sheet, held = table.sheet, table.headers
        instead = {
            "participant": "(the file's name)",
            "phase": "(PsychoPy's loops)" if table.loops else "—",
            "feedback": "(in training only)",
            "answer": "(the sample's class)",
        } | dict.fromkeys(table.titled, f"({TITLES})")
        self.columns.show_columns(sheet.headers, held, instead, table.is_summary)
        kind = "summary" if table.is_summary else "trial log"
        known = f", a {kind} from {table.known.name}" if table.known.name else ""
        known = f', by your mapping "{table.known.name}"' if table.saved else known
        others = f" (1 of {count} files)" if count > 1 else ""
        source = f"{sheet.path.name} {sheet.tab}".rstrip()
        if (data := self._session.data) and data.findings.from_study:
            self.caption.setText(f"As read from {source}{known}{others}")
            self.preview.set_table(
                (data.scores if data.trials is None else data.trials).head(_PREVIEW_ROWS)
            )
            return
        self.caption.setText(f"First rows of {source}{known}{others}")
        roles = {header: ROLES[role].name for role, headers in held.items() for header in headers}
        # Unused columns come last, and say so, since a tip alone would be missed.
        unused = {sheet.headers[at]: why for at, why in table.unused.items()}
        asked = [header for header in self.question.columns if header in sheet.headers]
        order = list(
            dict.fromkeys([*asked, *roles, *sorted(sheet.headers, key=unused.__contains__)])
        )
        order = order[:_PREVIEW_COLUMNS]
        unused = {header: why for header, why in unused.items() if header not in asked}
        places = [sheet.headers.index(header) for header in order]
        cells = [[row[at] for at in places] for row in sheet.head[:_PREVIEW_ROWS]]
        tips = {header: f"Read as: {role}" for header, role in roles.items()}
        tips |= {f"{header} (not used)": f"Not used: {why}" for header, why in unused.items()}
        names = [f"{header} (not used)" if header in unused else header for header in order]
        self.preview.set_table(pd.DataFrame(cells, columns=names, dtype=object), tips=tips)

    def _answer(self, change: Change) -> None:
        self._session.set_mapping(self._session.mapping.changed(*change))

    def _split(self) -> None:
        if self._table and (chosen := ask_split(self, self._table)):
            self._name(DataMapping.with_split, *chosen)

    def _forget(self) -> None:
        if self._table:
            path, session = saved_path(self._table.known), self._session
            work = partial(path.unlink, missing_ok=True)
            self.workspace.runner.start(
                Lane.FILE, work, lambda _: session.set_mapping(session.mapping), owner=self
            )

    def _pick(self, role: str, headers: tuple[str, ...]) -> None:
        """A column has one role, so it leaves any other that it was given."""
        mapping = self._session.mapping
        for other, held in mapping.columns.items():
            mapping = mapping.with_column(other, *(h for h in held if h not in headers))
        self._session.set_mapping(mapping.with_column(role, *headers))

    def _name(
        self, change: Callable[[DataMapping, str, str], DataMapping], name: str, text: str
    ) -> None:
        try:
            self._session.set_mapping(change(self._session.mapping, name, text))
        except InputError as error:
            self.refresh()
            self.messages.show_message(str(error))

    def _save(self) -> None:
        reading = self._session.reading
        if reading and (path := ask_save_path(self, "Save mapping", "mapping.toml", _FILTER)):
            found, groups = reading.findings, self._session.mapping.groups

            def write() -> None:
                remember(replace(found.lasting, groups=groups), Path(path).stem)
                write_mapping(replace(found.mapping, groups=groups), path)

            save_file(self.workspace, write, path)

    def _load(self) -> None:
        if path := ask_open_path(self, "Use a saved mapping", _FILTER):
            work = partial(read_mapping, path)
            self.workspace.runner.start(Lane.FILE, work, self._session.set_mapping, owner=self)
