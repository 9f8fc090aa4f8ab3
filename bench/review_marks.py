#!/usr/bin/env python3
"""Measure how many of the review room's marks sit on their own figure.

    bench/review_marks.py FOLDER...             # each folder is a project, such as linkbench's large case
    bench/review_marks.py --alone FILE...       # each document is a project by itself

The judge shares nothing with tieout's way of placing marks. LibreOffice converts the original file, and pdftotext
reads the words and their boxes. A mark is right if the words under it are its figure, and the text that pdftotext
reads around them is that figure's own: a stretch that occurs once in the whole document. So a mark on an equal number
elsewhere is never right. As a check on the judge, it is also given each mark moved to the next equal number.
"""

from __future__ import annotations

import argparse
import base64
import html
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import unicodedata
import urllib.error
import urllib.request
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

from harness import Project, Refused, Target, build, judge

WORD = re.compile(r'<word xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)</word>')
SLACK = 2.0  # points
REACHES = [4 * 2**n for n in range(11)]


@dataclass(frozen=True)
class Word:
    left: float
    top: float
    right: float
    bottom: float
    start: int
    end: int


def squeeze(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).upper().split())


class Printed:
    """A document as pdftotext reads it: all its characters but spaces, and the words of each page."""

    def __init__(self, file: Path, scratch: Path) -> None:
        target = "pdf"
        if file.suffix.startswith(".p"):
            target += ':impress_pdf_Export:{"ExportHiddenSlides":{"type":"boolean","value":"true"}}'
        profile = f"-env:UserInstallation={(scratch / 'profile').as_uri()}"
        convert = ["soffice", profile, "--headless", "--convert-to", target, "--outdir", str(scratch), str(file)]
        subprocess.run(convert, capture_output=True, check=True)
        pdf = scratch / f"{file.stem}.pdf"
        # pdftotext drops what runs off the foot of a slide, which the room shows. So the pages are made longer.
        pdf.write_bytes(re.sub(rb"(/MediaBox ?\[0) 0 ", rb"\1 -2000 ", pdf.read_bytes()))
        read = ["pdftotext", "-raw", "-bbox", str(pdf), "-"]
        self.text = ""
        self.pages: list[list[Word]] = []
        for page in subprocess.run(read, capture_output=True, check=True, text=True).stdout.split("<page ")[1:]:
            self.pages.append([])
            for left, top, right, bottom, word in WORD.findall(page):
                start = len(self.text)
                self.text += squeeze(html.unescape(word))
                self.pages[-1].append(Word(float(left), float(top), float(right), float(bottom), start, len(self.text)))

    def under(self, rect: dict[str, Any]) -> list[Word]:
        """Return the words under a rectangle, or none if it sticks out beyond them."""
        left, top, right, bottom = rect["box"]
        page = self.pages[rect["page"] - 1] if rect["page"] <= len(self.pages) else []
        words = [w for w in page if top < (w.top + w.bottom) / 2 < bottom and w.left + 1 < right and w.right - 1 > left]
        fits = words and min(w.left for w in words) - SLACK < left and right < max(w.right for w in words) + SLACK
        return words if fits else []


def verdict(printed: Printed, whole: str, start: int, figure: str, rects: list[dict[str, Any]]) -> str:
    """Judge the rectangles of the figure that is at `start` in the document's whole text."""
    if not rects:
        return "not placed"
    words = [word for rect in rects for word in printed.under(rect)]
    covered = {at for word in words for at in range(word.start, word.end)}
    places = [at for at in sorted(covered) if printed.text.startswith(figure, at) and at + len(figure) - 1 in covered]
    if not places:
        return "on other text"
    for reach in REACHES:
        for before, after in (reach, reach), (reach, 0), (0, reach):
            before = min(before, start)
            own = whole[start - before : start + len(figure) + after]
            there = any(at >= before and printed.text.startswith(own, at - before) for at in places)
            if there and whole.find(own) == whole.rfind(own):
                return "right"
    return "on an equal number, not confirmed as its own"


class Server:
    def __init__(self, address: str) -> None:
        self.origin, code = re.split(r"/#.*=", address)
        self.token = ""
        self.token = self.post("/session", {"code": code})["token"]

    def post(self, path: str, body: object) -> Any:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        request = urllib.request.Request(self.origin + path, json.dumps(body).encode(), headers)
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
                return json.load(answer)
        except urllib.error.HTTPError as failure:
            raise Refused(json.load(failure)["error"]["message"]) from None

    def timed(self, operation: str, **body: object) -> tuple[Any, float]:
        start = time.perf_counter()
        return self.post(f"/api/v1/{operation}", body), time.perf_counter() - start


@contextmanager
def serving(project: Project) -> Iterator[Server]:
    command = [str(project.binary), "-C", str(project.folder), "serve", "--no-open", "--listen", "127.0.0.1:0"]
    environment = {**os.environ, "TIEOUT_HOME": f"{project.folder}-home"}
    with subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield Server(server.stdout.readline().strip())
        finally:
            server.terminate()


def measure(server: Server, file: Path, scratch: Path, misses: bool) -> Counter[str]:
    side = server.timed("review_document", file=file.name)[0]["now"]
    drawn, drawing = server.timed("review_pages", file=file.name)
    picture, painting = server.timed("review_picture", sha256=drawn["sha256"], page=1, width=1200)
    start = time.perf_counter()
    printed = Printed(file, scratch)
    converting = time.perf_counter() - start

    texts = [paragraph["text"] for paragraph in side["paragraphs"]]
    squeezed = [squeeze(text) for text in texts]
    whole, starts = "".join(squeezed), [0, *accumulate(map(len, squeezed))]
    counts: Counter[str] = Counter()
    equals: dict[str, list[tuple[int, Any]]] = defaultdict(list)
    for mark, placed in zip(side["marks"], drawn["marks"], strict=True):
        at = starts[mark["paragraph"]] + len(squeeze(texts[mark["paragraph"]][: mark["start"]]))
        found = verdict(printed, whole, at, squeeze(mark["text"]), placed["rects"])
        counts[f"{found}: {placed['unplaced']}" if "unplaced" in placed else found] += 1
        if found == "right":
            equals[squeeze(mark["text"])].append((at, placed["rects"]))
        elif misses:
            print(f"  {found}: {mark['text']!r} in {mark['where']} {placed['rects'][:2]}")
    for figure, places in equals.items():
        for (at, _), (_, rects) in zip(places, places[1:], strict=False):
            counts["moved, and passed" if verdict(printed, whole, at, figure, rects) == "right" else "moved"] += 1
    print(
        f"{file.name}: {counts['right']} of {len(side['marks'])} right on {len(drawn['pages'])} pages; "
        f"drawn in {drawing:.1f} s (LibreOffice and pdftotext alone: {converting:.1f} s); "
        f"a page of {len(base64.b64decode(picture['png'])) // 1000} kB in {painting:.2f} s",
        flush=True,
    )
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--alone", action="store_true", help="the paths are documents, with no workbook")
    parser.add_argument("--misses", action="store_true", help="list each mark that is not right")
    arguments = parser.parse_args()
    projects = [arguments.paths] if arguments.alone else [sorted(path.glob("*.???x")) for path in arguments.paths]

    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        binary = build(scratch)
        for n, files in enumerate(projects):
            project = Project(binary, scratch / f"project-{n}")
            project.folder.mkdir()
            for file in files:
                shutil.copyfile(file, project.folder / file.name)
            project.run("link")
            with serving(project) as server:
                for document in server.timed("review_list")[0]["documents"]:
                    try:
                        counts += measure(server, project.folder / document["file"], scratch, arguments.misses)
                    except (Refused, subprocess.CalledProcessError) as failure:
                        print(f"{document['file']}: {failure}")
                        counts["not drawn"] += document["figures"]

    moved, passed = counts.pop("moved", 0), counts.pop("moved, and passed", 0)
    for name, count in counts.most_common():
        print(f"{count:6} {name}")
    right, total = counts["right"], counts.total()
    return judge(
        [
            Target("98% of marks sit on their own figure", f"{right} of {total}", right >= 0.98 * total),
            Target("the judge fails marks moved to an equal number", f"{moved} of {moved + passed}", passed == 0),
        ]
    )


if __name__ == "__main__":
    sys.exit(main())
