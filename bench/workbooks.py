#!/usr/bin/env python3
"""Make every workbook in a folder a target, change one typed number of it, and judge the result independently.

    python3 bench/workbooks.py FOLDER

The workbook's middle figure is tied to a cell of a small source, that cell is changed, and the release is approved.
openpyxl must then read the new value, every other cell as it was, and the release must warn of any formulas.
The validator that TIEOUT_OOXML_VALIDATOR names must find no new error. The exit status is 1 if anything was wrong.
"""

from __future__ import annotations

import argparse
import shutil
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import openpyxl
from harness import Project, Refused, Target, build, judge, validator_errors

WORKBOOKS = {".xlsx", ".xlsm", ".xltx", ".xltm"}


def read_cells(file: Path) -> dict[tuple[str, str], object]:
    """Return each cell's value or formula. An array formula is given by its fields, so that it can be compared."""
    return {
        (sheet.title, cell.coordinate): getattr(cell.value, "__dict__", None) or cell.value
        for sheet in openpyxl.load_workbook(file).worksheets
        for cell in sheet._cells.values()  # iter_rows would fill a sparse sheet
        if cell.value is not None
    }


def write_source(project: Project, value: float) -> None:
    (project.folder / "source.csv").write_text(f"Item,Value\nProbe,{value!r}\n")


def change_number(project: Project, original: Path, tally: Counter[str]) -> str:
    """Return what is wrong with the workbook after a release, or nothing."""
    file = project.folder / original.name
    shutil.copyfile(original, file)
    (project.folder / "tieout.toml").write_text(f'targets = ["{file.name}"]\n')
    linked = project.run("link")
    try:
        before = read_cells(original)
    except Exception as error:
        raise Refused(f"openpyxl cannot read it: {error}") from error
    # A zero would not show in what units it is tied.
    numbers = {cell for cell, value in before.items() if type(value) in (int, float) and value != 0}
    typed = [f for f in linked["figures"] if (f["sheet"], f["cell"]) in numbers]
    if not typed:
        raise Refused("it has no typed number in a table")
    figure = typed[len(typed) // 2]
    place = figure["sheet"], figure["cell"]
    old = float(str(before[place]))
    new = round(old) * 2 + 7

    write_source(project, old)
    project.run("tie", figure["id"], "source.csv!B2", "--yes")
    write_source(project, new)
    release = project.run("prepare")["release"]
    if not release:
        return f"nothing was staged for {figure['where']}: {project.run('changes')['changes']}"
    project.run("approve", release["id"], "--yes", "--acknowledge")

    after = read_cells(file)
    if after != before | {place: new}:
        changed = {cell: value for cell, value in after.items() if before.get(cell) != value}
        return f"{place} should be {new}, and the changes are {changed}"
    if any(str(value).startswith("=") for value in before.values()):
        tally["with formulas"] += 1
        if "workbook_recalculates" not in (finding["kind"] for finding in release["findings"]):
            return "the release does not say that its formulas are out of date"
    if validator_errors(file) - validator_errors(original):
        return "it has a new validator error"
    tally["took a changed number"] += 1
    return ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        binary = build(Path(scratch))
        for file in sorted(f for f in arguments.folder.rglob("*") if f.suffix.lower() in WORKBOOKS):
            name = f"{file.parent.name}/{file.name}"
            tally["workbooks"] += 1
            try:
                fault = change_number(Project(binary, Path(tempfile.mkdtemp(dir=scratch))), file, tally)
            except Refused as refusal:
                print(f"not changed: {name}: {refusal}", flush=True)
                continue
            if fault:
                tally["faults"] += 1
                print(f"WRONG: {name}: {fault}", flush=True)
    print(", ".join(f"{count} {name}" for name, count in tally.items()))
    sound = tally["workbooks"] > 0 and not tally["faults"]
    measured = f"{tally['faults']} faults in {tally['workbooks']}"
    return judge([Target("there are workbooks, and none is written wrongly", measured, sound)])


if __name__ == "__main__":
    sys.exit(main())
