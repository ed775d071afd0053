"""Problems and notes, shown beside what they are about."""

from collections.abc import Iterable

from PySide6.QtCore import Qt

from eps_core.base.problems import Problem, Severity
from eps_gui.theme import set_role
from eps_gui.widgets.labels import Label

SIGNS = {"error": "✖", "warning": "⚠", "note": "ℹ"}


def worst_first(problems: Iterable[Problem]) -> list[Problem]:
    return sorted(problems, key=lambda problem: list(SIGNS).index(problem.severity))


class MessageLine(Label):
    """It wraps, and takes no room while it has nothing to say."""

    def __init__(self, most: int = 3) -> None:
        super().__init__(wrap=True)
        self.problems: list[Problem] = []
        self._most = most
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.hide()

    def show_problems(self, problems: Iterable[Problem]) -> None:
        ordered = worst_first(problems)
        if ordered == self.problems:
            return
        self.problems = ordered
        lines = list(dict.fromkeys(f"{SIGNS[p.severity]} {p.message}" for p in ordered))
        if len(lines) > self._most:
            lines[self._most :] = [f"and {len(lines) - self._most} more"]
        self.setText("\n".join(lines))
        if ordered:
            set_role(self, ordered[0].severity)
        self.setVisible(bool(ordered))

    def show_message(self, text: str, severity: Severity = "error") -> None:
        self.show_problems([Problem("message", text, (), severity)] if text else [])

    def clear(self) -> None:
        self.show_problems([])
