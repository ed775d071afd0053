"""The clip network: links, forgetting, learning (Equations 4 to 7 and 9), and its indexes."""

from eps_core.base.compiled import inlined, kernel, unrolled
from eps_core.equivalence.engine.kernels.layout import (
    BY_CATEGORY,
    NO_ROUTE,
    UNKNOWN,
    Array,
    Memory,
    Record,
)

_SMALLEST_SCALE = 1e-100


@unrolled
def fill(array: Array, value: float) -> None:
    for row in range(array.shape[0]):
        for column in range(array.shape[1]):
            array[row, column] = value


@inlined
def clear(memory: Memory) -> None:
    fill(memory.gain, 0.0)
    fill(memory.linked, False)
    state = memory.state[0]
    state.scale = 1.0
    state.indexed = state.spread = False


@inlined
def set_link(gain: Array, linked: Array, state: Record, a: int, b: int, above_rest: float) -> None:
    """Give a → b and b → a the weight h = rest + `above_rest`."""
    gain[a, b] = gain[b, a] = above_rest / state.scale
    linked[a, b] = linked[b, a] = True
    state.indexed = state.spread = False


@unrolled
def _rebase(gain: Array, state: Record) -> None:
    scale = state.scale
    for source in range(len(gain)):
        for target in range(len(gain)):
            gain[source, target] *= scale
    state.scale = 1.0


@inlined
def forget(gain: Array, state: Record, kept: float) -> None:
    """h ← h − γ(h − rest) for every link, with kept = 1 − γ."""
    state.scale *= kept
    state.spread = False
    if state.scale < _SMALLEST_SCALE:
        _rebase(gain, state)


@inlined
def learn(
    gain: Array,
    unit: float,
    model: Record,
    sample: int,
    shown: Array,
    t: int,
    width: int,
    choice: int,
) -> None:
    """`unit` is the gain that adds 1 to h. Choice 0 is the right one."""
    if choice == 0 or model.punish:
        chosen, reward = shown[t, choice], unit if choice == 0 else -unit
        gain[sample, chosen] += model.k1 * reward
        gain[chosen, sample] += model.k2 * reward
    else:
        for place in range(width):
            reward = 0.0 if place == choice else unit
            gain[sample, shown[t, place]] += model.k3 * reward
            gain[shown[t, place], sample] += model.k4 * reward


@kernel
def index_links(memory: Memory, cell_of: Array, derivation: int) -> None:
    """Number the links, group them for normalising, and forget the old distances."""
    state, set_of, links = memory.state[0], memory.set_of, memory.links
    clips = len(set_of)
    count = groups = 0
    for source in range(clips):
        memory.first_link[source] = count
        memory.hops[source, source] = UNKNOWN
        last_set = -1
        for target in range(clips):
            if memory.linked[source, target]:
                if last_set < 0 or (derivation == BY_CATEGORY and set_of[target] != last_set):
                    memory.first_in_group[groups] = count
                    groups += 1
                last_set = set_of[target]
                links[count].source, links[count].target = source, target
                cell_of[source, target] = count
                count += 1
    memory.first_link[clips] = memory.first_in_group[groups] = count
    for link in range(count):
        links[link].reverse = cell_of[links[link].target, links[link].source]
    for each_set in range(len(memory.hops) - clips):
        memory.hops[clips + each_set, each_set] = UNKNOWN
    state.groups = groups
    state.indexed, state.ordered = True, False


@kernel
def find_hops(memory: Memory, origin: int, size: int) -> None:
    """Breadth-first distances from a clip (size 1) or from a set (size = classes)."""
    clips, hops, queue = len(memory.set_of), memory.hops, memory.queue
    row = origin if size == 1 else clips + origin
    for node in range(clips):
        hops[row, node] = NO_ROUTE
    hops[row, origin], queue[0] = 0, origin
    head, tail = 0, 1
    while head < tail:
        node = queue[head]
        head += 1
        for link in range(memory.first_link[node * size], memory.first_link[(node + 1) * size]):
            target = memory.links[link].target
            reached = target if size == 1 else memory.set_of[target]
            if hops[row, reached] == NO_ROUTE:
                hops[row, reached] = hops[row, node] + 1
                queue[tail] = reached
                tail += 1
