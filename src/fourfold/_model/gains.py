"""The gains table: cases in bands of score, riskiest first."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from fourfold._errors import InputError
from fourfold._inputs import checks
from fourfold._inputs.wording import Wording
from fourfold._model.rules import number_in, plain_signs
from fourfold._stats import bands
from fourfold._stats.arrays import divide, increments, lagged
from fourfold._stats.metrics import METRICS
from fourfold._stats.ranking import Ranking

MOST_BANDS = 1000


class Bands(NamedTuple):
    """A number of bands of equal share or of equal width, or else the edges between bands."""

    number: int = 0
    equal_width: bool = False
    edges: tuple[Any, ...] = ()
    as_percent: bool = False  # Whether the edges were written as percentages.


def parse_bands(given: Any) -> Bands:
    """Read ``10``, ``"width:10"``, ``[500, 600]`` or ``"edges:500,600"``."""
    if isinstance(given, Bands):
        return given
    equal_width, as_percent = False, isinstance(given, str) and "%" in plain_signs(given)
    if isinstance(given, str):
        kind, _, rest = plain_signs(given).rpartition(":")
        parts = [
            part.strip() if (value := number_in(part.strip())) is None else value
            for part in rest.split(",")
        ]
        if kind not in ("", "width", "edges") or (kind == "width" and len(parts) > 1):
            raise InputError("model.bands", given=given)
        given, equal_width = (
            parts if kind == "edges" or len(parts) > 1 else parts[0],
            kind == "width",
        )
    if isinstance(given, Iterable) and not isinstance(given, str):
        edges = tuple(given)
        checks.whole("bands", len(edges) + 1, 2, MOST_BANDS)
        return Bands(edges=edges, as_percent=as_percent)
    return Bands(checks.whole("bands", given, 1, MOST_BANDS), equal_width)


def check_edges(ranking: Ranking, wording: Wording, asked: Bands) -> None:
    """Refuse edges that are all on another scale than the whole table's scores."""
    if asked.edges and not wording.levels:
        lowest = min(wording.ranked(edge, ranking.pos.scores.dtype) for edge in asked.edges)
        wording.require_same_scale(lowest, asked.as_percent, float(ranking.extremes()[1]))


def gains_columns(ranking: Ranking, wording: Wording, asked: Bands) -> dict[str, list[Any]]:
    """Return the table's columns. With sampling weights, `cases` and `positives` are total weights."""
    dtype = ranking.pos.scores.dtype
    if asked.edges or asked.equal_width:
        given = asked.edges or bands.equal_widths([ranking.pos, ranking.neg], asked.number)
        edges = (
            given
            if wording.levels and not asked.edges
            else [wording.ranked(e, dtype) for e in given]
        )
        marks = ranking.mark(
            *sorted(set(edges), reverse=ranking.higher), -np.inf if ranking.higher else np.inf
        )
        marks = marks.take(increments(marks.pos_through + marks.neg_through).nonzero()[0])
    else:
        marks = ranking.marks(bands.equal_shares(ranking, asked.number))
    steps = ranking.steps(marks)
    last = [
        ranking.around(*reach)[0]
        for reach in zip(marks.pos_through, marks.neg_through, strict=True)
    ]
    first = [
        ranking.around(*reach)[1]
        for reach in zip(lagged(marks.pos_through), lagged(marks.neg_through), strict=True)
    ]
    lowest, highest = (last, first) if ranking.higher else (first, last)
    cases, total = steps.pos + increments(steps.fp), steps.positives + steps.negatives
    along = {
        name: METRICS[name](*steps.cells())
        for name in ("flagged", "sensitivity", "fpr", "ppv", "youden")
    }
    rate, prevalence = divide(steps.pos, cases), steps.positives / total
    kind = float if ranking.weighted else np.int64
    columns = {
        "cases": cases.astype(kind), "share": cases / total,
        "positives": steps.pos.astype(kind), "negatives": increments(steps.fp).astype(kind),
        "rate": rate, "lift": rate / prevalence,
        "flagged": along["flagged"], "sensitivity": along["sensitivity"], "fpr": along["fpr"],
        "cumulative_lift": along["ppv"] / prevalence, "ks": np.abs(along["youden"]),
    }  # fmt: skip
    write = wording.text if wording.censored else wording.shown
    return {
        "band": list(range(1, cases.size + 1)),
        "lowest": list(map(write, lowest)),
        "highest": list(map(write, highest)),
        **{name: values.tolist() for name, values in columns.items()},
    }
