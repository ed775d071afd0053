"""The parameter table of the equivalence models."""

from collections.abc import Mapping
from functools import cache, partial

from eps_core.base.parameter import Need, Parameter, Value
from eps_core.base.problems import InputError, Problem, suggest

EPS = "eps"
ENHANCED = "enhanced-eps"

_eps = partial(Parameter, EPS, may_vary=True)
_enhanced = partial(Parameter, ENHANCED, may_vary=True)
_gain = partial(_eps, legal=(0, 1e9), usual=(0.01, 50), log=True)
_REINFORCING = Need("errors", ("reinforce-others",), "Punished errors use K1 and K2 instead.")
_FORGETTING = "The share of what each link has learned that fades on every trial. Raising it makes "

MODEL = Parameter(
    "", "name", "", "Model",
    "EPS derives relations on each test trial. Enhanced EPS, its 2021 successor, spreads what "
    "was learned through the whole network before a test.",
    EPS, choices={EPS: "EPS", ENHANCED: "Enhanced EPS"},
)  # fmt: skip

TABLE: tuple[Parameter, ...] = (
    MODEL,
    _eps("gamma", "γ", "Forgetting", _FORGETTING + "early relations fade and late tests weaker.",
         0.001, usual=(1e-5, 1), log=True),
    _gain("k1", "K1", "Reinforcement",
          "Added to the link from the sample to a correct choice. Raising it speeds up training.",
          1.0),
    _gain("k2", "K2", "Symmetry",
          "Added to the link back from a correct choice to the sample. Raising it strengthens "
          "symmetry and equivalence.", 0.9),
    _gain("k3", "K3", "Learning from errors",
          "After an error, added to the links from the sample to the comparisons not chosen. "
          "Raising it makes errors teach more, about the other foils too.",
          0.5, needs=_REINFORCING),
    _gain("k4", "K4", "Symmetry from errors",
          "After an error, added to the links back from the comparisons not chosen. Raising it "
          "makes errors teach more in reverse.", 0.45, needs=_REINFORCING),
    _eps("theta", "θ", "Memory sharpness",
         "The share of derived choices that use memory; the rest are guesses. Raising it "
         "strengthens transitivity and equivalence.", 1.0),
    _eps("theta_decay", "", "Sharpness decay",
         "How memory sharpness falls with D, the number of nodes between sample and comparison.",
         "none", choices={"none": "None", "linear": "Linear", "power": "Power law"}),
    _eps("theta_rate", "γ′", "Decay rate",
         "How fast sharpness falls with nodal distance. Raising it deepens the nodal effect.",
         0.0, legal=(0, 100),
         needs=Need("theta_decay", ("linear", "power"), "Choose a sharpness decay to use it.")),
    _eps("policy", "", "Policy",
         "How link weights become probabilities: in proportion to h, or to exp(βh).",
         "standard", choices={"standard": "Standard", "softmax": "Softmax"}),
    _eps("beta", "β", "Choice sharpness",
         "Raising it makes the strongest link win more often. At 0 every choice is a guess.",
         0.02, legal=(0, 1e4), usual=(0.001, 10), log=True,
         needs=Need("policy", ("softmax",), "Only the softmax policy uses β.")),
    _eps("errors", "", "After an error",
         "Strengthen the comparisons not chosen (K3, K4), or weaken the chosen one (K1, K2). "
         "Punishing needs the softmax policy.",
         "reinforce-others", choices={"reinforce-others": "Reinforce others", "punish": "Punish"}),
    _eps("derivation", "", "Derivation",
         "How a relation that was never trained is worked out: by the most probable path "
         "(over all links, set by set, or only forwards), or by a random walk.",
         "max-product",
         choices={"max-product": "Max-product", "by-category": "By category",
                  "trellis": "Trellis", "random-walk": "Random walk"}),
    _enhanced("gamma", "γ", "Forgetting", _FORGETTING + "early relations fade during training.",
              0.001, usual=(1e-5, 1), log=True),
    _enhanced("k", "K", "Symmetry",
              "How much the link back to the sample learns, relative to the trained link. "
              "Raising it strengthens symmetry and equivalence.",
              1.0, legal=(0, 1e9), usual=(0, 2)),
    _enhanced("beta", "β", "Choice sharpness",
              "Raising it makes the strongest link win more often in training.",
              0.07, legal=(0, 1e4), usual=(0.001, 10), log=True),
    _enhanced("beta_test", "βt", "Test sharpness",
              "Raising it makes the best comparison win more often in tests.",
              8.0, legal=(0, 1e4), usual=(0.1, 100), log=True),
    _enhanced("alpha", "α", "Spread",
              "How far learning spreads through the network before a test. Raising it gives "
              "distant relations more weight, and blurs the classes.",
              0.8, legal=(0, 0.999999), usual=(0, 0.99)),
    _enhanced("enhancement", "", "Enhancement",
              "Directed keeps the direction of training. Symmetric treats both directions alike.",
              "directed", choices={"directed": "Directed", "symmetric": "Symmetric"}),
)  # fmt: skip


@cache
def parameters_of(model: str) -> tuple[Parameter, ...]:
    """The rows that apply to a model, the choice of model first."""
    return tuple(row for row in TABLE if row.model in ("", model))


def find_parameter(key: str, model: str = EPS) -> Parameter:
    """The row for a key in any letter case: the model's own, or else another model's."""
    word = key.strip().lower().replace("-", "_").removeprefix("model.")
    for row in (*parameters_of(model), *TABLE):
        if row.key == word:
            return row
    advice = suggest(word, dict.fromkeys(row.key for row in TABLE))
    raise InputError(Problem("unknown-key", f"There is no such setting. {advice}", ("model", key)))


def with_defaults(given: Mapping[str, Value]) -> dict[str, Value]:
    """Every setting of the chosen model. Keys of the other model are left out."""
    rows = parameters_of(str(given.get("name", EPS)))
    return {row.key: given.get(row.key, row.default) for row in rows}
