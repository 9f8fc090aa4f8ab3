#!/usr/bin/env python3
"""Measure the DeskRPG backend on a real Hermes home. Exits 1 on a missed target.

    desk_board.py read [--cards 5000]                 a whole board, beside `hermes kanban list --json`
    desk_board.py load [--clients 50] [--seconds 30]  clients that poll and write at once, on loopback

Needs Go, and Hermes' program in TIEOUT_HERMES or on the PATH.
"""

from __future__ import annotations

import argparse
import contextlib
import http.client
import json
import os
import random
import shutil
import signal
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import harness

KEY = "a-key-for-this-benchmark-only"
POLICY = {"version": 1, "mode": "human", "reviewer_profile": None}
APP_TIMEOUT = 15
ROUNDS = 5


@dataclass
class Client:
    address: str
    statuses: Counter[int] = field(default_factory=Counter)
    seconds: list[float] = field(default_factory=list)
    cursor: str = ""
    events: list[dict[str, Any]] = field(default_factory=list)
    written: Counter[tuple[str, str]] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self.connection = http.client.HTTPConnection(self.address, timeout=120)

    def call(self, method: str, path: str, body: Any = None) -> Any:
        """The time noted runs to the answer's last byte."""
        target = f"/deskrpg{path}{'&' if '?' in path else '?'}board=bench"
        headers = {"Authorization": f"Bearer {KEY}", "X-DeskRPG-User-Id": "bench"}
        start = time.perf_counter()
        self.connection.request(method, target, body and json.dumps(body), headers)
        response = self.connection.getresponse()
        data = response.read()
        self.seconds.append(time.perf_counter() - start)
        self.statuses[response.status] += 1
        return json.loads(data) if response.status < 300 else None

    def poll(self) -> None:
        while page := self.call("GET", f"/events?cursor={self.cursor}"):
            self.cursor = page["cursor"]
            self.events += page["events"]
            if not page["has_more"]:
                return

    def write(self, chooser: random.Random) -> None:
        """Makes a card and comments on it. One in ten is then submitted and approved."""
        if not (made := self.call("POST", "/kanban/tasks", {"title": "Work", "review_policy": POLICY})):
            return
        card = made["task"]["id"]
        self.written["task.created", card] += 1
        if self.call("POST", f"/kanban/tasks/{card}/comments", {"body": "A remark"}):
            self.written["task.comment", card] += 1
        if chooser.random() < 0.1 and (moved := self.call("PATCH", f"/kanban/tasks/{card}", {"status": "review"})):
            consent = {"submission_id": moved["task"]["review"]["submission"]["id"], "request_id": card}
            self.written.update([("task.comment", card), ("task.status", card)])
            if self.call("POST", f"/kanban/tasks/{card}/approve", consent):
                self.written.update([("task.run.finished", card), ("task.status", card)])


@contextlib.contextmanager
def serving(folder: Path, hermes: str) -> Iterator[str]:
    binary = harness.build(folder)
    home = folder / "hermes"
    home.mkdir()
    (home / ".env").write_text(f"API_SERVER_KEY={KEY}\n")
    os.environ.update(HOME=str(folder), HERMES_HOME=str(home), HERMES_BIN=hermes, TIEOUT_HOME=str(folder / "state"))
    command = [str(binary), "desk", "serve", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address = server.stdout.readline().strip().removeprefix("http://").rstrip("/")
            Client(address).call("POST", "/kanban/boards", {"slug": "bench", "name": "Bench"})
            yield address
        finally:
            server.send_signal(signal.SIGINT)


def read(address: str, hermes: str, cards: int) -> list[harness.Target]:
    """The cards are made as the app makes them, each with a policy. Some have a parent, and some a comment."""
    client = Client(address)
    ids: list[str] = []
    for n in range(cards):
        card = {"title": f"Card {n}", "body": "What is to be done, in some words. " * 6, "priority": n % 4}
        card |= {"assignee": "default", "review_policy": POLICY, "parents": ids[-1:] if n % 5 == 4 else []}
        ids.append(client.call("POST", "/kanban/tasks", card)["task"]["id"])
        if n % 3 == 0:
            client.call("POST", f"/kanban/tasks/{ids[-1]}/comments", {"body": "A remark"})
    command = [hermes, "kanban", "--board", "bench", "list", "--json"]
    listed = {card["id"] for card in json.loads(subprocess.check_output(command))}
    ours, theirs = [], []
    for _ in range(ROUNDS):
        board = client.call("GET", "/kanban/board")
        ours.append(client.seconds[-1])
        theirs.append(harness.run(command).seconds)
    shown = {card["id"] for column in board["columns"] for card in column["tasks"]}
    fast, slow = statistics.median(ours), statistics.median(theirs)
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}; median of {ROUNDS}; first read {ours[0]:.3f} s")
    return [
        harness.Target("both list the same cards", f"{len(shown)} and {len(listed)}", shown == listed == set(ids)),
        harness.Target(
            "the board is read at least 10 times as fast as by hermes kanban list --json",
            f"{fast:.3f} s and {slow:.2f} s, {slow / fast:.1f} times",
            slow >= 10 * fast,
        ),
    ]


def load(address: str, count: int, seconds: float) -> list[harness.Target]:
    """No client pauses. Each must see every event that any of them caused, once, in the order of Hermes' own rows."""
    clients = [Client(address) for _ in range(count)]
    for client in clients:
        client.poll()
    end = time.monotonic() + seconds

    def work(n: int) -> None:
        client, chooser = clients[n], random.Random(n)
        while time.monotonic() < end:
            client.write(chooser)
            client.poll()
            if chooser.random() < 0.2:
                client.call("GET", "/kanban/board")

    with ThreadPoolExecutor(count) as pool:
        list(pool.map(work, range(count)))
        list(pool.map(Client.poll, clients))
    written = sum((client.written for client in clients), Counter[tuple[str, str]]())
    statuses = sum((client.statuses for client in clients), Counter[int]())
    database = Path(os.environ["HERMES_HOME"], "kanban/boards/bench/kanban.db")
    with contextlib.closing(sqlite3.connect(database)) as db:
        rows = [f"k:{row}" for (row,) in db.execute("SELECT id FROM task_events ORDER BY id")]
    whole = sum(
        Counter((event["kind"], event["task_id"]) for event in client.events) == written
        and [event["id"] for event in client.events if not event["id"].endswith(":status")] == rows
        for client in clients
    )
    times = sorted(taken for client in clients for taken in client.seconds)
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}; {len(times)} requests, {written.total()} events")
    print(f"seconds: median {statistics.median(times):.3f}, 99th percentile {times[len(times) * 99 // 100]:.2f}")
    return [
        harness.Target("no 5xx, and no refusal", str(dict(statuses)), max(statuses) < 300),
        harness.Target("no event is lost, repeated or out of order", f"{whole} of {count} clients", whole == count),
        harness.Target("no answer takes longer than the app waits", f"{times[-1]:.2f} s", times[-1] < APP_TIMEOUT),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["read", "load"])
    parser.add_argument("--cards", type=int, default=5000)
    parser.add_argument("--clients", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=30)
    given = parser.parse_args()
    hermes = os.environ.get("TIEOUT_HERMES") or shutil.which("hermes") or sys.exit("Hermes was not found")
    with tempfile.TemporaryDirectory() as folder, serving(Path(folder), hermes) as address:
        if given.what == "read":
            return harness.judge(read(address, hermes, given.cards))
        return harness.judge(load(address, given.clients, given.seconds))


if __name__ == "__main__":
    sys.exit(main())
