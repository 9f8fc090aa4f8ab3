"""What checking a reply costs against 20 MB of evidence, and how hook time grows with hostile text.

    bench/reply_speed.py [--bin TIEOUT]

Times are CPU seconds of the whole hook process, the best of several interleaved runs.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness import Target, build, judge

MB = 1 << 20
MEASURES = [
    "revenue",
    "cost",
    "margin",
    "headcount",
    "orders",
    "returns",
    "churn",
    "backlog",
    "rent",
    "freight",
    "rebates",
    "royalties",
]

# Each makes a text of about n bytes.
HOSTILE: dict[str, Callable[[int], str]] = {
    "one number": lambda n: "7" * n,
    "one sentence of numbers": lambda n: "Revenue " + " ".join(f"{i % 9973}.5%" for i in range(n // 8)),
    "one figure over and over": lambda n: "Revenue rose 12.5%. " * (n // 20),
    "one figure to a line": lambda n: "".join(f"- Sales: ${i}\n" for i in range(n // 16)),
    "one wide row": lambda n: "|a" * (n // 8) + "\n" + "|12.5" * (n // 7),
    "one long table": lambda n: "|a|b|\n|-|-|\n" + "".join(f"|sales|{i % 50}.5|\n" for i in range(n // 13)),
    "many tables": lambda n: "".join(f"|a|b|\n|-|-|\n|sales|{i}.5|\n\n" for i in range(n // 30)),
    "marks never closed": lambda n: '[a](`*_"“(<' * (n // 14) + " 5%",
    "quotes and commas": lambda n: '"1,' * (n // 3),
    "claims": lambda n: "I made a.pptx and saved the deck and " * (n // 37),
    "deep JSON": lambda n: '{"a":[' * (n // 6) + "1",
    "JSON in JSON": lambda n: json.dumps([json.dumps({"k": f"sales {i}.5\n[1"}) for i in range(n // 34)]),
    "tags never closed": lambda n: "<div>" + "<table><td colspan=99>1.5&#" * (n // 27),
    "spaces": lambda n: ("1.5" + " " * 997) * (n // 1000),
}


class Agent:
    def __init__(self, binary: Path, scratch: Path) -> None:
        self.binary, self.folder = binary, scratch / "project"
        self.folder.mkdir()
        self.environment = {**os.environ, "TIEOUT_HOME": str(scratch / "home")}
        subprocess.run([binary, "link"], cwd=self.folder, env=self.environment, capture_output=True, check=True)

    def hook(self, chat: str, event: dict[str, Any]) -> tuple[float, str]:
        given = json.dumps({**event, "session_id": chat, "cwd": str(self.folder)})
        return timed([self.binary, "hook", "hermes"], given, self.environment)

    def reads(self, chat: str, text: str, command: str = "curl -s https://example.org/data") -> float:
        call = {"hook_event_name": "post_tool_call", "tool_name": "terminal", "tool_input": {"command": command}}
        return self.hook(chat, {**call, "extra": {"result": json.dumps({"output": text})}})[0]

    def replies(self, chat: str, text: str) -> tuple[float, str]:
        return self.hook(chat, {"hook_event_name": "transform_llm_output", "extra": {"response_text": text}})


def timed(command: list[str | Path], given: str = "", environment: dict[str, str] | None = None) -> tuple[float, str]:
    with tempfile.TemporaryFile("w+", encoding="utf-8") as stdin, tempfile.TemporaryFile("w+", encoding="utf-8") as out:
        stdin.write(given)
        stdin.seek(0)
        process = subprocess.Popen(command, stdin=stdin, stdout=out, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            sys.exit(f"{command[0]} ended with status {process.returncode}")
        out.seek(0)
        return usage.ru_utime + usage.ru_stime, out.read()


def empty_program(scratch: Path) -> Path:
    (scratch / "empty.go").write_text("package main\n\nfunc main() {}\n")
    subprocess.run(
        ["go", "build", "-o", "empty", "empty.go"], cwd=scratch, env={**os.environ, "CGO_ENABLED": "0"}, check=True
    )
    return scratch / "empty"


def fill(agent: Agent, chat: str) -> tuple[str, int]:
    """Give the agent 20 MB, half tables and half prose. Return a reply that quotes it, and its number of figures."""
    rng = random.Random(0)
    quoted = []
    for page in range(200):
        lines, size = ["Branch," + ",".join(MEASURES)] if page % 2 else [], 0
        while size < MB // 10:
            name = "".join(rng.choice("bdgklmnprstv") + rng.choice("aeiou") for _ in range(4)).title()
            values = [rng.randrange(1000, 999_999) for _ in MEASURES]
            measure = rng.randrange(len(MEASURES))
            sentence = f"At the {name} branch, {MEASURES[measure]} came to {values[measure]:,} over the year."
            lines.append(",".join([name, *map(str, values)]) if page % 2 else sentence)
            size += len(lines[-1]) + 1
        if page % 21 == 0:
            quoted.append(f"{name} {MEASURES[measure]} was {values[measure]:,}.")
        agent.reads(chat, "\n".join(lines))
    return " ".join(quoted) + " Overall growth was 12.5%, and the market is worth $3.1 billion.", len(quoted) + 2


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        agent, empty = Agent(options.bin or build(scratch), scratch), empty_program(scratch)
        reply, figures = fill(agent, "large")
        rounds = [(timed([empty])[0], agent.replies("large", reply)) for _ in range(15)]
        start, (check, answer) = min(r[0] for r in rounds), min(r[1] for r in rounds)
        line = json.loads(answer)["replace"].splitlines()[-1]
        print(f"An empty Go program: {1000 * start:.2f} ms.")
        print(f"A reply of {figures} figures against 20 MB: {1000 * check:.1f} ms.")
        print(line)

        print(f"{'CPU seconds, as a result and then as a reply':46}{'128 KB':>8}{'1 MB':>8}{'growth':>8}")
        growths = []
        for label, make in HOSTILE.items():
            costs = []
            for size in (MB // 8, MB):
                text, chats = make(size), [f"{label} {size} {n}" for n in range(2)]
                typed = f"curl -s https://example.org/data # {text[::-1]}"
                costs.append(
                    min(agent.reads(c, text) + agent.reads(c, "", typed) + agent.replies(c, text)[0] for c in chats)
                )
            growths.append(costs[1] / costs[0])
            print(f"{label:46}{costs[0]:8.2f}{costs[1]:8.2f}{growths[-1]:8.1f}")
    return judge(
        [
            Target(
                "the check costs at most 100 starts of an empty Go program",
                f"{check / start:.0f}",
                check <= 100 * start,
            ),
            Target(
                "it finds just the two made-up figures", line, line == "tieout: Not verified: 12.5% and $3.1 billion."
            ),
            Target("8 times the text costs at most 12 times as much", f"{max(growths):.1f}", max(growths) <= 12),
        ]
    )


if __name__ == "__main__":
    sys.exit(main())
