"""Where the template and the functions are."""

from pathlib import Path

STACK = "sayso"  # The name that they are deployed under locally.


def stack_sources() -> Path:
    """The folder that holds template.yaml: inside the package if installed, else the checkout."""
    package = Path(__file__).resolve().parents[1]
    installed = package / "_stack"
    return installed if installed.is_dir() else package.parents[1]
