"""`eps methods`: an experiment in words, as a draft of a Methods section."""

import argparse

from eps_core import kinds
from eps_core.base.problems import refuse_errors
from eps_core.cli import common
from eps_core.files.experiment.examples import read_file_or_example

add_arguments = common.add_source


def run(arguments: argparse.Namespace) -> int:
    experiment = read_file_or_example(arguments.source).experiment
    refuse_errors(kinds.check(experiment), arguments.source)
    print(kinds.methods_text(experiment))
    return 0
