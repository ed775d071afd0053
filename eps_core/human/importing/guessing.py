"""Giving columns the roles that the mapping leaves open: by their names, then by their cells."""

import re
from collections.abc import Sequence
from itertools import combinations, repeat
from operator import eq

from eps_core.equivalence.stimuli import Stimulus
from eps_core.files.tables.reading import Sheet
from eps_core.human.importing import roles
from eps_core.human.importing.cells import mentions, says, squeezed, stage_named, words_of
from eps_core.human.importing.draft import LOOP, Draft, account
from eps_core.human.importing.known import programs, recognise
from eps_core.human.importing.layout import Table
from eps_core.human.importing.mapping import DataMapping, one_of
from eps_core.human.importing.stimuli import listed, pair_in, stem, stimulus_in
from eps_core.human.importing.summary_layout import settle_summary

_SUMMARY_ONLY = {"relation", "type", "nodes", "trials", "share", "percent", "scores"}


def guess_table(sheet: Sheet, mapping: DataMapping, saved: Sequence[DataMapping]) -> Table:
    own, program = recognise(sheet.headers, saved), recognise(sheet.headers, programs())
    draft = _Guess(sheet, mapping, own.over(program) if own.name else program)
    draft.table.saved = bool(own.name)
    if not draft.has("sample", "relation", "scores") and not draft.table.parts:
        for index, header in enumerate(sheet.headers):
            if shape := draft.whole_trials(index):
                return guess_table(sheet, mapping.with_split(header, shape), saved)
    return draft.table


class _Guess(Draft):
    def __init__(self, sheet: Sheet, mapping: DataMapping, known: DataMapping) -> None:
        super().__init__(sheet, mapping, known)
        if self.has("correct") and self.first("correct").has_stimuli:
            self.offer("answer", self.roles.pop("correct"))  # the correct comparison was meant
        for index, header in enumerate(self.headers):
            match = LOOP.fullmatch(header)
            # thisTrialN starts again with each block, so it is the counter to keep.
            if match and ((match[2] or "").lower() == "trial" or match[1] not in self.table.loops):
                self.table.loops[match[1]] = index
        self._by_names()
        self._by_sense()
        self._by_contents()
        if self.has("sample"):
            self._find_stages()
        settle_summary(self)
        idle = _SUMMARY_ONLY - self.given if self.has("sample") else ()
        self.roles = {r: self.roles[r] for r in roles.ROLES if self.has(r) and r not in idle}
        self.table.columns = self.roles
        account(self)

    def _by_names(self) -> None:
        named: dict[str, list[tuple[int, int]]] = {}
        for index in self.free():
            role, rank = roles.role_by_name(self.headers[index]) or (self.suggested.get(index), 50)
            if role == "correct" and self._names_answers(index):
                role = "answer"
            if role and role not in self.given:
                named.setdefault(role, []).append((rank, index))
        for role, ranked in named.items():
            self.offer(role, self._best(role, [index for _, index in sorted(ranked)]))
        places, held = self._places(), self.roles.get("comparisons")
        if len(places) < 2 - self.has("answer") or "comparisons" in self.given:
            return
        if not (held and self.peek(held[0]).has_lists):
            if held and not self.has("answer"):  # beside positions, "Comparison" is the right one
                self.move("comparisons", "answer")
            self.roles["comparisons"] = places

    def _names_answers(self, index: int) -> bool:
        """Whether a column called "Correct" names a stimulus or a position, and gives no mark."""
        peek, others = self.peek(index), [*self._places(), *self._called("comparisons")]
        if peek.has_stimuli or peek.is_marks or peek.is_count:
            return peek.has_stimuli
        names = {stem(name) for i in others for v in self.peek(i).values for name in listed(v)}
        names |= {self.headers[i].lower() for i in others}
        return peek.mostly(lambda cell: stem(cell) in names)

    def _called(self, role: str) -> list[int]:
        return [i for i in self.free() if roles.role_named(self.headers[i]) == role]

    def _places(self) -> list[int]:
        """Columns named like a row of comparisons: "Position 3", or "Left fish" and so on."""
        names = {i: " ".join(words_of(self.headers[i])) for i in self.free()}
        centre = "c" if {"l", "r"} <= set(names.values()) else None
        found = [i for i in names if roles.is_position(self.headers[i]) or names[i] == centre]
        rests = {i: re.sub(r"\b(left|middle|center|centre|right)\b", "", names[i]) for i in names}
        sided = [i for i in names if rests[i] != names[i] and not roles.role_named(self.headers[i])]
        if not found and len({rests[i] for i in sided}) == 1 and len(sided) > 1:
            found = [i for i in sided if len(self.peek(i).values) > 1]
        kept = [i for i in found if not (self.peek(i).is_count or self.peek(i).is_flag)]
        chosen = self.first("choice").values if self.has("choice") else set()  # may be numerals
        kept = [i for i in found if i in kept or len(self.peek(i).values & chosen) > len(found)]
        if any(re.search("top|bottom|upper|lower", names[i]) for i in kept):
            return kept  # rows stay as the log has them
        return sorted(kept, key=lambda i: roles.screen_place(self.headers[i]))

    def _best(self, role: str, indices: list[int]) -> list[int]:
        """Of the columns named for a role, the best one and those that fill its gaps."""
        names = {i: squeezed(self.headers[i]) for i in indices}
        if role == "sample" and "samplesound" in names.values():
            return [i for i in indices if names[i].startswith("sample")]
        if role == "choice":  # also logged: the key that goes on, and the click on the sample
            idle = re.compile(r"(?i)^\W*(space|return)\W*$|sample").search
            indices = [i for i in indices if not all(map(idle, self.peek(i).values))] or indices
        if role in roles.OF_STIMULI:
            indices = [i for i in indices if self.peek(i).has_stimuli] or indices
        elif role == "correct":
            indices = sorted(indices, key=lambda i: not self.peek(i).is_marks)
        elif role in ("participant", "phase", "group"):
            indices = sorted(indices, key=lambda i: not self.peek(i).values)
        chosen, best, rivals = indices[:1], self.peek(indices[0]), []
        for index in indices[1:] if role in ("sample", "answer", "choice", "correct") else ():
            if not any(self.peek(index).overlaps(self.peek(other)) for other in chosen):
                chosen.append(index)
            elif not (says("vague", names[index]) or self.peek(index).repeats(best)):
                rivals.append(index)
        if role in ("sample", "choice") and not best.has_lists:
            self._ask_which(role, indices[:1] + rivals)
        return chosen

    def _ask_which(self, role: str, indices: list[int]) -> None:
        if len(names := [self.headers[i] for i in indices[:4]]) > 1:
            text = f'The columns "{names[0]}" and "{names[1]}" differ, and either could be the '
            self.ask(f"{text}{role}. Which is it?", one_of(role, names))

    def _by_sense(self) -> None:
        """Names such as "target" and "answer" mean different things in different labs."""

        def called(role: str) -> str:
            return squeezed(self.headers[self.roles[role][0]]) if self.has(role) else ""

        if len(self.roles.get("comparisons", ())) == 1 and not self.has("answer"):
            shown = self.first("comparisons")
            if shown.values and not shown.has_lists and not called("comparisons").endswith("s"):
                self.move("comparisons", "answer")
        if called("answer") == "target" and not self.has("sample"):
            self.move("answer", "sample")
        if called("answer") == "answer" and self.has("sample") and not self.has("choice"):
            others = any(self.peek(i).has_stimuli for i in self.free())
            rivals = self._called("answer")
            if rivals or not (others or self._is_right(self.roles["answer"][0])):
                self.move("answer", "choice")
                self.offer("answer", rivals[:1])
        sheet = self.has("choice") and not self.has("correct")  # whose "response" may be + or −
        if sheet and self.first("choice").mostly(lambda c: says("verdict", c), 0.8):
            self.move("choice", "correct")
        if self.has("answer"):
            self.offer("choice", [i for i in self.free() if self.headers[i].lower() == "answer"])
        if self.has("block") and not self.has("phase"):
            numbered = re.compile(r"(block|b|bloco)?[\d\W_]*", re.IGNORECASE)
            if self.first("block").mostly(lambda cell: not numbered.fullmatch(cell), 0.1):
                self.move("block", "phase")
        if called("group").startswith("cond") and "group" not in self.given:
            people = self.first("participant").cells if self.has("participant") else repeat("")
            pairs = {x for x in zip(people, self.first("group").cells, strict=False) if x[1]}
            if len(pairs) > len(dict(pairs)):  # it changes within a person
                self.roles.pop("group") if self.has("phase") else self.move("group", "phase")
        guessed = self.has("sample") and self.has("participant") and "participant" not in self.given
        if guessed and len(self.first("participant").values) == len(self.table.sheet.head) > 3:
            self.set_aside(self.roles.pop("participant")[0], "it numbers the rows")

    def _by_contents(self) -> None:
        """Columns of unknown names that hold stimuli."""
        held, errors = self.roles, [i for i in self.free() if roles.counts_errors(self.headers[i])]
        marked = any(self.peek(i).is_marks for i in (held.get("correct") or errors)[:1])
        staged = marked and any(map(self._names_stages, held.get("phase", [])))
        bare = not self.has("sample", "answer", "trials", "share", "percent")
        bare &= not self.given & {"sample", "answer", "relation"}
        if bare and (staged or any(self.peek(i).has_stimuli for i in held.get("choice", []))):
            maybe = (*held.get("relation", []), *held.get("type", []), *self.free())
            for index in [i for i in maybe if self.peek(i).mostly(pair_in, 0.8)][:1]:  # as A1B1
                held = self.roles = {role: at for role, at in held.items() if index not in at}
                held |= {"sample": [index], "answer": [index]}
        if not all(map(self.has, ("sample", "comparisons", "choice"))):
            free = [i for i in self.free() if not mentions("no stimulus", self.headers[i])]
            self._place_stimuli([i for i in free if self.peek(i).has_stimuli])
        if self.has("sample") and not self.has("choice"):
            self.offer("correct", [i for i in errors[:1] if self.peek(i).is_flag])

    def _place_stimuli(self, free: list[int]) -> None:
        def apart(index: int, others: list[int]) -> bool:
            peeks = [self.peek(other) for other in others if other != index]
            peeks = [peek for peek in peeks if any(peek.stimuli)]
            shares = (self.peek(index).matches(p, lambda a, b: a.letter == b.letter) for p in peeks)
            return max(shares, default=1) < 0.5

        singles = [i for i in free if not self.peek(i).mostly(lambda v: _stimuli(v)[1:])]
        lists = [i for i in free if i not in singles and not self.whole_trials(i)]
        self.offer("comparisons", lists * (len(lists) == 1))
        known = [i for role in roles.OF_STIMULI[1:] for i in self.roles.get(role, [])[:1]]
        samples = [i for i in singles if apart(i, singles + known)]
        self.offer("sample", samples * (len(samples) == 1))
        singles = [i for i in singles if apart(i, self.roles.get("sample", [])[:1])]
        self.offer("comparisons", self._never_equal(singles[:12]))
        singles = [i for i in singles if i in self.free()]
        erring = [i for i in singles if not self._is_right(i)]
        self._ask_which("choice", erring * (not self.has("choice")))
        self.offer("choice", erring[:1])
        self.offer("answer", [i for i in singles if i not in erring][:1])

    def _never_equal(self, indices: list[int]) -> list[int]:
        """The most columns of which no two ever hold the same stimulus: the comparisons."""
        pairs = combinations(indices, 2)
        clash = {(a, b) for a, b in pairs if self.peek(a).matches(self.peek(b), eq)}
        groups = (g for size in range(len(indices), 1, -1) for g in combinations(indices, size))
        return list(next((g for g in groups if clash.isdisjoint(combinations(g, 2))), ()))

    def whole_trials(self, index: int) -> str:
        """The shape of cells such as A1_B2_B1, which hold a sample and then its comparisons."""

        def shape(cell: str) -> str:
            sets = [stimulus.letter for stimulus in _stimuli(cell)]
            if len(sets) < 3 or len(set(sets[1:])) > 1 or sets[0] == sets[1]:
                return ""
            words = iter(["SAMPLE", *(f"COMP{n}" for n in range(1, len(cell)))])
            return re.sub(r"[^\W_]+", lambda _: next(words), cell)

        peek = self.peek(index)
        usual = next(filter(None, (shape(cell) for cell, _ in peek.counts.most_common(9))), "")
        return usual * ("COMP2" in usual and peek.mostly(lambda cell: shape(cell) == usual))

    def _is_right(self, index: int) -> bool:
        sample = self.first("sample")
        return sample.matches(self.peek(index), lambda a, b: a.class_number == b.class_number) == 1

    def _find_stages(self) -> None:
        """Any column that says "training" and "test" tells which trials had feedback."""
        for index in (*self.roles.get("type", []), *self.free()):
            if self.peek(index).mostly(lambda cell: says("correction", cell), 0):
                self.offer("attempt", [index])
        phases = [i for role in ("phase", "phase_name") for i in self.roles.get(role, [])]
        if self.table.loops or any(map(self._names_stages, phases)):
            return
        target = "stage" if self.has("phase") else "phase"
        for role in ("group", "type", "relation"):
            if self.has(role) and not self.has(target) and self._names_stages(self.roles[role][0]):
                self.move(role, target)
        self.offer(target, [i for i in self.free() if self._names_stages(i)][:1])
        for index in (*self.roles.get("type", []), *self.free()):
            if roles.flagged_stage(self.headers[index]) and self.peek(index).is_flag:
                self.offer("stage", [index])

    def _names_stages(self, index: int) -> bool:
        values = self.peek(index).values
        if self.has("stage") or not 0 < len(values) < 60 or max(map(len, values)) > 40:
            return False
        return {"train", "test"} <= {stage_named(value, by_type=False) for value in values}


def _stimuli(cell: str) -> list[Stimulus]:
    return list(filter(None, map(stimulus_in, listed(cell))))
