"""A model for tests alone, which learns in tests: a choice without feedback becomes a habit."""

from eps_core.base.parameter import Parameter
from eps_core.equivalence.models.record import Model, Variant

MODEL = Model(
    __name__,
    key="habit",
    name="Habit",
    about="Choices repeat themselves.",
    citation="a habit model",
    parameters=(
        Parameter("habit", "beta", "β", "Habit", "Raising it sets habits.", 0.5, may_vary=True),
    ),
    cure=lambda _: "Wait",
    variants=lambda _: [Variant("Habit", {})],
    scale=("beta",),
    learns_in_tests=lambda settings: settings["beta"] != 0,
)
