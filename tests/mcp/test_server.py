import asyncio
import os

from mcp import Client, StdioServerParameters
from support import VAULTDAG, not_on_windows, reads


def talk(vault, conversation, *flags):
    """Start a server for the vault, and await `conversation` with a client of it."""
    command, *arguments = [*VAULTDAG, "mcp", str(vault.root), *flags]
    parameters = StdioServerParameters(command=command, args=arguments, env=dict(os.environ))

    async def connect():
        async with Client(parameters) as client:
            await conversation(client)

    asyncio.run(connect())


async def call(client, tool, **arguments):
    """Return a tool's result as JSON."""
    result = await client.call_tool(tool, arguments)
    return result.structured_content


async def fetch_pages(client, tool, **arguments):
    """Return every page of a tool's result, checking that each is small enough to send."""
    pages = []
    cursor = None
    while True:
        result = await client.call_tool(tool, arguments | {"cursor": cursor})
        assert len(result.model_dump_json()) < 80_000
        pages.append(result.structured_content)
        cursor = result.structured_content["cursor"]
        if not cursor:
            return pages


def assert_pages_add_up(pages, whole, key):
    paged_paths = [row["path"] for page in pages for row in page[key]]
    assert paged_paths == [row["path"] for row in whole[key]]
    assert len(pages) > 1
    assert pages[0]["total"] == len(whole[key])


def test_by_default_an_agent_can_only_read_and_sees_no_secrets(vault):
    vault.write({"A.md": "old", "B.md": reads("[[A]]", body="[[No]]")}).baseline()
    vault.write({"A.md": "new\npassword: hunter2"})

    async def conversation(client):
        listing = await client.list_tools()
        assert {tool.name for tool in listing.tools} == {"lint", "stale", "why", "impact", "query"}

        lint = await call(client, "lint")
        assert lint.items() >= vault.json("lint", "--statistics").items()
        stale = await call(client, "stale")
        assert stale.items() >= vault.json("stale").items()
        impact = await call(client, "impact", paths=["A.md"])
        assert impact.items() >= vault.json("impact", "A.md").items()

        why = await call(client, "why", note="B")
        [cause] = why["causes"]
        assert "+new" in cause["diff"]
        assert "hunter2" not in cause["diff"]

        refusal = await client.call_tool("why", {"note": "Nobody"})
        assert refusal.is_error
        assert "Nobody" in refusal.content[0].text

    talk(vault, conversation)


def test_every_result_is_paged_and_the_pages_add_up(vault):
    vault.write({f"粘土/{n}.md": reads("[[S]]", body=f"[[Gone]] [[無{n}]]") for n in range(300)})
    vault.write({"S.md": "old", "Long.md": f"[[{'x' * 200_000}]]"}).baseline()
    vault.write({"S.md": "".join(f"line {n}\n" for n in range(9000))})

    async def conversation(client):
        pages = await fetch_pages(client, "lint")
        assert_pages_add_up(pages, vault.json("lint"), "findings")

        pages = await fetch_pages(client, "stale")
        assert_pages_add_up(pages, vault.json("stale"), "nodes")

        pages = await fetch_pages(client, "impact", paths=["S.md"])
        assert_pages_add_up(pages, vault.json("impact", "S.md"), "rows")

        pages = await fetch_pages(client, "why", note="7")
        paged_diff = "".join(page["causes"][0]["diff"] for page in pages)
        assert paged_diff == vault.json("why", "7")["causes"][0]["diff"]

        first, *_ = await fetch_pages(client, "lint", group="gone")
        assert first["total"] == 300
        assert first["groups"][0]["subject"] == "Gone"

        with_other_arguments = await client.call_tool("lint", {"cursor": first["cursor"]})
        assert with_other_arguments.is_error

    talk(vault, conversation)


def test_a_review_needs_the_token_of_what_was_seen(vault):
    vault.write({"A.md": "1", "B.md": reads("[[A]]")}).baseline()
    vault.write({"A.md": "2"})

    async def conversation(client):
        why = await call(client, "why", note="B")
        vault.write({"A.md": "3"})
        refusal = await client.call_tool("review", {"note": "B", "seen": why["seen"]})
        assert refusal.is_error

        why = await call(client, "why", note="B")
        review = await call(client, "review", note="B", seen=why["seen"])
        assert review["reviewed"] == ["B"]

    talk(vault, conversation, "--allow-review")

    assert vault.states() == {}


def test_why_has_masked_passages_and_upstream_diffs_only_if_asked(vault):
    body = "Nothing here.\n\nThe router zebra takes hunter2x.\n"
    vault.write(
        {"U.md": "one", "S.md": reads("[[U]]", body="old\n"), "R.md": reads("[[S]]", body=body)}
    )
    vault.baseline()
    vault.write({"U.md": "two", "S.md": reads("[[U]]", body="router zebra\npassword: hunter2x\n")})

    async def conversation(client):
        why = await call(client, "why", note="R")
        assert "router zebra" in why["passages"][0]["text"]
        assert "hunter2x" not in str(why)
        assert why["relevance"] > 0
        assert why["upstream"]
        assert "+two" not in str(why)

        assert "+two" in str(await call(client, "why", note="R", upstream=True))

        stale = await call(client, "stale", sort="relevance")
        assert stale["nodes"][0]["path"] == "R.md"

    talk(vault, conversation)


def test_a_change_is_reviewed_by_its_token_and_as_an_agents(vault):
    readers = {f"{'long name ' * 9}{n}.md": reads("[[S]]") for n in range(300)}
    vault.write({"S.md": "1", "T.md": "1", "Both.md": reads("[[S]]", "[[T]]"), **readers})
    vault.baseline().write({"S.md": "2", "T.md": "2"})

    async def conversation(client):
        pages = await fetch_pages(client, "stale", by_change=True)
        of_s = [change for page in pages for change in page["changes"] if change["input"] == "S"]
        assert len(of_s) > 1
        assert {note for change in of_s for note in change["notes"]} == {"Both.md", *readers}

        for token in ({}, {"seen": ""}, {"seen": "wrong"}):
            refusal = await client.call_tool("review", {"input": "S", **token})
            assert refusal.is_error

        await call(client, "review", input="S", seen=of_s[0]["seen"], reason="Only a counter.")
        why = await call(client, "why", note="Both")
        assert [cause["input"] for cause in why["causes"]] == ["T"]
        assert why["reason"] == "Only a counter."
        assert why["agent"]

    talk(vault, conversation, "--allow-review")


def test_a_commit_is_reviewed_and_its_subject_is_masked(vault):
    vault.write({"S.md": "1", "R.md": reads("[[S]]")}).baseline().commit()
    vault.write({"S.md": "2"}).git("commit", "-am", "Set password: hunter2")

    async def conversation(client):
        [change] = (await call(client, "stale", by_change=True))["changes"]
        [commit] = change["commits"]
        assert "hunter2" not in commit["subject"]

        await call(client, "review", commit=commit["hash"])

    talk(vault, conversation, "--allow-review")

    assert vault.states() == {}


def test_an_unknown_argument_is_an_error(vault):
    vault.write({"A.md": "a"})

    async def conversation(client):
        refusal = await client.call_tool("lint", {"path": "A.md"})
        assert refusal.is_error
        assert 'no argument "path"; it takes paths' in refusal.content[0].text

    talk(vault, conversation)


@not_on_windows("its file names are always Unicode")
def test_it_outlives_a_name_that_is_not_utf8(vault):
    name = os.fsdecode(b"caf\xe9")
    vault.write({"S.md": "old", f"{name}/R.md": reads("[[S]]", body="[[No]]"), "b/R.md": "r"})
    vault.baseline().write({"S.md": "new", f"{name}/Twin.md": "1", f"{name}2/Twin.md": "2"})

    async def conversation(client):
        refusal = await client.call_tool("why", {"note": "Twin"})
        assert refusal.is_error
        assert "caf?/R.md" in str(await call(client, "lint"))
        assert "caf?/R.md" in str(await call(client, "stale"))
        assert "caf?/R.md" in str(await call(client, "impact", paths=["S.md"]))

    talk(vault, conversation)


def test_without_the_extra_it_says_how_to_install_it(vault, monkeypatch):
    monkeypatch.setattr("vaultdag.cli.mcp.find_spec", lambda name: None)

    result = vault.run("mcp", code=2)

    assert "vaultdag[mcp]" in result.err


def test_a_query_is_paged_and_shows_no_secrets(vault):
    note = f"---\npassword: hunter2\nlong: {'粘' * 9000}\nmany: {list(range(40))}\n---\n"
    vault.write({f"{number}.md": note for number in range(30)})

    async def conversation(client):
        shown = ["password", "long", "many", "today()"]
        pages = await fetch_pages(client, "query", query="true", show=shown, today="2031-04-09")
        assert_pages_add_up(pages, vault.json("query", "true"), "rows")
        assert "hunter2" not in str(pages)
        _, long, many, today = pages[0]["rows"][0]["values"]
        assert (long[-2:], many, today) == ("粘…", list(range(40)), "2031-04-09")

        guess = await call(client, "query", query='password == "hunter2"')
        assert guess["rows"] == []

    talk(vault, conversation)
