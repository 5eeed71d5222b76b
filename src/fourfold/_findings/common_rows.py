"""A result worked out again on fewer rows, so that two models can be compared on those that both have."""

from dataclasses import replace
from typing import TYPE_CHECKING

from fourfold._model.class_results import ClassResults
from fourfold._model.curve import Curve
from fourfold._model.results import Result, called
from fourfold._stats.designs.subjects import rank_rows

if TYPE_CHECKING:
    from fourfold._dataset.in_memory import InMemoryDataset
    from fourfold._dataset.rows import CheckedRows


def judged_on(
    judged: Result | ClassResults, rows: "CheckedRows", table: "InMemoryDataset"
) -> Result | ClassResults | None:
    """Return a model's result on these rows, at the cut-off that it has; None if there are none."""
    if not rows.actual.size:
        return None
    if isinstance(judged, ClassResults):
        model = table.model_of(rows.predicted_by(judged.score))
        return None if model is None else replace(judged, model=model)
    values = rows.scores[str(judged.score)].values
    decision = replace(judged.decision, confusion=rows.table_of(called(values, judged)))
    if judged.ranked is None:
        return replace(judged, decision=decision)
    ranking = rank_rows(rows.actual, values, *rows.amounts, judged.direction == "higher")
    return replace(judged, decision=decision, ranked=Curve(ranking, judged.wording))
