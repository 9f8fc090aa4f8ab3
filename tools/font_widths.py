"""Writes internal/layout/widths.txt from the fonts found under some folders.

    pip install fonttools
    python tools/font_widths.py /usr/share/fonts OTHER... > internal/layout/widths.txt

The fonts are in the Debian packages fonts-crosextra-carlito, fonts-crosextra-caladea, fonts-liberation,
fonts-liberation-sans-narrow, fonts-texgyre, fonts-dejavu-core, fonts-dejavu-extra, fonts-open-sans,
fonts-roboto-unhinted, fonts-lato and fonts-inter, and in the npm package @fontsource/gelasio.
"""

import sys
import unicodedata
from pathlib import Path

from fontTools.ttLib import TTFont

# Each family's files, in the order regular, bold, italic, bold italic.
USUAL = ("Regular.ttf", "Bold.ttf", "Italic.ttf", "BoldItalic.ttf")
GYRE = ("regular.otf", "bold.otf", "italic.otf", "bolditalic.otf")
FAMILIES = {
    "Carlito-": USUAL,
    "Caladea-": USUAL,
    "LiberationSans-": USUAL,
    "LiberationSansNarrow-": USUAL,
    "LiberationSerif-": USUAL,
    "LiberationMono-": USUAL,
    "gelasio-latin-": ("400-normal.woff", "700-normal.woff", "400-italic.woff", "700-italic.woff"),
    "texgyreadventor-": GYRE,
    "texgyrebonum-": GYRE,
    "texgyrepagella-": GYRE,
    "texgyreschola-": GYRE,
    "DejaVuSans": (".ttf", "-Bold.ttf", "-Oblique.ttf", "-BoldOblique.ttf"),
    "OpenSans-": USUAL,
    "Roboto-": USUAL,
    "Lato-": USUAL,
    "Inter-": ("Regular.otf", "Bold.otf", "Italic.otf", "BoldItalic.otf"),
}
BLOCKS = ((0x20, 0x7E), (0xA1, 0x17F), (0x391, 0x3C9), (0x402, 0x45F), (0x2013, 0x2026))


def characters() -> str:
    """An accented letter is as wide as its base, so only those with no base are listed."""
    every = [chr(c) for first, last in BLOCKS for c in range(first, last + 1)] + list("‰€™−≈≤≥←↑→↓▲▼")
    return "".join(c for c in every if c.isprintable() and unicodedata.normalize("NFD", c) == c)


def widths(path: Path, listed: str) -> str:
    font = TTFont(path)
    glyphs, advances, em = font.getBestCmap(), font["hmtx"], font["head"].unitsPerEm
    return " ".join(str(round(advances[glyphs[ord(c)]][0] * 1000 / em)) if ord(c) in glyphs else "0" for c in listed)


def main() -> None:
    files = {path.name: path for folder in sys.argv[1:] for path in Path(folder).rglob("*")}
    listed = characters()
    print(listed)
    for family, styles in FAMILIES.items():
        for style in styles:
            print(family.rstrip("-").lower(), widths(files[family + style], listed))


if __name__ == "__main__":
    main()
