"""Cross-validation: each fold's figures, their mean and spread, and models compared across the folds."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fourfold._blocks import Block, Chart, Panel, Paragraph, Section
from fourfold._errors import InputError
from fourfold._findings import common_rows
from fourfold._findings.findings import MOST_DRAWN
from fourfold._model import comparison, folds
from fourfold._model.estimate import Estimate
from fourfold._model.families import Family
from fourfold._model.results import Result
from fourfold._stats.arrays import Array, either
from fourfold._text import Text, numbers
from fourfold._text.tables import Row, Table, number
from fourfold._topics import families, leading
from fourfold._topics.figures import Figure, figure_of
from fourfold._topics.leading import Judged, Measure
from fourfold._topics.topic import Topic
from fourfold._topics.words import MOST_TOLD, Words, stated

if TYPE_CHECKING:
    from fourfold._dataset.dataset import Dataset
    from fourfold._dataset.in_memory import InMemoryDataset


class _Across(NamedTuple):
    """One model's figure in each fold."""

    measure: Measure
    values: Array
    mean: Estimate
    sd: float


class Folds(Topic):
    """The folds of a report that was given `fold`."""

    key = "folds"

    def title(self, words: Words) -> str:
        return words.say("samples.folds")

    def read(self, dataset: "Dataset") -> None:
        groups = [part.group or {} for part in dataset.slices if self.roles.is_fold(part.group)]
        #: The folds. Rows whose fold is blank are in none.
        self.groups = [group for group in groups if None not in group.values()]
        self.has_blank = len(self.groups) < len(groups)
        if self.roles.fold is not None and len(self.groups) < 2:
            if self.findings.is_reference:
                raise InputError("samples.one_fold", column=self.roles.fold)
            self.groups = []
            self.has_blank = False
        #: For each pair of models that lack some rows, their results in each fold on those that both have.
        self.paired: dict[tuple[str, str], list[list[Judged | None]]] = {}
        for names in self.request.pairs([str(score) for score in self.judged]):
            table = dataset.in_memory()
            missing = either(*(table.whole.scores[name].missing for name in names))
            if missing is not None and missing.any() and not self.request.independent:
                self.paired[names] = [self._on_common_rows(name, names, table) for name in names]

    def _on_common_rows(
        self, score: str, names: Sequence[str], table: "InMemoryDataset"
    ) -> list[Judged | None]:
        rows = {str(part.group): own for part, own in zip(table.slices, table.rows, strict=True)}
        found: list[Judged | None] = []
        for group, judged in zip(self.groups, self.judged[score], strict=True):
            shared = rows[str(group)].having(names)
            found.append(None if judged is None else common_rows.judged_on(judged, shared, table))
        return found

    @cached_property
    def judged(self) -> dict[str | None, list[Judged | None]]:
        """Return each model's results, fold by fold."""
        if not self.groups:
            return {}
        found = {(x.score, str(x.group)): x for x in leading.every_judged(self.findings)}
        return {
            whole.score: [found.get((whole.score, str(group))) for group in self.groups]
            for whole in leading.wholes(self.findings)
        }

    @cached_property
    def across(self) -> dict[str | None, dict[str, _Across]]:
        """Return each model's figures by name."""
        if not self.groups:
            return {}
        return {
            whole.score: {x.name: self._across(x, whole.score) for x in leading.measures_of(whole)}
            for whole in leading.wholes(self.findings)
        }

    def _across(self, measure: Measure, score: str | None) -> _Across:
        values = _values(measure, self.judged[score])
        return _Across(
            measure, values, *folds.mean_and_sd(values, measure.range, self.measures.settings)
        )

    @cached_property
    def families(self) -> list[Family]:
        """Return the comparisons of each pair of models, in each figure that both have."""
        by_metric: dict[str, list[comparison.Comparison]] = {}
        settings = self.measures.settings
        for a, b in self.request.pairs([str(score) for score in self.across]):
            paired = self.paired.get((a, b))
            cases = sum(leading.cases_in(x) for x in (paired[0] if paired else self.judged[a]) if x)
            for name in (name for name in self.across[a] if name in self.across[b]):
                measure = self.across[a][name].measure
                if paired:
                    values = [_values(measure, own) for own in paired]
                else:
                    values = [self.across[a][name].values, self.across[b][name].values]
                pair = folds.compare((a, b), values, name, measure.range, cases, settings)
                by_metric.setdefault(name, []).append(pair)
        return [Family(metric=name, pairs=comparison.with_holm(x)) for name, x in by_metric.items()]

    def figures(self) -> Iterator[Figure]:
        for score, figures in self.across.items():
            for name, found in figures.items():
                about = {"score": score, "term": "fold_mean"}
                stricter = self._directed_ks(score) if name == "ks" else None
                yield figure_of(name, found.mean, stricter=stricter, **about)
                if (corrected := self._corrected(found.measure, score)) is not None:
                    yield figure_of(name, corrected, corrected=True, **about)
                yield Figure(name, found.sd, score=score, term="fold_sd")
        for family in self.families:
            for pair in family.pairs:
                figure = families.difference_figure(family.metric, pair)
                if family.metric == "ks":
                    inverted = list(filter(self._is_inverted, (pair.a, pair.b)))
                    figure = families.unless_inverted(figure, inverted)
                yield figure._replace(score=pair.a, versus=pair.b, term="fold_mean")

    def _mean(self, estimates: Sequence[Estimate | None], measure: Measure) -> Estimate:
        values = np.array([math.nan if x is None else x.value for x in estimates])
        return folds.mean_and_sd(values, measure.range, self.measures.settings)[0]

    def _corrected(self, measure: Measure, score: str | None) -> Estimate | None:
        """Return the mean of a figure corrected for optimism, if its cut-off was chosen on these rows."""
        each = [None if x is None else measure.corrected(x) for x in self.judged[score]]
        return self._mean(each, measure) if any(each) else None

    def _directed_ks(self, score: str | None) -> Estimate:
        """Return the mean of KS, counting only the gaps in the stated direction."""
        each = [x.directed_ks if isinstance(x, Result) else None for x in self.judged[score]]
        return self._mean(each, self.across[score]["ks"].measure)

    def _is_inverted(self, score: str) -> bool:
        return self._directed_ks(score).value < self.across[score]["ks"].mean.value - 1e-12

    def notes(self) -> Iterator[Text]:
        if self.has_blank:
            yield Text("samples.blank_fold", column=self.roles.fold)
        for score, figures in self.across.items():
            if lacking := [
                x.measure.title for x in figures.values() if not np.isfinite(x.values).all()
            ]:
                yield Text("samples.undefined_folds", score=score or "", metrics=lacking)

    def methods(self, words: Words) -> Iterator[Text]:
        if self.groups:
            yield Text("samples.method_folds", count=len(self.groups), column=self.roles.fold)
        if self.families:
            yield Text("samples.method_folds_compared")
        if self.paired:
            yield Text("methods.shared_rows")
        yield from families.adjustment_methods(self.families, self.measures.settings.level)

    def _best(self, most: int) -> list[str | None]:
        """Return the best few models, by the mean of their first figure."""
        if not self.across:
            return []
        scores = self.roles.score_names or self.across
        means = {x: next(iter(self.across[x].values())).mean.value for x in scores}
        return sorted(means, key=lambda score: -np.nan_to_num(means[score]))[:most]

    def headline(self, words: Words) -> Iterator[Paragraph]:
        sentences = []
        told = self._best(MOST_TOLD)
        for score in told:
            measure, _, mean, sd = next(iter(self.across[score].values()))
            sentences.append(
                Text(
                    "samples.fold_mean",
                    count=len(self.groups),
                    score=score or Text("samples.the_model"),
                    metric=words.in_sentence(measure.title),
                    mean=stated(mean, measure.style),
                    sd=numbers.STYLES[measure.style](sd),
                )
            )
        if self.families:
            first = self.families[0]
            against = self.request.versus or told[0]
            pairs = [x for x in first.pairs if against in (x.a, x.b) and not math.isnan(x.p)]
            measure = self.across[told[0]][first.metric].measure
            sentences += [families.verdict(pair, measure, words) for pair in pairs[:MOST_TOLD]]
        yield words.paragraph(sentences)

    def main(self, words: Words) -> Iterator[Block]:
        yield from self.charts(words)
        yield from (self._table(score, words) for score in self._best(MOST_TOLD))
        yield self._comparisons(words)

    def listings(self, words: Words) -> Iterator[Section]:
        tables = [self._table(score, words) for score in self.across]
        yield Section(self.key, self.title(words), [*tables, self._comparisons(words)])

    def charts(self, words: Words) -> Iterator[Chart]:
        results = [
            x
            for score in self._best(MOST_DRAWN)
            for x in self.judged[score]
            if isinstance(x, Result) and x.curve
        ]
        if len(results) > len({result.score for result in results}):
            yield words.chart("folds", [Panel("folds", results)], key="samples.mean_roc")

    def _table(self, score: str | None, words: Words) -> Table:
        say = words.say
        figures = [x for x in self.across[score].values() if _is_shown(x.measure.name, words)]
        rows: list[Row] = [
            [
                words.values(group),
                number(0 if judged is None else leading.cases_in(judged), "count"),
                *(number(x.values[place], x.measure.style) for x in figures),
            ]
            for place, (group, judged) in enumerate(
                zip(self.groups, self.judged[score], strict=True)
            )
        ]
        rows.append(
            [say("samples.mean"), "", *(number(x.mean.value, x.measure.style) for x in figures)]
        )
        rows.append([say("samples.sd"), "", *(number(x.sd, x.measure.style) for x in figures)])
        header = [words.locale.word(self.roles.fold), say("classes.cases")]
        header += [words.short(x.measure.title) for x in figures]
        return Table(
            header, rows, say("samples.in_folds", score=score or Text("samples.the_model"))
        )

    def _comparisons(self, words: Words) -> Table:
        measures = [x.measure for figures in self.across.values() for x in figures.values()]
        shown = [family for family in self.families if _is_shown(family.metric, words)]
        table = families.figures_table(shown, measures, words.say("samples.folds_compared"), words)
        return replace(table, footnotes=[words.say("methods.shared_rows")] if self.paired else [])


def _values(measure: Measure, in_folds: Sequence[Judged | None]) -> Array:
    return np.array([math.nan if x is None else measure.of(x).value for x in in_folds])


def _is_shown(metric: str, words: Words) -> bool:
    return metric != "gini" and words.shows(metric)
