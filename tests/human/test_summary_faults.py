"""No cell of a summary is lost or misread in silence."""

import random
import re
from pathlib import Path

import pytest
from pytest import approx

from eps_core.base.jobs import finish
from eps_core.base.problems import InputError
from eps_core.human.importing.mapping import DataMapping, Question
from eps_core.human.loading import import_data

CASES = Path(__file__).parent / "summaries"
WIDE = "Participant,Symmetry,Equivalence\n"
THREE = "{},0.5,1\n{},0.7,0.9\n{},0.9,0.8\n"


def case(name):
    return finish(import_data(CASES / name))


def warnings(data):
    return " ".join(note.message for note in data.findings.notes if note.severity == "warning")


def names(data):
    return [person.name for person in data.people]


def formed(data):
    return data.participants()["formed"].tolist()


@pytest.mark.parametrize(
    ("name", "yields", "cell", "who"),
    [
        ("missing_a.csv", "1 of 4", 'Row 3, column "Symmetry" (P2) is #NULL!', "P2"),
        ("wide-div0.xlsx", "0 of 20", 'Row 2, column "Symmetry" (P1) is #DIV/0!', "P1"),
        ("missing-test.csv", "0 of 2", 'Row 2, column "Symmetry" (P1) is empty', "P1"),
    ],
)
def test_a_missing_score_is_named_and_is_not_passed(name, yields, cell, who):
    data = case(name)
    assert cell in warnings(data)
    assert f"Formed classes: {yields}," in data.outcome()[0]
    assert data.outcome()[1:] == [f"Incomplete, and so not formed: {who} has no symmetry"]


def test_columns_by_nodal_distance():
    data = case("nodal-columns.csv")
    assert data.overview() == ["12 participants, 60 scores"]
    assert (sum(formed(data)), warnings(data)) == (5, "")


def test_a_footer_is_no_person():
    data = case("footer-sd.csv")
    assert names(data) == ["P1", "P2", "P3"]
    assert data.bars("type").set_index("label")["correct"]["Transitivity"] == approx(0.95)


def test_one_percentage_does_not_rescale_the_shares():
    with pytest.raises(InputError, match='Row 2, column "Symmetry": "95" is not from 0 to 1'):
        case("one-percent.csv")


@pytest.mark.parametrize(
    ("name", "people"),
    [("sem.csv", ["Sem", "Sam"]), ("sum.csv", ["sum"]), ("nan-name.csv", ["NA", "JB", "Nan"])],
)
def test_names_are_text(name, people):
    assert names(case(name)) == people


@pytest.mark.parametrize("name", ["Sem", "SD", "Max", "Min", "M", "N", "NA", "None", "Sum", "CI"])
def test_a_name_that_spells_a_statistic(read, name):
    for people in ([name, "Ann", "Bo"], ["Ann", "Bo", name]):
        assert names(read(WIDE + THREE.format(*people) + "Mean,0.7,0.9\nSD,0.2,0.1")) == people


@pytest.mark.parametrize(
    "footer",
    [
        "SD,0.2,0.1",
        "SEM,0.12,0.06",
        "M,0.7,0.9",
        "Sum,2.1,2.7",
        "n,3,3",
        "M,0.7,0.9\nSD,0.2,0.1\nMin,0.5,0.8\nMax,0.9,1",
        "Group mean,0.7,0.9\nStd. Deviation,0.2,0.1\n95% CI,0.5,0.25",
        "M (SD),0.7 (0.2),0.9 (0.1)",
        "Note. Shares of 12 trials.,,",
    ],
)
def test_footers(read, footer):
    data = read(WIDE + THREE.format("P1", "P2", "P3") + footer)
    assert names(data) == ["P1", "P2", "P3"]
    assert data.findings.left_out.total() == footer.count("\n") + 1


def test_a_group_may_be_called_average_or_sd(read):
    data = read("id,group,BA,CA\nP1,Average,1,0.5\nP2,SD,1,0.5\n,Total,1,0.5")
    assert data.groups == ["Average", "SD"]


@pytest.mark.parametrize(
    "text",
    [
        WIDE + "P1,1,0.95\nP2,,",
        WIDE + "P1,1,0.95\nP2,absent,1",
        "id,relation,percent\nP1,BA,100\nP1,CA,95\nP2,BA,100",
        "id,relation,percent\nP1,BA,100\nP2,BA,n/a",
        "id,pair,percent\nP1,B1A1,100\nP1,B2A2,100\nP2,B1A1,100\nP2,B2A2,#REF!",
        "id,phase,type,percent\nP1,Pre,sym,30\nP1,Post,sym,95\nP2,Pre,sym,95",
        "Type,P1,P2\nSymmetry,12/12,12/12\nEquivalence,12/12,-",
    ],
)
def test_incomplete_people(read, text):
    data = read(text)
    assert formed(data) == [1, 0]
    assert data.participants()["incomplete"].tolist() == [0, 1]
    assert "not formed: P2 has no" in data.outcome()[1]
    assert data.bars("relation")["correct"].notna().all()


def test_groups_may_take_different_tests(read):
    data = read("id,group,BA,CA,BC\n1,LS,1,0.95,\n2,LS,1,1,\n3,OTM,1,,1\n4,OTM,1,,0.5")
    assert formed(data) == [1, 1, 1, 0]
    assert "Nobody in LS, OTM has these" in warnings(data)


@pytest.mark.parametrize(
    ("header", "cells", "warned"),
    [
        ("Mixed", "0.5 0.9", True),
        ("Retention", "9/12 3/12", True),
        ("Transitivity", "pass fail", True),
        ("Age", "21 34", False),
        ("Symmetry RT", "1.2 0.9", False),
        ("Remarks", "tired fine", False),
    ],
)
def test_a_column_that_is_not_used_is_accounted_for(read, header, cells, warned):
    data = read("id,Symmetry,{}\nP1,1,{}\nP2,0.5,{}".format(header, *cells.split()))
    assert data.scores["correct"].tolist() == [1, 0.5]
    assert (f'"{header}" was not used' in warnings(data)) == warned


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("id,Symmetry,Equivalence\nP1,9,10\nP2,12,6", 0.09),
        ("id,Symmetry,Equivalence,Total\nP1,9,10,19\nP2,12,6,18", 0.09),
        ("id,relation,correct,trials\nP1,BA,1,12\nP1,CA,0,12", 1 / 12),
        ("id,BA,CA,trials\nP1,1,0,12\nP2,1,1,12", 1 / 12),
        ("Type,Ann,Sem\nSymmetry,9/12,12/12\nEquivalence,6/12,3/12", 0.75),
    ],
)
def test_two_readings_are_asked_about_and_an_answer_settles_it(read, text, first):
    with pytest.raises(Question) as asked:
        read(text)
    data = read(text, DataMapping().changed(*next(iter(asked.value.answers.values()))))
    assert data.scores["correct"][0] == approx(first)
    assert len(data.scores) == (4 if "relation" not in text else 2)


SPELLINGS = {
    "shares": lambda right: f"{right / 20:g}",
    "percentages": lambda right: f"{right * 5}",
    "signs": lambda right: f"{right * 5}%",
    "fractions": lambda right: f"{right}/20",
    "counts": lambda right: f"{right}",
}
SPOILT = ["", "#DIV/0!", "n/a", "x", "no", "?", "95", "0.95", "1", "0", "950", "-1", "95%", "9/12",
          "9-Dec", "45000", "0.9*", "1e3", "21/20", "Mean", "SD", "Nan"]  # fmt: skip


def good_summary(shape, spelling, pick):
    people, tests = ["P1", "P2", "P3", "P4"], ["Symmetry", "1-node", "2-node"]
    cell = {(p, t): SPELLINGS[spelling](pick.randint(9, 20)) for p in people for t in tests}
    cell["P1", "1-node"] = cell["P2", "2-node"] = SPELLINGS[spelling](20)
    if shape == "long":
        rows = [["Participant", "Type", "Score"], *([*key, cell[key]] for key in cell)]
    elif shape == "wide":
        rows = [["Participant", *tests], *([p, *(cell[p, t] for t in tests)] for p in people)]
    else:
        rows = [["Type", *people], *([t, *(cell[p, t] for p in people)] for t in tests)]
    if spelling == "counts":
        rows = [[*row, "20" if at else "Trials"] for at, row in enumerate(rows)]
    return rows


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("shape", ["long", "wide", "across"])
def test_a_spoilt_cell_changes_only_itself_or_is_named(read, shape, spelling):
    def scores(rows):
        data = read("\n".join(map(",".join, rows)))
        table = data.scores.dropna(subset="correct")[["participant", "type", "nodes", "correct"]]
        return set(table.itertuples(index=False)), " ".join(data.findings.account())

    pick = random.Random(f"{shape} {spelling}")
    good = good_summary(shape, spelling, pick)
    before, _ = scores(good)
    assert len(before) == 12
    for _ in range(12):
        rows = [list(row) for row in good]
        row, column = pick.randrange(1, len(rows)), pick.randrange(len(rows[0]))
        rows[row][column] = spoilt = pick.choice(SPOILT)
        named = re.compile(rf"[Rr]ow {row + 1}\b")
        try:
            after, account = scores(rows)
        except InputError as error:
            assert named.search(str(error)), rows
            continue
        # A row's name or total is part of each score in that row.
        whole_row = column == 0 or rows[0][column] == "Trials"
        most = {"long": 1, "wide": 3, "across": 4}[shape] if whole_row else 1
        assert len(before - after) <= most or named.search(account), rows
        assert len(after) == 12 or named.search(account), (spoilt, rows)


@pytest.mark.parametrize(
    "footer",
    ["Mean,0.7,0.9\nTarget,0.9,0.9", "x̄,0.7,0.9\ns,0.2,0.1", ",0.7,0.9", "Keskiarvo,0.7,0.9"],
)
def test_footers_of_any_name_below_coded_people(read, footer):
    assert names(read(WIDE + THREE.format("P1", "P2", "P3") + footer)) == ["P1", "P2", "P3"]


def test_a_name_unlike_the_others_is_kept_with_a_warning_and_a_gap_is_refused(read, refusal):
    text = WIDE + THREE.format("P1", "P2", "P3")
    data = read(text + "Ann,1,0.2")
    assert names(data)[3:] == ["Ann"] and "row 5 is unlike the others" in warnings(data)
    assert 'Row 3, column "Participant": it is empty' in refusal(text.replace("P2", ""))


def test_title_rows_and_merged_cells_give_groups_and_tests(read):
    table = WIDE + THREE.format("P1", "P2", "P3")
    assert len(read(f"Group 1\n{table}Group 2\n{table}").people) == 6
    tests = read(f"Pretest\n{table}Posttest\n{table}").scores
    assert set(tests.loc[tests["type"] == "unrelated", "name"]) == {"Pretest"}
    merged = read("Group,id,BA\nLS,1,1\n,2,0.5\nOTM,3,1\n,4,0.5")
    assert [person.group for person in merged.people] == ["LS", "LS", "OTM", "OTM"]


@pytest.mark.parametrize("name", ["Avg", "mean", "Média"])
def test_a_name_that_spells_a_mean_is_warned_of_unless_it_is_one(read, name):
    text = WIDE + THREE.format("Ann", "Bo", "Cy")
    for scores in ("0.2,0.3", "0.7,0.3", "3/12,9/12"):
        warned = warnings(read(f"{text}{name},{scores}"))
        assert f'"{name}" in row 5 was left out as a mean, but is not' in warned
    data = read(f"{text}{name},0.7,0.9")
    assert (names(data), warnings(data)) == (["Ann", "Bo", "Cy"], "")


def test_a_person_called_avg_in_a_long_summary(read):
    text = "id,relation,percent\nAnn,BA,100\nAnn,CA,90\nAvg,BA,95\nAvg,CA,50\nBo,BA,90\nBo,CA,80"
    assert '"Avg" in row 5 was left out as a mean' in warnings(read(text))
