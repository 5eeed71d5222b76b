"""Counting each sample and group in the bands of one."""

import math
from collections.abc import Sequence
from dataclasses import replace

from fourfold._dataset.dataset import Dataset
from fourfold._dataset.roles import Score
from fourfold._findings import references
from fourfold._inputs.wording import Wording
from fourfold._model import gains
from fourfold._model.estimate import Estimate, Settings
from fourfold._model.gains import BandCounts
from fourfold._model.results import Result
from fourfold._stats import bands, proportions
from fourfold._stats.ranking import Ranking


def added_to(
    results: list[list[Result]], datasets: Sequence[Dataset], score: Score, chosen: Ranking
) -> list[list[Result]]:
    """Give one score's results in each dataset their counts in the bands of the first, and their drift."""
    if len(datasets) == 1 and not datasets[0].sample.groups:
        return results
    wording = datasets[0].codebook.wordings[score.name]
    edges = gains.edges_of(chosen, wording, score.bands or gains.TENTHS)
    for dataset in datasets[1:]:
        edges = _within_limits(edges, score, dataset.codebook.wordings[score.name])
    types = [dataset.codebook.dtypes[score.name] for dataset in datasets]
    each_edges = [bands.edges_for(edges, types[0], own, score.higher) for own in types]
    counts = [dataset.banded(score, own) for dataset, own in zip(datasets, each_edges, strict=True)]
    has_missing = any(whole.totals[-1] for whole, *_ in counts)
    for own_results, own_edges, own_counts, drifts in zip(
        results, each_edges, counts, references.drifts(datasets, counts), strict=True
    ):
        frozen = gains.FrozenBands(own_edges, has_missing)
        # Slices and folds have results but no counts; another table's groups have only counts.
        each = zip(own_results, own_counts, drifts, strict=False)
        for place, (result, own, drift) in enumerate(each):
            own_results[place] = replace(result, banded=(frozen, own), drift=drift)
    return results


def _within_limits(edges: list[float], score: Score, wording: Wording) -> list[float]:
    """Merge the bands beyond a table's limit into one, or refuse their edges if the user gave them."""
    if score.bands is not None and score.bands.edges:
        for edge in edges:
            wording.require_decided(edge)
    return list(dict.fromkeys(wording.within_limits(edge, score.higher) for edge in edges))


def with_share_flagged(results: list[Result], dataset: Dataset, score: Score) -> list[Result]:
    """Give the results that are pending the share of their rows that the cut-off flags."""
    cutoff = results[0].decision.cutoff
    if cutoff is not None and any(result.is_pending for result in results):
        for place, counts in enumerate(dataset.banded(score, [cutoff.rank])):
            if results[place].is_pending:
                flagged, approved, _ = counts.totals
                share = _share(flagged, approved, counts, results[0].decision.measures.settings)
                results[place] = replace(results[place], flagged_so_far=share)
    return results


def _share(flagged: float, approved: float, counts: BandCounts, settings: Settings) -> Estimate:
    """Return the share flagged among the rows that have the score, with Wilson's interval."""
    scored = float(flagged + approved)
    if not scored:
        return settings.without(math.nan, "no_scores", "none")
    share, cases = flagged / scored, counts.effective_cases * scored / counts.totals.sum()
    return settings.estimate(share, proportions.wilson(share, cases, settings.level), "wilson")
