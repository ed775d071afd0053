"""A Methods paragraph for a conditioning experiment."""

from collections.abc import Mapping

from eps_core.base.numbers import show_number
from eps_core.base.parameter import Value
from eps_core.base.version import __version__
from eps_core.conditioning.design.experiment import ConditioningExperiment, Phase
from eps_core.conditioning.design.notation import cell_text
from eps_core.conditioning.design.order import is_random
from eps_core.conditioning.parameters import LATENT, MODELS

_ORDER_WORDS = {
    "interleaved": "evenly interleaved",
    "blocked": "in the order listed",
    "random": "in random order",
    "miniblocks": "in equal miniblocks",
    "random-miniblocks": "shuffled within equal miniblocks",
}


def methods_text(experiment: ConditioningExperiment) -> str:
    groups = range(len(experiment.groups))
    design = [f"We simulated the experiment with EPS Lab {__version__} (seed {experiment.seed})."]
    for group in experiment.groups:
        phases = "; then ".join(_phase(experiment, phase) for phase in group.phases)
        design.append(f"{group.name} received {phases}.")
    design.append(f"The probes were {', '.join(experiment.all_probes())}, read without learning.")
    if experiment.models != (LATENT,) and any(is_random(experiment, group) for group in groups):
        design.append(f"The error-driven models were averaged over {experiment.orders} orders.")

    models = []
    for model in experiment.models:
        models.append(f"{MODELS[model]} model: {_settings(experiment, model, None)}.")
        for index, group in enumerate(experiment.groups):
            if own := _settings(experiment, model, index, group.model):
                models.append(f"In {group.name}: {own}.")
    if LATENT in experiment.models:
        models.append(
            "Its posterior was sampled by reversible-jump MCMC with exchange moves, and intervals "
            "are 95% t intervals over the independent runs."
        )
    return " ".join(design) + "\n\n" + " ".join(models)


def _phase(experiment: ConditioningExperiment, phase: Phase) -> str:
    trials = [(count, trial) for count, trial in phase.cell.trials if count]
    words = [cell_text(trials) or "no trials"]
    if len(trials) > 1:
        words.append(_ORDER_WORDS.get(experiment.order_of(phase), ""))
    own = {"β": phase.beta, "β−": phase.beta_absent, "λ": phase.lambda_}
    words += [f"with {name} = {show_number(v)}" for name, v in own.items() if v is not None]
    if phase.delay:
        words.append(f"after a delay of {show_number(phase.delay)} blocks")
    return ", ".join(words)


def _settings(
    experiment: ConditioningExperiment,
    model: str,
    group: int | None,
    only: Mapping[str, Value] | None = None,
) -> str:
    values = experiment.settings(group)
    return "; ".join(
        f"{row.name[0].lower()}{row.name[1:]} {row.symbol}".strip()
        + f" = {row.show(values[row.key]).lower()}"
        for row in experiment.parameters(group)
        if row.model == model
        and (row.key in only if only is not None else not row.rare or row.key in experiment.model
             or row.key == f"{LATENT}.runs")
    )  # fmt: skip
