"""All that a report needs of a table's rows, whether or not they are in memory."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from fourfold._dataset.codebook import Codebook
from fourfold._dataset.roles import Score
from fourfold._dataset.rows import REASONS, Losses
from fourfold._model.comparison import Comparisons
from fourfold._model.confusion import Confusion
from fourfold._model.curve import Coarse
from fourfold._model.estimate import Settings
from fourfold._model.multiclass import Multiclass
from fourfold._model.results import Group
from fourfold._stats.areas import CurveMetric
from fourfold._stats.ranking import Ranking

if TYPE_CHECKING:
    from fourfold._dataset.in_memory import InMemoryDataset


class Slice(NamedTuple):
    """Some of a table's rows: all of them, or one group's."""

    #: Its place among a dataset's slices. The whole table is 0.
    place: int = 0
    group: Group | None = None


class RankedScore(NamedTuple):
    """One score's cases in one slice. A class, or both, may be empty."""

    ranking: Ranking
    coarse: Coarse | None = None


class Dataset(ABC):
    """Answers come as one for each slice of the table."""

    codebook: Codebook
    losses: Losses
    #: Whether `in_memory` can be asked for.
    has_rows = False

    @property
    def slices(self) -> list[Slice]:
        """Return the whole table, and then each group."""
        return [
            Slice(place, group) for place, group in enumerate([None, *self.codebook.groups.names])
        ]

    @abstractmethod
    def ranked(self, score: Score) -> list[RankedScore]:
        """Rank one score."""

    @abstractmethod
    def compared(
        self, scores: Sequence[Score], metric: CurveMetric, method: str | None, settings: Settings
    ) -> list[Comparisons | None]:
        """Compare scores on the rows that have them all; None where those lack a class."""

    @abstractmethod
    def calls(self) -> list[Confusion]:
        """Count predicted against actual labels, for two classes."""

    @abstractmethod
    def classes(self) -> list[Multiclass | None]:
        """Judge the predictions or scores of many classes; None for a slice with no usable row."""

    def in_memory(self) -> "InMemoryDataset":
        """Return the rows themselves. Whatever needs them was refused before a table was counted in passes."""
        raise NotImplementedError

    def exact_at(
        self, score: Score, threshold: float, ranked: Mapping[int, RankedScore]
    ) -> list[Ranking]:
        """Return, for these slices of `ranked(score)`, rankings whose counts at a threshold are exact."""
        return [one.ranking for one in ranked.values()]

    def dropped(self, score: str | None, part: Slice) -> int:
        """Return how many of a slice's rows are left out for this score."""
        group = part.place - 1 if part.place else None
        common = sum(self.losses.count(reason, None, group) for reason in REASONS)
        return common + self.losses.count("no_score", score, group)
