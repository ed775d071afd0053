"""How a model shows and explains its network. Each model's `display` module has one of these."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from eps_core.base.arrays import Array
from eps_core.base.parameter import Settings
from eps_core.base.wording import brief
from eps_core.equivalence.models.stepping import Learner
from eps_core.equivalence.models.trials import Probe
from eps_core.equivalence.step import Step
from eps_core.equivalence.stimuli import Clips


class Weight(NamedTuple):
    """What the numbers on a network's links are."""

    symbol: str
    name: str
    rest: float = 0.0  # where its scale begins
    bounded: bool = False  # it stays under about 1, and has no transition probabilities
    derived: str = ""  # what a link is called that was trained in neither direction
    contrast: float = 1.0  # above 1 where nearly everything is linked


class LinkChange(NamedTuple):
    """A link that a trial changed: before + amount = after."""

    source: str
    target: str
    before: float  # after this trial's forgetting
    symbol: str  # of the amount, such as K1
    amount: float

    @property
    def after(self) -> float:
        return self.before + self.amount

    def __str__(self) -> str:
        """Such as "A1→B1: 3.2 + K1 = 4.2"."""
        sign = "−" if math.copysign(1, self.amount) < 0 else "+"
        sum_text = f"{brief(self.before)} {sign} {self.symbol} = {brief(self.after)}"
        return f"{self.source}→{self.target}: {sum_text}"


class Account(NamedTuple):
    """What one step did, in the model's terms."""

    consequence: str
    method: str = ""  # how the choice was made
    weights: Mapping[str, float] | None = None  # behind it; None if it must be explained instead
    changes: Sequence[LinkChange] = ()
    notes: Sequence[str] = ()


class Option(NamedTuple):
    """One comparison of an explanation. What does not apply is NaN."""

    name: str
    weight: float  # the path's product, the probability of absorption, or the link's weight
    chance: float  # of being chosen
    normalised: float = math.nan
    cost: float = math.nan  # −ln of `weight`; infinite if out of reach
    h: float = math.nan  # the weight that a direct link would need
    path: tuple[str, ...] = ()  # the best


class Quantity(NamedTuple):
    """A line of an explanation's table."""

    label: str
    short: str  # as the heading of a narrow column
    meaning: str
    field: str  # of Option


@dataclass(frozen=True, eq=False)
class Explanation:
    """Why a participant would choose as they do."""

    sample: str
    derivation: str  # a key of `Display.derivations`
    options: tuple[Option, ...]
    quantities: tuple[Quantity, ...]
    method: str
    direct: bool = False  # the sample's own links set the chances, so there is nothing to light
    travels: bool = False  # it goes along links, where others read one link to each comparison
    notes: tuple[str, ...] = ()
    theta: float = math.nan  # the share of choices that are not guesses
    steps: float = math.nan
    flow: Array | None = None  # (clips, clips): how often a walk is expected to take each link


class Display(ABC):
    weight: ClassVar[Weight]
    enhanced: ClassVar[Weight | None] = None  # of the network that `enhance` gives
    beginning: ClassVar[str]  # said before the first trial
    derivations: ClassVar[Mapping[str, str]]  # key → name. Of several, `derivation` chooses.

    @abstractmethod
    def tell(
        self, step: Step, clips: Clips, before: Array, after: Array, settings: Settings
    ) -> Account:
        """Of any step but a pretrained link. The arrays are the weights on either side of it."""

    @abstractmethod
    def explain(
        self, learner: Learner, question: Probe, derivation: str, timed: bool
    ) -> Explanation:
        """Of one probe. If `timed`, it stands for a real trial. The learner is not used again."""

    def weight_under(self, settings: Settings) -> Weight:
        return self.weight

    def shares(self, weights: Array, rows: Array) -> Array:
        """Each link's share of its source's, for (participants, clips, clips) weights."""
        odds = np.fmax(weights, 0)
        return np.asarray(odds / np.maximum(odds.sum(axis=-1, keepdims=True), 1e-300))

    def enhance(self, learner: Learner, weights: Array) -> Array:
        """The network that a test would read, if the model first reworks the one it has learned."""
        return weights


def weights_in(step: Step, clips: Clips, weights: Array) -> dict[str, float]:
    """Of the links from a trial's sample to its comparisons."""
    number = clips.names.index
    return {name: float(weights[number(step.sample), number(name)]) for name in step.comparisons}
