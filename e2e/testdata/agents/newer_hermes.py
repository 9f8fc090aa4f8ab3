"""A stand-in for what Hermes 0.23 gives a plugin, written from its documentation.

It loads the plugin in its argument. Each line of standard input calls one thing that the plugin registered.
"""

import importlib
import json
import sys
from pathlib import Path
from types import SimpleNamespace


class Context:
    def __init__(self):
        self.registered = {}
        self.request = {}

    def register_hook(self, name, callback):
        self.registered[name] = callback

    def register_tool(self, name, toolset, schema, handler):
        self.registered[name] = handler

    def register_command(self, name, handler, description="", args_hint=""):
        self.registered[name] = handler

    def register_system_prompt_section(self, id, content):
        self.registered["prompt"] = lambda: content

    def register_skill(self, name, path, description=""):
        raise RuntimeError("one registration that fails must not stop the others")

    def get_config(self, key, default=None):
        return self.request.get(key, default)

    def session_cwd(self):
        return self.request.get("cwd")

    def ask_choice(self, question, choices):
        return choices[self.request["press"]] if "press" in self.request else None


folder = Path(sys.argv[1])
sys.dont_write_bytecode = True
sys.path.insert(0, str(folder.parent))
plugin = importlib.import_module(folder.name)
context = Context()
plugin.register(context)
usual_seconds = plugin.hooks.HOOK_SECONDS
for line in sys.stdin:
    context.request = request = json.loads(line)
    plugin.hooks.HOOK_SECONDS = request.get("seconds", usual_seconds)
    kwargs = request.get("kwargs", {})
    if kwargs.get("source"):
        kwargs["source"] = SimpleNamespace(**kwargs["source"])
    result = context.registered[request["call"]](*request.get("args", []), **kwargs)
    print(json.dumps(result if isinstance(result, str) else json.dumps(result)), flush=True)
