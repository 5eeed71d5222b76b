"""The dataset of a table that fits in memory."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from fourfold._dataset.codebook import Codebook
from fourfold._dataset.dataset import Dataset, RankedScore
from fourfold._dataset.parsing import ParsedBatch, Reading, parse_batch, settle
from fourfold._dataset.profile import TableProfile
from fourfold._dataset.roles import ColumnRoles, Score
from fourfold._dataset.rows import CheckedRows, Losses, by_group
from fourfold._dataset.subjects import subject_codes
from fourfold._dataset.variables import Variable, variable_of
from fourfold._errors import InputError
from fourfold._inputs import classes
from fourfold._inputs.vectors import Vector
from fourfold._inputs.wording import PLAIN
from fourfold._io.reader import CellBatch, Origin, TableReader
from fourfold._model.compare import compare_subjects
from fourfold._model.comparison import Comparisons
from fourfold._model.confusion import Confusion, of_calls
from fourfold._model.estimate import Settings
from fourfold._model.multiclass import Multiclass
from fourfold._model.within import ClusterAucs
from fourfold._progress import announce
from fourfold._stats.areas import CurveMetric
from fourfold._stats.arrays import Array, streamed
from fourfold._stats.designs.subjects import rank_rows, subjects_of
from fourfold._text import Text


def announced(reader: TableReader, doing: str) -> Iterator[CellBatch]:
    """Read a table's batches, saying how far that has come. `doing` is the key of the words."""
    for batch in reader.batches():
        announce(Text(doing, name=reader.origin.name), batch.done)
        yield batch


class InMemoryDataset(Dataset):
    """A table's rows, read once and kept."""

    has_rows = True

    def __init__(self, reader: TableReader, roles: ColumnRoles) -> None:
        parsed: list[ParsedBatch] = []

        def profiles_in(reading: Reading) -> Iterator[TableProfile]:
            parsed.clear()
            batches = announced(reader, "progress.reading")
            for batch, profile in streamed(
                lambda cells: parse_batch(cells, roles, reading), batches
            ):
                parsed.append(batch)
                yield profile

        self.codebook = Codebook(*settle(profiles_in, roles, reader.origin), roles, reader.origin)
        self.losses, parts = Losses(), []
        clusters = _clusters(parsed, roles, reader.origin)
        self._numbers, start = [batch.rows for batch in parsed], 0
        raw = {name: [batch.variables[name] for batch in parsed] for name in roles.variables}
        while parsed:
            end = start + len(parsed[0].rows)
            places, start = np.arange(start, end, dtype=np.int32), end
            rows, losses = self.codebook.apply(parsed.pop(0), clusters.pop(0), places)
            parts.append(rows)
            self.losses.add(losses)
        self.whole = _joined(parts)
        #: The further columns, in the rows of `whole`.
        self.variables: dict[str, Variable] = {}
        for name, batches in raw.items():
            used = np.asarray(self.whole.place)
            self.variables[name] = variable_of(
                name, batches, used, self.row_numbers, roles, reader.origin
            )

    @cached_property
    def row_numbers(self) -> Array:
        """Return the number of each row of `whole`, as its user would count it."""
        parts = [np.arange(x.start, x.stop) if isinstance(x, range) else x for x in self._numbers]
        return np.concatenate(parts).take(np.asarray(self.whole.place))

    def in_memory(self) -> "InMemoryDataset":
        """Return this dataset."""
        return self

    def add_score(self, name: str, values: Array, missing: Array | None) -> None:
        """Take in a score or a call that was worked out from the rows of `whole`."""
        missing = missing if missing is not None and missing.any() else None
        self.whole.scores[name] = Vector(values, missing)
        self.codebook.wordings[name], self.codebook.dtypes[name] = PLAIN, values.dtype
        self.codebook.missing_words[name] = {}
        if missing is not None:
            self.losses.record(
                "no_score", name, missing, self.whole.groups, self.whole.actual.view(np.uint8)
            )
        vars(self).pop("rows", None)

    @cached_property
    def rows(self) -> list[CheckedRows]:
        """Return each slice's rows."""
        if self.whole.groups is None:
            return [self.whole]
        return [
            self.whole,
            *by_group(self.whole._replace(place=None), len(self.codebook.groups.names)),
        ]

    def ranked(self, score: Score) -> list[RankedScore]:
        """Sort each slice's rows."""
        found = []
        for rows in (rows.having([score.name]) for rows in self.rows):
            values = rows.scores[score.name].values
            ranking = rank_rows(
                rows.actual, values, rows.counts, rows.weights, rows.cluster, score.higher
            )
            found.append(RankedScore(ranking))
        return found

    def compared(
        self, scores: Sequence[Score], metric: CurveMetric, method: str | None, settings: Settings
    ) -> list[Comparisons | None]:
        """Pair the scores row by row."""
        higher, found = [score.higher for score in scores], list[Comparisons | None]()
        for rows in (rows.having(score.name for score in scores) for rows in self.rows):
            if rows.actual.all() or not rows.actual.any():
                found.append(None)
                continue
            subjects = subjects_of(rows.actual, rows.counts, rows.weights, rows.cluster)
            columns = {name: column.values for name, column in rows.scores.items()}
            found.append(compare_subjects(subjects, columns, higher, metric, method, settings))
        return found

    def within_clusters(self, scores: Sequence[Score]) -> list[list[ClusterAucs]]:
        """Rank each score within the clusters."""
        found = []
        for rows in (rows.having(score.name for score in scores) for rows in self.rows):
            cluster, weight = np.asarray(rows.cluster), rows.total_weights()
            found.append(
                [
                    ClusterAucs.of(
                        rows.actual, rows.scores[x.name].values, cluster, weight, x.higher
                    )
                    for x in scores
                ]
            )
        return found

    def count_clusters(self) -> tuple[int, int]:
        """Count the subjects in all, and in each class."""
        cluster, actual = np.asarray(self.whole.cluster), self.whole.actual
        counts = [
            np.count_nonzero(np.bincount(cluster[actual == x]))
            for x in np.bincount(actual).nonzero()[0]
        ]
        return int(np.count_nonzero(np.bincount(cluster))), int(min(counts))

    def calls(self) -> list[Confusion]:
        """Count each slice's rows."""
        return [
            of_calls(r.actual, np.asarray(r.predicted), r.counts, r.weights, cluster=r.cluster)
            for r in self.rows
        ]

    def classes(self) -> list[Multiclass | None]:
        """Count each slice's rows, after checking that the whole table's can be judged."""
        self._check_classes()
        labels, found = self.codebook.labels, list[Multiclass | None]()
        wordings = [self.codebook.wordings.get(name or "", PLAIN) for name in labels.score_columns]
        for part, rows in zip(self.slices, self.rows, strict=True):
            scores = [
                None if name is None else rows.scores[name].values for name in labels.score_columns
            ]
            coded = classes.ClassRows(
                labels.many, rows.actual, rows.predicted, scores if rows.scores else None,
                rows.counts, rows.weights, self.dropped(None, part), labels.grades, rows.cluster,
            )  # fmt: skip
            found.append(Multiclass(coded, wordings=wordings) if rows.actual.size else None)
        return found

    def _check_classes(self) -> None:
        roles, labels, rows = self.codebook.roles, self.codebook.labels, self.whole
        classes.check_number(labels.many, " / ".join(roles.label_columns))
        if not rows.actual.size:
            columns = [*roles.label_columns[1:], *roles.ranked_columns]
            raise InputError(
                "tables.nothing_scored", name=self.codebook.origin.described(), columns=columns
            )
        actual = np.bincount(rows.actual).nonzero()[0]
        if roles.class_scores:
            if lacking := [labels.many[i] for i in actual if labels.score_columns[i] is None]:
                raise InputError(
                    "classes.no_class_score", labels=lacking, example=f"{lacking[0]}=…"
                )
        elif rows.predicted is not None:
            called = np.bincount(rows.predicted).nonzero()[0]
            classes.check_shared([labels.many[i] for i in actual], [labels.many[i] for i in called])


def _clusters(
    parsed: Sequence[ParsedBatch], roles: ColumnRoles, origin: Origin
) -> list[Array | None]:
    """Return the codes of each batch's subjects, which take the whole table to number."""
    batches = [batch.subjects for batch in parsed if batch.subjects is not None]
    if not batches:
        return [None for _ in parsed]
    return list(
        np.split(subject_codes(batches, roles, origin), np.cumsum(list(map(len, batches)))[:-1])
    )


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
