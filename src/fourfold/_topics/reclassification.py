"""Whether one probability sorts the cases better than another: the IDI and the NRI."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from fourfold._blocks import Block, Paragraph
from fourfold._model.comparison import Comparison, p_text
from fourfold._model.reclassification import PARTS, Reclassification
from fourfold._model.results import Group
from fourfold._text import Text, numbers
from fourfold._text.tables import Row, Table, number
from fourfold._topics import families
from fourfold._topics.figures import Figure
from fourfold._topics.topic import Topic
from fourfold._topics.words import Words, stated, with_interval

if TYPE_CHECKING:
    from fourfold._dataset.dataset import Dataset

MOST_MEASURES = 4  # In the headline.


class Moved(NamedTuple):
    """One measure of one pair in one slice: the whole, under None, and each class's part."""

    measure: Reclassification
    group: Group | None
    parts: dict[str | None, Comparison]


class Reclassified(Topic):
    """Each pair of probabilities, in each measure that was asked for."""

    key = "reclassification"
    gives = ("idi", "nri")
    lacking = "study.gate_moves"

    def read(self, dataset: "Dataset") -> None:
        self.found: list[Moved] = []
        if not self.request.reclassification:
            return
        fitted = {result.score for result in self.findings.overall if result.fitted}
        for part, every in zip(dataset.slices, dataset.in_memory().rows, strict=True):
            for names in (
                pair for pair in self.request.probability_pairs if not fitted & set(pair)
            ):
                rows = every.having(names)
                new, old = (rows.scores[name].values for name in names)
                for measure in self.request.reclassification:
                    parts = measure.compare(
                        names, rows.actual, new, old, rows.amounts, self.measures.settings
                    )
                    self.found.append(Moved(measure, part.group, parts))

    def figures(self) -> Iterator[Figure]:
        for measure, group, parts in self.found:
            for term, pair in parts.items():
                figure = families.difference_figure(measure.name, pair)
                yield figure._replace(score=pair.a, versus=pair.b, group=group, term=term)

    def methods(self, words: Words) -> Iterator[Text]:
        if self.found:
            yield Text("methods.reclassification")
        if any(
            measure.kind == "nri" and not measure.risks for measure in self.request.reclassification
        ):
            yield Text("methods.continuous_nri")

    def headline(self, words: Words) -> Iterator[Paragraph]:
        told = [(x.measure, x.parts[None]) for x in self.found if x.group is None][:MOST_MEASURES]
        yield words.paragraph(
            Text(
                "study.moved",
                a=x.a,
                b=x.b,
                measure=_name(measure),
                value=stated(x.difference),
                p=p_text(x.p),
            )
            for measure, x in told
        )

    def main(self, words: Words) -> Iterator[Block]:
        say = words.say
        rows: list[Row] = [
            [
                "" if group is None else words.group(group),
                say("words.minus", a=parts[None].a, b=parts[None].b),
                words.locale.word(_name(measure)),
                *(with_interval(parts[term].difference, signed=True) for term in (None, *PARTS)),
                number(parts[None].p, "p"),
            ]
            for measure, group, parts in self.found
        ]
        header = [words.group_header, say("office.comparison"), say("office.metric")]
        header += [say("words.total"), say("study.events"), say("study.non_events"), "P"]
        yield Table(header, rows, words.with_level(self.title(words)), 3).without_blank_columns()


def _name(measure: Reclassification) -> Text | str:
    if measure.kind == "idi":
        return "IDI"
    if not measure.risks:
        return Text("study.continuous_nri")
    return Text("study.nri_at", risks=list(map(numbers.level, measure.risks)))
