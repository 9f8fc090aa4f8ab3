"""Hermes' own gateway, without a network. Each line of standard input is a message; each line printed, the reply."""

import asyncio
import json
import sys

replies, sys.stdout = sys.stdout, sys.stderr

from gateway.config import GatewayConfig, Platform  # noqa: E402
from gateway.platforms.base import MessageEvent  # noqa: E402
from gateway.run import GatewayRunner  # noqa: E402
from gateway.session import SessionSource  # noqa: E402
from hermes_cli.plugins import discover_plugins  # noqa: E402


async def main() -> None:
    discover_plugins()
    gateway = GatewayRunner(GatewayConfig())
    for line in sys.stdin:
        message = json.loads(line)
        source = SessionSource(Platform(message["platform"]), "group", chat_type="group", user_id=message["sender"])
        event = MessageEvent(text=message["text"], source=source, internal=message["internal"])
        print(json.dumps(await asyncio.create_task(gateway._handle_message(event))), file=replies, flush=True)


asyncio.run(main())
