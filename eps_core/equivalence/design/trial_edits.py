"""Edits to the trials of one phase. Each returns a new phase."""

from collections import Counter, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from eps_core.base.numbers import parse_count
from eps_core.base.problems import InputError
from eps_core.equivalence.design.notation import parse_trial_type
from eps_core.equivalence.design.phase import Phase, TrialType
from eps_core.equivalence.design.relations import Kinship, classify, teaches, trained_before

Pairs = set[tuple[int, int]]  # (sample class, answer class)

_TRAINING_TRIALS_OF_A_PAIR = 10
_TEST_TRIALS_OF_A_PAIR = 3


def whole(relation: str) -> TrialType:
    return TrialType(relation[0], relation[1])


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
    gone = set(trials)
    return _with_only(phase, {t: count for t, count in phase.trials.items() if t not in gone})


def split_into_pairs(phase: Phase, relations: Iterable[str], classes: int) -> Phase:
    """AB = 30 becomes A1B1, A2B2 and A3B3 at 10 each."""
    chosen = {whole(relation) for relation in relations}
    trials: Counter[TrialType] = Counter()
    for trial, count in phase.trials.items():
        if trial not in chosen:
            trials[trial] += count
            continue
        each, spare = divmod(max(count, classes), classes)
        for number in range(1, classes + 1):
            trials[_pair(trial.relation, number, number)] += each + (number <= spare)
    return replace(phase, trials=dict(trials))


def joinable(phase: Phase, classes: int) -> set[str]:
    """The relations whose every same-numbered pair is listed singly."""
    same = Counter(
        trial.relation for trial in phase.trials if 0 < trial.sample_class == trial.answer_class
        and trial.sample_class <= classes
    )  # fmt: skip
    return {relation for relation, count in same.items() if count == classes}


def join_into_relations(phase: Phase, relations: Iterable[str], classes: int) -> Phase:
    chosen = joinable(phase, classes) & set(relations)
    trials: Counter[TrialType] = Counter()
    for trial, count in phase.trials.items():
        joins = trial.relation in chosen and trial.sample_class == trial.answer_class
        trials[whole(trial.relation) if joins else trial] += count
    return replace(phase, trials=dict(trials))


def pairs_of(phase: Phase, relation: str, classes: int) -> Pairs:
    """The phase's answer key for one relation."""
    return {pair for t in phase.trials if t.relation == relation for pair in t.pairs(classes)}


def toggle_answer(phase: Phase, relation: str, sample: int, answer: int, classes: int) -> Phase:
    """Make this the sample's one right answer. If it is an answer already, drop that pair."""
    phase = split_into_pairs(phase, [relation], classes)
    pair = _pair(relation, sample, answer)
    if pair in phase.trials:
        return without_trials(phase, [pair])
    old = [t for t in phase.trials if t.relation == relation and t.sample_class == sample]
    count = sum(phase.trials[trial] for trial in old) or None
    phase = without_trials(with_trials(phase, {pair: count}, classes), old)
    counts = {count for trial, count in phase.trials.items() if trial.relation == relation}
    return join_into_relations(phase, [relation], classes) if len(counts) == 1 else phase


def toggle_foil(phase: Phase, relation: str, sample: int, foil: int, classes: int) -> Phase:
    """Allow or bar one class as a foil on the trials of one sample."""
    foils = dict(phase.foils)
    for answer in sorted(a for s, a in pairs_of(phase, relation, classes) if s == sample):
        if answer == foil:
            continue
        pair = _pair(relation, sample, answer)
        pool = set(phase.foil_classes(relation, sample, answer, classes)) ^ {foil}
        foils.pop(pair, None)
        inherited = replace(phase, foils=foils).foil_classes(relation, sample, answer, classes)
        if pool != set(inherited):
            foils[pair] = tuple(sorted(pool))
    return replace(phase, foils=foils)


def derivable(earlier: Sequence[Phase]) -> dict[str, Kinship]:
    """Every relation that follows from the training in these phases, with its type."""
    trained = trained_before(earlier)[-1]
    letters = sorted(set("".join(trained)))
    kinships = {a + b: classify(a + b, trained) for a in letters for b in letters if a != b}
    return {relation: kin for relation, kin in kinships.items() if kin.type != "unrelated"}


def with_relations(
    phase: Phase, relations: Iterable[str], earlier: Sequence[Phase], classes: int
) -> Phase:
    """Add the relations that the phase lacks, with the answers that earlier training implies.

    So a test added after a reversal asks for the reversed answers.
    """
    present = {trial.relation for trial in phase.trials}
    key = _latest_key(earlier, classes)
    trials: dict[TrialType, int | None] = {}
    for relation in relations:
        if relation in present:
            continue
        pairs = _implied_pairs(relation, key, classes)
        if all(sample == answer for sample, answer in pairs):
            trials[whole(relation)] = None
        else:
            trials.update({_pair(relation, *pair): None for pair in sorted(pairs)})
    return with_trials(phase, trials, classes)


def _pair(relation: str, sample: int, answer: int) -> TrialType:
    return TrialType(relation[0], relation[1], sample, answer)


def _with_only(phase: Phase, trials: dict[TrialType, int]) -> Phase:
    """Foils go when their trials do."""
    relations = {trial.relation for trial in trials}

    def used(trial: TrialType) -> bool:
        if not trial.sample_class:
            return trial.relation in relations
        same = trial.sample_class == trial.answer_class
        return trial in trials or (same and whole(trial.relation) in trials)

    return replace(phase, trials=trials, foils={t: f for t, f in phase.foils.items() if used(t)})


def _trials_of_a_pair(phase: Phase, classes: int) -> float:
    rates = Counter(count / len(trial.pairs(classes)) for trial, count in phase.trials.items())
    if rates:
        return rates.most_common(1)[0][0]
    return _TEST_TRIALS_OF_A_PAIR if phase.type == "test" else _TRAINING_TRIALS_OF_A_PAIR


def _latest_key(phases: Sequence[Phase], classes: int) -> dict[str, Pairs]:
    """Each trained relation's pairs. A sample keeps the answers of its latest training."""
    key: dict[str, Pairs] = {}
    for phase in filter(teaches, phases):
        taught: dict[str, Pairs] = {}
        for trial in phase.trials:
            taught.setdefault(trial.relation, set()).update(trial.pairs(classes))
        for relation, pairs in taught.items():
            samples = {sample for sample, _ in pairs}
            key[relation] = pairs | {old for old in key.get(relation, ()) if old[0] not in samples}
    return key


def _implied_pairs(relation: str, key: Mapping[str, Pairs], classes: int) -> Pairs:
    """Follow the key along a shortest route of sets. Empty if there is none."""
    steps = {name[::-1]: {(b, a) for a, b in pairs} for name, pairs in key.items()} | dict(key)
    reached = {relation[0]: {(number, number) for number in range(1, classes + 1)}}
    queue = deque(relation[0])
    while queue and relation[1] not in reached:
        here = queue.popleft()
        for name in sorted(name for name in steps if name[0] == here and name[1] not in reached):
            reached[name[1]] = {(a, c) for a, b in reached[here] for s, c in steps[name] if s == b}
            queue.append(name[1])
    return reached.get(relation[1], set())
