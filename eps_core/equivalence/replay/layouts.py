"""Where clips lie, in a unit square, and how links curve between them."""

import numpy as np

from eps_core.base.arrays import Array
from eps_core.equivalence.replay.network import Network
from eps_core.equivalence.stimuli import Clips

_GRAVITY = 0.017  # a pull among all clips, so that islands do not drift away
_CHAINS = 0.15  # the pull between clips that are related only through others
_ITERATIONS = 60
_PUSHES = 14
_PARTING = 0.12  # turns a link's ends to its left, as a share of its length
_CLEARANCE = 1.55  # radii from a clip's centre to a link that passes it


def column_layout(clips: Clips) -> Array:
    """Sets are columns and classes are rows."""
    column, row = np.divmod(np.arange(len(clips)), clips.classes)
    return np.column_stack([(column + 0.5) / len(clips.sets), (row + 0.5) / clips.classes])


def within_sets(network: Network) -> Array:
    """Each link's probability among the source's links to the same set."""
    size = len(network.clips)
    by_set = network.p.reshape(size, -1, network.clips.classes)
    return np.asarray(by_set / np.maximum(by_set.sum(2, keepdims=True), 1e-300)).reshape(size, size)


def force_layout(network: Network) -> Array:
    """Links pull as far as they are preferred above chance, so classes gather as they form.

    It depends on the network alone, so a moment looks the same however it was reached.
    """
    import networkx as nx

    clips, size = network.clips, len(network.clips)
    rivals = (~np.isnan(network.weights)).reshape(size, -1, clips.classes).sum(2)
    chance = 1 / np.maximum(rivals, 2).repeat(clips.classes, axis=1)
    pull = np.clip((within_sets(network) - chance) / (1 - chance), 0, 1)
    direct = pull = np.maximum(pull, pull.T)
    for via in range(size):  # along chains too, or a linear series would stay a line
        pull = np.maximum(pull, pull[:, via, None] * pull[via])
    weights = direct + _CHAINS * pull + _GRAVITY
    np.fill_diagonal(weights, 0)
    # A clip starts among its set, and nearer its class the more it has learned. That keeps each
    # class in one part of the picture all through a replay.
    by_class = np.arange(size).reshape(clips.classes, -1).T.ravel()
    learned = direct.max(1, keepdims=True)
    start = (1 - learned) * _ring(np.arange(size)) + learned * _ring(by_class)
    graph = nx.from_numpy_array(weights)
    found = nx.spring_layout(
        graph,
        k=0.1,
        pos=dict(enumerate(start)),
        iterations=_ITERATIONS,
        seed=0,
    )
    graph.clear()  # it is large, and refers to itself
    points = np.array([found[clip] for clip in range(size)])
    return np.asarray(
        0.07 + 0.86 * (points - points.min(0)) / np.maximum(np.ptp(points, axis=0), 1e-9)
    )


def _ring(places: Array) -> Array:
    angles = 2 * np.pi * places / len(places)
    return np.column_stack([-np.cos(angles) / 2, -np.sin(angles) / 2])


def spread_out(points: Array, distance: float, low: Array, high: Array) -> Array:
    """Push apart the points that are nearer than `distance`, within two corners."""
    a, b = np.nonzero(np.hypot(*(axis[:, None] - axis for axis in points.T)) < 2 * distance)
    a, b = a[a != b], b[a != b]
    for _ in range(_PUSHES):
        offsets = points[a] - points[b]
        lengths = np.maximum(np.hypot(*offsets.T), 1e-6)
        overlap = np.maximum(distance - lengths, 0)
        if overlap.max(initial=0) < 0.5:
            break
        pushes = [np.bincount(a, axis * overlap / lengths, len(points)) for axis in offsets.T]
        points = np.clip(points + 0.4 * np.column_stack(pushes), low, high)
    return points


def link_curves(
    starts: Array, ends: Array, obstacles: Array, radius: float, headroom: float
) -> Array:
    """Quadratic curves (links, 3, 2) from rim to rim: start, control point and end.

    Each bows to its left, which parts it from its reverse, and as far as it must to clear the
    clips on its way, which also parts it from the shorter links between those. `headroom` is
    about how far that may be.
    """
    lengths = np.maximum(np.hypot(*(ends - starts).T), 1e-6)[:, None]
    along = (ends - starts) / lengths
    left = np.column_stack([along[:, 1], -along[:, 0]])
    x = along @ obstacles.T - (along * starts).sum(1, keepdims=True)
    y = left @ obstacles.T - (left * starts).sum(1, keepdims=True)
    bends = radius * _bends(x / radius, y / radius, lengths / radius, headroom / radius)
    controls = (starts + ends) / 2 + 2 * bends[:, None] * left

    def rim(centres: Array, reach: float) -> Array:
        aim = controls - centres + _PARTING * lengths * left  # the two directions leave apart
        return np.asarray(centres + reach * aim / np.maximum(np.hypot(*aim.T), 1e-6)[:, None])

    return np.stack([rim(starts, radius), controls, rim(ends, radius + 1.5)], axis=1)


def point_on(curves: Array, share: float) -> Array:
    weights = np.array([(1 - share) ** 2, 2 * share * (1 - share), share**2])
    return np.asarray(weights @ curves)


def _bends(x: Array, y: Array, lengths: Array, headroom: float) -> Array:
    """How far each curve's middle lies from the straight line. All lengths are in radii.

    x and y are (links, clips): where each clip lies along each link, and to its left.
    """
    between = (x > 1) & (x < lengths - 1)
    skipped = (between & (np.abs(y) < 0.5)).sum(1)
    # The more clips a link skips, the higher its arch, so that arches nest.
    rise = np.clip((headroom - _CLEARANCE) / max(1, skipped.max(initial=0) - 1), 0.3, 1.1)
    lowest = np.where(skipped, _CLEARANCE + rise * (skipped - 1), 0.35)
    most = 2 * max(headroom, 1.0)
    link, clip = np.nonzero(between & (y > -_CLEARANCE) & (y < lowest[:, None] + most + 3))
    length, left, share = lengths[link, 0], y[link, clip], x[link, clip] / lengths[link, 0]
    arch, slope = 4 * share * (1 - share), 4 * (1 - 2 * share) / length
    bends, best = lowest.copy(), np.full(len(x), -1.0)
    for detour in np.arange(0, most, 0.4):
        bend = lowest[link] + detour
        rim = np.sin(np.arctan(4 * bend / length + 2 * _PARTING))
        height = bend - rim / 2
        gaps = np.full(len(x), np.inf)
        np.minimum.at(gaps, link, np.abs(left - rim - height * arch) / np.hypot(1, height * slope))
        better = (gaps > best) & (best < _CLEARANCE)
        bends[better], best[better] = lowest[better] + detour, gaps[better]
        if (best >= _CLEARANCE).all():
            break
    return np.asarray(bends)
