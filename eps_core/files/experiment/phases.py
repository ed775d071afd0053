"""The [[phase]] tables of an equivalence experiment, read and written."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, get_args

from eps_core.base.problems import InputError
from eps_core.equivalence.design.notation import parse_trial_type
from eps_core.equivalence.design.phase import OnFail, Phase, PhaseType, Rule, TrialType
from eps_core.files.fields import Fields, as_count, as_flag, as_number, as_text, located

_RULES: tuple[Rule, ...] = get_args(Rule)
_BLOCK = ("trials", "comparisons", "foils")
PHASE_KEYS: dict[PhaseType, tuple[str, ...]] = {
    "train": (*_BLOCK, *_RULES, "max_blocks", "feedback", "correction"),
    "test": (*_BLOCK, "blocks", "criterion", "each_type", "on_fail", "back_to", "max_cycles"),
    "delay": ("length",),
    "pretrained": ("links", "strength"),
}
_ANY_PHASE_KEY = ("type", "name", *dict.fromkeys(k for keys in PHASE_KEYS.values() for k in keys))
_INSTEAD = {("test", "mastery"): "criterion", ("train", "criterion"): "mastery"}
_INSTEAD |= {("pretrained", "trials"): "links", ("delay", "trials"): "length"}
_TYPE_WORDS = {"training": "train", "testing": "test", "pre-trained": "pretrained"}
_K_OF_N = re.compile(r"(\d{1,9})\s*(?:of|out of|/)\s*(\d{1,9})", re.IGNORECASE)
_CORRECTIONS = 10  # what `correction = true` allows
_DEFAULT = Phase()


def read_phases(owner: Fields) -> tuple[Phase, ...]:
    return tuple(_read_phase(table) for table in owner.tables("phase", _ANY_PHASE_KEY))


def _read_phase(table: Fields) -> Phase:
    kind = _read_type(table)
    if kind == "pretrained":
        trials = dict.fromkeys(table.each("links", lambda x: parse_trial_type(as_text(x))), 1)
    else:
        trials = _by_trial_type(table, "trials", "{ AB = 30 }", lambda t, key, _: t.count(key, 0))
    phase = Phase(
        type=kind,
        name=table.text("name"),
        trials=trials,
        comparisons=table.count("comparisons", None),
        foils=_by_trial_type(table, "foils", "{ A1B1 = [2, 3] }", _read_foils),
        at_least=table.count("at_least", _DEFAULT.at_least),
        consecutive=table.count("consecutive", _DEFAULT.consecutive),
        blocks=table.count("blocks", _DEFAULT.blocks),
        max_blocks=table.count("max_blocks", _DEFAULT.max_blocks),
        feedback=table.read("feedback", _switch_or(as_number, 1.0), _DEFAULT.feedback),
        correction=table.read("correction", _switch_or(as_count, _CORRECTIONS), 0),
        criterion=table.read("criterion", lambda x: _share(x, sum(trials.values())), None),
        each_type=table.flag("each_type"),
        on_fail=table.choice(
            "on_fail", get_args(OnFail), "go-back" if "back_to" in table else "continue"
        ),
        back_to=table.text("back_to"),
        max_cycles=table.count("max_cycles", _DEFAULT.max_cycles),
        length=table.count("length", _DEFAULT.length),
        strength=table.number("strength", _DEFAULT.strength),
    )
    return _with_rule(phase, table) if kind == "train" else phase


def _read_type(table: Fields) -> PhaseType:
    if "type" not in table:
        table.refuse("type", 'Each phase needs a type. Add type = "train" or type = "test".')
    word: Any = _TYPE_WORDS.get(table.text("type").strip().lower())
    kind: PhaseType = word or table.choice("type", PHASE_KEYS, "train")
    for key in table:
        if key not in ("type", "name", *PHASE_KEYS[kind]):
            instead = _INSTEAD.get((kind, key))
            fix = f'Did you mean "{instead}"?' if instead else "Delete it, or change the type."
            table.refuse(key, f'A "{kind}" phase has no such key. {fix}', "wrong-type-of-phase")
    return kind


def _with_rule(phase: Phase, table: Fields) -> Phase:
    rules = [rule for rule in _RULES if rule in table] or [_DEFAULT.rule]
    if len(rules) > 1:
        message = f"A phase ends by one rule, and this one also has {rules[0]}. Delete one."
        table.refuse(rules[1], message)
    if (least := table.read("mastery", lambda x: _k_of_n(x, phase.block_size), None)) is not None:
        return replace(phase, rule="at_least", at_least=least)
    return replace(phase, rule=rules[0], mastery=table.number("mastery", _DEFAULT.mastery))


def _k_of_n(value: object, block_size: int) -> int | None:
    if not (isinstance(value, str) and (match := _K_OF_N.fullmatch(value.strip()))):
        return None
    if int(match[2]) != block_size or not block_size:
        raise InputError(
            f"A block here has {block_size} trials, not {match[2]}. "
            f"Count out of {block_size}, or write a share such as 0.9."
        )
    return int(match[1])


def _share(value: object, block_size: int) -> float:
    least = _k_of_n(value, block_size)
    return as_number(value) if least is None else least / block_size


def _switch_or(parse: Callable[[object], Any], on: float) -> Callable[[object], Any]:
    """Reads a number, for which true and false may stand."""

    def read(value: object) -> Any:
        if isinstance(value, bool) or (isinstance(value, str) and value.isalpha()):
            return on * as_flag(value)
        return parse(value)

    return read


def _by_trial_type(
    phase: Fields, key: str, example: str, read: Callable[[Fields, str, TrialType], Any]
) -> dict[TrialType, Any]:
    if not isinstance(phase.raw(key, {}), Mapping):
        phase.refuse(key, f"Write these in braces, like this: {key} = {example}")
    table, values = phase.table(key), {}
    for name in table:
        with located((*table.place, name[:40])):
            trial = parse_trial_type(name)
        if trial in values:
            table.refuse(name, f"{trial} is listed twice. Delete one.")
        values[trial] = read(table, name, trial)
    return values


def _read_foils(table: Fields, key: str, trial: TrialType) -> tuple[int, ...]:
    def class_of(foil: object) -> int:
        name = foil.strip().upper() if isinstance(foil, str) else ""
        if not name[:1].isalpha():
            return as_count(foil)
        if name[0] != trial.comparison_set:
            letter = trial.comparison_set
            raise InputError(f"The foils of {trial} come from set {letter}, such as {letter}2.")
        return as_count(name[1:])

    return table.each(key, class_of)


def phase_table(phase: Phase) -> dict[str, Any]:
    table = {"type": phase.type, **filled(name=phase.name)}
    if phase.type == "delay":
        return {**table, "length": phase.length}
    if phase.type == "pretrained":
        return {**table, "links": [str(link) for link in phase.trials], "strength": phase.strength}
    table["trials"] = {str(trial): count for trial, count in phase.trials.items()}
    table |= filled(foils={str(trial): list(pool) for trial, pool in phase.foils.items()})
    if phase.type == "train":
        table[phase.rule] = getattr(phase, phase.rule)
        optional = ["feedback", "correction"] + ["max_blocks"] * (phase.rule != "blocks")
    else:
        optional = ["blocks", "criterion", "each_type", "on_fail"]
        optional += ["back_to", "max_cycles"] * (phase.on_fail == "go-back")
    for key in ("comparisons", *optional):
        if getattr(phase, key) != getattr(_DEFAULT, key):
            table[key] = getattr(phase, key)
    return table


def filled(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}
