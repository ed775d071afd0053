"""Draw the figure of training-structures.md, and print its table.

Run it with: python docs/make_structures_figure.py
"""

from dataclasses import replace
from pathlib import Path

from eps_core.analysis.sweep.grid import Sweep
from eps_core.analysis.sweep.running import run_sweep
from eps_core.base.jobs import finish
from eps_core.equivalence.design.templates import find_answer
from eps_core.figures.render import save_chart
from eps_core.figures.style import Style
from eps_core.files.experiment.document import read_experiment
from eps_core.files.experiment.populations import with_population
from eps_core.views.sweep import Plot
from eps_core.views.sweep_choices import SweepView, measures_of

STRUCTURES = "structure=linear-series,one-to-many,many-to-one"
docs = Path(__file__).parent
experiment = with_population(read_experiment(docs / "three-by-five.toml").experiment, "adults")

results = finish(run_sweep(Sweep.of(experiment, "members=3:7:5", STRUCTURES)))
measure = next(one for one in measures_of(results) if one.column == "yield")
chart = replace(Plot(results, SweepView(measure)).chart(), title="Yield of typical adults")
save_chart(chart, docs / "images" / "training-structures.png", Style(dpi=110))

table = results.table().query("members == 5 and type == 'equivalence'")
for structure, rows in table.groupby("structure", sort=False):
    yields = " | ".join(f"{share:.0%}" for share in rows["yield"])
    print(f"| {find_answer('structure').show(structure)} | {yields} |")
