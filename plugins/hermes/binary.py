"""Finds and runs the tieout binary. The dashboard's backend loads this file alone, so it imports no neighbour."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

HOW_TO_GET_IT = (
    "the tieout program is not installed. To get it, run `go install ./cmd/tieout` in a clone of its repository, "
    "and then `tieout setup hermes`; or set TIEOUT_BIN to where it is"
)

# Without this, each hook would flash a console window under Hermes Desktop on Windows.
NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)


class Unavailable(Exception):
    """The binary is missing, failed or took too long. The text is for a person."""


def _installed() -> dict[str, str]:
    """What `tieout setup hermes` noted: a gateway's PATH and environment are seldom those of the owner's shell."""
    try:
        return dict(json.loads(Path(__file__).with_name("installed.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def hermes_home() -> str:
    """The home of the profile that is at work. A gateway serves many, so its environment does not say."""
    try:
        return str(sys.modules["hermes_constants"].get_hermes_home())
    except Exception:
        return ""


class Binary:
    """It looks afresh for each run, so installing or upgrading tieout needs no restart."""

    def __init__(self, setting: Callable[[str], str] = lambda _: "") -> None:
        self._setting = setting

    def path(self) -> str:
        chosen = os.environ.get("TIEOUT_BIN") or self._setting("binary")
        for name in [chosen] if chosen else [_installed().get("binary"), "tieout"]:
            # On Windows `which` looks in the current folder first, where an agent can write.
            if name and (found := shutil.which(name)) and os.path.isabs(found):
                return found
        raise Unavailable(f"there is no tieout program at {chosen}" if chosen else HOW_TO_GET_IT)

    def command(self, session: str = "") -> list[str]:
        """The start of a command line. The program inherits Hermes' environment, and is told what that lacks."""
        variables = {
            "TIEOUT_HOME": os.environ.get("TIEOUT_HOME") or _installed().get("home", ""),
            "TIEOUT_HERMES_HOME": hermes_home(),
            "TIEOUT_HERMES_SESSION": session,
        }
        return [self.path(), *(f"--env={name}={value}" for name, value in variables.items())]

    def run(self, arguments: list[str], message: Any, seconds: float, folder: str = "", session: str = "") -> str:
        """Sends a message as JSON, and returns what the binary prints."""
        # With a remote terminal backend, the agent's folder is not on this machine.
        start = ["-C", folder] if os.path.isdir(folder) else []
        try:
            done = subprocess.run(
                [*self.command(session), *start, *arguments],
                input=json.dumps(message, default=str).encode(),
                capture_output=True,
                timeout=seconds,
                creationflags=NO_WINDOW,
            )
        except subprocess.TimeoutExpired:
            raise Unavailable(f"tieout did not answer in {seconds:g} seconds") from None
        except OSError as error:
            raise Unavailable(f"tieout cannot be started: {error}") from None
        if done.returncode != 0:
            said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise Unavailable(f"tieout failed with status {done.returncode}: {said[:300]}".rstrip(": "))
        return done.stdout.decode(errors="replace")

    def ask(self, arguments: list[str], message: Any, seconds: float, folder: str = "") -> dict[str, Any]:
        """Runs a command that prints one JSON object, or nothing."""
        printed = self.run(arguments, message, seconds, folder)
        try:
            return dict(json.loads(printed.strip() or "{}"))
        except (ValueError, TypeError):
            raise Unavailable("tieout's answer cannot be read") from None
