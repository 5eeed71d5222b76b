"""What the page shows, section by section, for each kind of report."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from fourfold import plot
from fourfold._analysis.results import Findings, Result
from fourfold._output import classes, figure, prose
from fourfold._output.content import Content, span
from fourfold._output.page import explorer
from fourfold._output.page.charts import FLAT, Canvas, Drawing
from fourfold._text import numbers
from fourfold._text.tables import Row, Table

MOST_ROWS = 200  # Of one table.
MOST_CLASSES = 20  # In a matrix of counts.


class Block(NamedTuple):
    """A part of a section: its kind names the template's macro that lays it out."""

    kind: str
    body: object
    title: str = ""


class Section(NamedTuple):
    """Blocks under a heading, whose key in the catalogue is also its anchor."""

    key: str
    blocks: Sequence[Block]


def sections(content: Content, canvas: Canvas) -> list[Section]:
    """Return the sections that have anything in them."""
    findings = content.findings
    if findings.multiclass is not None:
        middle = _of_classes(content, canvas)
    elif findings.overall[0].curve is None:
        middle = _of_predictions(content, canvas)
    else:
        middle = _of_scores(content, canvas)
    found = [
        Section("checks", [Block("paragraphs", content.checks())]),
        Section("answer", [Block("paragraphs", prose.answer(content))]),
        *middle,
        Section("notes", [Block("bullets", content.notes())]),
        Section("methods", [Block("paragraphs", prose.methods(content))]),
    ]
    kept = (Section(key, [block for block in blocks if block.body]) for key, blocks in found)
    return [section for section in kept if section.blocks]


def _tables(content: Content, tables: Sequence[Table], kind: str = "tables") -> Block:
    """Cut long tables short, the more so the more there are, so that the page stays small."""
    most = max(MOST_ROWS * 2 // max(len(tables), 2), 20)
    return Block(kind, [table.head(most, content.locale) for table in tables])


def _of_classes(content: Content, canvas: Canvas) -> Iterator[Section]:
    panels, matrix = figure.panels(content), classes.matrix(content, MOST_CLASSES)
    summary, *others = classes.tables(content)
    size = (5.4, 5.2) if figure.has_many_classes(content.findings) else (4.6, 4.2)
    heat_map = canvas.draw("confusion", panels["confusion"][0], size)
    curves = [
        canvas.draw(f"class_{name}", panels[name][0], (4.6, 4.4))
        for name in ("roc", "pr")
        if name in panels
    ]
    tables = (_tables(content, [table]) for table in (*others, matrix) if table)
    yield Section("summary", [Block("beside", [heat_map, summary])])
    yield Section("classes", [Block("charts", curves), *tables])


def _of_predictions(content: Content, canvas: Canvas) -> Iterator[Section]:
    (result,), (matrix,) = content.findings.overall, figure.panels(content)["confusion"]
    beside = [canvas.draw("confusion", matrix, (3.8, 3.4)), content.metrics(result)]
    yield Section("summary", [Block("beside", beside)])
    yield Section("groups", [_tables(content, content.groups())])


def _of_scores(content: Content, canvas: Canvas) -> Iterator[Section]:
    findings, lang = content.findings, content.locale.lang
    results, best = findings.overall, figure.leading(findings.overall)
    shown, remarks = content, []

    def chart(name: str, subject: object, key: str = "") -> Drawing:
        return canvas.draw(key or name, partial(getattr(plot, name), subject, lang=lang), FLAT)

    if len(best) < len(results):
        shown = Content(_narrowed(findings, {r.score for r in best}), content.locale, typeset=True)
        remarks = [content.say("page.leading", shown=len(best), count=len(results))]
        results = sorted(results, key=lambda result: -result.metrics["auc"].value)
    summary = _tables(content, [content.summary(results)])
    yield Section("summary", [Block("paragraphs", remarks), summary])
    yield Section("comparisons", [_tables(content, shown.comparisons())])
    yield Section("explorer", [Block("explorer", explorer.build(content, canvas, best))])
    details = []
    if len(results) > 1 and not findings.grouped:
        details.append(Block("chart", _forest(content, canvas)))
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
        forest = Block("chart", _forest(shown, canvas))
        yield Section("groups", [forest, _tables(content, shown.groups())])


def _narrowed(findings: Findings, scores: set[str | None]) -> Findings:
    """Keep some scores' results and comparisons. Those of all the rest would bury them."""
    families = (
        family
        if family.score
        else replace(family, pairs=tuple(p for p in family.pairs if {p.a, p.b} <= scores))
        for family in findings.families
        if family.score is None or family.score in scores
    )
    return replace(
        findings,
        results=tuple(result for result in findings.results if result.score in scores),
        families=tuple(family for family in families if family.pairs),
    )


def _forest(content: Content, canvas: Canvas) -> Drawing:
    return canvas.draw("forest", figure.panels(content)["forest"][0], None)


def _detail(content: Content, result: Result) -> list[Table]:
    """Return a score's metrics with their intervals: of its curve, and at its cut-off."""
    say, decision = content.say, result.decision
    rows: list[Row] = [[content.metric_name(name), span(e)] for name, e in result.metrics.items()]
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
