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

        assert {tool.name for tool in (await client.list_tools()).tools} == {
            "lint",
            "stale",
            "why",
            "impact",
        }
        assert (await call("lint")).items() >= vault.json("lint", "--statistics").items()
        assert (await call("stale")).items() >= vault.json("stale").items()
        assert (await call("impact", paths=["A.md"])).items() >= vault.json(
            "impact", "A.md"
        ).items()
        [cause] = (await call("why", note="B"))["causes"]
        assert ("+new" in cause["diff"], "hunter2" in cause["diff"]) == (True, False)
        refusal = await client.call_tool("why", {"note": "Nobody"})
        assert (refusal.is_error, "Nobody" in refusal.content[0].text) == (True, True)

    talk(vault, conversation)


def test_every_result_is_paged_and_the_pages_add_up(vault):
    files = {f"粘土/{n}.md": reads("[[S]]", body=f"[[Gone]] [[無{n}]]") for n in range(300)}
    vault.write(files | {"S.md": "old", "Long.md": f"[[{'x' * 200_000}]]"}).baseline()
    vault.write({"S.md": "".join(f"line {n}\n" for n in range(9000))})

    async def conversation(client):
        async def pages(name, **arguments):
            found = []
            while not found or found[-1]["cursor"]:
                result = await client.call_tool(
                    name, arguments | {"cursor": (found and found[-1]["cursor"]) or None}
                )
                assert len(result.model_dump_json()) < 80_000
                found.append(result.structured_content)
            return found

        for name, key, arguments in (
            ("lint", "findings", {}),
            ("stale", "nodes", {}),
            ("impact", "rows", {"paths": ["S.md"]}),
        ):
            found, whole = (
                await pages(name, **arguments),
                vault.json(name, *arguments.get("paths", ()))[key],
            )
            assert [row["path"] for page in found for row in page[key]] == [
                row["path"] for row in whole
            ]
            assert len(found) > 1 and found[0]["total"] == len(whole)
        diffs = [page["causes"][0]["diff"] for page in await pages("why", note="7")]
        assert "".join(diffs) == vault.json("why", "7")["causes"][0]["diff"]
        first = (await pages("lint", group="gone"))[0]
        assert (first["total"], first["groups"][0]["subject"]) == (300, "Gone")
        assert (await client.call_tool("lint", {"cursor": first["cursor"]})).is_error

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
