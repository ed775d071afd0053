"""Every column ends with a role or with a reason. One that looks like trials is a warning."""

import re
from itertools import groupby

from eps_core.human.importing.cells import mentions
from eps_core.human.importing.draft import Draft
from eps_core.human.importing.roles import OF_STIMULI, role_name, role_named
from eps_core.human.importing.stimuli import listed, stem, stimulus_in


def account(draft: Draft) -> None:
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
