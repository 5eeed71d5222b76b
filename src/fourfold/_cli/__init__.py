"""The command line: options to calls, and errors to exit codes."""

import io
import sys


def main() -> None:
    """Run ``fourfold``."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    from fourfold._cli.commands import app

    app(prog_name="fourfold")
