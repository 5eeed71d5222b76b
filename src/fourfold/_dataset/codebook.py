"""What the whole table's survey settles, and the rows that count under it."""

from typing import Any

import numpy as np

from fourfold._dataset.labels import (
    NO_LABEL,
    OTHER_LABEL,
    TOTAL_ROW,
    classes_of,
    group_key,
    groups_of,
)
from fourfold._dataset.parsing import TOTALS, Coded, ParsedBatch
from fourfold._dataset.profile import TableProfile
from fourfold._dataset.rows import REASONS, CheckedRows, Losses, count_losses, unfolded
from fourfold._errors import InputError
from fourfold._inputs.classes import as_numbers, grades_of
from fourfold._inputs.keys import label_key, name_key
from fourfold._inputs.rows import relabel
from fourfold._inputs.vectors import Vector
from fourfold._io import styles
from fourfold._io.reader import Origin
from fourfold._options import Options
from fourfold._stats.arrays import Array
from fourfold._text import Text


class Codebook:
    """The classes, the groups and each score's wording. Making one refuses a table that is at fault."""

    def __init__(self, survey: TableProfile, options: Options, origin: Origin) -> None:
        self.options, self.origin, self.rows = options, origin, survey.rows
        if not survey.rows:
            raise InputError("tables.no_rows", name=origin.described())
        try:
            self._settle(survey)
        except InputError as error:
            if origin.encoding in (None, "utf-8") or options.encoding or str(error).isascii():
                raise
            raise InputError(
                "tables.perhaps_garbled",
                problem=error.text,
                name=origin.name,
                encoding=origin.encoding,
            ) from None

    def _settle(self, survey: TableProfile) -> None:
        options, origin = self.options, self.origin
        if options.choose_on is None and not any(c.has_text for c in survey.numbers.values()):
            options.refuse(["decimal"], Text("options.why_no_numbers"))
        self._check_blanks(survey)
        order = survey.orders.get(options.label or "", [])
        self.classes, self.class_names, self._class_of = classes_of(
            survey.labels, options, origin, order
        )
        #: Whether the classes are grades, so that some errors are larger than others.
        self.is_graded = (
            len(order) == len(self.class_names) or as_numbers(self.class_names) is not None
        )
        is_listed = bool(options.class_columns) and not self.is_graded
        self.grades = grades_of(self.class_names, len(order) == len(self.class_names) or is_listed)
        self.wordings = {
            n: styles.check(n, column, options.decimal, origin)
            for n, column in survey.numbers.items()
        }
        self.styles = {
            n: styles.style_of(column, options.decimal) for n, column in survey.numbers.items()
        }
        self.dtypes = {n: column.dtype or np.dtype(float) for n, column in survey.numbers.items()}
        self.censored = {
            n: sum(seen.times for seen in c.limits.values()) for n, c in survey.numbers.items()
        }
        self._check_amounts(survey)
        self.groups, self._group_of = groups_of(survey.groups, options.by, survey.orders)
        self.group_rows = [0] * len(self.groups)
        for group, seen in survey.groups.items():
            self.group_rows[self._group_of[group_key(group)]] += seen.times

    def _check_blanks(self, survey: TableProfile) -> None:
        options, blank = self.options, survey.blanks.get(self.options.label or "")
        if blank and 2 * blank.times > survey.rows and options.missing != "drop":
            raise InputError(
                "tables.mostly_blank", column=options.label, count=blank.times, rows=survey.rows
            )
        if options.missing == "refuse":
            gaps = {n: survey.blanks.get(n) for n in options.label_columns}
            gaps |= {name: column.kinds.get("missing") for name, column in survey.numbers.items()}
            for name, seen in gaps.items():
                if seen is not None:
                    raise InputError(
                        "tables.missing",
                        column=name,
                        count=seen.times,
                        where=self.origin.where(seen.row),
                    )

    def _check_amounts(self, survey: TableProfile) -> None:
        for name in self.options.amount_columns:
            column = survey.numbers[name]
            faults = {
                **column.kinds,
                **({"vast": min(column.limits.values())} if column.limits else {}),
            }
            for kind in ("negative", "vast", "broken", "exceeded", "summed"):
                if (seen := faults.get(kind)) is not None:
                    cell = Text(
                        "tables.cell",
                        value=seen.text.removesuffix(".0"),
                        where=self.origin.where(seen.row),
                    )
                    raise InputError(
                        f"tables.{kind}", column=name, cell=cell, events=self.options.events
                    )

    def _classify(self, column: Coded) -> Array:
        """Return the class of each of a column's labels, or a negative code for why it has none."""

        def code(level: Any) -> int:
            if level is None:
                return NO_LABEL
            return self._class_of.get(
                label_key(level),
                TOTAL_ROW if name_key(level).rstrip(":") in TOTALS else OTHER_LABEL,
            )

        return np.array([code(level) for level in column.levels], np.int32)

    def apply(self, digest: ParsedBatch) -> tuple[CheckedRows, Losses]:
        """Return a batch's rows that count, and what was left out."""
        options, unusable, classes = self.options, [], []
        for name, reason in zip(options.label_columns, REASONS, strict=False):
            column, table = digest.labels[name], self._classify(digest.labels[name])
            for code, why in (
                (NO_LABEL, reason),
                (OTHER_LABEL, "other_label"),
                (TOTAL_ROW, "total_row"),
            ):
                unusable.append((why, column.where((table == code).tolist())))
            classes.append(
                table.take(column.codes)
                if self.class_names
                else relabel(column.codes, (table == 1).view(np.uint8))
            )
        unusable.append(("total_row", digest.totals))
        unusable += [("no_amount", digest.numbers[name].missing) for name in options.amount_columns]
        unusable += [
            ("no_class_score", digest.numbers[name].missing)
            for name in options.class_columns.values()
        ]
        amounts = {
            name: _filled(digest.numbers[name], float if name == options.weights else np.int64)
            for name in options.amount_columns
        }
        weights = amounts.get(options.weights or "")
        unusable.append(("no_weight", None if weights is None else weights == 0))
        groups = None
        if digest.groups is not None:
            table = np.array(
                [self._group_of.get(group_key(group), -1) for group in digest.groups.levels],
                np.int32,
            )
            groups = table.take(digest.groups.codes)
        scores = {
            n: digest.numbers[n]._replace(
                values=digest.numbers[n].values.astype(self.dtypes[n], copy=False)
            )
            for n in options.score_columns
        }
        lost, losses = count_losses(unusable, scores, groups)
        part = CheckedRows(
            classes[0] if classes else np.empty(0, bool), classes[1] if len(classes) > 1 else None,
            scores, amounts.get(options.counts or ""), weights, groups,
        )  # fmt: skip
        if options.events is not None and options.total is not None:
            return unfolded(part, amounts[options.events], amounts[options.total], lost), losses
        if part.counts is not None and not part.counts.all():
            lost = part.counts == 0 if lost is None else lost | (part.counts == 0)
        return part if lost is None else part.take(np.flatnonzero(~lost)), losses


def _filled(column: Vector, kind: type) -> Array:
    values = column.values if column.missing is None else np.where(column.missing, 0, column.values)
    return values.astype(kind, copy=False)
