"""Which output a file name asks for, and writing it whole or not at all."""

import os
import secrets
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from fourfold._analysis.results import Findings
from fourfold._errors import InputError
from fourfold._inputs import checks
from fourfold._progress import announce
from fourfold._text import Locale, Text

# Each module has `render(findings, locale) -> bytes`, and is imported only when it is wanted.
# That of figures is given the file's name too, which says what to draw.
FORMATS = {
    ".html": "page",
    ".xlsx": "workbook",
    ".docx": "word",
    **dict.fromkeys((".png", ".svg", ".pdf", ".tif", ".tiff"), "figure"),
    ".json": "as_json",
    ".txt": "terminal",
}


def check_target(given: str | os.PathLike[str], inputs: Iterable[Path]) -> Path:
    """Return where to write, or refuse a file that is an input or that cannot be written."""
    path = checks.path(given)
    if path.suffix.lower() not in FORMATS:
        raise InputError("files.suffix", name=str(given), allowed=", ".join(FORMATS))
    try:
        if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
            raise InputError("files.is_input", name=str(given))
        if not path.parent.is_dir():
            raise InputError("files.no_folder", name=str(given), folder=str(path.parent))
        path = path.resolve()
        if path.exists():
            path.open("r+b").close()  # Fails for a folder, and for a file that Excel holds open.
        scratch = _scratch(path)
        scratch.touch()
        scratch.unlink()
    except OSError as error:
        raise InputError("files.unwritable", name=str(given), reason=error.strerror) from None
    return path


def save(findings: Findings, locale: Locale, given: str | os.PathLike[str]) -> Path:
    """Write a report in the format that the suffix names."""
    accounts = (
        account for account in (findings.account, findings.chosen_on) if account is not None
    )
    path = check_target(given, [path for account in accounts for path in account.origin.paths])
    announce(Text("progress.writing", name=path.name))
    module = FORMATS[Path(given).suffix.lower()]
    render = import_module(f"fourfold._output.{module}").render
    content = (
        render(findings, locale, Path(given)) if module == "figure" else render(findings, locale)
    )
    scratch = _scratch(path)
    try:
        scratch.touch(path.stat().st_mode & 0o777 if path.exists() else 0o666)
        scratch.write_bytes(content)
        scratch.replace(path)
    except OSError as error:
        raise InputError("files.unwritable", name=str(given), reason=error.strerror) from None
    finally:
        scratch.unlink(missing_ok=True)
    return path


def _scratch(path: Path) -> Path:
    return path.with_name(f".fourfold-{secrets.token_hex(6)}")
