#!/usr/bin/env python3
"""Change a point of every chart in a folder of Word and PowerPoint files, and judge the result independently.

    python3 bench/charts.py FOLDER [--keep DIR]

Each chart's first point and first category are changed through `tieout edit` and approved. ElementTree must then
read the new values from the chart's cache, python-pptx too where it can open the deck, and openpyxl from the embedded
workbook, whose other cells must be as they were. The validator that TIEOUT_OOXML_VALIDATOR names must find no new
error in the file or in an embedded workbook.

Each chart that has an embedded workbook is also linked with that workbook as its only source, and the cell that
each point is tied to is compared with the one that the chart itself names.

`--keep` leaves each file there as it was and as it became. The exit status is 1 if anything was wrong.
"""

from __future__ import annotations

import argparse
import io
import posixpath
import shutil
import sys
import tempfile
import warnings
import zipfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import openpyxl
import pptx
from harness import Project, Refused, Target, build, judge, validator_errors
from openpyxl.utils.cell import range_to_tuple

DOCUMENTS = {".docx", ".docm", ".dotx", ".dotm", ".pptx", ".pptm", ".potx", ".potm", ".ppsx", ".ppsm"}
NEW_NUMBER, NEW_LABEL = 7.654321, "R&D <new>"
Address = tuple[str, int, int]


@dataclass(frozen=True)
class Chart:
    """A chart as its XML and its embedded workbook have it."""

    # Each stored value, by its place in the XML, with the cell that it is from if that is plain.
    points: list[tuple[str, Address | None]]
    workbook: bytes | None

    def cells(self) -> dict[Address, Any]:
        if self.workbook is None:
            return {}
        # openpyxl finds no sheets in the namespace of Office 2007's beta, which some templates still have.
        renamed = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(self.workbook)) as stored, zipfile.ZipFile(renamed, "w") as copy:
            for name in stored.namelist():
                copy.writestr(name, stored.read(name).replace(b"spreadsheetml/2006/5/", b"spreadsheetml/2006/"))
        book = openpyxl.load_workbook(renamed)
        return {(s.title, c.row, c.column): c.value for s in book.worksheets for row in s.iter_rows() for c in row}


def cell_of(formula: str, index: int) -> Address | None:
    try:
        sheet, (left, top, right, bottom) = range_to_tuple(formula)
    except ValueError:
        return None
    if left == right:
        return sheet, top + index, left
    return (sheet, top, left + index) if top == bottom else None


def read_charts(file: Path) -> dict[str, Chart]:
    charts = {}
    with zipfile.ZipFile(file) as package:
        names = set(package.namelist())
        for part in sorted(n for n in names if n.endswith(".xml") and "chart" in n.lower()):
            root = ElementTree.fromstring(package.read(part))
            if not root.tag.endswith("}chartSpace"):
                continue
            points = [
                (pt.findtext("{*}v") or pt.text or "", cell_of(holder.findtext(".//{*}f") or "", int(pt.attrib["idx"])))
                for name in ("cat", "val", "xVal", "yVal", "bubbleSize", "strDim", "numDim")
                for holder in root.iterfind(".//{*}" + name)
                for pt in holder.iterfind(".//{*}pt")
            ]
            folder, name = posixpath.split(part)
            listing = f"{folder}/_rels/{name}.rels"
            related = list(ElementTree.fromstring(package.read(listing))) if listing in names else []
            targets = (posixpath.normpath(posixpath.join("/", folder, r.attrib["Target"]))[1:] for r in related)
            embedded = next((t for t in targets if t in names and t.endswith(".xlsx")), None)
            charts[part] = Chart(points, package.read(embedded) if embedded else None)
    return charts


def workbook_errors(chart: Chart, scratch: Path) -> Counter[str]:
    if chart.workbook is None:
        return Counter()
    (scratch / "embedded.xlsx").write_bytes(chart.workbook)
    return validator_errors(scratch / "embedded.xlsx")


def deck_values(file: Path) -> dict[str, list[float]]:
    """Return the values that python-pptx reads from each chart that it can read."""
    try:
        parts = list(pptx.Presentation(str(file)).part.package.iter_parts())
    except Exception:  # it opens no Word file, template or Strict deck
        return {}
    values = {}
    for part in (p for p in parts if hasattr(p, "chart")):
        try:
            values[part.partname[1:]] = [v for plot in part.chart.plots for s in plot.series for v in s.values]
        except Exception:  # it knows no 3-D chart
            continue
    return values


def fault_in(before: Chart, after: Chart, meant: list[object]) -> str:
    """Return what is wrong with an edited chart, or nothing."""
    changed = {new for old, new in zip(before.points, after.points, strict=True) if old != new}
    if {value for value, _ in changed} != set(map(str, meant)):
        return f"the cache has {sorted(map(str, changed))}"
    was, now = before.cells(), after.cells()
    written = {cell: value for cell, value in now.items() if was.get(cell) != value}
    named = {cell: value for value, cell in changed if cell}
    if after.workbook and (
        set(written.values()) != set(meant) or any(str(now.get(cell)) != value for cell, value in named.items())
    ):
        return f"the workbook has {written}"
    return ""


def edit_charts(project: Project, original: Path, charts: dict[str, Chart], tally: Counter[str]) -> list[str]:
    file, faults = project.folder / original.name, []
    shutil.copyfile(original, file)
    project.run("link")
    texts = project.run("text", file)["other"]
    figures = [f for f in project.run("figures")["figures"] if "point" in f]
    meant: dict[str, list[object]] = {}
    for part in charts:
        tally["charts"] += 1
        points = [f for f in figures if f["part"] == part]
        try:
            if not points:
                gaps = [g["reason"] for g in project.run("check")["not_checked"] if g["kind"] == "chart"]
                raise Refused(gaps[0] if gaps else "no slide or page shows it")
            # python-pptx reads no X values, so those come last.
            project.edit(file.name, next((p for p in points if " X, " not in p["where"]), points[0]), str(NEW_NUMBER))
        except Refused as refusal:
            print(f"not editable: {original.parent.name}/{original.name} {part}: {refusal}")
            continue
        meant[part] = [NEW_NUMBER]
        label = next((t for t in texts if t["part"] == part and ", category " in t["where"]), None)
        if label and label["text"] in (value for value, _ in charts[part].points) and not label["text"][0].isdigit():
            tally["text categories tried"] += 1
            try:
                project.edit(file.name, label, NEW_LABEL)
                meant[part].append(NEW_LABEL)
                tally["categories changed"] += 1
            except Refused as refusal:
                print(f"category held: {original.parent.name}/{original.name} {part}: {refusal}")

    after, decks = read_charts(file), deck_values(file)
    for part, values in meant.items():
        fault = fault_in(charts[part], after[part], values)
        if part in decks and NEW_NUMBER not in decks[part]:
            fault = "python-pptx does not read the new value"
        if workbook_errors(after[part], project.folder.parent) - workbook_errors(charts[part], project.folder.parent):
            fault = "the embedded workbook has a new validator error"
        faults += [f"{part}: {fault}"] if fault else []
        tally["took a changed point"] += not fault
        tally["read by python-pptx"] += part in decks
        tally["with an embedded workbook"] += after[part].workbook is not None
    if validator_errors(file) - validator_errors(original):
        faults.append("the file has a new validator error")
    return faults


def link_chart(project: Project, original: Path, part: str, chart: Chart, tally: Counter[str]) -> list[str]:
    shutil.copyfile(original, project.folder / original.name)
    (project.folder / "data.xlsx").write_bytes(chart.workbook or b"")
    faults, own = [], {cell for _, cell in chart.points}
    for figure in project.run("link")["figures"]:
        if figure["part"] != part or "point" not in figure:
            continue
        tally[f"points {figure['status']}"] += 1
        if source := figure.get("source"):
            cell = cell_of(f"'{source['sheet']}'!{source['cell']}", 0)
            if figure["status"] != "linked" or cell not in own:
                faults.append(f"{figure['where']} is {figure['status']} to {source['cell']}")
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--keep", type=Path)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        binary = build(Path(scratch))

        def new_project() -> Project:
            return Project(binary, Path(tempfile.mkdtemp(dir=scratch)))

        for file in sorted(f for f in arguments.folder.rglob("*") if f.suffix.lower() in DOCUMENTS):
            if not (charts := read_charts(file)):
                continue
            tally["files"] += 1
            project = new_project()
            faults = edit_charts(project, file, charts, tally)
            for part, chart in charts.items():
                if chart.workbook:
                    faults += link_chart(new_project(), file, part, chart, tally)
            if arguments.keep:
                shutil.copyfile(file, arguments.keep / f"before-{file.name}")
                shutil.copyfile(project.folder / file.name, arguments.keep / f"after-{file.name}")
            tally["faults"] += len(faults)
            for fault in faults:
                print(f"WRONG: {file.parent.name}/{file.name}: {fault}")
    print(", ".join(f"{count} {name}" for name, count in tally.items()))
    sound = tally["charts"] > 0 and not tally["faults"]
    measured = f"{tally['faults']} faults in {tally['charts']}"
    return judge([Target("there are charts, and none is written wrongly", measured, sound)])


if __name__ == "__main__":
    sys.exit(main())
