"""Long names made to fit, without two of them coming to look alike.

A name is wrapped before anything is cut from it. What the names share goes first, and the words
that tell them apart go last.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from itertools import count, groupby

from fourfold._text.tables import width

_GAPS = " _-/,.:;=，、："
# A word ends after a gap, before a capital in camelCase, and with each Chinese character.
# It never ends inside a number such as 2.5, nor before a closing bracket.
_BREAK = re.compile(
    r"(?:(?<=[ _/\u2e80-\u9fff，：）])|(?<=[-,.:;=])(?!\d)|(?<=[a-z])(?=[A-Z][a-z])|(?=[\u2e80-\u9fff（]))"
    r"(?<![(（])(?![ _/,)，、：）])"
)

Words = tuple[str, ...]


def fitted(
    names: Sequence[str], room: float, lines: int = 1, measure: Callable[[str], float] = width
) -> list[str]:
    r"""Make each name fit in so many lines, and keep different names different.

    Args:
        names: All the names that a reader will see together. One that fits is left as it is.
        room: The greatest width of a line.
        lines: The most lines that a name may take. They are parted by ``\n``.
        measure: Gives the width of a text; by default, in the columns of a terminal.

    Returns:
        The names as they are to be shown, in their order.

    >>> cancers = [f"Invasive {kind} carcinoma of the breast" for kind in ("lobular", "ductal")]
    >>> fitted(cancers, 28, lines=2)[0]
    'Invasive lobular carcinoma\nof the breast'
    >>> fitted(cancers, 20)
    ['Invasive lobular…', 'Invasive ductal…']
    >>> fitted(["fraud_model_forest_2026_q4", "fraud_model_boosting_2026_q4"], 12)
    ['…forest…', '…boosting…']
    """
    space = _Space(room, lines, measure)
    words = {name: _words(name) for name in names}
    long = [name for name in words if not space.holds(name)]
    short = {name: name for name in words}
    if long:
        short |= zip(long, _cut([words[name] for name in long], words.values(), space), strict=True)
        short = _told_apart(short, space)
    return ["\n".join(space.wrap(short[name])) for name in names]


def wraps_whole(
    name: str, room: float, lines: int, measure: Callable[[str], float] = width
) -> bool:
    """Say whether a name fits in so many lines with nothing cut and no word broken.

    >>> wraps_whole("in situ", 4, 2), wraps_whole("invasive", 4, 2)
    (True, False)
    """
    is_unbroken = all(measure(word.rstrip()) <= room for word in _words(name))
    return is_unbroken and _Space(room, lines, measure).holds(name)


class _Space:
    """The lines that one name may fill."""

    def __init__(self, room: float, lines: int, measure: Callable[[str], float]) -> None:
        self.room, self.lines, self.measure = room, lines, measure

    def wrap(self, text: str) -> list[str]:
        """Break a text between words, and inside a word that is longer than a line."""
        if self.measure(text) <= self.room:
            return [text]
        lines = [""]
        for word in _words(text):
            for piece in [word] if self.measure(word.rstrip()) <= self.room else word:
                if lines[-1] and self.measure((lines[-1] + piece).rstrip()) > self.room:
                    lines.append("")
                lines[-1] += piece
        return [line.rstrip() for line in lines]

    def holds(self, text: str) -> bool:
        """Say whether a text fits once it is wrapped."""
        return len(self.wrap(text)) <= self.lines

    def clip(self, text: str, ending: str = "") -> str:
        """Cut characters from the end of a text until it fits with `ending` after it."""
        if self.holds(text + ending):
            return text + ending
        kept = 0
        while kept < len(text) and self.holds(f"{text[: kept + 1]}…{ending}"):
            kept += 1
        return f"{text[:kept].rstrip(_GAPS + '…')}…{ending}"


def _words(name: str) -> Words:
    return tuple(filter(None, _BREAK.split(name)))


def _cut(long: Sequence[Words], every: Collection[Words], space: _Space) -> list[str]:
    """Drop words from the long names: what most of them share from all alike, then each one's own."""
    telling = _telling_words(long, every)
    shared = [
        sorted(places - keep, reverse=True)
        for places, keep in zip(_shared_ends(long), telling, strict=True)
    ]
    for number in range(max(map(len, shared)) + 1):
        texts = [_without(words, at[:number]) for words, at in zip(long, shared, strict=True)]
        if all(map(space.holds, texts)):
            return texts
    common = set.intersection(*map(set, long))
    texts = []
    for words, gone, keep in zip(long, shared, telling, strict=True):
        left = [at for at in range(len(words)) if at not in gone]
        spare = [at for at in left if at not in (keep or left[:1])]
        spare.sort(key=lambda at: (words[at] in common, at))
        while spare and not space.holds(_without(words, gone)):
            gone.append(spare.pop())
        texts.append(space.clip(_without(words, gone)))
    return texts


def _telling_words(long: Sequence[Words], every: Collection[Words]) -> list[set[int]]:
    """Find the places at which each long name parts from another that began like it."""
    following: dict[Words, set[Words]] = defaultdict(set)
    for words in every:
        for at in range(len(words) + 1):
            following[words[:at]].add(words[at : at + 1])
    return [{at for at in range(len(words)) if len(following[words[:at]]) > 1} for words in long]


def _shared_ends(names: Sequence[Words]) -> list[set[int]]:
    """Find the places in each name of a beginning, or an ending, that most of the names have."""
    starts = Counter(words[: at + 1] for words in names for at in range(len(words)))
    ends = Counter(words[at:] for words in names for at in range(len(words)))
    half = max(len(names) / 2, 1)
    found = [
        {at for at in range(len(words)) if max(starts[words[: at + 1]], ends[words[at:]]) > half}
        for words in names
    ]
    # A name that is only the beginning of the others keeps its first word.
    return [x - {0} if len(x) == len(words) else x for x, words in zip(found, names, strict=True)]


def _without(words: Words, gone: Collection[int]) -> str:
    """Write a name with an ellipsis for each run of words that is left out."""
    text = ""
    for is_gone, places in groupby(range(len(words)), gone.__contains__):
        text = text.rstrip(_GAPS) + "…" if is_gone else text + "".join(words[at] for at in places)
    return text


def _told_apart(short: dict[str, str], space: _Space) -> dict[str, str]:
    """Mend names that were cut to the same text: show where they differ, or else number them."""
    alike = defaultdict(list)
    for name, text in short.items():
        alike[text].append(name)
    mended = dict(short)
    taken = set(alike)
    for names in (names for names in alike.values() if len(names) > 1):
        start = _shared_length(names)
        in_words = _where_they_differ(names, space)
        for name in (name for name in names if short[name] != name):
            if in_words:
                text = in_words[name]
            else:
                text = space.clip("…" + name[start:]) if 0 < start < len(name) else short[name]
            numbers = count(1)
            while text in taken:
                text = space.clip(short[name], f"#{next(numbers)}")
            mended[name] = text
            taken.add(text)
    return mended


def _where_they_differ(names: Sequence[str], space: _Space) -> dict[str, str]:
    """Cut names down to the words that differ, and as many before those as fit; nothing if they cannot fit."""
    every = list(map(_words, names))
    first = _shared_length(every)
    ending = _shared_length([words[first:][::-1] for words in every])
    for start in range(first + 1):
        texts = [
            _without(words, [*range(start), *range(len(words) - ending, len(words))])
            for words in every
        ]
        if all(space.holds(text) and text != "…" for text in texts):
            return dict(zip(names, texts, strict=True))
    return {}


def _shared_length(names: Sequence[Sequence[str]]) -> int:
    """Count the characters, or the words, that all the names start with."""
    for place, pieces in enumerate(zip(*names, strict=False)):
        if len(set(pieces)) > 1:
            return place
    return min(map(len, names))
