"""Measure how many links a copy of a model inherits: recipe_copy.py FOLDER...

Each folder holds documents and workbooks. It is linked, every question gets its first option, every calculation is
accepted, and each document is made a recipe and issued. Then every number in the workbooks is changed, so that no link
can be found by value, and each document is copied. The folders themselves are not touched.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from pathlib import Path
from typing import Any

import harness

STORED_NUMBER = re.compile(rb'(<c (?![^>]*t="(?:s|str|b|e)")[^>]*>(?:<f>[^<]*</f>)?<v>)([^<]+)')


def revise(workbook: Path) -> None:
    """Raise every stored number by 7%, but for those that may be years in headings."""

    def raised(cell: re.Match[bytes]) -> bytes:
        value = float(cell[2])
        return cell[0] if value.is_integer() and 1900 <= value <= 2100 else cell[1] + repr(value * 1.07).encode()

    with zipfile.ZipFile(workbook) as old:
        parts = {name: old.read(name) for name in old.namelist()}
    with zipfile.ZipFile(workbook, "w") as new:
        for name, content in parts.items():
            new.writestr(name, STORED_NUMBER.sub(raised, content) if "/worksheets/" in name else content)


def measure(binary: Path, case: Path, scratch: Path, with_recipes: bool) -> Counter[str]:
    folder = Path(shutil.copytree(case, scratch / "project"))

    def tieout(*arguments: str) -> Any:
        environment = {**os.environ, "TIEOUT_HOME": str(scratch / "home")}
        done = subprocess.run([str(binary), *arguments, "--json"], cwd=folder, env=environment, capture_output=True)
        return json.loads(done.stdout)

    tieout("link")
    if answers := [f"{q['id']}=1" for q in tieout("questions")["questions"] if q["kind"] == "source"]:
        tieout("answer", "--yes", *answers)
    tieout("accept", "--all", "--yes")
    models = [f for f in tieout("link")["figures"] if f["status"] in ("linked", "calculated")]
    for name in sorted({f["file"] for f in models}):
        if with_recipes:
            tieout("recipe", "add", name, "--yes")
        tieout("mark", "issued", name, "--yes")
    for name in {f["file"] for f in models}:
        shutil.copy(folder / name, folder / f"next {name}")
    for workbook in folder.glob("*.xlsx"):
        revise(workbook)

    copies = {(f["file"], f["part"], f["paragraph"], f["offset"]): f for f in tieout("link")["figures"]}
    counts: Counter[str] = Counter()
    for model in models:
        copy = copies[f"next {model['file']}", model["part"], model["paragraph"], model["offset"]]
        counts["links"] += 1
        if copy["status"] not in ("linked", "calculated"):
            counts[copy["status"]] += 1
        elif all(copy.get(field) == model.get(field) for field in ("source", "inputs", "accepted")):
            counts["kept"] += 1
            counts[f"kept and {copy['standing']}"] += 1
        else:
            counts["another cell"] += 1
    return counts


def main() -> None:
    with tempfile.TemporaryDirectory() as built:
        binary = harness.build(Path(built))
        for with_recipes in (True, False):
            total: Counter[str] = Counter()
            for case in sys.argv[1:]:
                with tempfile.TemporaryDirectory() as scratch:
                    total += measure(binary, Path(case), Path(scratch), with_recipes)
            print(f"{'with' if with_recipes else 'without'} recipes: {total['kept'] / total['links']:.2%} kept")
            for name, count in total.most_common():
                print(f"  {count:6}  {name}")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main()
