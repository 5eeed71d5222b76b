"""Gains: what is found by working down the cases from the riskiest, band by band."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import zip_longest

from fourfold._blocks import Beside, Block, Chart, Section
from fourfold._model.gains import Bands
from fourfold._model.results import Columns, Result
from fourfold._text import Locale, Text
from fourfold._text.tables import Table, number
from fourfold._topics.data import Data, records
from fourfold._topics.figures import Figure
from fourfold._topics.topic import Topic
from fourfold._topics.words import Words

_STYLES = {
    "cases": "count", "share": "percent", "positives": "count", "rate": "percent", "lift": "ratio",
    "sensitivity": "percent", "fpr": "percent", "ks": "fixed",
}  # fmt: skip


class Gains(Topic):
    """Each score's tenths or, if bands were asked for, those bands in every slice."""

    key = "gains"
    gives = ("share", "rate", "lift")

    @cached_property
    def tables(self) -> dict[Result, Columns]:
        """Return each result's table, column by column."""
        bands = self.request.bands or Bands(10)
        return {result: found for result in self._banded if (found := result.gains(bands))}

    @property
    def _banded(self) -> Sequence[Result]:
        return self.findings.overall if self.request.bands is None else self.findings.results

    def figures(self) -> Iterator[Figure]:
        for name in self.gives:
            yield from self.figures_of(name)

    def figures_of(self, metric: str) -> Iterator[Figure]:
        """Give every band of every result. One that a result lacks is undefined, and fails if it is named."""
        if metric not in self.gives:
            return
        most = max(len(columns[metric]) for columns in self.tables.values())
        for result in self._banded:
            values = self.tables[result][metric] if result in self.tables else [math.nan]
            for band, value in zip_longest(range(1, most + 1), values, fillvalue=math.nan):
                yield Figure(
                    metric,
                    value,
                    score=result.score,
                    group=result.group,
                    term=f"band {band}",
                    only_by_name=band > len(values),
                )

    def add_data(self, data: Data, locale: Locale) -> None:
        for result, entry in self.entries(data):
            if result in self.tables:
                entry["gains"] = records(self.tables[result])

    def methods(self, words: Words) -> Iterator[Text]:
        if self.request.bands is not None:
            yield Text("methods.gains")

    def main(self, words: Words) -> Iterator[Block]:
        if self.request.bands is not None:
            yield from self._blocks(words)

    def supplement(self, words: Words) -> Iterator[Block]:
        if self.request.bands is None and not words.medium.is_paper:
            yield from self._blocks(words)

    def _blocks(self, words: Words) -> Iterator[Block]:
        shown = self.findings.overall
        if words.medium.has_pictures and not words.medium.is_paper:
            shown = words.detailed
            yield Beside([replace(chart, shape="flat") for chart in _charts(shown, words)])
        yield from (self._table(result, words) for result in shown)

    def listings(self, words: Words) -> Iterator[Section]:
        yield Section(
            "gains", words.say("office.gains"), [self._table(r, words) for r in self.tables]
        )

    def charts(self, words: Words) -> list[Chart]:
        return _charts(self.findings.overall, words)

    def _table(self, result: Result, words: Words) -> Table:
        columns = self.tables[result]
        ends = [[words.score(x, brief=True) for x in columns[end]] for end in ("lowest", "highest")]
        figures = [[number(x, style) for x in columns[name]] for name, style in _STYLES.items()]
        header = [words.say(f"report.gains_{x}") for x in ("band", "lowest", "highest", *_STYLES)]
        rows = list(zip(map(str, columns["band"]), *ends, *figures, strict=True))
        return Table(header, rows, words.say("report.gains", score=words.name_in_group(result)))


def _charts(results: list[Result], words: Words) -> list[Chart]:
    return [words.plot("gains", results, "gains_chart"), words.plot("lift", results)]
