"""The command line's start, its refusals, and what files add to a run."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.harness import Figure, median_seconds, report
from eps_core import kinds
from eps_core.base import limits
from eps_core.base.jobs import finish
from eps_core.export.folder import Options, write_results
from eps_core.files.experiment.examples import load_example

_PHASE = '[[phase]]\ntype = "train"\ntrials = { AB = 30 }\n'
_CONDITIONING = 'kind = "conditioning"\n[[group]]\nphases = ["%dA+"]'
OVER_A_LIMIT = (
    "#" * (limits.EXPERIMENT_BYTES + 1),
    _PHASE * (limits.PHASES + 1),
    _PHASE * (limits.EXPERIMENT_BYTES // len(_PHASE)),
    _PHASE.replace("30", str(10**12)),
    f"participants = {10**12}\n{_PHASE}",
    f"[stimuli]\nclasses = {10**12}\n{_PHASE}",
    "[stimuli]\nclasses = 50\n" + "".join(_PHASE.replace("B", letter) for letter in "BCDEFGHI"),
    _CONDITIONING % 10**8,
)


def measure() -> list[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder, refusals = Path(name), []
        for text in OVER_A_LIMIT:
            (folder / "a.toml").write_text(text)
            refusals.append(_eps("check", str(folder / "a.toml"), status=2))
        results = finish(kinds.simulate(load_example("fig2c")))
        options = Options(formats=())
        saving = median_seconds(
            lambda: finish(write_results(results, folder / "out", options)),
            repeats=51,
            clock=time.thread_time,
        )
    return [
        Figure("eps --help", median_seconds(lambda: _eps("--help")), "s", 0.3),
        Figure("Slowest refusal of a limit", max(s for s, _ in refusals), "s", 2),
        Figure("Most memory for a refusal", max(mb for _, mb in refusals), "MB", 500),
        Figure(
            "Tables and CSV files of fig2c", saving * 1000, "ms", note="CPU, 1,000 participants"
        ),
    ]


def _eps(*words: str, status: int = 0) -> tuple[float, float]:
    """Seconds and peak megabytes (on Linux) of one command."""
    start, quiet = time.perf_counter(), subprocess.DEVNULL
    command = [sys.executable, "-m", "eps_core.cli", *words]
    process = subprocess.Popen(command, stdout=quiet, stderr=quiet)
    _, code, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(code)
    if process.returncode != status:
        raise RuntimeError(f"eps {' '.join(words)} ended with status {process.returncode}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


if __name__ == "__main__":
    report(measure())
