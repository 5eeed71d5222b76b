"""What a requirement is about in a report of many classes."""

import math
from collections.abc import Callable, Iterator

from fourfold._analysis import multiclass
from fourfold._analysis.results import ClassResult, ClassResults, Group
from fourfold._errors import InputError
from fourfold._model import class_figures
from fourfold._model.class_figures import Figure
from fourfold._model.estimate import Estimate
from fourfold._options import Options
from fourfold._stats import areas
from fourfold._text import Text

# What is judged, in which group, its estimate, and words for how that was made.
Subject = tuple[str, Group | None, Estimate | None, Text | str]
Covers = Callable[[str, Group | None], bool]


def subjects(
    whole: ClassResults, metric: str, covers: Covers, options: Options
) -> Iterator[Subject]:
    """Yield a figure of all the classes, or a metric of each class, wherever a term covers it."""
    figure = class_figures.find(metric)
    if figure.needs_scores and not whole.model.has_scores:
        raise InputError("classes.no_class_scores", name=metric)
    is_prefixed = class_figures.is_prefixed(metric)
    for part in (whole, *whole.groups):
        everything = covers(options.predicted or "", part.group)
        if everything and (is_prefixed or figure.how == "whole"):
            yield options.predicted or "", part.group, *_of_all(part, figure, options)
        elif not is_prefixed:
            for one in part.per_class:
                # A class without cases is judged only if it is asked for by name.
                if one.n if everything else covers(one.name, part.group):
                    yield one.name, part.group, _of_class(part, one, figure, options), ""


def _of_all(part: ClassResults, figure: Figure, options: Options) -> tuple[Estimate, Text | str]:
    model = part.model
    if figure.how in ("macro", "weighted"):
        skipped = [name for name in model.left_out(figure.name) if name not in model.absent]
        if skipped:  # Giving up on a class must not raise an average over the line.
            nothing = options.settings.without(math.nan, "none_called", "none")
            return nothing, Text("gate.undefined_in", labels=skipped)
    found = part.metrics.get(figure.name) or multiclass.of_all(model, figure, options)
    return found, Text("gate.because", reason=found.reason) if found.reason else ""


def _of_class(part: ClassResults, one: ClassResult, figure: Figure, options: Options) -> Estimate:
    metric = figure.metric
    if metric.name == "ks" and one.n and one.confusion.n_neg:  # Gaps the wrong way do not count.
        curve = part.model.curve(one.name)
        gap = float(areas.gaps(curve._ranking.corner_steps)[0])
        return curve._intervals.largest_gap(gap, options.settings)
    return one.metrics.get(metric.name) or multiclass.of_class(
        part.model, one.name, metric, options
    )
