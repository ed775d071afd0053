import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eps_core.equivalence.design.phase import Phase, TrialType
from eps_core.files.experiment.document import experiment_text, parse_experiment

CORPUS = Path(__file__).parents[1] / "corpus"
TEXT = (CORPUS / "equivalence-by-hand.toml").read_text(encoding="utf-8")
EXPERIMENT = parse_experiment(TEXT).experiment
NEW = Phase("train", trials={TrialType("C", "D"): 9})


def comments(text):
    return sorted(c for c in re.findall(r"# .*", text) if "have been removed" not in c)


def saved(experiment, original=TEXT):
    text = experiment_text(experiment, original)
    assert parse_experiment(text).experiment == experiment
    assert comments(text) == comments(original)
    return text


def test_an_unchanged_experiment_keeps_its_text():
    assert experiment_text(EXPERIMENT, TEXT) == TEXT


def test_a_changed_value_keeps_its_comment():
    text = saved(EXPERIMENT.with_setting("gamma", 0.5))
    assert '# Values from the pilot.\n[model]\nname = "eps"\ngamma = 0.5  # slow forget' in text
    assert text.startswith("# Format 1")
    assert text.endswith("# The end.\n")


def test_unchanged_lines_stay_as_typed():
    text = saved(replace(EXPERIMENT, seed=8))
    assert 'links = [\n    "CX",  # the pictures\n]' in text
    assert "max_blocks = 100  # never reached" in text
    assert 'mastery = "20 of 24"  # as in the pilot' in text
    assert "correction = true" in text


def test_comments_move_with_their_phases():
    text = saved(replace(EXPERIMENT, phases=(NEW, *EXPERIMENT.phases[::-1])))
    assert '# The real test.\n[[phase]]\ntype = "test"' in text
    assert '# They know these already.\n[[phase]]\ntype = "pretrained"' in text
    assert text.index("CD = 9") < text.index("# The real test.") < text.index("# The baseline.")


def test_comments_follow_a_phase_that_is_moved_and_edited():
    first, baseline, *rest = EXPERIMENT.phases
    edited = replace(baseline, trials=NEW.trials, at_least=5)
    text = saved(replace(EXPERIMENT, phases=(first, *rest, edited)))
    assert '# The baseline.\n[[phase]]\ntype = "train"\nname = "Baseline"' in text
    assert "at_least = 5  # as in the pilot" in text


def test_a_removed_phases_comments_go_to_the_end():
    text = saved(replace(EXPERIMENT, phases=EXPERIMENT.phases[1:]))
    assert text.endswith("removed:\n# They know these already.\n# the pictures\n")
    assert saved(replace(EXPERIMENT, phases=EXPERIMENT.phases[2:]), text).count("removed:") == 1


def test_a_change_of_type_drops_keys_and_keeps_comments():
    first, baseline, *rest = EXPERIMENT.phases
    text = saved(
        replace(EXPERIMENT, phases=(first, Phase("test", "Baseline", baseline.trials), *rest))
    )
    assert "max_blocks" not in text


def test_conditioning_groups():
    original = (CORPUS / "conditioning-by-hand.toml").read_text(encoding="utf-8")
    experiment = parse_experiment(original).experiment.with_setting("rescorla-wagner.alpha", 0.1)
    text = saved(replace(experiment, groups=experiment.groups[::-1]), original)
    assert '# The control group.\n[[group]]\nname = "Control"' in text
    assert "# Slow learning.\n[model.rescorla-wagner]\nalpha = 0.1" in text


@pytest.mark.parametrize(
    "original",
    [
        '# a\nphase = [ # b\n{ type = "train", trials = { AB = 3 } }, # c\n] # d\nmodel.K1 = 2 # e',
        "# a\r\ntitle = “Mine” # b\r\n[Phase] # c\r\ntype = train # d\r\nmastery = 0,9 # e\r\n",
        'title = """\n#not [ one\n""" # a\n[ "model" ] # b\n[[ phase ]] # c\ntype = \'delay\' # d',
        "seed = 1\n# a\n[template] # b\nmembers = 4 # c\n",
    ],
)
def test_other_ways_to_write_toml(original):
    loaded = parse_experiment(original)
    assert len(comments(saved(replace(loaded.experiment, seed=2), loaded.text))) >= 3


@given(st.lists(st.lists(st.sampled_from([*EXPERIMENT.phases, NEW]), max_size=8), max_size=3))
def test_any_series_of_saves_keeps_every_comment(edits):
    text = TEXT
    for phases in edits:
        text = saved(replace(EXPERIMENT, phases=tuple(phases)), text)
