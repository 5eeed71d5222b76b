"""One topic in each of a table's samples, so that no topic needs to know of them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from fourfold._blocks import Block, Chart, Heading, Paragraph, Section, tables_in
from fourfold._findings.findings import OTHER_TABLE, Findings
from fourfold._model.families import Family
from fourfold._text import Locale, Text
from fourfold._topics import side_by_side
from fourfold._topics.data import Data
from fourfold._topics.figures import Figure
from fourfold._topics.topic import OfModel, Topic
from fourfold._topics.words import Words

if TYPE_CHECKING:
    from fourfold._dataset.dataset import Dataset

Part = TypeVar("Part")


def made(kind: type[Topic], findings: Findings, datasets: Sequence["Dataset | None"]) -> Topic:
    """Make a topic for a report. `datasets` has one for each of its samples."""
    if kind.spans_samples:
        return kind(findings, None)
    topics = []
    for sample, dataset in zip(findings.every_sample, datasets, strict=True):
        has_enough = {"rows": True, "cases": sample.has_cases, "curves": sample.has_curves}
        if sample.is_reference or has_enough[kind.needs]:
            owners = _each_model(sample) if issubclass(kind, OfModel) else [sample]
            topics += [kind(owner, dataset) for owner in owners]
    return EachSample(findings, topics) if findings.samples or len(topics) > 1 else topics[0]


def _each_model(sample: Findings) -> list[Findings]:
    results = sample.class_results
    return [
        replace(sample, class_results=tuple(x for x in results if x.score == whole.score))
        for whole in results
        if whole.group is None
    ]


class EachSample(Topic):
    """Gives the figures and the data of every sample, or model, and sets their blocks side by side.

    The other table of `choose_on` has figures and data too, but leaves the blocks to the main one.
    """

    def __init__(self, findings: Findings, topics: Sequence[Topic]) -> None:
        super().__init__(findings, None)
        self.topics, self.key = topics, topics[0].key
        self.shown = [x for x in topics if x.findings.has_cases and not x.findings.is_aside]
        self.is_of_models = isinstance(topics[0], OfModel) and bool(self.roles.calls)
        self.is_beside = self.is_of_models or self.roles.split is not None

    def parts(self) -> Sequence[Topic]:
        return self.topics

    def title(self, words: Words) -> str:
        return self.topics[0].title(words)

    def figures(self) -> Iterator[Figure]:
        return self._marked(lambda topic: topic.figures())

    def figures_of(self, metric: str) -> Iterator[Figure]:
        return self._marked(lambda topic: topic.figures_of(metric))

    def _marked(self, figures_of: Callable[[Topic], Iterable[Figure]]) -> Iterator[Figure]:
        for topic in self.topics:
            yield from (x._replace(sample=topic.findings.sample) for x in figures_of(topic))

    def compared(self) -> Iterator[Family]:
        judged = (topic for topic in self.topics if not topic.findings.is_aside)
        return (family for topic in judged for family in topic.compared())

    def add_data(self, data: Data, locale: Locale) -> None:
        """Join each sample's lists of entries, and mark them as that sample's. Other keys stand once."""
        for topic in self.topics:
            home = data[OTHER_TABLE] if topic.findings.is_aside else data
            own: Data = {"comparisons": [], "overall_tests": []}
            topic.add_data(own, locale)
            for key, value in own.items():
                if isinstance(value, list) and all(isinstance(entry, dict) for entry in value):
                    marked = (entry | {"sample": topic.findings.sample} for entry in value)
                    home.setdefault(key, []).extend(marked)
                elif home is data:
                    data.setdefault(key, value)

    def _owners(self, topic: Topic) -> list[str]:
        """Return the model and the sample that a topic is of, as far as the report has several."""
        model = topic.findings.class_results[0].score if self.is_of_models else None
        return list(filter(None, (model, topic.findings.sample)))

    def notes(self) -> Iterable[Text]:
        """Say once what holds everywhere, and say where anything else holds."""
        each = [list(topic.notes()) for topic in self.shown]
        return dict.fromkeys(
            note
            if all(note in others for others in each)
            else Text("report.for_score", score=self._owners(topic), problem=note)
            for topic, notes in zip(self.shown, each, strict=True)
            for note in notes
        )

    def methods(self, words: Words) -> Iterable[Text]:
        each = self._each(words, lambda topic, own: list(topic.methods(own)))
        return dict.fromkeys(sentence for sentences in each.values() for sentence in sentences)

    def accounting(self, words: Words) -> Iterable[str]:
        each = self._each(words, lambda topic, own: list(topic.accounting(own)))
        return dict.fromkeys(
            line if all(line in others for others in each.values()) else words.of(name, line)
            for name, lines in each.items()
            for line in lines
        )

    def headline(self, words: Words) -> Iterator[Paragraph]:
        """Put each sample's sentences in its own paragraph. The chosen one gives only its main figures."""
        shown = self.shown
        if self.is_of_models:
            shown = sorted(shown, key=lambda x: -x.findings.class_results[0].model.accuracy)
        for topic in shown:
            sample = topic.findings
            paragraphs = topic.headline(words.within(topic.findings))
            if sample.sample is not None and sample.is_reference and not topic.is_summed_up:
                continue
            for paragraph in filter(lambda x: x.text, paragraphs):
                if self.is_of_models:
                    paragraph = Paragraph(words.of(self._owners(topic)[0], paragraph.text))
                if sample.sample is not None:
                    paragraph = paragraph._replace(about=("sample", sample.sample))
                yield paragraph

    def _each(self, words: Words, part: Callable[[Topic, Words], Part]) -> dict[str, Part]:
        return {
            words.join(self._owners(topic)): part(topic, words.within(topic.findings))
            for topic in self.shown
        }

    def _header(self, words: Words) -> str:
        model = Text("samples.model") if self.is_of_models else None
        return words.join(list(filter(None, (model, self.roles.split))))

    def _blocks(
        self, words: Words, part: Callable[[Topic, Words], Iterable[Block]]
    ) -> Iterable[Block]:
        def drawable(topic: Topic, own: Words) -> Iterator[Block]:
            for block in part(topic, own):
                is_kept = topic.findings.has_curves or isinstance(block, Heading | Paragraph)
                yield from [block] if is_kept else tables_in([block])

        each = self._each(words, drawable)
        if self.is_beside:
            return side_by_side.blocks(each, self._header(words), words)
        return [block for blocks in each.values() for block in blocks]

    def _is_summed_up(self, words: Words) -> bool:
        return self.topics[0].is_summed_up and bool(self.roles.split) and not words.medium.is_paper

    def main(self, words: Words) -> Iterable[Block]:
        if self._is_summed_up(words):
            return ()
        return self._blocks(words, lambda topic, own: topic.main(own))

    def supplement(self, words: Words) -> Iterator[Block]:
        if self._is_summed_up(words):
            yield from self._blocks(words, lambda topic, own: topic.main(own))
        yield from self._blocks(words, lambda topic, own: topic.supplement(own))

    def listings(self, words: Words) -> Iterable[Section]:
        each = self._each(words, lambda topic, own: topic.listings(own))
        if self.is_beside:
            return side_by_side.sheets(each, self._header(words), words)
        return [section for sections in each.values() for section in sections]

    def charts(self, words: Words) -> Iterable[Chart]:
        each = self._each(
            words, lambda topic, own: topic.charts(own) if topic.findings.has_curves else ()
        )
        if self.is_beside:
            return side_by_side.charts(each)
        return [chart for charts in each.values() for chart in charts]
