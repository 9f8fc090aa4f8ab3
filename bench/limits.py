#!/usr/bin/env python3
"""Try input limits just past their edges, and each main command at ten times its usual size. Needs Linux.

Each process has 2 GB of memory and 20 CPU seconds. An input past a limit must get a message that names the cause. Ten
times the size must take at most 25 times the CPU time, so that nothing grows with the square. Both go by CPU time, so
a busy machine does not matter.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import resource
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import Target, build, judge

MB = 1 << 20
MEMORY, CPU_SECONDS, MOST_GROWTH = 2048 * MB, 20, 25
SCHEMAS = "http://schemas.openxmlformats.org"
RELATIONSHIPS = f"{SCHEMAS}/officeDocument/2006/relationships"
BOARD = {"syw.toml": "", "criteria.md": "- [R1] It works\n"}
TAP = "1..1\nok 1 - works\n"

Files = Mapping[str, str | bytes]


@dataclass(frozen=True)
class Outcome:
    status: int
    printed: str
    cpu_seconds: float
    megabytes: float


def capped(binary: Path, folder: Path, arguments: Sequence[str], given: bytes = b"") -> Outcome:
    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))

    environment = {**os.environ, "TIEOUT_HOME": f"{folder}-home"}
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as output:
        stdin.write(given)
        stdin.seek(0)
        process = subprocess.Popen(
            [binary, *arguments],
            cwd=folder,
            env=environment,
            stdin=stdin,
            stdout=output,
            stderr=output,
            preexec_fn=cap,  # noqa: PLW1509 (there are no threads)
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        printed = output.read().decode(errors="replace")
    return Outcome(process.returncode, printed, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def write(folder: Path, files: Files) -> None:
    """Write files. A name such as a.docx!word/document.xml is a part of a package."""
    packages: dict[str, dict[str, str | bytes]] = {}
    for name, data in files.items():
        package, _, part = name.partition("!")
        (folder / package).parent.mkdir(parents=True, exist_ok=True)
        if part:
            packages.setdefault(package, {})[part] = data
        else:
            (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    for package, parts in packages.items():
        with zipfile.ZipFile(folder / package, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for part, data in parts.items():
                archive.writestr(part, data)


def relationships(*targets: tuple[str, str]) -> str:
    each = (f'<Relationship Id="r{n}" Type="{RELATIONSHIPS}/{k}" Target="{t}"/>' for n, (k, t) in enumerate(targets))
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{"".join(each)}</Relationships>'


def package(name: str, main: str, kind: str, parts: Files) -> dict[str, str | bytes]:
    content = f"application/vnd.openxmlformats-officedocument.{kind}.main+xml"
    override = f'<Override PartName="/{main}" ContentType="{content}"/>'
    types = f'<Types xmlns="{SCHEMAS}/package/2006/content-types">{override}</Types>'
    every = {"[Content_Types].xml": types, "_rels/.rels": relationships(("officeDocument", main)), **parts}
    return {f"{name}!{part}": data for part, data in every.items()}


def docx(body: str, more: Files | None = None, name: str = "a.docx") -> dict[str, str | bytes]:
    xml = f'<w:document xmlns:w="{SCHEMAS}/wordprocessingml/2006/main"><w:body>{body}</w:body></w:document>'
    return package(name, "word/document.xml", "wordprocessingml.document", {"word/document.xml": xml, **(more or {})})


def xlsx(rows: str) -> dict[str, str | bytes]:
    spaces = f'xmlns="{SCHEMAS}/spreadsheetml/2006/main" xmlns:r="{RELATIONSHIPS}"'
    parts = {
        "xl/workbook.xml": f'<workbook {spaces}><sheets><sheet name="S" sheetId="1" r:id="r0"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": relationships(("worksheet", "sheet.xml")),
        "xl/sheet.xml": f"<worksheet {spaces}><sheetData>{rows}</sheetData></worksheet>",
    }
    return package("a.xlsx", "xl/workbook.xml", "spreadsheetml.sheet", parts)


def page(nodes: int = 1, text: str = "a", width: int = 1280) -> Files:
    each = [{"id": f"n{n}", "type": "text", "x": 0, "y": 0, "w": 99, "h": 99, "text": text} for n in range(nodes)]
    return {"a.scene.json": json.dumps({"version": 1, "canvas": {"w": width, "h": 720}, "nodes": each})}


def spec(slides: int) -> Files:
    return {"spec.json": json.dumps({"path": "a.pptx", "slides": [{"layout": "title", "title": "A"}] * slides})}


@dataclass(frozen=True)
class Edge:
    """An input just past a limit. The command must fail and print something that matches `says`."""

    limit: str
    command: str
    says: str
    files: Callable[[], Files] = dict
    # Sizes of files to extend with zeros, which takes no room on the disk.
    sizes: Mapping[str, int] | None = None
    in_project: bool = False
    given: Callable[[], bytes] = bytes


def edges() -> Iterator[Edge]:
    text, cells, create = "text a.docx", "cells a.xlsx", "create spec.json"
    yield Edge("a file of 1 GB", text, "1024 MB", lambda: {"a.docx": ""}, {"a.docx": 1024 * MB + 1})
    yield Edge("2,000 files in a project", "link", "2,?000", lambda: {f"{n}.csv": "a,1\n" for n in range(2001)})
    yield Edge("50,000 parts", text, "50,?000", lambda: docx("", {f"p/{n}": "" for n in range(49_998)}))
    yield Edge("a part's name of 512 bytes", text, "512|name", lambda: docx("", {"p" * 513: ""}))
    yield Edge("XML 512 deep", text, "512", lambda: docx("<w:sdt>" * 511 + "</w:sdt>" * 511))
    attributes = " ".join(f'a{n}="1"' for n in range(1025))
    yield Edge("1,024 attributes", text, "1,?024", lambda: docx(f"<w:p {attributes}/>"))
    yield Edge("128 MB of XML", text, "128 MB", lambda: docx(" " * 128 * MB, {"film": os.urandom(MB)}))
    links = [("hyperlink", "a")] * 200_001
    rels = "word/_rels/document.xml.rels"
    yield Edge("200,000 relationships", text, "200,?000", lambda: docx("", {rels: relationships(*links)}))
    yield Edge("500,000 paragraphs", text, "500,?000", lambda: docx("<w:p/>" * 500_001))
    run = "<w:r><w:t>a</w:t></w:r>"
    yield Edge("1,000,000 runs", text, "1,?000,?000", lambda: docx(f"<w:p>{run * 1_000_001}</w:p>"))
    yield Edge("10 million elements", text, "10,?000,?000|10 million", lambda: docx("<a/>" * 10_000_001))
    yield Edge("1,048,576 rows of CSV", "cells a.csv", "1,?048,?576", lambda: {"a.csv": "1\n" * 1_048_577})
    yield Edge("16,384 columns of CSV", "cells a.csv", "16,?384", lambda: {"a.csv": ("1," * 16_384 + "1\n") * 2})
    yield Edge("10 million cells", "cells a.csv", "10 million", lambda: {"a.csv": ("1," * 99 + "1\n") * 100_001})
    cell = "<c><v>1</v></c>"
    yield Edge("1,048,576 rows", cells, "edge of a sheet", lambda: xlsx(f'<row r="1048577">{cell}</row>'))
    yield Edge("16,384 columns", cells, "edge of a sheet", lambda: xlsx(f"<row>{cell * 16_385}</row>"))
    yield Edge("2,000 nodes of a page", "text a.scene.json", "2,?000", lambda: page(nodes=2001))
    yield Edge("2,000 characters of a text", "text a.scene.json", "2,?000", lambda: page(text="a" * 2001))
    yield Edge("20,000 pixels", "text a.scene.json", "20,?000", lambda: page(width=20_001))
    yield Edge("a page of 16 MB", "text a.scene.json", "16 MB", page, {"a.scene.json": 16 * MB + 1})
    yield Edge("a spec of 8 MB", create, "8 MB", lambda: {"spec.json": "#" * (8 * MB + 1)}, in_project=True)
    yield Edge("a spec 32 deep", create, "32|deep", lambda: {"spec.json": "[" * 34 + "]" * 34}, in_project=True)
    values = "[" + "1," * 1_000_000 + "1]"
    yield Edge("a million values", create, "values|1,?000,?000", lambda: {"spec.json": values}, in_project=True)
    full = "[" + "1," * (4 * MB - 2) + "1]"
    yield Edge("a million values, in 8 MB", create, "values", lambda: {"spec.json": full}, in_project=True)
    yield Edge("500 slides", create, "500", lambda: spec(501), in_project=True)
    brand = {**spec(1), "brand.json": " " * (MB + 1)}
    yield Edge("a brand of 1 MB", create, "1 MB", lambda: brand, in_project=True)
    yield Edge("an XML report of 5 MB", "board import a.xml", "5 MB", lambda: {**BOARD, "a.xml": "<a>" + " " * 5 * MB})
    yield Edge("a run of 50 MB", "board import a.tap", "50 MB", lambda: {**BOARD, "a.tap": TAP}, {"a.tap": 50 * MB + 1})
    reports = {f"r/{n}.tap": TAP for n in range(501)}
    yield Edge("500 reports", "board import r", "500", lambda: {**BOARD, **reports})
    patterns = " ".join(f"a{n}" for n in range(201))
    yield Edge("200 patterns", f"rules protect {patterns} --yes", "200", in_project=True)
    yield Edge("a pattern of 300 bytes", f"rules protect {'a' * 301} --yes", "300|long", in_project=True)
    yield Edge("a memory of 1,000 characters", f"room remember {'a' * 1001} --yes", "1,?000", in_project=True)
    yield Edge("a source of 2,000 characters", f"room add https://{'a' * 2000} --yes", "2,?000", in_project=True)
    instructions = {"tieout.md": "a" * (64 * 1024 + 1)}
    authorise = "room authorise tieout.md --yes"
    yield Edge("instructions of 64 KB", authorise, "64 ?K", lambda: instructions, in_project=True)
    yield Edge("a hook call of 64 MB", "hook claude", "64 MB", given=lambda: b'{"cwd": "' + b"a" * 64 * MB + b'"}')


def try_edge(binary: Path, folder: Path, edge: Edge) -> Target:
    folder.mkdir()
    if edge.in_project:
        write(folder, {"data.csv": "Region,Revenue\nNorth,4125\n"})
        capped(binary, folder, ["link"])
    if (child := os.fork()) == 0:  # a child's peak memory is never below its parent's, so this one stays small
        write(folder, edge.files())
        os._exit(0)
    os.waitpid(child, 0)
    for name, size in (edge.sizes or {}).items():
        os.truncate(folder / name, size)
    got = capped(binary, folder, edge.command.split(), edge.given())
    refused = got.status in (1, 2) and "goroutine" not in got.printed and re.search(edge.says, got.printed) is not None
    measured = f"{got.cpu_seconds:.2f} CPU s, {got.megabytes:.0f} MB"
    return Target(f"past {edge.limit}", measured if refused else f"exit {got.status}: {got.printed[:300]!r}", refused)


def pack(size: int, raised_by: int) -> dict[str, str | bytes]:
    """A source of 200 rows, and a report of 240 figures from it, both times `size`."""
    chance = random.Random(0)
    names = ("".join(chance.choices("bdfgklmnprstv", k=6)).title() + "ia" for _ in range(200 * size))
    rows = [(name, [chance.randrange(1000, 900_000) + raised_by for _ in range(3)]) for name in names]
    lines = (f"{name} revenue,{q[0]},{q[1]},{q[2]}\n" for name, q in rows)

    def paragraph(text: str) -> str:
        return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"

    def row(*texts: str) -> str:
        return "<w:tr>" + "".join(f"<w:tc>{paragraph(text)}</w:tc>" for text in texts) + "</w:tr>"

    body = paragraph("Report for Q2 2026")
    for start in range(0, len(rows), 50):
        group = rows[start : start + 20]
        body += "".join(paragraph(f"{name} revenue was ${q[1]:,} in Q2 2026.") for name, q in group)
        figures = "".join(row(f"{name} revenue", f"{q[0]:,}", f"{q[1]:,}") for name, q in group)
        body += f"<w:tbl>{row('$', 'Q1 2026', 'Q2 2026')}{figures}</w:tbl>"
    return {"data.csv": "$,Q1 2026,Q2 2026,Q3 2026\n" + "".join(lines), **docx(body, name="Report Q2 2026.docx")}


def board(size: int) -> Files:
    """300 files, 20 requirements and 1,000 results, all times `size`."""
    parts = range(20 * size)
    cases = (f'<testcase classname="m{n}" name="case{case}"/>' for n in parts for case in range(50))
    return {
        **{f"src/p{n % 20}/m{n}.py": f"x = {n}\n" for n in range(300 * size)},
        "syw.toml": 'tracked = ["src/**"]\n',
        "criteria.md": "".join(f"- [R{n}] Part {n} works\n" for n in parts),
        "syw.links.toml": "".join(f'[[link]]\nrequirement = "R{n}"\ntest = "m{n}::*"\n' for n in parts),
        "report.xml": f"<testsuite>{''.join(cases)}</testsuite>",
    }


def main_commands(binary: Path, folder: Path, size: int) -> dict[str, float]:
    """Take a pack and a board through their commands, and return the CPU seconds of each."""
    spent: dict[str, float] = {}

    def step(name: str, *arguments: str, status: int = 0) -> str:
        got = capped(binary, folder, [*name.split(), *arguments, "--json"])
        if got.status != status:
            sys.exit(f"{name} at {size} times the size: exit {got.status}\n{got.printed[:1000]}")
        spent[name] = got.cpu_seconds
        return got.printed

    write(folder, pack(size, 0))
    linked = [figure for figure in json.loads(step("link"))["figures"] if figure["status"] == "linked"]
    if len(linked) < 200 * size:
        sys.exit(f"only {len(linked)} of {240 * size} figures were linked")
    step("roll")
    write(folder, {"data.csv": pack(size, 7)["data.csv"]})
    step("changes")
    step("check", status=3)
    release = json.loads(step("prepare"))["release"]["id"]
    step("show", release)
    step("inbox")
    step("approve", release, "--yes", "--acknowledge")
    step("restore", release, "--yes")
    write(folder, spec(20 * size))
    step("create", "spec.json")
    write(folder, board(size))
    step("board import", "report.xml")
    step("board")
    step("board check")
    return spent


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=["edges", "sizes"])
    only = parser.parse_args().only
    targets = []
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        binary = build(scratch)
        if only != "sizes":
            targets += [try_edge(binary, scratch / f"edge {n}", edge) for n, edge in enumerate(edges())]
        if only != "edges":
            usual, large = (main_commands(binary, scratch / f"size {size}", size) for size in (1, 10))
            for command, seconds in large.items():
                measured = f"{usual[command]:.2f} CPU s, then {seconds:.2f}"
                claim = f"{command} at ten times the size takes at most {MOST_GROWTH} times as long"
                targets.append(Target(claim, measured, seconds <= MOST_GROWTH * usual[command]))
    return judge(targets)


if __name__ == "__main__":
    sys.exit(main())
