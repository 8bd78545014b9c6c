import re
import zlib
from io import BytesIO

from fontTools.ttLib import TTFont

from sievelab.reporting.style import new_figure, save, styled


def drawing(pdf):
    """The page's instructions, and the outline of every glyph that is embedded under its number."""
    page, *others = [zlib.decompress(part) for part in re.findall(rb"(?s)stream\n(.*?)\nendstream", pdf.read_bytes())]
    fonts = [TTFont(BytesIO(part)) for part in others if part.startswith(b"\0\1\0\0") and b"glyf" in part]
    return page, [
        {name: list(f["glyf"][name].getCoordinates(f["glyf"])[0]) for name in f.getGlyphOrder()} for f in fonts
    ]


def test_a_pdf_draws_what_matplotlibs_own_would(tmp_path):
    with styled():
        figure = new_figure(30, 30)
        figure.text(0.1, 0.5, "AV β-défensin, first −1")
        figure.savefig(tmp_path / "plain.pdf")
    save(figure, tmp_path / "ours")
    (page, fonts), (expected, whole) = drawing(tmp_path / "ours.pdf"), drawing(tmp_path / "plain.pdf")
    assert page == expected
    assert len(fonts[0]["A"]) > 3
    assert all(font.items() <= other.items() for font, other in zip(fonts, whole, strict=True))
