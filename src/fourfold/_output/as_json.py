"""Findings as plain data that is strict JSON."""

import json
import math
from collections.abc import Mapping
from typing import Any

from fourfold._analysis.decisions import PREDICTIVE
from fourfold._analysis.results import (
    Account,
    ClassResults,
    Columns,
    Decision,
    Family,
    Findings,
    Result,
)
from fourfold._model.comparison import Comparison
from fourfold._model.confusion import CELLS
from fourfold._model.estimate import Estimate
from fourfold._model.probability import FIGURES
from fourfold._text import Locale, Text

FORMAT = 2
Data = dict[str, Any]


def plain(value: Any) -> Any:
    """Write NaN as None and infinities as words, since JSON has neither."""
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    return value if value is None or isinstance(value, int | float | str) else str(value)


def dumps(data: Data, ascii_only: bool = False) -> str:
    """Write data as JSON text. In ASCII, it reads the same whatever encoding a caller assumes."""
    return json.dumps(data, ensure_ascii=ascii_only, allow_nan=False, indent=2) + "\n"


def render(findings: Findings, locale: Locale) -> bytes:
    """Return a ``.json`` file."""
    return dumps(to_dict(findings, locale)).encode()


def to_dict(findings: Findings, locale: Locale) -> Data:
    """Return everything in a report."""
    data: Data = {"format": FORMAT}
    if findings.options.require:
        data["passed"] = bool(findings.checks)
        data["requirements"] = [
            {"term": c.term, "subject": c.subject, "value": plain(c.value), "passed": c.passed}
            for c in findings.checks
        ]
    if findings.account is not None:
        data["input"] = _account(findings.account, locale)
    if findings.chosen_on is not None:
        data["chosen_on"] = _account(findings.chosen_on, locale)
    if findings.classes is not None:
        positive, negative = (
            [locale.say(x) if isinstance(x, Text) else str(x) for x in side]
            for side in findings.classes
        )
        data |= {"label": findings.options.label, "positive": positive, "negative": negative}
    results = [_result(result, locale) for result in findings.results]
    if (whole := findings.multiclass) is not None:
        data |= {
            "label": findings.options.label,
            "classes": list(whole.model.classes),
            "class_scores": {str(name): c for name, c in findings.options.class_columns.items()},
        }
        results = [_classes(part, findings, locale) for part in (whole, *whole.groups)]
    return data | {
        "results": results,
        "comparisons": [
            _pair(pair, family, locale) for family in findings.families for pair in family.pairs
        ],
        "overall_tests": [
            {
                **_about(family),
                "statistic": plain(test.statistic),
                "df": test.df,
                "p": plain(test.p),
            }
            for family in findings.families
            if (test := family.overall) is not None
        ],
        "notes": [locale.say(note) for note in findings.notes],
    }


def estimate(found: Estimate, locale: Locale) -> Data:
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


def records(columns: Columns) -> list[Data]:
    """Turn columns into rows."""
    return [
        dict(zip(columns, map(plain, row), strict=True))
        for row in zip(*columns.values(), strict=True)
    ]


def _estimates(
    found: Mapping[str, Estimate], locale: Locale, prevalence: float | None = None
) -> Data:
    data = {name: estimate(one, locale) for name, one in found.items()}
    for name in data.keys() & PREDICTIVE:
        data[name]["prevalence"] = plain(prevalence)
    return data


def _account(account: Account, locale: Locale) -> Data:
    origin = account.origin
    return {
        "name": locale.word(origin.name),
        "sheet": origin.sheet,
        "encoding": origin.encoding,
        "separator": origin.separator,
        "rows": account.rows,
        "left_out": dict(account.left_out),
        "no_score": dict(account.no_score),
        "losses": [loss._asdict() for loss in account.losses],
    }


def _result(result: Result, locale: Locale) -> Data:
    data: Data = {
        "score": result.score,
        "group": result.group and dict(result.group),
        "direction": result.direction,
    }
    data |= {
        "n_pos": result.n_pos,
        "n_neg": result.n_neg,
        "n_dropped": result.n_dropped,
        "too_small": result.too_small,
    }
    if result.direction is None:
        return data | _decision(result.decision, locale)
    data |= {
        "metrics": _estimates(result.metrics, locale),
        "cutoff": _decision(result.decision, locale),
    }
    if result.delong is not None and result.grade is not None and result.curve is not None:
        auc = data["metrics"]["auc"]
        auc |= {
            "se": plain(result.curve.auc_se),
            "grade": locale.say(result.grade),
            "delong": estimate(result.delong, locale),
        }
        if (coarse := result.curve._coarse) is not None:
            auc["error_bound"] = coarse.auc_error
            data["metrics"]["average_precision"]["error_bound"] = coarse.average_precision_error
    if (calibration := result.calibration) is not None:
        data["metrics"] |= _estimates(
            {name: getattr(calibration, name) for name in FIGURES}, locale
        )
        data["calibration"] = records(calibration._columns)
    for name, columns in (("gains", result.gains), ("net_benefit", result.net_benefit)):
        if columns is not None:
            data[name] = records(columns)
    return data


def _classes(found: ClassResults, findings: Findings, locale: Locale) -> Data:
    model = found.model
    return {
        "score": findings.options.predicted,
        "group": found.group and dict(found.group),
        "n": model.n,
        "n_dropped": model.n_dropped,
        "n_tied": model.n_tied,
        "too_small": found.too_small,
        "absent": list(model.absent),
        "matrix": model.matrix.tolist(),
        "metrics": _estimates(found.metrics, locale),
        "baseline_accuracy": model.baseline_accuracy,
        "per_class": [
            {
                "class": one.name,
                "n": one.n,
                **dict(zip(CELLS, one.confusion.cells, strict=True)),
                "metrics": _estimates(one.metrics, locale, one.confusion.prevalence),
            }
            for one in found.per_class
        ],
        "confusions": [mistake._asdict() for mistake in model.mistakes()],
    }


def _decision(decision: Decision, locale: Locale) -> Data:
    data: Data = {}
    if (cutoff := decision.cutoff) is not None:
        wording, score = cutoff._search.wording, cutoff._search.score
        data = {
            "rule": cutoff.rule,
            "threshold": plain(score if wording.levels else cutoff.threshold),
        }
        if (words := wording.words(score)) is not None:
            data["threshold_text"] = words
        data |= {
            "condition": cutoff.condition,
            "chosen_on": decision.chosen_on,
            "confidence": cutoff.confidence,
        }
        data |= {"ties": list(map(plain, cutoff.ties)), "between": list(map(plain, cutoff.between))}
    data |= dict(zip(CELLS, decision.confusion.cells, strict=True))
    data["metrics"] = _estimates(decision.metrics, locale, decision.prevalence)
    data["baseline_accuracy"] = plain(decision.confusion.baseline_accuracy)
    if decision.validation is not None:
        data["expected"] = _estimates(
            {**decision.expected, "threshold": decision.validation.threshold},
            locale,
            decision.prevalence,
        )
    return data


def _about(family: Family) -> Data:
    return {
        "metric": family.metric,
        "score": family.score,
        "group": family.group and dict(family.group),
    }


def _pair(pair: Comparison, family: Family, locale: Locale) -> Data:
    return {
        "a": pair.a, "b": pair.b, "paired": pair.paired, **_about(family), "n": pair.n,
        "difference": estimate(pair.difference, locale),
        "statistic": plain(pair.statistic), "p": plain(pair.p), "p_adjusted": plain(pair.p_adjusted),
    }  # fmt: skip
