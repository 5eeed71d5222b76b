"""A logistic model of several columns: its coefficients, and its tests."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from fourfold._errors import InputError
from fourfold._model.estimate import Estimate, Settings
from fourfold._stats import clusters
from fourfold._stats.arrays import Array, total_weights
from fourfold._stats.designs.subjects import Amounts
from fourfold._stats.distributions import chi_squared_p, critical, hotelling_p, two_sided_p
from fourfold._stats.hypotheses import ChiSquared
from fourfold._stats.logistic import Regression, chance


class Coefficient(NamedTuple):
    """One term's change in the log odds, with its standard error and its Wald chi-squared."""

    estimate: Estimate
    se: float
    wald: float


@dataclass(kw_only=True)
class Combination:
    """What a report says of a fitted model. It holds no rows."""

    #: By term, the intercept first.
    coefficients: dict[str, Coefficient]
    test: ChiSquared
    is_wald: bool
    is_firth: bool
    n: int
    n_rarer: int
    #: Whether it was fitted to the rows that it is judged on.
    is_here: bool = True
    #: The test against each other score that it contains.
    against: dict[str, ChiSquared] = field(default_factory=dict)
    #: How far the fit flatters each metric of its curve.
    optimism: dict[str, float] = field(default_factory=dict)
    #: Whether that was scaled down from a part of the rows.
    is_from_a_part: bool = False
    #: The terms that hold values beyond a limit, and those that are a rating's ranks.
    censored: tuple[str, ...] = ()
    ranked: tuple[str, ...] = ()


class Model:
    """A fit with its rows. Columns are standardised for the fit, and coefficients given in their own units."""

    def __init__(
        self, name: str, terms: Sequence[str], columns: Array, truth: Array, amounts: Amounts
    ) -> None:
        self.terms, self.truth, self.amounts = terms, truth, amounts
        self.centre, self.spread = columns.mean(axis=0), columns.std(axis=0)
        for term in np.array(terms)[np.ptp(columns, axis=0) == 0]:
            raise InputError("study.constant", name=name, term=term)
        self.matrix = self.standardised(columns)
        _refuse_collinear(name, terms, self.matrix)
        self.cases = np.ones(truth.size) if amounts.counts is None else amounts.counts.astype(float)
        weight = np.asarray(total_weights(self.cases, amounts.weights))
        self.weight = (weight * self.cases.sum() / weight.sum())[None]
        regression = Regression(self.matrix, truth)
        found, slopes, settled = regression.fit(self.weight)
        self.deviance, self.is_firth = 2 * float(slopes.cost[0]), not settled
        if self.is_firth:
            found, slopes, _ = regression.fit(self.weight, firth=True, steps=300)
        self.coefficients, self.is_wald = (
            found[0],
            amounts.weights is not None or amounts.cluster is not None,
        )
        self.covariance, self.freedom = (
            np.linalg.pinv(slopes.information[0], hermitian=True),
            math.inf,
        )
        if self.is_wald:
            self._use_the_sandwich()

    def standardised(self, columns: Array) -> Array:
        """Return any rows' columns as the fit has them, after a column of ones."""
        return np.column_stack([np.ones(len(columns)), (columns - self.centre) / self.spread])

    def logits(self, columns: Array) -> Array:
        """Return the log odds of any rows. Equal rows get equal values."""
        return np.asarray(np.einsum("ij,j->i", self.standardised(columns), self.coefficients))

    def _use_the_sandwich(self) -> None:
        pulls = (
            self.matrix
            * (self.weight[0] * (self.truth - chance(self.matrix @ self.coefficients)))[:, None]
        )
        if (cluster := self.amounts.cluster) is None:
            meat = pulls.T @ (pulls / self.cases[:, None])
        else:
            sizes, sums = (
                np.bincount(cluster, self.weight[0]),
                np.array([np.bincount(cluster, x) for x in pulls.T]),
            )
            meat, self.freedom = (
                clusters.unbiasing(sizes) * sums @ sums.T,
                clusters.freedom_of(sizes),
            )
        self.covariance = self.covariance @ meat @ self.covariance

    def test(self, kept: Sequence[int]) -> ChiSquared:
        """Test the model against the one that has only these of its terms."""
        within = [0, *(place + 1 for place in kept)]
        dropped = [place for place in range(len(self.coefficients)) if place not in within]
        if not dropped:
            return ChiSquared(0.0, 0, 1.0)
        if not self.is_wald:
            _, slopes, _ = Regression(self.matrix[:, within], self.truth).fit(self.weight)
            statistic = max(2 * float(slopes.cost[0]) - self.deviance, 0)
            return ChiSquared(statistic, len(dropped), chi_squared_p(statistic, len(dropped)))
        if not self.freedom:
            return ChiSquared(math.nan, len(dropped), math.nan)
        values = self.coefficients[dropped]
        statistic = float(
            values @ np.linalg.pinv(self.covariance[np.ix_(dropped, dropped)]) @ values
        )
        return ChiSquared(
            statistic, len(dropped), hotelling_p(statistic, len(dropped), self.freedom)
        )

    def summary(self, settings: Settings) -> Combination:
        """Return the coefficients in the columns' own units, and the test of them all."""
        to_units = np.diag([1, *(1 / self.spread)])
        to_units[0, 1:] = -self.centre / self.spread
        values, errors = (
            to_units @ self.coefficients,
            np.sqrt(np.abs((to_units @ self.covariance @ to_units.T).diagonal())),
        )
        method = self.amounts.prefix + "wald"
        found = {}
        for term, value, se in zip(
            ("intercept", *self.terms), values.tolist(), errors.tolist(), strict=True
        ):
            if se > 0:
                reach, p = (
                    critical(settings.level, self.freedom) * se,
                    two_sided_p(value / se, self.freedom),
                )
                found[term] = Coefficient(
                    settings.estimate(value, (value - reach, value + reach), method, p),
                    se,
                    (value / se) ** 2,
                )
            else:
                found[term] = Coefficient(
                    settings.without(value, "no_variance", method, True), math.nan, math.nan
                )
        positives, n = int(self.cases[self.truth].sum()), int(self.cases.sum())
        return Combination(
            coefficients=found, test=self.test([]), is_wald=self.is_wald, is_firth=self.is_firth,
            n=n, n_rarer=min(positives, n - positives),
        )  # fmt: skip


def _refuse_collinear(name: str, terms: Sequence[str], matrix: Array) -> None:
    """Refuse the first term that those before it give exactly."""
    products = matrix.T @ matrix / len(matrix)
    for size in range(3, len(products) + 1):
        if np.linalg.eigvalsh(products[:size, :size])[0] < 1e-10:
            raise InputError(
                "study.collinear", name=name, term=terms[size - 2], others=list(terms[: size - 2])
            )
