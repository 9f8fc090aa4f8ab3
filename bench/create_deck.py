"""Time the making of one deck by tieout create and by python-pptx: create_deck.py [SLIDES [ROUNDS]]

Half the slides have a table of 8 rows by 4 quarters, and half a column chart of 8 regions by 2 quarters, with its
workbook. Both programs read the numbers from one workbook, and each is timed as a whole process. tieout's time also
covers fitting, the layout check, reading the deck back, tying its figures and staging it.
"""

from __future__ import annotations

import json
import os
import random
import shutil
import sys
import tempfile
from pathlib import Path

import harness

REGIONS = ["North", "South", "East", "West", "Central", "Islands", "Overseas", "Online"]
QUARTERS = ["Q1 2026", "Q2 2026", "Q3 2026", "Q4 2026"]

PEER = """
import sys
import openpyxl
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.enum.text import PP_ALIGN
from pptx.util import Pt

deck = Presentation()
box = (Pt(36), Pt(120), Pt(648), Pt(360))
for n, sheet in enumerate(openpyxl.load_workbook(sys.argv[1], read_only=True)):
    (title, *_), (_, *quarters), *rows = sheet.iter_rows(values_only=True)
    header = ["", *quarters]
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = title
    if n % 2:
        data = CategoryChartData(number_format="#,##0")
        data.categories = [row[0] for row in rows]
        for col in (1, 2):
            data.add_series(header[col], [row[col] for row in rows])
        chart = slide.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *box, data).chart
        chart.has_legend = chart.plots[0].has_data_labels = True
        continue
    table = slide.shapes.add_table(len(rows) + 1, len(header), *box).table
    for r, row in enumerate([header, *rows]):
        for c, value in enumerate(row):
            paragraph = table.cell(r, c).text_frame.paragraphs[0]
            paragraph.text = value if isinstance(value, str) else f"{value:,}"
            if c:
                paragraph.alignment = PP_ALIGN.RIGHT
deck.save(sys.argv[2])
"""

WORKBOOK = """
import json, sys
import openpyxl

book = openpyxl.Workbook()
book.remove(book.active)
for name, rows in json.load(open(sys.argv[1])).items():
    sheet = book.create_sheet(name)
    for row in rows:
        sheet.append(row)
book.save(sys.argv[2])
"""

CONTENT = """
import json, sys
from pptx import Presentation

def content(shape):
    if shape.has_text_frame:
        return shape.text if shape == shape.part.slide.shapes.title else None
    if shape.has_table:
        return [cell.text for cell in shape.table.iter_cells()]
    return [[series.name, series.values] for series in shape.chart.series]

decks = [[[c for c in map(content, s.shapes) if c] for s in Presentation(path).slides] for path in sys.argv[1:]]
sys.exit(0 if decks[0] == decks[1] else "the two decks do not hold the same titles, tables and charts")
"""


def write_inputs(folder: Path, slides: int) -> None:
    numbers = random.Random(0)
    sheets: dict[str, list[list[str | int]]] = {}
    spec = []
    for n in range(slides):
        name = "Product " + "".join(chr(ord("A") + int(digit)) for digit in f"{n:03}")
        sheets[name] = [[f"Units sold of {name}"], ["Region", *QUARTERS]]
        sheets[name] += [[region, *(numbers.randint(3000, 90000) for _ in QUARTERS)] for region in REGIONS]
        block = {"type": "chart", "from": f"{name}!B3:C10", "transpose": True}
        if n % 2 == 0:
            block = {"type": "table", "from": f"{name}!B3:E10"}
        spec.append({"title": f"Units sold of {name}", "blocks": [block]})
    (folder / "spec.json").write_text(json.dumps({"path": "deck.pptx", "slides": spec}))
    (folder / "sheets.json").write_text(json.dumps(sheets))
    harness.run(harness.python(WORKBOOK, folder / "sheets.json", folder / "model.xlsx"))


def main(slides: int = 100, rounds: int = 7) -> int:
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        project = harness.Project(harness.build(scratch), scratch / "project")
        project.folder.mkdir()
        write_inputs(project.folder, slides)
        os.environ["TIEOUT_HOME"] = f"{project.folder}-home"

        def start_afresh() -> None:
            shutil.rmtree(os.environ["TIEOUT_HOME"], ignore_errors=True)
            project.run("link")

        peer = harness.python(PEER, project.folder / "model.xlsx", scratch / "peer.pptx")
        ours: list[str | Path] = [project.binary, "-C", project.folder, "create", "spec.json"]
        contenders = [harness.Contender("tieout", ours, start_afresh), harness.Contender("python-pptx", peer)]
        results = harness.compare(contenders, rounds)
        project.run("approve", project.run("releases")["releases"][0]["id"], "--yes")
        harness.run(harness.python(CONTENT, project.folder / "deck.pptx", scratch / "peer.pptx"))
        harness.print_table(results, "tieout")
        ratio = results["python-pptx"].seconds / results["tieout"].seconds
        return harness.judge([harness.Target("at least 5 times as fast as python-pptx", f"{ratio:.1f}", ratio >= 5)])


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
