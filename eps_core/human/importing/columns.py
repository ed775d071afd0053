"""One table's cells by role, whether a column, a title row or the file's name gives them."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from eps_core.base.arrays import Array
from eps_core.base.jobs import Job
from eps_core.base.wording import some
from eps_core.files.tables.cells import Column
from eps_core.files.tables.reading import Body, read_columns
from eps_core.human.importing import cells
from eps_core.human.importing.cells import mentions, says, squeezed
from eps_core.human.importing.findings import Findings
from eps_core.human.importing.layout import Table
from eps_core.human.importing.mapping import TITLED, TITLES, Question, one_of
from eps_core.human.importing.roles import counts_errors, flagged_stage, role_name, role_named
from eps_core.human.importing.stimuli import pair_in, stem

Held = dict[str, list[Column]]
# These keep their columns apart. In other roles, several columns fill each other's gaps.
SIDE_BY_SIDE = ("sample", "comparisons", "scores", "relation")


def read_roles(table: Table, label: str, findings: Findings) -> Job[tuple[Array, Held]]:
    """The rows' numbers, and each role's columns. `label` names a person whom nothing else does."""
    wanted = {i for at in (*table.columns.values(), table.loops.values()) for i in at}
    sources = {i: table.parts[i].source if i in table.parts else i for i in wanted}
    own = replace(table.sheet, headers=table.sheet.headers[: table.width])
    body = yield from read_columns(own, sources.values(), findings.rows - findings.left_out.total())
    findings.left_out += body.left_out
    findings.rows += len(body.numbers) + body.left_out.total()
    read = {i: body.columns[source].renamed(cells.unquoted) for i, source in sources.items()}
    read |= {i: read[i].renamed(part.of) for i, part in table.parts.items() if i in read}
    held = {role: [read[i] for i in at] for role, at in table.columns.items()}
    held |= {r: [_merged(table, body, r, held[r])] for r in held if r not in SIDE_BY_SIDE}
    if table.is_log:
        _restate(table, held, findings)
    if table.loops and len(body.numbers):
        held = _from_loops({name: read[i] for name, i in table.loops.items()}) | held
    for role in TITLED:
        lines = _titles(body, role, findings.given.columns.get(role))
        if lines and not (role in held and any(held[role][0].values)):
            latest = np.searchsorted(list(lines), body.numbers, side="right") - 1
            held[role] = [Column.of(list(lines.values())).take(np.maximum(latest, 0))]
            table.titled.append(role)
    if cells.stage_named(own.tab, by_type=False):
        held.setdefault("phase", [Column.constant(own.tab, len(body.numbers))])
    if body.left_out["repeating the header"] and len(body.titles) > 1 and not table.titled:
        table.maybe_people = TITLES
    if "participant" not in held or not any(held["participant"][0].values):
        held["participant"] = [Column.constant(label, len(body.numbers))]
        message = "No column names the participant, so each file or sheet is one person."
        if header := table.maybe_people * ("participant" not in findings.given.columns):
            message += f' If "{header}" does, say so (--column "participant={header}").'
        if table.has_people_across:
            message = "Each column of scores was read as one person."
        findings.note("no-participant", message, "warning" if header else "note")
    return body.numbers, held


def _restate(table: Table, held: Held, findings: Findings) -> None:
    """A log's columns that hold what a role needs in another form: a pair, a flag, or errors."""
    headers = table.headers
    if headers["sample"] == headers.get("answer"):
        pairs = held["sample"][0]
        held["sample"] = [pairs.renamed(lambda cell: (pair_in(cell) or (cell, cell))[0])]
        held["answer"] = [pairs.renamed(lambda cell: (pair_in(cell) or (cell, cell))[1])]
    if "stage" in held and (stage := flagged_stage(headers["stage"][0])):
        names = {True: stage, False: "train" if stage == "test" else "test", None: ""}
        held["stage"] = [held["stage"][0].renamed(lambda c: names[cells.yes_or_no(c)] or c)]
    if "attempt" in held and any(says("correction", v) for v in held["attempt"][0].values):
        held["attempt"] = [held["attempt"][0].renamed(lambda c: str(int(says("correction", c))))]
    if "correct" in held and "+" in held["correct"][0].values:  # then a dash is not a gap
        held["correct"] = [held["correct"][0].renamed(lambda c: re.sub("^[-−–—]$", "0", c))]
    if "correct" in held and counts_errors(header := headers["correct"][0]):
        flipped = {True: "0", False: "1", None: ""}
        held["correct"] = [held["correct"][0].renamed(lambda c: flipped[cells.yes_or_no(c)] or c)]
        findings.note("errors", f'"{header}" was read as errors.')


def _merged(table: Table, body: Body, role: str, columns: list[Column]) -> Column:
    merged, names = columns[0], table.headers[role]
    for column in columns[1:]:
        filled, gap = ~merged.each(cells.is_blank), column.renamed(cells.label).each(cells.is_blank)
        both = Column.stacked([merged, column]).renamed(stem).codes.reshape(2, -1)
        if (clash := filled & ~gap & (both[0] != both[1])).any():
            place = f"Row {body.numbers[np.argmax(clash)]}, columns {some(names)}"
            text = f"{place}: each gives another {role_name(role)}. Which is to be used?"
            raise Question(text, table.sheet.name, one_of(role, names))
        merged = merged.where(filled, column)
    return merged


def _titles(body: Body, role: str, given: tuple[str, ...] | None) -> dict[int, str]:
    """Lines that give the role for the rows below. They must say so, unless the mapping does."""

    def gives(name: str) -> bool:
        return role_named(name) == role and squeezed(name) not in ("name", "id", "user")

    end, roles = body.numbers.max(initial=0), ("", role, "block")
    others = {row for row, name, _ in body.captions if role_named(name) not in roles}
    titles = {r: text.strip(" -=*#_~:.") for r, text in body.titles if r < end and r not in others}
    titles = {row: text for row, text in titles.items() if text and text[:4].lower() != "end "}
    captions = {row: value for row, name, value in body.captions if gives(name)}
    if role == "phase":
        titles |= {r: f"{name} {value}" for r, name, value in body.captions if says("part", name)}
        plain = {r: t for r, t in titles.items() if mentions("part", t) or cells.stage_named(t)}
    else:  # as "Participant;7", or as "Participant 1" and later "Participant 2"
        plain = {r: t.rpartition(" ")[2] for r, t in titles.items() if gives(t.rpartition(" ")[0])}
    found = captions if captions and role != "phase" else plain if len(plain) > 1 else {}
    if given == (TITLES,):
        found = titles | found
    return {} if given == () and role != "participant" else dict(sorted(found.items()))


def file_labels(tables: list[Table]) -> list[str]:
    """For each table, the shortest name that tells it from the others."""
    sheets = [table.sheet for table in tables]
    own = Counter(s.path for s in sheets if not cells.stage_named(s.tab, by_type=False))
    names = []
    for path, tab in ((sheet.path, sheet.tab) for sheet in sheets):
        ends = (path.stem, path.name, f"{path.parent.name}/{path.stem}", str(path))
        names.append((tab, *(f"{end} {tab}" for end in ends)) if own[path] > 1 else ends)
    uses = Counter(name for held in set(names) for name in set(map(str.casefold, held)))
    return [next((n for n in held if uses[n.casefold()] == 1), held[-1]) for held in names]


def _from_loops(counters: dict[str, Column]) -> Held:
    """PsychoPy fills the counter of every loop that a row is in. The innermost is the phase."""
    inside = {name: ~counter.each(cells.is_blank) for name, counter in counters.items()}
    depth = {n: (-inside[n].sum(), len(counters[n].values), "trial" in n.lower()) for n in inside}
    trial = phase = around = Column.constant("", len(next(iter(inside.values()))))
    for name in sorted(depth, key=depth.__getitem__):
        trial = counters[name].where(inside[name], trial)
        # A loop whose name does not say training or test takes that of one around it that does.
        if cells.stage_named(name):
            own = Column.constant(name, len(trial))
            around = own.where(inside[name], around)
        else:
            own = Column(around.codes, [f"{outer} {name}".lstrip() for outer in around.values])
        phase = own.where(inside[name], phase)
    return {"phase": [phase], "trial": [trial]}
