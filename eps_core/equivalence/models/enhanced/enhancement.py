"""Enhanced EPS: W = (1 − α)·T·(I − αT²)⁻¹, the fixed point of W ← αTWT + (1 − α)T."""

import math

from eps_core.base.arrays import Array, Record
from eps_core.base.compiled import as_int, inlined, kernel, short_loops
from eps_core.equivalence.models.eps.arithmetic import inverse, plus, times, zero
from eps_core.equivalence.models.eps.links import NO_ROUTE, UNKNOWN, Links, fill, find_hops

DIRECTED, SYMMETRIC = range(2)  # as in the parameter table
SPREAD, SHARES = 2, 3  # of the four matrices: W, and its rows normalised over each set
_SAFE_TOTAL = 1e-250


@inlined
def _held(value: float, logs: bool) -> float:
    return math.log(value) if logs else value


@kernel
def _add_row(to: Array, row: int, factor: float, source: Array, other: int, logs: bool) -> None:
    """to[row] += factor × source[other]."""
    if logs:
        for column in range(len(to)):
            to[row, column] = plus(to[row, column], factor + source[other, column], logs)
    else:
        for column in range(len(to)):
            to[row, column] += factor * source[other, column]


@kernel
def _multiply(product: Array, factor: float, left: Array, right: Array, logs: bool) -> None:
    """product = factor × left × right."""
    short_loops()
    fill(product, zero(logs))
    for row in range(len(left)):
        for middle in range(len(left)):
            if left[row, middle] != zero(logs):
                _add_row(product, row, times(factor, left[row, middle], logs), right, middle, logs)


@kernel
def _softmax_rows(links: Links, beta: float, p: Array, logs: bool) -> None:
    """P: each clip's links, with one to itself as strong as its strongest, if that is positive."""
    short_loops()
    sharpness = beta * links.state[0].scale
    fill(p, zero(logs))
    for clip in range(len(p)):
        first, end = links.first_link[clip], links.first_link[clip + 1]
        top = -math.inf
        for link in range(first, end):
            top = max(top, links.gain[clip, links.ends[link].target])
        total = 1.0 if top > 0 else 0.0
        for link in range(first, end):
            target = links.ends[link].target
            power = (links.gain[clip, target] - top) * sharpness
            weight = math.exp(power)
            p[clip, target] = power if logs else weight
            total += weight
        share = inverse(_held(total, logs), logs)
        for link in range(first, end):
            target = links.ends[link].target
            p[clip, target] = times(p[clip, target], share, logs)
        if top > 0:
            p[clip, clip] = share


@kernel
def _solve(links: Links, matrices: Array, model: Record, logs: bool) -> None:
    """Solve (I − αT²)·W = (1 − α)·T without subtracting: each row leaks 1 − α, as in the walk."""
    short_loops()
    t, system, w, scratch = matrices[0], matrices[1], matrices[SPREAD], matrices[SHARES]
    clips, nothing = len(t), zero(logs)
    symmetric = model.enhancement == SYMMETRIC
    _softmax_rows(links, model.beta, w if symmetric else t, logs)
    if symmetric:  # T_ij = Σ_k P_ik·P_jk / Σ_v P_vk
        for k in range(clips):
            total = nothing
            for v in range(clips):
                total = plus(total, w[v, k], logs)
            for j in range(clips):
                scratch[k, j] = times(w[j, k], inverse(total, logs), logs)
        _multiply(t, _held(1.0, logs), w, scratch, logs)
    _multiply(system, _held(model.alpha, logs), t, t, logs)
    rest, leak = _held(1.0 - model.alpha, logs), scratch[0]
    for row in range(clips):
        leak[row] = rest
        for column in range(clips):
            w[row, column] = times(rest, t[row, column], logs)
    for pivot in range(clips):
        leaving = leak[pivot]
        for column in range(clips):
            if column <= pivot:
                system[pivot, column] = nothing
            leaving = plus(leaving, system[pivot, column], logs)
        stays = inverse(leaving, logs)
        leak[pivot] = times(leak[pivot], stays, logs)
        for column in range(clips):
            system[pivot, column] = times(system[pivot, column], stays, logs)
            w[pivot, column] = times(w[pivot, column], stays, logs)
        for row in range(clips):
            via = system[row, pivot]
            if via != nothing:
                leak[row] = plus(leak[row], times(via, leak[pivot], logs), logs)
                _add_row(system, row, via, system, pivot, logs)
                _add_row(w, row, via, w, pivot, logs)


@kernel
def enhance(links: Links, matrices: Array, model: Record) -> None:
    """Fill SPREAD with W, and SHARES with its rows normalised over each set."""
    short_loops()
    state, w, shares = links.state[0], matrices[SPREAD], matrices[SHARES]
    clips, classes = len(w), state.classes
    for attempt in range(2):
        logs, accurate = attempt == 1, True
        _solve(links, matrices, model, logs)
        for clip in range(clips):
            for first in range(0, clips, classes):
                total = zero(logs)
                for other in range(first, first + classes):
                    total = plus(total, w[clip, other], logs)
                doubtful = not logs and total < _SAFE_TOTAL
                if doubtful and links.hops[clip, clip] == UNKNOWN:
                    find_hops(links, clip, as_int(1))
                for other in range(first, first + classes):
                    share = times(w[clip, other], inverse(total, logs), logs)
                    shares[clip, other] = math.exp(share) if logs else share
                    w[clip, other] = math.exp(w[clip, other]) if logs else w[clip, other]
                    if doubtful and other != clip and links.hops[clip, other] != NO_ROUTE:
                        accurate = False
        if accurate:
            break
    state.spread = True
