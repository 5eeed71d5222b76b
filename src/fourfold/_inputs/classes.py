"""Labels of many classes, their predictions, and a score for each class, matched by name."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from fourfold._errors import InputError
from fourfold._inputs import rows
from fourfold._inputs.keys import label_key
from fourfold._inputs.labels import listed, refuse_mixed_types
from fourfold._inputs.vectors import Vector, encode, library, unreadable
from fourfold._stats.arrays import Array, chosen_rows

# The matrix has the square of this many cells. More labels than this are nearly always identifiers.
MOST_CLASSES = 2000


class ClassRows(NamedTuple):
    """The rows that count, with classes coded by their place in `classes`."""

    classes: tuple[Any, ...]
    actual: Array
    predicted: Array | None
    #: A column for each class, or None for one that has none.
    scores: list[Array | None] | None = None
    counts: Array | None = None
    weights: Array | None = None
    dropped: int = 0
    grades: Array | None = None  # Each class's place on a scale, if they have an order.
    cluster: Array | None = None


def check_number(classes: Sequence[Any], name: str) -> None:
    """Refuse too few classes to tell apart, or so many that they are something else."""
    if len(classes) > MOST_CLASSES:
        raise InputError("classes.many", name=name, count=len(classes), limit=MOST_CLASSES)
    if len(classes) < 2:
        raise InputError("classes.one", name=name, found=list(classes))


def check_listed(classes: Sequence[Any]) -> None:
    """Refuse a list of classes that is too short or too long, or that names one twice."""
    check_number(classes, "classes")
    _check_distinct(classes, "classes")


def check_shared(actual: Sequence[Any], predicted: Sequence[Any]) -> None:
    """Refuse predictions that are not in the labels' terms."""
    if set(actual).isdisjoint(predicted):
        raise InputError("classes.disjoint", actual=list(actual), predicted=list(predicted))
    fractions = [label for label in predicted if isinstance(label_key(label), float)]
    if fractions and not any(isinstance(label_key(label), float) for label in actual):
        raise InputError("classes.fractions", found=fractions)


def as_numbers(classes: Sequence[Any]) -> Array | None:
    """Return the classes' values, if each is a different number or is written as one.

    >>> as_numbers(["10", 2, "0.5"]), as_numbers(["1", "high"])
    (array([10. ,  2. ,  0.5]), None)
    """
    keys = {label_key(label): None for label in classes}
    if len(keys) < len(classes) or any(isinstance(key, str) for key in keys):
        return None
    return np.array(list(keys), float)


def grades_of(classes: Sequence[Any], stated: bool) -> Array | None:
    """Place the classes on a scale: in steps if their order was `stated`, or else by value."""
    if stated or len(classes) == 2:
        return np.arange(len(classes), dtype=float)
    return as_numbers(classes)


def finder(classes: Sequence[Any]) -> Callable[[Any], int | None]:
    """Return a function that finds a class's place: as it is given, or else as someone would type it.

    >>> list(map(finder([1, "cat", "Cat", "dog"]), ["1.0", "Cat", "CAT", "Dog"]))
    [0, 2, None, 3]
    """
    exact = {label: index for index, label in enumerate(classes)}

    @cache
    def by_key() -> dict[Hashable, int | None]:
        places: dict[Hashable, int | None] = {}
        for index, key in enumerate(map(label_key, classes)):
            places[key] = None if key in places else index
        return places

    return lambda label: exact[label] if label in exact else by_key().get(label_key(label))


def _named_columns(scores: Any, classes: list[Any] | None) -> tuple[list[Any], list[Any], bool]:
    """Return the columns' names, the columns, and whether the names are more than positions."""
    if isinstance(scores, Mapping):
        return list(scores), list(scores.values()), True
    if library(scores) in ("pandas", "polars", "pyarrow") and hasattr(scores, "columns"):
        names = list(getattr(scores, "column_names", scores.columns))
        _check_distinct(names, "scores")
        return names, [scores[name] for name in names], True
    try:
        table = np.asanyarray(scores)
    except (TypeError, ValueError, RuntimeError) as error:
        raise unreadable("scores", error) from None
    if table.ndim != 2:
        raise InputError("classes.shape", shape=str(table.shape))
    if classes is not None and len(classes) != table.shape[1]:
        raise InputError("classes.width", columns=table.shape[1], count=len(classes))
    columns = list(table.T.copy())  # Each column is read many times, so it is made contiguous.
    return classes or list(range(len(columns))), columns, classes is not None


def _read_listed(given: Any) -> list[Any]:
    """Return the argument `classes` as a list of plain values, checked."""
    if isinstance(given, set | frozenset):
        raise InputError("classes.unordered")
    labels = listed(given.to_pylist() if library(given) == "pyarrow" else given)
    classes = [label.item() if isinstance(label, np.generic) else label for label in labels]
    check_listed(classes)
    return classes


def _check_distinct(names: Sequence[Any], name: str) -> None:
    times = Counter(names)
    if len(times) < len(names):
        raise InputError("classes.twice", name=name, label=max(times, key=times.__getitem__))


def _in_order(found: list[Any], labels: Vector) -> list[Any]:
    """Order classes as the labels' categories are ordered, or else by value."""
    if labels.declared and labels.levels is not None:
        place = {level: index for index, level in enumerate(labels.levels)}
        return sorted(found, key=lambda label: place.get(label, len(place)))
    if (values := as_numbers(found)) is not None:
        return [found[index] for index in values.argsort()]
    try:
        return sorted(found)
    except TypeError:
        return sorted(found, key=str)


def _settle(
    levels: dict[str, list[Any]], labels: Vector, names: list[Any], given: list[Any] | None
) -> list[Any]:
    """Return the classes: those given, or all that the labels, predictions and columns name."""
    for name, found in levels.items():
        if len(found) > MOST_CLASSES:
            check_number(found, name)
    refuse_mixed_types([*(label for found in levels.values() for label in found), *(given or ())])
    for name, found in levels.items():
        if given is not None and (strays := set(found).difference(given)):
            strays_in_order = [label for label in found if label in strays]
            raise InputError("classes.unlisted", name=name, found=strays_in_order, classes=given)
    if given is not None:
        return given
    if "predicted" in levels and not names:
        check_shared(levels["labels"], levels["predicted"])
    found = list(dict.fromkeys(label for column in levels.values() for label in column))
    if labels.ordered and labels.levels is not None:  # An unused grade still sets others apart.
        found = list(dict.fromkeys([*labels.levels, *found]))
    find = finder(found)
    return _in_order(found + [name for name in names if find(name) is None], labels)


def read_classes(
    labels: Any,
    predicted: Any,
    scores: Any,
    classes: Any,
    counts: Any,
    weights: Any,
    missing: str,
    cluster: Any = None,
) -> ClassRows:
    """Check the arguments of `fourfold.multiclass`."""
    if predicted is None and scores is None:
        raise InputError("classes.nothing")
    if classes is not None:
        classes = _read_listed(classes)
    names, columns, named = ([], [], True) if scores is None else _named_columns(scores, classes)
    find = finder(classes or names)
    by_title = {
        f"scores[{name!r}]": (name, column)
        for name, column in zip(names, columns, strict=True)
        if find(name) is not None
    }
    given = {"predicted": predicted, "counts": counts, "weights": weights, "cluster": cluster}
    given = {"labels": labels} | {name: x for name, x in given.items() if x is not None}
    aligned = rows.align(given | {title: x for title, (_, x) in by_title.items()}, missing)
    found = aligned.columns
    counts, weights = aligned.counts_and_weights()
    kept = rows.counted_rows(found["labels"].values, counts, weights, need_both=False)
    if kept is not None:
        found = {name: column.keep(kept) for name, column in found.items()}
        counts, weights = chosen_rows(counts, kept), chosen_rows(weights, kept)
    if not found["labels"].values.size:
        raise InputError("inputs.no_rows")
    coded = {name: encode(found[name]) for name in ("labels", "predicted") if name in found}
    levels: dict[str, list[Any]] = {name: distinct for name, (_, distinct) in coded.items()}
    if not named and levels["labels"] != names:
        raise InputError("classes.unnamed", found=levels["labels"])
    stated = classes is not None
    classes = _settle(levels, found["labels"], names, classes)
    stated = stated or (found["labels"].ordered and classes == list(found["labels"].levels or ()))
    check_number(classes, " and ".join(levels))
    place = {label: index for index, label in enumerate(classes)}
    codes = {
        name: np.array([place[label] for label in distinct], np.int16).take(own)
        for name, (own, distinct) in coded.items()
    }
    table = None
    if scores is not None:  # These are ranked on demand, so the caller's arrays must not be kept.
        counts, weights = (None if x is None else x.copy() for x in (counts, weights))
        ranked = [
            (name, rows.numeric(found[title], title).copy())
            for title, (name, _) in by_title.items()
        ]
        table = _by_class(classes, ranked)
        if lacking := [label for label in levels["labels"] if table[place[label]] is None]:
            raise InputError("classes.no_column", labels=lacking, columns=names)
    return ClassRows(
        classes=tuple(classes),
        actual=codes["labels"],
        predicted=codes.get("predicted"),
        scores=table,
        counts=counts,
        weights=weights,
        dropped=aligned.dropped,
        grades=grades_of(classes, stated),
        cluster=rows.cluster_codes(found["cluster"]) if "cluster" in found else None,
    )


def _by_class(classes: Sequence[Any], named: Sequence[tuple[Any, Array]]) -> list[Array | None]:
    """Put named columns in the order of the classes."""
    places = list(map(finder(classes), (name for name, _ in named)))
    _check_distinct([classes[place] for place in places if place is not None], "scores")
    by_place = {place: column for place, (_, column) in zip(places, named, strict=True)}
    return [by_place.get(index) for index in range(len(classes))]
