#!/usr/bin/env python3
"""Count how many wrong figures a first `tieout link` finds in linkbench's prose and tables.

    wrong_figures.py CASES

In each case, the cells behind one figure in eight are moved by 4% to 20%, so that the figure is out of date
before tieout has ever seen it. CASES is linkbench's folder of cases; it is copied, never changed.
Needs Go and openpyxl.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import harness
import openpyxl

Json = dict[str, Any]
Cell = tuple[str, str, str]
OUTCOMES = ("mismatch", "question", "unsourced", "calculated", "mismatch on another cell", "linked to another cell")


def cell_of(shown: Json) -> Cell:
    return shown["file"], shown["sheet"], shown["cell"]


def spoil(folder: Path, figures: list[Json], chance: random.Random) -> list[Json]:
    """Change the cells of some figures, and return those figures."""
    long_enough = [f for f in figures if f["kind"] == "direct" and len(f["text"].strip("$()%-0.").replace(".", "")) > 1]
    chosen = chance.sample(long_enough, len(long_enough) // 8)
    books = {file.name: openpyxl.load_workbook(file, data_only=True) for file in folder.glob("*.xlsx")}
    moved: set[Cell] = set()
    for figure in chosen:
        factor = 1 + chance.choice((-1, 1)) * chance.uniform(0.04, 0.2)
        for file, sheet, address in sorted(set(map(cell_of, figure["cells"])) - moved):
            cell = books[file][sheet][address]
            if isinstance(cell.value, int | float):
                cell.value *= factor
                moved.add((file, sheet, address))
    for name, book in books.items():
        book.save(folder / name)
    return [f for f in chosen if moved.issuperset(map(cell_of, f["cells"]))]


def outcome(gold: Json, found: list[Json]) -> str | None:
    """Say what became of a spoilt figure, or None if it still agrees with its cell after rounding."""
    for figure in found:
        same_paragraph = all(figure.get(key) == gold[key] for key in ("file", "part", "paragraph"))
        start, end = gold["offset"], gold["offset"] + len(gold["text"])
        if not same_paragraph or figure["offset"] >= end or figure["offset"] + len(figure["text"]) <= start:
            continue
        own = "source" in figure and cell_of(figure["source"]) in map(cell_of, gold["cells"])
        if figure["status"] == "linked":
            return None if own else "linked to another cell"
        return "mismatch on another cell" if figure["status"] == "mismatch" and not own else str(figure["status"])
    return "unsourced"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path)
    cases = parser.parse_args().cases
    with tempfile.TemporaryDirectory() as scratch:
        binary = harness.build(Path(scratch))
        for kind in ("prose", "tables"):
            counts: Counter[str | None] = Counter()
            for case in sorted((cases / kind).iterdir()):
                folder = Path(scratch, kind, case.name)
                shutil.copytree(case, folder, copy_function=shutil.copyfile)
                gold = json.loads((folder / "gold.json").read_text(encoding="utf-8"))
                spoilt = spoil(folder, gold["figures"], random.Random(case.name))
                env = {**os.environ, "TIEOUT_HOME": str(Path(scratch, "home"))}
                done = subprocess.run([binary, "link", folder, "--json"], env=env, capture_output=True, check=True)
                found = json.loads(done.stdout)["figures"]
                counts.update(outcome(figure, found) for figure in spoilt)
            total = sum(counts[name] for name in OUTCOMES)
            print(f"{kind}: {total} wrong figures;", ", ".join(f"{name} {counts[name]}" for name in OUTCOMES))


if __name__ == "__main__":
    main()
