"""How well readers, or methods of measurement, agree with each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fourfold._blocks import Block, Chart, Paragraph
from fourfold._errors import InputError
from fourfold._model import agreement, points
from fourfold._model.estimate import Estimate, Settings
from fourfold._model.multiclass import Multiclass, matrix_table
from fourfold._stats.arrays import Array
from fourfold._stats.designs.subjects import Amounts
from fourfold._text import Text
from fourfold._text.tables import Row, Table, number
from fourfold._text.titles import title_of, titled
from fourfold._topics.figures import Figure, figure_of
from fourfold._topics.topic import Topic, lacking_notes
from fourfold._topics.words import Words, stated, with_interval

if TYPE_CHECKING:
    from fourfold._dataset.dataset import Dataset
    from fourfold._dataset.in_memory import InMemoryDataset
    from fourfold._dataset.variables import Variable

MOST_GRADES = 10  # Whole numbers of no more values are categories too.
MOST_CASES = 10_000_000
_LIMITS = ("bias", "lower_limit", "upper_limit")
_LEADING = ("quadratic_kappa", "kappa", "fleiss_kappa", "icc")  # What a headline gives, if it can.


@dataclass
class Raters:
    """One set of columns, on the rows that have them all."""

    columns: tuple[str, ...]
    n: int
    n_lacking: int
    n_censored: int
    metrics: dict[str, Estimate] = field(default_factory=dict)
    table: Multiclass | None = None
    differences: points.Differences | None = None
    #: Whether they are numbers whose ICC could not be had under the design.
    lacks_icc: bool = False

    @property
    def name(self) -> str:
        return titled(", ".join(self.columns), ", ".join(map(title_of, self.columns)))


class Agreement(Topic):
    """Each set of columns given with `agree`."""

    key = "agreement"
    gives = ("agreement", "fleiss_kappa", "icc", *_LIMITS)
    lacking = "study.gate_agree"

    def read(self, dataset: "Dataset") -> None:
        self.sets = [self._judged(columns, dataset.in_memory()) for columns in self.request.agree]

    def _judged(self, columns: tuple[str, ...], dataset: "InMemoryDataset") -> Raters:
        variables = [dataset.variables[name] for name in columns]
        settings = self.measures.settings
        is_lacking = np.logical_or.reduce([x.missing for x in variables])
        is_censored = np.zeros(is_lacking.size, bool)
        categories = None
        if not is_lacking.all():
            categories = _categories([x.take(np.flatnonzero(~is_lacking)) for x in variables])
        # A value beyond a limit can be a category, but it is no measurement.
        if categories is None:
            is_censored = np.logical_or.reduce([x.is_censored for x in variables]) & ~is_lacking
        kept = np.flatnonzero(~(is_lacking | is_censored))
        rows = dataset.whole.take(kept)
        variables = [x.take(kept) for x in variables]
        cases = rows.amounts.cases(kept.size)
        if cases < 2:
            raise InputError("study.no_pairs", columns=list(columns))
        found = Raters(columns, cases, int(is_lacking.sum()), int(is_censored.sum()))
        if categories is not None:
            _add_kappas(found, categories, rows.amounts, settings)
        is_yes_or_no = categories is not None and len(categories.levels) == 2
        if is_yes_or_no or any(x.levels or x.is_censored.any() for x in variables):
            return found
        if rows.weights is None and rows.cluster is None and cases <= MOST_CASES:
            ratings = np.column_stack([x.values for x in variables])
            _add_icc(found, ratings.repeat(1 if rows.counts is None else rows.counts, 0), settings)
        elif categories is None:
            raise InputError("study.no_icc", columns=list(columns))
        else:
            found.lacks_icc = True
        return found

    def figures(self) -> Iterator[Figure]:
        for raters in self.sets:
            yield from (figure_of(name, x, score=raters.name) for name, x in raters.metrics.items())

    def notes(self) -> Iterator[Text]:
        for raters in self.sets:
            if raters.n_lacking:
                yield Text("study.lacking", count=raters.n_lacking, columns=list(raters.columns))
            if raters.n_censored:
                yield Text("study.censored", count=raters.n_censored, columns=list(raters.columns))
            if raters.lacks_icc:
                yield Text("study.no_icc", columns=list(raters.columns))
            yield from lacking_notes(
                ((Text(f"study.{x}"), e) for x, e in raters.metrics.items()), raters.name
            )

    def methods(self, words: Words) -> Iterator[Text]:
        made = {name for raters in self.sets for name in raters.metrics}
        for name in ("kappa", "linear_kappa", "fleiss_kappa", "icc", "bias"):
            if name in made:
                yield Text(f"methods.agree_{name}")

    def headline(self, words: Words) -> Iterator[Paragraph]:
        sentences = []
        for raters in self.sets:
            name = next(name for name in _LEADING if name in raters.metrics)
            about = {"columns": raters.columns, "metric": Text(f"study.{name}")}
            sentences.append(Text("study.agree", value=stated(raters.metrics[name]), **about))
        yield words.paragraph(sentences)

    def main(self, words: Words) -> Iterator[Block]:
        say = words.say
        rows: list[Row] = [
            [
                words.join(raters.columns),
                say(f"study.{name}"),
                number(raters.n, "count"),
                with_interval(
                    found, "percent" if name == "agreement" else "fixed", name in _LIMITS
                ),
            ]
            for raters in self.sets
            for name, found in raters.metrics.items()
        ]
        header = [
            say("study.columns"),
            say("office.metric"),
            "n",
            words.with_level(say("words.value")),
        ]
        yield Table(header, rows, say("page.agreement"), labels=2)
        for raters in self.sets:
            if raters.table is not None and (table := matrix_table(raters.table, words.locale)):
                a, b = raters.columns
                yield replace(
                    table, header=["", *table.header[1:]], title=say("study.crossed", a=a, b=b)
                )
        yield from self.charts(words)

    def charts(self, words: Words) -> Iterator[Chart]:
        for raters in self.sets:
            if raters.differences is not None:
                yield replace(words.plot("agreement", raters.differences, "limits"), shape="flat")


class _Categories(NamedTuple):
    """What some raters said, in the categories that they share."""

    #: A column for each rater, of places among the levels.
    codes: Array
    levels: tuple[str, ...]
    #: Where the levels have an order, the number that each stands for.
    grades: Array | None


def _add_kappas(
    found: Raters, categories: _Categories, amounts: Amounts, settings: Settings
) -> None:
    codes, levels, grades = categories
    if len(found.columns) == 2:
        found.table = agreement.crossed(codes, levels, grades, amounts)
        found.metrics |= agreement.of_two(found.table, grades is not None, settings)
    else:
        found.metrics["fleiss_kappa"] = agreement.fleiss(codes, amounts, settings)


def _add_icc(found: Raters, ratings: Array, settings: Settings) -> None:
    if not np.isfinite(ratings).all():
        raise InputError("study.infinite", columns=list(found.columns))
    found.metrics |= agreement.of_measurements(ratings, settings)
    if len(found.columns) == 2:
        limits = [found.metrics[name] for name in _LIMITS]
        found.differences = points.differences(found.columns, ratings, limits)


def _categories(variables: Sequence["Variable"]) -> _Categories | None:
    """Code the raters' columns alike; None if they are measurements."""
    names = [x.name for x in variables]
    if not any(x.levels for x in variables):
        grades, codes = np.unique([x.values for x in variables], return_inverse=True)
        limits = {score: words for x in variables for score, words in x.wording.censored.items()}
        measured = grades[~np.isin(grades, list(limits))]
        if grades.size > MOST_GRADES or not np.isfinite(grades).all() or (measured % 1).any():
            return None
        levels = tuple(limits.get(x, f"{x:g}") for x in grades.tolist())
        if measured.size < grades.size:  # A value beyond a limit has a place, but no distance.
            grades = np.arange(grades.size, dtype=float)
        return _Categories(codes.reshape(len(variables), -1).T, levels, grades)
    orders = {x.levels for x in variables if x.is_rating}
    if len(orders) > 1:
        raise InputError("study.two_orders", columns=names)
    written = [_written(x) for x in variables]
    levels = tuple(
        dict.fromkeys([*next(iter(orders), ()), *(x for own, _ in written for x in own)])
    )
    if not set.intersection(*(set(own) for own, _ in written)) or (orders and levels not in orders):
        raise InputError("study.other_words", columns=names, found=list(levels))
    codes = np.column_stack(
        [np.array([levels.index(x) for x in own])[places] for own, places in written]
    )
    return _Categories(codes, levels, np.arange(len(levels), dtype=float) if orders else None)


def _written(variable: "Variable") -> tuple[Sequence[str], Array]:
    """Return a column's values as words, and each row's place among them."""
    if variable.levels:
        return variable.levels, variable.values.astype(np.intp) - 1
    values, places = np.unique(variable.values, return_inverse=True)
    if values.size > MOST_GRADES:
        raise InputError("study.mixed", name=variable.name)
    return [f"{x:g}" for x in values], places
