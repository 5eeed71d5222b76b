"""How far apart the groups are at the cut-off. Equal AUCs can hide very unequal treatment."""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby
from typing import Literal

import numpy as np

from fourfold._blocks import Block, Paragraph, Section
from fourfold._dataset.roles import ColumnRoles
from fourfold._model.estimate import Estimate
from fourfold._model.results import Result, group_name
from fourfold._stats import gaps
from fourfold._stats.clusters import CLUSTERED
from fourfold._stats.metrics import Metric
from fourfold._text import Text, names
from fourfold._text.tables import Row, Table, width
from fourfold._topics import leading
from fourfold._topics.figures import Figure, figure_of
from fourfold._topics.leading import Judged, Measure
from fourfold._topics.topic import Topic
from fourfold._topics.words import MOST_TOLD, Words, stated, with_interval

Kind = Literal["gap", "ratio"]
FOUR_FIFTHS = 0.8  # By convention, a lower ratio of the shares flagged deserves a look.
_LONGEST_NAME = 20  # Of a group, where it stands among the numbers.
MOST_GROUPS = 200  # The extremes of more say little, so only a gate asks for them.


def between_groups(
    kind: Kind, figures: Iterable[Figure], roles: ColumnRoles, level: float
) -> Iterator[Figure]:
    """Return the gap or the ratio of a figure among the groups, and among each column's slices.

    Its term names the columns. It leaves out the groups in which the figure is undefined, but a gate then fails.
    """
    alike: dict[tuple[object, ...], list[Figure]] = {}
    for x in figures:
        if (
            x.group
            and x.versus is None
            and not x.corrected
            and not x.only_by_name
            and not roles.is_fold(x.group)
        ):
            alike.setdefault((x.score, x.sample, x.term, *x.group), []).append(x)
    for own in alike.values():
        first = own[0]
        ends = np.array([(x.value, x.low, x.high) for x in own], float)
        undefined = np.isnan(ends[:, 0])
        found = (math.nan,) * 3
        if np.count_nonzero(~undefined) > 1:
            found = (gaps.gap if kind == "gap" else gaps.ratio)(ends[~undefined], level)
        is_clustered = roles.cluster is not None
        figure = Figure(
            first.metric,
            *found,
            method=(CLUSTERED if is_clustered else "") + "bonferroni",
            score=first.score,
            sample=first.sample,
            term=", ".join(filter(None, (first.term, *(first.group or ())))),
        )
        if undefined.any():
            names = [group_name(own[place].group) for place in np.flatnonzero(undefined)]
            figure = figure.failing(Text("gate.undefined_in", labels=names))
        yield figure


class _Spread:
    """One figure of one model, in the groups of one column."""

    def __init__(self, measure: Measure, groups: list[Judged], topic: Topic) -> None:
        self.measure, self.groups = measure, groups
        self._roles, self._level = topic.roles, topic.measures.settings.level

    @property
    def owner(self) -> tuple[str | None, ...]:
        """Return the model, and then the columns that make the groups."""
        return self.groups[0].score, *(self.groups[0].group or ())

    def _between(self, kind: Kind) -> Figure:
        name, of = self.measure.name, self.measure.of
        figures = (figure_of(name, of(x), score=x.score, group=x.group) for x in self.groups)
        return next(between_groups(kind, figures, self._roles, self._level))

    @cached_property
    def gap(self) -> Figure:
        return self._between("gap")

    @cached_property
    def ratio(self) -> Figure:
        return self._between("ratio")

    def estimate(self, figure: Figure) -> Estimate:
        """Return its gap or its ratio as an estimate."""
        value, low, high = np.array([figure.value, figure.low, figure.high], float).tolist()
        return Estimate(
            value=value, low=low, high=high, level=self._level, method=str(figure.method)
        )

    @cached_property
    def extremes(self) -> list[tuple[Estimate, Judged]]:
        """Return the lowest and the highest value, each with its group; none unless two groups have one."""
        each = [(self.measure.of(judged), judged) for judged in self.groups]
        defined = sorted((x for x in each if not math.isnan(x[0].value)), key=lambda x: x[0].value)
        return [defined[0], defined[-1]] if len(defined) > 1 else []

    @property
    def is_wide(self) -> bool:
        """Say whether the groups are shown to differ, and the lowest has under four fifths of the highest."""
        ratio = self.estimate(self.ratio)
        return ratio.value < FOUR_FIFTHS and ratio.high < 1


class Gaps(Topic):
    """The main figures of the calls, from the lowest group to the highest."""

    key = "gaps"

    def title(self, words: Words) -> str:
        return words.say("samples.gaps")

    @cached_property
    def spreads(self) -> list[_Spread]:
        """Return each model's figures, among its groups and among each column's slices."""
        alike: dict[tuple[object, ...], list[Judged]] = {}
        for judged in leading.every_judged(self.findings):
            if (
                judged.group
                and not self.roles.is_fold(judged.group)
                and leading.has_figures(judged)
            ):
                alike.setdefault((judged.score, *judged.group), []).append(judged)
        return [
            _Spread(measure, own, self)
            for own in alike.values()
            if 1 < len(own) <= MOST_GROUPS
            for measure in _of_calls(own[0])
        ]

    def figures(self) -> Iterator[Figure]:
        for spread in self.spreads:
            is_of_groups = self.roles.is_group(spread.groups[0].group)
            for kind, figure in (("gap", spread.gap), ("ratio", spread.ratio)):
                yield figure._replace(term=kind if is_of_groups else f"{kind} by {figure.term}")

    def figures_of(self, metric: str) -> Iterable[Figure]:
        """Give none: a gate works the gap of any figure out from the groups' own."""
        return ()

    def methods(self, words: Words) -> Iterator[Text]:
        if self.spreads:
            yield Text("samples.method_gaps")

    def _shown(self, results: list[Result]) -> list[_Spread]:
        hidden = set(self.roles.score_names) - {result.score for result in results}
        return [spread for spread in self.spreads if spread.groups[0].score not in hidden]

    def headline(self, words: Words) -> Iterator[Paragraph]:
        """Say so where the shares flagged are shown to differ, and by more than a fifth."""
        sentences = []
        for spread in self._shown(words.told):
            if spread.measure.name in ("flagged", "approval") and spread.is_wide:
                (low, lowest), (high, highest) = spread.extremes
                sentences.append(
                    Text(
                        "samples.gap_wide",
                        score=lowest.score,
                        metric=words.in_sentence(spread.measure.title),
                        low=stated(low, "percent"),
                        high=stated(high, "percent", again=True),
                        lowest=words.group(lowest.group),
                        highest=words.group(highest.group),
                        ratio=stated(spread.estimate(spread.ratio), "ratio", again=True),
                    )
                )
        yield words.paragraph(sentences[:MOST_TOLD])

    def main(self, words: Words) -> Iterator[Block]:
        if self._is_main(words):
            yield from self._tables(words)

    def supplement(self, words: Words) -> Iterator[Block]:
        if not self._is_main(words):
            yield from self._tables(words)

    def _is_main(self, words: Words) -> bool:
        return not words.medium.is_paper and not self.findings.has_ordered_groups

    def _tables(self, words: Words) -> Iterator[Table]:
        """Give each model a table for each column."""
        spreads = self._shown(words.detailed)
        has_several = len({spread.groups[0].score for spread in spreads}) > 1
        for (score, *columns), own in groupby(spreads, lambda spread: spread.owner):
            owners = [score] if has_several else []
            if self.roles.slices:
                owners += columns
            title = words.with_level(self.title(words))
            rows = [_row(spread, words, _LONGEST_NAME) for spread in own if spread.extremes]
            yield Table(_header(words), rows, words.of(owners, title) if owners else title)

    def listings(self, words: Words) -> Iterator[Section]:
        rows: list[Row] = []
        for spread in filter(lambda x: x.extremes, self.spreads):
            score, *columns = spread.owner
            rows.append([words.locale.word(score or ""), words.join(columns), *_row(spread, words)])
        header = [words.say("report.score"), words.say("samples.column"), *_header(words)]
        table = Table(header, rows, words.with_level(self.title(words)), 5)
        yield Section(self.key, self.title(words), [table.without_blank_columns()])


def _header(words: Words) -> list[str]:
    keys = ("office.metric", "samples.lowest", "samples.highest", "samples.gap", "samples.ratio")
    return list(map(words.say, keys))


def _row(spread: _Spread, words: Words, room: float = math.inf) -> Row:
    ends = [words.values(judged.group) for _, judged in spread.extremes]
    if any(width(name) > room for name in ends):
        every = [words.values(judged.group) for judged in spread.groups]
        short = dict(zip(every, names.fitted(every, room), strict=True))
        ends = [short[name] for name in ends]
    return [
        words.locale.word(spread.measure.title),
        *ends,
        with_interval(spread.estimate(spread.gap), spread.measure.style),
        with_interval(spread.estimate(spread.ratio), "ratio"),
    ]


def _of_calls(judged: Judged) -> list[Measure]:
    """Return the figures whose gaps a report lists."""
    measures = leading.measures_of(judged)
    if not isinstance(judged, Result):
        return [x for x in measures if x.name in ("accuracy", "macro_f1")]
    measures = [x for x in measures if isinstance(x.title, Metric)]
    if judged.ranked is None:
        asked = {metric.name for metric in judged.decision.measures.asked}
        measures = [x for x in measures if x.name not in {"npv", "f1"} - asked]
    if not {"flagged", "approval"} & {x.name for x in measures}:
        measures.append(leading.measure("flagged"))
    return measures
