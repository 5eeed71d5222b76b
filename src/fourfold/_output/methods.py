"""The methods paragraphs. Each sentence is there because some result says that it was made that way."""

from collections.abc import Iterable, Iterator

from fourfold._analysis.results import ClassResults, Findings, Result
from fourfold._analysis.scores import FEW_CASES
from fourfold._model import class_figures, rules
from fourfold._model.curve_intervals import MERGED
from fourfold._model.estimate import Estimate
from fourfold._output.content import Content, about
from fourfold._text import Text, numbers
from fourfold._version import __version__

# In the order in which they are described. The AUC's own come earlier, with the AUC.
_INTERVALS = (
    "wilson",
    "exact",
    "score",
    "log",
    "logit",
    "ks-bands",
    "bootstrap",
    "smoothed-bootstrap",
)


def paragraphs(content: Content) -> list[str]:
    """Describe the data, the curves, the cut-offs, the intervals, the comparisons and the probabilities."""
    topics = (_data, _classes, _curves, _cutoffs, _intervals, _pooled, _comparisons, _probabilities)
    return content.paragraphs(topic(content) for topic in topics)


def _data(content: Content) -> Iterator[Text]:
    findings, options, account = content.findings, content.options, content.findings.account
    yield Text("methods.software", version=__version__)
    yield Text("methods.level", level=content.level)
    if column := options.counts or options.total:
        yield Text("methods.counted", column=column)
    else:
        yield Text("methods.independent_rows" if account else "methods.independent_cases")
    if options.weights is not None:
        yield Text("methods.weights", column=options.weights)
    if account and (
        any(account.no_score.values())
        or account.left_out.keys() & {"no_label", "no_prediction", "no_amount"}
    ):
        yield Text("methods.missing")
    curves = {r.score: r.curve for r in findings.overall if r.curve is not None}
    for score, curve in curves.items():
        if curve._wording.levels:
            yield Text(
                "methods.rating", score=score, levels=" < ".join(map(str, curve._wording.levels))
            )
    yield from (note for note in findings.notes if note.key.startswith("notes.coarse"))
    if censored := [score for score, curve in curves.items() if curve._wording.censored]:
        yield Text("methods.censored", scores=censored)


def _classes(content: Content) -> Iterator[Text]:
    if (found := content.findings.multiclass) is None:
        return
    if content.options.predicted is None:
        yield Text("methods.top_score")
    yield Text("methods.against_rest")
    yield Text("methods.kappa")
    kinds = {class_figures.find(name).how for name in found.metrics}
    keys = {"linear": "ordered_kappa", "ovo": "ovo", "top": "top"}
    yield from (Text(f"methods.{key}") for kind, key in keys.items() if kind in kinds)


def _curves(content: Content) -> Iterator[Text]:
    options, results = content.options, content.findings.overall
    methods = {
        name: estimate.method
        for name, estimate in _estimates(content.findings)
        if estimate.method != "none"
    }
    if "auc" not in methods:
        return
    yield Text("methods.auc")
    if options.lower:
        yield Text("methods.lower", scores=options.lower)
    used = {e.method for name, e in _estimates(content.findings) if name == "auc"} - {"none"}
    yield Text(f"methods.auc_{used.pop() if len(used) == 1 else 'newcombe-delong'}")
    if results:
        yield Text("methods.auc_p")
    if any(result.metrics["auc"].reason is None for result in results):
        yield Text(f"methods.grades_{options.grades}")
    yield Text("methods.average_precision")
    if "ks" in methods:
        yield Text("methods.ks")
    if any(name.startswith("partial_auc") for name in methods):
        yield Text("methods.partial")
    if options.bands is not None:
        yield Text("methods.gains")


def _cutoffs(content: Content) -> Iterator[Text]:
    findings, options = content.findings, content.options
    if not options.scores:
        return
    yield Text("methods.calls")
    ways = [(_way(content, result), result.score) for result in findings.overall]
    for way in dict.fromkeys(way for way, _ in ways):
        scores = [score for own, score in ways if own == way]
        if way is None:
            yield Text("methods.fixed", scores=scores)
        else:
            yield Text(
                "methods.chosen" if len(scores) == len(ways) else "methods.chosen_for",
                scores=scores,
                how=way,
            )
    decisions = [result.decision for result in findings.overall]
    if any(d.cutoff is not None and len(d.cutoff.ties) > 1 for d in decisions):
        yield Text("methods.strictest")
    if findings.chosen_on is not None and any(way for way, _ in ways):
        yield Text("methods.elsewhere", name=findings.chosen_on.origin.described())
    if validations := [d.validation for d in decisions if d.validation is not None]:
        yield Text("methods.optimism", resamples=validations[0].resamples)
        if any(validation.threshold.method.endswith(MERGED) for validation in validations):
            yield Text("methods.optimism_merged")


def _way(content: Content, result: Result) -> Text | None:
    """Say how a cut-off was chosen, unless it was fixed."""
    cutoff = result.decision.cutoff
    if (
        cutoff is None
        or (criterion := rules.parse(cutoff.rule, cutoff._search.wording).criterion) is None
    ):
        return None
    metric = criterion.metric
    if cutoff.confidence is not None:
        return Text(
            "methods.by_guarantee", rule=cutoff.rule, confidence=numbers.level(cutoff.confidence)
        )
    if criterion.bound is not None:
        return Text(f"methods.by_{metric.target}", rule=cutoff.rule)
    if (name := metric.name.partition(":")[0]) in ("youden", "closest", "cost"):
        return Text(f"methods.by_{name}", **metric.parameters)
    return Text("methods.by_optimum", metric=content.in_sentence(metric))


def _estimates(findings: Findings) -> Iterable[tuple[str, Estimate]]:
    for result in findings.results:
        yield from result.metrics.items()
        yield from result.decision.metrics.items()
    for part in _class_parts(findings):
        yield "accuracy", part.metrics["accuracy"]
        for one in part.per_class:
            yield from one.metrics.items()


def _class_parts(findings: Findings) -> list[ClassResults]:
    return [] if findings.multiclass is None else [findings.multiclass, *findings.multiclass.groups]


def _intervals(content: Content) -> Iterator[Text]:
    options = content.options
    made = dict.fromkeys(
        (name, e.method) for name, e in _estimates(content.findings) if e.reason is None
    )
    used: dict[str, dict[str, None]] = {}
    for name, method in made:
        if name not in ("auc", "gini"):
            used.setdefault(method.removesuffix(MERGED), {})[name] = None

    def listed(names: Iterable[str]) -> str:
        return content.locale.join([content.in_sentence(about(name)) for name in names])

    if options.prevalence is None or not content.is_restated(content.findings.overall[0].decision):
        yield Text("methods.sample_prevalence")
    else:
        yield Text("methods.given_prevalence", prevalence=numbers.percent(options.prevalence))
    maximised = used.get("ks-bands", {})
    for method in sorted(used, key=_INTERVALS.index):
        both = [name for name in used[method] if "bootstrap" in method and name in maximised]
        yield Text(
            f"methods.interval_{method}",
            metrics=listed(name for name in used[method] if name not in both),
        )
        if both:
            yield Text("methods.unmaximised", metrics=listed(both))
    if merged := [name for name, method in made if method.endswith(MERGED)]:
        yield Text("methods.merged", metrics=listed(merged))
    if any("bootstrap" in method for _, method in made):
        yield Text("methods.resamples", resamples=options.resamples, seed=options.seed)


def _pooled(content: Content) -> Iterator[Text]:
    """Describe the intervals of the figures of many classes together."""
    made = {
        (estimate.method, class_figures.find(name).metric.name)
        for part in _class_parts(content.findings)
        for name, estimate in part.metrics.items()
        if estimate.reason is None
    }
    linearised = {name for method, name in made if method == "linearised"}
    if linearised:
        yield Text("methods.pooled_linearised")
    if "average_precision" in linearised:
        yield Text("methods.pooled_precision")
    if any(about(name).style == "ratio" for name in linearised):
        yield Text("methods.pooled_ratios")
    for method in sorted({method for method, _ in made} & {"newcombe", "delong", "bootstrap"}):
        yield Text(
            f"methods.pooled_{method}",
            resamples=content.options.resamples,
            seed=content.options.seed,
        )


def _comparisons(content: Content) -> Iterator[Text]:
    findings, options = content.findings, content.options
    of_scores = [family for family in findings.families if family.score is None]
    of_groups = [family for family in findings.families if family.score is not None]
    tested: dict[str, dict[str, None]] = {}
    for family in of_scores:
        pair = family.pairs[0]
        key = f"methods.{'paired' if pair.paired else 'independent'}_{pair.difference.method}"
        tested.setdefault(key, {})[content.in_sentence(about(family.metric))] = None
    for key, metrics in tested.items():
        yield Text(key, metrics=list(metrics))
    if (
        of_scores
        and not options.independent
        and findings.account
        and any(findings.account.no_score.values())
    ):
        yield Text("methods.shared_rows")
    if any(family.overall for family in of_scores):
        yield Text(
            "methods.overall_independent" if options.independent else "methods.overall_scores"
        )
    if options.by:
        yield Text("methods.groups", by=options.by)
    if options.by and options.scores:
        yield Text("methods.groups_cutoff")
    if any(r.too_small for r in findings.grouped) or any(
        p.too_small for p in _class_parts(findings)[1:]
    ):
        yield Text("methods.groups_small", least=FEW_CASES)
    for method in dict.fromkeys(f.pairs[0].difference.method for f in of_groups if f.pairs):
        yield Text(f"methods.groups_{method}")
    if any(family.overall for family in of_groups):
        yield Text("methods.overall_independent")
    if any(len(family.pairs) > 1 for family in findings.families):
        yield Text("methods.holm")
    if findings.families:
        yield Text("methods.alpha", alpha=1 - options.level)


def _probabilities(content: Content) -> Iterator[Text]:
    if content.options.probability:
        yield Text("methods.losses", scores=content.options.probability)
        yield Text("methods.calibration")
        yield Text("methods.net_benefit")
        if (given := content.options.prevalence) is not None:
            yield Text("methods.net_benefit_given", prevalence=numbers.percent(given))
