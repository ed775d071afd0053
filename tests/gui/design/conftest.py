import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from eps_core.equivalence.design.editing import empty_experiment
from eps_core.equivalence.stimuli import Relation
from eps_gui.design.tab import DesignTab

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


class User:
    """Works a Design tab with mouse and key events alone, and counts the clicks."""

    def __init__(self, tab):
        self.tab = tab
        self.clicks = 0

    @property
    def phases(self):
        return self.tab.builder.phases

    @property
    def trials(self):
        return {str(trial): count for trial, count in self.tab.builder.phase.trials.items()}

    def click(self, widget, point=None, modifier=PLAIN):
        QApplication.processEvents()
        assert widget.isVisible() and widget.isEnabled()
        self.clicks += 1
        QTest.mouseClick(widget, LEFT, modifier, point or widget.rect().center())

    def press(self, key, modifier=PLAIN):
        QTest.keyClick(QApplication.focusWidget(), key, modifier)
        QApplication.processEvents()

    def type(self, text):
        """Type wherever the focus is, which a key may move, and press Enter."""
        for character in text:
            self.press(character)
        self.press(Qt.Key.Key_Return)

    def fill(self, field, text):
        self.click(field)
        self.press(Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        self.press(Qt.Key.Key_Delete)
        self.type(text)

    def choose(self, choice, caption):
        self.click(choice)
        view = choice.view()
        row = choice.findText(caption)
        assert row >= 0
        QTest.keyClick(view, Qt.Key.Key_Home)
        for _ in range(row):
            QTest.keyClick(view, Qt.Key.Key_Down)
        QTest.keyClick(view, Qt.Key.Key_Return)
        self._return_to_window()

    def pick(self, menu, start):
        """Click the item of a button's menu whose text starts so."""
        menu.popup(QPoint(0, 0))
        action = next(action for action in menu.actions() if action.text().startswith(start))
        self.click(menu, menu.actionGeometry(action).center())
        self._return_to_window()

    def click_cell(self, view, row, column=0, modifier=PLAIN):
        index = view.model().index(row, column)
        QApplication.processEvents()
        view.scrollTo(index)
        self.click(view.viewport(), view.visualRect(index).center(), modifier)

    def select_phase(self, number):
        self.click_cell(self.tab.phase_list.view, number - 1)

    def drag(self, widget, start, end):
        QTest.mousePress(widget, LEFT, PLAIN, start)
        QTest.mouseMove(widget, (start + end) / 2)
        QTest.mouseMove(widget, end)
        QTest.mouseRelease(widget, LEFT, PLAIN, end)

    def draw(self, relation):
        QApplication.processEvents()
        diagram = self.tab.structure.diagram
        self.drag(diagram, *(diagram.places.boxes[s].center().toPoint() for s in relation))

    def click_in_diagram(self, name):
        QApplication.processEvents()
        places = self.tab.structure.diagram.places
        box = places.boxes.get(name)
        point = box.center() if box else places.lines[Relation.parse(name)].pointAt(0.3)
        self.click(self.tab.structure.diagram, point.toPoint())

    def _return_to_window(self):
        QApplication.processEvents()
        self.tab.window().activateWindow()
        QApplication.processEvents()


@pytest.fixture
def tab(workspace, qtbot):
    """The tab on its own, with an empty experiment and no live runs."""
    workspace.set_live(False)
    workspace.document.load(empty_experiment())
    made = DesignTab(workspace)
    made.finish_building()
    qtbot.addWidget(made)
    made.resize(1040, 600)
    with qtbot.waitActive(made):
        made.show()
        made.activateWindow()
    return made


@pytest.fixture
def user(tab):
    return User(tab)


@pytest.fixture
def window_user(window):
    return User(window.open_tab("design"))
