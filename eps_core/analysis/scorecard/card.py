"""The scorecard as data: what each model predicted, and the tables made of that."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from eps_core.analysis.scorecard.effects import Effect
from eps_core.human.studies import PublishedGroup, published_groups

MEAN = "The overall mean"
LIMITS = (
    "The counts were read from abstracts, and each procedure is assumed to be a standard design.",
    "Nearly all groups come from two collaborating labs, and most learned three five-member "
    "classes in a linear series. Some may have been reused between papers.",
    "The rules of Typical adults were chosen on these same groups, so its error on other studies "
    "may be larger.",
    "The groups are small, and equal designs gave very different yields. Even a perfect model "
    "would miss by about 10 points.",
    "No group had simple-to-complex training, and none is of children or of people with a "
    "disability.",
    "Not modelled: longer delays and earlier experience of forming classes, which both help "
    "people.",
)


class Entry(NamedTuple):
    """One model's yields, in the order of `published_groups`.

    `left_out` is from the settings that were fitted without the group's study. A model that was
    fitted to none of the studies has nothing to leave out, so there it equals `predicted`.
    """

    model: str
    predicted: tuple[float, ...]
    left_out: tuple[float, ...]
    fitted: bool  # to these groups, so that `predicted` is a fit and no prediction
    effects: tuple[Effect, ...] = ()

    def yields(self, in_sample: bool = False) -> tuple[float, ...]:
        return self.predicted if in_sample else self.left_out

    def error(self, in_sample: bool = False) -> float:
        """The mean of |predicted − observed|, weighted by n, in points."""
        pairs = list(zip(published_groups(), self.yields(in_sample), strict=True))
        missed = sum(abs(share * group.n - group.formed) for group, share in pairs)
        return 100 * missed / sum(group.n for group, _ in pairs)


def overall_mean() -> Entry:
    """The yield of all the people together, guessed for every design."""

    def pooled(groups: Sequence[PublishedGroup]) -> float:
        return sum(group.formed for group in groups) / sum(group.n for group in groups)

    groups = published_groups()
    others = (pooled([other for other in groups if other.study != one.study]) for one in groups)
    return Entry(MEAN, (pooled(groups),) * len(groups), tuple(others), fitted=True)


@dataclass(frozen=True)
class Scorecard:
    entries: tuple[Entry, ...]  # the calibrated population first

    def entry(self, model: str) -> Entry:
        return next(entry for entry in self.entries if entry.model == model)

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"yields": self.yields(), "errors": self.errors(), "effects": self.effects()}

    def yields(self) -> pd.DataFrame:
        rows = [
            (entry.model, group.study, group.name, group.formed, group.n, *both, group.citation)
            for entry in self.entries
            for group, *both in zip(
                published_groups(), entry.predicted, entry.left_out, strict=True
            )
        ]
        columns = ["model", "study", "group", "formed", "n", "predicted", "left_out", "citation"]
        return pd.DataFrame(rows, columns=columns)

    def errors(self) -> pd.DataFrame:
        """In points, the best first. Only what was fitted to the studies has an error in sample."""
        rows = [(e.model, e.error(), e.error(True) if e.fitted else None) for e in self.entries]
        table = pd.DataFrame(rows, columns=["model", "left_out_error", "in_sample_error"])
        return table.sort_values("left_out_error", kind="stable", ignore_index=True)

    def effects(self) -> pd.DataFrame:
        """A `tuned` effect guided the model's rules or numbers, so it is no prediction."""
        rows = [
            (entry.model, e.key, e.statement, e.source, e.found, int(e.met), int(e.tuned))
            for entry in self.entries
            for e in entry.effects
        ]
        columns = ["model", "effect", "statement", "source", "found", "met", "tuned"]
        return pd.DataFrame(rows, columns=columns)
