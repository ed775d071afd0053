"""Summaries: a score for each person and relation, type or nodal distance, long or wide."""

import re
from functools import cache, partial

import numpy as np
import pandas as pd

from eps_core.base.arrays import Array
from eps_core.base.problems import InputError
from eps_core.base.wording import some
from eps_core.files.tables.cells import Column
from eps_core.human.importing import cells
from eps_core.human.importing.cells import WORDS, is_blank, mentions, number_in, squeezed
from eps_core.human.importing.rows import Mask, Rows, numbered, starts
from eps_core.human.importing.stimuli import pair_in
from eps_core.human.importing.summary_layout import SCALES, names_test, nodes_in, relation_in
from eps_core.human.importing.summary_scale import shares_of
from eps_core.human.scores import DERIVED, SCORE, scores_of_summary, untaken


def scores_of(rows: Rows) -> pd.DataFrame:
    """The columns of `HumanData.scores`. `trials` and `correct` are NaN where they are missing."""
    rows, findings = _with_scores(rows.without(_footers(rows), "of totals or means")), rows.findings
    nameless = ~rows["participant"].each(cells.label) & _is_wide(rows)
    rows.refuse(nameless, "participant", "it is empty. Say whose row this is, or delete it.")
    rows = rows.with_labels()
    parts = [_of_table(rows.take(rows.table == at)) for at in np.unique(rows.table)]
    if not any(part["correct"].notna().any() for part in parts):
        message = f"No scores are left. {findings.omissions()} Check the columns."
        raise InputError(message, findings.tables[0].sheet.name)
    scores = pd.concat(parts, ignore_index=True)
    if len(skipped := scores[untaken(scores)]):
        message = f"Nobody in {some(skipped['group'].unique())} has these, so they do not count"
        findings.warn("untaken", f"{message}: {some(skipped['gap'], 5, '; ')}.")
    if len(gaps := (scores := scores.drop(skipped.index))["gap"].dropna()):
        findings.warn("missing", f"Missing scores, which do not pass: {some(gaps, 20, '; ')}.")
    # Single trials and single pairs belong together. Other repeats may be different tests.
    whole = scores[(scores["trials"] != 1) & ~scores["is_pair"] & (scores["type"] != "unrelated")]
    if len(again := whole.loc[whole.duplicated(SCORE), "participant"].unique()):
        fix = "If they are of other tests or groups, name those in a column (--column phase=NAME)."
        findings.warn("repeated", f"Scores of the same test were pooled for {some(again)}. {fix}")
    elif scores.duplicated(SCORE).any():
        findings.note("pooled", "Rows with the same participant and relation were added up.")
    return scores_of_summary(scores)


def _score_columns(rows: Rows) -> list[Column]:
    return [column for role in (*SCALES, "scores") for column in rows.columns.get(role, ())]


def _is_footer(cell: str) -> bool:
    return mentions("statistic", cell) and not cells.type_named(cell)


def _footers(rows: Rows) -> Mask:
    """Rows of statistics. One that may be a person must follow another, or hold a statistic."""
    test = rows["type"].where(rows["type"].each(bool), rows["relation"])
    named = rows.has("participant") & rows["participant"].each(bool)
    label = rows["group"].where(rows.has("participant") & rows["group"].each(bool), test)
    label = rows["participant"].where(named, label)
    footer = label.each(_is_footer) | (rows["group"].each(_is_footer) & ~named)
    word = label.each(lambda cell: WORDS["statistics"].get(squeezed(cell)), object)
    coded = rows["participant"].each(re.compile(r"\d").search)
    # Among P1 and P2, a word or a gap is seldom a person. In a long table, a gap is a merged cell.
    odd = ~coded & (named | _is_wide(rows)) & (coded.sum() >= max(3, (named & ~coded).sum()))
    maybe = pd.notna(word) | odd
    footer |= (word == "mean") & np.isin(np.roll(word, -1), ("std", "sem"))
    numbers = pd.DataFrame(np.array([c.each(number_in, float) for c in _score_columns(rows)]).T)

    def fit(statistic: str, skipped: Mask) -> Array:
        """The share of each row's numbers that are that statistic of the rows not skipped."""
        others = numbers.mask(pd.Series(skipped), axis=0)
        right = others.groupby(numbered(rows.table, test.codes * named)).transform(statistic)
        slack = np.where(numbers > 1, 0.5, 0.005) + 0.3 * right * (statistic in ("std", "sem"))
        return np.asarray((abs(numbers - right) <= slack).sum(axis=1) / numbers.count(axis=1))

    suspect = maybe | footer
    placed = np.roll(starts(rows.table) | suspect, -1)  # last, or above another
    for statistic in {*filter(None, word[maybe]), "mean", "std"}:
        footer |= ((word == statistic) | odd) & (fit(statistic, suspect) > 0.5) & placed
    footer = pd.Series(footer).groupby(np.cumsum(~suspect | starts(rows.table))).cummax().to_numpy()
    no_mean = named & label.each(partial(cells.says, "mean")) & (fit("mean", footer) != 1)
    message = f'"{some(label.take(no_mean).values)}" in {{}} was left out as a mean, but is not '
    rows.warn(no_mean, "footer", message + "that of the others. If it is a person, rename them.")
    kept = ~footer & named & numbers.notna().any(axis=1).to_numpy()
    rows.warn(odd & kept, "footer", "The name in {} is unlike the others. Is that a person?")
    for marked, what in ((maybe & footer, "a statistic"), (maybe & kept & ~odd, "a person")):
        if names := some(filter(None, label.take(marked).values)):
            rows.findings.note("footer", f"{names} in {rows.places(marked)} was read as {what}.")
    return np.asarray(footer | test.each(_is_footer) | rows["relation"].each(_is_footer))


def _is_wide(rows: Rows) -> bool:
    """Whether a person has just one row."""
    return not rows.columns.keys() & {"relation", "type", "phase", "cycle"}


def _with_scores(rows: Rows) -> Rows:
    """A row with no score is still someone's if it names a test, or a person like the others."""
    scored = np.any([c.each(re.compile(r".?\d").match) for c in _score_columns(rows)], axis=0)
    shape = rows["participant"].renamed(lambda v: re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", v)))
    person = np.isin(shape.codes, shape.codes[scored]) & rows.has("participant") & shape.each(bool)
    named = rows["relation"].each(lambda cell: len(cell) == 1 or names_test(cell))
    named |= rows["type"].each(lambda cell: cell.isdigit() or names_test(cell))
    kept = scored | np.where(rows.has("relation") | rows.has("type"), named, person)
    rows.warn(~kept, "no-score", "There is no score in {}, which may be a title or a note.")
    rows, said = rows.without(~kept, "with no score"), rows.findings.given.stage_of
    for role in ("phase", "phase_name", "stage"):
        stage = rows[role].each(lambda name: said(name) or cells.stage_named(name, False), object)
        rows = rows.without(np.isin(stage, ("train", "ignore")), "of training, or ignored")
    identity = rows["type"].each(re.compile("reflex|identi", re.IGNORECASE).search)
    if len(rows.columns.get("relation", ())) == 1:
        identity |= rows["relation"].each(lambda cell: (own := relation_in(cell)) and own.reflexive)
    return rows.without(identity, "identity matching")


def _of_table(rows: Rows) -> pd.DataFrame:
    """A row for each cell that should hold a score, in the order of reading."""
    table, (role, share, trials) = rows.tables[rows.table[0]], shares_of(rows)
    row, slot = np.divmod(np.arange(share.size), share.shape[1])
    text = Column.stacked(rows.columns[role]).take(slot * len(rows) + row)
    tall, heading = rows.take(row), Column(slot.astype(np.int32), table.headers[role])
    relation = kind = heading
    if table.has_people_across:
        tall = tall.with_column("participant", heading)
    if table.has_people_across or role != "scores":
        relation, kind = _relations(rows).take(row), tall["type"]
    who, said = tall["participant"], (tall.phases, relation, kind, tall["nodes"])
    tests = map(cache(_test), *(column.each(str, object) for column in said))
    empty = np.flatnonzero(np.isnan(share)).tolist()
    gaps = {i: f"{tall.cell(i, role, slot[i])} ({who[i]}) is {text[i] or 'empty'}" for i in empty}
    return pd.DataFrame(tests, columns=["name", "relation", "type", "nodes"]).assign(
        group=tall["group"].each(str, object), participant=who.each(str, object),
        cycle=np.nan_to_num(tall["cycle"].each(number_in, float), nan=1).clip(1, 1e6).astype(int),
        is_pair=relation.each(lambda cell: bool(pair_in(cell))), empty=text.each(is_blank),
        gap=pd.Series(gaps, dtype=object), trials=trials.ravel(), correct=share.ravel(),
    )  # fmt: skip


def _relations(rows: Rows) -> Column:
    """The column of relations. A row that names no test is refused."""
    relation = rows["relation"]
    if len(rows.tables[rows.table[0]].headers.get("relation", ())) > 1:
        first, second = rows.columns["relation"][:2]
        relation = Column.of([first[row] + second[row] for row in range(len(rows))])
    readable, distant = relation.each(names_test), rows["nodes"].each(number_in, float) >= 0
    typed, role = rows["type"].each(names_test), "relation" if rows.has("relation")[0] else "type"
    cause = "{} is neither a relation, such as AB, nor a type, such as symmetry or 2-node."
    rows.refuse(~(readable | typed | distant), role, cause)
    odd = ~distant & rows["nodes"].each(lambda c: "#" in c or not (is_blank(c) or names_test(c)))
    rows.refuse(odd, "nodes", "{} is not a number of nodes. Write one such as 2.")
    typed |= rows["type"].each(lambda c: not c or c.isdigit() or mentions("pretest", c))
    for role, unread in (("relation", relation.each(bool) & ~readable), ("type", ~typed)):
        rows.warn(unread, role, f'"{rows.header(role)}" names no {role} in {{}}, and was not used.')
    return relation


def _test(phase: str, relation: str, kind: str, distance: str) -> tuple[str, str, str, float]:
    """The name, relation, type and nodes of the test that a score's labels stand for."""
    pair = str(relation_in(relation) or relation_in(kind) or "")
    # As in a log, nothing is related before training, and a pretest is not there to be passed.
    if mentions("pretest", phase) or mentions("pretest", kind):
        return phase or "Pretest", pair, "unrelated", np.nan
    said = (nodes_in(distance) or number_in(distance), nodes_in(relation), nodes_in(kind))
    nodes = next((min(n, 99) // 1.0 for n in said if n is not None and n >= 0), np.nan)
    derived = not pair and (nodes >= 0 or names_test(relation) or names_test(kind))
    named = cells.type_named(relation) or cells.type_named(kind) or (DERIVED if derived else "")
    return phase, pair, named, 0.0 if named in ("baseline", "symmetry") else nodes
