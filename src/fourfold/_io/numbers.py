"""The numbers that cells stand for, in whichever style they are written.

Reading never refuses. It notes the kinds of cell that it met, for `styles.py` to judge:

- ``point``, ``comma``: can only have that decimal mark; ``either_point`` (1.234) and
  ``either_comma`` (1,234) could also have a thousands mark; ``bare`` has no mark at all
- ``percent`` and ``unmarked``: with and without a percent sign, zero aside
- ``huge``: a whole number that a float would round; ``fraction``: not a whole number
- ``missing``
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from fourfold._dataset.profile import MOST_WORDS, FirstOccurrence, NumberProfile
from fourfold._inputs.keys import label_key, name_key
from fourfold._inputs.vectors import Vector, vector
from fourfold._stats.arrays import Array

MISSING = (
    "", "na", "n/a", "n.a.", "<na>", "nan", "null", "none", "nil", "missing", "\\n", ".", "..", "...", "-", "--",
    "---", "–", "—", "——", "/", "\\", "?", "#n/a", "#null!", "#div/0!", "#value!", "#ref!", "#num!", "#name?",
    "未测", "未查", "未检", "未做", "未检测", "未測", "无", "無", "缺失", "缺", "空", "不详", "未知",
)  # fmt: skip

_EXPONENT = r"(?:e[-+]?\d+)?"
# Groups of three, or the Indian groups of two before the last three.
_GROUPED = r"[1-9]\d{{0,2}}(?:[{0} ']\d{{3}})+|[1-9]\d?(?:[{0}]\d\d)+[{0}]\d{{3}}"
_FITS = {
    style: rf"^[-+]?(?:(?:(?:\d+|{_GROUPED.format(thousands)})(?:[{mark}]\d*)?|[{mark}]\d+){_EXPONENT}|inf|infinity)$"
    for style, mark, thousands in (("point", ".", ","), ("comma", ",", "."))
}
_SIGNS = {
    "−": "-",
    "<=": "≤",
    ">=": "≥",
    "⩽": "≤",
    "⩾": "≥",
    "’": "'",
    "∞": "inf",
    "。": ".",
}
_EITHER_POINT = r"^[-+]?[1-9]\d{0,2}\.\d{3}$"


class NumberReader:
    """Reads one batch of one column. `rows` are its cells' row numbers; `skip` marks cells to ignore."""

    def __init__(self, rows: Array | range, skip: Array | None, na: Sequence[str]) -> None:
        self.rows, self.skip, self.na = rows, skip, na
        self.profile = NumberProfile()

    def read(self, cells: pl.Series, style: str, order: Sequence[Any] | None) -> Vector:
        """Return the numbers, or a rating's ranks. `style` is point, comma or whole."""
        if order is None and isinstance(cells.dtype, pl.Enum):
            order = cells.dtype.categories.to_list()
        if order is not None:
            found = self._rating(cells, order)
        elif cells.dtype.is_numeric() or cells.dtype == pl.Boolean:
            wide = cells.dtype.is_decimal() or cells.dtype in (pl.Int128, pl.UInt128)
            found = self._without_codes(
                vector(cells.cast(pl.Float64) if wide else cells, cells.name)
            )
        else:
            found = self._text(_as_text(cells), style)
            self.profile.has_text = True
        values = found.values.view(np.uint8) if found.values.dtype == bool else found.values
        missing = found.missing
        if missing is not None:
            self.note("missing", missing, None)
        if self.skip is not None:
            missing = self.skip if missing is None else missing | self.skip
        if missing is None or not missing.all():
            self.profile.dtype = values.dtype
        return Vector(values, missing)

    def note(self, kind: str, marked: Array, cells: pl.Series | Array | None) -> None:
        """Record the cells of a kind, if there are any."""
        marked = marked if self.skip is None else marked & ~self.skip[: marked.size]
        if marked.any():
            first = int(marked.argmax())
            text = "" if cells is None else str(cells[first]).strip()
            self.profile.kinds[kind] = FirstOccurrence(
                int(self.rows[first]), text, int(np.count_nonzero(marked))
            )

    def _text(self, cells: pl.Series, style: str) -> Vector:
        if self.skip is not None:
            cells = pl.select(pl.when(~pl.Series(self.skip)).then(cells)).to_series()
        floats = cells.cast(pl.Float64, strict=False)
        odd = (
            floats.is_null() & cells.is_not_null()
            if floats.null_count() > cells.null_count()
            else None
        )
        if style == "comma":  # A point is a thousands mark here, or a mistake.
            dotted = cells.str.contains(".", literal=True).fill_null(False)
            odd = dotted if odd is None else odd | dotted
        plain = cells if odd is None else pl.select(pl.when(~odd).then(cells)).to_series()
        self._note_marks(plain)
        values, censored = floats.to_numpy(writable=odd is not None), None
        if odd is not None and odd.any():
            censored = self._odd(cells, odd, style, values)
        else:
            self._note_unmarked(values, cells, None)
        found = self._without_codes(vector(values, cells.name))
        hidden = [marked for marked in (found.missing, censored) if marked is not None]
        measured = np.flatnonzero(~np.logical_or.reduce(hidden)) if hidden else None
        if (kept := values if measured is None else values[measured]).size:
            ends = [
                int(i if measured is None else measured[i]) for i in (kept.argmin(), kept.argmax())
            ]
            self.profile.extremes = [(float(values[i]), int(self.rows[i])) for i in ends]
        if style == "whole" or any(
            2**53 <= abs(value) < np.inf for value, _ in self.profile.extremes
        ):
            whole = cells.str.strip_chars().cast(pl.Int64, strict=False)
            present = True if found.missing is None else ~found.missing
            self.note("huge", np.abs(values) >= 2**53, cells)
            self.note("fraction", whole.is_null().to_numpy() & present, cells)
            if style == "whole":
                return Vector(whole.fill_null(0).to_numpy(), found.missing)
        return found

    def _note_marks(self, plain: pl.Series) -> None:
        """Look for a sure decimal point among plain numbers; the first few rows nearly always have one."""
        for cells in (plain.head(500), plain):
            dotted = cells.str.contains(".", literal=True)
            either = cells.str.contains(_EITHER_POINT) if dotted.any() else dotted
            self.note("point", _mask(dotted & ~either), cells)
            if "point" in self.profile.kinds:
                return
        self.note("either_point", _mask(either), plain)
        self.note("bare", _mask(~dotted), plain)

    def _note_unmarked(self, values: Array, cells: pl.Series, percent: Array | None) -> None:
        for end in (500, None):
            marked = np.abs(values[:end]) > 0
            self.note("unmarked", marked if percent is None else marked & ~percent[:end], cells)
            if "unmarked" in self.profile.kinds:
                return

    def _odd(self, cells: pl.Series, odd: pl.Series, style: str, values: Array) -> Array:
        """Read the cells that are not plain numbers into `values`, and mark the censored ones."""
        index = odd.arg_true()
        raw = pl.DataFrame({"raw": cells.gather(index), "index": index})
        distinct = raw.group_by("raw").agg(pl.col("index").min(), times=pl.len()).sort("index")
        found = _meanings(distinct, "comma" if style == "comma" else "point", self.na)
        body, fit, point, comma = (
            pl.col("body"),
            pl.col("point") | pl.col("comma"),
            pl.col("point"),
            pl.col("comma"),
        )
        kinds = {
            "point": point & ~comma,
            "comma": comma & ~point,
            "either_point": point & comma & body.str.contains(".", literal=True),
            "either_comma": point & comma & body.str.contains(",", literal=True),
            "bare": point & comma & ~body.str.contains("[.,]"),
            "percent": fit & pl.col("percent"),
        }
        counted = found.filter(~pl.col("missing"))
        part = NumberProfile(
            words={seen.text: seen for seen in self._seen(counted.filter(~fit).head(MOST_WORDS))}
        )
        for kind, test in kinds.items():
            if (chosen := counted.filter(test)).height:
                part.kinds[kind] = self._seen(chosen.head(1))[0]._replace(
                    times=int(chosen["times"].sum())
                )
        for (sign, limit), chosen in counted.drop_nulls(["sign", "value"]).group_by(
            "sign", "value"
        ):
            part.limits[sign, limit] = self._seen(chosen.head(1))[0]._replace(
                times=int(chosen["times"].sum())
            )
        self.profile.add(part)
        read, at = raw.join(found, on="raw", how="left", maintain_order="left"), index.to_numpy()
        number, (censored, percent) = read["value"].to_numpy(), np.zeros((2, values.size), bool)
        values[at] = np.where(
            _mask(read["sign"].is_in(["<", "≤"])), np.nextafter(number, -np.inf), number
        )
        values[at] = np.where(
            _mask(read["sign"].is_in([">", "≥"])), np.nextafter(number, np.inf), values[at]
        )
        censored[at], percent[at] = _mask(read["sign"].is_not_null()), _mask(read["percent"])
        self._note_unmarked(values, cells, percent)
        return censored

    def _seen(self, found: pl.DataFrame) -> list[FirstOccurrence]:
        rows = found.select("index", "raw", "times").iter_rows()
        return [
            FirstOccurrence(int(self.rows[index]), raw.strip(), times) for index, raw, times in rows
        ]

    def _without_codes(self, found: Vector) -> Vector:
        """Treat the numbers among the user's own spellings of "missing" as missing."""
        for code in map(label_key, self.na):
            if not isinstance(code, str):
                with np.errstate(over="ignore"):
                    coded = found.values == code
                found = found._replace(
                    missing=coded if found.missing is None else coded | found.missing
                )
        return found

    def _rating(self, cells: pl.Series, order: Sequence[Any]) -> Vector:
        text = _as_text(cells)
        rank_of = {label_key(word): 0 for word in (*MISSING, *self.na)}
        rank_of |= {label_key(level): rank for rank, level in enumerate(order, 1)}
        words = text.unique(maintain_order=True).drop_nulls().head(len(rank_of) * 20).to_list()
        ranks = {word: rank_of.get(label_key(word), -1) for word in words}
        values = text.replace_strict(ranks, default=-1, return_dtype=pl.Int32).to_numpy(
            writable=True
        )
        values[text.is_null().to_numpy()] = 0
        self.note("unranked", values < 0, text)
        self.profile.levels = tuple(order)
        return Vector(values, values <= 0 if (values <= 0).any() else None)


def _mask(marked: pl.Series) -> Array:
    return marked.fill_null(False).to_numpy()


def _as_text(cells: pl.Series) -> pl.Series:
    if cells.dtype.is_nested() or cells.dtype in (pl.Object, pl.Binary, pl.Duration):
        return pl.Series(
            [None if cell is None else str(cell) for cell in cells.to_list()], dtype=pl.String
        )
    return cells.cast(pl.String)


def _meanings(distinct: pl.DataFrame, style: str, na: Sequence[str]) -> pl.DataFrame:
    """Work out what each text in the column ``raw`` is, and its value in this style."""
    tidy = (
        pl.col("raw")
        .str.replace_all("[⁰¹²³⁴-⁹]", "^")  # Or 10⁵ would become 105.
        .str.normalize("NFKC")
        .str.to_lowercase()
        .str.strip_chars()
        .str.strip_chars("\x00\x1a\u200b\ufeff\"'")
        .str.replace_many(_SIGNS)
    )
    text, body = pl.col("text"), pl.col("body")
    digits = body.str.replace_all("[, ']" if style == "point" else "[. ']", "").str.replace(
        ",", ".", literal=True
    )
    # 12.3% must be the very number 0.123, which 12.3 / 100 is not.
    hundredth = pl.coalesce(
        (digits + "e-2").cast(pl.Float64, strict=False), digits.cast(pl.Float64, strict=False) / 100
    )
    value = pl.when("percent").then(hundredth).otherwise(digits.cast(pl.Float64, strict=False))
    return (
        distinct.lazy()
        .with_columns(text=tidy)
        .with_columns(
            missing=pl.col("raw")
            .str.normalize("NFKC")
            .str.to_lowercase()
            .str.replace_all(r'[\s"\x00\x1a]', "")
            .is_in([*MISSING, *map(name_key, na)]),
            sign=text.str.extract("^([<>≤≥])"),
            percent=text.str.ends_with("%"),
            body=text.str.replace("^[<>≤≥]", "").str.strip_suffix("%").str.strip_chars(),
        )
        .with_columns(**{name: body.str.contains(pattern) for name, pattern in _FITS.items()})
        .with_columns(value=pl.when(pl.col(style) & ~pl.col("missing")).then(value))
        .collect()
    )
