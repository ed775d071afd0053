"""What most of a column's first cells show about it. An odd cell decides nothing."""

from collections import Counter
from collections.abc import Callable
from functools import cache, cached_property

from eps_core.equivalence.stimuli import Stimulus
from eps_core.files.tables.reading import Sheet
from eps_core.human.importing import cells
from eps_core.human.importing.stimuli import is_placeholder, listed, stem, stimulus_in


class Peek:
    def __init__(self, sheet: Sheet, index: int) -> None:
        read = cache(lambda text: "" if cells.is_blank(cells.label(text)) else cells.unquoted(text))
        self.cells = [read(row[index]) for row in sheet.head]
        self.counts = Counter(filter(None, self.cells))  # gaps and errors have no say
        self.values = set(self.counts)

    def mostly(self, test: Callable[[str], object], share: float = 0.5) -> bool:
        """Whether more than that share of the filled cells pass."""
        return sum(n for cell, n in self.counts.items() if test(cell)) > share * self.counts.total()

    @cached_property
    def stimuli(self) -> list[Stimulus | None]:
        found = {v: next(filter(None, map(stimulus_in, listed(v))), None) for v in self.values}
        return [found.get(cell) for cell in self.cells]

    @cached_property
    def has_stimuli(self) -> bool:
        found = {cell for cell, stimulus in zip(self.cells, self.stimuli, strict=True) if stimulus}
        others = (v for v in self.values - found if not is_placeholder(v))
        real = sum(self.counts[value] for value in others if not cells.is_no_response(value))
        return len(found) > 1 and sum(map(self.counts.__getitem__, found)) > real

    @cached_property
    def has_lists(self) -> bool:
        return self.mostly(lambda cell: len(listed(cell)) > 1)

    @cached_property
    def is_count(self) -> bool:
        """Whether it holds numbers, and not just the zeros that mark an unused position."""
        zeros = self.counts["0"] and self.mostly(lambda cell: not cells.number_in(cell), 0.99)
        return not zeros and self.mostly(lambda cell: cells.number_in(cell) is not None)

    @cached_property
    def is_marks(self) -> bool:
        marks = [value for value in self.values if cells.right_or_wrong(value) is not None]
        return 2 * len(marks) > len(self.values) or self.mostly(marks.__contains__, 0.8)

    @cached_property
    def is_flag(self) -> bool:
        """Whether it says yes and no."""
        said = {value: cells.yes_or_no(value) for value in self.values}
        return {True, False} <= {*said.values()} and self.mostly(lambda v: said[v] is not None, 0.9)

    def overlaps(self, other: "Peek") -> bool:
        """Whether the two ever say different things in one row."""
        pairs = set(zip(self.cells, other.cells, strict=True))
        return any(a and b and stem(a) != stem(b) for a, b in pairs)

    def repeats(self, other: "Peek") -> bool:
        """Whether one is mostly a longer form of the other, as `stim1_image` is of `stim1`."""
        pairs = [sorted(map(stem, pair)) for pair in zip(self.cells, other.cells, strict=True)]
        longer = [a != b and b.startswith(a) for a, b in pairs if a]
        return sum(longer) > 0.8 * len(longer)

    def matches(self, other: "Peek", same: Callable[[Stimulus, Stimulus], bool]) -> float:
        """The share of rows in which the stimuli of the two are the same in some way."""
        pairs = [same(a, b) for a, b in zip(self.stimuli, other.stimuli, strict=True) if a and b]
        return sum(pairs) / len(pairs) if pairs else 1
