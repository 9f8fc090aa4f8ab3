"""Writes a workbook of 1,000,000 cells, spelled as Excel spells it: a sales ledger of 50,000 rows by 20 columns."""

from __future__ import annotations

import itertools
import random
import zipfile
from collections.abc import Iterator
from pathlib import Path

ROWS = 50_000
REGIONS = ["EMEA", "Americas", "Asia Pacific", "Nordics", "Middle East"]
PRODUCTS = ["Platform", "Analytics", "Support", "Training", "Hardware", "Consulting", "Storage", "Security"]
PLACES = ["Alder", "Birch", "Cedar", "Dale", "Elm", "Fern", "Glen", "Hazel", "Ivy", "Juniper", "Kings", "Larch", "Moor"]
ENDINGS = ["bridge", "brook", "field", "ford", "gate", "haven", "mere", "stead", "wick", "wood"]
TRADES = ["Bank", "Energy", "Foods", "Freight", "Health", "Insurance", "Media", "Mining", "Retail", "Telecom"]
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
HEADINGS = [
    *("Region", "Customer", "Product"),
    *(f"Revenue {month} 2026" for month in MONTHS),
    *("Revenue FY 2026", "Budget FY 2026", "Units sold", "Gross margin %", "Renewal date"),
]
CELLS = ROWS * len(HEADINGS)

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONSHIPS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\r\n'
_NUMBER_FORMATS = [0, 4, 3, 10, 14]
_MONEY, _COUNT, _PERCENT, _DATE = range(1, 5)  # indexes into the above


def write(file: Path) -> None:
    """Write the workbook, the same every time, without holding it in memory."""
    strings: dict[str, int] = {}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as package:
        for name, xml in _fixed_parts().items():
            package.writestr(name, _DECLARATION + xml)
        with package.open("xl/worksheets/sheet1.xml", "w") as part:
            part.write(f'{_DECLARATION}<worksheet {_MAIN}><dimension ref="A1:T{ROWS}"/><sheetData>'.encode())
            for row in _rows(strings):
                part.write(row.encode())
            part.write(b"</sheetData></worksheet>")
        items = "".join(f"<si><t>{text}</t></si>" for text in strings)
        package.writestr("xl/sharedStrings.xml", f"{_DECLARATION}<sst {_MAIN}>{items}</sst>")


def _rows(strings: dict[str, int]) -> Iterator[str]:
    def text(value: str) -> str:
        return f't="s"><v>{strings.setdefault(value, len(strings))}</v>'

    def number(style: int, value: float, formula: str = "") -> str:
        return f's="{style}">{formula}<v>{value}</v>'

    def row(index: int, cells: list[str]) -> str:
        body = "".join(f'<c r="{chr(ord("A") + col)}{index}" {cell}</c>' for col, cell in enumerate(cells))
        return f'<row r="{index}" spans="1:{len(cells)}">{body}</row>'

    yield row(1, [text(heading) for heading in HEADINGS])
    chance = random.Random(0)
    customers = [f"{place}{ending} {trade}" for place, ending, trade in itertools.product(PLACES, ENDINGS, TRADES)]
    labels = itertools.product(REGIONS, customers, PRODUCTS)
    for index, label in zip(range(2, ROWS + 1), labels, strict=False):
        size = chance.lognormvariate(9, 1)
        months = [round(size * chance.uniform(0.7, 1.3), 2) for _ in MONTHS]
        cells = [text(part) for part in label] + [number(_MONEY, month) for month in months]
        cells += [
            number(_MONEY, sum(months), f"<f>SUM(D{index}:O{index})</f>"),
            number(_COUNT, int(round(size * 12, -2))),
            number(_COUNT, chance.randint(1, 5000)),
            number(_PERCENT, chance.uniform(0.1, 0.8)),
            number(_DATE, chance.randint(46388, 46752)),
        ]
        yield row(index, cells)


def _fixed_parts() -> dict[str, str]:
    def relationships(targets: dict[str, str]) -> str:
        items = "".join(
            f'<Relationship Id="{kind}" Type="{_RELATIONSHIPS}/{kind}" Target="{target}"/>'
            for kind, target in targets.items()
        )
        return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{items}</Relationships>'

    parts = {"worksheet": "worksheets/sheet1.xml", "styles": "styles.xml", "sharedStrings": "sharedStrings.xml"}
    overrides = "".join(
        f'<Override PartName="/xl/{part}" '
        f'ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"/>'
        for kind, part in {"sheet.main": "workbook.xml", **parts}.items()
    )
    formats = "".join(f'<xf numFmtId="{n}" fontId="0" fillId="0" borderId="0" xfId="0"/>' for n in _NUMBER_FORMATS)
    return {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f"{overrides}</Types>",
        "_rels/.rels": relationships({"officeDocument": "xl/workbook.xml"}),
        "xl/_rels/workbook.xml.rels": relationships(parts),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATIONSHIPS}">'
        '<sheets><sheet name="Sales" sheetId="1" r:id="worksheet"/></sheets></workbook>',
        "xl/styles.xml": f"<styleSheet {_MAIN}><fonts><font/></fonts><fills><fill><patternFill/></fill></fills>"
        f"<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs><cellXfs>{formats}</cellXfs>"
        '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
    }
