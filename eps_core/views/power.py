"""The chart of how many participants a study needs."""

from eps_core.analysis.power import AIM, PowerCurve, measure_name
from eps_core.figures.chart import Chart
from eps_core.figures.explore.power_curve import power_chart


def curve_chart(curve: PowerCurve) -> Chart:
    title = f"{measure_name(curve.measure)}: {curve.names[0]} against {curve.names[1]}"
    return power_chart(title, curve.table, AIM, curve.needed)
