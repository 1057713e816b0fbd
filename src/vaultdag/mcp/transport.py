"""What is checked on the way into and out of every tool."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult, Tool, ToolAnnotations

from vaultdag.errors import VaultdagError
from vaultdag.masking.secrets import mask_secrets
from vaultdag.mcp.pages import JsonObject


class StrictServer(MCPServer[Any]):
    """A server that refuses unknown arguments, masks errors, and sends only valid UTF-8."""

    def add_vault_tool(self, tool: Callable[..., JsonObject], annotations: ToolAnnotations) -> None:
        """Offer a tool whose result may name any file, and which may raise `VaultdagError`."""

        @wraps(tool)
        def run(**arguments: object) -> JsonObject:
            try:
                result = tool(**arguments)
            except VaultdagError as error:
                raise ToolError(_make_utf8(mask_secrets(str(error)))) from None
            sendable: JsonObject = json.loads(_make_utf8(json.dumps(result, ensure_ascii=False)))
            return sendable

        self.add_tool(run, annotations=annotations)

    async def list_tools(self) -> list[Tool]:
        """Return the tools, with schemas that allow no other arguments."""
        tools = await super().list_tools()
        for tool in tools:
            tool.input_schema["additionalProperties"] = False
        return tools

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        """Call a tool, unless an argument is unknown, which the library would only drop."""
        for tool in await self.list_tools():
            if tool.name == name:
                _refuse_unknown_arguments(tool, arguments)
        return await super().call_tool(name, arguments, context)


def _refuse_unknown_arguments(tool: Tool, arguments: dict[str, Any]) -> None:
    """Raise `ToolError` if a tool is given an argument that it does not take."""
    known = tool.input_schema["properties"]
    for argument in arguments:
        if argument not in known:
            raise ToolError(
                f'{tool.name} has no argument "{argument}"; it takes {", ".join(known)}'
            )


def _make_utf8(text: str) -> str:
    """Return text with `?` for each byte of a file's name that the protocol cannot carry."""
    return text.encode("utf-8", "replace").decode()
