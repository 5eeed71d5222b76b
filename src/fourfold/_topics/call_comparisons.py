"""Whether two methods differ in sensitivity, specificity or any other metric of their calls."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from fourfold._blocks import Block, Paragraph
from fourfold._findings.request import PAIRED
from fourfold._model import comparison
from fourfold._model.comparison import Comparison
from fourfold._model.families import Family
from fourfold._model.names import OF_TABLES, find
from fourfold._model.paired_calls import PairedCalls
from fourfold._model.results import Result, called, group_name
from fourfold._model.table_intervals import PREDICTIVE
from fourfold._text import Text
from fourfold._text.tables import Row, Table, number
from fourfold._topics import families, leading
from fourfold._topics.columns import OF_EACH_CLASS
from fourfold._topics.words import Words, about

if TYPE_CHECKING:
    from fourfold._dataset.dataset import Dataset

MOST_DIFFERENCES = 4  # In the headline.


class _Crossed(NamedTuple):
    """How many cases of each class both calls flag, only the first, only the second, and neither."""

    names: Sequence[str]
    positives: list[float]
    negatives: list[float]


class CallComparisons(families.Comparing):
    """Each call against each other call or score, and scores at their cut-offs if that was asked for."""

    key = "paired"
    needs = "rows"

    def read(self, dataset: "Dataset") -> None:
        self.crossed: list[_Crossed] = []
        wanted = self._wanted()
        self.lacks_rows = bool(wanted) and not dataset.has_rows
        if not wanted or self.lacks_rows:
            return
        table = dataset.in_memory()
        settings = self.measures.settings
        results = {
            (str(r.score), group_name(r.group)): r
            for r in (*self.findings.results, *self.findings.calls)
        }
        for part, every in zip(table.slices, table.rows, strict=True):
            if self.roles.is_fold(part.group):
                continue
            where = group_name(part.group)
            pairs: dict[str, list[Comparison]] = {name: [] for name in self._metrics}
            for names, metrics in wanted.items():
                rows = every.having(names)
                both = [results[name, where] for name in names]
                a, b = (
                    called(rows.scores[name].values, result)
                    for name, result in zip(names, both, strict=True)
                )
                paired = PairedCalls(names, rows.actual, a, b, rows.amounts)
                if part.group is None:
                    cells = paired.weight.tolist()
                    self.crossed.append(_Crossed(names, cells[:4], cells[4:]))
                for metric in metrics:
                    pairs[metric].append(
                        self._corrected(paired.compare(metric, settings), both, where)
                    )
            self.families += [
                Family(metric=metric, pairs=comparison.with_holm(found), group=part.group)
                for metric, found in pairs.items()
                if found
            ]

    @property
    def _metrics(self) -> list[str]:
        """Return the metrics that any pair may be compared in. At a given prevalence, PPV and NPV have no test."""
        every = dict.fromkeys((*PAIRED, *self.request.compared_at_cutoffs))
        return [x for x in every if self.measures.prevalence is None or x not in PREDICTIVE]

    def _wanted(self) -> dict[tuple[str, str], list[str]]:
        """Return the metrics in which to compare each pair."""
        request, calls = self.request, self.request.call_names
        if request.independent or not (calls or request.compared_at_cutoffs):
            return {}
        scores = self.roles.scores
        names = [
            *(x.name for x in scores if not x.terms),
            *calls,
            *(x.name for x in scores if x.terms),
        ]
        found = {
            pair: [
                x
                for x in self._metrics
                if x in request.compared_at_cutoffs or (x in PAIRED and set(pair) & set(calls))
            ]
            for pair in request.pairs(names)
        }
        return {pair: metrics for pair, metrics in found.items() if metrics}

    def _corrected(self, pair: Comparison, both: Sequence[Result], where: str) -> Comparison:
        if all(result.decision.expected is None for result in both):
            return pair
        self.uncorrected[pair.metric, where, pair.a, pair.b] = pair
        first, second = (result.decision.flattery(pair.metric) for result in both)
        return comparison.corrected(pair, second - first)

    def notes(self) -> Iterator[Text]:
        if self.lacks_rows:
            yield Text("samples.needs_rows", what=Text("samples.paired_calls"))

    def methods(self, words: Words) -> Iterator[Text]:
        made = {family.metric for family in self.families}
        shares = {name for name in made if find(name, OF_TABLES).kind == "proportion"}
        if shares - set(PREDICTIVE):
            kind = (
                "clustered" if self.roles.cluster else "weighted" if self.roles.weights else "exact"
            )
            yield Text(f"methods.mcnemar_{kind}")
        if shares & set(PREDICTIVE):
            yield Text("methods.leisenring")
        if shares:
            yield Text("methods.paired_interval")
        if others := sorted(made - shares):
            yield Text(
                "samples.method_linearised", metrics=[words.in_sentence(about(x)) for x in others]
            )
        if self.uncorrected:
            yield Text("methods.paired_corrected")
        yield from families.adjustment_methods(self.families, self.measures.settings.level)

    def headline(self, words: Words) -> Iterator[Paragraph]:
        """State the clearest differences in sensitivity and specificity, or that none was shown."""
        pairs = [
            x
            for f in self.families
            if f.group is None and f.metric in OF_EACH_CLASS
            for x in f.pairs
        ]
        differing = sorted((x for x in pairs if x.differs), key=lambda pair: pair.p_adjusted)
        # One is usually bought with the other, so the two take turns.
        turns = zip_longest(*([x for x in differing if x.metric == name] for name in OF_EACH_CLASS))
        shown = [pair for turn in turns for pair in turn if pair is not None][:MOST_DIFFERENCES]
        shown.sort(key=lambda pair: OF_EACH_CLASS.index(pair.metric))
        sentences = [families.verdict(pair, leading.measure(pair.metric), words) for pair in shown]
        if len(differing) > len(shown):
            sentences.append(Text("study.more_differences", count=len(differing) - len(shown)))
        if pairs and not shown:
            metrics = dict.fromkeys(words.in_sentence(about(pair.metric)) for pair in pairs)
            versus = self.request.versus
            key = "study.calls_level" if versus is None else "study.level_with"
            sentences.append(Text(key, metrics=list(metrics), versus=versus))
        yield words.paragraph(sentences)

    def main(self, words: Words) -> Iterator[Block]:
        yield self._table([family for family in self.families if family.group is None], words)

    def supplement(self, words: Words) -> Iterator[Block]:
        say = words.say
        rows: list[Row] = [
            [say("study.pair", a=a, b=b), name, *(number(x, "count") for x in cells)]
            for (a, b), *classes in self.crossed
            for name, cells in zip(words.class_names(), classes, strict=True)
        ]
        header = [
            say("office.comparison"),
            say("classes.label"),
            *(say(f"study.{x}") for x in ("both", "first_only", "second_only", "neither")),
        ]
        yield Table(header, rows, say("study.crossed_title"), labels=2)
        table = self._table([family for family in self.families if family.group is not None], words)
        yield replace(table, title=table.title + say("report.by_group"))

    def _table(self, shown: Sequence[Family], words: Words) -> Table:
        table = families.figures_table(
            shown, list(map(leading.measure, self._metrics)), self.title(words), words
        )
        return replace(
            table, footnotes=[words.say("methods.paired_corrected")] if self.uncorrected else []
        )
