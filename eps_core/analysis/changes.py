"""What differs between two experiments, in the words of the window."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import fields
from typing import NamedTuple

from eps_core.base.numbers import show_number
from eps_core.base.wording import counted
from eps_core.equivalence.design.experiment import Experiment
from eps_core.equivalence.design.meaningful import marked, names_of
from eps_core.equivalence.design.phase import Phase, phase_names
from eps_core.equivalence.design.phase_options import OPTIONS

_TERMS = {key: option.term for key, option in OPTIONS.items()}
_MOST_PHASES_TOLD = 6


class Change(NamedTuple):
    setting: str
    pinned: str
    now: str

    def __str__(self) -> str:
        return f"{self.setting}: {self.pinned} → {self.now}"


def matched_groups(pinned: Experiment, now: Experiment) -> list[tuple[int, int]]:
    """Which groups are compared: a lone one with all, others by name, or else by position."""
    before, after = ([group.name for group in e.groups] for e in (pinned, now))
    if len(before) == 1 or len(after) == 1:
        return [(a, b) for a in range(len(before)) for b in range(len(after))]
    named = [(before.index(name), at) for at, name in enumerate(after) if name in before]
    renamed = (
        [at for at, name in enumerate(names) if name not in others]
        for names, others in ((before, after), (after, before))
    )
    return sorted([*named, *zip(*renamed, strict=False)], key=lambda pair: pair[1])


def pair_name(pinned: Experiment, now: Experiment, pair: tuple[int, int]) -> str:
    before, after = pinned.groups[pair[0]].name, now.groups[pair[1]].name
    alike = before == after or len(pinned.groups) == 1
    return after if alike else f"{after} against {before}"


def changes_between(pinned: Experiment, now: Experiment) -> list[Change]:
    """Everything that can change the results. What changed in every group is listed once."""
    pairs = matched_groups(pinned, now)
    own = {pair: list(_of_group(pinned, now, *pair)) for pair in pairs}
    counts = Counter(change for changes in own.values() for change in set(changes))
    listed = [
        change
        if counts[change] == len(pairs)
        else change._replace(setting=f"{pair_name(pinned, now, pair)}, {change.setting}")
        for pair, changes in own.items()
        for change in changes
    ]
    before, after = _shared(pinned), _shared(now)
    shared = [Change(key, before[key], after[key]) for key in before if before[key] != after[key]]
    return [*dict.fromkeys(listed), *shared]


def _shared(experiment: Experiment) -> dict[str, str]:
    return {
        "Classes": f"{experiment.stimuli.classes:,}",
        "Comparisons": f"{experiment.stimuli.comparisons:,}",
        "Groups": f"{len(experiment.groups):,}",
        "Participants": f"{experiment.participants:,}",
        "Seed": str(experiment.seed),
    }


def _of_group(pinned: Experiment, now: Experiment, first: int, second: int) -> Iterator[Change]:
    before, after = pinned.settings(first), now.settings(second)
    known = {parameter.key for parameter in pinned.parameters(first)}
    for parameter in now.parameters(second):
        key = parameter.key
        if key in known and before[key] != after[key]:
            yield Change(parameter.label, parameter.show(before[key]), parameter.show(after[key]))
    marks = _meaningful(pinned, first), _meaningful(now, second)
    if marks[0] != marks[1]:
        yield Change("Meaningful stimuli", *marks)
    yield from _of_phases(pinned.phases_of(first), now.phases_of(second))


def _meaningful(experiment: Experiment, group: int) -> str:
    return ", ".join(names_of(marked(experiment, group), experiment.stimuli.classes)) or "none"


def _of_phases(before: tuple[Phase, ...], after: tuple[Phase, ...]) -> list[Change]:
    if len(before) != len(after):
        return [Change("Procedure", _outline(before), _outline(after))]
    changes = []
    for field in fields(Phase):
        moves: dict[tuple[str, str], list[str]] = {}
        for number, (old, new) in enumerate(zip(before, after, strict=True), 1):
            values = getattr(old, field.name), getattr(new, field.name)
            if field.name != "name" and values[0] != values[1]:
                moves.setdefault((_show(values[0]), _show(values[1])), []).append(str(number))
        what = _TERMS.get(field.name) or field.name.replace("_", " ")
        for move, numbers in moves.items():
            where = f"Phase{'s' * (len(numbers) > 1)} {', '.join(numbers)}"
            changes.append(Change(f"{where}, {what}", *move))
    return changes


def _outline(phases: tuple[Phase, ...]) -> str:
    names = f" ({'; '.join(phase_names(phases))})" if len(phases) <= _MOST_PHASES_TOLD else ""
    return counted(len(phases), "phase") + names


def _show(value: object) -> str:
    if isinstance(value, Mapping):
        listed = [f"{key} = {item}" for key, item in sorted(value.items())]
        return ", ".join(listed) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return show_number(value)
    return str(value or "none")
