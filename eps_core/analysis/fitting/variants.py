"""Which variant of the model describes the data best, by AIC and BIC."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from eps_core.analysis.fitting.fit import EACH_PERSON, FitOptions, fit
from eps_core.analysis.fitting.results import Fit
from eps_core.analysis.fitting.space import Settings, fittable, free_keys, why_idle
from eps_core.base.jobs import Job, part
from eps_core.equivalence.design.experiment import Experiment
from eps_core.equivalence.models.parameters import ENHANCED, EPS, find_parameter, with_defaults
from eps_core.human.data import HumanData, group_in

GUESSING = "Guessing"
# What a free parameter becomes in the other model: symmetry, and how well relations are derived.
_COUNTERPARTS = {"k2": "k", "k": "k2", "theta": "beta_test", "beta_test": "theta"}
_POLICIES = {
    "standard": {"policy": "standard", "errors": "reinforce-others"},
    "softmax": {"policy": "softmax", "errors": "reinforce-others"},
    "softmax, punished errors": {"policy": "softmax", "errors": "punish"},
}


@dataclass(frozen=True, eq=False)
class Ranking:
    fits: dict[str, Fit]  # by variant
    own: Fit  # of the experiment's own variant

    def table(self) -> pd.DataFrame:
        """Summed over people, the best first. A difference in AIC under 2 is no difference."""
        rows = []
        for name, each in self.fits.items():
            sums = each.quality()[["parameters", "log_likelihood", "aic", "bic"]].sum()
            rows.append((name, " ".join(each.free), *sums))
        guessing = self.own.quality()["guessing_aic"].sum()
        rows.append((GUESSING, "", 0, -guessing / 2, guessing, guessing))
        header = ["variant", "free", "parameters", "log_likelihood", "aic", "bic"]
        table = pd.DataFrame(rows, columns=header).astype({"parameters": np.int64})
        table = table.sort_values("aic", kind="stable", ignore_index=True)
        return table.assign(
            delta_aic=table["aic"] - table["aic"].min(), delta_bic=table["bic"] - table["bic"].min()
        )


def compare(
    experiment: Experiment,
    data: HumanData,
    free: str | Iterable[str],
    options: FitOptions = EACH_PERSON,
) -> Job[Ranking]:
    """Fit the experiment's own variant, each other derivation and policy, and the other model."""
    settings = experiment.settings(group_in(experiment, data.groups[0]))
    keys = free_keys(free, settings)
    variants, fits = _variants(settings), {}
    for index, (name, changes) in enumerate(variants.items()):
        groups = [
            replace(group, model={k: v for k, v in group.model.items() if k not in changes})
            for group in experiment.groups
        ]
        model = {**experiment.model, **changes}
        variant = replace(experiment, model=model, groups=tuple(groups))
        own = _free_in(with_defaults({**settings, **changes}), settings, keys)
        job = fit(variant, data, own, options)
        fits[name] = yield from part(job, index / len(variants), (index + 1) / len(variants))
    own_name = next(name for name, keys in variants.items() if keys.items() <= settings.items())
    return Ranking(fits, fits[own_name])


def _variants(settings: Settings) -> dict[str, dict[str, str]]:
    eps = with_defaults({**settings, "name": EPS})
    own_policy = next(name for name, keys in _POLICIES.items() if keys.items() <= eps.items())
    derivations = find_parameter("derivation").choices
    pairs = [(str(eps["derivation"]), policy) for policy in (own_policy, *_POLICIES)]
    pairs += [(derivation, own_policy) for derivation in derivations]
    variants = {
        f"EPS, {derivations[derivation].lower()}, {policy}": {
            "name": EPS,
            "derivation": derivation,
            **_POLICIES[policy],
        }
        for derivation, policy in pairs
    }
    for kind in find_parameter("enhancement").choices:
        variants[f"Enhanced EPS, {kind}"] = {"name": ENHANCED, "enhancement": kind}
    return variants


def _free_in(variant: Settings, settings: Settings, keys: list[str]) -> list[str]:
    """A variant also frees what sets its scale, or it would lose for want of tuning alone."""
    wanted = set(keys)
    if variant["name"] != settings["name"]:
        wanted |= {_COUNTERPARTS[key] for key in keys if key in _COUNTERPARTS}
        wanted |= {"beta", "beta_test"} if variant["name"] == ENHANCED else {"k1", "beta"}
    elif variant.get("policy") != settings.get("policy"):
        wanted.add("beta" if variant["policy"] == "softmax" else "k1")
    rows = [row for row in fittable(variant) if row.key in wanted]
    return [row.key for row in rows if not why_idle(row, variant)] or [row.key for row in rows]
