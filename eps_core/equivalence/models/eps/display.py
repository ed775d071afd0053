"""How EPS shows and explains its network."""

import math

import numpy as np

from eps_core.base.arrays import Array
from eps_core.base.parameter import Settings, number
from eps_core.equivalence.models.display import Account, Display, Explanation, Weight, weights_in
from eps_core.equivalence.models.eps import DERIVATIONS, explanation, narration
from eps_core.equivalence.models.eps.layout import REST, SOFTMAX
from eps_core.equivalence.models.stepping import Learner
from eps_core.equivalence.models.trials import DELAY, Probe, new_trials
from eps_core.equivalence.step import Step
from eps_core.equivalence.stimuli import Clips


class _Display(Display):
    weight = Weight("h", "strength", REST)
    beginning = narration.BEGINNING
    derivations = DERIVATIONS

    def weight_under(self, settings: Settings) -> Weight:
        return self.weight._replace(derived="Derived, now direct" * bool(settings["rehearsal"]))

    def tell(
        self, step: Step, clips: Clips, before: Array, after: Array, settings: Settings
    ) -> Account:
        gamma = number(settings["gamma"])
        if step.kind == "delay":
            return narration.tell_delay(gamma)
        if step.kind != "feedback":  # such a choice comes after the trial's forgetting
            had, has = (weights_in(step, clips, weights) for weights in (before, after))
            known = None if any(map(math.isnan, had.values())) else has
            result = narration.UNTAUGHT
            if settings["rehearsal"]:
                result = narration.rehearsed(step, had[step.choice], has[step.choice])
            notes = narration.forgetting("On each trial", gamma)
            return Account(result, narration.DIRECT, known, notes=notes)
        if step.correct or settings["errors"] == "punish":
            sign, targets, keys = 1 if step.correct else -1, [step.choice], ("k1", "k2")
        else:
            sign, keys = 1, ("k3", "k4")
            targets = [name for name in step.comparisons if name != step.choice]
        forward, back = ((key.upper(), sign * number(settings[key])) for key in keys)
        return narration.tell_feedback(step, clips, before, after, gamma, targets, (forward, back))

    def explain(
        self, learner: Learner, question: Probe, derivation: str, timed: bool
    ) -> Explanation:
        if timed:
            moment = new_trials(1, 1)
            moment.rows["kind"], moment.rows["amount"] = DELAY, 1
            learner.follow(moment)
        return explanation.explain(learner, question, derivation)

    def shares(self, weights: Array, rows: Array) -> Array:
        """Equations 1 and 3."""
        softmax = rows["policy"][0] == SOFTMAX
        return super().shares(exponentials(weights, rows["beta"]) if softmax else weights, rows)


def exponentials(h: Array, beta: Array) -> Array:
    """exp(βh), scaled against overflow, for each participant's network."""
    top = np.fmax.reduce(h, axis=-1, keepdims=True)
    return np.asarray(np.exp(beta[:, None, None] * (h - top)))


DISPLAY = _Display()
