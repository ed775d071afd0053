"""How stimuli are numbered inside the engine."""

from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Clips:
    """Every member of every set: a clip's number is set × classes + class, all from 0."""

    sets: tuple[str, ...]
    classes: int

    def __len__(self) -> int:
        return len(self.sets) * self.classes

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(f"{s}{number}" for s in self.sets for number in range(1, self.classes + 1))

    def number(self, letter: str, class_number: int) -> int:
        return self.sets.index(letter) * self.classes + class_number - 1

    def members(self, letter: str) -> range:
        return range(self.number(letter, 1), self.number(letter, 1) + self.classes)
