"""The Hebbian network of Tovar's simulator (2022): derived links form during training."""

from collections.abc import Iterator

from eps_core.base.parameter import Parameter, Settings, ends
from eps_core.base.problems import Problem
from eps_core.equivalence.models.record import Model, Procedure, Reading, Variant

_HIGHEST_ADVISED_RATE = 0.5

_THRESHOLD = Parameter(
    "hebbian",
    "threshold",
    "θ",
    "Threshold",
    "How active two stimuli must be together for their link to grow. Raising it makes derived "
    "links rarer, and at 0.5 none forms. Tovar raises it for learning disability.",
    0.35,
    may_vary=True,
)
_RATE = Parameter(
    "hebbian",
    "rate",
    "β",
    "Learning rate",
    "How far a link moves on one trial. Raising it makes links form in fewer trials.",
    0.25,
    usual=(0, _HIGHEST_ADVISED_RATE),
    may_vary=True,
)


def _check(settings: Settings, procedure: Procedure) -> Iterator[Problem]:
    if ends(settings["rate"])[1] > _HIGHEST_ADVISED_RATE:
        message = (
            f"The Hebbian model is meant for a learning rate of at most {_HIGHEST_ADVISED_RATE}."
        )
        yield Problem("rate-advice", message, ("rate",), "warning")
    if "delay" in procedure.phase_types:
        message = "Nothing fades with time in the Hebbian model, so a delay has no effect."
        yield Problem("no-forgetting", message, ("name",), "warning")
    if "pretrained" in procedure.phase_types:
        message = (
            "Tovar's model has no pre-trained links. By EPS Lab's own rule, one starts at "
            "W = 1 − 1 ÷ strength."
        )
        yield Problem("own-rule", message, ("name",), "note")


_METHODS = (
    "That simulator's tests only read relatedness, the weight between a sample and its answer, and "
    "nothing in it fades with time. Two rules are EPS Lab's own: without feedback the Hebbian "
    "model chose as in training and learned nothing, and any pre-trained link of weight h started "
    "at 1 − 1/h."
)
MODEL = Model(
    __name__,
    key="hebbian",
    name="Hebbian (Tovar)",
    about="In Tovar's Hebbian model, their rival, derived links form during training.",
    citation="the Hebbian model of Tovar's 2022 simulator (after Tovar & Westermann, 2017)",
    parameters=(_THRESHOLD, _RATE),
    cure=lambda _: "Lower θ (threshold), raise β (rate)",
    variants=lambda _: [Variant("Hebbian (Tovar)", {})],
    scale=("threshold", "rate"),
    methods=lambda _: _METHODS,
    check=_check,
    reading=Reading(
        "relatedness",
        "Relatedness",
        "Relatedness W",
        "The Hebbian model's weight between a sample and its answer, as Tovar's own tests read "
        "it. Choosing by it in tests is EPS Lab's addition.",
        is_share=True,
    ),
    has_likelihood=False,  # its choices are all or nothing
    has_transitions=False,
)
