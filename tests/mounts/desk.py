"""An assistant that mounts the tracker."""

import json


def module(server="", mount='reads=["get_ticket"]', then=""):
    return (
        "import os\nfrom sayso import *\nfrom sayso.mounts import MCP\n"
        "desk = Assistant('desk', instructions='')\n"
        f"tracker = MCP('tracker', os.environ['TRACKER_URL'], secret='TRACKER_TOKEN', {server})\n"
        f"desk.mount(tracker, {mount})\n{then}"
    )


def told(world):
    return json.loads(world.model.requests[-1]["messages"][-1]["content"])
