#!/usr/bin/env python3
"""Time `tieout cells --json` on 1,000,000 cells beside python-calamine and openpyxl. Exits 1 on a missed target.

tieout reads, formats and prints every cell; the libraries only read them into Python values.
Needs Go, python-calamine and openpyxl.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import harness
import large_workbook

SPEEDUP = 2
MEGABYTES = 250

CALAMINE = """
import sys
from python_calamine import CalamineWorkbook
book = CalamineWorkbook.from_path(sys.argv[1])
sheets = [book.get_sheet_by_name(name).to_python() for name in book.sheet_names]
assert sum(len(row) for sheet in sheets for row in sheet) == int(sys.argv[2])
"""
OPENPYXL = """
import sys
import openpyxl
book = openpyxl.load_workbook(sys.argv[1], read_only=True, data_only=True)
assert sum(len(row) for sheet in book for row in sheet.iter_rows(values_only=True)) == int(sys.argv[2])
"""
COUNT_PRINTED = """
import json, sys
print(sum(cell["value"] is not None for cell in json.load(sys.stdin)["cells"]))
"""


def printed_cells(command: list[str | Path]) -> int:
    """Count the cells that tieout prints, in another process so that this one stays small."""
    with subprocess.Popen(command, stdout=subprocess.PIPE) as tieout:
        return int(subprocess.check_output(harness.python(COUNT_PRINTED), stdin=tieout.stdout))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=5, help="runs of each reader; the best counts (default: 5)")
    parser.add_argument("--binary", type=Path, help="a tieout to measure, instead of building one")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        workbook = Path(folder) / "sales.xlsx"
        large_workbook.write(workbook)
        tieout: list[str | Path] = [args.binary or harness.build(Path(folder)), "cells", workbook, "--json"]
        printed, cells = printed_cells(tieout), large_workbook.CELLS
        print(f"{cells:,} cells in {workbook.stat().st_size / 1e6:.1f} MB; best of {args.rounds}")
        contenders = [
            harness.Contender("tieout", tieout),
            harness.Contender("python-calamine", harness.python(CALAMINE, workbook, str(cells))),
            harness.Contender("openpyxl", harness.python(OPENPYXL, workbook, str(cells))),
        ]
        results = harness.compare(contenders, args.rounds)

    harness.print_table(results, baseline="tieout")
    ours = results["tieout"]
    speedup = results["python-calamine"].seconds / ours.seconds
    return harness.judge(
        [
            harness.Target("every cell is printed", f"{printed:,}", printed == cells),
            harness.Target(
                f"at least {SPEEDUP} times as fast as python-calamine", f"{speedup:.2f}", speedup >= SPEEDUP
            ),
            harness.Target(f"under {MEGABYTES} MB", f"{ours.megabytes:.0f} MB", ours.megabytes < MEGABYTES),
        ]
    )


if __name__ == "__main__":
    sys.exit(main())
