"""Which groups a table has, from how they are written."""

from collections.abc import Hashable
from typing import Any

from fourfold._dataset import spelling
from fourfold._dataset.coded import MOST_GROUPS
from fourfold._dataset.profile import TableProfile
from fourfold._dataset.roles import ColumnRoles
from fourfold._errors import InputError
from fourfold._inputs.keys import label_key
from fourfold._io.reader import Origin
from fourfold._model.results import Group


class Groups:
    """The groups in their natural order, or in that of their ordered categories."""

    def __init__(self, profile: TableProfile, roles: ColumnRoles, origin: Origin) -> None:
        if len(profile.groups) > MOST_GROUPS:
            raise InputError("tables.many_combinations", limit=MOST_GROUPS)
        found = sorted(profile.groups, key=profile.groups.__getitem__)
        columns = [
            names_of([group[i] for group in found], by, roles, origin)
            for i, by in enumerate(roles.by)
        ]
        names = {group: tuple(map(dict.__getitem__, columns, group)) for group in found}
        orders = [_order(by, profile, origin) for by in roles.by]

        def place(group: tuple[str | None, ...]) -> list[Any]:
            pairs = zip(orders, group, strict=True)
            return [
                (order.get(name, len(order)), spelling.natural_order(name)) for order, name in pairs
            ]

        index = {name: i for i, name in enumerate(sorted(set(names.values()), key=place))}
        self.names: list[Group] = [dict(zip(roles.by, name, strict=True)) for name in index]
        #: Each combination of values, as it is written, and its group's place in `names`.
        self.index_of = {group: index[name] for group, name in names.items()}
        self.rows = [0] * len(index)
        for group, occurrence in profile.groups.items():
            self.rows[self.index_of[group]] += occurrence.times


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
