"""What cut-offs and predictions share: a confusion matrix for each result, and its metrics."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from fourfold._blocks import Section
from fourfold._model import names
from fourfold._model.confusion import CELLS, matrix_table
from fourfold._model.decision import Decision
from fourfold._model.estimate import Estimate
from fourfold._model.results import Result
from fourfold._stats.metrics import METRICS, Metric
from fourfold._text import Locale, Text, numbers
from fourfold._text.tables import Row, Table, number
from fourfold._topics.columns import shown_at_cutoff
from fourfold._topics.data import Data, estimates_data, plain
from fourfold._topics.figures import Figure, figure_of
from fourfold._topics.topic import Topic, lacking_notes
from fourfold._topics.words import Words, about, stated, with_interval


class Decisions(Topic):
    """The four counts of each result, and all that follows from them."""

    gives: ClassVar[tuple[str, ...]] = ("n_pos", "n_neg", *CELLS, "baseline_accuracy")
    needs = "rows"
    is_in_entries = True

    @property
    def results(self) -> Sequence[Result]:
        """Return the results that it is about."""
        return self.findings.results

    @property
    def overall(self) -> list[Result]:
        """Return those of the whole table."""
        return [result for result in self.results if result.group is None]

    def figures(self) -> Iterator[Figure]:
        for result in self.results:
            yield from self.counts_of(result)
            for metric in self.measures.of_tables:
                yield from _figures(result, metric)

    def figures_of(self, metric: str) -> Iterator[Figure]:
        wanted = (
            names.find(metric, names.OF_TABLES) if metric.partition(":")[0] in METRICS else None
        )
        for result in self.results:
            if wanted is not None:
                yield from _figures(result, wanted)
            elif metric in self.gives:
                yield from (figure for figure in self.counts_of(result) if figure.metric == metric)

    def counts_of(self, result: Result) -> Iterator[Figure]:
        """Give a result's figures that have no interval."""
        for name in Decisions.gives:
            value = float(getattr(result.decision.confusion, name))
            yield Figure(name, value, score=result.score, group=result.group)

    def notes(self) -> Iterator[Text]:
        for result in filter(self.has_details, self.overall):
            named = ((about(name), found) for name, found in result.decision.metrics.items())
            yield from lacking_notes(named, result.score)

    def matrix(self, result: Result, words: Words) -> Table:
        """Lay out a confusion matrix with its margins."""
        return matrix_table(result.decision.confusion, words.locale, words.class_names())

    def metrics(self, result: Result, words: Words) -> Table:
        """List a table's metrics, beside what new data can be expected to give."""
        say = words.say
        decision = result.decision
        rows = list[Row]()
        header, columns = ["", words.with_level(say("words.value"))], [decision.metrics]
        if decision.expected is not None:
            header = ["", words.with_level(say("report.this_data")), say("report.new_data")]
            columns.append(decision.expected)
        for name in filter(words.shows, shown_at_cutoff(self.overall)):
            cells = (with_interval(column[name], about(name).style) for column in columns)
            rows.append([words.metric_name(name, decision), *cells])
            if name == "accuracy":
                label = say("office.baseline")
                if words.medium.is_terminal:
                    label = "  " + say("report.baseline")
                baseline = number(decision.confusion.baseline_accuracy, "percent")
                rows.append([label, *(baseline for _ in columns)])
        return Table(header, rows)

    def every_metric(self, words: Words) -> Section:
        """List every metric of the whole table, with the method of its interval."""
        say, results = words.say, self.overall
        header = [say("report.score"), say("office.metric"), say("office.method")]
        header += [
            words.with_level(say("report.this_data")),
            say("report.expected", level=words.level),
        ]
        rows: list[Row] = []
        for result in results:
            expected: Mapping[str, Estimate] = result.decision.expected or {}
            for name, found in {**result.metrics, **result.decision.metrics}.items():
                style = about(name).style
                rows.append([
                    words.name(result),
                    words.metric_name(name, result.decision),
                    found.method if found.reason is None else say(found.reason),
                    with_interval(found, style),
                    with_interval(expected[name], style) if name in expected else "",
                ])  # fmt: skip
        table = Table(header, rows, say("office.metrics"), labels=3).without_blank_columns()
        return Section("metrics", say("office.metrics"), [table])


def _figures(result: Result, metric: Metric) -> Iterator[Figure]:
    decision = result.decision
    where = {"score": result.score, "group": result.group}
    if (share := result.without_labels(metric.name)) is not None:
        yield figure_of(metric.name, share, **where)
        return
    yield figure_of(metric.name, decision.metrics.of(metric), **where)
    if decision.expected is not None:
        yield figure_of(metric.name, decision.expected.of(metric), corrected=True, **where)


def table_data(decision: Decision, locale: Locale) -> Data:
    """Return the four counts and their metrics."""
    return {
        **dict(zip(CELLS, decision.confusion.cells, strict=True)),
        "metrics": estimates_data(decision.metrics, locale, decision.prevalence),
        "baseline_accuracy": plain(decision.confusion.baseline_accuracy),
    }


def predictive_values(decision: Decision, words: Words) -> Iterator[Text]:
    """Say how many positive and negative calls are right."""
    calls = [
        Text(f"prose.{name}", value=stated(decision.metrics[name], "percent", again=True))
        for name in ("ppv", "npv")
        if not math.isnan(decision.metrics[name].value)
    ]
    if calls:
        yield Text(
            "prose.predictive_given"
            if decision.is_restated
            else words.weighted("prose.predictive"),
            prevalence=numbers.percent(decision.prevalence),
            calls=Text("prose.both", a=calls[0], b=calls[1]) if len(calls) == 2 else calls[0],
        )
