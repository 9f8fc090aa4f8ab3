"""What the shim asks of Hermes. Versions differ, so every question has an answer to fall back on."""

import os
import sys
from typing import Any


def _attempt(owner: Any, name: str, *args: Any, **kwargs: Any) -> Any:
    try:
        return getattr(owner, name)(*args, **kwargs)
    except Exception:
        return None


class Host:
    def __init__(self, ctx: Any) -> None:
        self._ctx = ctx
        self.can_ask = hasattr(ctx, "ask_choice")

    def setting(self, key: str) -> str:
        return str(_attempt(self._ctx, "get_config", key) or "")

    def ask(self, question: str, choices: list[str]) -> Any:
        return _attempt(self._ctx, "ask_choice", question, choices)

    def folder(self, task: str | None = None, tool: str = "") -> str:
        """The folder from which a tool resolves a relative path. No hook is told it, and it follows each `cd`."""
        # A module that Hermes has not loaded has nothing to tell.
        modules = sys.modules
        if tool == "terminal":
            task = _attempt(modules.get("tools.approval"), "get_current_session_key", default="") or task
        return str(
            _attempt(modules.get("tools.terminal_tool"), "get_session_cwd", task)
            or _attempt(self._ctx, "session_cwd")
            or _attempt(modules.get("agent.runtime_cwd"), "resolve_agent_cwd")
            or _attempt(os, "getcwd")
            or ""
        )
