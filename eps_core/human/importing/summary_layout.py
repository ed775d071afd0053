"""Which columns a summary has, and what its headings and labels name."""

import re

import numpy as np

from eps_core.base.problems import InputError
from eps_core.equivalence.design.notation import parse_trial_type
from eps_core.equivalence.stimuli import Relation
from eps_core.human.importing import cells
from eps_core.human.importing.cells import PATTERNS, mentions, says, squeezed, words_of
from eps_core.human.importing.draft import Draft
from eps_core.human.importing.peek import Peek
from eps_core.human.importing.roles import counts_errors, role_by_name

SCALES = ("correct", "share", "percent")
_RELATION = re.compile(r"\b([A-Z])[-–>→ ]*([A-Z])\b|\b([A-Z])\d+[-–>→ ]*([A-Z])\d+\b")
_NUMBER = re.compile(r"[0-9.,]")
_NUMBERS = {"zero": "0", "one": "1", "two": "2", "three": "3", "four": "4", "five": "5"}


def relation_in(text: str) -> Relation | None:
    """AB for "ab", "A-B", "A1B1" or "Symmetry (AB)"."""
    try:
        found = [parse_trial_type(text.rstrip(" (%).")).relation]
    except InputError:
        found = [Relation(*filter(None, match)) for match in _RELATION.findall(text)]
    return found[0] if len(found) == 1 and not cells.type_named(str(found[0])) else None


def nodes_in(text: str) -> int | None:
    """2 for "2-node", "Two nodes", "Nodal distance 2" or "2-Eq"."""
    match = PATTERNS["nodes"].search(" ".join(_NUMBERS.get(word, word) for word in words_of(text)))
    return int(match[1] or match[2]) if match else None


def names_test(text: str) -> bool:
    derived = nodes_in(text) is not None or re.search(r"\b(derived|emergent)", text.lower())
    return bool(derived or relation_in(text) or cells.type_named(text))


def settle_summary(draft: Draft) -> None:
    """Finish a draft whose columns have their roles by name. One that keeps a sample is a log."""
    roles, headers = draft.roles, draft.headers
    if draft.has("trials", "share", "percent") and draft.has("answer") and not draft.has("choice"):
        marked = draft.has("correct") and draft.peek(roles["correct"][0]).is_marks
        if draft.has("sample") and not marked and "sample" not in draft.given:
            draft.offer("relation", [roles.pop("sample")[0], roles.pop("answer")[0]])
    if draft.has("sample"):
        return
    for role in {"comparisons", "answer", "choice", "attempt", "trial", "block"} - draft.given:
        roles.pop(role, None)
    if not draft.has("relation", "type"):
        _find_tests(draft)
    if draft.has("relation", "type") and not draft.has("participant", "scores"):
        _find_people(draft)
    _beside_scores(draft) if draft.has("scores") else _find_errors(draft)
    for index in roles.get("type", []) if draft.has("relation") and not draft.has("phase") else ():
        vague = squeezed(headers[index]) in ("test", "probe")
        if vague and draft.peek(index).values and not draft.peek(index).mostly(names_test, 0):
            draft.move("type", "phase")  # such as a "Test" that is "Pre" or "Post"
    across = draft.has("scores") and draft.has("relation", "type")
    if not across and 0 in draft.free() and len(draft.peek(0).values) > 1:
        draft.offer("participant", [0])
    for index in draft.free():
        if _is_about(headers[index], "measure", "no score"):
            draft.set_aside(index, "not the accuracy in one test of classes")
        elif draft.peek(index).mostly(bool if _heads_test(headers[index]) else _NUMBER.match):
            reason = "it may hold scores, but not plainly those of a relation, type or person"
            draft.set_aside(index, reason, warn=True)


def _is_about(header: str, *kinds: str) -> bool:
    return any(mentions(k, header) for k in kinds) or any(map(counts_errors, words_of(header)))


def _heads_test(header: str) -> bool:
    """In a heading, a relation stands alone or beside its type."""
    pair, short = relation_in(header), len(squeezed(header).replace("percent", "")) <= 4
    plain = short and not pair.reflexive if pair else names_test(header)
    named = plain or cells.type_named(header)
    return bool(named) and not role_by_name(header) and not _is_about(header, "measure")


def _may_be_scores(column: Peek) -> bool:
    return column.mostly(_NUMBER.match, 0) or not column.values


def _find_tests(draft: Draft) -> None:
    """A column for each test, or else the column that names each row's."""
    roles, headers = draft.roles, draft.headers
    scaled = [i for role in draft.given.intersection(SCALES) for i in roles[role]]
    wide = {i: headers[i] for i in sorted(draft.free() + scaled) if _heads_test(headers[i])}
    pairs = {i: str(relation_in(h) or "") for i, h in wide.items() if not cells.type_named(h)}
    letters = "".join(pairs.values())  # among AB and BC, "IQ" is no relation
    odd = [i for i in pairs if any(c > "H" and letters.count(c) < 2 for c in pairs[i])]
    draft.offer("scores", [i for i in wide if i not in odd and _may_be_scores(draft.peek(i))])
    for holder in (None, "phase", "group"):
        for index in roles.get(holder, []) if holder else draft.free():
            for role, fits in (("type", cells.type_named), ("relation", _heads_test)):
                if not draft.has("type", "relation", "scores") and draft.peek(index).mostly(fits):
                    draft.move(holder, role) if holder else draft.offer(role, [index])
    if not draft.has("type", "relation", "scores"):
        draft.offer("type", roles.get("nodes", []))


def _find_people(draft: Draft) -> None:
    """A column for each person. Names that are not like P1 could as well be tests or measures."""
    maybe = sorted({*draft.free(), *(i for role in SCALES for i in draft.roles.get(role, []))})
    people = [i for i in maybe if says("person", draft.headers[i])]
    draft.offer("scores", [i for i in people if _may_be_scores(draft.peek(i))])
    names = [draft.headers[i] for i in draft.free() if draft.peek(i).mostly(_NUMBER.match)]
    names = [name for name in names if not _is_about(name, "no score")]
    if len(names) > 1 and not draft.has("scores", *SCALES):
        answers = {"Each is a person": ("column", "scores", ",".join(names))}
        draft.ask(f"Are the columns {', '.join(names[:8])} people?", answers)


def _beside_scores(draft: Draft) -> None:
    """A column of means is no score, and one of sums is not the number of trials."""
    roles = draft.roles
    for role in set(SCALES) - draft.given:
        roles.pop(role, None)
    if draft.has("trials") and "trials" not in draft.given:
        columns = [draft.peek(i).cells for i in (roles["trials"][0], *roles["scores"])]
        total, *parts = np.array([list(map(cells.number_in, own)) for own in columns], float)
        if len(parts) > 1 and np.isclose(total, np.nansum(parts, axis=0)).mean() >= 0.5:
            del roles["trials"]


def _find_errors(draft: Draft) -> None:
    """Errors stand in for a missing score, or add up with it to a missing total."""
    errors = [i for i in draft.free() if counts_errors(draft.headers[i])][:1]
    for index in draft.roles.get("correct", [])[:1]:
        vague = squeezed(draft.headers[index]).startswith(("acc", "score", "result"))
        if draft.peek(index).mostly(str.isdigit) and not (vague or draft.peek(index).is_flag):
            draft.offer("trials", errors)
    if not draft.has(*SCALES):
        draft.offer("correct", errors)
