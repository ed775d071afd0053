"""Designs with many classes, timed in turn with version 1.0.0, which comes from git."""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
from itertools import pairwise, permutations
from pathlib import Path

from benchmarks.harness import Figure, report

_RELEASED = "e9b8113"
_ROOT = Path(__file__).parents[1]
_TIMER = """
import sys, time, eps_core
import scipy.special  # intervals load it once, and the one participant below has none
experiment = eps_core.load(sys.argv[1])
experiment.change(participants=1).run(jobs=1)
start = time.process_time()
experiment.run(jobs=1)
print(time.process_time() - start)
"""


def _series(sets: str, classes: int, participants: int, derivation: str) -> str:
    """A linear series with three comparisons, in which every pair is tested once."""
    phases = [("train", f"{a}{b} = {2 * classes}") for a, b in pairwise(sets)]
    phases.append(("test", ", ".join(f"{a}{b} = {classes}" for a, b in permutations(sets, 2))))
    return (
        f"participants = {participants}\nstimuli = {{ classes = {classes}, comparisons = 3 }}\n"
        f'model = {{ k1 = 10, k2 = 9, gamma = 0, derivation = "{derivation}" }}\n'
        + "".join(f'[[phase]]\ntype = "{kind}"\ntrials = {{ {some} }}\n' for kind, some in phases)
    )


_DESIGNS = {
    "30 × 7, random walk, 1 participant": _series("ABCDEFG", 30, 1, "random-walk"),
    "12 × 5, max-product, 2,000 participants": _series("ABCDE", 12, 2000, "max-product"),
    "12 × 5 standard design, 2,000 participants": (
        "participants = 2000\ntemplate = { classes = 12, members = 5 }\n"
    ),
}


def _seconds(source: Path, design: Path) -> float:
    command, env = [sys.executable, "-c", _TIMER, design], {**os.environ, "PYTHONPATH": str(source)}
    return float(subprocess.run(command, cwd=source, env=env, capture_output=True).stdout)


def measure() -> list[Figure]:
    archive = subprocess.check_output(["git", "archive", _RELEASED], cwd=_ROOT)
    figures = []
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        released, design = Path(folder, "released"), Path(folder, "design.toml")
        tar.extractall(released)
        for name, text in _DESIGNS.items():
            design.write_text(text, encoding="utf-8")
            turns = [[_seconds(source, design) for source in (released, _ROOT)] for _ in range(3)]
            then, now = map(min, zip(*turns, strict=True))
            figures.append(Figure(name, now, "s", note=f"{now / then:.0%} of 1.0.0's {then:.3g} s"))
    return figures


if __name__ == "__main__":
    report(measure())
