"""Drives the notes example with clients that share no code with it."""

import asyncio
import sys

import httpx2
import openapi_spec_validator
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

# The SDK's ways to connect, and the revision that each must end up in.
MODES = {"auto": "2026-07-28", "legacy": "2025-11-25"}


async def exercise(transport, mode):
    async with Client(transport, mode=mode, read_timeout_seconds=30) as client:
        assert client.protocol_version == MODES[mode], client.protocol_version

        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert {"find_notes", "count_notes", "erase_note"} <= set(tools), list(tools)
        assert "export_notes" not in tools
        assert list(tools["attach_files"].input_schema["properties"]) == ["id", "files"]
        assert tools["find_notes"].annotations.read_only_hint

        # The SDK checks structured results against the tool's output schema.
        note = (await client.call_tool("add_note", {"text": "Grüner Tee 🍵"})).structured_content
        found = (await client.call_tool("find_notes", {"word": "GRÜN"})).structured_content
        assert found["notes"] == [{**note, "text": "Grüner Tee 🍵", "files": []}], found
        assert (await client.call_tool("count_notes")).content[0].text == "1"

        refused = await client.call_tool("find_notes", {"word": "x" * 41})
        assert refused.is_error and "/word" in refused.content[0].text, refused

        try:
            await client.call_tool("export_notes", {})
        except MCPError as error:
            assert error.code == -32602, error
        else:
            raise AssertionError("a hidden tool ran")

        assert not (await client.call_tool("erase_note", note)).is_error
        assert (await client.call_tool("erase_note", note)).is_error


def connect(token, **options):
    return httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, trust_env=False, **options)


async def stdio(program):
    for mode in MODES:
        arguments = ["--stdio", "--approve", "erase_note"]
        await exercise(StdioServerParameters(command=program, args=arguments), mode)


async def http(url, token):
    for mode in MODES:
        async with connect(token) as web:
            await exercise(streamable_http_client(f"{url}/mcp", http_client=web), mode)


async def openapi(url, token):
    async with connect(token, base_url=url) as web:
        document = (await web.get("/openapi.json")).json()
        openapi_spec_validator.validate(document)
        assert document["servers"] == [{"url": url}]
        paths = {item["post"]["operationId"]: path for path, item in document["paths"].items()}

        async def call(operation, **body):
            return (await web.post(paths[operation], json=body)).raise_for_status().json()["output"]

        note = await call("add_note", text="Tea")
        # Only the link's text is judged: nothing fetches it.
        file = {"download_link": "https://files.oaiusercontent.com/a", "id": "file-1", "name": "../menu.pdf"}
        assert (await call("attach_files", **note, openaiFileIdRefs=[file]))["files"] == ["menu.pdf"]
        assert await call("call_runtime_tool", tool="count_notes", arguments={}) == 1
        assert (await web.post("/export", json={})).json()[0]["text"] == "Tea"


if __name__ == "__main__":
    run = {"stdio": stdio, "http": http, "openapi": openapi}[sys.argv[1]]
    asyncio.run(asyncio.wait_for(run(*sys.argv[2:]), 120))
