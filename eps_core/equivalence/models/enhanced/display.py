"""How Enhanced EPS shows and explains its network."""

import math

import numpy as np

from eps_core.base.arrays import Array
from eps_core.base.parameter import Settings, number
from eps_core.equivalence.models import display
from eps_core.equivalence.models.display import Account, Explanation, Option, Quantity, Weight
from eps_core.equivalence.models.enhanced.enhancement import SHARES, SPREAD
from eps_core.equivalence.models.enhanced.kernels import REST
from eps_core.equivalence.models.eps import narration
from eps_core.equivalence.models.eps.display import exponentials
from eps_core.equivalence.models.stepping import Learner
from eps_core.equivalence.models.trials import Probe, as_trials
from eps_core.equivalence.step import Step
from eps_core.equivalence.stimuli import Clips

_DERIVATIONS = {"enhanced": "Enhanced EPS"}
_METHOD = "The model reads its answer from the enhanced network."
_QUANTITIES = (
    Quantity("Weight W", "W", "The link's weight in the enhanced network.", "weight"),
    Quantity(
        "Normalised", "Norm.", "W as a share of the sample's weights to this set.", "normalised"
    ),
    Quantity("Chance, with βt", "Chance", "The chance of being chosen, by softmax.", "chance"),
)


class _Display(display.Display):
    weight = Weight("h", "strength", REST)
    enhanced = Weight("W", "enhanced weight", 0, True, "Made by enhancement", contrast=1.7)
    beginning = narration.BEGINNING
    derivations = _DERIVATIONS

    def tell(
        self, step: Step, clips: Clips, before: Array, after: Array, settings: Settings
    ) -> Account:
        gamma, sign = number(settings["gamma"]), 1 if step.correct else -1
        if step.kind == "delay":
            return narration.tell_delay(gamma)
        if step.kind == "feedback":
            gains = ("1", sign), ("K", sign * number(settings["k"]))
            return narration.tell_feedback(step, clips, before, after, gamma, [step.choice], gains)
        weights = display.weights_in(step, clips, after) if step.kind == "silent" else None
        return Account(narration.UNTAUGHT, narration.DIRECT, weights)

    def explain(
        self, learner: Learner, question: Probe, derivation: str, timed: bool
    ) -> Explanation:
        (start, *goals), names = question, learner.clips.names
        chances = learner.follow(as_trials([question]))[0].tolist()
        read = learner.memory.matrices[[SPREAD, SHARES], start][:, goals].tolist()
        options = tuple(
            Option(names[goal], w, chance, share, -math.log(w) if w else math.inf)
            for goal, chance, w, share in zip(goals, chances, *read, strict=True)
        )
        return Explanation(names[start], derivation, options, _QUANTITIES, _METHOD)

    def shares(self, weights: Array, rows: Array) -> Array:
        return super().shares(exponentials(weights, rows["beta"]), rows)

    def enhance(self, learner: Learner, weights: Array) -> Array:
        links = learner.memory.links
        links.linked[:], links.gain[:] = ~np.isnan(weights), np.nan_to_num(weights)
        links.state["scale"], links.state["indexed"], links.state["spread"] = 1, False, False
        learner.follow(as_trials([(0, 0)]))
        w = learner.memory.matrices[SPREAD]
        return np.where(w > 0, w, np.nan)


DISPLAY = _Display()
