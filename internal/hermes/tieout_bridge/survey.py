"""Tells what the installed Hermes has."""

import dis
import functools
import importlib.util
from typing import Any

import hermes_cli


@functools.cache
def _defined(module: str) -> frozenset[str] | None:
    """The names that a module sets, read from its code: to import them all would take seconds."""
    try:
        spec: Any = importlib.util.find_spec(module)
    except ImportError:
        return None
    if spec is None:
        return None
    steps = dis.get_instructions(spec.loader.get_code(module))
    return frozenset(step.argval for step in steps if step.opname in ("STORE_NAME", "STORE_GLOBAL"))


def _has(qualified: str) -> bool:
    module, _, name = qualified.partition(":")
    defined = _defined(module)
    return defined is not None and (not name or name in defined)


def survey(names: list[str]) -> dict[str, Any]:
    return {"version": hermes_cli.__version__, "missing": [name for name in names if not _has(name)]}
