"""Marking stimuli as meaningful, and keeping the marks true as the design changes."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace

from eps_core.base.problems import InputError
from eps_core.base.wording import listed
from eps_core.equivalence.design.experiment import Experiment
from eps_core.equivalence.stimuli import Stimulus, stimuli_named

_MOST_IN_A_NAME = 3


def sets_on_offer(experiment: Experiment, group: int | None) -> list[str]:
    """The sets that a group has, or that any group has."""
    used = (experiment.sets_of(at) for at in _reached(experiment, group))
    return sorted(set(experiment.stimuli.sets).union(*used))


def marked(experiment: Experiment, group: int | None) -> dict[Stimulus, bool]:
    """What is meaningful in a group or in any group, and whether it is so in all that have it."""
    views = [
        (_marks(experiment, at), sets_on_offer(experiment, at))
        for at in _reached(experiment, group)
    ]
    anywhere = {one for marks, sets in views for one in marks if one.letter in sets}
    return {
        one: all(one in marks for marks, sets in views if one.letter in sets)
        for one in sorted(anywhere)
    }


def names_of(stimuli: Collection[Stimulus], classes: int) -> tuple[str, ...]:
    """As a file lists them: a whole set goes by its letter."""
    names: list[str] = []
    for letter in sorted({one.letter for one in stimuli}):
        members = sorted(one for one in stimuli if one.letter == letter)
        names += [letter] if len(members) == classes else map(str, members)
    return tuple(names)


def mark(experiment: Experiment, group: int | None, name: str, meaningful: bool) -> Experiment:
    """Mark a set or a stimulus, or take its mark off, in one group or in every group."""
    experiment, classes = without_stray_marks(experiment), experiment.stimuli.classes
    stimuli = frozenset(stimuli_named(name, classes))

    def changed(at: int | None) -> tuple[str, ...]:
        marks = experiment.meaningful_of(at)
        if group in (None, at):
            marks = marks | stimuli if meaningful else marks - stimuli
        return names_of(marks, classes)

    own = [changed(at) for at in range(len(experiment.groups))]
    shared = own[0] if len(own) == 1 else changed(None)
    lists = [None if names == shared else names for names in own]
    return without_stray_marks(_with_marks(experiment, shared, lists))


def without_stray_marks(experiment: Experiment) -> Experiment:
    """Drop the marks of sets and classes that the design no longer has."""
    classes, groups = experiment.stimuli.classes, range(len(experiment.groups))

    def kept(names: Iterable[str], group: int | None) -> tuple[str, ...]:
        return tuple(n for n in names if _exists(n, sets_on_offer(experiment, group), classes))

    own = [experiment.groups[at].meaningful for at in groups]
    lists = [None if names is None else kept(names, at) for at, names in enumerate(own)]
    return _with_marks(experiment, kept(experiment.stimuli.meaningful, None), lists)


def with_abstract_control(experiment: Experiment) -> Experiment:
    """A lone group as two: one with no meaningful stimuli, and one with those that it had."""
    (only,), names = experiment.groups, experiment.meaningful_names(0)
    groups = tuple(
        replace(only, name=_group_name(marks), meaningful=marks or None) for marks in ((), names)
    )
    return replace(experiment, stimuli=replace(experiment.stimuli, meaningful=()), groups=groups)


def _group_name(names: tuple[str, ...]) -> str:
    if len(names) > _MOST_IN_A_NAME:
        return "With pictures"
    if len(names) == 1 and not names[0].isalpha():
        return f"{names[0]} as a picture"
    return f"{listed(list(names))} as pictures" if names else "Abstract"


def _with_marks(
    experiment: Experiment, shared: tuple[str, ...], own: list[tuple[str, ...] | None]
) -> Experiment:
    """A name such as "C as pictures", which only lists a group's marks, changes with them."""
    groups = list(experiment.groups)
    for at, names in enumerate(own):
        name, new = groups[at].name, _group_name(shared if names is None else names)
        follows = name == _group_name(experiment.meaningful_names(at))
        if follows and all(group.name != new for group in groups):
            name = new
        groups[at] = replace(groups[at], name=name, meaningful=names)
    stimuli = replace(experiment.stimuli, meaningful=shared)
    return replace(experiment, stimuli=stimuli, groups=tuple(groups))


def _reached(experiment: Experiment, group: int | None) -> Iterable[int]:
    return range(len(experiment.groups)) if group is None else [group]


def _marks(experiment: Experiment, group: int) -> set[Stimulus]:
    """Like `meaningful_of`, for an experiment that may not have passed its checks."""
    classes, sets = experiment.stimuli.classes, sets_on_offer(experiment, group)
    names = (name for name in experiment.meaningful_names(group) if _exists(name, sets, classes))
    return {one for name in names for one in stimuli_named(name, classes)}


def _exists(name: str, sets: list[str], classes: int) -> bool:
    with suppress(InputError):
        letter, number = stimuli_named(name, 1)[0]
        return letter in sets and 1 <= number <= classes
    return False
