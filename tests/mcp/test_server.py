import asyncio
import os

from mcp import Client, StdioServerParameters
from support import VAULTDAG, reads


def talk(vault, conversation, *flags):
    async def connect():
        arguments = [*VAULTDAG[1:], "mcp", str(vault.root), *flags]
        async with Client(
            StdioServerParameters(command=VAULTDAG[0], args=arguments, env=dict(os.environ))
        ) as client:
            await conversation(client)

    asyncio.run(connect())


def test_by_default_an_agent_can_only_read_and_sees_no_secrets(vault):
    vault.write({"A.md": "old", "B.md": reads("[[A]]", body="[[No]]")}).baseline().write(
        {"A.md": "new\npassword: hunter2"}
    )

    async def conversation(client):
        async def call(name, **arguments):
            return (await client.call_tool(name, arguments)).structured_content

        assert {tool.name for tool in (await client.list_tools()).tools} == {"lint", "stale", "why", "impact"}
        assert await call("lint") == vault.json("lint")
        assert await call("stale") == vault.json("stale")
        assert await call("impact", paths=["A.md"]) == vault.json("impact", "A.md")
        [cause] = (await call("why", note="B"))["causes"]
        assert ("+new" in cause["diff"], "hunter2" in cause["diff"]) == (True, False)
        refusal = await client.call_tool("why", {"note": "Nobody"})
        assert (refusal.is_error, "Nobody" in refusal.content[0].text) == (True, True)

    talk(vault, conversation)


def test_a_review_needs_the_token_of_what_was_seen(vault):
    vault.write({"A.md": "1", "B.md": reads("[[A]]")}).baseline().write({"A.md": "2"})

    async def conversation(client):
        async def review_after(edit):
            seen = (await client.call_tool("why", {"note": "B"})).structured_content["seen"]
            vault.write(edit)
            return await client.call_tool("review", {"note": "B", "seen": seen})

        assert (await review_after({"A.md": "3"})).is_error
        assert (await review_after({})).structured_content["reviewed"] == ["B"]

    talk(vault, conversation, "--allow-review")
    assert vault.states() == {}


def test_without_the_extra_it_says_how_to_install_it(vault, monkeypatch):
    monkeypatch.setattr("vaultdag.cli.mcp.find_spec", lambda name: None)
    assert "vaultdag[mcp]" in vault.run("mcp", code=2).err
