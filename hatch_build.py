"""Puts the Go program into a wheel, as its one script.

GOOS and GOARCH choose the platform. PATCHPILOT_BINARY names a program that is built already.
"""

from __future__ import annotations

import os
import platform
import shutil
import subprocess
import tempfile
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The program is static, so it suits any C library. Go 1.26 needs macOS 12.
PLATFORM_TAGS = {
    "linux/amd64": "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_12_0_x86_64",
    "darwin/arm64": "macosx_12_0_arm64",
}
GO_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}


class GoProgram(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        system = os.environ.get("GOOS") or platform.system().lower()
        machine = os.environ.get("GOARCH") or platform.machine()
        machine = GO_ARCHITECTURES.get(machine, machine)
        tag = PLATFORM_TAGS.get(f"{system}/{machine}")
        if tag is None:
            raise SystemExit(
                f"PatchPilot runs on {', '.join(PLATFORM_TAGS)}, and not on {system}/{machine}."
            )
        self.scratch = tempfile.TemporaryDirectory()
        program = os.environ.get("PATCHPILOT_BINARY") or self.compile(system, machine)
        build_data["shared_scripts"][program] = "patchpilot"
        build_data.update(tag=f"py3-none-{tag}", pure_python=False)

    def compile(self, system: str, machine: str) -> str:
        if shutil.which("go") is None:
            raise SystemExit(
                "Building PatchPilot needs Go, which is not on PATH. Install Go, or a built wheel."
            )
        program = os.path.join(self.scratch.name, "patchpilot")
        flags = f"-s -w -X patchpilot/tui/cli.version={self.metadata.version}"
        subprocess.run(
            ["go", "build", "-trimpath", "-buildvcs=false", "-ldflags", flags, "-o", program, "."],
            cwd=self.root,
            env={**os.environ, "CGO_ENABLED": "0", "GOOS": system, "GOARCH": machine},
            check=True,
        )
        return program

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
