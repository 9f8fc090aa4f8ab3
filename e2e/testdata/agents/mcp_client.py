"""The official MCP client. Runs the server in its arguments, makes the calls on standard input, and prints all."""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters


async def main() -> None:
    calls = json.load(sys.stdin)
    server = StdioServerParameters(command=sys.argv[1], args=sys.argv[2:], env=dict(os.environ))
    async with Client(server) as client:
        tools = (await client.list_tools()).tools
        prompts = [await client.get_prompt(p.name) for p in (await client.list_prompts()).prompts]
        results = []
        for call in calls:
            try:
                result = await client.call_tool(call["tool"], call["arguments"])
                results.append({"failed": bool(result.is_error), "text": result.content[0].text})
            except Exception as error:
                results.append({"failed": True, "text": str(error)})
    report = {
        "readOnly": {tool.name: bool(tool.annotations.read_only_hint) for tool in tools},
        "prompts": [prompt.messages[0].content.text for prompt in prompts],
        "results": results,
    }
    json.dump(report, sys.stdout)


asyncio.run(main())
