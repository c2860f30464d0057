"""Talks to `patchpilot mcp` through the official client. mcp_test.go runs this."""

from __future__ import annotations

import json
import os
import subprocess
from pathlib import Path
from typing import Any

import anyio
import pytest
from mcp import Client, StdioServerParameters

pytestmark = pytest.mark.anyio

GOOD = """\
class Cart:
    def __init__(self):
        self.total = 0

    def add(self, price, tax):
        cost = price + tax
        self.total += cost


def label(name):
    return name.title()
"""
BAD = GOOD.replace("price + tax", "price - tax")
TESTS = """\
import pytest
from cart import Cart, label


@pytest.mark.parametrize("price, tax, want", [(310, 29, 339), (7, 2, 9)])
def test_add(price, tax, want):
    cart = Cart()
    cart.add(price, tax)
    assert cart.total == want


def test_label():
    assert label("tea") == "Tea"
"""
FIRST = "test_cart.py::test_add[310-29-339]"


@pytest.fixture
def anyio_backend() -> str:
    return "asyncio"


@pytest.fixture
def project(tmp_path: Path) -> Path:
    folder = tmp_path / "shop"
    folder.mkdir()
    (folder / "cart.py").write_text(GOOD)
    (folder / "test_cart.py").write_text(TESTS)
    git(folder, "init", "-qb", "main")
    commit(folder, "Sell things")
    return folder


def git(folder: Path, *args: str, text: str = "") -> None:
    who = ["-c", "user.name=t", "-c", "user.email=t@example.org"]
    subprocess.run(["git", *who, *args], cwd=folder, input=text.encode(), check=True)


def commit(folder: Path, subject: str) -> None:
    git(folder, "add", ".")
    git(folder, "commit", "-qm", subject)


def contents(folder: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def connect(folder: Path, *flags: str, mode: str = "auto", **env: str) -> Client:
    server = StdioServerParameters(
        command="patchpilot", args=["mcp", *flags], cwd=folder, env={**os.environ, **env}
    )
    return Client(server, mode=mode)


async def ask(client: Client, tool: str, **args: Any) -> Any:
    result = await client.call_tool(tool, args)
    assert not result.is_error, result.content
    assert json.loads(result.content[0].text) == result.structured_content
    assert len(result.content[0].text) <= 16 * 1024
    return result.structured_content


async def test_from_diagnosis_to_verified_patch(project: Path) -> None:
    (project / "cart.py").write_text(BAD)
    commit(project, "Rework the tax")
    before = contents(project)
    async with connect(project) as client:
        tools = (await client.list_tools()).tools
        assert {tool.name for tool in tools} == {"diagnose", "repair", "inspect_test", "verify"}
        assert all(tool.output_schema and tool.annotations.read_only_hint for tool in tools)

        found = await ask(client, "diagnose")
        assert (found["scope"], found["ran"], found["failed"]) == ("full", 3, 2)
        assert [group["count"] for group in found["groups"]] == [2]
        assert found["change"]["commit"]["subject"] == "Rework the tax"
        assert found["suspects"][0]["line"] == 6 and found["suspects"][0]["values"]

        seen = await ask(
            client,
            "inspect_test",
            test=FIRST,
            origin="cart.total",
            evaluate=["want - cart.total", "x"],
        )
        assert seen["at"]["source"] == "assert cart.total == want"
        assert seen["evaluated"][0]["value"] == "58"
        assert "NameError" in seen["evaluated"][1]["error"]
        assert seen["origin"][0]["source"] == "self.total += cost"
        seen = await ask(client, "inspect_test", test=FIRST, line="cart.py:7", origin="cost")
        assert {"name": "cost", "value": "281"} in seen["variables"]
        assert (seen["hits"], len(seen["stack"]), seen["origin"][0]["line"]) == (1, 2, 6)

        repaired = await ask(client, "repair")
        diff = (repaired["patch"] or repaired["suggestions"][0])["diff"]
        assert "+        cost = price + tax" in diff
        assert (await ask(client, "verify", patch=diff))["passes"]
        assert contents(project) == before

        git(project, "apply", text=diff)
        judged = await ask(client, "verify")
        assert judged["passes"] and len(judged["fixed"]) == 2
        assert (await ask(client, "inspect_test", test=FIRST))["outcome"] == "passed"

        (project / "cart.py").write_text(BAD)
        (project / "test_cart.py").write_text(TESTS.replace("== want", "> 0"))
        judged = await ask(client, "verify", base="HEAD")
        assert not judged["passes"] and judged["changes"][0]["path"] == "test_cart.py"
    subprocess.run(["patchpilot", "export", found["run"]], check=True)


async def test_later_diagnoses_follow_the_edits(project: Path) -> None:
    async with connect(project, mode="legacy") as client:
        assert (await ask(client, "diagnose"))["failed"] == 0
        (project / "cart.py").write_text(BAD)
        found = await ask(client, "diagnose")
        assert found["scope"] == "affected" and found["failed"] > 0
        assert found["groups"][0]["tests"][0]["message"] == "assert 281 == 339"
        assert [hunk["line"] for hunk in found["change"]["hunks"]] == [6]

        (project / "cart.py").write_text(GOOD)
        found = await ask(client, "diagnose")
        assert (found["scope"], found["failed"]) == ("affected", 0)
        assert (await ask(client, "diagnose", full=True))["scope"] == "full"
        (project / "cart.py").write_text(GOOD + "def broken(:\n")
        assert "SyntaxError" in json.dumps((await ask(client, "diagnose"))["groups"])


async def test_bad_arguments_get_an_error_and_the_server_lives(project: Path) -> None:
    (project.parent / "test_outside.py").write_text("def test_it():\n    pass\n")
    outside = "--- /dev/null\n+++ b/../made.py\n@@ -0,0 +1 @@\n+x = 1\n"
    async with connect(project) as client:
        for tool, args, words in [
            ("diagnose", {"full": "yes"}, "boolean"),
            ("diagnose", {"no_sandbox": True}, "no_sandbox"),
            ("repair", {"seconds": -1}, "more than 0"),
            ("inspect_test", {}, "test"),
            ("inspect_test", {"test": "../test_outside.py::test_it"}, "outside the project"),
            ("inspect_test", {"test": "test_cart.py"}, "name one test"),
            ("inspect_test", {"test": "test_cart.py::test_none"}, "not collected"),
            ("inspect_test", {"test": FIRST, "line": "six"}, "a path and a number"),
            ("inspect_test", {"test": FIRST, "line": "cart.py:6", "hit": 2}, "1 run of"),
            ("inspect_test", {"test": FIRST, "up": 9}, "up must be"),
            ("inspect_test", {"test": FIRST, "origin": "nope"}, "the variables there"),
            ("verify", {"base": "--help"}, "no commit"),
            ("verify", {"base": "HEAD", "patch": ""}, "not both"),
            ("verify", {"patch": "hello"}, "diff"),
            ("verify", {"patch": outside}, "out of the project"),
        ]:
            result = await client.call_tool(tool, args)
            assert result.is_error and words in result.content[0].text, (tool, args, result)
        assert (await ask(client, "diagnose"))["failed"] == 0
    async with connect(project, "--python", str(project / "none")) as client:
        result = await client.call_tool("diagnose", {})
        assert result.is_error and "none" in result.content[0].text


async def test_a_call_reports_progress_and_can_be_cancelled(project: Path) -> None:
    (project / "test_wait.py").write_text("import time\ndef test_wait():\n    time.sleep(3600)\n")
    async with connect(project, "--test-timeout", "1h", "--max-time", "1h") as client:
        counts = []
        with anyio.fail_after(300), anyio.CancelScope() as call:

            async def heard(count: float, total: float | None, message: str | None) -> None:
                counts.append(count)
                if message == "running tests: 3 so far":
                    call.cancel()

            await client.call_tool("diagnose", {}, progress_callback=heard)
        assert call.cancelled_caught and counts == sorted(set(counts))
        (project / "test_wait.py").unlink()
        with anyio.fail_after(300):  # it waits for its turn, unless the first call has ended
            assert (await ask(client, "diagnose"))["ran"] == 3


async def test_replies_are_bounded(project: Path) -> None:
    tests = (f"def test_{n}():\n    raise ValueError('{n}' + '<é' * 900)\n" for n in range(40))
    (project / "test_many.py").write_text("".join(tests))
    async with connect(project) as client:
        found = await ask(client, "diagnose")
        assert found["failed"] == 40 and any("more of groups" in cut for cut in found["omitted"])


async def test_only_flags_grant_anything(project: Path) -> None:
    note = project.parent / "notes" / "note.txt"
    note.parent.mkdir()
    (project / "test_note.py").write_text(f"def test_note():\n    open({str(note)!r}, 'w')\n")
    config = project.parent / "config" / "patchpilot"
    config.mkdir(parents=True)
    (config / "config.toml").write_text(f"allow-write = [{json.dumps(str(note.parent))}]\n")
    env = {"XDG_CONFIG_HOME": str(config.parent), "PATCHPILOT_NO_SANDBOX": "true"}
    async with connect(project, **env) as client:
        await ask(client, "diagnose")
    assert not note.exists()
    async with connect(project, "--allow-write", str(note.parent)) as client:
        assert (await ask(client, "diagnose"))["failed"] == 0
    assert note.exists()
