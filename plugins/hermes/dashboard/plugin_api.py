"""The backend of the dashboard and Desktop tabs: it starts `tieout serve --embedded` and relays the page's requests.

Hermes' own token shows only that a caller runs on this machine, as an agent does. So a request is sent with an
agent's token, unless the page has one of the owner's, which tieout gives only for the owner's passphrase.
"""

import http.client
import importlib.util
import json
import subprocess
import threading
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field


def _load_binary() -> Any:
    """Hermes loads this file alone, outside the plugin's package."""
    spec = importlib.util.spec_from_file_location("tieout_binary", Path(__file__).parent.parent / "binary.py")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


binary = _load_binary()
router = APIRouter()

START_SECONDS = 30
CALL_SECONDS = 600


class Server:
    """One `tieout serve`, started when it is first needed and again if it has ended.

    It ends when its standard input closes, so it does not outlive Hermes, however Hermes ends.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._host = self._token = ""

    def _start(self) -> None:
        process = subprocess.Popen(
            [*binary.Binary().command(), "serve", "--embedded"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=Path.home(),
            creationflags=binary.NO_WINDOW,
        )
        assert process.stdout
        watchdog = threading.Timer(START_SECONDS, process.kill)
        watchdog.start()
        try:
            announced = json.loads(process.stdout.readline())
            self._process, self._host, self._token = process, urlsplit(announced["url"]).netloc, announced["token"]
        except (ValueError, KeyError, TypeError):
            process.kill()
            process.communicate()
            raise binary.Unavailable("tieout did not start; to see why, run `tieout serve`") from None
        finally:
            watchdog.cancel()

    def send(self, method: str, path: str, headers: dict[str, str], body: str | None) -> tuple[int, bytes]:
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self._start()
            host, token = self._host, self._token
        connection = http.client.HTTPConnection(host, timeout=CALL_SECONDS)
        try:
            connection.request(method, path, (body or "").encode(), {"Authorization": f"Bearer {token}", **headers})
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()


server = Server()
FAILURES = (binary.Unavailable, OSError, ValueError, http.client.HTTPException)


class Relayed(BaseModel):
    method: Literal["GET", "POST"]
    # GET / is the one route that does not answer in JSON.
    path: str = Field(pattern=r"^/[a-z]")
    headers: dict[str, str] = {}
    body: str | None = None


# The handlers are plain functions, so that waiting for tieout does not stall Hermes' event loop.
@router.get("/page")
def page() -> dict[str, str]:
    try:
        return {"html": server.send("GET", "/", {}, None)[1].decode()}
    except FAILURES as why:
        return {"error": str(why)}


@router.post("/relay")
def relay(request: Relayed) -> Response:
    """It always answers 200, with tieout's status inside: the dashboard reloads itself on a 401."""
    headers = {
        name: value
        for name, value in request.headers.items()
        if name in ("Authorization", "Content-Type") or name.startswith("Tieout-")
    }
    try:
        status, body = server.send(request.method, request.path, headers, request.body)
    except FAILURES:
        status, body = 0, b""
    return Response(b'{"status":%d,"body":%b}' % (status, body or b"null"), media_type="application/json")
