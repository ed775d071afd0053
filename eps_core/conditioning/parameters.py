"""The parameter table of the conditioning models. Keys are MODEL.KEY."""

import re
from collections.abc import Iterable
from typing import Any

from eps_core.base.parameter import Parameter
from eps_core.base.problems import InputError, Problem, suggest
from eps_core.conditioning.design.notation import stimulus_name

RESCORLA_WAGNER = "rescorla-wagner"
ADDED_ELEMENTS = "added-elements"
PEARCE = "pearce"
LATENT = "latent-variable"

MODELS = {
    RESCORLA_WAGNER: "Rescorla-Wagner",
    ADDED_ELEMENTS: "Added elements",
    PEARCE: "Pearce",
    LATENT: "Latent variable",
}
MODEL_HELP = {
    RESCORLA_WAGNER: "Each cue has a weight, and a compound predicts the sum of its cues.",
    ADDED_ELEMENTS: "Rescorla-Wagner with one more unit for each trained compound.",
    PEARCE: "One unit for each trained pattern, which generalizes to similar patterns (1994).",
    LATENT: "Infers hidden causes that make stimuli occur together. Bayesian; takes seconds.",
}
ELEMENTAL = (RESCORLA_WAGNER, ADDED_ELEMENTS)  # the models with a salience per cue
MOST_LATENTS = 8
BLOCK_TRIALS = 10  # the weights drift from one block to the next


def _row(model: str, key: str, *words: Any, **options: Any) -> Parameter:
    return Parameter(model, f"{model}.{key}", *words, **options)


def _salience(model: str) -> Parameter:
    text = "How noticeable a cue is. Raising it speeds up learning about every cue."
    return _row(model, "alpha", "α", "Salience", text, 0.4)


def _rates(model: str, present: float, absent: float) -> tuple[Parameter, ...]:
    return (
        _row(model, "beta", "β", "Rate with outcome",
             "The learning rate on trials with the outcome. Raising it speeds up acquisition.",
             present),
        _row(model, "beta_absent", "β−", "Rate without outcome",
             "The learning rate on trials without the outcome. Raising it speeds up extinction.",
             absent),
        _row(model, "lambda", "λ", "Outcome size",
             "The strength that the outcome supports. Raising it scales up every prediction.",
             1.0, legal=(0, 1000), usual=(0, 2), rare=True),
    )  # fmt: skip


TABLE: tuple[Parameter, ...] = (
    _salience(RESCORLA_WAGNER),
    *_rates(RESCORLA_WAGNER, 0.5, 0.4),
    _salience(ADDED_ELEMENTS),
    _row(ADDED_ELEMENTS, "alpha_configural", "αc", "Compound salience",
         "The salience of a compound's own unit. Raising it speeds up discriminations such as XOR.",
         0.2),
    *_rates(ADDED_ELEMENTS, 0.5, 0.4),
    _row(ADDED_ELEMENTS, "configural", "", "Compound unit is on",
         "Whether the unit for AB is also on in ABC, or only in AB itself, as in PALMS.",
         "contained", rare=True,
         choices={"contained": "In larger compounds too", "exact": "In its own compound only"}),
    *_rates(PEARCE, 0.2, 0.16),
    _row(LATENT, "latent_ratio", "g", "Readiness for causes",
         "Before training, each extra latent cause is this many times as likely. Raising it "
         "makes the model split trials among causes sooner.",
         0.1, legal=(1e-6, 1), usual=(0.001, 1), log=True),
    _row(LATENT, "link_probability", "π", "Chance of a link",
         "The prior chance that a cause is linked to a stimulus. Raising it lets each cause take "
         "in more stimuli.", 0.1, legal=(1e-6, 0.99), usual=(0.01, 0.9), log=True),
    _row(LATENT, "weight_scale", "w", "Typical link strength",
         "The mean size of a link's weight under the Laplace prior. Raising it makes strong links "
         "cheaper, so that fewer trials establish a cause.",
         2.0, legal=(0.25, 10), usual=(0.5, 8)),
    _row(LATENT, "inhibitory_share", "q", "Inhibitory links",
         "The prior share of links that are negative. Raising it favors inhibition; at 0 a cause "
         "can only turn stimuli on.", 0.5, legal=(0, 0.99), usual=(0, 0.9)),
    _row(LATENT, "stimulus_bias", "b", "Stimulus base rate",
         "The log odds that a stimulus occurs with no cause. Raising it lets more be put down to "
         "chance; low values make stimuli rare.", -8.0, legal=(-30, 5), usual=(-15, 0)),
    _row(LATENT, "latent_bias", "c", "Cause base rate",
         "The prior mean of the log odds that a cause is active. Raising it expects causes to be "
         "active more often.", 0.0, legal=(-10, 10), usual=(-4, 2)),
    _row(LATENT, "latent_bias_sd", "σc", "Spread of cause rates",
         "The prior standard deviation of those log odds. Raising it allows very rare and very "
         "common causes.", 0.5, legal=(0.01, 5), usual=(0.1, 3)),
    _row(LATENT, "blanks", "", "Blank trials per trial",
         "Empty moments added for each real trial, as time between trials. Raising it makes "
         "stimuli that occur together more of a coincidence.", 4.0, legal=(0, 100), usual=(0, 12)),
    _row(LATENT, "drift", "1−ρ", "Drift",
         "How far the weights wander in each block of 10 trials. At 0 the order of trials is "
         "ignored. Raising it favors recent trials, and makes delays cause forgetting.",
         0.0, usual=(0, 0.3)),
    _row(LATENT, "max_latents", "", "Most causes",
         "The cap on the number of latent causes. Raising it allows richer structures.",
         MOST_LATENTS, legal=(1, MOST_LATENTS), usual=(1, MOST_LATENTS), whole=True, rare=True),
    _row(LATENT, "effort", "", "Sampling",
         "How long to sample. Each goes on until its runs agree, or up to a limit.",
         "standard", rare=True,
         choices={"quick": "Quick", "standard": "Standard", "thorough": "Thorough"}),
    _row(LATENT, "search", "", "Search",
         "Wide looks for every kind of structure. Narrow looks only for causes shaped like the "
         "trials: these are easier to read, but it misses far more probable ones, as in XOR.",
         "wide", rare=True, choices={"wide": "Wide", "narrow": "Narrow (misses structures)"}),
    _row(LATENT, "runs", "", "Independent runs",
         "Their spread is the error bar. Raising it narrows the bar, and takes longer.",
         4, legal=(4, 32), usual=(4, 16), whole=True, rare=True),
    _row(LATENT, "curve_points", "", "Curve points per phase",
         "The model is fitted afresh at this many points of each phase, its end included. Raising "
         "it fills in the learning curve, and takes longer.",
         1, legal=(1, 20), usual=(1, 10), whole=True, rare=True),
)  # fmt: skip

_BY_KEY = {row.key: row for row in TABLE}

# Named priors, as changes from the default one.
PRIOR_PRESETS: dict[str, dict[str, float]] = {
    "Default prior": {},
    "Excitatory links, rarer causes": {
        f"{LATENT}.inhibitory_share": 0.0,
        f"{LATENT}.latent_bias": -1.0,
        f"{LATENT}.latent_bias_sd": 1.0,
    },
}
PRIOR_KEYS = tuple(
    row.key
    for row in TABLE
    if row.model == LATENT and not row.rare and row.key != f"{LATENT}.drift"
)

_SHORT_NAMES = {"rw": RESCORLA_WAGNER, "ae": ADDED_ELEMENTS, "lv": LATENT}


def find_model(word: str) -> str:
    """A model's key, from its name in any letter case."""
    key = re.sub(r"[\s_–]+", "-", word.strip().lower())
    key = _SHORT_NAMES.get(key, key)
    if key not in MODELS:
        raise InputError(f'There is no model "{word[:60]}". {suggest(key, MODELS)}')
    return key


def cue_salience(model: str, cue: str, default: float = 0.4) -> Parameter:
    """The row for one cue's own salience, such as rescorla-wagner.alpha_A."""
    text = f"Replaces α for {cue} alone. Raising it lets {cue} overshadow other cues."
    return _row(model, f"alpha_{cue}", "α", f"Salience of {cue}", text, default, rare=True)


def find_parameter(key: str, cues: Iterable[str] | None = None) -> Parameter:
    """The row for MODEL.KEY in any letter case. Given `cues`, a salience must be one of theirs."""
    model, dot, name = re.sub(r"(?i)^model\.", "", key.strip()).partition(".")
    try:
        if not dot:
            owners = [full for full in _BY_KEY if full.endswith("." + model.lower())]
            advice = f"Write {' or '.join(owners)}." if owners else suggest(model, _BY_KEY)
            raise InputError(f"A setting is named after its model, as MODEL.KEY. {advice}")
        return _find(find_model(model), name.strip(), cues)
    except InputError as error:
        raise InputError(Problem("unknown-key", str(error), ("model", key))) from None


def _find(model: str, name: str, cues: Iterable[str] | None) -> Parameter:
    word = name.lower().replace("-", "_")
    if row := _BY_KEY.get(f"{model}.{word}"):
        return row
    known = [row.key.partition(".")[2] for row in TABLE if row.model == model]
    if model in ELEMENTAL and word.startswith("alpha_"):
        cue = stimulus_name(name[len("alpha_") :].strip("()"))
        present = None if cues is None else list(cues)
        if cue and (present is None or cue in present):
            return cue_salience(model, cue)
        known += [f"alpha_{cue}" for cue in present or ()]
    raise InputError(f'{MODELS[model]} has no setting "{name[:60]}". {suggest(word, known)}')
