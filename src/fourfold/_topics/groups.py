"""Each group's results, and whether a score does better in one group than in another."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from fourfold._blocks import Block, Panel, Paragraph, Section
from fourfold._model.comparison import p_text
from fourfold._model.estimate import Estimate, plain_method
from fourfold._model.families import MOST_PAIRED_GROUPS, Family, of_independent
from fourfold._model.results import FEW_CASES, Group, Result, group_name
from fourfold._stats.areas import CURVE_METRICS
from fourfold._text import Locale, Text
from fourfold._text.tables import Table, number
from fourfold._topics import families
from fourfold._topics.columns import (
    OF_EACH_CLASS,
    ResultColumns,
    TableColumn,
    glance_columns,
    shown_at_cutoff,
)
from fourfold._topics.data import Data
from fourfold._topics.figures import Figure
from fourfold._topics.topic import Topic
from fourfold._topics.words import Words, about, stated

if TYPE_CHECKING:
    from fourfold._dataset.dataset import Dataset


class Standing(NamedTuple):
    """A group's value of the metric by which groups are ranked."""

    value: float
    #: Its metrics. Of thousands of groups, only those that are named need their intervals.
    estimates: Mapping[str, Estimate]
    group: Group | None
    too_small: bool


class GroupResults(Topic):
    """The groups of a report of two classes."""

    key = "groups"

    def read(self, dataset: "Dataset") -> None:
        method, settings = self.measures.comparison_method, self.measures.settings
        self.families: dict[str | None, Family] = {}
        for score, results in self.findings.groups_of.items():
            curves = {group_name(result.group): result.curve for result in results}
            if family := of_independent(
                curves, CURVE_METRICS["auc"], method, settings, score=score
            ):
                self.families[score] = family

    def figures(self) -> Iterator[Figure]:
        """Give every pair of groups, unless there are too many. One that could not be compared is undefined."""
        if not self.roles.scores:
            return
        for score, results in self.findings.groups_of.items():
            family = self.families.get(score, Family(metric="auc", pairs=()))
            pairs = {(pair.a, pair.b): pair for pair in family.pairs}
            for a, b in combinations(self._paired(results), 2):
                other = group_name(b.group)
                found = families.difference_figure("auc", pairs.get((group_name(a.group), other)))
                yield found._replace(score=score, group=a.group, versus=other, other_group=b.group)
            yield from families.overall_figure(family)

    def _paired(self, results: list[Result]) -> list[Result]:
        """Return all of a few groups; of many, those that any score has compared pair by pair."""
        if len(results) <= MOST_PAIRED_GROUPS:
            return results
        names = {x for family in self.compared() for pair in family.pairs for x in (pair.a, pair.b)}
        return [result for result in results if group_name(result.group) in names]

    def compared(self) -> list[Family]:
        return list(self.families.values())

    def add_data(self, data: Data, locale: Locale) -> None:
        families.add_families(self.compared(), data, locale)

    def notes(self) -> Iterator[Text]:
        one_class, small = {}, {}
        for result in self.findings.grouped:
            if result.is_pending:
                continue
            if not (result.n_pos and result.n_neg):
                one_class[group_name(result.group)] = result
            elif result.too_small:
                small[group_name(result.group)] = result
        if one_class:
            yield Text("notes.one_class_groups", count=len(one_class), groups=list(one_class))
        if small:
            yield Text("notes.small_groups", count=len(small), least=FEW_CASES)
        for shared in {family.shares_clusters for family in self.compared() if not family.pairs}:
            yield Text(
                "clusters.groups_untested" if shared else "notes.many_groups",
                most=MOST_PAIRED_GROUPS,
            )
        yield from families.untested_notes(self.compared())

    def methods(self, words: Words) -> Iterator[Text]:
        if not self.roles.by:
            return
        found = self.compared()
        yield Text("methods.groups", by=self.roles.by)
        if self.roles.scores:
            yield Text("methods.groups_cutoff")
        if any(x.too_small and not x.is_pending for x in self.findings.grouped):
            yield Text("methods.groups_small", least=FEW_CASES)
        if any(family.shares_clusters and family.pairs for family in found):
            yield Text("methods.shared_clusters")
        separate = [family for family in found if not family.shares_clusters]
        for method in dict.fromkeys(
            plain_method(f.pairs[0].difference) for f in separate if f.pairs
        ):
            yield Text(f"methods.groups_{method}")
        if any(family.overall for family in separate):
            yield Text("methods.overall_independent")
        yield from families.adjustment_methods(found, self.measures.settings.level)

    def headline(self, words: Words) -> Iterator[Paragraph]:
        for whole in words.told:
            groups = [x for x in self.findings.groups_of[whole.score] if not x.is_pending]
            standings = list(map(_standing, groups))
            metric = "accuracy" if whole.ranked is None else "auc"
            sentences = list(range_of(standings, metric, whole.score, words))
            family = self.families.get(whole.score)
            if family and not math.isnan(family.p) and sum(not r.too_small for r in groups) > 1:
                differ = family.p < 1 - self.measures.settings.level
                key = "prose.groups_differ" if differ else "prose.groups_level"
                sentences.append(Text(key, p=p_text(family.p)))
            yield words.paragraph(sentences)

    def main(self, words: Words) -> Iterator[Block]:
        if not self.findings.grouped:
            return
        shown = self.findings.overall
        if not words.medium.is_paper:
            shown = words.detailed
            if self.roles.scores:
                results = [
                    *shown,
                    *(r for whole in shown for r in self.findings.groups_of[whole.score]),
                ]
                yield words.chart("forest", [Panel("forest", results)], "rows")
        yield from (self._at_a_glance(whole, words) for whole in shown)
        if self._are_pairs_wanted:
            yield from self._comparisons(shown, words)

    def supplement(self, words: Words) -> Iterator[Block]:
        if self.findings.grouped and not self._are_pairs_wanted:
            yield from self._comparisons(words.detailed, words)

    @property
    def _are_pairs_wanted(self) -> bool:
        """Say whether every pair of groups is worth a place. Among months or in several samples, it is not."""
        return self.roles.split is None and not self.findings.has_ordered_groups

    def listings(self, words: Words) -> Iterator[Section]:
        if self.findings.grouped:
            tables = list(self._comparisons(self.findings.overall, words))
            yield Section("comparisons", words.say("office.comparisons"), tables)
            yield Section("groups", words.say("office.groups"), [self._in_full(words)])

    def _at_a_glance(self, whole: Result, words: Words) -> Table:
        of = ResultColumns(words)
        results = self.findings.groups_of[whole.score]
        if whole.ranked is None:
            columns = [
                *of.sizes(),
                *map(of.value, filter(words.shows, (*OF_EACH_CLASS, "accuracy", "f1"))),
            ]
        else:
            columns = [*glance_columns(of), *map(of.value, OF_EACH_CLASS)]
        key = "report.groups" if whole.ranked is None else "report.groups_at"
        title = words.say(key, score=whole.score, condition=words.condition(whole.decision))
        footnotes = of.small_note(results)
        family = self.families.get(whole.score)
        if family and not (family.pairs and self._are_pairs_wanted):
            footnotes += families.overall_test(family, words)
        table = of.table(results, [of.group(), *columns], title, footnotes)
        return replace(table, essential=extremes(list(map(_standing, results)), words))

    def _comparisons(self, shown: Sequence[Result], words: Words) -> Iterator[Table]:
        for whole in shown:
            if (family := self.families.get(whole.score)) and family.pairs:
                title = words.say("report.of_groups", metric=about("auc"), score=whole.score)
                yield families.pairs_table([family], title, words)

    def _in_full(self, words: Words) -> Table:
        """Give each score in each group a row."""
        of = ResultColumns(words)
        say = words.say
        findings = self.findings
        columns = [of.score(), of.group(), *of.sizes()]
        columns.append(of.count(say("office.left_out"), lambda result: result.n_dropped))
        if self.roles.scores:
            others = [x for x in findings.overall[0].metrics if x not in ("auc", "break_even")]
            columns += [of.estimate("auc", with_level=True), of.against_chance()]
            columns += [
                *(of.estimate(name, with_level=True) for name in others),
                of.cutoff(),
            ]
        columns += of.cells()
        columns.append(
            TableColumn(say("office.assumed"), lambda r: number(r.decision.prevalence, "percent"))
        )
        columns += [
            of.estimate(name, with_level=True) for name in shown_at_cutoff(findings.overall)
        ]
        results = [result for own in findings.groups_of.values() for result in own]
        footnotes = of.small_note(results)
        for family in self.families.values():
            if not family.pairs:
                footnotes += [
                    say("report.for_score", score=family.score, problem=x)
                    for x in families.overall_test(family, words)
                ]
        key = "office.groups_at_title" if self.roles.scores else "office.groups_title"
        return of.table(results, columns, say(key, by=self.roles.by), footnotes)


def _standing(result: Result) -> Standing:
    if result.ranked is None:
        value, estimates = result.decision.confusion.accuracy, result.decision.metrics
    else:
        value, estimates = result.value(CURVE_METRICS["auc"]), result.metrics
    return Standing(value, estimates, result.group, result.too_small)


def extremes(standings: Sequence[Standing], words: Words) -> list[int]:
    """Return the places of the worst and the best group that can be judged, and of the worst of all."""
    ranked = sorted(
        (at for at, x in enumerate(standings) if not math.isnan(x.value)),
        key=lambda at: (standings[at].value, words.group(standings[at].group)),
    )
    judged = [at for at in ranked if not standings[at].too_small]
    return [*judged[:1], *judged[-1:], *ranked[:1]]


def named_groups(results: Sequence[Result], words: Words) -> list[Group | None]:
    """Return the groups that are at those extremes, among one score's results."""
    return [results[at].group for at in extremes(list(map(_standing, results)), words)]


def range_of(
    standings: Sequence[Standing], metric: str, score: str | None, words: Words
) -> Iterator[Text]:
    """Name the worst and the best of the groups that are large enough to judge."""
    style, by = about(metric).style, words.findings.request.roles.by
    judged = [x for x in standings if not x.too_small]
    if len(judged) > 1:
        worst, best = (judged[at] for at in extremes(judged, words)[:2])
        ends = {
            "low": stated(worst.estimates[metric], style),
            "high": stated(best.estimates[metric], style, again=True),
            "worst": words.group(worst.group),
            "best": words.group(best.group),
        }
        yield Text(f"prose.groups_{metric}", by=by, score=score, **ends)
        if len(judged) < len(standings):
            yield Text("prose.groups_left", count=len(standings) - len(judged))
    elif standings:
        yield Text("prose.groups_few", by=by)
