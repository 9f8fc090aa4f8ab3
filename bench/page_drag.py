#!/usr/bin/env python3
"""Time the frames of a drag in the page editor, on a page of 2,000 nodes. Exits 1 on a missed target.

Half the nodes are text. The pointer moves once in every frame, and a frame's time runs from one animation frame to
the next. Beside each drag is the same one on the page's SVG export, with nothing but a transform set on one shape:
the least that a browser can do. Needs Go, Chromium and playwright.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import harness
from playwright.sync_api import Page, sync_playwright

FILE = "crowd.scene.json"
# A screen at 60 Hz shows a frame every 16.7 ms; one that is missed makes it 33.
SMOOTH_MS = 25
COLUMNS = 40

FRAMES = """async ([frames, x, y, bare]) => {
  const pointers = document.querySelector(".visual-pointers"), times = [];
  const frame = () => new Promise(requestAnimationFrame);
  for (let i = 1, last = (await frame(), performance.now()); i <= frames; i++) {
    const [dx, dy] = [20 + 150 * Math.sin(i / 20) ** 2, 20 + 90 * Math.sin(i / 13) ** 2];
    if (bare) document.querySelector("[data-id=box0]").setAttribute("transform", `translate(${dx} ${dy})`);
    else pointers.dispatchEvent(new PointerEvent("pointermove", {pointerId: 1, clientX: x + dx, clientY: y + dy}));
    await frame();
    times.push(performance.now() - last);
    last = performance.now();
  }
  return times;
}"""
STORED = "document.querySelector('.visual-standing').ariaBusy === 'false'"


def crowd(nodes: int) -> str:
    listed: list[dict[str, object]] = []
    for i in range(nodes // 2):
        box = {"x": 40 + i % COLUMNS * 60, "y": 40 + i // COLUMNS * 52, "w": 52, "h": 44}
        listed.append({"id": f"box{i}", "type": "ellipse" if i % 3 == 1 else "rect", "fill": "tint", **box})
        listed.append({"id": f"text{i}", "type": "text", "text": "Branch", "size": 14, **box, "h": 17})
    return json.dumps({"version": 1, "canvas": {"w": 2480, "h": 1400}, "nodes": listed})


def wait_for(page: Page, expression: str) -> None:
    """The page's content policy forbids what playwright's own waiting evaluates."""
    while not page.evaluate(f"Boolean({expression})"):
        page.wait_for_timeout(5)


def drag(page: Page, frames: int, across: float, down: float) -> tuple[list[float], float]:
    """Drag from a place on the first box. Return each frame's time, and that from letting go until it is stored."""
    shape = page.locator(".visual-shapes [data-id=box0]")
    box = shape.bounding_box()
    assert box
    x, y = box["x"] + across * box["width"], box["y"] + down * box["height"]
    page.mouse.move(x, y)
    page.mouse.down()
    times: list[float] = page.evaluate(FRAMES, [frames, x, y, False])
    began = page.evaluate("performance.now()")
    page.mouse.up()
    wait_for(page, STORED)
    stored = page.evaluate("performance.now()") - began
    if shape.bounding_box() == box:
        sys.exit("the drag moved nothing")
    page.keyboard.press("Control+z")
    wait_for(page, STORED)
    return times, stored


def summary(times: list[float]) -> tuple[float, str]:
    slow = statistics.quantiles(times, n=20)[-1]
    return slow, f"median {statistics.median(times):.1f} ms, 95th percentile {slow:.1f}, worst {max(times):.0f}"


def measure(sign_in: str, address: str, export: Path, frames: int) -> list[harness.Target]:
    targets = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_viewport_size({"width": 1920, "height": 1080})
        page.goto(export.as_uri())
        print("the SVG export, one shape:", summary(page.evaluate(FRAMES, [frames, 0, 0, True]))[1])
        page.goto(sign_in)
        page.wait_for_selector("nav")
        page.evaluate("(to) => { location.hash = to }", address)
        page.wait_for_selector(".visual-shapes [data-id=box0]")
        wait_for(page, "document.querySelector('.visual-sheet').offsetWidth < 1920")
        for name, across, down in [("moving one shape", 0.5, 0.8), ("resizing it", 1, 1), ("moving all", 0.5, 0.8)]:
            if name == "moving all":
                page.keyboard.press("Control+a")
            times, stored = drag(page, frames, across, down)
            slow, measured = summary(times)
            claim = f"{name}: 95% of frames take under {SMOOTH_MS} ms"
            targets.append(harness.Target(claim, f"{measured}; stored in {stored:.0f} ms", slow < SMOOTH_MS))
    return targets


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--nodes", type=int, default=2000)
    parser.add_argument("--frames", type=int, default=300)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        project = harness.Project(harness.build(Path(scratch)), Path(scratch) / "pack")
        project.folder.mkdir()
        (project.folder / FILE).write_text(crowd(given.nodes))
        address = f"#/p/{project.run('link')['project']['id']}/pages/{FILE}"
        release = project.run("pages", "export", FILE, "--format", "html")["release"]
        project.run("approve", release["id"], "--yes", "--acknowledge")
        print(f"{given.nodes} nodes, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
        environment = {**os.environ, "TIEOUT_HOME": f"{project.folder}-home"}
        command = [str(project.binary), "serve", "--no-open"]
        with subprocess.Popen(
            command, cwd=project.folder, env=environment, stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                assert server.stdout
                sign_in = server.stdout.readline().strip()
                return harness.judge(measure(sign_in, address, project.folder / "crowd.html", given.frames))
            finally:
                server.terminate()


if __name__ == "__main__":
    sys.exit(main())
