"""The tables of a report of many classes, worded once for every format that shows them."""

from fourfold._analysis.results import ClassResults
from fourfold._model import class_figures
from fourfold._model.multiclass import MOST_SHOWN, matrix_table
from fourfold._output.content import Content, about, span
from fourfold._text.tables import Row, Span, Table, number

# JSON holds these too. Balanced accuracy is the macro average of sensitivity.
_UNSHOWN = ("macro_sensitivity", "npv")
_BY_GROUP = ("accuracy", "kappa", "macro_f1", "macro_auc")


def matrix(content: Content, most: int = MOST_SHOWN) -> Table | None:
    """Lay out the matrix with its margins; None for two classes' reports, or over `most` classes."""
    found = content.findings.multiclass
    return None if found is None else matrix_table(found.model, content.locale, most)


def tables(content: Content) -> list[Table]:
    """Return the summary, the classes, the most frequent confusions and the groups, where there are any."""
    if (found := content.findings.multiclass) is None:
        return []
    laid_out = (part(content, found) for part in (_summary, _per_class, _confusions, _groups))
    return [table for table in laid_out if table.rows]


def figure_name(content: Content, name: str) -> str:
    """Name one of `ClassResults.metrics`."""
    return content.say(class_figures.find(name).title)


def _figure(found: ClassResults, name: str) -> Span:
    return span(found.metrics[name], class_figures.find(name).metric.style)


def _summary(content: Content, found: ClassResults) -> Table:
    say, model = content.say, found.model
    rows: list[Row] = [
        [figure_name(content, name), _figure(found, name)]
        for name in found.metrics
        if name not in _UNSHOWN
    ]
    rows.insert(1, [say("classes.baseline"), number(model.baseline_accuracy, "percent")])
    title = say("classes.summary", count=len(model.classes), n=model.n)
    return Table(["", content.with_interval(say("words.value"))], rows, title)


def _per_class(content: Content, found: ClassResults) -> Table:
    asked = [metric.name for metric in content.options.extra_metrics]
    names = [name for name in found.per_class[0].metrics if name in asked or name not in _UNSHOWN]
    styles = {name: about(name).style for name in names}
    rows: list[Row] = [
        [
            content.locale.word(one.name),
            number(one.n, "count"),
            *(span(one.metrics[name], style) for name, style in styles.items()),
        ]
        for one in found.per_class
    ]
    header = [content.say("classes.label"), content.say("classes.cases")]
    title = content.with_interval(content.say("classes.per_class"))
    return Table([*header, *map(content.metric_name, names)], rows, title)


def _confusions(content: Content, found: ClassResults) -> Table:
    word, amount = content.locale.word, "cases" if content.options.weights is None else "weight"
    rows: list[Row] = [
        [word(m.actual), word(m.predicted), number(m.cases, "count"), number(m.share, "percent")]
        for m in found.model.mistakes()
    ]
    header = [content.say(f"classes.{key}") for key in ("actual", "called", amount, "share")]
    return Table(header, rows, content.say("classes.confusions"), labels=2)


def _groups(content: Content, found: ClassResults) -> Table:
    names = [name for name in _BY_GROUP if name in found.metrics]
    rows: list[Row] = [
        [
            content.group(part.group) + " *" * part.too_small,
            number(part.model.n, "count"),
            *(_figure(part, name) for name in names),
        ]
        for part in found.groups
    ]
    header = [content.locale.join(content.options.by), content.say("classes.cases")]
    return Table(
        [*header, *(figure_name(content, name) for name in names)],
        rows,
        content.with_interval(content.say("classes.groups")),
        footnotes=[content.say("report.too_small")] * any(p.too_small for p in found.groups),
    )
