"""Counting each sample and group in the bands of one, and setting each beside the reference."""

from collections.abc import Sequence
from dataclasses import replace

from fourfold._dataset import periods
from fourfold._dataset.dataset import Dataset
from fourfold._dataset.roles import Score
from fourfold._model import gains
from fourfold._model.drift import Drift
from fourfold._model.gains import BandCounts
from fourfold._model.results import Result, group_name
from fourfold._stats import bands
from fourfold._stats.arrays import divide
from fourfold._stats.ranking import Ranking


def added_to(
    results: list[list[Result]], datasets: Sequence[Dataset], score: Score, chosen: Ranking
) -> list[list[Result]]:
    """Give one score's results in each dataset their counts in the bands of the first, and their drift."""
    if len(datasets) == 1 and not datasets[0].sample.groups:
        return results
    wording = datasets[0].codebook.wordings[score.name]
    edges = gains.edges_of(chosen, wording, score.bands or gains.TENTHS)
    # Censored values cannot be parted at an edge beyond their limit, so the bands there are merged.
    for dataset in datasets:
        edges = [x for x in edges if not dataset.codebook.wordings[score.name].limit_passed_by(x)]
    types = [dataset.codebook.dtypes[score.name] for dataset in datasets]
    each_edges = [bands.edges_for(edges, types[0], own, score.higher) for own in types]
    counts = [dataset.banded(score, own) for dataset, own in zip(datasets, each_edges, strict=True)]
    has_missing = any(whole.totals[-1] for whole, *_ in counts)
    for own_results, own_edges, own_counts, drifts in zip(
        results, each_edges, counts, _drifts(datasets, counts), strict=True
    ):
        frozen = gains.FrozenBands(own_edges, has_missing)
        # Slices and folds have results but no counts; another table's groups have only counts.
        each = zip(own_results, own_counts, drifts, strict=False)
        for place, (result, own, drift) in enumerate(each):
            own_results[place] = replace(result, banded=(frozen, own), drift=drift)
    return results


def _drifts(
    datasets: Sequence[Dataset], counts: Sequence[Sequence[BandCounts]]
) -> list[list[Drift | None]]:
    """Set each dataset's whole and its groups beside their references.

    The reference is the first dataset. If there is no other, it is the first group, since a group
    would be compared partly with itself in the whole table. Segments, such as products, differ from
    the whole by their nature, so each is set beside the same segment of the first dataset.
    """
    whole, *chosen_groups = counts[0]
    if len(datasets) == 1:
        first, *later = chosen_groups
        return [[None, None, *(Drift(first, own) for own in later)]]
    names = [list(map(group_name, dataset.sample.groups)) for dataset in datasets]
    elsewhere = {name for own in names[1:] for name in own}
    segments = {}
    if not _are_periods(datasets, has_new=not elsewhere <= set(names[0])):
        chosen = zip(names[0], chosen_groups, strict=True)
        segments = {name: own for name, own in chosen if name in elsewhere and own.cases}

    def drift(name: str, own: BandCounts) -> Drift | None:
        if name not in segments:
            return Drift(whole, own)
        return None if own is segments[name] else Drift(segments[name], own, is_of_same_group=True)

    return [
        [None if sample is whole else Drift(whole, sample), *map(drift, own_names, groups)]
        for own_names, (sample, *groups) in zip(names, counts, strict=True)
    ]


def _are_periods(datasets: Sequence[Dataset], has_new: bool) -> bool:
    """Say whether the groups follow each other in time.

    Loan terms and risk grades have an order too, but later samples bring no new ones.
    """
    values = (x for dataset in datasets for group in dataset.sample.groups for x in group.values())
    return datasets[0].codebook.groups.is_ordered and (has_new or periods.are_dates(values))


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
