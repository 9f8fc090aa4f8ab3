"""Measure `tieout roll` on linkbench's financial tables.

    python3 bench/roll_tables.py LINKBENCH/cases/tables [--bin TIEOUT] [--misses]

Each table of a document is tried alone, with its captions, against its case's whole workbook. The
published tables show the workbook's latest years, so a table counts if each of its figures has a cell
for the year before. The script writes last year's edition from those cells, and rolling that must give
the values of the table as it was published.

Cells are found from gold.json and the years in the sheet's headings, with openpyxl. Nothing that tieout
says is used to choose a table or an expected value. The denominator is the figures that `link` tied to
a cell; those of a table that `roll` refuses count as not rolled. Needs openpyxl and lxml.
"""

from __future__ import annotations

import argparse
import json
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from typing import Any

import openpyxl
from harness import Target, build, judge
from lxml import etree  # type: ignore[import-untyped]

YEAR = re.compile(r"(?<![\d,.$])(?:19|20)\d\d(?![\d%]|[,.]\d)|(?<=FY)\d\d(?!\d)|(?<=FY )\d\d(?!\d)|(?<=F)\d\d(?!\d)")
NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?|\.\d+")
DASHES = {"-", "–", "—", "--"}
Address = tuple[int, int]


def year_in(text: object) -> int | None:
    years = {int(y) + (2000 if len(y) == 2 else 0) for y in YEAR.findall(str(text))}
    return years.pop() if len(years) == 1 else None


def with_years_moved(text: str, years: int) -> str:
    return YEAR.sub(lambda m: str(int(m[0]) + years).zfill(len(m[0])), text)


class Sheet:
    """A sheet's values, with each merged heading repeated over its area."""

    def __init__(self, sheet: Any) -> None:
        self.cells = {(c.row, c.column): c.value for row in sheet.iter_rows() for c in row if c.value is not None}
        self.formats = {at: sheet.cell(*at).number_format for at in self.cells}
        for area in sheet.merged_cells.ranges:
            for at in area.cells:
                if (area.min_row, area.min_col) in self.cells:
                    self.cells[at] = self.cells[area.min_row, area.min_col]

    def number(self, at: Address) -> float | None:
        value = self.cells.get(at)
        if isinstance(value, str):
            return 0.0 if value.strip() in DASHES else None
        return float(value) if isinstance(value, (int, float)) else None

    def is_heading(self, at: Address) -> bool:
        value = self.cells.get(at)
        if isinstance(value, int):
            return 1990 < value < 2030 and self.formats.get(at) in ("General", "0")
        return value is not None and year_in(value) is not None

    def in_year(self, at: Address, years: int) -> Address | None:
        """Return the cell in line with `at` whose heading is the same but for being some years later."""
        row, column = at
        above = next(((r, column) for r in range(row - 1, 0, -1) if self.is_heading((r, column))), None)
        beside = next(((row, c) for c in range(column - 1, 0, -1) if self.is_heading((row, c))), None)
        # Where both have a year, the longer is a name: "Notes due 2024".
        heading = min(filter(None, (above, beside)), key=lambda h: len(str(self.cells[h])), default=None)
        if heading is None:
            return None
        down, right = (0, 1) if heading == above else (1, 0)

        def words(step: int, move: int) -> list[str]:
            r, c = heading[0] + down * step, heading[1] + right * step
            texts = [self.cells.get((r + right * level, c + down * level)) for level in (-1, 0, 1)]
            return [with_years_moved(str(t), move) for i, t in enumerate(texts) if i == 1 or is_words(t)]

        near = [
            (row + down * step, column + right * step) for step in range(-8, 9) if words(step, 0) == words(0, years)
        ]
        return near[0] if len(near) == 1 and self.number(near[0]) is not None else None


def is_words(value: object) -> bool:
    return isinstance(value, str) and any(c.isalpha() for c in value)


def amount(text: str) -> tuple[float, int] | None:
    """Return a figure's signed number and its decimals. A dash is zero."""
    digits = NUMBER.search(text)
    if not digits:
        return (0.0, 0) if any(dash in text for dash in DASHES) else None
    sign = -1 if re.search(r"[(\-−–]", text[: digits.start()]) else 1
    return sign * float(digits[0].replace(",", "")), len(digits[0].partition(".")[2])


@dataclass
class Figure:
    paragraph: Any
    published: str
    sheet: str
    at: Address
    # factor turns a cell into the number that is printed, and model is a printed number of its kind.
    factor: float = 1
    model: str = ""

    def written(self, value: float) -> str:
        """Return a value in the style of the published figure."""
        digits = NUMBER.search(self.model)
        assert digits
        decimals = len(digits[0].partition(".")[2])
        exact = Decimal(repr(value)) * Decimal(repr(self.factor))
        rounded = exact.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP)
        if value == 0 and not NUMBER.search(self.published):
            return self.published
        lead, tail = re.sub(r"[(\-−–+]", "", self.model[: digits.start()]), self.model[digits.end() :].replace(")", "")
        text = f"{abs(rounded):,}"
        return f"{lead}({text}){tail}" if rounded < 0 else f"{lead}{text}{tail}"


def text_of(paragraph: Any) -> str:
    return "".join(t.text or "" for t in paragraph.iter("{*}t"))


def set_text(paragraph: Any, text: str) -> None:
    for i, run in enumerate(paragraph.iter("{*}t")):
        run.text = "" if i else text


@dataclass
class Table:
    """One table of a document, cut out with the words that lead to it."""

    name: str
    document: Path
    workbook: Path
    part: str
    parts: dict[str, Any]
    figures: list[Figure]

    def paragraphs(self) -> list[Any]:
        return list(self.parts[self.part].iter("{*}p"))

    def save(self, path: Path) -> None:
        with zipfile.ZipFile(self.document) as old, zipfile.ZipFile(path, "w") as new:
            for name in old.namelist():
                new.writestr(name, etree.tostring(self.parts[name]) if name in self.parts else old.read(name))


def cut_out(document: Path, part: str, index: int) -> tuple[dict[str, Any], list[Any]]:
    """Return the parts that leave only a part's index-th table, and the part's paragraphs as they were."""
    with zipfile.ZipFile(document) as package:
        root = etree.fromstring(package.read(part))
        paragraphs, table = list(root.iter("{*}p")), list(root.iter("{*}tbl"))[index]
        if document.suffix == ".pptx":
            links = etree.fromstring(package.read("ppt/_rels/presentation.xml.rels"))
            own = next(link.get("Id") for link in links if part.endswith(link.get("Target")))
            deck = etree.fromstring(package.read("ppt/presentation.xml"))
            for slide in list(deck.iter("{*}sldId")):
                if own not in slide.attrib.values():
                    slide.getparent().remove(slide)
            return {part: root, "ppt/presentation.xml": deck}, paragraphs
    body = list(table.getparent())
    end = body.index(table)
    start = max((i + 1 for i in range(end) if body[i].tag == table.tag), default=0)
    for element in body[:start] + body[end + 1 : -1]:
        element.getparent().remove(element)
    return {part: root}, paragraphs


def tables_of(case: Path, gold: list[dict[str, Any]]) -> Iterator[Table]:
    for file, part in sorted({(f["file"], f["part"]) for f in gold}):
        with zipfile.ZipFile(case / file) as package:
            count = len(list(etree.fromstring(package.read(part)).iter("{*}tbl")))
        for index in range(count):
            parts, paragraphs = cut_out(case / file, part, index)
            own = set(list(parts[part].iter("{*}tbl"))[index if file.endswith(".pptx") else 0].iter("{*}p"))
            inside = [f for f in gold if (f["file"], f["part"]) == (file, part) and paragraphs[f["paragraph"]] in own]
            figures = [
                Figure(
                    paragraphs[f["paragraph"]],
                    f["text"],
                    c["sheet"],
                    openpyxl.utils.cell.coordinate_to_tuple(c["cell"]),
                )
                for f in inside
                for c in f["cells"][:1]
            ]
            if figures:
                name = f"{case.name} {Path(part).stem} table {index + 1}"
                yield Table(name, case / file, case / inside[0]["cells"][0]["file"], part, parts, figures)


def find_factors(figures: list[Figure], sheet: Sheet) -> bool:
    """Work out each figure's scale and style, a dash's from the nearest number in line with it."""
    numbers = []
    for f in figures:
        printed, value = amount(f.published), sheet.number(f.at)
        if printed and printed[0] and value:
            ratio = printed[0] / value
            f.factor, f.model = math.copysign(10.0 ** round(math.log10(abs(ratio))), ratio), f.published
            numbers.append(f)
    for f in figures:
        if not f.model and numbers:
            like = min(
                numbers, key=lambda n: (sheet.formats.get(n.at) != sheet.formats.get(f.at), math.dist(n.at, f.at))
            )
            f.factor, f.model = like.factor, f.published if NUMBER.search(f.published) else like.model
    return bool(numbers)


def names_of_rows(table: Table, sheet: Sheet) -> set[Any]:
    """Return the paragraphs of rows that span several years. A year there is part of a name, and never moves."""
    names: set[Any] = set()
    for row in table.parts[table.part].iter("{*}tr"):
        paragraphs = set(row.iter("{*}p"))
        cells = [f.at for f in table.figures if f.paragraph in paragraphs]
        if (
            not cells
            and len([p for p in paragraphs if len(text_of(p).split()) > 8]) == 1
            or any(sheet.in_year(at, 1) in cells for at in cells)
        ):
            names |= paragraphs
    return names


def wind_back(table: Table, earlier: list[Address], sheet: Sheet) -> None:
    """Make the table last year's."""
    fixed = names_of_rows(table, sheet) | {f.paragraph for f in table.figures}
    for paragraph in table.paragraphs():
        if paragraph not in fixed:
            set_text(paragraph, with_years_moved(text_of(paragraph), -1))
    for f, at in zip(table.figures, earlier, strict=True):
        set_text(f.paragraph, text_of(f.paragraph).replace(f.published, f.written(sheet.number(at) or 0)))


def roll(binary: Path, table: Table, sheet: Sheet, misses: list[str]) -> Counter[str]:
    """Link, roll and approve one table, and count what became of its figures."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "pack")
        folder.mkdir()
        table.save(folder / table.document.name)
        shutil.copy(table.workbook, folder)

        def tieout(*arguments: str) -> Any:
            environment = {**os.environ, "TIEOUT_HOME": str(Path(scratch, "home"))}
            done = subprocess.run(
                [binary, *arguments, "--json"], cwd=folder, env=environment, capture_output=True, check=False
            )
            return json.loads(done.stdout)

        places = {p: i for i, p in enumerate(table.paragraphs())}
        linked = {
            f["paragraph"] for f in tieout("link")["figures"] if f["status"] == "linked" and f["part"] == table.part
        }
        counted = [f for f in table.figures if places[f.paragraph] in linked]
        counts = Counter(tables=1, figures=len(table.figures), linked=len(counted))
        staged = tieout("roll")
        if "error" in staged:
            misses.append(
                f"{table.name}: refused, {len(counted)} linked: {' '.join(staged['error']['message'].split())[:260]}"
            )
            return counts + Counter(refused=len(counted))
        tieout("approve", staged["release"]["id"], "--yes", "--acknowledge")
        paragraphs = tieout("text", staged["release"]["files"][0])["paragraphs"]
        texts = {p["paragraph"]: p["text"] for p in paragraphs if p["part"] == table.part}

    for f in counted:
        text, value = texts[places[f.paragraph]], (sheet.number(f.at) or 0) * f.factor
        printed = amount(text)
        if printed and abs(printed[0] - value) <= 0.5000001 * 10 ** -printed[1] and (NUMBER.search(text) or value == 0):
            counts["right"] += 1
        else:
            outcome = "left" if text == text_of(f.paragraph) else "wrong"
            counts[outcome] += 1
            misses.append(f"{table.name}: {outcome}: {text_of(f.paragraph)} became {text}, not {value:g}")
    names = names_of_rows(table, sheet)
    for p in table.paragraphs():
        before, after = text_of(p), texts.get(places[p], "")
        if (
            any(True for _ in p.iterancestors("{*}tbl"))
            and all(f.paragraph is not p for f in table.figures)
            and YEAR.search(before)
        ):
            counts["headings"] += 1
            if " ".join(after.split()) == " ".join(with_years_moved(before, int(p not in names)).split()):
                counts["as meant"] += 1
            else:
                misses.append(f"{table.name}: heading {before!r} became {after!r}")
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--bin", type=Path, help="the tieout to measure; built if not given")
    parser.add_argument("--misses", action="store_true", help="list what did not roll")
    arguments = parser.parse_args()
    every = Counter[str]()
    misses: list[str] = []
    seen = 0
    with tempfile.TemporaryDirectory() as scratch:
        binary = arguments.bin.resolve() if arguments.bin else build(Path(scratch))
        for path in sorted(arguments.cases.glob("*/gold.json")):
            gold = json.loads(path.read_text(encoding="utf-8"))
            books: dict[Path, Any] = {}
            for table in tables_of(path.parent, gold["figures"]) if gold["group"] == "financial" else []:
                seen += 1
                if table.workbook not in books:
                    books[table.workbook] = openpyxl.load_workbook(table.workbook, data_only=True)
                sheet = Sheet(books[table.workbook][table.figures[0].sheet])
                earlier = [at for f in table.figures if (at := sheet.in_year(f.at, -1))]
                if len(earlier) == len(table.figures) and find_factors(table.figures, sheet):
                    wind_back(table, earlier, sheet)
                    every += roll(binary, table, sheet, misses)
    if arguments.misses:
        print("\n".join(misses))
    print(f"{every['tables']} of {seen} financial tables have a further year")
    print(f"{every['linked']} of their {every['figures']} figures were linked")
    print(", ".join(f"{every[outcome]} {outcome}" for outcome in ("right", "refused", "left", "wrong")))
    print(f"{every['as meant']} of {every['headings']} headings with a year are a year on, or stay as names")
    share = every["right"] / max(every["linked"], 1)
    return judge(
        [
            Target("at least 95% of linked figures reach the next period's value", f"{share:.1%}", share >= 0.95),
            Target("none gets a wrong one", f"{every['wrong']} wrong", every["wrong"] == 0),
        ]
    )


if __name__ == "__main__":
    sys.exit(main())
