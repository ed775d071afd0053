"""Everything that can be wrong with an equivalence experiment, as data."""

from collections.abc import Iterator, Mapping

from eps_core.base import limits
from eps_core.base.numbers import show_number
from eps_core.base.parameter import Range, Value
from eps_core.base.problems import Field, InputError, Problem
from eps_core.equivalence.design.experiment import Experiment
from eps_core.equivalence.design.phase_checks import check_phases, within
from eps_core.equivalence.models.parameters import EPS, find_parameter


def check(experiment: Experiment) -> list[Problem]:
    """Errors, which stop a run, and then warnings, which do not."""
    problems = list(dict.fromkeys(_problems(experiment)))
    return sorted(problems, key=lambda problem: problem.severity != "error")


def _problems(experiment: Experiment) -> Iterator[Problem]:
    yield from within(experiment.seed, 0, limits.SEED, ("seed",))
    size = within(experiment.participants, 1, limits.PARTICIPANTS, ("participants",))
    if fatal := [*size, *_stimuli(experiment), *_groups(experiment)]:
        yield from fatal
        return
    if any(group.phases is None for group in experiment.groups):
        yield from check_phases(experiment.phases, experiment.stimuli, ())
    for index, group in enumerate(experiment.groups):
        if group.phases is not None:
            yield from check_phases(group.phases, experiment.stimuli, ("group", index))
        yield from _model(experiment, index)


def _stimuli(experiment: Experiment) -> Iterator[Problem]:
    classes, comparisons = experiment.stimuli.classes, experiment.stimuli.comparisons
    yield from within(classes, 2, limits.CLASSES, ("stimuli", "classes"))
    if comparisons > classes >= 2:
        yield Problem(
            "too-many-comparisons",
            f"{comparisons} comparisons need at least {comparisons} classes, and there are "
            f"{classes}. Show at most {classes} comparisons, or add classes.",
            ("stimuli", "comparisons"),
        )
    else:
        yield from within(comparisons, 2, limits.CLASSES, ("stimuli", "comparisons"))
    for letter in experiment.stimuli.sets:
        if not (len(letter) == 1 and "A" <= letter <= "Z"):
            message = f"A set is one letter from A to Z, so there are at most {limits.SETS} sets."
            yield Problem("bad-set", message, ("stimuli", "sets", letter))


def _groups(experiment: Experiment) -> Iterator[Problem]:
    if not 1 <= len(experiment.groups) <= limits.GROUPS:
        message = f"An experiment has from 1 to {limits.GROUPS} groups."
        yield Problem("limit", message, ("group",))
        return
    names = [group.name.strip() for group in experiment.groups]
    for index, name in enumerate(names):
        if not name or name in names[:index]:
            message = "Each group needs a name of its own. Rename this one."
            yield Problem("group-name", message, ("group", index, "name"))


def _model(experiment: Experiment, group: int) -> Iterator[Problem]:
    own = experiment.groups[group].model

    def at(*keys: str) -> Field:
        """The first key's place: in the group if it sets any of these keys."""
        inside = ("group", group) if any(key in own for key in keys) else ()
        return (*inside, "model", keys[0])

    settings = experiment.settings(group)
    sound = True
    for key, value in {**experiment.model, **own}.items():
        try:
            find_parameter(key, str(settings["name"])).parse(value)
        except InputError as error:
            sound = False
            yield Problem("bad-value", error.problems[0].message, at(key))
    if not sound or settings["name"] != EPS:
        return
    if settings["errors"] == "punish" and settings["policy"] != "softmax":
        yield Problem(
            "punish-needs-softmax",
            "Punishing errors can make link weights negative, which needs the softmax policy. "
            'Set policy to "softmax", or errors to "reinforce-others".',
            at("errors", "policy"),
        )
    for key, bound, divisor in _advice(settings, experiment.stimuli.comparisons):
        most = _middle(settings[bound]) / divisor
        if _middle(settings[key]) > most * (1 + 1e-9):
            limit = bound.upper() + (f" ÷ {divisor}" if divisor > 1 else "")
            shown = show_number(float(f"{most:.4g}"))
            message = f"The paper advises {key.upper()} of at most {limit} = {shown}."
            yield Problem("k-advice", message, at(key, bound), "warning")


def _advice(settings: Mapping[str, Value], comparisons: int) -> list[tuple[str, str, int]]:
    advice = [("k2", "k1", 1)]
    if settings["errors"] == "reinforce-others":
        advice += [("k3", "k1", comparisons - 1), ("k4", "k2", comparisons - 1)]
    return advice


def _middle(value: Value) -> float:
    return (value.low + value.high) / 2 if isinstance(value, Range) else float(value)
