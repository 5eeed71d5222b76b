"""Parting rows by one column: by its values or, if they are many numbers, into quarters."""

import numpy as np

from fourfold._dataset import spelling
from fourfold._dataset.coded import Coded, coded
from fourfold._dataset.groups import names_of
from fourfold._dataset.roles import ColumnRoles
from fourfold._dataset.variables import RawColumn, Variable, variable_of
from fourfold._errors import InputError
from fourfold._io.profile import FEW_VALUES
from fourfold._io.reader import Origin
from fourfold._stats.arrays import Array
from fourfold._text.tables import score_cell

MOST_PARTS = 200


def parts_of(
    name: str,
    column: RawColumn,
    rows: Array,
    counts: Array | None,
    roles: ColumnRoles,
    origin: Origin,
) -> Coded:
    """Return each row's part, and the parts' names in order. None names the rows that have no value."""
    if name != roles.fold and (count := column.cells.n_unique()) > FEW_VALUES:
        is_text = not column.cells.dtype.is_numeric()
        if (
            count > MOST_PARTS
            and is_text
            and not column.cells.cast(str).str.contains(r"^\W*\d").any()
        ):
            raise InputError("samples.many_parts", column=name, limit=MOST_PARTS)
        variable = variable_of(name, column, rows, roles, origin, MOST_PARTS)
        if not variable.levels:
            return _quarters(variable, counts)
    found = coded(column.cells.alias(name), MOST_PARTS, "samples.many_parts")
    names = names_of(found.levels, name, roles, origin)
    ordered = sorted({names[level] for level in found.levels}, key=spelling.natural_order)
    places = np.array([ordered.index(names[level]) for level in found.levels], np.intp)
    return Coded(places.take(found.codes), ordered)


def _quarters(variable: Variable, counts: Array | None) -> Coded:
    """Cut at the quartiles, keeping ties together, and name each part by its lowest and highest value."""
    values = variable.values[~variable.missing]
    cases = None if counts is None else counts[~variable.missing]
    tops = np.unique(
        np.quantile(values, [0.25, 0.5, 0.75, 1], method="inverted_cdf", weights=cases)
    )
    codes = np.where(variable.missing, tops.size, tops.searchsorted(variable.values))
    names: list[str | None] = []
    for code, top in enumerate(tops.tolist()):
        ends = (variable.values[codes == code].min().item(), top)
        texts = [score_cell(variable.wording.words(end) or end, brief=True).text for end in ends]
        if (name := "~".join(dict.fromkeys(texts))) in names:  # Six digits do not tell them apart.
            name = "~".join(map(str, ends))
        names.append(name)
    return Coded(codes, [*names, None])
