"""Tools that were written for something else: LangChain's, and those of remote MCP servers."""

from sayso.mounts.langchain import LangChain
from sayso.mounts.mcp import MCP

__all__ = ["MCP", "LangChain"]
