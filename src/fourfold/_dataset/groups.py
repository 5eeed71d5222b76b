"""Which samples and groups a table has, from how they are written."""

from collections.abc import Hashable
from itertools import groupby
from typing import Any, NamedTuple

from fourfold._dataset import periods, spelling
from fourfold._dataset.account import describe_words
from fourfold._dataset.coded import MOST_GROUPS
from fourfold._dataset.profile import TableProfile
from fourfold._dataset.roles import ColumnRoles
from fourfold._dataset.sample_names import stage_of
from fourfold._dataset.totals import is_total_word
from fourfold._errors import InputError
from fourfold._inputs.keys import label_key
from fourfold._io.profile import Occurrences, add_occurrences
from fourfold._io.reader import Origin
from fourfold._model.results import Group

MOST_SAMPLES = 12


class SampleCells(NamedTuple):
    """One sample. A table that is not split is one sample, without a name."""

    name: str | None
    #: Its cells among the table's: one for each of its groups or, without groups, one in all.
    cells: range
    groups: list[Group]


class Groups:
    """A table's cells: each combination of a sample and a group that occurs.

    The chosen sample comes first. Groups are in their natural order, or in that of their ordered
    categories.
    """

    def __init__(self, profile: TableProfile, roles: ColumnRoles, origin: Origin) -> None:
        occurrences = _occurring(profile, roles)
        found = sorted(occurrences, key=occurrences.__getitem__)
        columns = [
            names_of([group[i] for group in found], column, roles, origin)
            for i, column in enumerate(roles.grouping)
        ]
        names = {
            group: tuple(named[value] for named, value in zip(columns, group, strict=True))
            for group in found
        }
        orders = [_order(column, profile, origin) for column in roles.grouping]
        #: Whether the groups follow each other, as months or ordered categories do.
        self.is_ordered = len(roles.by) == 1 and (
            roles.by[0] in profile.orders or periods.are_in_order(roles.by[0], columns[-1].values())
        )
        if roles.split is not None:
            orders[0] = _order_of_samples(columns[0], orders[0], roles)

        def place(group: tuple[str | None, ...]) -> list[Any]:
            pairs = zip(orders, group, strict=True)
            return [
                (order.get(name, len(order)), spelling.natural_order(periods.sortable(name)), name)
                for order, name in pairs
            ]

        index = {name: i for i, name in enumerate(sorted(set(names.values()), key=place))}
        #: Each combination of values, as it is written, and its cell.
        self.index_of = {group: index[name] for group, name in names.items()}
        self.rows = [0] * len(index)
        for group, occurrence in occurrences.items():
            self.rows[self.index_of[group]] += occurrence.times
        self.samples = _samples(list(index), roles)


def _occurring(profile: TableProfile, roles: ColumnRoles) -> Occurrences:
    """Return the combinations that have a labelled row, and those that have scores awaiting labels.

    A row of totals or a note under the table has no label either, and must make no group.
    """
    found = dict(profile.groups)
    awaited = {
        x for x in profile.awaited_groups if None not in x and not any(map(is_total_word, x))
    }
    unlabelled = profile.unlabelled_groups
    add_occurrences(found, {x: unlabelled[x] for x in unlabelled if x in found or x in awaited})
    if len(found) > MOST_GROUPS:
        raise InputError("tables.many_combinations", limit=MOST_GROUPS)
    if roles.split is None:
        return found
    return {group: occurrence for group, occurrence in found.items() if group[0] is not None}


def _order_of_samples(
    names: dict[Any, str | None], stated: dict[str | None, int], roles: ColumnRoles
) -> dict[str | None, int]:
    """Put the chosen sample first, and the others in their stated order or in that of a model's life."""
    samples = sorted(
        set(filter(None, names.values())),
        key=lambda x: (stated.get(x, len(stated)), stage_of(x) or 0, spelling.natural_order(x)),
    )
    about = {"column": roles.split, "known": describe_words(samples)}
    if len(samples) > MOST_SAMPLES:
        raise InputError("samples.many", count=len(samples), limit=MOST_SAMPLES, **about)
    if len(samples) < 2:
        raise InputError("samples.one", **about)
    if roles.choose_sample is None:
        raise InputError("samples.unchosen", **about)
    wanted = label_key(roles.choose_sample)
    alike = [name for name in samples if name == roles.choose_sample]
    alike += [
        name for value, name in names.items() if name and wanted in map(label_key, (name, value))
    ]
    if not alike:
        raise InputError("samples.no_such_value", value=roles.choose_sample, **about)
    return {name: place for place, name in enumerate(dict.fromkeys([alike[0], *samples]))}


def _samples(cells: list[tuple[str | None, ...]], roles: ColumnRoles) -> list[SampleCells]:
    def sample_of(name: str | None, start: int, own: list[tuple[str | None, ...]]) -> SampleCells:
        groups = [dict(zip(roles.by, x[-len(roles.by) :], strict=True)) for x in own if roles.by]
        return SampleCells(name, range(start, start + len(own)), groups)

    if roles.split is None:
        return [sample_of(None, 0, cells)]
    samples: list[SampleCells] = []
    for name, own in groupby(cells, key=lambda cell: cell[0]):
        samples.append(sample_of(name, samples[-1].cells.stop if samples else 0, list(own)))
    return samples


def _order(column: str, profile: TableProfile, origin: Origin) -> dict[str | None, int]:
    words = origin.value_labels.get(column, {})
    order = profile.orders.get(column) or [words[code] for code in sorted(words)]
    return {spelling.shown(name): place for place, name in enumerate(order)}


def names_of(
    values: list[Any], column: str, roles: ColumnRoles, origin: Origin
) -> dict[Any, str | None]:
    """Name each of a column's values. Two spellings get one name only if the user says so."""
    present = [value for value in dict.fromkeys(values) if value is not None]
    words = origin.value_labels.get(column, {})
    if roles.spelling is None:
        spelling.refuse_variants(column, present)
    if roles.spelling == "exact" and spelling.variants(present):
        return {None: None} | {value: spelling.spelled(value) for value in present}
    first: dict[Hashable, str] = {}
    for value in present:
        first.setdefault(label_key(value), words.get(value) or spelling.shown(value))
    return {None: None} | {value: first[label_key(value)] for value in present}
