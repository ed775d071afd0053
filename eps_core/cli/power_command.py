"""`eps power`: the chance that a study with n per group finds two groups' difference."""

import argparse

from eps_core.analysis import power
from eps_core.base.problems import InputError, suggest
from eps_core.cli import common
from eps_core.equivalence.design.experiment import Experiment
from eps_core.export.folder import write_folder
from eps_core.files.atomic import check_writable
from eps_core.files.experiment.document import equivalence_only

_PRINTED = (5, 10, 15, 20, 30, 40, 50, 75, 100, 150, 200, 300, 400, 500)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_experiment_arguments(parser)
    add = parser.add_argument_group("study").add_argument
    add("--groups", nargs=2, default=["1", "2"], metavar="GROUP",
        help="two names or numbers (default: the first two)")  # fmt: skip
    add("--measure", type=str.lower, metavar="NAME",
        help="yield (default), or accuracy in a type of relation, such as symmetry")  # fmt: skip
    add("--up-to", type=common.whole(2, power.MOST_PER_GROUP), default=100, metavar="N",
        help="the largest study, in participants per group (default: %(default)s)")  # fmt: skip
    add("--alpha", type=common.number(0.0001, 0.5), default=0.05, metavar="P",
        help="the significance level (default: %(default)s)")  # fmt: skip
    common.add_output_arguments(parser)
    parser.epilog = power.CAVEAT


def run(arguments: argparse.Namespace) -> int:
    refusal = 'This needs an equivalence experiment with two groups, such as "structures".'
    experiment = equivalence_only(common.load_experiment(arguments), refusal, arguments.source)
    if len(experiment.groups) < 2:
        raise InputError(refusal, arguments.source)
    places = [_place(experiment, word) for word in arguments.groups]
    if places[0] == places[1]:
        raise InputError("Name two different groups.", "--groups")
    check_writable(arguments.out)

    from eps_core.equivalence.results.simulation import simulate
    from eps_core.views.power import curve_chart

    results = common.with_progress(simulate(experiment, arguments.jobs), "Simulating")
    first, second = (results.groups[place] for place in places)
    measure = arguments.measure or [*power.shared_measures(first, second), power.YIELD][0]
    sampling = power.power_curve(first, second, measure, arguments.up_to, arguments.alpha)
    curve = common.with_progress(sampling)
    options = common.output_options(arguments)
    charts = [curve_chart(curve)] if options.formats else []
    tables, keep = {"power": curve.table}, [arguments.source]
    saving = write_folder(arguments.out, tables, charts, experiment, options, keep=keep)
    written = common.with_progress(saving, "Writing")
    print(f"{curve.basis}\n")
    common.print_table(curve.table[curve.table["n"].isin([*_PRINTED, arguments.up_to])])
    for sentence in filter(None, (curve.answer, curve.doubt, power.CAVEAT)):
        print(f"\n{sentence}")
    common.print_written(written, arguments.out)
    return 0


def _place(experiment: Experiment, word: str) -> int:
    names = [group.name for group in experiment.groups]
    numbers = [str(number) for number in range(1, len(names) + 1)]
    lower = [name.lower() for name in names]
    for known, given in ((names, word), (lower, word.lower()), (numbers, word)):
        if given in known:
            return known.index(given)
    raise InputError(f'There is no group "{word[:60]}". {suggest(word, names)}', "--groups")
