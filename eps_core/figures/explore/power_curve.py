"""The chance that a study finds a difference, over its number of participants."""

from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from pandas import DataFrame

from eps_core.figures import marks
from eps_core.figures.chart import Chart
from eps_core.figures.style import Style


def power_chart(title: str, table: DataFrame, aim: float, needed: int | None) -> Chart:
    """`table` has n, power, low and high."""

    # Once the chance is certain, the rest of the curve would only squeeze its rise.
    rising = table["n"][table["low"] < 0.999]
    last = min(table["n"].max(), max(10, 2 * rising.max() if len(rising) else 0))

    def draw(figure: Figure, style: Style) -> None:
        axes, colour = figure.add_subplot(), style.colour(0)
        band: dict[str, Any] = {"color": colour, "alpha": 0.18, "linewidth": 0}
        axes.fill_between(table["n"], table["low"], table["high"], **band)
        (curve,) = axes.plot(table["n"], table["power"], color=colour, linewidth=1.8)
        line = axes.axhline(aim, color=style.muted, linewidth=0.9, linestyle="--")
        if needed is not None:
            reached = float(table.loc[table["n"] == needed, "power"].iloc[0])
            look: dict[str, Any] = {"color": style.ink, "linewidth": 0.9, "linestyle": ":"}
            marks.line(axes, [needed] * 2, [0, reached], marker="o", markevery=[1], **look)
            side = -1 if needed > 0.8 * last else 1
            axes.annotate(
                f"n = {needed}", (needed, 0), (5 * side, 6), textcoords="offset points",
                ha="left" if side > 0 else "right",
            )  # fmt: skip
        axes.set(xlim=(0, last), ylim=(0, 1.06))
        axes.set(xlabel="Participants per group", ylabel="Chance of finding the difference")
        axes.xaxis.set_major_locator(MaxNLocator(10, integer=True, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(axis="y")
        error = marks.patch_key("Simulation error (95%)", **band)
        keys = [(curve, "If people behave as the model does"), error, (line, f"{aim:.0%} chance")]
        marks.legend(figure, keys, style)

    return Chart("power", title, table, draw)
