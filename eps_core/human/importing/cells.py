"""What the words and numbers in a lab's cells mean. The words are listed in `log-words.toml`."""

import re
import tomllib
import unicodedata
from functools import lru_cache

from eps_core.base.numbers import parse_decimal
from eps_core.base.problems import InputError
from eps_core.base.resources import resource
from eps_core.equivalence.design.relations import USUAL_TYPES, RelationType

WORDS = tomllib.loads(resource("log-words.toml").read_text(encoding="utf-8"))
PATTERNS = {kind: re.compile(str(text).replace("\n", "")) for kind, text in WORDS["words"].items()}


@lru_cache(maxsize=4096)
def words_of(text: str) -> tuple[str, ...]:
    """Lower-case words without accents: "Selcted_Comp" and "selctedComp" are the same."""
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]|ID)", " ", text[:200]).replace("%", " percent ")
    text = re.sub(r"\+$", "plus", re.sub(r"[-−]$", "minus", text))
    plain = unicodedata.normalize("NFKD", text.casefold())
    return tuple(re.findall(r"[^\W_]+", "".join(c for c in plain if not unicodedata.combining(c))))


def squeezed(text: str) -> str:
    return "".join(words_of(text))


def says(kind: str, text: str) -> bool:
    """Whether the whole text is a word of that kind."""
    return bool(PATTERNS[kind].fullmatch(squeezed(text)))


def mentions(kind: str, text: str) -> bool:
    return bool(PATTERNS[kind].search(" ".join(words_of(text))))


def is_blank(cell: str) -> bool:
    return bool(PATTERNS["nothing"].fullmatch(cell.lower()))


def is_no_response(cell: str) -> bool:
    return is_blank(cell) or cell == "-1" or says("no response", cell)


def number_in(cell: str) -> float | None:
    try:
        return float(cell) if re.fullmatch("[0-9]{1,15}", cell) else parse_decimal(cell)
    except InputError:
        return None


def label(cell: str) -> str:
    """A name, where a spreadsheet may have turned 12 into 12.0 or 1.2E+01, or lost it."""
    if re.fullmatch(r"\d([.,]\d+)?e\+\d\d?", cell, re.IGNORECASE):
        return f"{number_in(cell) or 0:.15g}"
    return re.sub(r"^(?:(\d+)[.,]0{1,2}|#N/A|#[A-Z/0]+[!?])$", r"\1", cell)


def unquoted(cell: str) -> str:
    """PsychoPy's workbooks put text in single quotes."""
    return cell[1:-1] if cell[:1] == "'" == cell[-1] and cell.count("'") == 2 else cell


def yes_or_no(cell: str) -> bool | None:
    if (number := number_in(cell)) is not None:
        return bool(number) if number in (0, 1) else None
    return True if says("yes", cell) else False if says("no", cell) else None


def right_or_wrong(cell: str) -> bool | None:
    word = cell.rstrip("*").strip("[]")  # a star marks a kind of trial
    if is_blank(word):
        return None
    return True if says("correct", word) else False if says("wrong", word) else yes_or_no(word)


def stage_named(name: str, by_type: bool = True) -> str | None:
    """ "train" or "test", if a phase's name says which. `by_type` lets "Symmetry" say so."""
    test, train = mentions("test", name), mentions("train", name)
    if test and train:
        return "test" if mentions("around training", name) else None
    if test or train:
        return "test" if test else "train"
    derived = by_type and type_named(name) in ("symmetry", "transitivity", "equivalence")
    return "test" if derived and "tr" not in words_of(name) else None


def type_named(text: str) -> RelationType | None:
    """The type in "Symmetry", "sym_test", "2-Eq" or "combined symmetry and transitivity"."""
    words = [re.sub(r"^\d+|\d+$", "", word) for word in words_of(text)]
    kinds: tuple[RelationType, ...] = (*USUAL_TYPES, "unrelated")
    found = [kind for kind in kinds if any(says(kind, word) for word in (*words, "".join(words)))]
    return "equivalence" if "combined" in words else found[0] if len(found) == 1 else None
