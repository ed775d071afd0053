"""Short ways to make and run conditioning experiments in tests."""

from eps_core.base.jobs import finish
from eps_core.conditioning.design.experiment import ConditioningExperiment
from eps_core.conditioning.simulation import simulate
from eps_core.conditioning.training.group import Group, Phase

RIVALS = ("rescorla-wagner", "added-elements", "pearce")


def design(*phases, probes="", models=RIVALS, settings=None, **fields):
    group = Group("G", tuple(Phase(p) if isinstance(p, str) else p for p in phases))
    experiment = ConditioningExperiment(
        models=models, probes=tuple(probes.split()), groups=(group,), **fields
    )
    for key, value in (settings or {}).items():
        experiment = experiment.with_setting(key, value)
    return experiment


def bayesian(*phases, probes="", seed=1, **settings):
    keyed = {f"latent-variable.{key}": value for key, value in settings.items()}
    return design(*phases, probes=probes, models=("latent-variable",), settings=keyed, seed=seed)


def run(experiment, jobs=None):
    return finish(simulate(experiment, jobs))


def final(experiment, model=None):
    """The probes at the end of the first group's training."""
    return run(experiment).at_phase_ends(model or experiment.models[0], 0)[0][-1].tolist()
