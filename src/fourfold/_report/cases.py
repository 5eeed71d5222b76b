"""Each row's scores, calls and outcome, as a frame and as a file."""

import io
from typing import TYPE_CHECKING, Any

import numpy as np

from fourfold._errors import InputError
from fourfold._findings.findings import Findings
from fourfold._inputs.vectors import Vector
from fourfold._model.results import called
from fourfold._render.as_csv import csv_of
from fourfold._stats.arrays import Array
from fourfold._stats.designs.tables import cell_of_each
from fourfold._text import printable

if TYPE_CHECKING:
    import polars as pl

    from fourfold._dataset.in_memory import InMemoryDataset

SUFFIXES = (".csv", ".xlsx", ".parquet")
_MOST_IN_A_SHEET = 1_048_575


def frame_of(findings: Findings, table: "InMemoryDataset") -> "pl.DataFrame":
    """Return a row for each row that was used."""
    import polars as pl

    roles, rows, columns = findings.request.roles, table.whole, dict[str, Any]()

    def add(name: str, values: Any, missing: Array | None = None) -> None:
        while name in columns:
            name += "_"
        series = pl.Series(values)
        columns[name] = (
            series
            if missing is None
            else pl.select(pl.when(~pl.Series(missing)).then(series)).to_series()
        )

    def words(names: Any, codes: Array) -> "pl.Series":
        return pl.Series(list(names), dtype=pl.String).gather(codes.astype(np.int64))

    add("row", table.row_numbers)
    for column in roles.by:
        add(
            column,
            words(
                [None, *(group[column] for group in table.codebook.groups.names)],
                np.asarray(rows.groups) + 1,
            ),
        )
    classes = table.codebook.labels.many or [
        " / ".join(map(str, side)) for side in table.codebook.labels.two[::-1]
    ]
    add("label" if roles.side_by_side else roles.label or "label", words(classes, rows.actual))
    for name, amounts in ((roles.counts or "cases", rows.counts), (roles.weights, rows.weights)):
        if amounts is not None:
            add(str(name), amounts)
    if table.codebook.labels.many:
        for column in roles.class_scores.values():
            add(column, rows.scores[column].values)
        if rows.predicted is not None:
            add(str(roles.predicted), words(classes, rows.predicted))
    for result in (r for r in (*findings.results, *findings.calls) if r.group is None):
        name = str(result.score)
        score = rows.scores[name] if name in rows.scores else Vector(np.asarray(rows.predicted))
        if result.wording.levels or result.wording.censored:
            distinct, places = np.unique(
                score.values if score.missing is None else np.where(score.missing, 1, score.values),
                return_inverse=True,
            )
            add(name, words(map(result.wording.text, distinct), places), score.missing)
        elif result.ranked is not None:
            add(
                name,
                score.values.astype(np.result_type(score.values, np.float32))
                if score.values.dtype.kind == "f"
                else score.values,
                score.missing,
            )
        is_called = called(score.values, result)
        add(f"{name}_call", is_called, score.missing)
        add(
            f"{name}_outcome",
            words(("TP", "FP", "FN", "TN"), cell_of_each(rows.actual, is_called)),
            score.missing,
        )
    return pl.DataFrame(columns).sort("row", maintain_order=True)


def saved(frame: "pl.DataFrame", suffix: str) -> bytes:
    """Return the rows as a file, in which text stays text."""
    if suffix == ".csv":
        return csv_of(frame.to_dict(as_series=False))
    file = io.BytesIO()
    if suffix == ".parquet":
        frame.write_parquet(file)
        return file.getvalue()
    if frame.height > _MOST_IN_A_SHEET:
        raise InputError("study.too_long", count=frame.height)
    import xlsxwriter

    from fourfold._render.sheets import write_plainly

    with xlsxwriter.Workbook(file, {"in_memory": True}) as workbook:
        sheet, plain = workbook.add_worksheet(), workbook.add_format()
        sheet.freeze_panes(1, 1)
        for down, row in enumerate((frame.columns, *frame.iter_rows())):
            for across, cell in enumerate(row):
                write_plainly(
                    sheet, down, across, printable(cell) if isinstance(cell, str) else cell, plain
                )
    return file.getvalue()
