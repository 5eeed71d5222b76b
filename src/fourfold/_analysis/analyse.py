"""From a table and options to findings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fourfold._analysis import comparisons, decisions, gate, multiclass, scores
from fourfold._analysis.notes import notes_on
from fourfold._analysis.results import Findings, Group, Result
from fourfold._dataset.account import Account, account_of
from fourfold._dataset.codebook import Codebook
from fourfold._dataset.dataset import Dataset
from fourfold._dataset.loading import load
from fourfold._errors import InputError
from fourfold._inputs import checks
from fourfold._model import rules
from fourfold._model.confusion import Confusion
from fourfold._model.cutoff import Cutoff
from fourfold._options import Options
from fourfold._progress import announce
from fourfold._stats.areas import CurveMetric
from fourfold._stats.ranking import Ranking
from fourfold._text import Text


def analyse(data: Any, options: Options) -> Findings:
    """Work out everything that a report of this table shows."""
    options.check_columns()
    options = _with_required_metrics(options)
    _check_rules(options)
    multiclass.check_class_scores(options)
    if options.scores:
        _check_figures(options)
    dataset = _load(data, options, "sheet")
    codebook = dataset.codebook
    if options.choose_on is None:
        _check_reading(options, codebook)
    findings = Findings(
        options=options, results=(), account=account_of(dataset), classes=codebook.labels.two
    )
    if codebook.labels.many:
        findings = replace(
            findings, classes=None, multiclass=multiclass.results_of(dataset, options)
        )
    elif options.predicted is not None:
        _check_figures(options)
        findings = replace(findings, results=_of_predictions(dataset, options))
    else:
        findings = _of_scores(dataset, findings)
    return _concluded(findings, codebook)


def _load(data: Any, options: Options, sheet_option: str) -> Dataset:
    needs_rows = None
    if options.class_columns:
        needs_rows = checks.option("class_scores")
    elif options.scores and "bootstrap" in options.interval:
        needs_rows = Text("scale.bootstrap")
    elif len(options.scores) > 1 and any(
        isinstance(m, CurveMetric) and m.name != "auc" for m in options.extra_metrics
    ):
        needs_rows = Text("scale.metric")
    dataset = load(data, options.roles, options.file, options.memory, needs_rows)
    if dataset.codebook.origin.sheet is None:
        options.refuse([sheet_option], Text("options.why_no_sheets"))
    return dataset


def of_counts(table: Confusion, options: Options) -> Findings:
    """Work out everything that a report of four counts shows."""
    options = _with_required_metrics(options)
    _check_figures(options)
    if not any(table.cells):
        raise InputError("report.no_cases")
    if options.prevalence is not None:
        table.at_prevalence(options.prevalence)  # Refuses a table that lacks a class.
    findings = Findings(options=options, results=(_of_table(table, None, 0, options),))
    return _concluded(findings, None)


def _with_required_metrics(options: Options) -> Options:
    """Add the metrics that the requirements need, and that a report has only on request."""
    needed = [gate.parse(text).extra_metric(options) for text in options.require]
    return replace(options, metrics=[*options.metrics, *filter(None, needed)])


def _concluded(findings: Findings, codebook: Codebook | None) -> Findings:
    checks = gate.check(findings, map(gate.parse, findings.options.require))
    return replace(findings, notes=notes_on(findings, codebook), checks=checks)


def _check_rules(options: Options) -> None:
    """Refuse a mistyped rule before a long read. Ratings and limits must wait for the table."""
    for score, rule in options.rules.items():
        try:
            rules.parse(rule)
        except InputError as error:
            if error.text.key != "model.rule" and score not in options.orders:
                raise


def _check_figures(options: Options) -> None:
    """Refuse a metric or an interval method that a report of two classes has no use for."""
    methods: list[Sequence[str]] = [
        decisions.methods_of(m, options) for m in decisions.table_metrics(options)
    ]
    if options.scores:
        methods += [metric.methods for metric in scores.curve_metrics(options)]
    else:
        for metric in options.extra_metrics:
            if isinstance(metric, CurveMetric):
                raise InputError("options.curve_metric", name=metric.name)
    options.check_intervals(methods)


def _check_reading(options: Options, *codebooks: Codebook) -> None:
    """Refuse an option about reading that none of the tables had a use for."""
    if not any(one.origin.encoding for one in codebooks):
        options.refuse(["encoding"], Text("options.why_not_text"))
    if not any(one.origin.separator for one in codebooks):
        options.refuse(["separator", "quotes", "extra_cell"], Text("options.why_not_delimited"))
    if not any(one.has_text_numbers for one in codebooks):
        options.refuse(["decimal"], Text("options.why_no_numbers"))
    if not any(one.origin.can_stream for one in codebooks):
        options.refuse(["memory"], Text("options.why_no_passes"))


def _of_scores(dataset: Dataset, findings: Findings) -> Findings:
    options, found = findings.options, {}
    cutoffs, other = (
        _chosen_elsewhere(dataset, options) if options.choose_on is not None else ({}, None)
    )
    for done, score in enumerate(options.scores):
        announce(Text("progress.judging", name=score), done / len(options.scores))
        found[score] = scores.results_of(dataset, options, score, cutoffs.get(score))
    announce(Text("progress.comparing"))
    results = tuple(result for of_slice in zip(*found.values(), strict=True) for result in of_slice)
    return replace(
        findings,
        results=results,
        families=comparisons.families(dataset, options, found),
        chosen_on=other,
    )


def _chosen_elsewhere(dataset: Dataset, options: Options) -> tuple[dict[str, Cutoff], Account]:
    other = _load(
        options.choose_on, replace(options, by=(), sheet=options.choose_sheet), "choose_sheet"
    )
    _check_reading(options, dataset.codebook, other.codebook)
    declared = {score.name: score for score in options.roles.scores}
    curves = {
        name: scores.whole_curve(other, name, other.ranked(score)[0])
        for name, score in declared.items()
    }
    cutoffs = {score: scores.cutoff_of(curve, score, options) for score, curve in curves.items()}
    chosen = [score for score, cutoff in cutoffs.items() if cutoff._search.criterion is not None]
    if not chosen:
        options.refuse(["choose_on"], Text("options.why_fixed"))
    here, there = account_of(dataset), account_of(other)
    if here.usable == there.usable and all(
        _same_cases(curves[score]._ranking, dataset.ranked(declared[score])[0].ranking)
        for score in chosen
    ):
        raise InputError("report.same_table")
    return cutoffs, there


def _same_cases(a: Ranking, b: Ranking) -> bool:
    """Say whether two rankings put the same numbers of cases in the same order."""
    first, second = (ranking.steps(ranking.corners, "cases") for ranking in (a, b))
    return all(map(np.array_equal, first, second)) and np.allclose(
        a.corners.thresholds, b.corners.thresholds, rtol=1e-6, atol=0
    )


def _of_predictions(dataset: Dataset, options: Options) -> tuple[Result, ...]:
    tables = dataset.calls()
    if not any(tables[0].cells):
        raise InputError("inputs.no_rows")
    return tuple(
        _of_table(table, part.group, dataset.dropped(None, part), options)
        for table, part in zip(tables, dataset.slices, strict=True)
    )


def _of_table(table: Confusion, group: Group | None, dropped: int, options: Options) -> Result:
    return Result(
        score=options.predicted, group=group, n_pos=table.n_pos, n_neg=table.n_neg, n_dropped=dropped,
        decision=decisions.of_table(table, options),
        too_small=group is not None and min(table.n_pos, table.n_neg) < scores.FEW_CASES,
    )  # fmt: skip
