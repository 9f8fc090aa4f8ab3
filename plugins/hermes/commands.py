"""Forwards slash commands, with who typed them, and `hermes tieout ...`."""

import argparse
import asyncio
import subprocess
import sys
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from .binary import Binary, Unavailable
from .host import Host

COMMAND_SECONDS = 300
CANCEL = "Cancel"


@dataclass(frozen=True)
class Sender:
    """All is empty unless Hermes has said who typed the command."""

    platform: str = ""
    user: str = ""
    alone: bool = False


def _sender(platform: Any, source: Any) -> Sender:
    def field(name: str) -> str:
        return str((source.get(name) if isinstance(source, dict) else getattr(source, name, None)) or "")

    return Sender(str(getattr(platform, "value", platform) or ""), field("user_id"), field("chat_type") == "dm")


_dispatching: ContextVar[tuple[object, Any]] = ContextVar("tieout_dispatching", default=(None, None))


def _current_task() -> object:
    try:
        return asyncio.current_task()
    except RuntimeError:
        return None


def note_sender(event: Any = None, **_: Any) -> None:
    """Hermes 0.19 tells a command nothing of its sender, but shows each message to this hook, in the same task."""
    _dispatching.set((_current_task(), event))


def _noted_sender(text: str) -> Sender:
    task, event = _dispatching.get()
    _dispatching.set((None, None))
    # A task that the message's own task started inherits the note, and must not pass for its sender.
    if task is None or task is not _current_task() or event.get_command_args().strip() != text.strip():
        return Sender()
    return _sender(event.source.platform, event.source)


def slash(binary: Binary, host: Host, run: list[str]) -> Callable[..., Any]:
    def send(text: str, sender: Sender) -> dict[str, Any]:
        message = {"text": text, "platform": sender.platform, "sender": sender.user}
        try:
            return binary.ask(run, message, COMMAND_SECONDS, host.folder())
        except Unavailable as why:
            return {"reply": f"tieout: {why}"}

    def with_buttons(text: str, platform: Any = None, source: Any = None, **_: Any) -> str:
        sender = _sender(platform, source)
        answer = send(text, sender)
        offer = answer.get("offer")
        # In a group, Hermes does not say who pressed a button.
        if offer and sender.alone:
            choice = host.ask(answer["reply"], [offer["label"], CANCEL])
            if choice == CANCEL:
                return "Nothing was done."
            if choice == offer["label"]:
                answer = send(offer["text"], sender)
        return str(answer.get("reply", ""))

    async def off_the_loop(text: str, platform: Any = None, source: Any = None, **_: Any) -> str:
        sender = _sender(platform, source) if source else _noted_sender(text)
        return str((await asyncio.to_thread(send, text, sender)).get("reply", ""))

    # Buttons need a plain function, which before 0.23 would stall every chat of the gateway.
    return with_buttons if host.can_ask else off_the_loop


def take_all(parser: argparse.ArgumentParser) -> None:
    parser.prefix_chars = "\0"  # so that every flag is tieout's
    parser.add_argument("arguments", nargs=argparse.REMAINDER)


def shell(binary: Binary, run: list[str]) -> Callable[[argparse.Namespace], None]:
    def handler(namespace: argparse.Namespace) -> None:
        try:
            sys.exit(subprocess.call([*binary.command(), *run, *namespace.arguments]))
        except (Unavailable, OSError) as why:
            sys.exit(f"tieout: {why}")

    return handler
