"""Everything fourfold says, in English and Chinese, and how it writes numbers."""

from fourfold._text.message import LANGUAGES, Language, Locale, Text, printable

__all__ = ["LANGUAGES", "Language", "Locale", "Text", "printable"]
