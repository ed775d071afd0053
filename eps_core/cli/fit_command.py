"""`eps fit`: the parameters that best describe people's data."""

import argparse
import re

from eps_core.analysis.fitting.space import Bounds, free_keys, space_of
from eps_core.base.numbers import parse_number
from eps_core.base.parameter import Settings
from eps_core.base.problems import InputError
from eps_core.cli import common
from eps_core.cli.import_command import add_data_arguments, read_data
from eps_core.files import atomic
from eps_core.files.experiment.document import equivalence_only
from eps_core.files.fields import named


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_experiment_arguments(parser)
    add_data_arguments(parser, "DATA")
    add = parser.add_argument_group("the fit").add_argument
    add("--free", required=True, action="append", metavar="KEY,KEY…",
        help="the parameters to estimate, such as gamma,k1; the rest stay fixed")  # fmt: skip
    add("--pooled", action="store_true", help="one fit for each group, instead of each person")
    add("--bounds", action="append", default=[], metavar="KEY=LOW:HIGH",
        help="where to search for a parameter (repeatable)")  # fmt: skip
    add("--compare", action="store_true",
        help="also fit the other derivations, policies and model, ranked by AIC")  # fmt: skip
    common.add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    refusal = "This is a conditioning experiment. Only equivalence experiments can be fitted."
    experiment = equivalence_only(common.load_experiment(arguments), refusal, arguments.source)
    settings, keys = experiment.settings(0), ",".join(arguments.free)
    with named(f"--free {keys}"):
        free = free_keys(keys, settings)
    bounds = _bounds(arguments.bounds, settings, free)
    atomic.check_writable(arguments.out)
    data = read_data(arguments)

    from eps_core.analysis.fitting.fit import FitOptions, fit
    from eps_core.analysis.fitting.variants import compare
    from eps_core.export.fit import write_fit

    how = FitOptions(
        arguments.pooled, bounds, simulated=arguments.participants, jobs=arguments.jobs
    )
    ranking = None
    if arguments.compare:
        ranking = common.with_progress(compare(experiment, data, free, how), "Comparing")
        fitted = ranking.own
    else:
        fitted = common.with_progress(fit(experiment, data, free, how), "Fitting")
    hidden = [] if len(data.groups) > 1 else ["group"]
    print(f"\nFitted by {fitted.method}. Estimates, with 95% intervals:")
    common.print_table(fitted.estimates().drop(columns=hidden).map(_short))
    print()
    common.print_table(fitted.quality().drop(columns=hidden))
    if ranking:
        print()
        common.print_table(ranking.table())
    for note in fitted.notes:
        print(f"Warning: {note.message}")
    options = common.output_options(arguments)
    inputs = [path for path in (arguments.source, arguments.mapping) if path]
    job = write_fit(fitted, ranking, data, arguments.out, options, inputs)
    common.print_written(common.with_progress(job), arguments.out)
    return 0


def _short(value: object) -> object:
    """Three decimals would hide a small γ."""
    return f"{value:.4g}" if isinstance(value, float) else value


def _bounds(texts: list[str], settings: Settings, free: list[str]) -> Bounds:
    bounds = {}
    for text in texts:
        with named(f"--bounds {text}"):
            if not (match := re.fullmatch(r"([^=,; ]+) ?=([^:]+):([^:]+)", text)):
                raise InputError("Write it as in --bounds k1=0:10.")
            [key] = free_keys(match[1], settings)
            if key not in free:
                raise InputError(f"Only a free parameter has bounds. Add {key} to --free.")
            bounds[key] = parse_number(match[2]), parse_number(match[3])
            space_of(settings, free, bounds)
    return bounds
