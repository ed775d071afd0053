"""`eps examples`: list the shipped experiments, or print one to start a file from."""

import argparse
import sys
from itertools import groupby

from eps_core.files.experiment.examples import examples, read_example


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="EXAMPLE", help="print this example's file")


def run(arguments: argparse.Namespace) -> int:
    if arguments.name:
        # As bytes, so that a file made of it is UTF-8 whatever the console's encoding.
        sys.stdout.buffer.write(read_example(arguments.name).text.encode())
        return 0
    width = max(len(example.name) for example in examples())
    for section, members in groupby(examples(), lambda example: example.section):
        print(section)
        for example in members:
            print(f"  {example.name:{width}}  {example.title}")
        print()
    print('Run one with "eps run NAME --out results". "eps examples NAME" prints its file.')
    return 0
