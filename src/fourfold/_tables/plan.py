"""What the whole table's survey settles, and the rows that count under it."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from fourfold._errors import InputError
from fourfold._inputs import labels
from fourfold._inputs.keys import label_key, name_key
from fourfold._inputs.labels import Classes
from fourfold._inputs.rows import relabel
from fourfold._inputs.vectors import Vector
from fourfold._options import Options
from fourfold._stats.arrays import Array
from fourfold._tables import styles
from fourfold._tables.digest import MOST_GROUPS, MOST_LABELS, TOTALS, Coded, Digest, in_play
from fourfold._tables.source import Origin
from fourfold._tables.survey import Seen, Survey
from fourfold._text import Text

# Why a row is left out for every score. The first four are missing values, which fail a gate.
REASONS = (
    "no_label",
    "no_prediction",
    "no_amount",
    "no_class_score",
    "other_label",
    "total_row",
    "no_weight",
)
MISSING_REASONS = REASONS[:4]
_NO_CLASS = (
    "na",
    "n/a",
    "#n/a",
    "<na>",
    "nan",
    "null",
    "未测",
)  # Beside two labels, hardly a third.
_NO_LABEL, _OTHER_LABEL, _TOTAL_ROW = -1, -2, -3


class Part(NamedTuple):
    """Rows that count. A score may still be missing from some."""

    actual: Array  # True for a positive; with more than two classes, the class's index.
    predicted: Array | None
    scores: dict[str, Vector]
    counts: Array | None
    weights: Array | None
    groups: Array | None

    def take(self, rows: Array) -> "Part":
        """Return the rows at these indexes."""

        def pick(column: Array | None) -> Any:
            return None if column is None else column.take(rows)

        scores = {
            name: Vector(pick(score.values), pick(score.missing))
            for name, score in self.scores.items()
        }
        return Part(pick(self.actual), pick(self.predicted), scores, *map(pick, self[3:]))

    def total_weights(self) -> Array | None:
        """Return what each row weighs with all its cases; None where that is 1 throughout."""
        if self.counts is None or self.weights is None:
            return self.weights if self.counts is None else self.counts
        return np.asarray(self.counts * self.weights)

    def as_scored(self, predicted: str | None) -> "Part":
        """Return the rows with two-class predictions, if any, as a score of 0 or 1 by that name."""
        if predicted is None or self.predicted is None:
            return self
        return self._replace(scores={predicted: Vector(self.predicted.view(np.uint8))})

    def having(self, names: Iterable[str]) -> "Part":
        """Return the rows that have all of these scores, and only those scores."""
        part = self._replace(scores={name: self.scores[name] for name in names})
        missing = [score.missing for score in part.scores.values() if score.missing is not None]
        return part.take(np.flatnonzero(~np.logical_or.reduce(missing))) if missing else part


# Rows left out, by reason or by the score that they lack, and by group (None for the whole table).
Losses = Counter[tuple[str, str | None, int | None]]


class Plan:
    """The classes, the groups and each score's wording. Making one refuses a table that is at fault."""

    def __init__(self, survey: Survey, options: Options, origin: Origin) -> None:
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

    def _settle(self, survey: Survey) -> None:
        options, origin = self.options, self.origin
        self._check_blanks(survey)
        self.classes, self.class_names, self._class_of = self._classes(survey.labels)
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
        self.groups, self._group_of = self._groups(survey.groups)
        self.group_rows = [0] * len(self.groups)
        for group, seen in survey.groups.items():
            self.group_rows[self._group_of[_group_key(group)]] += seen.times

    def _check_blanks(self, survey: Survey) -> None:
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

    def _classes(
        self, census: Mapping[Any, Seen]
    ) -> tuple[Classes, tuple[Any, ...], dict[Hashable, int]]:
        """Return the two classes or, with more, their names; and the class of each label's key."""
        options, name = self.options, self.options.label
        if name is None:
            return Classes((options.events,), (Text("tables.the_rest"),)), (), {}
        if len(census) > MOST_LABELS:
            raise InputError("tables.many_labels", column=name, limit=MOST_LABELS)
        both = options.positive and options.negative
        seen = sorted(
            (s, str(level).strip())
            for level, s in census.items()
            if both or in_play(level, options)
        )
        keys, codes = {label_key(level) for _, level in seen}, set(map(label_key, options.na))
        class_of = dict.fromkeys(codes if len(keys - codes) >= 2 else (), _NO_LABEL)
        seen = [(s, level) for s, level in seen if label_key(level) not in class_of]
        first = {label_key(level): level for _, level in reversed(seen)}
        if options.class_columns or (
            options.predicted and len(first) > 2 and not (options.positive or options.negative)
        ):
            if len(first) == 3 and not options.class_columns:
                for s, level in (pair for pair in seen if name_key(pair[1]) in _NO_CLASS):
                    raise InputError(
                        "tables.not_a_class",
                        cell=Text("tables.cell", value=level, where=self.origin.where(s.row)),
                        value=level,
                    )
            named = {
                label_key(level): first.get(label_key(level), level)
                for level in options.class_columns
            }
            every = named | dict(sorted(first.items(), key=lambda item: _natural(item[1])))
            return (
                Classes((), ()),
                tuple(every.values()),
                class_of | {key: i for i, key in enumerate(every)},
            )
        if not seen:  # No row has anything to judge it by; the scores will say why.
            return Classes((), ()), (), {}
        spelled = [first[label_key(level)] for _, level in seen]
        sizes = np.array([s.times for s, _ in seen])
        found = labels.Found(
            " / ".join(options.label_columns),
            spelled,
            lambda: sizes,
            lambda i: self.origin.where(seen[i][0].row),
            label_key,
        )
        roles, classes = labels.assign(found, options.positive, options.negative)
        return (
            classes,
            (),
            class_of
            | {
                label_key(s): int(r)
                for s, r in zip(spelled, roles, strict=True)
                if r != labels.OTHER
            },
        )

    def _check_amounts(self, survey: Survey) -> None:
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

    def _groups(
        self, census: Mapping[tuple[Any, ...], Seen]
    ) -> tuple[list[dict[str, str | None]], dict[Hashable, int]]:
        if len(census) > MOST_GROUPS:
            raise InputError("tables.many_combinations", limit=MOST_GROUPS)
        spelled: list[dict[str | None, str | None]] = [{} for _ in self.options.by]
        for group in sorted(census, key=census.__getitem__):
            for words, key, value in zip(spelled, _group_key(group), group, strict=True):
                words.setdefault(
                    key,
                    None if value is None else re.sub(r"^(-?\d+)\.0$", r"\1", str(value).strip()),
                )
        keys = sorted(
            {_group_key(group) for group in census},
            key=lambda key: [_natural(part) for part in key],
        )
        names = [
            {by: words[part] for by, words, part in zip(self.options.by, spelled, key, strict=True)}
            for key in keys
        ]
        return names, {key: i for i, key in enumerate(keys)}

    def _classify(self, column: Coded) -> Array:
        """Return the class of each of a column's labels, or a negative code for why it has none."""

        def code(level: Any) -> int:
            if level is None:
                return _NO_LABEL
            return self._class_of.get(
                label_key(level),
                _TOTAL_ROW if name_key(level).rstrip(":") in TOTALS else _OTHER_LABEL,
            )

        return np.array([code(level) for level in column.levels], np.int32)

    def apply(self, digest: Digest) -> tuple[Part, Losses]:
        """Return a batch's rows that count, and what was left out."""
        options, unusable, classes = self.options, [], []
        for name, reason in zip(options.label_columns, REASONS, strict=False):
            column, table = digest.labels[name], self._classify(digest.labels[name])
            for code, why in (
                (_NO_LABEL, reason),
                (_OTHER_LABEL, "other_label"),
                (_TOTAL_ROW, "total_row"),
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
                [self._group_of.get(_group_key(group), -1) for group in digest.groups.levels],
                np.int32,
            )
            groups = table.take(digest.groups.codes)
        scores = {
            n: digest.numbers[n]._replace(
                values=digest.numbers[n].values.astype(self.dtypes[n], copy=False)
            )
            for n in options.score_columns
        }
        lost, losses = _losses(unusable, scores, groups)
        part = Part(
            classes[0] if classes else np.empty(0, bool), classes[1] if len(classes) > 1 else None,
            scores, amounts.get(options.counts or ""), weights, groups,
        )  # fmt: skip
        if options.events is not None and options.total is not None:
            return _unfolded(part, amounts[options.events], amounts[options.total], lost), losses
        if part.counts is not None and not part.counts.all():
            lost = part.counts == 0 if lost is None else lost | (part.counts == 0)
        return part if lost is None else part.take(np.flatnonzero(~lost)), losses


def _losses(
    unusable: list[tuple[str, Array | None]], scores: Mapping[str, Vector], groups: Array | None
) -> tuple[Array | None, Losses]:
    """Mark the rows lost to every score, and count each lost row under its first reason."""
    losses: Losses = Counter()

    def count(reason: str, score: str | None, marked: Array) -> None:
        if total := int(np.count_nonzero(marked)):
            losses[reason, score, None] += total
            for group, times in (
                zip(*np.unique(groups[marked], return_counts=True), strict=True)
                if groups is not None
                else ()
            ):
                losses[reason, score, int(group)] += int(times)

    lost = None
    for reason, marked in unusable:
        if marked is not None and marked.any():
            count(reason, None, marked if lost is None else marked & ~lost)
            lost = marked if lost is None else lost | marked
    for name, score in scores.items():
        if score.missing is not None:
            count("no_score", name, score.missing if lost is None else score.missing & ~lost)
    return lost, losses


def _filled(column: Vector, kind: type) -> Array:
    values = column.values if column.missing is None else np.where(column.missing, 0, column.values)
    return values.astype(kind, copy=False)


def _unfolded(part: Part, events: Array, total: Array, lost: Array | None) -> Part:
    """Turn each grouped row into a row of its positives and a row of its negatives."""
    counts = np.concatenate([events, total - events])
    kept = np.flatnonzero(counts if lost is None else counts * ~np.tile(lost, 2))
    rows = part._replace(actual=events > 0).take(kept % max(events.size, 1))
    return rows._replace(actual=kept < events.size, counts=counts[kept])


def _group_key(group: tuple[Any, ...]) -> tuple[str | None, ...]:
    return tuple(None if value is None else name_key(value) for value in group)


def _natural(text: str | None) -> tuple[int, float, list[Any]]:
    """Order numbers by value, words with their numbers by value too, and blanks last."""
    if text is None:
        return 2, 0, []
    if re.fullmatch(r"-?\d{1,30}(\.\d+)?", text):
        return 0, float(text), []
    return (
        1,
        0,
        [int(part) if i % 2 else part for i, part in enumerate(re.split(r"(\d{1,30})", text))],
    )
