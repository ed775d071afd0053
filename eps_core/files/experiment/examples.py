"""The shipped examples: every file in resources/examples."""

import functools
import re
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from eps_core.base.problems import InputError, suggest
from eps_core.base.resources import resource
from eps_core.equivalence.design.experiment import Experiment, Printed
from eps_core.files.experiment.document import (
    AnyExperiment,
    Loaded,
    equivalence_only,
    read_experiment,
)

FIRST = "fig2a"  # what the window opens on
# A figure's panels share one example: fig5a and fig5b are fig5ab, and fig9c is fig9.
_PANELS = {"fig3": "ab", "fig9": "abc"} | {
    figure + panels: panels for figure in ("fig5", "fig8") for panels in ("ab", "cd", "ef")
}
_ALIASES = {name[:4] + panel: name for name, panels in _PANELS.items() for panel in panels}


class Example(NamedTuple):
    name: str
    title: str
    description: str
    citation: str
    section: str
    kind: str

    @property
    def is_figure(self) -> bool:
        """Of the EPS paper."""
        return re.match(r"fig\d", self.name) is not None


@functools.cache
def examples() -> tuple[Example, ...]:
    """In menu order: the paper's figures, other equivalence sections, then conditioning."""
    found = []
    for name, path in _paths().items():
        # The keys above the first heading are enough, and much quicker to read.
        head = tomllib.loads(path.read_text(encoding="utf-8").partition("\n[")[0])
        found.append(Example(name, *(head.get(key, "") for key in Example._fields[1:])))
    return tuple(sorted(found, key=_menu_order))


def load_example(name: str) -> AnyExperiment:
    return read_example(name).experiment


def read_example(name: str) -> Loaded:
    if (path := _path_of(name)) is None:
        names = [example.name for example in examples()]
        raise InputError(f"There is no such example. {suggest(name, names)}", name)
    return read_experiment(path)


def read_file_or_example(source: str | Path) -> Loaded:
    """What `eps run` is given: a file if there is one of that name, or else an example."""
    name = str(source)
    if not re.fullmatch(r"[\w-]{1,100}", name) or Path(name).is_file():
        return read_experiment(source)
    if path := _path_of(name):
        return read_experiment(path)
    advice = suggest(name, (example.name for example in examples()))
    if not advice.endswith("?"):
        advice = 'The command "eps examples" lists the examples.'
    raise InputError(f"There is no file or example of this name. {advice}", name)


def origin_of(experiment: AnyExperiment) -> str | None:
    """The example that an experiment began as: it has its description, or cites its figure."""

    def shared(example: Example) -> int:
        weights = {"title": 1, "description": 2, "citation": 1 + example.is_figure}
        same = (key for key in weights if getattr(experiment, key) == getattr(example, key) != "")
        return sum(weights[key] for key in same)

    nearest = max(examples(), key=shared)
    return nearest.name if shared(nearest) > 1 and nearest.kind == experiment.kind else None


def is_paper_figure(experiment: Experiment) -> bool:
    """Whether it began as one of the EPS paper's figures, whatever has been changed since."""
    origin = origin_of(experiment)
    return any(example.is_figure for example in examples() if example.name == origin)


def printed_for(experiment: Experiment) -> Printed | None:
    """What the publication prints, while the settings are those of a shipped example.

    Wording, the seed and the number of participants do not count as settings.
    """
    if experiment.printed is None:
        return None
    for example in _printed_examples():
        if example.printed == experiment.printed and _settings(example) == _settings(experiment):
            return example.printed
    return None


def _settings(experiment: Experiment) -> list[object]:
    return [experiment.stimuli.classes, experiment.stimuli.comparisons] + [
        (experiment.settings(group), [replace(p, name="") for p in experiment.phases_of(group)])
        for group in range(len(experiment.groups))
    ]


@functools.cache
def _printed_examples() -> list[Experiment]:
    paths = [path for path in _paths().values() if b"[printed" in path.read_bytes()]
    return [equivalence_only(read_experiment(path).experiment) for path in paths]


def _paths() -> dict[str, Path]:
    return {path.stem: path for path in resource("examples").glob("*.toml")}


def _path_of(name: str) -> Path | None:
    word = name.strip().lower()
    return _paths().get(_ALIASES.get(word, word))


def _menu_order(example: Example) -> tuple[object, ...]:
    name = re.sub(r"\d+", lambda number: number[0].zfill(6), example.name)
    return (example.kind != "equivalence", not example.is_figure, example.section, name)
