"""How many cases a study needs to tell an AUC from 0.5."""

import math
from dataclasses import dataclass

from fourfold._inputs import checks
from fourfold._stats import binormal


@dataclass(frozen=True, slots=True, kw_only=True)
class SampleSize:
    """The cases needed in each class."""

    n_pos: int
    n_neg: int


def sample_size(
    *, auc: float, power: float = 0.8, ratio: float = 1.0, alpha: float = 0.05
) -> SampleSize:
    """Return the cases needed for a two-sided test that an AUC is above 0.5.

    Args:
        auc: The AUC that you expect.
        power: The chance of showing that it is above 0.5.
        ratio: The negatives for each positive.
        alpha: The two-sided significance level.

    Returns:
        The cases needed in each class.

    >>> sample_size(auc=0.73, power=0.95, ratio=1.7)
    SampleSize(n_pos=30, n_neg=51)
    """
    alpha, ratio = checks.between("alpha", alpha), checks.between("ratio", ratio, 0, 1e9)
    needed = binormal.positives_needed(
        checks.between("auc", auc, 0.5), checks.between("power", power, alpha), ratio, alpha
    )
    return SampleSize(n_pos=math.ceil(needed), n_neg=math.ceil(needed * ratio))


def power(*, auc: float, n_pos: int, n_neg: int, alpha: float = 0.05) -> float:
    """Return the chance that a two-sided test on this many cases tells an AUC from 0.5.

    Args:
        auc: The AUC that you expect.
        n_pos: The number of positives.
        n_neg: The number of negatives.
        alpha: The two-sided significance level.

    Returns:
        The power, from 0 to 1.

    >>> round(power(auc=0.65, n_pos=50, n_neg=50, alpha=0.01), 3)
    0.536
    """
    sizes = checks.whole("n_pos", n_pos, 1), checks.whole("n_neg", n_neg, 1)
    return binormal.power_of(
        checks.between("auc", auc, 0.5), *sizes, checks.between("alpha", alpha)
    )
