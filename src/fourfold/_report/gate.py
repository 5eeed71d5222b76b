"""Requirements such as ``auc.low[model]>=0.85``, parsed (never run as code) and held against the figures."""

import math
import operator
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from fourfold._errors import InputError
from fourfold._findings.findings import Findings
from fourfold._findings.request import PAIRED, Request
from fourfold._inputs import checks
from fourfold._inputs.keys import name_key
from fourfold._model import class_metrics, names, reclassification
from fourfold._model.results import group_name
from fourfold._model.rules import number_in, plain_signs
from fourfold._report.tasks import TASKS
from fourfold._stats.metrics import Metric
from fourfold._text import Text
from fourfold._topics.figures import Figure
from fourfold._topics.topic import Topic

_TERM = re.compile(
    r"(?P<metric>[^\[\]<>]+?)(\.(?P<end>low|high))?\s*(\[(?P<scope>.+)\])?\s*(?P<sign>[<>]=?)(?P<bound>[^<>\]]+)"
)
_SIGNS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}


@dataclass(frozen=True, kw_only=True, repr=False)
class Check:
    """A requirement held against one figure. It is true if it passed.

    Attributes:
        term: The requirement as it was written.
        subject: The score, and the class or the group, that the figure is of.
        value: What was held against the bound.
        passed: Whether it met the bound. An undefined value never does.
    """

    term: str
    subject: str
    value: float
    passed: bool
    message: Text

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return str(self.message)

    def __repr__(self) -> str:
        return f"Check({'passed' if self.passed else 'FAILED'}, {self})"


class Checks(tuple[Check, ...]):
    """The outcomes of a gate. It is true if something was checked and everything passed."""

    def __bool__(self) -> bool:
        return len(self) > 0 and all(self)

    def __repr__(self) -> str:
        failed = self.failed
        first = f", first {failed[0]}" if failed else ""
        return f"Checks({len(self) - len(failed)} passed, {len(failed)} failed{first})"

    @property
    def failed(self) -> list[Check]:
        """Return the checks that did not pass."""
        return [check for check in self if not check.passed]


@dataclass(frozen=True, kw_only=True)
class Term:
    """One requirement."""

    text: str
    metric: str
    end: str  # The attribute of a figure that it is about.
    scope: str | None
    sign: str
    bound: float


def _topics_by_figure() -> dict[str, type[Topic]]:
    return {name: topic for task in TASKS for topic in task.topics for name in topic.gives}


def parse(text: str) -> Term:
    """Read a term."""
    found = _TERM.fullmatch(plain_signs(str(text)))
    if found is None or (bound := number_in(found["bound"].strip())) is None:
        raise InputError("gate.form", given=text)
    name = names.plain_name(found["metric"])
    if class_metrics.is_prefixed(name):
        name = class_metrics.find(name).name
    elif name.partition(":")[0] in names.OF_EITHER:
        metric = names.find(name, names.OF_EITHER)
        name = metric.name
        if found["sign"][0] == "<" and bound > metric.range[1]:
            raise InputError("gate.always", given=text, most=metric.range[1])
    elif moves := reclassification.find(name):
        name = moves.name
    elif name not in _topics_by_figure():
        nearest = checks.suggestion(name, [*names.OF_EITHER, *_topics_by_figure()])
        raise InputError("gate.metric", given=text, name=name, nearest=nearest)
    end = found["end"] or "value"
    return Term(
        text=text, metric=name, end=end, scope=found["scope"], sign=found["sign"], bound=bound
    )


def with_required_metrics(request: Request) -> Request:
    """Add the metrics that the requirements name, and that a report shows or compares only on request."""
    asked = {metric.name: metric for metric in request.measures.asked}
    for term in map(parse, request.require):
        if (moves := reclassification.find(term.metric)) and moves not in request.reclassification:
            request = replace(request, reclassification=(*request.reclassification, moves))
        if term.metric.partition(":")[0] not in names.OF_EITHER:
            continue
        metric = names.find(term.metric, names.OF_EITHER)
        if isinstance(metric, Metric):
            is_compared = metric.name in PAIRED and _names_a_pair(term, request.roles.score_names)
            is_wanted = bool(metric.parameters or is_compared)
        else:
            is_compared = metric.name != "auc" and _names_a_pair(term, request.roles.score_names)
            is_wanted = bool(request.roles.ranked_columns and (metric.parameters or is_compared))
        if is_wanted:
            asked.setdefault(metric.name, metric)
    return replace(request, measures=replace(request.measures, asked=tuple(asked.values())))


def _names_a_pair(term: Term, scores: Sequence[str]) -> bool:
    """Say whether a scope is a difference, such as ``new - old``. A score's own name is none."""
    if any(f"{term.scope},".startswith(f"{score},") for score in scores):
        return False
    scope = name_key(f"{term.scope or ''},")
    firsts = (a for a in scores if scope.startswith(name_key(f"{a} -")))
    return any(scope.startswith(name_key(f"{a} - {b},")) for a in firsts for b in scores)


def check(findings: Findings, topics: Sequence[Topic], texts: Iterable[str]) -> Checks:
    """Hold each term against every figure that it covers. Missing values fail, unless they may be dropped."""
    found = [one for term in map(parse, texts) for one in _check(term, topics)]
    if found and findings.account is not None and findings.request.roles.missing != "drop":
        for score, count in findings.account.missing.items():
            message = Text(
                "gate.missing_score" if score else "gate.missing", count=count, score=score
            )
            found.append(
                Check(
                    term="missing", subject=score or "", value=count, passed=False, message=message
                )
            )
    return Checks(found)


def _check(term: Term, topics: Sequence[Topic]) -> Iterator[Check]:
    figures = [x for topic in topics for x in topic.figures_of(term.metric) if x.value is not None]
    if not figures:
        raise InputError(_why_absent(term), given=term.text, metric=term.metric)
    # A cut-off's figure stands twice, as observed and as corrected, and must pass as both.
    alike: dict[object, list[Figure]] = {}
    for figure in _covered(term, figures):
        alike.setdefault(_subject(figure), []).append(figure)
    for versions in alike.values():
        yield _held(term, min(versions, key=lambda figure: _margin(term, figure)))


def _why_absent(term: Term) -> str:
    if class_metrics.is_prefixed(term.metric):
        return "gate.many_classes"
    return _topics_by_figure().get(term.metric.partition(":")[0], Topic).lacking


def _covered(term: Term, figures: Sequence[Figure]) -> list[Figure]:
    """Return the figures that a term is about. A difference counts only if it is named."""
    own = [
        figure for figure in figures if figure.versus is None
    ] or figures  # Some are nothing else.
    # Where a metric is given for the whole, its parts count only if they are named.
    has_whole = any(figure.term is None for figure in own)
    if term.scope is None:
        return [x for x in own if not (x.only_by_name or (has_whole and x.term is not None))]
    differences = [x for y in figures if y.versus is not None for x in (y, _reversed(y))]
    # As it is spelled first, so that a score called a-b is not taken for a - b.
    for key, candidates in product((_as_spelled, name_key), (own, differences)):
        scope = key(term.scope)
        if found := [x for x in candidates if scope in map(key, _scopes(x, has_whole))]:
            return found
    scores = list(dict.fromkeys(filter(None, (x.term if not has_whole else x.score for x in own))))
    raise InputError("gate.scope", given=term.text, names=scores)


def _as_spelled(scope: str) -> str:
    return scope.strip().replace(", ", ",")


def _scopes(figure: Figure, has_whole: bool) -> Iterator[str]:
    """Yield each way in which brackets can name a figure."""
    scores: list[str | None] = [figure.score, None]
    places: list[str | None] = ["overall", None]
    if figure.group is not None:
        places = [
            group_name(figure.group),
            *(group_name({k: v}) for k, v in figure.group.items()),
            None,
        ]
    if figure.other_group is not None:
        places = [f"{group_name(figure.group)} - {figure.versus}"]
    elif figure.versus is not None:
        scores = [f"{figure.score} - {figure.versus}"]
    terms = [figure.term] if has_whole or figure.only_by_name else [figure.term, None]
    for parts in product(scores, terms, places):
        if any(parts):
            yield ",".join(filter(None, parts))


def _reversed(figure: Figure) -> Figure:
    """Return a difference the other way round."""
    value, low, high = (None if x is None else -x for x in (figure.value, figure.high, figure.low))
    figure = figure._replace(value=value, low=low, high=high)
    if figure.other_group is not None:
        return figure._replace(
            group=figure.other_group, other_group=figure.group, versus=group_name(figure.group)
        )
    return figure._replace(score=figure.versus, versus=figure.score)


def _value(term: Term, figure: Figure) -> float:
    value = getattr(figure.stricter or figure, term.end)
    return math.nan if value is None else float(value)


def _margin(term: Term, figure: Figure) -> tuple[float, bool]:
    """Order a figure's versions from the hardest to pass: a correction must never help."""
    value = _value(term, figure)
    if math.isnan(value):
        return -math.inf, figure.corrected
    return value if term.sign[0] == ">" else -value, not figure.corrected


def _subject(figure: Figure) -> str:
    score, place = figure.score, group_name(figure.group)
    if figure.other_group is not None:
        place = f"{place} - {figure.versus}"
    elif figure.versus is not None:
        score = f"{score} - {figure.versus}"
    return ", ".join(filter(None, [score, figure.term, place]))


def _held(term: Term, figure: Figure) -> Check:
    value, subject = _value(term, figure), _subject(figure)
    # Rounding must not fail a value that is exactly on the line, such as 0.9 from weights.
    is_on_the_line = math.isclose(value, term.bound, rel_tol=1e-12)
    passed = bool(_SIGNS[term.sign](term.bound if is_on_the_line else value, term.bound))
    message = Text(
        "gate.line",
        term=term.text,
        subject=subject or Text("gate.table"),
        value=Text("gate.undefined") if math.isnan(value) else _shown(value, term.bound),
        basis=Text("gate.corrected") if figure.corrected else figure.remark,
    )
    return Check(term=term.text, subject=subject, value=value, passed=passed, message=message)


def _shown(value: float, bound: float) -> str:
    """Write a value with enough digits to tell it from its bound."""
    digits = next((d for d in range(4, 13) if round(value, d) != round(bound, d)), 4)
    return f"{value:.{digits}f}"
