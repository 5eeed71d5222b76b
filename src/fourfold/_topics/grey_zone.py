"""Two cut-offs: one that rules out, one that rules in, and the cases left between them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from fourfold._blocks import Block, Paragraph
from fourfold._model.decision import Decision
from fourfold._model.results import Result, called
from fourfold._text import Text
from fourfold._text.tables import Row, Table, number
from fourfold._topics.columns import OF_EACH_CLASS
from fourfold._topics.figures import Figure, figure_of
from fourfold._topics.topic import Topic
from fourfold._topics.words import Words, stated, with_interval

if TYPE_CHECKING:
    from fourfold._dataset.dataset import Dataset

ZONES = ("rule_in", "grey", "rule_out")


class Zones(NamedTuple):
    """One score's second cut-off, and each zone as a call of its own."""

    result: Result
    second: Decision
    zones: dict[str, Decision]


class GreyZone(Topic):
    """Each score whose rule asks for a grey zone."""

    key = "grey"
    needs = "curves"
    gives = ("zone_share", "zone_likelihood_ratio")
    lacking = "study.gate_grey"

    def read(self, dataset: "Dataset") -> None:
        self.found: list[Zones] = []
        #: The scores that meet both targets at one cut-off.
        self.without: list[str | None] = []
        for result in self.findings.overall:
            if (cutoff := result.decision.second_cutoff) is None:
                continue
            second = Decision(
                confusion=cutoff.confusion,
                cutoff=cutoff,
                chosen_on=result.decision.chosen_on,
                measures=self.measures,
            )
            rows = dataset.in_memory().whole.having([str(result.score)])
            values = rows.scores[str(result.score)].values
            suspected = called(values, result)
            ruled_in = called(values, replace(result, decision=second))
            if suspected.sum() <= ruled_in.sum():
                self.without.append(result.score)
                ruled_in, second = suspected, result.decision
            tables = map(rows.table_of, (ruled_in, suspected & ~ruled_in, ~suspected))
            zones = {
                name: Decision(confusion=x, measures=self.measures)
                for name, x in zip(ZONES, tables, strict=True)
            }
            self.found.append(Zones(result, second, zones))

    def figures(self) -> Iterator[Figure]:
        for result, second, zones in self.found:
            for name, zone in zones.items():
                yield figure_of(
                    "zone_share", zone.metrics["flagged"], score=result.score, term=name
                )
                if zone.confusion.flagged:
                    yield figure_of(
                        "zone_likelihood_ratio",
                        zone.metrics["lr_positive"],
                        score=result.score,
                        term=name,
                    )
            assert second.cutoff is not None
            yield Figure("threshold", float(second.cutoff.rank), score=result.score, term="rule_in")
            about = {"score": result.score, "term": "rule_in", "only_by_name": True}
            for name in OF_EACH_CLASS:
                yield figure_of(name, second.metrics[name], **about)
                if second.expected is not None:
                    yield figure_of(name, second.expected[name], corrected=True, **about)

    def notes(self) -> Iterator[Text]:
        if self.without:
            yield Text("study.no_grey", scores=self.without)

    def methods(self, words: Words) -> Iterator[Text]:
        if self.found:
            yield Text("methods.grey")

    def headline(self, words: Words) -> Iterator[Paragraph]:
        for result, second, zones in self.found:
            if result.score in self.without:
                continue
            found = {
                "score": result.score,
                "condition": words.condition(second),
                "specificity": stated(second.metrics["specificity"], "percent", again=True),
                "share": stated(zones["grey"].metrics["flagged"], "percent"),
            }
            sentence = Text("study.grey_applied", **found)
            if second.expected is not None:
                expected = stated(second.expected["specificity"], "percent", again=True)
                sentence = Text("study.grey_share", expected=expected, **found)
            yield words.paragraph([sentence], result)

    def main(self, words: Words) -> Iterator[Block]:
        say = words.say
        for result, second, zones in self.found:
            ends = {"strict": words.condition(second), "loose": words.condition(result.decision)}
            rows: list[Row] = [
                [
                    say(f"study.{name}", **ends),
                    *(number(x, "count") for x in zone.confusion.cells[:2]),
                    with_interval(zone.metrics["flagged"], "percent"),
                    with_interval(zone.metrics["lr_positive"], "ratio"),
                ]
                for name, zone in zones.items()
                if zone.confusion.flagged
            ]
            keys = ("study.zone", "report.positives", "report.negatives", "report.gains_share")
            header = [*map(say, keys), say("study.ratio")]
            yield Table(
                header, rows, words.with_level(say("study.zones_title", score=result.score))
            )
