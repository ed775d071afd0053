"""Fit Typical adults to the published yields, and again with each study left out.

Run it as `python -m calibration.typical_adults`. It rewrites resources/populations/adults.toml.
"""

import functools
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares
from scipy.special import expit, xlogy

from eps_core.base.arrays import Array
from eps_core.base.jobs import finish
from eps_core.base.parameter import LogNormal, Settings, Value
from eps_core.base.resources import resource
from eps_core.equivalence.results.simulation import simulate
from eps_core.human.studies import PublishedGroup, experiment_of, published_groups

# Yields on a first test say little about these, so they are chosen and not fitted.
CHOSEN: dict[str, Value] = {
    "policy": "softmax",
    "errors": "punish",
    "beta": LogNormal(0.6, 2),  # most people master a relation in one or two blocks
    "gamma": 0.0001,  # classes outlast repeated tests
    "rehearsal": 0.35,  # three times, as often as a simple-to-complex test shows each pair
}
PARTICIPANTS, SEED = 2000, 2  # not the scorecard's people, which would flatter the fit
# Every fit starts here, so that nothing of a left-out study reaches its fit by way of another.
_START = np.array([-3.0, 0.5, 3.0, 0.0, 2.0])
_LEASH = 3.0  # sd of a weak normal prior about the start, for when the yields give only a bound
_STEP = 0.15  # for derivatives: wide enough to move many of the same simulated people


class Fit(NamedTuple):
    settings: Settings
    deviance: float


def settings_at(point: Sequence[float]) -> dict[str, Value]:
    strain, spread, backward, turning, meaning = point
    return {
        "strain": LogNormal(_rounded(np.exp(strain)), _rounded(np.exp(np.exp(spread)))),
        "backward": _rounded(np.exp(backward)),
        "turning": _rounded(np.exp(turning)),
        "meaning": round(float(expit(meaning)), 4),
    }


def yields(
    settings: Settings, groups: Sequence[PublishedGroup], participants: int, seed: int
) -> Array:
    shares = {}
    for design, group in {group.design: group for group in groups}.items():
        made = replace(experiment_of(group), participants=participants, seed=seed)
        formed = finish(simulate(replace(made, model={**CHOSEN, **settings}))).groups[0].formed
        assert formed is not None
        shares[design] = (formed.n + 0.5) / (formed.of + 1)
    return np.array([shares[group.design] for group in groups])


def fit(groups: Sequence[PublishedGroup], participants: int = PARTICIPANTS) -> Fit:
    """Least squares on deviance residuals, which is to maximise the binomial likelihood."""
    formed, n = np.array([(group.formed, group.n) for group in groups]).T

    @functools.cache
    def residuals(*point: float) -> Array:
        expected = n * yields(settings_at(point), groups, participants, SEED)
        failed = n - formed
        deviances = 2 * (xlogy(formed, formed / expected) + xlogy(failed, failed / (n - expected)))
        signed = np.sign(formed - expected) * np.sqrt(np.maximum(deviances, 0))
        return np.concatenate([signed, (point - _START) / _LEASH])

    def slopes(point: Array) -> Array:
        steps = _STEP * np.diag([1, 0.4, 1, 2, 1])  # by how much each number moves the yields
        sides = [residuals(*point + step) - residuals(*point) for step in steps]
        return np.asarray(np.column_stack(sides) / steps.diagonal())

    best = least_squares(lambda x: residuals(*x), _START, slopes, ftol=1e-3, xtol=1e-2)
    return Fit(settings_at(best.x), float((best.fun[: len(groups)] ** 2).sum()))


def error(predicted: Array, groups: Sequence[PublishedGroup]) -> float:
    """The mean of |predicted − observed|, weighted by n."""
    formed, n = np.array([(group.formed, group.n) for group in groups]).T
    return float(np.abs(predicted * n - formed).sum() / n.sum())


def main() -> None:
    groups = published_groups()
    whole = fit(groups)
    print(f"All studies: {whole}", flush=True)
    left_out, predicted = {}, np.empty(len(groups))
    for study in dict.fromkeys(group.study for group in groups):
        left_out[study] = fit([group for group in groups if group.study != study]).settings
        own = [at for at, group in enumerate(groups) if group.study == study]
        predicted[own] = yields(left_out[study], [groups[at] for at in own], 10_000, 1)
        print(f"Without {study}: {left_out[study]}", flush=True)
    in_sample = error(yields(whole.settings, groups, 10_000, 1), groups)
    print(f"Error: {100 * in_sample:.1f} in sample, {100 * error(predicted, groups):.1f} left out")
    lines = [
        "# Written by calibration/typical_adults.py.",
        'title = "Typical adults"',
        'about = "People who differ from one another, fitted to published yields of adults."',
        f"left_out_error = {error(predicted, groups):.3f}",
        *_table("model", {**CHOSEN, **whole.settings}),
        *(line for study, own in left_out.items() for line in _table(f"left_out.{study}", own)),
    ]
    resource("populations", "adults.toml").write_text("\n".join(lines) + "\n", encoding="utf-8")


def _table(name: str, settings: Settings) -> list[str]:
    def text(value: Value) -> str:
        if isinstance(value, LogNormal):
            return f"{{ median = {value.median:g}, spread = {value.spread:g} }}"
        return f'"{value}"' if isinstance(value, str) else f"{value:g}"

    return ["", f"[{name}]", *(f"{key} = {text(value)}" for key, value in settings.items())]


def _rounded(value: float) -> float:
    return float(f"{value:.3g}")


if __name__ == "__main__":
    main()
