"""One row of a report's table of figures."""

import math
from typing import Any, NamedTuple

from fourfold._model.estimate import Estimate
from fourfold._model.results import Group
from fourfold._text import Text

#: The figures that rows have before their labels are known.
WITHOUT_LABELS = ("psi", "flagged", "approval", "threshold", "coefficient")


class Figure(NamedTuple):
    """A number that a report gives, and what it is a number of. What does not apply is None."""

    metric: str
    value: float | None
    low: float | None = None
    high: float | None = None
    statistic: float | None = None
    p: float | None = None
    method: str | None = None

    score: str | None = None
    #: In a difference, the other score, or else the other group or sample.
    versus: str | None = None
    other_group: Group | None = None
    other_sample: str | None = None
    sample: str | None = None
    group: Group | None = None
    #: A part of the whole, such as a class or a band.
    term: str | None = None
    corrected: bool = False

    #: What a gate holds against its bound, where the figure itself could let a bad model pass.
    stricter: Estimate | None = None
    #: Words for a gate's message on how the figure was made, or why it is undefined.
    remark: Text | str = ""
    #: Whether a gate passes it over unless its `term` is named.
    only_by_name: bool = False

    @property
    def is_part(self) -> bool:
        """Say whether it is of a part, such as a band, rather than of all the cases."""
        return self.term not in (None, "fold_mean")

    def failing(self, remark: Text) -> "Figure":
        """Return the same figure, made to fail any gate for this reason."""
        undefined = Estimate(value=math.nan, level=math.nan, method="none")
        return self._replace(stricter=undefined, remark=remark)


def figure_of(metric: str, estimate: Estimate, **about: Any) -> Figure:
    """Return an estimate as a figure."""
    found = Figure(
        metric, estimate.value, estimate.low, estimate.high, p=estimate.p, method=estimate.method
    )
    return found._replace(**about)
