"""Python imports this at start-up when its folder is on PYTHONPATH. A function's process hands its work
to a child of the nursery, and lasts exactly as long as that child does."""

import json
import os
import socket
import sys

if "AWS_LAMBDA_FUNCTION_NAME" in os.environ:
    child = socket.socket(socket.AF_UNIX)
    child.connect(os.environ["FAULTS_NURSERY"])
    socket.send_fds(child, [b"."], [0, 1, 2])
    child.sendall(json.dumps([sys.orig_argv[1], os.path.realpath("."), dict(os.environ)]).encode() + b"\n")
    child.recv(1)
    os._exit(1)
