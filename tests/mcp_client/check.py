"""Drives `skillctl mcp` with the official Python client. Takes the path of the binary."""

import asyncio
import hashlib
import sys
import tempfile
from pathlib import Path
from typing import Any

from mcp import Client, MCPError, StdioServerParameters, types
from pydantic import TypeAdapter

SKILL = """---
name: fix
description: Mends walruses.
arguments: [issue]
---
Mend $issue. !`touch ran`
"""


async def check_tools(client: Client) -> None:
    tools = (await client.list_tools()).tools
    assert len(tools) == 4 and all(tool.annotations.read_only_hint for tool in tools)
    found = await client.call_tool("search_skills", {"query": "my walrus is broken"})
    assert found.structured_content["skills"][0]["name"] == "fix"
    loaded = await client.call_tool("load_skill", {"name": "fix", "arguments": "7"})
    assert "Mend 7. !`touch ran`" in loaded.content[0].text
    read = await client.call_tool("read_skill_file", {"name": "fix", "path": "notes.md"})
    assert read.content[0].text == "Notes."
    refused = await client.call_tool("read_skill_file", {"name": "fix", "path": "../private"})
    assert refused.is_error


async def check_prompts(client: Client) -> None:
    prompt = (await client.list_prompts()).prompts[0]
    assert [argument.name for argument in prompt.arguments] == ["issue", "arguments"]
    filled = await client.get_prompt("fix", {"issue": "the tusk"})
    assert "Mend the tusk." in filled.messages[0].content.text


async def check_extension(client: Client) -> None:
    assert "io.modelcontextprotocol/skills" in client.server_capabilities.extensions
    request = types.Request[dict[str, Any], str](method="skills/list", params={})
    listed = await client.session.send_request(request, TypeAdapter(dict[str, Any]))
    files = listed["skills"][0]["resources"]
    assert [file["uri"] for file in files] == ["skill://fix/SKILL.md", "skill://fix/notes.md"]
    for file in files:
        text = (await client.read_resource(file["uri"])).contents[0].text
        assert file["digest"] == "sha256:" + hashlib.sha256(text.encode()).hexdigest()
    try:
        await client.read_resource("skill://fix/%2e%2e/private")
    except MCPError:
        return
    raise AssertionError("a file outside the skill was served")


async def main(binary: Path, home: Path) -> None:
    skill = home / ".claude/skills/fix"
    skill.mkdir(parents=True)
    (skill / "SKILL.md").write_text(SKILL)
    (skill / "notes.md").write_text("Notes.")
    (skill.parent / "private").write_text("Private.")
    server = StdioServerParameters(
        command=str(binary), args=["mcp"], cwd=home, env={"HOME": str(home)}
    )
    for mode in ["legacy", "auto"]:
        async with Client(server, mode=mode, read_timeout_seconds=30) as client:
            for check in [check_tools, check_prompts, check_extension]:
                await check(client)
            print(f"ok: protocol {client.protocol_version}")
    assert not (home / "ran").exists()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(Path(sys.argv[1]).resolve(), Path(folder)))
