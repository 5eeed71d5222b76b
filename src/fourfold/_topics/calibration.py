"""Scores as probabilities: how close they come to what happened, and what acting on them gains."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from fourfold._blocks import Beside, Block, Chart, Paragraph, Section
from fourfold._model import points
from fourfold._model.probability import FIGURES, Calibration
from fourfold._model.results import Columns, Result
from fourfold._text import Locale, Text, numbers
from fourfold._text.tables import Row, Table, interval_cell, number
from fourfold._topics.data import Data, estimates_data, records
from fourfold._topics.figures import Figure, figure_of
from fourfold._topics.topic import Topic, lacking_notes
from fourfold._topics.words import MOST_DRAWN, MOST_TOLD, Words, in_prose, stated, with_interval


class Probabilities(Topic):
    """The scores that were declared probabilities."""

    key = "probabilities"
    gives = FIGURES
    lacking = "gate.probability"

    @cached_property
    def judged(self) -> dict[Result, Calibration]:
        """Return the calibration of each result that has one."""
        return {result: found for result in self.findings.results if (found := result.calibration)}

    @property
    def _best_first(self) -> list[Result]:
        return [result for result in self.findings.best_first if result.is_probability]

    def _net_benefit(self, result: Result) -> Columns:
        assert result.ranked is not None
        return points.net_benefit(result.ranked, None, self.measures.prevalence)

    def figures(self) -> Iterator[Figure]:
        for result in self.findings.results:
            for name in FIGURES if result.is_probability else ():
                # A group with no case has no figure, just as it has no AUC.
                found = (
                    getattr(self.judged[result], name)
                    if result in self.judged
                    else result.metrics["auc"]
                )
                yield figure_of(name, found, score=result.score, group=result.group)

    def add_data(self, data: Data, locale: Locale) -> None:
        for result, entry in self.entries(data):
            if (found := self.judged.get(result)) is not None:
                entry["metrics"] |= estimates_data({x: getattr(found, x) for x in FIGURES}, locale)
                entry["calibration"] = records(found.columns)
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
            yield Text("methods.net_benefit")
            if (given := self.measures.prevalence) is not None:
                yield Text("methods.net_benefit_given", prevalence=numbers.percent(given))

    def headline(self, words: Words) -> Iterator[Paragraph]:
        for result in self._best_first[:MOST_TOLD]:
            yield words.paragraph(_verdict(result.score, self.judged[result]))

    def main(self, words: Words) -> Iterator[Block]:
        if self.judged:
            if not words.medium.is_paper:
                yield Beside([replace(chart, shape="flat") for chart in self.charts(words)])
            yield self._table(words)

    def listings(self, words: Words) -> Iterator[Section]:
        if self.judged:
            curves = (
                x for r in self.findings.overall if r.is_probability for x in self._curves(r, words)
            )
            yield Section(
                "calibration", words.say("office.calibration"), [self._table(words), *curves]
            )

    def charts(self, words: Words) -> Iterator[Chart]:
        best = self._best_first[:MOST_DRAWN]
        if drawn := [result for result in self.findings.overall if result in best]:
            yield from (words.plot(name, drawn) for name in ("calibration", "decision"))

    def _table(self, words: Words) -> Table:
        rows: list[Row] = [
            [words.name_in_group(result), *(with_interval(getattr(found, x)) for x in FIGURES)]
            for result, found in self.judged.items()
        ]
        header = ["", *(words.say(f"words.{name}") for name in FIGURES)]
        return Table(header, rows, words.with_level(words.say("report.as_probabilities")))

    def _curves(self, result: Result, words: Words) -> Iterator[Table]:
        """Give the calibration curve and the decision curve as tables."""
        say, bands = words.say, zip(*self.judged[result].columns.values(), strict=True)
        rows: list[Row] = [
            [
                str(band),
                number(cases, "count"),
                number(predicted, "percent"),
                interval_cell(observed, low, high, "percent"),
            ]
            for band, (cases, predicted, observed, low, high) in enumerate(bands, 1)
        ]
        header = [*map(say, ("report.gains_band", "report.gains_cases", "office.predicted"))]
        header.append(words.with_level(say("office.observed")))
        yield Table(header, rows, say("office.curve_title", score=result.score))
        rows = [
            [number(risk, "percent"), *map(number, benefits)]
            for risk, *benefits in zip(*self._net_benefit(result).values(), strict=True)
        ]
        header = [*map(say, ("words.threshold", "office.net_benefit", "office.treat_all"))]
        yield Table(header, rows, say("office.benefit_title", score=result.score))


def _verdict(score: str | None, found: Calibration) -> Iterator[Text]:
    yield Text("prose.brier", score=score, brier=stated(found.brier))
    fits = {"intercept": (found.intercept, 0), "slope": (found.slope, 1)}
    for name, (fit, ideal) in fits.items():
        if fit.low > ideal or fit.high < ideal:
            side = "above" if fit.value > ideal else "below"
            yield Text(f"prose.{name}_{side}", value=in_prose(fit.value))
    if all(fit.low <= ideal <= fit.high for fit, ideal in fits.values()):
        yield Text(
            "prose.calibrated", **{name: in_prose(fit.value) for name, (fit, _) in fits.items()}
        )
