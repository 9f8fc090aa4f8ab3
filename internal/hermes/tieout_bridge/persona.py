"""The personas that a profile starts with."""

from hermes_cli import default_soul


def are_templates(personas: list[str]) -> list[bool]:
    """Takes each persona without its byte order mark, carriage returns and outer space."""
    current = default_soul.DEFAULT_SOUL_MD.strip()
    return [text in ("", current) or default_soul.is_legacy_template_soul(text) for text in personas]
