"""Looks at the Skills Hub through Hermes' own sources. Installing is left to its command."""

import tempfile
from pathlib import Path
from typing import Any

from hermes_cli.skills_hub import _resolve_source_meta_and_bundle
from tieout_bridge import Refusal, concurrent
from tools import skills_guard, skills_hub


def _row(skill: Any) -> dict[str, Any]:
    return {
        "identifier": skill.identifier,
        "name": skill.name,
        "description": getattr(skill, "description", "") or "",
        "source": skill.source,
        "trustLevel": skill.trust_level,
    }


@concurrent
def search(query: str, source: str, seconds: float) -> dict[str, Any]:
    found, _, timed_out = skills_hub.parallel_search_sources(
        skills_hub.create_source_router(), query=query, source_filter=source, overall_timeout=seconds
    )
    return {"results": [_row(skill) for skill in found], "timedOut": timed_out}


@concurrent
def preview(identifier: str) -> dict[str, Any]:
    about, bundle, _ = _resolve_source_meta_and_bundle(identifier, skills_hub.create_source_router())
    if not bundle:
        raise Refusal("hub_skill_not_found", identifier)
    files = {path: data if isinstance(data, bytes) else data.encode() for path, data in bundle.files.items()}
    # Not in Hermes' quarantine, where an installation of the same skill may be under way.
    with tempfile.TemporaryDirectory() as folder:
        for path, data in files.items():
            try:
                file = Path(folder, skills_hub._validate_bundle_rel_path(path))
            except ValueError as error:
                raise Refusal("invalid_identifier", error) from error
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(data)
        scan = skills_guard.scan_skill(Path(folder), "official" if bundle.source == "official" else bundle.identifier)
    allowed, reason = skills_guard.should_allow_install(scan)
    return _row(about or bundle) | {
        "name": bundle.name,
        "trustLevel": scan.trust_level,
        "skillMd": files.get("SKILL.md", b"").decode(errors="replace"),
        "files": sorted(files),
        "verdict": scan.verdict,
        "policy": {True: "allow", None: "ask", False: "block"}[allowed],
        "policyReason": reason,
    }
