"""All that a report needs of a table's rows, whether or not they are in memory."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fourfold._dataset.codebook import Codebook
from fourfold._dataset.rows import REASONS, Losses
from fourfold._model.comparison import Comparisons
from fourfold._model.confusion import Confusion
from fourfold._model.curve import Coarse
from fourfold._stats.areas import CurveMetric
from fourfold._stats.ranking import Ranking


class RankedScore(NamedTuple):
    """One score's cases in one slice. A class, or both, may be empty."""

    ranking: Ranking
    coarse: Coarse | None = None


class Dataset(ABC):
    """Answers come as one for each slice of the table: the whole of it, then each group."""

    codebook: Codebook
    losses: Losses

    @abstractmethod
    def counted(self, score: str) -> list[RankedScore]:
        """Rank one score."""

    @abstractmethod
    def compared(self, scores: Sequence[str], metric: CurveMetric) -> list[Comparisons | None]:
        """Compare scores on the rows that have them all; None where those lack a class."""

    @abstractmethod
    def predictions(self) -> list[Confusion]:
        """Count predicted against actual labels, for two classes."""

    def exact_at(
        self, score: str, threshold: float, counted: Mapping[int, RankedScore]
    ) -> list[Ranking]:
        """Return, for these slices of `counted(score)`, rankings whose counts at a threshold are exact."""
        return [one.ranking for one in counted.values()]

    def dropped(self, score: str | None, group: int | None) -> int:
        """Return how many of a slice's rows are left out for this score."""
        return (
            sum(self.losses[reason, None, group] for reason in REASONS)
            + self.losses["no_score", score, group]
        )
