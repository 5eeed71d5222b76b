"""Families of comparisons, whether of scores or of groups, and how they are shown."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from fourfold._findings.findings import Findings
from fourfold._model import comparison
from fourfold._model.comparison import Comparison, p_text
from fourfold._model.families import Family
from fourfold._model.results import Group, group_name
from fourfold._text import Locale, Text, numbers
from fourfold._text.tables import Row, Table, number
from fourfold._text.titles import untitled
from fourfold._topics.data import Data, estimate_data, plain
from fourfold._topics.figures import Figure, figure_of
from fourfold._topics.leading import Measure
from fourfold._topics.topic import Topic
from fourfold._topics.words import Words, about, in_prose, stated, with_interval

if TYPE_CHECKING:
    from fourfold._dataset.dataset import Dataset


class Comparing(Topic):
    """A topic that compares scores or models, pair by pair."""

    def __init__(self, findings: Findings, dataset: "Dataset | None") -> None:
        self.families: list[Family] = []
        #: By metric, group and the two names, each pair as it was before a correction for optimism.
        self.uncorrected: dict[tuple[str, str, str, str], Comparison] = {}
        super().__init__(findings, dataset)

    def compared(self) -> list[Family]:
        return self.families

    def add_data(self, data: Data, locale: Locale) -> None:
        add_families(self.families, data, locale)

    def figures(self) -> Iterator[Figure]:
        for family in self.families:
            for pair in family.pairs:
                yield from self.figures_of_pair(family.metric, family.group, pair.a, pair.b, pair)

    def figures_of_pair(
        self, metric: str, group: Group | None, a: str, b: str, pair: Comparison | None
    ) -> Iterator[Figure]:
        """Give a difference, after its uncorrected version if it has one."""
        before = self.uncorrected.get((metric, group_name(group), a, b))
        if before is not None:
            yield difference_figure(metric, before)._replace(score=a, versus=b, group=group)
        figure = difference_figure(metric, pair)
        yield figure._replace(score=a, versus=b, group=group, corrected=before is not None)


def with_holm(pairs: Sequence[Comparison | None]) -> list[Comparison | None]:
    """Adjust those of some comparisons that could be made."""
    adjusted = iter(comparison.with_holm([pair for pair in pairs if pair is not None]))
    return [None if pair is None else next(adjusted) for pair in pairs]


def add_families(families: Sequence[Family], data: Data, locale: Locale) -> None:
    """Add each pair and each overall test to the JSON."""
    for family in families:
        where = {
            "metric": family.metric,
            "score": family.score,
            "sample": None,
            "group": plain(family.group),
        }
        for pair in family.pairs:
            data["comparisons"].append({
                "a": pair.a, "b": pair.b, "paired": pair.paired, **where, "n": pair.n,
                "difference": estimate_data(pair.difference, locale),
                "statistic": plain(pair.statistic), "p": plain(pair.p), "p_adjusted": plain(pair.p_adjusted),
            })  # fmt: skip
        if (test := family.overall) is not None:
            found = {"statistic": plain(test.statistic), "df": test.df, "p": plain(test.p)}
            data["overall_tests"].append(where | found)


def overall_figure(family: Family) -> Iterator[Figure]:
    """Give the test that all are equal, if there is one."""
    if (test := family.overall) is not None:
        yield Figure(
            family.metric, None, statistic=test.statistic, p=test.p,
            score=family.score, group=family.group, term="all_equal", only_by_name=True,
        )  # fmt: skip


def difference_figure(metric: str, pair: Comparison | None) -> Figure:
    """Return a comparison as a figure, which is undefined if there was none."""
    if pair is None:
        return Figure(metric, math.nan, math.nan, math.nan)
    return figure_of(metric, pair.difference, statistic=pair.statistic, p=pair.p)


def unless_inverted(figure: Figure, inverted: Sequence[str]) -> Figure:
    """Make a difference in KS fail any gate, if a score's largest gap lies against its direction."""
    if not inverted:
        return figure
    return figure.failing(Text("gate.inverted", scores=list(map(untitled, inverted))))


def untested_notes(families: Sequence[Family]) -> Iterator[Text]:
    """Say which of the whole table's pairs could not be tested, and why."""
    untested: dict[Text, list[Text]] = {}
    for pair in (pair for family in families if family.group is None for pair in family.pairs):
        if math.isnan(pair.p) and (reason := pair.difference.reason) is not None:
            untested.setdefault(reason, []).append(Text("words.minus", a=pair.a, b=pair.b))
    for reason, pairs in untested.items():
        yield Text("notes.untested", pairs=pairs, reason=reason)


def adjustment_methods(families: Sequence[Family], level: float) -> Iterator[Text]:
    """Say how P values were adjusted and judged."""
    if any(pair.has_few_cases for family in families for pair in family.pairs):
        yield Text("methods.small_sample")
    if any(len(family.pairs) > 1 for family in families):
        yield Text("methods.holm")
    if families:
        yield Text("methods.alpha", alpha=1 - level)


def symbol_of(pair: Comparison) -> str | None:
    """Return the letter of a test's statistic. A bootstrap has none to report."""
    if math.isnan(pair.statistic) or not pair.difference.method.endswith("delong"):
        return None
    return "Z" if math.isinf(pair.df) else "t"


def tested(pair: Comparison, p: float, words: Words) -> Text | str:
    """State a pair's P value; in a paper, after its statistic, unless a correction stands between the two."""
    written = p_text(p) if p == pair.p else Text("prose.adjusted", p=p_text(p))
    symbol = symbol_of(pair) if words.medium.is_manuscript else None
    if symbol is None or "corrected" in pair.difference.method:
        return written
    return Text("paper.statistic", statistic=f"{symbol} = {in_prose(pair.statistic)}", p=written)


def difference_of(pair: Comparison, style: str = "fixed") -> Text | str:
    """State a pair's difference, and say so if it allows for optimism."""
    return stated(pair.difference, style, corrected="corrected" in pair.difference.method)


def with_statistics(
    table: Table, statistics: Sequence[tuple[str | None, float]], words: Words
) -> Table:
    """Add to a paper's table each row's statistic, before its P. Where the letters differ, each cell has its own."""
    symbols = {symbol for symbol, _ in statistics if symbol}
    if not (words.medium.is_manuscript and symbols):
        return table
    name = next(iter(symbols)) if len(symbols) == 1 else words.say("study.statistic")
    place, rows = list(table.header).index("P", table.labels), list[Row]()
    for row, (symbol, value) in zip(table.rows, statistics, strict=True):
        cell = number(value if symbol else math.nan)
        written = f"{symbol} = {cell.text}" if symbol and len(symbols) > 1 else cell
        rows.append([*row[:place], written, *row[place:]])
    return replace(table, header=[*table.header[:place], name, *table.header[place:]], rows=rows)


def pairs_table(
    families: Sequence[Family], title: str, words: Words, nested: Collection[tuple[str, str]] = ()
) -> Table:
    """List the pairs of families that compare the same things, in the whole table or group by group.

    The pairs in `nested` were tested as nested models.
    """
    say, first = words.say, families[0]
    header = [
        words.group_header,
        say("office.comparison"),
        "n",
        words.with_level(say("words.difference")),
        "P",
        say("words.p_holm"),
    ]
    is_adjusted = any(
        pair.p_adjusted != pair.p or len(f.pairs) > 1
        for f in families
        for pair in f.pairs
        if not math.isnan(pair.p)
    )
    rows: list[Row] = [
        [
            "" if family.group is None else words.group(family.group),
            say("words.minus", a=pair.a, b=pair.b),
            number(pair.n, "count"),
            with_interval(pair.difference, signed=True),
            number(pair.p, "p"),
            number(pair.p_adjusted, "p") if is_adjusted else "",
        ]
        for family in families
        for pair in family.pairs
    ]
    footnotes = list(overall_test(first, words)) if first.group is None else []
    statistics = [
        (
            "χ²" if (pair.a, pair.b) in nested and family.group is None else symbol_of(pair),
            pair.statistic,
        )
        for family in families
        for pair in family.pairs
    ]
    table = Table(header, rows, title, 2, footnotes).without_blank_columns()
    return with_statistics(table, statistics, words)


def overall_test(family: Family, words: Words) -> Iterator[str]:
    """State the test that all are equal, if there is one."""
    if (test := family.overall) is not None:
        statistic = numbers.fixed(test.statistic, 2)
        metric = about(family.metric)
        yield words.say(
            "office.overall", metric=metric, statistic=statistic, df=test.df, p=p_text(test.p)
        )


def verdict(pair: Comparison, measure: Measure, words: Words) -> Text:
    """Say whether one of a pair is shown to be higher in a figure."""
    if pair.difference.value < 0:
        pair = pair.reversed()
    return Text(
        "samples.pair_higher" if pair.differs else "samples.pair_level",
        a=pair.a,
        b=pair.b,
        metric=words.in_sentence(measure.title),
        difference=difference_of(pair, measure.style),
        p=tested(pair, pair.p_adjusted, words),
    )


def figures_table(
    shown: Sequence[Family], measures: Sequence[Measure], title: str, words: Words
) -> Table:
    """List pairs of models, figure by figure."""
    say = words.say
    by_name = {measure.name: measure for measure in measures}
    is_adjusted = any(len(family.pairs) > 1 for family in shown)
    rows: list[Row] = [
        [
            "" if family.group is None else words.group(family.group),
            words.locale.word(by_name[family.metric].title),
            say("words.minus", a=pair.a, b=pair.b),
            with_interval(pair.difference, by_name[family.metric].style, signed=True),
            number(pair.p, "p"),
            number(pair.p_adjusted, "p") if is_adjusted else "",
        ]
        for family in shown
        for pair in family.pairs
    ]
    header = [words.group_header, say("office.metric"), say("office.comparison")]
    header += [words.with_level(say("words.difference")), "P", say("words.p_holm")]
    return Table(header, rows, title, 3).without_blank_columns()
