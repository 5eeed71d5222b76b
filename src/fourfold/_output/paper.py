"""The tables that a paper or a committee asks for, shared by Word, Excel and the notebook."""

import math
from collections.abc import Sequence
from dataclasses import replace

from fourfold._analysis.results import Result
from fourfold._model.confusion import CELLS
from fourfold._model.estimate import Estimate
from fourfold._model.multiclass import MOST_SHOWN
from fourfold._output import classes
from fourfold._output.content import BRIEF_METRICS, Content, about, rates, span
from fourfold._text import Text, numbers
from fourfold._text.tables import Cell, Row, Span, Table, number

MOST_IN_FOOTNOTE = 6  # With more scores, the footnote points to the table of corrected figures.
CELL_NAMES = tuple(name.upper() for name in CELLS)
_RATIOS = ("lr_positive", "lr_negative", "odds_ratio")
_MARKS = {"here": " †", "elsewhere": " ‡"}


def title(content: Content) -> str:
    """Name the report after what it judges."""
    options = content.options
    if len(options.scores) > 3:
        return content.say("office.title_many", count=len(options.scores))
    if names := options.scores or options.predicted:
        return content.say("office.title", names=names)
    return content.say("office.title_classes" if options.class_columns else "office.title_counts")


def leading(content: Content, most_classes: int = MOST_SHOWN) -> list[Table]:
    """Return the tables that a report opens with. A matrix of too many classes is left out."""
    if (found := content.findings.multiclass) is not None:
        summary, *rest = classes.tables(content)
        if (matrix := classes.matrix(content, most_classes)) is None:
            return [replace(summary, footnotes=[content.say("office.wide_matrix")]), *rest]
        shades = [[cell / (sum(row) or 1) for cell in row] for row in found.model.matrix.tolist()]
        return [
            summary,
            replace(matrix, shades=shades, footnotes=[content.say("office.shades")]),
            *rest,
        ]
    if content.options.scores:
        return [main(content)]
    return [
        replace(table(result), title=content.say(key))
        for result in content.findings.overall
        for table, key in (
            (content.matrix, "office.matrix"),
            (content.metrics, "office.accuracy_title"),
        )
    ]


def following(content: Content) -> list[Table]:
    """Return the tables that come next: comparisons, calibration, groups, and gains if they were asked for."""
    banded = content.findings.overall if content.options.bands is not None else ()
    return [
        *content.comparisons(lambda family: family.score is None and family.group is None),
        *calibration(content),
        *map(content.gains, banded),
        *content.groups(),
        *content.comparisons(lambda family: family.score is not None or family.group is not None),
    ]


def supporting(content: Content) -> list[Table]:
    """Return what backs the main table: the counts, the corrected figures and the other metrics."""
    if not content.options.scores:
        return []
    usual = ("accuracy", "balanced_accuracy", "youden", "f1", "mcc", "kappa")
    others = [
        name
        for name in dict.fromkeys((*usual, *content.table_metrics()))
        if name not in (*BRIEF_METRICS, *_RATIOS)
    ]
    return [
        *at_cutoffs(content),
        _measures(content, "office.ratios_title", _RATIOS),
        _measures(content, "office.others_title", others),
        areas(content),
    ]


def _measures(content: Content, title: str, names: Sequence[str]) -> Table:
    return Table(
        [content.say("report.score"), *map(content.metric_name, names)],
        [[content.name(r), *styled(r.decision.metrics, names)] for r in content.findings.overall],
        content.say(title, level=content.level),
    )


def at_cutoffs(content: Content) -> list[Table]:
    """Return the counts at the cut-offs, and the corrected figures of those that have them."""
    tables = (table(content) for table in (counts, expected) if content.options.scores)
    return [table for table in tables if table.rows]


def calibration(content: Content) -> list[Table]:
    """Return the table of the scores that are probabilities, if there are any."""
    results = [result for result in content.findings.results if result.calibration is not None]
    return [content.calibration(results)] if results else []


def styled(metrics: dict[str, Estimate], names: Sequence[str]) -> list[Span]:
    """Write these metrics with their intervals, each in its own style."""
    return [span(metrics[name], about(name).style) for name in names]


def against_chance(result: Result) -> Cell:
    """Write the P value of the AUC against 0.5."""
    p = result.metrics["auc"].p
    return number(math.nan if p is None else p, "p")


def main(content: Content) -> Table:
    """Give each score the row that journals ask for."""
    say, results = content.say, content.findings.overall
    short = {r.score: content.brief_condition(r) for r in results}
    header = [say("report.score"), "n", content.with_interval("AUC"), "P", say("report.cutoff")]
    rows: list[Row] = [
        [
            content.name(r),
            number(r.n_pos + r.n_neg, "count"),
            span(r.metrics["auc"]),
            against_chance(r),
            short[r.score] + _MARKS.get(r.decision.chosen_on, ""),
            *styled(r.decision.metrics, BRIEF_METRICS),
            number(r.decision.metrics["youden"].value),
        ]
        for r in results
    ]
    footnotes = content.paragraphs([
        [Text("office.main_key", level=content.level), prevalence(content)],
        [Text("office.shortened")] * any(short[r.score] != content.condition(r) for r in results),
        _chosen(content),
        [Text("office.elsewhere")] * any(r.decision.chosen_on == "elsewhere" for r in results),
    ])  # fmt: skip
    header += map(content.metric_name, (*BRIEF_METRICS, "youden"))
    return Table(header, rows, say("office.main_title"), footnotes=footnotes)


def prevalence(content: Content) -> Text:
    """Say which prevalence the whole table's predictive values assume."""
    shares = {r.score: numbers.percent(r.decision.prevalence) for r in content.findings.overall}
    if len(set(shares.values())) > 1:
        each = [
            Text("office.of_score", score=score, value=share) for score, share in shares.items()
        ]
        return Text("office.prevalence_each", prevalence=content.locale.join(each))
    key = "office.prevalence" if content.options.prevalence is None else "office.prevalence_given"
    return Text(key, prevalence=next(iter(shares.values())))


def _chosen(content: Content) -> list[Text]:
    if not any(r.decision.chosen_on == "here" for r in content.findings.overall):
        return []
    figures = [
        content.say("office.corrected_one", score=r.score, **rates(r.decision.expected))
        for r in content.findings.overall
        if r.decision.expected
    ]
    listed = Text("office.corrected", figures=content.say("office.semicolon").join(figures))
    return [
        Text("office.chosen"),
        listed if 0 < len(figures) <= MOST_IN_FOOTNOTE else Text("office.corrected_table"),
    ]


def counts(content: Content) -> Table:
    """Give each score's cut-off with its rule and its four counts."""
    say = content.say
    rows: list[Row] = [
        [
            content.name(r),
            content.cutoff_origin(r.decision),
            content.condition(r),
            *(number(count, "count") for count in (r.n_pos, r.n_neg, *r.decision.confusion.cells)),
        ]
        for r in content.findings.overall
    ]
    header = map(
        say,
        ("report.score", "office.rule", "report.cutoff", "report.positives", "report.negatives"),
    )
    return Table(
        [*header, *CELL_NAMES],
        rows,
        say("office.cutoffs_title"),
        2,
        content.paragraphs(
            [
                [
                    Text("office.cells_key"),
                    *[Text("office.weighted_cells")] * (content.options.weights is not None),
                ]
            ]
        ),
    )


def expected(content: Content) -> Table:
    """Give the corrected figures of each cut-off that was chosen on these data."""
    say, names = content.say, (*BRIEF_METRICS, "youden")
    rows: list[Row] = []
    for r in content.findings.overall:
        if (cutoff := r.decision.cutoff) and (validation := r.decision.validation):
            wording, found = cutoff._search.wording, validation.threshold
            middle, low, high = (
                content.score(x if math.isnan(x) else wording.words(x) or x, brief=True)
                for x in (found.value, found.low, found.high)
            )
            spread = say("report.from_to", a=low.text, b=high.text)
            threshold = Span(
                middle.text + f" ({spread})" * (not math.isnan(found.low)), middle, low, high
            )
            rows.append([content.name(r), threshold, *styled(r.decision.expected, names)])
    return Table(
        [say("report.score"), say("words.threshold"), *map(content.metric_name, names)],
        rows,
        say("office.expected_title", level=content.level),
        footnotes=content.paragraphs([[Text("office.expected_key"), prevalence(content)]]),
    )


def areas(content: Content) -> Table:
    """Give each score's grade and the other metrics of its curve."""
    say, results = content.say, content.findings.overall
    names = [name for name in results[0].metrics if name != "auc"]
    rows: list[Row] = [
        [content.name(r), say(r.grade), *styled(r.metrics, names)]
        for r in results
        if r.grade is not None
    ]
    header = [
        *map(say, ("report.score", "office.grade")),
        *map(content.metric_name, names),
    ]
    return Table(header, rows, say("office.areas_title", level=content.level), 2)
