"""Settings of `make docs`. The source folder is the repository, so that links out of docs/ lead somewhere."""

import re
from importlib import import_module

from sphinx.application import Sphinx

from sievelab.options import describe, flag_of, options_of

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
    """End the page of options with a row for each that is declared."""
    if page == "docs/options":
        rows: dict[str, list[str]] = {}
        for command in ("evaluate", "select", "fit", "predict"):
            for declaration in import_module(f"sievelab.cli.{command}").OPTIONS:
                for option in options_of(declaration):
                    rows.setdefault(f"`{flag_of(option)}` | {describe(option)}", []).append(command)
        source[0] += "".join(f"| {row} | {', '.join(commands)} |\n" for row, commands in sorted(rows.items()))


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
    app.connect("autodoc-skip-member", skip_machinery)
    app.connect("autodoc-process-docstring", keep_colons, priority=0)
