"""Why a participant would choose as they do: the paper's Table 8, read out of the kernel."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from eps_core.base.problems import InputError
from eps_core.equivalence.engine.kernels import layout
from eps_core.equivalence.engine.kernels.layout import Array, Memory, Work
from eps_core.equivalence.engine.kernels.step import follow
from eps_core.equivalence.engine.probes import as_trials
from eps_core.equivalence.engine.rows import model_rows
from eps_core.equivalence.models.eps.derivation import sharpness
from eps_core.equivalence.models.parameters import ENHANCED
from eps_core.equivalence.replay.participant import Replay

DERIVATIONS = ("max-product", "by-category", "trellis", "random-walk")


class Option(NamedTuple):
    """One comparison."""

    name: str
    path: tuple[str, ...]  # the best; empty if there is none, and for the walk and Enhanced EPS
    cost: float  # −ln of `weight`, the min-sum value; infinite if out of reach
    weight: float  # the path's product, the probability of absorption, or W
    normalised: float
    h: float  # the equivalent weight (Equations 11 and 12); NaN if out of reach
    chance: float  # of being chosen, θ included


@dataclass(frozen=True, eq=False)
class Explanation:
    sample: str
    derivation: str  # or "enhanced"
    direct: bool  # every comparison has a link, so `chance` comes from those and θ plays no part
    options: tuple[Option, ...]
    between: int | None = None  # D, the fewest clips on the way; None if there is no route
    theta: float = 1.0  # θ′
    steps: float = math.nan  # of the random walk
    flow: Array | None = None  # (clips, clips): how often the walk is expected to take each link


def explain_trial(replay: Replay, t: int, derivation: str | None = None) -> Explanation:
    """Step t, a trial without feedback, as the participant met it: after its forgetting."""
    step = replay.script[t]
    return ask(replay, t + 1, step.sample, step.comparisons, derivation)


def ask(
    replay: Replay, t: int, sample: str, comparisons: Sequence[str], derivation: str | None = None
) -> Explanation:
    """A question at moment t, which takes no time. None is the participant's own derivation."""
    names = replay.script.clips.names
    if unknown := [name for name in (sample, *comparisons) if name not in names]:
        raise InputError(f"{unknown[0]} is not a stimulus of this experiment.")
    if sample in comparisons or not comparisons:
        raise InputError("Choose comparisons from another set than the sample's.")
    start, goals = names.index(sample), [names.index(name) for name in comparisons]
    memory, work = replay.memory_at(t)
    trials = as_trials([(start, *goals)])
    if replay.settings["name"] == ENHANCED:
        follow(memory, work, replay.models, trials, False)
        w, shares = work.matrices[[layout.SPREAD, layout.SHARES], start][:, goals].tolist()
        rows = zip(comparisons, w, shares, trials.chances[0].tolist(), strict=True)
        options = (
            Option(name, (), -math.log(weight) if weight else math.inf, weight, share, math.nan, p)
            for name, weight, share, p in rows
        )
        return Explanation(sample, "enhanced", False, tuple(options))

    derivation = derivation or str(replay.settings["derivation"])
    walks = derivation == "random-walk"

    def derive(method: str) -> Array:
        memory.state["indexed"], memory.state["explain"] = False, True
        follow(memory, work, model_rows({**replay.settings, "derivation": method}), trials, False)
        return work.clips[: len(names), 0].copy()

    # The walk overwrites its link probabilities, which are those of max-product.
    log_weights = derive("max-product" if walks else derivation)
    if trials.rows["lane"][0] < 0:
        guess = (
            Option(n, (), math.inf, 0, 1 / len(goals), math.nan, 1 / len(goals))
            for n in comparisons
        )
        return Explanation(sample, derivation, False, tuple(guess))
    log_p = _link_logs(memory, work)
    flow, paths = None, _best_paths(start, log_weights, log_p)
    if walks:
        log_weights, paths = derive(derivation), {}
        flow = np.exp(np.minimum(log_weights[:, None] + log_p, 300))
        flow[goals] = 0
    hops = int(trials.rows["hops"][0])
    model = replay.models.view(np.recarray)[0]
    columns = zip(
        goals, *_table(log_weights[goals], model), trials.chances[0].tolist(), strict=True
    )
    return Explanation(
        sample=sample,
        derivation=derivation,
        direct=hops == 0,
        options=tuple(
            Option(names[goal], tuple(names[clip] for clip in paths.get(goal, ())), *numbers)
            for goal, *numbers in columns
        ),
        between=max(1, hops - 1) if hops else 0,
        theta=float(sharpness.py_func(model, hops)) if hops else 1.0,  # type: ignore[attr-defined]
        steps=float(trials.rows["steps"][0]),
        flow=flow,
    )


def _link_logs(memory: Memory, work: Work) -> Array:
    links = memory.links[: memory.first_link[-1]]
    logs = np.full(memory.gain.shape, -np.inf)
    logs[links["source"], links["target"]] = work.cells[: len(links), 0]
    return logs


def _best_paths(start: int, best: Array, log_p: Array) -> dict[int, tuple[int, ...]]:
    """Follow, breadth first, the links that attain each clip's best product."""
    paths: dict[int, tuple[int, ...]] = {start: (start,)}
    queue = deque([start])
    while queue:
        clip = queue.popleft()
        for target in np.flatnonzero(
            (best[clip] + log_p[clip] >= best) & (best > -np.inf)
        ).tolist():
            if target not in paths:
                paths[target] = (*paths[clip], target)
                queue.append(target)
    return paths


def equivalent_h(costs: Array, softmax: bool, beta: float) -> Array:
    """Equations 11 and 12: direct weights that give the same probabilities, the least being 1."""
    reached = np.isfinite(costs)
    if not reached.any():
        return np.full(len(costs), np.nan)
    gaps = np.where(reached, costs[reached].max() - costs, np.nan)
    if not softmax:
        return np.asarray(np.exp(np.minimum(gaps, 700)))
    return 1 + gaps / beta if beta else np.full(len(costs), np.nan)


def _table(logs: Array, model: layout.Record) -> list[list[float]]:
    """Cost, weight, normalised probability and equivalent h."""
    shares = np.exp(logs - logs.max()) if logs.max() > -np.inf else np.ones(len(logs))
    h = equivalent_h(-logs, model.softmax, model.beta)
    return [column.tolist() for column in (0.0 - logs, np.exp(logs), shares / shares.sum(), h)]
