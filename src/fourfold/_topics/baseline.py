"""The change in each figure since an earlier report."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from fourfold._blocks import Block, Paragraph
from fourfold._findings.baseline import Baseline, Key
from fourfold._findings.findings import Findings
from fourfold._model.estimate import Estimate
from fourfold._model.results import group_name
from fourfold._text import Text, numbers
from fourfold._text.tables import Row, Table, number
from fourfold._topics import leading
from fourfold._topics.figures import Figure, figure_of
from fourfold._topics.leading import Judged, Measure
from fourfold._topics.topic import Topic
from fourfold._topics.words import MOST_TOLD, Words, stated

BASELINE = "baseline"
_LIKE_PREVALENCE = 0.1  # Prevalences within a tenth of each other move PPV and NPV little.


class _Match(NamedTuple):
    """Where the baseline has a figure, and the sign that it takes if its pair stood the other way round."""

    key: Key
    sign: int = 1


def _match(figure: Figure, findings: Findings) -> _Match | None:
    """Say what a figure is called in the baseline, which may lack it; None if the two cannot be compared.

    Where nothing needed correcting in the baseline, its plain figure is the one to set a corrected
    one against.
    """
    baseline = findings.request.baseline
    assert baseline is not None
    if figure.corrected and (figure.group or not baseline.has_corrections):
        return None  # The JSON holds a group's figures only as they were observed.
    score = _name_then(figure.score, findings, baseline)
    group = group_name(figure.group)
    key = Key(
        figure.metric, score, figure.versus, figure.sample, group, figure.term, figure.corrected
    )
    turned = key._replace(score=figure.versus, versus=score)
    for own, sign in ((key, 1), (turned, -1)):
        if own in baseline.values:
            return _Match(own, sign)
        if (other := own._replace(corrected=not figure.corrected)) in baseline.values:
            # Of a difference, the JSON holds only the version that was tested.
            return _Match(other, sign) if figure.corrected else None
    return _Match(key)


def _name_then(score: str | None, findings: Findings, baseline: Baseline) -> str | None:
    """Return a score's name in the baseline: its own, unless it is the only one in each."""
    scores = [judged.score for judged in leading.wholes(findings)]
    is_alone = scores == [score] and len(baseline.scores) == 1
    return baseline.scores[0] if is_alone else score


def changes(figures: Iterable[Figure], findings: Findings) -> Iterator[Figure]:
    """Return each figure less its value in the baseline."""
    baseline = findings.request.baseline
    assert baseline is not None
    for figure in figures:
        if figure.value is None or (match := _match(figure, findings)) is None:
            continue
        before = match.sign * baseline.values.get(match.key, math.nan)
        now = figure.stricter.value if figure.stricter else figure.value
        yield figure._replace(
            value=now - before,
            low=None,
            high=None,
            stricter=None,
            remark=Text("samples.not_in_baseline") if math.isnan(before) else figure.remark,
        )


class _Change(NamedTuple):
    measure: Measure
    figure: Figure
    now: Estimate
    before: Estimate

    @property
    def value(self) -> float:
        return self.now.value - self.before.value


class SinceBaseline(Topic):
    """The leading figures, then and now."""

    key = "baseline"
    spans_samples = True

    def title(self, words: Words) -> str:
        return words.say("samples.baseline")

    @cached_property
    def found(self) -> list[_Change]:
        """Return each model's figures in each sample."""
        if (baseline := self.request.baseline) is None:
            return []
        samples = [x for x in self.findings.judged_samples if x.has_cases]
        return [
            self._change(measure, judged, sample.sample, baseline)
            for sample in sorted(samples, key=lambda x: x.is_reference)
            for judged in leading.wholes(sample)
            for measure in leading.measures_of(judged)
        ]

    def _change(
        self, measure: Measure, judged: Judged, sample: str | None, baseline: Baseline
    ) -> _Change:
        """Set a figure beside the baseline's: corrected, where both reports have it so."""
        corrected = measure.corrected(judged) if baseline.has_corrections else None
        now = corrected or measure.of(judged)
        figure = figure_of(
            measure.name, now, score=judged.score, sample=sample, corrected=corrected is not None
        )
        before = Estimate(value=math.nan, level=now.level, method="none")
        if (match := _match(figure, self.findings)) is not None:
            bare = replace(before, value=baseline.values.get(match.key, math.nan))
            before = baseline.estimates.get(match.key, bare)
        return _Change(measure, figure, now, before)

    def figures(self) -> Iterator[Figure]:
        for change in self.found:
            yield change.figure._replace(
                value=change.value, low=None, high=None, p=None, method=None, versus=BASELINE
            )

    def notes(self) -> Iterator[Text]:
        if (baseline := self.request.baseline) is None:
            return
        yield Text("samples.unpaired", name=baseline.name)
        if not baseline.has_corrections and any(
            x.decision.expected for x in self.findings.reference.overall
        ):
            yield Text("samples.uncorrected", name=baseline.name)
        matched = {x.figure.score for x in self.found if not math.isnan(x.before.value)}
        if lacking := dict.fromkeys(
            x.figure.score for x in self.found if x.figure.score not in matched
        ):
            yield Text(
                "samples.unmatched",
                name=baseline.name,
                scores=[x or "" for x in lacking],
                known=[x or "" for x in baseline.scores],
            )
        for result in self.findings.overall:
            name = _name_then(result.score, self.findings, baseline)
            then = baseline.rules.get(name)
            if (cutoff := result.decision.cutoff) and then not in (None, cutoff.rule):
                yield Text("samples.other_rule", score=result.score, now=cutoff.rule, then=then)
            now = result.decision.prevalence
            before = baseline.prevalences.get((name, result.sample), now)
            if abs(now - before) > _LIKE_PREVALENCE * before:
                shares = {"now": numbers.percent(now), "then": numbers.percent(before)}
                yield Text("samples.other_prevalence", score=result.score or "", **shares)
        classes = self.findings.classes
        if (
            classes
            and baseline.positive
            and set(map(str, classes.positive)) != set(baseline.positive)
        ):
            yield Text("samples.other_positive", name=baseline.name, positive=baseline.positive)

    def headline(self, words: Words) -> Iterator[Paragraph]:
        """State the change in each model's first figure, in the sample that leads."""
        first: dict[str | None, _Change] = {}
        for change in self.found:
            first.setdefault(change.figure.score, change)
        told = [x for x in first.values() if not math.isnan(x.value)]
        told.sort(key=lambda change: change.value)
        yield words.paragraph(
            Text(
                "samples.changed",
                score=words.join(
                    list(filter(None, (x.figure.score, x.figure.sample)))
                    or [Text("samples.the_model")]
                ),
                metric=words.in_sentence(x.measure.title),
                before=stated(x.before, x.measure.style),
                now=stated(x.now, x.measure.style),
            )
            for x in told[:MOST_TOLD]
        )

    def main(self, words: Words) -> Iterator[Block]:
        if (baseline := self.request.baseline) is None:
            return
        say = words.say
        has_several = len({change.figure.score for change in self.found}) > 1
        rows: list[Row] = []
        for change in (x for x in self.found if words.shows(x.measure.name)):
            name = words.locale.word(change.measure.title)
            style = change.measure.style
            rows.append([
                words.locale.word(change.figure.sample or ""),
                words.locale.word(change.figure.score) if has_several else "",
                f"{name} †" if change.figure.corrected else name,
                *(number(x, style) for x in (change.before.value, change.now.value, change.value)),
            ])  # fmt: skip
        header = [words.locale.word(self.roles.split), say("report.score"), say("office.metric")]
        header += [say(f"samples.{key}") for key in ("then", "now", "change")]
        footnotes = (
            [say("samples.corrected_key")] if any(x.figure.corrected for x in self.found) else []
        )
        title = say("samples.baseline_title", name=baseline.name)
        yield Table(header, rows, title, 3, footnotes).without_blank_columns()
