"""The report as strict JSON."""

import json

from fourfold._blocks import Document


def render(document: Document) -> bytes:
    """Return a ``.json`` file."""
    return (
        json.dumps(document.data(), ensure_ascii=False, allow_nan=False, indent=2) + "\n"
    ).encode()
