"""tieout for Hermes: a shim that forwards tools, hooks and commands to the tieout binary.

It holds no logic of its own. What there is to forward is in description.json, which is written from the Go source.
"""

import json
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import commands, desk, hooks
from .binary import Binary, Unavailable
from .host import Host

HERE = Path(__file__).parent
TOOL_SECONDS = 600

log = logging.getLogger(__name__)


def register(ctx: Any) -> None:
    description = json.loads((HERE / "description.json").read_text(encoding="utf-8"))
    host = Host(ctx)
    binary = Binary(host.setting)

    def add(method: str, *args: Any, **kwargs: Any) -> None:
        # An older Hermes lacks some methods, and a newer one drops the whole plugin, guard and all, if this raises.
        try:
            if hasattr(ctx, method):
                getattr(ctx, method)(*args, **kwargs)
        except Exception:
            log.exception("tieout: %s%r failed", method, args[:1])

    extra = description["desk"]
    if desk.is_in_use(extra["marker"]):
        description["tools"] += extra["tools"]
        description["skills"] += extra["skills"]
        for name, text in extra["prompts"].items():
            add("register_system_prompt_section", name, text)
        if not hasattr(ctx, "register_system_prompt_section"):
            add("register_hook", "pre_llm_call", lambda **_: {"context": "\n\n".join(extra["prompts"].values())})

    forwarder = hooks.Forwarder(binary, host, description["harmless_tools"], extra)
    for name in description["hooks"]:
        add("register_hook", name, forwarder.callback(name))
    add("register_hook", "pre_gateway_dispatch", commands.note_sender)
    for tool in description["tools"]:
        schema = {key: tool[key] for key in ("name", "description", "parameters")}
        add("register_tool", tool["name"], tool["toolset"], schema, _tool(binary, host, tool["name"]))
    for skill in description["skills"]:
        add("register_skill", skill["name"], HERE / "skills" / skill["name"] / "SKILL.md", skill["description"])
    for command in description["commands"]:
        handler = commands.slash(binary, host, command["run"])
        add("register_command", command["name"], handler, command["description"], command["hint"])
    for sub in description["subcommands"]:
        add("register_cli_command", sub["name"], sub["help"], commands.take_all, commands.shell(binary, sub["run"]))
    add("register_system_prompt_section", "tieout", description["prompt"])


def _tool(binary: Binary, host: Host, name: str) -> Callable[..., str]:
    def handler(args: Any, **kwargs: Any) -> str:
        try:
            folder = host.folder(kwargs.get("task_id"))
            session = str(kwargs.get("session_id") or "")
            return binary.run(["agent", "call", name], args or {}, TOOL_SECONDS, folder, session).strip()
        except Unavailable as why:
            return json.dumps({"error": {"code": "unavailable", "message": str(why), "hint": "tell the owner this"}})

    return handler
