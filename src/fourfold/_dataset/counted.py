"""The dataset of a table counted in bounded memory, the same for a large file and for Spark.

One pass profiles the cells, one picks the edges and one counts at them. Comparing scores takes
another, and so does applying a cut-off to groups.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from fourfold._dataset import jobs
from fourfold._dataset.codebook import Codebook
from fourfold._dataset.counts import Counts, ranking_of
from fourfold._dataset.dataset import Dataset, RankedScore
from fourfold._dataset.edges import Sample, neighbours
from fourfold._dataset.jobs import SeriesKey
from fourfold._dataset.parsing import Reading, settle
from fourfold._dataset.passes import Job, Passes, Sums
from fourfold._dataset.profile import TableProfile
from fourfold._dataset.roles import ColumnRoles, Score
from fourfold._dataset.rows import Losses
from fourfold._errors import InputError
from fourfold._model import comparison, rules
from fourfold._model.comparison import Comparisons
from fourfold._model.confusion import Confusion, at_mark
from fourfold._model.estimate import Settings
from fourfold._model.multiclass import Multiclass
from fourfold._model.probability import RISKS
from fourfold._stats import areas, bands, delong
from fourfold._stats.areas import CurveMetric
from fourfold._stats.arrays import Array, opens_run
from fourfold._stats.ranking import Ranking
from fourfold._stats.tally import Tally, tally_rows
from fourfold._text import Text

#: All scores and groups share this many edges. With k of them, an AUC's bound is about 1 / k or less.
BUDGET = 6_000_000
#: The most that one score takes in one slice. A seventh goes to the negatives.
MOST_EDGES = 1_750_000


class _Tallied(NamedTuple):
    ranked: RankedScore
    edges: Array
    filled: list[Array]  # The cell of each entry of the two tallies.


class CountedDataset(Dataset):
    """Holds only counts by score, whatever the number of rows."""

    def __init__(self, passes: Passes, roles: ColumnRoles, needs_rows: Text | None) -> None:
        """Count a table, unless the report is asked for something that `needs_rows`."""
        self._passes, self._scores = passes, jobs.scores_by_name(roles)
        if needs_rows is not None:
            raise self.refusal(needs_rows)

        def profiles_in(reading: Reading) -> Iterator[TableProfile]:
            yield (
                passes.run(jobs.ProfileCells(roles, reading), "progress.reading") or TableProfile()
            )

        self.codebook = Codebook(*settle(profiles_in, roles, passes.origin), roles, passes.origin)
        self.losses = Losses()
        self._slices = range(1 + len(self.codebook.groups.names))
        self._tallied = self._tally(roles.score_names, ()) if roles.scores else {}

    def refusal(self, what: Text) -> InputError:
        """Return the error for something that needs the rows themselves."""
        return InputError("scale.refused", what=what, why=Text(self._passes.why))

    def _run(self, job: Job[Sums], doing: str) -> Sums:
        sums = self._passes.run(job, doing) or Sums()
        if sums.get(jobs.ROWS) != self.codebook.rows:
            raise InputError(
                "scale.changed",
                name=self.codebook.origin.name,
                first=self.codebook.rows,
                then=sums.get(jobs.ROWS, 0),
            )
        self.losses = sums[jobs.LOSSES]
        return sums

    def _tally(self, scores: Sequence[str], together: tuple[str, ...]) -> dict[SeriesKey, _Tallied]:
        """Pick edges for these scores in every slice, and count at them."""
        sizes = _share_budget(scores, self.codebook.groups.rows)
        samples = self._run(jobs.SampleEdges(self.codebook, together, sizes), "progress.sampling")
        edges = {
            series: self._edges(series[0], [samples.pop((*series, side), None) for side in (0, 1)])
            for series in sizes
        }
        return self._count(edges, together)

    def _edges(self, score: str, samples: Sequence[Sample | None]) -> Array:
        dtype = self.codebook.dtypes[score]
        found = [np.empty(0, dtype)]
        for sample in filter(None, samples):
            sample.trim()
            found += sample.scores
        sampled = Tally(np.sort(np.concatenate(found), kind="stable"))
        edges = np.concatenate(
            [sampled.scores, np.sort(neighbours(self._fixed(score, sampled), dtype))]
        )
        edges.sort(kind="stable")
        return edges.compress(opens_run(edges))

    def _fixed(self, score: str, sampled: Tally) -> list[float]:
        """Return the thresholds that the report is known to ask for."""
        declared, wording = self._scores[score], self.codebook.wordings[score]
        wanted = [*RISKS] if declared.is_probability else []
        if (asked := declared.bands) is not None and not wording.levels:
            wanted += (
                bands.equal_widths([sampled], asked.number) if asked.equal_width else asked.edges
            )
        with suppress(InputError):  # The analysis words this, with the score's name.
            rule = rules.parse(declared.rule, wording)
            if rule.criterion is None:
                wanted.append(rule.fixed)
        return [wording.ranked(threshold, sampled.scores.dtype) for threshold in wanted]

    def _count(
        self, edges: Mapping[SeriesKey, Array], together: tuple[str, ...] = ()
    ) -> dict[SeriesKey, _Tallied]:
        roles, found = self.codebook.roles, {}
        sums = self._run(jobs.CountAtEdges(self.codebook, together, edges), "progress.counting")
        for series, at in edges.items():
            nothing = tally_rows(
                np.empty(0, bool), at[:0], None, None if roles.weights is None else np.empty(0)
            )
            pos, neg = (
                sums.pop((*series, side), None)
                or Counts.of(nothing[side], at, self._scores[series[0]].higher)
                for side in (0, 1)
            )
            ranking, coarse, filled = ranking_of(pos, neg, at, sums.get(series))
            found[series] = _Tallied(
                RankedScore(ranking, coarse), at, filled if len(roles.scores) > 1 else []
            )
        return found

    def ranked(self, score: Score) -> list[RankedScore]:
        """Return what was counted."""
        return [self._tallied[score.name, index].ranked for index in self._slices]

    def exact_at(
        self, score: Score, threshold: float, ranked: Mapping[int, RankedScore]
    ) -> list[Ranking]:
        """Count again, at this one threshold, unless it is among the edges already."""
        needed = np.sort(neighbours([threshold], self.codebook.dtypes[score.name]))
        edges = (self._tallied[score.name, index].edges for index in ranked)
        if all((at.searchsorted(needed) < at.searchsorted(needed, "right")).all() for at in edges):
            return super().exact_at(score, threshold, ranked)
        again = self._count({(score.name, index): np.unique(needed) for index in ranked})
        return [tallied.ranked.ranking for tallied in again.values()]

    def calls(self) -> list[Confusion]:
        """Count the predictions as a score of 0 or 1."""
        (name,) = self._scores
        edges = {(name, index): np.array([0, 1], np.uint8) for index in self._slices}
        rankings = (tallied.ranked.ranking for tallied in self._count(edges).values())
        return [at_mark(ranking, ranking.mark(1)) for ranking in rankings]

    def classes(self) -> list[Multiclass | None]:
        """Refuse: many classes need the rows."""
        raise self.refusal(Text("scale.classes"))

    def compared(
        self, scores: Sequence[Score], metric: CurveMetric, method: str | None, settings: Settings
    ) -> list[Comparisons | None]:
        """Make DeLong's covariance from per-row placements looked up in the curves."""
        return self._compared([score.name for score in scores], settings)

    def _compared(self, scores: Sequence[str], settings: Settings) -> list[Comparisons | None]:
        together = tuple(scores)
        gappy = any(self.losses.count("no_score", score) for score in scores)
        tallied = self._tally(scores, together) if gappy else self._tallied
        usable = [i for i in self._slices if all(tallied[scores[0], i].ranked.ranking.totals())]
        wanted = {(score, i): tallied[score, i] for score in scores for i in usable}
        aucs = {series: areas.auc(t.ranked.ranking.corner_steps) for series, t in wanted.items()}
        edges = {series: t.edges for series, t in wanted.items()}
        deviations = {series: _deviations(t, aucs[series]) for series, t in wanted.items()}
        sums = self._run(
            jobs.PairScores(self.codebook, together, edges, deviations), "progress.comparing"
        )
        found: list[Comparisons | None] = [None for _ in self._slices]
        for i in usable:
            ranking = wanted[scores[0], i].ranked.ranking
            covariance = delong.covariance([sums[i, 0], sums[i, 1]], ranking)
            values, cases = (
                np.array([aucs[score, i] for score in scores]),
                int(sum(ranking.totals("cases"))),
            )
            basis = comparison.Basis(cases, paired=True)
            found[i] = comparison.paired_by_delong(scores, values, covariance, basis, settings)
        return found


def _deviations(tallied: _Tallied, auc: float) -> list[Array]:
    tables = [np.zeros(2 * tallied.edges.size + 1) for _ in tallied.filled]
    for table, cells, placed in zip(
        tables, tallied.filled, delong.placements(tallied.ranked.ranking), strict=True
    ):
        table[cells] = placed - auc
    return tables


def _share_budget(
    scores: Sequence[str], group_rows: Sequence[int]
) -> dict[SeriesKey, tuple[int, int]]:
    """Give each series its edges for positives and negatives: the whole table first, then the groups.

    Groups share alike, except that a small one takes no more than its rows and leaves the rest.
    """
    each = BUDGET // len(scores)
    sizes = {0: min(MOST_EDGES, each * 7 // 8 if group_rows else each)}
    left = each - sizes[0]
    by_size = sorted(range(len(group_rows)), key=group_rows.__getitem__)
    for done, group in enumerate(by_size):
        sizes[group + 1] = min(MOST_EDGES, 2 * group_rows[group], left // (len(by_size) - done))
        left -= sizes[group + 1]
    return {
        (score, i): (max(size - size // 7, 4), max(size // 7, 4))
        for score in scores
        for i, size in sorted(sizes.items())
    }
