"""Relation types and nodal distance, from what has been trained."""

import functools
from collections import deque
from collections.abc import Iterable
from itertools import permutations
from typing import Literal, NamedTuple, get_args

from eps_core.equivalence.design.phase import Phase
from eps_core.equivalence.stimuli import Relation

RelationType = Literal["baseline", "symmetry", "transitivity", "equivalence", "unrelated"]
TYPES: tuple[RelationType, ...] = get_args(RelationType)


class Kinship(NamedTuple):
    """How a relation follows from training."""

    type: RelationType
    nodes: int | None

    @property
    def label(self) -> str:
        """The paper's short name: Bsl, Sym, 1-Tr, 3-Eq."""
        short = {"baseline": "Bsl", "symmetry": "Sym", "unrelated": "Unrelated"}
        return short.get(self.type) or f"{self.nodes}-{self.type[:2].capitalize()}"


def classify(relation: Relation, trained: frozenset[Relation]) -> Kinship:
    """The type of a relation such as CA, given trained ones such as AB and BC."""
    if relation in trained:
        return Kinship("baseline", 0)
    if relation.reversed in trained:
        return Kinship("symmetry", 0)
    start, end = relation
    if end in (forward := _hops(start, trained, False)):
        return Kinship("transitivity", forward[end] - 1)
    if end in (any_way := _hops(start, trained, True)):
        return Kinship("equivalence", any_way[end] - 1)
    return Kinship("unrelated", None)


def derivable(trained: frozenset[Relation]) -> dict[Relation, Kinship]:
    """The trained relations and all that follow from them, in order, with their types."""
    letters = sorted({letter for relation in trained for letter in relation})
    relations = (Relation(*sets) for sets in permutations(letters, 2))
    kinships = {relation: classify(relation, trained) for relation in relations}
    return {relation: kin for relation, kin in kinships.items() if kin.type != "unrelated"}


def trained_before(phases: Iterable[Phase]) -> list[frozenset[Relation]]:
    """The relations trained before each phase, and, as one more item, by the end."""
    history = [frozenset[Relation]()]
    for phase in phases:
        history.append(history[-1] | phase.relations if teaches(phase) else history[-1])
    return history


def teaches(phase: Phase) -> bool:
    return phase.type == "pretrained" or (phase.type == "train" and phase.feedback > 0)


def stages(phases: Iterable[Phase], classes: int) -> list[int]:
    """Each phase's stage, from 1. Tests of different stages are not pooled.

    A stage begins when an answer key contradicts an earlier one, as in a reversal, provided that
    the stage before it holds a test.
    """
    answers: dict[tuple[Relation, int, bool], set[int]] = {}
    numbers: list[int] = []
    stage, tested = 1, False
    for phase in phases:
        is_test = phase.type == "test"
        key: dict[tuple[Relation, int, bool], set[int]] = {}
        for trial in phase.trials:
            for sample, answer in trial.pairs(classes):
                key.setdefault((trial.relation, sample, is_test), set()).add(answer)
        if tested and any(not given & answers.get(item, given) for item, given in key.items()):
            stage, tested = stage + 1, False
            answers = {item: given for item, given in answers.items() if not item[2]}
        answers.update(key)
        tested = tested or is_test
        numbers.append(stage)
    return numbers


@functools.lru_cache(maxsize=1024)
def _hops(start: str, trained: frozenset[Relation], both_ways: bool) -> dict[str, int]:
    arrows = trained | {relation.reversed for relation in trained} if both_ways else trained
    hops, queue = {start: 0}, deque(start)
    while queue:
        here = queue.popleft()
        for source, target in arrows:
            if source == here and target not in hops:
                hops[target] = hops[here] + 1
                queue.append(target)
    return hops
