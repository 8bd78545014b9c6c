"""Self-contained HTML pages, put together from section fragments.

A section is a template that imports `macros.html`; `render` fills it in, and `page` wraps any number of them in the
shared shell. Every value is escaped, so names from a user's data are safe to pass.
"""

import base64
import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from sievelab.errors import SievelabError
from sievelab.locations import PACKAGE

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
HEADING = re.compile(r'<(h[23])[^>]* id="([^"]+)"[^>]*>(.*?)</\1>', re.DOTALL)


def render(template: str, /, **context: object) -> str:
    """Fill in a template of `reporting/templates`, or of a study, as in `paper/section.html`."""
    return _ENVIRONMENT.get_template(template).render(**context)


def page(title: str, sections: Sequence[str]) -> str:
    """A whole page. Sections are trusted HTML from `render`; their h2 and h3 with an id make the contents list."""
    headings = [
        (tag, Markup(anchor), Markup(html).striptags()) for tag, anchor, html in HEADING.findall("".join(sections))
    ]
    anchors = [anchor for _, anchor, _ in headings]
    if repeated := [anchor.unescape() for anchor in anchors if anchors.count(anchor) > 1]:
        raise SievelabError(f"Two headings of the report have the id {repeated[0]!r}. Is a section given twice?")
    script = (PACKAGE / "reporting/templates/page.js").read_text(encoding="utf-8")  # No other may run.
    allowed = {
        "script": Markup(script),
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }
    return render("page.html", **allowed, title=title, headings=headings, sections=map(Markup, sections))


def number(value: float | None, spec: str = ".3f") -> str:
    """Format a number with a true minus sign, and a missing one as a dash.

    >>> number(-0.0126), number(-0.0001), number(float("nan")), number(5000, ",.0f")
    ('−0.013', '0.000', '–', '5,000')
    """
    if pd.isna(value):
        return "–"
    text = format(value, spec)
    return text.replace("-", "−") if text.strip("+-0.%") else text.lstrip("+-")


def mark_flags(text: str) -> Markup:
    """Escaped, with each flag as code, which a line does not break.

    >>> print(mark_flags("<b> needs --batch"))
    &lt;b&gt; needs <code class="unbroken">--batch</code>
    """
    return Markup(re.sub(r"(?<!\S)--[a-z][a-z-]*", r'<code class="unbroken">\g<0></code>', str(escape(text))))


def png_uri(path: Path) -> str:
    image = path.read_bytes()
    if not image.startswith(PNG_SIGNATURE):
        raise SievelabError(f"{path}: not a PNG image. Delete it and run again.")
    return f"data:image/png;base64,{base64.b64encode(image).decode()}"


_ENVIRONMENT = Environment(
    loader=FileSystemLoader([PACKAGE / "reporting/templates", PACKAGE / "studies", PACKAGE]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters.update(number=number, png_uri=png_uri, flags=mark_flags)
