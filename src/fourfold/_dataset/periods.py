"""Groups that are periods of time, or otherwise follow each other."""

import re
from collections.abc import Iterable

_MONTHS = (
    "jan(?:uary)?", "feb(?:ruary)?", "mar(?:ch)?", "apr(?:il)?", "may", "june?", "july?", "aug(?:ust)?",
    "sep(?:t|tember)?", "oct(?:ober)?", "nov(?:ember)?", "dec(?:ember)?",
)  # fmt: skip
_MONTH = re.compile(
    "(?:({}))(?:[-/. ]*(\\d{{4}}|\\d\\d))?".format(")|(".join(_MONTHS)), re.IGNORECASE
)
_PART_OF_YEAR = re.compile(r"([QH]\d|\d\d?)[-/. ](\d{4})", re.IGNORECASE)
_DATE = re.compile(
    r"(19|20)\d\d(\D.*|\d\d|\d{4})?|\d\d-\d\d|Q[1-4]|第?\d+(月|季度?|周)", re.IGNORECASE
)
_PERIOD = re.compile("month|quarter|week|year|period|vintage|mob|[月周年期]|季度", re.IGNORECASE)


def sortable(name: str | None) -> str | None:
    """Write a month or a quarter with its year first, so that such names sort by time.

    >>> [sortable(name) for name in ("Feb-25", "April", "03/2026", "Q1 2026", "north")]
    ['25-02', '00-04', '2026-03', '2026-Q1', 'north']
    """
    if name is None or name.isdigit():
        return name
    if month := _MONTH.fullmatch(name):
        *months, year = month.groups()
        return f"{year or '00'}-{next(i for i, x in enumerate(months, 1) if x):02}"
    if part := _PART_OF_YEAR.fullmatch(name):
        return f"{part[2]}-{part[1]}"
    return name


def are_in_order(column: str, names: Iterable[str | None]) -> bool:
    """Say whether a column has three values or more, and all are dates or numbered periods.

    >>> are_in_order("when", ["2026-01", "2026-02", "2026-03"]), are_in_order("week", "123")
    (True, True)
    >>> are_in_order("site", "123")
    False
    """
    known = set(filter(None, map(sortable, names)))
    if _PERIOD.search(column) and all(re.fullmatch(r"\D*\d+\D*", name) for name in known):
        return len(known) > 2
    return len(known) > 2 and are_dates(known)


def are_dates(names: Iterable[str | None]) -> bool:
    """Say whether some values are all dates, months or quarters by their own look."""
    return all(map(_DATE.fullmatch, filter(None, map(sortable, names))))
