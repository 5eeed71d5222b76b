"""Whether one score beats another, in the whole table and within each group."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING

from fourfold._blocks import Block, Paragraph, Section
from fourfold._dataset.roles import Score
from fourfold._findings.findings import MOST_DRAWN
from fourfold._model import comparison
from fourfold._model.comparison import Comparison
from fourfold._model.families import Family, of_independent
from fourfold._model.results import Group, group_name
from fourfold._progress import announce
from fourfold._stats.areas import CURVE_METRICS, CurveMetric
from fourfold._text import Text
from fourfold._text.tables import Table
from fourfold._topics import families, groups
from fourfold._topics.figures import Figure
from fourfold._topics.words import Words, about

if TYPE_CHECKING:
    from fourfold._dataset.dataset import Dataset

_MOST_NAMED = 5


class ScoreComparisons(families.Comparing):
    """Each pair of scores."""

    key = "comparisons"
    needs = "rows"

    def read(self, dataset: "Dataset") -> None:
        self.groups = [part.group for part in dataset.slices]
        self.metrics = {m.name: m for m in (CURVE_METRICS["auc"], *self.measures.asked_of_curves)}
        self.nested: set[tuple[str, str]] = set()
        self.pairs = self.request.pairs(self.roles.score_names)
        if not self.pairs:
            return
        announce(Text("progress.comparing"))
        for metric in self.metrics.values():
            found = (
                self._independent(metric)
                if self.request.independent
                else self._paired(dataset, metric)
            )
            kept = (x for x in found if x is not None and not self.roles.is_fold(x.group))
            self.families += filter(None, map(self._as_asked, kept))

    def _as_asked(self, family: Family) -> Family | None:
        """Keep the pairs that were asked for, each in its order and allowing for any fit to these rows."""
        is_fitted = any(result.fitted for result in self.findings.overall)
        if self.request.versus is None and not is_fitted:
            return family
        found = {(x.a, x.b): x for pair in family.pairs for x in (pair, pair.reversed())}
        pairs = [self._less_optimism(found[x], family.group) for x in self.pairs if x in found]
        if not pairs:
            return None
        overall = None if is_fitted else family.overall
        return replace(family, pairs=comparison.with_holm(pairs), overall=overall)

    def _less_optimism(self, pair: Comparison, group: Group | None) -> Comparison:
        """Correct a difference if either of the pair was fitted to these rows."""
        results = {result.score: result for result in self.findings.overall}
        first, second = results[pair.a], results[pair.b]
        if not (first.fitted or second.fitted):
            return pair
        shift = second.optimism(pair.metric) - first.optimism(pair.metric)
        corrected = comparison.corrected(pair, shift)
        for larger, smaller in ((first, pair.b), (second, pair.a)):
            if larger.fitted and smaller in larger.fitted.against:
                # DeLong's test is not valid between nested models, and theirs is of the whole table.
                self.nested.add((pair.a, pair.b))
                statistic, _, p = larger.fitted.against[smaller]
                if group is not None:
                    statistic = p = math.nan
                pair = replace(pair, statistic=statistic, p=p)
                corrected = replace(corrected, statistic=statistic, p=p)
                break
        self.uncorrected[pair.metric, group_name(group), pair.a, pair.b] = pair
        return corrected

    def _independent(self, metric: CurveMetric) -> Iterator[Family | None]:
        results = self.findings.results
        count = len(self.roles.scores)
        method, settings = self.measures.comparison_method, self.measures.settings
        for place, group in enumerate(self.groups):
            curves = {str(r.score): r.curve for r in results[place * count : (place + 1) * count]}
            yield of_independent(curves, metric, method, settings, group=group)

    def _paired(self, dataset: "Dataset", metric: CurveMetric) -> Iterator[Family]:
        """Compare each pair on the rows that have both, and all together on the rows that have all."""
        scores, measures = self.roles.scores, self.measures

        def compared(some: Sequence[Score]) -> list[comparison.Comparisons | None]:
            return dataset.compared(some, metric, measures.comparison_method, measures.settings)

        together = compared(scores)
        answers = [together]
        complete = [score for score in scores if not dataset.losses.count("no_score", score.name)]
        if len(complete) < len(scores) and len(scores) > 2:
            answers = [compared(complete)] if len(complete) > 1 else []
            answers += [
                compared(x) for x in combinations(scores, 2) if not all(s in complete for s in x)
            ]
        order = {score.name: place for place, score in enumerate(scores)}
        for place, group in enumerate(self.groups):
            pairs = [pair for answer in answers if (own := answer[place]) for pair in own.pairs]
            pairs.sort(key=lambda pair: (order[pair.a], order[pair.b]))
            if pairs:
                yield Family(
                    metric=metric.name,
                    pairs=tuple(pairs) if len(answers) == 1 else comparison.with_holm(pairs),
                    overall=together[place] if len(scores) > 2 else None,
                    group=group,
                )

    def figures(self) -> Iterator[Figure]:
        for metric in self.metrics:
            yield from self.figures_of(metric)

    def figures_of(self, metric: str) -> Iterator[Figure]:
        """Give every pair in every slice. One that could not be compared there is undefined."""
        if metric not in self.metrics:
            return
        found = {group_name(f.group): f for f in self.families if f.metric == metric}
        for group in (group for group in self.groups if not self.roles.is_fold(group)):
            family = found.get(group_name(group), Family(metric=metric, pairs=()))
            pairs = {(pair.a, pair.b): pair for pair in family.pairs}
            for a, b in self.pairs:
                inverted = self._inverted(group, a, b) if metric == "ks" else []
                for figure in self.figures_of_pair(metric, group, a, b, pairs.get((a, b))):
                    yield families.unless_inverted(figure, inverted)
            yield from families.overall_figure(family)

    def _inverted(self, group: Group | None, *scores: str) -> list[str]:
        """Return those of some scores whose largest gap lies against their stated direction."""
        own = (r for r in self.findings.results if r.group == group and r.score in scores)
        inverted = (r for r in own if r.directed_ks.value < r.value(CURVE_METRICS["ks"]) - 1e-12)
        return [str(result.score) for result in inverted]

    def notes(self) -> Iterator[Text]:
        yield from families.untested_notes(self.families)
        if self.pairs and not self.families:
            yield Text("notes.no_common_rows")

    def methods(self, words: Words) -> Iterator[Text]:
        tested: dict[str, dict[str, None]] = {}
        if any(family.shares_clusters for family in self.families):
            yield Text("methods.shared_clusters")
        separate = [family for family in self.families if not family.shares_clusters]
        for family in separate:
            pair = family.pairs[0]
            method = pair.difference.method.split()[-1]  # Without "corrected" or "clustered".
            key = f"methods.{'paired' if pair.paired else 'independent'}_{method}"
            tested.setdefault(key, {})[words.in_sentence(about(family.metric))] = None
        for key, metrics in tested.items():
            yield Text(key, metrics=list(metrics))
        account, independent = self.findings.account, self.request.independent
        if self.families and not independent and account and any(account.no_score.values()):
            yield Text("methods.shared_rows")
        if self.uncorrected:
            yield Text("methods.combination_compared")
        if any(family.overall for family in separate):
            yield Text("methods.overall_independent" if independent else "methods.overall_scores")
        yield from families.adjustment_methods(self.families, self.measures.settings.level)

    def headline(self, words: Words) -> Iterator[Paragraph]:
        """Say whether the best score is shown to beat the others. Across folds, their own test does."""
        if self.roles.fold is not None:
            return
        ranked = self.findings.best_first
        best = self.request.versus or ranked[0].score
        pairs = [
            pair if pair.a == best else pair.reversed()
            for family in self.families
            if family.metric == "auc" and family.group is None
            for pair in family.pairs
            if best in (pair.a, pair.b)
        ]
        is_paper_of_few = words.medium.is_manuscript and len(pairs) < _MOST_NAMED
        if len(ranked) == 2 or self.request.versus is not None or is_paper_of_few:
            sentences = [self._of_two(pair, words) for pair in pairs[:_MOST_NAMED]]
            yield words.paragraph(sentences, "ranking")
        elif pairs:
            is_alone = ranked[0].standing > ranked[1].standing
            lead = Text("prose.leads" if is_alone else "prose.shares_lead", best=best)
            yield words.paragraph([lead, *_against_the_rest(pairs, len(ranked) - 1)], "ranking")

    def _of_two(self, pair: Comparison, words: Words) -> Text:
        p = families.tested(pair, pair.p_adjusted, words)
        if {(pair.a, pair.b), (pair.b, pair.a)} & self.nested:
            p = Text("study.of_nested", p=p)
        if pair.difference.value < 0:
            pair = pair.reversed()
        if math.isnan(pair.p):
            return Text("prose.untested", a=pair.a, b=pair.b)
        key = "prose.higher" if pair.differs else "prose.level"
        if pair.differs and pair.difference.low <= 0:  # Only nested models can disagree so.
            key = "study.fits_better"
        return Text(key, a=pair.a, b=pair.b, difference=families.difference_of(pair), p=p)

    def main(self, words: Words) -> Iterator[Block]:
        shown = [x for x in self.families if not self._is_aside(x, words)]
        if words.medium.is_paper or len(self.roles.scores) <= MOST_DRAWN or self.request.versus:
            yield from self._tables(shown, words)
            return
        # On a screen, the pairs of all the rest would bury those of the best.
        best = self.findings.best_first[0].score
        kept = [replace(f, pairs=tuple(x for x in f.pairs if best in (x.a, x.b))) for f in shown]
        note = words.say("report.only_the_best", best=best)
        for table in self._tables(kept, words):
            yield replace(table, footnotes=[note, *table.footnotes])

    def supplement(self, words: Words) -> Iterator[Block]:
        yield from self._tables([x for x in self.families if self._is_aside(x, words)], words)

    def _is_aside(self, family: Family, words: Words) -> bool:
        """Say whether pairs only back up the rest: those in a slice and, in a paper, in any group."""
        if family.group is None:
            return False
        return words.medium.is_manuscript or not self.roles.is_group(family.group)

    def listings(self, words: Words) -> Iterator[Section]:
        whole = [family for family in self.families if family.group is None]
        within = [family for family in self.families if family.group is not None]
        yield Section(
            "comparisons", words.say("office.comparisons"), list(self._tables(whole, words))
        )
        yield Section("in_groups", words.say("office.in_groups"), list(self._tables(within, words)))

    def _tables(self, shown: Sequence[Family], words: Words) -> Iterator[Table]:
        key = "report.independent" if self.request.independent else "report.paired"
        best = self.request.versus or self.findings.best_first[0].score
        for in_groups in (False, True):
            for metric in self.metrics:
                alike = [
                    f for f in shown if f.metric == metric and (f.group is not None) == in_groups
                ]
                title = words.say(key, metric=about(metric))
                if alike:
                    ending = words.say("report.by_group") if in_groups else ""
                    table = families.pairs_table(alike, title + ending, words, self.nested)
                    notes = [words.say("study.pairs_note")] if self.uncorrected else []
                    named = self._essential(alike, best, words)
                    yield replace(table, footnotes=[*table.footnotes, *notes], essential=named)

    def _essential(self, shown: Sequence[Family], best: str | None, words: Words) -> list[int]:
        """Return the rows of the best score's pairs; first, those in the groups that the conclusions name."""
        rows = [(family.group, pair) for family in shown for pair in family.pairs]
        places = [at for at, (_, pair) in enumerate(rows) if best in (pair.a, pair.b)]
        if shown[0].group is None:
            return places
        named = groups.named_groups(self.findings.groups_of[best], words)
        return sorted(places, key=lambda at: rows[at][0] not in named)


def _against_the_rest(pairs: Sequence[Comparison], others: int) -> Iterator[Text]:
    """Say which scores the best one beats, ties with or trails. It stands first in each pair."""
    tested = [pair for pair in pairs if not math.isnan(pair.p)]
    verdicts = {
        "beats": [pair.b for pair in tested if pair.differs and pair.difference.low > 0],
        "ties": [
            pair.b
            for pair in tested
            if not pair.differs or pair.difference.low <= 0 <= pair.difference.high
        ],
        "trails": [pair.b for pair in tested if pair.differs and pair.difference.high < 0],
    }
    if len(verdicts["beats"]) == others:
        yield Text("prose.beats_all")
        return
    for verdict, scores in verdicts.items():
        if len(scores) > _MOST_NAMED:
            yield Text(f"prose.{verdict}", others=Text("prose.many_others", count=len(scores)))
        elif scores:
            yield Text(f"prose.{verdict}", others=scores)
