"""The yields of published studies, to show beside the model's."""

import functools
import tomllib
from typing import Any, NamedTuple

from eps_core.base.resources import resource
from eps_core.equivalence.design.experiment import Experiment
from eps_core.equivalence.design.relations import trained_before
from eps_core.equivalence.stimuli import Relation
from eps_core.files.experiment.document import equivalence_only
from eps_core.files.experiment.examples import load_example


class HumanYield(NamedTuple):
    group: str
    share: float
    formed: int | None  # the counts, if the source gives them
    participants: int | None
    citation: str
    note: str

    @property
    def text(self) -> str:
        """ "6 of 8", or "all" or "none"."""
        if self.participants is None:
            return "all" if self.share else "none"
        return f"{self.formed} of {self.participants}"


def published_yields(experiment: Experiment) -> list[HumanYield]:
    """For the groups that still have a study's citation, name, classes and trained relations.

    Parameters, block sizes and criteria may change, since the examples only approximate those.
    """
    if not experiment.citation:
        return []
    found = []
    for study, groups in _studies():
        if study.citation != experiment.citation:
            continue
        designs = {_design(study, index) for index in range(len(study.groups))}
        for index, group in enumerate(experiment.groups):
            if _design(experiment, index) in designs and (given := groups.get(group.name)):
                formed, people = given.get("formed"), given.get("participants")
                share = formed / people if people else float(given["share"])
                note = given.get("note", "")
                found.append(HumanYield(group.name, share, formed, people, study.citation, note))
    return found


def _design(experiment: Experiment, group: int) -> tuple[str, int, frozenset[Relation]]:
    trained = trained_before(experiment.phases_of(group))[-1]
    return experiment.groups[group].name, experiment.stimuli.classes, trained


@functools.cache
def _studies() -> list[tuple[Experiment, dict[str, Any]]]:
    yields = tomllib.loads(resource("human-yields.toml").read_text(encoding="utf-8"))
    return [(equivalence_only(load_example(name)), groups) for name, groups in yields.items()]
