"""One small study, written down in the ways that labs write it."""

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from eps_core.base import limits
from eps_core.base.jobs import finish
from eps_core.base.problems import InputError
from eps_core.human.importing.mapping import DataMapping, mapping_text, parse_mapping
from eps_core.human.loading import import_data

# Phase, sample, comparisons, choice.
STUDY = [
    line.split()
    for line in """Training A1 B1 B2 B3 B2
    Training A2 B3 B2 B1 B2
    Training A3 B2 B1 B3 B3
    Training A1 B1 B3 B2 B1
    Training B1 C2 C3 C1 C2
    Training B2 C2 C1 C3 C2
    Training B3 C1 C3 C2 C3
    Training B1 C3 C2 C1 C1
    Test B1 A2 A1 A3 A1
    Test A2 C1 C3 C2 C3
    Test C3 A3 A2 A1 A3
    Test C1 A2 A3 A1 A2""".splitlines()
]
CORRECT = [0, 1, 1, 1, 0, 1, 1, 1, 1, 0, 1, 0]
WORDS = dict(zip(
    ["A1", "A2", "A3", "B1", "B2", "B3", "C1", "C2", "C3"],
    ["dog", "cat", "red fox", "chien", "chat", "renard", "Hund", "Katze", "Fuchs"],
    strict=True,
))  # fmt: skip


class Trial:
    def __init__(self, index, rename):
        self.phase, *stimuli = STUDY[index]
        self.place = stimuli[1:4].index(stimuli[4])
        self.right = [name[1] for name in stimuli[1:4]].index(stimuli[0][1])
        self.sample, *self.shown, self.choice = map(rename, stimuli)
        self.answer, self.correct, self.number = self.shown[self.right], CORRECT[index], index + 1
        self.foils = [name for name in self.shown if name != self.answer]
        self.training = self.phase == "Training"


def log(header, cells, separator=",", rename=str):
    rows = [header.split(","), *(cells(Trial(index, rename)) for index in range(len(STUDY)))]
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def plain(separator=",", rename=str):
    return log(
        "Subject,Phase,Sample,Left,Middle,Right,Selected,Correct,RT",
        lambda t: ["Zoë", t.phase, t.sample, *t.shown, t.choice, t.correct, "1.5"],
        separator,
        rename,
    )


def assert_is_the_study(data):
    trials = data.trials
    assert trials["sample"].tolist() == [row[1] for row in STUDY]
    assert [sorted(text.split()) for text in trials["comparisons"]] == [
        sorted(row[2:5]) for row in STUDY
    ]
    assert trials["choice"].tolist() == [row[5] for row in STUDY]
    assert trials["correct"].tolist() == CORRECT
    assert trials["feedback"].tolist() == [1] * 8 + [0] * 4
    assert trials["type"].tolist()[8:] == ["symmetry", "transitivity", "equivalence", "equivalence"]
    assert trials["nodes"].tolist()[8:] == [0, 1, 1, 1]


def codes(data):
    return {note.code for note in data.findings.notes if note.severity == "warning"}


def workbook(**sheets):
    book, file = Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, text in sheets.items():
        sheet = book.create_sheet(name)
        for line in text.splitlines():
            sheet.append([int(cell) if cell.isdigit() else cell for cell in line.split(",")])
    book.save(file)
    return file.getvalue()


def test_the_real_samples_give_their_known_counts(shared):
    pymts = finish(import_data(shared / "samples" / "pymts_data.csv"))
    assert pymts.overview() == ["1 participant, 12 trials", "Training: 9 of 12 correct"]
    assert pymts.people[0].name == "example"
    psychopy = finish(import_data(shared / "samples" / "psychopy_3x3.csv"))
    assert psychopy.overview()[1:] == ["Training: 41 of 54 correct", "Test: 12 of 18 correct"]
    assert psychopy.phases()["blocks"].tolist() == [1, 2, 1, 1]
    assert sum(psychopy.findings.left_out.values()) == 5
    assert pymts.findings.is_sure and psychopy.findings.is_sure


SAVED = {
    "semicolons and decimal commas": plain(";").replace("1.5", "1,5"),
    "tabs and decimal commas": plain("\t").replace("1.5", "1,5"),
    "spaces": plain(" "),
    "bars": plain("|"),
    "byte-order mark": plain().encode("utf-8-sig"),
    "UTF-16": plain("\t").replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 unmarked": plain().encode("utf-16-be"),
    "Windows-1252": plain().encode("cp1252"),
    "CR": plain().replace("\n", "\r"),
    "sep line": "sep=;\n" + plain(";"),
    "title rows": "Study 2, session 1\n\nExported,2024-01-02\n" + plain(),
    "empty rows": plain().replace("\n", "\n,,,,,,,,\n \n"),
    "capitals": plain().upper().replace("ZOË", "Zoë"),
    "stray spaces": plain(" , ").replace("A1", "A1\xa0"),
    "quoted": '"' + plain('","').replace("\n", '"\n"')[:-1],
    "one odd spelling": plain().replace("Zoë,Test", "zoe\u0308,test.", 1),
    "merged cells": plain().replace("\nZoë", "\n").replace("\n", "\nZoë", 1),
    "two exports joined": plain().replace("Zoë,Test", plain().splitlines()[0] + "\nZoë,Test", 1),
    "xlsx, whatever the suffix": workbook(Notes="Run in May", Data="Study 2\n\n" + plain()),
}


@pytest.mark.parametrize("form", SAVED)
def test_files_as_people_save_them(read, form):
    data = read(SAVED[form])
    assert_is_the_study(data)
    assert [person.name for person in data.people] == ["Zoë"]


LAYOUTS = {
    "PyMTS": "Participant;7\nExperimenter;\n\n" + log(
        "Total_Trial,Block,Block_Trial,Accuracy,Total,Sample,Sample_Sound,Comps,Selected_Comp",
        lambda t: [t.number, "treinoAB" if t.training else "testeEq", t.number, t.correct, 0,
                   [f"{t.sample}.png", "sound_image.png"], "n", t.shown, f"{t.choice}.png"], ";"),
    "PyMTS with spoken samples and commas": log(
        "Total_Trial,Block,Block_Trial,Accuracy,Sample,Sample_Sound,Comps,Selcted_Comp",
        lambda t: [t.number, t.phase, t.number, t.correct, "sound_image.png", f"{t.sample}s.wav",
                   t.shown, t.choice]),
    "PsychoPy with its own keys": log(
        "train.thisN,probes.thisN,go.keys,sample,comp1,comp2,comp3,a.keys,a.corr,b.keys,b.corr",
        lambda t: [t.number, "", "", t.sample, *t.shown, "zvm"[t.place], t.correct, "", ""]
        if t.training
        else ["", t.number, "", t.sample, *t.shown, "", "", "zvm"[t.place], t.correct]),
    "PsychoPy with a mouse": log(
        "phase,sample,img_left,img_mid,img_right,mouse.clicked_name",
        lambda t: [t.phase, t.sample, *t.shown, [["img_left", "img_mid", "img_right"][t.place]]]),
    "MTS-lab": "\ufeff" + log(
        "Block,Trial,Training/Test,Sample,Comparison,Selected,"
        + ",".join(f"Position {n}" for n in range(1, 9)) + ",Repeat",
        lambda t: [1 + t.number // 5, t.number, t.phase, t.sample, t.answer, t.choice,
                   t.shown[0], "", "", t.shown[1], "", "", "", t.shown[2], 0], ";"),
    "a picture in the empty positions": log(
        "phase,sample,pos1,pos2,pos3,pos4,pos5,choice",
        lambda t: [t.phase, t.sample, "grey.bmp", *t.shown, "grey.bmp", t.choice]),
    "folders and digits first": plain(rename=lambda name: f"images/{name[::-1]}.png"),
    "lower case": plain(rename=str.lower),
    "longer names": plain(rename=lambda name: f"C:\\my stimuli\\stim_{name}.JPG"),
    "classes from 0": plain(rename=lambda name: f"{name[0]}{int(name[1]) - 1}"),
    "words": plain(rename=WORDS.get),
    "answer and foils": log("stage,sample,S+,foil1,foil2,response",
                            lambda t: [t.phase, t.sample, t.answer, *t.foils, t.choice]),
    "correct names a stimulus": log(
        "stage,sample,options,correct,answer",
        lambda t: [t.phase, t.sample, "|".join(t.shown), t.answer, t.choice]),
    "answer is the choice": log("stage,sample,options,answer",
                                lambda t: [t.phase, t.sample, "/".join(t.shown), t.choice]),
    "positions from 0": log("phase,sample,comparisons,choice,acc",
                            lambda t: [t.phase, t.sample, " ".join(t.shown), t.place, t.correct]),
    "positions from 1": log(
        "phase,sample,comparisons,choice,acc",
        lambda t: [t.phase, t.sample, "".join(t.shown), t.place + 1, t.correct]),
    "class numbers": log(
        "phase,sample,comparisons,choice,acc",
                         lambda t: [t.phase, t.sample, " ".join(t.shown), t.choice[1], t.correct]),
    "feedback alone": log("sample,comps,choice,feedback",
                          lambda t: [t.sample, " ".join(t.shown), t.choice, "yes" * t.training]),
    "feedback messages": log(
        "block,sample,comps,choice,feedback",
        lambda t: [1 + (t.number > 8), t.sample, " ".join(t.shown), t.choice,
                   ["Wrong", "Well done"][t.correct] if t.training else "none"]),
    "E-Prime": log(
        "Procedure,SampleImg,LeftImg,MiddleImg,RightImg,Slide.CRESP,Slide.RESP,Slide.ACC,Slide.RT",
        lambda t: [t.phase, t.sample, *t.shown, t.right + 1, t.place + 1, t.correct, 900], "\t"),
    "a target and an answer": log(
        "phase,sample,option 1,option 2,option 3,target,answer",
        lambda t: [t.phase, t.sample, *t.shown, t.answer, t.choice], rename=WORDS.get),
    "an answer and a correct answer": log(
        "phase,sample,options,answer,correct answer,accuracy",
        lambda t: [t.phase, t.sample, " ".join(t.shown), t.choice, t.answer, t.correct]),
    "initials of places": log("phase,sample,L,C,R,response",
                              lambda t: [t.phase, t.sample, *t.shown, "LCR"[t.place]]),
    "numbered corners": log(
        "phase,sample,TopLeft,TopRight,BottomLeft,key,correct position",
        lambda t: [t.phase, t.sample, *t.shown, t.place + 1, t.right + 1]),
    "a pair in one cell": log(
        "phase,trial type,comparisons,response",
        lambda t: [t.phase, f"{t.sample}-{t.answer}", " ".join(t.shown), t.choice]),
    "a flag for tests": log("is_test,sample,comps,choice",
                            lambda t: [int(not t.training), t.sample, " ".join(t.shown), t.choice]),
    "a flag for training": log("Training?,sample,comps,choice",
                               lambda t: [t.training, t.sample, " ".join(t.shown), t.choice]),
    "unknown names": log("del,topp,v,m,h,svarte",
                         lambda t: [t.phase, t.sample, *t.shown, t.choice]),
    "sample among the positions": log("phase,sample,pos1,pos2,pos3,pos4,choice",
                                      lambda t: [t.phase, t.sample, t.sample, *t.shown, t.choice]),
}  # fmt: skip


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_are_read_unaided_and_again_from_the_saved_mapping(read, layout):
    data = read(LAYOUTS[layout])
    assert_is_the_study(data)
    assert codes(data) == ({"shared-code"} if "spoken" in layout else set())
    assert_is_the_study(read(LAYOUTS[layout], parse_mapping(mapping_text(data.findings.mapping))))


def test_what_has_to_be_assumed_is_said(read):
    bare = read(log("sample,choice", lambda t: [t.sample, t.choice]))
    assert_is_the_study(bare)
    assert codes(bare) == {"whole-sets", "stage-guessed"}
    numbered = read(plain().replace("Training", "1").replace("Test", "2"))
    assert_is_the_study(numbered)
    assert codes(numbered) == {"stage-guessed"}
    told = read(plain().replace("Test", "Part 2"), DataMapping().with_phase("part 2", "train"))
    assert told.trials["feedback"].all() and not codes(told)


def test_a_sorted_sheet_is_put_back_in_order(read):
    text = log("trial,phase,sample,comps,choice",
               lambda t: [t.number, t.phase, t.sample, " ".join(t.shown), t.choice])  # fmt: skip
    header, *rows = text.splitlines()
    data = read("\n".join([header, *sorted(rows, key=lambda row: row.split(",")[2])]))
    assert_is_the_study(data)
    assert codes(data) == {"sorted"}


def test_a_sorted_sheet_whose_trials_count_within_phases_is_put_back_in_order(read):
    taken = [(phase, n + 1, f"{sample}{1 + n % 2}") for phase, sample in
             (("Training", "A"), ("Test", "B")) for n in range(6)]  # fmt: skip
    rows = [f"{phase},{n},{sample},{'AB'[phase != 'Test']}1" for phase, n, sample in taken]
    shuffled = sorted(rows, key=lambda row: row.split(",")[2])
    data = read("\n".join(["phase,trial,sample,choice", *shuffled]))
    assert data.trials["sample"].tolist() == [sample for _, _, sample in taken]
    assert "sorted" in codes(data)


def test_training_is_read_before_tests_or_else_a_warning_says_so(tmp_path):
    header, *rows = plain().splitlines()
    for name, own in (("p1_test.csv", rows[8:]), ("p1_training.csv", rows[:8])):
        (tmp_path / name).write_text("\n".join([header, *own]), encoding="utf-8")
    data = finish(import_data(tmp_path))
    assert_is_the_study(data)
    assert "tests-first" not in codes(data)
    assert "tests-first" in codes(finish(import_data(sorted(tmp_path.iterdir()))))


@pytest.mark.parametrize(
    ("header", "marks"),
    [("Correct", "-+"), ("Response", "-+"), ("Response", ["Incorrect", "Correct"]),
     ("Error", "10"), ("Incorrect", ["yes", "no"]), ("Correct/Incorrect", "IC")],
)  # fmt: skip
def test_data_sheets_that_only_mark_each_trial(read, header, marks):
    for text in (
        log(f"Phase,Sample,S+,{header}", lambda t: [t.phase, t.sample, t.answer, marks[t.correct]]),
        log(f"Phase,Pair,{header}", lambda t: [t.phase, t.sample + t.answer, marks[t.correct]]),
    ):
        data = read(text)
        assert data.trials["correct"].tolist() == CORRECT
        assert not data.findings.left_out


def test_every_row_left_out_is_counted_by_reason(read):
    header, rest = plain().split("\n", 1)
    others = [
        "Zoë,Training,welcome.png,,,,space,,", "Zoë,Training,red,red,blue,green,red,1,1",
        "Zoë,Training,A1,A1,A2,A3,A1,1,1", "Zoë,Training,A1,B1,B2,B3,timeout,0,",
        "Zoë,Training,A1,B1,B2,B3,,0,", "Zoë,Training,apple,fruit,tool,pet,fruit,1,1", ",,,",
    ]  # fmt: skip
    data = read("\n".join([header, *others, rest]))
    assert_is_the_study(data)
    assert data.findings.left_out == {
        "empty": 1,
        "not a trial (no sample or no comparisons)": 1,
        "identity matching": 2,
        "with other stimuli": 1,
        "with no response (time-outs)": 2,
    }


def test_disagreement_with_the_logs_accuracy_is_reported(read):
    data = read(plain().replace("B2,0,", "B2,1,"))
    assert_is_the_study(data)
    [note] = data.findings.notes
    assert note.severity == "warning" and "1 of 12 trials (row 2)" in note.message


def test_an_answer_column_outranks_the_class_and_a_reversal_is_not_pooled(read):
    rows = ["1,1,A1,B1,B1", "1,1,A2,B2,B2", "2,0,B1,A1,A1", "3,1,A1,B2,B2", "4,0,B1,A2,A1"]
    data = read("phase,feedback,sample,answer,choice\n" + "\n".join(rows))
    assert data.trials["correct"].tolist() == [1, 1, 1, 1, 0]
    assert data.bars("type")["correct"].tolist() == [1, 0]


def test_types_follow_what_each_person_had_been_trained_on(read):
    rows = ["1,pretest,B1,A1", "1,train,A1,B1", "1,test,B2,A2", "2,train,B1,A1", "2,test,B2,A2"]
    data = read("id,phase,sample,choice\n" + "\n".join(rows))
    assert data.scores["type"].tolist() == ["unrelated", "symmetry", "baseline"]


def test_corrections_are_kept_but_not_scored_and_repeated_blocks_are_not_corrections(read):
    header = "phase,sample,comps,choice,repeat\n"
    again = read(header + "train,A1,B1 B2,B2,0\ntrain,A1,B1 B2,B1,1\ntrain,A2,B1 B2,B2,0\n")
    assert again.trials["attempt"].tolist() == [1, 2, 1]
    assert again.overview()[1] == "Training: 1 of 2 correct"
    blocks = read(header + "".join(f"train,A{n},B1 B2,B2,{r}\n" for r in (0, 1) for n in (1, 2)))
    assert blocks.trials[["attempt", "block"]].T.values.tolist() == [[1, 1, 1, 1], [1, 1, 2, 2]]


def test_a_column_that_marks_reinforcers_is_not_taken_for_thinning(read):
    rows = [f"train,A1,B1 B2,B{n},{2 - n}\n" for n in (2, 1, 2, 2, 1)] + ["test,B1,A1 A2,A1,0"]
    data = read("phase,sample,comps,choice,reinforced\n" + "".join(rows))
    assert data.trials["feedback"].tolist() == [1, 1, 1, 1, 1, 0]
    assert codes(data) == {"reinforcers"}


def test_files_and_sheets_without_a_participant_are_one_person_each(tmp_path, read):
    text = log(
        "phase,sample,comps,choice", lambda t: [t.phase, t.sample, " ".join(t.shown), t.choice]
    )
    for name in ("p10", "p2"):
        (tmp_path / f"{name}.txt").write_text(text)
    assert [person.name for person in finish(import_data(tmp_path)).people] == ["p2", "p10"]
    assert [person.name for person in read(workbook(Ann=text, Bo=text)).people] == ["Ann", "Bo"]
    joined = read(f"Participant,Ann\n{text}Participant,Bo\n{text}")
    assert joined.trials["participant"].tolist() == ["Ann"] * 12 + ["Bo"] * 12


def test_words_without_answers_need_a_mapping(read, refusal):
    header = "phase,sample,comps,choice"
    text = log(header, lambda t: [t.phase, t.sample, "|".join(t.shown), t.choice], ",", WORDS.get)
    assert 'Row 2, column "sample": "dog" is not a name like A1' in refusal(text)
    mapping = DataMapping()
    for code, word in WORDS.items():
        mapping = mapping.with_stimulus(word, code)
    assert_is_the_study(read(text, mapping))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (plain().replace("B3,B3,1", "B3,C3,1"), 'Row 4, column "Selected": "C3" is not one of'),
        (plain().replace("A2,B3", "A2,Bx"), 'Row 3, column "Left": "bx" is not a name'),
        (plain().replace("A2,B3", "A2,B1"), 'Row 3, column "Left": one stimulus is among'),
        (plain().replace("A2,B3,B2,B1,B2", "A4,B3,B2,B1,B2"), "Row 3, column"),
        (plain().replace("1.5", "1,5"), "Row 2 has 10 cells"),
        (plain().replace("RT", "Response").replace("1.5", "B1", 6).replace("1.5", "B2"), "either"),
        (log("sample,comps,key", lambda t: [t.sample, " ".join(t.shown), "qwe"[t.place]]), "--key"),
        (plain().replace("B3,1,1.5", 'B3,1,"1.5', 1), "Row 4 opens a quotation mark"),
        ("sample,comps,choice,feedback\nA1,B1 B2,B1,0 ms", '"0 ms" says neither yes nor no'),
        (plain().splitlines()[0], "no data"),
        ("name,age\nAnn,7\n", "No column was recognised"),
        ("", "empty"),
        (b"PK\x03\x04 broken", "not a workbook"),
        (b"\xd0\xcf\x11\xe0", ".xls"),
    ],
)
def test_what_is_ambiguous_is_refused_by_row_column_and_cause(refusal, text, words):
    assert words in refusal(text)


def test_columns_can_be_reassigned(read, refusal):
    text = log("a,b,c,d", lambda t: [t.phase, t.sample, " ".join(t.shown), "qwe"[t.place]])
    mapping = DataMapping().with_column("selected", "D").with_column("sample", "2")
    for place, key in enumerate("qwe", 1):
        mapping = mapping.with_key(key, place)
    assert_is_the_study(read(text, mapping))
    assert 'Did you mean "Selected"' in refusal(
        plain(), DataMapping().with_column("choice", "Selcted")
    )


def test_the_row_limit_is_exact_and_ignores_empty_rows(read, refusal, monkeypatch):
    monkeypatch.setattr(limits, "DATA_ROWS", 12)
    assert_is_the_study(read("Title\n" + plain().replace("1.5", '"two\nlines"') + ",,,\n" * 30))
    longer = plain() + plain().splitlines()[1]
    assert "limit of 12" in refusal(longer)
    assert "limit of 12" in refusal(workbook(Data=longer))
    assert "sheet Second: There are more" in refusal(workbook(First=plain(), Second=plain()))


_CELLS = st.sampled_from(
    ["", "A1", "b2", "B1 B2", "B1", "['A2', 'x']", "[]", "0", "1", "2", "-1", "1e99", "0,5", "9/12",
     "80%", "AB", "sym", "test", "train", "dog", "left", '"', "²", "Z999", "mean", "nan"]
)  # fmt: skip
_NAMES = (
    "participant group phase feedback block trial cycle attempt sample comps left right answer "
    "choice correct relation type trials percent share nodes AB symmetry x.thisN other"
)
_HEADERS = st.lists(st.sampled_from(_NAMES.split()), min_size=1, max_size=7)


def _read_or_refused(folder, contents):
    (folder / "any").write_bytes(contents)
    try:
        data = finish(import_data(folder / "any"))
    except InputError:
        return
    assert data.scores["correct"].between(0, 1).all()
    assert len(data.tables()["participants"]) == len(data.people) > 0


@given(st.binary() | st.text().map(str.encode))
def test_any_bytes_are_read_or_refused(tmp_path_factory, contents):
    _read_or_refused(tmp_path_factory.getbasetemp(), contents)


@given(_HEADERS, st.lists(st.lists(_CELLS, min_size=7, max_size=7), max_size=5))
def test_any_table_is_read_or_refused(tmp_path_factory, headers, rows):
    lines = [";".join(row[: len(headers)]) for row in [headers, *rows]]
    _read_or_refused(tmp_path_factory.getbasetemp(), "\n".join(lines).encode())


@given(st.sampled_from(list(LAYOUTS)), st.lists(st.tuples(st.integers(0, 999), _CELLS), max_size=3))
def test_a_log_with_spoiled_cells_is_read_or_refused(tmp_path_factory, layout, changes):
    separator = ";" if ";" in LAYOUTS[layout] else ","
    cells = LAYOUTS[layout].split(separator)
    for place, cell in changes:
        cells[place % len(cells)] = cell
    _read_or_refused(tmp_path_factory.getbasetemp(), separator.join(cells).encode())


@given(
    st.text()
    | st.builds(
        "[{}]\n{} = {!r}".format,
        st.sampled_from(["columns", "keys", "stimuli", "phases"]),
        _CELLS,
        _CELLS,
    )
)
def test_any_mapping_is_read_or_refused(text):
    try:
        mapping = parse_mapping(text)
    except InputError:
        return
    assert parse_mapping(mapping_text(mapping)) == mapping


_SHOWN = "Sample,Left,Middle,Right"


@pytest.mark.parametrize("header", ["Condition", "Block"])
def test_a_column_of_another_name_gives_the_phase_if_it_changes_like_one(read, header):
    text = log(f"Subject,{header},{_SHOWN},Selected", lambda t: [
        "P1", t.phase, t.sample, *t.shown, t.choice
    ])  # fmt: skip
    data = read(text)
    assert_is_the_study(data)
    assert set(data.trials["group"]) == {"All"}


@pytest.mark.parametrize(("header", "marks"), [("Error", "10"), ("Response", "-+")])
def test_a_log_without_choices_is_scored_from_errors_or_signs(read, header, marks):
    text = log(
        f"Phase,{_SHOWN},{header}", lambda t: [t.phase, t.sample, *t.shown, marks[t.correct]]
    )
    assert read(text).trials["correct"].tolist() == CORRECT


def test_an_error_cell_does_not_make_a_rival_of_a_column_that_repeats_the_choice(read):
    text = log(f"Phase,{_SHOWN},Selected,Chosen", lambda t: [
        t.phase, t.sample, *t.shown, t.choice, "#REF!" if t.number == 3 else t.choice
    ])  # fmt: skip
    assert_is_the_study(read(text))


def test_two_samples_at_once_are_asked_about(read, refusal):
    text = log(f"Phase,{_SHOWN},Selected", lambda t: [
        t.phase, f"\"['{t.sample}', 'X1']\"", *t.shown, t.choice
    ])  # fmt: skip
    assert 'Ignore x1: --stimulus "x1=ignore"' in refusal(text)
    assert_is_the_study(read(text, DataMapping().with_stimulus("x1", "ignore")))


def test_tests_that_all_come_before_training_are_warned_of(read):
    header, *rows = plain().splitlines()
    data = read("\n".join([header, *rows[8:], *rows[:8]]))
    assert "tests-first" in [note.code for note in data.findings.notes]
    assert set(data.scores["type"]) == {"unrelated"}


def test_blocks_and_trials_are_counted_for_each_person_however_their_rows_are_mixed(read):
    rows = log(f"Subject,Trial,Phase,{_SHOWN},Selected", lambda t: [
        "{}", (t.number - 1) % 4 + 1, t.phase, t.sample, *t.shown, t.choice
    ]).splitlines()  # fmt: skip
    trials = read("\n".join([rows[0], *(r.format(p) for r in rows[1:] for p in "PQ")])).trials
    assert trials["block"].tolist() == ([1] * 4 + [2] * 4 + [1] * 4) * 2
    assert trials["trial"].tolist() == [1, 2, 3, 4] * 6
