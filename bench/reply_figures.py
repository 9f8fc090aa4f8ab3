"""How many of a reply's figures are supported, with linkbench's tables as tool results and its text as replies.

    bench/reply_figures.py CASES [--every-form] [--bin TIEOUT]

Each workbook is given to the Hermes hook as a tool would return it. Each paragraph, and each table under its caption,
is then a reply of its own. The cases take the forms in turn, unless --every-form gives each case in all of them.
"""

from __future__ import annotations

import argparse
import csv
import io
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, fromstring

from harness import Target, build, judge

Cell = dict[str, Any]
Call = tuple[str, dict[str, Any], str]  # a tool, its input and its result


def grids(cells: list[Cell], key: str) -> Iterator[tuple[str, list[list[str]]]]:
    """Yield each sheet's name and rows: as shown if key is "text", or as stored if it is "value"."""
    sheets: dict[str, dict[tuple[int, int], str]] = {}
    for cell in cells:
        letters = cell["cell"].rstrip("0123456789")
        column = sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))
        text = " ".join(str(cell[key]).split())
        sheets.setdefault(cell["sheet"], {})[int(cell["cell"][len(letters) :]), column] = text
    for name, texts in sheets.items():
        height, width = max(row for row, _ in texts), max(column for _, column in texts)
        yield name, [[texts.get((r, c), "") for c in range(1, width + 1)] for r in range(1, height + 1)]


def markdown_table(rows: list[list[str]]) -> list[str]:
    lines = ["| " + " | ".join(row) + " |" for row in rows]
    return [lines[0], "|" + "---|" * len(rows[0]), *lines[1:]]


def as_markdown(cells: list[Cell]) -> list[Call]:
    pages: list[dict[str, str]] = []
    for name, rows in grids(cells, "text"):
        start = next((i for i, row in enumerate(rows) if any(row[1:])), 0)
        titles = [row[0] for row in rows[:start] if row[0]]
        content = "\n".join([*titles, "", *markdown_table([row for row in rows[start:] if any(row)])])
        pages.append({"url": f"https://example.org/{len(pages)}", "title": name, "content": content})
    return [("web_extract", {"urls": ["https://example.org/"]}, json.dumps({"results": pages}))]


def as_csv(cells: list[Cell]) -> list[Call]:
    calls: list[Call] = []
    for _, rows in grids(cells, "text"):
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        result = json.dumps({"output": text.getvalue(), "exit_code": 0})
        calls.append(("terminal", {"command": "curl -s https://example.org/table.csv"}, result))
    return calls


def as_json(cells: list[Cell]) -> list[Call]:
    def typed(text: str) -> object:
        try:
            return json.loads(text) if text else None
        except ValueError:
            return text

    sheets = [
        {"sheet": name, "values": [[typed(t) for t in row] for row in rows]} for name, rows in grids(cells, "value")
    ]
    return [("mcp__sheets__get", {"name": "data"}, json.dumps({"sheets": sheets}))]


def as_cells(cells: list[Cell]) -> list[Call]:
    result = json.dumps({"output": json.dumps({"cells": cells}), "exit_code": 0})
    return [("terminal", {"command": "tieout cells data.xlsx --json"}, result)]


def as_numbered_lines(cells: list[Cell]) -> list[Call]:
    """As Hermes' read_file gives a workbook: stored values, with no formats."""
    lines = []
    for name, rows in grids(cells, "value"):
        lines += [f"# ── Sheet: {name} ──", *("\t".join(row).rstrip("\t") for row in rows if any(row)), ""]
    content = "\n".join(f"{n}|{line}" for n, line in enumerate(lines, 1))
    return [("read_file", {"path": "data.xlsx"}, json.dumps({"content": content, "total_lines": len(lines)}))]


FORMS: dict[str, Callable[[list[Cell]], list[Call]]] = {
    "Markdown": as_markdown,
    "CSV": as_csv,
    "JSON": as_json,
    "tieout cells": as_cells,
    "numbered lines": as_numbered_lines,
}


@dataclass
class Reply:
    text: str = ""
    # The byte range of each gold figure, with its kind.
    gold: list[tuple[int, int, str]] = field(default_factory=list)

    def add(self, text: str, figures: list[dict[str, Any]], kind: str) -> None:
        for figure in figures:
            start = len((self.text + text[: figure["offset"]]).encode())
            calculated = figure.get("kind") == "calculated"
            self.gold.append((start, start + len(figure["text"].encode()), "calculated" if calculated else kind))
        self.text += text.replace("\n", " ").replace("\t", " ").replace("|", "/")


def named(element: Element, name: str) -> bool:
    return element.tag.rpartition("}")[2] == name


def replies_of(case: Path, figures: list[dict[str, Any]], binary: Path) -> Iterator[Reply]:
    """Yield each paragraph that has a gold figure, and each table as Markdown under the lines before it."""
    gold: dict[tuple[str, str, int], list[dict[str, Any]]] = {}
    for figure in figures:
        if not figure.get("optional") and any(c.isdigit() for c in figure["text"]):
            gold.setdefault((figure["file"], figure["part"], figure["paragraph"]), []).append(figure)
    for file in sorted({file for file, _, _ in gold}):
        listed = json.loads(
            subprocess.run([binary, "text", case / file, "--json"], capture_output=True, check=True).stdout
        )
        texts = {(p["part"], p["paragraph"]): p["text"] for p in listed["paragraphs"]}
        for part in sorted({part for name, part, _ in gold if name == file}):
            with zipfile.ZipFile(case / file) as package:
                root = fromstring(package.read(part))
            paragraphs = [e for e in root.iter() if named(e, "p")]
            read = {p: (texts.get((part, n), ""), gold.get((file, part, n), [])) for n, p in enumerate(paragraphs)}
            tables = {next(p for p in t.iter() if named(p, "p")): t for t in root.iter() if named(t, "tbl")}
            in_table = {p for table in tables.values() for p in table.iter()}
            for n, paragraph in enumerate(paragraphs):
                if paragraph in tables:
                    above = [read[p][0] for p in paragraphs[max(n - 2, 0) : n] if p not in in_table and not read[p][1]]
                    yield table_reply(tables[paragraph], above, read)
                elif paragraph not in in_table and read[paragraph][1]:
                    reply = Reply()
                    reply.add(*read[paragraph], "prose")
                    yield reply


def table_reply(table: Element, above: list[str], read: dict[Element, tuple[str, list[dict[str, Any]]]]) -> Reply:
    reply = Reply("".join(f"{line}\n\n" for line in above))
    for n, row in enumerate(e for e in table if named(e, "tr")):
        reply.text += "|"
        for cell in (e for e in row if named(e, "tc")):
            for paragraph in (e for e in cell.iter() if named(e, "p")):
                reply.text += " "
                reply.add(*read[paragraph], "table")
            span = next((int(*e.attrib.values()) for e in cell.iter() if named(e, "gridSpan")), 1)
            reply.text += " |" * span
        reply.text += "\n|---|---|\n" if n == 0 else "\n"
    return reply


def is_set_aside(case: Path) -> bool:
    """These are the cases that the linker was not tuned on either."""
    return int(case.name) % 4 == 0 or int(case.name) % 12 == 1


def measure(case: Path, forms: list[str], binary: Path) -> Counter[tuple[str, str, bool, bool]]:
    """Count a case's gold figures by kind, form, whether the case is set aside, and whether they were verified."""
    gold = json.loads((case / "gold.json").read_text(encoding="utf-8"))
    replies = list(replies_of(case, gold["figures"], binary))
    counts: Counter[tuple[str, str, bool, bool]] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "project")
        folder.mkdir()

        def tieout(*arguments: str | Path, event: dict[str, Any] | None = None) -> Any:
            environment = {**os.environ, "TIEOUT_HOME": f"{scratch}/home"}
            given = json.dumps({**event, "cwd": str(folder)}).encode() if event else b""
            done = subprocess.run(
                [binary, *arguments], cwd=folder, env=environment, input=given, capture_output=True, check=True
            )
            return json.loads(done.stdout or "{}")

        tieout("link", "--json")
        cells = [cell for book in sorted(case.glob("*.xlsx")) for cell in tieout("cells", book, "--json")["cells"]]
        for form in forms:
            for tool, given, result in FORMS[form](cells):
                call = {"hook_event_name": "post_tool_call", "session_id": form, "tool_name": tool, "tool_input": given}
                tieout("hook", "hermes", event={**call, "extra": {"result": result}})
            seen = None
            for reply in replies:
                said = {"hook_event_name": "transform_llm_output", "session_id": form}
                tieout("hook", "hermes", event={**said, "extra": {"response_text": reply.text}})
                verdict = tieout("evidence", "--conversation", form, "--json")
                figures, seen = verdict["figures"] if verdict.get("at") != seen else [], verdict.get("at")
                verified = [(f["start"], f["end"]) for f in figures if f["status"] != "not_verified"]
                for start, end, kind in reply.gold:
                    found = any(a < end and start < b for a, b in verified)
                    counts["decoy" if gold["set"] == "decoys" else kind, form, is_set_aside(case), found] += 1
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--every-form", action="store_true")
    parser.add_argument("--bin", type=Path)
    options = parser.parse_args()
    cases = [
        case for name in ("prose", "tables", "decoys") for case in sorted((options.cases / name).resolve().iterdir())
    ]
    names = list(FORMS)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        binary = options.bin or build(Path(scratch))
        forms = [names if options.every_form else [names[n % len(names)]] for n in range(len(cases))]
        counts = sum(pool.map(measure, cases, forms, [binary] * len(cases)), Counter())

    def share(kind: str, form: str | None = None, aside: bool | None = None) -> tuple[float, int]:
        chosen = {
            key: n for key, n in counts.items() if key[0] == kind and form in (None, key[1]) and aside in (None, key[2])
        }
        total = sum(chosen.values())
        return 100 * sum(n for key, n in chosen.items() if key[3]) / max(total, 1), total

    kinds = ("prose", "calculated", "table", "decoy")
    print(f"{'Verified, of':16}" + "".join(f"{kind:>18}" for kind in kinds))
    rows = [("All", None, None), ("Tuned on", None, False), ("Set aside", None, True), *((n, n, None) for n in names)]
    for label, form, aside in rows:
        print(f"{label:16}" + "".join("{:8.2f}% of {:5}".format(*share(kind, form, aside)) for kind in kinds))
    prose, table, decoy = share("prose")[0], share("table")[0], share("decoy")[0]
    return judge(
        [
            Target("at least 75% of true prose figures are supported", f"{prose:.1f}%", prose >= 75),
            Target("at least 90% of true table figures are supported", f"{table:.1f}%", table >= 90),
            Target("at most 1% of decoy figures are", f"{decoy:.2f}%", decoy <= 1),
        ]
    )


if __name__ == "__main__":
    sys.exit(main())
