from eps_core.equivalence.models import display
from eps_core.equivalence.models.trials import as_trials

_DERIVATIONS = {"habit": "Habit"}


class _Display(display.Display):
    weight = display.Weight("n", "count", derived="Habit")
    beginning = "There are no habits yet."
    derivations = _DERIVATIONS

    def tell(self, step, clips, before, after, settings):
        return display.Account("It is counted.", weights=None if step.kind == "test" else {})

    def explain(self, learner, question, derivation, timed):
        sample, *names = (learner.clips.names[clip] for clip in question)
        chances = learner.follow(as_trials([question]))[0].tolist()
        options = tuple(display.Option(n, p, p) for n, p in zip(names, chances, strict=True))
        return display.Explanation(sample, derivation, options, (), "By habit.")


DISPLAY = _Display()
