"""Print what PatchPilot needs to know of this interpreter, as fields separated by NUL.

It runs outside the sandbox, with -I -S, so it works out the import path without executing the
.pth files, .start files or sitecustomize module through which a project's code could run.
The arguments are the entries of PYTHONPATH.
"""

from __future__ import annotations

import os
import site
import sys


def import_path() -> list[str]:
    def ignore(*_: object) -> None:
        pass

    def pth_files(folder: str) -> list[str]:
        return [name for name in list_folder(folder) if name.endswith(".pth")]

    list_folder = os.listdir
    vars(os).update(listdir=pth_files)  # site finds no other kind of file to act on
    vars(site).update(exec=ignore, execsitecustomize=ignore, execusercustomize=ignore)
    site.ENABLE_USER_SITE = True  # -I turned it off; a virtualenv will do so again
    site.main()
    return sys.argv[1:] + sys.path


def pytest_version() -> str:
    for folder in import_path():
        try:
            with open(os.path.join(folder, "_pytest", "_version.py"), "rb") as file:
                lines = file.read().decode().splitlines()
        except OSError:
            continue
        for line in lines:
            names, _, value = line.rpartition(" = ")
            if "version" in names.split():
                return value.strip("'\"")
    return ""


if __name__ == "__main__":
    marker = os.path.join(os.path.dirname(os.__file__), "EXTERNALLY-MANAGED")
    managed = "managed" if os.path.exists(marker) else ""
    fields = [sys.executable, *map(str, sys.version_info[:2]), pytest_version(), managed]
    sys.stdout.buffer.write(b"\0".join(map(os.fsencode, fields)))
