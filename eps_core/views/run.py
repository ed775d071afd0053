"""The charts, tables and notes of a run of either kind, imported when first used."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from eps_core import kinds
from eps_core.base.jobs import Job
from eps_core.figures.chart import Chart
from eps_core.kinds import AnyResults

if TYPE_CHECKING:
    from pandas import DataFrame

_FORECAST = "eps_core.analysis.forecast"
CHARTS = {
    "equivalence": "eps_core.views.equivalence.catalogue:charts",
    "conditioning": "eps_core.views.conditioning:charts",
}


def charts_job(results: AnyResults) -> Job[list[Chart]]:
    """Some charts need a simulation of their own, which can be stopped."""
    made = resolve_name(CHARTS[results.experiment.kind])(results)
    return made if isinstance(made, list) else (yield from made)


def tables_of(results: AnyResults) -> "dict[str, DataFrame]":
    """By the names of their CSV files."""
    tables = kinds.tables(results)
    if kinds.of(results.experiment).has_participants:
        tables |= resolve_name(f"{_FORECAST}:forecast_tables")(results)
    return tables


def notes_of(results: AnyResults) -> list[str]:
    people = kinds.of(results.experiment).has_participants
    return list(map(str, resolve_name(f"{_FORECAST}:notes")(results) if people else results.notes))
