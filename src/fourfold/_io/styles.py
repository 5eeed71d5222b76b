"""The verdict on a whole number column: its one style, and whatever is wrong with it."""

import re

import numpy as np

from fourfold._errors import InputError
from fourfold._inputs.wording import Wording
from fourfold._io.profile import FirstOccurrence, NumberProfile
from fourfold._io.reader import Origin
from fourfold._text import Text, numbers

_STRICT = {"<": "<", "≤": "<", ">": ">", "≥": ">"}
_DATE = re.compile(
    r"\d{1,4}[-/年]\d{1,2}[-/月]\d{1,4}|\d+:\d\d|\d+月\d+日|\d+-[A-Z][a-z]{2}$|[A-Z][a-z]{2}-\d+$"
)


def style_of(column: NumberProfile, decimal: str | None) -> str:
    """Return the style that what has been seen so far calls for."""
    kinds = column.kinds
    if "huge" in kinds and "fraction" not in kinds:
        return "whole"
    return decimal or ("comma" if "comma" in kinds and "point" not in kinds else "point")


def check(name: str, column: NumberProfile, decimal: str | None, origin: Origin) -> Wording:
    """Refuse a column that is not clearly numbers in one style. Return the wording of its values."""

    def cell(found: FirstOccurrence) -> Text:
        return origin.cell(found.text, found.row)

    kinds = column.kinds
    _check_words(name, column, origin)
    if "point" in kinds and "comma" in kinds:
        raise InputError(
            "tables.mixed_marks", column=name, a=cell(kinds["point"]), b=cell(kinds["comma"])
        )
    if decimal is not None and (other := {"point": "comma", "comma": "point"}[decimal]) in kinds:
        raise InputError("tables.other_mark", column=name, cell=cell(kinds[other]), decimal=decimal)
    if decimal is None and (doubt := _doubtful(column, origin.separator)):
        raise InputError("tables.either_mark", column=name, cell=cell(doubt))
    ways = (
        [*column.units.values(), kinds["no_unit"]]
        if "no_unit" in kinds
        else list(column.units.values())
    )
    if len(ways) > 1:
        key = "tables.mixed_percent" if list(column.units) == ["%"] else "tables.mixed_units"
        raise InputError(key, column=name, a=cell(ways[0]), b=cell(ways[1]))
    for (sign, limit), seen in sorted(column.limits.items(), key=lambda item: item[1]):
        beyond = [
            FirstOccurrence(row, numbers.exact(value))
            for value, row in column.extremes
            if _beyond(value, sign, limit)
        ]
        beyond += [
            other
            for (way, value), other in column.limits.items()
            if _STRICT[way] != _STRICT[sign] and _beyond(value, sign, limit)
        ]
        if beyond:
            raise InputError(
                "tables.beyond_limit", column=name, a=cell(beyond[0]), b=cell(seen), limit=seen.text
            )
    censored, measured = {}, [value for value, _ in column.extremes]
    for sign, limit in sorted(column.limits):
        # Beside a measured 30, "≥30" ranks above it, and a cut-off between them reads "> 30".
        shown = _STRICT[sign] if limit in measured else sign
        censored[float(np.nextafter(limit, -np.inf if sign in "<≤" else np.inf))] = (
            shown + numbers.exact(limit)
        )
    return Wording(column.levels, censored, "%" in column.units)


def _check_words(name: str, column: NumberProfile, origin: Origin) -> None:
    """Refuse a text that is no number, and say what it seems to be."""
    if (unranked := column.kinds.get("unranked")) is not None:
        cell = origin.cell(unranked.text, unranked.row)
        raise InputError("tables.unranked", column=name, cell=cell, order=list(column.levels))
    for found in sorted([*column.words.values(), *column.units.values()]):
        if _DATE.match(found.text):
            raise InputError("tables.date", column=name, cell=origin.cell(found.text, found.row))
    lowest = column.kinds.get("maybe_lowest")
    if column.words:
        first = min(column.words.values())
        cell = origin.cell(first.text, first.row)
        if first.text.startswith(("{'type'", "[")):
            raise InputError("tables.vector", column=name)
        if not column.extremes and "comma" not in column.kinds:
            words = [lowest.text, *column.words] if lowest else list(column.words)
            raise InputError("tables.words", column=name, found=words, example=f"{name}=…,…")
        key = "tables.more_than_a_number" if re.search(r"\d", first.text) else "tables.not_a_number"
        raise InputError(key, column=name, cell=cell, value=first.text)
    if lowest is not None and (column.levels or (column.values and column.looks_like_rating)):
        levels = column.levels or [numbers.exact(value) for value in sorted(column.values)]
        raise InputError(
            "tables.maybe_lowest", column=name, count=lowest.times, cell=origin.cell(lowest.text, lowest.row),
            value=lowest.text, example=f"{name}={','.join([lowest.text, *map(str, levels)])}",
        )  # fmt: skip


def _beyond(value: float, sign: str, limit: float) -> bool:
    return value < limit if sign in "<≤" else value > limit


def _doubtful(column: NumberProfile, separator: str | None) -> FirstOccurrence | None:
    """Return a cell that could be read two ways, if nothing in the column settles it.

    1.234 is in doubt only in text whose separator suggests a land of decimal commas: always with
    semicolons, and with tabs or bars when whole numbers stand beside it, so that ranks would change.
    """
    kinds = column.kinds
    if "point" in kinds or "comma" in kinds:
        return None
    suspect = separator == ";" or (separator not in (",", None) and "bare" in kinds)
    return kinds.get("either_comma") or (kinds.get("either_point") if suspect else None)
