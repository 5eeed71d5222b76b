"""The long tables that only a workbook has room for."""

from collections.abc import Iterator

from fourfold._analysis import thresholds
from fourfold._analysis.results import Result
from fourfold._model.confusion import CELLS
from fourfold._model.estimate import Estimate
from fourfold._output import paper
from fourfold._output.content import Content, about, span
from fourfold._text import Text
from fourfold._text.tables import Row, Table, number

# A score's thresholds are listed in full up to the first, and all scores' together stay under the second.
MOST_OF_ONE, MOST_OF_ALL = 10_000, 100_000


def most_thresholds(content: Content) -> int:
    """Return how many distinct values a score may have and still be listed in full."""
    return max(min(MOST_OF_ONE, MOST_OF_ALL // max(len(content.options.scores), 1)), 20)


def every_threshold(content: Content) -> tuple[Table, set[int]]:
    """List each score's thresholds, and say which rows are the cut-offs."""
    say, most = content.say, most_thresholds(content)
    styles = dict.fromkeys(CELLS, "count") | {name: about(name).style for name in thresholds.ALONG}
    rows: list[Row] = []
    marked, thinned = set(), []
    for result in content.findings.overall:
        assert result.curve is not None
        found = thresholds.threshold_table(result.curve, result.decision, most)
        marked.add(len(rows) + found.chosen)
        thinned += [result.score] * (not found.complete)
        name, sign = content.name(result), "≥" if result.direction == "higher" else "≤"
        scores = map(content.score, found.columns["threshold"])
        figures = ([number(x, style) for x in found.columns[key]] for key, style in styles.items())
        rows += ([name, sign, *cells] for cells in zip(scores, *figures, strict=True))
    footnotes = content.paragraphs([
        [Text("office.thresholds_key"), paper.prevalence(content)],
        [Text("office.thinned", scores=thinned, most=most, kept=min(most, thresholds.THINNED))] * bool(thinned),
    ])  # fmt: skip
    header = [*map(say, ("report.score", "office.called_if", "words.threshold")), *paper.CELL_NAMES]
    header += map(content.metric_name, thresholds.ALONG)
    return Table(header, rows, say("office.thresholds_title"), footnotes=footnotes), marked


def every_metric(content: Content) -> Table:
    """List every metric of the whole table, with the method of its interval."""
    say, results = content.say, content.findings.overall
    named, validated = results[0].score is not None, any(r.decision.expected for r in results)
    blank: Row = [""] * validated
    rows: list[Row] = [
        [
            *[content.name(r)] * named,
            content.metric_name(name, r.decision),
            estimate.method if estimate.reason is None else say(estimate.reason),
            span(estimate, about(name).style),
            *(paper.styled(r.decision.expected, [name]) if name in r.decision.expected else blank),
        ]
        for r in results
        for name, estimate in (r.metrics | r.decision.metrics).items()
    ]
    header = [
        *[say("report.score")] * named,
        say("office.metric"),
        say("office.method"),
        content.with_interval(say("report.on_this_data")),
        *[say("report.expected", level=content.level)] * validated,
    ]
    return Table(header, rows, say("office.metrics"), 2 + named)


def every_group(content: Content) -> Table:
    """Give each score in each group a row."""
    say, findings, curves = content.say, content.findings, bool(content.options.scores)
    others = [name for name in findings.grouped[0].metrics if name not in ("auc", "break_even")]
    at_cutoff = content.table_metrics()
    place = {result.score: index for index, result in enumerate(findings.overall)}
    rows: list[Row] = [
        [
            content.name(r),
            content.group(r.group) + " *" * r.too_small,
            *(number(count, "count") for count in (r.n_pos, r.n_neg, r.n_dropped)),
            *_of_curve(content, r),
            *(number(count, "count") for count in r.decision.confusion.cells),
            number(r.decision.prevalence, "percent"),
            *paper.styled(r.decision.metrics, at_cutoff),
            *paper.styled(r.metrics, others),
        ]
        for r in sorted(findings.grouped, key=lambda result: place[result.score])
    ]
    header = [
        say("report.score"),
        content.locale.join(content.options.by),
        *map(say, ("report.positives", "report.negatives", "office.left_out")),
        *[content.with_interval("AUC"), "P", say("report.cutoff")] * curves,
        *paper.CELL_NAMES,
        say("office.assumed"),
        *(content.with_interval(content.metric_name(name)) for name in (*at_cutoff, *others)),
    ]
    title = say(
        "office.groups_at_title" if curves else "office.groups_title", by=content.options.by
    )
    return Table(
        header,
        rows,
        title,
        2,
        [say("report.too_small")] * any(r.too_small for r in findings.grouped),
    )


def _of_curve(content: Content, result: Result) -> Row:
    if result.direction is None:
        return []
    return [span(result.metrics["auc"]), paper.against_chance(result), content.condition(result)]


def probability_curves(content: Content) -> Iterator[Table]:
    """Give the calibration curve and the decision curve of each score that is a probability."""
    say = content.say
    for result in content.findings.overall:
        if result.calibration is None or result.net_benefit is None:
            continue
        bands, level = result.calibration._columns, content.options.level
        rows: list[Row] = [
            [
                str(band),
                number(cases, "count"),
                number(predicted, "percent"),
                span(
                    Estimate(value=observed, low=low, high=high, level=level, method="wilson"),
                    "percent",
                ),
            ]
            for band, (cases, predicted, observed, low, high) in enumerate(
                zip(*bands.values(), strict=True), 1
            )
        ]
        header = [*map(say, ("report.gains_band", "report.gains_cases", "office.predicted"))]
        title = say("office.curve_title", score=result.score)
        yield Table([*header, content.with_interval(say("office.observed"))], rows, title)
        yield Table(
            [say(key) for key in ("words.threshold", "office.net_benefit", "office.treat_all")],
            [
                [number(risk, "percent"), *map(number, benefits)]
                for risk, *benefits in zip(*result.net_benefit.values(), strict=True)
            ],
            say("office.benefit_title", score=result.score),
        )
