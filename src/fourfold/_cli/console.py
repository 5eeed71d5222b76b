"""Styles and progress, for a person at a terminal. A pipe gets plain text."""

import shutil
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from fourfold import _progress
from fourfold._render.terminal import WIDTH
from fourfold._render.terminal import Line as Line
from fourfold._text import Locale, Text
from fourfold._text.tables import wrap

PATIENCE = 1.0  # Seconds before progress is shown.
_STYLES = {"heading": "bold", "aside": "dim", "": ""}


def columns() -> int:
    """Return the width to lay text out for."""
    return min(shutil.get_terminal_size((WIDTH, 40)).columns, 130)


def wrapped(text: str) -> list[str]:
    """Break a sentence to fit the screen."""
    return wrap(text, columns(), "")


def show(lines: Sequence[Line]) -> None:
    """Print a report. Nothing in its text is read as markup."""
    if not sys.stdout.isatty():
        print(*(line.text for line in lines), sep="\n")
        return
    import rich.console
    import rich.text

    styled = (rich.text.Text(line.text, _STYLES[line.style]) for line in lines)
    rich.console.Console().print(rich.text.Text("\n").join(styled), soft_wrap=True)


@contextmanager
def progress(locale: Locale) -> Iterator[None]:
    """Show what the work inside announces, once it has taken long enough to wonder about."""
    if not sys.stderr.isatty():
        yield
        return
    latest: list[tuple[Text, float | None]] = []
    finished = threading.Event()

    def hear(doing: Text, share: float | None) -> None:
        latest[:] = [(doing, share)]

    def display() -> None:
        if finished.wait(PATIENCE):
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

        parts = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
        with Progress(
            *parts, console=Console(stderr=True), transient=True, redirect_stdout=False
        ) as bar:
            task = bar.add_task("")
            while not finished.wait(0.1):
                for doing, share in latest[:]:
                    # A little over 1, since at its total the clock would stop.
                    bar.tasks[0].total = None if share is None else 1.001
                    bar.update(task, description=locale.say(doing), completed=share or 0)

    with ExitStack() as stack:
        stack.callback(_progress.listener.reset, _progress.listener.set(hear))
        thread = threading.Thread(target=display, daemon=True)
        thread.start()
        stack.callback(thread.join)
        stack.callback(finished.set)
        yield
