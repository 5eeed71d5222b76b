"""A report's figures as columns, and as flat keys for an experiment tracker."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable
from typing import Any

from fourfold._model.results import group_name
from fourfold._topics.figures import Figure

TEXTS = ("score", "versus", "sample", "group", "term", "metric")
NUMBERS = ("value", "low", "high", "statistic", "p")
COLUMNS = (*TEXTS, "corrected", *NUMBERS, "method")
_LONGEST_KEY = 250  # MLflow's limit.


def columns_of(figures: Iterable[Figure]) -> dict[str, list[Any]]:
    """Return the figures column by column."""
    rows = list(figures)
    columns = {name: [getattr(row, name) for row in rows] for name in COLUMNS}
    columns["group"] = [group_name(group) or None for group in columns["group"]]
    return columns


def flat(figures: Iterable[Figure]) -> dict[str, float]:
    """Return each value under a key that MLflow accepts.

    Where two names would read alike, or one is too long, a checksum of its full form sets it apart.
    """
    values = {_path(figure): float(figure.value) for figure in figures if figure.value is not None}
    keys = {path: "/".join(_harmless(part) for part in path if part is not None) for path in values}
    times = Counter(keys.values())
    for path, key in keys.items():
        if times[key] > 1 or len(key) > _LONGEST_KEY:
            keys[path] = f"{key[: _LONGEST_KEY - 9]}-{zlib.crc32(ascii(path).encode()):08x}"
    return {keys[path]: value for path, value in values.items()}


def _path(figure: Figure) -> tuple[str | None, ...]:
    versus = (None, None) if figure.versus is None else ("minus", figure.versus)
    where = figure.sample, group_name(figure.group) or None, figure.term
    return figure.metric, figure.score, *versus, *where, "corrected" if figure.corrected else None


def _harmless(name: str) -> str:
    """Replace what a key cannot hold, and what would read as a step up a path.

    >>> _harmless("sex=F, ward=2/3"), _harmless("..")
    ('sex_F_ ward_2_3', '_.')
    """
    return re.sub(r"[^\w\-. ]|^\.|^$", "_", name)
