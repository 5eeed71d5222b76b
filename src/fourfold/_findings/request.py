"""What a report is asked for, parsed into small objects for those who need them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from fourfold._dataset.roles import ColumnRoles
from fourfold._errors import InputError
from fourfold._inputs import checks
from fourfold._io.reader import FileOptions
from fourfold._model.gains import Bands
from fourfold._model.measures import Measures
from fourfold._text import Language, Text


@dataclass(frozen=True, kw_only=True)
class Request:
    """The options of a report, checked."""

    roles: ColumnRoles
    file: FileOptions
    measures: Measures
    #: The names of the options that were given, other than at their defaults.
    given: frozenset[str]
    independent: bool
    confidence: float | None
    choose_on: Any
    choose_sheet: str | None
    bands: Bands | None
    describe: tuple[str, ...]
    agree: tuple[tuple[str, ...], ...]
    require: tuple[str, ...]
    memory: float
    lang: Language

    def __getstate__(self) -> dict[str, Any]:
        """Leave another table's rows out of a pickle: they are private, and may be a Spark frame."""
        return self.__dict__ | {"choose_on": None}

    def refuse(self, names: Iterable[str], why: Text) -> None:
        """Refuse any of these options, which would otherwise be ignored."""
        for name in names:
            if name in self.given:
                raise InputError("options.unused", option=checks.option(name), why=why)

    def refuse_beside(self, name: str, others: Iterable[str]) -> None:
        """Refuse any of these options, which cannot be used with the one named."""
        for other in others:
            if name in self.given and other in self.given:
                raise InputError("options.clash", a=checks.option(name), b=checks.option(other))

    def check_intervals(self, methods_of_each_figure: Iterable[Sequence[str]]) -> None:
        """Refuse an interval method that no figure of the report would use."""
        used = set(map(self.measures.first_among, methods_of_each_figure))
        for method in self.measures.methods:
            if method not in used:
                raise InputError("options.interval", method=method)
