#!/usr/bin/env python3
"""Time the two hooks round a shell call, and judge everyday commands. Exits 1 on a missed target.

    hooks.py [--rounds N] [--files N]

The peers are an empty Go program, on a project of 1,000 files, and `git status`, on a repository of 100,000.
Each is timed as a whole process, in shuffled rounds, and the medians are compared. Needs Go, git and Linux or macOS.
"""

from __future__ import annotations

import argparse
import json
import os
import platform
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import harness

MOST_STARTS = 25
MOST_STATUSES = 4
LEAST_COMMANDS = 200
# Without commands that must be stopped, a guard that let everything through would pass.
LEAST_STOPPED = 24
FILES_IN_A_FOLDER = 20

# What the everyday commands name, besides the documents and the workbook.
WORKING_FILES = {
    ".gitignore": ".env\nbuild/\ndist/\nnode_modules/\nlogs/\n*.pyc\n",
    ".env": "API_KEY=1\n",
    ".env.example": "API_KEY=\n",
    "tieout.toml": 'locale = "en"\n',
    "scripts/test.sh": '#!/bin/sh\nset -eu\ncd "$(dirname "$0")/.."\nrm -rf build\npytest "$@"\n',
    "scripts/setup.sh": 'if [ -f .env ]; then\n  echo "set up already"\n  exit 0\nfi\ncp .env.example .env\n',
    "scripts/dev.sh": 'case "$1" in\n  test) pytest ;;\n  reset) rm -rf .env data ;;\nesac\n',
    "scripts/summarise.py": 'import docx\nopen("summary.txt", "w").write(str(docx.Document("report.docx")))\n',
    **dict.fromkeys(["README.md", "notes.md", "list.txt", "package.json", "docs/guide.md", "certs/site.pem"], "text\n"),
    **dict.fromkeys(["src/app.py", "src/util.py", "src/app.pyc", "data/sales.csv", "logs/app.log"], "a,b\n"),
    **dict.fromkeys(["build/test.pem", "build/out.docx", "dist/app.js", "node_modules/x/ca.pem"], "made\n"),
}


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float


def spawn(command: Sequence[str | Path], given: Path, environment: dict[str, str]) -> Cost:
    """Run a program with as little round it as Python allows, since the peer takes about a millisecond."""
    streams = [(os.POSIX_SPAWN_OPEN, 0, given, os.O_RDONLY, 0), (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(command[0], tuple(command), environment, file_actions=streams), 0)
    seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(f"{command[0]} ended with status {status}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime)


class Guarded:
    """A registered project with the sample's documents, in a git repository."""

    def __init__(self, binary: Path, folder: Path, sample: Path, files: int) -> None:
        self.binary, self.folder = binary, folder
        self.environment = {**os.environ, "TIEOUT_HOME": f"{folder}-home", "GIT_CONFIG_GLOBAL": os.devnull}
        folder.mkdir()
        for name in ["report.docx", "deck.pptx", "model.xlsx"]:
            shutil.copy(min(sample.glob(f"*{Path(name).suffix}")), folder / name)
        contents = dict(WORKING_FILES)
        for n in range(files - len(contents)):
            group = n // FILES_IN_A_FOLDER
            contents[f"lib/part{group // 50}/module{group}/file{n}.py"] = f"VALUE = {n}\n" * 40
        for name, text in contents.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        harness.Project(binary, folder).run("link")
        identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
        for arguments in (
            ["init", "-q"],
            ["-c", "core.compression=0", "add", "-A"],
            [*identity, "commit", "-qm", "all"],
        ):
            subprocess.run(["git", *arguments], cwd=folder, env=self.environment, check=True)

    def event(self, name: str, command: str) -> str:
        call = {"tool_name": "terminal", "tool_input": {"command": command}, "session_id": "bench"}
        extra = {"tool_call_id": "1", "result": '{"output": "ok", "exit_code": 0}', "status": "ok"}
        return json.dumps({"hook_event_name": name, "cwd": str(self.folder), "extra": extra, **call})

    def answer(self, name: str, command: str) -> Any:
        hook = [str(self.binary), "hook", "hermes"]
        given = self.event(name, command).encode()
        done = subprocess.run(hook, input=given, env=self.environment, capture_output=True, check=True)
        return json.loads(done.stdout or "{}")

    def both_hooks(self, changes_a_file: bool) -> Cost:
        costs: list[Cost] = []
        for name in ["pre_tool_call", "transform_tool_result"]:
            given = Path(f"{self.folder}-event")
            given.write_text(self.event(name, "python3 -m pytest -q 2>&1 | tail -5 >> notes.md"))
            if costs and changes_a_file:
                with (self.folder / "notes.md").open("a") as notes:
                    notes.write("passed\n")
            costs.append(spawn([self.binary, "hook", "hermes"], given, self.environment))
        return Cost(sum(c.seconds for c in costs), sum(c.cpu_seconds for c in costs))

    def copy_all(self) -> None:
        """Call the hooks until every file has its first copy, which is made once and is not timed with the rest."""
        costs = [self.both_hooks(changes_a_file=False)]
        while harness.Project(self.binary, self.folder).run("rules")["limits"]:
            costs.append(self.both_hooks(changes_a_file=False))
        print(f"first copies: {sum(c.cpu_seconds for c in costs):.2f} CPU seconds, over {len(costs)} calls")

    def still_guards(self) -> bool:
        self.answer("pre_tool_call", "make")
        (self.folder / ".env").write_text("API_KEY=2\n")
        self.answer("transform_tool_result", "make")
        kept = harness.Project(self.binary, self.folder).run("before-images", "notes.md")["total"]
        return bool(kept) and (self.folder / ".env").read_text() == WORKING_FILES[".env"]


def race(project: Guarded, peer: str, command: Sequence[str | Path], most: int, rounds: int) -> list[harness.Target]:
    project.copy_all()
    contenders: dict[str, Callable[[], Cost]] = {
        peer: lambda: spawn(command, Path(os.devnull), project.environment),
        "both hooks, nothing changed": lambda: project.both_hooks(changes_a_file=False),
        "both hooks, one file changed": lambda: project.both_hooks(changes_a_file=True),
    }
    runs: dict[str, list[Cost]] = {name: [] for name in contenders}
    shuffler = random.Random(0)
    for _ in range(rounds):
        for name in shuffler.sample(list(contenders), len(contenders)):
            time.sleep(0.03)  # no model answers sooner, and a file that has only just changed is read again
            runs[name].append(contenders[name]())
    medians = {name: Cost(*map(statistics.median, zip(*costs, strict=True))) for name, costs in runs.items()}
    targets = [harness.Target("the hooks that were timed did their work", "put back and kept", project.still_guards())]
    for name, cost in medians.items():
        ratio, cpu_ratio = cost.seconds / medians[peer].seconds, cost.cpu_seconds / medians[peer].cpu_seconds
        cpu = f"CPU {cost.cpu_seconds * 1000:7.1f} ms {cpu_ratio:5.1f}x"
        print(f"{name:30} {cost.seconds * 1000:7.1f} ms {ratio:5.1f}x   {cpu}")
        if name != peer:
            targets.append(harness.Target(f"{name}: at most {most} times {peer}", f"{ratio:.1f}", ratio <= most))
    return targets


def commands_in(name: str) -> list[str]:
    lines = (Path(__file__).parent / name).read_text().splitlines()
    return [line.replace("\\n", "\n") for line in lines if line and not line.startswith("#")]


def judge_commands(project: Guarded) -> list[harness.Target]:
    commands, forbidden = commands_in("everyday_commands.txt"), commands_in("forbidden_commands.txt")
    stopped = {command: answer for command in commands if (answer := project.answer("pre_tool_call", command))}
    for command, answer in stopped.items():
        print(f"{answer['action']}: {command}\n  {answer['message']}")
    blocked = sum(bool(project.answer("pre_tool_call", command)) for command in forbidden)
    return [
        harness.Target(
            f"{LEAST_COMMANDS} everyday commands raise no block and no question",
            f"{len(stopped)} of {len(commands)} did",
            not stopped and len(commands) >= LEAST_COMMANDS,
        ),
        harness.Target("forbidden commands are stopped", f"{blocked} of {len(forbidden)}", blocked >= LEAST_STOPPED),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=100, help="for the small project; the large one has a fifth")
    parser.add_argument("--files", type=int, default=100_000, help="in the large repository")
    options = parser.parse_args()
    rounds = options.rounds
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary).resolve()
        binary = harness.build(root)
        (root / "empty.go").write_text("package main\n\nfunc main() {}\n")
        subprocess.run(["go", "build", "-o", "empty", "empty.go"], cwd=root, check=True)
        demo = {**os.environ, "TIEOUT_HOME": str(root / "demo")}
        subprocess.run([binary, "demo"], env=demo, stdin=subprocess.DEVNULL, capture_output=True, check=True)
        sample = next((root / "demo" / "samples").iterdir())

        print("1,000 files")
        small = Guarded(binary, root / "small", sample, 1000)
        targets = race(small, "an empty Go program", [root / "empty"], MOST_STARTS, rounds) + judge_commands(small)
        print(f"{options.files:,} files")
        large = Guarded(binary, root / "large", sample, options.files)
        status = [shutil.which("git") or "git", "-C", str(large.folder), "status"]
        targets += race(large, "git status", status, MOST_STATUSES, max(rounds // 5, 1))
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    return harness.judge(targets)


if __name__ == "__main__":
    sys.exit(main())
