"""Summaries: a score for each person and relation or type, in long or wide form."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from eps_core.base.arrays import Array
from eps_core.base.problems import InputError
from eps_core.equivalence.design.notation import parse_trial_type
from eps_core.equivalence.stimuli import Relation
from eps_core.files.tables.cells import Column
from eps_core.human.importing import cells
from eps_core.human.importing.cells import number_or_nan
from eps_core.human.importing.findings import Findings
from eps_core.human.importing.roles import squeezed
from eps_core.human.importing.rows import Mask, Rows, firsts, numbered, with_labels
from eps_core.human.importing.stimuli import pair_in
from eps_core.human.importing.trials import ALL, categories

_OUT_OF = re.compile(r"([0-9]{1,9}) ?(?:/|of|out of|de|av|von) ?([0-9]{1,9})(?: ?\(.*\))?", re.I)
_TOTAL = re.compile(r"(grand)?totals?|means?|averages?|avg|overall|sum|sd|sem?|median?|m")
_RELATION = re.compile(r"\b([A-Z])[-–>→ ]*([A-Z])\b|\b([A-Z])\d+[-–>→ ]*([A-Z])\d+\b")
_SCORE_ROLES = ("correct", "share", "percent", "scores")


def scores_of(rows: Rows) -> pd.DataFrame:
    """The columns of `HumanData.scores`. `trials` is NaN where the summary does not give it."""
    rows, findings = _without_non_scores(rows), rows.findings
    rows = with_labels(rows) if len(rows) else rows
    parts = []
    for index, table in enumerate(rows.tables):
        own = rows.take(rows.table == index)
        if not len(own):
            continue
        if "scores" not in table.layout.columns:
            parts.append(_long(own))
            continue
        scale = _scale(own, "scores")
        for slot, header in enumerate(table.headers["scores"]):
            kept = own.take(~own.columns["scores"][slot].each(cells.is_blank))
            if not len(kept):
                continue
            relation = kind = heading = Column.constant(header, len(kept))
            if table.layout.has_people_across:
                kept = kept.with_column("participant", heading)
                relation, kind = _relations(kept), kept["type"]
            parts.append(_frame(kept, relation, kind, *_shares(kept, "scores", slot, scale)))
    if not parts:
        message = f"No scores are left. {findings.omissions()} Check the columns."
        raise InputError(message, findings.tables[0].sheet.name)
    return _pooled(pd.concat(parts, ignore_index=True), findings)


def relation_in(text: str) -> Relation | None:
    """AB for "ab", "A-B", "A1B1" or "Symmetry (AB)"."""
    if cells.type_named(text) and len(squeezed(text)) == 2:
        return None
    try:
        return parse_trial_type(text.rstrip(" (%).")).relation
    except InputError:
        found = [Relation(*filter(None, match)) for match in _RELATION.findall(text)]
        return found[0] if len(found) == 1 and not cells.type_named(str(found[0])) else None


def _is_reflexive(cell: str) -> bool:
    return (relation := relation_in(cell)) is not None and relation.reflexive


def _without_non_scores(rows: Rows) -> Rows:
    def everywhere(roles: tuple[str, ...], test: Callable[[str], bool]) -> list[Mask]:
        columns = [column for role in roles for column in rows.columns.get(role, ())]
        return [column.each(test) for column in columns]

    labels = ("participant", "group", "relation", "type")
    total = everywhere(labels, lambda c: len(c) > 2 and bool(_TOTAL.fullmatch(squeezed(c))))
    rows = rows.without(np.any(total, axis=0), "of totals or means")
    digits = everywhere(_SCORE_ROLES, lambda cell: any(map(str.isdigit, cell)))
    named = np.any([*everywhere(("relation", "type"), bool), rows.has("scores")], axis=0)
    blank = np.all(everywhere(_SCORE_ROLES, cells.is_blank), axis=0)
    rows = rows.without(blank | (~named & ~np.any(digits, axis=0)), "with no score")
    for role in ("phase", "phase_name", "stage"):
        training = rows[role].each(lambda name: cells.stage_named(name, False) == "train")
        rows = rows.without(training, "of training")
    identity = rows["type"].each(lambda cell: bool(re.search("reflex|identi", cell, re.I)))
    if len(rows.columns.get("relation", ())) == 1:
        identity |= rows["relation"].each(_is_reflexive)
    return rows.without(identity, "identity matching")


def _relations(rows: Rows) -> Column:
    """The column of relations. A row that names neither a relation nor a type is refused."""
    relation = rows["relation"]
    if len(rows.tables[rows.table[0]].headers.get("relation", ())) > 1:
        first, second = rows.columns["relation"][:2]
        relation = Column.of([first[row] + second[row] for row in range(len(rows))])

    def is_readable(cell: str) -> bool:
        return bool(relation_in(cell) or cells.type_named(cell))

    readable = relation.each(is_readable)
    role = "relation" if rows.has("relation")[0] else "type"
    cause = "{} is neither a relation, such as AB, nor a type, such as symmetry."
    rows.refuse(~readable & ~rows["type"].each(is_readable), role, cause)
    message = "is not a relation such as AB in {}, so only the type was used."
    rows.warn(relation.each(bool) & ~readable, "relation", f'"{rows.header("relation")}" {message}')
    return relation


def _long(rows: Rows) -> pd.DataFrame:
    relation = _relations(rows)
    given = [role for role in _SCORE_ROLES if rows.has(role)[0]]
    role = next((role for role in given if role in rows.findings.given.columns), given[0])
    if role == "correct" and len(given) > 1 and not rows.has("trials")[0]:
        role = given[1]  # a count is no use without its total
    share, trials = _shares(rows, role, 0, _scale(rows, role))
    for other in given[1:] if role == "correct" else ():
        theirs = rows[other].each(number_or_nan, float)
        differing = (abs(theirs - share) > 0.011) & (abs(theirs / 100 - share) > 0.011)
        message = f'"{rows.header(other)}" disagrees with the counts in {{}}. The counts were used.'
        rows.warn(differing, "disagreement", message)
    return _frame(rows, relation, rows["type"], share, trials)


def _scale(rows: Rows, role: str) -> str:
    """What a column's plain numbers are: "count", "share", "percent", or "mark" (1 or 0)."""
    columns = rows.columns[role]
    plain = [c.each(lambda v: np.nan if "%" in v else number_or_nan(v), float) for c in columns]
    values = np.concatenate(plain)
    values = values[~np.isnan(values)]
    header = squeezed(rows.header(role))
    if not len(values):
        return "mark"
    small, whole = values.max() <= 1, bool((values % 1 == 0).all())
    signed = any("%" in value for column in columns for value in column.values)
    if role == "share":
        vague = header.startswith("mean")
        return "percent" if vague and not small else "share"
    if role == "percent" or "percent" in header or signed:
        if small and values.any():
            message = f'No value in "{rows.header(role)}" is above 1, so they were read as shares.'
            rows.findings.warn("scale", message)
            return "share"
        return "percent"
    totals = rows["trials"].each(number_or_nan, float)
    counted = bool(rows.has("trials")[0])
    if small and (not whole or not counted or "ci" in rows.tables[rows.table[0]].sheet.headers):
        keys = (rows[role].codes for role in ("participant", "phase", "relation", "type"))
        repeated = len(firsts(numbered(*keys))) < len(rows)
        return "mark" if whole and repeated and role == "correct" and not counted else "share"
    fitting = counted and not any((numbers > totals).any() for numbers in plain)
    guessed = role not in rows.findings.given.columns
    if guessed and counted and small and (totals > 3).all() and values.any():
        cause = "{} could be a number of trials or a share. "
        cause += "Say which (--column correct=NAME or share=NAME)."
        raise rows.refusal(plain[0] == 1, role, cause)
    if fitting and whole:
        return "count"
    unlike_counts = header.startswith(("acc", "score")) or role == "scores"
    # Counts above their totals are percentages only if each is near some k of its n.
    beside = abs(plain[0] - 100 * np.round(plain[0] * totals / 100) / np.maximum(totals, 1))
    mostly_over = (plain[0] > totals).mean() > 0.5 and (unlike_counts or not (beside >= 1).any())
    if values.max() <= 100 and (mostly_over if counted else not whole or values.max() == 100 or (
        unlike_counts and values.max() > 60
    )):  # fmt: skip
        rows.findings.note("scale", f'"{rows.header(role)}" was read as percentages.')
        return "percent"
    if counted:
        return "count"
    slot = int(np.argmax([(numbers > 1).any() for numbers in plain]))
    raise rows.refusal(
        plain[slot] > 1, role,
        "{} could be a number of trials or a percentage. Add a column of trials, or write it as "
        "9/12 or 75%, or say that it is a percentage (--column percent=NAME).", slot,
    )  # fmt: skip


def _shares(rows: Rows, role: str, slot: int, scale: str) -> tuple[Array, Array]:
    """The share correct, and the trials that it is out of."""
    column = rows.columns[role][slot]
    trials = rows["trials"].each(number_or_nan, float)
    wrong = ~rows["trials"].each(cells.is_blank) & ~((trials >= 1) & (trials % 1 == 0))
    cause = "{} is not a number of trials. Write one such as 12."
    rows.refuse(wrong | (trials > 1e9), "trials", cause)

    def read(cell: str) -> tuple[float, float, bool]:
        """The number, its own total, and whether it is already a share."""
        if match := _OUT_OF.fullmatch(cell):
            return int(match[1]) / (int(match[2]) or np.nan), int(match[2]), True
        if scale == "mark" and "%" not in cell:
            mark = cells.right_or_wrong(cell)
            return np.nan if mark is None else mark, 1, True
        return number_or_nan(cell), np.nan, "%" in cell

    number, own_total, is_share = column.each(read, float).T
    cause = "{} is not a score. Write a number, or one such as 9/12 or 75%."
    rows.refuse(np.isnan(number), role, cause, slot)
    divisor = {"count": trials, "percent": 100.0}.get(scale, 1.0)
    share = np.where(is_share == 1, number, number / divisor)
    rows.refuse(np.isnan(share), "trials", "it is empty. Give the number of trials.")
    most = {"count": "the number of trials", "share": "1"}.get(scale, "100%")
    outside = (share < 0) | (share > 1 + 1e-9)
    rows.refuse(outside, role, f"{{}} is not from 0 to {most}. Correct the cell.", slot)
    return np.minimum(share, 1), np.where(np.isnan(own_total), trials, own_total)


def _frame(rows: Rows, relation: Column, kind: Column, share: Array, trials: Array) -> pd.DataFrame:
    def either(read: Callable[[str], str]) -> Column:
        first, second = relation.renamed(read), kind.renamed(read)
        return first.where(first.each(bool), second)

    nodes = rows["nodes"].each(number_or_nan, float)
    named = either(lambda cell: str(cells.nodes_named(cell) or "")).each(number_or_nan, float)
    nodes = np.where(np.isnan(nodes), named, nodes).clip(0, 99) // 1
    cycle = np.nan_to_num(rows["cycle"].each(number_or_nan, float), nan=1).clip(1, 1e6) // 1
    name = rows.phases
    # As in a log, nothing is related before training, and a pretest is not there to be passed.
    early = name.each(cells.is_pretest) | kind.each(cells.is_pretest)
    types = either(lambda cell: cells.type_named(cell) or "")
    types = types.where(~early, Column.constant("unrelated", len(rows)))
    name = name.where(name.each(bool) | ~early, Column.constant("Pretest", len(rows)))
    return pd.DataFrame(
        {
            "group": categories(rows["group"].renamed(lambda group: group or ALL)),
            "participant": categories(rows["participant"]),
            "name": categories(name),
            "cycle": cycle,
            "relation": categories(either(lambda cell: str(relation_in(cell) or ""))),
            "type": categories(types),
            "nodes": np.where(early, np.nan, nodes),
            "is_pair": relation.each(lambda cell: bool(pair_in(cell))),
            "trials": trials,
            "correct": share,
            "order": rows.table.astype(np.int64) * 2**32 + rows.number,
        }
    ).astype(dict.fromkeys(("group", "participant", "name", "relation", "type"), "str"))


def _pooled(scores: pd.DataFrame, findings: Findings) -> pd.DataFrame:
    """Rows about the same thing are added up, as when a summary lists single pairs."""
    scores = scores.sort_values("order", kind="stable")
    scores.loc[scores["type"].isin(("baseline", "symmetry")), "nodes"] = 0
    weight = scores["trials"].fillna(1)
    keys = ["group", "participant", "name", "cycle", "relation", "type", "nodes"]
    weighted = scores.assign(weight=weight, right=weight * scores["correct"])
    grouped = weighted.groupby(keys, sort=False, dropna=False)
    pooled = grouped[["weight", "right", "trials"]].sum(min_count=1).reset_index()
    # Single trials and single pairs belong together. Other repeats may be different tests.
    whole = scores[(scores["trials"] != 1) & ~scores["is_pair"]]
    if whole[whole["type"] != "unrelated"].duplicated(keys).any():
        findings.warn(
            "repeated",
            "Several scores of one participant are of the same relation or type, and were pooled. "
            "If they are of different tests, name those in a column (--column phase=NAME).",
        )
    elif len(pooled) < len(scores):
        findings.note("pooled", "Rows with the same participant and relation were added up.")
    names = pooled["name"].drop_duplicates().tolist()
    own = all(name.isascii() and name.isdigit() and 0 < len(name) < 6 for name in names)
    phase = {name: int(name) if own else at for at, name in enumerate(names, 1)}
    return pooled.assign(
        phase=pooled["name"].map(phase).astype(np.int64),
        name=pooled["name"].map(lambda n: f"Phase {n}" if n.isdigit() else n or "Test"),
        cycle=pooled["cycle"].astype(np.int64),
        nodes=pooled["nodes"].astype("Int64"),
        correct=pooled["right"] / pooled["weight"],
        stage=1,
        chance=np.nan,
    ).drop(columns=["weight", "right"])
