"""The results that a task found, before any topic has said anything about them."""

from dataclasses import dataclass
from functools import cached_property

from fourfold._dataset.account import Account
from fourfold._findings.request import Request
from fourfold._inputs.labels import Classes
from fourfold._model.class_results import ClassResults
from fourfold._model.results import Result


@dataclass(frozen=True, kw_only=True)
class Findings:
    """What every topic of a report can read."""

    request: Request
    #: What became of each row. Four counts have no rows.
    account: Account | None = None
    #: The labels of the positive and the negative class, where there are two.
    classes: Classes | None = None
    #: For two classes, the whole table's results in the order of the scores, then each group's.
    results: tuple[Result, ...] = ()
    #: The same for the calls that stand beside scores, or beside each other.
    calls: tuple[Result, ...] = ()
    #: For many classes, the whole table's results, then those of each group that has a usable row.
    class_results: tuple[ClassResults, ...] = ()
    #: The table on which the cut-offs were chosen, if it is another.
    chosen_on: Account | None = None

    @cached_property
    def overall(self) -> list[Result]:
        """Return the results of the whole table."""
        return [result for result in self.results if result.group is None]

    @cached_property
    def grouped(self) -> list[Result]:
        """Return the results of the groups."""
        return [result for result in self.results if result.group is not None]

    @cached_property
    def groups_of(self) -> dict[str | None, list[Result]]:
        """Return the results of the groups, by score."""
        found: dict[str | None, list[Result]] = {result.score: [] for result in self.overall}
        for result in self.grouped:
            found[result.score].append(result)
        return found

    @cached_property
    def best_first(self) -> list[Result]:
        """Return the whole table's results from the highest AUC down, after any correction."""
        return sorted(self.overall, key=lambda r: -r.standing if r.curve is not None else 0)
