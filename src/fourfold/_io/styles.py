"""The verdict on a whole number column: its one style, and whatever is wrong with it."""

import re

import numpy as np

from fourfold._dataset.profile import FirstOccurrence, NumberProfile
from fourfold._errors import InputError
from fourfold._inputs.wording import Wording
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

    def cell(seen: FirstOccurrence) -> Text:
        return Text("tables.cell", value=seen.text, where=origin.where(seen.row))

    kinds = column.kinds
    if "unranked" in kinds:
        raise InputError(
            "tables.unranked", column=name, cell=cell(kinds["unranked"]), order=list(column.levels)
        )
    if column.words:
        first = min(column.words.values())
        if _DATE.match(first.text):
            raise InputError("tables.date", column=name, cell=cell(first))
        if not column.extremes and "comma" not in kinds:
            raise InputError(
                "tables.words", column=name, found=list(column.words), example=f"{name}=…,…"
            )
        raise InputError("tables.not_a_number", column=name, cell=cell(first), value=first.text)
    if "point" in kinds and "comma" in kinds:
        raise InputError(
            "tables.mixed_marks", column=name, a=cell(kinds["point"]), b=cell(kinds["comma"])
        )
    if decimal is not None and (other := {"point": "comma", "comma": "point"}[decimal]) in kinds:
        raise InputError("tables.other_mark", column=name, cell=cell(kinds[other]), decimal=decimal)
    if decimal is None and (doubt := _doubtful(column, origin.separator)):
        raise InputError("tables.either_mark", column=name, cell=cell(doubt))
    if "percent" in kinds and "unmarked" in kinds:
        raise InputError(
            "tables.mixed_percent", column=name, a=cell(kinds["percent"]), b=cell(kinds["unmarked"])
        )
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
    return Wording(column.levels, censored, "percent" in kinds)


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
