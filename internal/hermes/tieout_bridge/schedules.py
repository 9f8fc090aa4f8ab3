"""Cron jobs. Hermes' commands cannot set a job's model, and print no JSON."""

from pathlib import Path
from typing import Any

from cron import blueprint_catalog, jobs, scheduler_provider
from hermes_constants import get_hermes_home
from tieout_bridge import Refusal


def _register() -> str:
    """Tells an outside scheduler, if there is one, and returns why it would not listen.

    Such a scheduler holds the root's jobs alone, and would drop them if it were shown another profile's.
    """
    try:
        if Path(get_hermes_home()).parent.name != "profiles":
            scheduler_provider.resolve_cron_scheduler().on_jobs_changed()
    except Exception as error:
        return type(error).__name__
    return ""


def _refuse_endless(fields: dict[str, Any]) -> None:
    """Hermes takes "every 0m", and such a job is due again the moment that it ends."""
    if "schedule" in fields and jobs.parse_schedule(fields["schedule"]).get("minutes") == 0:
        raise ValueError("an interval is at least one minute")


def create(job: dict[str, Any], paused: bool = False) -> dict[str, Any]:
    try:
        _refuse_endless(job)
        created = jobs.create_job(**job)
    except (ValueError, OverflowError) as error:
        raise Refusal("invalid_schedule", error) from error
    return {"job": jobs.pause_job(created["id"]) if paused else created, "unregistered": _register()}


def instantiate(blueprint: str, values: dict[str, Any], origin: dict[str, str]) -> dict[str, Any]:
    found = blueprint_catalog.get_blueprint(blueprint)
    if found is None:
        raise Refusal("blueprint_not_found", blueprint)
    try:
        return create(blueprint_catalog.fill_blueprint(found, values, origin=origin))
    except (blueprint_catalog.BlueprintFillError, Refusal) as error:
        raise Refusal("invalid_blueprint_values", error) from error


def change(action: str, job: str, updates: dict[str, Any] | None = None) -> Any:
    """Action is update, pause, resume, trigger or remove."""
    _refuse_endless(updates or {})
    changed = jobs.update_job(job, updates) if action == "update" else getattr(jobs, f"{action}_job")(job)
    if not changed:
        raise Refusal("job_not_found", job)
    _register()
    return changed


def end_interrupted() -> None:
    from cron.executions import recover_interrupted_executions

    recover_interrupted_executions()


def delivery_targets() -> Any:
    from cron.scheduler import cron_delivery_targets  # slow to import

    return cron_delivery_targets()


def blueprints() -> list[Any]:
    return [blueprint_catalog.blueprint_catalog_entry(each) for each in blueprint_catalog.CATALOG]
