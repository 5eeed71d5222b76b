"""Where a model does worst: each value of some columns, against all the other rows."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fourfold._blocks import Block, Paragraph, Section
from fourfold._model import slices
from fourfold._model.class_results import ClassResults
from fourfold._model.comparison import Comparison, p_text
from fourfold._model.confusion import Confusion
from fourfold._model.curve import Curve
from fourfold._model.multiclass import best_classes
from fourfold._model.results import Result, group_name
from fourfold._stats.areas import CurveMetric
from fourfold._stats.designs.subjects import rank_rows
from fourfold._text import Text, numbers
from fourfold._text.tables import Row, Table, number
from fourfold._topics import families, leading
from fourfold._topics.columns import star
from fourfold._topics.figures import Figure
from fourfold._topics.leading import Judged
from fourfold._topics.topic import Topic
from fourfold._topics.words import MOST_TOLD, Words, stated, with_interval

if TYPE_CHECKING:
    from fourfold._dataset.dataset import Dataset
    from fourfold._dataset.rows import CheckedRows

REST = "rest"


class _Ranked(NamedTuple):
    judged: Judged
    #: The slice minus the rest; None if either lacks a class.
    pair: Comparison | None

    @property
    def is_worse(self) -> bool:
        """Say whether the slice is shown to do worse than the rest, allowing for the number of slices."""
        return self.pair is not None and self.pair.differs and self.pair.difference.value < 0

    @property
    def order(self) -> tuple[bool, bool, float]:
        """Put first the slices that are most surely worse, and last those too small to judge."""
        high = math.nan if self.pair is None else self.pair.difference.high
        return self.judged.too_small, not self.is_worse, math.inf if math.isnan(high) else high


class Slices(Topic):
    """The slices of a report that was given `slice`."""

    key = "slices"

    def title(self, words: Words) -> str:
        return words.say("samples.slices")

    def read(self, dataset: "Dataset") -> None:
        #: Each model's slices, the worst first.
        self.ranked: dict[str | None, list[_Ranked]] = {}
        if not self.roles.slices:
            return
        self.score_columns = dataset.codebook.labels.score_columns
        table = dataset.in_memory()
        every = leading.every_judged(self.findings)
        for part, inside in zip(table.slices, table.rows, strict=True):
            if part.group is not None and self.roles.kind_of(part.group) == "slice":
                outside = table.others(part.group)
                for judged in (x for x in every if x.group == part.group):
                    pair = self._against_the_rest(judged, inside, outside)
                    self.ranked.setdefault(judged.score, []).append(_Ranked(judged, pair))
        for score, own in self.ranked.items():
            adjusted = families.with_holm([x.pair for x in own])
            ranked = map(_Ranked, (x.judged for x in own), adjusted)
            self.ranked[score] = sorted(ranked, key=lambda x: x.order)

    def _against_the_rest(
        self, judged: Judged, inside: "CheckedRows", outside: "CheckedRows"
    ) -> Comparison | None:
        names = (group_name(judged.group), REST)
        settings = self.measures.settings
        if not isinstance(judged, Result) or judged.ranked is None:
            hits = [self._hits(judged, rows) for rows in (inside, outside)]
            return slices.compare_accuracies(names, hits, settings)
        rows = outside.having([str(judged.score)])
        if judged.curve is None or rows.actual.all() or not rows.actual.any():
            return None
        values = rows.scores[str(judged.score)].values
        higher = judged.direction == "higher"
        rest = Curve(rank_rows(rows.actual, values, *rows.amounts, higher))
        return slices.compare_aucs(names, judged.curve, rest, settings)

    def _hits(self, judged: Judged, every: "CheckedRows") -> Confusion:
        """Return the right and the wrong calls, as the positives of a table."""
        rows = every.predicted_by(judged.score)
        predicted = rows.predicted
        if predicted is None:
            assert isinstance(judged, ClassResults)
            columns = [
                None if name is None else rows.scores[name].values for name in self.score_columns
            ]
            predicted, _ = best_classes(judged.model.classes, columns, True)
        all_positive = rows._replace(actual=np.ones(rows.actual.size, bool))
        return all_positive.table_of(predicted == rows.actual)

    def figures(self) -> Iterator[Figure]:
        for score, own in self.ranked.items():
            for judged, pair in own:
                figure = families.difference_figure(leading.measures_of(judged)[0].name, pair)
                yield figure._replace(score=score, group=judged.group, versus=REST, other_group={})

    def methods(self, words: Words) -> Iterator[Text]:
        if self.ranked:
            yield Text("samples.method_slices", columns=self.roles.slices)
            pairs = [x.pair for own in self.ranked.values() for x in own if x.pair]
            for metric in sorted({pair.metric for pair in pairs}):
                yield Text(f"samples.method_slices_{metric}")
            if any(pair.has_few_cases for pair in pairs):
                yield Text("methods.small_sample")
            yield Text("methods.holm")
            yield Text("methods.alpha", alpha=1 - self.measures.settings.level)

    def _shown(self, told: list[Result]) -> list[str | None]:
        others = [score for score in self.ranked if score not in self.roles.score_names]
        return [*(x.score for x in told if x.score in self.ranked), *others[:MOST_TOLD]]

    def headline(self, words: Words) -> Iterator[Paragraph]:
        sentences = []
        for score in self._shown([x for x in words.told if x.ranked is not None]):
            judged, pair = worst = self.ranked[score][0]
            if pair is None or judged.too_small or math.isnan(pair.p):
                sentences.append(Text("samples.slices_small", columns=self.roles.slices))
                continue
            measure = leading.measures_of(judged)[0]
            sentences.append(
                Text(
                    "samples.slice_worse" if worst.is_worse else "samples.slice_level",
                    score=score or Text("samples.the_model"),
                    name=words.group(judged.group),
                    metric=words.in_sentence(measure.title),
                    value=stated(measure.of(judged), measure.style),
                    rest=numbers.STYLES[measure.style](pair.values[1]),
                    p=p_text(pair.p_adjusted),
                )
            )
        yield words.paragraph(dict.fromkeys(sentences))

    def main(self, words: Words) -> Iterator[Block]:
        for score in self._shown([x for x in words.detailed if x.ranked is not None]):
            yield self._table(score, words, further=0 if words.medium.is_terminal else 2)

    def listings(self, words: Words) -> Iterator[Section]:
        yield Section(self.key, self.title(words), [self._table(x, words) for x in self.ranked])

    def _table(self, score: str | None, words: Words, further: int | None = None) -> Table:
        """List one model's slices, with so many further figures at its cut-off, or else all."""
        say, own = words.say, self.ranked[score]
        first, *others = leading.measures_of(own[0].judged)
        others = [x for x in others if not isinstance(x.title, CurveMetric)][:further]
        rows: list[Row] = []
        for judged, pair in own:
            row: Row = [
                star(words.group(judged.group), judged.too_small),
                number(leading.cases_in(judged), "count"),
            ]
            row.append(number(first.of(judged).value, first.style))
            if pair is None:
                row += ["", "", ""]
            else:
                row.append(number(pair.values[1], first.style))
                row.append(with_interval(pair.difference, first.style, signed=True))
                row.append(number(pair.p_adjusted, "p"))
            rows.append([*row, *(number(x.of(judged).value, x.style) for x in others)])
        header = [
            say("samples.slice"),
            say("classes.cases"),
            words.short(first.title),
            say("samples.rest"),
        ]
        header += [words.with_level(say("words.difference")), say("words.p_holm")]
        footnotes = [say("samples.slices_key")]
        if any(x.judged.too_small for x in own):
            footnotes.append(say("report.too_small"))
        title = say("samples.slices_title", score=score or Text("samples.the_model"))
        return Table(
            [*header, *(words.short(x.title) for x in others)], rows, title, footnotes=footnotes
        )
