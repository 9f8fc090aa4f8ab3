"""Model providers and their credentials."""

import contextlib
import os
import threading
import time
from typing import Any

from hermes_cli import auth, credential_lifecycle, models
from hermes_cli.config import get_env_value
from hermes_cli.provider_catalog import provider_catalog
from tieout_bridge import concurrent

# To answer about such a provider, Hermes would install Amazon's library and ask the machine's metadata service.
AWS = "aws_sdk"


def known() -> list[dict[str, Any]]:
    return [
        {
            "id": provider.slug,
            "name": provider.label,
            "auth": provider.auth_type,
            "keys": provider.api_key_env_vars,
            "address": provider.base_url_env_var,
        }
        for provider in provider_catalog()
    ]


def _signed_in(provider: dict[str, Any]) -> bool:
    if provider["auth"] == AWS:
        return any(get_env_value(name) for name in ("AWS_BEARER_TOKEN_BEDROCK", "AWS_ACCESS_KEY_ID", "AWS_PROFILE"))
    if provider["id"] not in auth.PROVIDER_REGISTRY:
        return any(get_env_value(name) for name in provider["keys"]) or bool(auth.read_credential_pool(provider["id"]))
    status = auth.get_auth_status(provider["id"])
    return bool(status.get("configured") or status.get("logged_in"))


@concurrent
def usable(seconds: float) -> dict[str, list[str]]:
    """The models of each provider that is signed in. One that is slow to list them gets Hermes' built-in list."""
    built_in = getattr(models, "_PROVIDER_MODELS", {})
    # Until Hermes says otherwise a key counts, so that running out of time does not show its provider as signed out.
    keyed = [each for each in known() if each["auth"] == "api_key" and any(map(os.environ.get, each["keys"]))]
    found = {provider["id"]: list(built_in.get(provider["id"], [])) for provider in keyed}

    def look(provider: dict[str, Any]) -> None:
        name = provider["id"]
        with contextlib.suppress(Exception):  # one provider's trouble must not hide the others
            if not _signed_in(provider):
                found.pop(name, None)
                return
            found[name] = list(built_in.get(name, []))
            if provider["auth"] != AWS:
                found[name] = models.cached_provider_model_ids(name) or found[name]

    looks = [threading.Thread(target=look, args=(provider,), daemon=True) for provider in known()]
    deadline = time.monotonic() + seconds
    for thread in looks:
        thread.start()
    for thread in looks:
        thread.join(max(0, deadline - time.monotonic()))
    return dict(found)


def key_was_set(provider: str, name: str) -> None:
    auth.unsuppress_credential_source(provider, f"env:{name}")


def keys_were_removed(names: list[str]) -> None:
    """Hermes keeps a copy of each key in its pool, which would go on working."""
    for name in names:
        credential_lifecycle.purge_env_credential_references(name)


def sign_out(provider: str) -> bool:
    return bool(auth.clear_provider_auth(provider))
