"""A report in words: its conclusions in plain sentences, and its methods."""

import math
from collections.abc import Iterator, Sequence

from fourfold._analysis.notes import missed_target
from fourfold._analysis.results import ClassResults, Decision, Family, Group, Result
from fourfold._model.comparison import Comparison, p_text
from fourfold._model.estimate import Estimate
from fourfold._output import sources
from fourfold._output.content import Content, about, rates
from fourfold._output.methods import paragraphs
from fourfold._text import Text, numbers

MOST_TOLD = 3  # With more scores than this, only the best gets sentences of its own.
_MOST_NAMED = 5


def answer(content: Content) -> list[str]:
    """Return the conclusions, a short paragraph each."""
    results = content.findings.overall
    if (found := content.findings.multiclass) is not None:
        accuracies = [(p.too_small, p.metrics["accuracy"].value, p.group) for p in found.groups]
        return content.paragraphs(
            [_classes(found), _errors(found), _range(content, None, "accuracy", accuracies)]
        )
    if not content.options.scores:
        return content.paragraphs(
            topic
            for r in results
            for topic in (_calls(content, r), _predictive(content, r.decision), _groups(content, r))
        )
    ranked = sorted(results, key=lambda result: -result.metrics["auc"].value)
    told = results if len(results) <= MOST_TOLD else ranked[:1]
    return content.paragraphs([
        _ranking(content, ranked),
        *(_score(content, result) for result in told),
        *(_groups(content, result) for result in told),
        *map(_calibration, [r for r in ranked if r.calibration][:MOST_TOLD]),
    ])  # fmt: skip


def methods(content: Content) -> list[str]:
    """Return paragraphs that name exactly the methods used, and a last one with their sources."""
    found = paragraphs(content)
    cited = " ".join(sources.cited_in(found))
    return [*found, *[content.say("methods.sources", sources=cited)] * bool(cited)]


def _signed(number: str) -> str:
    """Give a number a true minus sign, after which a line cannot break."""
    return number.replace("-", "−")


def _stated(estimate: Estimate, style: str = "fixed", sign: int = 1) -> Text | str:
    """Write a value with its interval, for running text."""

    def write(value: float) -> str:
        return _signed(numbers.STYLES[style](value))

    if math.isnan(estimate.low):
        return write(sign * estimate.value)
    low, high = map(write, sorted((sign * estimate.low, sign * estimate.high)))
    return Text(
        "prose.estimate",
        value=write(sign * estimate.value),
        level=numbers.level(estimate.level),
        low=low,
        high=high,
    )


def _score(content: Content, result: Result) -> Iterator[Text]:
    auc, decision = result.metrics["auc"], result.decision
    yield Text(
        "prose.auc_lower" if result.direction == "lower" else "prose.auc",
        score=result.score,
        auc=_stated(auc),
    )
    yield Text("prose.ungraded") if auc.reason else Text("prose.graded", grade=result.grade)
    yield Text(
        "prose.at_cutoff",
        condition=content.brief_condition(result),
        **rates(decision.metrics),
    )
    if decision.chosen_on != "here":
        yield Text(f"prose.chosen_{decision.chosen_on}")
        yield from missed_target(result)
    else:
        yield Text("prose.chosen_here", **rates(decision.expected))
    if len(content.options.scores) == 1 or content.options.prevalence is not None:
        yield from _predictive(content, decision)


def _calls(content: Content, result: Result) -> Iterator[Text]:
    metrics = result.decision.metrics
    for name, cases in (("sensitivity", result.n_pos), ("specificity", result.n_neg)):
        yield Text(
            f"prose.{name}" if cases else f"prose.no_{name}",
            cases=cases,
            value=_stated(metrics[name], "percent"),
        )
    baseline = numbers.percent(result.decision.confusion.baseline_accuracy)
    yield Text("prose.accuracy", value=_stated(metrics["accuracy"], "percent"), baseline=baseline)


def _predictive(content: Content, decision: Decision) -> Iterator[Text]:
    values = {name: decision.metrics[name].value for name in ("ppv", "npv")}
    calls = [
        Text(f"prose.{name}", value=numbers.percent(x))
        for name, x in values.items()
        if not math.isnan(x)
    ]
    if calls:
        yield Text(
            "prose.predictive_given" if content.is_restated(decision) else "prose.predictive",
            prevalence=numbers.percent(decision.prevalence),
            calls=Text("prose.both", a=calls[0], b=calls[1]) if calls[1:] else calls[0],
        )


def _differs(content: Content, p: float) -> bool:
    return p < 1 - content.options.level


def _ranking(content: Content, ranked: Sequence[Result]) -> Iterator[Text]:
    """Say whether the best score is shown to beat the others."""
    best, worst = ranked[0], ranked[-1]
    family = _family(content, None)
    pairs = [pair for pair in family.pairs if best.score in (pair.a, pair.b)] if family else []
    if len(ranked) > MOST_TOLD:
        low, high = (numbers.fixed(r.metrics["auc"].value) for r in (worst, best))
        yield Text(
            "prose.ranked",
            count=len(ranked),
            low=low,
            high=high,
            worst=worst.score,
            best=best.score,
        )
    if len(ranked) == 2 and pairs:
        yield _pair(content, pairs[0])
    elif pairs:
        alone = best.metrics["auc"].value > ranked[1].metrics["auc"].value
        yield Text("prose.leads" if alone else "prose.shares_lead", best=best.score)
        verdicts: dict[str, list[str]] = {"beats": [], "ties": [], "trails": []}
        for pair in (pair for pair in pairs if not math.isnan(pair.p)):
            ahead = (pair.difference.value > 0) == (pair.a == best.score)
            verdict = (
                ("beats" if ahead else "trails") if _differs(content, pair.p_adjusted) else "ties"
            )
            verdicts[verdict].append(pair.b if pair.a == best.score else pair.a)
        for verdict, others in verdicts.items():
            if verdict == "beats" and len(others) == len(ranked) - 1:
                yield Text("prose.beats_all")
            elif others:
                named = (
                    others
                    if len(others) <= _MOST_NAMED
                    else Text("prose.many_others", count=len(others))
                )
                yield Text(f"prose.{verdict}", others=named)


def _pair(content: Content, pair: Comparison) -> Text:
    sign = -1 if pair.difference.value < 0 else 1
    a, b = (pair.a, pair.b)[::sign]
    key = "untested" if math.isnan(pair.p) else "higher" if _differs(content, pair.p) else "level"
    return Text(
        f"prose.{key}", a=a, b=b, difference=_stated(pair.difference, sign=sign), p=p_text(pair.p)
    )


def _family(content: Content, score: str | None) -> Family | None:
    """Find the AUC's comparisons between one score's groups or, for None, between the scores."""
    wanted = ("auc", score, None)
    return next(
        (f for f in content.findings.families if (f.metric, f.score, f.group) == wanted), None
    )


def _range(
    content: Content,
    subject: str | None,
    metric: str,
    groups: Sequence[tuple[bool, float, Group | None]],
) -> Iterator[Text]:
    """Give the worst and the best of groups, each as whether it is too small, its value and its name."""
    write, by = numbers.STYLES[about(metric).style], content.options.by
    judged = sorted((value, content.group(group)) for small, value, group in groups if not small)
    if len(judged) > 1:
        (low, worst), (high, best) = judged[0], judged[-1]
        yield Text(
            f"prose.groups_{metric}",
            by=by,
            score=subject,
            low=write(low),
            high=write(high),
            worst=worst,
            best=best,
        )
        if len(judged) < len(groups):
            yield Text("prose.groups_left", count=len(groups) - len(judged))
    elif groups:
        yield Text("prose.groups_few", by=by)


def _groups(content: Content, whole: Result) -> Iterator[Text]:
    metric = "auc" if whole.direction else "accuracy"
    groups = [
        (r.too_small, (r.metrics | r.decision.metrics)[metric].value, r.group)
        for r in content.findings.grouped
        if r.score == whole.score
    ]
    yield from _range(content, whole.score, metric, groups)
    family = _family(content, whole.score)
    if family is not None and sum(not small for small, _, _ in groups) > 1:
        tested = (pair.p_adjusted for pair in family.pairs if not math.isnan(pair.p))
        p = family.overall.p if family.overall else min(tested, default=math.nan)
        if not math.isnan(p):
            yield Text(
                "prose.groups_differ" if _differs(content, p) else "prose.groups_level", p=p_text(p)
            )


def _calibration(result: Result) -> Iterator[Text]:
    if (found := result.calibration) is None:
        return
    yield Text("prose.brier", score=result.score, brier=_stated(found.brier))
    fits = {"intercept": (found.intercept, 0), "slope": (found.slope, 1)}
    for name, (fit, ideal) in fits.items():
        if fit.low > ideal or fit.high < ideal:
            yield Text(
                f"prose.{name}_{'above' if fit.value > ideal else 'below'}",
                value=_signed(numbers.fixed(fit.value)),
            )
    if all(fit.low <= ideal <= fit.high for fit, ideal in fits.values()):
        yield Text(
            "prose.calibrated",
            **{name: _signed(numbers.fixed(fit.value)) for name, (fit, _) in fits.items()},
        )


def _classes(found: ClassResults) -> Iterator[Text]:
    model, metrics = found.model, found.metrics
    baseline = numbers.percent(model.baseline_accuracy)
    yield Text("prose.classes", count=len(model.classes), n=model.n)
    yield Text("prose.accuracy", value=_stated(metrics["accuracy"], "percent"), baseline=baseline)
    if not math.isnan(metrics["kappa"].value):
        yield Text(
            "prose.agreement", kappa=_stated(metrics["kappa"]), f1=_stated(metrics["macro_f1"])
        )
    if model.curves:
        yield Text("prose.class_auc", auc=_stated(metrics["macro_auc"]))


def _errors(found: ClassResults) -> Iterator[Text]:
    recalls = {one.name: one.metrics["sensitivity"].value for one in found.per_class if one.n}
    worst, best = (pick(recalls, key=recalls.__getitem__) for pick in (min, max))
    if recalls[worst] < recalls[best]:
        low, high = (numbers.percent(recalls[name]) for name in (worst, best))
        yield Text("prose.recalls", low=low, high=high, worst=worst, best=best)
    if mistakes := found.model.mistakes(1):
        actual, called, _, share = mistakes[0]
        yield Text("prose.mistake", actual=actual, called=called, share=numbers.percent(share))
    else:
        yield Text("prose.no_mistake")
