"""Which links a frame shows, how strongly, and which of them it lights."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from eps_core.equivalence.engine.kernels.layout import Array
from eps_core.equivalence.replay.frame import Frame, Viewing
from eps_core.equivalence.replay.layouts import within_sets
from eps_core.equivalence.replay.narration import figure, signed
from eps_core.equivalence.replay.network import Network
from eps_core.figures.network.scene import DASHED, DOTTED, Dashes, Inks

MOST_LINKS = 1200  # more could be neither told apart nor drawn in time
_MOST_FLOWS = 120
_LEAST_FLOW = 0.05  # times in a walk


class Scale(NamedTuple):
    """What widths and shades stand for."""

    symbol: str
    name: str
    values: Array  # NaN where there is no link
    low: float
    high: float

    def value_at(self, share: float) -> float:
        return self.low + share * (self.high - self.low)

    @property
    def shares(self) -> Array:
        return np.asarray(np.clip((self.values - self.low) / (self.high - self.low), 0, 1))


class Lit(NamedTuple):
    source: int
    target: int
    colour: str
    width: float | None = None  # None: the link's own
    label: str = ""
    alpha: float = 1.0


def scale_of(frame: Frame, view: Viewing) -> Scale:
    network = frame.network
    if frame.enhanced:
        w = np.where(np.eye(len(network.clips), dtype=bool), np.nan, network.h)
        top = float(np.nanmax(w, initial=0.0)) or 1.0
        return Scale("W", "enhanced weight", network.h, 0.0, top)
    if view.measure == "p":
        return Scale("p", "probability", np.where(np.isnan(network.h), np.nan, network.p), 0.0, 1.0)
    return Scale("h", "strength", network.h, *frame.h_range)


def shown_links(frame: Frame, view: Viewing, shares: Array) -> tuple[Array, int]:
    """(source, target) pairs, the weakest first, and how many links there are in all."""
    met = frame.network.met
    exists = ~np.isnan(shares) & ~np.eye(len(met), dtype=bool) & met & met[:, None]
    pairs = np.argwhere(exists & (shares >= view.threshold))
    order = np.argsort(shares[pairs[:, 0], pairs[:, 1]], kind="stable")
    return pairs[order[-MOST_LINKS:]], int(exists.sum())


def dashes_of(frame: Frame, source: int, target: int) -> Dashes:
    if frame.network.trained[source, target]:
        return ()
    return DOTTED if _is_derived(frame, source, target) else DASHED


def path_colours(frame: Frame, inks: Inks) -> dict[str, str]:
    """The colour of each comparison that has a path. The likeliest takes the first."""
    options = frame.explanation.options if frame.explanation else ()
    ranked = sorted((option for option in options if option.path), key=lambda option: option.cost)
    return {
        option.name: inks.paths[min(rank, len(inks.paths) - 1)]
        for rank, option in enumerate(ranked)
    }


def lit_links(frame: Frame, inks: Inks) -> list[Lit]:
    """The links that matter on this trial, back to front."""
    if not frame.sample:
        return []
    number, explanation = frame.network.clips.names.index, frame.explanation
    if explanation and explanation.flow is not None:
        return _flows(explanation.flow, inks.paths[0])
    if explanation and explanation.derivation != "enhanced":
        paths = {option.name: option.path for option in explanation.options}
        # Wider paths lie behind, so that a stretch they share shows each of them.
        return [
            Lit(number(a), number(b), colour, (7.0, 3.6, 1.8)[min(rank, 2)])
            for rank, (name, colour) in enumerate(path_colours(frame, inks).items())
            for a, b in pairwise(paths[name])
        ]
    lit = {(frame.sample, name): (inks.comparison, "") for name in frame.chances or [frame.answer]}
    for change in frame.changes:
        if change.amount:
            colour = inks.grown if change.amount > 0 else inks.weakened
            lit[change.source, change.target] = (colour, signed(change.amount))
    return [
        Lit(number(a), number(b), colour, None, label) for (a, b), (colour, label) in lit.items()
    ]


def relation_strengths(network: Network) -> dict[str, tuple[float, float]]:
    """For each relation with links: their mean weight within a class, and between classes."""
    sets, classes = network.clips.sets, network.clips.classes
    blocks = network.h.reshape(len(sets), classes, len(sets), classes).swapaxes(1, 2)
    same = np.eye(classes, dtype=bool)

    def mean(values: Array) -> float:
        return float(np.nanmean(values)) if np.isfinite(values).any() else np.nan

    return {
        sets[a] + sets[b]: (mean(blocks[a, b][same]), mean(blocks[a, b][~same]))
        for a, b in np.argwhere(np.isfinite(blocks).any(axis=(2, 3)))
        if a != b
    }


def describe_link(frame: Frame, source: int, target: int) -> str:
    network = frame.network
    a, b = network.clips.names[source], network.clips.names[target]
    h = float(network.h[source, target])
    if np.isnan(h):
        return f"{a}→{b}: no link"
    kind = "trained link" if network.trained[source, target] else "symmetry link"
    if _is_derived(frame, source, target):
        kind = "made by enhancement"
    lines = [f"{a}→{b}: {kind}"]
    if frame.enhanced:
        lines.append(f"Enhanced weight W = {h:.3g}")
    else:
        lines.append(f"Strength h = {figure(h)}")
        lines.append(f"Probability p = {network.p[source, target]:.3f}")
    if (within := within_sets(network)[source, target]) > network.p[source, target] + 1e-4:
        lines.append(f"Counting only set {b[0]}, p = {within:.3f}")
    if frame.explanation and frame.explanation.flow is not None:
        lines.append(f"The walk takes it {figure(frame.explanation.flow[source, target])} times")
    return "\n".join(lines)


def _is_derived(frame: Frame, source: int, target: int) -> bool:
    if frame.derived is not None:
        return bool(frame.derived[source, target])
    return bool(np.isnan(frame.network.h[source, target]))


def _flows(flow: Array, colour: str) -> list[Lit]:
    top, lit = float(flow.max()), []
    for cell in np.argsort(flow, axis=None, kind="stable")[-_MOST_FLOWS:].tolist():
        if (times := float(flow.flat[cell])) > _LEAST_FLOW * min(top, 1.0):
            a, b = divmod(cell, len(flow))
            share = times / top
            lit.append(Lit(a, b, colour, 0.8 + 7 * share, alpha=min(1.0, 0.4 + 3 * share)))
    return lit
