"""A small picture of what each of the latent-variable model's prior settings means."""

import math
from collections.abc import Callable

from eps_core.conditioning.models.interface import Shape
from eps_core.conditioning.training.group import Settings


def _scaled(values: list[float]) -> tuple[float, ...]:
    return tuple(value / (max(values) or 1) for value in values)


def _causes(prior: Settings) -> Shape:
    chances = [prior["latent_ratio"] ** k for k in range(int(prior["max_latents"]) + 1)]
    some = 1 - 1 / sum(chances)
    caption = f"The prior over 0, 1, 2… causes. The chance of at least one is {some:.0%}."
    return Shape(_scaled(chances), True, caption)


def _links(prior: Settings) -> Shape:
    chance = prior["link_probability"]
    counts = [math.comb(5, n) * chance**n * (1 - chance) ** (5 - n) for n in range(6)]
    caption = "The prior over how many of 5 stimuli a cause is linked to."
    return Shape(_scaled(counts), True, caption)


def _weights(prior: Settings) -> Shape:
    scale, share = prior["weight_scale"], prior["inhibitory_share"]
    weights = [(step + 0.5) / 2 for step in range(-24, 24)]
    density = [(share if w < 0 else 1 - share) * math.exp(-abs(w) / scale) for w in weights]
    return Shape(_scaled(density), False, "The prior over a link's weight, from −12 to 12.")


def _inhibition(prior: Settings) -> Shape:
    caption = "The prior over a link's weight. The darker, left side is inhibitory."
    return _weights(prior)._replace(caption=caption, marked=range(24))


def _stimulus_rate(prior: Settings) -> Shape:
    bias = prior["stimulus_bias"]
    chances = tuple(1 / (1 + math.exp(-bias - step / 2)) for step in range(33))
    caption = (
        "The chance of a stimulus as its causes' weights sum from 0 to 16. With no cause it is "
        f"{chances[0]:.2g}."
    )
    return Shape(chances, False, caption)


def _cause_rate(prior: Settings) -> Shape:
    mean, sd = prior["latent_bias"], prior["latent_bias_sd"]
    distances = [(step / 4 - mean) / sd for step in range(-24, 25)]
    typical = 1 / (1 + math.exp(-mean))
    caption = (
        f"The prior over a cause's log odds, −6 to 6. It is on about {typical:.0%} of the time."
    )
    return Shape(_scaled([math.exp(-z * z / 2) for z in distances]), False, caption)


def _blanks(prior: Settings) -> Shape:
    period = 1 + prior["blanks"]
    real = [math.floor(step / period) > math.floor((step - 1) / period) for step in range(16)]
    caption = "Time as the model sees it: tall marks are real trials, and short ones are blank."
    return Shape(tuple(1.0 if is_real else 0.15 for is_real in real), True, caption)


def _drift(prior: Settings) -> Shape:
    kept = tuple((1 - prior["drift"]) ** blocks for blocks in range(21))
    caption = f"How alike the weights are 0 to 20 blocks apart. At 10 blocks it is {kept[10]:.2f}."
    return Shape(kept, False, caption)


SHAPES: dict[str, Callable[[Settings], Shape]] = {
    "latent_ratio": _causes,
    "link_probability": _links,
    "weight_scale": _weights,
    "inhibitory_share": _inhibition,
    "stimulus_bias": _stimulus_rate,
    "latent_bias": _cause_rate,
    "latent_bias_sd": _cause_rate,
    "blanks": _blanks,
    "drift": _drift,
}
