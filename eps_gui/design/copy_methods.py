"""Copy as Methods text."""

from PySide6.QtCore import QStringListModel
from PySide6.QtGui import QGuiApplication

from eps_core.equivalence.design.experiment import Experiment
from eps_core.equivalence.design.methods import methods_html, methods_text
from eps_core.files.experiment.populations import in_methods


def copy_methods(experiment: Experiment) -> None:
    """Word processors take the HTML, with real tables; everything else takes the plain text."""
    # Qt must make it: a QMimeData from Python crashes if the clipboard frees it after Python ends.
    maker = QStringListModel([""])
    data = maker.mimeData([maker.index(0)])
    data.clear()
    who = in_methods(experiment)
    data.setText(methods_text(experiment, who))
    data.setHtml(f'<meta charset="utf-8">{methods_html(experiment, who)}')
    QGuiApplication.clipboard().setMimeData(data)
