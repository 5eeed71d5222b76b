"""Gains: what is found by working down the cases from the riskiest, band by band."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import filterfalse

from fourfold._blocks import Beside, Block, Chart, NativeChart, Section, Trace
from fourfold._findings.findings import Findings
from fourfold._model.gains import TENTHS, Columns
from fourfold._model.results import Result
from fourfold._stats.arrays import divide
from fourfold._text import Locale, Text
from fourfold._text.tables import Row, Table, number
from fourfold._topics import side_by_side
from fourfold._topics.data import Data, records
from fourfold._topics.figures import Figure
from fourfold._topics.topic import Topic
from fourfold._topics.words import Words

MOST_GROUPS = 100  # With more, groups have gains only if bands are asked for.
_STYLES = {
    "cases": "count", "share": "percent", "positives": "count", "negatives": "count",
    "rate": "percent", "odds": "ratio", "lift": "ratio", "cumulative_lift": "ratio",
    "sensitivity": "percent", "fpr": "percent", "ks": "fixed",
    "approval": "percent", "false_omission_rate": "percent",
}  # fmt: skip
_MARK = " ↑"


class Gains(Topic):
    """Each score's bands, in each sample and group."""

    key = "gains"
    is_in_entries = True
    gives = ("share", "rate", "lift")
    spans_samples = True

    @cached_property
    def tables(self) -> dict[Result, Columns]:
        """Return each result's table, column by column."""
        return {result: found for result in self._listed if (found := self._gains(result))}

    def _gains(self, result: Result) -> Columns | None:
        score = next(score for score in self.roles.scores if score.name == result.score)
        return result.gains(score.bands or TENTHS)

    @property
    def _every(self) -> list[Result]:
        samples = self.findings.every_sample
        return [result for sample in samples for result in (*sample.overall, *sample.grouped)]

    @property
    def _listed(self) -> list[Result]:
        groups = sum(len(sample.grouped) for sample in self.findings.every_sample)
        if self.request.has_bands or groups <= MOST_GROUPS * len(self.roles.scores):
            return self._every
        return [result for result in self._every if result.group is None]

    def figures(self) -> Iterator[Figure]:
        for name in self.gives:
            yield from _figures(name, {result: self.tables.get(result) for result in self._listed})

    def figures_of(self, metric: str) -> Iterator[Figure]:
        if metric in self.gives:
            yield from _figures(
                metric, {x: self.tables.get(x) or self._gains(x) for x in self._every}
            )

    def add_to_entry(self, result: Result, entry: Data, locale: Locale) -> None:
        if result in self.tables:
            entry["gains"] = records(self.tables[result])

    def methods(self, words: Words) -> Iterator[Text]:
        if self.request.has_bands:
            yield Text("methods.gains")

    def main(self, words: Words) -> Iterator[Block]:
        if self.request.has_bands:
            yield from self._blocks(words)

    def supplement(self, words: Words) -> Iterator[Block]:
        if words.medium.is_paper:
            return
        if not self.request.has_bands:
            yield from self._blocks(words)
        shown = {result.score for result in words.detailed}
        for sample in self.findings.every_sample:
            for result in sample.grouped[: MOST_GROUPS * len(self.roles.scores)]:
                if result.score in shown and result in self.tables:
                    yield replace(self._table(sample, result, words), is_folded=True)

    def _blocks(self, words: Words) -> Iterator[Block]:
        shown = self.findings.overall
        if words.medium.has_pictures and not words.medium.is_paper:
            shown = words.detailed
            yield Beside([replace(chart, shape="flat") for chart in self._charts(shown, words)])
        yield from self._of_wholes([result.score for result in shown], words)

    def _of_wholes(self, scores: Sequence[str | None], words: Words) -> Iterator[Table]:
        """Give these scores' tables in each sample. Only the last explains the columns."""
        found = [
            self._table(sample, result, words)
            for score in scores
            for sample in self.findings.every_sample
            for result in sample.overall
            if result.score == score and result in self.tables
        ]
        key = [Text("samples.gains_key")]
        if self.roles.weights is not None:
            key.append(Text("samples.weighted_key"))
        if any(str(row[0]).endswith(_MARK) for table in found for row in table.rows):
            key.append(Text("samples.reversal_key", mark=_MARK.strip()))
        yield from found[:-1]
        yield from (replace(last, footnotes=[words.sentences(key)]) for last in found[-1:])

    def listings(self, words: Words) -> Iterator[Section]:
        tables = list(self._of_wholes(self.roles.score_names, words))
        yield Section("gains", words.say("office.gains"), tables)
        yield Section("gains_charts", words.say("samples.gains_charts"), list(self._native(words)))
        in_groups = [
            self._table(sample, result, words)
            for sample in self.findings.every_sample
            for result in sample.grouped
            if result in self.tables
        ]
        yield Section("group_gains", words.say("samples.group_gains"), in_groups)

    def charts(self, words: Words) -> list[Chart]:
        return self._charts(self.findings.overall, words)

    def _charts(self, shown: Sequence[Result], words: Words) -> list[Chart]:
        scores = {result.score for result in shown}
        each = {}
        for sample in self.findings.every_sample:
            results = [x for x in sample.overall if x.score in scores and x.curve is not None]
            if results and not sample.is_aside:
                charts = [words.plot("gains", results, "gains_chart"), words.plot("lift", results)]
                each[words.sample(sample)] = charts
        return side_by_side.charts(each) if self.roles.split else next(iter(each.values()))

    def _native(self, words: Words) -> Iterator[NativeChart]:
        """Chart each of the best scores' rate by band, and the two curves whose widest gap is KS."""
        say = words.say
        for best in words.detailed:
            each = {
                words.sample(sample) if self.findings.samples else "": self.tables[result]
                for sample in self.findings.every_sample
                for result in sample.overall
                if result.score == best.score and result in self.tables
            }
            rates, gaps = [], []
            for name, columns in each.items():
                bands = list(map(str, columns["band"]))
                rates.append(
                    Trace(name or say("report.gains_rate"), bands, columns["rate"], "bars")
                )
                for key in ("sensitivity", "fpr"):
                    x, y = _from_zero(columns["flagged"]), _from_zero(columns[key])
                    label = say(f"report.gains_{key}")
                    gaps.append(Trace(words.of(name, label) if name else label, x, y))
            yield NativeChart(
                say("report.gains_band"),
                say("report.gains_rate"),
                rates,
                say("samples.rate_chart", score=best.score),
                "percent",
            )
            yield NativeChart(
                words.metric_name("flagged"),
                "",
                gaps,
                say("samples.ks_chart", score=best.score),
                "percent",
            )

    def _table(self, sample: Findings, result: Result, words: Words) -> Table:
        say, columns = words.say, self.tables[result]
        header = [say("report.gains_band")]
        cells: list[Row] = [
            [
                f"{band}{_MARK}" if is_reversed else str(band)
                for band, is_reversed in zip(columns["band"], columns["reversal"], strict=True)
            ]
        ]
        if not result.shares_bands:
            header += [say("report.gains_lowest"), say("report.gains_highest")]
            cells += (
                [words.score(x, brief=True) for x in columns[end]] for end in ("lowest", "highest")
            )
        else:
            header.append(say("samples.range"))
            cells.append(list(words.ranges(result)))
        total: Row = [say("words.total"), *("" for _ in header[1:])]
        sums = _totals(columns)
        for name, style in _STYLES.items():
            header.append(say(f"report.gains_{name}"))
            cells.append([number(x, style) for x in columns[name]])
            total.append(number(sums[name], style) if name in sums else "")
        names = [words.name_in_group(result)]
        if self.findings.samples:
            names.insert(1, words.sample(sample))
        return Table(
            header,
            [*zip(*cells, strict=True), total],
            say("report.gains", score=words.join(names)),
            has_total=True,
        )


def _figures(metric: str, tables: dict[Result, Columns | None]) -> Iterator[Figure]:
    """Give every band of every result. One that a result lacks is undefined, and fails if it is named."""
    most = max(len(columns[metric]) for columns in tables.values() if columns)
    for result, columns in tables.items():
        # Rows without a table have one undefined band, which fails as their AUC does.
        values, cases = (columns[metric], columns["cases"]) if columns else ([math.nan], [1])
        for band in range(1, most + 1):
            is_empty = band > len(values) or not cases[band - 1]
            value = values[band - 1] if band <= len(values) else math.nan
            yield Figure(
                metric,
                value,
                score=result.score,
                sample=result.sample,
                group=result.group,
                term=f"band {band}",
                only_by_name=is_empty,
            )


def _totals(columns: Columns) -> dict[str, float]:
    sums = {name: sum(columns[name]) for name in ("cases", "positives", "negatives")}
    gaps = [gap for gap in columns["ks"] if not math.isnan(gap)]
    return sums | {
        "share": 1.0,
        "rate": sums["positives"] / sums["cases"],
        "odds": float(divide(sums["negatives"], sums["positives"])),
        "ks": max(gaps, default=math.nan),
    }


def _from_zero(values: Sequence[float]) -> list[float]:
    """Return the points of a cumulative curve. The band of missing scores has none."""
    return [0.0, *filterfalse(math.isnan, values)]
