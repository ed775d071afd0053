import pytest

from eps_core.base.jobs import finish
from eps_core.base.parameter import LogNormal
from eps_core.equivalence.design.experiment import Experiment, Template
from eps_core.equivalence.design.templates import apply_template
from eps_core.equivalence.engine.trial_log import trial_batches
from eps_core.files.tables.tables_out import write_csv
from eps_core.human.loading import import_data


@pytest.fixture
def read(tmp_path):
    """People's data, from the text of a file or from an experiment's participants."""

    def read(source, summary=False):
        path = tmp_path / "data.csv"
        if isinstance(source, str):
            path.write_text(source)
        else:
            write_csv((rows for _, rows in trial_batches(source)), path)
        if summary:
            scores = finish(import_data(path)).scores
            write_csv(scores[["group", "participant", "relation", "correct", "trials"]], path)
        return finish(import_data(path))

    return read


@pytest.fixture
def study():
    """A short linear series, taken by people of whom about a third form classes."""
    model = {"policy": "softmax", "errors": "punish", "beta": 0.6, "backward": 20, "meaning": 0.9}
    model["strain"] = LogNormal(0.1, 15)
    return apply_template(Experiment(model=model), Template(members=3))
