"""Several rows for one subject: how many subjects there are, and how that was allowed for."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from fourfold._stats.bootstrap import MOST_LOTS
from fourfold._text import Locale, Text
from fourfold._topics.data import Data
from fourfold._topics.figures import Figure
from fourfold._topics.topic import Topic
from fourfold._topics.words import Words

if TYPE_CHECKING:
    from fourfold._dataset.dataset import Dataset

FEW_CLUSTERS = 10  # A variance between fewer is too uncertain for t to make up for.


class ClusteredRows(Topic):
    """The subjects of a report that was given `cluster`."""

    key = "clusters"
    gives = ("n_clusters",)
    lacking = "gate.cluster"
    count = fewest = 0

    def read(self, dataset: "Dataset") -> None:
        if self.roles.cluster is not None:
            self.count, self.fewest = dataset.in_memory().count_clusters()

    def accounting(self, words: Words) -> Iterator[str]:
        if self.count:
            yield words.say("clusters.count", count=self.count, column=self.roles.cluster)

    def figures(self) -> Iterator[Figure]:
        for result in (*self.findings.results, *self.findings.calls):
            if (count := result.decision.confusion.n_clusters) is not None:
                yield Figure("n_clusters", float(count), score=result.score, group=result.group)
        for part in self.findings.class_results:
            if (count := part.model.n_clusters) is not None:
                yield Figure("n_clusters", float(count), score=part.score, group=part.group)

    def add_data(self, data: Data, locale: Locale) -> None:
        if self.count:
            data |= {"cluster": self.roles.cluster, "n_clusters": self.count}

    def notes(self) -> Iterator[Text]:
        if not self.count:
            return
        if self.fewest < FEW_CLUSTERS:
            yield Text("clusters.few", count=self.fewest)
        groups = [figure for figure in self.figures() if figure.group is not None]
        if small := {str(x.group) for x in groups if x.value and x.value < FEW_CLUSTERS}:
            yield Text("clusters.few_in_groups", count=len(small), least=FEW_CLUSTERS)

    def methods(self, words: Words) -> Iterator[Text]:
        if not self.count:
            return
        yield Text("methods.clusters", column=self.roles.cluster)
        if self.roles.scores:
            yield Text("methods.clusters_auc")
        yield from (Text("methods.clusters_others"), Text("methods.clusters_resamples"))
        if self.count > MOST_LOTS:
            yield Text("methods.clusters_lots", lots=MOST_LOTS)
        yield Text("methods.clusters_t")
