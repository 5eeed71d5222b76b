"""How one probability moves the cases from where another puts them: the IDI and the NRI.

Sources: Pencina and others (2008), Stat Med 27:157-172; and (2011), Stat Med 30:11-21.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fourfold._errors import InputError
from fourfold._model import comparison
from fourfold._model.comparison import Basis, Comparison
from fourfold._model.estimate import Settings
from fourfold._model.names import plain_name
from fourfold._model.rules import number_in, plain_signs
from fourfold._stats.arrays import Array
from fourfold._stats.designs.subjects import Amounts, variance_of

PARTS = ("events", "non_events")


class Reclassification(NamedTuple):
    """The IDI, the continuous NRI, or the NRI between categories that these risks part."""

    kind: str
    risks: tuple[float, ...] = ()

    @property
    def name(self) -> str:
        """Return the name that `find` gives it back for."""
        return f"nri:risks={','.join(f'{x:g}' for x in self.risks)}" if self.risks else self.kind

    def moves(self, new: Array, old: Array) -> Array:
        """Return how far, or which way, each case moved up."""
        if self.risks:  # In the scores' own type, so that a float32 0.7 is at the risk 0.7.
            new, old = (
                np.digitize(x, np.array(self.risks, np.result_type(x, np.float16)))
                for x in (new, old)
            )
        gaps = new.astype(float) - old
        return np.asarray(gaps if self.kind == "idi" else np.sign(gaps))

    def compare(
        self,
        names: Sequence[str],
        truth: Array,
        new: Array,
        old: Array,
        amounts: Amounts,
        settings: Settings,
    ) -> dict[str | None, Comparison]:
        """Return the whole, under None, and its part in each class."""
        gains = self.moves(new, old) * np.where(truth, 1, -1)
        weight = amounts.weight_of_each(truth.size)
        parts: dict[str | None, tuple[float, Array, Array]] = {}
        for name, side in zip(PARTS, (truth, ~truth), strict=True):
            total = weight[side].sum() or math.nan
            mean = float(gains[side] @ weight[side] / total)
            parts[name] = mean, side * (gains - mean) / total, side
        (a, of_a, _), (b, of_b, _) = parts.values()
        found = {}
        for part, (value, influence, rows) in {
            None: (a + b, of_a + of_b, np.ones_like(truth)),
            **parts,
        }.items():
            own = Amounts(*(None if x is None else x[rows] for x in amounts))
            variance, freedom = variance_of(influence[rows], *own)
            cases = int(rows.sum() if own.counts is None else own.counts.sum())
            basis = Basis(cases, True, freedom, amounts.prefix)
            found[part] = comparison.by_variance(
                names, (value, 0), variance, basis, settings, "wald", self.name
            )
        return found


def find(spec: object) -> Reclassification | None:
    """Read ``idi``, ``nri`` or ``nri:risks=0.1,0.3``; None for the name of any other metric."""
    kind, colon, rest = plain_name(plain_signs(str(spec))).partition(":")
    if kind not in ("idi", "nri"):
        return None
    if not colon:
        return Reclassification(kind)
    risks = [number_in(text) or 0 for text in rest.removeprefix("risks=").split(",")]
    if kind == "idi" or not all(0 < risk < 1 for risk in risks):
        raise InputError("study.nri_form", given=spec)
    return Reclassification(kind, tuple(sorted(set(risks))))
