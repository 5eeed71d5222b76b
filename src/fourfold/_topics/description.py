"""The table of subjects: each column that is asked for, summed up in each class."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fourfold._blocks import Block, Paragraph
from fourfold._errors import InputError
from fourfold._inputs.wording import PLAIN, Wording
from fourfold._stats import description
from fourfold._stats.arrays import Array
from fourfold._stats.description import Difference
from fourfold._text import Locale, Text, numbers
from fourfold._text.tables import Row, Table, number
from fourfold._topics.data import Data, plain
from fourfold._topics.figures import Figure
from fourfold._topics.topic import Topic
from fourfold._topics.words import Words

if TYPE_CHECKING:
    from fourfold._dataset.dataset import Dataset
    from fourfold._dataset.variables import Variable

MOST_CASES = 10_000_000
MOST_DECIMALS = 6
SIDES = ("positive", "negative")
_STATISTICS = {"welch": "t", "mann-whitney": "Z", "chi-squared": "χ²"}


class Described(NamedTuple):
    """One column in the positives and in the negatives."""

    name: str
    #: For each class, its cases at each level, or else the numbers that sum it up, by name.
    sides: list[dict[str, float]]
    has_levels: bool
    difference: Difference
    n_missing: int
    #: How many decimals its numbers were recorded with.
    decimals: int = 0
    wording: Wording = PLAIN


class Description(Topic):
    """Each column given with `describe`."""

    key = "description"
    needs = "curves"
    gives = ("class_difference",)
    lacking = "study.gate_describe"

    def read(self, dataset: "Dataset") -> None:
        self.columns: list[Described] = []
        if not self.request.describe:
            return
        table = dataset.in_memory()
        rows = np.arange(table.whole.actual.size)
        if (counts := table.whole.counts) is not None:
            if counts.sum() > MOST_CASES:
                raise InputError("study.too_many", limit=MOST_CASES)
            rows = rows.repeat(counts)
        truth = table.whole.actual[rows]
        self.sizes = int(truth.sum()), int((~truth).sum())
        for name in self.request.describe:
            self.columns.append(
                _described(table.variables[name].take(rows), truth, self.measures.settings.seed)
            )

    def figures(self) -> Iterator[Figure]:
        for column in self.columns:
            test, statistic, p = column.difference
            yield Figure(
                "class_difference",
                statistic,
                statistic=statistic,
                p=p,
                method=test,
                score=column.name,
            )

    def add_data(self, data: Data, locale: Locale) -> None:
        if self.columns:
            data["description"] = [
                {
                    "column": column.name,
                    **{
                        name: {k: plain(x) for k, x in side.items()}
                        for name, side in zip(SIDES, column.sides, strict=True)
                    },
                    **{name: plain(x) for name, x in column.difference._asdict().items()},
                    "n_missing": column.n_missing,
                }
                for column in self.columns
            ]

    def methods(self, words: Words) -> Iterator[Text]:
        tests = {column.difference.test for column in self.columns}
        if tests & {"welch", "mann-whitney"}:
            yield Text("methods.describe_numbers")
        if tests & {"chi-squared", "fisher"}:
            yield Text("methods.describe_counts")
        if any(x.difference.test == "fisher" and len(x.sides[0]) > 2 for x in self.columns):
            yield Text("methods.describe_random_tables")

    def headline(self, words: Words) -> Iterator[Paragraph]:
        if self.roles.scores and not words.medium.is_paper:
            return  # A paper describes its cases first, but a screen leads with the best score.
        alpha = round(1 - self.measures.settings.level, 10)
        verdicts: dict[str, list[str]] = {"higher": [], "lower": [], "differ": [], "alike": []}
        for column in self.columns:
            if not math.isnan(column.difference.p):
                verdicts[_verdict(column, alpha)].append(column.name)
        yield words.paragraph(
            Text(f"study.{verdict}", columns=names, alpha=alpha)
            for verdict, names in verdicts.items()
            if names
        )

    def main(self, words: Words) -> Iterator[Block]:
        if not self.columns:
            return
        say = words.say
        classes = [
            f"{name} (n = {size:,})"
            for name, size in zip(words.class_names(), self.sizes, strict=True)
        ]
        footnotes = [say("study.description_key")]
        if lacking := [
            Text("office.of_score", score=x.name, value=x.n_missing)
            for x in self.columns
            if x.n_missing
        ]:
            footnotes.append(say("study.missing", counts=words.join(lacking)))
        rows = [row for column in self.columns for row in _rows(column, words)]
        yield Table(
            ["", *classes, say("study.statistic"), "P"],
            rows,
            self.title(words),
            footnotes=footnotes,
        )


def _described(variable: "Variable", truth: Array, seed: int) -> Described:
    a, b = (variable.values[side & ~variable.missing] for side in (truth, ~truth))
    levels = variable.levels
    missing = int(variable.missing.sum())
    if not levels:
        codes = np.unique(np.append(a, b))
        if codes.size <= 2:  # Such as 0 and 1, or 1 and 2.
            levels = tuple(map(variable.wording.text, codes.tolist()))
            a, b = (codes.searchsorted(x) + 1 for x in (a, b))
    if levels:
        table = np.array([np.bincount(x.astype(int) - 1, minlength=len(levels)) for x in (a, b)])
        is_graded = variable.is_rating and len(levels) > 2
        test = (
            description.of_numbers(a, b, ranks_only=True)
            if is_graded
            else description.of_counts(table, seed)
        )
        sides = [dict(zip(levels, side, strict=True)) for side in table.tolist()]
        return Described(variable.name, sides, True, test, missing)
    test = description.of_numbers(a, b, ranks_only=bool(variable.wording.censored))
    sides = [_summary(x, test) for x in (a, b)]
    decimals = _decimals(np.append(a, b))
    return Described(variable.name, sides, False, test, missing, decimals, variable.wording)


def _decimals(values: Array) -> int:
    """Return the fewest decimals that hold every value."""
    for decimals in range(MOST_DECIMALS):
        if np.allclose(values, values.round(decimals), rtol=1e-7, atol=0):
            return decimals
    return MOST_DECIMALS


def _summary(values: Array, test: Difference) -> dict[str, float]:
    if test.test == "welch":
        return {"mean": float(values.mean()), "sd": float(values.std(ddof=1))}
    with np.errstate(invalid="ignore"):  # SPSS's quartiles.
        found = (
            np.quantile(values, [0.5, 0.25, 0.75], method="weibull")
            if values.size
            else np.full(3, np.nan)
        )
    return dict(zip(("median", "lower_quartile", "upper_quartile"), found.tolist(), strict=True))


def _verdict(column: Described, alpha: float) -> str:
    """Say whether the positives are shown to stand higher or lower, or else to differ."""
    if column.difference.p >= alpha:
        return "alike"
    if column.difference.test not in ("welch", "mann-whitney"):
        return "differ"
    return "higher" if column.difference.statistic > 0 else "lower"


def _rows(column: Described, words: Words) -> Iterator[Row]:
    test, statistic, p = column.difference
    written = (
        f"{_STATISTICS[test]} = {numbers.fixed(statistic)}" if test in _STATISTICS else numbers.DASH
    )
    name = words.locale.word(column.name)
    tested: Row = ["Fisher" if test == "fisher" else written, number(p, "p")]
    if column.has_levels:
        yield [name, "", "", *tested]
        for level in column.sides[0]:
            cells = (_with_share(side[level], sum(side.values())) for side in column.sides)
            yield ["  " + words.locale.word(level), *cells, "", ""]
        return
    largest = max(
        (abs(x) for side in column.sides for x in side.values() if 0 < abs(x) < math.inf), default=1
    )
    digits = min(max(3 - math.floor(math.log10(largest)), 0), column.decimals + 1, MOST_DECIMALS)
    form = "{} ± {}" if test == "welch" else "{} ({}, {})"

    def written_out(value: float) -> str:
        return column.wording.censored.get(value) or _half_up(value, digits)

    cells = (form.format(*map(written_out, side.values())) for side in column.sides)
    yield [name, *cells, *tested]


def _half_up(value: float, digits: int) -> str:
    """Write a number as SPSS does. A quartile often ends in a 5, which would otherwise go either way."""
    return numbers.fixed(value * (1 + 1e-12), digits)


def _with_share(cases: float, total: float) -> str:
    return f"{cases:,} ({numbers.fixed(100 * cases / total if total else math.nan, 1)})"
