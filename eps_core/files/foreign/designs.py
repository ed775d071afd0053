"""Designs written for other conditioning programs: PALMS's .rw files and calmr's tables."""

from dataclasses import replace
from pathlib import PurePath

from eps_core.base.problems import Problem
from eps_core.conditioning.design.experiment import ConditioningExperiment
from eps_core.files.foreign.calmr import read_calmr
from eps_core.files.foreign.palms import read_palms

SUFFIXES = (".rw", ".csv", ".tsv", ".txt", ".r")


def import_design(text: str, file_name: str) -> tuple[ConditioningExperiment, list[Problem]]:
    """The experiment, and a warning for each thing in the file that it does not honour.

    The warnings are its description too, so that they stay with it when it is saved.
    """
    path = PurePath(file_name)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    suffix = path.suffix.lower()
    palms = suffix == ".rw" or (suffix == ".txt" and "|" in text)
    experiment, warnings = (read_palms if palms else read_calmr)(text)
    description = " ".join([f"From a {'PALMS' if palms else 'calmr'} design.", *warnings])
    notes = [Problem("not-honoured", message, severity="warning") for message in warnings]
    return replace(experiment, title=path.stem, description=description), notes
