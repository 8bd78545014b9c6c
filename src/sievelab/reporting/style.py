"""The look that all figures share: type, the name, colour and marker of each method, and the files written.

Build figures inside `with styled():`. There text is literal, as the names of methods and data sets are arbitrary: a
label that wants mathematics passes `parse_math=True`, and a logarithmic axis needs a plain-text tick formatter.
"""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib.style
from fontTools import subset
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from sievelab.storage.atomic import atomic

WIDTH_MM = 180.0
MM_PER_INCH = 25.4

SETTINGS: dict[str, Any] = {
    # DejaVu Sans comes with matplotlib, so the figures are the same on every machine.
    "font.family": "DejaVu Sans",
    "font.size": 7,
    "text.parse_math": False,
    "pdf.fonttype": 42,
    "savefig.dpi": 300,
    "axes.titlesize": 7.5,
    "axes.titlepad": 4,
    "axes.labelpad": 2.5,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "lines.linewidth": 1.1,
    "lines.markersize": 3.2,
    "lines.markeredgewidth": 0.6,
    "legend.frameon": False,
    **{
        f"{axis}tick.{name}": value
        for axis in "xy"
        for name, value in {"labelsize": 6.5, "major.size": 2.2, "major.width": 0.6, "major.pad": 1.8}.items()
    },
}


@dataclass(frozen=True)
class MethodStyle:
    colour: str
    marker: str


# The paper's methods take Okabe and Ito's palette, and all others Tol's muted one. Both are colour-blind safe.
PAPER_STYLES = {
    "none": MethodStyle("#000000", "o"),
    "pc": MethodStyle("#E69F00", "s"),
    "wr": MethodStyle("#56B4E9", "^"),
    "rfe": MethodStyle("#009E73", "v"),
    "lpsvm": MethodStyle("#0072B2", "D"),
    "arom": MethodStyle("#D55E00", "P"),
}
OTHER_COLOURS = ("#332288", "#AA4499", "#999933", "#882255", "#44AA99", "#CC6677", "#117733")
OTHER_MARKERS = ("X", "*", "<", ">", "p", "d", "h", "x")
# The two counts are coprime, so this runs through every pair, and neighbours differ in both colour and marker.
OTHER_STYLES = tuple(
    MethodStyle(OTHER_COLOURS[index % len(OTHER_COLOURS)], OTHER_MARKERS[index % len(OTHER_MARKERS)])
    for index in range(len(OTHER_COLOURS) * len(OTHER_MARKERS))
)
# Methods that are compared with one another are neighbours here, so that their colours differ.
RESERVED = ("bh", "fdr", "rit", "stability", "fisher", "fscore", "snr", "ttest", "odds", "bns", "mi", "ber")
FIXED_STYLES = PAPER_STYLES | dict(zip(RESERVED, OTHER_STYLES, strict=False))
SPARE_STYLES = OTHER_STYLES[len(RESERVED) :]
LABELS = {"none": "No selection", "pc": "PC", "wr": "WR", "rfe": "RFE", "lpsvm": "LPSVM", "arom": "AROM"}


def method_label(name: str) -> str:
    """The name to print: the paper's abbreviation, or else the name exactly as configured."""
    return LABELS.get(name, name)


def method_order(names: Iterable[str]) -> list[str]:
    """The distinct names: the paper's methods in its order, then the others alphabetically."""
    present = set(names)
    return [name for name in PAPER_STYLES if name in present] + sorted(present - PAPER_STYLES.keys())


def method_styles(names: Iterable[str]) -> dict[str, MethodStyle]:
    """A colour and marker for each method, in `method_order`.

    A style follows from the name alone, unless two plug-ins would share a colour or a marker: then the later takes the
    next style that shares least. So pass all the methods of a study, not only those of one panel.
    """
    spare: dict[str, MethodStyle] = {}

    def shared(style: MethodStyle) -> tuple[bool, int]:
        taken = spare.values()
        return style in taken, sum((style.colour == other.colour) + (style.marker == other.marker) for other in taken)

    ordered = method_order(names)
    for name in ordered:
        if name not in FIXED_STYLES:
            start = zlib.crc32(name.encode()) % len(SPARE_STYLES)
            spare[name] = min(SPARE_STYLES[start:] + SPARE_STYLES[:start], key=shared)
    return {name: FIXED_STYLES.get(name) or spare[name] for name in ordered}


@contextmanager
def styled() -> Iterator[None]:
    """Apply the style for a block, or as a decorator for a function, whatever the user's matplotlibrc says."""
    with matplotlib.style.context(["default", SETTINGS]):
        yield


def new_figure(height_mm: float, width_mm: float = WIDTH_MM) -> Figure:
    """A figure, two journal columns wide by default, that needs no display and that pyplot does not know of."""
    figure = Figure(figsize=(width_mm / MM_PER_INCH, height_mm / MM_PER_INCH))
    FigureCanvasAgg(figure)
    return figure


@contextmanager
def _embedding_outlines_only() -> Iterator[None]:
    """Keep a font's rules of typesetting out of a PDF, whose glyphs are placed already.

    Matplotlib has no setting for it, and cutting those tables down to the glyphs in use takes longer than drawing.
    """
    load_font = subset.load_font

    def load_outlines(*arguments: Any, **keywords: Any) -> Any:
        font = load_font(*arguments, **keywords)
        for table in {"GDEF", "GPOS", "GSUB", "MATH", "kern"}.intersection(font.keys()):
            del font[table]
        return font

    subset.load_font = load_outlines
    try:
        yield
    finally:
        subset.load_font = load_font


@styled()
def save(figure: Figure, stem: Path) -> None:
    """Write `stem`.pdf and `stem`.png, each whole or not at all. The same figure gives the same bytes."""
    with atomic(stem.with_name(f"{stem.name}.pdf")) as partial, _embedding_outlines_only():
        figure.savefig(partial, metadata={"Creator": "sievelab", "Producer": None, "CreationDate": None})
    with atomic(stem.with_name(f"{stem.name}.png")) as partial:
        figure.savefig(partial, metadata={"Software": "sievelab"})
