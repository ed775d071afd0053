"""Settings, turned into the kernel's row of parameters for each participant."""

import hashlib
from collections.abc import Mapping

import numpy as np

from eps_core.base.parameter import Range, Value
from eps_core.base.streams import STRIDE, scramble
from eps_core.equivalence.engine.kernels import layout
from eps_core.equivalence.engine.kernels.layout import MODEL, Array
from eps_core.equivalence.models.parameters import ENHANCED

_DERIVATIONS = {
    "max-product": layout.MAX_PRODUCT,
    "by-category": layout.BY_CATEGORY,
    "trellis": layout.TRELLIS,
    "random-walk": layout.RANDOM_WALK,
    "directed": layout.DIRECTED,
    "symmetric": layout.SYMMETRIC,
}
_DECAYS = {"none": layout.NO_DECAY, "linear": layout.LINEAR_DECAY, "power": layout.POWER_DECAY}


def stream_key(*parts: object) -> np.uint64:
    digest = hashlib.blake2b(" ".join(map(str, parts)).encode(), digest_size=8).digest()
    return np.uint64(int.from_bytes(digest, "little"))


def draw_ranges(
    settings: Mapping[str, Value], seed: int, group: int, participants: range
) -> dict[str, Array]:
    """Individual differences: each ranged setting's value for these participants (from 0)."""
    drawn = {}
    for key, value in settings.items():
        if isinstance(value, Range):
            steps = np.arange(participants.start + 1, participants.stop + 1, dtype=np.uint64)
            words = scramble.py_func(stream_key(seed, group, key) + STRIDE * steps)  # type: ignore[attr-defined]
            drawn[key] = value.low + (value.high - value.low) * (words >> 11) * 2.0**-53
    return drawn


def model_rows(settings: Mapping[str, Value | Array], count: int = 1) -> Array:
    """`settings` holds every key of one model. A number may be an array, one for each row."""
    if settings["name"] == ENHANCED:
        numbers = {key: settings[key] for key in ("gamma", "beta", "beta_test", "alpha")}
        fields = {
            **numbers, "k1": 1, "k2": settings["k"], "softmax": True, "punish": True,
            "enhanced": True, "derivation": _DERIVATIONS[str(settings["enhancement"])],
        }  # fmt: skip
    else:
        keys = ("gamma", "k1", "k2", "k3", "k4", "theta", "theta_rate", "beta")
        fields = {
            **{key: settings[key] for key in keys},
            "rest": 1,
            "softmax": settings["policy"] == "softmax",
            "punish": settings["errors"] == "punish",
            "derivation": _DERIVATIONS[str(settings["derivation"])],
            "theta_decay": _DECAYS[str(settings["theta_decay"])],
        }
    rows = np.zeros(count, MODEL)
    for name, value in fields.items():
        rows[name] = value
    return rows
