"""What can be wrong with a list of phases."""

from collections.abc import Iterator
from dataclasses import replace

from eps_core.base import limits
from eps_core.base.numbers import show_number
from eps_core.base.problems import Field, Problem, errors_in, suggest
from eps_core.equivalence.design.experiment import Stimuli
from eps_core.equivalence.design.phase import Phase, TrialType
from eps_core.equivalence.design.phase_options import OPTIONS
from eps_core.equivalence.design.relations import classify, trained_before
from eps_core.equivalence.design.routing import go_back_target, most_visits
from eps_core.equivalence.stimuli import Relation, Stimulus


def within(value: float, low: float, high: float, field: Field) -> Iterator[Problem]:
    if not low <= value <= high:
        shown = f"{value:,}" if isinstance(value, int) else show_number(value)
        share = " For 90%, write 0.9." if high == 1 and 1 < value <= 100 else ""
        kind = "The limit is" if value > high > 1 else "This must be from " + f"{low:,} to"
        yield Problem("out-of-range", f"{kind} {high:,}, not {shown}.{share}", field)


def check_phases(phases: tuple[Phase, ...], stimuli: Stimuli, owner: Field) -> Iterator[Problem]:
    """`owner` is where the phases sit: () or ("group", index)."""
    if not phases:
        yield Problem("no-phases", "There are no phases. Add one.", (*owner, "phase"))
        return
    if len(phases) > limits.PHASES:
        message = f"There are {len(phases):,} phases, and the limit is {limits.PHASES}."
        yield Problem("limit", message, (*owner, "phase"))
        return
    sets = {letter for phase in phases for relation in phase.relations for letter in relation}
    if len(sets) * stimuli.classes > limits.STIMULI:
        message = (
            f"{len(sets)} sets of {stimuli.classes} classes make {len(sets) * stimuli.classes} "
            f"stimuli, and the limit is {limits.STIMULI}. Use fewer sets or classes."
        )
        yield Problem("limit", message, ("stimuli", "classes"))
        return
    trained = trained_before(phases)[-1]
    for index, phase in enumerate(phases):
        found = list(_phase(phase, stimuli))
        found += _out_of_bounds(phase, errors_in(found))
        if phase.type == "test":
            found += _after_failure(phases, index)
            found += _unconnected(phase, trained)
        yield from (replace(p, field=(*owner, "phase", index, *p.field)) for p in found)
    if sum(most_visits(phases)) > limits.PHASE_VISITS:
        message = (
            f"With every retraining cycle, a participant could meet more than the limit of "
            f"{limits.PHASE_VISITS:,} phases. Allow fewer cycles."
        )
        yield Problem("limit", message, (*owner, "phase"))


def _phase(phase: Phase, stimuli: Stimuli) -> Iterator[Problem]:
    if phase.type == "delay":
        return
    key = "links" if phase.type == "pretrained" else "trials"
    if not phase.trials:
        yield Problem("empty-phase", f"This phase has no {key}. Add some, or delete it.", (key,))
    for trial, count in phase.trials.items():
        yield from _trial_type(trial, stimuli.classes, (key, str(trial)))
        if count < 1:
            yield Problem("out-of-range", "The count must be at least 1.", (key, str(trial)))
    if phase.type == "pretrained":
        return
    if phase.block_size > limits.BLOCK_TRIALS:
        message = f"A block has {phase.block_size:,} trials; the limit is {limits.BLOCK_TRIALS:,}."
        yield Problem("limit", message, ("trials",))
        return
    if phase.comparisons is not None and not 2 <= phase.comparisons <= stimuli.classes:
        message = f"Show from 2 to {stimuli.classes} comparisons: each needs a class of its own."
        yield Problem("too-many-comparisons", message, ("comparisons",))
    else:
        yield from _foils(phase, stimuli)
    yield from _two_answers(phase, stimuli.classes)
    if phase.type == "train":
        yield from _unreachable_mastery(phase)


def _out_of_bounds(phase: Phase, errors: list[Problem]) -> Iterator[Problem]:
    """An option that already has an error keeps that one, which knows the design's own bound."""
    for key, option in OPTIONS.items():
        value, told = getattr(phase, key), any(error.field == (key,) for error in errors)
        if option.bounds and option.has_effect(phase) and value is not None and not told:
            yield from within(value, *option.bounds, (key,))


def _trial_type(trial: TrialType, classes: int, field: Field) -> Iterator[Problem]:
    if trial.relation.reflexive:
        message = (
            f"{trial} relates a set to itself, and the model has no account of reflexivity. "
            "Use two different sets, such as AB."
        )
        yield Problem("reflexive", message, field)
    if (highest := max(trial.sample_class, trial.answer_class)) > classes:
        message = f"{trial} uses class {highest}, and there are {classes}. Add classes, or drop it."
        yield Problem("unknown-class", message, field)


def _foils(phase: Phase, stimuli: Stimuli) -> Iterator[Problem]:
    needed = (phase.comparisons or stimuli.comparisons) - 1
    for trial, pool in phase.foils.items():
        field = ("foils", str(trial))
        if not phase.gives(trial):
            yield Problem("foils", f"This phase has no {trial} trials. Drop their foils.", field)
        elif not all(1 <= number <= stimuli.classes for number in pool):
            yield Problem("foils", f"Foils are classes from 1 to {stimuli.classes}.", field)
    short = [
        (TrialType.of(trial.relation, sample, answer), trial)
        for trial in (phase.trials if phase.foils else ())
        for sample, answer in trial.pairs(stimuli.classes)
        if len(phase.foil_classes(trial.relation, sample, answer, stimuli.classes)) < needed
    ]
    for pair, trial in short[:1]:
        message = (
            f"{pair} needs {needed} {'foil' if needed == 1 else 'foils'} besides its answer. "
            "List more classes, or show fewer comparisons."
        )
        yield Problem("foils", message, ("foils", str(pair if pair in phase.foils else trial)))


def _two_answers(phase: Phase, classes: int) -> Iterator[Problem]:
    answers: dict[tuple[Stimulus, str], Stimulus] = {}
    if all(trial.sample_class == trial.answer_class for trial in phase.trials):
        return
    for trial in phase.trials:
        for sample, answer in trial.stimuli(classes):
            other = answers.setdefault((sample, answer.letter), answer)
            if other != answer and not phase.foils:
                message = (
                    f"{sample} has two right answers here, {other} and {answer}, and each can be "
                    "the other's foil. Choose foils to avoid it."
                )
                yield Problem("two-answers", message, ("trials", str(trial)), "warning")
                return


def _unreachable_mastery(phase: Phase) -> Iterator[Problem]:
    size = phase.block_size
    if phase.rule == "at_least" and size and not 1 <= phase.at_least <= size:
        message = f"A block has {size} trials. Ask for 1 to {size} correct, not {phase.at_least}."
        yield Problem("out-of-range", message, ("at_least",))
    elif phase.rule == "consecutive" and 0 < size * phase.max_blocks < phase.consecutive:
        message = (
            f"Nobody can get {phase.consecutive} in a row in {size * phase.max_blocks} "
            "trials. Ask for fewer, or allow more blocks."
        )
        yield Problem("unreachable", message, ("consecutive",), "warning")


def _after_failure(phases: tuple[Phase, ...], index: int) -> Iterator[Problem]:
    test = phases[index]
    if test.criterion is None and test.on_fail != "continue":
        message = "Nobody can fail a test that has no criterion. Give it one, such as 0.9."
        yield Problem("no-criterion", message, ("criterion",))
    if test.on_fail == "go-back" and go_back_target(phases, index) is None:
        names = [phase.name for phase in phases[: index + 1] if phase.name]
        advice = suggest(test.back_to, names) if names else "Give that phase a name."
        message = f'No phase up to this one is named "{test.back_to}". {advice}'
        if not test.back_to:
            message = f"Say which phase to go back to. {advice}"
        yield Problem("unknown-phase", message, ("back_to",))


def _unconnected(test: Phase, ever_trained: frozenset[Relation]) -> Iterator[Problem]:
    """A pretest is left alone: training connects its relations later."""
    for trial in test.trials:
        relation = trial.relation
        if not relation.reflexive and classify(relation, ever_trained).type == "unrelated":
            message = (
                f"No training connects {trial.sample_set} with {trial.comparison_set}, so {trial} "
                "will be at chance. Train a relation that links them."
            )
            yield Problem("unconnected", message, ("trials", str(trial)), "warning")
