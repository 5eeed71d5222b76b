"""Where a report may be written, and writing it whole or not at all."""

import os
import secrets
from collections.abc import Collection, Iterable
from pathlib import Path

from fourfold._errors import InputError
from fourfold._inputs import checks
from fourfold._render import FORMATS


def check_target(
    given: str | os.PathLike[str], inputs: Iterable[Path], suffixes: Collection[str] = FORMATS
) -> Path:
    """Return where to write, or refuse a file that is an input or that cannot be written."""
    path = checks.path(given)
    if path.suffix.lower() not in suffixes:
        raise InputError("files.suffix", name=str(given), allowed=", ".join(suffixes))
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


def write(path: Path, content: bytes) -> None:
    """Write a file beside its place, and then put it there."""
    scratch = _scratch(path)
    try:
        scratch.touch(path.stat().st_mode & 0o777 if path.exists() else 0o666)
        scratch.write_bytes(content)
        scratch.replace(path)
    except OSError as error:
        raise InputError("files.unwritable", name=str(path), reason=error.strerror) from None
    finally:
        scratch.unlink(missing_ok=True)


def _scratch(path: Path) -> Path:
    return path.with_name(f".fourfold-{secrets.token_hex(6)}")
