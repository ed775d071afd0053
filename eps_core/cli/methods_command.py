"""`eps methods`: an experiment in words, as a draft of a Methods section."""

import argparse

from eps_core import kinds
from eps_core.cli import common

add_arguments = common.add_experiment_arguments


def run(arguments: argparse.Namespace) -> int:
    print(kinds.methods_text(common.load_experiment(arguments)))
    return 0
