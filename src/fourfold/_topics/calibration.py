"""Scores as probabilities: how close they come to what happened, and what acting on them gains."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from fourfold._blocks import Beside, Block, Chart, Paragraph, Section
from fourfold._findings.findings import MOST_DRAWN
from fourfold._model import points
from fourfold._model.comparison import p_text
from fourfold._model.gains import Columns
from fourfold._model.probability import FIGURES, STYLES, Calibration
from fourfold._model.results import Result
from fourfold._stats.hypotheses import ChiSquared, holm
from fourfold._text import Locale, Text, numbers
from fourfold._text.tables import Row, Table, interval_cell, number
from fourfold._topics.data import Data, estimate_data, estimates_data, plain, records
from fourfold._topics.figures import Figure, figure_of
from fourfold._topics.topic import Topic, lacking_notes
from fourfold._topics.words import MOST_TOLD, Words, stated, with_interval

_IN_THE_LARGE = ("mean_probability", "observed_expected")
FEWEST_EXPECTED = 1  # With fewer cases of a class expected in a band, chi-squared is a poor guide.


class Probabilities(Topic):
    """The scores that were declared probabilities."""

    key = "probabilities"
    is_in_entries = True
    gives = (*FIGURES, *_IN_THE_LARGE, "jeffreys", "hosmer_lemeshow")
    lacking = "gate.probability"
    needs = "rows"

    @cached_property
    def judged(self) -> dict[Result, Calibration]:
        """Return the calibration of each result that has one."""
        return {result: found for result in self.findings.results if (found := result.calibration)}

    @property
    def _best_first(self) -> list[Result]:
        return [result for result in self.findings.best_first if result in self.judged]

    def _net_benefit(self, result: Result) -> Columns:
        assert result.ranked is not None
        return points.net_benefit(result.ranked, None, self.measures.prevalence)

    def figures(self) -> Iterator[Figure]:
        for result in (result for result in self.findings.results if result.is_probability):
            if result in self.judged:
                figures = _figures(result, self.judged[result])
            else:  # A group with no case has no figure, just as it has no AUC.
                figures = (figure_of(name, result.metrics["auc"]) for name in self.gives)
            for figure in figures:
                if result.fitted is not None:  # These have no correction, and would flatter it.
                    figure = figure.failing(Text("gate.fitted_here"))
                yield figure._replace(score=result.score, group=result.group)

    def figures_of(self, metric: str) -> Iterable[Figure]:
        return super().figures_of(metric) if metric in self.gives else ()

    def add_to_entry(self, result: Result, entry: Data, locale: Locale) -> None:
        if (found := self.judged.get(result)) is not None:
            entry["metrics"] |= estimates_data({x: getattr(found, x) for x in FIGURES}, locale)
            entry["metrics"]["observed_expected"] = estimate_data(found.observed_expected, locale)
            test = _hosmer_lemeshow(result, found)._asdict()
            entry |= {
                "mean_probability": found.mean_probability,
                "jeffreys": plain(found.jeffreys),
                "hosmer_lemeshow": {name: plain(x) for name, x in test.items()},
                "calibration": records(found.columns | {"jeffreys": found.band_jeffreys}),
            }
            if result.group is None:
                entry["net_benefit"] = records(self._net_benefit(result))

    def notes(self) -> Iterator[Text]:
        for result in self._best_first:
            found = self.judged[result]
            if found.n_certain:
                yield Text("notes.certain", score=result.score, count=found.n_certain)
            yield from lacking_notes(
                ((Text(f"words.{x}"), getattr(found, x)) for x in FIGURES), result.score
            )

    def methods(self, words: Words) -> Iterator[Text]:
        if scores := [score.name for score in self.roles.scores if score.is_probability]:
            yield Text("methods.losses", scores=scores)
            yield Text("methods.calibration")
            yield Text("samples.method_jeffreys")
            yield Text("samples.method_hosmer")
            if any(result.fitted for result in self.judged):
                yield Text("samples.method_hosmer_fitted")
            if words.medium.has_pictures:
                yield Text("samples.method_smooth")
            elif words.medium.is_manuscript:
                return  # Only its figure shows the net benefit.
            yield Text("methods.net_benefit")
            if (given := self.measures.prevalence) is not None:
                yield Text("methods.net_benefit_given", prevalence=numbers.percent(given))

    def headline(self, words: Words) -> Iterator[Paragraph]:
        for result in self._best_first[:MOST_TOLD]:
            sentences = [
                *_verdict(result, self.judged[result], 1 - self.measures.settings.level),
                *self._understated(result, words),
            ]
            yield words.paragraph(sentences)

    def _understated(self, whole: Result, words: Words) -> Iterator[Text]:
        """Name the groups whose risk is shown to be understated, allowing for their number."""
        groups = [x for x in self.findings.groups_of[whole.score] if x in self.judged]
        adjusted = holm(np.array([self.judged[x].jeffreys for x in groups]))
        failed = [
            x for x, p in zip(groups, adjusted, strict=True) if p < 1 - self.measures.settings.level
        ]
        if failed:
            failed.sort(key=lambda result: self.judged[result].jeffreys)
            yield Text("samples.understated", groups=[words.group(x.group) for x in failed])

    def main(self, words: Words) -> Iterator[Block]:
        if self.judged:
            if words.medium.is_manuscript or not words.medium.is_paper:
                yield Beside([replace(chart, shape="flat") for chart in self.charts(words)])
            wholes = [result for result in self._listed if result.group is None]
            unsliced = [x for x in self._listed if x.group is None or self.roles.is_group(x.group)]
            yield from (self._losses(wholes, words), self._against_observed(unsliced, words))

    def supplement(self, words: Words) -> Iterator[Block]:
        table = self._losses([result for result in self._listed if result.group is not None], words)
        yield replace(table, title=table.title + words.say("report.by_group"))
        slices = [x for x in self._listed if x.group and not self.roles.is_group(x.group)]
        table = self._against_observed(slices, words)
        yield replace(table, title=table.title + words.say("report.by_group"))

    def listings(self, words: Words) -> Iterator[Section]:
        if self.judged:
            bands = [self._bands(result, words) for result in self._best_first]
            tables = [
                self._against_observed(list(self._listed), words),
                self._losses(list(self._listed), words),
                *bands,
            ]
            yield Section("calibration", words.say("office.calibration"), tables)
            benefits = [self._benefits(result, words) for result in self._best_first]
            yield Section("net_benefit", words.say("office.net_benefit"), benefits)

    def charts(self, words: Words) -> Iterator[Chart]:
        best = self._best_first[:MOST_DRAWN]
        if drawn := [result for result in self.findings.overall if result in best]:
            yield from (words.plot(name, drawn) for name in ("calibration", "decision"))

    @property
    def _listed(self) -> dict[Result, Calibration]:
        """Return each score's whole, followed by its groups and slices."""
        order = self.roles.score_names
        results = (result for result in self.judged if not self.roles.is_fold(result.group))
        return {x: self.judged[x] for x in sorted(results, key=lambda x: order.index(str(x.score)))}

    def _losses(self, results: list[Result], words: Words) -> Table:
        rows: list[Row] = [
            [
                words.name_in_group(result),
                *(with_interval(getattr(self.judged[result], x), STYLES[x]) for x in FIGURES),
            ]
            for result in results
        ]
        header = [words.say("report.score"), *(words.say(f"words.{name}") for name in FIGURES)]
        return Table(header, rows, words.with_level(words.say("report.as_probabilities")))

    def _against_observed(self, results: list[Result], words: Words) -> Table:
        say = words.say
        shown = {result: self.judged[result] for result in results}
        rows: list[Row] = [
            [
                words.name_in_group(result),
                number(result.n_pos + result.n_neg, "count"),
                number(found.mean_probability, "rate"),
                number(found.observed.value, "rate"),
                with_interval(found.observed_expected, "ratio"),
                number(found.jeffreys, "p"),
            ]
            for result, found in shown.items()
        ]
        header = [
            *map(say, ("report.score", "classes.cases", "samples.expected", "samples.observed"))
        ]
        header += [words.with_level("O/E"), say("samples.jeffreys")]
        footnotes = [say("samples.jeffreys_key")]
        for result in (x for x in self._best_first if x in shown):
            statistic, df, p = _hosmer_lemeshow(result, self.judged[result])
            if df:
                test = {"statistic": numbers.fixed(statistic, 2), "df": df, "p": p_text(p)}
                is_rough = self.judged[result].fewest_expected < FEWEST_EXPECTED
                key = "samples.hosmer_rough" if is_rough else "samples.hosmer"
                footnotes.append(say(key, score=result.score, **test))
        return Table(header, rows, say("samples.against_observed"), footnotes=footnotes)

    def _bands(self, result: Result, words: Words) -> Table:
        say, found = words.say, self.judged[result]
        bands = zip(*found.columns.values(), found.band_jeffreys, strict=True)
        rows: list[Row] = [
            [
                str(band),
                number(cases, "count"),
                number(predicted, "rate"),
                interval_cell(observed, low, high, "rate"),
                number(p, "p"),
            ]
            for band, (cases, predicted, observed, low, high, p) in enumerate(bands, 1)
        ]
        header = [*map(say, ("report.gains_band", "report.gains_cases", "office.predicted"))]
        header += [words.with_level(say("office.observed")), say("samples.jeffreys")]
        return Table(header, rows, say("office.curve_title", score=result.score))

    def _benefits(self, result: Result, words: Words) -> Table:
        rows: list[Row] = [
            [number(risk, "percent"), *(number(x, "significant") for x in benefits)]
            for risk, *benefits in zip(*self._net_benefit(result).values(), strict=True)
        ]
        header = [*map(words.say, ("words.threshold", "office.net_benefit", "office.treat_all"))]
        return Table(header, rows, words.say("office.benefit_title", score=result.score))


def _hosmer_lemeshow(result: Result, found: Calibration) -> ChiSquared:
    return found.hosmer_lemeshow(fitted=result.fitted is not None and result.group is None)


def _figures(result: Result, found: Calibration) -> Iterator[Figure]:
    """Give one result's figures. The value of a test is its P, so that a gate can require it."""
    for name in (*FIGURES, "observed_expected"):
        yield figure_of(name, getattr(found, name))
    yield Figure("mean_probability", found.mean_probability)
    yield Figure("jeffreys", found.jeffreys, p=found.jeffreys, method="one-sided")
    statistic, df, p = _hosmer_lemeshow(result, found)
    yield Figure("hosmer_lemeshow", p, statistic=statistic, p=p, method=f"chi-squared, {df} df")


def _verdict(result: Result, found: Calibration, alpha: float) -> Iterator[Text]:
    brier = stated(found.brier, STYLES["brier"])
    if result.fitted is not None:  # Its intercept and slope are ideal by construction.
        yield Text("prose.apparent_brier", score=result.score, brier=brier)
        return
    yield Text("prose.brier", score=result.score, brier=brier)
    fits = {"intercept": (found.intercept, 0), "slope": (found.slope, 1)}
    for name, (fit, ideal) in fits.items():
        if fit.low > ideal or fit.high < ideal:
            side = "above" if fit.value > ideal else "below"
            yield Text(f"prose.{name}_{side}", value=stated(fit, again=True))
    if all(fit.low <= ideal <= fit.high for fit, ideal in fits.values()):
        yield Text(
            "prose.calibrated", **{name: stated(fit, again=True) for name, (fit, _) in fits.items()}
        )
        if (p := _hosmer_lemeshow(result, found).p) < alpha:
            yield Text("prose.bent", p=p_text(p))
