"""Each label's precision, recall and F1 with their averages, as text or as a dictionary."""

from typing import Any

from fourfold._errors import InputError
from fourfold._inputs import checks
from fourfold.metrics import _arguments, _counts, _labels
from fourfold.metrics._precision import FIGURES, Ratios, ZeroDivision, averaged, support

# Programs read these headings and keys, so they are the same in every language.
_COLUMNS = ("precision", "recall", "f1-score", "support")
_ACCURACY = "accuracy"
Lines = list[tuple[Any, ...]]  # A name, three figures and a support.


def classification_report(
    y_true: Any,
    y_pred: Any,
    *,
    labels: Any = None,
    target_names: Any = None,
    sample_weight: Any = None,
    digits: int = 2,
    output_dict: bool = False,
    zero_division: ZeroDivision = "warn",
) -> Any:
    """Return a table of each label's precision, recall, F1 and support, and their averages.

    Args:
        y_true: Each case's label, or a table with a 0/1 column for each label.
        y_pred: The predictions, in the same form.
        labels: The labels to list, in order.
        target_names: What to call them.
        sample_weight: What each row weighs.
        digits: How many decimals the text has.
        output_dict: Whether to return a dictionary of unrounded numbers rather than text.
        zero_division: The stand-in for 0 / 0, as in `precision_recall_fscore_support`.

    Returns:
        The table, as text or as a dictionary with an entry for each line.

    >>> classification_report(["a", "b", "b"], ["a", "a", "b"], output_dict=True)["b"]["recall"]
    0.5
    """
    ratios = Ratios(zero_division)
    digits = checks.whole("digits", digits)
    _arguments.flag("output_dict", output_dict)
    rows = _counts.counted(*_counts.read_both(y_true, y_pred, sample_weight))
    labels = None if labels is None else _labels.chosen(labels, rows.labels)
    names = list(map(str, rows.labels if labels is None else labels))
    if target_names is not None:
        if len(target_names) != len(names) and labels is None:
            raise InputError("compat.target_names", names=len(target_names), count=len(names))
        if len(target_names) != len(names):
            _arguments.warn("target_names", UserWarning, names=len(target_names), count=len(names))
        names = list(target_names)
    cells = rows.cells(labels)
    each = [ratios.each(figure, cells) for figure in FIGURES]
    cases = support(rows, cells)
    several = isinstance(rows, _counts.Multilabel)
    complete = not several and (labels is None or set(labels).issuperset(rows.labels))
    means = {
        _ACCURACY if complete else "micro avg": [
            ratios.each(f, cells, "micro")[0] for f in FIGURES
        ],
        "macro avg": [averaged(values, None) for values in each],
        "weighted avg": [averaged(values, cases) for values in each],
    }
    if isinstance(rows, _counts.Multilabel):
        by_row = rows.cells(labels, by_row=True)
        means["samples avg"] = [
            averaged(ratios.each(figure, by_row, "samples"), rows.weights) for figure in FIGURES
        ]
    of_labels = list(zip(names, *(x.tolist() for x in (*each, cases)), strict=False))
    overall = [(name, *figures, cases.sum().item()) for name, figures in means.items()]
    return _as_dict(of_labels, overall) if output_dict else _as_text(of_labels, overall, digits)


def _as_dict(of_labels: Lines, overall: Lines) -> dict[str, Any]:
    first, second, third, last = _COLUMNS
    report: dict[str, Any] = {
        name: {first: float(p), second: float(r), third: float(f), last: float(n)}
        for name, p, r, f, n in (*of_labels, *overall)
    }
    if overall[0][0] == _ACCURACY:
        report[_ACCURACY] = float(overall[0][1])
    return report


def _as_text(of_labels: Lines, overall: Lines, digits: int) -> str:
    width = max(digits, *(len(line[0]) for line in (*of_labels, *overall)))
    name = f"%{width}s "
    word = " %9s"
    figure = f" %9.{digits}f"
    usual = name + 3 * figure + word
    means = [usual % line for line in overall]
    if overall[0][0] == _ACCURACY:
        means[0] = (name + 2 * word + figure + word) % (_ACCURACY, "", "", *overall[0][3:])
    heading = (name + 4 * word) % ("", *_COLUMNS)
    return "\n".join([heading, "", *(usual % line for line in of_labels), "", *means, ""])
