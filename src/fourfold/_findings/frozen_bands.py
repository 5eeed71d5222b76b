"""Counting each sample and group in the bands of one, and setting each beside the reference."""

from collections.abc import Sequence
from dataclasses import replace

from fourfold._dataset.dataset import Dataset
from fourfold._dataset.roles import Score
from fourfold._model import gains
from fourfold._model.drift import Drift
from fourfold._model.results import Result
from fourfold._stats.arrays import divide
from fourfold._stats.ranking import Ranking


def added_to(
    results: list[list[Result]], datasets: Sequence[Dataset], score: Score, chosen: Ranking
) -> list[list[Result]]:
    """Give one score's results in each dataset their counts in the bands of the first.

    The reference is the first dataset. If there is no other, it is the first group, since a group
    would be compared partly with itself in the whole table.
    """
    if len(datasets) == 1 and not datasets[0].sample.groups:
        return results
    wording = datasets[0].codebook.wordings[score.name]
    edges = gains.edges_of(chosen, wording, score.bands or gains.TENTHS)
    counts = [dataset.banded(score, edges) for dataset in datasets]
    frozen = gains.FrozenBands(edges, any(whole.totals[-1] for whole, *_ in counts))
    chosen_whole, *chosen_groups = counts[0]
    reference = chosen_groups[0] if len(datasets) == 1 else chosen_whole
    for own_results, own_counts in zip(results, counts, strict=True):
        for place, own in enumerate(own_counts):
            is_compared = own is not reference and own is not chosen_whole
            drift = Drift(reference, own) if is_compared else None
            own_results[place] = replace(own_results[place], banded=(frozen, own), drift=drift)
    return results


def with_share_flagged(results: list[Result], dataset: Dataset, score: Score) -> list[Result]:
    """Give the results that are pending the share of their rows that the cut-off flags."""
    cutoff = results[0].decision.cutoff
    if cutoff is not None and any(result.is_pending for result in results):
        for place, counts in enumerate(dataset.banded(score, [cutoff.rank])):
            if results[place].is_pending:
                flagged, approved, _ = counts.totals
                share = float(divide(flagged, flagged + approved))
                results[place] = replace(results[place], flagged_so_far=share)
    return results
