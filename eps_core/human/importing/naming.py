"""From the names in a log's cells to stimuli: which rows are trials, and what each showed."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from functools import cache
from itertools import filterfalse

from eps_core.base import limits
from eps_core.base.wording import some
from eps_core.equivalence.stimuli import Stimulus
from eps_core.human.importing import cells
from eps_core.human.importing.log import MOST_NAMES, Log, Trial
from eps_core.human.importing.mapping import one_of
from eps_core.human.importing.stimuli import IGNORE, is_placeholder, only, stem, stimulus_in
from eps_core.human.importing.structure import named_by_structure, names_picked

_IDENTITY = "identity matching"


def only_trials(log: Log) -> Log:
    """Leave out the rows that are not trials of arbitrary matching."""
    ignored = {name: IGNORE for name in log.in_use if log.names.given.get(name) == IGNORE}
    log.findings.stimuli.update(ignored)
    blanks = [name for name in log.in_use if name not in log.names.given and is_placeholder(name)]
    words = {name for name in blanks if name[1:].isalpha() and _is_stimulus(log, name)}
    _clear(log.trials, {*ignored, *blanks} - words)
    crowded = log.where(lambda t: max(len(set(t.names) - {""}), len(t.samples)) > limits.CLASSES)
    cause = f"there are more stimuli than the limits of {limits.CLASSES} in a trial and "
    cause += f"{limits.STIMULI} in all. Is it the right column?"
    log.refuse(crowded | (len(log.in_use) > MOST_NAMES), "comparisons", cause)
    bare = log.where(lambda t: not any(t.names))
    bare &= log.has("comparisons") | ("comparisons" not in log)
    chose = ~log["choice"].each(cells.is_no_response)
    gap = bare & log.has("comparisons") & log.where(lambda t: any(map(stimulus_in, t.samples)))
    gap &= chose | ~log["correct"].each(cells.is_blank)
    log.warn(gap, "no-comparisons", "There is a sample but no comparisons in {}.")
    idle = bare | log.where(lambda t: not t.samples)
    lost = idle & ~bare & chose & log["sample"].each(cells.is_blank)
    log.warn(lost, "no-sample", "There is a choice but no sample in {}.")
    log = log.without(idle, "not a trial (no sample or no comparisons)")
    _clear_fillers(log)
    identity = log.where(lambda t: set(t.samples) & set(t.names))
    # In every trial, it is the sample's own position that is listed with the comparisons'.
    return log if identity.all() else log.without(identity, _IDENTITY)


def name_stimuli(log: Log) -> Log:
    """Gives each trial its `sample` and what was `shown`."""
    _find_meanings(log)
    meaning = log.names.meanings.get
    # Practice with other stimuli is left out, but only where it is clearly apart from the rest.
    foreign = log.where(lambda t: not any(map(meaning, t.samples + t.names)))
    if 0 < 2 * foreign.sum() < len(foreign):
        message = f"Trials with only {some(log.take(foreign).in_use)} were left out: those "
        message += "names give no set and class. Name them to keep the trials."
        log.findings.warn("other-stimuli", message)
        log = log.without(foreign, "with other stimuli")
    _refuse_unknown(log, "sample", lambda t: [] if any(map(meaning, t.samples)) else t.samples)
    _refuse_unknown(log, "comparisons", lambda t: [n * (not meaning(n)) for n in t.names])
    if (two := log.where(lambda t: len({*map(meaning, t.samples)} - {None}) > 1)).any():
        headers, both = log.tables[0].headers["sample"], log.take(two).trials[0].samples[:2]
        answers = one_of("sample", headers[1:] and headers)
        answers |= {f"Ignore {name}": ("stimulus", name, IGNORE) for name in both}
        cause = "the sample is two stimuli at once, and the model takes one. Which counts?"
        log.refuse(two, "sample", cause, answers=answers)
    for t in log.trials:
        t.sample, t.shown = next(filter(None, map(meaning, t.samples))), list(map(meaning, t.names))
        fellows = [one for one in t.comparisons if one.letter == t.sample.letter]
        if fellows == [t.sample] and len(t.comparisons) > 2:  # listed among the screen's positions
            t.shown[t.shown.index(t.sample)] = None
    same_set = log.where(lambda t: {one.letter for one in t.comparisons} == {t.sample.letter})
    return log.without(same_set, _IDENTITY)


def _is_stimulus(log: Log, word: str) -> bool:
    """Whether a word such as "none", which mostly marks a gap, is a name in these trials."""

    def may_be_right(t: Trial) -> bool:
        own, shown = ({s.class_number for s in map(meaning, x) if s} for x in (t.samples, t.names))
        return "comparisons" in t.has and t.names.count(word) == 1 and own.isdisjoint(shown)

    meaning, real = cache(log.names.meaning), set(filterfalse(is_placeholder, log.in_use))
    trials = log.where(lambda t: real.intersection(t.names))
    # Where the samples are words, it is one if it stands alone about as often as they do.
    words = real.intersection(name for t in log.trials for name in t.samples)
    alone = trials & log.where(lambda t: word in t.samples and real.isdisjoint(t.samples))
    if 2 * alone.sum() * len(words) > (trials & ~alone).sum() and not any(map(stimulus_in, words)):
        return True
    # It is a comparison if it is rightly picked. A choice with no such proof may be a time-out.
    picks = [names_picked(log, role) for role in ("answer", "choice") if role in log]
    offered = trials & log.where(may_be_right)
    right = log.where(lambda t: {p[t] for p in picks} == {word} and t.mark is not False)
    proven = log.where(lambda t: t.mark) | (len(picks) > 1)
    return bool((offered & right & proven).any() or (offered & right).sum() > offered.sum() / 5)


def _clear(trials: Iterable[Trial], empty: Collection[str]) -> None:
    """These names are no samples, and among the comparisons each leaves an empty position."""
    for trial in trials:
        trial.samples = [name for name in trial.samples if name and name not in empty]
        trial.names = ["" if name in empty else name for name in trial.names]


def _clear_fillers(log: Log) -> None:
    """A picture that is shown twice in a trial, and never chosen, fills the empty positions."""
    trials = [trial for trial in log.trials if "comparisons" in trial.has]
    twice = {name for t in trials for name in t.names if name and t.names.count(name) > 1}
    twice -= {name for t in trials for name in (*t.samples, log.names.key(only(t.said["choice"])))}
    fillers = {name: IGNORE for name in sorted(twice) if not log.names.meaning(name)}
    log.findings.stimuli.update(fillers)
    _clear(trials, fillers)


def _find_meanings(log: Log) -> None:
    findings, names, in_use = log.findings, log.names, log.in_use
    if any(found.class_number == 0 for found in map(names.meaning, in_use) if found):
        names.first_class = 0
        findings.note("class-zero", "The log counts classes from 0, so each was raised by 1.")
    names.meanings = {name: names.meaning(name) for name in in_use}
    if not any(map(names.given.get, in_use)):
        names.meanings |= named_by_structure(log)
    codes = sorted((str(found or ""), name) for name, found in names.meanings.items())
    findings.stimuli.update((name, code) for code, name in codes)
    spellings: dict[Stimulus, list[str]] = {}
    for name, stimulus in names.meanings.items():
        if stimulus and name not in names.given:
            spellings.setdefault(stimulus, []).append(name)
    if shared := [f"{some(held, 3, ' and ')} as {c}" for c, held in spellings.items() if held[1:]]:
        message = f"Different names were read as one stimulus: {some(shared, 3, '; ')}. "
        findings.warn("shared-code", message + "If they differ, give each its own set and class.")
    stems = Counter(map(stem, (held[0] for held in spellings.values())))
    if twins := sorted((n for n in in_use if stems[stem(n)] > 1), key=lambda n: (stem(n), n)):
        findings.note("twins", f"Told apart by suffix, folder or case: {some(twins, 6)}.")


def _refuse_unknown(log: Log, role: str, unknown: Callable[[Trial], list[str]]) -> None:
    if (marked := log.where(lambda t: any(unknown(t)))).any():
        slot, name = next(x for x in enumerate(unknown(log["alike"][int(marked.argmax())])) if x[1])
        cause = f'"{name[:80]}" is not a name like A1. Give its set and class '
        cause += f'(--stimulus "{name[:80]}=A1"), or ignore it ("{name[:80]}=ignore").'
        log.refuse(marked, role if role in log else "choice" if slot else "answer", cause, slot)
