"""The models' table as plain names and rows, for code that does not ask their records."""

from eps_core.base.parameter import Parameter
from eps_core.conditioning.models import table

MODELS = {key: model.name for key, model in table.MODELS.items()}
MODEL_HELP = {key: model.help for key, model in table.MODELS.items()}
TABLE = tuple(row for model in table.MODELS.values() for row in model.parameters)
ELEMENTAL = tuple(key for key, model in table.MODELS.items() if model.per_cue)
RESCORLA_WAGNER, ADDED_ELEMENTS, PEARCE, LATENT = table.DEFAULT_MODELS


def cue_salience(model: str, cue: str) -> Parameter:
    return table.find_parameter(f"{model}.alpha_{cue}")
