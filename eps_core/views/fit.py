"""The charts of a fit."""

from eps_core.analysis.fitting.results import Fit
from eps_core.analysis.fitting.variants import Ranking
from eps_core.analysis.fitting.yields import YieldFit
from eps_core.figures.chart import Chart
from eps_core.figures.human import fits

_MOST_COURSES = 4  # written to a folder; the window shows anyone's


def fit_charts(fit: Fit) -> list[Chart]:
    few = len(fit.units) <= _MOST_COURSES
    courses = [course_chart(fit, unit) for unit in range(len(fit.units))] if few else []
    return [scatter_chart(fit), estimates_chart(fit), *courses]


def scatter_chart(fit: Fit) -> Chart:
    return fits.scatter_chart(fit.predictions(), "observed-predicted", "Observed against predicted")


def course_chart(fit: Fit, unit: int) -> Chart:
    name = fit.label(unit)
    table = fit.units[unit].predictions.drop(columns="variance")
    return fits.course_chart(table, f"course-{name}", f"Observed and predicted: {name}")


def estimates_chart(fit: Fit) -> Chart:
    return fits.estimates_chart(fit.estimates(), fit.parameters, "estimates", "Estimates")


def yields_chart(fit: YieldFit) -> Chart:
    return fits.yields_chart(fit.yields, "fitted-yields", "Observed and fitted yields")


def variants_chart(ranking: Ranking) -> Chart:
    return fits.variants_chart(ranking.table(), "variants", "Variants compared")
