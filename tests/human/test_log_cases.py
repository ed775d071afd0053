"""Logs in the layouts of real programs and labs, and others of each kind."""

import re
from pathlib import Path

import pytest

from eps_core.base.jobs import finish
from eps_core.base.problems import InputError
from eps_core.export.study.file import read_study, write_study
from eps_core.export.study.record import Study, Work
from eps_core.files.experiment.examples import read_example
from eps_core.human.importing.known import programs, remember, saved
from eps_core.human.importing.mapping import DataMapping, Question, mapping_text, parse_mapping
from eps_core.human.loading import import_data

CASES = Path(__file__).parent / "cases"
# The program, then training and test, then the types of the test's trials.
RIGHT = {
    "sound_b.csv": ("", "10 of 12", "5 of 8", {"equivalence": 8}),
    "sound_a.csv": ("", "6 of 12", None, {}),
    "merged_a.csv": ("", "20 of 24", "13 of 16", {"equivalence": 16}),
    "norsk_a.csv": ("MTS-lab", "15 of 18", "8 of 12", {"equivalence": 12}),
    "norsk_b.csv": ("MTS-lab", "29 of 36", "22 of 24", {"equivalence": 24}),
    "sdl_a.data": ("Stimulus Control", "15 of 18", "10 of 12", {"equivalence": 12}),
    "myers_b.csv": ("", "14 of 24", "12 of 16", {"baseline": 12, "equivalence": 4}),
    "sections_a.csv": ("", "20 of 24", "11 of 16", {"baseline": 12, "equivalence": 4}),
    "words_side_a.csv": ("", "10 of 12", "8 of 8", {"equivalence": 8}),
    "acquired_words_named.csv": ("", "19 of 24", "11 of 16", {"baseline": 12, "equivalence": 4}),
    "raw_suffix_a.csv": ("PsychoPy", "8 of 12", "7 of 8", {"equivalence": 8}),
    "mouse_a.csv": ("PsychoPy", "12 of 18", "10 of 12", {"equivalence": 12}),
    "inquisit_a.iqdat": ("", "10 of 12", "8 of 8", {"equivalence": 8}),
}
WARNED = {
    "sound_a.csv": {"no-choice"},
    "myers_b.csv": {"named-by-structure"},
    "sections_a.csv": {"stage-guessed"},
}


def text_of(name, *changes):
    text = (CASES / name).read_text(encoding="utf-8")
    for pattern, new in changes:
        text, count = re.subn(pattern, new, text)
        assert count, pattern
    return text


def warnings(data):
    return {note.code for note in data.findings.notes if note.severity == "warning"}


def assert_right(data, name):
    _, training, test, types = RIGHT[name]
    lines = [f"Training: {training} correct"] + [f"Test: {test} correct"] * bool(test)
    assert data.overview()[1:] == lines
    tested = data.trials[data.trials["phase_type"] == "test"]
    assert tested["type"].astype(str).value_counts().to_dict() == types


@pytest.mark.parametrize("name", RIGHT)
def test_each_case_is_read_rightly_and_again_from_its_mapping(name):
    data = finish(import_data(CASES / name))
    assert_right(data, name)
    assert data.findings.tables[0].known.name == RIGHT[name][0]
    assert warnings(data) == WARNED.get(name, set())
    again = finish(import_data(CASES / name, parse_mapping(mapping_text(data.mapping))))
    assert again.digest == data.digest


@pytest.mark.parametrize(
    ("name", "words"), [("list_a.xlsx", "planned trials"), ("events_a.timestamps", "of events")]
)
def test_what_is_not_a_log_is_called_what_it_is(name, words):
    with pytest.raises(InputError, match=words):
        finish(import_data(CASES / name))


KINDS = {
    "a printed word and its picture": ("sound_b.csv", (r"\.wav", "")),
    "two folders": ("sound_b.csv", (r"(\w+)\.wav", r"words/\1.jpg"), (r",(cup|hat)", r",pics/\1")),
    "a choice without its suffix": ("sound_b.csv", (r"(?m)\.(jpg|png)$", "")),
    "a sound's column, and the same stem": ("sound_a.csv", (r"_01", "")),
    "words that look like time-outs": ("sound_b.csv", (r"kel\.png", "late"), (r"zun\.png", "miss")),
    "sides by their initials": ("words_side_a.csv", (r",(l|r)(?:eft|ight),(l|r)\w+,", r",\1,\2,")),
    "a side under Correct": ("words_side_a.csv", (",correct\n", ",acc\n"), ("_response", "")),
    "sides named with a noun": ("words_side_a.csv", ("left,right,c", "Left fish,Right fish,c")),
    "words for the faces": ("myers_b.csv", ("A1", "man"), ("A2", "boy"), ("B1", "woman"),
                            ("B2", "girl"), (r"([XY])(\d)", r"\1\1fish\2\2")),
    "titles that name the stage": ("sections_a.csv", (r"-+ PHASE 3 -+", "Transfer test"),
                                   (r"-+ PHASE (\d) -+", r"Training \1")),
    "titles of two cells": ("sections_a.csv", (r"-+ PHASE (\d) -+", r"Phase,\1")),
    "titles under one header": ("sections_a.csv", (r"(?<=[123] -----\n)Trial.*\n", "")),
    "a trial joined by dashes": ("inquisit_a.iqdat", (r"(\d)_(\w\d)_", r"\1-\2-")),
    "words with their positions": ("sdl_a.data", (r"\b([ABC])(\d)-", r"my-\1\1pic\2\2-")),
    "a mouse alone": ("mouse_a.csv", (r",clickedname", ""), (r"(_comparison),stim\d", r"\1")),
    "quoted clicks": ("raw_suffix_a.csv", ("key_resp.keys", "mouse.clicked_name")),
}  # fmt: skip


@pytest.mark.parametrize("kind", KINDS)
def test_other_files_of_each_kind(read, kind):
    assert_right(read(text_of(*KINDS[kind])), KINDS[kind][0])


def test_the_norwegian_export_gives_groups_corrections_and_feedback():
    trials = finish(import_data(CASES / "norsk_a.csv")).trials
    assert set(trials["group"]) == {"G1"} and set(trials["participant"]) == {"101"}
    assert ((trials["attempt"] > 1).sum(), trials["feedback"].sum()) == (3, 21)


def test_title_rows_start_phases_unless_the_mapping_says_otherwise(read):
    face = DataMapping().with_column("sample", "Face")
    data = finish(import_data(CASES / "sections_a.csv", face))
    assert list(data.findings.phases.items()) == [
        (f"PHASE {n}", "test" if n == 3 else "train") for n in range(4)
    ]
    assert data.people[0].name == "s9"
    none = finish(import_data(CASES / "sections_a.csv", face.with_column("phase")))
    assert not none.findings.phases
    odd = text_of("sections_a.csv", (r"-+ PHASE (\d) -+", r"Shaping \1"))
    assert not read(odd).findings.phases
    assert_right(read(odd, face.with_column("phase", "title rows")), "sections_a.csv")


def test_a_cell_is_split_as_the_mapping_says(read):
    text = text_of("inquisit_a.iqdat", (r"(\w\d)_(\w\d)_(\w\d)", r"\2<\1>\3"))
    data = read(text, DataMapping().with_split("trialcode", "LEFT<SAMPLE>RIGHT"))
    assert data.digest == finish(import_data(CASES / "inquisit_a.iqdat")).digest


def test_one_stimulus_in_two_folders_is_still_one(read):
    text = text_of("words_side_a.csv", (r"(train|test),(\w+),(\w+),(\w+)", r"\1,\1/\2,\1/\3,\1/\4"))
    assert_right(read(text), "words_side_a.csv")


def test_answers_that_contradict_the_names_are_a_warning(read):
    data = read("phase,sample,comps,answer,choice\ntrain,A1,B1 B2,B2,B2\ntrain,A2,B1 B2,B1,B1")
    assert warnings(data) == {"crossed"}


@pytest.mark.parametrize(
    ("text", "flag", "choices"),
    [
        ("sample,comps,choice,response\nA1,B1 B2,B1,B2\nA2,B1 B2,B2,B1",
         '--column "choice=response"', ["B1", "B2"]),
        ("sample,comps,key\nA1,B1 B2,q", '--key "q=2"', ["B1", "B2"]),
    ],
)  # fmt: skip
def test_two_readings_are_a_question_whose_answers_settle_it(read, text, flag, choices):
    with pytest.raises(Question) as caught:
        read(text)
    assert flag in str(caught.value)
    for answer, choice in zip(caught.value.answers.values(), choices, strict=False):
        assert read(text, DataMapping().changed(*answer)).trials["choice"][0] == choice


def test_a_saved_mapping_is_recognised_and_keeps_no_guess_at_stimuli(read, tmp_path, monkeypatch):
    monkeypatch.setenv("EPS_LAB_HOME", str(tmp_path))
    text = text_of("words_side_a.csv", ("sample,left,right", "ord,v,h"))
    told = DataMapping().with_column("sample", "ord").with_column("comparisons", "v", "h")
    lasting = read(text, told).findings.lasting
    remember(lasting, "Lab")
    remember(DataMapping(headers=("other",)), "Lab")
    remember(lasting, "Lab")
    assert sorted(mapping.name for mapping in saved()) == ["Lab", "Lab"]
    data = read(text.replace("zun", "*").replace("kel", "zun").replace("*", "kel"))
    assert_right(data, "words_side_a.csv")
    assert data.findings.stimuli["kel"] == "B1" and data.findings.is_sure
    assert 'Note: Your saved mapping "Lab" was used.' in data.findings.account()


@pytest.mark.parametrize("name", ["inquisit_a.iqdat", "sections_a.csv", "norsk_a.csv"])
def test_a_study_keeps_the_whole_account(tmp_path, name):
    data = finish(import_data(CASES / name))
    study = Study(read_example("fig2c"), Work(data))
    finish(write_study(study, tmp_path / "a.epslab"))
    kept = finish(read_study(tmp_path / "a.epslab")).work.people
    assert kept.findings.account() == data.findings.account() and kept.mapping == data.mapping


def test_every_programs_layout_is_a_mapping_with_headers():
    assert all(layout.headers and layout.columns for layout in programs())
    names = {"EPS Lab", "MTS-lab", "PsychoPy", "PyMTS", "Stimulus Control"}
    assert {layout.name for layout in programs()} == names


def spoken(picture, word):
    """A sound is trained to a picture and to a word, which are then tested with each other."""
    parts = [("train", "{}.wav", picture), ("train", "{}.wav", word), ("test", picture, word)]
    return "phase,sample,left,right,answer,choice\n" + "".join(
        f"{phase},{sample.format(n)},{shown.format('dog')},{shown.format('cat')},"
        f"{shown.format(n)},{shown.format('dog')}\n"
        for phase, sample, shown in parts
        for n in ("dog", "cat")
    )


@pytest.mark.parametrize(
    "text",
    [
        spoken("img/{}.jpg", "text/{}.jpg"),
        re.sub(r"(\w+)\^", lambda word: word[1].upper(), spoken("{}", "{}^")),
        spoken("{}.png", "B{}.png").replace("Bdog", "B1").replace("Bcat", "B2")
        .replace("dog", "A1").replace("cat", "A2"),
    ],
)  # fmt: skip
def test_names_that_differ_only_in_folder_case_or_suffix(read, text):
    data = read(text)
    assert data.trials["relation"].tolist() == ["AB", "AB", "AC", "AC", "BC", "BC"]
    assert read(text, parse_mapping(mapping_text(data.mapping))).digest == data.digest


def test_names_that_never_meet_are_one_stimulus_with_a_warning(read):
    text = spoken("img/{}.jpg", "text/{}.jpg").partition("test,")[0]
    assert warnings(read(text)) == {"shared-name"}
    told = DataMapping()
    for letter, form in zip("ABC", ("{}.wav", "img/{}.jpg", "text/{}.jpg"), strict=True):
        for number, name in enumerate(("dog", "cat"), 1):
            told = told.with_stimulus(form.format(name), f"{letter}{number}")
    assert read(text, told).trials["relation"].tolist() == ["AB", "AB", "AC", "AC"]


def test_title_rows_name_people_or_a_warning_says_that_they_may(read):
    def joined(*titles):
        return "".join(f"{t}\nphase,sample,choice\ntrain,A1,B1\ntrain,A2,B2\n" for t in titles)

    assert [p.name for p in read(joined("Subject 1", "Subject 2")).people] == ["1", "2"]
    assert "no-participant" in warnings(read(joined("Ann", "Bo")))
    told = DataMapping().with_column("participant", "title rows")
    assert [p.name for p in read(joined("Ann", "Bo"), told).people] == ["Ann", "Bo"]


def test_a_kind_of_trial_may_mark_corrections(read):
    rows = "train,A1,B2,regular\ntrain,A1,B1,correction\ntrain,A2,B2,regular"
    assert read(f"phase,sample,choice,trial_type\n{rows}").trials["attempt"].tolist() == [1, 2, 1]


def test_stimuli_may_be_numerals(read):
    numerals = [(name, str(n)) for n, name in enumerate(("A1", "A2", "B1", "B2", "C1", "C2"), 1)]
    text = text_of("myers_b.csv", *numerals[:4], ("X1", "5"), ("X2", "6"), ("Y1", "7"), ("Y2", "8"))
    assert_right(data := read(text), "myers_b.csv")
    assert not warnings(data)


def test_marks_that_only_follow_the_position_are_asked_about(read):
    text = "phase,sample,left,right,correct\n" + "train,A1,B1,B2,0\ntrain,A1,B2,B1,1\n" * 5
    with pytest.raises(Question, match="planned trials") as caught:
        read(text)
    told = DataMapping().changed(*caught.value.answers["It is the log"])
    assert read(text, told).overview()[1] == "Training: 5 of 10 correct"


def test_words_answered_by_unknown_keys_ask_for_the_keys(read):
    header, rows = text_of("words_side_a.csv").split("\n", 1)
    text = header + "\n" + rows.replace("left", "z").replace("right", "m")
    with pytest.raises(Question, match='--key "m=2"'):
        read(text)
    assert_right(read(text, DataMapping().with_key("z", 1).with_key("m", 2)), "words_side_a.csv")


@pytest.mark.parametrize("word", ["none", "Nil", "blank"])
@pytest.mark.parametrize(
    ("name", "stimulus"),
    [
        ("words_side_a.csv", "mib"),
        ("words_side_a.csv", "zun"),
        ("acquired_words_named.csv", "nurse"),
        ("acquired_words_named.csv", "teal"),
        ("acquired_words_named.csv", "gold"),
    ],
)
def test_a_stimulus_may_be_called_none(read, name, stimulus, word):
    text = (CASES / name).read_text()
    assert read(text.replace(stimulus, word)).digest == read(text).digest


def test_among_codes_a_stimulus_called_none_is_asked_about(read, refusal):
    text = "sample,left,right,choice,correct\n" + "A1,B1,none,B1,1\nA2,none,B1,none,1\n" * 2
    assert 'Row 2, column "right": "none" is not a name like A1' in refusal(text)
    data = read(text, DataMapping().with_stimulus("none", "B2"))
    assert data.trials["choice"].tolist() == ["B1", "B2"] * 2


@pytest.mark.parametrize("names", ["A1 A2 B1 B2", "cat dog red tan"])
def test_none_is_still_an_empty_position_and_a_time_out(read, names):
    rows = "{0},{2},None,{3},{2},1\n{1},None,{2},{3},{3},1\n{1},{3},{2},None,None,0\n"
    data = read("sample,left,middle,right,choice,correct\n" + rows.format(*names.split()) * 2)
    assert data.trials["comparisons"].tolist() == ["B1 B2"] * 4
    assert data.findings.left_out == {"with no response (time-outs)": 2}
