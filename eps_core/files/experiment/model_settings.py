"""The `model` tables of an equivalence experiment, read and written.

A bare key belongs to the model in force in its table, and [model.NAME] holds that model's keys.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from eps_core.base.parameter import Parameter, Settings, Value, as_written
from eps_core.base.problems import Problem
from eps_core.equivalence.design.experiment import Experiment
from eps_core.equivalence.models.table import (
    CHOICE,
    MODELS,
    every_parameter,
    find_parameter,
    model_of,
)
from eps_core.files.fields import Fields
from eps_core.files.toml_out import Inline

# Files of version 1.0.0 gave these bare keys to both of its models. They keep their results.
_ONCE_SHARED, _ONCE_SHARING = ("gamma", "beta"), ("eps", "enhanced-eps")


def read_settings(owner: Fields, shared: Settings) -> dict[str, Value]:
    """By full key. `shared` names the model, unless this table does."""
    if isinstance(owner.get("model"), str):
        return {"name": owner.setting("model", CHOICE)}
    table = _table(owner)
    settings = {"name": table.setting("name", CHOICE)} if "name" in table else {}
    in_force = model_of(settings or shared)
    for name in (key for key in table if key != "name"):
        model = MODELS.get(name)
        inner = table.table(name, [row.key for row in model.parameters]) if model else table
        for key in inner if model else [name]:
            row = find_parameter(key, model or in_force)
            if row.full_key in settings:
                inner.refuse(key, "This key is given twice. Delete one.")
            settings[row.full_key] = inner.setting(key, row)
    return settings


def with_old_sharing(experiment: Experiment, top: Fields) -> tuple[Experiment, list[Problem]]:
    """Give the other model its copy of each bare setting that it would have shared."""
    problems = []
    for row, value in list(_once_shared(experiment, top)):
        other, own = MODELS[row.model].name, experiment.model_of(None)
        message = (
            f"This file gives {row.symbol} = {row.show(value)} to both {own.name} and {other}, as "
            f"version 1.0.0 did, and it may not suit both. Their defaults are "
            f"{row.show(find_parameter(row.key, own).default)} and {row.show(row.default)}. "
            "Each model now keeps its own value: choose the model to change it."
        )
        problems.append(Problem("shared-setting", message, ("model", row.key), "warning"))
        experiment = replace(experiment, model={**experiment.model, row.full_key: value})
    return experiment, problems


def _once_shared(experiment: Experiment, top: Fields) -> Iterator[tuple[Parameter, Value]]:
    own = experiment.model_of(None)
    if own.key not in _ONCE_SHARING or isinstance(top.get("model"), str):
        return
    other = next(MODELS[key] for key in _ONCE_SHARING if key != own.key)
    bare = [find_parameter(key, own) for key in _table(top) if key not in MODELS]
    # Keys of the default model show that the file was made for that one, and then switched.
    switched = other.key == CHOICE.default and any(row.model == other.key for row in bare)
    users = [g for at, g in enumerate(experiment.groups) if experiment.model_of(at) is other]
    for given in (row for row in bare if row.key in _ONCE_SHARED):
        row = find_parameter(given.key, other)
        inherits = any(row.full_key not in group.model for group in users)
        if (switched or inherits) and row.full_key not in experiment.model:
            yield row, experiment.model[given.full_key]


def settings_table(experiment: Experiment, group: int | None) -> dict[str, Any]:
    """The keys of the model in force are bare, unless they would then be read as shared."""
    given = experiment.model if group is None else experiment.groups[group].model
    own = experiment.model_of(group)
    others = [model.key for model in experiment.models_in_use if group is None and model is not own]
    unsafe = {key for key in _ONCE_SHARED for other in others if f"{other}.{key}" not in given}
    table: dict[str, Any] = {}
    for row in (row for row in every_parameter() if row.full_key in given):
        bare = row.model in ("", own.key) and row.key not in unsafe
        home = table if bare else table.setdefault(row.model, {})
        value = as_written(given[row.full_key])
        home[row.key] = Inline(value) if isinstance(value, dict) else value
    return table


def _table(owner: Fields) -> Fields:
    return owner.table("model", dict.fromkeys([*(row.key for row in every_parameter()), *MODELS]))
