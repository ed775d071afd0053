import pytest

from eps_core.base.problems import InputError
from eps_core.equivalence.stimuli import Clips, Relation, Stimulus


def test_names_are_read_as_they_are_written():
    assert Stimulus.parse("B12") == Stimulus("B", 12)
    assert Relation.parse("CA") == Relation("C", "A")
    assert f"{Stimulus('B', 12)} {Relation('C', 'A')}" == "B12 CA"


@pytest.mark.parametrize("kind", [Stimulus, Relation])
@pytest.mark.parametrize("text", ["", "A", "1A", "ABC", "A1B1", "A²", "A" + "9" * 10])
def test_other_text_is_refused(kind, text):
    with pytest.raises(InputError, match="is not a"):
        kind.parse(text)


def test_a_relation_can_be_reversed_and_can_be_reflexive():
    assert Relation("A", "B").reversed == Relation("B", "A")
    assert Relation("A", "A").reflexive
    assert not Relation("A", "B").reflexive


def test_clips_are_numbered_set_by_set():
    clips = Clips(("A", "C"), 11)
    assert clips.names[9:12] == ("A10", "A11", "C1")
    assert [clips.number_of(stimulus) for stimulus in clips.stimuli] == list(range(22))
    assert clips.members("C") == range(11, 22)
