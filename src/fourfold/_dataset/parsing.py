"""One batch of cells as arrays, and the survey of what it held."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from fourfold._dataset.profile import FirstOccurrence, TableProfile, add_up
from fourfold._errors import InputError
from fourfold._inputs.keys import label_key, name_key
from fourfold._inputs.vectors import Vector, encode, vector
from fourfold._io.numbers import NumberReader
from fourfold._io.reader import CellBatch
from fourfold._options import Options
from fourfold._stats.arrays import Array

MOST_LABELS = 5_000
MOST_GROUPS = 100_000
TOTALS = ("total", "totals", "grandtotal", "sum", "合计", "总计", "小计", "合計", "總計")


class Coded(NamedTuple):
    """A column of words as codes into its distinct values, among which None is a blank."""

    codes: Array
    levels: list[Any]

    def where(self, chosen: Sequence[bool]) -> Array | None:
        """Mark the rows whose value is one of those chosen; None if none is."""
        return np.array(chosen).take(self.codes) if any(chosen) else None


class ParsedBatch(NamedTuple):
    """A batch's columns. Its labels have no class yet: that takes the whole table."""

    labels: dict[str, Coded]
    numbers: dict[str, Vector]
    groups: Coded | None
    totals: Array | None  # In a frequency table, those that only sum the others up.


def digest(
    batch: CellBatch, options: Options, styles: Mapping[str, str]
) -> tuple[ParsedBatch, TableProfile]:
    """Read a batch, with each number column in the style given."""
    cells = batch.cells
    rows: Array | range = range(batch.first_row, batch.first_row + cells.height)
    if batch.empty is not None and batch.empty.any():
        cells, rows = (
            cells.filter(~batch.empty),
            (~batch.empty).arg_true().to_numpy().astype(np.int64) + batch.first_row,
        )
    survey = TableProfile(rows=cells.height)
    for name in (*options.label_columns, *options.by):
        if isinstance(kind := cells[name].dtype, pl.Enum):
            survey.orders[name] = kind.categories.to_list()
    labels = {
        name: _coded(cells[name], MOST_LABELS, "tables.many_labels")
        for name in options.label_columns
    }
    # A frequency table may sum itself up under any of its headings.
    headings = (*options.scores[:1], *options.by) if options.events or options.counts else ()
    skip = totals = _total_rows(cells, headings)
    if options.label is not None:
        idle = labels[options.label].where(
            [not in_play(level, options) for level in labels[options.label].levels]
        )
        skip = idle if totals is None else totals if idle is None else idle | totals
    numbers = {}
    for name in options.number_columns:
        reader = NumberReader(rows, skip, options.na)
        numbers[name] = found = reader.read(
            cells[name], styles.get(name, options.decimal or "point"), options.orders.get(name)
        )
        if name in options.amount_columns:
            _note_amounts(reader, found, whole=name != options.weights)
        if name == options.total and options.events is not None:
            known = [
                ~column.missing
                for column in (found, numbers[options.events])
                if column.missing is not None
            ]
            reader.note(
                "exceeded",
                np.logical_and.reduce([found.values < numbers[options.events].values, *known]),
                found.values,
            )
            _note_sum(reader, found, numbers[options.events], numbers[options.scores[0]])
        survey.numbers[name] = reader.profile
    # A note under the table has a "label", but nothing beside it.
    judged = [numbers[name].missing for name in options.score_columns]
    alone = np.logical_and.reduce(judged) if judged and not any(m is None for m in judged) else None  # type: ignore[arg-type]
    if options.predicted is not None:
        alone = labels[options.predicted].where(
            [level is None for level in labels[options.predicted].levels]
        )
    elif alone is not None and skip is not None:
        alone = alone & ~skip
    for name, column in labels.items():
        add_up(survey.labels, _census(column, rows, alone if name == options.label else skip))
    columns = {name: _coded(cells[name], MOST_GROUPS, "tables.many_groups") for name in options.by}
    for name, column in (labels | columns).items():
        if (blank := column.where([level is None for level in column.levels])) is not None:
            survey.blanks[name] = FirstOccurrence(
                int(rows[int(blank.argmax())]), "", int(np.count_nonzero(blank))
            )
    groups = _crossed(list(columns.values())) if columns else None
    if groups is not None:
        unused = [marked for marked in (skip, alone) if marked is not None]
        stray = groups.where([None in group for group in groups.levels])
        notes = None if stray is None or not unused else stray & np.logical_or.reduce(unused)
        survey.groups = _census(
            groups, rows, notes if skip is None else skip if notes is None else skip | notes
        )
    survey.labels.pop(None, None)
    return ParsedBatch(labels, numbers, groups, totals), survey


def in_play(label: Any, options: Options) -> bool:
    """Say whether rows with this label can count, as far as one can tell without the other labels."""
    if label is None:
        return False
    if label_key(label) in options.named_labels:
        return True
    return not (options.positive and options.negative) and name_key(label).rstrip(":") not in TOTALS


def _coded(cells: pl.Series, limit: int, too_many: str) -> Coded:
    if cells.len() > limit and cells.head(20 * limit).n_unique() > limit:
        raise InputError(too_many, column=cells.name, limit=limit)
    found = vector(cells, cells.name)
    codes, levels = encode(found if found.missing is None else found.keep(~found.missing))
    if len(levels) > limit:
        raise InputError(too_many, column=cells.name, limit=limit)
    levels = [level if name_key(level) else None for level in levels]
    if found.missing is None:
        return Coded(codes, levels)
    every = np.full(cells.len(), len(levels), np.int32)
    every[~found.missing] = codes
    return Coded(every, [*levels, None])


def _crossed(columns: Sequence[Coded]) -> Coded:
    """Code each combination of the columns' values that occurs."""
    crossed = Coded(columns[0].codes, [(level,) for level in columns[0].levels])
    for column in columns[1:]:
        size = len(column.levels)
        codes, pairs = encode(Vector(crossed.codes.astype(np.int64) * size + column.codes))
        if len(pairs) > MOST_GROUPS:
            raise InputError("tables.many_combinations", limit=MOST_GROUPS)
        crossed = Coded(
            codes, [(*crossed.levels[pair // size], column.levels[pair % size]) for pair in pairs]
        )
    return crossed


def _census(
    column: Coded, rows: Array | range, ignored: Array | None
) -> dict[Any, FirstOccurrence]:
    """Count each value's rows, and find its first."""
    codes, size = column.codes, len(column.levels)
    if ignored is not None:
        codes = np.where(ignored, np.int32(size), codes)
    if size <= 4:
        found = [
            (int((same := codes == code).argmax()), np.count_nonzero(same)) for code in range(size)
        ]
    else:
        first = np.zeros(size + 1, np.intp)
        first[codes[::-1]] = np.arange(codes.size - 1, -1, -1)
        found = list(
            zip(
                first[:size].tolist(),
                np.bincount(codes, minlength=size)[:size].tolist(),
                strict=True,
            )
        )
    census: dict[Any, FirstOccurrence] = {}
    for level, (index, times) in zip(column.levels, found, strict=True):
        if times:
            add_up(census, {level: FirstOccurrence(int(rows[index]), "", int(times))})
    return census


def _total_rows(cells: pl.DataFrame, names: Sequence[str]) -> Array | None:
    texts = (
        cells[name].cast(pl.String)
        for name in names
        if cells[name].dtype in (pl.String, pl.Categorical)
    )
    marks = [
        text.str.to_lowercase()
        .str.replace_all(r"[\s:：]", "")
        .is_in(TOTALS)
        .fill_null(False)
        .to_numpy()
        for text in texts
    ]
    totals = np.logical_or.reduce(marks)
    return np.asarray(totals) if totals.any() else None


def _note_sum(reader: NumberReader, total: Vector, events: Vector, score: Vector) -> None:
    """Note a last row that adds up the three or more above it, although nothing read calls it a total."""
    gaps = [column.missing for column in (total, events, score) if column.missing is not None]
    used = np.flatnonzero(~np.logical_or.reduce(gaps)) if gaps else np.arange(total.values.size)
    if used.size > 3 and all(
        c.values[used[-1]] == c.values[used[:-1]].sum() > 0 for c in (total, events)
    ):
        reader.note("summed", np.arange(total.values.size) == used[-1], total.values)


def _note_amounts(reader: NumberReader, found: Vector, whole: bool) -> None:
    values, present = found.values, True if found.missing is None else ~found.missing
    reader.note("negative", (values < 0) & present, values)
    reader.note("vast", (values >= np.float64(2**53 if whole else 1e30)) & present, values)
    if whole and values.dtype.kind == "f":
        reader.note("broken", (values != np.floor(values)) & present, values)
