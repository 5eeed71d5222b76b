"""What a topic can add to a report. Each method has a default, so a topic writes only what it has."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar, Literal

from fourfold._blocks import Block, Chart, Paragraph, Section, tables_in
from fourfold._findings.findings import Findings
from fourfold._model.class_results import ClassResults
from fourfold._model.estimate import Estimate
from fourfold._model.families import Family
from fourfold._model.results import Result
from fourfold._text import Locale, Text
from fourfold._topics.data import Data, plain
from fourfold._topics.figures import Figure
from fourfold._topics.words import Words

if TYPE_CHECKING:
    from fourfold._dataset.dataset import Dataset

_IN_JSON = (
    "score", "versus", "sample", "group", "term", "metric", "corrected",
    "value", "low", "high", "statistic", "p",
)  # fmt: skip


class Topic:
    """One subject of a report. It keeps nothing of the dataset, which a pickled report leaves out."""

    #: Its anchor in the page, and its key in the JSON if it adds no keys of its own.
    key = ""
    #: The names of its figures that are not in the registry of metrics, and what a gate is told
    #: about a report that lacks them.
    gives: ClassVar[tuple[str, ...]] = ()
    lacking: ClassVar[str] = "gate.absent"
    #: Where a table is split, a topic is made for each sample, unless it is about all of them.
    spans_samples: ClassVar[bool] = False
    #: What a sample must have for that: any rows, some with a label, or both classes for every score.
    needs: ClassVar[Literal["rows", "cases", "curves"]] = "cases"
    #: Whether the table of samples side by side takes the place of its main blocks on a screen.
    is_summed_up: ClassVar[bool] = False
    #: Whether the JSON has its figures in the entries of "results", and so needs no list of them.
    is_in_entries: ClassVar[bool] = False

    def __init__(self, findings: Findings, dataset: "Dataset | None") -> None:
        self.findings, self.request = findings, findings.request
        self.roles, self.measures = self.request.roles, self.request.measures
        if dataset is not None:
            self.read(dataset)

    def read(self, dataset: "Dataset") -> None:
        """Work out whatever needs the rows. The rest can wait until it is asked for."""

    def parts(self) -> Sequence["Topic"]:
        """Return the topic of each sample."""
        return [self]

    def title(self, words: Words) -> str:
        """Name its section."""
        return words.say(f"page.{self.key}")

    def figures(self) -> Iterable[Figure]:
        """Give its rows of the table of figures."""
        return ()

    def figures_of(self, metric: str) -> Iterable[Figure]:
        """Give the rows of one metric. A topic may work out one that it does not list."""
        return (figure for figure in self.figures() if figure.metric == metric)

    def compared(self) -> Iterable[Family]:
        """Give its comparisons, for `Report.comparisons`."""
        return ()

    def add_data(self, data: Data, locale: Locale) -> None:
        """Add its own keys to the JSON: by default, a list of its figures."""
        if self.is_in_entries:
            return
        rows = [{name: plain(getattr(row, name)) for name in _IN_JSON} for row in self.figures()]
        if rows:
            data[self.key] = rows

    def add_to_entry(self, result: Result, entry: Data, locale: Locale) -> None:
        """Add to one result's entry in the JSON, which holds what the topics before this one have added."""

    def further_entries(self, locale: Locale) -> Iterable[Data]:
        """Give the entries that follow those, as for further calls or for many classes."""
        return ()

    def has_details(self, result: Result) -> bool:
        """Say whether a result is among the best few. Notes that take resamples are only for those."""
        return result.ranked is None or result in self.findings.best_few

    def notes(self) -> Iterable[Text]:
        """Say what a reader must be told beside the numbers."""
        return ()

    def methods(self, words: Words) -> Iterable[Text]:
        """Give the sentences of its paragraph of methods."""
        return ()

    def accounting(self, words: Words) -> Iterable[str]:
        """Say what was read, and what was left out."""
        return ()

    def headline(self, words: Words) -> Iterable[Paragraph]:
        """State its conclusions."""
        return ()

    def main(self, words: Words) -> Iterable[Block]:
        """Give what every reader should see."""
        return ()

    def supplement(self, words: Words) -> Iterable[Block]:
        """Give what backs that up. A terminal leaves it out."""
        return ()

    def listings(self, words: Words) -> Iterable[Section]:
        """Give its sheets of a workbook: by default, one that holds all its tables."""
        tables = tables_in([*self.main(words), *self.supplement(words)])
        return [Section(self.key, self.title(words), tables)] if tables else []

    def charts(self, words: Words) -> Iterable[Chart]:
        """Give every chart that a figure file can ask it for."""
        return ()


class OfModel(Topic):
    """A topic of one model of many classes. Where a report has several, it is made for each."""

    @property
    def whole(self) -> ClassResults:
        """Return the model's results in all the rows."""
        return self.findings.class_results[0]


def lacking_notes(named: Iterable[tuple[object, Estimate]], score: str | None = None) -> list[Text]:
    """Say which of these estimates have no value or no interval, with one note for each reason."""
    by_reason: dict[Text, list[object]] = {}
    for name, estimate in named:
        if estimate.reason is not None:
            by_reason.setdefault(estimate.reason, []).append(name)
    notes = [Text("notes.lacking", metrics=names, reason=why) for why, names in by_reason.items()]
    return [
        Text("report.for_score", score=score, problem=note) if score else note for note in notes
    ]
