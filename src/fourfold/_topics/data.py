"""Results as plain data that is strict JSON."""

import math
from collections.abc import Mapping
from typing import Any

from fourfold._model.class_results import ClassResults
from fourfold._model.confusion import CELLS
from fourfold._model.estimate import Estimate
from fourfold._model.gains import Columns
from fourfold._model.results import Result
from fourfold._model.table_intervals import PREDICTIVE
from fourfold._text import Locale

Data = dict[str, Any]


def plain(value: Any) -> Any:
    """Write NaN as None and infinities as words, since JSON has neither."""
    if isinstance(value, float):
        if math.isfinite(value):
            return value
        return None if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    if isinstance(value, dict):
        return dict(value)
    return value if value is None or isinstance(value, int | str) else str(value)


def estimate_data(found: Estimate, locale: Locale) -> Data:
    """Return a value with its interval."""
    data = {
        "value": plain(found.value),
        "low": plain(found.low),
        "high": plain(found.high),
        "level": found.level,
        "method": found.method,
    }
    if found.p is not None:
        data["p"] = plain(found.p)
    if found.reason is not None:
        data["reason"] = locale.say(found.reason)
    return data


def estimates_data(
    found: Mapping[str, Estimate], locale: Locale, prevalence: float | None = None
) -> Data:
    """Return estimates by name; predictive values, with the prevalence that they assume."""
    data = {name: estimate_data(one, locale) for name, one in found.items()}
    for name in data.keys() & PREDICTIVE:
        data[name]["prevalence"] = plain(prevalence)
    return data


def records(columns: Columns) -> list[Data]:
    """Turn columns into rows."""
    rows = zip(*columns.values(), strict=True)
    return [dict(zip(columns, map(plain, row), strict=True)) for row in rows]


def result_data(result: Result) -> Data:
    """Return what a result is of."""
    data = {
        "score": result.score,
        "sample": result.sample,
        "group": result.group and dict(result.group),
        "direction": result.direction,
        "n_pos": result.n_pos,
        "n_neg": result.n_neg,
        "n_dropped": result.n_dropped,
        "too_small": result.too_small,
        "pending": result.is_pending,
    }
    clusters = result.decision.confusion.n_clusters
    return data if clusters is None else data | {"n_clusters": clusters}


def classes_data(part: ClassResults, sample: str | None, locale: Locale) -> Data:
    """Return the whole entry of one model of many classes, in a sample or in one of its groups."""
    model = part.model
    per_class = [
        {
            "class": name,
            "n": result.n_pos,
            **dict(zip(CELLS, result.decision.confusion.cells, strict=True)),
            "metrics": estimates_data(part.metrics_of(name), locale, result.decision.prevalence),
        }
        for name, result in part.per_class.items()
    ]
    return {
        "score": part.score,
        "sample": sample,
        "group": part.group and dict(part.group),
        "n": model.n,
        "n_dropped": model.n_dropped,
        "n_tied": model.n_tied,
        "too_small": part.too_small,
        "absent": list(model.absent),
        "matrix": model.matrix.tolist(),
        "metrics": estimates_data(part.metrics | part.losses, locale),
        "baseline_accuracy": model.baseline_accuracy,
        "per_class": per_class,
        "confusions": [mistake._asdict() for mistake in model.mistakes()],
    }
