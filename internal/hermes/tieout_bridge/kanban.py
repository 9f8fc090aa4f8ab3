"""Changes Hermes' kanban boards, through the functions that its own commands and dashboard use."""

import contextlib
import importlib
import inspect
import json
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from hermes_cli import kanban_db
from tieout_bridge import Refusal


def _after_checkpoint(check: Callable[[sqlite3.Connection], None]) -> Callable[[sqlite3.Connection], None]:
    """After each commit, 0.19 reports damage if the file is shorter than its header says. But so it is, harmlessly,
    while a reader holds back part of a checkpoint. Here the check counts only once no part is held back.
    """

    def checked(db: sqlite3.Connection) -> None:
        try:
            check(db)
        except sqlite3.DatabaseError:
            busy, frames, copied = db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
            if not busy and frames == copied:
                check(db)

    return checked


if hasattr(kanban_db, "_check_file_length_invariant"):
    kanban_db._check_file_length_invariant = _after_checkpoint(kanban_db._check_file_length_invariant)


def _find(name: str) -> Any:
    """Later versions split the module in three."""
    for module in ("kanban_db", "kanban_db_connect", "kanban_db_dispatch"):
        with contextlib.suppress(ImportError, AttributeError):
            return getattr(importlib.import_module(f"hermes_cli.{module}"), name)
    raise Refusal("unsupported", name)


@contextlib.contextmanager
def _board(board: str) -> Iterator[sqlite3.Connection]:
    with kanban_db.scoped_current_board(board), contextlib.closing(_find("connect")(board=board)) as db:
        try:
            yield db
        except (ValueError, RuntimeError) as refused:
            raise Refusal("refused", refused) from None


@contextlib.contextmanager
def _ending_worker(db: sqlite3.Connection, card: str, wanted: bool) -> Iterator[None]:
    """Hermes forgets the worker of a card that leaves `running`, and would let it work on."""
    query = "SELECT worker_pid, claim_lock FROM tasks WHERE id = ? AND worker_pid IS NOT NULL"
    worker = db.execute(query, (card,)).fetchone() if wanted else None
    yield
    if worker and tuple(db.execute(query, (card,)).fetchone() or ()) != tuple(worker):
        threading.Thread(target=_find("_terminate_reclaimed_worker"), args=tuple(worker)).start()


def prepare(board: str) -> None:
    with _board(board):
        pass


def describe(board: str, fields: dict[str, Any]) -> None:
    kanban_db.write_board_metadata(board, **fields)
    prepare(board)


def call(board: str, function: str, args: dict[str, Any], end_worker: bool = False) -> Any:
    with _board(board) as db, _ending_worker(db, args.get("task_id", ""), end_worker):
        return _find(function)(db, **args)


def create(board: str, args: dict[str, Any]) -> Any:
    # What 0.19 leaves undone is done by a trigger, which lasts for this connection alone, so that no dispatcher
    # sees the card without it.
    steps = []
    with _board(board) as db:
        if args.get("initial_status") == "blocked":  # without this event, the next dispatch releases the card
            steps.append(
                "INSERT INTO task_events (task_id, kind, created_at) VALUES (NEW.task_id, 'blocked', NEW.created_at);"
            )
        if "model_override" in args and "model_override" not in inspect.signature(kanban_db.create_task).parameters:
            model = db.execute("SELECT quote(?)", (args.pop("model_override"),)).fetchone()[0]
            steps.append(f"UPDATE tasks SET model_override = {model} WHERE id = NEW.task_id;")
        if steps:
            when = "AFTER INSERT ON task_events WHEN NEW.kind = 'created'"
            db.execute(f"CREATE TEMP TRIGGER completing {when} BEGIN {' '.join(steps)} END")
        return kanban_db.create_task(db, board=board, **args)


def write(
    board: str,
    card: str,
    was: list[str] | None,
    run_id: int | None,
    columns: dict[str, Any],
    run: dict[str, Any] | None,
    event: str,
    payload: dict[str, Any] | None,
    end_worker: bool,
) -> None:
    """Sets columns for which Hermes has no function, as its dashboard does, if the card is still as expected."""
    with _board(board) as db, _ending_worker(db, card, end_worker), _find("write_txn")(db):
        now = db.execute("SELECT status, current_run_id FROM tasks WHERE id = ?", (card,)).fetchone()
        if not now or (was and now["status"] not in was) or (run_id and now["current_run_id"] != run_id):
            raise Refusal("refused", "the card has changed meanwhile")
        assignments = ", ".join(f"{name} = :{name}" for name in columns)
        db.execute(f"UPDATE tasks SET {assignments} WHERE id = :card", {**columns, "card": card})
        ended = _find("_end_run")(db, card, **run) if run else None
        if event:
            db.execute(
                "INSERT INTO task_events (task_id, run_id, kind, payload, created_at) VALUES (?, ?, ?, ?, ?)",
                (card, ended, event, payload and json.dumps(payload, ensure_ascii=False), int(time.time())),
            )


def attach(board: str, path: str, args: dict[str, Any]) -> Any:
    with _board(board) as db:
        return kanban_db.store_attachment_bytes(db, data=Path(path).read_bytes(), board=board, **args)


def swarm(board: str, workers: list[dict[str, Any]], args: dict[str, Any]) -> dict[str, Any]:
    """Hermes commits each card by itself, so a failure is returned with the cards that were made before it."""
    from hermes_cli.kanban_swarm import SwarmWorkerSpec, create_swarm

    outcome: dict[str, Any] = {}
    with _board(board) as db:
        db.execute("CREATE TEMP TABLE made (id TEXT)")
        db.execute("CREATE TEMP TRIGGER making AFTER INSERT ON tasks BEGIN INSERT INTO made VALUES (NEW.id); END")
        try:
            outcome["swarm"] = create_swarm(db, workers=[SwarmWorkerSpec(**worker) for worker in workers], **args)
        except (ValueError, RuntimeError) as refused:
            outcome["refusal"] = str(refused) or repr(refused)
        except Exception as failure:
            outcome["failure"] = repr(failure)
        return {**outcome, "made": [row[0] for row in db.execute("SELECT id FROM made ORDER BY rowid")]}


def diagnose(board: str, cards: list[str]) -> dict[str, Any]:
    from hermes_cli import kanban_diagnostics
    from hermes_cli.config import load_config

    config = kanban_diagnostics.config_from_runtime_config(load_config())
    found = {}
    with _board(board) as db:
        for card in cards:
            if row := db.execute("SELECT * FROM tasks WHERE id = ?", (card,)).fetchone():
                events, runs = (
                    db.execute(f"SELECT * FROM {table} WHERE task_id = ? ORDER BY id", (card,)).fetchall()
                    for table in ("task_events", "task_runs")
                )
                found[card] = kanban_diagnostics.compute_task_diagnostics(row, events, runs, config=config)
    return {card: diagnostics for card, diagnostics in found.items() if diagnostics}


def redact(texts: list[str]) -> list[str]:
    from agent.redact import redact_sensitive_text

    return [redact_sensitive_text(text, force=True) for text in texts]


def has_gateway() -> bool:
    from gateway.status import get_running_pid

    return bool(get_running_pid())


def set_patch_row(board: str, row: dict[str, Any], present: bool) -> None:
    """Takes a card out of the patched core's table of policies, or puts it back."""
    with _board(board) as db, _find("write_txn")(db):
        db.execute("DELETE FROM task_review_policies WHERE task_id = :task_id", row)
        if present:
            db.execute(f"INSERT INTO task_review_policies ({', '.join(row)}) VALUES (:{', :'.join(row)})", row)
