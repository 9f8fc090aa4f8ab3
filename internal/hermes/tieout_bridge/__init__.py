"""Calls the functions of Hermes that have no command. Hermes' own Python runs this, once for each profile.

A request names a function of one of the modules beside this file, and gives its keyword arguments. The function calls
Hermes and returns what JSON can hold. Checks and decisions belong to the Go side.
"""

import contextlib
import dataclasses
import json
import os
import sys
import threading
import types
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

_concurrent: set[Callable[..., Any]] = set()


class Refusal(Exception):
    """An outcome that the caller expects, and tells apart by its code."""

    def __init__(self, code: str, detail: object = "") -> None:
        super().__init__(str(detail))
        self.code = code


def concurrent(function: Function) -> Function:
    """Lets a slow function, such as one that asks a model, run beside the rest of its module, which take turns."""
    _concurrent.add(function)
    return function


class _Keys:
    """Keeps the environment in step with the profile's .env, as a fresh start of Hermes would find it."""

    def __init__(self) -> None:
        self.path = Path(os.environ["HERMES_HOME"], ".env")
        self.inherited = dict(os.environ)
        self.loaded: set[str] = set()
        self.text: bytes | None = None

    def refresh(self) -> None:
        text = self.path.read_bytes() if self.path.is_file() else b""
        if text == self.text:
            return
        from hermes_cli.env_loader import load_hermes_dotenv

        for name in self.loaded:
            if name in self.inherited:
                os.environ[name] = self.inherited[name]
            else:
                os.environ.pop(name, None)
        before = dict(os.environ)
        load_hermes_dotenv(hermes_home=self.path.parent)
        self.text, self.loaded = text, {name for name, value in os.environ.items() if before.get(name) != value}


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    return sorted(value) if isinstance(value, set | frozenset) else str(value)


class _Server:
    def __init__(self, sources: dict[str, str], answers: IO[bytes]) -> None:
        self.sources, self.answers, self.keys = sources, answers, _Keys()
        self.preparing, self.answering = threading.Lock(), threading.Lock()
        self.running = {f"{__name__}.{name}": threading.Lock() for name in sources}

    def function(self, call: str) -> Any:
        name, _, function = call.partition(".")
        qualified = f"{__name__}.{name}"
        with self.preparing:
            self.keys.refresh()
            if qualified not in sys.modules:
                module = sys.modules[qualified] = types.ModuleType(qualified)
                try:
                    exec(compile(self.sources[name], f"{__name__}/{name}.py", "exec"), module.__dict__)
                except BaseException:
                    del sys.modules[qualified]
                    raise
        return getattr(sys.modules[qualified], function)

    def answer(self, request: dict[str, Any]) -> None:
        try:
            function = self.function(request["call"])
            with contextlib.nullcontext() if function in _concurrent else self.running[function.__module__]:
                result = function(**(request["args"] or {}))
            line = json.dumps({"id": request["id"], "result": result}, default=_plain, allow_nan=False)
        except BaseException as raised:  # Hermes' functions may call sys.exit
            code = raised.code if isinstance(raised, Refusal) else ""
            error = {"types": [kind.__name__ for kind in type(raised).__mro__], "message": str(raised), "code": code}
            line = json.dumps({"id": request["id"], "error": error})
        with self.answering:
            self.answers.write(line.encode() + b"\n")
            self.answers.flush()


def serve(sources: dict[str, str], requests: IO[bytes]) -> None:
    """Answers until the input ends."""
    # Hermes prints, asks and starts processes. None of that may touch the two pipes.
    answers = os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    server = _Server(sources, answers)
    calls: list[threading.Thread] = []
    for line in requests:
        calls = [call for call in calls if call.is_alive()]
        calls.append(threading.Thread(target=server.answer, args=(json.loads(line),)))
        calls[-1].start()
    for call in calls:
        call.join()
    os._exit(0)  # Hermes' own threads must not keep the process
