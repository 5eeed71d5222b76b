"""The report as lines of text: the scores side by side, as many as fit."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fourfold._analysis.results import Findings, Result
from fourfold._model.comparison import p_text
from fourfold._output import classes
from fourfold._output.content import Content, about, span
from fourfold._text import Locale, numbers
from fourfold._text.tables import Table, text_of, width, wrap

MOST_PANELS = 6  # More scores than this get a row each.
MOST_ROWS = 40  # Of one table; files hold them all.
_GAP = 3


class Line(NamedTuple):
    """A line, and whether it is a heading, an aside or neither."""

    text: str = ""
    style: str = ""


def lines(findings: Findings, locale: Locale, columns: int = 100) -> list[Line]:
    """Lay a report out for a screen this many columns wide."""
    content = Content(findings, locale)
    blocks = [
        _paragraphs(content.checks(), columns),
        _paragraphs(content.accounting(), columns),
        *_main(content, columns),
    ]
    probabilities = [result for result in findings.results if result.calibration is not None]
    tables = [content.calibration(probabilities)] if probabilities else []
    tables += [
        content.gains(r) for r in findings.overall if r.gains and findings.options.bands is not None
    ]
    blocks += [
        table_lines(table, locale) for table in (*tables, *content.groups(), *content.comparisons())
    ]
    blocks.append(
        [Line(line.text, "aside") for line in _paragraphs(content.notes(), columns, "- ")]
    )
    return [line for block in blocks if block for line in (*block, Line())][:-1]


def render(findings: Findings, locale: Locale) -> bytes:
    """Return a ``.txt`` file."""
    return "".join(line.text + "\n" for line in lines(findings, locale)).encode()


def table_lines(table: Table, locale: Locale) -> list[Line]:
    """Lay a table out, cut short if it is long."""
    table = table.head(MOST_ROWS, locale)
    header, *rows = table.lines()
    body = [Line(header, "aside"), *map(Line, rows)] if rows else []
    return [*[Line(table.title, "heading")] * bool(table.title), *body, *map(Line, table.footnotes)]


def _paragraphs(texts: Sequence[str], columns: int, bullet: str = "") -> list[Line]:
    return [Line(line) for text in texts for line in wrap(bullet + text, columns, "  ")]


def _main(content: Content, columns: int) -> Iterator[list[Line]]:
    results = content.findings.overall
    if content.findings.multiclass is not None:
        yield from _of_classes(content, columns)
    elif results and results[0].direction is None:
        yield from (
            table_lines(table(results[0]), content.locale)
            for table in (content.matrix, content.metrics)
        )
    elif len(results) > MOST_PANELS:
        yield table_lines(content.summary(results), content.locale)
        yield _paragraphs([content.say("report.fewer_scores", most=MOST_PANELS)], columns)
    else:
        while results:
            fitting = (
                n
                for n in range(len(results), 1, -1)
                if max(width(x.text) for x in _panels(content, results[:n])) <= columns
            )
            count = next(fitting, 1)
            yield _panels(content, results[:count])
            results = results[count:]


def _of_classes(content: Content, columns: int) -> Iterator[list[Line]]:
    matrix = classes.matrix(content)
    if matrix is not None and width(matrix.lines()[0]) <= columns:
        yield table_lines(matrix, content.locale)
    else:
        yield _paragraphs([content.say("classes.wide_matrix")], columns)
    for table in classes.tables(content):
        for part in _fitted(table, columns):
            yield table_lines(part, content.locale)


def _fitted(table: Table, columns: int) -> Iterator[Table]:
    """Cut a wide table into tables that fit, each starting with its first column."""

    def part(chosen: Sequence[int]) -> Table:
        header, *rows = ([row[i] for i in (0, *chosen)] for row in (table.header, *table.rows))
        return Table(
            list(map(text_of, header)),
            rows,
            table.title if chosen[0] == 1 else "",
            table.labels if chosen[0] == 1 else 1,
            table.footnotes if chosen[-1] == len(table.header) - 1 else (),
        )

    rest = range(1, len(table.header))
    while rest:
        fitting = (
            n for n in range(len(rest), 1, -1) if width(part(rest[:n]).lines()[0]) <= columns
        )
        count = next(fitting, 1)
        yield part(rest[:count])
        rest = rest[count:]


def _panels(content: Content, results: Sequence[Result]) -> list[Line]:
    """Set scores side by side, each a column under one column of names."""
    panels = [dict(_panel(content, result)) for result in results]
    keys = sorted({key for panel in panels for key in panel})
    rows = [
        [name, *(panel.get((place, name, style), "") for panel in panels)]
        for place, name, style in keys
    ]
    widths = [max(map(width, column)) + _GAP for column in zip(*rows, strict=True)]
    texts = (
        "".join(
            cell + " " * (w - width(cell)) for cell, w in zip(row, widths, strict=True)
        ).rstrip()
        for row in rows
    )
    return [Line(text, style) for text, (_, _, style) in zip(texts, keys, strict=True)]


def _panel(content: Content, result: Result) -> Iterator[tuple[tuple[int, str, str], str]]:
    """Yield one score's rows as (place, name, style) and text. The place sorts rows that only some scores have."""
    say, decision, auc = content.say, result.decision, result.metrics["auc"]
    yes, no = content.class_names()
    yield (0, "", "heading"), content.name(result)
    yield (1, say("report.points_to", label=yes), ""), say(f"report.{result.direction}")
    yield (
        (2, say("report.cases"), ""),
        say("report.class_sizes", n_pos=result.n_pos, n_neg=result.n_neg),
    )
    yield (3, content.with_interval("AUC"), "heading"), span(auc).text
    if result.grade is not None:
        yield (4, "  " + say("report.grade"), ""), say(result.grade)
    yield (
        (5, "  " + say("report.against_chance"), ""),
        p_text(auc.p if auc.p is not None else float("nan")),
    )
    for place, name in enumerate([name for name in result.metrics if name != "auc"], 10):
        yield (place, content.metric_name(name), ""), span(result.metrics[name]).text
    yield (100, "", ""), ""
    yield (
        (101, say("report.call_if", label=yes), "heading"),
        f"{content.name(result)} {content.condition(result)}",
    )
    yield (102, "  " + say("report.rule"), ""), content.cutoff_origin(decision)
    if decision.validation is not None and decision.cutoff is not None:
        spread, wording = decision.validation.threshold, decision.cutoff._search.wording
        ends = (
            wording.text(end) if end == end else numbers.DASH for end in (spread.low, spread.high)
        )
        yield (
            (103, "  " + say("report.threshold_spread", level=content.level), ""),
            content.locale.word(say("report.from_to", **dict(zip("ab", ends, strict=True)))),
        )
    cells = [numbers.count(cell) for cell in decision.confusion.cells]
    matrix = Table(
        [say("report.as", label=label) for label in (yes, no)], [cells[0::2], cells[1::2]], labels=0
    ).lines()
    for place, name, text in zip(
        range(110, 113),
        ["", *("  " + say("words.actual", label=x) for x in (yes, no))],
        matrix,
        strict=True,
    ):
        yield (place, name, "" if name else "aside"), text
    yield (120, "", ""), ""
    yield from _metric_rows(content, result)


def _metric_rows(content: Content, result: Result) -> Iterator[tuple[tuple[int, str, str], str]]:
    say, decision = content.say, result.decision
    header = (
        [say("report.this_data"), say("report.new_data")]
        if decision.expected
        else [say("words.value"), ""]
    )
    names, rows = [], []
    for name in content.table_metrics():
        write = numbers.STYLES[about(name).style]
        names.append(content.metric_name(name, decision))
        rows.append(
            [
                span(decision.metrics[name], about(name).style).text,
                write(decision.expected[name].value) if decision.expected else "",
            ]
        )
        if name == "accuracy":
            names.append("  " + say("report.baseline"))
            rows.append([numbers.percent(decision.confusion.baseline_accuracy), ""])
    for place, (name, text) in enumerate(
        zip(["", *names], Table(header, rows).lines(), strict=True), 121
    ):
        yield (place, name, "" if name else "aside"), text
