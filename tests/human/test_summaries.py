import pytest

from eps_core.files.experiment.examples import load_example
from eps_core.human.importing.mapping import DataMapping

# Two people, symmetry (BA) and equivalence (CA).
SHARES = [0.75, 0.5, 1.0, 0.25]


def long(header, *scores, about=("BA", "CA"), separator=","):
    rows = [f"P{1 + at // 2},{about[at % 2]},{score}" for at, score in enumerate(scores)]
    return "\n".join([header, *rows]).replace(",", separator).replace("_", ",")


FORMS = {
    "counts": long("participant,relation,correct,trials", "9,12", "6,12", "12,12", "3,12"),
    "errors": long("participant,relation,errors,trials", "3,12", "6,12", "0,12", "9,12"),
    "right and wrong": long("id,relation,correct,incorrect", "9,3", "6,6", "12,0", "3,9"),
    "percentages with trials": long("id,relation,correct,n", "75,12", "50,12", "100,12", "25,12"),
    "wide with other measures": "id,Symmetry,Symmetry speed,Equivalence,Equivalence errors\n"
                                "P1,0.75,0.4,0.5,1\nP2,1,0.6,0.25,0",
    "sample and answer": long("id,sample,answer,correct,trials", "9,12", "6,12", "12,12", "3,12",
                              about=("B,A", "C,A")),
    "fractions": long("ID,Relation,Score", "9/12", "6 of 12", "12 / 12", "3/12"),
    "shares": long("subject,relation,accuracy", "0.75", ".5", "1", "0.25"),
    "shares with trials": long("subject,relation,correct,n", ".75,12", ".5,12", "1,12", ".25,12"),
    "decimal commas": long("id,relation,share", "0_75", "0_5", "1", "0_25", separator=";"),
    "percent signs": long("id,relation,correct", "75%", "50 %", "100%", "25%"),
    "percent header": long("id,relation,% correct", 75, 50, 100, 25),
    "percentages": long("id,relation,accuracy", 75, 50, 100, 25),
    "types": long("id,type,percent", 75, 50, 100, 25, about=("Sym.", "EQUIVALENCE")),
    "types as phases": long("id,phase,percent", 75, 50, 100, 25, about=("symmetry", "equiv test")),
    "typed relations": long("id,relation,percent", 75, 50, 100, 25, about=("b-a", "C → A")),
    "wide": "Table 2\nKode,Symmetry (%),Equivalence (%)\nP1,75,50\nP2,100,25\nMean,87.5,37.5",
    "wide relations": "Participant,IQ,BA,CA\nP1,99,0.75,0.5\nP2,104,1,0.25",
    "pairs": "id,pair,correct,trials\nP1,B1A1,6,6\nP1,B2A2,3,6\nP1,C1A1,6,12\n"
             "P2,BA,12,12\nP2,CA,3,12",
    "a row a trial": "id,relation,correct\n" + "".join(
        f"P{1 + at // 2},{'BC'[at % 2]}A,{int(trial < 4 * share)}\n"
        for at, share in enumerate(SHARES) for trial in range(4)
    ),
}  # fmt: skip


@pytest.mark.parametrize("form", FORMS)
def test_summaries_as_people_write_them(read, form):
    data = read(FORMS[form]).typed_by(load_example("fig2a"))
    assert data.trials is None
    assert data.scores["correct"].tolist() == SHARES
    assert data.scores["participant"].tolist() == ["P1", "P1", "P2", "P2"]
    bars = data.bars("type")
    assert bars["label"].tolist() == ["Symmetry", "Equivalence"]
    assert bars["correct"].tolist() == [0.875, 0.375]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (long("id,relation,correct", 9, 6, 12, 3), 'Row 2, column "correct": "9" could be'),
        (long("id,relation,correct,trials", "9,12", "13,12", "1,12"), 'Row 3, column "correct"'),
        (
            long("id,relation,correct,trials", "1,12", "0,12"),
            "could be a number of trials or a share",
        ),
        (long("id,relation,correct,trials", "9,12", "6,"), 'Row 3, column "trials"'),
        (long("id,relation,correct,trials", "13,12"), '"13" is not from 0 to the number of trials'),
        (long("id,relation,errors,trials", "3,12", "13,12"), 'Row 3, column "errors"'),
        (long("id,relation,errors", 3, 1), '"errors" counts errors, and no column says'),
        ("id,Symmetry errors,Equivalence errors\nP1,0,1\nP2,1,0", "No column was recognised"),
        (long("id,relation,percent", 75, 150), 'Row 3, column "percent": "150" is not from 0'),
        (long("id,relation,percent", 75, "7S"), 'Row 3, column "percent": "7S" is not a score'),
        (long("id,relation,percent", 75, 0.9, 80), '"0.9" looks like a share'),
        (long("id,relation,correct,n", "9,12", "0.5,12", "8,12"), '"0.5" looks like a share'),
        (long("id,relation,correct", 9, 6, 100, 3), '"9" could be'),
        ("id,type,nodes,percent\nP1,equiv,1,75\nP1,equiv,z,50", 'Row 3, column "nodes"'),
        (long("id,relation,percent", 75, 50, about=("BA", "mixed")), '"mixed" is neither'),
    ],
)
def test_doubtful_scores_are_refused(refusal, text, words):
    assert words in refusal(text)


def test_a_role_settles_the_scale(read):
    text = long("id,relation,correct", 9, 6)
    data = read(text, DataMapping().with_column("percent", "correct"))
    assert data.scores["correct"].tolist() == [0.09, 0.06]


@pytest.mark.parametrize(
    "text",
    [
        "id,phase,type,percent\nP1,Pretest,symmetry,30\nP1,Posttest,symmetry,100",
        "id,test,relation,percent\nP1,Pre,BA,30\nP1,Post,BA,100",
        "id,Pre symmetry,Post symmetry\nP1,30%,100%",
    ],
)
def test_a_pretest_is_kept_apart_and_need_not_be_passed(read, text):
    data = read(text).typed_by(load_example("fig2a"))
    bars = data.bars("type").set_index("label")["correct"]
    assert bars.to_dict() == {"Symmetry": 1.0, "Unrelated": 0.3}
    assert data.participants()["formed"].tolist() == [1]


@pytest.mark.parametrize(
    "text",
    [
        "Relation,P1,P2\nBA,9/12,12/12\nCA,6/12,3/12",
        "Type,P1,P2,Mean\nSymmetry,75%,100%,87.5%\nEquivalence,50%,25%,37.5%",
    ],
)
def test_a_column_for_each_person(read, text):
    scores = read(text).scores.sort_values("participant", kind="stable")
    assert scores["participant"].tolist() == ["P1", "P1", "P2", "P2"]
    assert scores["correct"].tolist() == SHARES


def test_pooling_what_may_be_different_tests_is_warned_of(read):
    def warnings(text, mapping=None):
        return [n.code for n in read(text, mapping).findings.notes if n.severity == "warning"]

    sessions = "id,session,relation,correct,trials\nP1,1,CA,4,12\nP1,2,CA,12,12"
    assert warnings(sessions) == ["repeated"]
    assert not warnings(sessions, DataMapping().with_column("phase", "session"))
    assert not warnings(FORMS["pairs"]) and not warnings(FORMS["a row a trial"])


def test_rows_that_are_not_scores_are_counted(read):
    data = read(FORMS["counts"] + "\nSee the notes,,,\nTotal,,30,48\nP2,AA,12,12")
    assert data.scores["correct"].tolist() == SHARES
    assert data.findings.left_out == {
        "of totals or means": 1,
        "with no score": 1,
        "identity matching": 1,
    }
