"""A rule whose associability changes, as a new model's file would be. Only tests list it."""

from eps_core.conditioning.models.interface import Rule, rates, salience, setting


class Attentive(Rule):
    key, name = "attentive", "Attentive"
    help = "A cue is learned about as fast as its trials have lately been surprising."
    citation = "made up for the tests"
    parameters = (
        salience(key, 0.8),
        setting(key, "gamma", "γ", "Recency", "Raising it makes attention change faster.", 0.5),
        *rates(key, 0.5, 0.25),
    )
    per_cue = associabilities = ("alpha",)

    def start(self, unit, settings):
        return {"strength": 0, "alpha": settings[f"alpha_{unit[0]}"]}

    def trial(self, state, shown, settings):
        state["strength"] += shown.active * state["alpha"] * shown.rate * shown.error
        state["alpha"] += shown.active * settings["gamma"] * (abs(shown.error) - state["alpha"])
