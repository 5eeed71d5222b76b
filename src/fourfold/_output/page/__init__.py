"""The report as one HTML file that needs nothing else."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from fourfold._analysis.results import Findings
from fourfold._output.content import Content
from fourfold._output.page.charts import canvas
from fourfold._output.page.sections import sections
from fourfold._text import Locale
from fourfold._text.tables import text_of

_HERE = Path(__file__).parent
_TEMPLATES = Environment(
    loader=FileSystemLoader(_HERE),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["text"] = text_of
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}


def render(findings: Findings, locale: Locale) -> bytes:
    """Return an ``.html`` file."""
    content = Content(findings, locale, typeset=True)
    with canvas(locale) as drawing:
        found = sections(content, drawing)
    subject = findings.options.label or findings.options.events
    page = _TEMPLATES.get_template("report.html").render(
        say=locale.say,
        title=locale.say("page.title_of", name=subject) if subject else locale.say("page.title"),
        accounting=content.accounting(),
        positive=content.class_names()[0],
        sections=found,
        style=_asset("style.css"),
        script=_asset("explorer.js"),
    )
    return page.encode()


def _asset(name: str) -> Markup:
    return Markup((_HERE / name).read_text(encoding="utf-8"))
