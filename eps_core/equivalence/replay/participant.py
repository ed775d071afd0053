"""One participant's experiment, step by step: the network at any moment, and what changed it."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from eps_core.base import compiled
from eps_core.base.parameter import Range, Value
from eps_core.base.problems import InputError, refuse_errors
from eps_core.equivalence.design.experiment import Experiment, Group
from eps_core.equivalence.design.validation import check
from eps_core.equivalence.engine.buffers import new_memory, new_work
from eps_core.equivalence.engine.chunks import Cohort
from eps_core.equivalence.engine.kernels import layout
from eps_core.equivalence.engine.kernels.layout import Array, Memory, Trials, Work
from eps_core.equivalence.engine.kernels.step import follow
from eps_core.equivalence.engine.rows import model_rows
from eps_core.equivalence.engine.script import Script, Step
from eps_core.equivalence.engine.trial_log import record
from eps_core.equivalence.models.parameters import ENHANCED, with_defaults
from eps_core.equivalence.replay.network import Network, enhanced_matrix, transition_matrix

MOST_STEPS = 2_000_000


class LinkChange(NamedTuple):
    """A link that a trial's feedback changed: before + amount = after."""

    source: str
    target: str
    before: float  # after this trial's forgetting
    symbol: str  # K1 to K4; in Enhanced EPS, 1 or K
    amount: float

    @property
    def after(self) -> float:
        return self.before + self.amount


@dataclass(frozen=True, eq=False)
class Replay:
    """Moment t lies after t steps, so step t leads from moment t to t + 1. Safe on any thread."""

    script: Script  # with the chances of each comparison filled in
    settings: Mapping[str, Value]  # this participant's own: no ranges

    @cached_property
    def models(self) -> Array:
        return model_rows(self.settings)

    def chances(self, t: int) -> dict[str, float]:
        """The probability of each comparison of step t, in class order."""
        trials, names = self.script.trials, self.script.clips.names
        width = trials.rows["width"][t] if trials.rows["kind"][t] <= layout.TEST else 0
        pairs = zip(trials.shown[t, :width].tolist(), trials.chances[t].tolist(), strict=False)
        return {names[clip]: chance for clip, chance in sorted(pairs)}

    def memory_at(self, t: int) -> tuple[Memory, Work]:
        """The kernel's state at moment t."""
        given, clips = self.script.trials, self.script.clips
        rows = given.rows[:t].copy()
        # Trials without feedback only let time pass, so nothing need be derived to get here.
        passing = np.isin(rows["kind"], (layout.SILENT, layout.TEST))
        rows["kind"][passing] = layout.DELAY
        rows["amount"][passing] = self.settings["name"] != ENHANCED
        memory, work = new_memory(clips), new_work(clips)
        trials = Trials(rows, given.shown[:t], np.empty_like(given.chances[:t]))
        follow(memory, work, self.models, trials, True)
        return memory, work

    def network(self, t: int) -> Network:
        memory, _ = self.memory_at(t)
        h = self.models["rest"][0] + memory.gain * memory.state["scale"][0]
        h[~memory.linked] = np.nan
        rows, shown = self.script.trials.rows[:t], self.script.trials.shown[:t]
        used = (np.arange(shown.shape[1]) < rows["width"][:, None]) & (
            rows["kind"][:, None] != layout.DELAY
        )
        samples = np.broadcast_to(rows["sample"][:, None], shown.shape)
        met = np.asarray(memory.linked.any(axis=0))
        met[samples[used]] = met[shown[used]] = True
        trained = np.zeros_like(memory.linked)
        taught = used & (rows["kind"][:, None] == layout.FEEDBACK)
        trained[samples[taught], shown[taught]] = True
        given = rows["kind"] == layout.PRETRAIN
        trained[rows["sample"][given]] |= memory.set_of == memory.set_of[shown[given, :1]]
        p = transition_matrix(h[None], self.models)[0]
        return Network(self.script.clips, h, p, trained, met)

    def enhanced(self, t: int) -> Network:
        """Enhanced EPS's network as a test at moment t would find it: W, in both `h` and `p`."""
        network = self.network(t)
        w = enhanced_matrix(network.clips, network.h[None], self.models)[0]
        return replace(network, h=np.where(w > 0, w, np.nan), p=w)

    def changes(self, t: int) -> list[LinkChange]:
        """What step t's feedback did, each trained link followed by its symmetry link."""
        step, model = self.script[t], self.models[0]
        if step.kind != "feedback":
            return []
        if step.correct or model["punish"]:
            sign, targets, keys = 1 if step.correct else -1, [step.choice], ("k1", "k2")
        else:
            sign, keys = 1, ("k3", "k4")
            targets = [name for name in step.comparisons if name != step.choice]
        symbols = ("1", "K") if model["enhanced"] else (keys[0].upper(), keys[1].upper())
        h, number = self.network(t + 1).h, self.script.clips.names.index
        changes = []
        for target in targets:
            links = ((step.sample, target), (target, step.sample))
            for (a, b), key, symbol in zip(links, keys, symbols, strict=True):
                amount = sign * float(model[key])
                changes.append(
                    LinkChange(a, b, float(h[number(a), number(b)]) - amount, symbol, amount)
                )
        return changes


def needs_compiling() -> bool:
    return compiled.needs_compiling(follow)


def replay(experiment: Experiment, participant: int, group: int = 0) -> Replay:
    """The very participant (from 1) of a run, simulated alone."""
    refuse_errors(check(experiment))
    if not 1 <= participant <= experiment.participants:
        raise InputError(f"There is no participant {participant} of {experiment.participants:,}.")
    cohort, who = Cohort.of(experiment, group), range(participant - 1, participant)
    script, total = record(cohort, who, 5000)
    if total > len(script):
        if total > MOST_STEPS:
            raise InputError(
                f"This participant took {total:,} trials. The limit for a replay is {MOST_STEPS:,}."
            )
        script, _ = record(cohort, who, total)
    drawn = {key: float(values[0]) for key, values in cohort.drawn(who).items()}
    return Replay(script, {**experiment.settings(group), **drawn})


def replay_script(script: Script, settings: Mapping[str, Value]) -> Replay:
    """The model, driven by a real person's trials and choices. A range counts as its middle."""
    own = {
        key: (value.low + value.high) / 2 if isinstance(value, Range) else value
        for key, value in with_defaults(settings).items()
    }
    given, clips = script.trials, script.clips
    trials = Trials(given.rows.copy(), given.shown, np.zeros_like(given.chances))
    follow(new_memory(clips), new_work(clips), model_rows(own), trials, True)
    return Replay(replace(script, trials=trials), own)


def preview_block(experiment: Experiment, group: int | None, phase: int) -> list[Step]:
    """One block of a phase (from 0) as a participant might meet it, positions shuffled too."""
    alone = replace(
        experiment.phases_of(group)[phase],
        rule="blocks",
        blocks=1,
        correction=0,
        on_fail="continue",
    )
    sketch = replace(experiment, phases=(alone,), groups=(Group(),), model={}, participants=1)
    script, shuffler = replay(sketch, 1).script, random.Random(experiment.seed)
    steps = (script[t] for t in range(len(script)))
    return [
        step._replace(
            comparisons=tuple(shuffler.sample(step.comparisons, len(step.comparisons))),
            choice="",
            phase=phase + 1,
        )
        for step in steps
    ]
