"""People's test scores, pooled into the bars that a simulation has."""

import numpy as np
import pandas as pd

from eps_core.base.intervals import t95
from eps_core.equivalence.design.experiment import Grouping
from eps_core.equivalence.design.phase import Phase, TrialType
from eps_core.equivalence.design.relations import TYPES, Kinship, stages
from eps_core.equivalence.engine.scores import stage_name
from eps_core.equivalence.stimuli import Stimulus

PERSON = ["group", "participant"]
_TEXT = ("group", "participant", "name", "relation", "type")


def scores_of_trials(trials: pd.DataFrame) -> pd.DataFrame:
    tests = trials[(trials["phase_type"] == "test") & (trials["attempt"] == 1)]
    shown = tests["comparisons"].cat
    widths = np.array([text.count(" ") + 1 for text in shown.categories])
    keys = [*PERSON, "phase", "phase_name", "cycle", "relation", "type", "nodes"]
    scores = (
        tests.assign(chance=1 / widths[shown.codes])
        .groupby(keys, observed=True, sort=False, dropna=False)
        .agg(trials=("correct", "size"), correct=("correct", "mean"), chance=("chance", "mean"))
        .reset_index()
        .rename(columns={"phase_name": "name"})
        .astype({**dict.fromkeys(_TEXT, "str"), "nodes": "Int64", "trials": float})
    )
    stage = answer_keys(trials)
    pairs = zip(scores["group"].tolist(), scores["phase"].tolist(), strict=True)
    return scores.assign(stage=np.array([stage[pair] for pair in pairs], np.int64))


def answer_keys(trials: pd.DataFrame) -> dict[tuple[str, int], int]:
    """The stage of each group's phases. A reversal begins a new one."""
    keys = ["group", "phase", "phase_type", "sample", "answer"]
    pairs = trials[keys].drop_duplicates().sort_values("phase", kind="stable")
    phases: dict[str, dict[tuple[int, str], dict[TrialType, int]]] = {}
    for group, phase, kind, *names in pairs.itertuples(index=False):
        sample, answer = map(Stimulus.parse, names)
        pair = TrialType(sample.letter, answer.letter, sample.class_number, answer.class_number)
        phases.setdefault(group, {}).setdefault((phase, kind), {})[pair] = 1
    found = {}
    for group, own in phases.items():
        made = [Phase("test" if kind == "test" else "train", "", own[n, kind]) for n, kind in own]
        found.update({(group, n): s for (n, _), s in zip(own, stages(made, 0), strict=True)})
    return found


def last_tries(scores: pd.DataFrame) -> pd.DataFrame:
    """As in a simulation, a test that was taken more than once counts with its last try."""
    last = scores.groupby([*PERSON, "phase"], sort=False)["cycle"].transform("max")
    return scores[scores["cycle"] == last]


def pool(scores: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Each person's share correct for each combination of keys, weighted by trials."""
    weight = scores["trials"].fillna(1)
    shares = ["correct", "chance"]
    weighted = scores.assign(weight=weight, **scores[shares].mul(weight, axis=0))
    grouped = weighted.groupby([*PERSON, *keys], sort=False, dropna=False)
    sums = grouped[["weight", *shares, "trials"]].sum(min_count=1)
    sums[shares] = sums[shares].div(sums.pop("weight"), axis=0)
    return sums.reset_index()


def over_people(shares: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """The mean of `correct` over people, with half the width of its 95% interval."""
    others = {name: (name, "mean") for name in ("trials", "chance") if name in shares}
    means = (
        shares.groupby(["group", *keys], sort=False, dropna=False, observed=True)
        .agg(correct=("correct", "mean"), ci=("correct", "sem"), participants=("correct", "size"),
             **others)
        .reset_index()
    )  # fmt: skip
    factors = {n: t95(n - 1) if n > 1 else np.nan for n in means["participants"].unique().tolist()}
    return means.assign(ci=means["ci"] * means["participants"].map(factors).astype(float))


def by_group(table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Sorted by group as they come, then by the keys."""
    ranked = table.assign(place=pd.factorize(table["group"])[0])
    return ranked.sort_values(["place", *keys], kind="stable", ignore_index=True)[table.columns]


def in_chart_order(table: pd.DataFrame, first: list[str]) -> pd.DataFrame:
    """By group, then `first`, then type, nodes and relation."""
    ranks = table["type"].map({kind: at for at, kind in enumerate(TYPES)}).astype(float)
    return by_group(table.assign(rank=ranks), [*first, "rank", "nodes", "relation"])[table.columns]


def labelled(scores: pd.DataFrame, grouping: Grouping, by_phase: bool) -> pd.DataFrame:
    """The last tries in chart order, each with the section and label of its bar."""
    scores = last_tries(scores)
    by_phase = by_phase or grouping == "phase"
    about = ["group", "stage", "phase", "name", "relation", "type", "nodes"]
    part = "phase" if by_phase else "stage"
    kinds = in_chart_order(scores[about].drop_duplicates(), [part])
    rows = kinds.assign(short=list(map(_short, kinds["type"], kinds["nodes"])))
    rows["namesakes"] = rows.groupby(["group", "name"])["phase"].transform("nunique")
    rows["kinships"] = rows.groupby(["group", part, "relation"])["short"].transform("nunique")
    rows["stages"] = rows.groupby("group")["stage"].transform("nunique")
    labels, sections = [], []
    for row in rows.itertuples(index=False):
        name = row.name + f" (phase {row.phase})" * (row.namesakes > 1)
        label = {
            "phase": name,
            "relation": row.relation and row.relation + f" ({row.short})" * (row.kinships > 1),
            "type": row.type.capitalize(),
            "nodes": row.short,
        }[grouping]
        labels.append(label)
        section = name if by_phase else stage_name(row.stage, row.stages)
        sections.append("" if grouping == "phase" else section)
    kinds = kinds.assign(label=pd.array(labels, "str"), section=pd.array(sections, "str"))
    return kinds[kinds["label"] != ""].merge(scores, on=about)


def _short(kind: str, nodes: int) -> str:
    needs_nodes = kind in ("transitivity", "equivalence")
    if not kind or (needs_nodes and pd.isna(nodes)):
        return ""
    return Kinship(TYPES[TYPES.index(kind)], nodes if needs_nodes else 0).label
