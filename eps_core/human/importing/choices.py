"""Which comparison was right in each trial, and which was chosen, by name, key or side."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cache

from eps_core.base import limits
from eps_core.base.problems import InputError
from eps_core.base.wording import counted, some
from eps_core.equivalence.stimuli import Stimulus
from eps_core.human.importing import cells
from eps_core.human.importing.log import Log, Trial
from eps_core.human.importing.mapping import Answers, Question
from eps_core.human.importing.stimuli import IGNORE, key_in, only

_MOST_KEYS = 100
Votes = Counter[tuple[str, int]]  # how often a key meant the comparison at a place
_STRAY = "{{}} is not one of that trial's comparisons. Correct the cell, or choose another column"
_STRAY += " (--column {}=NAME)."


def answered(log: Log) -> Log:
    given, keys = log.findings.given.keys, {only(cell) for cell in log["choice"].values}
    numeric = all(key.isdigit() or cells.is_no_response(key) for key in keys)
    from_one, names = str(log.width) in keys or not numeric, log.names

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


def usual_places(log: Log, keys: Collection[str]) -> dict[str, int]:
    """Among the comparisons, from 0, wherever the mapping or the key's own name cells.says."""
    headers = list(map(cells.squeezed, log.tables[0].headers.get("comparisons", ())))
    initials = {key for key in keys if len(key) == 1}
    lone = {"c", "m"} if initials <= {"l", "c", "r"} or initials <= {"l", "m", "r"} else set()
    middles, width = {key for key in keys if cells.says("middle", key) or key in lone}, log.width

    def place(key: str) -> int:
        word = cells.squeezed(key)
        if key in log.findings.given.keys:
            return log.findings.given.keys[key] - 1
        if number := re.fullmatch(r"(?:num|pos|position|f|button|key|)([0-9]{1,2})", word):
            return int(number[1]) - ("0" not in keys)
        named = [word in own or (len(own) > 2 and word.startswith(own)) for own in headers]
        if len(word) > 2 and len(headers) > sum(named) == 1:
            return named.index(True)
        if width > 3 or key in middles:
            return 1 if width == 3 and len(middles) == 1 else -1
        return 0 if cells.says("left", key) else width - 1 if cells.says("right", key) else -1

    return {key: at for key in keys if (at := place(key)) >= 0}


def read_keys(log: Log) -> None:
    """Where a column mostly holds keys, each picks the comparison that it stands for."""
    keyed = [*_keyed(log, "answer"), *_keyed(log, "choice")]
    keys = list(dict.fromkeys(key for _, _, key in keyed))[:_MOST_KEYS]
    votes, by_class = Votes(), 0
    for trial, role, key in keyed:
        trial.picked[role] = None
        right = trial.picked["answer"] or trial.of_class(trial.sample.class_number)
        # A key's meaning shows where it is the stated answer, or was marked correct.
        if right and right in trial.shown and key in keys and (role == "answer" or trial.mark):
            votes[key, trial.shown.index(right)] += trial.count
            by_class += trial.count * (key == str(right.class_number))
    findings, usual = log.findings, usual_places(log, keys)
    given = {key: at - 1 for key, at in findings.given.keys.items() if key in keys}
    learned = _learned(votes, keys, log.width)
    places = max(usual, learned, key=lambda places: sum(map(votes.__getitem__, places.items())))
    best = sum(map(votes.__getitem__, places.items()))
    if not given and by_class > best and by_class >= 0.9 * votes.total():
        findings.note("class-numbers", "Choices were read as class numbers.")
        for trial, role, key in keyed:
            trial.picked[role] = trial.of_class(cells.number_in(key))
        return
    if usual and not votes and not given and all(key.isdigit() for key in keys):
        message = f"The numbers {some(sorted(usual))} were read as positions among the comparisons,"
        message += " not as classes. The log has no accuracy column to check that against."
        findings.warn("positions", message)
    places |= given
    for key in sorted(keys, key=lambda key: places.get(key, _MOST_KEYS)):
        findings.keys[key] = places[key] + 1 if key in places else None
    for trial, role, key in keyed:
        if key not in places:
            ask_about_key(log, role, key)
        trial.picked[role] = dict(enumerate(trial.shown)).get(places[key])


def _keyed(log: Log, role: str) -> list[tuple[Trial, str, str]]:
    filled, lead = [t for t in log.trials if not cells.is_blank(t.said[role])], Counter[int]()
    for trial in filled:
        picked = trial.picked[role]
        named = picked and any(one.letter == picked.letter for one in trial.comparisons)
        lead[trial.table] += -trial.count if named else trial.count
    return [(t, role, key_in(t.said[role])) for t in filled if lead[t.table] > 0]


def _learned(votes: Votes, keys: list[str], width: int) -> dict[str, int]:
    totals = {key: sum(votes[key, at] for at in range(width)) for key in keys}
    sure = {key: at for (key, at), count in votes.items() if count >= 0.9 * totals[key]}
    spare, unseen = set(range(width)) - set(sure.values()), [k for k in keys if k not in sure]
    if len(spare) == len(unseen) == 1 and not totals[unseen[0]]:
        sure[unseen[0]] = spare.pop()
    return sure if len(set(sure.values())) == len(sure) else {}


def ask_about_key(log: Log, role: str, key: str) -> None:
    cause = "{} is not one of that trial's comparisons, nor a known position. "
    cause += "If it is a key, which comparison does it choose?"
    labels = {f"Position {n}": str(n) for n in range(1, min(log.width, 8) + 1)} | {"None": IGNORE}
    answers: Answers = {label: ("key", key[:40], to) for label, to in labels.items()}
    log.refuse(log[role].each(lambda cell: key_in(cell) == key), role, cause, answers=answers)
