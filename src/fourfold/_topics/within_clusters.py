"""How well a score ranks one subject's own rows, which is what a recommender is for."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from fourfold._blocks import Block, Paragraph
from fourfold._model import comparison
from fourfold._model.estimate import Estimate
from fourfold._model.families import Family
from fourfold._model.results import Result
from fourfold._model.validation import shifted
from fourfold._model.within import METRIC
from fourfold._text import Locale, Text
from fourfold._topics import families
from fourfold._topics.columns import ResultColumns, TableColumn
from fourfold._topics.data import Data, estimate_data
from fourfold._topics.figures import Figure, figure_of
from fourfold._topics.words import Words, stated, with_interval

if TYPE_CHECKING:
    from fourfold._dataset.dataset import Dataset


class WithinClusters(families.Comparing):
    """The mean AUC within the subjects that have cases of both classes."""

    key = "within"
    gives = (METRIC,)
    lacking = "gate.within"

    def read(self, dataset: "Dataset") -> None:
        self.found: dict[Result, Estimate] = {}
        self.counted: dict[Result, int] = {}
        if self.roles.cluster is None:
            return
        scores, settings = self.roles.scores, self.measures.settings
        own = {
            score.name: [aucs for (aucs,) in dataset.in_memory().within_clusters([score])]
            for score in scores
        }
        if not any(slices[0].aucs.size for slices in own.values()):
            return
        in_order = (aucs for of_slice in zip(*own.values(), strict=True) for aucs in of_slice)
        for result, aucs in zip(self.findings.results, in_order, strict=True):
            self.found[result] = aucs.estimate(settings)
            self.counted[result] = aucs.aucs.size
        pairs = []
        named = {
            score.name: score
            for score in scores
            if not score.terms or not self.findings.is_reference
        }
        for first, second in self.request.paired(list(named)):
            a, b = named[first], named[second]
            shared = [list(both) for both in zip(own[a.name], own[b.name], strict=True)]
            if any(dataset.losses.count("no_score", score.name) for score in (a, b)):
                shared = dataset.in_memory().within_clusters([a, b])
            pairs.append([x.minus(y, (a.name, b.name), settings) for x, y in shared])
        for part, of_slice in zip(dataset.slices, zip(*pairs, strict=True), strict=False):
            self.families.append(
                Family(metric=METRIC, pairs=comparison.with_holm(of_slice), group=part.group)
            )

    def _corrected(self, result: Result) -> Estimate:
        """Return the AUC within subjects, which a fit is taken to flatter as much as the overall one."""
        if result.fitted is None:
            return self.found[result]
        return shifted(self.found[result], -result.optimism("auc"), (0, 1))

    def figures(self) -> Iterator[Figure]:
        for result, found in self.found.items():
            yield figure_of(METRIC, found, score=result.score, group=result.group)
            if result.fitted is not None:
                yield figure_of(
                    METRIC,
                    self._corrected(result),
                    score=result.score,
                    group=result.group,
                    corrected=True,
                )
        yield from super().figures()

    def add_to_entry(self, result: Result, entry: Data, locale: Locale) -> None:
        if result in self.found:
            entry["metrics"][METRIC] = estimate_data(self.found[result], locale) | {
                "n_clusters": self.counted[result]
            }
            if result.fitted is not None and result.group is None:
                entry["expected"][METRIC] = estimate_data(self._corrected(result), locale)

    def methods(self, words: Words) -> Iterator[Text]:
        if self.found:
            yield Text("methods.within")
        if self.families:
            yield Text("methods.within_compared")
        yield from families.adjustment_methods(self.families, self.measures.settings.level)

    def headline(self, words: Words) -> Iterator[Paragraph]:
        judged = [result for result in self.findings.overall if self.counted.get(result)]
        if not judged:
            return
        # The score that leads within subjects need not be the one that leads overall.
        found = {result: self._corrected(result) for result in judged}
        best = max(judged, key=lambda result: found[result].value)
        each = []
        for result in (x for x in judged if x in words.told or x is best):
            key = "office.of_score" if result.fitted is None else "clusters.corrected"
            each.append(Text(key, score=result.score, value=stated(found[result])))
        sentences = [Text("clusters.within", aucs=words.join(each))]
        overall = self.findings.best_first[0]
        if overall in judged and found[best].value > found[overall].value:
            sentences.append(Text("clusters.other_leader", best=best.score, overall=overall.score))
        yield words.paragraph(sentences)

    def main(self, words: Words) -> Iterator[Block]:
        of = ResultColumns(words)
        say = words.say
        columns = [
            TableColumn(say("report.score"), words.name_in_group, is_label=True),
            of.count(say("clusters.mixed"), self.counted.__getitem__),
            TableColumn(words.with_level("AUC"), lambda result: with_interval(self.found[result])),
        ]
        yield of.table(self.found, columns, say("page.within"))
        for in_groups in (False, True):
            if alike := [
                family for family in self.families if (family.group is not None) == in_groups
            ]:
                title = say("clusters.compared") + (say("report.by_group") if in_groups else "")
                yield families.pairs_table(alike, title, words)
