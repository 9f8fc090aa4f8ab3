"""A profile's skills, their curator, and what the profile has learnt."""

import os
import shutil
from pathlib import Path
from typing import Any

from agent import curator, learning_graph, skill_utils
from hermes_constants import get_hermes_home
from tieout_bridge import Refusal
from tools import skill_manager_tool, skill_usage, skills_tool
from tools.memory_tool import MemoryStore


def _root() -> Path:
    return Path(get_hermes_home(), "skills")


def _front_matter(text: str) -> dict[str, Any]:
    return dict(skill_utils.parse_frontmatter(text)[0])


def _places() -> dict[str, dict[str, Any]]:
    """Where each skill is. As in Hermes' own list, the first of a name counts."""
    places: dict[str, dict[str, Any]] = {}
    for root in [_root(), *skill_utils.get_external_skills_dirs()]:
        for path in skill_utils.iter_skill_index_files(root, "SKILL.md"):
            try:
                front = _front_matter(path.read_text(encoding="utf-8"))
            except (OSError, ValueError):
                continue
            texts = {str(key): str(value) for key, value in front.items()}
            place = {"folder": path.parent, "external": root != _root(), "frontmatter": texts}
            places.setdefault(texts.get("name", path.parent.name)[: skills_tool.MAX_NAME_LENGTH], place)
    return places


def find() -> list[dict[str, Any]]:
    getattr(skills_tool, "_SKILLS_CACHE", {}).clear()  # it would hide an edit for some seconds
    places, usage = _places(), skill_usage.load_usage()
    essential = getattr(skill_utils, "ESSENTIAL_SKILLS", getattr(skills_tool, "ESSENTIAL_SKILLS", ()))
    from_hub, bundled = skill_usage._read_hub_installed_names(), skill_usage._read_bundled_manifest_names()
    rows = []
    for skill in skills_tool._find_all_skills(skip_disabled=True):
        if (name := skill["name"]) not in places:
            continue
        record = usage.get(name, {})
        source = "hub" if name in from_hub else "bundled" if name in bundled else "local"
        rows.append(
            {
                "name": name,
                "category": skill["category"],
                "description": str(skill["description"]),
                "essential": name in essential,
                "source": "external" if places[name]["external"] else source,
                "curatorManaged": skill_usage._is_curator_managed_record(record),
                "state": "stale" if record.get("state") == "stale" else "active",
                "pinned": bool(record.get("pinned")),
                "useCount": int(record.get("use_count") or 0),
                "viewCount": int(record.get("view_count") or 0),
                "lastUsedAt": record.get("last_used_at"),
                "place": places[name],
            }
        )
    return rows


def forget_prompt() -> None:
    """Hermes keeps the list of skills that it shows the model in a file."""
    from agent.prompt_builder import clear_skills_system_prompt_cache

    clear_skills_system_prompt_cache(clear_snapshot=True)


def _written(result: dict[str, Any]) -> None:
    if not result.get("success"):
        raise Refusal("skill_write_rejected", result.get("error", ""))
    forget_prompt()


def create(name: str, content: str, category: str | None) -> str:
    """Returns the name by which the skill will be known, which is the one in its front matter."""
    known_as = str(_front_matter(content).get("name", name))
    if known_as in _places() or os.path.lexists(_root().joinpath(category or "", name)):
        raise Refusal("skill_write_rejected", f"there is already a skill or a category named {known_as}")
    _written(skill_manager_tool._create_skill(name, content, category))
    return known_as


def write(folder: str, path: str, content: str) -> None:
    # Hermes' writers take the first folder of a name, which need not be this skill's.
    name = Path(folder).name
    if (skill_manager_tool._find_skill(name) or {}).get("path") != Path(folder):
        raise Refusal("skill_write_rejected", f"another skill is also in a folder named {name}")
    if path == "SKILL.md":
        known_as, places = str(_front_matter(content).get("name", name)), _places()
        if known_as in places and places[known_as]["folder"] != Path(folder):
            raise Refusal("skill_write_rejected", f"there is already a skill named {known_as}")
        _written(skill_manager_tool._edit_skill(name, content))
    else:
        _written(skill_manager_tool._write_file(name, path, content))


def pin(name: str, pinned: bool) -> None:
    skill_usage.set_pinned(name, pinned)
    if bool(skill_usage.get_record(name).get("pinned")) != pinned:
        raise Refusal("lifecycle_rejected", f"Hermes does not let {name} be pinned")


def _moved(done: bool, message: str) -> None:
    if not done:
        raise Refusal("lifecycle_rejected", message)
    forget_prompt()


def archive(name: str) -> None:
    _moved(*skill_usage.archive_skill(name))


def _archived_as(folder: str) -> str:
    return str(skill_usage._read_skill_name(_root() / ".archive" / folder / "SKILL.md", folder))


def archived() -> list[dict[str, Any]]:
    usage = skill_usage.load_usage()
    return [
        {"name": folder, "archivedAt": usage.get(_archived_as(folder), {}).get("archived_at")}
        for folder in skill_usage.list_archived_skill_names()
    ]


def restore(folder: str) -> None:
    name = _archived_as(folder)
    if name in _places():
        raise Refusal("lifecycle_rejected", f"there is already a skill named {name}")
    _moved(*skill_usage.restore_skill(folder))
    skill_usage.set_state(name, "active")


def purge(folder: str) -> None:
    name, path = _archived_as(folder), _root() / ".archive" / folder
    if path.is_symlink():
        path.unlink()
    else:
        shutil.rmtree(path)
    if name not in _places():
        skill_usage.forget(name)


def curator_status() -> dict[str, Any]:
    return {
        "enabled": curator.is_enabled(),
        "paused": curator.is_paused(),
        "intervalHours": curator.get_interval_hours(),
        "lastRunAt": curator.load_state().get("last_run_at"),
        "minIdleHours": curator.get_min_idle_hours(),
        "staleAfterDays": curator.get_stale_after_days(),
        "archiveAfterDays": curator.get_archive_after_days(),
    }


def pause_curator(paused: bool) -> None:
    curator.set_paused(paused)


def graph() -> Any:
    return learning_graph.build_learning_graph()


def _memory_file(name: str) -> Path:
    return Path(get_hermes_home(), "memories", name)


def memories(file: str) -> list[str]:
    return list(MemoryStore._read_file(_memory_file(file)))


def replace_memory(file: str, index: int, expected: str, content: str | None) -> None:
    """Replaces an entry, or removes it, under the lock that the agent's own memory tool takes."""
    with MemoryStore._file_lock(_memory_file(file)):
        entries = memories(file)
        if entries[index : index + 1] != [expected]:
            raise Refusal("node_changed")
        entries[index : index + 1] = [] if content is None else [content]
        MemoryStore._write_file(_memory_file(file), entries)
