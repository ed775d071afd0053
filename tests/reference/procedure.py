"""The experimenter's side, written plainly: blocks, feedback, corrections, criteria, retraining.

Chance comes from a `dice` object: either real dice, or a recorded participant to be checked.
"""

import itertools
import random
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction

import networkx as nx

from tests.reference.chains import ChainingAgent
from tests.reference.enhanced import EnhancedAgent
from tests.reference.eps import Agent


@dataclass
class Outcome:
    agent: Agent
    mastered: bool = True
    training_trials: int = 0
    passed: dict = field(default_factory=dict)  # test phase → whether its last try passed
    scores: dict = field(default_factory=dict)  # (test phase, relation) → right or wrong, by trial
    steps: dict = field(default_factory=dict)  # the same → expected steps, by trial
    formed: bool | None = None


class Dice:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def block(self, phase, classes, comparisons):
        """Trials as (sample, comparisons, answer, feedback)."""
        pairs = []
        for trial, count in phase.trials.items():
            options = named_pairs(trial, classes)
            each, spare = divmod(count, len(options))
            pairs += options * each + self.random.sample(options, spare)
        self.random.shuffle(pairs)
        for sample, answer in pairs:
            foils = self.random.sample(foil_pool(phase, sample, answer, classes), comparisons - 1)
            feedback = phase.type == "train" and self.random.random() < phase.feedback
            yield sample, sorted([answer, *foils]), answer, feedback

    def choose(self, place, chances, steps):
        return self.random.choices(list(chances), list(chances.values()))[0]


def named_pairs(trial, classes):
    a, b = trial.sample_set, trial.comparison_set
    if trial.sample_class:
        return [(f"{a}{trial.sample_class}", f"{b}{trial.answer_class}")]
    return [(f"{a}{n}", f"{b}{n}") for n in range(1, classes + 1)]


def foil_pool(phase, sample, answer, classes):
    chosen = {str(trial): numbers for trial, numbers in phase.foils.items()}
    numbers = chosen.get(sample + answer, chosen.get(sample[0] + answer[0], range(1, classes + 1)))
    return sorted({f"{answer[0]}{n}" for n in numbers} - {answer})


def kinship(relation, earlier_phases):
    """A relation's type and nodal distance."""
    a, b = relation
    trained = nx.DiGraph()
    trained.add_nodes_from(relation)
    for phase in earlier_phases:
        if phase.type == "pretrained" or (phase.type == "train" and phase.feedback > 0):
            trained.add_edges_from(tuple(trial.relation) for trial in phase.trials)
    if trained.has_edge(a, b):
        return "baseline", 0
    if trained.has_edge(b, a):
        return "symmetry", 0
    for kind, graph in (("transitivity", trained), ("equivalence", trained.to_undirected())):
        if nx.has_path(graph, a, b):
            return kind, nx.shortest_path_length(graph, a, b) - 1
    return "unrelated", None


def reaches(results, share):
    return Fraction(sum(results), len(results)) >= Fraction(str(share))


def run_participant(experiment, settings, dice, number=float):
    if settings["name"] == "enhanced-eps":
        agent = EnhancedAgent(settings, number)
    else:
        agent = ChainingAgent(settings, number, experiment.meaningful_of(0))
    outcome, phases = Outcome(agent), experiment.phases
    classes, cycles, at = experiment.stimuli.classes, Counter(), 0
    while at < len(phases) and outcome.mastered:
        phase = phases[at]
        cycles[at] += 1
        if phase.type == "delay":
            outcome.agent.wait(phase.length)
        elif phase.type == "pretrained":
            for trial in phase.trials:
                members = [f"{trial.comparison_set}{n}" for n in range(1, classes + 1)]
                for sample, answer in named_pairs(trial, classes):
                    outcome.agent.pretrain(sample, answer, members, phase.strength)
        elif phase.type == "train":
            outcome.mastered = _train(experiment, at, cycles[at], outcome, dice)
        elif not _test(experiment, at, cycles[at], outcome, dice):
            if phase.on_fail == "stop":
                break
            if phase.on_fail == "go-back" and cycles[at] < phase.max_cycles:
                at = max(i for i in range(at + 1) if phases[i].name == phase.back_to)
                continue
        at += 1
    judged = [i for i, p in enumerate(phases) if p.type == "test" and p.criterion is not None]
    if judged:
        outcome.formed = outcome.mastered and all(outcome.passed.get(i) for i in judged)
    return outcome


def _block(experiment, at, cycle, block, agent, dice):
    """Give a block, yielding each trial's relation and whether its first try was right."""
    phase, stimuli = experiment.phases[at], experiment.stimuli
    trials = dice.block(phase, stimuli.classes, phase.comparisons or stimuli.comparisons)
    for number, (sample, comparisons, answer, feedback) in enumerate(trials, 1):
        place = (at + 1, cycle, block, number)
        if not feedback:
            chances = agent.without_feedback(sample, comparisons, phase.type == "test")
            steps = agent.steps if phase.type == "test" else None
            choices = [dice.choose((*place, 1), chances, steps)]
            agent.chose(sample, choices[0])
        else:
            choices = []
            while answer not in choices and len(choices) <= phase.correction:
                chances = agent.before_feedback(sample, comparisons)
                choices.append(dice.choose((*place, len(choices) + 1), chances, None))
                agent.feedback(sample, comparisons, answer, choices[-1])
        yield (sample[0], answer[0]), choices[0] == answer


def _train(experiment, at, cycle, outcome, dice):
    phase, streak = experiment.phases[at], 0
    for block in range(1, 1 + (phase.blocks if phase.rule == "blocks" else phase.max_blocks)):
        results = []
        for _, right in _block(experiment, at, cycle, block, outcome.agent, dice):
            results.append(right)
            outcome.training_trials += 1
            streak = streak + 1 if right else 0
            if phase.rule == "consecutive" and streak == phase.consecutive:
                return True
        if phase.rule == "mastery" and reaches(results, phase.mastery):
            return True
        if phase.rule == "at_least" and sum(results) >= phase.at_least:
            return True
    return phase.rule == "blocks"


def _test(experiment, at, cycle, outcome, dice):
    phase, pools = experiment.phases[at], {}
    for trial in phase.trials:
        outcome.scores[at, trial.relation], outcome.steps[at, trial.relation] = [], []
    for block in range(1, phase.blocks + 1):
        for relation, right in _block(experiment, at, cycle, block, outcome.agent, dice):
            outcome.scores[at, relation].append(right)
            if outcome.agent.steps is not None:
                outcome.steps[at, relation].append(outcome.agent.steps)
            kind = kinship(relation, experiment.phases[:at])[0] if phase.each_type else "all"
            pools.setdefault(kind, []).append(right)
    outcome.passed[at] = all(reaches(results, phase.criterion or 0) for results in pools.values())
    return outcome.passed[at]


def final_probability(experiment, agent, at, relation):
    """The mean chance of a right answer over a relation's tested pairs and all their foil sets."""
    phase, stimuli = experiment.phases[at], experiment.stimuli
    trials = [trial for trial in phase.trials if trial.relation == relation]
    means = []
    for sample, answer in {p for trial in trials for p in named_pairs(trial, stimuli.classes)}:
        pool = foil_pool(phase, sample, answer, stimuli.classes)
        foil_sets = itertools.combinations(pool, (phase.comparisons or stimuli.comparisons) - 1)
        chances = [agent.ask(sample, [answer, *foils])[answer] for foils in foil_sets]
        means.append(sum(chances) / len(chances))
    return sum(means) / len(means)
