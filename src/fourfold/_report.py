"""The front door for tables: `evaluate`, and the `Report` that it returns."""

import os
from collections.abc import Callable
from dataclasses import fields
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Any, Concatenate, ParamSpec

from fourfold._analysis import gate
from fourfold._analysis.analyse import analyse
from fourfold._analysis.results import Checks, Findings, Result
from fourfold._errors import InputError, RequirementError
from fourfold._inputs import checks
from fourfold._inputs.labels import listed
from fourfold._model.comparison import Comparison
from fourfold._model.curve import Curve
from fourfold._model.multiclass import Multiclass
from fourfold._options import Options
from fourfold._output import as_json, files, terminal
from fourfold._output.content import curves_of
from fourfold._text import Locale

Keywords = ParamSpec("Keywords")


class Report:
    """What `evaluate` found. Print it, save it, turn it into data, or hold it to requirements."""

    def __init__(self, findings: Findings, *, shell: bool = False) -> None:
        self._findings, self._locale = findings, Locale(findings.options.lang, shell)

    @property
    def results(self) -> tuple[Result, ...]:
        """Return the whole table's result for each score, then each group's."""
        return self._findings.results

    @property
    def curves(self) -> dict[str, Curve]:
        """Return each score's curve over the whole table, or each class's, ready for `fourfold.plot`."""
        return curves_of(self._findings)

    @property
    def multiclass(self) -> Multiclass | None:
        """Return the whole table's `Multiclass`, in a report of many classes."""
        found = self._findings.multiclass
        return None if found is None else found.model

    @property
    def comparisons(self) -> tuple[Comparison, ...]:
        """Return the comparisons, in the order of `to_dict`."""
        return tuple(pair for family in self._findings.families for pair in family.pairs)

    @property
    def notes(self) -> list[str]:
        """Return the notes, in the report's language."""
        return [self._locale.say(note) for note in self._findings.notes]

    @property
    def passed(self) -> bool:
        """Say whether every term given with `require` holds. With none given, it does."""
        return not self._findings.checks.failed

    def to_dict(self) -> dict[str, Any]:
        """Return everything as plain data that `json.dumps` writes as strict JSON."""
        return as_json.to_dict(self._findings, self._locale)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the report in the format that the suffix names, and return the file's full path."""
        return files.save(self._findings, self._locale, path)

    def check(self, *terms: str) -> Checks:
        """Hold terms such as ``"auc>=0.9"`` against every score and group, and return each outcome.

        The outcomes are true together only if all pass, so ``assert report.check(...)`` is a gate.
        """
        return gate.check(
            self._findings, [gate.parse(term) for given in terms for term in listed(given)]
        )

    def require(self, *terms: str) -> Checks:
        """Do as `check` does, but raise `RequirementError` if anything fails."""
        checked = self.check(*terms)
        if failed := [self._locale.say(one.message) for one in checked if not one.passed]:
            raise RequirementError(
                "\n".join([self._locale.say("gate.failed", count=len(failed)), *failed])
            )
        return checked

    def __str__(self) -> str:
        return terminal.render(self._findings, self._locale).decode().rstrip("\n")

    __repr__ = __str__

    def _repr_html_(self) -> str:
        from fourfold._output import notebook

        return notebook.html(self._findings, self._locale)


def _with_keywords_of(
    options: Callable[Keywords, Options],
) -> Callable[[Callable[..., Report]], Callable[Concatenate[Any, Keywords], Report]]:
    """Show editors and `help` the fields of `Options` as a function's keywords, so they stand once."""

    def sign(function: Any) -> Any:
        data = Parameter("data", Parameter.POSITIONAL_OR_KEYWORD)
        function.__signature__ = Signature(
            [data, *signature(options).parameters.values()], return_annotation=Report
        )
        return function

    return sign


@_with_keywords_of(Options)
def evaluate(data: Any, **options: Any) -> Report:
    """Evaluate the scores or predictions in a table.

    `data` is a path, or a pandas, Polars, Arrow or Spark frame. Each keyword is the option of
    ``fourfold report`` with the same name, except that ``--score`` is `scores`, ``--class-score``
    is `class_scores` and ``--metric`` is `metrics`.

    >>> table = {"ill": [1, 0, 1, 1, 0], "marker": [0.9, 0.5, 0.8, 0.5, 0.4]}
    >>> round(evaluate(table, label="ill", scores="marker").curves["marker"].auc, 3)
    0.917
    """
    known = [field.name for field in fields(Options) if field.init]
    for name in options.keys() - known:
        raise InputError("report.keyword", name=name, nearest=checks.suggestion(name, known))
    return Report(analyse(data, Options(**options)))
