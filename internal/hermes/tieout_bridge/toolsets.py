"""Toolsets and the services behind them. Nothing here writes config.yaml, since Hermes would drop its comments."""

import copy
from typing import Any

from hermes_cli import tools_config
from hermes_cli.config import load_config, read_raw_config
from tieout_bridge import Refusal


def known(platforms: list[str]) -> dict[str, Any]:
    from_plugins = tools_config._get_plugin_toolset_keys()
    toolsets = [
        {
            "name": name,
            "fromPlugin": name in from_plugins,
            "platforms": [each for each in platforms if tools_config._toolset_allowed_for_platform(name, each)],
        }
        for name, _, _ in tools_config._get_effective_configurable_toolsets()
    ]
    return {"toolsets": toolsets, "bundles": [each["default_toolset"] for each in tools_config.PLATFORMS.values()]}


def _configured(name: str, config: dict[str, Any]) -> bool | None:
    try:
        return bool(tools_config._toolset_has_keys(name, config))
    except Exception:
        return None


def describe(platform: str) -> list[dict[str, Any]]:
    config = load_config()
    enabled = tools_config._get_platform_tools(config, platform, include_default_mcp_servers=False)
    return [
        {
            "name": name,
            "label": tools_config.gui_toolset_label(label),
            "description": description,
            "enabled": name in enabled,
            "configured": _configured(name, config),
            "hasProviders": name in tools_config.TOOL_CATEGORIES,
        }
        for name, label, description in tools_config._get_effective_configurable_toolsets()
        if tools_config._toolset_allowed_for_platform(name, platform)
    ]


def providers(toolset: str) -> list[dict[str, Any]] | None:
    """None for a toolset that offers no choice. A provider's status here leaves its keys out of account."""
    if all(name != toolset for name, _, _ in tools_config._get_effective_configurable_toolsets()):
        raise Refusal("toolset_not_found", toolset)
    if toolset not in tools_config.TOOL_CATEGORIES:
        return None
    config = load_config()
    return [
        {
            "name": provider["name"],
            "badge": provider.get("badge"),
            "tag": provider.get("tag"),
            "envVars": provider.get("env_vars") or [],
            "active": bool(tools_config._is_provider_active(provider, config)),
            "status": tools_config.provider_readiness_status(provider | {"env_vars": []}, config),
        }
        for provider in tools_config._visible_providers(tools_config.TOOL_CATEGORIES[toolset], config)
    ]


def _edits(before: Any, after: Any, path: str) -> list[dict[str, Any]]:
    if isinstance(before, dict) and isinstance(after, dict):
        return [edit for key in before | after for edit in _edits(before.get(key), after.get(key), f"{path}.{key}")]
    return [] if before == after else [{"path": path[1:], "value": after}]


def selection(toolset: str, provider: str) -> list[dict[str, Any]]:
    """The edits to config.yaml with which Hermes would choose a provider."""
    before = {key: value for key, value in read_raw_config().items() if value is not None}
    after = copy.deepcopy(before)
    tools_config.apply_provider_selection(toolset, provider, after)
    return _edits(before, after, "")
