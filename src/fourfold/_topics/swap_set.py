"""The swap set: whom one score flags and another lets through, and how many of them are positive."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from fourfold._blocks import Block, Section
from fourfold._model.decision import Decision
from fourfold._model.results import called
from fourfold._text import Text
from fourfold._text.tables import Row, Table, number
from fourfold._topics.figures import Figure, figure_of
from fourfold._topics.topic import Topic
from fourfold._topics.words import Words, with_interval

if TYPE_CHECKING:
    from fourfold._dataset.dataset import Dataset

MOST_PAIRS = 6
CELLS = ("both", "first_only", "second_only", "neither")
_OF_LENDERS = ("approval", "false_omission_rate", "flagged")


class SwapSet(Topic):
    """The four cells of each pair's calls, for a few scores."""

    key = "swap_set"
    gives = ("swap_cases", "swap_rate")
    lacking = "samples.gate_swap"

    def title(self, words: Words) -> str:
        return words.say("samples.swap_set")

    def read(self, dataset: "Dataset") -> None:
        #: For each pair, each cell as a call of its own, whose PPV is the cell's rate of positives.
        self.cells: dict[tuple[str, str], list[Decision]] = {}
        pairs = self.request.paired(self.roles.score_names)
        self.lacks_rows = bool(pairs) and not dataset.has_rows
        if self.lacks_rows or len(pairs) > MOST_PAIRS:
            return
        results = {result.score: result for result in self.findings.overall}
        measures = replace(self.measures, prevalence=None)
        for names in pairs:
            rows = dataset.in_memory().whole.having(names)
            if not rows.actual.size:
                continue
            a, b = (called(rows.scores[name].values, results[name]) for name in names)
            tables = map(rows.table_of, (a & b, a & ~b, ~a & b, ~(a | b)))
            self.cells[names] = [Decision(confusion=x, measures=measures) for x in tables]

    def figures(self) -> Iterator[Figure]:
        for names, decisions in self.cells.items():
            for cell, decision in zip(CELLS, decisions, strict=True):
                pair = ", ".join(names)
                yield Figure("swap_cases", float(_cases(decision)), score=pair, term=cell)
                yield figure_of("swap_rate", decision.metrics["ppv"], score=pair, term=cell)

    def figures_of(self, metric: str) -> Iterable[Figure]:
        return super().figures_of(metric) if metric in self.gives else ()

    @property
    def _is_wanted(self) -> bool:
        """Say whether the options are a lender's."""
        criteria = (result.decision.criterion for result in self.findings.overall)
        is_by_volume = any(x is not None and x.metric.name in _OF_LENDERS for x in criteria)
        return self.request.has_bands or is_by_volume

    def notes(self) -> Iterator[Text]:
        if self.lacks_rows and self._is_wanted:
            yield Text("samples.needs_rows", what=Text("samples.swap_needed"))

    def main(self, words: Words) -> Iterator[Block]:
        if self._is_wanted:
            yield from self._tables(words)

    def supplement(self, words: Words) -> Iterator[Block]:
        if not self._is_wanted and not words.medium.is_paper:
            yield from self._tables(words)

    def listings(self, words: Words) -> Iterator[Section]:
        yield Section(self.key, self.title(words), list(self._tables(words)))

    def _tables(self, words: Words) -> Iterator[Table]:
        say = words.say
        header = [
            say("samples.flagged_by"),
            *(say(f"report.gains_{x}") for x in ("cases", "share", "positives")),
        ]
        header.append(words.with_level(say("report.gains_rate")))
        for (a, b), decisions in self.cells.items():
            rows: list[Row] = [
                [
                    say(f"samples.swap_{cell}", a=a, b=b),
                    number(_cases(decision), "count"),
                    number(decision.confusion.flagged, "percent"),
                    number(decision.confusion.tp, "count"),
                    with_interval(decision.metrics["ppv"], "percent"),
                ]
                for cell, decision in zip(CELLS, decisions, strict=True)
            ]
            yield Table(header, rows, say("samples.swap_title", a=a, b=b))


def _cases(cell: Decision) -> float:
    return cell.confusion.tp + cell.confusion.fp
