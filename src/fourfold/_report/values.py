"""The forms that an option's value can take: one text or several, a list with commas, or pairs."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from fourfold._errors import InputError
from fourfold._inputs.keys import name_key
from fourfold._inputs.labels import listed


def text_or_none(given: object) -> str | None:
    """Return a value as text, if one was given."""
    return None if given is None else str(given)


def texts_in(given: object) -> tuple[str, ...]:
    """Return one value or several as texts, each once."""
    return tuple(dict.fromkeys(map(str, listed(given))))


def items_in(given: object) -> tuple[Any, ...]:
    """Return the items of a list, or of a text with commas between them."""
    if isinstance(given, str):
        return tuple(word.strip() for word in re.split("[,，、]", given))
    return tuple(listed(given))


def pairs_in(option: str, given: Mapping[Any, Any] | Sequence[str]) -> list[tuple[Any, Any]]:
    """Read a mapping, or texts of the form ``NAME=VALUE``."""
    if isinstance(given, Mapping):
        return list(given.items())
    pairs = []
    for text in listed(given):
        name, *value = re.split("[=＝]", str(text), maxsplit=1)
        if not value:
            raise InputError(f"options.{option}_form", given=text)
        pairs.append((name, value[0]))
    return pairs


def meant_by(name: object, known: Sequence[str]) -> str | None:
    """Return the known name that is spelled just so, or else the first that differs only in form.

    >>> meant_by("a", ["A", "a"]), meant_by("cea ", ["AFP", "CEA"]), meant_by("x", ["y"])
    ('a', 'CEA', None)
    """
    if str(name) in known:
        return str(name)
    return next((other for other in known if name_key(other) == name_key(name)), None)
