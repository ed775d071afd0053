"""Everything that happened to one participant, simulated or real, step by step."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from eps_core.base import limits
from eps_core.base.problems import InputError
from eps_core.equivalence.engine.buffers import new_trials
from eps_core.equivalence.engine.kernels import layout
from eps_core.equivalence.engine.kernels.layout import Array, Trials
from eps_core.equivalence.stimuli import Clips

# "silent" is a training trial without feedback.
Kind = Literal["feedback", "silent", "test", "delay", "pretrained"]
KINDS: dict[Kind, int] = {
    "feedback": layout.FEEDBACK,
    "silent": layout.SILENT,
    "test": layout.TEST,
    "delay": layout.DELAY,
    "pretrained": layout.PRETRAIN,
}
_KIND_NAMES = {code: kind for kind, code in KINDS.items()}
_STIMULUS = re.compile(r"([A-Z])([1-9]\d*)", re.ASCII)


class Step(NamedTuple):
    """A trial, a delay of `amount` trials, or a link of weight `amount` from sample to answer."""

    kind: Kind
    sample: str = ""
    comparisons: tuple[str, ...] = ()
    answer: str = ""
    choice: str = ""
    phase: int = 1
    cycle: int = 1
    block: int = 1
    trial: int = 1
    attempt: int = 1
    amount: float = 0.0

    @property
    def correct(self) -> bool:
        return self.choice == self.answer


@dataclass(frozen=True, eq=False)
class Script:
    """A sequence of Steps, held as the kernel's arrays."""

    clips: Clips
    trials: Trials  # with every choice given
    places: Array  # layout.PLACE, counting from 0
    phase_names: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, index: int) -> Step:
        row, names = self.trials.rows[index], self.clips.names
        kind = _KIND_NAMES[row["kind"]]
        _, phase, cycle, block, trial, attempt = (n + 1 for n in self.places[index].tolist())
        step = Step(kind, "", (), "", "", phase, cycle, block, trial, attempt)
        if kind == "delay":
            return step._replace(amount=float(row["amount"]))
        shown = self.trials.shown[index, : row["width"]].tolist()
        step = step._replace(sample=names[row["sample"]], answer=names[shown[0]])
        if kind == "pretrained":
            return step._replace(amount=float(row["amount"]))
        comparisons = tuple(names[clip] for clip in sorted(shown))
        return step._replace(comparisons=comparisons, choice=names[shown[row["choice"]]])

    @property
    def is_trial(self) -> Array:
        """False for delays and pretrained links."""
        return np.asarray(self.trials.rows["kind"] <= layout.TEST)

    @property
    def correct(self) -> Array:
        return np.asarray(self.is_trial & (self.trials.rows["choice"] == 0))

    def blocks(self) -> list["Block"]:
        """Each run of steps with the same phase, cycle and block."""
        if not len(self):
            return []
        keys = self.places[["phase", "cycle", "block"]]
        starts = [0, *(np.flatnonzero(keys[1:] != keys[:-1]) + 1).tolist()]
        scored = self.is_trial & (self.places["attempt"] == 0)
        counts = (
            np.add.reduceat(flags, starts, dtype=int) for flags in (scored, scored & self.correct)
        )
        ends = [*starts[1:], len(self)]
        return [
            Block(phase + 1, cycle + 1, block + 1, start, end, int(trials), int(correct))
            for (phase, cycle, block), start, end, trials, correct in zip(
                keys[starts].tolist(), starts, ends, *counts, strict=True
            )
        ]


class Block(NamedTuple):
    phase: int
    cycle: int
    block: int
    start: int  # steps, as a slice
    end: int
    trials: int  # first tries only
    correct: int

    @property
    def share(self) -> float:
        return self.correct / self.trials if self.trials else math.nan


def script_of(steps: Iterable[Step], phase_names: Sequence[str] = ()) -> Script:
    """A Script from steps whose stimuli are named like "A1"."""
    listed = list(steps)
    clips = _clips_of({n for s in listed for n in (s.sample, s.answer, *s.comparisons) if n})
    number = {name: clip for clip, name in enumerate(clips.names)}
    trials = new_trials(len(listed), max([1, *(len(step.comparisons) for step in listed)]))
    facts = []
    for index, step in enumerate(listed):
        shown = [] if step.kind == "delay" else [step.answer]
        if KINDS[step.kind] <= layout.TEST:
            shown += sorted(set(step.comparisons) - {step.answer})
            _check_trial(step, shown, index)
        trials.shown[index, : len(shown)] = [number[name] for name in shown]
        choice = shown.index(step.choice) if step.choice else 0
        facts.append((KINDS[step.kind], number.get(step.sample, 0), len(shown), choice))
    for name, values in zip(
        ("kind", "sample", "width", "choice"), zip(*facts, strict=True), strict=False
    ):
        trials.rows[name] = values
    trials.rows["amount"] = [step.amount for step in listed]
    trials.rows["luck"], trials.rows["steps"] = -1, math.nan
    places = [
        (0, s.phase - 1, s.cycle - 1, s.block - 1, s.trial - 1, s.attempt - 1) for s in listed
    ]
    return Script(clips, trials, np.array(places, layout.PLACE), tuple(phase_names))


def _check_trial(step: Step, shown: list[str], index: int) -> None:
    if step.answer not in step.comparisons or step.choice not in shown:
        raise InputError(f"Trial {index + 1}: its answer and choice must be among its comparisons.")
    if step.sample in shown:
        raise InputError(f"Trial {index + 1}: the model has no account of identity matching.")


def _clips_of(names: set[str]) -> Clips:
    sets, classes = set(), 2
    for name in names:
        if not (match := _STIMULUS.fullmatch(name)):
            raise InputError(f'"{name}" is not a stimulus. Give it a set and a class, as in A1.')
        sets.add(match[1])
        classes = max(classes, int(match[2]))
    if classes > limits.CLASSES or len(sets) * classes > limits.STIMULI:
        raise InputError(
            f"{len(sets)} sets of {classes} classes are over the limit of {limits.CLASSES} "
            f"classes or {limits.STIMULI} stimuli."
        )
    return Clips(tuple(sorted(sets)) or ("A",), classes)
