"""How to read a lab's files. Whatever a mapping leaves open is guessed, or else asked."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self, cast

from eps_core.base import limits
from eps_core.base.numbers import parse_count
from eps_core.base.problems import InputError
from eps_core.files import toml_in, toml_out
from eps_core.files.atomic import write_text
from eps_core.files.fields import Fields, as_list, named
from eps_core.files.text import decoded, read_bytes
from eps_core.human.importing.cells import label, stage_named
from eps_core.human.importing.roles import find_role
from eps_core.human.importing.stimuli import IGNORE, spelling, stem, stimulus_in

MAPPING_FILE = "mapping.toml"
TITLES = "title rows"  # in place of a header: the lines that start each part of a log
TITLED = ("phase", "participant", "group")  # the roles that those can give
PART = re.compile(r"([^\W_]+|\?)")  # in the shape of a cell that is split
_TABLES = ("layout", "columns", "splits", "stimuli", "keys", "phases", "groups")
Change = tuple[str, str, str]  # to the mapping, as its flag has it: ("column", "choice", "Key")
Answers = dict[str, Change]  # by their labels


@dataclass(frozen=True)
class DataMapping:
    columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # role → headers
    stimuli: Mapping[str, str] = field(default_factory=dict)  # name → "A1", or "ignore"
    keys: Mapping[str, int] = field(default_factory=dict)  # → position from 1; 0 is no response
    phases: Mapping[str, str] = field(default_factory=dict)  # name → "train", "test" or "ignore"
    groups: Mapping[str, str] = field(default_factory=dict)  # → the experiment's group
    splits: Mapping[str, str] = field(default_factory=dict)  # header → "SAMPLE_LEFT_RIGHT"
    name: str = ""  # of the layout
    headers: tuple[str, ...] = ()  # by which its files are recognised

    def over(self, other: Self) -> Self:
        """With whatever the other settles and this leaves open."""
        both = {key: {**getattr(other, key), **getattr(self, key)} for key in _TABLES[1:]}
        return replace(self, **cast(Any, both))

    def changed(self, kind: str, name: str, value: str) -> Self:
        """As by the flag of that kind."""
        return cast(Self, getattr(self, f"with_{kind}")(name, value))

    def stage_of(self, phase: str) -> str | None:
        given = {name.casefold(): stage for name, stage in self.phases.items()}
        return given.get(label(phase).casefold())

    def with_column(self, role: str, *headers: str) -> Self:
        """No headers means that no column has the role."""
        given = tuple(header.strip() for header in headers if header.strip())
        return replace(self, columns={**self.columns, find_role(role): given})

    def with_split(self, header: str, shape: str) -> Self:
        if not 1 < len(PART.findall(shape)) <= limits.CLASSES:
            raise InputError(
                f'For "{header}", name the parts of a cell with what stands between them, as in '
                f'SAMPLE_LEFT_RIGHT. NAME stays in the column, and "?" is a part to drop.'
            )
        return replace(self, splits={**self.splits, header.strip(): shape.strip()})

    def with_stimulus(self, name: str, code: str) -> Self:
        found = stimulus_in(code)
        if not (found.class_number if found else code.strip().lower() == IGNORE):
            raise InputError(
                f'"{code}" is not a stimulus. For "{name}", write a set letter and a class '
                f'number, such as A1, or "{IGNORE}".'
            )
        return replace(self, stimuli={**self.stimuli, spelling(name): str(found or IGNORE)})

    def with_key(self, key: str, position: object) -> Self:
        number = 0 if str(position).strip().lower() == IGNORE else parse_count(position)
        if not 0 <= number <= limits.CLASSES:
            raise InputError(f'For the key "{key}", write its comparison\'s position, from 1.')
        return replace(self, keys={**self.keys, stem(key): number})

    def with_phase(self, name: str, stage: str) -> Self:
        found = IGNORE if stage.strip().lower() == IGNORE else stage_named(stage, by_type=False)
        if not found:
            raise InputError(f'For the phase "{name}", write "train", "test" or "{IGNORE}".')
        return replace(self, phases={**self.phases, name.strip(): found})

    def with_group(self, name: str, ours: str) -> Self:
        return replace(self, groups={**self.groups, name.strip(): ours.strip()})


class Question(InputError):
    """What only the user can settle. Its answers, if any, are buttons in the window, or flags."""

    def __init__(self, text: str, source: str = "", answers: Answers | None = None) -> None:
        self.text, self.answers = text, answers or {}
        flags = (f'\n  {label}: --{a} "{b}={c}"' for label, (a, b, c) in self.answers.items())
        super().__init__(text + "".join(flags), source)


def one_of(role: str, headers: Iterable[str]) -> Answers:
    return {header: ("column", role, header) for header in headers}


def read_mapping(path: str | Path) -> DataMapping:
    data = read_bytes(path, limits.EXPERIMENT_BYTES)
    with named(path):
        return parse_mapping(decoded(data)[0])


def parse_mapping(text: str) -> DataMapping:
    document = Fields(toml_in.load(text)[0], _TABLES)
    layout = document.table("layout", ("name", "headers"))
    mapping = DataMapping(name=layout.text("name"), headers=layout.each("headers", str))
    for role, headers in document.table("columns").items():
        mapping = mapping.with_column(role, *map(str, as_list(headers)))
    for table in _TABLES[2:]:
        kind = "stimulus" if table == "stimuli" else table[:-1]
        for name, value in document.table(table).items():
            mapping = mapping.changed(kind, name, str(value))
    return mapping


def mapping_text(mapping: DataMapping) -> str:
    tables = {name: dict(getattr(mapping, name, ())) for name in _TABLES}
    layout = {"name": mapping.name, "headers": list(mapping.headers)}
    tables["layout"] = {key: value for key, value in layout.items() if value}
    tables["columns"] = {r: h[0] if len(h) == 1 else list(h) for r, h in mapping.columns.items()}
    heading = "# How EPS Lab reads these data. Whatever is not listed is guessed.\n\n"
    return heading + toml_out.dumps({name: entries for name, entries in tables.items() if entries})


def write_mapping(mapping: DataMapping, path: str | Path) -> None:
    write_text(path, mapping_text(mapping))
