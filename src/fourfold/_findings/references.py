"""Which rows each sample and group is set against, to measure its drift.

Segments, such as products, differ from each other by their nature, so each is set against itself
at an earlier time. Columns of periods, such as months, make no segments.
"""

from collections.abc import Sequence

from fourfold._dataset import periods
from fourfold._dataset.dataset import Dataset
from fourfold._model.drift import Drift
from fourfold._model.gains import BandCounts
from fourfold._model.results import Group, group_name


def drifts(
    datasets: Sequence[Dataset], counts: Sequence[Sequence[BandCounts]]
) -> list[list[Drift | None]]:
    """Return the drift of each dataset's whole and of its groups. A reference has none."""
    if len(datasets) == 1:
        return [[None, *_within_one_table(datasets[0], counts[0][1:])]]
    whole, *of_groups = counts[0]
    columns = [x for x in datasets[0].codebook.roles.by if not _holds_periods(x, datasets)]
    segments: dict[str, BandCounts] = {}
    for group, own in zip(datasets[0].sample.groups, of_groups, strict=True):
        if columns and own.cases:
            name = group_name(_segment(group, columns))
            segments[name] = segments[name].add(own) if name in segments else own

    def drift(group: Group, own: BandCounts) -> Drift | None:
        segment = _segment(group, columns)
        if (reference := segments.get(group_name(segment))) is None:
            return Drift(whole, own)
        return None if own is reference else Drift(reference, own, segment)

    return [
        [None if sample is whole else Drift(whole, sample), *map(drift, x.sample.groups, groups)]
        for x, (sample, *groups) in zip(datasets, counts, strict=True)
    ]


def _within_one_table(dataset: Dataset, counts: Sequence[BandCounts]) -> list[Drift | None]:
    """Set each group against the first, since the whole table would hold the group itself.

    Where segments are crossed with periods, that is the first group of the same segment.
    """
    by, groups = dataset.codebook.roles.by, dataset.sample.groups
    values = {column: {group[column] for group in groups} for column in by}
    in_time = [column for column in by if periods.are_dates(values[column])]
    in_time = in_time or [column for column in by if periods.are_in_order(column, values[column])]
    columns = [column for column in by if column not in in_time] if in_time else []
    firsts: dict[str, tuple[Group, BandCounts]] = {}
    found: list[Drift | None] = []
    for group, own in zip(groups, counts, strict=True):
        first, reference = firsts.setdefault(group_name(_segment(group, columns)), (group, own))
        found.append(
            None if own is reference else Drift(reference, own, first if columns else None)
        )
    return found


def _segment(group: Group, columns: Sequence[str]) -> Group:
    return {column: group[column] for column in columns}


def _holds_periods(column: str, datasets: Sequence[Dataset]) -> bool:
    """Say whether a column's values follow each other in time.

    Loan terms and risk grades have an order too, but later samples bring no new ones.
    """
    chosen = {group[column] for group in datasets[0].sample.groups}
    later = {group[column] for dataset in datasets[1:] for group in dataset.sample.groups}
    every = chosen | later
    is_ordered = datasets[0].codebook.groups.is_ordered or periods.are_in_order(column, every)
    if is_ordered and (not later <= chosen or periods.are_dates(every)):
        return True
    return chosen.isdisjoint(later)
