"""Draw the figure of training-structures.md, and print the numbers behind its tables.

Run it with: python docs/make_structures_figure.py
"""

from dataclasses import replace
from pathlib import Path

from eps_core.analysis.sweep.grid import Sweep
from eps_core.analysis.sweep.running import run_sweep
from eps_core.base.jobs import finish
from eps_core.figures.render import save_chart
from eps_core.figures.style import Style
from eps_core.files.experiment.document import read_experiment
from eps_core.views.sweep import Plot
from eps_core.views.sweep_choices import SweepView, measures_of

STRUCTURES = "structure=linear-series,one-to-many,many-to-one"
docs = Path(__file__).parent
experiment = read_experiment(docs / "three-by-five.toml").experiment

results = finish(run_sweep(Sweep.of(experiment, "k2=0:5:11", STRUCTURES)))
measure = next(one for one in measures_of(results) if one.parts == ("equivalence",))
chart = replace(
    Plot(results, SweepView(measure)).chart(), title="Equivalence in three classes of five"
)
save_chart(chart, docs / "images" / "training-structures.png", Style(dpi=110))

variants = {
    "K2": results.sweep,
    "Derivation": Sweep.of(experiment, "derivation=by-category,trellis,random-walk", STRUCTURES),
    "Decay": Sweep.of(experiment, "theta_decay=linear", "theta_rate=0.05", STRUCTURES),
    "Model": Sweep.of(experiment, "name=enhanced-eps", STRUCTURES),
    "Default K values": Sweep.of(replace(experiment, model={}), STRUCTURES),
}
for name, sweep in variants.items():
    table = (results if sweep is results.sweep else finish(run_sweep(sweep))).table()
    columns = [*(axis.key for axis in sweep.axes), "correct", "ci", "yield", "training_trials"]
    rows = table[table["type"] == "equivalence"][columns].round(3)
    print(f"\n{name}\n{rows.to_string(index=False)}")
