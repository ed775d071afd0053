"""Copy as Methods text."""

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from eps_core.equivalence.design.experiment import Experiment
from eps_core.equivalence.design.methods import methods_html, methods_text


def copy_methods(experiment: Experiment) -> None:
    """Word processors take the HTML, with real tables; everything else takes the plain text."""
    data = QMimeData()
    data.setText(methods_text(experiment))
    data.setHtml(f'<meta charset="utf-8">{methods_html(experiment)}')
    QGuiApplication.clipboard().setMimeData(data)
