"""PALMS .rw files: `@key=value` lines, and a line `Name|phase|phase` for each group."""

import re
from dataclasses import replace

from eps_core.base import limits
from eps_core.base.numbers import parse_count, parse_number
from eps_core.base.parameter import Value
from eps_core.base.problems import InputError
from eps_core.conditioning.design.experiment import ConditioningExperiment
from eps_core.conditioning.models.added_elements import AddedElements
from eps_core.conditioning.models.rescorla_wagner import RescorlaWagner
from eps_core.conditioning.models.table import find_parameter
from eps_core.conditioning.training.group import Group, Phase
from eps_core.conditioning.training.notation import cell_text, parse_cell, written

_RATES = {"beta": "beta", "betan": "beta_absent", "beta_neg": "beta_absent"}
_RATES |= {"lambda": "lambda", "lamda": "lambda"}
_CUE_ALPHA = re.compile(r"alpha_([^\W\d_](?:'*|\^\d+))")
_COMPOUND_ALPHA = re.compile(r"alpha_q?\(.*\)")
_LISTED = 12


def read_palms(text: str) -> tuple[ConditioningExperiment, list[str]]:
    """The experiment, and sentences on what it leaves out."""
    reader = _Reader()
    for number, line in enumerate(text.replace("’", "'").split("\n"), 1):
        try:
            reader.read(line.strip())
        except InputError as error:
            raise InputError(f"Line {number}: {error}") from None
    return reader.finish()


class _Reader:
    def __init__(self) -> None:
        self._groups: list[Group] = []
        self._settings: dict[str, Value] = {}
        self._ignored: dict[str, None] = {}
        self._model, self._configural = RescorlaWagner.name, False
        self._orders = ConditioningExperiment().orders

    def read(self, line: str) -> None:
        if not line or line.startswith("#"):
            return
        if line.startswith("@"):
            for item in filter(str.strip, line[1:].split(";")):
                key, equals, value = item.partition("=")
                if not equals:
                    raise InputError(f'"{item[:40]}" needs a value, as in @alpha=0.2.')
                self._set(key.strip(), value.strip())
            return
        name, *cells = line.split("|")
        if not cells:
            raise InputError("A group is its name and its phases, as in Blocking|10A+|10AB+.")
        if len(cells) > limits.PHASES or len(self._groups) == limits.GROUPS:
            raise InputError(f"The limits are {limits.GROUPS} groups and {limits.PHASES} phases.")
        self._groups.append(Group(name.strip(), tuple(self._phase(cell) for cell in cells)))

    def _set(self, key: str, value: str) -> None:
        word = key.lower()
        if word == "model":
            self._model = value[:60]
        elif word == "num_trials":
            self._orders = max(2, parse_count(value))
        elif word == "configural_cues":
            self._configural = value.lower() in ("true", "1", "yes")
        elif word == "alpha" or word in _RATES or _CUE_ALPHA.fullmatch(word):
            for model in (RescorlaWagner.key, AddedElements.key):
                row = find_parameter(f"{model}.{_RATES.get(word, key)}")
                self._settings[row.key] = row.parse(value)
        else:
            # alpha_mack_A and alpha_mack_B are named once, as alpha_mack.
            family = key if _COMPOUND_ALPHA.fullmatch(word) else re.sub(r"_[A-Z]\W*\d*$", "", key)
            self._ignored[family[:40]] = None

    def _phase(self, text: str) -> Phase:
        trials, order, own = [], None, {}
        for part in text.split("/"):
            key, equals, value = (word.strip() for word in part.lower().partition("="))
            if key == "rand":
                order = "random"
            elif not equals:
                trials.append(part)
            elif key in _RATES:
                own[_RATES[key]] = parse_number(value)
            else:
                self._ignored[key[:40]] = None
        cell = cell_text(parse_cell("/".join(trials)).trials)
        return Phase(cell, order, own.get("beta"), own.get("beta_absent"), own.get("lambda"))

    def finish(self) -> tuple[ConditioningExperiment, list[str]]:
        if not self._groups:
            raise InputError("The file has no groups. Add a line such as Blocking|10A+|10AB+.")
        model, warnings = AddedElements if self._configural else RescorlaWagner, []
        if re.sub(r"[\W_]", "", self._model.lower()) != "rescorlawagner":
            warnings.append(
                f'The file asks for the model "{self._model}", which EPS Lab lacks. '
                f"{model.name} is run in its place, so the results are not PALMS's."
            )
        if names := list(self._ignored):
            more = f" and {len(names) - _LISTED} more" if len(names) > _LISTED else ""
            warnings.append(f"These settings are not used: {', '.join(names[:_LISTED])}{more}.")
        settings = dict(self._settings)
        needed = ("alpha", "beta", "beta_absent")
        if missing := ", ".join(key for key in needed if f"{model.key}.{key}" not in settings):
            warnings.append(f"The file does not set {missing}: EPS Lab's defaults apply.")
        if self._configural:
            settings[f"{model.key}.configural"] = "exact"
            if alpha := settings.get(f"{model.key}.alpha"):
                settings[f"{model.key}.alpha_configural"] = alpha
        experiment = ConditioningExperiment(
            models=(model.key,), order="blocked", orders=self._orders, model=settings,
            groups=tuple(self._groups),
        )  # fmt: skip
        # PALMS reports every cue and every trained compound.
        probes = [*(written([cue]) for cue in experiment.cues()), *experiment.all_probes()]
        return replace(experiment, probes=tuple(dict.fromkeys(probes))), warnings
