"""Sets and classes for names that give none, from what is shown together and what is right."""

from collections import Counter

from eps_core.base.problems import InputError
from eps_core.equivalence.stimuli import Stimulus
from eps_core.human.importing.choices import ask_about_key, usual_places
from eps_core.human.importing.log import Log, Trial
from eps_core.human.importing.stimuli import key_in, only, stem


def named_by_structure(log: Log) -> dict[str, Stimulus]:
    """Empty if the names already say it, or if the trials do not."""
    names = log.names

    def repeats(part: int | slice, held: list[str]) -> bool:
        codes = [code[part] for code in map(names.meanings.get, set(held)) if code]
        return len(set(codes)) < len(codes)

    # Comparisons differ in class, and from the sample. If the names deny it, they mean otherwise.
    alike = log.where(lambda t: "comparisons" in t.has and repeats(1, t.names))
    same = log.where(lambda t: repeats(slice(2), t.samples[:1] + t.names))
    sets = {stimulus.letter for stimulus in names.meanings.values() if stimulus}
    if len(sets) > 1 and alike.mean() <= 0.5 and same.mean() <= 0.1:
        return {}
    stated, chosen = names_picked(log, "answer"), names_picked(log, "choice")
    right = {t: stated[t] or (chosen[t] if t.mark else "") for t in log.trials}
    answers = {t: name for t, name in right.items() if name and len(t.samples) == 1}
    found = _solve(answers, list(names.meanings))
    role = "answer" if "answer" in log else "choice"
    keys = {key_in(cell) for cell in log[role].values} - set(map(stem, names.meanings))
    if not (found or sets) and len(keys) == log.width and (role == "answer" or "correct" in log):
        for key in sorted(keys - usual_places(log, keys).keys()):
            ask_about_key(log, role, key)
    times = Counter[str]()
    for trial in log.trials:
        times.update(dict.fromkeys(filter(None, trial.samples + trial.names), trial.count))
    once = [name for name in times if times[name] == 1]
    if answers and len(once) == 1 and not names.meanings[once[0]]:
        odd, slip = log.where(lambda t: once[0] in t.samples + t.names), f'"{once[0]}" is only in '
        if not found:
            log.findings.stimuli.update(dict.fromkeys(names.meanings, ""))
            fix = "Correct it, or give every stimulus its set and class (--stimulus NAME=A1)."
            raise InputError(f"{slip}{log.places(odd)}. {fix}", log.source(int(odd.argmax())))
        log.warn(odd, "odd-cell", slip + "{}. Is that a slip?")
    if found:
        coded = all(names.meanings.values())
        why = "do not fit the trials" if coded else "give no set and class"
        message = f"The stimuli's names {why}, so sets and classes were worked out from what is "
        message += "shown together and which answers are right. Sets are lettered as they appear."
        log.findings.note("named-by-structure", message, "warning" if coded else "note")
    return found


def names_picked(log: Log, role: str) -> dict[Trial, str]:
    """Each trial's answer or choice, which the log gives by its name or by its side."""
    places = usual_places(log, [key_in(cell) for cell in log[role].values])
    in_use, picked = set(log.in_use) - {""}, {}
    for t in log.trials:
        name = log.names.key(only(t.said[role]))
        sides = dict(enumerate(t.names)) if "comparisons" in t.has else {}
        by_side = sides.get(places.get(key_in(t.said[role]), -1), "")
        picked[t] = name if name in in_use else by_side
    return picked


def _solve(answers: dict[Trial, str], names: list[str]) -> dict[str, Stimulus]:
    """Comparisons shown together are one set, and a sample is of its answer's class.

    Samples that are never comparisons are one set if they share comparisons. Where each class has
    several of those, the ones trained most widely, and else first, are one set.
    """
    from networkx.utils import UnionFind

    rows = [(t.samples[0], a, {a, *filter(None, t.names)}, t.taught) for t, a in answers.items()]
    sets, classes = UnionFind(), UnionFind()
    for sample, answer, shown, _ in rows:
        sets.union(*shown)
        classes.union(sample, answer)
    order = dict.fromkeys(n for t, a in answers.items() for n in (*t.samples, a, *t.names) if n)
    compared = set().union(*(shown for _, _, shown, _ in rows))
    links = [(sample, sets[a], taught) for sample, a, _, taught in rows if sample not in compared]
    breadth = Counter(sample for sample, _, taught in set(links) if taught)
    fellows: dict[str, str] = {}
    for sample, comparison_set, _ in links:
        sets.union(sample, fellows.setdefault(comparison_set, sample))
    peers: dict[tuple[str, str], list[str]] = {}
    for name in sorted(order, key=lambda name: -breadth[name]):
        peers.setdefault((sets[name], classes[name]), []).append(name)
    kinds = {n: (own, at) for (own, _), held in peers.items() for at, n in enumerate(held)}
    sizes = Counter(kinds[name] for name in order)
    later = [(name, kind) for name, kind in kinds.items() if kind[1]]
    uneven = (name in compared or not 1 < sizes[k] == sizes[k[0], 0] for name, k in later)
    if len(order) < len(names) or len(sizes) > 26 or any(uneven):
        return {}
    letters = {kind: chr(ord("A") + at) for at, kind in enumerate(sizes)}
    numbers = {c: at for at, c in enumerate(dict.fromkeys(classes[name] for name in names), 1)}
    return {name: Stimulus(letters[kinds[name]], numbers[classes[name]]) for name in order}
