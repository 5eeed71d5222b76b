"""The finished results. Outputs only format these."""

from dataclasses import dataclass, field
from typing import Any, Literal

from fourfold._dataset.account import Account as Account
from fourfold._inputs.labels import Classes
from fourfold._model.comparison import Comparison, OverallTest
from fourfold._model.confusion import Confusion
from fourfold._model.curve import Curve
from fourfold._model.cutoff import Cutoff
from fourfold._model.estimate import Estimate
from fourfold._model.multiclass import Multiclass
from fourfold._model.probability import Calibration
from fourfold._model.validation import Validation
from fourfold._options import Options
from fourfold._stats.cutoffs import Criterion
from fourfold._stats.metrics import prevalence_scales
from fourfold._text import Text

Group = dict[str, str | None]
Columns = dict[str, list[Any]]


@dataclass(frozen=True, kw_only=True)
class Decision:
    """A confusion matrix with its metrics, and the cut-off that gave it, if one did."""

    confusion: Confusion
    #: By name. PPV and NPV are at `prevalence`.
    metrics: dict[str, Estimate]
    prevalence: float
    cutoff: Cutoff | None = None
    #: Where the cut-off was chosen: on these rows, on the whole table that this group is part of,
    #: on another table, or nowhere because it was fixed in advance.
    chosen_on: Literal["here", "overall", "elsewhere", "fixed"] = "fixed"
    #: The rule's metric and its target, wherever the cut-off was chosen.
    criterion: Criterion | None = None
    #: For a cut-off chosen here, its correction for optimism, and the corrected metrics by name.
    validation: Validation | None = None
    expected: dict[str, Estimate] = field(default_factory=dict)

    @property
    def class_scales(self) -> tuple[float, float]:
        """Return what a positive and a negative count for in PPV and NPV."""
        tp, fp, fn, tn = self.confusion.cells
        return prevalence_scales(tp + fn, fp + tn, self.prevalence)

    @property
    def missed_target(self) -> Criterion | None:
        """Return the target, if the cut-off was chosen elsewhere to meet one and here does not."""
        target = self.criterion
        if self.chosen_on != "elsewhere" or target is None or target.bound is None:
            return None
        return None if target.is_met_by(self.confusion.cells) else target


@dataclass(frozen=True, kw_only=True)
class Result:
    """One score, or one column of predictions, in the whole table or in one group."""

    score: str | None
    group: Group | None = None
    n_pos: int
    n_neg: int
    n_dropped: int = 0
    decision: Decision
    #: None for predictions.
    direction: Literal["higher", "lower"] | None = None
    #: None for predictions, and for a group that lacks a class.
    curve: Curve | None = None
    #: Of the whole curve, by name.
    metrics: dict[str, Estimate] = field(default_factory=dict)
    #: The AUC's plain DeLong interval, for checking against other programs.
    delong: Estimate | None = None
    grade: Text | None = None
    #: KS counting only gaps in the stated direction.
    directed_ks: Estimate | None = None
    too_small: bool = False
    gains: Columns | None = None
    calibration: Calibration | None = None
    net_benefit: Columns | None = None


@dataclass(frozen=True, kw_only=True)
class ClassResult:
    """One class against the rest."""

    name: str
    #: Its actual cases, whatever their weights.
    n: int
    confusion: Confusion
    #: By name: sensitivity, specificity, ppv, npv, f1; with scores, auc and average_precision.
    metrics: dict[str, Estimate]


@dataclass(frozen=True, kw_only=True)
class ClassResults:
    """Many classes, in the whole table or in one group."""

    model: Multiclass
    #: Of all the classes together, by the names that `class_figures.find` reads.
    metrics: dict[str, Estimate]
    per_class: tuple[ClassResult, ...]
    group: Group | None = None
    too_small: bool = False
    #: The whole table's groups. One with no usable row is not among them.
    groups: tuple["ClassResults", ...] = ()


@dataclass(frozen=True, kw_only=True)
class Family:
    """Comparisons that share one Holm correction: of scores, or of one score's groups."""

    metric: str
    pairs: tuple[Comparison, ...]
    #: That all are equal, when there are three or more.
    overall: OverallTest | None = None
    #: The group within which scores are compared.
    group: Group | None = None
    #: The score whose groups are compared.
    score: str | None = None


@dataclass(frozen=True, kw_only=True)
class Check:
    """A requirement held against one score and group. It is true if it passed."""

    term: str
    subject: str
    value: float
    passed: bool
    message: Text

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return str(self.message)


class Checks(tuple[Check, ...]):
    """The outcomes of a gate. It is true if something was checked and everything passed."""

    def __bool__(self) -> bool:
        return len(self) > 0 and all(self)

    @property
    def failed(self) -> list[Check]:
        """Return the checks that did not pass."""
        return [check for check in self if not check.passed]


@dataclass(frozen=True, kw_only=True)
class Findings:
    """Everything in a report."""

    options: Options
    #: The whole table's results in the order of the scores, then each group's.
    results: tuple[Result, ...]
    #: None when four counts were typed in.
    account: Account | None = None
    classes: Classes | None = None
    families: tuple[Family, ...] = ()
    notes: tuple[Text, ...] = ()
    #: The table on which the cut-offs were chosen, if it is another.
    chosen_on: Account | None = None
    #: For many classes, in place of `results`.
    multiclass: ClassResults | None = None
    #: The outcomes of the requirements that came with the options.
    checks: Checks = field(default_factory=Checks)

    @property
    def overall(self) -> list[Result]:
        """Return the results of the whole table."""
        return [result for result in self.results if result.group is None]

    @property
    def grouped(self) -> list[Result]:
        """Return the results of the groups."""
        return [result for result in self.results if result.group is not None]


def group_name(group: Group) -> str:
    """Write a group as a gate term names it.

    >>> group_name({"sex": "F", "site": None})
    'sex=F, site='
    """
    return ", ".join(f"{column}={value or ''}" for column, value in group.items())
