"""Answers each line of JSON with a JSON string, from one process of Hermes, since each start costs a second.

{"kanban": "list --json"} runs the code of `hermes kanban list --json`. {"call": "module:function", ...} calls Hermes.
{"review": card, "board": board} claims a card for its reviewer, as the dispatcher does.
"""

import importlib
import json
import sys

from hermes_cli import kanban_db
from hermes_cli.kanban import run_slash

for line in sys.stdin:
    request = json.loads(line)
    if "kanban" in request:
        answer = run_slash(request["kanban"])
    elif "review" in request:
        with kanban_db.connect_closing(board=request["board"]) as board:
            answer = kanban_db.claim_review_task(board, request["review"]).id
    else:
        module, _, function = request.pop("call").partition(":")
        answer = json.dumps(getattr(importlib.import_module(module), function)(**request))
    print(json.dumps(answer), flush=True)
