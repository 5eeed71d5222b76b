"""A chosen cut-off, and how it can be expected to do on new cases."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from fourfold._errors import InputError
from fourfold._inputs import checks
from fourfold._inputs.wording import Wording
from fourfold._model import names, rules
from fourfold._model.confusion import Confusion, at_mark, matrix_table
from fourfold._model.curve_intervals import MERGED
from fourfold._model.estimate import Estimate, Settings, estimates_table
from fourfold._stats import bootstrap, cutoffs, validation
from fourfold._stats.arrays import Array
from fourfold._stats.cutoffs import Criterion
from fourfold._stats.metrics import METRICS, prevalence_scales
from fourfold._stats.ranking import Marks, Ranking
from fourfold._text import Text, Voice, numbers
from fourfold._text.tables import Displayed, Table, score_cell

# The targets that order statistics can guarantee, and the class and share that each is about.
_GUARANTEED = {
    "sensitivity": "sensitivity",
    "fnr": "sensitivity",
    "specificity": "specificity",
    "fpr": "specificity",
}


_SHOWN = [METRICS[name] for name in ("sensitivity", "specificity", "ppv", "npv", "youden")]


class _Search(NamedTuple):
    """What it takes to repeat a choice."""

    ranking: Ranking
    wording: Wording
    marks: Marks
    criterion: Criterion | None
    chosen: int
    score: float  # The chosen threshold as it is ranked.


@dataclass(frozen=True, kw_only=True)
class Validation(Displayed):
    """A cut-off's performance on cases that had no part in choosing it.

    Each metric of a `Confusion` is an attribute: an `Estimate` of its mean over the resamples,
    whose `low` and `high` are the spread between resamples, not a confidence interval. For
    `threshold`, the value is the median.
    """

    threshold: Estimate
    #: The share of resamples in which some threshold met the target; the rest took the nearest.
    met: float
    resamples: int
    _wording: Wording = field(repr=False, compare=False)
    _cells: tuple[Array, Array, Array, Array] = field(repr=False, compare=False)

    def __getattr__(self, name: str) -> Estimate:
        if name not in names.OF_TABLES:
            raise AttributeError(name)
        return self.estimate(name)

    def estimate(self, metric: str) -> Estimate:
        """Return a metric's out-of-bag mean and spread, by name."""
        found, level, method = (
            names.find(metric, names.OF_TABLES),
            self.threshold.level,
            self.threshold.method,
        )
        values = found(*self._cells)
        if np.isnan(values).all():
            return Settings(level).without(np.nan, "none_left_out", method)
        # One resample without a false positive would make the mean of a ratio infinite.
        mean = found(*map(np.mean, self._cells)) if found.kind == "ratio" else np.nanmean(values)
        low, high = bootstrap.percentiles(values, level)
        return Estimate(value=float(mean), low=low, high=high, level=level, method=method)

    def _at_prevalence(self, share: float) -> "Validation":
        tp, fp, fn, tn = self._cells
        pos, neg = (
            np.where(np.isfinite(x), x, np.nan) for x in prevalence_scales(tp + fn, fp + tn, share)
        )
        return replace(self, _cells=(tp * pos, fp * neg, fn * pos, tn * neg))

    def _tables(self) -> list[Table]:
        say = Voice().say
        table = estimates_table({m.names["en"]: (self.estimate(m.name), m.style) for m in _SHOWN})
        ends = (self.threshold.value, self.threshold.low, self.threshold.high)
        threshold = [
            score_cell(x if x != x else self._wording.words(x) or x, brief=True) for x in ends
        ]
        spread = say("words.spread_from", level=numbers.level(self.threshold.level))
        return [
            Table(
                ["", say("words.expected"), spread, say("words.to")],
                [*table.rows, [say("words.threshold"), *threshold]],
            )
        ]


@dataclass(frozen=True, kw_only=True)
class Cutoff(Displayed):
    """A threshold, the rule that chose it, and the table that it gives on the same data."""

    rule: str
    threshold: Any
    #: The test that a case must pass to be called positive, such as ``>= 15.05``.
    condition: str
    confusion: Confusion
    #: Every equally good threshold, strictest first.
    ties: tuple[Any, ...]
    #: The last score called positive and the first that is not (None past the end). Any threshold
    #: from the one up to the other calls the same cases; SPSS and pROC print their midpoint.
    between: tuple[Any, Any]
    confidence: float | None = None
    #: Whether calling nobody positive, which no threshold does, would beat this optimum.
    nobody_is_better: bool = False
    _search: _Search = field(repr=False, compare=False)

    def validate(self, *, level: float = 0.95, resamples: int = 1000, seed: int = 0) -> Validation:
        """Repeat the whole choice in each bootstrap resample, and judge it on the cases left out."""
        settings, search = Settings.checked(level, resamples, seed), self._search
        found = validation.out_of_bag(
            search.ranking,
            search.marks,
            search.criterion,
            search.chosen,
            resamples=settings.resamples,
            seed=settings.seed,
        )
        middle = np.sort(found.thresholds)[(settings.resamples - 1) // 2]
        ends = (
            found.thresholds.dtype.type(end) if end == end else end
            for end in bootstrap.percentiles(found.thresholds, level)
        )
        value, low, high = map(search.wording.number, (middle, *ends))
        threshold = Estimate(
            value=value,
            low=low,
            high=high,
            level=level,
            method="out-of-bag" + MERGED * found.merged,
        )
        return Validation(
            threshold=threshold,
            met=float(found.met.mean()),
            resamples=settings.resamples,
            _wording=search.wording,
            _cells=found.cells,
        )

    def _tables(self) -> list[Table]:
        matrix = matrix_table(self.confusion, Voice())
        title = Voice().say("model.cutoff_title", condition=self.condition, rule=self.rule)
        rates = {m.names["en"]: (self.confusion.interval(m.name), m.style) for m in _SHOWN[:4]}
        return [
            replace(matrix, title=title),
            estimates_table(rates, Voice().say("report.this_data")),
        ]


def choose(
    ranking: Ranking, wording: Wording, rule: rules.Rule, confidence: float | None = None
) -> Cutoff:
    """Apply a rule to a ranking."""
    criterion, nobody = rule.criterion, False
    if confidence is not None:
        criterion = _guarantee(ranking, rule, checks.between("confidence", confidence))
    if criterion is None:
        score = wording.ranked(rule.fixed, ranking.pos.scores.dtype)
        if not wording.knows(rule.fixed):
            wording.require_decided(score)
        return fixed_at(ranking, wording, score, rule.text)
    marks = ranking.candidates()
    steps = ranking.corner_steps if marks is ranking.corners else ranking.steps(marks)
    if criterion.bound is None:
        best = criterion.optima(steps, whole=not ranking.weighted)
        if not best.size:
            raise InputError("model.rule_undefined", rule=rule.text)
        nobody = bool(
            criterion.merit(0, 0, steps)
            > criterion.merit(steps.tp[best[0]], steps.fp[best[0]], steps)
        )
    else:
        index, met = criterion.choose(steps)
        best = np.array([index])
        if not met:
            nearest = criterion.metric(*(cells[index] for cells in steps.cells()))
            raise InputError(
                "model.out_of_reach", rule=rule.text, metric=criterion.metric,
                nearest=numbers.STYLES[criterion.metric.style](nearest),
                condition=wording.condition(marks.thresholds[index], ranking.higher),
            )  # fmt: skip
    chosen = marks.thresholds[best[0]]
    search = _Search(ranking, wording, marks, criterion, int(best[0]), chosen.item())
    ties = tuple(map(wording.shown, marks.thresholds[best]))
    return _cutoff(
        search, chosen, rule.text, ties=ties, confidence=confidence, nobody_is_better=nobody
    )


def fixed_at(ranking: Ranking, wording: Wording, score: float, rule: str) -> Cutoff:
    """Apply a threshold that these cases had no part in choosing. The ranking may lack a class."""
    dtype = ranking.pos.scores.dtype
    with np.errstate(over="ignore"):
        typed = (
            dtype.type(score)
            if dtype.kind == "f" and abs(score) < 1e308 and float(dtype.type(score)) == score
            else score
        )
    search = _Search(ranking, wording, ranking.mark(score), None, 0, score)
    return _cutoff(search, typed, rule, ties=(wording.shown(typed),))


def _cutoff(search: _Search, score: Any, rule: str, **more: Any) -> Cutoff:
    ranking, wording = search.ranking, search.wording
    mark = search.marks.take(slice(search.chosen, search.chosen + 1))
    called, spared = (
        None if s is None else wording.shown(s)
        for s in ranking.around(mark.pos_through[0], mark.neg_through[0])
    )
    return Cutoff(
        rule=rule,
        threshold=wording.shown(score),
        condition=wording.condition(score, ranking.higher),
        confusion=at_mark(ranking, mark, threshold=wording.shown(score)),
        between=(called, spared),
        _search=search,
        **more,
    )


def _guarantee(ranking: Ranking, rule: rules.Rule, confidence: float) -> Criterion:
    """Raise a target to what the sample must show for the population to meet it."""
    asked = rule.criterion
    if asked is None or asked.bound is None or asked.metric.name not in _GUARANTEED:
        raise InputError("model.confidence_rule", rule=rule.text)
    if ranking.weighted:
        raise InputError("model.confidence_weighted")
    name = _GUARANTEED[asked.metric.name]
    share = asked.bound if name == asked.metric.name else 1 - asked.bound
    if not 0 < share < 1:
        raise InputError("model.confidence_certain", rule=rule.text)
    cases = int(ranking.totals()[name == "specificity"])
    keep = cutoffs.cases_to_keep(cases, share, confidence)
    if keep > cases:
        side = Text("words.positive" if name == "sensitivity" else "words.negative")
        needed = cutoffs.cases_needed(share, confidence)
        raise InputError(
            "model.confidence_cases",
            rule=rule.text,
            confidence=confidence,
            needed=needed,
            cases=cases,
            side=side,
        )
    return Criterion(METRICS[name], keep / cases)
