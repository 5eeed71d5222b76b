"""Training, test and later samples side by side, and whether a score holds up outside its own."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from fourfold._blocks import Beside, Block, Chart, Panel, Paragraph, Section
from fourfold._dataset.sample_names import is_for_training
from fourfold._findings.findings import MOST_DRAWN, Findings
from fourfold._model import comparison
from fourfold._model.compare import compare_curves
from fourfold._model.comparison import Comparison
from fourfold._model.families import of_independent
from fourfold._model.results import Result
from fourfold._stats.areas import CURVE_METRICS, CurveMetric
from fourfold._text import Text
from fourfold._text.tables import Cell, IntervalCell, Row, Table, number
from fourfold._topics import families, leading
from fourfold._topics.columns import prevalence_note
from fourfold._topics.curves import interval_keywords
from fourfold._topics.figures import Figure
from fourfold._topics.leading import Judged, Measure
from fourfold._topics.rows import class_sizes
from fourfold._topics.topic import Topic
from fourfold._topics.words import Words, with_interval

_AUC = CURVE_METRICS["auc"]


class _Change(NamedTuple):
    """One score's AUC in a sample, minus that in the reference."""

    score: str | None
    sample: Findings
    #: None where the sample lacks a class.
    observed: Comparison | None
    #: The same, allowing for a fit to the reference's rows and for the number of samples.
    pair: Comparison | None
    shares_clusters: bool = False


class Samples(Topic):
    """A column for each sample."""

    key = "samples"
    spans_samples = True

    def title(self, words: Words) -> str:
        return words.say("samples.title")

    @property
    def _others(self) -> list[Findings]:
        return [sample for sample in self.findings.samples if not sample.is_reference]

    @cached_property
    def changes(self) -> list[_Change]:
        """Return each score's comparison in each sample but the reference."""
        found = []
        for place, chosen in enumerate(self.findings.reference.overall):
            own = [self._change(x, x.overall[place], chosen) for x in self._others]
            adjusted = families.with_holm([x.pair for x in own])
            found += [x._replace(pair=pair) for x, pair in zip(own, adjusted, strict=True)]
        return found

    def _change(self, sample: Findings, result: Result, chosen: Result) -> _Change:
        if result.curve is None or chosen.curve is None:
            return _Change(result.score, sample, None, None)
        method, settings = self.measures.comparison_method, self.measures.settings
        names = (str(result.sample), str(chosen.sample))
        is_shared = False
        if self.roles.split is None:  # Two tables number their subjects apart.
            pair = compare_curves(names, result.curve, chosen.curve, _AUC, method, settings)
        else:
            curves = dict(zip(names, (result.curve, chosen.curve), strict=True))
            family = of_independent(curves, _AUC, method, settings)
            assert family is not None
            pair, is_shared = family.pairs[0], family.shares_clusters
        allowed = comparison.corrected(pair, chosen.optimism("auc")) if chosen.fitted else pair
        return _Change(result.score, sample, pair, allowed, is_shared)

    def figures(self) -> Iterator[Figure]:
        name = self.findings.reference.sample
        fitted = {result.score for result in self.findings.reference.overall if result.fitted}
        for score, sample, observed, pair, _ in self.changes:
            versions = {False: observed, True: pair} if score in fitted else {False: observed}
            for is_corrected, version in versions.items():
                yield families.difference_figure("auc", version)._replace(
                    score=score,
                    sample=sample.sample,
                    versus=self.findings.reference_name,
                    other_sample=name,
                    corrected=is_corrected,
                )

    def notes(self) -> Iterator[Text]:
        if shared := dict.fromkeys(x.sample.sample for x in self.changes if x.shares_clusters):
            yield Text(
                "samples.shared_subjects", names=list(shared), chosen=self.findings.reference.sample
            )
        for sample in self._others:
            if not sample.has_cases and not _is_pending(sample):
                yield Text("samples.empty", name=sample.sample)

    def methods(self, words: Words) -> Iterator[Text]:
        if self.roles.split is not None:
            is_derived = any(x.decision.expected for x in self.findings.reference.overall)
            key = "samples.method" if is_derived else "samples.method_apart"
            yield Text(key, column=self.roles.split, chosen=self.findings.reference.sample)
        if pairs := [change for change in self.changes if change.pair]:
            if any(change.shares_clusters for change in pairs):
                yield Text("methods.shared_clusters")
            else:
                yield Text(f"samples.method_{self.measures.comparison_method or 'delong'}")
            if any(change.pair.has_few_cases for change in pairs if change.pair):
                yield Text("methods.small_sample")
            if len(self._others) > 1:
                yield Text("methods.holm")
            yield Text("methods.alpha", alpha=1 - self.measures.settings.level)

    def accounting(self, words: Words) -> Iterator[str]:
        if self.roles.split is not None:
            names = [_with_size(sample, words) for sample in self.findings.samples]
            yield words.say("samples.parted", column=self.roles.split, names=names)

    def headline(self, words: Words) -> Iterator[Paragraph]:
        """Open a paragraph for each sample, the chosen one last, which the other topics go on with."""
        if self.roles.split is None:
            return
        for sample in (*self._others, self.findings.reference):
            is_chosen_on = sample.is_reference and bool(self.roles.scores)
            needs_saying = is_chosen_on and not is_for_training(sample.sample)
            opening = Text(
                "samples.chosen" if needs_saying else "samples.plain", name=sample.sample
            )
            if not sample.has_cases:
                opening = Text(
                    "samples.pending" if _is_pending(sample) else "samples.empty",
                    name=sample.sample,
                )
            yield words.paragraph([opening], ("sample", sample.sample))
        told = {result.score for result in words.told}
        yield words.paragraph(
            self._verdict(x, words)
            for x in self.changes
            if x.score in told and x.pair and not math.isnan(x.pair.p)
        )

    def _verdict(self, change: _Change, words: Words) -> Text:
        pair = change.pair
        assert pair is not None
        key = "samples.level"
        if pair.differs:
            key = "samples.lower" if pair.difference.value < 0 else "samples.higher"
        return Text(
            key,
            score=change.score,
            name=change.sample.sample,
            chosen=self.findings.reference.sample,
            difference=families.difference_of(pair),
            p=families.tested(pair, pair.p_adjusted, words),
        )

    def main(self, words: Words) -> Iterator[Block]:
        if not self.findings.samples:
            return
        if not words.medium.is_paper:
            if self.roles.split is not None and len(self.findings.overall) > 2:
                yield self._at_a_glance(words)
            yield from self._tables(words, self._shown(words))
            yield Beside(list(self._charts(words)))
        if self.roles.split is not None and not words.medium.is_manuscript:
            yield self._tests(words)

    def supplement(self, words: Words) -> Iterator[Block]:
        if self.findings.samples and self.roles.split is None:
            if words.medium.is_paper:
                yield from self._tables(words, self._shown(words))
            yield self._tests(words)
        elif self.findings.samples and words.medium.is_manuscript:
            yield self._tests(words)

    def listings(self, words: Words) -> Iterator[Section]:
        if self.roles.split is not None:
            best = [result.score for result in words.told]
            yield Section("summary", "", list(self._tables(words, best)))
        if self.findings.samples:
            every = [judged.score for judged in leading.wholes(self.findings.reference)]
            yield Section(
                self.key, self.title(words), [*self._tables(words, every), self._tests(words)]
            )

    def _shown(self, words: Words) -> list[str | None]:
        """Return the scores and calls that get a table: the best few scores, and the first few others."""
        others = [x.score for x in leading.wholes(self.findings) if x not in self.findings.overall]
        return [*(result.score for result in words.detailed), *others[:MOST_DRAWN]]

    def _at_a_glance(self, words: Words) -> Table:
        """Give each score one row of AUCs, with the best outside the chosen sample first."""
        samples = [sample for sample in self.findings.samples if sample.has_cases]
        by_score = [{result.score: result for result in sample.overall} for sample in samples]
        ranked = self.findings.best_first
        rows: list[Row] = [
            [words.name(x), *(with_interval(own[x.score].corrected(_AUC)) for own in by_score)]
            for x in ranked
        ]
        footnotes = []
        if any(result.fitted for result in self.findings.reference.overall):
            chosen = words.sample(self.findings.reference)
            footnotes.append(words.say("samples.fitted_auc", chosen=chosen))
        title = words.say("samples.best_first", name=words.sample(self.findings))
        header = [words.say("report.score"), *map(words.sample, samples)]
        named = [ranked.index(result) for result in (*words.told, ranked[-1])]
        return Table(
            header, rows, words.with_level(title), footnotes=footnotes, leads=True, essential=named
        )

    def _tables(self, words: Words, scores: list[str | None]) -> Iterator[Table]:
        for score in scores:
            columns = {
                words.sample(sample): judged
                for sample in self.findings.samples
                for judged in leading.wholes(sample)
                if judged.score == score
            }
            if len(columns) > 1:
                yield _side_by_side(score, columns, words)

    def _charts(self, words: Words) -> Iterator[Chart]:
        """Draw each of the best scores with a curve for each sample."""
        keywords = interval_keywords(self.measures) | {"band": False}
        panels = []
        for best in words.detailed:
            curves = {
                words.sample(sample): result.curve
                for sample in self.findings.samples
                for result in sample.overall
                if result.score == best.score and result.curve is not None
            }
            if curves:  # A call has none.
                panels.append(Panel("roc", curves, keywords, [words.name(best)]))
        if panels:
            yield words.chart("roc", panels, key="samples.roc")

    def _tests(self, words: Words) -> Table:
        say = words.say
        chosen = words.sample(self.findings.reference)
        rows: list[Row] = [
            [
                words.locale.word(score),
                say("words.minus", a=words.sample(sample), b=chosen),
                with_interval(pair.difference, signed=True),
                number(pair.p, "p"),
                number(pair.p_adjusted, "p") if len(self._others) > 1 else "",
            ]
            for score, sample, _, pair, _ in self.changes
            if pair is not None
        ]
        header = [
            say("report.score"),
            say("office.comparison"),
            words.with_level(say("words.difference")),
        ]
        is_fitted = any(result.fitted for result in self.findings.reference.overall)
        footnotes = [say("samples.fitted_note", chosen=chosen)] if is_fitted else []
        table = Table(
            [*header, "P", say("words.p_holm")],
            rows,
            say("samples.tests", chosen=chosen),
            2,
            footnotes,
        )
        pairs = (change.pair for change in self.changes if change.pair is not None)
        statistics = [(families.symbol_of(pair), pair.statistic) for pair in pairs]
        return families.with_statistics(table.without_blank_columns(), statistics, words)


def _with_size(sample: Findings, words: Words) -> Text | str | None:
    """Name a sample; in a paper, with its numbers of cases."""
    if not words.medium.is_manuscript or (sizes := class_sizes(sample)) is None:
        return sample.sample
    return Text("paper.sample_size", name=sample.sample, n=sum(sizes), n_pos=sizes[0])


def _is_pending(sample: Findings) -> bool:
    return any(result.is_pending for result in sample.overall)


def _side_by_side(score: str | None, columns: dict[str, Judged], words: Words) -> Table:
    """Give one score's leading figures, with a column for each sample."""
    say = words.say
    each = list(columns.values())
    rows: list[Row] = [[say("classes.cases"), *(_size(judged, words) for judged in each)]]
    results = [judged for judged in each if isinstance(judged, Result)]
    if results:
        rows.append(_of_labelled(say("report.positives"), results, "n_pos", "count"))
        rows.append(_of_labelled(say("report.gains_rate"), results, "prevalence", "percent"))
    has_cutoff = bool(results) and results[0].ranked is not None
    asked = {metric.name for metric in words.findings.request.measures.asked}
    for measure in (x for x in leading.measures_of(each[0]) if words.shows(x.name)):
        if has_cutoff and not isinstance(measure.title, CurveMetric):
            chosen = next((x for x in results if x.decision.chosen_on == "here"), results[0])
            rows.append([say("report.cutoff"), *(words.condition(chosen.decision) for _ in each)])
            has_cutoff = False
        rows.append(
            [words.locale.word(measure.title), *(_cell(measure, judged) for judged in each)]
        )
        corrected = [measure.corrected(judged) for judged in each]
        if any(corrected) and measure.name in {"auc", "sensitivity", "specificity", *asked}:
            cells = ("" if x is None else with_interval(x, measure.style) for x in corrected)
            rows.append(["  " + say("samples.corrected"), *cells])
    title = say("samples.in_each", score=score) if score else say("samples.title")
    footnotes = (
        [say(prevalence_note(words))] if any(x.decision.is_restated for x in results) else []
    )
    return Table(["", *columns], rows, words.with_level(title), footnotes=footnotes)


def _of_labelled(title: str, results: list[Result], figure: str, style: str) -> Row:
    """Give a row a figure of each confusion matrix, blank in a sample that has no cases."""
    cells = (
        number(getattr(x.decision.confusion, figure), style) if leading.cases_in(x) else ""
        for x in results
    )
    return [title, *cells]


def _size(judged: Judged, words: Words) -> Cell | str:
    if isinstance(judged, Result) and judged.is_pending:
        return words.say("samples.awaited")
    return number(leading.cases_in(judged), "count")


def _cell(measure: Measure, judged: Judged) -> IntervalCell | str:
    found = measure.of(judged)
    if math.isnan(found.value) and not leading.cases_in(judged):
        return ""
    return with_interval(found, measure.style)
