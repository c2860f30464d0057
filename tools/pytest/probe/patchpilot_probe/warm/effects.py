"""Notices what a test does to the world outside its own objects."""

from __future__ import annotations

import os
import re
import sys
import traceback
from types import FrameType
from typing import Any, Callable

from .project import ROOT, project_path
from .reach import is_standard

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_SPAWNS = {"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn"}
# multiprocessing starts interpreters without an event of its own.
_SPAWNERS = {"multiprocessing.popen_spawn_posix", "multiprocessing.popen_forkserver"}
_WRITES = {
    *("open", "os.remove", "os.rename", "os.rmdir", "os.mkdir", "os.truncate", "os.chmod"),
    *("os.link", "os.symlink", "shutil.rmtree", "shutil.move", "sqlite3.connect"),
}
_CHANGES = {
    *("os.chdir", "os.putenv", "os.unsetenv", "socket.__new__", "ctypes.dlopen"),
    *("_thread.start_new_thread", "_thread.start_joinable_thread", "os.fork"),
}
_IN_MEMORY = re.compile(r":memory:|^file:.*\bmode=memory")
_PYTHON = re.compile(r"\bpython[\d.]*(?![\w./-])")
_WATCHED = _SPAWNS | _WRITES | _CHANGES | {"import", "compile"}


class Effects:
    """Listens to the interpreter's audit events."""

    def __init__(self) -> None:
        self._listening = False

    def listen(self, on_dirty: Callable[[], None]) -> None:
        """Starts afresh. A fork keeps its parent's hook, since none can be removed."""
        self._on_dirty = on_dirty
        self._dirty = False
        self.spawned = False  # ran code as it is on disk, as another process does
        self.delegated = False  # the project forked, or started another Python
        self.lasting = False  # did something that a later run in this process could notice
        if not self._listening:
            self._listening = True
            sys.addaudithook(self._hear)

    def _hear(self, event: str, args: tuple[Any, ...]) -> None:
        if event not in _WATCHED or (event == "open" and not args[2] & _WRITING):
            return
        if event in ("os.putenv", "os.unsetenv") and args[0] == b"PYTEST_CURRENT_TEST":
            return
        if event == "compile":
            self.spawned |= _compiles_from_disk(args[1], sys._getframe(1))
            return
        if event == "import" and args[0] not in _SPAWNERS:
            return
        self.lasting = True
        spawns = event in _SPAWNS or event == "import"
        self.spawned |= spawns
        if event == "os.fork" or (event in _SPAWNS and _starts_python(args)):
            self.delegated |= _is_asked_by_project(sys._getframe(1))
        elif event == "import":
            self.delegated = True
        if not self._dirty and (spawns or (event in _WRITES and _in_tree(event, args))):
            self._dirty = True
            self._on_dirty()


def _starts_python(args: tuple[Any, ...]) -> bool:
    command = args[:2] if str(args[0]).endswith("sh") else args[0]
    return bool(_PYTHON.search(str(command)))


def _is_asked_by_project(innermost: FrameType) -> bool:
    """As opposed to a library that has a use of its own for a process."""
    for frame, _ in traceback.walk_stack(innermost):
        if not is_standard(frame.f_globals.get("__name__")):
            return project_path(frame.f_code.co_filename) is not None
    return False


def _compiles_from_disk(filename: object, caller: FrameType) -> bool:
    """As runpy.run_path does, going round the loader."""
    own = caller.f_globals.get("__package__") == __package__ or caller.f_code.co_name == "parse"
    return not own and isinstance(filename, str) and project_path(filename) is not None


def _in_tree(event: str, args: tuple[Any, ...]) -> bool:
    if event in ("os.remove", "os.rmdir") and args[1] not in (None, -1):
        return False  # a step of shutil.rmtree, which has an event of its own
    if event == "sqlite3.connect" and _IN_MEMORY.search(str(args[0])):
        return False
    paths = args[:1] if event == "open" else args[:2]
    for path in paths:
        if isinstance(path, (str, bytes, os.PathLike)):
            full = os.path.join(os.path.abspath(os.fsdecode(path)), "")
            if full.startswith(ROOT) or (event == "shutil.rmtree" and ROOT.startswith(full)):
                return True
    return False
