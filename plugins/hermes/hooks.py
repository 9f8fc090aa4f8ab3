"""Forwards Hermes' hooks to `tieout hook hermes`, and answers for it when it cannot."""

import logging
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from . import desk
from .binary import Binary
from .host import Host

# Newer versions of Hermes block every tool for a minute after a hook has taken 30 seconds.
HOOK_SECONDS = 25

# Hermes runs these itself, and reports them to post_tool_call alone.
UNTRANSFORMED_TOOLS = {"todo", "session_search", "memory", "clarify", "read_terminal", "delegate_task"}
NOT_FORWARDED = {"tool_name", "args", "session_id", "conversation_history", "middleware_trace"}

log = logging.getLogger(__name__)


class Forwarder:
    def __init__(self, binary: Binary, host: Host, harmless_tools: list[str], for_desk: dict[str, Any]) -> None:
        self._desk = for_desk
        self._binary, self._host, self._harmless = binary, host, frozenset(harmless_tools)

    def callback(self, hook: str) -> Callable[..., Any]:
        def forward(**kwargs: Any) -> Any:
            if hook == "post_tool_call" and _transform_follows(kwargs):
                return None
            tool = str(kwargs.get("tool_name") or "")
            folder = self._host.folder(kwargs.get("task_id"), tool)
            event = {
                "hook_event_name": hook,
                "tool_name": tool,
                "tool_input": kwargs.get("args"),
                "session_id": kwargs.get("session_id") or kwargs.get("parent_session_id"),
                "cwd": folder,
                "extra": {key: value for key, value in kwargs.items() if key not in NOT_FORWARDED},
            }
            try:
                answer = self._binary.ask(["hook", "hermes"], event, HOOK_SECONDS)
            except Exception as why:  # given an exception, some versions of Hermes run the tool and others block all
                log.warning("%s: %s", hook, why)
                if (
                    hook == "pre_tool_call"
                    and tool in self._desk["gated_tools"]
                    and desk.is_in_use(self._desk["marker"])
                ):
                    return {"action": "block", "message": f"This card may need approval, and {why}. Use kanban_block."}
                if hook == "pre_tool_call" and tool not in self._harmless:
                    return _block_in_project(folder, kwargs.get("args"), why)
                return None
            return answer.get("replace", answer or None)

        return forward


def _transform_follows(call: dict[str, Any]) -> bool:
    """tieout is to hear of each call's end once, and where it can add to the result if that is possible."""
    return call.get("status") in (None, "ok", "error") and call.get("tool_name") not in UNTRANSFORMED_TOOLS


def _block_in_project(folder: str, args: Any, why: Exception) -> dict[str, str] | None:
    for path in dict.fromkeys(["", *_possible_paths(args)]):
        if project := _project_of(folder, path):
            return {
                "action": "block",
                "message": f"{project} is a tieout project, and nothing that can write may run there unguarded: {why}. "
                "Reading still works. Tell the owner, and do not try another way.",
            }
    return None


def _possible_paths(args: Any) -> Iterator[str]:
    """Whatever in a tool's arguments might name a file: each short value, and the words of a command or script."""
    longest_path, longest_script = 1024, 65536
    for key, value in args.items() if isinstance(args, dict) else ():
        if key == "patch":
            for names in re.findall(r"^\*\*\* *\w+ File:(.*)", str(value), re.MULTILINE):
                yield from (name.strip() for name in names.split("->"))
        elif key in ("command", "code", "data"):
            script = str(value)[:longest_script]
            for pattern in (r"'([^'\n]+)'", r'"([^"\n]+)"', r"((?:\\ |[^\s'\"<>|&;=(),])+)"):
                yield from (word.replace("\\ ", " ") for word in re.findall(pattern, script))
        elif key not in ("content", "old_string", "new_string"):
            values = value if isinstance(value, list) else [value]
            yield from (item for item in values if isinstance(item, str) and len(item) <= longest_path)


def _project_of(folder: str, path: str) -> Path | None:
    try:
        real = Path(os.path.realpath(os.path.join(folder, os.path.expanduser(os.path.expandvars(path)))))
    except (OSError, ValueError):
        return None
    return next((above for above in (real, *real.parents) if os.path.exists(above / ".tieout" / "project")), None)
