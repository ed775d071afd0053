"""The equivalence models, and their settings by key."""

import importlib

from eps_core.base.parameter import Parameter, Settings, Value
from eps_core.base.problems import InputError, Problem, suggest
from eps_core.equivalence.models.record import Model

_FOLDERS = (
    "eps",
    "enhanced",
    "hebbian",
)
_RECORDS = [importlib.import_module(f"{__package__}.{folder}").MODEL for folder in _FOLDERS]

MODELS: dict[str, Model] = {model.key: model for model in _RECORDS}
READINGS = tuple(model.reading for model in MODELS.values() if model.reading)
CHOICE = Parameter(
    "", "name", "", "Model", " ".join(model.about for model in MODELS.values()),
    next(iter(MODELS)), choices={key: model.name for key, model in MODELS.items()},
)  # fmt: skip


def model_of(settings: Settings) -> Model:
    """An unknown name counts as the default, until `check` reports it."""
    return MODELS.get(str(settings.get("name")), _RECORDS[0])


def every_parameter() -> list[Parameter]:
    return [CHOICE, *(row for model in MODELS.values() for row in model.parameters)]


def find_parameter(key: str, *first: Model) -> Parameter:
    """The row for MODEL.KEY, or for a bare key: of these models, or else of any."""
    word = key.strip().lower().replace("-", "_").removeprefix("model.")
    rows = [*(row for model in first for row in model.parameters), *every_parameter()]
    for row in rows:
        if word in (row.key, row.full_key.replace("-", "_")):
            return row
    advice = suggest(word, dict.fromkeys(row.full_key if "." in word else row.key for row in rows))
    raise InputError(Problem("unknown-key", f"There is no such setting. {advice}", ("model", key)))


def with_full_keys(given: Settings, *models: Model) -> Settings:
    """A bare key goes to each of these models that has it, or else to the first that does.

    Unknown keys stay as they are, for `check` to report.
    """
    if all("." in key or key == CHOICE.key for key in given):
        return given
    own, every = [row for model in models for row in model.parameters], every_parameter()
    full: dict[str, Value] = {}
    for key, value in given.items():
        rows = [row for row in own if row.key == key] or [r for r in every if r.key == key][:1]
        full |= dict.fromkeys([row.full_key for row in rows] or [key], value)
    return full


def with_defaults(given: Settings) -> dict[str, Value]:
    """Every setting of the chosen model, by bare key. Those of other models are left out."""
    model = model_of(given)
    own = {r.key: given.get(r.key, given.get(r.full_key, r.default)) for r in model.parameters}
    return {CHOICE.key: model.key, **own}
