"""What the page shows, section by section, for each kind of report."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from fourfold import plot
from fourfold._analysis.results import Result
from fourfold._output import classes, figure, prose
from fourfold._output.content import Content, span
from fourfold._output.page import explorer
from fourfold._output.page.charts import FLAT, Drawing, Easel
from fourfold._text import numbers
from fourfold._text.tables import Row, Table
from fourfold.plot._chart import typeset

MOST_ROWS = 200  # Of one table.
MOST_CLASSES = 20  # In a matrix of counts.


class Typeset(Content):
    """Words a report for the eye rather than the keyboard."""

    def condition(self, result: Result) -> str:
        """Write a cut-off with ≥ or ≤."""
        return typeset(super().condition(result))


class Block(NamedTuple):
    """A part of a section: its kind names the template's macro that lays it out."""

    kind: str
    body: object
    title: str = ""


class Section(NamedTuple):
    """Blocks under a heading, whose key in the catalogue is also its anchor."""

    key: str
    blocks: Sequence[Block]


def sections(content: Content, easel: Easel) -> list[Section]:
    """Return the sections that have anything in them."""
    findings = content.findings
    if findings.multiclass is not None:
        middle = _of_classes(content, easel)
    elif findings.overall[0].curve is None:
        middle = _of_predictions(content, easel)
    else:
        middle = _of_scores(content, easel)
    found = [
        Section("answer", [Block("paragraphs", prose.answer(content))]),
        *middle,
        Section("notes", [Block("bullets", content.notes())]),
        Section("methods", [Block("paragraphs", prose.methods(content))]),
    ]
    kept = (Section(key, [block for block in blocks if block.body]) for key, blocks in found)
    return [section for section in kept if section.blocks]


def _tables(content: Content, tables: Sequence[Table], kind: str = "tables") -> Block:
    """Cut long tables short, the more so the more there are, so that the page stays small."""
    most, cut = max(MOST_ROWS * 2 // max(len(tables), 2), 20), []
    for table in tables:
        more = [content.say("report.more_rows", count=len(table.rows) - most)]
        footnotes = [*more * (len(table.rows) > most), *table.footnotes]
        cut.append(replace(table, rows=table.rows[:most], footnotes=footnotes))
    return Block(kind, cut)


def _of_classes(content: Content, easel: Easel) -> Iterator[Section]:
    panels, matrix = figure.panels(content), classes.matrix(content, MOST_CLASSES)
    summary, *others = classes.tables(content)
    side = 5.4 if figure.has_many_classes(content.findings) else 4.4
    charts = [easel.draw("confusion", panels["confusion"][0], (side, side - 0.3))]
    if "roc" in panels:
        charts.append(easel.draw("class_roc", panels["roc"][0], (side, side - 0.3)))
    yield Section("summary", [_tables(content, [summary])])
    yield Section("charts", [Block("charts", charts)])
    yield Section("detail", [_tables(content, [table]) for table in (*others, matrix) if table])


def _of_predictions(content: Content, easel: Easel) -> Iterator[Section]:
    (result,), (matrix,) = content.findings.overall, figure.panels(content)["confusion"]
    beside = [easel.draw("confusion", matrix, (4.2, 3.9)), content.metrics(result)]
    yield Section("summary", [Block("beside", beside), _tables(content, [content.matrix(result)])])
    yield Section("groups", [_tables(content, content.groups())])


def _of_scores(content: Content, easel: Easel) -> Iterator[Section]:
    findings, lang = content.findings, content.voice.lang
    results, best = findings.overall, figure.leading(findings.overall)
    names = {result.score for result in best}

    def chart(name: str, subject: object, key: str = "") -> Drawing:
        return easel.draw(key or name, partial(getattr(plot, name), subject, lang=lang), FLAT)

    remark = content.say("page.leading", shown=len(best), count=len(results))
    yield Section("summary", [_tables(content, [content.summary(results)])])
    # The tables of the scores that are not shown would bury the rest.
    shown = Typeset(
        replace(
            findings,
            results=tuple(r for r in findings.results if r.score in names),
            families=tuple(f for f in findings.families if f.score is None or f.score in names),
        ),
        content.voice,
    )
    yield Section("comparisons", [_tables(content, shown.comparisons())])
    yield Section(
        "explorer",
        [
            Block("paragraphs", [remark] * (len(best) < len(results))),
            Block("explorer", explorer.build(content, easel, best)),
        ],
    )
    details = []
    if len(results) > 1 and not findings.grouped:
        details.append(Block("chart", _forest(content, easel)))
    for result in best:
        title = content.name(result) if len(results) > 1 else ""
        details.append(Block("columns", _detail(content, result), title))
        details.append(Block("charts", [chart("thresholds", result), chart("ks", result)]))
    yield Section("details" if len(results) > 1 else "detail", details)
    if judged := [result for result in findings.results if result.calibration is not None]:
        drawn = figure.leading([result for result in judged if result.group is None])
        charts = [chart("calibration", drawn), chart("decision", drawn)]
        tables = _tables(content, [content.calibration(judged)])
        yield Section("probabilities", [Block("charts", charts), tables])
    charts = [chart("gains", best, "gains_chart"), chart("lift", best)]
    tables = _tables(content, [content.gains(result) for result in best if result.gains])
    yield Section("gains", [Block("charts", charts), tables])
    if findings.grouped:
        forest = Block("chart", _forest(shown, easel))
        yield Section("groups", [forest, _tables(content, shown.groups())])


def _forest(content: Content, easel: Easel) -> Drawing:
    return easel.draw("forest", figure.panels(content)["forest"][0], None)


def _detail(content: Content, result: Result) -> list[Table]:
    """Return a score's metrics with their intervals: of its curve, and at its cut-off."""
    say, decision = content.say, result.decision
    rows: list[Row] = [[content.metric_name(name), span(e)] for name, e in result.metrics.items()]
    if result.delong is not None and result.metrics["auc"].method != "delong":
        rows.insert(
            1, [content.voice.join(["AUC", say("report.plain_delong")]), span(result.delong)]
        )
    header = ["", content.with_interval(say("words.value"))]
    footnotes = []
    if decision.validation is not None and result.curve is not None:
        spread, wording = decision.validation.threshold, result.curve._wording
        low, high = (wording.text(x) if x == x else numbers.DASH for x in (spread.low, spread.high))
        footnotes.append(say("page.threshold_spread", level=content.level, low=low, high=high))
    title = say(
        "page.at_cutoff",
        condition=content.condition(result),
        rule=content.cutoff_origin(decision),
    )
    return [
        Table(header, rows, say("page.whole_curve")),
        replace(content.metrics(result), title=title, footnotes=footnotes),
    ]
