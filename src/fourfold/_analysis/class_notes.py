"""What a reader of a report of many classes must be told beside the numbers."""

from collections.abc import Iterator

from fourfold._analysis.results import ClassResults, group_name
from fourfold._analysis.scores import FEW_CASES
from fourfold._dataset.codebook import Codebook
from fourfold._model import class_figures
from fourfold._text import Text


def notes_on_classes(found: ClassResults, codebook: Codebook) -> Iterator[Text]:
    """Yield the notes, those that can change a conclusion first."""
    model, occurring = found.model, [one for one in found.per_class if one.n]
    if model.has_scores and (low := [c.name for c in occurring if c.metrics["auc"].value < 0.5]):
        yield Text("classes.under_half", labels=low)
    if model.absent:
        yield Text("classes.absent", labels=model.absent)
    if uncalled := [one.name for one in occurring if not one.confusion.flagged]:
        yield Text("classes.uncalled", labels=uncalled)
    if few := [one.name for one in occurring if one.n < FEW_CASES]:
        yield Text("classes.few_cases", labels=few, least=FEW_CASES)
    if codebook.roles.predicted is None:
        yield Text("classes.top_score")
    if model.n_tied:
        yield Text("classes.tied", count=model.n_tied)
    for score in codebook.roles.ranked_columns:
        if codebook.censored.get(score):
            limits = [words for _, words in sorted(codebook.wordings[score].censored.items())]
            yield Text("notes.censored", score=score, count=codebook.censored[score], limits=limits)
    lacking: dict[Text, list[Text]] = {}
    for name, estimate in found.metrics.items():
        if estimate.reason is not None:
            lacking.setdefault(estimate.reason, []).append(class_figures.find(name).title)
    for reason, titles in lacking.items():
        yield Text("notes.lacking", metrics=titles, reason=reason)
    yield from _on_groups(found, codebook)


def _on_groups(found: ClassResults, codebook: Codebook) -> Iterator[Text]:
    judged = {group_name(part.group or {}): part for part in found.groups}
    if empty := [name for name in map(group_name, codebook.groups.names) if name not in judged]:
        yield Text("classes.empty_groups", groups=empty)
    if partial := [n for n, part in judged.items() if part.model.absent != found.model.absent]:
        yield Text("classes.partial_groups", groups=partial)
    if small := sum(part.too_small for part in found.groups):
        yield Text("notes.small_groups", count=small, least=FEW_CASES)
