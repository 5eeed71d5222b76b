"""Whether one score beats another: the results, and the tests that make them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from fourfold._model.curve import Curve
from fourfold._model.estimate import Estimate, Settings
from fourfold._model.names import OF_CURVES, find
from fourfold._stats import bootstrap, delong, hypotheses
from fourfold._stats.areas import CurveMetric
from fourfold._stats.arrays import Array
from fourfold._stats.distributions import critical, two_sided_p
from fourfold._text import Locale, Text, numbers
from fourfold._text.tables import Displayed, Row, Table, number


@dataclass(frozen=True, kw_only=True, repr=False)
class Comparison(Displayed):
    """The difference `a` minus `b` in a metric, and the two-sided test that it is zero.

    Where there is no test, `p` is NaN and `difference.reason` says why.
    """

    a: str
    b: str
    metric: str
    paired: bool
    values: tuple[float, float]
    difference: Estimate
    statistic: float
    p: float
    #: Holm's P value among the comparisons made with this one; `p` if it stands alone.
    p_adjusted: float
    #: The cases used: those that have both scores or, unpaired, both samples together.
    n: int
    df: float = math.inf

    @property
    def differs(self) -> bool:
        """Say whether the adjusted P value shows a difference, at the level of the interval."""
        return self.p_adjusted < 1 - self.difference.level

    def reversed(self) -> "Comparison":
        """Return `b` minus `a`."""
        gap = self.difference
        return replace(
            self,
            a=self.b,
            b=self.a,
            values=self.values[::-1],
            difference=replace(gap, value=-gap.value, low=-gap.high, high=-gap.low),
            statistic=-self.statistic,
        )

    def __repr__(self) -> str:
        return f"Comparison({self.metric}, {self.a} - {self.b} = {self.difference:.3f}, {p_text(self.p)})"

    def _tables(self) -> list[Table]:
        return [_pairs_table([self])]


@dataclass(frozen=True, kw_only=True)
class OverallTest:
    """The chi-squared test that several values are all equal."""

    statistic: float
    df: int
    p: float


@dataclass(frozen=True, kw_only=True, repr=False)
class Comparisons(OverallTest, Displayed):
    """One test that several scores are equally good, and each pair of them."""

    values: dict[str, float]
    pairs: tuple[Comparison, ...]

    def __repr__(self) -> str:
        return f"Comparisons({len(self.values)} scores, {p_text(self.p)})"

    def _tables(self) -> list[Table]:
        title = Locale().say(
            "model.overall",
            metric=find(self.pairs[0].metric, OF_CURVES),
            statistic=numbers.fixed(self.statistic, 2),
            df=self.df,
            p=p_text(self.p),
        )
        return [replace(_pairs_table(self.pairs), title=title)]


def p_text(p: float | None) -> str:
    """Write ``P = 0.016`` or ``P < 0.001``."""
    written = numbers.p_value(math.nan if p is None else p)
    return f"P {written}" if written.startswith("<") else f"P = {written}"


def _pairs_table(pairs: Sequence[Comparison]) -> Table:
    say, first, several = Locale().say, pairs[0].difference, len(pairs) > 1
    header = [
        find(pairs[0].metric, OF_CURVES).names["en"],
        say("model.first"),
        say("model.second"),
        say("words.difference"),
        say("words.interval_from", level=numbers.level(first.level)),
        say("words.to"),
        "P",
    ]
    rows: list[Row] = [
        [
            say("words.minus", a=c.a, b=c.b),
            *map(number, (*c.values, c.difference.value, c.difference.low, c.difference.high)),
            number(c.p, "p"),
            number(c.p_adjusted, "p") if several else "",
        ]
        for c in pairs
    ]
    reasons = dict.fromkeys(str(c.difference.reason) for c in pairs if c.difference.reason)
    return Table(
        [*header, say("words.p_holm")], rows, footnotes=list(reasons)
    ).without_blank_columns()


def _comparison(
    names: Sequence[str],
    values: Sequence[float],
    difference: Estimate,
    statistic: float,
    p: float,
    **about: object,
) -> Comparison:
    if difference.reason == Text("reasons.no_variance") and abs(difference.value) < 1e-12:
        statistic, p = 0.0, 1.0
    a, b = names
    return Comparison(
        a=a,
        b=b,
        values=(float(values[0]), float(values[1])),
        difference=difference,
        statistic=statistic,
        p=p,
        p_adjusted=p,
        **about,  # type: ignore[arg-type]
    )


def _by_variance(
    names: Sequence[str],
    values: Sequence[float],
    variance: float,
    settings: Settings,
    df: float = math.inf,
    method: str = "delong",
    **about: object,
) -> Comparison:
    gap = float(values[0] - values[1])
    if not variance > 0:
        difference = settings.without(gap, "no_variance" if variance == 0 else "one_case", method)
        return _comparison(names, values, difference, math.nan, math.nan, metric="auc", **about)
    se = math.sqrt(variance)
    reach = critical(settings.level, df) * se
    difference = settings.estimate(gap, (gap - reach, gap + reach), method)
    return _comparison(
        names, values, difference, gap / se, two_sided_p(gap / se, df), metric="auc", df=df, **about
    )


def by_resamples(
    names: Sequence[str],
    values: Sequence[float],
    gaps: Array,
    metric: CurveMetric,
    settings: Settings,
    **about: object,
) -> Comparison:
    """Compare two values by their resampled differences. P agrees with the percentile interval."""
    gap, gaps = float(values[0] - values[1]), gaps.round(14)
    difference = settings.estimate(gap, bootstrap.percentiles(gaps, settings.level), "bootstrap")
    tested = difference.reason is None
    statistic, p = (
        (gap / float(np.nanstd(gaps, ddof=1)), bootstrap.p_value(gaps, 0))
        if tested
        else (math.nan,) * 2
    )
    return _comparison(names, values, difference, statistic, p, metric=metric.name, **about)


def with_holm(pairs: Sequence[Comparison]) -> tuple[Comparison, ...]:
    """Adjust a family of comparisons for their number."""
    adjusted = hypotheses.holm(np.array([pair.p for pair in pairs], float)).tolist()
    return tuple(replace(pair, p_adjusted=p) for pair, p in zip(pairs, adjusted, strict=True))


def _family(
    names: Sequence[str], values: Array, covariance: Array, pairs: Sequence[Comparison]
) -> Comparisons:
    statistic, df, p = hypotheses.all_equal(values, covariance)
    named = dict(zip(names, values.tolist(), strict=True))
    return Comparisons(statistic=statistic, df=df, p=p, values=named, pairs=with_holm(pairs))


def paired_by_delong(
    names: Sequence[str], aucs: Array, covariance: Array, n: int, settings: Settings
) -> Comparisons:
    """Compare AUCs of the same subjects, from their covariance."""
    pairs = [
        _by_variance(
            (names[a], names[b]),
            (aucs[a], aucs[b]),
            hypotheses.difference_variance(covariance, a, b),
            settings,
            paired=True,
            n=n,
        )
        for a, b in combinations(range(len(names)), 2)
    ]
    return _family(names, aucs, covariance, pairs)


def paired_by_bootstrap(
    names: Sequence[str],
    values: Array,
    drawn: Array,
    metric: CurveMetric,
    n: int,
    settings: Settings,
) -> Comparisons:
    """Compare a metric of the same subjects, from its resamples: a column for each score."""
    drawn = drawn[~np.isnan(drawn).any(axis=1)]
    pairs = [
        by_resamples(
            (names[a], names[b]),
            (values[a], values[b]),
            drawn[:, a] - drawn[:, b],
            metric,
            settings,
            paired=True,
            n=n,
        )
        for a, b in combinations(range(len(names)), 2)
    ]
    covariance = np.cov(drawn.T) if len(drawn) > 1 else np.full((len(names),) * 2, np.nan)
    return _family(names, values, covariance, pairs)


def independent_by_delong(
    names: Sequence[str], a: Curve, b: Curve, settings: Settings
) -> Comparison:
    """Compare AUCs of different subjects by Welch's t, as pROC does."""
    variances = [curve._intervals.design.auc_variance for curve in (a, b)]
    sizes = [sum(curve._intervals.design.units) for curve in (a, b)]
    spread = sum(v * v / (size - 1) for v, size in zip(variances, sizes, strict=True))
    df = sum(variances) ** 2 / spread if spread > 0 else math.inf
    n = sum(curve.n_pos + curve.n_neg for curve in (a, b))
    return _by_variance(names, (a.auc, b.auc), sum(variances), settings, df, paired=False, n=n)


def _pooled_variances(curves: Sequence[Curve]) -> tuple[Array, float]:
    terms = np.array([curve._intervals.design.auc_terms for curve in curves])
    sizes = np.array([curve._intervals.design.units for curve in curves], float)
    return delong.pooled_variances(terms, sizes)


def independent_overall(curves: Sequence[Curve]) -> OverallTest:
    """Test that the AUCs of separate samples are equal, on the variance pooled within them."""
    aucs = np.array([curve.auc for curve in curves])
    statistic, df, p = hypotheses.all_equal_pooled(aucs, *_pooled_variances(curves))
    return OverallTest(statistic=statistic, df=df, p=p)


def independent_by_pooling(curves: Mapping[str, Curve], settings: Settings) -> list[Comparison]:
    """Compare each pair of separate samples' AUCs by a t test on the variance pooled within them all."""
    names, samples = list(curves), list(curves.values())
    variances, freedom = _pooled_variances(samples)
    return [
        _by_variance(
            (names[a], names[b]),
            (samples[a].auc, samples[b].auc),
            variances[a] + variances[b],
            settings,
            freedom,
            method="pooled-delong",
            paired=False,
            n=sum(samples[i].n_pos + samples[i].n_neg for i in (a, b)),
        )
        for a, b in combinations(range(len(names)), 2)
    ]
