import subprocess
import sys

SCRIPT = """
from PySide6.QtWidgets import QApplication
from eps_core.equivalence.design.methods import methods_text
from eps_core.equivalence.design.templates import new_experiment
from eps_gui.design.copy_methods import copy_methods

application = QApplication(["test", "-platform", "offscreen"])
for _ in range(2):
    copy_methods(new_experiment())
data = application.clipboard().mimeData()
assert data.formats() == ["text/plain", "text/html"]
assert data.text() == methods_text(new_experiment())
assert "<table" in data.html()
"""


def test_the_program_ends_cleanly_with_the_methods_on_the_clipboard():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, timeout=120)
    assert done.returncode == 0, done.stderr
