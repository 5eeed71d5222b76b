"""One module for each format. A renderer knows blocks, and nothing about statistics."""

from importlib import import_module
from typing import NamedTuple

from fourfold._blocks import Document, Medium

TERMINAL = Medium(is_paper=False, has_pictures=False, is_typeset=False)
SCREEN = Medium(is_paper=False, has_pictures=True)
PAPER = Medium(is_paper=True, has_pictures=True)
TABLES_ONLY = Medium(is_paper=True, has_pictures=False)


class Format(NamedTuple):
    """A module here that has ``render(document) -> bytes``, and the medium that it is."""

    module: str
    medium: Medium

    def render(self, document: Document) -> bytes:
        """Lay a document out. The module is imported only now, with whatever library it needs."""
        return bytes(import_module(f"{__name__}.{self.module}").render(document))


FORMATS = {
    ".html": Format("page", SCREEN),
    ".xlsx": Format("workbook", TABLES_ONLY),
    ".docx": Format("word", PAPER),
    **dict.fromkeys((".png", ".svg", ".pdf", ".tif", ".tiff"), Format("figure", PAPER)),
    ".json": Format("as_json", TERMINAL),
    ".csv": Format("as_csv", TERMINAL),
    ".txt": Format("terminal", TERMINAL),
}
