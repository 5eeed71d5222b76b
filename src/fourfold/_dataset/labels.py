"""Which classes and groups a table has, from the census of how they are written."""

import re
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from fourfold._dataset.parsing import MOST_GROUPS, MOST_LABELS, in_play
from fourfold._dataset.profile import FirstOccurrence
from fourfold._errors import InputError
from fourfold._inputs import labels
from fourfold._inputs.keys import label_key, name_key
from fourfold._inputs.labels import Classes
from fourfold._io.reader import Origin
from fourfold._options import Options
from fourfold._text import Text

_NO_CLASS = (
    "na",
    "n/a",
    "#n/a",
    "<na>",
    "nan",
    "null",
    "未测",
)  # Beside two labels, hardly a third.
NO_LABEL, OTHER_LABEL, TOTAL_ROW = -1, -2, -3


def classes_of(
    census: Mapping[Any, FirstOccurrence], options: Options, origin: Origin, order: Sequence[str]
) -> tuple[Classes, tuple[Any, ...], dict[Hashable, int]]:
    """Return the two classes or, with more, their names; and the class of each label's key."""
    name = options.label
    if name is None:
        return Classes((options.events,), (Text("tables.the_rest"),)), (), {}
    if len(census) > MOST_LABELS:
        raise InputError("tables.many_labels", column=name, limit=MOST_LABELS)
    both = options.positive and options.negative
    seen = sorted(
        (s, str(level).strip()) for level, s in census.items() if both or in_play(level, options)
    )
    keys, codes = {label_key(level) for _, level in seen}, set(map(label_key, options.na))
    class_of = dict.fromkeys(codes if len(keys - codes) >= 2 else (), NO_LABEL)
    seen = [(s, level) for s, level in seen if label_key(level) not in class_of]
    first = {label_key(level): level for _, level in reversed(seen)}
    if options.class_columns or (
        options.predicted and len(first) > 2 and not (options.positive or options.negative)
    ):
        if len(first) == 3 and not options.class_columns:
            for s, level in (pair for pair in seen if name_key(pair[1]) in _NO_CLASS):
                raise InputError(
                    "tables.not_a_class",
                    cell=Text("tables.cell", value=level, where=origin.where(s.row)),
                    value=level,
                )
        named = {
            label_key(level): first.get(label_key(level), level)
            for level in (*order, *options.class_columns)
        }
        every = named | dict(sorted(first.items(), key=lambda item: _natural(item[1])))
        return (
            Classes((), ()),
            tuple(every.values()),
            class_of | {key: i for i, key in enumerate(every)},
        )
    if not seen:  # No row has anything to judge it by; the scores will say why.
        return Classes((), ()), (), {}
    spelled = [first[label_key(level)] for _, level in seen]
    sizes = np.array([s.times for s, _ in seen])
    found = labels.Found(
        " / ".join(options.label_columns),
        spelled,
        lambda: sizes,
        lambda i: origin.where(seen[i][0].row),
        label_key,
    )
    roles, classes = labels.assign(found, options.positive, options.negative)
    return (
        classes,
        (),
        class_of
        | {label_key(s): int(r) for s, r in zip(spelled, roles, strict=True) if r != labels.OTHER},
    )


def groups_of(
    census: Mapping[tuple[Any, ...], FirstOccurrence],
    columns: Sequence[str],
    orders: Mapping[str, Sequence[str]],
) -> tuple[list[dict[str, str | None]], dict[Hashable, int]]:
    """Return the groups in their natural order, and the place of each group's key."""
    if len(census) > MOST_GROUPS:
        raise InputError("tables.many_combinations", limit=MOST_GROUPS)
    spelled: list[dict[str | None, str | None]] = [{} for _ in columns]
    for group in sorted(census, key=census.__getitem__):
        for words, key, value in zip(spelled, group_key(group), group, strict=True):
            words.setdefault(
                key,
                None if value is None else re.sub(r"^(-?\d+)\.0$", r"\1", str(value).strip()),
            )
    places = [{name_key(x): i for i, x in enumerate(orders.get(by, ()))} for by in columns]
    keys = sorted(
        {group_key(group) for group in census},
        key=lambda key: [
            (place.get(part or "", len(place)), _natural(part))
            for place, part in zip(places, key, strict=True)
        ],
    )
    names = [
        {by: words[part] for by, words, part in zip(columns, spelled, key, strict=True)}
        for key in keys
    ]
    return names, {key: i for i, key in enumerate(keys)}


def group_key(group: tuple[Any, ...]) -> tuple[str | None, ...]:
    """Return what a group is known by, however it is spelled."""
    return tuple(None if value is None else name_key(value) for value in group)


def _natural(text: str | None) -> tuple[int, float, list[Any]]:
    """Order numbers by value, words with their numbers by value too, and blanks last."""
    if text is None:
        return 2, 0, []
    if re.fullmatch(r"-?\d{1,30}(\.\d+)?", text):
        return 0, float(text), []
    return (
        1,
        0,
        [int(part) if i % 2 else part for i, part in enumerate(re.split(r"(\d{1,30})", text))],
    )
