"""Forks each function's process with the imports already done. Hundreds are killed, and cold starts
would otherwise take most of the run. Each child still boots its own handler, under its own role."""

import gc
import json
import os
import runpy
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from multiprocessing.connection import Client

import boto3
from botocore.loaders import JSONFileLoader

from sayso.local.environment import aws_settings
from tests.faults import hook

CHANNELS = ("chat", "decisions", "approval_page", "records", "oversight")
MODULES = ("sayso.app.handlers", "sayso.models.openai_chat", *(f"sayso.channels.{name}" for name in CHANNELS))
SERVICES = ("dynamodb", "sqs", "stepfunctions", "lambda", "sesv2")


@contextmanager
def nursery(address, director, path):
    # Its own clients only load the services' descriptions, and are never called.
    environment = {"PYTHONPATH": path, **aws_settings("http://127.0.0.1")}
    with socket.create_server(address, family=socket.AF_UNIX, backlog=64) as door:
        command = [sys.executable, "-m", __name__, str(door.fileno()), director]
        child = subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, pass_fds=[door.fileno()])
    with child:  # which closes its input, and so ends it
        yield


def serve(door, director):
    _warm_up()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    _end_with(lambda: os.read(0, 1))
    while True:
        with door.accept()[0] as stand_in:
            if os.fork() == 0:
                door.close()
                _become_function(stand_in, director)
                os._exit(0)


def _warm_up():
    for module in MODULES:
        import_module(module)
    load = cache(JSONFileLoader().load_file)
    JSONFileLoader.load_file = lambda _, path: load(path)
    for service in SERVICES:
        boto3.Session().client(service)
    gc.freeze()


def _become_function(stand_in, director):
    hook.install(Client(director))
    for target, descriptor in enumerate(socket.recv_fds(stand_in, 1, 3)[1]):
        os.dup2(descriptor, target)
    script, folder, environment = json.loads(stand_in.makefile().readline())
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    _end_with(lambda: stand_in.recv(1))
    runpy.run_path(script, run_name="__main__")


def _end_with(wait):
    def watch():
        wait()
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])), sys.argv[2])
