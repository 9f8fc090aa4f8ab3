"""What the benchmarks share: building and running tieout, timing whole processes side by side, and judging targets."""

from __future__ import annotations

import json
import os
import platform
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent

# The variable that names a file in which `judge` leaves the targets, for all.py.
RESULTS = "TIEOUT_BENCH_RESULTS"


@dataclass(frozen=True)
class Contender:
    """A command to measure. `prepare` runs before each of its runs, off the clock."""

    name: str
    command: Sequence[str | Path]
    prepare: Callable[[], None] | None = None


@dataclass(frozen=True)
class Measurement:
    seconds: float
    cpu_seconds: float
    megabytes: float


@dataclass(frozen=True)
class Target:
    claim: str
    measured: str
    met: bool


class Refused(Exception):
    """tieout would not do it."""


@dataclass(frozen=True)
class Project:
    binary: Path
    folder: Path

    def run(self, *arguments: object) -> Any:
        command = [str(self.binary), "-C", str(self.folder), *map(str, arguments), "--json"]
        environment = {**os.environ, "TIEOUT_HOME": f"{self.folder}-home"}
        answer = json.loads(subprocess.run(command, env=environment, capture_output=True, check=False).stdout)
        if "error" in answer:
            raise Refused(answer["error"]["message"])
        return answer

    def edit(self, name: str, text: dict[str, Any], new: str) -> None:
        place = ["--part", text["part"], "--paragraph", text["paragraph"]]
        release = self.run("edit", name, *place, f"--old={text['text']}", f"--new={new}")["release"]
        self.run("approve", release["id"], "--yes", "--acknowledge")


def validator_errors(file: Path) -> Counter[str]:
    report = subprocess.run([os.environ["TIEOUT_OOXML_VALIDATOR"], file], capture_output=True, check=False).stdout
    return Counter(json.dumps(error, sort_keys=True) for error in json.loads(report)["errors"])


def build(folder: Path) -> Path:
    """Build tieout as it is released, into `folder`, unless TIEOUT_BIN names one to measure."""
    if given := os.environ.get("TIEOUT_BIN"):
        return Path(given).resolve()
    binary = folder / "tieout"
    command = ["go", "build", "-trimpath", "-o", str(binary), "./cmd/tieout"]
    subprocess.run(command, cwd=ROOT, env={**os.environ, "CGO_ENABLED": "0"}, check=True)
    return binary


def python(program: str, *arguments: str | Path) -> list[str | Path]:
    """Return the command that runs a Python program in a process of its own."""
    return [sys.executable, "-c", program, *arguments]


def run(command: Sequence[str | Path]) -> Measurement:
    """Run a command once, from start to exit, with its output thrown away. Needs Linux or macOS.

    On Linux a child's peak memory is never below its parent's, so keep the calling process small.
    """
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            errors.seek(0)
            sys.exit(f"{command[0]} ended with status {process.returncode}:\n{errors.read().decode(errors='replace')}")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Measurement(seconds, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6)


def compare(contenders: Sequence[Contender], rounds: int) -> dict[str, Measurement]:
    """Return each contender's best times and worst memory.

    Each round runs them all in a new order, so that a busy moment favours none.
    """
    runs: dict[str, list[Measurement]] = {c.name: [] for c in contenders}
    shuffler = random.Random(0)
    for _ in range(rounds):
        for contender in shuffler.sample(list(contenders), len(contenders)):
            if contender.prepare:
                contender.prepare()
            runs[contender.name].append(run(contender.command))
    return {
        name: Measurement(min(m.seconds for m in ms), min(m.cpu_seconds for m in ms), max(m.megabytes for m in ms))
        for name, ms in runs.items()
    }


def print_table(results: dict[str, Measurement], baseline: str) -> None:
    """Print the measurements, with each time as a multiple of the baseline's."""
    width = max(map(len, results))
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    print(f"{'':{width}}  seconds  CPU seconds  peak MB  ratio")
    for name, m in results.items():
        ratio = m.seconds / results[baseline].seconds
        print(f"{name:{width}}  {m.seconds:7.2f}  {m.cpu_seconds:11.2f}  {m.megabytes:7.0f}  {ratio:5.1f}")


def judge(targets: Sequence[Target]) -> int:
    """Print each target, and return the exit status: 1 if any was missed."""
    for target in targets:
        print(f"{'met' if target.met else 'MISSED'}: {target.claim} ({target.measured})")
    if results := os.environ.get(RESULTS):
        Path(results).write_text(json.dumps([asdict(target) for target in targets]), encoding="utf-8")
    return int(not all(target.met for target in targets))
