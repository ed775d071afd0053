"""Who takes part: the shipped populations, one to a file in resources/populations."""

import functools
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from eps_core.base.parameter import Centred, Distribution, LogNormal, PerPerson, Settings
from eps_core.base.problems import InputError, Problem, suggest
from eps_core.base.resources import resource
from eps_core.base.wording import listed
from eps_core.equivalence.design.experiment import Experiment
from eps_core.equivalence.models.table import (
    CHOICE,
    find_parameter,
    model_of,
    with_defaults,
    with_full_keys,
)
from eps_core.files.experiment.document import AnyExperiment, equivalence_only
from eps_core.files.experiment.examples import load_example, origin_of
from eps_core.files.experiment.model_settings import read_settings
from eps_core.files.fields import Fields, named

POPULATIONS = tuple(sorted(path.stem for path in resource("populations").glob("*.toml")))
DEFAULT = "adults"  # who takes part in a new experiment


@dataclass(frozen=True)
class Population:
    name: str
    title: str
    about: str
    settings: Settings  # by full key; the rest are at their defaults
    left_out_error: float  # of the yields, as a share
    left_out: Mapping[str, Settings]  # study → `settings`, with the values fitted without it


class Who(NamedTuple):
    """`adjusted` is a shipped population with some of its settings changed."""

    kind: Literal["paper", "population", "adjusted", "fitted"]
    population: Population | None = None
    people: int = 0  # how many were fitted

    @property
    def title(self) -> str:
        if self.population:
            return self.population.title + ", changed" * (self.kind == "adjusted")
        if self.kind == "fitted":
            return f"{self.people:,} fitted {'person' if self.people == 1 else 'people'}"
        return "The paper's settings"


@functools.cache
def population(name: str) -> Population:
    if (word := name.strip().lower()) not in POPULATIONS:
        raise InputError(f'There is no population "{name[:40]}". {suggest(word, POPULATIONS)}')
    path = resource("populations", f"{word}.toml")
    with named(path):
        top = Fields(tomllib.loads(path.read_text(encoding="utf-8")), None)
        settings = read_settings(top, {})
        left_out = {
            study: settings | read_settings(Fields({"model": table}, None), settings)
            for study, table in top.table("left_out").items()
        }
        error = top.number("left_out_error", 0.0)
        return Population(word, top.text("title"), top.text("about"), settings, error, left_out)


def with_population(experiment: AnyExperiment, name: str, group: int | None = None) -> Experiment:
    """`with_people`, for a shipped population."""
    refusal = "A population takes part in equivalence experiments, and this is a conditioning one."
    return with_people(equivalence_only(experiment, refusal), population(name).settings, group)


def with_people(experiment: Experiment, settings: Settings, group: int | None = None) -> Experiment:
    """These settings, by bare or full key, in place of all that their model had.

    For all groups, each loses its own settings of that model. A group that chooses another model
    keeps it, as a rival, unless that would leave no group to take part.
    """
    model = model_of(settings)
    keys = {CHOICE.key, *(row.full_key for row in model.parameters)}
    given = {key: value for key, value in with_full_keys(settings, model).items() if key in keys}

    def cleared(old: Settings) -> Settings:
        return {key: value for key, value in old.items() if key not in keys}

    groups = list(experiment.groups)
    if group is not None:
        wanted = with_defaults(given)
        shared = with_defaults({**experiment.model, CHOICE.key: model.key})
        shared[CHOICE.key] = experiment.model_of(None).key
        own = {key: value for key, value in wanted.items() if value != shared[key]}
        groups[group] = replace(groups[group], model={**cleared(groups[group].model), **own})
        return replace(experiment, groups=tuple(groups))
    reached = [at for at, g in enumerate(groups) if g.model.get(CHOICE.key, model.key) == model.key]
    for at in reached or range(len(groups)):
        groups[at] = replace(groups[at], model=cleared(groups[at].model))
    return replace(experiment, model={**cleared(experiment.model), **given}, groups=tuple(groups))


def notes_on_groups(before: AnyExperiment, after: Experiment) -> list[Problem]:
    """What `with_people`, for all groups, did to those that had settings of their own."""
    pairs = list(zip(equivalence_only(before).groups, after.groups, strict=True))
    lost = [old.name for old, new in pairs if {*old.model} - {*new.model, CHOICE.key}]
    rivals = [
        g.name
        for at, g in enumerate(after.groups)
        if after.model_of(at) is not after.model_of(None)
    ]
    said = {
        f"The population replaces the separate model settings of {listed(lost)}.": lost,
        f"The population does not reach groups that run another model: {listed(rivals)}.": rivals,
    }
    return [Problem("population", text, severity="note") for text, names in said.items() if names]


def notes_on_spreads(before: AnyExperiment, after: AnyExperiment) -> Iterator[Problem]:
    """Where one number has replaced people's differences, which a slider would have kept."""
    for key, old in before.model.items():
        if isinstance(old, Centred) and isinstance(new := after.model.get(key), int | float):
            row = find_parameter(key)
            text = f"Everyone now has the same {row.label}, in place of {row.show(old)}."
            if isinstance(old, LogNormal):
                kept = f"{row.show(new)}x/{row.show(old.spread)}"
                text += f" To move only the median, give it as {kept}."
            yield Problem("spread-lost", text, severity="warning")


def paper_of(experiment: Experiment) -> Experiment | None:
    """The example that it began as, unless a population takes part in that."""
    name = origin_of(experiment)
    return None if name is None else _paper_example(name)


@functools.cache
def _paper_example(name: str) -> Experiment | None:
    example = equivalence_only(load_example(name))
    kinds = {who_takes_part(example, at).kind for at in range(len(example.groups))}
    return example if kinds == {"paper"} else None


def with_paper_settings(experiment: Experiment, group: int | None = None) -> Experiment:
    """Those of the example that it began as, group by group, or else the defaults."""
    paper = paper_of(experiment) or Experiment()
    if group is not None:
        return with_people(experiment, paper.settings(_match(paper, experiment, group)), group)
    changed = with_people(experiment, paper.model)
    owned = {row.full_key for model in paper.models_in_use for row in model.parameters}
    others = {key: value for key, value in changed.model.items() if key not in owned}
    groups = list(changed.groups)
    for at, ours in enumerate(groups):
        if (theirs := _match(paper, experiment, at)) is not None and len(paper.groups) > 1:
            groups[at] = replace(ours, model=paper.groups[theirs].model)
    return replace(changed, model={**others, **paper.model}, groups=tuple(groups))


def has_paper_settings(experiment: Experiment, group: int) -> bool:
    paper = paper_of(experiment) or Experiment()
    return experiment.settings(group) == paper.settings(_match(paper, experiment, group))


def _match(paper: Experiment, experiment: Experiment, group: int) -> int | None:
    """The example's group of the same name, or else in the same place."""
    names, name = [theirs.name for theirs in paper.groups], experiment.groups[group].name
    if name in names:
        return names.index(name)
    return group if len(names) == len(experiment.groups) else None


def who_takes_part(experiment: Experiment, group: int | None = None) -> Who:
    """Told from the settings alone, since they are all that a file holds."""
    settings = experiment.settings(group)
    if fitted := [value for value in settings.values() if isinstance(value, PerPerson)]:
        return Who("fitted", people=len(fitted[0].values))
    for shipped in map(population, POPULATIONS):
        if settings == with_defaults(shipped.settings):
            return Who("population", shipped)
        if _resembles(settings, with_defaults(shipped.settings)):
            return Who("adjusted", shipped)
    return Who("paper")


def in_methods(experiment: Experiment) -> list[str]:
    """Sentences for a Methods section, on the shipped populations that take part."""
    names: dict[str, list[str]] = {}
    credits = {}
    for at, group in enumerate(experiment.groups):
        if (shipped := who_takes_part(experiment, at).population) is None:
            continue
        ours, theirs = experiment.settings(at), with_defaults(shipped.settings)
        rows = experiment.parameters(at)
        but = listed([row.label for row in rows if ours[row.key] != theirs[row.key]])
        who = f'the population "{shipped.title}"' + f", except for {but}" * bool(but)
        names.setdefault(who, []).append(group.name)
        credits[shipped.name] = (
            f'"{shipped.title}" was fitted to published yields. That population, like the '
            "mechanisms that it adds, is EPS Lab's own, not the EPS authors'."
        )
    said = []
    for who, groups in names.items():
        whose = "" if len(groups) == len(experiment.groups) else f" of {listed(groups)}"
        said.append(f"The parameters{whose} were those of {who}.")
    return [*said, *credits.values()]


def _resembles(settings: Settings, shipped: Settings) -> bool:
    """Whether it has most of the traits that moving a slider leaves alone.

    Those are the population's choices, the settings that vary, and the rare ones that it turns on.
    """
    if settings[CHOICE.key] != shipped[CHOICE.key]:
        return False
    traits = []
    for row in model_of(shipped).parameters:
        ours, theirs = settings[row.key], shipped[row.key]
        if theirs == row.default:
            continue
        if row.choices:
            traits.append(ours == theirs)
        elif row.rare:
            traits.append(ours != row.default)
        elif isinstance(theirs, Distribution):
            traits.append(type(ours) is type(theirs))
    return 2 * sum(traits) > len(traits)
