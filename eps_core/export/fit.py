"""A folder with a fit's results."""

from collections.abc import Iterable
from pathlib import Path

from eps_core.analysis.fitting.results import Fit
from eps_core.analysis.fitting.variants import Ranking
from eps_core.base.jobs import Job, Progress
from eps_core.export.folder import Options, Written, write_folder
from eps_core.export.people import sources_kept
from eps_core.files.experiment.document import write_experiment
from eps_core.human.data import HumanData

FITTED_FILE = "experiment-fitted.toml"


def write_fit(
    fit: Fit,
    ranking: Ranking | None,
    data: HumanData,
    folder: str | Path,
    options: Options,
    keep: Iterable[str | Path] = (),
) -> Job[Written]:
    """If each group has one set of estimates, the experiment is written with them too."""
    yield Progress(0.0, "Writing results")
    tables, charts = fit.tables(), []
    if ranking:
        tables["variants"] = ranking.table()
    keep = [*keep, *sources_kept(data, folder, tables, options)]
    if options.formats:
        from eps_core.views.fit import fit_charts, variants_chart

        charts = fit_charts(fit) + ([variants_chart(ranking)] if ranking else [])

    def fitted(draft: Path) -> Job[None]:
        experiment = fit.experiment
        for unit in range(len(fit.units)):
            yield Progress(0.0, "Saving the estimates")
            experiment = fit.loaded_into(experiment, unit)
        write_experiment(experiment, draft / FITTED_FILE)

    names = {group.name for group in fit.experiment.groups}
    one_each = sorted(unit.who.group for unit in fit.units) == sorted(names)
    extras = [fitted] * (len(fit.units) == 1 or one_each)
    return (yield from write_folder(folder, tables, charts, fit.experiment, options, extras, keep))
