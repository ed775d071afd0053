"""A table's layout while it is being worked out."""

import re
from dataclasses import replace
from functools import cache, partial
from itertools import filterfalse, groupby

from eps_core.base.problems import suggest
from eps_core.files.tables.reading import Sheet
from eps_core.human.importing.cells import mentions
from eps_core.human.importing.known import matching
from eps_core.human.importing.layout import Part, Table
from eps_core.human.importing.mapping import PART, TITLES, Answers, DataMapping, Question
from eps_core.human.importing.peek import Peek
from eps_core.human.importing.roles import OF_STIMULI, role_name, role_named
from eps_core.human.importing.stimuli import listed, stem, stimulus_in

LOOP = re.compile(r"(.+)[._ ]this[_ ]?(Trial|Rep)?[_ ]?N", re.IGNORECASE)


class Draft:
    """It starts with what the mapping settles, and then with what the known layout does."""

    def __init__(self, sheet: Sheet, mapping: DataMapping, known: DataMapping) -> None:
        self.table = Table(sheet, width=len(sheet.headers), known=known)
        self.headers = sheet.headers
        for name, shape in mapping.over(known).splits.items():
            own = name in mapping.splits
            for index in self._find("splitting", name) if own else matching(name, sheet.headers):
                self._split(index, shape)
        self.peek = cache(partial(Peek, self.table.sheet))
        self.roles: dict[str, list[int]] = {}
        for role, names in mapping.columns.items():
            self.roles[role] = [i for n in names if n != TITLES for i in self._find(role, n)]
        self.suggested: dict[int, str] = {}  # a pattern only suggests its columns' role
        free = self.free()
        for role, names in known.columns.items():
            found = [i for name in names for i in matching(name, self.headers) if i in free]
            if role != "comparisons" and any("*" in n and n not in self.headers for n in names):
                self.suggested |= dict.fromkeys(found, role)
            elif found or role == "participant" or names in ((), (TITLES,)):
                self.roles.setdefault(role, found)
        self.given = set(self.roles)

    def free(self) -> list[int]:
        taken = {index for indices in self.roles.values() for index in indices}
        taken |= {part.source for part in self.table.parts.values()} - self.table.parts.keys()
        return [i for i, h in enumerate(self.headers) if i not in taken and not LOOP.fullmatch(h)]

    def has(self, *roles: str) -> bool:
        """Whether any of these roles has a column."""
        return any(self.roles.get(role) for role in roles)

    def first(self, role: str) -> Peek:
        return self.peek(self.roles[role][0])

    def offer(self, role: str, indices: list[int]) -> None:
        if indices and role not in self.given and not self.roles.get(role):
            self.roles[role] = indices

    def move(self, role: str, other: str) -> None:
        if role not in self.given and other not in self.given:
            self.roles[other] = self.roles.pop(role)

    def set_aside(self, index: int, reason: str, warn: bool = False) -> None:
        """Why a column is unused, if it stays so. One that looks like data is a warning."""
        self.table.unused[index] = reason
        self.table.suspects += [index] * warn

    def ask(self, text: str, answers: Answers | None = None) -> None:
        """The table is not read until this is settled."""
        self.table.doubts.append(Question(text, self.table.sheet.name, answers))

    def _find(self, role: str, name: str) -> list[int]:
        """A name may also be a column's number, or a list of either."""

        def one(text: str) -> list[int]:
            number = int(text) if re.fullmatch(r"[0-9]{1,4}", text) else 0
            return matching(text, self.headers) or [number - 1] * (0 < number <= len(self.headers))

        parts = [name] if one(name) else list(map(str.strip, re.split(r"[,;+|]", name)))
        if parts == [name] and not one(name) and all(map(one, name.split())):
            parts = name.split()
        for part in filterfalse(one, parts):
            self.ask(f'There is no column "{part}" for {role}. {suggest(part, self.headers[:100])}')
        return [index for part in parts for index in one(part)]

    def _split(self, index: int, shape: str) -> None:
        """The part called NAME takes the column's place, and the others are added as columns."""
        headers, head = list(self.headers), [list(row) for row in self.table.sheet.head]
        for place, word in enumerate(PART.findall(shape)):
            if word != "?" and index < self.table.width:
                at = index if word.upper() == "NAME" else len(headers)
                headers += [f"{word} ({headers[index]})"] * (at != index)
                part = self.table.parts[at] = Part(index, shape, place)
                for row, whole in zip(head, self.table.sheet.head, strict=True):
                    row[at : at + 1] = [part.of(whole[index])]
        self.headers = tuple(headers)
        self.table.sheet = replace(self.table.sheet, headers=self.headers, head=tuple(head))


def account(draft: Draft) -> None:
    """Every column ends with a role or with a reason. One that looks like trials is a warning."""
    table = draft.table
    if table.is_log:
        _find_suspects(draft)
    used = {index for at in (*table.columns.values(), table.loops.values()) for index in at}
    used |= {part.source for index, part in table.parts.items() if index in used}

    def reason(index: int) -> str:
        if not any(row[index] for row in table.sheet.head):
            return "empty in the first rows"
        role = role_named(draft.headers[index])
        return f"another is the {role_name(role)}" if role in table.columns else "given no role"

    spare = sorted(set(range(len(draft.headers))) - used)
    table.unused = {index: table.unused.get(index) or reason(index) for index in spare}


def _find_suspects(draft: Draft) -> None:
    """Columns that hold stimuli which no used one does, or that change as people would."""

    def named(cell: str) -> set[str]:
        return {str(stimulus_in(name) or stem(name)) for name in listed(cell)}

    used = [draft.peek(i).cells[:200] for role in OF_STIMULI for i in draft.roles.get(role, [])]
    rows = [set().union(*map(named, row)) for row in zip(*used, strict=True)]
    words = {name for row in rows for name in row if re.match(r"[^\W\d]{3}", name)}
    for order, index in enumerate(draft.free()):
        peek, table = draft.peek(index), draft.table
        runs = sum(1 for _ in groupby(filter(None, peek.cells)))
        if runs < 2 or mentions("no stimulus", draft.headers[index]):
            continue
        new = [named(c) - row for c, row in zip(peek.cells, rows, strict=False) if c]
        strange = sum(any(name in words or stimulus_in(name) for name in own) for own in new)
        varied = runs > len(peek.values)
        if varied and 2 * strange > len(new) and "sample" not in table.known.columns:
            draft.set_aside(index, "it holds stimuli besides the sample and the comparisons", True)
        elif order < 3 and runs == len(peek.values) <= len(peek.cells) / 6 and not table.loops:
            table.maybe_people = table.maybe_people or draft.headers[index]
