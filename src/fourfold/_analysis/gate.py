"""Requirements such as ``auc.low[model]>=0.85``, parsed (never run as code) and checked."""

import math
import operator
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from fourfold._analysis import class_gate, decisions
from fourfold._analysis.class_gate import Subject
from fourfold._analysis.results import (
    Check,
    Checks,
    ClassResults,
    Findings,
    Group,
    Result,
    group_name,
)
from fourfold._dataset.rows import MISSING_REASONS
from fourfold._errors import InputError
from fourfold._inputs import checks
from fourfold._inputs.keys import name_key
from fourfold._model import class_figures, names
from fourfold._model.estimate import Estimate
from fourfold._model.probability import FIGURES
from fourfold._model.rules import number_in, plain_signs
from fourfold._options import Options
from fourfold._stats.metrics import Metric
from fourfold._text import Text

_TERM = re.compile(
    r"(?P<metric>[^\[\]<>]+?)(\.(?P<end>low|high))?\s*(\[(?P<scope>.+)\])?\s*(?P<sign>[<>]=?)(?P<bound>[^<>\]]+)"
)
_SIGNS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}


@dataclass(frozen=True, kw_only=True)
class Term:
    """One requirement."""

    text: str
    metric: str
    end: str  # The attribute of an `Estimate` that it is about.
    scope: str | None
    sign: str
    bound: float

    def extra_metric(self, options: Options) -> str | None:
        """Return the metric if this report would have it only on request."""
        if class_figures.is_prefixed(self.metric) or self.metric in FIGURES:
            return None
        if isinstance(names.find(self.metric, names.OF_EITHER), Metric):
            return self.metric if self.metric.startswith("fbeta") else None
        is_compared = self.metric != "auc" and self.difference(options.scores) is not None
        return (
            self.metric
            if options.roles.ranked_columns and (":" in self.metric or is_compared)
            else None
        )

    def difference(self, scores: Sequence[str]) -> tuple[str, str] | None:
        """Return the two scores of a scope such as ``new - old``. A score's own name is no difference."""
        scope = f"{self.scope or ''},".strip()
        if any(scope.startswith(f"{score},") for score in scores):
            return None
        key = name_key(scope)
        for a in (a for a in scores if key.startswith(name_key(a))):
            for b in scores:
                if a != b and key.startswith(name_key(f"{a} - {b},")):
                    return a, b
        return None


def parse(text: str) -> Term:
    """Read a term."""
    found = _TERM.fullmatch(plain_signs(str(text)))
    if found is None or (bound := number_in(found["bound"].strip())) is None:
        raise InputError("gate.form", given=text)
    name = found["metric"].strip().lower()
    if class_figures.is_prefixed(name):
        name = class_figures.find(name).name
    elif name not in FIGURES:
        if name.partition(":")[0] not in names.OF_EITHER:
            known = [*names.OF_EITHER, *FIGURES]
            raise InputError(
                "gate.metric", given=text, name=name, nearest=checks.suggestion(name, known)
            )
        metric = names.find(name, names.OF_EITHER)
        name = metric.name
        if found["sign"][0] == "<" and bound > metric.range[1]:
            raise InputError("gate.always", given=text, most=metric.range[1])
    return Term(
        text=text,
        metric=name,
        end=found["end"] or "value",
        scope=found["scope"],
        sign=found["sign"],
        bound=bound,
    )


def check(findings: Findings, terms: Iterable[Term]) -> Checks:
    """Hold each term against everything that it covers. Missing values fail, unless they may be dropped."""
    found = [one for term in terms for one in _check(findings, term)]
    if found and findings.account is not None and findings.options.missing != "drop":
        left_out = findings.account.left_out
        gaps = {
            "": sum(left_out.get(reason, 0) for reason in MISSING_REASONS),
            **findings.account.no_score,
        }
        for score, count in gaps.items():
            if count:
                message = Text(
                    "gate.missing_score" if score else "gate.missing", count=count, score=score
                )
                found.append(
                    Check(term="missing", subject=score, value=count, passed=False, message=message)
                )
    return Checks(found)


def _of_classes(findings: Findings, whole: ClassResults, term: Term) -> list[Subject]:
    if term.metric in FIGURES:
        raise InputError("gate.two_classes", given=term.text)
    covers = partial(_covers, term.scope)
    if subjects := list(class_gate.subjects(whole, term.metric, covers, findings.options)):
        return subjects
    raise InputError("gate.class_scope", given=term.text, classes=whole.model.classes)


def _of_two_classes(findings: Findings, term: Term) -> list[Subject]:
    if class_figures.is_prefixed(term.metric):
        raise InputError("gate.many_classes", given=term.text)
    overall = {result.score: result for result in findings.overall}
    if (pair := term.difference(findings.options.scores)) is not None:
        subjects = list(_differences(findings, term, *pair))
    else:
        subjects = [
            (r.score or "", r.group, *_figure(r, overall[r.score], term, findings.options))
            for r in findings.results
            if _covers(term.scope, r.score or "", r.group)
        ]
    subjects = (
        [subject for subject in subjects if subject[2] is not None]
        if term.metric in FIGURES
        else subjects
    )
    if not subjects and term.metric not in FIGURES:
        raise InputError("gate.scope", given=term.text, scores=list(overall))
    if not subjects or any(estimate is None for _, _, estimate, _ in subjects):
        raise InputError(
            "gate.probability" if term.metric in FIGURES else "gate.absent",
            given=term.text,
            metric=term.metric,
        )
    return subjects


def _check(findings: Findings, term: Term) -> list[Check]:
    whole, checked = findings.multiclass, []
    subjects = _of_classes(findings, whole, term) if whole else _of_two_classes(findings, term)
    for name, group, estimate, basis in subjects:
        value, subject = (
            getattr(estimate, term.end),
            ", ".join(filter(None, [name, group_name(group or {})])),
        )
        # Rounding must not fail a value that is exactly on the line, such as 0.9 from weights.
        passed = bool(
            _SIGNS[term.sign](
                term.bound if math.isclose(value, term.bound, rel_tol=1e-12) else value, term.bound
            )
        )
        shown = Text("gate.undefined") if math.isnan(value) else _shown(value, term.bound)
        message = Text(
            "gate.line",
            term=term.text,
            subject=subject or Text("gate.matrix" if whole else "gate.table"),
            value=shown,
            basis=basis,
        )
        checked.append(
            Check(term=term.text, subject=subject, value=value, passed=passed, message=message)
        )
    return checked


def _shown(value: float, bound: float) -> str:
    """Write a value with enough digits to tell it from its bound."""
    digits = next((d for d in range(4, 13) if round(value, d) != round(bound, d)), 4)
    return f"{value:.{digits}f}"


def _covers(scope: str | None, name: str, group: Group | None) -> bool:
    """Say whether a scope names this score (or difference), this group, or both."""
    if scope is None:
        return True
    places = (
        ["overall"]
        if group is None
        else [group_name(group), *(group_name({k: v}) for k, v in group.items())]
    )
    return name_key(scope) in map(
        name_key, [name, *places, *(f"{name},{place}" for place in places)]
    )


def _figure(
    result: Result, overall: Result, term: Term, options: Options
) -> tuple[Estimate | None, Text | str]:
    """Return the estimate that a term is judged by, and words for how it was made."""
    decision = result.decision
    if term.metric in FIGURES:
        nothing = result.metrics.get("auc") if overall.calibration else None  # Of an empty group.
        return getattr(result.calibration, term.metric, nothing), ""
    if term.metric == "ks":
        return result.directed_ks, ""
    if not isinstance(names.find(term.metric, names.OF_EITHER), Metric):
        return result.metrics.get(term.metric), ""
    observed, validation = decision.metrics.get(term.metric), overall.decision.validation
    if observed is None or validation is None:
        return observed, ""
    expected = decision.expected or decisions.corrected(decision, validation.optimism, options)
    if _is_worse(observed, expected[term.metric], term):
        return observed, ""
    return expected[term.metric], Text("gate.corrected")


def _is_worse(observed: Estimate, corrected: Estimate, term: Term) -> bool:
    """Say whether the uncorrected figure is the harder one to pass: a correction must never help."""
    a, b = getattr(observed, term.end), getattr(corrected, term.end)
    return math.isnan(observed.value) or bool(a < b if term.sign[0] == ">" else a > b)


def _differences(findings: Findings, term: Term, a: str, b: str) -> Iterator[Subject]:
    """Yield `a` minus `b` wherever the term covers it, in whichever order the report has them."""
    found = {}
    for family in findings.families:
        for pair in family.pairs if family.score is None and family.metric == term.metric else ():
            gap, where = pair.difference, group_name(family.group or {})
            if (pair.a, pair.b) == (a, b):
                found[where] = gap
            elif (pair.b, pair.a) == (a, b):
                found[where] = replace(gap, value=-gap.value, low=-gap.high, high=-gap.low)
    undefined = findings.options.settings.without(math.nan, "one_case", "none")
    extra = (m.name for m in findings.options.extra_metrics if not isinstance(m, Metric))
    is_compared = term.metric in ("auc", *extra)
    for group in (result.group for result in findings.results if result.score == a):
        if _covers(term.scope, f"{a} - {b}", group):
            estimate = found.get(group_name(group or {}), undefined) if is_compared else None
            yield f"{a} - {b}", group, estimate, ""
