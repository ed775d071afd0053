"""How the Hebbian model shows and explains its network."""

from collections.abc import Sequence

import numpy as np

from eps_core.base.arrays import Array
from eps_core.base.parameter import Settings, number
from eps_core.base.wording import brief, counted
from eps_core.equivalence.models import display
from eps_core.equivalence.models.display import Account, Explanation, LinkChange, Option, Quantity
from eps_core.equivalence.models.stepping import Learner
from eps_core.equivalence.models.trials import Probe, as_trials
from eps_core.equivalence.step import Step
from eps_core.equivalence.stimuli import Clips

_DERIVATIONS = {"hebbian": "Hebbian"}
_QUANTITIES = (
    Quantity("Relatedness W", "W", "The weight of the link from the sample.", "weight"),
    Quantity("Chance", "Chance", "The chance of being chosen. Ties share it.", "chance"),
)
_OUR_RULE = "Tovar's tests only read W. Choosing by it is EPS Lab's addition."
_LEAST_CHANGE = 0.005  # smaller ones are not told


class _Display(display.Display):
    weight = display.Weight("W", "relatedness", bounded=True, derived="Derived link")
    beginning = (
        "Every weight is 0. On each trial the sample and the choice become active, activity "
        "spreads along their links, and stimuli that are active together are linked."
    )
    derivations = _DERIVATIONS

    def tell(
        self, step: Step, clips: Clips, before: Array, after: Array, settings: Settings
    ) -> Account:
        if step.kind == "delay":
            return Account("Nothing is learned, and in this model nothing fades.", weights={})
        before, after = np.nan_to_num(before), np.nan_to_num(after)
        weights = display.weights_in(step, clips, before)
        method = _method(list(weights.values()))
        if step.kind != "feedback":
            untaught = "No feedback is given, so nothing is learned."
            return Account(untaught, method, weights, notes=[_OUR_RULE])
        changes = _changes(step, clips, np.maximum(before, 0), after)
        threshold = brief(number(settings["threshold"]))
        notes = [f"Links that are active together at θ = {threshold} or less only weaken."]
        if (before < 0).any():
            notes.append("Negative weights act for one trial, and went back to 0.")
        return Account(_consequence(step, changes), method, weights, changes, notes)

    def explain(
        self, learner: Learner, question: Probe, derivation: str, timed: bool
    ) -> Explanation:
        (start, *goals), names = question, learner.clips.names
        chances = learner.follow(as_trials([question]))[0].tolist()
        weights = learner.memory.w[start, goals].tolist()
        options = tuple(map(Option, (names[goal] for goal in goals), weights, chances))
        return Explanation(
            names[start], derivation, options, _QUANTITIES, _method(weights), notes=(_OUR_RULE,)
        )


def _method(weights: Sequence[float]) -> str:
    if sum(weights) > 0:
        return "The comparison most related to the sample is chosen."
    if min(weights) < 0 <= max(weights):
        return "The choice is a guess, avoiding a comparison that was just wrong."
    return "No comparison is related to the sample, so the choice is a guess."


def _changes(step: Step, clips: Clips, before: Array, after: Array) -> list[LinkChange]:
    """Each pair once: the chosen link first, then the largest changes."""
    names, changes = clips.names, []
    for pair in np.argwhere(np.triu(np.abs(after - before) >= _LEAST_CHANGE)).tolist():
        a, b = pair[::-1] if names[pair[1]] == step.sample else pair
        amount = float(after[a, b] - before[a, b])
        changes.append(LinkChange(names[a], names[b], before[a, b], brief(abs(amount)), amount))
    return sorted(changes, key=lambda c: (c[:2] != (step.sample, step.choice), -abs(c.amount)))


def _consequence(step: Step, changes: Sequence[LinkChange]) -> str:
    own = [change for change in changes if change[:2] == (step.sample, step.choice)]
    verb = "hardly changes" if not own else "grows" if own[0].amount > 0 else "weakens"
    others = len(changes) - len(own)
    spread = f" Activity spreads, and changes {counted(others, 'other link')}." if others else ""
    return f"That link {verb}, both ways.{spread}"


DISPLAY = _Display()
