"""What a reader must be told beside the numbers."""

from collections.abc import Iterator

from fourfold._analysis.class_notes import notes_on_classes
from fourfold._analysis.comparisons import MOST_PAIRED_GROUPS
from fourfold._analysis.results import Findings, Result, group_name
from fourfold._analysis.scores import FEW_CASES
from fourfold._dataset.codebook import Codebook
from fourfold._model import names
from fourfold._text import Text, numbers


def notes_on(findings: Findings, codebook: Codebook | None) -> tuple[Text, ...]:
    """Return the notes, those that can change a conclusion first."""
    if findings.multiclass is not None and codebook is not None:
        return (
            *notes_on_classes(findings.multiclass, codebook),
            *_on_reading(codebook),
            *_on_design(findings),
        )
    found = [note for result in findings.overall for note in _on_result(result, findings, codebook)]
    return (
        *found,
        *_on_groups(findings),
        *_on_comparisons(findings),
        *_on_reading(codebook),
        *_on_design(findings),
    )


def missed_target(result: Result) -> Iterator[Text]:
    """Say so if a cut-off that met its target on another table misses it here."""
    decision = result.decision
    if (target := decision.missed_target) is not None and decision.cutoff is not None:
        value = numbers.STYLES[target.metric.style](target.metric(*decision.confusion.cells))
        yield Text(
            "notes.missed_target",
            score=result.score,
            rule=decision.cutoff.rule,
            metric=target.metric,
            value=value,
        )


def _on_result(result: Result, findings: Findings, codebook: Codebook | None) -> Iterator[Text]:
    score, decision = result.score or "", result.decision
    if result.curve is not None and result.curve.auc < 0.5:
        yield Text(
            f"notes.under_half_{result.direction}", score=score, auc=numbers.fixed(result.curve.auc)
        )
    yield from missed_target(result)
    if result.too_small:
        yield Text("notes.few_cases", score=score, least=FEW_CASES)
    if codebook is not None and codebook.censored.get(score):
        limits = [words for _, words in sorted(codebook.wordings[score].censored.items())]
        yield Text("notes.censored", score=score, count=codebook.censored[score], limits=limits)
    if (cutoff := decision.cutoff) is not None:
        search = cutoff._search
        if len(cutoff.ties) > 1:
            others = [
                search.wording.censored.get(
                    tie, tie if search.wording.levels else numbers.exact(tie)
                )
                for tie in cutoff.ties[1:14]
            ]
            yield Text("notes.ties", score=score, count=len(cutoff.ties), others=others)
        if cutoff.nobody_is_better:
            yield Text("notes.nobody", score=score, rule=cutoff.rule)
        if (
            findings.options.prevalence
            and search.criterion
            and search.criterion.metric.by_prevalence
        ):
            yield Text("notes.rule_prevalence", score=score, rule=cutoff.rule)
    if decision.validation is not None and decision.validation.met < 1:
        yield Text("notes.unmet", score=score, share=numbers.percent(1 - decision.validation.met))
    if result.calibration is not None and result.calibration.n_certain:
        yield Text("notes.certain", score=score, count=result.calibration.n_certain)
    if result.curve is not None and (coarse := result.curve._coarse) is not None:
        errors = {"auc": f"{coarse.auc_error:.1e}", "ap": f"{coarse.average_precision_error:.1e}"}
        yield Text(
            "notes.coarse"
            if coarse.auc_error or coarse.average_precision_error
            else "notes.coarse_exact",
            score=score,
            **errors,
        )
    lacking: dict[Text, list[object]] = {}
    for name, estimate in (result.metrics | decision.metrics).items():
        if estimate.reason is not None:
            lacking.setdefault(estimate.reason, []).append(names.find(name, names.OF_EITHER))
    for name in ("brier", "log_loss", "intercept", "slope") if result.calibration else ():
        if (reason := getattr(result.calibration, name).reason) is not None:
            lacking.setdefault(reason, []).append(Text(f"words.{name}"))
    for reason, metrics in lacking.items():
        note = Text("notes.lacking", metrics=metrics, reason=reason)
        yield Text("report.for_score", score=score, problem=note) if score else note


def _on_groups(findings: Findings) -> Iterator[Text]:
    def listed(results: list[Result]) -> list[str]:
        return list(dict.fromkeys(group_name(result.group or {}) for result in results))

    if undefined := listed([r for r in findings.grouped if not (r.n_pos and r.n_neg)]):
        yield Text("notes.one_class_groups", count=len(undefined), groups=undefined)
    if small := listed([r for r in findings.grouped if r.too_small and r.n_pos and r.n_neg]):
        yield Text("notes.small_groups", count=len(small), least=FEW_CASES)
    if any(family.score is not None and not family.pairs for family in findings.families):
        yield Text("notes.many_groups", most=MOST_PAIRED_GROUPS)


def _on_comparisons(findings: Findings) -> Iterator[Text]:
    pairs = (pair for family in findings.families if family.group is None for pair in family.pairs)
    untested: dict[Text, list[Text]] = {}
    for pair in pairs:
        if pair.p != pair.p and pair.difference.reason is not None:
            untested.setdefault(pair.difference.reason, []).append(
                Text("words.minus", a=pair.a, b=pair.b)
            )
    for reason, listed in untested.items():
        yield Text("notes.untested", pairs=listed, reason=reason)
    options = findings.options
    if (
        len(options.scores) > 1
        and not options.independent
        and not any(f.score is None for f in findings.families)
    ):
        yield Text("notes.no_common_rows")


def _on_design(findings: Findings) -> Iterator[Text]:
    if findings.options.weights is not None:
        key = "classes.weights" if findings.multiclass else "notes.weights"
        yield Text(key, column=findings.options.weights)
    if findings.account is not None:
        yield Text("notes.independent_rows")


def _on_reading(codebook: Codebook | None) -> Iterator[Text]:
    if codebook is None:
        return
    for spellings in codebook.labels.merged[:5]:
        yield Text("notes.merged", spellings=spellings)
    if (short := codebook.short_rows) is not None:
        yield Text("notes.short_rows", count=short.times, where=codebook.origin.where(short.row))
    if codebook.origin.hidden_rows:
        yield Text("notes.hidden_rows", count=codebook.origin.hidden_rows)
