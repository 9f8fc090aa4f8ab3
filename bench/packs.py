"""Writes folders for the linking benchmark: statements of any number of invented firms, and a sales report."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterable, Sequence
from pathlib import Path
from xml.sax.saxutils import escape

import docx
import large_workbook
import openpyxl
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

LINES = [
    *("Product revenue", "Service revenue", "Cost of sales", "Salaries", "Marketing", "Rent", "Travel", "Software"),
    *("Depreciation", "Interest", "Income tax", "Receivables", "Inventory", "Payables", "Borrowings"),
]
QUARTERS = ["Q4 2025", "Q1 2026", "Q2 2026", "Q3 2026"]
FIRMS_IN_A_FILE = 35

Table = Sequence[Sequence[str]]


def write_statements(folder: Path, files: int) -> None:
    """Write that many workbooks, each with a report of about 2,200 figures.

    Every firm has the same lines and quarters, so headings alone tell nothing apart.
    """
    chance = random.Random(0)
    names = itertools.product(large_workbook.TRADES, large_workbook.PLACES, large_workbook.ENDINGS, ["Ltd", "Inc"])
    for n in range(files):
        book = openpyxl.Workbook(write_only=True)
        blocks: list[str | Table] = []
        for trade, place, ending, form in itertools.islice(names, FIRMS_IN_A_FILE):
            firm = f"{place}{ending} {trade} {form}"
            values = [[round(chance.lognormvariate(8, 1.5)) + 1 for _ in QUARTERS] for _ in LINES]
            sheet = book.create_sheet(firm)
            sheet.append([f"{firm}: results"])
            sheet.append(["$ thousands", *QUARTERS])
            for line, row in zip(LINES, values, strict=True):
                sheet.append([line, *row])
            blocks.append(f"{firm} had product revenue of ${values[0][3]:,} thousand in {QUARTERS[3]}.")
            blocks.append(f"Its salaries came to ${values[3][3]:,} thousand, from ${values[3][2]:,} thousand in Q2.")
            rows = [[line, *(f"{value:,}" for value in row)] for line, row in zip(LINES, values, strict=True)]
            blocks.append([["$ thousands", *QUARTERS], *rows])
        book.save(folder / f"statements {n}.xlsx")
        _write_report(folder / f"report {n}.docx", blocks)


def write_sales(folder: Path) -> None:
    """Write the 1,000,000-cell workbook, and a report that quotes 200 of its rows in sentences and tables."""
    large_workbook.write(folder / "sales.xlsx")
    book = openpyxl.load_workbook(folder / "sales.xlsx", read_only=True, data_only=True)
    rows = list(itertools.islice(book["Sales"].iter_rows(values_only=True), 1, 5000, 25))
    blocks: list[str | Table] = []
    for group in (rows[start : start + 10] for start in range(0, len(rows), 10)):
        for region, customer, product, january, *_ in group[:3]:
            blocks.append(f"In {region}, {product} revenue from {customer} was ${january:,.0f} in January 2026.")
        cells = [[*map(str, row[:3]), *(f"{value:,.0f}" for value in row[3:7])] for row in group]
        blocks.append([large_workbook.HEADINGS[:7], *cells])
    _write_report(folder / "report.docx", blocks)


def _write_report(file: Path, blocks: Iterable[str | Table]) -> None:
    """Write paragraphs and tables as XML, since python-docx takes minutes over large tables."""

    def paragraph(text: str) -> str:
        return f"<w:p><w:r><w:t>{escape(text)}</w:t></w:r></w:p>"

    def table(rows: Table) -> str:
        body = "".join("<w:tr>" + "".join(f"<w:tc>{paragraph(c)}</w:tc>" for c in row) + "</w:tr>" for row in rows)
        return f"<w:tbl><w:tblPr/><w:tblGrid>{'<w:gridCol/>' * len(rows[0])}</w:tblGrid>{body}</w:tbl>"

    xml = "".join(paragraph(block) if isinstance(block, str) else table(block) for block in blocks)
    document = docx.Document()
    document.element.body[:0] = list(parse_xml(f"<w:body {nsdecls('w')}>{xml}</w:body>"))
    document.save(str(file))
