"""Accept or reject all tracked changes in a Word file's body, with python-docx: review.py accept|reject FILE."""

import sys

import docx
from docx.oxml.ns import qn

if __name__ == "__main__":
    verdict, path = sys.argv[1:]
    kept, dropped = ("ins", "del") if verdict == "accept" else ("del", "ins")
    document = docx.Document(path)
    for change in document.element.xpath(f"//w:{dropped}"):
        change.getparent().remove(change)
    for change in document.element.xpath(f"//w:{kept}"):
        for run in list(change):
            change.addprevious(run)
        change.getparent().remove(change)
    for text in document.element.xpath("//w:delText"):
        text.tag = qn("w:t")
    document.save(path)
