"""The charts that go with conditioning results."""

from eps_core.conditioning.results import ConditioningResults
from eps_core.figures.chart import Chart
from eps_core.figures.conditioning.bars import has_small_effects, probe_bars
from eps_core.figures.conditioning.curves import learning_curves
from eps_core.figures.conditioning.networks import top_structures
from eps_core.figures.conditioning.posterior import latent_counts, sampler_checks


def charts(results: ConditioningResults) -> list[Chart]:
    groups = results.experiment.groups
    made = [probe_bars(results, own_scales=has_small_effects(results))]
    made += [learning_curves(results, group) for group in range(len(groups))]
    ends = [(index, len(group.phases) - 1) for index, group in enumerate(groups)]
    if fitted := [end for end in ends if end in results.phase_ends]:
        least_sure = max(fitted, key=lambda end: results.phase_ends[end].spread.max())
        made += [latent_counts(results), *(top_structures(results, *end) for end in fitted)]
        made.append(sampler_checks(results, *least_sure))
    return made
