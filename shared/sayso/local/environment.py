"""Environments in which no AWS client can reach anything but the emulator."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path

# Real credentials, the model's key, and settings that would make ministack relay mail or use TLS.
WITHHELD = ("AWS_", "OPENAI_", "SAYSO_", "SMTP_", "LAMBDA_", "MINISTACK_", "USE_SSL", "S3_PERSIST")


def aws_settings(endpoint: str) -> dict[str, str]:
    return {
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "AWS_EC2_METADATA_DISABLED": "true",
        "no_proxy": ",".join(filter(None, ["127.0.0.1,localhost", _no_proxy()])),
    }


def point_at(endpoint: str) -> None:
    """Send this process's AWS calls to the emulator, whatever profile the shell had chosen."""
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        del os.environ[name]
    os.environ.update(aws_settings(endpoint))


def for_project(source: Path | None, hidden: Collection[str]) -> dict[str, str]:
    """This environment, with a project's modules and without its secrets, which come by `ctx.secret`."""
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    if source:
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, [str(source), os.environ.get("PYTHONPATH")]))
    return environment


def for_emulator(port: int, inherited: Mapping[str, str]) -> dict[str, str]:
    """The emulator's environment, which the functions inherit."""
    return {
        **{name: value for name, value in inherited.items() if not name.startswith(WITHHELD)},
        **aws_settings(f"http://127.0.0.1:{port}"),
        "GATEWAY_PORT": str(port),
        "AUTH": "true",  # Enforce the template's roles.
        "LOG_LEVEL": "WARNING",
        "LAMBDA_EXECUTOR": "local",
        "PERSIST_STATE": "0",
        "IOT_MTLS_ENABLED": "0",
        "SFTP_ENABLED": "0",
        # Given a Docker daemon, ministack removes the containers of other ministacks.
        "DOCKER_HOST": "unix:///nonexistent",
    }


def _no_proxy() -> str:
    return os.environ.get("no_proxy") or os.environ.get("NO_PROXY", "")
