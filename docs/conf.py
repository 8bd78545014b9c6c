"""Settings of `make docs`. The source folder is the repository, so that links out of docs/ lead somewhere."""

import ast
import re
from importlib import import_module
from pathlib import Path

from sphinx.application import Sphinx

from sievelab.options import describe, flag_of, options_of

DOCS, REFERENCE = Path(__file__).parent, "docs/api"
MODULE = re.compile(r"\(\.\./src/sievelab/(\S+?\.py)\)")

project = "sievelab"
root_doc = "docs/index"
# A link to any other file makes a copy of it in the site.
include_patterns = ["README.md", "docs/*.md", "config/README.md", "tests/compat/README.md"]
exclude_patterns = [".*", "data", "results", "site"]  # Not worth walking through.

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
myst_heading_anchors = 4
default_role = "literal"
highlight_language = "text"
smartquotes = False  # They would turn the -- of a flag into a dash.

autodoc_default_options = {"members": True, "inherited-members": "BaseException", "member-order": "bysource"}
add_module_names = False
autodoc_typehints = "none"
napoleon_use_ivar = True
napoleon_use_param = False  # Parameters that share an entry keep it.
strip_signature_backslash = True  # Or `coef_` would lose its underscore.
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = project
html_copy_source = html_show_copyright = html_use_index = html_domain_indices = False


def add_menu(app: Sphinx, page: str, source: list[str]) -> None:
    """Make the menu from the headings and links of the contents, which so need no markup of Sphinx's."""
    if page == root_doc:
        for section in source[0].split("\n## ")[1:]:
            heading = section.partition("\n")[0]
            pages = "\n".join(f"{text} <{file}>" for text, file in re.findall(r"^- \[(.+?)\]\((.+?)\)", section, re.M))
            source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {heading}\n\n{pages}\n```\n"


def add_options(app: Sphinx, page: str, source: list[str]) -> None:
    """Give the reference a row for each option that is declared."""
    if page == REFERENCE:
        rows: dict[str, list[str]] = {}
        for command in ("evaluate", "select", "fit", "predict", "validate"):
            for declaration in import_module(f"sievelab.cli.{command}").OPTIONS:
                for option in options_of(declaration):
                    rows.setdefault(f"`{flag_of(option)}` | {describe(option)}", []).append(command)
        table = "".join(f"| {row} | {', '.join(commands)} |\n" for row, commands in sorted(rows.items()))
        source[0] = source[0].replace("<!-- options -->", f"| flag | meaning | commands |\n|---|---|---|\n{table}")


def add_rules(app: Sphinx, page: str, source: list[str]) -> None:
    """Give the reference the docstring of each module that a page links to."""
    if page == REFERENCE:
        rules = (f"### {module}\n\n{ast.get_docstring(ast.parse(_read(module)))}\n\n" for module in _linked_modules())
        source[0] = source[0].replace("<!-- rules -->", "".join(rules).replace("__init__.py\n", "\n"))


def link_rules(app: Sphinx, page: str, source: list[str]) -> None:
    """In the site, such a link leads to that docstring and not to a copy of the file."""
    source[0] = MODULE.sub(lambda link: f"(api.md#{re.sub(r'__init__.py|[/.]', '', link[1])})", source[0])


def _linked_modules() -> list[str]:
    return sorted({module for page in DOCS.glob("*.md") for module in MODULE.findall(page.read_text("utf-8"))})


def _read(module: str) -> str:
    return (DOCS.parent / "src/sievelab" / module).read_text("utf-8")


def skip_machinery(app: Sphinx, kind: str, name: str, member: object, skip: bool, options: object) -> bool | None:
    """Leave out the methods that scikit-learn gives every estimator."""
    return True if (getattr(member, "__module__", None) or "").startswith("sklearn") else None


def keep_colons(app: Sphinx, kind: str, name: str, member: object, options: object, lines: list[str]) -> None:
    """Start an attribute's text with an empty comment, since napoleon takes a first line's "A: b" for a type A."""
    if kind in ("attribute", "property"):
        lines[:0] = ["..", ""]


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_menu)
    app.connect("source-read", add_options)
    app.connect("source-read", add_rules)
    app.connect("source-read", link_rules)
    app.connect("autodoc-skip-member", skip_machinery)
    app.connect("autodoc-process-docstring", keep_colons, priority=0)
