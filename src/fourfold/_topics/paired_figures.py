"""Two models of the same rows, compared in their losses or in figures of many classes."""

import math
from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING

from fourfold._blocks import Block, Paragraph
from fourfold._model import class_metrics, comparison, losses
from fourfold._model.class_comparison import PairedClasses
from fourfold._model.comparison import Comparison
from fourfold._model.families import Family
from fourfold._model.results import Group, group_name
from fourfold._stats.calibration import LOSSES
from fourfold._text import Text
from fourfold._topics import families, leading
from fourfold._topics.figures import Figure
from fourfold._topics.leading import Measure
from fourfold._topics.words import MOST_TOLD, Words

if TYPE_CHECKING:
    from fourfold._dataset.dataset import Dataset
    from fourfold._dataset.rows import CheckedRows


class PairedFigures(families.Comparing):
    """Some pairs of models, compared in some figures, in each slice but the folds."""

    def pairs(self) -> list[tuple[str, str]]:
        """Return the pairs to compare."""
        raise NotImplementedError

    def compared_in(self) -> list[Measure]:
        """Return the figures to compare them in, the one for the headline first."""
        raise NotImplementedError

    def compare(self, names: tuple[str, str], rows: "CheckedRows") -> Iterator[Comparison]:
        """Compare a pair in each figure, on the rows that have both."""
        raise NotImplementedError

    def read(self, dataset: "Dataset") -> None:
        self.groups: list[Group | None] = []
        self.lacks_rows = bool(self.pairs()) and not dataset.has_rows
        if not self.pairs() or self.lacks_rows:
            return
        for part, every in zip(dataset.slices, dataset.in_memory().rows, strict=True):
            if self.roles.is_fold(part.group):
                continue
            self.groups.append(part.group)
            shared = ((names, every.having(names)) for names in self.pairs())
            found = [list(self.compare(names, rows)) for names, rows in shared if rows.actual.size]
            for alike in zip(*found, strict=True):
                pairs = comparison.with_holm(alike)
                self.families.append(Family(metric=pairs[0].metric, pairs=pairs, group=part.group))

    def figures(self) -> Iterator[Figure]:
        """Give every pair in every slice. One that could not be compared there is undefined."""
        found = {
            (family.metric, group_name(family.group), pair.a, pair.b): pair
            for family in self.families
            for pair in family.pairs
        }
        for group, measure, (a, b) in product(self.groups, self.compared_in(), self.pairs()):
            pair = found.get((measure.name, group_name(group), a, b))
            yield from self.figures_of_pair(measure.name, group, a, b, pair)

    def notes(self) -> Iterator[Text]:
        if self.lacks_rows:
            yield Text("samples.needs_rows", what=Text(f"samples.{self.key}_needed"))
        yield from families.untested_notes(self.families)

    def methods(self, words: Words) -> Iterator[Text]:
        if self.families:
            yield Text(f"samples.method_{self.key}")
        yield from families.adjustment_methods(self.families, self.measures.settings.level)

    def title(self, words: Words) -> str:
        return words.say(f"samples.{self.key}")

    def headline(self, words: Words) -> Iterator[Paragraph]:
        """State the clearest differences in the first figure. Across folds, their own test speaks instead."""
        if not self.families or self.families[0].group is not None or self.roles.fold:
            return
        measure = self.compared_in()[0]
        tested = [pair for pair in self.families[0].pairs if not math.isnan(pair.p)]
        clearest = sorted(tested, key=lambda pair: pair.p_adjusted)[:MOST_TOLD]
        yield words.paragraph(families.verdict(pair, measure, words) for pair in clearest)

    def main(self, words: Words) -> Iterator[Block]:
        whole = [family for family in self.families if family.group is None]
        yield families.figures_table(whole, self.compared_in(), self.title(words), words)

    def supplement(self, words: Words) -> Iterator[Block]:
        within = [family for family in self.families if family.group is not None]
        title = self.title(words) + words.say("report.by_group")
        yield families.figures_table(within, self.compared_in(), title, words)


class LossComparisons(PairedFigures):
    """Each pair of probabilities, in the Brier score and the log loss."""

    key = "losses"
    needs = "rows"

    def pairs(self) -> list[tuple[str, str]]:
        """Leave out a model that was fitted to these rows, since that lowers its losses."""
        judged = [x for x in self.findings.overall if x.is_probability and x.fitted is None]
        return self.request.paired([str(x.score) for x in judged])

    def compared_in(self) -> list[Measure]:
        return list(map(leading.loss_measure, LOSSES))

    def compare(self, names: tuple[str, str], rows: "CheckedRows") -> Iterator[Comparison]:
        columns = [rows.scores[name].values for name in names]
        settings = self.measures.settings
        return (
            losses.compare(x, names, rows.actual, columns, rows.amounts, settings) for x in LOSSES
        )


class ClassComparisons(PairedFigures):
    """Each pair of models that predict many classes."""

    key = "models"

    def read(self, dataset: "Dataset") -> None:
        self.size = len(dataset.codebook.labels.many)
        self.grades = dataset.codebook.labels.grades
        super().read(dataset)

    def pairs(self) -> list[tuple[str, str]]:
        return self.request.pairs(self.roles.calls)

    def compared_in(self) -> list[Measure]:
        usual = ("accuracy", "macro_f1", "balanced_accuracy", "kappa")
        wanted = dict.fromkeys((*usual, *self.request.averages, *self.request.class_metrics))
        return list(map(leading.class_measure, wanted))

    def compare(self, names: tuple[str, str], rows: "CheckedRows") -> Iterator[Comparison]:
        predictions = [rows.scores[name].values for name in names]
        paired = PairedClasses(
            names, rows.actual, predictions, rows.amounts, self.size, self.grades
        )
        return (
            paired.compare(class_metrics.find(x.name), self.measures.settings)
            for x in self.compared_in()
        )
