#!/usr/bin/env python3
"""Measure the findings on claims against linkbench's prose, with the real binary. Needs openpyxl.

    claims.py CASES/prose [--bin tieout] [--sample first] [--verbose]

False alarms are counted over every sentence that holds a figure: with the workbook saved again
unchanged, with every number 7% larger (so that every figure changes and no comparison does), and
from `check`. Then the two cells of each comparison in claims_samples.json are swapped, once with
the links that `link` finds by itself and once after tying the two figures as an owner would.

The samples are model-labelled. The sentences with two or more gold figures were shuffled with
seed 4 and read in order. One counts if it compares two of those figures; it is "worded" if
swapping them makes one of its words false, and otherwise only sets them side by side.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import openpyxl
from harness import Target, build, judge

Json = dict[str, Any]
CLAIMS = {"claim_flip", "record_flip", "comparison_reversed", "turned_over", "claim_already_false"}
SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])")


class Project:
    """A copy of one case, with a state folder of its own."""

    def __init__(self, binary: Path, case: Path, scratch: Path) -> None:
        self.binary, self.case = binary, case
        self.folder = Path(tempfile.mkdtemp(dir=scratch)) / "case"
        shutil.copytree(case, self.folder, ignore=shutil.ignore_patterns("gold.json"), copy_function=shutil.copyfile)
        self.folder.chmod(0o755)
        self.figures: list[Json] = self.run("link")["figures"]

    def run(self, *arguments: str) -> Json:
        environment = {**os.environ, "TIEOUT_HOME": str(self.folder.parent / "home")}
        command = [str(self.binary), *arguments, "--json"]
        done = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, check=False)
        answer: Json = json.loads(done.stdout)
        return answer

    def findings_after(self, edit: Callable[[Any], None]) -> list[Json]:
        """Return the findings of `changes` once the case's own workbook has been edited."""
        book = openpyxl.load_workbook(self.case / "data.xlsx", data_only=True)
        edit(book)
        book.save(self.folder / "data.xlsx")
        findings: list[Json] = self.run("changes")["findings"]
        return findings


def scale(book: Any) -> None:
    """Make every number 7% larger, but for years and other numbers that are headings."""
    for sheet in book.worksheets:
        for row in sheet.iter_rows(min_col=2):
            numbers = [cell for cell in row if type(cell.value) in (int, float)]
            if not all(isinstance(cell.value, int) and 1900 <= cell.value <= 2100 for cell in numbers):
                for cell in numbers:
                    cell.value *= 1.07


def count_false_alarms(project: Project, tally: Counter[str], verbose: bool) -> None:
    for file in {figure["file"] for figure in project.figures}:
        for paragraph in project.run("text", file)["paragraphs"]:
            places = {(file, paragraph["part"], paragraph["paragraph"])}
            offsets = [f["offset"] for f in project.figures if place_of(f) in places]
            ends = [m.end() for m in SENTENCE_END.finditer(paragraph["text"])]
            tally["sentences"] += len({sum(end <= offset for end in ends) for offset in offsets})
    alarms = {
        "check": [f for f in project.run("check")["findings"] if f["kind"] in CLAIMS],
        "unchanged": [f for f in project.findings_after(lambda _: None) if f["severity"] == "read_first"],
    }
    scaled = [f for f in project.findings_after(scale) if f["severity"] == "read_first"]
    alarms["scaled"] = [f for f in scaled if f["kind"] != "half_updated"]
    halves = [sentence for f in scaled if f["kind"] == "half_updated" for sentence in f.get("sentences", [f])]
    tally["half"] += len({(place_of(sentence), sentence["after"]) for sentence in halves})
    for name, findings in alarms.items():
        tally[name] += len(findings)
        for finding in findings if verbose else []:
            print(f"{name} {project.case.name}: {finding['message']}\n    {finding.get('after')}")


def place_of(thing: Json) -> tuple[Any, ...]:
    return thing.get("file"), thing.get("part"), thing.get("paragraph")


def is_caught(project: Project, label: Json, pair: list[Json]) -> bool:
    def swap(book: Any) -> None:
        cells = [[book[c["sheet"]][c["cell"]] for c in figure["cells"]] for figure in pair]
        values = [same[0].value for same in cells]
        for same, old, new in zip(cells, values, reversed(values), strict=True):
            for cell in (cell for cell in same if cell.value == old):
                cell.value = new

    return any(
        f["kind"] in CLAIMS
        and f["severity"] == "read_first"
        and place_of(f) == place_of(label)
        and all(figure["text"] in f["before"] for figure in pair)
        for f in project.findings_after(swap)
    )


def tie_by_hand(project: Project, pair: list[Json]) -> None:
    for gold in pair:
        cells = [(c["sheet"], c["cell"]) for c in gold["cells"]]
        for f in project.figures:
            overlaps = -len(f["text"]) < f["offset"] - gold["offset"] < len(gold["text"])
            right = f["status"] == "linked" and (f["source"]["sheet"], f["source"]["cell"]) in cells
            if place_of(f) == place_of(gold) and overlaps and not right:
                project.run("tie", f["id"], "data.xlsx!{}!{}".format(*cells[0]), "--yes")


def count_swap(fresh: Callable[[], Project], label: Json, tally: Counter[str], verbose: bool) -> None:
    project = fresh()
    gold = json.loads((project.case / "gold.json").read_text())["figures"]
    pair = [next(g for g in gold if place_of(g) == place_of(label) and g["offset"] == at) for at in label["offsets"]]
    alone = is_caught(project, label, pair)
    project = fresh()
    tie_by_hand(project, pair)
    tied = is_caught(project, label, pair)
    tally.update(swaps=1, alone=alone, tied=tied, worded=label["worded"], worded_alone=alone and label["worded"])
    if verbose and not (alone and tied):
        print(f"missed {label}: {[g['text'] for g in pair]}, caught once tied: {tied}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--bin", type=Path)
    parser.add_argument("--sample", default="first")
    parser.add_argument("--verbose", action="store_true", help="list each false alarm and each miss")
    args = parser.parse_args()
    labels = json.loads((Path(__file__).parent / "claims_samples.json").read_text())[args.sample]
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        binary = args.bin.resolve() if args.bin else build(scratch)
        for case in sorted(path.parent for path in args.cases.glob("*/gold.json")):

            def fresh(case: Path = case) -> Project:
                return Project(binary, case, scratch)

            count_false_alarms(fresh(), tally, args.verbose)
            for label in (label for label in labels if label["case"] == case.name):
                count_swap(fresh, label, tally, args.verbose)
    if not tally["swaps"]:
        sys.exit(f"{args.cases} does not hold linkbench's prose cases")

    def share(part: str, whole: str) -> str:
        return f"{tally[part]} of {tally[whole]}, {tally[part] / tally[whole]:.1%}"

    print(f"read first with every cell scaled: {share('scaled', 'sentences')}")
    print(f"half updated then, with no question answered or calculation accepted: {share('half', 'sentences')}")
    print(f"claims that check calls false: {share('check', 'sentences')}")
    print(f"swaps caught once both figures are tied: {share('tied', 'swaps')}")
    print(f"worded swaps caught with automatic links: {share('worded_alone', 'worded')}")
    quiet, alert = tally["unchanged"] < 0.01 * tally["sentences"], tally["alone"] >= 0.9 * tally["swaps"]
    return judge(
        [
            Target("under 1% are read first with an unchanged source", share("unchanged", "sentences"), quiet),
            Target("90% of swaps are caught with automatic links", share("alone", "swaps"), alert),
        ]
    )


if __name__ == "__main__":
    sys.exit(main())
