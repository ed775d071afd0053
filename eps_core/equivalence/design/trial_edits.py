"""Edits to the trials of one phase. Each returns a new phase."""

from collections import Counter, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from eps_core.base.numbers import parse_count
from eps_core.base.problems import InputError
from eps_core.equivalence.design.notation import parse_trial_type
from eps_core.equivalence.design.phase import Phase, TrialType
from eps_core.equivalence.design.relations import teaches
from eps_core.equivalence.stimuli import Relation

Pairs = set[tuple[int, int]]  # (sample class, answer class)

_TRAINING_TRIALS_OF_A_PAIR = 10
TEST_TRIALS_OF_A_PAIR = 3


def parse_trials(text: str) -> dict[TrialType, int | None]:
    """Read a list such as "AB BC" or "A1B2 = 10, A2B1 = 10". None is a count left out."""
    trials: dict[TrialType, int | None] = {}
    words = text.replace(",", " ").replace(";", " ")
    for joint in "=-→>":
        words = joint.join(part.strip() for part in words.split(joint))
    for word in words.split():
        name, has_count, count = word.partition("=")
        trial = parse_trial_type(name)
        trials[trial] = parse_trial_count(count) if has_count else None
    if not trials:
        raise InputError("Type a relation, such as AB, or a pair, such as A1B2.")
    return trials


def parse_trial_count(text: str) -> int:
    if (count := parse_count(text)) < 1:
        raise InputError("The count must be at least 1. To leave trials out, remove them.")
    return count


def with_trials(phase: Phase, trials: Mapping[TrialType, int | None], classes: int) -> Phase:
    """Add trials, or change their counts. None keeps a count, or matches the other trials."""
    each = _trials_of_a_pair(phase, classes)
    counts = {
        trial: count or phase.trials.get(trial) or max(1, round(each * len(trial.pairs(classes))))
        for trial, count in trials.items()
    }
    return replace(phase, trials={**phase.trials, **counts})


def without_trials(phase: Phase, trials: Iterable[TrialType]) -> Phase:
    """Foils go when their trials do."""
    gone = set(trials)
    left = replace(phase, trials={t: count for t, count in phase.trials.items() if t not in gone})
    return replace(left, foils={t: pool for t, pool in phase.foils.items() if left.gives(t)})


def split_into_pairs(phase: Phase, relations: Iterable[Relation], classes: int) -> Phase:
    """AB = 30 becomes A1B1, A2B2 and A3B3 at 10 each."""
    chosen = {TrialType.of(relation) for relation in relations}
    trials: Counter[TrialType] = Counter()
    for trial, count in phase.trials.items():
        if trial not in chosen:
            trials[trial] += count
            continue
        each, spare = divmod(max(count, classes), classes)
        for number in range(1, classes + 1):
            trials[TrialType.of(trial.relation, number, number)] += each + (number <= spare)
    return replace(phase, trials=dict(trials))


def joinable(phase: Phase, classes: int) -> set[Relation]:
    """The relations whose every same-numbered pair is listed singly."""
    same = Counter(
        trial.relation for trial in phase.trials if 0 < trial.sample_class == trial.answer_class
        and trial.sample_class <= classes
    )  # fmt: skip
    return {relation for relation, count in same.items() if count == classes}


def join_into_relations(phase: Phase, relations: Iterable[Relation], classes: int) -> Phase:
    chosen = joinable(phase, classes) & set(relations)
    trials: Counter[TrialType] = Counter()
    for trial, count in phase.trials.items():
        joins = trial.relation in chosen and trial.sample_class == trial.answer_class
        trials[TrialType.of(trial.relation) if joins else trial] += count
    return replace(phase, trials=dict(trials))


def pairs_of(phase: Phase, relation: Relation, classes: int) -> Pairs:
    """The phase's answer key for one relation."""
    return {pair for t in phase.trials if t.relation == relation for pair in t.pairs(classes)}


def toggle_answer(
    phase: Phase, relation: Relation, sample: int, answer: int, classes: int
) -> Phase:
    """Make this the sample's one right answer. If it is an answer already, drop that pair."""
    phase = split_into_pairs(phase, [relation], classes)
    pair = TrialType.of(relation, sample, answer)
    if pair in phase.trials:
        return without_trials(phase, [pair])
    old = [t for t in phase.trials if t.relation == relation and t.sample_class == sample]
    count = sum(phase.trials[trial] for trial in old) or None
    phase = without_trials(with_trials(phase, {pair: count}, classes), old)
    counts = {count for trial, count in phase.trials.items() if trial.relation == relation}
    return join_into_relations(phase, [relation], classes) if len(counts) == 1 else phase


def toggle_foil(phase: Phase, relation: Relation, sample: int, foil: int, classes: int) -> Phase:
    """Allow or bar one class as a foil on the trials of one sample."""
    foils = dict(phase.foils)
    for answer in sorted(a for s, a in pairs_of(phase, relation, classes) if s == sample):
        if answer == foil:
            continue
        pair = TrialType.of(relation, sample, answer)
        pool = set(phase.foil_classes(relation, sample, answer, classes)) ^ {foil}
        foils.pop(pair, None)
        inherited = replace(phase, foils=foils).foil_classes(relation, sample, answer, classes)
        if pool != set(inherited):
            foils[pair] = tuple(sorted(pool))
    return replace(phase, foils=foils)


def with_relations(
    phase: Phase, relations: Iterable[Relation], earlier: Sequence[Phase], classes: int
) -> Phase:
    """Add the relations that the phase lacks, with the answers that earlier training implies.

    So a test added after a reversal asks for the reversed answers.
    """
    present = phase.relations
    key = _latest_key(earlier, classes)
    trials: dict[TrialType, int | None] = {}
    for relation in relations:
        if relation in present:
            continue
        pairs = _implied_pairs(relation, key, classes)
        if all(sample == answer for sample, answer in pairs):
            trials[TrialType.of(relation)] = None
        else:
            trials.update({TrialType.of(relation, *pair): None for pair in sorted(pairs)})
    return with_trials(phase, trials, classes)


def _trials_of_a_pair(phase: Phase, classes: int) -> float:
    rates = Counter(count / len(trial.pairs(classes)) for trial, count in phase.trials.items())
    if rates:
        return rates.most_common(1)[0][0]
    return TEST_TRIALS_OF_A_PAIR if phase.type == "test" else _TRAINING_TRIALS_OF_A_PAIR


def _latest_key(phases: Sequence[Phase], classes: int) -> dict[Relation, Pairs]:
    """Each trained relation's pairs. A sample keeps the answers of its latest training."""
    key: dict[Relation, Pairs] = {}
    for phase in filter(teaches, phases):
        for relation in phase.relations:
            pairs = pairs_of(phase, relation, classes)
            samples = {sample for sample, _ in pairs}
            key[relation] = pairs | {old for old in key.get(relation, ()) if old[0] not in samples}
    return key


def _implied_pairs(relation: Relation, key: Mapping[Relation, Pairs], classes: int) -> Pairs:
    """Follow the key along a shortest route of sets. Empty if there is none."""
    steps = {step.reversed: {(b, a) for a, b in pairs} for step, pairs in key.items()} | dict(key)
    start, end = relation
    reached = {start: {(number, number) for number in range(1, classes + 1)}}
    queue = deque([start])
    while queue and end not in reached:
        here = queue.popleft()
        for (source, target), pairs in sorted(steps.items()):
            if source == here and target not in reached:
                reached[target] = {(a, c) for a, b in reached[here] for s, c in pairs if s == b}
                queue.append(target)
    return reached.get(end, set())
