#!/usr/bin/env python3
"""Time each view of the web interface on a large project, beside the call for its data. Exits 1 on a missed target.

    web_views.py [FOLDER]

FOLDER holds documents and workbooks, such as linkbench's large case; it is copied, never changed. Without one, a
generated pack of about 9,000 figures is used. The project is linked, and then every number in its workbooks changes.
A view is usable at the first frame that is painted with its content. Needs Go, Chromium, playwright and openpyxl.
"""

from __future__ import annotations

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import harness
import openpyxl
import packs
from playwright.sync_api import Page, sync_playwright

LIMIT_MS = 1000
ROUNDS = 3

# Each view's address, the operation that it waits for, and what is on the page once it is usable.
VIEWS = [
    ("overview", "overview", ".tiles"),
    ("questions", "questions", ".question, .empty"),
    ("figures", "figures", ".rows li"),
    ("check", "check", ".rows li"),
    ("changes", "changes", ".change-card"),
    ("map", "changes", ".box"),
    ("review", "review_document", ".review-section, .review-paper"),
    ("releases", "releases", ".rows li"),
    ("releases/{release}", "show", ".change-card"),
]
NOTE_WHEN_USABLE = """
new MutationObserver((_, observer) => {
  if (!window.wanted || !document.querySelector("main")?.querySelector(window.wanted)) return;
  observer.disconnect();
  requestAnimationFrame(() => setTimeout(() => { window.usableAt = performance.now(); }));
}).observe(document, {childList: true, subtree: true});
window.wanted = localStorage.getItem("wanted");
"""
TIMES = """(operation) => {
  const call = performance.getEntriesByType("resource").find((entry) => entry.name.includes(`/api/v1/${operation}?`));
  return [call.duration, window.usableAt - call.responseEnd];
}"""
SCROLL_THE_MAP = """async () => {
  const graph = document.querySelector(".graph"), frames = [];
  for (let step = 1, last = performance.now(); step <= 100; step++) {
    graph.scrollTop = (graph.scrollHeight * step) / 100;
    await new Promise(requestAnimationFrame);
    frames.push(performance.now() - last);
    last = performance.now();
  }
  return frames;
}"""


def change_every_number(workbook: Path) -> None:
    book = openpyxl.load_workbook(workbook, data_only=True)
    for cell in (cell for sheet in book for row in sheet.iter_rows() for cell in row):
        is_year = isinstance(cell.value, int) and 1900 <= cell.value <= 2100
        if isinstance(cell.value, int | float) and not is_year:
            cell.value *= 2
    book.save(workbook)


def time_view(page: Page, address: str, operation: str, content: str) -> tuple[float, float]:
    """Return the milliseconds of the call, and those from its end until the view is usable, on a fresh load."""
    page.evaluate(
        "([wanted, to]) => { localStorage.wanted = wanted; history.pushState(null, '', to) }", [content, address]
    )
    page.reload()
    while not page.evaluate("window.usableAt"):
        page.wait_for_timeout(50)
    call, drawing = page.evaluate(TIMES, operation)
    return call, drawing


def measure(sign_in: str, project: str, release: str) -> list[harness.Target]:
    targets = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_viewport_size({"width": 1400, "height": 900})
        page.add_init_script(NOTE_WHEN_USABLE)
        page.goto(sign_in)
        page.wait_for_selector("nav")
        for view, operation, content in VIEWS:
            address = f"#/p/{project}/{view.format(release=release)}"
            calls, drawings = zip(*(time_view(page, address, operation, content) for _ in range(ROUNDS)), strict=True)
            drawing = statistics.median(drawings)
            measured = f"{drawing:.0f} ms, after a call of {statistics.median(calls):.0f} ms"
            if view == "map":
                measured += f"; a frame while scrolling takes {statistics.median(page.evaluate(SCROLL_THE_MAP)):.0f} ms"
            targets.append(
                harness.Target(f"{view} is usable within a second of its data", measured, drawing < LIMIT_MS)
            )
    return targets


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?")
    given = parser.parse_args().folder
    with tempfile.TemporaryDirectory() as scratch:
        project = harness.Project(harness.build(Path(scratch)), Path(scratch) / "pack")
        if given:
            shutil.copytree(given, project.folder, copy_function=shutil.copyfile)
        else:
            packs.write_statements(project.folder, 4)
        linked = project.run("link")
        for workbook in project.folder.glob("*.xlsx"):
            change_every_number(workbook)
        release = project.run("prepare")["release"]
        print(f"{len(linked['figures'])} figures, {len(release['changes'])} changes, load {os.getloadavg()[0]:.1f}")
        environment = {**os.environ, "TIEOUT_HOME": f"{project.folder}-home"}
        command = [str(project.binary), "serve", "--no-open"]
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                return harness.judge(measure(server.stdout.readline().strip(), linked["project"]["id"], release["id"]))
            finally:
                server.terminate()


if __name__ == "__main__":
    sys.exit(main())
