"""Answers and choices that are logged as keys, sides or positions."""

import re
from collections import Counter
from collections.abc import Collection

from eps_core.base.wording import some
from eps_core.human.importing.cells import are_positions, is_blank, number_in, says, squeezed
from eps_core.human.importing.log import Log, Trial
from eps_core.human.importing.mapping import Answers
from eps_core.human.importing.stimuli import IGNORE, key_in

_MOST_KEYS = 100
Votes = Counter[tuple[str, int]]  # how often a key meant the comparison at a place


def usual_places(log: Log, keys: Collection[str]) -> dict[str, int]:
    """Among the comparisons, from 0, wherever the mapping or the key's own name says."""
    headers = list(map(squeezed, log.tables[0].headers.get("comparisons", ())))
    initials = {key for key in keys if len(key) == 1}
    lone = {"c", "m"} if initials <= {"l", "c", "r"} or initials <= {"l", "m", "r"} else set()
    middles, width = {key for key in keys if says("middle", key) or key in lone}, log.width

    def place(key: str) -> int:
        word = squeezed(key)
        if key in log.findings.given.keys:
            return log.findings.given.keys[key] - 1
        if number := re.fullmatch(r"(?:num|pos|position|f|button|key|)([0-9]{1,2})", word):
            return int(number[1]) - ("0" not in keys)
        named = [word in own or (len(own) > 2 and word.startswith(own)) for own in headers]
        if len(word) > 2 and len(headers) > sum(named) == 1:
            return named.index(True)
        if width > 3 or key in middles:
            return 1 if width == 3 and len(middles) == 1 else -1
        return 0 if says("left", key) else width - 1 if says("right", key) else -1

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
            trial.picked[role] = trial.of_class(number_in(key))
        return
    if usual and not votes and not given and are_positions(keys):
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
    filled, lead = [t for t in log.trials if not is_blank(t.said[role])], Counter[int]()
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
