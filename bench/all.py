#!/usr/bin/env python3
"""Run every benchmark on one build of tieout, and end with a table of targets. Exits 1 if any is missed or fails.

    all.py [--linkbench FOLDER] [--office FOLDER] [--list] [NAME...]

A benchmark whose data, program or Python package is missing is skipped, and the table says why. They run one after
another, since each times tieout beside its peers: keep the machine quiet. Needs Go, and Linux or macOS.
"""

from __future__ import annotations

import argparse
import importlib.util
import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import harness

HERE = Path(__file__).resolve().parent
MET, MISSED, FAILED, SKIPPED, NO_TARGET = "met", "MISSED", "FAILED", "skipped", "ran"

# The programs that a variable may name, in place of the PATH.
VARIABLES = {"hermes": "TIEOUT_HERMES", "ooxml-validator": "TIEOUT_OOXML_VALIDATOR"}


@dataclass(frozen=True)
class Benchmark:
    """A script and its arguments, in which {linkbench}, {office} and {tieout} stand for paths."""

    name: str
    command: str
    modules: str = ""
    programs: str = ""
    # An argument that is given only if its folder is known; without it the script generates its own data.
    optional: str = ""


@dataclass(frozen=True)
class Row:
    benchmark: str
    verdict: str
    target: str
    measured: str = ""


LARGE = "{linkbench}/cases/large/001"
BENCHMARKS = [
    Benchmark("read_workbook", "read_workbook.py", "python_calamine openpyxl"),
    Benchmark("link_folder", "link_folder.py", "docx pptx openpyxl python_calamine", optional=LARGE),
    Benchmark("create_deck", "create_deck.py", "pptx openpyxl"),
    Benchmark("board", "board.py", programs="git"),
    Benchmark("hooks", "hooks.py", programs="git"),
    Benchmark("reply_speed", "reply_speed.py"),
    Benchmark("web_views", "web_views.py", "playwright openpyxl", "chromium", optional=LARGE),
    Benchmark("page_drag", "page_drag.py", "playwright", "chromium"),
    Benchmark("desk_read", "desk_board.py read", programs="hermes"),
    Benchmark("desk_load", "desk_board.py load", programs="hermes"),
    Benchmark("limits", "limits.py"),
    Benchmark("linkbench", "{linkbench}/score.py --bin {tieout} {linkbench}/cases"),
    Benchmark("wrong_figures", "wrong_figures.py {linkbench}/cases", "openpyxl"),
    Benchmark("claims", "claims.py {linkbench}/cases/prose", "openpyxl"),
    Benchmark("claims_second", "claims.py {linkbench}/cases/prose --sample second", "openpyxl"),
    Benchmark("source_health", "source_health.py {linkbench}/cases/tables", "openpyxl"),
    Benchmark("roll_tables", "roll_tables.py {linkbench}/cases/tables", "openpyxl"),
    Benchmark("recipe_copy", f"recipe_copy.py {LARGE}"),
    Benchmark("reply_figures", "reply_figures.py {linkbench}/cases"),
    Benchmark("review_marks", f"review_marks.py {LARGE}", programs="soffice pdftotext"),
    Benchmark("charts", "charts.py {office}", "openpyxl pptx", "ooxml-validator"),
    Benchmark("workbooks", "workbooks.py {office}", "openpyxl", "ooxml-validator"),
]


def find(program: str) -> str | None:
    return shutil.which(os.environ.get(VARIABLES.get(program, "")) or program)


def lacks(benchmark: Benchmark, folders: dict[str, Path]) -> list[str]:
    """Return what a benchmark needs and does not have."""
    options = [name for name in ("linkbench", "office") if f"{{{name}}}" in benchmark.command and name not in folders]
    return [
        *(f"--{name}" for name in options),
        *(f"the Python module {name}" for name in benchmark.modules.split() if not importlib.util.find_spec(name)),
        *(f"the program {name}" for name in benchmark.programs.split() if not find(name)),
    ]


def run(benchmark: Benchmark, folders: dict[str, Path], binary: Path, results: Path) -> list[Row]:
    """Run a benchmark with its output passing through, and return a row for each of its targets."""
    words = benchmark.command.split() + (benchmark.optional.split() if "linkbench" in folders else [])
    script, *arguments = (word.format(tieout=binary, **folders) for word in words)
    programs = {variable: path for name, variable in VARIABLES.items() if (path := find(name))}
    environment = {**os.environ, **programs, "TIEOUT_BIN": str(binary), harness.RESULTS: str(results)}
    print(f"\n== {benchmark.name}", flush=True)
    status = subprocess.run([sys.executable, HERE / script, *arguments], env=environment, check=False).returncode
    targets = [harness.Target(**fields) for fields in json.loads(results.read_bytes())] if results.exists() else []
    rows = [Row(benchmark.name, MET if t.met else MISSED, t.claim, t.measured) for t in targets]
    if status != 0 and all(t.met for t in targets):
        rows.append(Row(benchmark.name, FAILED, f"it ended with status {status}"))
    return rows or [Row(benchmark.name, NO_TARGET, "it has no target; its figures are above")]


def unlisted() -> list[Row]:
    """Return a failure for each script here that can be run and is missing from BENCHMARKS."""
    listed = {benchmark.command.split()[0] for benchmark in BENCHMARKS} | {Path(__file__).name}
    scripts = (path for path in sorted(HERE.glob("*.py")) if b"\ndef main(" in path.read_bytes())
    return [Row(path.stem, FAILED, "all.py does not list it") for path in scripts if path.name not in listed]


def print_rows(rows: Sequence[Row]) -> None:
    table = [Row("Benchmark", "Verdict", "Target", "Measured"), *rows]
    name, target = max(len(r.benchmark) for r in table), max(len(r.target) for r in table)
    print(f"\n{platform.system()} {platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    for row in table:
        print(f"{row.benchmark:{name}}  {row.verdict:7}  {row.target:{target}}  {row.measured}".rstrip())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help="run only these")
    parser.add_argument("--linkbench", type=Path, metavar="FOLDER", help="linkbench, with score.py and cases/")
    parser.add_argument("--office", type=Path, metavar="FOLDER", help="any Word, PowerPoint and Excel files")
    parser.add_argument("--list", action="store_true", help="say what would run and what would not, and run nothing")
    given = parser.parse_args()
    known = [benchmark.name for benchmark in BENCHMARKS]
    if unknown := [name for name in given.names if name not in known]:
        parser.error(f"there is no benchmark {unknown[0]}; they are {', '.join(known)}")
    folders = {name: path.resolve() for name in ("linkbench", "office") if (path := getattr(given, name))}
    for name, path in folders.items():
        if not (path / "cases" if name == "linkbench" else path).is_dir():
            parser.error(f"--{name}: {path} is not such a folder")

    rows = [] if given.names else unlisted()
    with tempfile.TemporaryDirectory() as scratch:
        binary = None
        for benchmark in (b for b in BENCHMARKS if not given.names or b.name in given.names):
            if missing := lacks(benchmark, folders):
                rows.append(Row(benchmark.name, SKIPPED, f"it needs {', '.join(missing)}"))
            elif given.list:
                rows.append(Row(benchmark.name, "ready", benchmark.command))
            else:
                binary = binary or harness.build(Path(scratch))
                rows += run(benchmark, folders, binary, Path(scratch, f"{benchmark.name}.json"))
    print_rows(rows)
    return int(any(row.verdict in (MISSED, FAILED) for row in rows))


if __name__ == "__main__":
    sys.exit(main())
