"""Installs PatchPilot in each documented way, and uses it on a project. It needs Go and uv."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).resolve().parent.parent
SOURCE = "def shipping(total):\n    if total >= 50:\n        return 0\n    return 5\n"
BROKEN = SOURCE.replace("(total)", "(total, member=False)").replace(">= 50", "> 50 or member")
TESTS = r"""from post import shipping

def test_free():
    assert shipping(50) == 0, "``` <img src=x>\n::warning::planted"

def test_paid():
    assert (shipping(49), shipping(80)) == (5, 0)
"""
PROJECT = '[project]\nname = "post"\nversion = "1"\n[tool.setuptools]\npy-modules = ["post"]\n'
UV = shutil.which("uv") or "uv"


def run(*command: str | Path, status: int = 0, cwd: Path | None = None, **env: str) -> str:
    done = subprocess.run(
        command,
        cwd=cwd,
        env={**os.environ, **env},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == status, done.stdout
    return done.stdout


def environment(folder: Path, *packages: str) -> Path:
    run(UV, "venv", "--python", sys.executable, folder)
    run(UV, "pip", "install", "--python", folder, "pip", *packages)
    return folder / "bin"


@pytest.fixture(autouse=True)
def newcomer(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    for name in "XDG_STATE_HOME", "UV_TOOL_DIR", "UV_TOOL_BIN_DIR", "PRE_COMMIT_HOME":
        monkeypatch.setenv(name, str(tmp_path / name))
    for name in "VIRTUAL_ENV", "CONDA_PREFIX", "PATCHPILOT_PYTHON":
        monkeypatch.delenv(name, raising=False)
    for role in "AUTHOR", "COMMITTER":
        monkeypatch.setenv(f"GIT_{role}_NAME", "author")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "author@example.org")
    monkeypatch.setenv("PATCHPILOT_POLICY", "search")
    monkeypatch.setenv("UV_PYTHON_DOWNLOADS", "never")


@pytest.fixture(scope="session")
def wheel(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("dist")
    run(UV, "build", "--wheel", "--out-dir", folder, ROOT)
    [built] = folder.glob("*.whl")
    return built


@pytest.fixture
def project(tmp_path: Path) -> Path:
    """A repository whose last commit broke a test."""
    folder = tmp_path / "post"
    folder.mkdir()
    files = {"post.py": SOURCE, "test_post.py": TESTS, "pyproject.toml": PROJECT}
    for name, text in {**files, ".gitignore": ".venv\n*.egg-info\n__pycache__\n"}.items():
        (folder / name).write_text(text)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "commit", "-m", "Start", cwd=folder)
    (folder / "post.py").write_text(BROKEN)
    run("git", "commit", "-am", "Ship free to members", cwd=folder)
    return folder


@pytest.fixture
def without_go(tmp_path: Path) -> str:
    """A PATH that has git alone."""
    folder = tmp_path / "path"
    folder.mkdir()
    (folder / "git").symlink_to(shutil.which("git") or "git")
    return str(folder)


def assert_repairs(project: Path, python: Path, *command: str | Path, **env: str) -> None:
    output = run(*command, "fix", "--json", status=0, cwd=project, **env)
    events = [json.loads(line) for line in output.splitlines()]
    latest = {event["kind"]: event["data"] for event in events}
    assert Path(latest["prepared"]["python"]).parent == python
    assert latest["ended"]["ending"] == "succeeded"


def test_pip_installs_a_wheel(wheel: Path, project: Path, without_go: str, tmp_path: Path) -> None:
    own = environment(tmp_path / "own")
    run(own / "pip", "install", "--no-index", wheel, PATH=without_go)
    assert wheel.name.split("-")[1] in run(own / "patchpilot", "--version")
    active = {"VIRTUAL_ENV": str(own.parent), "PATH": f"{own}:{without_go}"}
    assert_repairs(project, environment(project / ".venv", "pytest"), "patchpilot", **active)


def test_uv_installs_a_wheel(wheel: Path, project: Path, without_go: str, tmp_path: Path) -> None:
    python = environment(tmp_path / "on-path", "pytest")
    path = f"{python}:{without_go}"
    run(UV, "tool", "install", "--python", sys.executable, "--no-index", wheel, PATH=path)
    assert_repairs(project, python, tmp_path / "UV_TOOL_BIN_DIR/patchpilot", PATH=path)
    # This puts the tool's own Python first on PATH.
    uvx = (UV, "tool", "run", "--quiet", "--python", sys.executable, "--from", wheel, "patchpilot")
    assert_repairs(project, python, *uvx, PATH=path)


def test_a_git_url_needs_go(without_go: str, tmp_path: Path) -> None:
    own, url = environment(tmp_path / "own"), f"git+{ROOT.as_uri()}"
    install = (own / "pip", "install", "--no-cache-dir", url)
    assert "needs Go" in run(*install, status=1, PATH=without_go)
    run(*install)
    assert run(own / "patchpilot", "--version").startswith("patchpilot ")


@pytest.mark.parametrize("hook", ["patchpilot-verify", "patchpilot-verify-installed"])
def test_the_hook_stops_a_deleted_test(hook: str, wheel: Path, project: Path) -> None:
    python = environment(project / ".venv", "pytest", str(wheel))
    revision = run("git", "rev-parse", "HEAD", cwd=ROOT).strip()
    config = {"repos": [{"repo": str(ROOT), "rev": revision, "hooks": [{"id": hook}]}]}
    (project / ".pre-commit-config.yaml").write_text(yaml.safe_dump(config))
    run("git", "add", ".", cwd=project)
    run(sys.executable, "-m", "pre_commit", "install", cwd=project)
    path = os.environ["PATH"] + (f":{python}" if hook.endswith("installed") else "")

    (project / "test_post.py").write_text(TESTS.replace("test_free", "free"))
    refusal = run("git", "commit", "-am", "Fix", status=1, cwd=project, PATH=path)
    assert re.search(r"review: .*\n +not run +test_post.py:3 ", refusal), refusal

    (project / "test_post.py").write_text(TESTS)
    (project / "post.py").write_text(BROKEN.replace("> 50", ">= 50"))
    run("git", "commit", "-am", "Fix", cwd=project, PATH=path)


def test_the_workflow_explains_a_failure(wheel: Path, project: Path, tmp_path: Path) -> None:
    summary = tmp_path / "summary.md"
    runner = {
        "PATH": f"{environment(tmp_path / 'runner')}:{os.environ['PATH']}",
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_WORKSPACE": str(project),
        "GITHUB_STEP_SUMMARY": str(summary),
        "SOURCE": str(wheel),
    }
    workflow = yaml.safe_load((ROOT / "docs/github-actions.yml").read_text())
    for step in workflow["jobs"]["tests"]["steps"]:
        if "run" in step:
            status = int(step.get("id") == "tests")
            log = run("bash", "-ec", step["run"], status=status, cwd=project, **runner)

    stopped = re.fullmatch(r"::stop-commands::(\w+)\n.*\n::\1::\n(.*)", log, re.DOTALL)
    assert stopped, log
    assert [command.partition(",title")[0] for command in stopped[2].splitlines()] == [
        "::error file=post.py,line=1",
        "::error file=test_post.py,line=4",
        "::notice file=post.py,line=2",
    ]
    assert "Ship free to members" in summary.read_text()
    assert "\n+    if total >= 50 or member:\n" in summary.read_text()
    assert run("git", "status", "--porcelain", cwd=project) == ""
