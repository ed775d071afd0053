"""Random numbers: SplitMix64 (Steele, Lea and Flood, 2014), whose whole state is one word."""

from typing import Any

import numpy as np

from eps_core.base.compiled import inlined

STRIDE = np.uint64(0x9E3779B97F4A7C15)
_FIRST, _SECOND = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


@inlined
def scramble(word: np.uint64) -> np.uint64:
    word = (word ^ (word >> np.uint64(30))) * _FIRST
    word = (word ^ (word >> np.uint64(27))) * _SECOND
    return word ^ (word >> np.uint64(31))


@inlined
def branch(stream: np.uint64, key: int) -> np.uint64:
    """The start of a stream that belongs to `key` alone: a participant, a phase or a visit."""
    return scramble(scramble(stream) + STRIDE * np.uint64(key + 1))


@inlined
def uniform(state: Any) -> float:
    """The next number from [0, 1). `state` is a record with the field `stream`."""
    state.stream += STRIDE
    return float(np.int64(scramble(state.stream) >> np.uint64(11))) * 2.0**-53


@inlined
def below(state: Any, count: int) -> int:
    return int(uniform(state) * count)
