"""The charts of a run of either kind. What draws them is imported when first used."""

from pkgutil import resolve_name

from eps_core.base.jobs import Job
from eps_core.figures.chart import Chart
from eps_core.kinds import AnyResults

CHARTS = {
    "equivalence": "eps_core.views.equivalence.catalogue:charts",
    "conditioning": "eps_core.views.conditioning:charts",
}


def charts_job(results: AnyResults) -> Job[list[Chart]]:
    """Some charts need a simulation of their own, which can be stopped."""
    made = resolve_name(CHARTS[results.experiment.kind])(results)
    return made if isinstance(made, list) else (yield from made)
