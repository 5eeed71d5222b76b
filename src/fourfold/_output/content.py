"""The sentences and tables of a report, worded once for every format that shows them."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from fourfold._analysis.decisions import PREDICTIVE
from fourfold._analysis.results import Account, Decision, Family, Findings, Group, Result
from fourfold._analysis.thresholds import brief_condition
from fourfold._dataset.account import Loss
from fourfold._dataset.codebook import describe_words
from fourfold._inputs.keys import label_key
from fourfold._model import names
from fourfold._model.comparison import p_text
from fourfold._model.confusion import matrix_table
from fourfold._model.curve import Curve
from fourfold._model.estimate import Estimate
from fourfold._model.probability import FIGURES
from fourfold._stats.metrics import About
from fourfold._text import Locale, Text, numbers
from fourfold._text.tables import Cell, Row, Span, Table, number, score_cell

# What a report shows of each table, in this order. JSON holds every metric.
TABLE_METRICS = (
    "sensitivity",
    "specificity",
    "ppv",
    "npv",
    "accuracy",
    "f1",
    "youden",
    "mcc",
    "lr_positive",
    "lr_negative",
)
BRIEF_METRICS = TABLE_METRICS[:4]
MOST_CHECKS = 20
_GAINS = {
    "cases": "count", "share": "percent", "positives": "count", "rate": "percent", "lift": "ratio",
    "sensitivity": "percent", "fpr": "percent", "ks": "fixed",
}  # fmt: skip


def about(metric: str) -> About:
    """Look a metric up by the name that results give it."""
    return names.find(metric, names.OF_EITHER)


def span(estimate: Estimate, style: str = "fixed", signed: bool = False) -> Span:
    """Write a value with its interval, such as ``0.938 (0.913–0.955)``; a comma spares minus signs."""
    value, low, high = (number(x, style) for x in (estimate.value, estimate.low, estimate.high))
    if math.isnan(estimate.low):
        return Span(value.text, value, low, high)
    ends = (end.text.removesuffix("%") for end in (low, high))
    return Span(
        f"{value.text} ({(', ' if signed or estimate.low < 0 else '–').join(ends)})",
        value,
        low,
        high,
    )


def curves_of(findings: Findings) -> dict[Any, Curve]:
    """Return the whole table's curve of each score, or of each class against the rest."""
    if findings.multiclass is not None:
        return findings.multiclass.model.curves
    return {r.score: r.curve for r in findings.overall if r.curve is not None}


def rates(metrics: dict[str, Estimate]) -> dict[str, str]:
    """Write sensitivity and specificity, by name, to fill in a sentence."""
    return {name: numbers.percent(metrics[name].value) for name in BRIEF_METRICS[:2]}


class Content:
    """Words one report's findings in one locale. `typeset` is for print, where a terminal's ASCII will not do."""

    def __init__(self, findings: Findings, locale: Locale, *, typeset: bool = False) -> None:
        self.typeset = typeset
        self.findings, self.locale, self.say = findings, locale, locale.say
        self.options = findings.options
        self.level = numbers.level(self.options.level)

    # Names.

    def class_names(self) -> tuple[str, str]:
        """Return what to call the two classes. Codes such as 1 and 0 say less than the plain words."""
        classes = self.findings.classes
        if (
            classes is not None
            and self.options.label is not None
            and all(len(side) == 1 for side in classes)
        ):
            yes, no = (self.locale.word(side[0]) for side in classes)
            if all(
                isinstance(label_key(name), str) and any(map(str.isalpha, name)) and len(name) <= 12
                for name in (yes, no)
            ):
                return yes, no
        return self.say("words.positive"), self.say("words.negative")

    def name(self, result: Result) -> str:
        """Name a result's score."""
        return self.locale.word(result.score or "")

    def score(self, value: object, brief: bool = False) -> Cell:
        """Write a value of a score, which may be in the user's words."""
        return score_cell(
            value if isinstance(value, int | float) else self.locale.word(value), brief
        )

    def group(self, group: Group | None) -> str:
        """Name a group by its values."""
        values = [
            Text("report.blank") if value is None else value for value in (group or {}).values()
        ]
        return self.locale.join(values) if group else self.say("report.all")

    def metric_name(self, metric: str, decision: Decision | None = None) -> str:
        """Name a metric; a predictive value, with the prevalence that it assumes."""
        if decision is None or metric not in PREDICTIVE:
            return self.locale.word(about(metric))
        return self.say(
            "report.at_prevalence",
            metric=about(metric),
            prevalence=numbers.percent(decision.prevalence),
        )

    def in_sentence(self, metric: About) -> str:
        """Name a metric in running text, where only abbreviations and people keep their capital."""
        name = self.locale.word(metric)
        is_word = name.isascii() and name[1].islower() and not name.startswith(("Youden", "Gini"))
        return name[0].lower() + name[1:] if is_word else name

    def with_interval(self, name: str) -> str:
        """Head a column of values with intervals."""
        return self.say("report.with_interval", name=name, level=self.level)

    def table_metrics(self) -> list[str]:
        """Return the metrics to show at a cut-off: the usual ones, those asked for, and the rules' own."""
        decisions = [result.decision for result in self.findings.overall]
        usual = [
            *TABLE_METRICS,
            *(() if self.options.scores else ("balanced_accuracy", "kappa", "odds_ratio")),
        ]
        ruled = [d.criterion.metric.name for d in decisions if d.criterion]
        wanted = dict.fromkeys(
            (*usual, *(metric.name for metric in self.options.extra_metrics), *ruled)
        )
        return [name for name in wanted if name in decisions[0].metrics]

    # Sentences.

    def paragraphs(self, topics: Iterable[Iterable[Text]]) -> list[str]:
        """Word each topic's sentences as one paragraph, leaving out the topics that have none."""
        worded = (self.say("prose.space").join(map(self.say, topic)) for topic in topics)
        return [paragraph for paragraph in worded if paragraph]

    def accounting(self) -> list[str]:
        """Say what was read, what was left out and why, and which class is which."""
        findings = self.findings
        lines: list[str] = []
        if findings.account is not None:
            lines += self._rows(findings.account)
        if findings.chosen_on is not None:
            first, *rest = self._rows(findings.chosen_on)
            lines += [self.say("report.chosen_on", table=first), *rest]
        if self.options.cases is not None:
            lines.append(
                self.say(
                    "report.side_by_side", cases=self.options.cases, controls=self.options.controls
                )
            )
        elif findings.classes is not None and self.options.label is None:
            lines.append(
                self.say(
                    "report.grouped_classes", events=self.options.events, total=self.options.total
                )
            )
        elif findings.classes is not None and any(findings.classes):
            positive, negative = (list(side) or numbers.DASH for side in findings.classes)
            lines.append(
                self.say(
                    "report.classes", label=self.options.label, positive=positive, negative=negative
                )
            )
        return lines

    def checks(self) -> list[str]:
        """Give the gate's outcome and then each check, failures first."""
        checks, failed = self.findings.checks, self.findings.checks.failed
        if not self.options.require:
            return []
        lines = [
            self.say(
                "gate.outcome_failed" if failed else "gate.outcome_passed",
                failed=len(failed),
                count=len(checks),
            )
        ]
        for check in sorted(checks, key=bool)[:MOST_CHECKS]:
            lines.append(
                self.say("gate.one_passed" if check else "gate.one_failed", check=check.message)
            )
        if len(checks) > MOST_CHECKS:
            lines.append(self.say("gate.more", count=len(checks) - MOST_CHECKS))
        return lines

    def _rows(self, account: Account) -> Iterator[str]:
        lacking = {score: count for score, count in account.no_score.items() if count}
        counts = {"name": account.origin.described(), "rows": account.rows}
        if not account.left_out:
            yield self.say("report.read" if lacking else "report.read_all", **counts)
        else:
            why = [self._loss(loss) for loss in account.losses if loss.score is None]
            yield self.say("report.read_some", **counts, why=why)
        for loss in account.losses:
            if loss.score is not None:
                yield self.say(
                    "report.score_used",
                    score=loss.score,
                    used=account.usable - loss.rows,
                    lost=self._loss(loss),
                )
        whole = [score for score in account.no_score if score not in lacking]
        if account.left_out and (whole or not lacking):
            yield self.say(
                "report.used_by" if lacking else "report.used", scores=whole, used=account.usable
            )

    def _loss(self, loss: Loss) -> Text:
        """Count rows that were left out, with the words found in them and their classes."""
        is_many = self.findings.multiclass is not None
        classes = [
            Text("report.of_class", count=count, name=name if is_many else Text(f"words.{name}"))
            for name, count in loss.by_class.items()
        ]
        details = [
            Text("report.list", items=items)
            for items in (describe_words(loss.words), classes)
            if items
        ]
        what = Text(f"report.{loss.reason}", count=loss.rows)
        if not details:
            return what
        return Text(
            "report.detailed",
            what=what,
            details=self.say("office.semicolon").join(map(self.say, details)),
        )

    def cutoff_origin(self, decision: Decision) -> str:
        """Say how a cut-off was arrived at."""
        if decision.cutoff is None or decision.chosen_on == "fixed":
            return self.say("report.fixed")
        rule, confidence = decision.cutoff.rule, decision.cutoff.confidence
        return (
            self.locale.word(rule)
            if confidence is None
            else self.say("report.guaranteed", rule=rule, confidence=numbers.level(confidence))
        )

    def condition(self, result: Result) -> str:
        """Write a cut-off with its operator."""
        written = (
            self.locale.word(result.decision.cutoff.condition) if result.decision.cutoff else ""
        )
        return numbers.typeset(written) if self.typeset else written

    def brief_condition(self, result: Result) -> str:
        """Write a cut-off for print, in as few digits as call the same cases."""
        return numbers.typeset(self.locale.word(brief_condition(result)))

    def is_restated(self, decision: Decision) -> bool:
        """Say whether PPV and NPV are at a prevalence that was given, not the sample's."""
        return self.options.prevalence is not None and 0 < decision.confusion.prevalence < 1

    def overall_test(self, family: Family) -> list[str]:
        """State the test that all are equal, if there is one."""
        if (test := family.overall) is None:
            return []
        return [
            self.say(
                "office.overall" if self.typeset else "model.overall",
                metric=about(family.metric),
                statistic=numbers.fixed(test.statistic, 2),
                df=test.df,
                p=p_text(test.p),
            )
        ]

    def notes(self) -> list[str]:
        """Word the notes."""
        return [self.say(note) for note in self.findings.notes]

    # Tables.

    def matrix(self, result: Result) -> Table:
        """Lay out a confusion matrix with its margins."""
        return matrix_table(result.decision.confusion, self.locale, self.class_names())

    def metrics(self, result: Result) -> Table:
        """List a table's metrics, beside what new data can be expected to give."""
        decision, rows = result.decision, []
        for name in self.table_metrics():
            style = about(name).style
            row: Row = [
                self.metric_name(name, decision),
                span(decision.metrics[name], style),
            ]
            rows.append([*row, span(decision.expected[name], style)] if decision.expected else row)
            if name == "accuracy":
                baseline = number(decision.confusion.baseline_accuracy, "percent")
                rows.append(
                    [
                        self.say("office.baseline" if self.typeset else "report.baseline"),
                        baseline,
                        *[""] * bool(decision.expected),
                    ]
                )
        header = [
            "",
            self.with_interval(
                self.say("report.on_this_data" if decision.expected else "words.value")
            ),
        ]
        return Table(
            header + [self.say("report.expected", level=self.level)] * bool(decision.expected),
            rows,
        )

    def summary(self, results: Sequence[Result], title: str = "") -> Table:
        """Give each result one row: its sizes, its areas, and its cut-off's sensitivity and specificity."""
        grouped, curves = results[0].group is not None, results[0].direction is not None
        areas = ["auc", "ks", "average_precision"] if curves else []
        rates = [*BRIEF_METRICS[:2], *([] if curves else ["accuracy", "f1"])]
        header = [
            self.locale.join(self.options.by) if grouped else self.say("report.score"),
            self.say("report.positives"),
            self.say("report.negatives"),
        ]
        header += [self.with_interval("AUC"), "KS", self.say("report.ap")] * curves + [
            self.say("report.cutoff")
        ] * (curves and not grouped)
        header += map(self.metric_name, rates)
        rows = []
        for r in results:
            row: Row = [(self.group(r.group) if grouped else self.name(r)) + " *" * r.too_small]
            row += [number(r.n_pos, "count"), number(r.n_neg, "count")]
            row += [
                span(r.metrics[name]) if name == "auc" else number(r.metrics[name].value)
                for name in areas
            ]
            row += [self.condition(r)] * (curves and not grouped)
            rows.append(
                row + [number(r.decision.metrics[name].value, about(name).style) for name in rates]
            )
        return Table(
            header,
            rows,
            title,
            footnotes=[self.say("report.too_small")] * any(r.too_small for r in results),
        )

    def groups(self) -> list[Table]:
        """Give each score a table of its groups."""
        tables = []
        for whole in self.findings.overall if self.findings.grouped else ():
            key = "report.groups_at" if whole.direction else "report.groups"
            title = self.say(key, score=whole.score, condition=self.condition(whole))
            tables.append(
                self.summary([r for r in self.findings.grouped if r.score == whole.score], title)
            )
        return tables

    def comparison(self, families: Sequence[Family]) -> Table:
        """List the pairs of families that compare the same things, in the whole table or group by group."""
        first, say = families[0], self.say
        grouped, adjusted = (
            first.group is not None,
            any(len(family.pairs) > 1 for family in families),
        )
        key = (
            "report.of_groups"
            if first.score
            else "report.independent"
            if self.options.independent
            else "report.paired"
        )
        title = (
            say(key, metric=about(first.metric), score=first.score)
            + say("report.by_group") * grouped
        )
        header = [
            *[self.locale.join(self.options.by)] * grouped,
            say("office.comparison") * self.typeset,
            "n",
            self.with_interval(say("words.difference")),
            "P",
        ]
        rows: list[Row] = [
            [
                *[self.group(family.group)] * grouped,
                say("words.minus", a=pair.a, b=pair.b),
                number(pair.n, "count"),
                span(pair.difference, signed=True),
                *(number(p, "p") for p in (pair.p, pair.p_adjusted)[: 1 + adjusted]),
            ]
            for family in families
            for pair in family.pairs
        ]
        return Table(
            header + [say("words.p_holm")] * adjusted,
            rows,
            title,
            1 + grouped,
            [] if grouped else self.overall_test(first),
        )

    def comparisons(self, only: Callable[[Family], bool] = bool) -> list[Table]:
        """Return every table of comparisons, or those of some families."""
        alike: dict[object, list[Family]] = {}
        for family in filter(only, self.findings.families):
            alike.setdefault((family.metric, family.score, family.group is None), []).append(family)
        tables = map(self.comparison, alike.values())
        return [table for table in tables if table.rows or table.footnotes]

    def gains(self, result: Result) -> Table:
        """Lay out a gains table."""
        columns = result.gains or {}
        ends = [[self.score(x, brief=True) for x in columns[end]] for end in ("lowest", "highest")]
        figures = [[number(x, style) for x in columns[name]] for name, style in _GAINS.items()]
        header = [
            self.say(f"report.gains_{name}") for name in ("band", "lowest", "highest", *_GAINS)
        ]
        name = self.locale.join(
            [result.score, *[self.group(result.group)] * (result.group is not None)]
        )
        rows = list(zip(map(str, columns["band"]), *ends, *figures, strict=True))
        return Table(header, rows, self.say("report.gains", score=name))

    def calibration(self, results: Sequence[Result]) -> Table:
        """List how well each of these results' scores serve as probabilities."""
        rows: list[Row] = [
            [
                self.locale.join([r.score, *[self.group(r.group)] * (r.group is not None)]),
                *(span(getattr(r.calibration, name)) for name in FIGURES),
            ]
            for r in results
        ]
        return Table(
            ["", *(self.say(f"words.{name}") for name in FIGURES)],
            rows,
            self.with_interval(self.say("report.as_probabilities")),
        )
