#!/usr/bin/env python3
"""Time `tieout link` and `tieout changes` beside libraries that merely read the same files. Exits 1 on a missed target.

    link_folder.py [FOLDER]

FOLDER holds documents and workbooks, such as linkbench's large case; it is copied, never changed.
Without one, a generated pack of about 9,000 figures is used.
Needs Go, python-docx, python-pptx, openpyxl and python-calamine.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import harness
import large_workbook
from read_workbook import CALAMINE

CHANGES_SHARE = 1 / 5
GROWTH = 15
LEAST_LINKED = 0.9

LIBRARIES = """
import sys
from pathlib import Path
import docx, openpyxl, pptx
folder, read = Path(sys.argv[1]), []
for file in folder.glob("*.xlsx"):
    read += [row for sheet in openpyxl.load_workbook(file, data_only=True) for row in sheet.iter_rows(values_only=True)]
for file in folder.glob("*.docx"):
    document = docx.Document(file)
    read += [p.text for p in document.paragraphs]
    read += [cell.text for table in document.tables for row in table.rows for cell in row.cells]
for file in folder.glob("*.pptx"):
    for shape in (shape for slide in pptx.Presentation(file).slides for shape in slide.shapes):
        read += [shape.text_frame.text] if shape.has_text_frame else []
        read += [cell.text for row in shape.table.rows for cell in row.cells] if shape.has_table else []
assert read
"""
GENERATE = """
import sys
from pathlib import Path
import packs
root = Path(sys.argv[1])
packs.write_statements(root / "small", 4)
packs.write_statements(root / "tenfold", 40)
packs.write_sales(root / "sales")
"""
COUNT_LINKED = """
import json, sys
figures = json.load(sys.stdin)["figures"]
print(sum(f["status"] == "linked" for f in figures), len(figures))
"""


def linked(command: list[str | Path]) -> tuple[int, int]:
    """Return how many figures a command links, and of how many, counted in another process."""
    with subprocess.Popen(command, stdout=subprocess.PIPE) as tieout:
        done, total = subprocess.check_output(harness.python(COUNT_LINKED), stdin=tieout.stdout).split()
    return int(done), int(total)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--rounds", type=int, default=5, help="runs of each command; the best counts (default: 5)")
    parser.add_argument("--binary", type=Path, help="a tieout to measure, instead of building one")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        binary, home = args.binary or harness.build(root), root / "home"
        os.environ["TIEOUT_HOME"] = str(home)
        for name in ("small", "tenfold", "sales"):
            (root / name).mkdir()
        subprocess.run(harness.python(GENERATE, root), cwd=Path(__file__).parent, check=True)
        shutil.copytree(args.folder or root / "small", root / "pack", copy_function=shutil.copyfile)
        (root / "pack").chmod(0o755)

        def forget() -> None:
            shutil.rmtree(home, ignore_errors=True)

        def command(name: str, verb: str = "link") -> list[str | Path]:
            return [binary, "-C", root / name, verb, "--json"]

        def link_pack() -> None:
            harness.run(command("pack"))

        counts = {name: linked(command(name)) for name in ("pack", "small", "tenfold", "sales")}
        calamine = harness.python(CALAMINE, root / "sales" / "sales.xlsx", str(large_workbook.CELLS))
        contenders = [
            *(harness.Contender(f"link {name}", command(name), forget) for name in counts),
            harness.Contender("changes pack", command("pack", "changes"), link_pack),
            harness.Contender("libraries read pack", harness.python(LIBRARIES, root / "pack")),
            harness.Contender("python-calamine reads sales", calamine),
        ]
        results = harness.compare(contenders, args.rounds)

    harness.print_table(results, baseline="link pack")

    def at_most(claim: str, ours: float, theirs: float, limit: float) -> harness.Target:
        return harness.Target(claim, f"{ours / theirs:.2f} times", ours <= limit * theirs)

    seconds = {name: m.seconds for name, m in results.items()}
    libraries, small, tenfold = seconds["libraries read pack"], results["link small"], results["link tenfold"]
    return harness.judge(
        [
            *(
                harness.Target(f"most of {name} is linked", f"{done:,} of {total:,}", done >= LEAST_LINKED * total)
                for name, (done, total) in counts.items()
            ),
            at_most("a first link takes no longer than the libraries", seconds["link pack"], libraries, 1),
            at_most("changes takes a fifth of their time", seconds["changes pack"], libraries, CHANGES_SHARE),
            at_most("changes takes a fifth of a link's", seconds["changes pack"], seconds["link pack"], CHANGES_SHARE),
            at_most(f"ten times the data: at most {GROWTH} times the time", tenfold.seconds, small.seconds, GROWTH),
            at_most(f"and at most {GROWTH} times the memory", tenfold.megabytes, small.megabytes, GROWTH),
            at_most(
                "a first link against 1,000,000 cells takes no longer than python-calamine",
                seconds["link sales"],
                seconds["python-calamine reads sales"],
                1,
            ),
        ]
    )


if __name__ == "__main__":
    sys.exit(main())
