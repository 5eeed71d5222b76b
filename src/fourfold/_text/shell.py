"""A command written out for a person to copy."""

from collections.abc import Iterable

from fourfold._text.message import shell_word


def command_line(words: Iterable[str]) -> str:
    """Join a command's words.

    >>> command_line(["--cutoff", "recall>=0.95"])
    '--cutoff "recall>=0.95"'
    """
    return " ".join(map(shell_word, words))
