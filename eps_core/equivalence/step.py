"""One thing that happens to a participant."""

from typing import Literal, NamedTuple

# "silent" is a training trial without feedback.
Kind = Literal["feedback", "silent", "test", "delay", "pretrained"]


class Step(NamedTuple):
    """A trial, a delay of `amount` trials, or a link of weight `amount` from sample to answer."""

    kind: Kind
    sample: str = ""
    comparisons: tuple[str, ...] = ()
    answer: str = ""
    choice: str = ""
    phase: int = 1
    cycle: int = 1
    block: int = 1
    trial: int = 1
    attempt: int = 1
    amount: float = 0.0

    @property
    def correct(self) -> bool:
        return self.choice == self.answer
