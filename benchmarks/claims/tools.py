"""Write tools that are only ever described, never run."""

import inspect

from sayso.core.tools import AnyWrite, WriteTool


def write_tool(name: str, description: str, arguments: str) -> AnyWrite:
    def function(**_: str) -> None: ...

    parameters = [inspect.Parameter(each, inspect.Parameter.KEYWORD_ONLY) for each in arguments.split()]
    function.__name__, function.__doc__ = name, description
    function.__annotations__ = dict.fromkeys(arguments.split(), str)
    vars(function)["__signature__"] = inspect.Signature(parameters)
    return WriteTool(function)
