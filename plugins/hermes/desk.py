"""Tells whether DeskRPG uses this Hermes. Its tools and prompts are offered only where it does."""

from pathlib import Path

from .binary import hermes_home


def is_in_use(marker: str) -> bool:
    if not (named := hermes_home()):
        return False
    home = Path(named)
    root = home.parent.parent if home.parent.name == "profiles" else home
    return (root / marker).is_file()
