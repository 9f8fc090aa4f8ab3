"""Print, as JSON, what independent readers find in the files of a folder that were made from gallery.yaml."""

import io
import json
import sys
from pathlib import Path
from typing import Any

import docx
import jsonschema
import openpyxl
import pptx


def charts(deck: Any) -> list[str]:
    """Return each chart's kind, having checked that its workbook holds what it draws."""
    kinds = []
    for chart in (shape.chart for slide in deck.slides for shape in slide.shapes if shape.has_chart):
        sheet = openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob)).worksheets[0]
        drawn = [(series.name, *series.values) for series in chart.series]
        assert drawn == list(sheet.iter_cols(min_col=2, values_only=True)), drawn
        kinds.append(chart.chart_type.name)
    return kinds


def main(folder: Path, spec: Path, schema: Path) -> None:
    jsonschema.validate(json.loads(spec.read_text()), json.loads(schema.read_text()))
    deck, report = pptx.Presentation(str(folder / "Gallery.pptx")), docx.Document(str(folder / "Gallery.docx"))
    found = [f"chart {kind}" for kind in charts(deck)]
    for slide in deck.slides:
        found.append(f"layout {slide.slide_layout.name}")
        found += [f"placeholder {shape.text}" for shape in slide.placeholders if shape.has_text_frame]
    found += [f"{p.style.name if p.style else ''} {p.text}" for p in report.paragraphs]
    for name in ("Summary.xlsx", "Plan.xlsx"):
        for values in (False, True):
            sheet = openpyxl.load_workbook(folder / name, data_only=values).worksheets[0]
            found += [f"{name} {c.coordinate} {c.data_type} {c.value}" for row in sheet.iter_rows() for c in row]
    json.dump(found, sys.stdout)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
