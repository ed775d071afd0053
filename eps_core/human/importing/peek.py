"""What the first rows of a column show about it."""

from collections.abc import Mapping
from functools import cached_property
from itertools import combinations

from eps_core.equivalence.stimuli import Stimulus
from eps_core.files.tables.reading import Sheet
from eps_core.human.importing import cells
from eps_core.human.importing.stimuli import bracketed, is_placeholder, listed, stem, stimulus_in


class Peek:
    def __init__(self, sheet: Sheet, index: int) -> None:
        self.cells = ["" if cells.is_blank(row[index]) else row[index] for row in sheet.head]
        self.values = set(self.cells) - {""}

    @cached_property
    def has_stimuli(self) -> bool:
        found = {value for value in self.values if _first_stimulus(listed(value))}
        real = sum(not is_placeholder(cell) and not cells.is_no_response(cell)
                   for cell in self.cells if cell and cell not in found)  # fmt: skip
        return len(found) > 1 and sum(cell in found for cell in self.cells) > real

    @cached_property
    def has_lists(self) -> bool:
        lists = {value for value in self.values if len(listed(value)) > 1}
        return 2 * sum(cell in lists for cell in self.cells) > sum(map(bool, self.cells))

    @cached_property
    def lists_stimuli(self) -> bool:
        named = (sum(map(bool, map(stimulus_in, listed(value)))) for value in self.values)
        return 2 * sum(count > 1 for count in named) > len(self.values)

    @cached_property
    def stimuli(self) -> list[Stimulus | None]:
        found = {value: _first_stimulus(bracketed(value)) for value in self.values}
        return [found.get(cell) for cell in self.cells]

    @cached_property
    def is_count(self) -> bool:
        """Whether it holds numbers, and not just the zeros that mark an unused position."""
        return self.values != {"0"} and all(cells.number_in(v) is not None for v in self.values)

    @cached_property
    def has_scores(self) -> bool:
        return all(value[0].isdigit() or value[0] in ".," for value in self.values)

    @cached_property
    def is_marks(self) -> bool:
        return 2 * sum(cells.right_or_wrong(v) is not None for v in self.values) > len(self.values)

    @cached_property
    def is_flag(self) -> bool:
        """Whether it says yes and no, and nothing else."""
        return set(map(cells.yes_or_no, self.values)) == {True, False}

    def overlaps(self, other: "Peek") -> bool:
        """Whether the two ever say different things in one row."""
        pairs = set(zip(self.cells, other.cells, strict=True))
        return any(a and b and stem(a) != stem(b) for a, b in pairs)

    def is_of_other_sets(self, other: "Peek") -> bool:
        """Whether, in most rows, the two name stimuli of different sets."""
        theirs = [_first_stimulus(listed(cell)) for cell in other.cells]
        pairs = [(a, b) for a, b in zip(self.stimuli, theirs, strict=True) if a and b]
        return 2 * sum(a.letter != b.letter for a, b in pairs) > len(pairs)


def _first_stimulus(names: list[str]) -> Stimulus | None:
    return next(filter(None, map(stimulus_in, names)), None)


def never_equal(peeks: Mapping[int, Peek]) -> list[int]:
    """The most columns of which no two ever hold the same stimulus: the comparisons."""
    indices = list(peeks)[:12]
    clash = {
        pair
        for pair in combinations(indices, 2)
        if any(a and a == b for a, b in zip(*(peeks[i].stimuli for i in pair), strict=True))
    }
    for size in range(len(indices), 1, -1):
        for group in combinations(indices, size):
            if clash.isdisjoint(combinations(group, 2)):
                return list(group)
    return []
