"""Checked reading of a document's tables. Every refusal names the key and the fix."""

import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from eps_core.base.numbers import parse_count, parse_number
from eps_core.base.parameter import Parameter, Value
from eps_core.base.problems import Field, InputError, Problem, suggest

T = TypeVar("T")
Default = TypeVar("Default")
Word = TypeVar("Word", bound=str)

_FLAGS = {"true": True, "yes": True, "on": True, "1": True}
_FLAGS |= {"false": False, "no": False, "off": False, "0": False}


def plain_key(key: str) -> str:
    """One spelling for `K1` and `k1`, or `max-blocks` and `max_blocks`."""
    return unicodedata.normalize("NFKC", key).strip().lower().replace("-", "_").replace(" ", "_")


@contextmanager
def located(field: Field) -> Iterator[None]:
    """Give a place to the InputError that the block raises."""
    try:
        yield
    except InputError as error:
        raise InputError(replace(problem, field=field) for problem in error.problems) from None


@contextmanager
def named(source: str | Path) -> Iterator[None]:
    """Give a source, such as a file or a flag, to the InputError that the block raises."""
    try:
        yield
    except InputError as error:
        raise InputError(error.problems, str(source)) from None


class Fields(dict[str, Any]):
    """One table of a document. `known` lists its keys; None allows any, as they are typed."""

    def __init__(self, table: object, known: Iterable[str] | None, place: Field = ()) -> None:
        self.place = place
        if not isinstance(table, Mapping):
            self.refuse(None, "This must be a table of keys and values, such as { key = 1 }.")
        spelling = None if known is None else {plain_key(key): key for key in known}
        for typed, value in table.items():
            key = typed if spelling is None else spelling.get(plain_key(typed))
            if key is None:
                advice = suggest(typed, (spelling or {}).values())
                self.refuse(typed[:60], f"There is no such key here. {advice}", "unknown-key")
            if key in self:
                self.refuse(key, "This key is given twice. Delete one.")
            self[key] = value

    def refuse(self, key: str | None, message: str, code: str = "bad-value") -> NoReturn:
        raise InputError(Problem(code, message, self.place if key is None else (*self.place, key)))

    def read(self, key: str, parse: Callable[[Any], T], default: Default) -> T | Default:
        """`parse` of the key's value. Its InputError gets the key's place."""
        if key not in self:
            return default
        with located((*self.place, key)):
            return parse(self[key])

    def text(self, key: str, default: str = "") -> str:
        return self.read(key, as_text, default)

    def number(self, key: str, default: Default) -> float | Default:
        return self.read(key, parse_number, default)

    def count(self, key: str, default: Default) -> int | Default:
        return self.read(key, parse_count, default)

    def choice(self, key: str, choices: Iterable[Word], default: Default) -> Word | Default:
        return self.read(key, lambda value: as_choice(value, choices), default)

    def setting(self, key: str, parameter: Parameter) -> Value:
        """The key's value as a row of the parameter table takes it."""
        return self.read(key, parameter.parse, parameter.default)

    def each(self, key: str, parse: Callable[[Any], T]) -> tuple[T, ...]:
        """`parse` of every item of a list. One bare item counts as a list of one."""
        return self.read(key, lambda value: tuple(parse(item) for item in as_list(value)), ())

    def table(self, key: str, known: Iterable[str] | None = None) -> "Fields":
        return Fields(self.get(key, {}), known, (*self.place, key))

    def tables(self, key: str, known: Collection[str]) -> list["Fields"]:
        """The tables of `[[key]]`."""
        items = as_list(self.get(key, []))
        if not all(isinstance(item, Mapping) for item in items):
            self.refuse(key, f"Start each {key} with a line of its own: [[{key}]].")
        return [Fields(item, known, (*self.place, key, n)) for n, item in enumerate(items)]


def as_list(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def as_text(value: object) -> str:
    if isinstance(value, bool | list | Mapping) or (isinstance(value, int) and abs(value) > 1e30):
        raise InputError('This must be text in quotes, such as "Baseline".')
    return str(value)


def as_flag(value: object) -> bool:
    word = str(value) if isinstance(value, bool | str) or value in (0, 1) else ""
    flag = _FLAGS.get(word.strip().lower())
    if flag is None:
        raise InputError("This must be true or false.")
    return flag


def as_choice(value: object, choices: Iterable[Word]) -> Word:
    spelling = {plain_key(choice): choice for choice in choices}
    if not isinstance(value, str):
        raise InputError(f"This must be a word in quotes. {suggest('', spelling.values())}")
    if plain_key(value) not in spelling:
        advice = suggest(value, spelling.values())
        raise InputError(f'"{value[:40]}" is not a choice here. {advice}')
    return spelling[plain_key(value)]
