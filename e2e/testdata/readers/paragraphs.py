"""Print a document's paragraphs as a JSON list, as python-docx or python-pptx reads them."""

import json
import sys
from collections.abc import Iterator

import docx
import pptx
from docx.table import Table


def word(path: str) -> Iterator[str]:
    for block in docx.Document(path).iter_inner_content():
        if isinstance(block, Table):
            yield from (cell.text for row in block.rows for cell in row.cells)
        else:
            yield block.text


def powerpoint(path: str) -> Iterator[str]:
    for slide in pptx.Presentation(path).slides:
        for shape in slide.shapes:
            if shape.has_text_frame:
                yield from (paragraph.text for paragraph in shape.text_frame.paragraphs)
            elif shape.has_table:
                yield from (cell.text for cell in shape.table.iter_cells())
        if slide.has_notes_slide:
            yield slide.notes_slide.notes_text_frame.text


if __name__ == "__main__":
    path = sys.argv[1]
    read = word if path.endswith(".docx") else powerpoint
    json.dump(list(read(path)), sys.stdout)
