"""Which comparison was right in each trial, and which was chosen."""

from functools import cache

from eps_core.base import limits
from eps_core.base.problems import InputError
from eps_core.base.wording import counted
from eps_core.equivalence.stimuli import Stimulus
from eps_core.human.importing import cells
from eps_core.human.importing.keys import read_keys
from eps_core.human.importing.log import Log, Trial
from eps_core.human.importing.mapping import Question
from eps_core.human.importing.stimuli import key_in, only

_STRAY = "{{}} is not one of that trial's comparisons. Correct the cell, or choose another column"
_STRAY += " (--column {}=NAME)."


def answered(log: Log) -> Log:
    given, keys = log.findings.given.keys, {only(cell) for cell in log["choice"].values}
    from_one, names = str(log.width) in keys or not cells.are_positions(keys), log.names

    def is_missed(trial: Trial) -> bool:
        cell, mark = trial.said["choice"], trial.said["correct"]
        if cells.squeezed(mark) in ("timeout", "timedout") or "choice" not in trial.has:
            return cells.is_no_response(mark)
        key = key_in(cell)
        if key in given or key in names.given or names.meanings.get(names.key(cell)):
            return given.get(key) == 0
        return cells.is_no_response(only(cell)) or (key == "0" and from_one)

    return log.without(log.where(is_missed), "with no response (time-outs)")


def find_choices(log: Log) -> None:
    """Gives each trial what was `picked`. The choice is None if it is only known to be wrong."""
    stimulus = cache(log.names.stimulus)
    for trial in log.trials:
        trial.picked = {role: stimulus(trial.said[role]) for role in ("answer", "choice")}
    _complete_comparisons(log)
    read_keys(log)
    stated = ~log["answer"].each(cells.is_blank)
    stray = log.where(lambda t: t.picked["answer"] not in t.comparisons)
    log.refuse(stated & stray, "answer", _STRAY.format("answer"))
    for trial in log.trials:
        trial.picked["answer"] = trial.picked["answer"] or trial.of_class(trial.sample.class_number)
    cause = "not just one comparison is of the sample's class, so the right answer is unknown. "
    cause += "Add a column that gives it (--column answer=NAME)."
    role = "comparisons" if "comparisons" in log else "sample"
    log.refuse(log.where(lambda t: not t.picked["answer"]), role, cause)
    crossed = log.where(lambda t: (t.picked["answer"] or t.sample)[1] != t.sample.class_number)
    message = "The right answer is of another class than the sample's name says in {}. The "
    message += "answers were used. Check how the stimuli were read."
    log.warn(crossed & (not log.is_ours), "crossed", message)  # a design may reverse a relation
    stray = log.where(lambda t: t.picked["choice"] not in t.comparisons)
    log.refuse(log.has("choice") & stray, "choice", _STRAY.format("choice"))
    _from_marks(log)
    _check_marks(log)
    stimuli = {one for trial in log.trials for one in (trial.sample, *trial.comparisons)}
    classes = len({one.class_number for one in stimuli})
    if classes > limits.CLASSES or len(stimuli) > limits.STIMULI:
        message = f"There are {len(stimuli)} stimuli in {classes} classes, and the limits are "
        message += f"{limits.STIMULI} and {limits.CLASSES}. Check the stimuli's names."
        raise InputError(message, log.source(0))


def _complete_comparisons(log: Log) -> None:
    """A log may list none of them, or only the wrong ones."""
    letters = {str(trial.picked["answer"])[0] for trial in log.trials}
    if unlisted := [trial for trial in log.trials if "comparisons" not in trial.has]:
        met = ((t.sample, *t.shown, *t.picked.values()) for t in log.trials)
        seen: list[Stimulus] = sorted({one for own in met for one in own if one})
        for trial in unlisted:
            picked = trial.picked["answer"] or trial.picked["choice"]
            trial.shown = [one for one in seen if picked and one.letter == picked.letter]
        message = "No column lists the comparisons, so every trial is taken to show a whole set."
        log.findings.warn("whole-sets", message)
    # An answer such as F1 may be a key.
    elif all(t.picked["answer"] not in (None, *t.shown) for t in log.trials) and letters != {"F"}:
        for trial in log.trials:
            trial.shown.insert(0, trial.picked["answer"])
    twice = log.where(lambda t: len(set(t.comparisons)) < len(t.comparisons))
    cause = "one stimulus is among the comparisons twice. Check their columns and names."
    log.refuse(twice, "comparisons", cause)
    most = max(len(trial.comparisons) for trial in log.trials)
    if (fewer := log.where(lambda t: len(t.comparisons) < most)).sum() <= min(2, len(log) / 10):
        log.warn(fewer, "odd-cell", "There are fewer comparisons in {} than in any other.")


def _from_marks(log: Log) -> None:
    """With no choice column, a right choice is the answer. Of two, a wrong one is the other."""
    pairs = {(t.said["correct"], t.shown.index(t.picked["answer"])) for t in log.trials}
    by_place = 1 < len(pairs) == len(dict(pairs)) == len(set(dict(pairs).values()))
    told = "correct" in log.findings.given.columns
    if by_place and len(log) >= 8 and "comparisons" in log and "choice" not in log and not told:
        header = log.header("correct")
        text = f'This looks like a list of planned trials: "{header}" only follows the right '
        text += "comparison's position. Import the log that the session wrote."
        raise Question(text, log.source(0), {"It is the log": ("column", "correct", header)})
    unreadable = ~log.has("choice") & log.where(lambda t: t.mark is None)
    log.refuse(unreadable, "correct", "{} says neither right nor wrong. Use 1 or 0.")
    for trial in (trial for trial in log.trials if "choice" not in trial.has):
        fitting = [s for s in trial.comparisons if (s == trial.picked["answer"]) == trial.mark]
        trial.picked["choice"] = fitting[0] if len(fitting) == 1 else None
    if not all(trial.picked["choice"] for trial in log.trials):
        message = "No column gives the choice. These trials can be scored, but not replayed."
        log.findings.warn("no-choice", message)


def _check_marks(log: Log) -> None:
    marked = log.where(lambda t: t.mark is not None)
    checked, header = marked & log.has("choice"), log.header("correct", int(marked.argmax()))
    own, trials = f'The log\'s own "{header}" column', counted(int(checked.sum()), "trial")
    if (differing := checked & log.where(lambda t: t.mark != t.is_right)).any():
        message = f"{own} disagrees with the choices in {differing.sum():,} of {trials} ({{}}). "
        message += "They were scored from the choice and the right answer. Check the columns and "
        log.warn(differing, "disagreement", message + "the stimuli's classes.")
    elif checked.any():
        log.findings.note("agreement", f"{own} agrees on all {trials}.")
    message = "says neither right nor wrong in {}, so those trials were not checked against it."
    log.warn(~marked & ~log["correct"].each(cells.is_blank), "unchecked", f'"{header}" {message}')
