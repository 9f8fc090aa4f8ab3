#!/usr/bin/env python3
"""Measure how often ordinary moves look like accidents, on linkbench's financial tables. Needs openpyxl.

    source_health.py CASES/tables [--bin tieout] [--verbose]

Wherever a published table shows one line for two years running, the two cells change places. Every
such cell then makes a move that a real company's number made, forwards or backwards, so each cell
that a finding names is a false alarm. For the other side, three accidents are then made one at a
time in ten cells of each workbook.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from claims import Project
from harness import build

Address = tuple[str, str]
YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)|(?<=FY)\d\d(?!\d)")
ACCIDENTS = {"source_hundredfold": 1000, "source_zero": 0, "source_sign": -1}


def year_before(cell: Any) -> Any | None:
    """Return the cell of the same row whose column heading names the year before this one's."""
    sheet = cell.parent
    for row in range(cell.row - 1, 0, -1):
        if all(other.value is None for other in sheet[row]):
            return None  # the top of its table
        heading = str(sheet.cell(row, cell.column).value)
        if found := YEAR.search(heading):
            wanted = heading[: found.start()] + str(int(found[0]) - 1) + heading[found.end() :]
            columns = [other.column for other in sheet[row] if str(other.value) == wanted]
            return sheet.cell(cell.row, columns[0]) if len(columns) == 1 else None
    return None


def flagged(project: Project, edit: Callable[[Any], None]) -> list[tuple[str, dict[str, Any]]]:
    return [(f["kind"], n) for f in project.findings_after(edit) if f["kind"] in ACCIDENTS for n in f["numbers"]]


def measure(project: Project, published: set[Address], tally: Counter[str], verbose: bool) -> None:
    linked = {(f["source"]["sheet"], f["source"]["cell"]) for f in project.figures if f["status"] == "linked"}
    moved: set[Address] = set()

    def swap_years(book: Any) -> None:
        for sheet, address in sorted(published):
            cell = book[sheet][address]
            other = year_before(cell)
            pair = {(sheet, address), (sheet, other.coordinate)} if other else set()
            if other and pair <= published and not pair & moved and cell.value != other.value:
                cell.value, other.value = other.value, cell.value
                moved.update(pair)

    alarms = flagged(project, swap_years)
    tally.update(kind for kind, _ in alarms)
    tally["moves"] += len(moved & linked)
    for kind, number in alarms if verbose else []:
        print(f"{project.case.name} {kind}: {number['label']}: {number['was']} -> {number['now']}")

    victims = random.Random(project.case.name).sample(sorted(linked), min(10, len(linked)))
    for kind, factor in ACCIDENTS.items():

        def damage(book: Any, kind: str = kind, factor: int = factor) -> None:
            for cell in (book[sheet][address] for sheet, address in victims):
                if type(cell.value) in (int, float) and cell.value:
                    cell.value *= factor
                    tally["made " + kind] += 1

        tally["found " + kind] += sum(found == kind for found, _ in flagged(project, damage))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--bin", type=Path)
    parser.add_argument("--verbose", action="store_true", help="list each false alarm")
    args = parser.parse_args()
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as temporary:
        binary = args.bin.resolve() if args.bin else build(Path(temporary))
        for path in sorted(args.cases.glob("*/gold.json")):
            gold = json.loads(path.read_text())
            if gold["group"] == "financial":
                published = {(c["sheet"], c["cell"]) for figure in gold["figures"] for c in figure.get("cells", [])}
                measure(Project(binary, path.parent, Path(temporary)), published, tally, args.verbose)
    if not tally["moves"]:
        sys.exit(f"{args.cases} does not hold linkbench's table cases")
    for kind in ACCIDENTS:
        print(f"{kind}: {tally[kind]} of {tally['moves']} ordinary moves, {tally[kind] / tally['moves']:.2%};", end=" ")
        print(f"{tally['found ' + kind]} of {tally['made ' + kind]} accidents")
    return 0


if __name__ == "__main__":
    sys.exit(main())
