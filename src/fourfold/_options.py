"""What a report is asked for. One object carries every option to wherever it is used."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from fourfold._dataset.roles import ColumnRoles, Score
from fourfold._errors import InputError
from fourfold._inputs import checks, classes
from fourfold._inputs.keys import label_key, name_key
from fourfold._inputs.labels import listed
from fourfold._io.reader import FileOptions
from fourfold._model import gains, grades, names
from fourfold._model.estimate import Settings
from fourfold._model.table_intervals import METHODS
from fourfold._stats.areas import CURVE_METRICS
from fourfold._stats.metrics import About
from fourfold._text import LANGUAGES, Language, Text

_INTERVALS = dict.fromkeys(
    (*CURVE_METRICS["auc"].methods, *METHODS["proportion"], *METHODS["ratio"])
)


@dataclass(frozen=True, kw_only=True)
class Options:
    """The keywords of `evaluate`, which are also the options of ``fourfold report``.

    Wherever several values may be given, so may one alone.
    """

    # Which columns hold what.
    label: str | None = None
    scores: Sequence[str] = ()
    positive: Any = None
    negative: Any = None
    lower: Sequence[str] = ()
    order: Mapping[str, Sequence[Any]] | Sequence[str] = ()
    probability: Sequence[str] = ()
    predicted: str | None = None
    class_scores: Mapping[Any, str] | Sequence[str] = ()
    classes: str | Sequence[Any] = ()
    cases: str | None = None
    controls: str | None = None
    counts: str | None = None
    weights: str | None = None
    events: str | None = None
    total: str | None = None
    by: Sequence[str] = ()
    independent: bool = False
    # The cut-off, and what else to work out.
    cutoff: str | float | Sequence[str] | Mapping[str, Any] = ()
    confidence: float | None = None
    choose_on: Any = None
    choose_sheet: str | None = None
    prevalence: float | None = None
    bands: Any = None
    metrics: Sequence[str] = ()
    interval: Sequence[str] = ()
    level: float = 0.95
    resamples: int = 2000
    seed: int = 0
    grades: Literal["standard", "fine"] = "standard"
    require: Sequence[str] = ()
    # How to read the file, and how to write the answer.
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    quotes: Literal["standard", "backslash", "none"] | None = None
    extra_cell: Literal["first", "last"] | None = None
    spelling: Literal["exact", "loose"] | None = None
    totals: Literal["keep", "drop"] | None = None
    decimal: str | None = None
    na: Sequence[Any] = ()
    missing: Literal["drop", "refuse"] | None = None
    memory: float = 2.0
    lang: Language = "en"

    # The same, checked and parsed.
    orders: dict[str, tuple[Any, ...]] = field(init=False, repr=False)
    rules: dict[str, Any] = field(init=False, repr=False)
    class_columns: dict[Any, str] = field(init=False, repr=False)
    extra_metrics: tuple[About, ...] = field(init=False, repr=False)
    roles: ColumnRoles = field(init=False, repr=False)
    file: FileOptions = field(init=False, repr=False)
    settings: Settings = field(init=False, repr=False)

    def __post_init__(self) -> None:
        for name in ("scores", "by", "metrics", "interval", "na", "require"):
            self._set(name, tuple(dict.fromkeys(map(str, listed(getattr(self, name))))))
        for name in ("label", "predicted", "counts", "weights", "events", "total", "sheet"):
            self._set(name, None if getattr(self, name) is None else str(getattr(self, name)))
        if (
            self.cases is not None
            and self.controls is not None
            and not self.scores
            and self.label is None
        ):
            self._set("scores", (f"{self.cases} / {self.controls}",))
        if isinstance(self.classes, str):
            self._set("classes", [word.strip() for word in re.split("[,，、]", self.classes)])
        for name in ("positive", "negative", "classes"):
            self._set(name, tuple(listed(getattr(self, name))))
        for name in ("lower", "probability"):
            self._set(
                name, tuple(self._score(name, given) for given in listed(getattr(self, name)))
            )
        self._set("settings", Settings.checked(self.level, self.resamples, self.seed))
        self._set(
            "extra_metrics", tuple(names.find(spec, names.OF_EITHER) for spec in self.metrics)
        )
        self._set("bands", None if self.bands is None else gains.parse_bands(self.bands))
        self._set("orders", self._orders())
        self._set("rules", self._rules())
        self._set("class_columns", dict(_pairs("class_score", self.class_scores)))
        self._check_choices()
        self._set("roles", self._roles())
        separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(
            self.separator or "", self.separator
        )
        if separator is not None and (len(separator.encode()) != 1 or separator in '"\r\n'):
            raise InputError("options.separator", given=self.separator)
        self._set(
            "file",
            FileOptions(
                sheet=self.sheet,
                encoding=self.encoding,
                separator=separator,
                quotes=self.quotes,
                extra_cell=self.extra_cell,
            ),
        )

    def _roles(self) -> ColumnRoles:
        scores = tuple(
            Score(
                name=name,
                higher=name not in self.lower,
                order=self.orders.get(name),
                is_probability=name in self.probability,
                rule=self.rules[name],
                bands=self.bands,
            )
            for name in self.scores
        )
        same = (
            "label",
            "predicted",
            "counts",
            "weights",
            "events",
            "total",
            "by",
            "positive",
            "negative",
            "classes",
            "spelling",
            "na",
            "decimal",
            "missing",
            "totals",
        )
        roles = ColumnRoles(
            scores=scores,
            class_scores=self.class_columns,
            **{name: getattr(self, name) for name in same},
        )
        if self.cases is None or self.controls is None:
            return roles
        pair = str(self.cases), str(self.controls)
        return replace(
            roles, side_by_side=pair, label=" | ".join(pair), positive=pair[:1], negative=pair[1:]
        )

    def _set(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)

    def __getstate__(self) -> dict[str, Any]:
        """Leave another table's rows out of a pickle: they are private, and may be a Spark frame."""
        return self.__dict__ | {"choose_on": None}

    def _known(self, name: object) -> str | None:
        if self.cases is not None and name_key(name) in map(name_key, (self.cases, self.controls)):
            return next(iter(self.scores), None)
        alike = (score for score in self.scores if name_key(score) == name_key(name))
        return str(name) if str(name) in self.scores else next(alike, None)

    def _score(self, option: str, name: object) -> str:
        """Return the score column that another option names."""
        if (known := self._known(name)) is None:
            nearest = checks.suggestion(name, self.scores)
            raise InputError(
                "options.not_a_score", option=checks.option(option), name=name, nearest=nearest
            )
        return known

    def _for_score(self, text: str) -> tuple[str | None, str]:
        """Split ``COL=REST`` where COL is a score; both halves may hold an equals sign."""
        for sign in reversed(list(re.finditer("[=＝]", text))):
            if (known := self._known(text[: sign.start()])) is not None:
                return known, text[sign.end() :]
        return None, text

    def _orders(self) -> dict[str, tuple[Any, ...]]:
        if isinstance(self.order, Mapping):
            given = list(self.order.items())
        else:
            given = [
                (known, rest) if known else _pairs("order", [text])[0]
                for text in listed(self.order)
                for known, rest in [self._for_score(text)]
            ]
        orders = {}
        for name, words in given:
            levels = (
                tuple(w.strip() for w in re.split("[,，、]", words))
                if isinstance(words, str)
                else tuple(listed(words))
            )
            if len(levels) < 2 or len(set(map(label_key, levels)) - {""}) < len(levels):
                raise InputError("options.order", name=name)
            orders[self._score("order", name)] = levels
        return orders

    def _rules(self) -> dict[str, Any]:
        """Return each score's cut-off rule, still unparsed: a rating's words are rules too."""
        if isinstance(self.cutoff, Mapping):
            given: list[tuple[str | None, Any]] = [
                (self._score("cutoff", name), rule) for name, rule in self.cutoff.items()
            ]
        else:
            given = [
                self._for_score(r) if isinstance(r, str) else (None, r) for r in listed(self.cutoff)
            ]
        rules = dict(given)
        if len(rules) < len(given):
            raise InputError("options.two_rules")
        shared = rules.pop(None, "youden")
        others = [score for score in self.scores if score not in rules]
        is_number = not isinstance(shared, str) or re.fullmatch(r"[-+.\de%]+", name_key(shared))
        if is_number and len(self.scores) > 1 and not set(others) <= set(self.probability):
            raise InputError("options.shared_threshold", example=f"{others[0]}={shared}")
        return {score: rules.get(score, shared) for score in self.scores}

    def _check_choices(self) -> None:
        checks.one_of("lang", self.lang, LANGUAGES)
        checks.between("memory", self.memory, 0, 1e9)
        checks.one_of("grades", self.grades, grades.SCALES)
        for method in self.interval:
            checks.one_of("interval", method, _INTERVALS)
        choices = {
            "missing": ("drop", "refuse"),
            "quotes": ("standard", "backslash", "none"),
            "extra_cell": ("first", "last"),
            "spelling": ("exact", "loose"),
            "totals": ("keep", "drop"),
        }
        for name, allowed in choices.items():
            if getattr(self, name) is not None:
                checks.one_of(name, getattr(self, name), allowed)
        if self.decimal is not None:
            mark = checks.one_of("decimal", self.decimal, ("point", "comma", ".", ","))
            self._set("decimal", {".": "point", ",": "comma"}.get(mark, mark))
        for name in ("confidence", "prevalence"):
            if getattr(self, name) is not None:
                checks.between(name, getattr(self, name))

    def check_columns(self) -> None:
        """Refuse a set of columns and options that describes no report."""
        grouped = self.events is not None or self.total is not None
        for a, b in (("cases", "controls"), ("controls", "cases"), ("choose_sheet", "choose_on")):
            if self._given(a) and not self._given(b):
                raise InputError("options.needs", a=checks.option(a), b=checks.option(b))
        if (
            self.cases is not None
            and self.scores != (f"{self.cases} / {self.controls}",)
            and self.label is None
        ):
            raise InputError("options.clash", a=checks.option("cases"), b=checks.option("scores"))
        if self.cases is not None and name_key(self.cases) == name_key(self.controls):
            raise InputError("options.same_column", name=self.cases)
        if not self.roles.frequency_columns:
            self.refuse(["totals"], Text("options.why_no_counts"))
        if self.classes:
            classes.check_listed(self.classes)
        if not (self.scores or self.predicted or self.class_columns):
            raise InputError("options.nothing")
        if grouped and (self.events is None or self.total is None):
            raise InputError("options.events_total")
        if not grouped and self.roles.label is None:
            raise InputError("options.no_label")
        of_scores = (
            "scores",
            "cutoff",
            "confidence",
            "choose_on",
            "bands",
            "independent",
            "grades",
            "memory",
        )
        clashes = {
            "events": ("label", "counts", "positive", "negative", "predicted", "class_scores"),
            "cases": (
                "label",
                "positive",
                "negative",
                "predicted",
                "class_scores",
                "counts",
                "weights",
                "events",
            ),
            "classes": ("scores", "positive", "negative"),
            "predicted": of_scores,
            "class_scores": (*of_scores, "positive", "negative", "prevalence"),
        }
        for name, others in clashes.items():
            for other in others:
                if self._given(name) and self._given(other):
                    raise InputError("options.clash", a=checks.option(name), b=checks.option(other))
        if self.independent and len(self.scores) < 2:
            raise InputError("options.independent")
        for name in self.roles.number_columns:
            if name in (self.label, self.predicted):
                raise InputError("options.two_roles", name=name)

    def _given(self, name: str) -> bool:
        value, default = getattr(self, name), getattr(Options, name)
        if isinstance(value, tuple | list | dict):
            return bool(value)
        return value is not None if default is None else bool(value != default)

    def refuse(self, names: Iterable[str], why: Text) -> None:
        """Refuse any of these options, which would otherwise be ignored."""
        for name in filter(self._given, names):
            raise InputError("options.unused", option=checks.option(name), why=why)

    def check_intervals(self, methods_of_each_figure: Iterable[Sequence[str]]) -> None:
        """Refuse an interval method that no figure of the report would use."""
        used = set(map(self.method, methods_of_each_figure))
        for method in self.interval:
            if method not in used:
                raise InputError("options.interval", method=method)

    def method(self, allowed: Sequence[str]) -> str | None:
        """Return the first interval method asked for that is among these."""
        return next((method for method in self.interval if method in allowed), None)

    @property
    def comparison_method(self) -> str | None:
        """Return the method that comparisons must use: the bootstrap if the AUC's interval does."""
        return "bootstrap" if self.method(CURVE_METRICS["auc"].methods) == "bootstrap" else None


def _pairs(option: str, given: Mapping[Any, Any] | Sequence[str]) -> list[tuple[Any, Any]]:
    """Read a mapping, or texts of the form ``NAME=VALUE``."""
    if isinstance(given, Mapping):
        return [(name, str(value)) for name, value in given.items()]
    pairs = []
    for text in listed(given):
        name, *value = re.split("[=＝]", str(text), maxsplit=1)
        if not value:
            raise InputError(f"options.{option}_form", given=text)
        pairs.append((name, value[0]))
    return pairs
