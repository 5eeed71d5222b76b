"""A pass over a source that finds its codebook, and the dataset of a table that fits in memory."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from fourfold._dataset.codebook import Codebook
from fourfold._dataset.dataset import Dataset, RankedScore
from fourfold._dataset.parsing import ParsedBatch, digest
from fourfold._dataset.profile import NumberProfile, TableProfile
from fourfold._dataset.rows import CheckedRows
from fourfold._errors import InputError
from fourfold._inputs.vectors import Vector
from fourfold._io.reader import CellBatch, TableReader
from fourfold._io.styles import style_of
from fourfold._model.compare import compare_subjects
from fourfold._model.comparison import Comparisons
from fourfold._model.confusion import Confusion, of_calls
from fourfold._options import Options
from fourfold._progress import announce
from fourfold._stats.areas import CurveMetric
from fourfold._stats.arrays import Array, running, streamed
from fourfold._stats.paired import Subjects
from fourfold._stats.ranking import Ranking
from fourfold._stats.tally import tally_rows
from fourfold._text import Text

Styles = Mapping[str, str]


def settled_survey(
    survey_in: Callable[[Styles], Iterator[TableProfile]], options: Options
) -> TableProfile:
    """Add up a table's surveys, and start again whenever a column turns out to be in another style."""
    styles = dict.fromkeys(options.number_columns, options.decimal or "point")
    seen = {
        name: NumberProfile() for name in styles
    }  # In any pass, since a style hides some kinds.
    while True:
        total = TableProfile()
        for part in survey_in(styles):
            total.add(part)
            for name, column in part.numbers.items():
                seen[name].kinds |= column.kinds
            called_for = {name: style_of(column, options.decimal) for name, column in seen.items()}
            if called_for != styles:
                styles = called_for
                break
        else:
            return total


def announced(source: TableReader) -> Iterator[CellBatch]:
    """Read a source's batches, saying how far it has come."""
    for batch in source.batches():
        announce(Text("progress.reading", name=source.origin.name), batch.done)
        yield batch


def read(source: TableReader, options: Options) -> "InMemoryDataset":
    """Read a whole table into memory."""
    digests: list[ParsedBatch] = []

    def survey_in(styles: Styles) -> Iterator[TableProfile]:
        digests.clear()
        for found, survey in streamed(
            lambda batch: digest(batch, options, styles), announced(source)
        ):
            digests.append(found)
            yield survey

    survey = settled_survey(survey_in, options)
    codebook = Codebook(survey, options, source.origin)
    for name in survey.blanks:
        if (row := source.merged_row(name)) is not None:
            raise InputError("tables.merged", column=name, row=row)
    return InMemoryDataset(codebook, digests)


class InMemoryDataset(Dataset):
    """A table's rows, held in memory."""

    def __init__(self, codebook: Codebook, digests: list[ParsedBatch]) -> None:
        self.codebook, self.losses, parts = codebook, Counter(), []
        while digests:
            part, losses = codebook.apply(digests.pop(0))
            parts.append(part)
            self.losses.update(losses)
        self.whole = _joined(parts)

    @cached_property
    def slices(self) -> list[CheckedRows]:
        """Return all the rows, then each group's."""
        if self.whole.groups is None:
            return [self.whole]
        return [self.whole, *by_group(self.whole, len(self.codebook.groups))]

    def counted(self, score: str) -> list[RankedScore]:
        """Sort each slice's rows."""
        parts, higher = (
            (part.having([score]) for part in self.slices),
            score not in self.codebook.options.lower,
        )
        return [
            RankedScore(
                Ranking(*tally_rows(p.actual, p.scores[score].values, p.counts, p.weights), higher)
            )
            for p in parts
        ]

    def compared(self, scores: Sequence[str], metric: CurveMetric) -> list[Comparisons | None]:
        """Pair the scores row by row."""
        options, found = self.codebook.options, []
        higher = [score not in options.lower for score in scores]
        for part in (part.having(scores) for part in self.slices):
            subjects, columns = (
                Subjects(part.actual, part.counts, part.weights),
                {n: s.values for n, s in part.scores.items()},
            )
            both = part.actual.any() and not part.actual.all()
            found.append(
                compare_subjects(
                    subjects, columns, higher, metric, options.comparison_method, options.settings
                )
                if both
                else None
            )
        return found

    def predictions(self) -> list[Confusion]:
        """Count each slice's rows."""
        return [
            of_calls(p.actual, np.asarray(p.predicted), p.counts, p.weights) for p in self.slices
        ]


def by_group(part: CheckedRows, groups: int) -> Iterator[CheckedRows]:
    """Split rows by their group."""
    codes = np.asarray(part.groups) + 1  # A row that no score uses may have no group.
    order = codes.astype(np.uint16 if groups < 2**16 - 1 else np.int32).argsort(kind="stable")
    edges = running(np.bincount(codes, minlength=groups + 1))
    return (part.take(order[start:end]) for start, end in pairwise(edges[1:]))


def _joined(parts: Sequence[CheckedRows]) -> CheckedRows:
    if len(parts) == 1:
        return parts[0]

    def join(columns: Sequence[Array | None]) -> Any:
        return None if columns[0] is None else np.concatenate(columns)  # type: ignore[arg-type]

    def score(name: str) -> Vector:
        columns = [part.scores.pop(name) for part in parts]
        gaps = any(column.missing is not None for column in columns)
        missing = (
            [np.zeros(c.values.size, bool) if c.missing is None else c.missing for c in columns]
            if gaps
            else [None]
        )
        return Vector(join([column.values for column in columns]), join(missing))

    actual, predicted, _, *rest = zip(*parts, strict=True)
    return CheckedRows(
        join(actual),
        join(predicted),
        {name: score(name) for name in list(parts[0].scores)},
        *map(join, rest),
    )
